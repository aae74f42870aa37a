package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// emitSequence emits the operations that have prefixes or branches of their own.
func (e *emitter) emitSequence(inst *mach.Inst, o *operands) {
	op, size, dst, a, b := opcode(inst.Code), inst.Size, o[roleDst], o[roleA], o[roleB]
	switch inst.Op {
	case doLength:
		e.fetch(inst, dst, a)
		done := e.skipIfNil(dst)
		e.op2(opMOV, 8, dst, at(dst.reg(), ir.LengthOffset))
		e.out.Bind(done)
	case doRetain, doRelease:
		e.emitCount(inst, a)
	case doAtomic:
		e.fetch(inst, dst, b)
		if op != opXCHG {
			e.prefix(prefixLock)
		}
		e.op2(op, size, a, dst)
	case doExchange:
		e.prefix(prefixLock)
		e.op2(op, size, a, b)
	case doFillLoop:
		e.emitFillLoop(inst.Imm, a, b, o[roleTemp])
	case doRepeat:
		e.prefix(prefixRepeat)
		e.op0(op, size)
	case doSyscall:
		e.op0(opSYSCALL, 0)
	case doSpawn:
		e.emitSpawn()
	case doSetThread:
		e.op2(opMOV, 8, reg(thread), b)
	}
}

// skipIfNil branches to the label that it returns.
func (e *emitter) skipIfNil(pointer operand) native.Label {
	label := e.out.NewLabel()
	e.op2(opTEST, 8, pointer, pointer)
	e.jumpIf(ccE, label)
	return label
}

// emitFillLoop copies or clears whole strides, counting up to zero, and then the last stride's worth.
func (e *emitter) emitFillLoop(size int64, dst, src, counter operand) {
	stride := func(index mach.Reg, offset int64) {
		for end := offset + loopStride; offset < end; offset += 16 {
			if src != none {
				e.op2(opMOVUPS, 0, reg(scratch), indexed(src.reg(), index, 0, int32(offset)))
			}
			e.op2(opMOVUPS, 0, indexed(dst.reg(), index, 0, int32(offset)), reg(scratch))
		}
	}
	if src == none {
		e.op2(opXORPS, 0, reg(scratch), reg(scratch))
	}
	again, whole := e.out.NewLabel(), size&^(loopStride-1)
	e.loadConstant(counter, -whole)
	e.out.Bind(again)
	stride(counter.reg(), whole)
	e.op2(opADD, 8, counter, imm(loopStride))
	e.jumpIf(ccNE, again)
	if whole < size {
		stride(mach.NoReg, size-loopStride)
	}
}

func (e *emitter) emitSpawn() {
	parent := e.out.NewLabel()
	e.loadConstant(reg(rax), cloneCall)
	e.op0(opSYSCALL, 0)
	e.op2(opTEST, 8, reg(rax), reg(rax))
	e.jumpIf(ccNE, parent)
	e.moveReg(reg(rdi), reg(spawnArgument))
	e.op2(opAND, 8, reg(rsp), imm(-mach.StackAlign))
	e.op1(opCALL, 8, reg(spawnRoutine))
	e.Trap()
	e.out.Bind(parent)
}

func (e *emitter) Start(entry ir.SymID) {
	e.loadConstant(reg(rbp), 0)
	e.moveReg(reg(rdi), reg(rsp))
	e.moveReg(reg(rsi), reg(rdx))
	e.op2(opAND, 8, reg(rsp), imm(-mach.StackAlign))
	e.op1(opCALL, 8, symbolic(kindTarget, entry, 0))
	e.Trap()
}
