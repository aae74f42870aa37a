package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (f *function) VisitConvert(n *ast.Convert) value {
	to := f.shapes.of(n.Type())
	switch n.Kind {
	case ast.ConvertOrdinal:
		return valueOf(to, f.toOrdinal(n.Operand, n.Type()))
	case ast.ConvertIntToFloat:
		return valueOf(to, f.toFloat(n.Operand, to.parts[0].typ))
	case ast.ConvertFloat:
		return valueOf(to, f.b.Convert(ir.FloatToFloat, to.parts[0].typ, f.scalar(n.Operand)))
	case ast.ConvertSet:
		return f.resizeSet(f.value(n.Operand), n.Type().(*types.Set))
	case ast.ConvertInterface:
		return f.toInterface(f.value(n.Operand), n.Operand.Type(), n.Type().(*types.Interface))
	case ast.ConvertObject:
		v := f.value(n.Operand)
		v.shape = to
		return v
	case ast.ConvertOpenArray:
		return f.openArray(n.Operand, lent)
	case ast.ConvertClosure:
		return f.toClosure(n.Operand)
	case ast.ConvertString:
		return f.newText(stringFromPChar, f.scalar(n.Operand))
	}
	v := f.value(n.Operand)
	if _, isNew := n.Operand.(*ast.Construct); isNew && n.Type() == types.RawPointer {
		// Unless the statement finds it an owner, the object must outlive it, or the pointer would dangle.
		f.take(v)
		v.shape = f.shapes.strayObject
		v = f.adopt(v)
	}
	return f.retype(v, to)
}

// retype views the bits of v as another shape.
func (f *function) retype(v value, to *shape) value {
	from := v.shape
	if from == to {
		return v
	}
	result := value{shape: to, parts: v.parts, life: v.life, nonNil: v.nonNil}
	switch {
	case from.inMemory == to.inMemory && slices.EqualFunc(from.parts, to.parts, part.sameBits):
	case len(to.parts) == 1 && len(from.parts) > 0 && (len(from.parts) == 1 || from.size != to.size):
		result.parts[0] = f.b.Extend(to.parts[0].mem, f.b.Convert(ir.Bitcast, to.parts[0].typ, v.scalar()))
	default:
		result.parts = f.loadStored(rawMemory(to, f.spill(v))).parts
	}
	if !from.isManaged() && !to.inMemory {
		result.life = lasting // a pointer that is cast to a reference is not counted
	}
	return result
}

func (f *function) toOrdinal(operand ast.Value, t types.Type) ir.Value {
	x := f.scalar(operand)
	if isBoolean(t) && !isBoolean(operand.Type()) {
		return f.isSet(x)
	}
	if storage := types.Storage(t); storage != nil && storage.Bytes < 8 {
		least, most := types.Bounds(storage)
		if low, high := f.bounds(operand); low < least || high > most {
			return f.wrapped(x, t)
		}
	}
	return x
}

// wrapped cuts x to the width of an ordinal or pointer type.
func (f *function) wrapped(x ir.Value, t types.Type) ir.Value {
	return f.b.Extend(f.shapes.of(t).parts[0].mem, x)
}

func (f *function) toFloat(operand ast.Value, t ir.Type) ir.Value {
	x := f.scalar(operand)
	signed := f.b.Convert(ir.IntToFloat, t, x)
	if !isUnsigned(operand.Type()) {
		return signed
	}
	// Past the signed range, halve the number. Keeping its lowest bit keeps the rounding right.
	one := f.b.Int(1)
	half := f.b.Convert(ir.IntToFloat, t, f.b.Binary(ir.Or, f.b.Binary(ir.Shr, x, one), f.b.Binary(ir.And, x, one)))
	return f.b.Select(f.b.Binary(ir.Lt, x, f.b.Int(0)), f.b.Binary(ir.Add, half, half), signed)
}

// toInteger is Round, Trunc, Floor or Ceil.
func (f *function) toInteger(kind ast.BuiltinKind, x ir.Value) ir.Value {
	const limit = 1 << 63
	t := f.b.TypeOf(x)
	inRange, atEdge := f.b.NewBlock(), f.b.NewColdBlock()
	f.b.If(f.b.Binary(ir.Lt, f.b.Unary(ir.Abs, x), f.b.Float(t, limit)), inRange, atEdge)
	f.b.SetBlock(atEdge)
	f.requireOr(f.b.Binary(ir.Eq, x, f.b.Float(t, -limit)), raiseFloatRange)
	f.fallInto(inRange)
	if kind == ast.BuiltinRound {
		return f.b.Convert(ir.RoundToInt, ir.I64, x)
	}
	n := f.b.Convert(ir.FloatToInt, ir.I64, x)
	switch kind {
	case ast.BuiltinFloor:
		return f.b.Binary(ir.Sub, n, f.b.Binary(ir.Lt, x, f.b.Convert(ir.IntToFloat, t, n)))
	case ast.BuiltinCeil:
		return f.b.Binary(ir.Add, n, f.b.Binary(ir.Lt, f.b.Convert(ir.IntToFloat, t, n), x))
	}
	return n
}
