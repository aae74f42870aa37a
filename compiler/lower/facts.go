package lower

import (
	"math"
	"slices"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// hasEffects reports whether evaluating a node might write to a variable or free a block.
// It errs towards yes.
func (f *function) hasEffects(node ast.Value) bool {
	for {
		switch n := node.(type) {
		case nil, *ast.Constant, *ast.Variable, *ast.CurrentItem:
			return false
		case *ast.FieldOf:
			node = n.Base
		case *ast.Deref:
			node = n.Pointer
		case *ast.AddressOf:
			node = n.Place
		case *ast.Convert:
			node = n.Operand
		case *ast.Unary:
			node = n.Operand
		case *ast.Boxed:
			node = n.Operand
		case *ast.RoutineValue:
			node = n.Receiver
		case *ast.Element:
			if node = n.Base; f.hasEffects(n.Index) {
				return true
			}
		case *ast.Binary:
			if node = n.Left; f.hasEffects(n.Right) {
				return true
			}
		case *ast.TypeTest:
			if node = n.Operand; n.Into != nil {
				return true
			}
		case *ast.ArrayValue:
			return f.anyEffects(n.Items)
		case *ast.VariantValue:
			return f.anyEffects(n.Args)
		case *ast.Builtin:
			return n.Type() == types.Void || f.anyEffects(n.Args)
		case *ast.Call:
			return n.Routine == nil || !f.routine(n.Routine).harmless || f.anyEffects(n.Args)
		default:
			return true
		}
	}
}

func (f *function) anyEffects(nodes []ast.Value) bool {
	return slices.ContainsFunc(nodes, f.hasEffects)
}

// lastEffect returns the index of the last node after the first that has effects, or 0.
func (f *function) lastEffect(nodes []ast.Value) int {
	for i := len(nodes) - 1; i > 0; i-- {
		if f.hasEffects(nodes[i]) {
			return i
		}
	}
	return 0
}

// riskIf returns the lifetimes that are at risk from something that may have effects.
func riskIf(effects bool) lifetime {
	if effects {
		return lent
	}
	return never
}

// maxLength bounds the length of any string or array, since no address space is larger.
const maxLength = 1 << 56

// bounds returns limits on the bits of an ordinal, read as an Int64. Subranges and enumerations
// are not checked, so they promise no more than their storage does.
func (f *function) bounds(node ast.Value) (low, high int64) { return boundsWithin(node, 4) }

func boundsWithin(node ast.Value, depth int) (low, high int64) {
	low, high = math.MinInt64, math.MaxInt64
	if storage := types.Storage(node.Type()); storage != nil && storage.Bytes < 8 {
		low, high = types.Bounds(storage)
	}
	if depth == 0 {
		return low, high
	}
	tighter := func(least, most int64) (int64, int64) {
		if least >= low && most <= high {
			return least, most
		}
		return low, high
	}
	switch n := node.(type) {
	case *ast.Constant:
		if c, ok := n.Value.(types.IntConst); ok {
			return int64(c), int64(c)
		}
	case *ast.Builtin:
		if n.Kind == ast.BuiltinLength {
			return tighter(0, maxLength)
		}
	case *ast.Convert:
		if n.Kind == ast.ConvertOrdinal && types.Underlying(n.Type()) != types.Boolean {
			return tighter(boundsWithin(n.Operand, depth-1))
		}
	case *ast.Binary:
		if n.Op != ast.OpAdd && n.Op != ast.OpSubtract && n.Op != ast.OpAnd {
			break
		}
		leftLow, leftHigh := boundsWithin(n.Left, depth-1)
		rightLow, rightHigh := boundsWithin(n.Right, depth-1)
		const safe = 1 << 61
		switch {
		case n.Op == ast.OpAnd && rightLow >= 0:
			return tighter(0, rightHigh)
		case min(leftLow, rightLow) < -safe || max(leftHigh, rightHigh) > safe:
		case n.Op == ast.OpAdd:
			return tighter(leftLow+rightLow, leftHigh+rightHigh)
		case n.Op == ast.OpSubtract:
			return tighter(leftLow-rightHigh, leftHigh-rightLow)
		}
	}
	return low, high
}

// samePlace reports whether two nodes with no effects certainly name one place or value.
func samePlace(a, b ast.Value) bool {
	switch a := a.(type) {
	case *ast.Variable:
		b, ok := b.(*ast.Variable)
		return ok && a.Var == b.Var
	case *ast.Constant:
		b, ok := b.(*ast.Constant)
		return ok && a.Value == b.Value
	case *ast.FieldOf:
		b, ok := b.(*ast.FieldOf)
		return ok && a.Field == b.Field && samePlace(a.Base, b.Base)
	case *ast.Element:
		b, ok := b.(*ast.Element)
		return ok && samePlace(a.Base, b.Base) && samePlace(a.Index, b.Index)
	case *ast.Deref:
		b, ok := b.(*ast.Deref)
		return ok && samePlace(a.Pointer, b.Pointer)
	case *ast.Convert:
		b, ok := b.(*ast.Convert)
		return ok && a.Kind == b.Kind && a.Type() == b.Type() && samePlace(a.Operand, b.Operand)
	case *ast.Binary:
		b, ok := b.(*ast.Binary)
		return ok && a.Op == b.Op && samePlace(a.Left, b.Left) && samePlace(a.Right, b.Right)
	}
	return false
}

// uncast returns a node without the casts that keep its bits.
func uncast(node ast.Value) ast.Value {
	for {
		n, ok := node.(*ast.Convert)
		if !ok || n.Kind != ast.ConvertRetype {
			return node
		}
		node = n.Operand
	}
}

// constantOf returns the value of a constant of one kind.
func constantOf[C types.Constant](node ast.Value) (c C, ok bool) {
	if n, isConstant := node.(*ast.Constant); isConstant {
		c, ok = n.Value.(C)
	}
	return c, ok
}

// textOf returns the bytes of a constant string.
func textOf(node ast.Value) (string, bool) {
	if _, isZero := constantOf[types.ZeroConst](node); isZero {
		return "", true
	}
	text, ok := constantOf[types.StringConst](node)
	return string(text), ok
}

func isUnsigned(t types.Type) bool { return types.Storage(t) == types.UInt64 }

func isBoolean(t types.Type) bool { return types.Underlying(t) == types.Boolean }
