package x86

import (
	"fmt"
	"math/bits"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

type rules struct{ *mach.Selector }

// source is an operand before allocation.
type source struct {
	form    uint8 // bIsMemory, bIsImm or neither
	reg     mach.VReg
	imm     int64
	address address
}

func inReg(v mach.VReg) source { return source{reg: v} }

func immediate(n int64) source { return source{form: bIsImm, imm: n} }

func inMemory(a address) source { return source{form: bIsMemory, address: a} }

// start emits an instruction with its result, if it has one.
func (s rules) start(do mach.Op, op opcode, size uint8, dst mach.VReg) *mach.Inst {
	inst := s.Emit(do)
	inst.Code, inst.Size = uint16(op), size
	if dst != 0 {
		s.Add(roleDst, dst, mach.Def)
	}
	return inst
}

// add gives inst, the last instruction, its source A or B.
func (s rules) add(inst *mach.Inst, role uint8, src *source, mode mach.Mode) {
	switch src.form {
	case bIsImm:
		inst.Form, inst.Imm = inst.Form|bIsImm, src.imm
	case bIsMemory:
		s.addAddress(inst, role, &src.address, mode&mach.Late)
	default:
		s.Add(role, src.reg, mode)
	}
}

// canLoad reports whether an instruction of a size can read v straight from memory.
func (s rules) canLoad(v ir.Value, size uint8) bool {
	inst := s.Inst(v)
	return s.IsFoldableLoad(v) && !inst.Type.IsVector() && inst.Mem.Size(inst.Type) >= int64(size)
}

// immFor returns v as an immediate for an instruction of a size.
func (s rules) immFor(v ir.Value, size uint8) (int64, bool) {
	n, ok := s.Const(v)
	if shift := 64 - 8*size; size < 8 {
		n = n << shift >> shift
	}
	return n, ok && fitsInt32(n)
}

// regOrMemory returns v for an instruction that reads size bytes of it.
func (s rules) regOrMemory(v ir.Value, size uint8) source {
	if low := s.Low(v, size); s.canLoad(low, size) {
		return inMemory(s.addressOfAccess(s.Inst(low)))
	}
	return inReg(s.RegFor(v, size))
}

func (s rules) regOrImm(v ir.Value, size uint8) source {
	if n, ok := s.immFor(v, size); ok {
		return immediate(n)
	}
	return inReg(s.RegFor(v, size))
}

func (s rules) anySource(v ir.Value, size uint8) source {
	if n, ok := s.immFor(v, size); ok {
		return immediate(n)
	}
	return s.regOrMemory(v, size)
}

func (s rules) unary(do mach.Op, op opcode, size uint8, dst mach.VReg, src source) {
	s.add(s.start(do, op, size, dst), roleB, &src, mach.Memory)
}

func (s rules) inPlace(op opcode, size uint8, dst, src mach.VReg) {
	s.start(doInPlace, op, size, dst)
	s.Add(roleA, src, mach.Tied|mach.Memory)
}

// binary emits dst = a op b. The mode says whether b may be a slot.
func (s rules) binary(op opcode, size uint8, dst, a mach.VReg, b source, commutative bool, mode mach.Mode) {
	inst := s.start(doBinary, op, size, dst)
	if commutative {
		inst.Form = commutes
		s.Add(roleA, a, mach.Tied|mode)
		s.add(inst, roleB, &b, mach.Tied|mode)
		return
	}
	s.Add(roleA, a, mach.Tied|mach.Memory)
	s.add(inst, roleB, &b, mach.Late|mode)
}

func (s rules) withImm(op opcode, size uint8, dst mach.VReg, src source, n int64) {
	inst := s.start(doWithImm, op, size, dst)
	s.add(inst, roleB, &src, mach.Memory)
	inst.Imm = n
}

func (s rules) Select(v ir.Value, inst *ir.Inst) {
	a := inst.Args[0]
	switch inst.Op {
	case ir.Store:
		s.selectStore(inst)
	case ir.Move:
		size, _ := s.Const(inst.Args[2])
		s.copyBytes(s.addressOf(a, 0), s.addressOf(inst.Args[1], 0), size)
	case ir.Zero:
		size, _ := s.Const(inst.Args[1])
		s.zeroBytes(s.addressOf(a, 0), size)
	case ir.Retain, ir.Release:
		s.selectCount(inst)
	case ir.AtomicLoad:
		s.load(s.LowReg(v), ir.I64, inst.Mem, s.addressOf(a, 0))
	case ir.AtomicAdd, ir.AtomicSwap, ir.AtomicCompare:
		s.selectAtomic(s.LowReg(v), inst)
	case ir.Syscall:
		s.SelectSyscall(v, doSyscall, syscallRegs, rax, syscallDestroys)
	case ir.SpawnThread:
		s.SelectSyscall(v, doSpawn, spawnRegs, rax, syscallDestroys)
	case ir.SetThreadBlock:
		s.unary(doSetThread, opMOV, 8, 0, inReg(s.Reg(a)))
	case ir.If:
		s.selectBranch(a)
	case ir.Switch:
		s.selectSwitch(inst)
	default:
		s.selectValue(v, inst)
	}
}

func (s rules) selectValue(v ir.Value, inst *ir.Inst) {
	dst, a := s.LowReg(v), inst.Args[0]
	if inst.Type.IsVector() && inst.Op != ir.Load && inst.Op != ir.Select {
		s.selectVector(dst, inst)
		return
	}
	switch inst.Op {
	case ir.Half:
		s.selectHalf(dst, inst)
	case ir.ThreadBlock, ir.Addr:
		s.unary(doUnary, opLEA, 8, dst, inMemory(s.addressOf(v, 0)))
	case ir.Load:
		mem := inst.Mem
		if mem == ir.MemI32 && !s.NeedsHigh(v) {
			mem = ir.MemU32
		}
		s.load(dst, inst.Type, mem, s.addressOfAccess(inst))
	case ir.Length:
		s.selectLength(dst, inst)
	case ir.MatchBytes:
		s.selectMatchBytes(dst, inst)
	case ir.ReturnAddress:
		s.LoadSlot(dst, mach.Incoming, -8)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.ULt, ir.ULe:
		s.set(dst, s.comparison(inst))
	case ir.Select:
		s.selectSelect(dst, inst, s.NeedsHigh(v))
	case ir.Extend:
		s.selectExtend(v, dst, inst.Mem, a)
	case ir.IntToFloat, ir.FloatToInt, ir.RoundToInt, ir.FloatToFloat, ir.Bitcast:
		s.selectConversion(dst, inst)
	default:
		size := uint8(8)
		if inst.Type != ir.I64 {
			s.selectFloat(dst, inst)
			return
		} else if !s.NeedsHigh(v) && s.HasLowForm(inst) {
			size = 4
		}
		s.selectInteger(dst, inst, size)
	}
}

var extendOps = [...]opcode{
	ir.MemFull: opMOV, ir.MemI8: opMOVSB, ir.MemU8: opMOVZB, ir.MemI16: opMOVSW, ir.MemU16: opMOVZW, ir.MemI32: opMOVSL, ir.MemU32: opMOV,
}

func (s rules) extend(dst mach.VReg, mem ir.Mem, src source) {
	size := uint8(4)
	if mem == ir.MemFull || mem.IsSigned() {
		size = 8
	}
	s.unary(doUnary, extendOps[mem], size, dst, src)
}

func (s rules) Extend(dst, src mach.VReg, mem ir.Mem) { s.extend(dst, mem, inReg(src)) }

func (s rules) selectExtend(v ir.Value, dst mach.VReg, mem ir.Mem, a ir.Value) {
	width := mach.Width(mem)
	a = s.Low(a, width)
	switch inner := s.Inst(a); {
	case width == 4 && (mem == ir.MemU32 || !s.NeedsHigh(v)) && s.HasLowForm(inner) && s.Sole(a, inner.Op):
		s.selectInteger(dst, inner, 4)
	case width == 4 && !s.NeedsHigh(v):
		s.Copy(dst, s.LowReg(a))
	default:
		s.extend(dst, mem, s.regOrMemory(a, width))
	}
}

var integerOps = [...]opcode{
	ir.Add: opADD, ir.Sub: opSUB, ir.Mul: opIMUL, ir.And: opAND, ir.Or: opOR, ir.Xor: opXOR,
	ir.Shl: opSHL, ir.Shr: opSHR, ir.Sar: opSAR, ir.Neg: opNEG, ir.Not: opNOT, ir.ByteSwap: opBSWAP,
}

// selectInteger emits arithmetic. With a size of 4 it clears the high half of dst.
func (s rules) selectInteger(dst mach.VReg, inst *ir.Inst, size uint8) {
	a := inst.Args[0]
	switch inst.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		s.selectArithmetic(dst, inst, size)
	case ir.Shl, ir.Shr, ir.Sar:
		s.selectShift(dst, inst, size)
	case ir.Neg, ir.Not, ir.ByteSwap:
		s.inPlace(integerOps[inst.Op], size, dst, s.RegFor(a, size))
	case ir.Div, ir.Rem, ir.UDiv, ir.URem, ir.MulHigh, ir.UMulHigh:
		s.selectWide(dst, inst)
	case ir.Abs:
		src := s.Reg(a)
		s.start(doAbs, opNone, 8, dst)
		s.Add(roleA, src, mach.Late)
	case ir.LeadingZeros:
		highest := s.NewReg(ir.I64)
		s.unary(doUnary, opBSR, 8, highest, s.regOrMemory(a, 8))
		s.binary(opXOR, 4, dst, highest, immediate(63), true, mach.Memory)
	case ir.TrailingZeros:
		// Processors without this instruction run it as BSF, which agrees but for zero.
		s.unary(doUnary, opTZCNT, 8, dst, s.regOrMemory(a, 8))
	default:
		panic(fmt.Sprintf("x86: no rule for %v", inst.Op))
	}
}

