package opt

import (
	"encoding/binary"

	"blaise/compiler/ir"
)

// While simplifying, memory is a log of events along the path from the entry. A load or store looks
// back through the log until it meets its own location, or something that may overlap it.

type event struct {
	// inst is a Load, Length, Store, Zero or Move that works on at; or None for anything else.
	inst   ir.Value
	at     location
	writes effects
	// blind says that something other than an access reads no memory.
	blind bool
	// overwritten counts the first bytes of a Zero that stores have replaced unread.
	overwritten int64
}

const (
	mostEventsSearched = 48
	mostBlocksClimbed  = 64
)

// joinMemory logs what may have been written on the way to b from its dominator.
func (o *optimiser) joinMemory(b ir.BlockID) {
	var writes effects
	idom, budget := o.cfg.Idom[b], mostBlocksClimbed
	for _, pred := range o.Blocks[b].Preds {
		if o.cfg.Index[pred] >= o.cfg.Index[b] {
			if writes.include(o.loopWrites[o.cfg.LoopOf[b]]); !o.cfg.Dominates(b, pred) {
				budget = -1
			}
			continue
		}
		for ; pred != idom && budget >= 0; pred, budget = o.cfg.Idom[pred], budget-1 {
			writes.include(o.visits[pred].writes)
			writes.include(o.visits[pred].before)
		}
	}
	if budget < 0 {
		writes = allMemory
	}
	if o.visits[b].before = writes; writes != (effects{}) {
		o.events = append(o.events, event{writes: writes})
	}
}

func (o *optimiser) logWrite(e event) {
	o.visits[o.block].writes.include(e.writes)
	o.events = append(o.events, e)
}

// simplifyEffect handles an instruction that is not pure. It returns a value to use instead, or None.
func (o *optimiser) simplifyEffect(v ir.Value) ir.Value {
	inst := &o.Insts[v]
	switch op := inst.Op; {
	case !touchesMemory(op) || op == ir.Result:
		return ir.None
	case inst.Flags&ir.Volatile != 0:
		writes := o.writesOf(v)
		writes.include(runtimeMemory)
		o.logWrite(event{writes: writes})
		return ir.None
	case op == ir.Load:
		o.foldAddress(v)
		return o.simplifyLoad(v)
	case op == ir.Store:
		o.foldAddress(v)
		o.simplifyStore(v)
		return ir.None
	case op == ir.Zero || op == ir.Move:
		at := o.target(v)
		o.logWrite(event{inst: v, at: at, writes: o.effectsOf(at)})
		return ir.None
	case op == ir.Length || op == ir.Retain || op == ir.Release:
		if nothing := inst.Args[0]; o.isConst(nothing, 0) {
			return nothing
		}
		if o.fact(inst.Args[0]).excludesZero() {
			inst.Flags |= ir.NonNil
		}
		if op == ir.Length {
			return o.simplifyLoad(v)
		}
	case op == ir.Call:
		o.simplifyCall(v)
	}
	o.logWrite(event{writes: o.writesOf(v), blind: o.op(v) == ir.Retain})
	return ir.None
}

func (o *optimiser) simplifyCall(v ir.Value) {
	// Compiled code needs no C entry.
	if alias := o.module.Symbols[o.callee(v)].StaticAlias; alias != 0 {
		o.Calls = append(o.Calls, ir.CallInfo{Sig: o.module.Symbols[alias].Sig})
		callee := o.Addr(alias)
		o.Args(v)[0], o.Insts[v].Aux, o.Insts[v].Flags = callee, int64(len(o.Calls)-1), 0
	}
	if info := &o.Calls[o.Insts[v].Aux]; o.callee(v) != 0 && o.Insts[v].Flags&considered == 0 {
		o.exposedCall, info.Likely = true, nil
	}
	// A call that raises gives zero, but nothing reads that.
	if o.Insts[v].Type == ir.I64 {
		o.fact(v).interval = o.fact(v).intersect(o.summaryOf(v).result)
	}
}

// foldAddress moves the constants of base + (index + c) * size + c into the access's offset.
func (o *optimiser) foldAddress(v ir.Value) {
	address, offset := o.Insts[v].Args[0], int64(o.Insts[v].Offset())
	// Only its offset shows that an access reads a count, or changes a length.
	if op := o.op(v); (op == ir.Load && offset == ir.CountOffset || op == ir.Store && offset == ir.LengthOffset) && isRaw(o.Insts[v].Alias()) {
		return
	}
	if x, n, ok := o.split(address, ir.Add); ok && fitsInt32(n) {
		address, offset = x, offset+n
	}
	if o.op(address) == ir.Add {
		base, scaled := o.arg(address, 0), o.arg(address, 1)
		if x, n, ok := o.split(base, ir.Add); ok && fitsInt32(n) {
			base, offset = x, offset+n
		}
		scaled, extra := o.splitScaled(scaled)
		if offset += extra; fitsInt32(offset) && (base != o.arg(address, 0) || extra != 0) {
			address = o.derive(ir.Add, base, scaled)
		}
	}
	if inst := &o.Insts[v]; fitsInt32(offset) {
		inst.Args[0], inst.Aux = address, ir.Access(int32(offset), inst.Alias())
	}
	// An allocator adds its header's size to such an address, and the sum is then known not to be nil.
	if o.op(address) == ir.Phi && offset == 0 && o.op(v) == ir.Store {
		o.narrow(address, validAddress)
	}
}

