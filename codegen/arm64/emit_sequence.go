package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// emitSequence emits the operations that take several instructions.
func (e *emitter) emitSequence(inst *mach.Inst, in instruction) {
	switch inst.Op {
	case doPack:
		e.put(instruction{op: opFMOVFromInt, size: 8, amount: 8, d: in.d, n: in.n})
		e.put(instruction{op: opVINS, size: 8, amount: 1, d: in.d, n: in.m})
	case doLength:
		done := e.out.NewLabel()
		e.moveReg(in.d, in.n)
		e.refer(jumpIfZero(in.n, 8), done)
		e.put(instruction{op: opLDR, size: 8, d: in.d, n: in.n, imm: ir.LengthOffset})
		e.bind(done)
	case doRetain, doRelease, doColdRelease:
		e.emitCount(inst, in.n)
	case doAtomic:
		e.emitAtomic(ir.Op(inst.Sym), in)
	case doFill:
		e.emitFill(in)
	case doSyscall:
		e.put(instruction{op: opSVC})
	case doSpawn:
		e.emitSpawn()
	case doSetThread:
		e.moveReg(thread, in.n)
	case doReturnAddress:
		e.access(instruction{op: opLDR, size: 8, d: in.d, n: sp, imm: int64(e.depth + e.linkAt)})
	}
}

// emitAtomic writes the sequentially consistent update of the integer at in.n, with the operands in.m and in.a.
func (e *emitter) emitAtomic(op ir.Op, in instruction) {
	again, done, replacement := e.newLabelHere(), e.out.NewLabel(), in.m
	e.put(instruction{op: opLDAXR, size: in.size, d: in.d, n: in.n})
	switch op {
	case ir.AtomicAdd:
		replacement = scratch
		e.put(instruction{op: opADD, size: in.size, d: scratch, n: in.d, m: in.m})
	case ir.AtomicCompare:
		replacement = in.a
		e.put(instruction{op: opSUBS, size: in.size, d: zr, n: in.d, m: in.m})
		e.refer(jumpIf(ccNE), done)
	}
	e.put(instruction{op: opSTLXR, size: in.size, m: scratch2, d: replacement, n: in.n})
	e.refer(jumpIfZero(scratch2, 4).negated(), again)
	e.bind(done)
}

// emitFill copies or clears whole strides, and then the last stride's worth. It counts in in.d.
func (e *emitter) emitFill(in instruction) {
	const stride = 32
	copies, second := in.m != zr, vectorScratch
	e.moveReg(scratch, in.n)
	if copies {
		second = vectorScratch2
		e.moveReg(scratch2, in.m)
	} else {
		e.put(instruction{op: opVMOVI, size: 1, d: vectorScratch})
	}
	move := func() {
		if copies {
			e.put(instruction{op: opLDP, size: 16, d: vectorScratch, a: second, n: scratch2, mod: postIndexed, imm: stride})
		}
		e.put(instruction{op: opSTP, size: 16, d: vectorScratch, a: second, n: scratch, mod: postIndexed, imm: stride})
	}
	e.repeat(in.d, in.imm/stride, move)
	if rest := in.imm % stride; rest != 0 {
		if e.addConstant(scratch, scratch, rest-stride); copies {
			e.addConstant(scratch2, scratch2, rest-stride)
		}
		move()
	}
}

func (e *emitter) emitSpawn() {
	parent := e.out.NewLabel()
	e.put(instruction{op: opANDi, size: 8, d: x0 + 1, n: x0 + 1, imm: -mach.StackAlign})
	e.loadConstant(x8, cloneCall)
	e.put(instruction{op: opSVC})
	e.refer(jumpIfZero(x0, 8).negated(), parent)
	e.moveReg(x0, spawnArgument)
	e.put(instruction{op: opBLR, size: 8, n: spawnRoutine})
	e.Trap()
	e.bind(parent)
}
