package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// release is the path that a Release takes when the count reaches zero.
type release struct {
	inst        *mach.Inst
	block       operand
	start, back native.Label
	depth       int32
}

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

func (e *emitter) emitCount(inst *mach.Inst, block operand) {
	var done native.Label
	if condition(inst.Cond) == ccE {
		done = e.skipIfNil(block)
	} else {
		done = e.out.NewLabel()
	}
	e.prefix(prefixIdle)
	if count := at(block.reg(), ir.CountOffset); inst.Op == doRetain {
		e.op1(opINC, 4, count)
	} else {
		path := release{inst, block, e.out.NewLabel(), done, e.depth}
		e.releases = append(e.releases, path)
		e.op1(opDEC, 4, count)
		e.jumpIf(ccE, path.start)
	}
	e.out.Bind(done)
}

func (e *emitter) emitFree(path *release) {
	e.out.Bind(path.start)
	e.setDepth(path.depth)
	ints, vectors := path.inst.Regs&mach.IntRegs, path.inst.Regs&^mach.IntRegs
	for r := range ints.All {
		e.op1(opPUSH, 8, reg(r))
		e.setDepth(e.depth + 8)
	}
	room := mach.AlignUp(e.depth, mach.StackAlign) - e.depth + 16*int32(vectors.Len())
	e.grow(room)
	eachVector := func(move func(r, saved operand)) {
		saved := at(rsp, 0)
		for r := range vectors.All {
			move(reg(r), saved)
			saved = saved.plus(16)
		}
	}
	eachVector(func(r, saved operand) { e.op2(opMOVAPS, 0, saved, r) })
	e.moveReg(reg(rdi), path.block)
	e.out.Line(path.inst.Site)
	e.op1(opCALL, 8, symbolic(kindTarget, ir.SymID(path.inst.Sym), 0))
	eachVector(func(r, saved operand) { e.op2(opMOVAPS, 0, r, saved) })
	e.grow(-room)
	e.popAll(ints)
	e.Jump(path.back)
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
