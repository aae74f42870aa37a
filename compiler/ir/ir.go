// Package ir is the SSA form that lowering builds, the optimiser rewrites and every back end reads.
//
// It knows nothing of the language. All integers, Booleans and addresses are 64 bits wide: narrow
// types exist only in memory (Mem) and as explicit Extend instructions.
package ir

import "sort"

// Type is the machine type of a value.
type Type uint8

// The machine types. Only the vectoriser makes vectors, and only for native targets.
const (
	Void Type = iota
	I64
	F32
	F64
	I8x16
	I16x8
	I32x4
	I64x2
	F32x4
	F64x2
)

// Mem is the width and signedness of an integer in memory, or of an Extend.
type Mem uint8

// MemFull means the value's own Type: 64-bit integers, floats and vectors.
const (
	MemFull Mem = iota
	MemI8
	MemU8
	MemI16
	MemU16
	MemI32
	MemU32
)

// IsFloat reports whether t is a scalar float.
func (t Type) IsFloat() bool { return t == F32 || t == F64 }

// IsVector reports whether t is a 128-bit vector.
func (t Type) IsVector() bool { return t >= I8x16 }

// Size returns the bytes that a value of type t takes in memory, when stored as m.
func (m Mem) Size(t Type) int64 {
	switch {
	case m != MemFull:
		return 1 << ((m - 1) / 2)
	case t == F32:
		return 4
	case t.IsVector():
		return 16
	}
	return 8
}

// IsSigned reports whether m is a narrow signed integer.
func (m Mem) IsSigned() bool { return m&1 != 0 }

// Extend returns the low bits of n, extended as m says.
func (m Mem) Extend(n int64) int64 {
	shift := 64 - 8*m.Size(I64)
	if m.IsSigned() {
		return n << shift >> shift
	}
	return int64(uint64(n) << shift >> shift)
}

// Value indexes Func.Insts.
type Value int32

// None is the absent value; Func.Insts[0] is unused.
const None Value = 0

// BlockID indexes Func.Blocks. Block 0 is the entry and has no predecessors.
type BlockID int32

// Flags qualify an instruction.
type Flags uint8

const (
	// NonNil says that the pointer operand of Retain, Release or Length is not nil, or on any
	// other instruction that its result is not zero.
	NonNil Flags = 1 << iota
	// Volatile forbids moving, merging or removing a Load, Store, Retain or Release.
	Volatile
	// Quiet says that a Release runs no user code: it can only free strings and plain arrays.
	Quiet
	// Silent says that a Release runs no user code, though it may free objects.
	Silent
	// FitsU32 and FitsI32 pass the optimiser's ranges to back ends. Only finished routines have them,
	// and the text form leaves them out.
	FitsU32
	FitsI32
)

// Inst is one instruction. It holds no pointers, so the collector never scans a routine's body.
type Inst struct {
	Op    Op
	Type  Type
	Mem   Mem
	Flags Flags
	Block BlockID
	// Args are the operands. A variadic Op keeps {start, count} into Func.Pool here instead;
	// Func.Args hides the difference.
	Args [3]Value
	Site SiteID
	// Aux is described beside each Op.
	Aux int64
}

// MayDestroy reports whether a Release may run a destructor.
func (i *Inst) MayDestroy() bool { return i.Flags&(Quiet|Silent) == 0 }

// Block is a basic block: phis first, exactly one terminator last.
type Block struct {
	Insts []Value
	// Preds is in the order of each phi's arguments. A block appears once per edge.
	Preds []BlockID
	Succs []BlockID
	// Cold blocks are laid out last, and their calls do not cost the hot path any register.
	Cold bool
}

// Slot is a piece of the stack frame. Its contents start undefined.
type Slot struct {
	Size  int64
	Align int32
}

// SiteID indexes Func.Sites; 0 is "no position".
type SiteID int32

// Site is a source position. The line is relative to its routine's, which the linker supplies, so
// that code inlined from another unit stays valid when lines are added above it.
type Site struct {
	Anchor AnchorID
	Line   int32
	// Caller is the call that this code was inlined into, or 0.
	Caller SiteID
}

// Func is the body of a routine.
type Func struct {
	Sym    SymID
	Insts  []Inst
	Blocks []Block
	Pool   []Value
	Slots  []Slot
	Sites  []Site
	Calls  []CallInfo
	Tables []SwitchTable
	// Vars describes the source variables; it is filled only for -g.
	Vars []DebugVar
}

// CallInfo is what a Call needs beyond its operands.
type CallInfo struct {
	Sig *Signature
	// Likely lists routines that an indirect call probably reaches, for guarded inlining.
	Likely []SymID
}

// SwitchTable holds the sorted, disjoint, signed ranges of a Switch.
type SwitchTable []SwitchCase

// SwitchCase sends Low..High to the block's successor number Succ.
type SwitchCase struct {
	Low, High int64
	Succ      int32
}

// Args returns the operands of v as a slice that may be written through. It is valid until the
// next instruction is added.
func (f *Func) Args(v Value) []Value {
	inst := &f.Insts[v]
	if count := opTable[inst.Op].args; count != variadic {
		return inst.Args[:count]
	}
	return f.Pool[inst.Args[0] : inst.Args[0]+inst.Args[1]]
}

// Terminator returns the last instruction of b.
func (f *Func) Terminator(b BlockID) Value {
	insts := f.Blocks[b].Insts
	return insts[len(insts)-1]
}

// IntConst returns the value of v if it is an integer constant.
func (f *Func) IntConst(v Value) (int64, bool) {
	inst := &f.Insts[v]
	return inst.Aux, inst.Op == Const && inst.Type == I64
}

// Callee returns the routine that a Call names, or 0 if it is indirect.
func (f *Func) Callee(call Value) SymID {
	if callee := &f.Insts[f.Pool[f.Insts[call].Args[0]]]; callee.Op == Addr {
		return SymID(callee.Aux)
	}
	return 0
}

// Phis returns the phis at the head of b.
func (f *Func) Phis(b BlockID) []Value {
	insts := f.Blocks[b].Insts
	count := 0
	for count < len(insts) && f.Insts[insts[count]].Op == Phi {
		count++
	}
	return insts[:count]
}

// Lookup returns the successor number that a Switch takes for n.
func (t SwitchTable) Lookup(n int64) int32 {
	at := sort.Search(len(t), func(i int) bool { return t[i].High >= n })
	if at < len(t) && t[at].Low <= n {
		return t[at].Succ
	}
	return 0
}