// ordered returns the operands of inst, with the one that folds best on the right if they commute.
func (s rules) ordered(inst *ir.Inst, size uint8) (a, b ir.Value) {
	a, b = inst.Args[0], inst.Args[1]
	if inst.Op.IsCommutative() && s.Inst(b).Op != ir.Const &&
		(s.Inst(a).Op == ir.Const || s.canLoad(a, size) && !s.canLoad(b, size)) {
		return b, a
	}
	return a, b
}

func (s rules) selectArithmetic(dst mach.VReg, inst *ir.Inst, size uint8) {
	a, b := s.ordered(inst, size)
	n, isConst := s.Const(b)
	switch inst.Op {
	case ir.Add:
		if s.isScaled(a) || s.isScaled(b) || s.isSumPlusConst(a, b) || isConst && s.Inst(a).Op.IsFloating() {
			s.unary(doUnary, opLEA, size, dst, inMemory(s.addressOfSum(a, b, 0, size)))
			return
		}
	case ir.Sub:
		if isConst && fitsInt32(-n) {
			s.binary(opADD, size, dst, s.RegFor(a, size), immediate(-n), true, mach.Memory)
			return
		}
	case ir.Mul:
		if n, ok := s.immFor(b, size); ok {
			s.multiply(dst, a, n, size)
			return
		}
	case ir.And:
		if isConst && s.selectMask(dst, a, n) {
			return
		}
	case ir.Or:
		if x, count, ok := s.Rotation(inst, 8*int64(size)); ok {
			s.binary(opROL, size, dst, s.RegFor(x, size), immediate(count), false, 0)
			return
		}
	}
	s.binary(integerOps[inst.Op], size, dst, s.RegFor(a, size), s.anySource(b, size), inst.Op != ir.Sub, mach.Memory)
}

