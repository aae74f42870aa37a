package opt

import (
	"slices"

	"blaise/compiler/ir"
)

const (
	mostUnrolledTrips = 16
	mostUnrolledInsts = 160
)

// unrollLoops peels every trip off a small loop that runs a constant number of times.
func (o *optimiser) unrollLoops() bool {
	o.beginCloning()
	changed := false
	for i := range o.loopsToCopy() {
		l := &o.loops[i]
		if trips := o.constantTrips(l); trips > 0 && trips*l.size <= mostUnrolledInsts && !o.hasHotCall(l) {
			for pred := l.preheader; trips > 0; trips-- {
				o.cloneRegion(l.blocks, pred, false)
				pred = o.copyBlock(l.latch)
			}
			changed = true
		}
	}
	o.repairSSA()
	return changed
}

const (
	mostPeeledInsts = 28
	// mostShortArray is the size in bytes of an array that only a few trips can cover.
	mostShortArray = 64
)

// peelShortLoops copies out the first trip of an inner loop over a small local array. Its index is then
// constant, and it has a branch of its own, which is much of the work of a loop with so few trips.
func (o *optimiser) peelShortLoops() bool {
	o.beginCloning()
	changed := false
	for i := range o.loopsToCopy() {
		l := &o.loops[i]
		if l.innermost && l.size <= mostPeeledInsts && o.cfg.Loops[l.id].Parent != 0 && o.walksShortArray(l) {
			o.cloneRegion(l.blocks, l.preheader, false)
			changed = true
		}
	}
	o.repairSSA()
	return changed
}

func (o *optimiser) walksShortArray(l *loop) bool {
	startsAtConstant := false
	for phi := range o.phis(l.header) {
		c, found := o.recurrence(phi, l)
		startsAtConstant = startsAtConstant || found && o.op(c.start) == ir.Const
	}
	storesElement := func(v ir.Value) bool {
		if o.op(v) != ir.Store {
			return false
		}
		at := o.target(v)
		return o.op(at.root) == ir.SlotAddr && at.base != at.root && o.Slots[o.Insts[at.root].Aux].Size <= mostShortArray
	}
	return startsAtConstant && slices.ContainsFunc(l.blocks, func(b ir.BlockID) bool { return slices.ContainsFunc(o.Blocks[b].Insts, storesElement) })
}

func (o *optimiser) constantTrips(l *loop) int {
	if !l.innermost {
		return 0
	}
	c, found := o.findCounter(l)
	if !found || o.op(c.start) != ir.Const || o.op(c.limit) != ir.Const || o.op(c.step) != ir.Const {
		return 0
	}
	start, limit, step := o.Insts[c.start].Aux, o.Insts[c.limit].Aux, o.Insts[c.step].Aux
	if !fitsInt32(start) || !fitsInt32(limit) {
		return 0
	}
	distance := limit - start
	if !c.rises {
		distance, step = -distance, -step
	}
	if trips := max(distance+c.slack, 0)/step + 1; trips <= mostUnrolledTrips {
		return int(trips)
	}
	return 0
}
