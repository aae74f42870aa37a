package mach

import "blaise/compiler/ir"

// SlotID indexes Frame.Slots, which starts with the IR's slots, or names an area of arguments.
type SlotID int32

// The areas for arguments that do not fit in registers.
const (
	Outgoing SlotID = -1
	Incoming SlotID = -2
)

const (
	// StackAlign is the alignment of the stack pointer at a call, and the most that a slot gets.
	StackAlign = 16
	// PageSize is the least size of the guard below a stack. Larger frames are probed.
	PageSize = 4096
	// MaxFrame keeps every offset in a frame within 32 bits.
	MaxFrame = 1<<31 - 1<<16
	// smallSlot is the size up to which slots go near the stack pointer, for short offsets.
	smallSlot = 16
)

// Frame is a routine's piece of the stack. Upwards from the stack pointer it holds outgoing
// arguments, small slots, large slots, and then saved registers and the return address.
type Frame struct {
	Slots        []ir.Slot
	OutgoingSize int32
	HasCalls     bool
	// ForDebugger asks for a prologue that a debugger recognises.
	ForDebugger bool
	// Saved are the preserved registers that the routine changes.
	Saved RegSet
	// Floor is the room that a target keeps at the stack pointer, if there are no outgoing arguments.
	Floor int32

	// Size is the distance from the stack pointer to the saved registers, and Depth the distance to
	// the canonical frame address, where incoming arguments start. Arrange sets them.
	Size, Depth int32
	offsets     []int32
}

// NewSlot adds a slot.
func (fr *Frame) NewSlot(size int64, align int32) SlotID {
	fr.Slots = append(fr.Slots, ir.Slot{Size: size, Align: align})
	return SlotID(len(fr.Slots) - 1)
}

// Arrange places the slots below savedBytes of registers and return address. It reports whether
// they fit in MaxFrame.
func (fr *Frame) Arrange(regs *Registers, savedBytes int32) bool {
	fr.offsets = Zeroed(fr.offsets, len(fr.Slots))
	size, frameAlign := int64(max(fr.OutgoingSize, fr.Floor)), int64(8)
	for _, small := range [...]bool{true, false} {
		// Spill slots were added last, and are the busiest.
		for i := len(fr.Slots) - 1; i >= 0; i-- {
			if slot := fr.Slots[i]; (slot.Size <= smallSlot) == small && slot.Size > 0 {
				align := min(max(int64(slot.Align), 1), StackAlign)
				size = AlignUp(size, align)
				fr.offsets[i] = int32(size)
				size += slot.Size
				frameAlign = max(frameAlign, align)
			}
		}
	}
	if fr.HasCalls || regs.AlignedStack {
		frameAlign = StackAlign
	}
	depth := AlignUp(size+int64(savedBytes), frameAlign)
	fr.Depth, fr.Size = int32(depth), int32(depth)-savedBytes
	return depth <= MaxFrame
}

// Offset returns the distance from the stack pointer to a slot.
func (fr *Frame) Offset(slot SlotID) int32 {
	switch slot {
	case Outgoing:
		return 0
	case Incoming:
		return fr.Depth
	}
	return fr.offsets[slot]
}

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp[T int | int32 | int64](n, align T) T { return (n + align - 1) &^ (align - 1) }

// SizeOf returns the number of bytes in a value of type t.
func SizeOf(t ir.Type) uint8 { return uint8(ir.MemFull.Size(t)) }

// Width returns the number of bytes that an integer takes in memory.
func Width(m ir.Mem) uint8 { return uint8(m.Size(ir.I64)) }
