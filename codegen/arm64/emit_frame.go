package arm64

import (
	"blaise/codegen/mach"
	"blaise/codegen/obj"
)

// savedBy returns the registers that a frame holds.
func savedBy(frame *mach.Frame) mach.RegSet {
	if frame.HasCalls {
		return frame.Saved | 1<<linkReg
	}
	return frame.Saved
}

func areaSize(regs mach.RegSet, size uint8) int32 {
	return mach.AlignUp(int32(regs.Len())*int32(size), mach.StackAlign)
}

// savedAt returns the distance from the top of the area that push makes to one of its registers.
func savedAt(regs mach.RegSet, r mach.Reg) int32 {
	return 8*int32((regs&(1<<r-1)).Len()) - areaSize(regs, 8)
}

func (e *emitter) SavedBytes(frame *mach.Frame) int32 { return areaSize(savedBy(frame), 8) }

// describe tells debuggers the frame's depth, and where the return address is.
func (e *emitter) describe(depth, linkAt int32) {
	step := obj.FrameStep{Depth: depth}
	if linkAt != e.linkAt {
		step.Register, step.SavedAt = uint8(linkReg), linkAt
	} else if depth == e.depth {
		return
	}
	e.depth, e.linkAt, e.canMerge = depth, linkAt, false
	e.out.FrameStep(step)
}

// grow moves the stack pointer down, or with a negative size up.
func (e *emitter) grow(size int32) {
	e.addConstant(sp, sp, -int64(size))
	e.describe(e.depth+size, e.linkAt)
}

// transfers returns the stores or loads, paired where they can be, of registers in order from the stack pointer.
func transfers(list []instruction, op opcode, regs mach.RegSet, size uint8) []instruction {
	var offset int64
	for r := range regs.All {
		if last := len(list) - 1; last >= 0 && list[last].op == op && list[last].d.IsFloat() == r.IsFloat() {
			list[last].op, list[last].a = op+asPair, r
		} else {
			list = append(list, instruction{op: op, size: size, d: r, n: sp, imm: offset})
		}
		offset += int64(size)
	}
	return list
}

// push saves size bytes of each register, in a new area of the stack.
func (e *emitter) push(regs mach.RegSet, size uint8) {
	var buffer [16]instruction
	for i, store := range transfers(buffer[:0], opSTR, regs, size) {
		if i == 0 {
			store.mod, store.imm = preIndexed, -int64(areaSize(regs, size))
		}
		if e.put(store); i == 0 {
			e.describe(e.depth+areaSize(regs, size), e.linkAt)
		}
	}
	if regs.Has(linkReg) {
		e.describe(e.depth, areaSize(regs, size)-e.depth+savedAt(regs, linkReg))
	}
}

func (e *emitter) pop(regs mach.RegSet, size uint8) {
	var buffer [16]instruction
	loads, linkAt := transfers(buffer[:0], opLDR, regs, size), e.linkAt
	for i := len(loads) - 1; i >= 0; i-- {
		if i == 0 {
			loads[0].mod, loads[0].imm = postIndexed, int64(areaSize(regs, size))
		}
		e.put(loads[i])
	}
	if regs.Has(linkReg) {
		linkAt = 0
	}
	e.describe(e.depth-areaSize(regs, size), linkAt)
}

// firstDwarfFloat is the number of v0 in debug information.
const firstDwarfFloat = 64

func (e *emitter) Prologue() {
	frame := e.frame()
	saved := savedBy(frame)
	e.push(saved, 8)
	for r := range frame.Saved.All {
		step := obj.FrameStep{Depth: e.depth, Register: uint8(r), SavedAt: savedAt(saved, r)}
		if r.IsFloat() {
			step.Register = firstDwarfFloat + uint8(r-v0)
		}
		e.out.FrameStep(step)
	}
	if frame.Size > mach.PageSize {
		e.probe(frame.Size)
	} else {
		e.grow(frame.Size)
	}
	e.framed = true
}

// probe grows the stack a page at a time, so that an overflow cannot step over the guard.
func (e *emitter) probe(size int32) {
	pages := size / mach.PageSize
	e.repeat(scratch, int64(pages), func() {
		e.addConstant(sp, sp, -mach.PageSize)
		e.put(instruction{op: opLDR, size: 8, d: zr, n: sp})
	})
	e.describe(e.depth+pages*mach.PageSize, e.linkAt)
	e.grow(size % mach.PageSize)
}

// repeat writes a loop that runs its body count times, which is at least once.
func (e *emitter) repeat(counter mach.Reg, count int64, body func()) {
	e.loadConstant(counter, count)
	again := e.newLabelHere()
	body()
	e.addConstant(counter, counter, -1)
	e.refer(jumpIfZero(counter, 8).negated(), again)
}

func (e *emitter) Resume(framed bool) {
	e.framed, e.canMerge = framed, false
	switch frame := e.frame(); {
	case !framed:
		e.describe(0, 0)
	case frame.HasCalls:
		e.describe(frame.Depth, savedAt(savedBy(frame), linkReg))
	default:
		e.describe(frame.Depth, 0)
	}
}

func (e *emitter) Return() {
	if e.framed {
		e.grow(-e.frame().Size)
		e.pop(savedBy(e.frame()), 8)
	}
	e.put(instruction{op: opRET})
}
