package ir

import (
	"math"
	"slices"
)

// Editor holds one routine at a time in buffers that it reuses, and interns its floating values.
// An instruction is deleted by making it Invalid, and replaced by making it a Copy; Compact drops
// both. The zero Editor is ready for Reset or Open.
type Editor struct {
	Func

	floats     []Value // open-addressed
	floatCount int
	values     arena[Value]
	edges      arena[BlockID]
	ssa        phiPlacer
	renumber   renumbering
}

// arena carves small slices from a slab, which is recycled for each routine.
type arena[T any] struct {
	slab []T
	used int
}

func (a *arena[T]) carve(capacity int) []T {
	if a.used+capacity > len(a.slab) {
		a.slab, a.used = make([]T, max(2*len(a.slab), capacity, 1024)), 0
	}
	a.used += capacity
	return a.slab[a.used-capacity : a.used-capacity : a.used]
}

func (a *arena[T]) push(list []T, item T, atLeast int) []T {
	if len(list) == cap(list) {
		list = append(a.carve(max(2*len(list), atLeast)), list...)
	}
	return append(list, item)
}

// Zeroed returns n zeros, in the memory of buffer if there is room.
func Zeroed[T any](buffer []T, n int) []T {
	if n > cap(buffer) {
		return make([]T, n, n+n/2)
	}
	clear(buffer[:n])
	return buffer[:n]
}

// WithRoom doubles a full buffer. Append alone would grow a large one by quarters, and so copy it five times over.
func WithRoom[T any](buffer []T) []T {
	if len(buffer) == cap(buffer) {
		return slices.Grow(buffer, len(buffer))
	}
	return buffer
}

// Reset starts an empty routine, with no blocks.
func (e *Editor) Reset(sym SymID) {
	e.Func = Func{
		Sym: sym, Insts: append(e.Insts[:0], Inst{}), Sites: append(e.Sites[:0], Site{}),
		Blocks: e.Blocks[:0], Pool: e.Pool[:0], Slots: e.Slots[:0], Calls: e.Calls[:0], Tables: e.Tables[:0],
	}
	e.floats, e.floatCount = Zeroed(e.floats, 64), 0
	e.values.used, e.edges.used = 0, 0
}

// Open starts from a copy of f, which is left as it is.
func (e *Editor) Open(f *Func) {
	e.Reset(f.Sym)
	e.Insts = append(e.Insts[:0], f.Insts...)
	e.Blocks = slices.Grow(e.Blocks, len(f.Blocks))
	e.Sites = append(e.Sites, f.Sites[min(1, len(f.Sites)):]...)
	e.Pool = append(e.Pool, f.Pool...)
	e.Slots = append(e.Slots, f.Slots...)
	e.Calls = append(e.Calls, f.Calls...)
	e.Tables = append(e.Tables, f.Tables...)
	e.Vars = f.Vars
	for i := range f.Blocks {
		block := &f.Blocks[i]
		e.Blocks = append(e.Blocks, Block{e.ValueList(block.Insts), e.BlockList(block.Preds), e.BlockList(block.Succs), block.Cold})
	}
	for v := range e.Insts {
		if inst := &e.Insts[v]; inst.Op.IsFloating() {
			if cell := e.floatCell(inst.Op, inst.Type, inst.Aux); *cell == None {
				e.intern(cell, Value(v))
			}
		}
	}
}

// ValueList returns a copy of list that lasts as long as the current routine.
func (e *Editor) ValueList(list []Value) []Value { return append(e.values.carve(len(list)), list...) }

// BlockList returns a copy of list that lasts as long as the current routine.
func (e *Editor) BlockList(list []BlockID) []BlockID {
	return append(e.edges.carve(len(list)), list...)
}

// New adds an instruction, but does not put it in a block's list.
func (e *Editor) New(inst Inst) Value {
	e.Insts = append(WithRoom(e.Insts), inst)
	return Value(len(e.Insts) - 1)
}

// Pooled returns the Args of a variadic instruction with these operands.
func (e *Editor) Pooled(args ...Value) [3]Value {
	e.Pool = append(e.Pool, args...)
	return [3]Value{Value(len(e.Pool) - len(args)), Value(len(args))}
}

// NewPhi adds a phi with no arguments set at the head of b.
func (e *Editor) NewPhi(b BlockID, t Type) Value {
	count := len(e.Blocks[b].Preds)
	phi := e.New(Inst{Op: Phi, Type: t, Args: [3]Value{Value(len(e.Pool)), Value(count)}})
	e.Pool = append(e.Pool, make([]Value, count)...)
	e.Insert(b, 0, phi)
	return phi
}

// Append puts v at the end of b.
func (e *Editor) Append(b BlockID, v Value) Value {
	e.Insts[v].Block = b
	e.Blocks[b].Insts = e.values.push(e.Blocks[b].Insts, v, 8)
	return v
}

// Insert puts v at a position in b.
func (e *Editor) Insert(b BlockID, at int, v Value) Value {
	e.Append(b, v)
	insts := e.Blocks[b].Insts
	copy(insts[at+1:], insts[at:])
	insts[at] = v
	return v
}

// Floating returns the one value of a floating op.
func (e *Editor) Floating(op Op, t Type, aux int64) Value {
	cell := e.floatCell(op, t, aux)
	v := *cell
	if v == None {
		v = e.New(Inst{Op: op, Type: t, Aux: aux})
		e.intern(cell, v)
	}
	return v
}

