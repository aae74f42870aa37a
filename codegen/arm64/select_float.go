package arm64

import (
	"fmt"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

var floatOps = [...]opcode{
	ir.Add: opFADD, ir.Sub: opFSUB, ir.Mul: opFMUL, ir.Div: opFDIV, ir.Neg: opFNEG, ir.Abs: opFABS, ir.Sqrt: opFSQRT,
	ir.IntToFloat: opSCVTF, ir.FloatToInt: opFCVTZS, ir.RoundToInt: opFCVTNS, ir.FloatToFloat: opFCVT, ir.Bitcast: opFMOVFromInt,
}

// selectFloat emits an operation that takes or gives a float.
func (s rules) selectFloat(dst mach.VReg, inst *ir.Inst) {
	a := inst.Args[0]
	c := choice{op: floatOps[inst.Op], size: mach.SizeOf(inst.Type), d: dst, amount: 8}
	if inst.Type == ir.I64 {
		c.size = mach.SizeOf(s.Inst(a).Type)
	}
	switch {
	case inst.Op == ir.Bitcast:
		if c.amount = c.size; inst.Type == ir.I64 {
			c.op = opFMOVToInt
		}
	case inst.Op == ir.IntToFloat && s.Sole(a, ir.Extend) && s.Inst(a).Mem == ir.MemI32:
		c.amount = 4
	case opcodes[c.op].shape == shapeFloatThree:
		c.m = s.Reg(inst.Args[1])
	}
	c.n = s.RegFor(a, c.amount)
	s.emit(c)
}

var (
	laneSizes = [...]uint8{ir.I8x16: 1, ir.I16x8: 2, ir.I32x4: 4, ir.I64x2: 8, ir.F32x4: 4, ir.F64x2: 8}
	// laneOps gives the instruction for an operation on integer lanes, and on float lanes.
	laneOps = map[ir.Op][2]opcode{
		ir.Add: {opVADD, opVFADD}, ir.Sub: {opVSUB, opVFSUB}, ir.Mul: {opVMUL, opVFMUL}, ir.Div: {1: opVFDIV}, ir.Sqrt: {1: opVFSQRT},
		ir.And: {opVAND, opVAND}, ir.Or: {opVORR, opVORR}, ir.Xor: {opVEOR, opVEOR},
		ir.Shl: {opVSHL}, ir.Shr: {opVUSHR}, ir.Sar: {opVSSHR}, ir.Eq: {opVCMEQ}, ir.Lt: {opVCMGT},
	}
)

// selectVector emits an operation that takes or gives a vector.
func (s rules) selectVector(dst mach.VReg, inst *ir.Inst) {
	a, b := inst.Args[0], inst.Args[1]
	switch inst.Op {
	case ir.Pack:
		if a == b {
			s.emit(choice{op: opVDUP, size: 8, d: dst, n: s.Reg(a)})
		} else {
			s.start(doPack, choice{d: dst, n: s.regOrZero(a, 8), m: s.regOrZero(b, 8)}, 0)
		}
	case ir.Half:
		s.emit(choice{op: opVUMOV, size: 8, d: dst, n: s.Reg(a), amount: uint8(inst.Aux)})
	case ir.Widen:
		op := opVUXTL
		if inst.Mem.IsSigned() {
			op = opVSXTL
		}
		s.emit(choice{op: op, size: mach.Width(inst.Mem), d: dst, n: s.Reg(a), amount: uint8(inst.Aux)})
	default:
		s.selectLanes(dst, inst)
	}
}

func (s rules) selectLanes(dst mach.VReg, inst *ir.Inst) {
	ops := laneOps[inst.Op]
	c := choice{op: ops[0], size: laneSizes[inst.Type], d: dst, n: s.Reg(inst.Args[0])}
	if inst.Type >= ir.F32x4 {
		c.op = ops[1]
	}
	info := &opcodes[c.op]
	switch info.shape {
	case shapeLanes, shapeFloatLanes:
		if c.m = s.Reg(inst.Args[1]); inst.Op == ir.Lt {
			c.n, c.m = c.m, c.n
		}
	case shapeLanesLeft, shapeLanesRight:
		if c.amount = uint8(s.Inst(inst.Args[1]).Aux); c.amount == 0 {
			s.Copy(dst, c.n)
			return
		}
	case shapeFloatLanesTwo:
	default:
		panic(fmt.Sprintf("arm64: no rule for %v of type %v", inst.Op, inst.Type))
	}
	if info.only != 0 {
		c.size = info.only
	}
	s.emit(c)
}

// selectMatchBytes keeps a different bit of each equal byte, and adds up each eight of them.
func (s rules) selectMatchBytes(dst mach.VReg, inst *ir.Inst) {
	const bitOfEachByte = 0x8040201008040201 - 1<<64
	var wanted mach.VReg
	if n, ok := s.Const(inst.Args[1]); ok {
		wanted = s.ConstReg(ir.I8x16, n&0xFF*everyByte)
	} else {
		wanted = s.temporary(ir.I8x16, choice{op: opVDUP, size: 1, n: s.RegFor(inst.Args[1], 1)})
	}
	v := s.NewReg(ir.I8x16)
	s.load(v, 16, false, s.addressOf(inst.Args[0], 0, 16))
	v = s.temporary(ir.I8x16, choice{op: opVCMEQ, size: 1, n: v, m: wanted})
	v = s.temporary(ir.I8x16, choice{op: opVAND, size: 1, n: v, m: s.ConstReg(ir.I8x16, bitOfEachByte)})
	for range 3 {
		v = s.temporary(ir.I8x16, choice{op: opVADDP, size: 1, n: v, m: v})
	}
	s.emit(choice{op: opVUMOV, size: 2, d: dst, n: v})
}
