package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// nest holds what can only be settled once a routine and all those inside it are checked.
type nest struct {
	calls []nestedUse
	// addresses are the nested routines that are used as values.
	addresses []nestedUse
}

type nestedUse struct {
	span         source.Span
	user, nested *types.Routine
}

// variable names a variable, and notes which routines must be able to reach it.
func (x *context) variable(span source.Span, v *types.Var) ast.Value {
	switch {
	case x.fn == nil:
	case v.Routine == nil:
		v.NonLocal = v.NonLocal || x.fn.Routine != x.unit.Init
	case v.Routine != x.fn.Routine:
		x.reach(span, x.fn.Routine, v)
	}
	v.Read = true
	return x.arena.NewVariable(span, v.Type, v)
}

// reach adds v to each routine from r out to v's owner, and reports whether that changed anything.
func (x *context) reach(span source.Span, r *types.Routine, v *types.Var) (changed bool) {
	for ; r != nil && r != v.Routine && !slices.Contains(r.Reaches, v); r = r.Outer {
		r.Reaches = append(r.Reaches, v)
		v.NonLocal, changed = true, true
		if r.Kind != types.AnonymousMethod {
			continue
		}
		switch {
		case v.Mode == types.ByVar && v.Kind == types.SelfVar:
			x.errorf(span, "an anonymous method cannot capture a record's Self, which it may outlive; copy what it needs to a local")
		case v.Mode == types.ByVar || is[*types.OpenArray](v.Type):
			x.errorf(span, "an anonymous method cannot capture '%s', a parameter that is passed by reference; copy it to a local", v.Name)
		}
		v.Captured = true
	}
	return changed
}

// finishNest gives each caller of a nested routine the variables that it must pass on.
func (x *context) finishNest(n *nest) {
	for changed := true; changed; {
		changed = false
		for _, call := range n.calls {
			for _, v := range call.nested.Reaches {
				changed = x.reach(call.span, call.user, v) || changed
			}
		}
	}
	for _, use := range n.addresses {
		if reaches := use.nested.Reaches; len(reaches) > 0 {
			x.errorf(use.span, "'%s' uses '%s' of the routine around it, so it has no address; use an anonymous method",
				use.nested.Name, reaches[0].Name)
		}
	}
}
