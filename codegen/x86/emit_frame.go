package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/obj"
)

const returnAddressSize = 8

func (e *emitter) SavedBytes(frame *mach.Frame) int32 {
	first, rest := pushed(frame)
	return returnAddressSize + 8*int32((first|rest).Len())
}

// pushed returns the registers that the prologue saves. gdb steps past a routine's heading, to
// where its parameters are in place, only if it starts by making rbp a frame pointer.
func pushed(frame *mach.Frame) (first, rest mach.RegSet) {
	if frame.ForDebugger {
		first = mach.SetOf(rbp)
	}
	return first, frame.Saved &^ first
}

func (e *emitter) setDepth(depth int32) {
	if depth != e.depth {
		e.depth = depth
		e.out.FrameStep(obj.FrameStep{Depth: depth})
	}
}

// grow moves the stack pointer down, or with a negative size up.
func (e *emitter) grow(size int32) {
	if size > 0 {
		e.op2(opSUB, 8, reg(rsp), imm(int64(size)))
	} else if size < 0 {
		e.op2(opADD, 8, reg(rsp), imm(int64(-size)))
	}
	e.setDepth(e.depth + size)
}

func (e *emitter) pushPreserved(r mach.Reg) {
	e.op1(opPUSH, 8, reg(r))
	e.depth += 8
	e.out.FrameStep(obj.FrameStep{Depth: e.depth, Register: dwarfNumbers[r], SavedAt: -e.depth})
}

func (e *emitter) popAll(regs mach.RegSet) {
	for r := range regs.Backward {
		e.op1(opPOP, 8, reg(r))
		e.setDepth(e.depth - 8)
	}
}

func (e *emitter) Prologue() {
	frame := e.frame()
	first, rest := pushed(frame)
	if first != 0 {
		e.pushPreserved(rbp)
		e.op2(opMOV, 8, reg(rbp), reg(rsp))
	}
	for r := range rest.All {
		e.pushPreserved(r)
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
	again, pages := e.out.NewLabel(), size/mach.PageSize
	e.loadConstant(reg(r11), int64(pages))
	e.out.Bind(again)
	e.op2(opSUB, 8, reg(rsp), imm(mach.PageSize))
	e.op2(opTEST, 8, at(rsp, 0), reg(rsp))
	e.op1(opDEC, 4, reg(r11))
	e.jumpIf(ccNE, again)
	e.setDepth(e.depth + pages*mach.PageSize)
	e.grow(size % mach.PageSize)
}

func (e *emitter) Resume(framed bool) {
	e.flags = flags{}
	if e.framed = framed; framed {
		e.setDepth(e.frame().Depth)
	} else {
		e.setDepth(returnAddressSize)
	}
}

func (e *emitter) Return() {
	if e.framed {
		e.grow(-e.frame().Size)
		first, rest := pushed(e.frame())
		e.popAll(rest)
		e.popAll(first)
	}
	e.op0(opRET, 0)
}
