package sema

import (
	"slices"
	"strconv"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var closureName = source.Intern("closure")

func (x *context) VisitRoutineLit(n *ast.RoutineLit) operand {
	if x.fn == nil {
		return x.failed(n.Span(), "an anonymous method is not a constant")
	}
	var flags types.RoutineFlags
	for _, name := range n.Weak {
		if name.Name.Key() != selfName.Key() || x.fn.self == nil || !is[*types.Class](x.fn.self.Type) {
			x.errorf(name.Span(), "only the Self of a class can be captured weakly; declare other variables [Weak]")
		}
		flags = types.WeakSelf
	}
	sig := x.signature(n.Signature)
	return operand{value: x.closure(n.Span(), sig, n.Body, flags, types.ProcOf(types.Closure, sig))}
}

func (x *context) newClosure(span source.Span, sig *types.Signature, flags types.RoutineFlags) *context {
	outer := x.fn
	outer.closures++
	number := strconv.Itoa(outer.closures)
	r := &routine{scope: x.scope, checked: true, Routine: &types.Routine{
		Object: types.Object{Name: closureName, Span: span},
		Kind:   types.AnonymousMethod, Flags: flags, Sig: sig, Slot: noSlot, Outer: outer.Routine,
		FullName: outer.FullName + ".closure" + number, LinkName: outer.LinkName + "." + number, Linkage: types.Local,
	}}
	if outer.Linkage == types.Shared {
		r.Linkage = types.Shared
	}
	x.routines[r.Routine] = r
	return &context{checker: x.checker, scope: x.scope, report: x.report, fn: &function{routine: r, outer: outer, nest: outer.nest}}
}

func (x *context) closure(span source.Span, sig *types.Signature, body *ast.Body, flags types.RoutineFlags, t types.Type) ast.Value {
	inner := x.newClosure(span, sig, flags)
	if self := x.fn.self; self != nil && is[*types.Class](self.Type) {
		// The object lives as long as the closure, whether or not the body names it.
		x.reach(span, inner.fn.Routine, self)
	}
	inner.checkFunction(sig, body, span, innerAnchorKey(x.fn.body.Anchor, x.fn.body.Span, span))
	return x.arena.NewRoutineValue(span, t, inner.fn.Routine, nil, false)
}

// lambda is an arrow, which waits for a target to give it its types.
type lambda struct {
	at
	node  *ast.LambdaExpr
	scope *scope
}

func (x *context) VisitLambdaExpr(n *ast.LambdaExpr) operand {
	if x.fn == nil {
		return x.failed(n.Span(), "a lambda is not a constant")
	}
	return operand{entity: &lambda{at{n.Span()}, n, x.scope}}
}

func (l *lambda) describe() string {
	return "a lambda with " + plural(countParams(l.node.Params), "parameter")
}

func (l *lambda) fit(_ *context, t types.Type) fit {
	return fitIf(isProc(t, types.Closure) && len(t.(*types.Proc).Signature().Params) == countParams(l.node.Params))
}

// context returns the place where the lambda was written, which may be inside a match arm.
func (l *lambda) context(x *context) *context {
	inner := *x
	inner.scope = l.scope
	return &inner
}

// signature takes from the target whatever the lambda leaves out.
func (l *lambda) signature(x *context, target *types.Signature) *types.Signature {
	sig := &types.Signature{Params: slices.Clone(target.Params), Result: target.Result}
	i := 0
	for _, group := range l.node.Params {
		for _, name := range group.Names {
			p := &sig.Params[i]
			p.Name, p.Span, p.Default = name.Name, name.Span(), nil
			if group.Type != nil {
				p.Type = x.paramType(group.Type)
			}
			i++
		}
	}
	return sig
}

func (l *lambda) finish(x *context, t types.Type) ast.Value {
	if t == types.Invalid {
		unknown := slices.Repeat([]types.Param{{Type: types.Invalid}}, countParams(l.node.Params))
		l.explore(l.context(x), l.signature(l.context(x), &types.Signature{Params: unknown}))
		return x.invalid(l.span)
	}
	if !l.fit(x, t).ok() {
		if proc, ok := t.(*types.Proc); ok && proc.Kind != types.Closure {
			return x.fail(l.span, "a lambda needs a 'reference to' type, which %s is not", t)
		}
		return x.fail(l.span, "expected %s, but this is %s", t, l.describe())
	}
	x = l.context(x)
	target := t.(*types.Proc).Signature()
	sig := l.signature(x, target)
	if !sig.Matches(target) {
		return x.fail(l.span, "the parameters of this lambda do not match %s", target.Heading(""))
	}
	block := l.node.Block
	if block == nil {
		var only ast.Stmt = x.arena.NewExitStmt(l.node.Result.Span(), l.node.Result)
		if sig.Result == types.Void {
			only = x.arena.NewCallStmt(l.node.Result.Span(), l.node.Result)
		}
		block = x.arena.NewBlockStmt(l.node.Result.Span(), []ast.Stmt{only})
	}
	return x.closure(l.span, sig, x.arena.NewBody(l.span, nil, block, nil, nil), 0, t)
}

func (l *lambda) natural(x *context) ast.Value {
	written := l.written(x)
	if written == nil {
		return x.fail(l.span, "a lambda takes its types from its target; assign or pass it to a 'reference to' type")
	}
	return l.finish(x, types.ProcOf(types.Closure, l.trySignature(x.trial(), written)))
}

// written returns the lambda's parameters as a procedure's signature, or nil if one has no type.
func (l *lambda) written(x *context) *types.Signature {
	if slices.ContainsFunc(l.node.Params, func(p *ast.Param) bool { return p.Type == nil }) {
		return nil
	}
	return &types.Signature{Params: l.context(x).params(l.node.Params), Result: types.Void}
}

// trySignature returns the lambda's signature, with the type that its body gives as the result.
func (l *lambda) trySignature(x *context, target *types.Signature) *types.Signature {
	x = l.context(x)
	sig := l.signature(x, target)
	results := l.explore(x, sig)
	sig.Result = types.Void
	if t := x.commonType(results, target.Result); t != nil && !is[*types.Special](t) {
		sig.Result = t
	}
	return sig
}

// explore checks a copy of the body with no type for its result, and returns what it gives as that.
func (l *lambda) explore(x *context, sig *types.Signature) (results []operand) {
	open := &types.Signature{Params: sig.Params, Result: types.Invalid}
	inner := x.newClosure(l.span, open, 0)
	inner.fn.self, inner.fn.results = x.fn.self, &results
	inner.fn.body = &Body{Syntax: x.fn.body.Syntax, Span: x.fn.body.Span, Anchor: x.fn.body.Anchor}
	inner.scope = x.scope.child()
	inner.scope.routine = inner.fn.routine
	inner.declareParams(inner.fn.body, open)
	if l.node.Block != nil {
		inner.stmt(ast.Clone(&x.arena, l.node.Block))
		return results
	}
	return []operand{inner.expr(ast.Clone(&x.arena, l.node.Result))}
}

// routineAddress is @Routine or @Object.Method, whose target picks the overload and the kind of value.
type routineAddress struct {
	at
	name *routineName
}

func (a *routineAddress) describe() string { return "the address of " + a.name.describe() }

func (a *routineAddress) kindOf(r *routine) types.ProcKind {
	if r.Kind != types.FreeRoutine && a.name.receiver != nil {
		return types.Method
	}
	return types.Plain
}

func (a *routineAddress) isUnbound(r *routine) bool {
	return r.Kind != types.FreeRoutine && a.name.receiver == nil
}

func (a *routineAddress) suiting(t types.Type) *routine {
	proc, ok := t.(*types.Proc)
	if !ok {
		if t == types.RawPointer && len(a.name.routines) == 1 && a.kindOf(a.name.routines[0]) == types.Plain {
			return a.name.routines[0]
		}
		return nil
	}
	for _, r := range a.name.routines {
		if !a.isUnbound(r) && r.Sig.Matches(proc.Signature()) && (proc.Kind == a.kindOf(r) || proc.Kind == types.Closure) {
			return r
		}
	}
	return nil
}

func (a *routineAddress) fit(_ *context, t types.Type) fit {
	r := a.suiting(t)
	if r != nil && isProc(t, a.kindOf(r)) {
		return exactFit
	}
	return fitIf(r != nil)
}

func (a *routineAddress) finish(x *context, t types.Type) ast.Value {
	r := a.suiting(t)
	if r == nil {
		return a.natural(x)
	}
	if a.name.direct && r.Is(types.Abstract) {
		return x.fail(a.span, "the inherited '%s' is abstract, and has no address", r.Name)
	}
	x.noteRoutine(a.name.id, r)
	x.need(r)
	if r.Outer != nil && x.fn != nil {
		x.fn.nest.addresses = append(x.fn.nest.addresses, nestedUse{a.span, x.fn.Routine, r.Routine})
	}
	var receiver ast.Value
	if a.kindOf(r) == types.Method {
		receiver = a.name.receiver
		if is[*types.Record](receiver.Type()) {
			// Any method value can become a closure, which counts its receiver.
			return x.fail(a.span, "a method value needs an object, not a record; use a lambda that calls the method")
		}
	}
	return x.arena.NewRoutineValue(a.span, t, r.Routine, receiver, a.name.direct)
}

func (a *routineAddress) natural(x *context) ast.Value {
	r := a.name.routines[0]
	if len(a.name.routines) > 1 {
		return x.fail(a.span, "'%s' is overloaded, and no target here matches one of its signatures", r.Name)
	}
	if a.isUnbound(r) {
		return a.finish(x, types.RawPointer)
	}
	return a.finish(x, types.ProcOf(a.kindOf(r), r.Sig))
}

func (x *context) addressOfRoutine(span source.Span, name *routineName) operand {
	usable := *name
	usable.routines = nil
	for _, r := range name.routines {
		if r = x.withTypeArgs(name, r); r != nil && !r.isTemplate() {
			usable.routines = append(usable.routines, r)
		}
	}
	switch {
	case len(usable.routines) == 0:
		return x.failed(span, "the address of a generic routine needs all its type arguments")
	case usable.routines[0].Kind == types.Constructor || usable.routines[0].Is(types.Intrinsic|types.Varargs):
		return x.failed(span, "%s has no address", name.describe())
	}
	return operand{entity: &routineAddress{at{span}, &usable}}
}
