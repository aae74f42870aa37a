package x86

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// The PSHUFD orders that copy the high half down, the odd lanes down, and the even lanes together.
const (
	highHalf  = 0xEE
	oddLanes  = 0xF5
	evenLanes = 0x08
)

// lanewise returns a op b.
func (s rules) lanewise(op opcode, t ir.Type, a, b mach.VReg) mach.VReg {
	dst := s.NewReg(t)
	s.binary(op, 0, dst, a, inReg(b), false, mach.Memory)
	return dst
}

func (s rules) shuffled(t ir.Type, v mach.VReg, order int64) mach.VReg {
	dst := s.NewReg(t)
	s.withImm(opPSHUFD, 0, dst, inReg(v), order)
	return dst
}

// transport moves bits between an integer register and a vector one.
func (s rules) transport(op opcode, size uint8, dst, src mach.VReg) {
	s.start(doUnary, op, size, dst)
	s.Add(roleB, src, 0)
}

func (s rules) selectVector(dst mach.VReg, inst *ir.Inst) {
	t, a, b := inst.Type, inst.Args[0], inst.Args[1]
	switch {
	case inst.Op == ir.Pack:
		low := s.NewReg(t)
		high := low
		if s.transport(opMOVQ, 8, low, s.Reg(a)); a != b {
			high = s.NewReg(t)
			s.transport(opMOVQ, 8, high, s.Reg(b))
		}
		s.binary(opPUNPCKLQDQ, 0, dst, low, inReg(high), a == b, 0)
	case inst.Op == ir.Widen:
		s.selectWiden(dst, inst)
	case inst.Op == ir.Shl || inst.Op == ir.Shr || inst.Op == ir.Sar:
		count, _ := s.Const(b)
		s.binary(floatOps[inst.Op][t], 0, dst, s.Reg(a), immediate(count), false, 0)
	case inst.Op == ir.Lt:
		s.binary(floatOps[ir.Lt][t], 0, dst, s.Reg(b), inReg(s.Reg(a)), false, mach.Memory)
	case inst.Op == ir.Mul && t == ir.I32x4:
		// SSE2 multiplies only the even lanes, to 64 bits.
		x, y := s.Reg(a), s.Reg(b)
		oddY := y
		if factor := s.Inst(b); factor.Op != ir.Const || int32(factor.Aux) != int32(factor.Aux>>32) {
			oddY = s.shuffled(t, y, oddLanes)
		}
		odd := s.lanewise(opPMULUDQ, t, s.shuffled(t, x, oddLanes), oddY)
		even := s.lanewise(opPMULUDQ, t, x, y)
		s.binary(opPUNPCKLDQ, 0, dst, s.shuffled(t, even, evenLanes), inReg(s.shuffled(t, odd, evenLanes)), false, mach.Memory)
	default:
		s.selectFloat(dst, inst)
	}
}

var interleaveOps = [...][2]opcode{
	ir.I8x16: {opPUNPCKLBW, opPUNPCKHBW}, ir.I16x8: {opPUNPCKLWD, opPUNPCKHWD}, ir.I32x4: {opPUNPCKLDQ, opPUNPCKHDQ},
}

// selectWiden interleaves lanes with their upper halves: zeros, or copies of their signs.
func (s rules) selectWiden(dst mach.VReg, inst *ir.Inst) {
	narrow := s.Inst(inst.Args[0]).Type
	lanes, upper := s.Reg(inst.Args[0]), s.ConstReg(narrow, 0)
	if inst.Mem.IsSigned() {
		upper = s.lanewise(floatOps[ir.Lt][narrow], narrow, upper, lanes)
	}
	s.binary(interleaveOps[narrow][inst.Aux], 0, dst, lanes, inReg(upper), false, mach.Memory)
}

func (s rules) selectHalf(dst mach.VReg, inst *ir.Inst) {
	v := s.Reg(inst.Args[0])
	if inst.Aux == 1 {
		v = s.shuffled(ir.I64x2, v, highHalf)
	}
	s.transport(opMOVQ, 8, dst, v)
}

// splatByte returns a vector with the low byte of v in every lane.
func (s rules) splatByte(v ir.Value) mach.VReg {
	if n, ok := s.Const(v); ok {
		return s.ConstReg(ir.I8x16, int64(uint64(uint8(n))*0x0101010101010101))
	}
	word, spread, low, all := s.NewReg(ir.I64), s.NewReg(ir.I64), s.NewReg(ir.I8x16), s.NewReg(ir.I8x16)
	s.extend(word, ir.MemU8, s.regOrMemory(v, 1))
	s.withImm(opIMUL, 4, spread, inReg(word), 0x01010101)
	s.unary(doUnary, opMOVD, 4, low, inReg(spread))
	s.withImm(opPSHUFD, 0, all, inReg(low), 0)
	return all
}

func (s rules) selectMatchBytes(dst mach.VReg, inst *ir.Inst) {
	wanted, bytes, equal := s.splatByte(inst.Args[1]), s.NewReg(ir.I8x16), s.NewReg(ir.I8x16)
	s.load(bytes, ir.I8x16, ir.MemFull, s.addressOf(inst.Args[0], 0))
	s.binary(opPCMPEQB, 0, equal, bytes, inReg(wanted), true, mach.Memory)
	s.transport(opPMOVMSKB, 4, dst, equal)
}
