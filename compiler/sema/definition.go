package sema

import (
	"slices"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// requireBodies lists the module's own routines, and reports those with no body.
func (c *checker) requireBodies(sym *symbol) {
	if sym.scope == c.self.public {
		// The bodies are in the implementation, which pairs them when it is resolved.
		if private := c.self.private.get(sym.name); private != nil {
			c.resolve(private)
		}
	}
	for _, r := range sym.routines {
		if r.scope != sym.scope {
			continue
		}
		if r.Owner != nil && len(r.heading.Attributes) > 0 {
			c.later(func() { c.methodAttributes(r.Routine) })
		}
		switch {
		case !r.needsBody():
		case c.definitionOf(r) == nil:
			c.reportNoBody(r)
		case !r.isTemplate() && r.scope.routine == nil:
			c.unit.Routines = append(c.unit.Routines, r.Routine)
			if r.scope == c.self.public {
				c.unit.Public = append(c.unit.Public, r.Routine)
			}
		}
	}
}

func (c *checker) reportNoBody(r *routine) {
	c.in(r.scope).errorf(r.Span, "'%s' is declared, but has no body", r.FullName)
}

func (r *routine) needsBody() bool {
	return !r.Is(types.External|types.Abstract) && !is[*types.Interface](r.Owner)
}

// definitionOf returns the declaration that has a routine's body, or nil.
func (c *checker) definitionOf(r *routine) *ast.RoutineDecl {
	if r.template != nil {
		return c.definitionOf(r.template)
	}
	if r.definition != nil || r.searched || r.scope.routine != nil {
		return r.definition
	}
	r.searched = true
	m := r.scope.module
	if m == c.self && r.scope == m.public {
		// An instance can be needed before the implementation has been gone through.
		if private := m.private.get(r.Name); private != nil {
			c.resolve(private)
		}
	}
	for _, n := range m.bodies(r.scope.top, r.Name) {
		// An importer may have been given only some of the overloads' bodies.
		if r.couldBeDefinedBy(n) && (!r.hasNamesakes() || c.defines(n, r)) {
			r.definition = n
			r.Flags |= directiveFlags(n) & (types.Inline | types.NoStackFrame)
			if m == c.self {
				m.claimed[n] = true
			}
			break
		}
	}
	return r.definition
}

func (r *routine) couldBeDefinedBy(n *ast.RoutineDecl) bool {
	if (n.Kind == ast.KindOperator) != r.isOperator() {
		return false
	}
	owner := r.scope.members
	for _, qualifier := range slices.Backward(n.Owners) {
		if owner == nil || owner.decl == nil || owner.decl.Name.Name.Key() != qualifier.Name.Name.Key() {
			return false
		}
		owner = owner.context.scope.parent.within
	}
	return owner == nil
}

// defines tells which of several overloads a body belongs to.
func (c *checker) defines(n *ast.RoutineDecl, r *routine) bool {
	switch {
	case !sameCounts(n, r.heading):
		return false
	case sameSpelling(n, r.heading):
		return true
	case r.isTemplate() || slices.ContainsFunc(r.overloads, func(other *routine) bool { return sameSpelling(n, other.heading) }):
		return false
	}
	return r.Sig.SameParams(c.in(r.definitionScope(n)).signature(n.Signature))
}

// definitionScope is where a body's heading is resolved. It sees the implementation, and has the
// body's own names for the generic parameters.
func (r *routine) definitionScope(n *ast.RoutineDecl) *scope {
	s := r.scope.child()
	s.private = true
	in := r.scope.instance
	if r.template != nil {
		in.rename(s, n.TypeParams)
		in = r.template.scope.instance
	}
	for _, qualifier := range slices.Backward(n.Owners) {
		if len(qualifier.TypeParams) > 0 && in != nil {
			in.rename(s, qualifier.TypeParams)
			in = in.scope.parent.instance
		}
	}
	return s
}

// checkStrayBodies reports out-of-line methods that no type declares.
func (c *checker) checkStrayBodies() {
	x := c.in(c.self.private)
	for _, n := range c.self.methodOrder {
		if !c.self.claimed[n] {
			x.checkStrayBody(n)
		}
	}
}

func (x *context) checkStrayBody(n *ast.RoutineDecl) {
	first := n.Owners[0].Name
	sym := x.self.private.get(first.Name)
	if sym == nil {
		sym = x.self.public.get(first.Name)
	}
	if sym == nil || !isType(sym) {
		x.errorf(first.Span(), "this module declares no type '%s'", first.Name)
		return
	}
	switch heading := headingIn(sym.decl.(*ast.TypeDecl), n, nil); {
	case sym.typ == types.Invalid:
	case heading == nil:
		x.errorf(n.Name.Span(), "%s declares no method '%s'", n.Owners[len(n.Owners)-1].Name.Name, n.Name.Name)
	case sym.kind == templateSymbol:
		// Its instances pair their methods, and compare their types, as they need them.
		if headingIn(sym.decl.(*ast.TypeDecl), n, sameCounts) == nil {
			x.errorf(n.Name.Span(), "the heading of this body differs from the declaration of '%s'", n.Name.Name).
				Notef(heading.Name.Span(), "it is declared here")
		}
	default:
		x.errorf(n.Name.Span(), "this body matches no declaration of '%s' that still needs one", n.Name.Name).
			Notef(heading.Name.Span(), "it is declared here")
	}
}

// headingIn finds a heading, anywhere in a type, that has the name of a body and passes a test, if there is one.
func headingIn(t *ast.TypeDecl, body *ast.RoutineDecl, suits func(a, b *ast.RoutineDecl) bool) (heading *ast.RoutineDecl) {
	ast.Inspect(t.Type, func(n ast.Node) bool {
		h, ok := n.(*ast.RoutineDecl)
		if ok && memberName(h).Key() == memberName(body).Key() && (suits == nil || suits(h, body)) {
			heading = h
		}
		return !ok && heading == nil
	})
	return heading
}

func sameCounts(a, b *ast.RoutineDecl) bool {
	return len(a.TypeParams) == len(b.TypeParams) && countParams(a.Signature.Params) == countParams(b.Signature.Params)
}
