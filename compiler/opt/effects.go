package opt

import "blaise/compiler/ir"

// effects over-approximates a set of memory locations, as a few bit sets.
type effects struct {
	places uint64 // hashed
	// roots has a bit for each slot, in its low half, and for each symbol; both hashed.
	roots uint64
	// kinds has a bit for each kind of alias touched, and unplaced for each touched in any place.
	kinds, unplaced uint16
}

const (
	slotRoots = 1<<32 - 1
	// A length changes only by a store that is seen to be at its offset. A routine that cannot be seen
	// must store the string or array again, and it is then a new value.
	visibleKinds = ^uint16(1 << ir.AliasLength)
	dataKinds    = 1<<ir.AliasCounted - 1<<ir.Alias8
)

var (
	// visibleMemory is all that another routine can reach.
	visibleMemory = effects{kinds: visibleKinds, unplaced: visibleKinds}
	allMemory     = effects{roots: ^uint64(0), kinds: ^uint16(0), unplaced: ^uint16(0)}
	runtimeMemory = effects{kinds: 1 << ir.AliasRuntime, unplaced: 1 << ir.AliasRuntime}
)

func (e *effects) include(other effects) {
	e.places |= other.places
	e.roots |= other.roots
	e.kinds |= other.kinds
	e.unplaced |= other.unplaced
}

func (e effects) overlaps(other effects) bool {
	return e.roots&other.roots != 0 || e.unplaced&other.kinds != 0 || e.kinds&other.unplaced != 0 ||
		e.kinds&other.kinds != 0 && e.places&other.places != 0
}

// location is the memory that one instruction reads or writes.
type location struct {
	base, root   ir.Value
	offset, size int64
	// stated is the instruction's own offset, which shows a block's header even if the block is a sum.
	stated int32
	alias  ir.Alias
	// private says that root is a slot whose address goes nowhere.
	private bool
}

func (o *optimiser) locate(address ir.Value, offset, size int64, alias ir.Alias) location {
	base, stated := o.Resolve(address), int32(offset)
	for range 4 {
		x, n, ok := o.split(base, ir.Add)
		if !ok || !fitsInt32(n) {
			break
		}
		base, offset = x, offset+n
	}
	root := o.fact(base).root
	return location{base, root, offset, size, stated, alias, o.op(root) == ir.SlotAddr && !o.slots[o.Insts[root].Aux].escapes}
}

// target returns where a Load, Store, Length, MatchBytes, Zero or Move works; for Move, its destination.
func (o *optimiser) target(v ir.Value) location {
	inst := &o.Insts[v]
	switch inst.Op {
	case ir.Load:
		return o.locate(inst.Args[0], int64(inst.Offset()), inst.Mem.Size(inst.Type), inst.Alias())
	case ir.Store:
		return o.locate(inst.Args[0], int64(inst.Offset()), inst.Mem.Size(o.Insts[inst.Args[1]].Type), inst.Alias())
	case ir.Length:
		// A borrowed string or array is shared with the caller, so it is never resized in place.
		if o.op(o.arg(v, 0)) == ir.Param {
			return o.locate(inst.Args[0], ir.LengthOffset, 8, ir.AliasConstant)
		}
		return o.locate(inst.Args[0], ir.LengthOffset, 8, ir.AliasLength)
	case ir.MatchBytes:
		return o.locate(inst.Args[0], 0, 16, ir.AliasAny)
	case ir.Zero:
		return o.locate(inst.Args[0], 0, o.Insts[o.arg(v, 1)].Aux, inst.Alias())
	}
	return o.locate(inst.Args[0], 0, o.Insts[o.arg(v, 2)].Aux, inst.Alias())
}

func (o *optimiser) moveSource(v ir.Value) location {
	return o.locate(o.Insts[v].Args[1], 0, o.Insts[o.arg(v, 2)].Aux, ir.AliasAny)
}

func isRaw(alias ir.Alias) bool { return alias == ir.AliasAny || alias == ir.AliasRuntime }

func (l location) mayBeHeader(offset int32) bool {
	return (l.stated == offset || l.offset == int64(offset)) && isRaw(l.alias)
}

func (l location) mayBeLength() bool {
	return l.alias == ir.AliasLength || l.mayBeHeader(ir.LengthOffset)
}

func (l location) mayBeCount() bool { return l.root == ir.None && l.mayBeHeader(ir.CountOffset) }

func (l location) contains(other location) bool {
	return l.base == other.base && l.offset <= other.offset && other.offset+other.size <= l.offset+l.size
}

func (l location) same(other location) bool {
	return l.base == other.base && l.offset == other.offset && l.size == other.size
}

func (o *optimiser) effectsOf(l location) (e effects) {
	if root := &o.Insts[l.root]; root.Op == ir.SlotAddr {
		e.roots = 1 << (root.Aux & 31)
	} else if root.Op == ir.Addr && l.alias != ir.AliasLength {
		e.roots = 1 << (32 + root.Aux&31)
	}
	switch kind := l.alias.Kind(); {
	case l.private:
		return e
	case kind == ir.AliasConstant:
		return effects{}
	case kind == ir.AliasAny:
		e.include(visibleMemory)
	case kind == ir.AliasData:
		e.kinds, e.unplaced = dataKinds, dataKinds
	case kind == l.alias:
		e.kinds, e.unplaced = 1<<kind, 1<<kind
	default:
		e.kinds, e.places = 1<<kind, 1<<(l.alias>>4&63)
	}
	if l.mayBeLength() {
		e.kinds, e.unplaced = e.kinds|^visibleKinds, e.unplaced|^visibleKinds
	}
	return e
}

