package x86

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// test is an instruction that sets the flags, and the condition that then means true.
type test struct {
	op   opcode
	size uint8
	cc   condition
	a, b source
}

func (t test) negated() test { t.cc = t.cc.negated(); return t }

func (s rules) addTest(inst *mach.Inst, t *test) {
	inst.Code, inst.Size, inst.Cond = uint16(t.op), t.size, uint8(t.cc)
	var aMode, bMode mach.Mode
	switch {
	case t.op == opBT:
	case t.b.form == bIsImm:
		aMode = mach.Memory
	case t.a.form != bIsMemory:
		bMode = mach.Memory
	}
	s.add(inst, roleA, &t.a, aMode)
	s.add(inst, roleB, &t.b, bMode)
}

func (s rules) selectBranch(v ir.Value) {
	var t test
	if index, sequence, ok := s.Bound(v); ok {
		t = test{opCMP, 8, ccA, inMemory(address{base: s.Reg(sequence), disp: ir.LengthOffset}), s.regOrImm(index, 8)}
		s.addTest(s.Emit(doBound), &t)
		return
	}
	if inst := s.Inst(v); s.AbsorbVolatile(v) {
		t = test{opCMP, mach.Width(inst.Mem), ccNE, inMemory(s.addressOfAccess(inst)), immediate(0)}
	} else {
		t = s.testOf(v)
	}
	s.addTest(s.Emit(doBranch), &t)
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
		return s.bitsTest(inst)
	}
	var size uint8
	if s.Sole(v, ir.Extend) || s.IsFoldableLoad(v) {
		size = mach.Width(inst.Mem)
	} else {
		size = mach.Width(s.Narrow32(v, v))
	}
	return test{opCMP, size, ccNE, s.regOrMemory(v, size), immediate(0)}
}

// bitsTest returns the test that an And is not zero.
func (s rules) bitsTest(and *ir.Inst) test {
	a, b := s.ordered(and, 8)
	for range 2 {
		// Only the register form of BT takes its count modulo 64.
		shift := s.Inst(a)
		switch {
		case shift.Op != ir.Shl && shift.Op != ir.Shr || !s.Sole(a, shift.Op) || s.Inst(shift.Args[1]).Op == ir.Const:
		case shift.Op == ir.Shr && s.IsConst(b, 1):
			return test{opBT, 8, ccB, inReg(s.Reg(shift.Args[0])), inReg(s.RegFor(shift.Args[1], 1))}
		case shift.Op == ir.Shl && s.IsConst(shift.Args[0], 1):
			return test{opBT, 8, ccB, inReg(s.Reg(b)), inReg(s.RegFor(shift.Args[1], 1))}
		}
		a, b = b, a
	}
	size := uint8(8)
	if mask, ok := s.Const(b); ok && mask>>8 == 0 {
		size = 1
	} else if ok && mask>>32 == 0 {
		size = 4
	}
	if n, ok := s.immFor(b, size); ok {
		return test{opTEST, size, ccNE, s.regOrMemory(a, size), immediate(n)}
	}
	return test{opTEST, size, ccNE, inReg(s.Reg(a)), s.regOrMemory(b, size)}
}

var conditions = [...]condition{ir.Eq: ccE, ir.Ne: ccNE, ir.Lt: ccL, ir.Le: ccLE, ir.ULt: ccB, ir.ULe: ccBE}

func (s rules) comparison(inst *ir.Inst) test {
	a, b, cc := inst.Args[0], inst.Args[1], conditions[inst.Op]
	if t := s.Inst(a).Type; t != ir.I64 {
		return s.floatComparison(t, a, b, cc)
	}
	if s.Inst(a).Op == ir.Const || s.IsFoldableLoad(a) && s.Inst(b).Op != ir.Const {
		a, b, cc = b, a, cc.swapped()
	}
	if s.IsConst(b, 0) && cc == ccNE {
		return s.testOf(a)
	} else if s.IsConst(b, 0) && cc == ccE {
		return s.testOf(a).negated()
	}
	size := uint8(8)
	if mem := s.narrowOf(a, b); mem != ir.MemFull {
		if size = mach.Width(mem); !mem.IsSigned() {
			cc = cc.unsigned()
		}
	}
	if n, ok := s.immFor(b, size); ok {
		return test{opCMP, size, cc, s.regOrMemory(a, size), immediate(n)}
	}
	return test{opCMP, size, cc, inReg(s.RegFor(a, size)), s.regOrMemory(b, size)}
}

// narrowOf returns a narrow type that holds both values. Comparing in it may save a load or an extension.
func (s rules) narrowOf(a, b ir.Value) ir.Mem {
	for range 2 {
		if s.IsFoldableLoad(a) || s.Sole(a, ir.Extend) {
			// A 16-bit immediate stalls the decoder.
			if mem := s.Inst(a).Mem; mem != ir.MemFull && s.Fits(b, mem) && (mach.Width(mem) != 2 || s.Inst(b).Op != ir.Const) {
				return mem
			}
		}
		a, b = b, a
	}
	return s.Narrow32(a, b)
}

// floatComparison turns "less" into "above", which unlike "below" is false for a NaN.
func (s rules) floatComparison(t ir.Type, a, b ir.Value, cc condition) test {
	switch cc {
	case ccE, ccNE:
		cc += ccFloatE - ccE
	default:
		a, b, cc = b, a, cc.swapped().unsigned()
	}
	return test{byPrecision(t, opUCOMISS, opUCOMISD), 0, cc, inReg(s.Reg(a)), s.floatSource(b)}
}

func (s rules) set(dst mach.VReg, t test) {
	inst, mode := s.Emit(doSet), mach.Def
	if s.InInnerLoop() {
		// A register of its own can be cleared beforehand, which saves a cycle after the test.
		mode |= mach.Late
	}
	s.Add(roleDst, dst, mode)
	s.addTest(inst, &t)
	if t.cc >= ccFloatE {
		s.Add(roleTemp, s.NewReg(ir.I64), mach.Def)
	}
}

func (s rules) selectSelect(dst mach.VReg, inst *ir.Inst, needsHigh bool) {
	condition, ifTrue, ifFalse := s.Inst(inst.Args[0]), inst.Args[1], inst.Args[2]
	if inst.Type.IsFloat() && condition.Op == ir.Lt {
		// These instructions give their second operand for a NaN or a tie, as the Select does.
		op := opNone
		if a, b := condition.Args[0], condition.Args[1]; a == ifTrue && b == ifFalse {
			op = byPrecision(inst.Type, opMINSS, opMINSD)
		} else if a == ifFalse && b == ifTrue {
			op = byPrecision(inst.Type, opMAXSS, opMAXSD)
		}
		if op != opNone {
			s.binary(op, 0, dst, s.Reg(ifTrue), inReg(s.Reg(ifFalse)), false, mach.Memory)
			return
		}
	}
	t := s.testOf(inst.Args[0])
	if t.cc >= ccFloatE {
		truth := s.NewReg(ir.I64)
		s.set(truth, t)
		t = test{opCMP, 4, ccNE, inReg(truth), immediate(0)}
	}
	size := uint8(8)
	if !needsHigh {
		size = 4
	}
	x, y := s.RegFor(ifTrue, size), s.RegFor(ifFalse, size)
	s.addTest(s.start(doSelect, opNone, 0, dst), &t)
	s.Add(roleFalse, y, mach.Tied)
	s.Add(roleTrue, x, mach.Tied)
}
