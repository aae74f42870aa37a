package lower

import (
	"math"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// value evaluates a node. Any temporaries last to the end of the current scope.
func (f *function) value(node ast.Value) value { return ast.VisitValue[value](f, node) }

func (f *function) scalar(node ast.Value) ir.Value { return f.value(node).scalar() }

// pair evaluates two operands, so that the second cannot invalidate the first.
func (f *function) pair(left, right ast.Value) (a, b value) {
	a = f.value(left)
	if a.life >= lent && (a.shape.isManaged() || a.shape.inMemory) {
		a = f.hold(a, riskIf(f.hasEffects(right)))
	}
	return a, f.value(right)
}

// pushAll is pair for any number of operands. It returns where they start in f.operands.
func (f *function) pushAll(nodes []ast.Value) int {
	first, last := len(f.operands), f.lastEffect(nodes)
	for i, node := range nodes {
		f.pushOperand(f.hold(f.value(node), riskIf(i < last)))
	}
	return first
}

func (f *function) VisitUnary(n *ast.Unary) value {
	v := f.value(n.Operand)
	switch x := v.scalar(); {
	case n.Op == ast.OpPlus:
	case isBoolean(n.Type()):
		v.parts[0] = f.not(x)
	case n.Op == ast.OpNot:
		v.parts[0] = f.wrapped(f.b.Unary(ir.Not, x), n.Type())
	default:
		v.parts[0] = f.wrapped(f.b.Unary(ir.Neg, x), n.Type())
	}
	return v
}

func (f *function) VisitBinary(n *ast.Binary) value {
	switch t := n.Left.Type().(type) {
	case *types.StringType:
		if n.Op == ast.OpAdd {
			return f.concatenation(n)
		}
		if n.Right.Type() == types.String {
			return f.typed(types.Boolean, f.compareText(n))
		}
	case *types.DynArray:
		if n.Op == ast.OpAdd {
			return f.joinArrays(n, t)
		}
	case *types.Set:
		return f.setOperation(n)
	}
	return f.typed(n.Type(), f.scalarOperation(n))
}

var arithmeticOps = [...]ir.Op{
	ast.OpAdd: ir.Add, ast.OpSubtract: ir.Sub, ast.OpMultiply: ir.Mul, ast.OpDivide: ir.Div,
	ast.OpAnd: ir.And, ast.OpOr: ir.Or, ast.OpXor: ir.Xor, ast.OpShl: ir.Shl, ast.OpShr: ir.Shr, ast.OpSar: ir.Sar,
}

func (f *function) scalarOperation(n *ast.Binary) ir.Value {
	switch {
	case n.Op == ast.OpIn:
		return f.inSet(f.scalar(n.Left), n.Right)
	case (n.Op == ast.OpAnd || n.Op == ast.OpOr) && isBoolean(n.Type()):
		return f.shortCircuit(n)
	}
	a, b := f.pair(n.Left, n.Right)
	x, y := a.scalar(), b.scalar()
	unsigned := isUnsigned(n.Left.Type()) || isUnsigned(n.Right.Type())
	switch n.Op {
	case ast.OpEqual, ast.OpNotEqual:
		if _, isProc := n.Left.Type().(*types.Proc); isProc && len(a.shape.parts) > 1 && len(b.shape.parts) > 1 && y != f.b.Int(0) {
			x, y = f.b.Binary(ir.Or, f.b.Binary(ir.Xor, x, y), f.b.Binary(ir.Xor, a.parts[1], b.parts[1])), f.b.Int(0)
		}
		return f.compareScalars(n, x, y)
	case ast.OpLess, ast.OpLessEqual, ast.OpGreater, ast.OpGreaterEqual:
		return f.compareScalars(n, x, y)
	case ast.OpDiv, ast.OpMod:
		return f.wrapped(f.divide(n, x, y, unsigned), n.Type())
	case ast.OpShl, ast.OpShr, ast.OpSar:
		if bytes := types.SizeOf(n.Type()); bytes < 8 {
			x, y = f.b.Extend(memOf(bytes, n.Op == ast.OpSar), x), f.b.Binary(ir.And, y, f.b.Int(8*bytes-1))
		}
	}
	return f.wrapped(f.b.Binary(arithmeticOps[n.Op], x, y), n.Type())
}

func (f *function) shortCircuit(n *ast.Binary) ir.Value {
	result, right, done := f.b.NewVar(ir.I64), f.b.NewBlock(), f.b.NewBlock()
	f.b.Set(result, f.b.Bool(n.Op == ast.OpOr))
	if n.Op == ast.OpAnd {
		f.branch(n.Left, right, done)
	} else {
		f.branch(n.Left, done, right)
	}
	f.b.SetBlock(right)
	f.b.Set(result, f.settled(n.Right))
	f.fallInto(done)
	return f.b.Get(result)
}

// compareScalars compares by value, so a negative number is below every UInt64.
func (f *function) compareScalars(n *ast.Binary, x, y ir.Value) ir.Value {
	_, isPointer := n.Left.Type().(*types.Pointer)
	left, right := isUnsigned(n.Left.Type()), isUnsigned(n.Right.Type())
	result := f.compare(n.Op, x, y, left || right || isPointer)
	signed, number, asIf := n.Left, x, [2]int64{0, 1}
	if left {
		signed, number, asIf = n.Right, y, [2]int64{1, 0}
	}
	if low, _ := f.bounds(signed); left == right || low >= 0 || types.Storage(signed.Type()) == nil {
		return result
	}
	return f.b.Select(f.b.Binary(ir.Lt, number, f.b.Int(0)), f.compare(n.Op, f.b.Int(asIf[0]), f.b.Int(asIf[1]), false), result)
}

func (f *function) compare(op ast.BinaryOp, x, y ir.Value, unsigned bool) ir.Value {
	less, atMost := ir.Lt, ir.Le
	if unsigned {
		less, atMost = ir.ULt, ir.ULe
	}
	switch op {
	case ast.OpEqual:
		return f.b.Binary(ir.Eq, x, y)
	case ast.OpNotEqual:
		return f.b.Binary(ir.Ne, x, y)
	case ast.OpLess:
		return f.b.Binary(less, x, y)
	case ast.OpLessEqual:
		return f.b.Binary(atMost, x, y)
	case ast.OpGreater:
		return f.b.Binary(less, y, x)
	}
	return f.b.Binary(atMost, y, x)
}

func (f *function) divide(n *ast.Binary, x, y ir.Value, unsigned bool) ir.Value {
	if !f.inRuntime {
		f.at(n.Span())
		f.requireOr(y, raiseDivByZero)
	}
	op := ir.Div
	if n.Op == ast.OpMod {
		op = ir.Rem
	}
	if unsigned {
		return f.b.Binary(op+ir.UDiv-ir.Div, x, y)
	}
	dividendLow, _ := f.bounds(n.Left)
	if low, high := f.bounds(n.Right); dividendLow > math.MinInt64 || low > -1 || high < -1 {
		return f.b.Binary(op, x, y)
	}
	// Dividing the lowest integer by -1 would trap.
	result, byMinusOne, done := f.b.NewVar(ir.I64), f.b.NewColdBlock(), f.b.NewBlock()
	f.unless(f.b.Binary(ir.Ne, y, f.b.Int(-1)), byMinusOne)
	f.b.Set(result, f.b.Binary(op, x, y))
	f.b.Jump(done)
	f.b.SetBlock(byMinusOne)
	if op == ir.Div {
		f.b.Set(result, f.b.Unary(ir.Neg, x))
	} else {
		f.b.Set(result, f.b.Int(0))
	}
	f.fallInto(done)
	return f.b.Get(result)
}
