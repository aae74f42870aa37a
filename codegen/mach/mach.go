// Package mach is the machine-level form of a routine that native targets share: instructions over
// virtual registers, in blocks that are already in their final order.
//
// A Selector builds it from the IR, package regalloc gives every operand a place, and a target
// expands each instruction into real ones. An Inst may stand for several of those, so condition
// flags never live from one Inst to the next, and moves may be put between any two.
package mach

import (
	"math/bits"

	"blaise/compiler/ir"
)

// Reg is a physical register: integer registers count from 0, and the others from FirstFloat.
type Reg uint8

// The bounds of Reg.
const (
	FirstFloat Reg = 32
	RegCount       = 64
	NoReg      Reg = 255
)

// IsFloat reports whether r holds floats and vectors.
func (r Reg) IsFloat() bool { return r >= FirstFloat }

// RegSet is a set of physical registers.
type RegSet uint64

// IntRegs is every integer register.
const IntRegs RegSet = 1<<FirstFloat - 1

// SetOf returns the set of regs.
func SetOf(regs ...Reg) (set RegSet) {
	for _, r := range regs {
		set |= 1 << r
	}
	return set
}

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s>>r&1 != 0 }

// Len returns the number of registers in s.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// All yields the registers of s in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0; s &= s - 1 {
		if !yield(Reg(bits.TrailingZeros64(uint64(s)))) {
			return
		}
	}
}

// Backward yields the registers of s in descending order.
func (s RegSet) Backward(yield func(Reg) bool) {
	for s != 0 {
		r := Reg(bits.Len64(uint64(s)) - 1)
		if s &^= 1 << r; !yield(r) {
			return
		}
	}
}

// Registers describes a target's register file.
type Registers struct {
	// Ints and Floats are the registers to allocate, the most preferred first.
	Ints, Floats []Reg
	// Preserved are the registers that a call leaves alone. Only the low 64 bits of a float one count.
	Preserved RegSet
	// Thread points at the thread block, and is never allocated.
	Thread Reg
	// AlignedStack says that the stack pointer is always a multiple of StackAlign, and not just at calls.
	AlignedStack bool
}

// VReg indexes Func.VRegs; 0 is none. Each has one definition, or none if it is rematerialised.
type VReg int32

// VRegInfo describes a virtual register.
type VRegInfo struct {
	Type ir.Type
	// Remat is ir.Const, ir.Addr or ir.SlotAddr for a value that is made afresh from Value
	// wherever it is not in a register.
	Remat ir.Op
	// Offset is added to an address. It is 0 for a foreign symbol.
	Offset int32
	Value  int64
}

// Loc is where a value is: in a register, in a slot of the frame, or nowhere, being rematerialised.
type Loc int32

const (
	locReg = iota + 1
	locSlot
	locRemat
	locKindBits = 2
	locKindMask = 1<<locKindBits - 1
)

// InReg is the location of a value in r.
func InReg(r Reg) Loc { return Loc(r)<<locKindBits | locReg }

// InSlot is the location of a value in a slot.
func InSlot(slot SlotID) Loc { return Loc(slot)<<locKindBits | locSlot }

// Rematerialised is the location of v when it has to be made afresh.
func Rematerialised(v VReg) Loc { return Loc(v)<<locKindBits | locRemat }

// IsReg reports whether l came from InReg.
func (l Loc) IsReg() bool { return l&locKindMask == locReg }

// IsSlot reports whether l came from InSlot.
func (l Loc) IsSlot() bool { return l&locKindMask == locSlot }

// IsRemat reports whether l came from Rematerialised.
func (l Loc) IsRemat() bool { return l&locKindMask == locRemat }

// Reg undoes InReg.
func (l Loc) Reg() Reg { return Reg(l >> locKindBits) }

// Slot undoes InSlot.
func (l Loc) Slot() SlotID { return SlotID(l >> locKindBits) }

// VReg undoes Rematerialised.
func (l Loc) VReg() VReg { return VReg(l >> locKindBits) }

// Mode says how an instruction uses an operand. The zero Mode reads a register, before any result
// is written.
type Mode uint8

// The modes, which combine.
const (
	// Def writes the operand.
	Def Mode = 1 << iota
	// Late keeps a read operand apart from the results. With Def it is a temporary or an early
	// result, kept apart from everything that is read.
	Late
	// Memory accepts a slot or a rematerialised ir.Const instead of a register.
	Memory
	// Tied asks for, but does not promise, the register of the first operand, which is a result.
	Tied
	// Fixed puts the operand in Operand.Fixed, which the instruction is taken to destroy.
	Fixed
)

