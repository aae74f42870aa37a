package arm64

import (
	"blaise/codegen/mach"
	"blaise/codegen/obj"
)

// area is a piece of the stack that starts with saved registers.
type area struct {
	regs mach.RegSet
	// each is the number of bytes for a register, and size that of the whole.
	each uint8
	size int32
}

func areaOf(regs mach.RegSet, each uint8) area {
	return area{regs, each, mach.AlignUp(int32(regs.Len())*int32(each), mach.StackAlign)}
}

// offsetOf returns the distance from the top of the area to one of its registers.
func (a area) offsetOf(r mach.Reg) int32 {
	return int32(a.each)*int32((a.regs&(1<<r-1)).Len()) - a.size
}

// savedArea returns the area that a routine's prologue pushes.
func savedArea(frame *mach.Frame) area {
	regs := frame.Saved
	if frame.HasCalls {
		regs |= 1 << linkReg
	}
	saved := areaOf(regs, 8)
	if frame.Floor > 0 {
		saved.size = frame.Depth
	}
	return saved
}

// maxPush is the most by which any store can move the stack pointer down, and its load move it back.
const maxPush = 240

// SavedBytes puts the registers of a small frame below its slots, so that saving them makes all of it.
func (e *emitter) SavedBytes(frame *mach.Frame) int32 {
	saved := savedArea(frame).size
	total := int64(saved)
	for _, slot := range frame.Slots {
		total += mach.AlignUp(slot.Size, 8) + max(int64(slot.Align)-8, 0)
	}
	if frame.OutgoingSize > 0 || total > maxPush {
		return saved
	}
	frame.Floor = saved
	return 0
}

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

// transfers appends the stores or loads of the area's registers, paired where they can be.
func (a area) transfers(list []instruction, op opcode) []instruction {
	var offset int64
	for r := range a.regs.All {
		if last := len(list) - 1; last >= 0 && list[last].op == op && list[last].d.IsFloat() == r.IsFloat() {
			list[last].op, list[last].a = op+asPair, r
		} else {
			list = append(list, instruction{op: op, size: a.each, d: r, n: sp, imm: offset})
		}
		offset += int64(a.each)
	}
	return list
}

func (e *emitter) push(a area) {
	var buffer [16]instruction
	for i, store := range a.transfers(buffer[:0], opSTR) {
		if i == 0 {
			store.mod, store.imm = preIndexed, -int64(a.size)
		}
		if e.put(store); i == 0 {
			e.describe(e.depth+a.size, e.linkAt)
		}
	}
	if a.regs.Has(linkReg) {
		e.describe(e.depth, a.size-e.depth+a.offsetOf(linkReg))
	}
}

func (e *emitter) pop(a area) {
	var buffer [16]instruction
	loads, linkAt := a.transfers(buffer[:0], opLDR), e.linkAt
	for i := len(loads) - 1; i >= 0; i-- {
		if i == 0 {
			loads[0].mod, loads[0].imm = postIndexed, int64(a.size)
		}
		e.put(loads[i])
	}
	if a.regs.Has(linkReg) {
		linkAt = 0
	}
	e.describe(e.depth-a.size, linkAt)
}

// firstDwarfFloat is the number of v0 in debug information.
const firstDwarfFloat = 64

func (e *emitter) Prologue() {
	frame := e.frame()
	saved := savedArea(frame)
	e.push(saved)
	for r := range frame.Saved.All {
		step := obj.FrameStep{Depth: e.depth, Register: uint8(r), SavedAt: saved.offsetOf(r)}
		if r.IsFloat() {
			step.Register = firstDwarfFloat + uint8(r-v0)
		}
		e.out.FrameStep(step)
	}
	if rest := frame.Depth - saved.size; rest > mach.PageSize {
		e.probe(rest)
	} else {
		e.grow(rest)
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
		e.describe(frame.Depth, savedArea(frame).offsetOf(linkReg))
	default:
		e.describe(frame.Depth, 0)
	}
}

func (e *emitter) Return() {
	if e.framed {
		saved := savedArea(e.frame())
		e.grow(saved.size - e.depth)
		e.pop(saved)
	}
	e.put(instruction{op: opRET})
}
