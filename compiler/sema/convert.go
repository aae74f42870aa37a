package sema

import (
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// fit says how well a value suits a type. Overloads are ranked by the total score, and ties by the
// total cost, which favours the nearest widening.
type fit struct{ score, cost int }

const (
	costNarrowing = 100
	costToFloat   = 10_000
	costUntyped   = 1_000
)

var exactFit = fit{score: 2}

func (f fit) ok() bool { return f.score > 0 }

func fitIf(suits bool) fit {
	if suits {
		return fit{score: 1, cost: 1}
	}
	return fit{}
}

func fitAt(cost int) fit { return fit{score: 1, cost: cost} }

// fitOf judges an operand without completing or reporting anything.
func (x *context) fitOf(o operand, t types.Type) fit {
	if p, ok := o.entity.(pending); ok {
		return p.fit(x, t)
	}
	f, _ := x.classify(x.value(o), t)
	return f
}

// classify finds the implicit conversion of v to a type.
func (x *context) classify(v ast.Value, to types.Type) (fit, ast.Conversion) {
	from := v.Type()
	switch {
	case isLiteral(v) && isWhole(from) && isInteger(to):
		return literalFit(v.(*ast.Constant), to), ast.ConvertOrdinal
	case types.Identical(from, to):
		return exactFit, ast.ConvertRetype
	case isWhole(from) && isWhole(to):
		return wholeFit(v, to), ast.ConvertOrdinal
	case isBoolean(from) && isBoolean(to):
		return fitAt(1), ast.ConvertRetype
	case isWhole(from) && to == types.Double:
		return fitAt(costToFloat), ast.ConvertIntToFloat
	case isWhole(from) && to == types.Single:
		return fitAt(costToFloat + costNarrowing), ast.ConvertIntToFloat
	case from == types.Single && to == types.Double:
		return fitAt(1), ast.ConvertFloat
	case from == types.Double && to == types.Single:
		return fitAt(costNarrowing), ast.ConvertFloat
	case from == types.Nil:
		if to == types.String || is[*types.DynArray](to) {
			return fitAt(2), ast.ConvertRetype
		}
		return fitIf(isNillable(to)), ast.ConvertRetype
	case from == types.RawPointer && takesRawPointer(to), to == types.RawPointer && takesRawPointer(from):
		return fitAt(costUntyped), ast.ConvertRetype
	}
	return x.classifyStructured(v, to)
}

func takesRawPointer(t types.Type) bool {
	return isAddress(t) || t == types.String || is[*types.Class](t)
}

func (x *context) classifyStructured(v ast.Value, to types.Type) (fit, ast.Conversion) {
	from := v.Type()
	switch to := to.(type) {
	case *types.Pointer:
		// As in Delphi, the result of @ suits any pointer.
		_, isAddressOf := v.(*ast.AddressOf)
		return fitIf(isAddressOf), ast.ConvertRetype
	case *types.Class:
		if class, ok := from.(*types.Class); ok && x.satisfies(class, to) {
			return fitAt(generations(class, to)), ast.ConvertRetype
		}
	case *types.Metaclass:
		if meta, ok := from.(*types.Metaclass); ok && x.satisfies(meta.Class, to.Class) {
			return fitAt(generations(meta.Class, to.Class)), ast.ConvertRetype
		}
	case *types.Interface:
		if x.satisfies(from, to) {
			if class, ok := from.(*types.Class); ok {
				x.needTable(class)
			}
			return fitAt(costNarrowing), ast.ConvertInterface
		}
	case *types.Set:
		set, ok := from.(*types.Set)
		return fitIf(ok && sameFamily(set.Base, to.Base)), ast.ConvertSet
	case *types.OpenArray:
		elem := types.Elem(from)
		return fitIf(elem != nil && types.Identical(elem, to.Elem)), ast.ConvertOpenArray
	case *types.Proc:
		proc, ok := from.(*types.Proc)
		return fitIf(ok && to.Kind == types.Closure && proc.Signature().Matches(to.Signature())), ast.ConvertClosure
	}
	return fit{}, ast.ConvertRetype
}

// sameFamily reports whether two ordinal types are both integers, or share an enumeration.
func sameFamily(a, b types.Type) bool {
	return isInteger(a) && isInteger(b) || types.Underlying(a) == types.Underlying(b)
}

func generations(class, ancestor *types.Class) int {
	count := 0
	for ; class != nil && class != ancestor; class = class.Parent() {
		count++
	}
	return count
}

// literalFit takes an untyped constant as any integer type that holds it, and best as an Int.
func literalFit(v *ast.Constant, to types.Type) fit {
	if !fitsType(v, to) {
		return fitAt(costNarrowing + int(8-types.SizeOf(to)))
	}
	// These costs outweigh wholeFit's, so that Max(SomeByte, 1) is no tie.
	cost := 3 * int(8-types.SizeOf(to))
	if !types.Storage(to).Signed {
		cost += 2
	}
	return fit{exactFit.score, cost}
}

func wholeFit(v ast.Value, to types.Type) fit {
	from, into := types.Storage(v.Type()), types.Storage(to)
	if from.Bytes == 8 && into.Bytes == 8 && from != into && !mixesWith64Bits(v) {
		return fit{}
	}
	cost := 2 * int(into.Bytes-from.Bytes)
	if !holds(into, from) {
		cost = costNarrowing - cost
	}
	if from.Signed != into.Signed {
		cost++
	}
	if !sameFamily(v.Type(), to) {
		cost += costUntyped
	}
	return fitAt(cost)
}

// mixesWith64Bits reports whether a 64-bit value may meet one of the other signedness with no cast.
func mixesWith64Bits(v ast.Value) bool {
	if constant, ok := v.(*ast.Constant); ok && ordinalOf(constant) >= 0 {
		return true
	}
	return isNarrow(v)
}

// isNarrow reports whether no operand of an integer expression is declared with 64 bits.
func isNarrow(v ast.Value) bool {
	for types.SizeOf(v.Type()) == 8 {
		switch n := v.(type) {
		case *ast.Constant:
			return n.Untyped
		case *ast.Unary:
			v = n.Operand
		case *ast.Binary:
			if n.Op != ast.OpShl && n.Op != ast.OpShr && n.Op != ast.OpSar && !isNarrow(n.Right) {
				return false
			}
			v = n.Left
		case *ast.Builtin:
			if n.Kind != ast.BuiltinAbs && n.Kind != ast.BuiltinSqr {
				return n.Kind == ast.BuiltinLength || n.Kind == ast.BuiltinFirstByte
			}
			v = n.Args[0]
		default:
			return false
		}
	}
	return true
}

// convert makes the implicit conversion of v to a type, or reports that there is none.
func (x *context) convert(v ast.Value, to types.Type) ast.Value {
	from := v.Type()
	if from == to && !isLiteral(v) {
		return v
	}
	if from == types.Invalid || to == types.Invalid {
		return x.invalid(v.Span())
	}
	f, kind := x.classify(v, to)
	if !f.ok() {
		return x.fail(v.Span(), "expected %s, but this is %s%s", describeType(to, from), describeType(from, to), conversionHint(v, to))
	}
	if constant, ok := v.(*ast.Constant); ok && isOrdinal(to) && !is[*types.Integer](to) && !fitsType(constant, to) {
		low, high := types.Bounds(to)
		return x.fail(v.Span(), "%d is outside %s, which is %d..%d; a cast would force it", ordinalOf(constant), to, low, high)
	}
	if kind == ast.ConvertOpenArray {
		lend(v, false)
	}
	return x.applyConversion(v, kind, to)
}

// describeType tells two types apart when they have one name.
func describeType(t, other types.Type) string {
	if t.String() == other.String() {
		return types.Key(t)
	}
	return t.String()
}

func (x *context) applyConversion(v ast.Value, kind ast.Conversion, to types.Type) ast.Value {
	if constant, ok := v.(*ast.Constant); ok {
		if folded := foldConversion(constant, kind, to); folded != nil {
			return x.constant(v.Span(), to, folded)
		}
	}
	if v.Type() == to || kind == ast.ConvertRetype && types.Identical(v.Type(), to) {
		return v
	}
	return x.arena.NewConvert(v.Span(), to, kind, v)
}

// cast checks T(X).
func (x *context) cast(n ast.Node, to types.Type, o operand) ast.Value {
	var v ast.Value
	if element, ok := o.value.(*ast.Element); ok {
		v = element
	} else if v = x.valueNear(o, to); isOrdinal(to) {
		v = x.byteOf(v)
	}
	if isInvalid(v) {
		return v
	}
	if result := x.castValue(v, to); result != nil {
		return result
	}
	return x.fail(n.Span(), "cannot cast %s to %s%s", v.Type(), to, conversionHint(v, to))
}

func (x *context) castValue(v ast.Value, to types.Type) ast.Value {
	from := v.Type()
	isWord := func(t types.Type) bool { return isAddress(t) || isCountedAddress(t) }
	switch {
	case isOrdinal(from) && isOrdinal(to):
		if from == to && types.SizeOf(to) == 8 && !isPlace(v) && !isConstant(v) {
			// The node records that the expression has been declared 64-bit.
			return x.arena.NewConvert(v.Span(), to, ast.ConvertOrdinal, v)
		}
		return x.applyConversion(v, ast.ConvertOrdinal, to)
	case from == types.PChar && to == types.String:
		return x.arena.NewConvert(v.Span(), to, ast.ConvertString, v)
	}
	if f, kind := x.classify(v, to); f.ok() {
		return x.applyConversion(v, kind, to)
	}
	switch {
	case is[*types.Interface](from) && (isOrdinal(to) || is[*types.Pointer](to) || is[*types.Class](to)):
		return x.castValue(x.objectOf(v), to)
	case from == types.Nil && isOrdinal(to):
		return x.constant(v.Span(), to, types.IntConst(0))
	case isWord(from) && isOrdinal(to) && (from != types.String || types.SizeOf(to) == 8):
		return x.applyConversion(x.applyConversion(v, ast.ConvertRetype, types.RawPointer), ast.ConvertOrdinal, to)
	case isWhole(from) && (isAddress(to) || is[*types.Class](to)):
		return x.applyConversion(x.applyConversion(v, ast.ConvertOrdinal, types.RawPointer), ast.ConvertRetype, to)
	case isWord(from) && isWord(to) && (isAddress(from) || isAddress(to) || is[*types.Class](from) && is[*types.Class](to)):
		return x.applyConversion(v, ast.ConvertRetype, to)
	case is[*types.Set](from) && is[*types.Set](to):
		return x.applyConversion(v, ast.ConvertSet, to)
	case isPlainData(from) && isPlainData(to) && types.SizeOf(from) == types.SizeOf(to):
		return x.applyConversion(v, ast.ConvertRetype, to)
	}
	return nil
}

// isPlainData reports whether the bits of t can be taken for those of another type of its size.
func isPlainData(t types.Type) bool {
	return isOrdinal(t) || is[*types.Set](t) || isProc(t, types.Method) || isAggregate(t) && !types.IsManaged(t)
}

// objectOf gives the object behind an interface, and leaves a class reference alone.
func (x *context) objectOf(v ast.Value) ast.Value {
	if !is[*types.Interface](v.Type()) {
		return v
	}
	return x.arena.NewConvert(v.Span(), x.systemType("TObject"), ast.ConvertObject, v)
}
