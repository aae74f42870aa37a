package sema

import (
	"math"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// measured returns the type of an argument that is a type or a value, and the value if it is one.
func (c builtinCall) measured() (types.Type, ast.Value) {
	switch c.args[0].entity.(type) {
	case *typeName, *templateName:
		return c.asType(c.args[0]), nil
	}
	v := c.value(c.args[0])
	return v.Type(), v
}

func (c builtinCall) sizeOf() ast.Value {
	t, _ := c.measured()
	if t == types.Invalid {
		return c.invalid(c.span)
	}
	return c.untypedInt(c.span, types.SizeOf(t))
}

func (c builtinCall) bound(high bool) ast.Value {
	t, v := c.measured()
	pick := func(first, last int64) types.IntConst {
		if high {
			return types.IntConst(last)
		}
		return types.IntConst(first)
	}
	array, isStatic := t.(*types.Array)
	switch {
	case t == types.Invalid:
		return c.invalid(c.span)
	case isOrdinal(t):
		return c.constant(c.span, t, pick(types.Bounds(t)))
	case isStatic && isInteger(array.Index):
		return c.untypedInt(c.span, int64(pick(array.Low, array.High)))
	case isStatic:
		return c.constant(c.span, types.Underlying(array.Index), pick(array.Low, array.High))
	case is[*types.Set](t):
		base := t.(*types.Set).Base
		return c.constant(c.span, base, pick(types.Bounds(base)))
	case !hasLength(t):
		return c.fail(c.args[0].span(), "expected an ordinal, an array or a string, but this is %s", t)
	case !high:
		return c.untypedInt(c.span, 0)
	case v == nil:
		return c.fail(c.args[0].span(), "only a value of %s has a highest index, not the type", t)
	}
	return c.binary(c.span, ast.OpSubtract, c.lengthOf(v), c.untypedInt(c.span, 1))
}

// widened gives an ordinal as an Int, without making it one that is declared 64-bit.
func (c builtinCall) widened(v ast.Value) ast.Value {
	if isInvalid(v) || types.SizeOf(v.Type()) == 8 && is[*types.Integer](v.Type()) {
		return v
	}
	t := types.Int64
	if types.Storage(v.Type()) == types.UInt64 {
		t = types.UInt64
	}
	return c.operation(c.span, ast.OpAdd, t, v, c.untypedInt(c.span, 0))
}

func (c builtinCall) ord() ast.Value {
	v := c.valueOf(c.args[0], isSelectable, "an ordinal or a string")
	if text, ok := constantText(v); ok {
		return c.untypedInt(c.span, int64((text + "\x00")[0]))
	}
	if v.Type() == types.String {
		return c.result(types.Int64, v)
	}
	return c.widened(v)
}

func (c builtinCall) step(by int64) ast.Value {
	v := c.valueOf(c.args[0], isOrdinal, "an ordinal")
	if isInvalid(v) {
		return v
	}
	next := c.binary(c.span, ast.OpAdd, c.widened(v), c.untypedInt(c.span, by))
	if isLiteral(v) {
		return next
	}
	return c.applyConversion(next, ast.ConvertOrdinal, types.Underlying(v.Type()))
}

func (c builtinCall) odd() ast.Value {
	lowest := c.binary(c.span, ast.OpAnd, c.integer(c.args[0]), c.untypedInt(c.span, 1))
	return c.binary(c.span, ast.OpNotEqual, lowest, c.untypedInt(c.span, 0))
}

func (c builtinCall) chr() ast.Value {
	v := c.integer(c.args[0])
	if constant, ok := v.(*ast.Constant); ok && !isInvalid(v) {
		return c.constant(c.span, types.String, types.StringConst([]byte{byte(ordinalOf(constant))}))
	}
	return c.result(types.String, v)
}

func (c builtinCall) number() ast.Value { return c.valueOf(c.args[0], isNumber, "a number") }

func floatOf(v ast.Value) (float64, bool) {
	constant, ok := v.(*ast.Constant)
	if !ok {
		return 0, false
	}
	f, ok := constant.Value.(types.FloatConst)
	return float64(f), ok
}

// magnitude checks Abs and Sqr. Abs keeps its argument's type, and Sqr is a product.
func (c builtinCall) magnitude() ast.Value {
	v := c.number()
	t := types.Underlying(v.Type())
	constant, known := v.(*ast.Constant)
	switch f, isFloatConstant := floatOf(v); {
	case known && c.kind == ast.BuiltinSqr:
		return c.binary(c.span, ast.OpMultiply, v, v)
	case isFloatConstant:
		return c.arena.NewConstant(c.span, t, types.FloatConst(math.Abs(f)), constant.Untyped)
	case known && ordinalOf(constant) < 0 && !isHuge(constant):
		return c.unary(c.span, ast.OpNegate, v)
	case known:
		return v
	case isFloat(t):
		return c.result(t, v)
	}
	wide := c.widened(v)
	result := c.result(wide.Type(), wide)
	if c.kind == ast.BuiltinAbs {
		return c.applyConversion(result, ast.ConvertOrdinal, types.Storage(t))
	}
	return result
}

func (c builtinCall) sqrt() ast.Value {
	v := c.number()
	if v.Type() != types.Single {
		v = c.convert(v, types.Double)
	}
	if f, ok := floatOf(v); ok {
		return c.constant(c.span, v.Type(), roundFloat(math.Sqrt(f), v.Type()))
	}
	return c.result(v.Type(), v)
}

var roundings = map[ast.BuiltinKind]func(float64) float64{
	ast.BuiltinRound: math.RoundToEven, ast.BuiltinTrunc: math.Trunc, ast.BuiltinFloor: math.Floor, ast.BuiltinCeil: math.Ceil,
}

func (c builtinCall) round() ast.Value {
	v := c.number()
	if isWhole(v.Type()) {
		return c.widened(v)
	}
	v = c.convert(v, types.Double)
	if f, ok := floatOf(v); ok && math.Abs(f) < 1<<63 {
		return c.untypedInt(c.span, int64(roundings[c.kind](f)))
	}
	return c.result(types.Int64, v)
}

// updated turns Inc(P) and the like, for a property with accessors, into a read and a write.
func (c builtinCall) updated(op ast.BinaryOp, amount func(types.Type) ast.Value) ast.Value {
	p, ok := c.args[0].entity.(*propertyUse)
	if !ok || p.isPlainField() || !isRepeatable(p.receiver) {
		return nil
	}
	for _, index := range p.indexes {
		if !isRepeatable(index) {
			return nil
		}
	}
	old := c.readProperty(p)
	return c.writeProperty(c.span, p, operand{value: c.binary(c.span, op, old, amount(old.Type()))})
}

// isRepeatable reports whether evaluating v again is the same as keeping its value.
func isRepeatable(v ast.Value) bool {
	switch v := v.(type) {
	case nil, *ast.Constant, *ast.Variable:
		return true
	case *ast.FieldOf:
		return isRepeatable(v.Base)
	case *ast.Element:
		return isRepeatable(v.Base) && isRepeatable(v.Index)
	case *ast.Deref:
		return isRepeatable(v.Pointer)
	case *ast.Convert:
		return isRepeatable(v.Operand)
	case *ast.Binary:
		return isRepeatable(v.Left) && isRepeatable(v.Right)
	}
	return false
}

func (c builtinCall) direction() ast.BinaryOp {
	if c.kind == ast.BuiltinInc || c.kind == ast.BuiltinInclude {
		return ast.OpAdd
	}
	return ast.OpSubtract
}

func (c builtinCall) increment() ast.Value {
	amount := c.integerOr(1, 1)
	if update := c.updated(c.direction(), func(types.Type) ast.Value { return amount }); update != nil {
		return update
	}
	place := c.placeOf(c.args[0], func(t types.Type) bool { return isWhole(t) || is[*types.Pointer](t) }, "an integer, an enumeration or a pointer")
	return c.result(types.Void, place, amount)
}

func (c builtinCall) include() ast.Value {
	member := &brackets{at{c.args[1].span()}, []bracketItem{{low: c.settled(c.args[1])}}}
	if update := c.updated(c.direction(), func(t types.Type) ast.Value { return member.finish(c.context, t) }); update != nil {
		return update
	}
	place := c.placeOf(c.args[0], is[*types.Set], "a set")
	set, ok := place.Type().(*types.Set)
	if !ok {
		return place
	}
	element := c.rangeOf(member.items[0], set.Base).Low
	if isConstant(element) {
		member.items[0].low = operand{value: element}
		member.set(c.context, set) // which checks its range
	}
	return c.result(types.Void, place, element)
}
