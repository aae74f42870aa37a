package ir

import (
	"cmp"
	"slices"
)

// Builder makes routines, one at a time, from Start to Finish. The zero Builder is ready, and
// should be reused. It folds constants as it goes. Blocks may be filled in any order, and whatever
// is emitted after a terminator is dropped.
//
// Constants, addresses, slots and blocks come from the embedded Editor.
type Builder struct {
	Editor
	// Site is given to each instruction that is emitted.
	Site SiteID

	current BlockID
	vars    []builderVar
	cfg     CFG
}

// Var is a variable that Finish turns into SSA values.
type Var int32

type builderVar struct {
	typ   Type
	block BlockID // one more than the block at whose end value is current
	value Value
}

// Start begins the body of a routine, in its entry block. Nothing may jump to that block.
func (b *Builder) Start(sym SymID, sig *Signature) {
	b.Reset(sym)
	b.Site, b.vars, b.current = 0, b.vars[:0], b.NewBlock()
	for i, param := range sig.Params {
		b.Emit(Inst{Op: Param, Type: param.Type, Aux: int64(i)})
	}
}

// Finish returns the routine, in reverse postorder. A block left open ends in Unreachable.
func (b *Builder) Finish() *Func {
	b.cfg.Compute(&b.Func)
	b.DropUnreachable(&b.cfg)
	for _, block := range b.cfg.Order {
		if b.current = block; !b.Terminated() {
			b.Unreachable()
		}
	}
	if len(b.vars) > 0 {
		b.cfg.Dominators()
		b.PlacePhis(&b.cfg, len(b.vars))
	}
	return b.Compact(b.cfg.Order)
}

// Param returns parameter number n.
func (b *Builder) Param(n int) Value { return Value(n + 1) }

// TypeOf returns the type of v.
func (b *Builder) TypeOf(v Value) Type { return b.Insts[v].Type }

// Current returns the block that is being filled.
func (b *Builder) Current() BlockID { return b.current }

// SetBlock continues at the end of a block.
func (b *Builder) SetBlock(block BlockID) { b.current = block }

// Terminated reports whether the current block has its terminator.
func (b *Builder) Terminated() bool {
	insts := b.Blocks[b.current].Insts
	return len(insts) > 0 && b.Insts[insts[len(insts)-1]].Op.IsTerminator()
}

// At sets Site to a line relative to an anchor.
func (b *Builder) At(anchor AnchorID, line int32) {
	if site := (Site{Anchor: anchor, Line: line}); b.Site == 0 || b.Sites[b.Site] != site {
		b.Site = SiteID(len(b.Sites))
		b.Sites = append(b.Sites, site)
	}
}

// Emit appends an instruction as it is, but for its Block and Site.
func (b *Builder) Emit(inst Inst) Value {
	b.reopen()
	inst.Site = b.Site
	return b.Append(b.current, b.New(inst))
}

// reopen moves on to an unreachable block if the current one is complete.
func (b *Builder) reopen() {
	if b.Terminated() {
		b.current = b.NewBlock()
	}
}

// NewVar returns a variable, which reads as zero until it is set.
func (b *Builder) NewVar(t Type) Var {
	b.vars = append(b.vars, builderVar{typ: t})
	return Var(len(b.vars) - 1)
}

// Set assigns a variable.
func (b *Builder) Set(variable Var, v Value) {
	b.Emit(Inst{Op: SetVar, Args: [3]Value{v}, Aux: int64(variable)})
	b.vars[variable].block, b.vars[variable].value = b.current+1, v
}

// Get reads a variable.
func (b *Builder) Get(variable Var) Value {
	state := &b.vars[variable]
	if state.block != b.current+1 {
		state.value = b.Emit(Inst{Op: GetVar, Type: state.typ, Aux: int64(variable)})
		state.block = b.current + 1
	}
	return state.value
}

func (b *Builder) pure(inst Inst) Value {
	if v := b.Fold(&inst); v != None {
		return v
	}
	return b.Emit(inst)
}

