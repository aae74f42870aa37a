package sema

import (
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/gen/ast"
)

// module is the module being checked, or a unit whose declarations are loaded as they are named.
type module struct {
	Import
	public, private *scope
	// syntax is set only for the module being checked.
	syntax *ast.Module
	// used says that the module being checked has taken a name from this one.
	used bool

	// The arrays are indexed by side.
	uses       [2][]*module
	usesLoaded [2]bool
	asked      [2]map[source.Name]bool
	// outside caches what a name means beyond the module.
	outside [2]map[source.Name]found
	// incomplete says that a used unit is missing, so that an unknown name may well be one of its.
	incomplete bool

	loaded map[ast.Decl]bool
	// methodBodies holds the module's own out-of-line methods, and claimed those that have a heading.
	methodBodies map[methodKey][]*ast.RoutineDecl
	methodOrder  []*ast.RoutineDecl
	claimed      map[*ast.RoutineDecl]bool
}

type methodKey struct{ owner, name source.Name }

func side(private bool) int {
	if private {
		return 1
	}
	return 0
}

func (c *checker) moduleOf(unit Import) *module {
	if unit == nil {
		return nil
	}
	m := c.modules[unit.LinkName()]
	if m == nil {
		m = &module{Import: unit}
		prefix := unit.LinkName() + "."
		m.public = &scope{module: m, prefix: prefix}
		m.private = &scope{module: m, prefix: prefix, private: true}
		c.modules[unit.LinkName()] = m
	}
	return m
}

// sides returns the module's scopes that are visible, nearest first. The second may be nil.
func (m *module) sides(private bool) [2]*scope {
	if private {
		return [2]*scope{m.private, m.public}
	}
	return [2]*scope{m.public}
}

// usedBy returns the units that one side of a module sees, nearest first.
func (c *checker) usedBy(m *module, private bool) []*module {
	i := side(private)
	if !m.usesLoaded[i] {
		m.usesLoaded[i] = true
		for _, unit := range slices.Backward(m.Uses(private)) {
			if used := c.moduleOf(unit); used != nil {
				m.uses[i] = append(m.uses[i], used)
			} else {
				m.incomplete = true
			}
		}
		if private {
			m.uses[i] = append(m.uses[i], c.usedBy(m, false)...)
		}
	}
	return m.uses[i]
}

// find returns a symbol of one of a module's two scopes.
func (c *checker) find(s *scope, name source.Name) *symbol {
	c.load(s, name)
	return s.get(name)
}

// load declares whatever an imported unit has under a name.
func (c *checker) load(s *scope, name source.Name) {
	m, i := s.module, side(s.private)
	if m == c.self || m.asked[i][name.Key()] {
		return
	}
	decls := m.Lookup(name, s.private)
	if len(decls) == 0 {
		return
	}
	if m.loaded == nil {
		m.loaded = map[ast.Decl]bool{}
		m.asked = [2]map[source.Name]bool{{}, {}}
	}
	m.asked[i][name.Key()] = true
	d := declarer{checker: c, scope: s}
	for _, decl := range decls {
		if !m.loaded[decl] {
			m.loaded[decl] = true
			ast.HandleDecl(&d, decl)
		}
	}
}

func (m *module) isCore() bool { return strings.HasPrefix(m.LinkName(), "Core.") }

func (m *module) addMethodBody(n *ast.RoutineDecl) {
	if m.syntax == nil {
		return
	}
	if m.methodBodies == nil {
		m.methodBodies = map[methodKey][]*ast.RoutineDecl{}
		m.claimed = map[*ast.RoutineDecl]bool{}
	}
	key := methodKey{n.Owners[0].Name.Name.Key(), n.Name.Name.Key()}
	m.methodBodies[key] = append(m.methodBodies[key], n)
	m.methodOrder = append(m.methodOrder, n)
}

// bodies returns the out-of-line bodies with a name under a top-level type, or under none.
func (m *module) bodies(owner, name source.Name) []*ast.RoutineDecl {
	if m.syntax == nil {
		return m.Bodies(owner, name)
	}
	if owner.IsZero() {
		return nil // the scopes pair these
	}
	return m.methodBodies[methodKey{owner.Key(), name.Key()}]
}

// checkRedeclarations reports names that both sections of a unit declare.
func (c *checker) checkRedeclarations() {
	for _, sym := range c.self.private.symbols {
		earlier := c.self.public.get(sym.name)
		if earlier != nil && (earlier.kind != routineSymbol || sym.kind != routineSymbol) {
			c.in(sym.scope).redeclared(sym.name, sym.span, earlier.span)
		}
	}
}
