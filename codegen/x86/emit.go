package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// emitter expands allocated instructions into real ones.
type emitter struct {
	assembler
	routine *mach.Selector
	// depth is the distance from the stack pointer to the canonical frame address.
	depth             int32
	framed            bool
	releases, helpers []release
	pool              native.Pool
}

// operands holds an instruction's operands by role.
type operands [roleCount]operand

func (e *emitter) frame() *mach.Frame { return &e.routine.Func.Frame }

// place returns a location as an operand. A rematerialised value must be a constant.
func (e *emitter) place(loc mach.Loc) operand {
	switch {
	case loc.IsReg():
		return reg(loc.Reg())
	case loc.IsSlot():
		return at(rsp, e.frame().Offset(loc.Slot()))
	}
	info := &e.routine.Func.VRegs[loc.VReg()]
	return atLabel(e.pool.Label(e.out, info.Value, info.Type.IsVector()))
}

func (e *emitter) decode(inst *mach.Inst, o *operands) {
	for _, operand := range e.routine.Func.OperandsOf(inst) {
		switch {
		case operand.Mode&mach.Fixed != 0:
		case operand.Loc.IsReg():
			o[operand.Role] = reg(operand.Loc.Reg())
		case operand.Role == roleA && operand.Loc.IsRemat() && operand.Mode&mach.Tied != 0 && e.routine.Func.VRegs[operand.V].Type == ir.I64:
			o[roleA] = imm(e.routine.Func.VRegs[operand.V].Value)
		default:
			o[operand.Role] = e.place(operand.Loc)
		}
	}
	if inst.Form&aIsMemory != 0 {
		o[roleA] = e.address(inst, o)
	} else if inst.Form&bIsMemory != 0 {
		o[roleB] = e.address(inst, o)
	}
	if inst.Form&bIsImm != 0 {
		o[roleB] = imm(inst.Imm)
	}
}

func (e *emitter) address(inst *mach.Inst, o *operands) operand {
	base, index := mach.NoReg, mach.NoReg
	if o[roleIndex].isReg() {
		index = o[roleIndex].reg()
	}
	switch inst.Form & baseMask {
	case baseSlot:
		return indexed(rsp, index, inst.Scale, inst.Disp+e.frame().Offset(mach.SlotID(inst.Sym)))
	case baseSymbol:
		return symbolic(kindSymbol, ir.SymID(inst.Sym), inst.Disp)
	case baseThread:
		if base = thread; inst.Sym != 0 {
			return operand{shapeOf(kindThreadVar, thread, index, inst.Scale), inst.Sym, int64(inst.Disp)}
		}
	default:
		if o[roleBase].isReg() {
			base = o[roleBase].reg()
		}
	}
	return indexed(base, index, inst.Scale, inst.Disp)
}

// fetch copies src, which an instruction with the opcode op will work on, to the register dst. It may
// change the flags if src is an immediate.
func (e *emitter) fetch(inst *mach.Inst, dst, src operand) {
	switch {
	case dst == src:
	case src.isImm():
		e.loadConstant(dst, src.value)
	case !dst.isVector():
		e.op2(opMOV, max(inst.Size, 4), dst, src)
	case src.isReg():
		e.op2(opMOVAPS, 0, dst, src)
	default:
		f := e.routine.Func
		e.op2(moveOp(f.VRegs[f.Operands[inst.First].V].Type), 0, dst, src)
	}
}

func (e *emitter) Emit(inst *mach.Inst) {
	var o operands
	if inst.Op != doCall {
		e.decode(inst, &o)
	}
	op, size, dst, a, b := opcode(inst.Code), inst.Size, o[roleDst], o[roleA], o[roleB]
	switch inst.Op {
	case doUnary:
		e.op2(op, size, dst, b)
	case doConvert:
		if dst != b {
			// Otherwise the instruction would wait for whatever last wrote the register.
			e.op2(opXORPS, 0, dst, dst)
		}
		e.op2(op, size, dst, b)
	case doInPlace:
		e.fetch(inst, dst, a)
		e.op1(op, size, dst)
	case doBinary:
		e.emitBinary(inst, dst, a, b)
	case doUpdate:
		e.op2(op, size, a, b)
	case doWithImm:
		e.op3(op, size, dst, b, imm(inst.Imm))
	case doShift:
		e.fetch(inst, dst, a)
		e.op2(op, size, dst, reg(rcx))
	case doWide:
		switch op {
		case opIDIV:
			e.op0(opCQTO, 0)
		case opDIV:
			e.loadConstant(reg(rdx), 0)
		}
		e.op1(op, size, b)
	case doAbs:
		e.op2(opMOV, 8, dst, a)
		e.op1(opNEG, 8, dst)
		e.op2(opCMOV+opcode(ccS), 8, dst, a)
	case doSet:
		e.emitSet(inst, &o)
	case doSelect:
		e.emitSelect(inst, &o)
	case doCall:
		e.emitCall(inst)
	default:
		e.emitSequence(inst, &o)
	}
}

