package sema

import (
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/gen/ast"
)

// found is what a name means.
type found struct {
	symbol *symbol
	// choices is searched only if there is no symbol, or only a built-in one.
	choices []choice
	// builtIn says that the symbol is the language's, so that a program's choice may hide it.
	builtIn bool
}

func (f found) isEmpty() bool { return f.symbol == nil && len(f.choices) == 0 }

// filter says which symbols can be meant where a name stands; a nil filter takes any.
type filter func(*symbol) bool

func (f filter) takes(sym *symbol) bool { return sym != nil && (f == nil || f(sym)) }

func isType(sym *symbol) bool { return sym.kind == typeSymbol || sym.kind == templateSymbol }

// lookup searches the local scopes, the members of Self, the module, its units and the built-in names.
func (x *context) lookup(name source.Name, wanted filter) found {
	var choices []choice
	s := x.scope
	for ; !s.isModule(); s = s.parent {
		if s.members != nil {
			if sym := x.visibleMember(s.members, name); wanted.takes(sym) {
				return found{symbol: sym}
			}
		} else if sym := s.get(name); wanted.takes(sym) {
			return found{symbol: sym}
		}
		if s.choices != nil {
			choices = append(choices, s.choices[name.Key()]...)
		}
	}
	m, private := s.module, x.scope.private
	for _, own := range m.sides(private) {
		if own == nil {
			continue
		}
		if sym := x.find(own, name); wanted.takes(sym) {
			return found{symbol: sym}
		}
		choices = append(choices, own.choices[name.Key()]...)
	}
	result := x.lookupOutside(m, private, name)
	if result.symbol != nil && !wanted.takes(result.symbol) {
		result = x.searchOutside(m, private, name, wanted)
	}
	if len(choices) > 0 {
		result.choices = append(choices, result.choices...)
	}
	return result
}

func (c *checker) lookupOutside(m *module, private bool, name source.Name) found {
	cache := &m.outside[side(private)]
	result, ok := (*cache)[name.Key()]
	if !ok {
		if *cache == nil {
			*cache = map[source.Name]found{}
		}
		result = c.searchOutside(m, private, name, nil)
		(*cache)[name.Key()] = result
	}
	return result
}

func (c *checker) searchOutside(m *module, private bool, name source.Name, wanted filter) found {
	var result found
	for _, used := range c.usedBy(m, private) {
		sym := c.find(used.public, name)
		choices := used.public.choices[name.Key()]
		if m == c.self && (sym != nil || len(choices) > 0) {
			used.used = true
		}
		if wanted.takes(sym) {
			return found{symbol: sym}
		}
		result.choices = append(result.choices, choices...)
	}
	builtIn := c.lookupBuiltIn(name)
	if b := builtIn.symbol; b != nil && b.builtin != nil && b.builtin.internal && !c.usesCore(m) {
		return result
	}
	if wanted.takes(builtIn.symbol) {
		result.symbol, result.builtIn = builtIn.symbol, true
	}
	result.choices = append(result.choices, builtIn.choices...)
	return result
}

func (c *checker) usesCore(m *module) bool {
	return m.isCore() || slices.ContainsFunc(c.usedBy(m, true), (*module).isCore)
}

func (c *checker) lookupBuiltIn(name source.Name) found {
	if sym := universe.get(name); sym != nil {
		return found{symbol: sym, builtIn: true}
	}
	var result found
	for _, m := range c.prelude {
		if sym := c.find(m.public, name); sym != nil {
			return found{symbol: sym, builtIn: true}
		}
		result.choices = append(result.choices, m.public.choices[name.Key()]...)
	}
	return result
}

func (c *checker) inPrelude(s *scope) bool { return slices.Contains(c.prelude, s.module) }

// lookupIndirect finds a name in a unit that is only used by the units in scope, and warns.
func (x *context) lookupIndirect(id *ast.Ident) found {
	queue := slices.Clone(x.usedBy(x.scope.module, true))
	seen := map[*module]bool{x.scope.module: true}
	for ; len(queue) > 0; queue = queue[1:] {
		m := queue[0]
		if seen[m] || m.isCore() {
			continue
		}
		seen[m] = true
		if result := x.findIn(m.public, id.Name); !result.isEmpty() {
			x.warnf(id.Span(), "'%s' comes from unit %s, which is not in this uses clause; add it", id.Name, m.Name())
			return result
		}
		queue = append(queue, x.usedBy(m, true)...)
	}
	return found{}
}

func (c *checker) findIn(s *scope, name source.Name) found {
	sym := c.find(s, name)
	return found{symbol: sym, choices: s.choices[name.Key()]}
}

// outerOverloads extends a set of overloaded routines with those that its scope hides.
func (x *context) outerOverloads(sym *symbol) []*routine {
	routines := sym.routines
	if !routines[0].isOverloaded() || x.inPrelude(sym.scope) {
		return routines
	}
	passed := []*symbol{sym}
	for routines[len(routines)-1].isOverloaded() {
		next := x.lookup(sym.name, func(s *symbol) bool { return !slices.Contains(passed, s) }).symbol
		if next == nil || next.kind != routineSymbol || next.scope.members != nil {
			break
		}
		x.resolve(next)
		passed = append(passed, next)
		routines = addUnhidden(routines, next.routines)
	}
	return routines
}

// addUnhidden appends the farther routines whose parameters differ from those of every nearer one.
func addUnhidden(nearer, farther []*routine) []*routine {
	all := slices.Clip(nearer)
	for _, r := range farther {
		if !slices.ContainsFunc(nearer, r.sameParams) {
			all = append(all, r)
		}
	}
	return all
}

// unitName is the name of a unit in scope, or the first parts of a dotted one.
type unitName struct {
	at
	path string
}

func (u *unitName) describe() string { return "unit " + u.path }

func (x *context) visibleUnits() []*module {
	return append([]*module{x.scope.module}, x.usedBy(x.scope.module, x.scope.private)...)
}

func (x *context) startsUnitName(path string) bool {
	prefix := strings.ToLower(path) + "."
	return prefix == "system." || slices.ContainsFunc(x.visibleUnits(), func(m *module) bool {
		return strings.HasPrefix(m.Name().Key().String()+".", prefix)
	})
}

// Delphi keeps in these units much that is built in here, and programs qualify it that way.
var unitsWithBuiltIns = []string{"system", "sysutils", "math"}

func (x *context) unitMember(span source.Span, unit *unitName, id *ast.Ident) operand {
	var result found
	for _, m := range x.visibleUnits() {
		if !strings.EqualFold(m.Name().String(), unit.path) {
			continue
		}
		m.used = true
		x.complete(id, func() []Completion { return x.exportedNames(nil, m) })
		for _, s := range m.sides(m == x.scope.module && x.scope.private) {
			if s != nil && result.isEmpty() {
				result = x.findIn(s, id.Name)
			}
		}
	}
	if longer := unit.path + "." + id.Name.String(); result.isEmpty() && x.startsUnitName(longer) {
		return operand{entity: &unitName{at{span}, longer}}
	}
	if result.isEmpty() && slices.Contains(unitsWithBuiltIns, strings.ToLower(unit.path)) {
		result = x.lookupBuiltIn(id.Name)
	}
	switch {
	case result.symbol != nil:
		return x.symbolOperand(span, id, result.symbol, false)
	case len(result.choices) > 0:
		return x.choiceOperand(span, id, result.choices)
	}
	return x.failed(id.Span(), "unit %s has no '%s'", unit.path, id.Name)
}
