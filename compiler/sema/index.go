package sema

import (
	"slices"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// Index is what an editor needs to know about the names in a module.
type Index struct {
	// References has the declarations too. A later entry for a span replaces an earlier one.
	References []Reference
	// Links pairs declarations that must keep one name, such as a method and its override.
	Links [][2]source.Span
	// Completions lists what could stand where the text has CursorName.
	Completions []Completion
}

// Reference is one written name.
type Reference struct {
	Span source.Span
	// Declaration is zero for a name that the compiler itself provides.
	Declaration source.Span
	// Detail spells the declaration.
	Detail string
	// Overloads has each routine that a called name stands for.
	Overloads []Overload
	IsUnit    bool
}

// Overload spells a routine's heading, and each parameter as it stands there.
type Overload struct {
	Heading string
	Params  []string
}

func (c *checker) note(span, declaration source.Span, detail func() string) {
	if index := c.config.Index; index != nil && span.Start != 0 {
		index.References = append(index.References, Reference{Span: span, Declaration: declaration, Detail: detail()})
	}
}

func (c *checker) noteSymbol(id *ast.Ident, sym *symbol) { c.note(id.Span(), sym.span, sym.detail) }

func (c *checker) noteRoutine(id *ast.Ident, r *routine) { c.note(id.Span(), r.Span, r.describe) }

// noteCall lists the candidates of a call, which may be half written.
func (c *checker) noteCall(name *routineName) {
	index := c.config.Index
	if index == nil || name.id.Span().IsZero() {
		return
	}
	first := name.routines[0]
	reference := Reference{Span: name.id.Span(), Declaration: first.Span, Detail: first.describe()}
	for _, r := range name.routines {
		overload := Overload{Heading: r.describe()}
		if !r.isTemplate() {
			for _, p := range r.Sig.Params {
				overload.Params = append(overload.Params, p.String())
			}
		}
		reference.Overloads = append(reference.Overloads, overload)
	}
	index.References = append(index.References, reference)
}

// forget returns a function that drops what is noted at a span meanwhile, for names that are not written there.
func (c *checker) forget(span source.Span) func() {
	index := c.config.Index
	if index == nil {
		return func() {}
	}
	start := len(index.References)
	return func() {
		kept := slices.DeleteFunc(index.References[start:], func(r Reference) bool { return r.Span == span })
		index.References = index.References[:start+len(kept)]
	}
}

func (c *checker) link(a, b source.Span) {
	if index := c.config.Index; index != nil {
		index.Links = append(index.Links, [2]source.Span{a, b})
	}
}

// noteDefinition ties the heading of a body to the declaration that it repeats.
func (x *context) noteDefinition(r *routine, n *ast.RoutineDecl, sig *types.Signature) {
	if x.config.Index == nil {
		return
	}
	x.noteRoutine(n.Name, r)
	for _, qualifier := range n.Owners {
		if sym := x.lookup(qualifier.Name.Name, isType).symbol; sym != nil {
			x.noteSymbol(qualifier.Name, sym)
			if decl, ok := sym.decl.(*ast.TypeDecl); ok {
				x.linkTypeParams(qualifier.TypeParams, decl.TypeParams)
			}
		}
	}
	x.linkTypeParams(n.TypeParams, r.heading.TypeParams)
	for i, p := range sig.Params[:min(len(sig.Params), len(r.Sig.Params))] {
		if declared := r.Sig.Params[i]; declared.Name.Key() == p.Name.Key() {
			x.note(declared.Span, p.Span, declared.String)
		}
	}
}

func (c *checker) linkTypeParams(repeated, declared []*ast.TypeParam) {
	for i, param := range repeated[:min(len(repeated), len(declared))] {
		if param.Name.Name.Key() == declared[i].Name.Name.Key() {
			c.link(param.Name.Span(), declared[i].Name.Span())
		}
	}
}

// indexParams notes each parameter as its own declaration, which checking does only for those of a body.
func (c *checker) indexParams(m *ast.Module) {
	ast.Inspect(m, func(n ast.Node) bool {
		var names []*ast.Ident
		switch n := n.(type) {
		case *ast.TypeParam:
			names = []*ast.Ident{n.Name}
		case *ast.Param:
			names = n.Names
		case ast.Stmt:
			return false
		}
		for _, name := range names {
			c.note(name.Span(), name.Span(), name.Name.String)
		}
		return true
	})
}

// indexTemplates checks each of the module's generics for its names alone, with each argument unknown or its constraint.
func (c *checker) indexTemplates() {
	reported := c.diags
	c.diags, c.indexing = &diag.List{}, true
	unknown := func(home *scope, params []*ast.TypeParam) []genericArg {
		args := slices.Repeat([]genericArg{{typ: types.Invalid}}, len(params))
		for i, param := range params {
			if param.Type != nil && !param.IsConst {
				args[i].typ = c.in(home).typeOf(param.Type)
			}
		}
		return args
	}
	var visit func(s *scope)
	visit = func(s *scope) {
		for _, sym := range s.symbols {
			c.resolve(sym)
			c.noteDeclaration(sym)
			t := sym.typ
			if sym.kind == templateSymbol {
				t = c.in(s).instantiateType(sym.span, sym, unknown(s, sym.typeParams()))
			}
			if members := c.structures[t]; members != nil && members.decl == sym.decl {
				visit(members.scope())
			}
			for _, r := range sym.routines {
				if r.isTemplate() {
					r = c.in(s).instantiateRoutine(r.Span, r, unknown(s, r.heading.TypeParams))
				}
				if r != nil {
					c.checkBody(r)
				}
			}
		}
	}
	visit(c.self.public)
	visit(c.self.private)
	// Unlike settle, this leaves out the bodies of the instances that those needed.
	for i := 0; i < len(c.postponed); i++ {
		c.postponed[i]()
	}
	c.diags = reported
}

func (c *checker) noteObject(id *ast.Ident, object *types.Object, t types.Type) {
	c.note(id.Span(), object.Span, func() string { return object.Name.String() + ": " + t.String() })
}

func (c *checker) noteDeclaration(sym *symbol) {
	// Self and Result have the span of their routine.
	if v := sym.variable; sym.kind != routineSymbol && (v == nil || v.Kind != types.SelfVar && v.Kind != types.ResultVar) {
		c.note(sym.span, sym.span, sym.detail)
	}
	for _, r := range sym.routines {
		c.note(r.Span, r.Span, r.describe)
	}
}

// detail spells a resolved symbol's declaration.
func (sym *symbol) detail() string {
	name := sym.name.String()
	switch sym.kind {
	case constSymbol:
		return "const " + name + ": " + sym.constant.Type.String()
	case typeSymbol:
		if sym.typ.String() != name {
			return "type " + name + " = " + sym.typ.String()
		}
		return "type " + name
	case templateSymbol:
		return "type " + (&templateName{symbol: sym}).usage()
	case varSymbol, fieldSymbol:
		return "var " + name + ": " + sym.storedType().String()
	case propertySymbol:
		return "property " + name + ": " + sym.property.typ.String()
	case routineSymbol:
		if len(sym.routines) > 0 {
			return sym.routines[0].describe()
		}
	}
	return name
}