// splitScaled turns (index + c) * size into index * size and c * size.
func (o *optimiser) splitScaled(v ir.Value) (ir.Value, int64) {
	op, index, factor := o.op(v), v, int64(1)
	if op == ir.Shl || op == ir.Mul {
		x, n, ok := o.split(v, op)
		if !ok || !fitsInt32(n) || op == ir.Shl && n&63 > 24 {
			return v, 0
		}
		if index, factor = x, n; op == ir.Shl {
			factor = 1 << (n & 63)
		}
	}
	x, n, ok := o.split(index, ir.Add)
	if !ok || n < -1<<16 || n > 1<<16 {
		return v, 0
	}
	return o.derive(ir.Mul, x, o.Int(factor)), n * factor
}

// lastWriter returns the latest event that settles what a location holds, or nil.
func (o *optimiser) lastWriter(at location) *event {
	touched := o.effectsOf(at)
	// A store that may hit the location changes nothing if that holds the same reference already.
	rewritten := ir.None
	for i := len(o.events) - 1; i >= max(0, len(o.events)-mostEventsSearched); i-- {
		switch e := &o.events[i]; {
		case e.inst == ir.None:
			if e.writes.overlaps(touched) {
				return nil
			}
		case e.at.same(at):
			if rewritten != ir.None && o.heldValue(e, ir.I64) != rewritten {
				return nil
			}
			return e
		case e.writes == effects{} || !o.mayOverlap(e.at, at):
		case rewritten != ir.None:
			return nil
		case o.op(e.inst) == ir.Store && e.at.alias.Kind() == ir.AliasCounted && at.alias.Kind() == ir.AliasCounted:
			rewritten = o.heldValue(e, ir.I64)
		case o.op(e.inst) == ir.Zero && e.at.contains(at):
			return e
		default:
			return nil
		}
	}
	return nil
}

// heldValue returns the value whose low bytes an event left in memory, or None.
func (o *optimiser) heldValue(e *event, t ir.Type) ir.Value {
	held := ir.None
	switch {
	case e == nil:
	case o.op(e.inst) == ir.Zero:
		held = o.ZeroOf(t)
	case o.op(e.inst) == ir.Store:
		held = o.Insts[e.inst].Args[1]
	case o.op(e.inst) == ir.Load || o.op(e.inst) == ir.Length:
		held = e.inst
	}
	if o.Insts[held].Type != t {
		return ir.None
	}
	return held
}

func (o *optimiser) simplifyLoad(v ir.Value) ir.Value {
	at, inst := o.target(v), o.Insts[v]
	if constant := o.loadConstant(at, &inst); constant != ir.None {
		return constant
	}
	held := o.heldValue(o.lastWriter(at), inst.Type)
	if held == ir.None {
		o.events = append(o.events, event{inst: v, at: at})
		return ir.None
	}
	if inst.Mem != ir.MemFull {
		return o.deriveInst(ir.Inst{Op: ir.Extend, Type: ir.I64, Mem: inst.Mem, Args: [3]ir.Value{held}})
	}
	if inst.Op == ir.Length {
		o.narrow(held, anyLength)
	}
	return held
}

// loadConstant reads read-only data, and the length of a literal.
func (o *optimiser) loadConstant(at location, load *ir.Inst) ir.Value {
	if o.op(at.base) != ir.Addr || load.Type.IsVector() {
		return ir.None
	}
	sym := o.module.Symbols[o.Insts[at.base].Aux]
	isFixed := sym.Kind == ir.ReadOnly || load.Op == ir.Length && hasLiteralCount(sym.Data, at.offset+ir.CountOffset-ir.LengthOffset)
	if !isDefined(sym) || !isFixed || at.offset < 0 || at.offset+at.size > sym.Size {
		return ir.None
	}
	for _, pointer := range sym.Pointers {
		if pointer.Offset == at.offset && at.size == 8 && load.Type == ir.I64 {
			return o.derive(ir.Add, o.Addr(pointer.Target), o.Int(pointer.Addend))
		} else if pointer.Offset < at.offset+at.size && at.offset < pointer.Offset+8 {
			return ir.None
		}
	}
	var bytes [8]byte
	copy(bytes[:at.size], sym.Data[min(at.offset, int64(len(sym.Data))):])
	return o.Floating(ir.Const, load.Type, load.Mem.Extend(int64(binary.LittleEndian.Uint64(bytes[:]))))
}

func hasLiteralCount(data []byte, at int64) bool {
	const literalCount = 1 << 30
	return at >= 0 && at+4 <= int64(len(data)) && binary.LittleEndian.Uint32(data[at:]) == literalCount
}

func (o *optimiser) simplifyStore(v ir.Value) {
	at, stored := o.target(v), o.Insts[v].Args[1]
	if o.heldValue(o.lastWriter(at), o.Insts[stored].Type) == stored {
		o.Insts[v].Op = ir.Invalid
		return
	}
	o.removeOverwritten(at)
	o.logWrite(event{inst: v, at: at, writes: o.effectsOf(at)})
}

// removeOverwritten deletes a store to the same place earlier in the block, if nothing may have read it.
func (o *optimiser) removeOverwritten(at location) {
	first := max(o.scopes[len(o.scopes)-1].events, len(o.events)-mostEventsSearched)
	for i := len(o.events) - 1; i >= first; i-- {
		e := &o.events[i]
		switch op := o.op(e.inst); {
		case op == ir.Store && at.contains(e.at):
			o.Insts[e.inst].Op = ir.Invalid
			return
		case op == ir.Zero && e.at.base == at.base && e.at.offset+e.overwritten == at.offset:
			if e.overwritten += at.size; e.overwritten >= e.at.size {
				o.Insts[e.inst].Op = ir.Invalid
			}
			return
		case e.inst == ir.None && (!e.blind || at.mayBeCount()), op == ir.Move, (op == ir.Load || op == ir.Length) && o.mayOverlap(e.at, at):
			return
		}
	}
}
