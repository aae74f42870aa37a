package ir

import (
	"math"
	"math/bits"
)

// FloatValue returns the number that a float Const holds.
func (i *Inst) FloatValue() float64 {
	if i.Type == F32 {
		return float64(math.Float32frombits(uint32(i.Aux)))
	}
	return math.Float64frombits(uint64(i.Aux))
}

// Fold returns an existing value or a constant that equals the pure instruction, or None. It may
// swap the operands, to put a constant second.
func (e *Editor) Fold(inst *Inst) Value {
	if inst.Type.IsVector() || inst.Op == Half {
		return None
	}
	if inst.Op == Select {
		if n, known := e.IntConst(inst.Args[0]); known && n == 0 {
			return inst.Args[2]
		} else if known || inst.Args[1] == inst.Args[2] {
			return inst.Args[1]
		}
		return None
	}
	a, b := &e.Insts[inst.Args[0]], &e.Insts[inst.Args[1]]
	isUnary := opTable[inst.Op].args == 1
	if a.Op == Const {
		if isUnary || b.Op == Const {
			return e.evaluate(inst, a, b)
		}
		if inst.Op.IsCommutative() {
			inst.Args[0], inst.Args[1], a, b = inst.Args[1], inst.Args[0], b, a
		}
	}
	switch {
	case isUnary:
		if inst.Op == Extend && (inst.Mem == MemFull || a.Op.IsComparison() || (a.Op == Extend || a.Op == Load) && a.Mem.fits(inst.Mem)) {
			return inst.Args[0]
		}
	case a.Type != I64:
	case b.Op == Const:
		return e.foldWithConstant(inst.Op, inst.Args[0], b.Aux)
	case inst.Args[0] == inst.Args[1]:
		switch inst.Op {
		case And, Or:
			return inst.Args[0]
		case Sub, Xor, Ne, Lt, ULt:
			return e.Int(0)
		case Eq, Le, ULe:
			return e.Int(1)
		}
	}
	return None
}

// fits reports whether every value of m is one of the narrow type wider.
func (m Mem) fits(wider Mem) bool {
	return m == wider || m.Size(I64) < wider.Size(I64) && (wider.IsSigned() || !m.IsSigned())
}

func (e *Editor) foldWithConstant(op Op, a Value, n int64) Value {
	switch op {
	case Add, Sub, Or, Xor:
		if n == 0 {
			return a
		}
	case Shl, Shr, Sar:
		if n&63 == 0 {
			return a
		}
	case Mul, And:
		if n == 0 {
			return e.Int(0)
		} else if op == Mul && n == 1 || op == And && n == -1 {
			return a
		}
	case Div, UDiv:
		if n == 1 {
			return a
		}
	case Rem, URem:
		if n == 1 {
			return e.Int(0)
		}
	case ULt:
		if n == 0 {
			return e.Int(0)
		}
	case Eq, Ne:
		if source := e.Insts[a].Op; n == 0 && source == SlotAddr {
			return e.Bool(op == Ne)
		} else if source.IsComparison() && (op == Ne && n == 0 || op == Eq && n == 1) {
			return a
		}
	}
	return None
}

func (e *Editor) evaluate(inst, a, b *Inst) Value {
	switch {
	case inst.Op == Bitcast && inst.Type == F32:
		return e.Floating(Const, F32, int64(uint32(a.Aux)))
	case inst.Op == Bitcast:
		return e.Floating(Const, inst.Type, a.Aux)
	case inst.Op == IntToFloat && inst.Type == F32:
		return e.Float(F32, float64(float32(a.Aux)))
	case inst.Op == IntToFloat:
		return e.Float(F64, float64(a.Aux))
	case a.Type.IsFloat():
		return e.evaluateFloat(inst, a.FloatValue(), b.FloatValue())
	}
	if n, defined := EvalInt(inst.Op, inst.Mem, a.Aux, b.Aux); defined && a.Type == I64 {
		return e.Int(n)
	}
	return None
}

// evaluateFloat computes singles as doubles, which rounds the same for these operations. It leaves
// a NaN result to the target, which chooses its bits.
func (e *Editor) evaluateFloat(inst *Inst, x, y float64) Value {
	result := math.NaN()
	switch inst.Op {
	case Eq:
		return e.Bool(x == y)
	case Ne:
		return e.Bool(x != y)
	case Lt:
		return e.Bool(x < y)
	case Le:
		return e.Bool(x <= y)
	case FloatToInt, RoundToInt:
		if inst.Op == RoundToInt {
			x = math.RoundToEven(x)
		}
		if x >= -(1<<63) && x < 1<<63 {
			return e.Int(int64(x))
		}
	case Add:
		result = x + y
	case Sub:
		result = x - y
	case Mul:
		result = x * y
	case Div:
		result = x / y
	case Neg:
		result = -x
	case Abs:
		result = math.Abs(x)
	case Sqrt:
		result = math.Sqrt(x)
	case FloatToFloat:
		result = x
	}
	if math.IsNaN(result) {
		return None
	}
	return e.Float(inst.Type, result)
}

// EvalInt applies a pure integer op of one or two operands, and reports whether that is defined.
func EvalInt(op Op, mem Mem, a, b int64) (result int64, defined bool) {
	ua, ub := uint64(a), uint64(b)
	if b == 0 && op >= Div && op <= URem {
		return 0, false
	}
	truth := false
	switch op {
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case Div:
		return a / b, true
	case Rem:
		return a % b, true
	case UDiv:
		return int64(ua / ub), true
	case URem:
		return int64(ua % ub), true
	case MulHigh:
		high, _ := bits.Mul64(ua, ub)
		return int64(high) - a>>63&b - b>>63&a, true
	case UMulHigh:
		high, _ := bits.Mul64(ua, ub)
		return int64(high), true
	case And:
		return a & b, true
	case Or:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Shl:
		return a << (ub & 63), true
	case Shr:
		return int64(ua >> (ub & 63)), true
	case Sar:
		return a >> (ub & 63), true
	case Neg:
		return -a, true
	case Not:
		return ^a, true
	case Abs:
		return max(a, -a), true
	case Extend:
		return mem.Extend(a), true
	case LeadingZeros:
		return int64(bits.LeadingZeros64(ua)), true
	case TrailingZeros:
		return int64(bits.TrailingZeros64(ua)), true
	case ByteSwap:
		return int64(bits.ReverseBytes64(ua)), true
	case Eq:
		truth = a == b
	case Ne:
		truth = a != b
	case Lt:
		truth = a < b
	case Le:
		truth = a <= b
	case ULt:
		truth = ua < ub
	case ULe:
		truth = ua <= ub
	default:
		return 0, false
	}
	if truth {
		return 1, true
	}
	return 0, true
}
