package arm64

import (
	"blaise/codegen/mach"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

func (e *emitter) moveReg(dst, src mach.Reg) {
	switch {
	case dst == src:
	case dst.IsFloat():
		e.put(instruction{op: opVORR, size: 1, d: dst, n: src, m: src})
	default:
		e.put(instruction{op: opORR, size: 8, d: dst, n: zr, m: src})
	}
}

// loadConstant sets an integer register, 16 bits at a time over a background of zeros or ones.
func (a *assembler) loadConstant(dst mach.Reg, n int64) {
	size := uint8(8)
	if n>>32 == 0 {
		size = 4
	}
	var zeros, ones uint8
	for shift := uint8(0); shift < 8*size; shift += 16 {
		switch uint16(n >> shift) {
		case 0:
			zeros++
		case 0xFFFF:
			ones++
		}
	}
	needed := size/2 - max(zeros, ones)
	if needed > 1 && isBitmask(n, size) {
		a.put(instruction{op: opORRi, size: size, d: dst, n: zr, imm: n})
		return
	}
	op, background := opMOVZ, uint16(0)
	if ones > zeros {
		op, background = opMOVN, 0xFFFF
	}
	for shift := uint8(0); shift < 8*size; shift += 16 {
		if part := uint16(n >> shift); part != background || needed == 0 && shift == 0 {
			if op == opMOVN {
				part = ^part
			}
			a.put(instruction{op: op, size: size, d: dst, imm: int64(part), amount: shift})
			op = opMOVK
		}
	}
}

// addConstant sets dst to src plus n. Either may be sp. It may destroy scratch.
func (a *assembler) addConstant(dst, src mach.Reg, n int64) {
	op, magnitude := opADDi, n
	if n < 0 {
		op, magnitude = opSUBi, -n
	}
	switch {
	case uint64(magnitude) >= 1<<24:
		a.loadConstant(scratch, n)
		a.put(instruction{op: opADDx, size: 8, d: dst, n: src, m: scratch, mod: uxtx})
	case !isImmediate(magnitude):
		a.put(instruction{op: op, size: 8, d: dst, n: src, imm: magnitude &^ 0xFFF})
		a.put(instruction{op: op, size: 8, d: dst, n: dst, imm: magnitude & 0xFFF})
	case n != 0 || dst != src:
		a.put(instruction{op: op, size: 8, d: dst, n: src, imm: magnitude})
	}
}

// access writes a load or store at any offset. It may destroy scratch.
func (a *assembler) access(in instruction) {
	switch low := in.imm & 0xFFF; {
	case in.mod != atOffset || isOffset(in.imm, in.size):
	case isImmediate(in.imm-low) && isOffset(low, in.size):
		a.addConstant(scratch, in.n, in.imm-low)
		in.n, in.imm = scratch, low
	default:
		a.loadConstant(scratch, in.imm)
		in.m, in.mod, in.imm = scratch, uxtx, 0
	}
	a.merge(in)
}

// atSymbol puts the page of a symbol in via, and has in supply the rest.
func (e *emitter) atSymbol(in instruction, via mach.Reg, sym ir.SymID, page, rest obj.RelocKind) {
	e.put(instruction{op: opADRP, size: 8, d: via, sym: sym, imm: in.imm, reloc: page})
	in.n, in.sym, in.reloc = via, sym, rest
	e.put(in)
}

func (e *emitter) loadAddress(dst mach.Reg, sym ir.SymID, offset int64) {
	if e.routine.Module.Symbols[sym].IsForeign() {
		e.atSymbol(instruction{op: opLDR, size: 8, d: dst}, dst, sym, obj.ARM64GOTPage21, obj.ARM64GOTLow12)
	} else {
		e.atSymbol(instruction{op: opADDi, size: 8, d: dst, imm: offset}, dst, sym, obj.ARM64Page21, obj.ARM64Low12)
	}
}

func (e *emitter) slotAccess(op opcode, r mach.Reg, slot mach.Loc, t ir.Type) {
	e.access(instruction{op: op, size: mach.SizeOf(t), d: r, n: sp, imm: int64(e.frame().Offset(slot.Slot()))})
}

func (e *emitter) Move(dst, src mach.Loc, t ir.Type) {
	e.canMerge = e.canMerge && !e.routine.Plain
	via := vectorScratch
	switch {
	case dst.IsReg():
		via = dst.Reg()
	case src.IsReg():
		via = src.Reg()
	case t == ir.I64:
		via = scratch2
	}
	switch {
	case src.IsReg():
		e.moveReg(via, src.Reg())
	case src.IsSlot():
		e.slotAccess(opLDR, via, src, t)
	default:
		e.rematerialise(via, &e.routine.Func.VRegs[src.VReg()])
	}
	if dst.IsSlot() {
		e.slotAccess(opSTR, via, dst, t)
	}
}

// everyByte repeats a byte that multiplies it.
const everyByte = 0x0101010101010101

func (e *emitter) rematerialise(dst mach.Reg, info *mach.VRegInfo) {
	size, n := mach.SizeOf(info.Type), info.Value
	_, isShort := shortFloat(n, size)
	switch {
	case info.Remat == ir.SlotAddr:
		e.addConstant(dst, sp, int64(e.frame().SlotOffset(info)))
	case info.Remat == ir.Addr:
		e.loadAddress(dst, ir.SymID(n), int64(info.Offset))
	case info.Type == ir.I64:
		e.loadConstant(dst, n)
	case n == n&0xFF*everyByte:
		e.put(instruction{op: opVMOVI, size: 1, d: dst, imm: n & 0xFF})
	case info.Type.IsVector():
		e.refer(loadVector.into(dst), e.pool.Label(e.out, n, true))
	case isShort:
		e.put(instruction{op: opFMOVi, size: size, d: dst, imm: n})
	default:
		e.refer(loadDouble.into(dst), e.pool.Label(e.out, n, false))
	}
}

func (e *emitter) Swap(a, b mach.Reg) {
	via := scratch
	if a.IsFloat() {
		via = vectorScratch
	}
	e.moveReg(via, a)
	e.moveReg(a, b)
	e.moveReg(b, via)
}
