package sema

import (
	"cmp"
	"math"
	"strings"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// foldConversion returns nil if the result must be computed at run time.
func foldConversion(c *ast.Constant, kind ast.Conversion, to types.Type) types.Constant {
	if types.Identical(c.Type(), to) {
		return c.Value
	}
	switch value := c.Value.(type) {
	case types.IntConst:
		switch {
		case isFloat(to):
			return intToFloat(c, to)
		case isBoolean(to):
			return truth(value != 0)
		case isOrdinal(to):
			return types.IntConst(types.Storage(to).Wrap(int64(value)))
		case value == 0 && isNillable(to):
			return zeroOf(to)
		case isAddress(to):
			return value
		}
	case types.FloatConst:
		return roundFloat(float64(value), to)
	case types.SetConst:
		if set, ok := to.(*types.Set); ok {
			return clipSet(value, set)
		}
		if isWhole(to) {
			return types.IntConst(types.Storage(to).Wrap(int64(value[0])))
		}
	case types.ZeroConst:
		if kind != ast.ConvertOpenArray {
			return zeroOf(to)
		}
	case types.ClassConst:
		if is[*types.Metaclass](to) || to == types.RawPointer {
			return value
		}
	}
	return nil
}

func intToFloat(c *ast.Constant, to types.Type) types.Constant {
	n := ordinalOf(c)
	switch {
	case isHuge(c) && to == types.Single:
		return types.FloatConst(float32(uint64(n)))
	case isHuge(c):
		return types.FloatConst(uint64(n))
	case to == types.Single:
		return types.FloatConst(float32(n))
	}
	return types.FloatConst(n)
}

func roundFloat(f float64, t types.Type) types.Constant {
	if t == types.Single {
		return types.FloatConst(float32(f))
	}
	return types.FloatConst(f)
}

// clipSet drops the members that a set's storage has no bit for.
func clipSet(s types.SetConst, t *types.Set) types.SetConst {
	bytes := types.SizeOf(t)
	if bytes == 4 {
		return types.SetConst{s[0] & math.MaxUint32}
	}
	clear(s[bytes/8:])
	return s
}

func truth(b bool) types.Constant {
	if b {
		return types.IntConst(1)
	}
	return types.IntConst(0)
}

func isComparison(op ast.BinaryOp) bool { return op >= ast.OpEqual && op <= ast.OpGreaterEqual }

func compared(op ast.BinaryOp, order int) types.Constant {
	switch op {
	case ast.OpEqual:
		return truth(order == 0)
	case ast.OpNotEqual:
		return truth(order != 0)
	case ast.OpLess:
		return truth(order < 0)
	case ast.OpLessEqual:
		return truth(order <= 0)
	case ast.OpGreater:
		return truth(order > 0)
	}
	return truth(order >= 0)
}

// foldBinary computes an operator that gives a t, or returns nil. It never divides by zero.
func foldBinary(op ast.BinaryOp, t types.Type, left, right *ast.Constant) types.Constant {
	switch a := left.Value.(type) {
	case types.IntConst:
		switch b := right.Value.(type) {
		case types.SetConst:
			return truth(b.Has(int64(a)))
		case types.IntConst:
			if isComparison(op) {
				return compared(op, compareOrdinals(left, right))
			}
			if isOrdinal(t) {
				return foldIntegers(op, types.Storage(t), int64(a), int64(b))
			}
		}
	case types.FloatConst:
		return foldFloats(op, t, float64(a), float64(right.Value.(types.FloatConst)))
	case types.StringConst:
		b := right.Value.(types.StringConst)
		if op == ast.OpAdd {
			return a + b
		}
		return compared(op, strings.Compare(string(a), string(b)))
	case types.SetConst:
		return foldSets(op, a, right.Value.(types.SetConst))
	}
	return nil
}

func foldIntegers(op ast.BinaryOp, t *types.Integer, a, b int64) types.Constant {
	count, unused := b&(8*t.Bytes-1), 64-8*t.Bytes
	var n int64
	switch op {
	case ast.OpAdd:
		n = a + b
	case ast.OpSubtract:
		n = a - b
	case ast.OpMultiply:
		n = a * b
	case ast.OpDiv, ast.OpMod:
		if b == 0 {
			return nil
		}
		if n = a / b; !t.Signed {
			n = int64(uint64(a) / uint64(b))
		}
		if op == ast.OpMod {
			n = a - n*b
		}
	case ast.OpAnd:
		n = a & b
	case ast.OpOr:
		n = a | b
	case ast.OpXor:
		n = a ^ b
	case ast.OpShl:
		n = a << count
	case ast.OpShr:
		n = int64(uint64(a) << unused >> unused >> count)
	case ast.OpSar:
		n = a << unused >> unused >> count
	}
	return types.IntConst(t.Wrap(n))
}

func foldFloats(op ast.BinaryOp, t types.Type, a, b float64) types.Constant {
	switch op {
	case ast.OpAdd:
		return roundFloat(a+b, t)
	case ast.OpSubtract:
		return roundFloat(a-b, t)
	case ast.OpMultiply:
		return roundFloat(a*b, t)
	case ast.OpDivide:
		return roundFloat(a/b, t)
	}
	if math.IsNaN(a) || math.IsNaN(b) {
		return truth(op == ast.OpNotEqual)
	}
	return compared(op, cmp.Compare(a, b))
}

func foldSets(op ast.BinaryOp, a, b types.SetConst) types.Constant {
	var union, common, difference types.SetConst
	for i := range a {
		union[i], common[i], difference[i] = a[i]|b[i], a[i]&b[i], a[i]&^b[i]
	}
	switch op {
	case ast.OpAdd:
		return union
	case ast.OpMultiply:
		return common
	case ast.OpSubtract:
		return difference
	case ast.OpLessEqual:
		return truth(common == a)
	case ast.OpGreaterEqual:
		return truth(common == b)
	}
	return truth((a == b) == (op == ast.OpEqual))
}
