// Package obj is machine code and data between a native back end and the linker, and the object
// file that holds them.
package obj

import "blaise/compiler/ir"

// Code is one encoded routine. Its jump tables and constants are inside Bytes, after the instructions.
type Code struct {
	Bytes  []byte
	Relocs []Reloc
	// Align is what the first byte's address must be a multiple of; 0 means 16.
	Align int32
	// Lines is sorted by offset. It covers every call, and under -g every statement.
	Lines []Line
	// Frame lists the changes to the frame, for debuggers and profilers.
	Frame []FrameStep
	// SlotOffsets gives each ir.Slot's offset from the canonical frame address, under -g.
	SlotOffsets []int32
}

// RelocKind says how an address is written into code or data.
type RelocKind uint8

// In the comments S is the target's address, A the addend and P the address of the patched bytes.
const (
	Absolute64 RelocKind = iota // S + A

	X86Relative32     // S + A - P
	X86Call32         // the same, through a stub for a foreign symbol
	X86GOT32          // the same for the cell that holds a foreign symbol's address
	X86ThreadOffset32 // a thread variable's offset in the thread block, plus A
	// X86LockPrefix has no target. It is the idle prefix 0x3E of a count update, which the linker
	// turns into LOCK if the program can start a thread.
	X86LockPrefix

	ARM64Call26
	ARM64Page21
	ARM64Low12
	ARM64GOTPage21
	ARM64GOTLow12
	ARM64ThreadOffsetHigh16 // for MOVZ with a shift of 16
	ARM64ThreadOffsetLow16  // for MOVK
	// ARM64ThreadedBranch has no target. It starts a plain count update, and the linker turns it into a
	// branch to P + A if the program can start a thread.
	ARM64ThreadedBranch

	// Absolute32 is S + A, for offsets between debug sections.
	Absolute32

	relocKindCount
)

// Relative32 is S + A - P in data, on either architecture.
const Relative32 = X86Relative32

// Width returns the number of bytes that the linker patches.
func (k RelocKind) Width() uint32 {
	switch k {
	case Absolute64:
		return 8
	case X86LockPrefix:
		return 1
	}
	return 4
}

// HasTarget reports whether a Reloc of kind k names a symbol.
func (k RelocKind) HasTarget() bool { return k != X86LockPrefix && k != ARM64ThreadedBranch }

// Reloc is a place that the linker patches.
type Reloc struct {
	Offset uint32
	Kind   RelocKind
	Target ir.SymID
	Addend int64
}

// Line says that the code from Offset on comes from a site of the routine's ir.Func.
type Line struct {
	Offset uint32
	Site   ir.SiteID
}

// FrameStep says that from Offset on, the canonical frame address is the stack pointer plus Depth
// and, unless SavedAt is 0, the caller's DWARF register Register is at that address plus SavedAt.
// A Register other than 0 with no SavedAt holds the caller's value again.
type FrameStep struct {
	Offset   uint32
	Depth    int32
	Register uint8
	SavedAt  int32
}
