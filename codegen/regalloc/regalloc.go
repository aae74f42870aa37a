// Package regalloc gives every operand of a mach.Func a register or a slot, for any target.
//
// Virtual registers that phis and two-address instructions relate are first merged into variables.
// A variable starts as one piece. Pieces are taken longest first: each gets a free register, or
// evicts pieces that are used less densely, or is split. A split keeps a piece for each inner loop
// that uses the variable and for each stretch of uses between calls; elsewhere the variable is at
// home, which is its slot or, for a constant, nowhere. A piece that covers one instruction evicts
// anything, so allocation ends.
//
// Calls do not interfere with pieces. A piece that crosses one prefers a preserved register, but may
// be saved and restored round it when that is cheaper than its uses, as it always is for a cold call.
package regalloc

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// Each instruction has three positions: it reads at the first, destroys registers at the second and
// writes at the third.
const (
	readPhase = iota
	clobberPhase
	writePhase
	phases
)

// Allocator holds the buffers of one worker.
type Allocator struct {
	f    *mach.Func
	regs *mach.Registers
	// classes holds the integer registers and then the float ones.
	classes [2]class

	// The budgets are what effort still allows for merging, and for trying long pieces.
	mergeBudget, longBudget int

	blockOf []int32 // by instruction
	// callsBefore sums, by instruction, the frequencies of the calls before it.
	callsBefore    []float64
	afterCall      []bool // by block
	preservingCost float32
	vars           []variable // by virtual register
	ranges         []liveRange
	uses           []use
	pieces         []piece
	liveness       liveness
	occupancy      occupancy
	queue          queue
	used           mach.RegSet
	// acrossCalls holds the registers that some call may have to save.
	acrossCalls mach.RegSet
	rewriting   rewriting
	mover       mover
}

type class struct {
	order []mach.Reg
	all   mach.RegSet
}

// variable is a set of virtual registers that are never live at once. The one that is its own root
// speaks for the set.
type variable struct {
	root   mach.VReg
	ranges mach.Span
	uses   mach.Span
	// pieces holds the pieces that got a register, in Allocator.rewriting.placed.
	pieces mach.Span
	home   mach.Loc
	// copies sums the frequencies of the phi copies that merging did not remove.
	copies  float32
	hint    mach.Reg
	isSplit bool
}

// liveRange is a half-open range of positions.
type liveRange struct{ from, to int32 }

// use is an operand of a variable, read or written.
type use struct {
	inst, operand int32
	freq          float32
	mode          mach.Mode
}

// effort bounds the steps, for each instruction, that any part of the work may take before it
// settles for a cruder result. Only tests change it.
var effort = 48

// New returns an allocator for a register file.
func New(regs *mach.Registers) *Allocator {
	return &Allocator{regs: regs, classes: [2]class{
		{regs.Ints, mach.SetOf(regs.Ints...)},
		{regs.Floats, mach.SetOf(regs.Floats...)},
	}}
}

// Run sets the location of every operand of f, its steps, its spill slots and its saved registers.
func (a *Allocator) Run(f *mach.Func) {
	a.f, a.used, a.acrossCalls = f, 0, 0
	a.occupancy.reset(phases * len(f.Insts))
	a.findRanges()
	a.merge()
	a.collectUses()
	a.assign()
	a.rewrite()
	f.Frame.Saved |= a.used & a.regs.Preserved
}

func (a *Allocator) budget() int {
	const generousTo = 1 << 14
	return effort * (len(a.f.Insts) + generousTo)
}

func (a *Allocator) typeOf(v mach.VReg) ir.Type { return a.f.VRegs[v].Type }

func (a *Allocator) classOf(t ir.Type) *class {
	if t == ir.I64 {
		return &a.classes[0]
	}
	return &a.classes[1]
}

func (a *Allocator) isRemat(v mach.VReg) bool { return a.f.VRegs[v].Remat != ir.Invalid }

// preservedFor returns the registers in which a value of type t survives a call.
func (a *Allocator) preservedFor(t ir.Type) mach.RegSet {
	if mach.SizeOf(t) > 8 {
		return 0
	}
	return a.regs.Preserved
}

// extent returns the positions at which an operand of instruction inst needs its place.
func extent(inst int32, mode mach.Mode) liveRange {
	at := inst * phases
	switch {
	case mode&mach.Late != 0:
		return liveRange{at, at + phases}
	case mode&mach.Def != 0:
		return liveRange{at + writePhase, at + phases}
	case mode&mach.Fixed != 0:
		return liveRange{at, at + clobberPhase}
	}
	return liveRange{at, at + writePhase}
}

// callsWithin sums the frequencies of the calls that destroy registers within r.
func (a *Allocator) callsWithin(r liveRange) float64 {
	return a.callsBefore[(r.to+1)/phases] - a.callsBefore[(r.from+1)/phases]
}

func startOf(b *mach.Block) int32 { return b.Insts.First * phases }

func endOf(b *mach.Block) int32 { return b.Insts.End * phases }
