package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

type symbolKind uint8

const (
	constSymbol symbolKind = iota
	typeSymbol
	templateSymbol // a generic type; generic routines are among a routineSymbol's routines
	varSymbol
	fieldSymbol
	routineSymbol
	propertySymbol
	builtinSymbol
)

type progress uint8

const (
	unresolved progress = iota
	inProgress
	resolved
)

// symbol is a declared name. Resolving it fills in the field for its kind.
type symbol struct {
	kind       symbolKind
	state      progress
	visibility ast.Visibility
	static     bool
	name       source.Name
	span       source.Span
	scope      *scope
	decl       ast.Decl
	// headings has every declaration of a routine's name in the scope.
	headings []heading

	typ       types.Type
	constant  *types.Const
	variable  *types.Var
	field     *types.Field
	routines  []*routine
	property  *property
	builtin   *builtin
	instances map[string]*instance
}

// heading is one declaration of a routine. Overloads may differ in visibility.
type heading struct {
	decl       *ast.RoutineDecl
	visibility ast.Visibility
	static     bool
}

// choice is a member of an enumeration or an alternative of a variant. Several may share a name,
// and any other symbol hides them.
type choice struct {
	name *ast.Ident
	// node is the EnumType or VariantType, which is somewhere inside the declaration of owner.
	node  ast.TypeExpr
	owner *symbol
}

// scope is a set of symbols, and what is known about the text that it covers.
type scope struct {
	// parent is nil for the two scopes of a module.
	parent *scope
	module *module
	// private says that the module's implementation is visible.
	private  bool
	instance *instance
	// members is set on the scope of a record, class or interface, and within on all inside it.
	members, within *structure
	routine         *routine
	// prefix starts the link names of the scope's symbols, and top is the module-level type around them.
	prefix string
	top    source.Name

	symbols []*symbol
	keys    []source.Name
	index   map[source.Name]*symbol
	choices map[source.Name][]choice
}

// Up to this many names, a search is quicker than a map.
const smallScope = 16

func (s *scope) child() *scope {
	return &scope{parent: s, module: s.module, private: s.private, instance: s.instance,
		within: s.within, routine: s.routine, prefix: s.prefix, top: s.top}
}

func (s *scope) isModule() bool { return s.parent == nil }

func (s *scope) get(name source.Name) *symbol {
	key := name.Key()
	if s.index != nil {
		return s.index[key]
	}
	for i, k := range s.keys {
		if k == key {
			return s.symbols[i]
		}
	}
	return nil
}

func (s *scope) put(sym *symbol) {
	sym.scope = s
	s.symbols = append(s.symbols, sym)
	if s.index != nil {
		s.index[sym.name.Key()] = sym
		return
	}
	s.keys = append(s.keys, sym.name.Key())
	if len(s.keys) > smallScope {
		s.index = make(map[source.Name]*symbol, 4*smallScope)
		for i, key := range s.keys {
			s.index[key] = s.symbols[i]
		}
		s.keys = nil
	}
}

// insert adds a symbol, unless its name is taken.
func (c *checker) insert(s *scope, sym *symbol) {
	if earlier := s.get(sym.name); earlier != nil {
		sym.scope = s
		c.in(s).redeclared(sym.name, sym.span, earlier.span)
		return
	}
	s.put(sym)
}

func (x *context) redeclared(name source.Name, span, earlier source.Span) {
	if !name.IsZero() { // the parser has reported a missing name
		x.errorf(span, "'%s' is already declared", name).Notef(earlier, "the earlier declaration is here")
	}
}

// linkage says who defines the symbol with a name in a scope.
func (c *checker) linkage(s *scope, name source.Name) types.Linkage {
	switch {
	case s.instance != nil:
		return types.Shared
	case s.module != c.self:
		return types.Imported
	case s.routine != nil || c.self.syntax.IsProgram:
		return types.Local
	case !s.top.IsZero():
		name = s.top
	}
	if !s.private || len(c.config.Self.Lookup(name, true)) > 0 {
		return types.Exported
	}
	return types.Local
}
