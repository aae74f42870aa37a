package arm64

import (
	"math/bits"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// emitter expands allocated instructions into real ones.
type emitter struct {
	assembler
	routine *mach.Selector
	// depth is the distance from the stack pointer to the canonical frame address.
	depth  int32
	framed bool
	// linkAt is where debuggers were last told that the return address is, or 0 for its register.
	linkAt int32
	// test is the instruction that set the flags for the last choice.
	test    instruction
	counts  []count
	helpers []helper
	pool    native.Pool
}

// operands holds an instruction's registers by role.
type operands [roleCount]mach.Reg

func (e *emitter) frame() *mach.Frame { return &e.routine.Func.Frame }

// decode returns the real instruction that inst holds, and all its registers.
func (e *emitter) decode(inst *mach.Inst) (instruction, operands) {
	o := operands{zr, zr, zr, zr, zr, zr}
	for _, operand := range e.routine.Func.OperandsOf(inst) {
		if operand.Mode&mach.Fixed == 0 {
			o[operand.Role] = operand.Loc.Reg()
		}
	}
	return instruction{
		op: opcode(inst.Code), size: inst.Size, d: o[roleD], n: o[roleN], m: o[roleM], a: o[roleA],
		mod: inst.Form, amount: inst.Scale, imm: inst.Imm,
	}, o
}

func (e *emitter) Emit(inst *mach.Inst) {
	// A debugger must be able to stop between any two.
	e.canMerge = e.canMerge && !e.routine.Plain
	in, o := e.decode(inst)
	switch inst.Op {
	case doPlain:
		if inst.Cond == baseThread {
			in.n = thread
		}
		e.merge(in)
	case doAccess, doAddress:
		e.emitAccess(inst, in)
	case doChoose:
		in.d = zr
		e.setFlags(in)
		e.emitChoice(instruction{op: opcode(inst.Sym), size: uint8(inst.Disp), d: o[roleD], n: o[roleTrue], m: o[roleFalse], mod: inst.Cond})
	case doCall:
		e.call(ir.SymID(inst.Sym))
	default:
		e.emitSequence(inst, in)
	}
}

func (e *emitter) call(sym ir.SymID) {
	if sym == 0 {
		e.put(instruction{op: opBLR, size: 8, n: calleeReg})
	} else {
		e.put(instruction{op: opBL, size: 8, sym: sym, reloc: obj.ARM64Call26})
	}
}

// setFlags writes a test, unless only a choice that left its operands alone has come since the same one.
func (e *emitter) setFlags(test instruction) {
	if shape := opcodes[e.last.op].shape; !e.canMerge || shape != shapeChoose && shape != shapeFloatChoose ||
		e.test != test || e.last.d == test.n || e.last.d == test.m {
		e.put(test)
	}
	e.test = test
}

// emitChoice branches for a vector, which no instruction chooses by the flags.
func (e *emitter) emitChoice(in instruction) {
	if in.size <= 8 {
		e.put(in)
		e.last, e.canMerge = in, true
		return
	}
	if in.d == in.m {
		in.n, in.m, in.mod = in.m, in.n, uint8(condition(in.mod).negated())
	}
	done := e.out.NewLabel()
	e.moveReg(in.d, in.n)
	e.refer(jumpIf(condition(in.mod)), done)
	e.moveReg(in.d, in.m)
	e.bind(done)
}

func (e *emitter) emitAccess(inst *mach.Inst, in instruction) {
	sym := ir.SymID(inst.Sym)
	switch inst.Cond {
	case baseSlot:
		in.n, in.imm = sp, in.imm+int64(e.frame().Offset(mach.SlotID(inst.Sym)))
	case baseSymbol:
		if inst.Op == doAddress {
			e.loadAddress(in.d, sym, in.imm)
		} else {
			e.atSymbol(in, scratch, sym, obj.ARM64Page21, obj.ARM64Low12)
		}
		return
	case baseThread:
		if in.n = thread; sym != 0 {
			e.put(instruction{op: opMOVZ, size: 4, d: scratch, amount: 16, sym: sym, imm: in.imm, reloc: obj.ARM64ThreadOffsetHigh16})
			e.put(instruction{op: opMOVK, size: 4, d: scratch, sym: sym, imm: in.imm, reloc: obj.ARM64ThreadOffsetLow16})
			if in.m, in.mod, in.imm = scratch, uxtx, 0; inst.Op == doAddress {
				in.op, in.mod = opADD, lsl
			}
			e.put(in)
			return
		}
	}
	if inst.Op == doAddress {
		e.addConstant(in.d, in.n, in.imm)
	} else {
		e.access(in)
	}
}

func (e *emitter) Jump(to native.Label) { e.refer(jump, to) }

func (e *emitter) Trap() { e.put(instruction{op: opUDF}) }

// jumpOn returns the jump that is taken when a test gives cc. It writes the test, unless the jump can do it.
func (e *emitter) jumpOn(test instruction, cc condition) relative {
	var r relative
	switch withZero := test.op == opSUBSi && test.imm == 0; {
	case withZero && cc <= ccNE:
		r = jumpIfZero(test.n, test.size)
	case withZero && (cc == ccGE || cc == ccLT):
		r = jumpIfClear(test.n, 8*int(test.size)-1)
	case test.op == opANDSi && cc <= ccNE && bits.OnesCount64(uint64(test.imm)) == 1:
		r = jumpIfClear(test.n, bits.TrailingZeros64(uint64(test.imm)))
	default:
		e.setFlags(test)
		return jumpIf(cc)
	}
	if cc == ccNE || cc == ccLT {
		return r.negated()
	}
	return r
}

func (e *emitter) Branch(inst *mach.Inst, succs []native.Label, next native.Label) {
	in, _ := e.decode(inst)
	if inst.Op == doSwitch {
		e.emitSwitch(inst, in.n, succs)
		return
	}
	r := e.jumpOn(in, condition(inst.Cond))
	taken, other, negate := e.out.OrderSuccessors(succs, next)
	if negate {
		r = r.negated()
	}
	if e.refer(r, taken); other != next {
		e.Jump(other)
	}
}

func (e *emitter) emitSwitch(inst *mach.Inst, index mach.Reg, succs []native.Label) {
	table, count := e.pool.JumpTable(e.out, e.routine.Source.Tables[inst.Sym], inst.Imm, succs)
	if isImmediate(count) {
		e.put(instruction{op: opSUBSi, size: 8, d: zr, n: index, imm: count})
	} else {
		e.loadConstant(scratch, count)
		e.put(instruction{op: opSUBS, size: 8, d: zr, n: index, m: scratch})
	}
	e.refer(jumpIf(ccHS), succs[0])
	e.refer(labelAddress.into(scratch), table)
	e.put(instruction{op: opLDRS, size: 4, d: scratch2, n: scratch, m: index, mod: uxtx, amount: 2})
	e.put(instruction{op: opADD, size: 8, d: scratch, n: scratch, m: scratch2})
	e.put(instruction{op: opBR, size: 8, n: scratch})
}

func (e *emitter) Begin() {
	e.depth, e.framed, e.linkAt, e.canMerge = 0, false, 0, false
	e.counts, e.helpers = e.counts[:0], e.helpers[:0]
	e.pool.Reset()
}

func (e *emitter) End() {
	e.emitCountPaths()
	e.pool.Write(e.out)
}

func (e *emitter) Assemble(_ *ir.Module, routine *ir.Symbol) error {
	asm := routine.Asm
	return &native.Error{
		File: asm.File, Line: asm.Line, Column: asm.Column,
		Message: "an asm routine is x86-64 code, which " + obj.ARM64.String() + " cannot run; put it under {$IFDEF CPUX86_64}, with Pascal for other targets",
	}
}

func (e *emitter) Start(entry ir.SymID) {
	const framePointer = 29
	e.loadConstant(framePointer, 0)
	e.moveReg(x0+1, x0)
	e.addConstant(x0, sp, 0)
	e.call(entry)
	e.Trap()
}