func (e *emitter) emitBinary(inst *mach.Inst, dst, a, b operand) {
	op, size := opcode(inst.Code), inst.Size
	if inst.Form&commutes != 0 && dst != a && b.mentions(dst) {
		if a, b = b, a; b.isImm() && (op == opIMUL || !fitsInt32(b.value)) {
			b = atLabel(e.pool.Label(e.out, b.value, false))
		}
	}
	switch {
	case op == opADD && dst != a && a.isReg() && b.isImm():
		e.op2(opLEA, size, dst, at(a.reg(), int32(b.value)))
	case op == opADD && dst != a && a.isReg() && b.isReg():
		e.op2(opLEA, size, dst, indexed(a.reg(), b.reg(), 0, 0))
	case op == opSHL && dst != a && a.isReg() && b.value == 1:
		e.op2(opLEA, size, dst, indexed(a.reg(), a.reg(), 0, 0))
	default:
		if a.isImm() && size == 4 {
			a.value = int64(uint32(a.value))
		}
		e.fetch(inst, dst, a)
		if e.op2(op, size, dst, b); op == opADD || op == opSUB || op == opAND || op == opOR || op == opXOR {
			e.flags = flags{opNone, size, dst, none}
		}
	}
}

func (e *emitter) emitTest(inst *mach.Inst, o *operands) condition {
	want, cc := flags{opcode(inst.Code), inst.Size, o[roleA], o[roleB]}, condition(inst.Cond)
	switch withZero := want.op == opCMP && want.a.isReg() && want.b == imm(0); {
	case e.flags == want:
	case withZero && (cc == ccE || cc == ccNE) && e.flags.op == opNone && e.flags.a == want.a && e.flags.size <= want.size:
		return cc
	case withZero:
		e.op2(opTEST, want.size, want.a, want.a)
	default:
		e.op2(want.op, want.size, want.a, want.b)
	}
	e.flags = want
	return cc
}

func (e *emitter) emitSet(inst *mach.Inst, o *operands) {
	dst := o[roleDst]
	cleared := !o[roleA].mentions(dst) && !o[roleB].mentions(dst)
	if cleared {
		e.loadConstant(dst, 0)
	}
	switch cc := e.emitTest(inst, o); cc {
	case ccFloatE:
		e.op1(opSET+opcode(ccE), 1, dst)
		e.op1(opSET+opcode(ccNP), 1, o[roleTemp])
		e.op2(opAND, 1, dst, o[roleTemp])
	case ccFloatNE:
		e.op1(opSET+opcode(ccNE), 1, dst)
		e.op1(opSET+opcode(ccP), 1, o[roleTemp])
		e.op2(opOR, 1, dst, o[roleTemp])
	default:
		e.op1(opSET+opcode(cc), 1, dst)
	}
	if !cleared {
		e.op2(opMOVZB, 4, dst, dst)
	}
}

func (e *emitter) emitSelect(inst *mach.Inst, o *operands) {
	cc, dst, ifTrue, ifFalse := e.emitTest(inst, o), o[roleDst], o[roleTrue], o[roleFalse]
	if dst == ifTrue {
		cc, ifTrue, ifFalse = cc.negated(), ifFalse, ifTrue
	}
	tested := e.flags
	e.moveReg(dst, ifFalse)
	if !dst.isVector() {
		if e.op2(opCMOV+opcode(cc), 8, dst, ifTrue); !tested.a.mentions(dst) && !tested.b.mentions(dst) {
			e.flags = tested
		}
		return
	}
	done := e.out.NewLabel()
	e.jumpIf(cc.negated(), done)
	e.moveReg(dst, ifTrue)
	e.out.Bind(done)
}

func (e *emitter) emitCall(inst *mach.Inst) {
	switch via := mach.Reg(inst.Cond); {
	case inst.Sym != 0:
		e.op1(opCALL, 8, symbolic(kindTarget, ir.SymID(inst.Sym), 0))
	case inst.Form&bIsMemory != 0:
		e.op1(opCALL, 8, at(via, inst.Disp))
	default:
		e.op1(opCALL, 8, reg(via))
	}
}

func (e *emitter) Jump(to native.Label) { e.jumpIf(always, to) }

func (e *emitter) Trap() { e.op0(opUD2, 0) }

func (e *emitter) Branch(inst *mach.Inst, succs []native.Label, next native.Label) {
	var o operands
	if e.decode(inst, &o); inst.Op == doSwitch {
		e.emitSwitch(inst, &o, succs)
		return
	}
	if inst.Op == doBound {
		e.op2(opTEST, 8, o[roleBase], o[roleBase])
		e.jumpIf(ccE, succs[1])
	}
	cc := e.emitTest(inst, &o)
	taken, other, negate := e.out.OrderSuccessors(succs, next)
	if negate {
		cc = cc.negated()
	}
	switch cc {
	case ccFloatE:
		e.jumpIf(ccP, other)
		e.jumpIf(ccE, taken)
	case ccFloatNE:
		e.jumpIf(ccP, taken)
		e.jumpIf(ccNE, taken)
	default:
		e.jumpIf(cc, taken)
	}
	if other != next {
		e.Jump(other)
	}
}

func (e *emitter) emitSwitch(inst *mach.Inst, o *operands, succs []native.Label) {
	table, count := e.pool.JumpTable(e.out, e.routine.Source.Tables[inst.Sym], inst.Imm, succs)
	index, base, target := o[roleA], o[roleTemp], o[roleDst]
	e.op2(opCMP, 8, index, imm(count))
	e.jumpIf(ccAE, succs[0])
	e.op2(opLEA, 8, base, atLabel(table))
	e.op2(opMOVSL, 8, target, indexed(base.reg(), index.reg(), 2, 0))
	e.op2(opADD, 8, target, base)
	e.op1(opJMP, 8, target)
}

func (e *emitter) Begin() {
	e.depth, e.framed = returnAddressSize, false
	e.releases = e.releases[:0]
	e.helpers = e.helpers[:0]
	e.pool.Reset()
}

func (e *emitter) End() {
	e.emitReleases()
	e.pool.Write(e.out)
}
