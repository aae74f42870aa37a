package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// test is an instruction that sets the flags, and the condition that then means true.
type test struct {
	choice
	cc condition
}

func (t test) negated() test { t.cc = t.cc.negated(); return t }

// choose emits a test, and then c, which takes c.n if it holds and otherwise works on c.m.
func (s rules) choose(c choice, t test) {
	t.d = c.d
	inst := s.start(doChoose, t.choice, 0)
	inst.Sym, inst.Disp, inst.Cond = int32(c.op), int32(c.size), uint8(t.cc)
	s.add(roleTrue, c.n, 0)
	s.add(roleFalse, c.m, 0)
}

// testOf returns the test that v is not zero.
func (s rules) testOf(v ir.Value) test {
	inst := s.Inst(v)
	switch {
	case inst.Op.IsComparison() && s.IsNear(v):
		return s.comparison(inst)
	case inst.Op == ir.Xor && s.Inst(inst.Args[0]).Op.IsComparison() && s.IsConst(inst.Args[1], 1) && s.IsNear(v):
		return s.testOf(inst.Args[0]).negated()
	case s.Sole(v, ir.And):
		return test{s.bitsTest(inst.Args[0], inst.Args[1]), ccNE}
	case s.Sole(v, ir.Extend) && mach.Width(inst.Mem) == 4:
		return test{choice{op: opSUBSi, size: 4, n: s.RegFor(v, 4)}, ccNE}
	}
	return test{choice{op: opSUBSi, size: 8, n: s.Reg(v)}, ccNE}
}

// bitsTest returns the instruction that tests whether two values have a bit in common.
func (s rules) bitsTest(a, b ir.Value) choice {
	if s.Inst(a).Op == ir.Const {
		a, b = b, a
	}
	if shift, ok := s.shiftOf(a, 8); ok && shift.mod != lsl && s.IsConst(b, 1) {
		return choice{op: opANDSi, size: 8, n: s.regForBits(shift.x, shift.amount+1), imm: 1 << shift.amount}
	}
	return s.bitwise(opANDS, a, b, 8)
}

var (
	conditions = [...]condition{ir.Eq: ccEQ, ir.Ne: ccNE, ir.Lt: ccLT, ir.Le: ccLE, ir.ULt: ccLO, ir.ULe: ccLS}
	// Of these only ccNE holds for a NaN. The second is for operands in the other order.
	floatConditions = [...][2]condition{ir.Eq: {ccEQ, ccEQ}, ir.Ne: {ccNE, ccNE}, ir.Lt: {ccMI, ccGT}, ir.Le: {ccLS, ccGE}}
)

func (s rules) comparison(inst *ir.Inst) test {
	a, b, cc := inst.Args[0], inst.Args[1], conditions[inst.Op]
	if t := s.Inst(a).Type; t != ir.I64 {
		if cc = floatConditions[inst.Op][0]; s.isZero(a) {
			a, b, cc = b, a, floatConditions[inst.Op][1]
		}
		return test{choice{op: opFCMP, size: mach.SizeOf(t), n: s.Reg(a), m: s.regOrZero(b, 8)}, cc}
	}
	if s.Inst(a).Op == ir.Const || s.Inst(b).Op != ir.Const && s.foldRank(a, 8) > s.foldRank(b, 8) {
		a, b, cc = b, a, cc.swapped()
	}
	if s.isZero(b) && cc == ccNE {
		return s.testOf(a)
	} else if s.isZero(b) && cc == ccEQ {
		return s.testOf(a).negated()
	}
	c := choice{op: opSUBS, size: 8}
	if mem := s.Narrow32(a, b); mem != ir.MemFull {
		if c.size = 4; !mem.IsSigned() {
			cc = cc.unsigned()
		}
	}
	c.n = s.RegFor(a, c.size)
	if n, ok := s.constFor(b, c.size); ok {
		if n == -1 && (cc == ccGT || cc == ccLE) {
			// A jump can test the sign by itself.
			n, cc = 0, cc-ccGT+ccGE
		}
		if compare, ok := immediateSum(opSUBS, n, c.size); ok {
			compare.n = c.n
			return test{compare, cc}
		}
	}
	return test{s.withExtended(c, b), cc}
}

// adjustment returns the kind of choice that makes v from its last operand x, which is None for zr.
func (s rules) adjustment(v ir.Value) (op opcode, x ir.Value) {
	switch inst := s.Inst(v); {
	case s.IsConst(v, 1):
		return opCSINC, ir.None
	case s.IsConst(v, -1):
		return opCSINV, ir.None
	case s.Sole(v, ir.Add) && s.IsConst(inst.Args[1], 1):
		return opCSINC, inst.Args[0]
	case s.Sole(v, ir.Not):
		return opCSINV, inst.Args[0]
	case s.Sole(v, ir.Neg):
		return opCSNEG, inst.Args[0]
	}
	return opCSEL, v
}

func (s rules) selectSelect(dst mach.VReg, inst *ir.Inst) {
	t, ifTrue, ifFalse := s.testOf(inst.Args[0]), inst.Args[1], inst.Args[2]
	if inst.Type != ir.I64 {
		s.choose(choice{op: opFCSEL, size: mach.SizeOf(inst.Type), d: dst, n: s.Reg(ifTrue), m: s.Reg(ifFalse)}, t)
		return
	}
	if op, _ := s.adjustment(ifFalse); op == opCSEL {
		t, ifTrue, ifFalse = t.negated(), ifFalse, ifTrue
	}
	op, last := s.adjustment(ifFalse)
	c := choice{op: op, size: 8, d: dst, n: s.regOrZero(ifTrue, 8)}
	if last != ir.None {
		c.m = s.regOrZero(last, 8)
	}
	s.choose(c, t)
}