// Operand is a virtual register in an instruction.
type Operand struct {
	V VReg
	// Loc is set by the allocator.
	Loc   Loc
	Mode  Mode
	Fixed Reg
	// Role is the target's own label for the operand.
	Role uint8
}

// Op is an operation. Targets number theirs from FirstTargetOp.
type Op uint8

// The operations that every target has.
const (
	// Label starts each block, and emits nothing.
	Label Op = iota
	// Entry defines the parameters that arrive in registers, and emits nothing.
	Entry
	// Copy moves its second operand to its first.
	Copy
	Jump
	Return
	// Trap ends a block whose end is never reached.
	Trap
	FirstTargetOp
)

// Effect is what the allocator must know of an instruction beyond its operands.
type Effect uint8

const (
	// Calls destroys every register that is not preserved. All its operands must be Fixed.
	Calls Effect = 1 + iota
	// SavesLive makes a call on a rare path of its own. The allocator sets Inst.Regs to the
	// registers that the path must save.
	SavesLive
	// UsesFrame addresses a slot directly.
	UsesFrame
)

// Inst is an instruction. Only the target gives a meaning to the fields from Code on.
type Inst struct {
	Op     Op
	Effect Effect
	// Count operands start at Func.Operands[First].
	Count uint8
	First int32
	Site  ir.SiteID
	// Regs are the registers that the instruction destroys; but see SavesLive.
	Regs RegSet

	Code                    uint16
	Size, Cond, Form, Scale uint8
	Sym, Disp               int32
	Imm                     int64
}

// Block is a basic block. Its first instruction is a Label and its last a terminator.
type Block struct {
	Source ir.BlockID
	Insts  Span
	// Succs are in Func.Edges, in the order of the IR's.
	Succs Span
	// FirstPred starts a chain through Edge.NextPred, which ends at NoEdge.
	FirstPred int32
	// Loop is the innermost loop, or 0.
	Loop int32
	// Freq estimates how often the block runs for each call of the routine.
	Freq float32
	Cold bool
	// Steps is set by the allocator, and leaves out the Label and the terminator.
	Steps Span
}

// Span is a range of indexes.
type Span struct{ First, End int32 }

// Len returns the number of indexes in s.
func (s Span) Len() int32 { return s.End - s.First }

// NoEdge ends a chain of edges.
const NoEdge = -1

// Edge is a way from one block to another.
type Edge struct {
	From, To int32
	NextPred int32
	// Copies, in Func.Copies, stand for the phis of To.
	Copies Span
	// Steps is set by the allocator.
	Steps Span
}

// PhiCopy is one of an edge's simultaneous copies.
type PhiCopy struct{ Dst, Src VReg }

// Loop is a run of hot blocks that starts with its header. Loop 0 is the whole routine.
type Loop struct {
	Blocks Span
	Parent int32
	// Entries is how often the loop is entered, on the scale of Block.Freq.
	Entries  float32
	HasInner bool
}

// Step is an element of the allocated code: an index into Func.Insts, MoveStep or SwapStep.
type Step struct {
	Inst     int32
	Dst, Src Loc
	Type     ir.Type
}

// The steps that the allocator adds.
const (
	// MoveStep copies between any two locations.
	MoveStep = -1
	// SwapStep exchanges two registers of one kind.
	SwapStep = -2
)

// Func is a routine. Its slices are reused from one routine to the next.
type Func struct {
	Blocks   []Block
	Edges    []Edge
	Loops    []Loop
	Insts    []Inst
	Operands []Operand
	Copies   []PhiCopy
	VRegs    []VRegInfo
	Steps    []Step
	Frame    Frame
}

// OperandsOf returns the operands of inst.
func (f *Func) OperandsOf(inst *Inst) []Operand {
	return f.Operands[inst.First : inst.First+int32(inst.Count)]
}

// SuccsOf returns the edges that leave b.
func (f *Func) SuccsOf(b *Block) []Edge { return f.Edges[b.Succs.First:b.Succs.End] }

// CopiesOf returns the copies on e.
func (f *Func) CopiesOf(e *Edge) []PhiCopy { return f.Copies[e.Copies.First:e.Copies.End] }

// Zeroed returns n zero elements, in the memory of buffer if they fit.
func Zeroed[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+n/2)
	}
	buffer = buffer[:n]
	clear(buffer)
	return buffer
}
