package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var ignoredName = source.Intern("_")

// matchArms checks a selector and the arms' patterns, and calls body in the scope of each arm.
func (x *context) matchArms(span source.Span, selector ast.Expr, arms []*ast.MatchArm, hasElse bool, body func(*ast.MatchArm)) ast.Value {
	subject := x.valueOf(x.expr(selector), is[*types.Variant], "a variant to match")
	t, _ := subject.Type().(*types.Variant)
	covered := map[*types.Alternative]*ast.MatchArm{}
	complete := t != nil
	for _, arm := range arms {
		if t != nil {
			t.Layout()
			arm.Alternative = alternativeOf(t, arm.Name.Name)
			switch earlier := covered[arm.Alternative]; {
			case arm.Alternative == nil:
				x.complete(arm.Name, func() []Completion { return choicesOf(t) })
				x.errorf(arm.Name.Span(), "'%s' is not an alternative of %s, which has %s", arm.Name.Name, t, alternativeNames(t.Alternatives))
				complete = false
			case earlier != nil:
				x.errorf(arm.Name.Span(), "'%s' is matched twice", arm.Name.Name).Notef(earlier.Name.Span(), "the earlier arm is here")
			default:
				covered[arm.Alternative] = arm
				x.noteObject(arm.Name, &arm.Alternative.Object, t)
			}
		}
		outer := x.enter()
		x.bindPayload(arm)
		body(arm)
		x.scope = outer
	}
	if complete && !hasElse && len(covered) < len(t.Alternatives) {
		missing := slices.DeleteFunc(slices.Clone(t.Alternatives), func(a *types.Alternative) bool { return covered[a] != nil })
		x.errorf(span, "this match does not cover %s; add the missing arms, or an else", alternativeNames(missing))
	}
	return subject
}

func (x *context) bindPayload(arm *ast.MatchArm) {
	var payload []*types.Field
	if arm.Alternative != nil {
		if payload = arm.Alternative.Payload; len(payload) != len(arm.Bindings) {
			x.errorf(arm.Name.Span(), "'%s' holds %s, but this arm names %d; write _ for one that it ignores",
				arm.Name.Name, plural(len(payload), "value"), len(arm.Bindings))
			payload = nil
		}
	}
	arm.Vars = make([]*types.Var, len(arm.Bindings))
	for i, name := range arm.Bindings {
		var t types.Type = types.Invalid
		if payload != nil {
			t = payload[i].Type
		}
		if name.Name != ignoredName {
			arm.Vars[i] = x.declareVar(name.Name, name.Span(), t, types.BlockVar)
		}
	}
}

func (x *context) HandleMatchStmt(n *ast.MatchStmt) {
	n.Subject = x.matchArms(n.Span(), n.Selector, n.Arms, n.Else != nil, func(arm *ast.MatchArm) { x.branch(arm.Body) })
	x.optionalBlock(n.Else)
}

// matchResult is a match expression whose arms wait for a target.
type matchResult struct {
	at
	node    *ast.MatchExpr
	subject ast.Value
	// results has one operand for each arm, then one for the else part.
	results []operand
}

func (x *context) VisitMatchExpr(n *ast.MatchExpr) operand {
	if x.fn == nil {
		return x.failed(n.Span(), "a match is not a constant")
	}
	m := &matchResult{at: at{n.Span()}, node: n}
	m.subject = x.matchArms(n.Span(), n.Selector, n.Arms, n.Else != nil, func(arm *ast.MatchArm) {
		result := operand{value: x.invalid(arm.Span())}
		if arm.Result != nil {
			result = x.settled(x.expr(arm.Result))
		}
		m.results = append(m.results, result)
	})
	if n.Else != nil {
		m.results = append(m.results, x.settled(x.expr(n.Else)))
	}
	return operand{entity: m}
}

func (m *matchResult) describe() string { return "a match expression" }

func (m *matchResult) fit(x *context, t types.Type) fit {
	total := exactFit
	for _, result := range m.results {
		f := x.fitOf(result, t)
		total = fit{min(total.score, f.score), max(total.cost, f.cost)}
	}
	return total
}

func (m *matchResult) finish(x *context, t types.Type) ast.Value {
	if is[*types.OpenArray](t) {
		return m.finish(x, types.DynArrayOf(types.Elem(t)))
	}
	if t == types.Invalid {
		return x.discard(m.span, m.results...)
	}
	var otherwise ast.Value
	for i, result := range m.results {
		if i < len(m.node.Arms) {
			m.node.Arms[i].Value = x.valueAs(result, t)
		} else {
			otherwise = x.valueAs(result, t)
		}
	}
	return x.arena.NewMatchValue(m.span, t, m.subject, m.node.Arms, otherwise)
}

// commonType finds a type that suits every operand, or returns nil. Literals and operands that wait
// for a target have the last word. The hint may have Nil for generic arguments that are not known.
func (x *context) commonType(operands []operand, hint types.Type) (t types.Type) {
	for _, firm := range []bool{true, false} {
		for _, o := range operands {
			if _, waits := o.entity.(pending); firm == (waits || isLiteral(o.value)) {
				continue
			}
			if t != nil && !firm && x.fitOf(o, t).ok() && (!isWhole(t) || x.fitOf(o, t).score == exactFit.score) {
				continue
			}
			if v := x.trial().value(o); !isInvalid(v) {
				t = x.wider(t, v.Type())
			}
		}
	}
	if t == nil {
		return x.variantOfAll(operands, hint)
	}
	return t
}

func (m *matchResult) natural(x *context) ast.Value {
	t := x.commonType(m.results, nil)
	if t != nil && t != types.Nil {
		return m.finish(x, t)
	}
	if len(m.results) == 0 || slices.ContainsFunc(m.results, operand.isInvalid) {
		return x.invalid(m.span)
	}
	return x.fail(m.span, "nothing here gives the arms of this match a type; assign it to a variable that has one")
}