// selectMask emits an And that clears the high half, and reports whether it is one.
func (s rules) selectMask(dst mach.VReg, a ir.Value, mask int64) bool {
	switch {
	case mask == 0xFF:
		s.extend(dst, ir.MemU8, s.regOrMemory(a, 1))
	case mask == 0xFFFF:
		s.extend(dst, ir.MemU16, s.regOrMemory(a, 2))
	case mask == 0xFFFFFFFF && s.HasLowForm(s.Inst(a)) && s.Sole(a, s.Inst(a).Op) && s.Inst(a).Op != ir.And:
		s.selectInteger(dst, s.Inst(a), 4)
	case mask == 0xFFFFFFFF:
		s.extend(dst, ir.MemU32, s.regOrMemory(a, 4))
	case mask>>32 == 0:
		s.binary(opAND, 4, dst, s.RegFor(a, 4), immediate(int64(int32(mask))), true, mach.Memory)
	default:
		return false
	}
	return true
}

func (s rules) multiply(dst mach.VReg, a ir.Value, n int64, size uint8) {
	switch {
	case n > 1 && n&(n-1) == 0:
		s.binary(opSHL, size, dst, s.RegFor(a, size), immediate(int64(bits.TrailingZeros64(uint64(n)))), false, 0)
	case n == 3 || n == 5 || n == 9:
		x := s.RegFor(a, size)
		s.unary(doUnary, opLEA, size, dst, inMemory(address{base: x, index: x, scale: uint8(bits.TrailingZeros64(uint64(n - 1)))}))
	default:
		s.withImm(opIMUL, size, dst, s.regOrMemory(a, size), n)
	}
}