// Unary emits Neg, Not, Abs, Sqrt, ByteSwap or a count of zeros.
func (b *Builder) Unary(op Op, x Value) Value {
	return b.pure(Inst{Op: op, Type: b.TypeOf(x), Args: [3]Value{x}})
}

// Binary emits arithmetic or a comparison.
func (b *Builder) Binary(op Op, x, y Value) Value {
	t := b.TypeOf(x)
	if op.IsComparison() {
		t = I64
	}
	return b.pure(Inst{Op: op, Type: t, Args: [3]Value{x, y}})
}

// Offset emits x + n.
func (b *Builder) Offset(x Value, n int64) Value { return b.Binary(Add, x, b.Int(n)) }

// Convert emits one of IntToFloat to Bitcast, with a result of type t.
func (b *Builder) Convert(op Op, t Type, x Value) Value {
	if b.TypeOf(x) == t {
		return x
	}
	return b.pure(Inst{Op: op, Type: t, Args: [3]Value{x}})
}

// Extend narrows x to mem, and widens it again. MemFull leaves it alone.
func (b *Builder) Extend(mem Mem, x Value) Value {
	if mem == MemFull {
		return x
	}
	return b.pure(Inst{Op: Extend, Type: I64, Mem: mem, Args: [3]Value{x}})
}

// Select emits a choice between two values that are both computed.
func (b *Builder) Select(condition, then, otherwise Value) Value {
	return b.pure(Inst{Op: Select, Type: b.TypeOf(then), Args: [3]Value{condition, then, otherwise}})
}

// Load reads memory.
func (b *Builder) Load(t Type, mem Mem, address Value, offset int32, alias Alias) Value {
	return b.Emit(Inst{Op: Load, Type: t, Mem: mem, Args: [3]Value{address}, Aux: Access(offset, alias)})
}

// Store writes memory. It returns the instruction, for Flag.
func (b *Builder) Store(mem Mem, address Value, offset int32, v Value, alias Alias) Value {
	return b.Emit(Inst{Op: Store, Mem: mem, Args: [3]Value{address, v}, Aux: Access(offset, alias)})
}

// Flag adds flags to an instruction, and returns it.
func (b *Builder) Flag(v Value, flags Flags) Value {
	if inst := &b.Insts[v]; !inst.Op.IsFloating() {
		inst.Flags |= flags
	}
	return v
}

// Move copies bytes between areas that are the same or disjoint.
func (b *Builder) Move(to, from Value, size int64, alias Alias) {
	if size > 0 {
		b.Emit(Inst{Op: Move, Args: [3]Value{to, from, b.Int(size)}, Aux: Access(0, alias)})
	}
}

// Zero clears bytes.
func (b *Builder) Zero(address Value, size int64, alias Alias) {
	if size > 0 {
		b.Emit(Inst{Op: Zero, Args: [3]Value{address, b.Int(size)}, Aux: Access(0, alias)})
	}
}

// Length emits the length of a string or dynamic array.
func (b *Builder) Length(x Value) Value {
	if b.isNil(x) {
		return x
	}
	return b.Emit(Inst{Op: Length, Type: I64, Args: [3]Value{x}})
}

// Retain adds one to the count of x.
func (b *Builder) Retain(x Value) {
	if !b.isNil(x) {
		b.Emit(Inst{Op: Retain, Args: [3]Value{x}})
	}
}

// Release takes one from the count of x, and calls free at zero. The flags may be Quiet, Silent and NonNil.
func (b *Builder) Release(x Value, free SymID, flags Flags) {
	if !b.isNil(x) {
		b.Emit(Inst{Op: Release, Flags: flags, Args: [3]Value{x}, Aux: int64(free)})
	}
}

func (b *Builder) isNil(x Value) bool {
	n, known := b.IntConst(x)
	return known && n == 0
}

