package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// A Release that runs no user code can wait a little. So in a run of code that looks at no count,
// a Retain and a Release of one value cancel in either order, as long as the other Releases between
// them come later. That takes the counting out of swaps, and out of much relinking of nodes.
//
// A run goes on through checks, on whose cold edges the counts are put right.

type pairState struct {
	trace []ir.BlockID
	// partner links each Retain or Release to the one that cancels it.
	partner []ir.Value
	// unsettledCounts holds the first halves of pairs, and Releases that wait for them.
	unsettledCounts []ir.Value
}

const (
	mostUnpaired = 8
	// mostPairedExits bounds the checks in a run, as each may get a copy of what is unsettled.
	mostPairedExits = 6
)

func (o *optimiser) cancelPairs() (changed bool) {
	o.analyse(blockOrder)
	o.partner, o.marks = o.partner[:0], ir.Zeroed(o.marks, len(o.Blocks))
	for _, first := range o.cfg.Order {
		if o.marks[first] || o.Blocks[first].Cold {
			continue
		}
		o.trace = o.trace[:0]
		for b, goesOn := first, true; goesOn; b, goesOn = o.pastCheck(b) {
			o.trace, o.marks[b] = append(o.trace, b), true
		}
		if o.findPairs() {
			o.removePairs()
			changed = true
		}
	}
	return changed
}

// pastCheck returns the block that follows b alone, unless a check at the end of b fails.
func (o *optimiser) pastCheck(b ir.BlockID) (next ir.BlockID, found bool) {
	if o.last(b).Op != ir.If {
		return 0, false
	}
	_, passes, isCheck := o.check(o.Terminator(b))
	if next = o.Blocks[b].Succs[1]; passes {
		next = o.Blocks[b].Succs[0]
	}
	return next, isCheck && len(o.Blocks[next].Preds) == 1
}

// seesCounts reports whether v could tell that a Release came late. Raw memory includes weak references.
func (o *optimiser) seesCounts(v ir.Value) bool {
	switch inst := &o.Insts[v]; inst.Op {
	case ir.Retain:
		return inst.Flags&ir.Volatile != 0
	case ir.Release:
		return inst.Flags&ir.Volatile != 0 || inst.MayDestroy()
	case ir.Load, ir.Store:
		return isRaw(inst.Alias()) || inst.Flags&ir.Volatile != 0
	default:
		return inst.Op == ir.Call || isOpaque(inst.Op)
	}
}

func (o *optimiser) findPairs() (found bool) {
	unpaired, exits := o.work[:0], 0
	for _, b := range o.trace {
		for _, v := range o.Blocks[b].Insts {
			op := o.op(v)
			if !touchesMemory(op) {
				continue
			}
			seesCounts := o.seesCounts(v)
			if seesCounts || len(unpaired) > mostUnpaired || exits > mostPairedExits {
				unpaired, exits = unpaired[:0], 0
			}
			if op != ir.Retain && op != ir.Release || seesCounts {
				continue
			}
			at := slices.IndexFunc(unpaired, func(other ir.Value) bool { return o.op(other) != op && o.arg(other, 0) == o.arg(v, 0) })
			if at < 0 {
				unpaired = append(unpaired, v)
				continue
			}
			o.partner = grown(o.partner, len(o.Insts))
			o.partner[v], o.partner[unpaired[at]], found = unpaired[at], v, true
			unpaired = slices.Delete(unpaired, at, at+1)
		}
		if len(unpaired) > 0 {
			exits++
		}
	}
	o.work = unpaired
	return found
}

func (o *optimiser) removePairs() {
	o.unsettledCounts = o.unsettledCounts[:0]
	for i, b := range o.trace {
		o.begin(b)
		for _, v := range o.Blocks[b].Insts {
			o.keepUnlessPaired(v)
		}
		o.commit()
		if len(o.unsettledCounts) == 0 {
			continue
		}
		succs := o.Blocks[b].Succs
		jump := o.reopenEdge(b, succs[1-slices.Index(succs, o.trace[i+1])])
		o.Blocks[o.block].Cold = true
		for _, op := range [...]ir.Op{ir.Retain, ir.Release} {
			for _, v := range o.unsettledCounts {
				if o.op(v) == op {
					o.emit(o.Insts[v])
				}
			}
		}
		o.keep(jump)
		o.commit()
	}
}

func (o *optimiser) keepUnlessPaired(v ir.Value) {
	isPaired := func(v ir.Value) bool { return o.partner[v] != ir.None }
	lacksCount := func() bool {
		return slices.ContainsFunc(o.unsettledCounts, func(v ir.Value) bool { return o.op(v) == ir.Retain })
	}
	if !isPaired(v) && (o.op(v) != ir.Release || !lacksCount()) {
		o.keep(v)
		return
	}
	at := slices.Index(o.unsettledCounts, o.partner[v])
	if at < 0 {
		o.unsettledCounts = append(o.unsettledCounts, v)
		return
	}
	o.Insts[v].Op, o.Insts[o.partner[v]].Op = ir.Invalid, ir.Invalid
	if o.unsettledCounts = slices.Delete(o.unsettledCounts, at, at+1); lacksCount() {
		return
	}
	for _, waiting := range o.unsettledCounts {
		if !isPaired(waiting) {
			o.keep(waiting)
		}
	}
	o.unsettledCounts = slices.DeleteFunc(o.unsettledCounts, func(v ir.Value) bool { return !isPaired(v) })
}