func (s rules) selectShift(dst mach.VReg, inst *ir.Inst, size uint8) {
	op, a, count := integerOps[inst.Op], inst.Args[0], inst.Args[1]
	if n, ok := s.Const(count); ok {
		if n &= 63; op == opSHR && n > 0 && n < 32 && s.IsZeroExtended(a) {
			size = 4
		}
		if n == 0 {
			s.unary(doUnary, opMOV, size, dst, inReg(s.RegFor(a, size)))
		} else {
			s.binary(op, size, dst, s.RegFor(a, size), immediate(n), false, 0)
		}
		return
	}
	value, by := s.Reg(a), s.RegFor(s.ShiftCount(count), 1)
	s.start(doShift, op, 8, dst)
	s.Add(roleA, value, mach.Tied|mach.Memory)
	s.AddFixed(by, 0, rcx)
}

// selectWide emits the instructions that work on rdx:rax.
func (s rules) selectWide(dst mach.VReg, inst *ir.Inst) {
	a, b := inst.Args[0], inst.Args[1]
	op, size, result := opDIV, uint8(8), rdx
	switch {
	case inst.Op == ir.MulHigh || inst.Op == ir.UMulHigh:
		if op = opIMUL; inst.Op == ir.UMulHigh {
			op = opMUL
		}
		if s.Inst(b).Op == ir.Const {
			a, b = b, a
		}
	case s.IsZeroExtended(a) && s.IsZeroExtended(b):
		size = 4
	case inst.Op == ir.Div || inst.Op == ir.Rem:
		op = opIDIV
	}
	if inst.Op == ir.Div || inst.Op == ir.UDiv {
		result = rax
	}
	left, right := s.RegFor(a, size), s.regOrMemory(b, size)
	wide := s.start(doWide, op, size, 0)
	wide.Regs = mach.SetOf(rax, rdx)
	s.AddFixed(dst, mach.Def, result)
	s.AddFixed(left, 0, rax)
	s.add(wide, roleB, &right, mach.Memory)
}

// selectCount emits Retain or Release.
func (s rules) selectCount(inst *ir.Inst) {
	block, mode := s.Reg(inst.Args[0]), mach.Mode(0)
	count := s.Emit(doRetain)
	if inst.Op == ir.Release {
		count.Op, count.Effect, count.Sym = doRelease, mach.SavesLive, int32(inst.Aux)
		if s.IsCold() {
			count.Code, mode = releaseRarely, mach.Memory
		} else if s.InInnerLoop() {
			count.Code = releaseOften
		}
	}
	if inst.Flags&ir.NonNil == 0 {
		count.Cond = uint8(ccE)
	}
	s.Add(roleA, block, mode)
}

func (s rules) selectLength(dst mach.VReg, inst *ir.Inst) {
	block := s.Reg(inst.Args[0])
	if inst.Flags&ir.NonNil != 0 {
		s.load(dst, ir.I64, ir.MemFull, address{base: block, disp: ir.LengthOffset})
		return
	}
	s.start(doLength, opNone, 8, dst)
	s.Add(roleA, block, mach.Tied|mach.Memory)
}

func (s rules) selectAtomic(dst mach.VReg, inst *ir.Inst) {
	size, old := mach.Width(inst.Mem), dst
	if size < 8 {
		old = s.NewReg(ir.I64)
	}
	target, b := s.addressOf(inst.Args[0], 0), s.Reg(inst.Args[1])
	if inst.Op == ir.AtomicCompare {
		replacement := s.Reg(inst.Args[2])
		s.addAddress(s.start(doExchange, opCMPXCHG, size, 0), roleA, &target, 0)
		s.Add(roleB, replacement, 0)
		s.AddFixed(b, 0, rax)
		s.AddFixed(old, mach.Def, rax)
	} else {
		op := opXADD
		if inst.Op == ir.AtomicSwap {
			op = opXCHG
		}
		s.addAddress(s.start(doAtomic, op, size, old), roleA, &target, mach.Late)
		s.Add(roleB, b, mach.Tied|mach.Memory)
	}
	if size < 8 {
		s.extend(dst, inst.Mem, inReg(old))
	}
}

func (s rules) selectSwitch(inst *ir.Inst) {
	index, low := s.Reg(inst.Args[0]), s.SwitchBase(inst)
	if low != 0 {
		offset, rebased := immediate(-low), s.NewReg(ir.I64)
		if !fitsInt32(-low) {
			offset = inReg(s.ConstReg(ir.I64, -low))
		}
		s.binary(opADD, 8, rebased, index, offset, true, mach.Memory)
		index = rebased
	}
	jump := s.start(doSwitch, opNone, 8, s.NewReg(ir.I64))
	jump.Sym, jump.Imm = int32(inst.Aux), low
	s.Add(roleA, index, 0)
	s.Add(roleTemp, s.NewReg(ir.I64), mach.Def|mach.Late)
}
