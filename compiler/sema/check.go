package sema

import (
	"cmp"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// checker is the state of one compilation.
type checker struct {
	config Config
	diags  *diag.List
	arena  ast.Arena
	unit   *Unit

	self    *module
	prelude []*module
	modules map[string]*module

	routines   map[*types.Routine]*routine
	structures map[types.Type]*structure
	origins    map[types.Type]*instance
	declared   map[declaredKey]types.Type
	enumIndex  map[*types.Enum]map[source.Name]*types.Const

	// resolving is the chain of declarations that wait on one another, for reporting a cycle.
	resolving []*symbol
	// descending and containing are the same for the types whose parent or layout is being found.
	descending, containing []types.Type
	// postponed holds checks that must wait until no declaration is half resolved.
	postponed []func()
	// unchecked holds the bodies that are needed. It is a stack, so that endless instantiation
	// reaches the depth limit before it has spread.
	unchecked []*routine
	// tooDeep stops all instantiation once that limit has been reported.
	tooDeep bool
	// joinedBytes is the size of the string constants made by +, which can double with each line.
	joinedBytes int

	// templates holds the module's generic declarations, which are checked only as instances.
	templates []ast.Decl
	// indexing says that they are being checked for an editor, with Invalid for their arguments.
	indexing bool
	// stdErrUses holds the values that the name StdErr has given, which Write tells from the number 2.
	stdErrUses   []ast.Value
	anchors      []Anchor
	knownClasses []*types.Class
}

// context is the place where names are being resolved.
type context struct {
	*checker
	scope *scope
	// fn is nil in a declaration.
	fn *function
	// report takes the errors of a check that is only a trial, and is otherwise nil.
	report *diag.List
	// diamond is the type that TName<> stands for.
	diamond types.Type
}

// Check resolves and checks a module. The result may be lowered only if no error was reported.
func Check(m *ast.Module, config Config, diags *diag.List) *Unit {
	c := &checker{
		config:     config,
		diags:      diags,
		modules:    map[string]*module{},
		routines:   map[*types.Routine]*routine{},
		structures: map[types.Type]*structure{},
		origins:    map[types.Type]*instance{},
		declared:   map[declaredKey]types.Type{},
		enumIndex:  map[*types.Enum]map[source.Name]*types.Const{},
	}
	c.unit = &Unit{Module: m, checker: c}
	c.self = c.moduleOf(config.Self)
	c.self.syntax = m
	for _, unit := range config.Prelude {
		c.prelude = append(c.prelude, c.moduleOf(unit))
	}

	if config.Index != nil {
		c.indexParams(m)
	}
	if m.Interface != nil {
		c.declareAll(c.self.public, m.Interface.Decls)
	}
	c.declareAll(c.self.private, m.Implementation.Decls)
	c.checkRedeclarations()
	c.resolveScope(c.self.public)
	c.resolveScope(c.self.private)
	c.anchorTemplates(m)
	c.unit.Init = c.moduleBlock(m.Initialization, "initialization")
	c.unit.Final = c.moduleBlock(m.Finalization, "finalization")
	c.settle()
	c.checkStrayBodies()

	for _, r := range c.unit.Routines {
		c.bodyOf(r)
	}
	for _, r := range []*types.Routine{c.unit.Init, c.unit.Final} {
		if r != nil {
			c.bodyOf(r)
		}
	}
	c.warnUnusedUnits()
	if config.Index != nil && len(c.templates) > 0 {
		c.indexTemplates()
	}
	return c.unit
}

func (c *checker) in(s *scope) *context { return &context{checker: c, scope: s} }

// list is where the context's diagnostics go.
func (x *context) list() *diag.List { return cmp.Or(x.report, x.diags) }

// frozen returns a context that stays where this one is now, for use after it has moved on.
func (x *context) frozen() *context { return x.in(x.scope) }

// trial returns a copy of the context whose errors are discarded.
func (x *context) trial() *context {
	quiet := *x
	quiet.report = &diag.List{}
	return &quiet
}

func (c *checker) later(check func()) { c.postponed = append(c.postponed, check) }

// settle runs the postponed checks, and checks the bodies of the instances that are needed.
func (c *checker) settle() {
	for len(c.postponed)+len(c.unchecked) > 0 {
		for len(c.postponed) > 0 {
			checks := c.postponed
			c.postponed = nil
			for _, check := range checks {
				check()
			}
		}
		if last := len(c.unchecked) - 1; last >= 0 {
			r := c.unchecked[last]
			c.unchecked = c.unchecked[:last]
			c.checkBody(r)
		}
	}
}

// maxInstanceNotes keeps a runaway instantiation from printing hundreds of notes.
const maxInstanceNotes = 4

// errorf reports an error, with the instantiations that led to it.
func (x *context) errorf(span source.Span, format string, args ...any) *diag.Diagnostic {
	d := x.list().Errorf(span, format, args...)
	notes := 0
	for in := x.scope.instance; in != nil; in = in.requester {
		if notes++; notes <= maxInstanceNotes || in.requester == nil {
			d.Notef(in.site, "in %s, which is instantiated here", in.name)
		}
	}
	return d
}

// inOwnText reports whether this is the module being checked, and not an instance, which would repeat it.
func (x *context) inOwnText() bool { return x.scope.module == x.self && x.scope.instance == nil }

func (x *context) warnf(span source.Span, format string, args ...any) {
	if x.inOwnText() {
		x.list().Warningf(span, format, args...)
	}
}

// fail reports an error and returns a value that causes no more.
func (x *context) fail(span source.Span, format string, args ...any) ast.Value {
	x.errorf(span, format, args...)
	return x.invalid(span)
}

func (x *context) invalid(span source.Span) *ast.Constant {
	return x.constant(span, types.Invalid, types.ZeroConst{})
}

func isInvalid(v ast.Value) bool { return v.Type() == types.Invalid }

func (c *checker) runtimeSymbol(unit, name string) *symbol {
	m := c.modules[unit]
	if m == nil {
		if m = c.moduleOf(c.config.Core(unit)); m == nil {
			return nil
		}
	}
	sym := c.find(m.public, source.Intern(name))
	if sym != nil {
		c.resolve(sym)
	}
	return sym
}

func (c *checker) runtimeRoutine(unit, name string) *types.Routine {
	if sym := c.runtimeSymbol(unit, name); sym != nil && sym.kind == routineSymbol {
		return sym.routines[0].Routine
	}
	return nil
}

func (c *checker) runtimeType(unit, name string) types.Type {
	if sym := c.runtimeSymbol(unit, name); sym != nil && sym.kind == typeSymbol {
		return sym.typ
	}
	return nil
}

// systemType returns a type that the language itself relies on.
func (c *checker) systemType(name string) types.Type {
	if t := c.runtimeType("System", name); t != nil {
		return t
	}
	return types.Invalid
}
