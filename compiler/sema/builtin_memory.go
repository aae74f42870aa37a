package sema

import (
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func isResizable(t types.Type) bool { return t == types.String || is[*types.DynArray](t) }

func hasLength(t types.Type) bool { return isResizable(t) || is[*types.OpenArray](t) }

const resizableTypes = "a string or a dynamic array"

func (c builtinCall) length() ast.Value {
	t, v := c.measured()
	switch array, isStatic := t.(*types.Array); {
	case t == types.Invalid:
		return c.invalid(c.span)
	case isStatic:
		return c.untypedInt(c.span, array.Len())
	case v == nil || !hasLength(t):
		return c.fail(c.args[0].span(), "expected a string or an array, but this is %s", c.args[0].describe())
	}
	return c.lengthOf(v)
}

func (x *context) lengthOf(v ast.Value) ast.Value {
	if text, ok := constantText(v); ok {
		return x.untypedInt(v.Span(), int64(len(text)))
	}
	return x.arena.NewBuiltin(v.Span(), types.Int64, ast.BuiltinLength, []ast.Value{v})
}

func (c builtinCall) resizable(i int) ast.Value {
	return c.placeOf(c.args[i], isResizable, resizableTypes)
}

func (c builtinCall) setLength() ast.Value {
	if len(c.args) > 2 {
		return c.fail(c.args[2].span(), "SetLength takes one dimension; size each row in a loop, with SetLength(A[I], N)")
	}
	return c.result(types.Void, c.resizable(0), c.integer(c.args[1]))
}

func (c builtinCall) copy() ast.Value {
	v := c.valueOf(c.args[0], isResizable, resizableTypes)
	return c.result(v.Type(), v, c.integerOr(1, 0), c.integerOr(2, -1))
}

func (c builtinCall) delete() ast.Value {
	return c.result(types.Void, c.resizable(0), c.integer(c.args[1]), c.integer(c.args[2]))
}

func (c builtinCall) insertInto() ast.Value {
	place, source := c.resizable(1), c.settled(c.args[0])
	if is[*types.DynArray](place.Type()) && (!c.fitOf(source, place.Type()).ok() || source.entity == nil && source.value.Type() == types.Nil) {
		source = operand{entity: &brackets{at{source.span()}, []bracketItem{{low: source}}}}
	}
	return c.result(types.Void, c.valueAs(source, place.Type()), place, c.integer(c.args[2]))
}

func (c builtinCall) allocate() ast.Value {
	isTyped := func(t types.Type) bool { return is[*types.Pointer](t) && t != types.RawPointer }
	if c.kind == ast.BuiltinNew {
		return c.result(types.Void, c.placeOf(c.args[0], isTyped, "a typed pointer"))
	}
	return c.result(types.Void, c.valueOf(c.args[0], isTyped, "a typed pointer"))
}

// bytesAt checks a variable whose bytes, and perhaps those after it, are read or written directly.
func (c builtinCall) bytesAt(i int, written bool) ast.Value {
	arg := c.args[i]
	if written {
		arg = operand{value: c.place(arg)}
	}
	v := c.stored(arg)
	switch t := v.Type(); {
	case isInvalid(v):
	case isResizable(t) || is[*types.OpenArray](t):
		return c.fail(v.Span(), "this is the reference to %s, not its contents; write its first element, as in X[0]", t)
	case types.IsManaged(t):
		return c.fail(v.Span(), "%s holds counted references, so its bytes cannot be moved or filled; assign it", t)
	case !isPlace(v) && !isAggregate(root(v).Type()) && root(v).Type() != types.String:
		return c.fail(v.Span(), "expected a variable")
	}
	lend(v, written)
	return v
}

func (c builtinCall) move() ast.Value {
	return c.result(types.Void, c.bytesAt(0, false), c.bytesAt(1, true), c.integer(c.args[2]))
}

func (c builtinCall) fillByte() ast.Value {
	return c.result(types.Void, c.bytesAt(0, true), c.integer(c.args[1]), c.ordinal(c.args[2]))
}