func (o *optimiser) mayOverlap(a, b location) bool {
	switch {
	case a.base == b.base:
		return a.offset < b.offset+b.size && b.offset < a.offset+a.size
	case a.root != b.root && (a.private || b.private || a.root != ir.None && b.root != ir.None):
		return false
	case a.alias == ir.AliasLength || b.alias == ir.AliasLength:
		return a.mayBeLength() && b.mayBeLength()
	case o.op(a.root) == ir.SlotAddr && o.op(b.base) == ir.Param, o.op(b.root) == ir.SlotAddr && o.op(a.base) == ir.Param:
		return false
	}
	return a.alias.Overlaps(b.alias)
}

// writesOf returns what an instruction may write.
func (o *optimiser) writesOf(v ir.Value) effects {
	switch inst := &o.Insts[v]; inst.Op {
	case ir.Store, ir.Move, ir.Zero:
		return o.effectsOf(o.target(v))
	case ir.Retain:
		return runtimeMemory
	case ir.Release:
		if inst.MayDestroy() {
			return visibleMemory
		}
		return runtimeMemory
	case ir.Call:
		return o.summaryOf(v).writes
	default:
		if isOpaque(inst.Op) {
			return visibleMemory
		}
	}
	return effects{}
}

// readsOf returns what an instruction may read.
func (o *optimiser) readsOf(v ir.Value) effects {
	switch o.op(v) {
	case ir.Load, ir.Length, ir.MatchBytes:
		return o.effectsOf(o.target(v))
	case ir.Move:
		return o.effectsOf(o.moveSource(v))
	case ir.Store, ir.Zero:
		return effects{}
	case ir.Release:
		// Freeing a block reads the references in it.
		reads := o.writesOf(v)
		reads.include(effects{kinds: 1 << ir.AliasCounted, unplaced: 1 << ir.AliasCounted})
		return reads
	case ir.Call:
		return o.summaryOf(v).reads
	}
	return o.writesOf(v)
}

// isOpaque reports whether op may let another thread or the kernel do anything.
func isOpaque(op ir.Op) bool {
	return op >= ir.AtomicLoad && op <= ir.AtomicCompare || op >= ir.Syscall && op <= ir.SetThreadBlock
}

// touchesMemory is a quick test that excludes most instructions.
func touchesMemory(op ir.Op) bool { return op >= ir.Load && op <= ir.SetThreadBlock }

// findLoopWrites fills loopWrites.
func (o *optimiser) findLoopWrites() {
	o.loopWrites = ir.Zeroed(o.loopWrites, len(o.cfg.Loops))
	if len(o.cfg.Loops) == 1 {
		return
	}
	for _, b := range o.cfg.Order {
		if loop := o.cfg.LoopOf[b]; loop != 0 {
			for _, v := range o.Blocks[b].Insts {
				if touchesMemory(o.op(v)) {
					o.loopWrites[loop].include(o.writesOf(v))
				}
			}
		}
	}
	for id, loop := range o.cfg.Loops {
		o.loopWrites[loop.Parent].include(o.loopWrites[id])
	}
}

// slotUse is how a routine uses a slot.
type slotUse struct {
	escapes bool
	// indexed says that some access is at an offset that is not constant.
	indexed bool
	isRead  bool
}

// findEscapes fills slots, and the root of every address within one.
func (o *optimiser) findEscapes() {
	o.slots = ir.Zeroed(o.slots, len(o.Slots))
	if len(o.Slots) == 0 || o.slotsGone == len(o.Slots) {
		return
	}
	for _, variable := range o.Vars {
		o.slots[variable.Slot].escapes = true
	}
	o.extendFacts()
	phis := o.work[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if op := o.op(v); op == ir.Phi {
				phis = append(phis, v)
			} else if !isGone(op) {
				o.noteSlotUses(v)
			}
		}
	}
	for _, phi := range phis {
		o.noteSlotUses(phi)
	}
	o.work = phis
}

func (o *optimiser) noteSlotUses(v ir.Value) {
	op, inherited := o.op(v), false
	for i, arg := range o.Args(v) {
		root := o.facts[o.Resolve(arg)].root
		if o.op(root) != ir.SlotAddr {
			continue
		}
		use := &o.slots[o.Insts[root].Aux]
		switch {
		case op == ir.Add && !inherited && (i == 0 || o.facts[o.arg(v, 0)].root == ir.None):
			o.facts[v].root, inherited = root, true
		case o.Insts[v].Flags&ir.Volatile != 0:
			use.escapes = true
		case i == 0 && op >= ir.Load && op <= ir.Zero, i == 1 && op == ir.Move:
			use.isRead = use.isRead || op == ir.Load || i == 1
			use.indexed = use.indexed || o.locate(arg, 0, 0, ir.AliasAny).base != root
		default:
			use.escapes = true
		}
	}
}