// Intrinsic emits MatchBytes, an atomic operation, Syscall, SpawnThread, SetThreadBlock or
// ReturnAddress. Only atomic operations use mem.
func (b *Builder) Intrinsic(op Op, mem Mem, args ...Value) Value {
	inst := Inst{Op: op, Type: I64, Mem: mem}
	if op == SetThreadBlock {
		inst.Type = Void
	}
	if op.IsVariadic() {
		inst.Args = b.Pooled(args...)
	} else {
		copy(inst.Args[:], args)
	}
	return b.Emit(inst)
}

// Call emits a call and its Result instructions. Its value is the first result. If the callee may
// raise, IfRaised must come next.
func (b *Builder) Call(info CallInfo, callee Value, args ...Value) Value {
	inst := Inst{Op: Call, Args: b.Pooled(callee), Aux: int64(len(b.Calls))}
	b.Pool, b.Calls = append(b.Pool, args...), append(b.Calls, info)
	inst.Args[1] += Value(len(args))
	results := info.Sig.Results
	if len(results) > 0 {
		inst.Type = results[0].Type
	}
	call := b.Emit(inst)
	for n := 1; n < len(results); n++ {
		b.Emit(Inst{Op: Result, Type: results[n].Type, Args: [3]Value{call}, Aux: int64(n)})
	}
	return call
}

// Result returns result number n, from 0, of a call.
func (b *Builder) Result(call Value, n int) Value { return call + Value(n) }

func (b *Builder) terminate(inst Inst, succs ...BlockID) {
	b.Emit(inst)
	for _, succ := range succs {
		b.AddEdge(b.current, succ)
	}
}

// Jump ends the current block.
func (b *Builder) Jump(to BlockID) {
	if !b.Terminated() {
		b.terminate(Inst{Op: Jump}, to)
	}
}

// If ends the current block with a branch on whether condition is not zero.
func (b *Builder) If(condition Value, then, otherwise BlockID) {
	switch n, known := b.IntConst(condition); {
	case known && n == 0:
		b.Jump(otherwise)
	case known || then == otherwise:
		b.Jump(then)
	default:
		b.terminate(Inst{Op: If, Args: [3]Value{condition}}, then, otherwise)
	}
}

// IfRaised ends the block of a call: to raised if it left an exception pending, else to next.
func (b *Builder) IfRaised(call Value, raised, next BlockID) {
	b.terminate(Inst{Op: IfRaised, Args: [3]Value{call}}, raised, next)
}

// Case sends the signed range Low..High to a block.
type Case struct {
	Low, High int64
	Target    BlockID
}

// Switch ends the current block with a choice among disjoint cases, which it reorders.
func (b *Builder) Switch(x Value, otherwise BlockID, cases []Case) {
	slices.SortFunc(cases, func(p, q Case) int { return cmp.Compare(p.Target, q.Target) })
	succs, table := []BlockID{otherwise}, make(SwitchTable, 0, len(cases))
	for _, c := range cases {
		if c.Target == otherwise || c.Low > c.High {
			continue
		}
		if c.Target != succs[len(succs)-1] {
			succs = append(succs, c.Target)
		}
		table = append(table, SwitchCase{c.Low, c.High, int32(len(succs) - 1)})
	}
	slices.SortFunc(table, func(p, q SwitchCase) int { return cmp.Compare(p.Low, q.Low) })
	if n, known := b.IntConst(x); known || len(table) == 0 {
		b.Jump(succs[table.Lookup(n)])
		return
	}
	b.Tables = append(b.Tables, table)
	b.terminate(Inst{Op: Switch, Args: [3]Value{x}, Aux: int64(len(b.Tables) - 1)}, succs...)
}

// Return ends the current block.
func (b *Builder) Return(results ...Value) { b.Emit(Inst{Op: Return, Args: b.Pooled(results...)}) }

// Unwind ends the current block by leaving the routine with an exception pending.
func (b *Builder) Unwind() { b.Emit(Inst{Op: Unwind}) }

// Unreachable ends a block whose end is never reached.
func (b *Builder) Unreachable() { b.Emit(Inst{Op: Unreachable}) }
