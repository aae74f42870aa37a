package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// summary is what a caller may rely on about a routine.
type summary struct {
	traits        ir.Traits
	writes, reads effects
	// releases says that the routine may free a counted block, or look at a count.
	releases bool
	// result bounds the first result, when the routine does not raise.
	result interval
}

// declaredSummary is all that is known of a routine from its traits.
func declaredSummary(sym *ir.Symbol) summary {
	s := summary{traits: sym.Traits, writes: visibleMemory, reads: visibleMemory, releases: true, result: anyInt}
	const failedCheck = ir.Cold | ir.NoReturn
	if sym.Traits&ir.Allocates != 0 || sym.Traits&failedCheck == failedCheck {
		s.writes, s.releases = runtimeMemory, false
	}
	return s
}

// known waits for a routine of lower rank, and returns it; or nil.
func (o *optimiser) known(id ir.SymID) *routine {
	if r := &o.routines[id]; r.rank != 0 && r.rank < o.routines[o.Sym].rank {
		r.ready.Wait()
		return r
	}
	return nil
}

func (o *optimiser) summaryOf(call ir.Value) *summary {
	id := o.callee(call)
	if r := o.known(id); r != nil {
		return &r.summary
	}
	if id == o.Sym && o.ownSummary != nil {
		return o.ownSummary
	}
	return &o.routines[id].declared
}

// summarise infers the routine's summary. Its calls of itself add nothing.
func (o *optimiser) summarise() bool {
	o.analyse(blockOrder)
	o.findEscapes()
	r := &o.routines[o.Sym]
	s := summary{traits: ir.NoRaise | ir.NoReturn, result: noInt}
	o.isRecursive, o.leavesPending = false, false
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if touchesMemory(o.op(v)) {
				o.addToSummary(&s, v)
			}
		}
		if last := o.Terminator(b); o.op(last) == ir.Return {
			s.traits &^= ir.NoReturn
			if results := o.Args(last); len(results) > 0 {
				s.result = s.result.union(o.fact(o.Resolve(results[0])).interval)
			}
		}
	}
	if o.leavesPending || o.canUnwind() {
		s.traits &^= ir.NoRaise
	}
	if s.result == noInt || o.symbol().Sig.C {
		s.result = anyInt
	}
	s.writes.roots &^= slotRoots
	s.reads.roots &^= slotRoots
	if s.traits |= r.declared.traits; !r.declared.releases {
		s.writes, s.releases = r.declared.writes, false
	}
	r.summary, o.ownSummary = s, &r.summary
	return o.isRecursive
}

func (o *optimiser) addToSummary(s *summary, v ir.Value) {
	switch op := o.op(v); op {
	case ir.Call:
		id := o.callee(v)
		if id == o.Sym {
			o.isRecursive = true
			return
		}
		if !o.isTested(v) && o.summaryOf(v).traits&(ir.NoRaise|ir.NoReturn) == 0 && !o.Calls[o.Insts[v].Aux].Sig.C && !o.cannotRaise(v) {
			o.leavesPending = true
		}
	case ir.Load, ir.Store, ir.Zero:
		if o.Insts[v].Flags&ir.Volatile != 0 {
			s.writes.include(runtimeMemory)
		}
		if o.op(o.target(v).root) == ir.SlotAddr {
			return
		}
	case ir.Move:
		if o.op(o.target(v).root) == ir.SlotAddr {
			if o.op(o.moveSource(v).root) != ir.SlotAddr {
				s.reads.include(o.readsOf(v))
			}
			return
		}
	}
	s.writes.include(o.writesOf(v))
	s.reads.include(o.readsOf(v))
	s.releases = s.releases || o.mayRelease(v)
}

// cannotRaise reports whether a call goes to C, which has no exceptions.
func (o *optimiser) cannotRaise(call ir.Value) bool {
	return o.module.Symbols[o.callee(call)].IsForeign()
}

// mayRelease reports whether v may free a counted block, or look at a count.
func (o *optimiser) mayRelease(v ir.Value) bool {
	switch op := o.op(v); op {
	case ir.Call:
		return o.summaryOf(v).releases
	case ir.Load, ir.Store:
		return o.target(v).mayBeCount()
	default:
		return op == ir.Release || isOpaque(op)
	}
}

// canUnwind reports whether an Unwind can be reached if the routine's calls of itself do not raise.
func (o *optimiser) canUnwind() bool {
	o.marks = ir.Zeroed(o.marks, len(o.Blocks))
	work := append(o.blockWork[:0], 0)
	defer func() { o.blockWork = work }()
	for i := 0; i < len(work); i++ {
		succs, last := o.Blocks[work[i]].Succs, o.last(work[i])
		if last.Op == ir.Unwind {
			return true
		}
		if last.Op == ir.IfRaised && o.callee(last.Args[0]) == o.Sym {
			succs = succs[1:]
		}
		for _, succ := range succs {
			if !o.marks[succ] {
				o.marks[succ], work = true, append(work, succ)
			}
		}
	}
	return false
}

// retagFreshStores makes it plain, even once it is inlined, that a routine which only allocates
// changes no variable.
func (o *optimiser) retagFreshStores() bool {
	readsElement := func(inst ir.Inst) bool { return inst.Op == ir.Load && inst.Alias() == inst.Alias().In(ir.PlaceElement) }
	if o.symbol().Traits&ir.Allocates == 0 || o.slotsGone < len(o.Slots) || slices.ContainsFunc(o.Insts, readsElement) {
		return false
	}
	for i := range o.Insts {
		if inst := &o.Insts[i]; (inst.Op == ir.Store || inst.Op == ir.Zero) && inst.Alias() == ir.AliasAny {
			inst.Aux = ir.Access(inst.Offset(), ir.AliasRuntime)
		}
	}
	return false
}
