package sema

import (
	"slices"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// genericCall is a call of a generic function, whose target may say what its arguments leave open.
type genericCall struct {
	at
	name *routineName
	args []operand
	// usual is the instance that the arguments alone decide, or nil.
	usual *routine
}

func (x *context) callGeneric(c *genericCall) operand {
	template := c.name.routines[0]
	c.usual = c.instance(x, types.Void)
	// A literal, a lambda or arithmetic is flexible: Map(X -> X * 2) may give a list of Integer as well as of Int.
	isFlexible := func(o operand) bool {
		_, waits := o.entity.(pending)
		return waits || isLiteral(o.value) || o.entity == nil && o.value.Type() == types.Int64 && isNarrow(o.value)
	}
	givesParam := paramIndex(template.heading.TypeParams, template.heading.Signature.Result) >= 0
	if c.usual == nil || slices.ContainsFunc(c.args, isFlexible) && !isSimple(c.usual.Sig.Result) && !givesParam {
		return operand{entity: c}
	}
	return operand{value: c.natural(x)}
}

func isSimple(t types.Type) bool { return isOrdinal(t) || isFloat(t) || t == types.String }

// instance returns nil if the arguments and the target do not decide one.
func (c *genericCall) instance(x *context, target types.Type) *routine {
	template := c.name.routines[0]
	in := x.newInference(template.scope, template.heading.TypeParams)
	in.fromType(template.heading.Signature.Result, target, true)
	in.fromCall(template.heading.Signature.Params, c.args)
	if args, unknown := in.outcome(); unknown == nil {
		return x.instantiateRoutine(c.name.span, template, args)
	}
	return nil
}

// suiting returns the instance that suits a target, or failing that the usual one, and how well it does.
func (c *genericCall) suiting(x *context, t types.Type) (*routine, fit) {
	fitOf := func(r *routine) fit {
		if r == nil {
			return fit{}
		}
		return x.fitOf(operand{value: x.arena.NewCurrentItem(c.span, r.Sig.Result)}, t)
	}
	if f := fitOf(c.usual); f.ok() {
		return c.usual, f
	}
	if r := c.instance(x, t); fitOf(r).ok() && x.trial().argumentsFit(r, c.args).ok() {
		return r, fitIf(true)
	}
	return c.usual, fit{}
}

func (c *genericCall) through(x *context, r *routine) ast.Value {
	name := *c.name
	if r != nil {
		name.routines = []*routine{r}
	}
	return x.callRoutine(c.span, &name, c.args)
}

func (c *genericCall) describe() string {
	if c.usual != nil {
		return c.usual.Sig.Result.String()
	}
	return "a call of " + c.name.describe()
}

func (c *genericCall) fit(x *context, t types.Type) fit {
	_, f := c.suiting(x, t)
	return f
}

func (c *genericCall) finish(x *context, t types.Type) ast.Value {
	if t == types.Invalid && c.usual == nil {
		return x.discard(c.span, c.args...)
	}
	r, _ := c.suiting(x, t)
	return c.through(x, r)
}

func (c *genericCall) natural(x *context) ast.Value { return c.through(x, c.usual) }