func (e *Editor) floatCell(op Op, t Type, aux int64) *Value {
	mask := uint64(len(e.floats) - 1)
	for at := (uint64(aux) ^ uint64(aux)>>32 + uint64(op)<<20) * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		cell := &e.floats[at&mask]
		if inst := &e.Insts[*cell]; *cell == None || inst.Aux == aux && inst.Op == op && inst.Type == t {
			return cell
		}
	}
}

func (e *Editor) intern(cell *Value, v Value) {
	*cell = v
	if e.floatCount++; 2*e.floatCount < len(e.floats) {
		return
	}
	old := e.ValueList(e.floats)
	e.floats = Zeroed(e.floats, 4*len(old))
	for _, v := range old {
		if inst := &e.Insts[v]; v != None {
			*e.floatCell(inst.Op, inst.Type, inst.Aux) = v
		}
	}
}

// Int returns an integer constant.
func (e *Editor) Int(n int64) Value { return e.Floating(Const, I64, n) }

// Bool returns 0 or 1.
func (e *Editor) Bool(truth bool) Value {
	if truth {
		return e.Int(1)
	}
	return e.Int(0)
}

// Float returns x as a constant of type F32 or F64.
func (e *Editor) Float(t Type, x float64) Value {
	if t == F32 {
		return e.Floating(Const, t, int64(math.Float32bits(float32(x))))
	}
	return e.Floating(Const, t, int64(math.Float64bits(x)))
}

// ZeroOf returns the zero of a type.
func (e *Editor) ZeroOf(t Type) Value { return e.Floating(Const, t, 0) }

// Addr returns the address of a symbol.
func (e *Editor) Addr(sym SymID) Value { return e.Floating(Addr, I64, int64(sym)) }

// ThreadBlock returns the address of the current thread's block.
func (e *Editor) ThreadBlock() Value { return e.Floating(ThreadBlock, I64, 0) }

// NewSlot adds a slot and returns its index.
func (e *Editor) NewSlot(size int64, align int32) int32 {
	e.Slots = append(e.Slots, Slot{size, align})
	return int32(len(e.Slots) - 1)
}

// SlotAddr returns the address of a slot.
func (e *Editor) SlotAddr(slot int32) Value { return e.Floating(SlotAddr, I64, int64(slot)) }

// Replace makes every use of v a use of with.
func (e *Editor) Replace(v, with Value) {
	inst := &e.Insts[v]
	inst.Op, inst.Args, inst.Flags = Copy, [3]Value{with}, 0
}

// Resolve returns the value that v stands for, looking through copies.
func (e *Editor) Resolve(v Value) Value {
	if e.Insts[v].Op != Copy {
		return v
	}
	return e.resolveChain(v)
}

func (e *Editor) resolveChain(v Value) Value {
	root := v
	for e.Insts[root].Op == Copy {
		root = e.Insts[root].Args[0]
	}
	for v != root {
		next := &e.Insts[v].Args[0]
		v, *next = *next, root
	}
	return root
}

// NewBlock adds an empty block.
func (e *Editor) NewBlock() BlockID {
	e.Blocks = append(WithRoom(e.Blocks), Block{})
	return BlockID(len(e.Blocks) - 1)
}

// NewColdBlock adds an empty block that seldom runs.
func (e *Editor) NewColdBlock() BlockID {
	b := e.NewBlock()
	e.Blocks[b].Cold = true
	return b
}

// AddEdge gives from a last successor. The caller adds the argument of each phi in to.
func (e *Editor) AddEdge(from, to BlockID) {
	e.Blocks[from].Succs = e.edges.push(e.Blocks[from].Succs, to, 2)
	e.AddPred(to, from)
}

// AddPred is the half of AddEdge that concerns the target.
func (e *Editor) AddPred(b, pred BlockID) {
	e.Blocks[b].Preds = e.edges.push(e.Blocks[b].Preds, pred, 2)
}

// DropUnreachable empties the blocks that cfg did not reach, and removes their edges.
func (e *Editor) DropUnreachable(cfg *CFG) {
	if len(cfg.Order) == len(e.Blocks) {
		return
	}
	isDead := func(b BlockID) bool { return !cfg.Reaches(b) }
	for b := range e.Blocks {
		block := &e.Blocks[b]
		if isDead(BlockID(b)) {
			for _, v := range block.Insts {
				if e.Insts[v].Op != Copy {
					e.Insts[v].Op = Invalid
				}
			}
			*block = Block{}
		} else if slices.ContainsFunc(block.Preds, isDead) {
			e.DeletePreds(BlockID(b), func(i int) bool { return isDead(block.Preds[i]) })
		}
	}
}

// DeletePreds removes from b the predecessors at the positions that drop picks, and their phi arguments.
func (e *Editor) DeletePreds(b BlockID, drop func(position int) bool) {
	block := &e.Blocks[b]
	for _, v := range block.Insts {
		if op := e.Insts[v].Op; op == Phi {
			e.Insts[v].Args[1] = Value(len(deleteAt(e.Args(v), drop)))
		} else if op != Copy && op != Invalid {
			break
		}
	}
	block.Preds = deleteAt(block.Preds, drop)
}

func deleteAt[T any](list []T, drop func(int) bool) []T {
	kept := list[:0]
	for i, item := range list {
		if !drop(i) {
			kept = append(kept, item)
		}
	}
	return kept
}
