package arm64

import (
	"fmt"
	"math/bits"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// selectInteger emits arithmetic. With a size of 4 it clears the high half of dst.
func (s rules) selectInteger(dst mach.VReg, inst *ir.Inst, size uint8) {
	a, b := inst.Args[0], inst.Args[1]
	if inst.Op.IsCommutative() && s.Inst(a).Op == ir.Const {
		a, b = b, a
	}
	var c choice
	switch inst.Op {
	case ir.Add, ir.Sub:
		s.selectSum(dst, inst.Op, a, b, size)
		return
	case ir.Abs:
		x := s.Reg(a)
		s.choose(choice{op: opCSNEG, size: 8, d: dst, n: x, m: x}, test{choice{op: opSUBSi, size: 8, n: x}, ccGE})
		return
	case ir.And, ir.Or, ir.Xor:
		c = s.logical(inst, a, b, size)
	case ir.Mul:
		c = s.product(a, b, size)
	case ir.Shl, ir.Shr, ir.Sar:
		c = s.shift(inst, size)
	case ir.Neg:
		c = s.withShifted(choice{op: opSUB, size: size}, a)
	case ir.Not:
		c = s.withShifted(choice{op: opORN, size: size}, a)
	case ir.Div, ir.Rem, ir.UDiv, ir.URem:
		c = s.division(inst.Op, a, b)
	case ir.MulHigh:
		c = choice{op: opSMULH, size: 8, n: s.Reg(a), m: s.Reg(b)}
	case ir.UMulHigh:
		c = choice{op: opUMULH, size: 8, n: s.Reg(a), m: s.Reg(b)}
	case ir.ByteSwap:
		c = choice{op: opREV, size: 8, n: s.Reg(a)}
	case ir.LeadingZeros:
		c = choice{op: opCLZ, size: 8, n: s.Reg(a)}
	case ir.TrailingZeros:
		c = choice{op: opCLZ, size: 8, n: s.temporary(ir.I64, choice{op: opRBIT, size: 8, n: s.Reg(a)})}
	default:
		panic(fmt.Sprintf("arm64: no rule for %v", inst.Op))
	}
	c.d = dst
	s.emit(c)
}

// constFor returns v, if it is a constant, as an instruction of a size sees it.
func (s rules) constFor(v ir.Value, size uint8) (int64, bool) {
	n, ok := s.Const(v)
	if size == 4 {
		n = int64(int32(n))
	}
	return n, ok
}

// shifted is a value that an instruction can shift on its way in.
type shifted struct {
	x           ir.Value
	mod, amount uint8
}

// shiftOf recognises a shift by a constant that an instruction of a size can do to its last operand.
func (s rules) shiftOf(v ir.Value, size uint8) (shifted, bool) {
	inst := s.Inst(v)
	if inst.Op != ir.Shl && inst.Op != ir.Shr && inst.Op != ir.Sar && inst.Op != ir.Mul || !s.IsFoldable(v) {
		return shifted{}, false
	}
	x, mod := inst.Args[0], uint8(lsl)
	n, ok := s.Const(inst.Args[1])
	switch inst.Op {
	case ir.Mul:
		n, ok = int64(bits.TrailingZeros64(uint64(n))), ok && bits.OnesCount64(uint64(n)) == 1
	case ir.Shr:
		mod, ok = lsr, ok && (size == 8 || s.IsZeroExtended(x))
	case ir.Sar:
		mod, ok = asr, ok && (size == 8 || s.Fits(x, ir.MemI32))
	}
	// Only short shifts to the left are free on most processors, so only they are worth repeating.
	n &= 63
	return shifted{x, mod, uint8(n)}, ok && n < 8*int64(size) && (s.Uses(v) == 1 || mod == lsl && n <= 4)
}

func extensionFor(mem ir.Mem) uint8 {
	if mem.IsSigned() {
		return sxtb + uint8(log2(mach.Width(mem)))
	}
	return uint8(log2(mach.Width(mem)))
}

// withShifted gives c, of shapeShifted, v as its last operand.
func (s rules) withShifted(c choice, v ir.Value) choice {
	if shift, ok := s.shiftOf(s.Low(v, c.size), c.size); ok {
		v, c.mod, c.amount = shift.x, shift.mod, shift.amount
	}
	c.m = s.regOrZero(v, c.size)
	return c
}

// withExtended is withShifted for an addition or subtraction, which can also extend, if c.n is not zr.
func (s rules) withExtended(c choice, v ir.Value) choice {
	shift, ok := s.shiftOf(v, c.size)
	if !ok {
		shift = shifted{x: v}
	}
	if extend := s.Inst(shift.x); c.n != 0 && shift.mod == lsl && shift.amount <= 4 && s.Sole(shift.x, ir.Extend) && mach.Width(extend.Mem) < c.size {
		c.op, c.m, c.mod, c.amount = c.op+withExtension, s.RegFor(extend.Args[0], mach.Width(extend.Mem)), extensionFor(extend.Mem), shift.amount
		return c
	}
	return s.withShifted(c, v)
}

// foldRank says how much is saved by making v the last operand of an instruction of a size.
func (s rules) foldRank(v ir.Value, size uint8) int {
	if _, ok := s.shiftOf(s.Low(v, size), size); ok {
		return 2
	} else if s.Sole(v, ir.Extend) && mach.Width(s.Inst(v).Mem) < size {
		return 1
	}
	return 0
}

// immediateSum returns the form of op, an addition, that adds n, if there is one.
func immediateSum(op opcode, n int64, size uint8) (choice, bool) {
	c := choice{op: op + withImmediate, size: size, imm: n}
	if n < 0 {
		c.op, c.imm = op^1+withImmediate, -n
	}
	return c, isImmediate(c.imm)
}

func (s rules) plusConstant(x mach.VReg, n int64, size uint8) choice {
	if c, ok := immediateSum(opADD, n, size); ok {
		c.n = x
		return c
	}
	return choice{op: opADD, size: size, n: x, m: s.ConstReg(ir.I64, n)}
}

// isCheapFactor reports whether one shift or addition multiplies by n.
func isCheapFactor(n int64) bool {
	return bits.OnesCount64(uint64(n)) == 1 || bits.OnesCount64(uint64(n-1)) == 1
}

// isProduct reports whether v is a multiplication that the instruction in hand may do itself.
func (s rules) isProduct(v ir.Value) bool {
	if !s.Sole(v, ir.Mul) {
		return false
	}
	n, isConst := s.Const(s.Inst(v).Args[1])
	return !isConst || !isCheapFactor(n)
}

func (s rules) selectSum(dst mach.VReg, op ir.Op, a, b ir.Value, size uint8) {
	c := choice{op: opADD, size: size, d: dst}
	if op == ir.Sub {
		c.op = opSUB
	}
	if n, ok := s.constFor(b, size); ok {
		if op == ir.Add && (s.Inst(a).Op == ir.ThreadBlock || s.Inst(a).Op == ir.Addr) && size == 8 && isSmallOffset(n) {
			s.access(doAddress, c, s.addressOfBase(a, n, 1))
			return
		}
		if sum, ok := immediateSum(c.op, n, size); ok {
			sum.d, sum.n = dst, s.RegFor(a, size)
			s.emit(sum)
			return
		}
	}
	a, b = s.Low(a, size), s.Low(b, size)
	if op == ir.Add && !s.isProduct(b) && (s.isProduct(a) || s.isFlag(a) || s.foldRank(a, size) > s.foldRank(b, size)) {
		a, b = b, a
	}
	if s.Inst(a).Op == ir.ThreadBlock && !s.isProduct(b) && !s.isFlag(b) {
		c.n = threadReg
	} else {
		c.n = s.regOrZero(a, size)
	}
	switch {
	case s.isProduct(b):
		factors := s.Inst(b).Args
		c.op, c.a, c.n, c.m = opMADD+c.op-opADD, c.n, s.RegFor(factors[0], size), s.RegFor(factors[1], size)
		s.emit(c)
	case op == ir.Add && s.isFlag(b):
		c.op, c.m = opCSINC, c.n
		s.choose(c, s.testOf(b).negated())
	default:
		s.emit(s.withExtended(c, b))
	}
}

// isFlag reports whether v is a comparison that only the instruction in hand needs.
func (s rules) isFlag(v ir.Value) bool { return s.Inst(v).Op.IsComparison() && s.Sole(v, s.Inst(v).Op) }

func (s rules) product(a, b ir.Value, size uint8) choice {
	x := s.RegFor(a, size)
	n, isConst := s.constFor(b, size)
	switch shift := uint8(bits.Len64(uint64(n)) - 1); {
	case !isConst || n < 2 || !isCheapFactor(n):
		return choice{op: opMADD, size: size, n: x, m: s.RegFor(b, size)}
	case n&1 == 0:
		return choice{op: opUBFIZ, size: size, n: x, amount: shift, imm: int64(8*size - shift)}
	default:
		return choice{op: opADD, size: size, n: x, m: x, amount: shift}
	}
}

func (s rules) division(op ir.Op, a, b ir.Value) choice {
	c := choice{op: opUDIV, size: 8}
	if s.IsZeroExtended(a) && s.IsZeroExtended(b) {
		c.size = 4
	} else if op == ir.Div || op == ir.Rem {
		c.op = opSDIV
	}
	if c.n, c.m = s.RegFor(a, c.size), s.RegFor(b, c.size); op == ir.Div || op == ir.UDiv {
		return c
	}
	return choice{op: opMSUB, size: c.size, n: s.temporary(ir.I64, c), m: c.m, a: c.n}
}

var logicalOps = [...]opcode{ir.And: opAND, ir.Or: opORR, ir.Xor: opEOR}

func (s rules) logical(inst *ir.Inst, a, b ir.Value, size uint8) choice {
	if inst.Op == ir.Or {
		if x, count, ok := s.Rotation(inst, 8*int64(size)); ok {
			return choice{op: opROR, size: size, n: s.RegFor(x, size), amount: 8*size - uint8(count)}
		}
	}
	if mask, ok := s.Const(b); ok && inst.Op == ir.And && mask > 0 && mask&(mask+1) == 0 {
		if width := bits.Len64(uint64(mask)); width < 8*int(size) {
			return s.lowBits(a, uint8(width), false)
		}
	}
	return s.bitwise(logicalOps[inst.Op], a, b, size)
}

// bitwise returns a logical instruction on two values, of which only b may be a constant.
func (s rules) bitwise(op opcode, a, b ir.Value, size uint8) choice {
	if mask, ok := s.Const(b); ok {
		if (op == opAND || op == opANDS) && mask>>32 == 0 {
			size = 4
		}
		if size == 4 {
			mask = int64(uint32(mask))
		}
		if isBitmask(mask, size) {
			return choice{op: op + withImmediate, size: size, n: s.RegFor(a, size), imm: mask}
		}
	}
	if !s.Sole(b, ir.Not) && (s.Sole(a, ir.Not) || s.foldRank(a, size) > max(1, s.foldRank(b, size))) {
		a, b = b, a
	}
	if s.Sole(b, ir.Not) && op != opANDS {
		op, b = op+opBIC-opAND, s.Inst(b).Args[0]
	}
	return s.withShifted(choice{op: op, size: size, n: s.RegFor(a, size)}, b)
}

// lowBits returns the instruction that extends the low bits of v.
func (s rules) lowBits(v ir.Value, width uint8, signed bool) choice {
	var from uint8
	if shift, ok := s.shiftOf(v, 8); ok && shift.mod != lsl && shift.amount+width <= 64 {
		v, from = shift.x, shift.amount
	}
	return s.bitfield(v, from, width, signed)
}

// bitfield returns the instruction that extends some bits of v.
func (s rules) bitfield(v ir.Value, from, width uint8, signed bool) choice {
	c := choice{op: opUBFX, size: 8, n: s.regForBits(v, from+width), amount: from, imm: int64(width)}
	switch {
	case signed:
		c.op = opSBFX
	case from == 0 && width == 32:
		return choice{op: opORR, size: 4, m: c.n}
	case from+width <= 32:
		c.size = 4
	}
	return c
}

// regForBits returns the register of v for a user that reads only some low bits.
func (s rules) regForBits(v ir.Value, count uint8) mach.VReg {
	return s.RegFor(v, 1<<bits.Len8((count-1)/8))
}

func (s rules) Extend(dst, src mach.VReg, mem ir.Mem) {
	c := choice{op: opUBFX, size: 8, d: dst, n: src, imm: 32}
	if mem.IsSigned() {
		c.op = opSBFX
	}
	s.emit(c)
}

func (s rules) selectExtend(v ir.Value, dst mach.VReg, mem ir.Mem, a ir.Value) {
	width := mach.Width(mem)
	a = s.Low(a, width)
	switch inner := s.Inst(a); {
	case width == 4 && (mem == ir.MemU32 || !s.NeedsHigh(v)) && s.HasLowForm(inner) && s.Sole(a, inner.Op):
		s.selectInteger(dst, inner, 4)
	case width == 4 && !s.NeedsHigh(v):
		s.Copy(dst, s.LowReg(a))
	default:
		c := s.lowBits(a, 8*width, mem.IsSigned())
		c.d = dst
		s.emit(c)
	}
}

var shiftOps = [...]opcode{ir.Shl: opLSL, ir.Shr: opLSR, ir.Sar: opASR}

func (s rules) shift(inst *ir.Inst, size uint8) choice {
	a := inst.Args[0]
	n, isConst := s.Const(inst.Args[1])
	if !isConst {
		return choice{op: shiftOps[inst.Op], size: 8, n: s.Reg(a), m: s.RegFor(s.ShiftCount(inst.Args[1]), 1)}
	}
	count, width, signed := uint8(n&63), 8*size, inst.Op == ir.Sar
	if inner := s.Inst(a); s.Sole(a, ir.Extend) && size == 8 {
		if narrow := 8 * mach.Width(inner.Mem); inst.Op == ir.Shl || count < narrow && (signed || !inner.Mem.IsSigned()) {
			a, width, signed = inner.Args[0], narrow, inner.Mem.IsSigned()
		}
	}
	if inner, ok := s.shiftOf(a, 8); ok && inst.Op != ir.Shl && width == 64 && inner.mod == lsl && inner.amount <= count {
		return s.bitfield(inner.x, count-inner.amount, width-count, signed)
	} else if inst.Op != ir.Shl {
		return s.bitfield(a, count, width-count, signed)
	}
	width = min(width, 8*size-count)
	c := choice{op: opUBFIZ, size: size, n: s.regForBits(a, width), amount: count, imm: int64(width)}
	if signed {
		c.op = opSBFIZ
	}
	return c
}
