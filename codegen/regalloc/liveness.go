package regalloc

import (
	"math/bits"
	"sort"

	"blaise/codegen/mach"
)

// liveness finds live ranges one virtual register at a time, by walking up from each use to the
// definition, so that its cost follows the size of the answer.
type liveness struct {
	defs    []definition // by virtual register
	farUses []farUse
	// marked is the set of blocks where the register in hand is live, and until says how far.
	marked []uint64
	until  []int32
	work   []int32
	// budget is the number of blocks that long walks may still visit.
	budget int
	// lastHot and lastAny give, by block, the last hot block and the last block that can reach it, from 1.
	lastHot, lastAny []int32
	firstCold        int32
}

// Thousands of values may each be live in thousands of blocks. Once the budget is spent, a walk
// that passes shortWalk blocks gives way to an estimate.
const shortWalk = 16

type definition struct {
	block int32
	local liveRange
	// lastFarUse starts a chain, and counts from 1.
	lastFarUse int32
}

// farUse is a use outside the defining block.
type farUse struct{ block, to, previous int32 }

func (l *liveness) read(v mach.VReg, block, to int32) {
	def := &l.defs[v]
	switch {
	case def.block == block && def.local.to != 0:
		def.local.to = max(def.local.to, to)
	case def.lastFarUse != 0 && l.farUses[def.lastFarUse-1].block == block:
		last := &l.farUses[def.lastFarUse-1]
		last.to = max(last.to, to)
	default:
		l.farUses = append(l.farUses, farUse{block, to, def.lastFarUse})
		def.lastFarUse = int32(len(l.farUses))
	}
}

func (a *Allocator) findRanges() {
	f, l := a.f, &a.liveness
	l.defs, l.farUses = mach.Zeroed(l.defs, len(f.VRegs)), l.farUses[:0]
	l.marked, l.until = mach.Zeroed(l.marked, len(f.Blocks)/64+1), mach.Zeroed(l.until, len(f.Blocks))
	a.blockOf, a.callsBefore = mach.Zeroed(a.blockOf, len(f.Insts)), mach.Zeroed(a.callsBefore, len(f.Insts)+1)
	l.budget, l.lastHot = a.budget(), l.lastHot[:0]
	for i := range f.Blocks {
		a.scanBlock(int32(i))
	}

	a.vars, a.ranges = mach.Zeroed(a.vars, len(f.VRegs)), a.ranges[:0]
	for v := range a.vars {
		first, def := int32(len(a.ranges)), &l.defs[v]
		switch {
		case a.isRemat(mach.VReg(v)):
			a.ranges = append(a.ranges, liveRange{0, int32(len(f.Insts)) * phases})
		case def.lastFarUse != 0:
			a.walkUp(def)
		case def.local.to != 0:
			a.ranges = append(a.ranges, def.local)
		}
		a.vars[v] = variable{root: mach.VReg(v), ranges: mach.Span{First: first, End: int32(len(a.ranges))}, hint: mach.NoReg}
	}
}

func (a *Allocator) scanBlock(index int32) {
	f, l := a.f, &a.liveness
	b := &f.Blocks[index]
	if b.FirstPred != mach.NoEdge {
		// A phi starts just after its block does, which tells it from a value that is live on entry.
		for _, phi := range f.CopiesOf(&f.Edges[b.FirstPred]) {
			def := &l.defs[phi.Dst]
			def.block, def.local = index, liveRange{startOf(b) + 1, startOf(b) + phases}
		}
	}
	calls := a.callsBefore[b.Insts.First]
	for i := b.Insts.First; i < b.Insts.End; i++ {
		inst := &f.Insts[i]
		clobbers, hasFreeResult := inst.Regs, false
		for _, operand := range f.OperandsOf(inst) {
			if operand.Mode&mach.Fixed != 0 {
				clobbers |= 1 << operand.Fixed
			}
			if r := extent(i, operand.Mode); operand.Mode&mach.Def != 0 {
				def := &l.defs[operand.V]
				def.block, def.local = index, r
				hasFreeResult = hasFreeResult || operand.Mode&mach.Fixed == 0
			} else {
				l.read(operand.V, index, r.to)
			}
		}
		if inst.Effect == mach.Calls {
			calls += float64(b.Freq)
		} else if inst.Op >= mach.FirstTargetOp {
			a.used |= clobbers
			for r := range clobbers.All {
				a.occupancy.reserve(r, i*phases+clobberPhase)
				if hasFreeResult {
					a.occupancy.reserve(r, i*phases+writePhase)
				}
			}
		}
		a.blockOf[i], a.callsBefore[i+1] = index, calls
	}
	for e := b.Succs.First; e < b.Succs.End; e++ {
		for _, phi := range f.CopiesOf(&f.Edges[e]) {
			l.read(phi.Src, index, endOf(b))
		}
	}
}

// walkUp appends the ranges of a register that is used outside its own block.
func (a *Allocator) walkUp(def *definition) {
	blocks, edges, l := a.f.Blocks, a.f.Edges, &a.liveness
	marked, until, work := l.marked, l.until, l.work[:0]
	marked[def.block>>6] |= 1 << (def.block & 63)
	until[def.block] = def.local.to
	low, high := def.block, def.block
	for n := def.lastFarUse; n != 0; n = l.farUses[n-1].previous {
		// There is one far use for each block.
		far := l.farUses[n-1]
		marked[far.block>>6] |= 1 << (far.block & 63)
		until[far.block] = far.to
		work = append(work, far.block)
	}
	for steps := 0; len(work) > 0; steps++ {
		if l.budget--; l.budget < 0 && steps > shortWalk {
			for _, b := range work {
				marked[b>>6] = 0
			}
			clear(marked[low>>6 : high>>6+1])
			a.estimate(def)
			return
		}
		b := work[len(work)-1]
		work = work[:len(work)-1]
		low, high = min(low, b), max(high, b)
		for e := blocks[b].FirstPred; e != mach.NoEdge; e = edges[e].NextPred {
			pred := edges[e].From
			until[pred] = endOf(&blocks[pred])
			if bit := uint64(1) << (pred & 63); marked[pred>>6]&bit == 0 {
				marked[pred>>6] |= bit
				work = append(work, pred)
			}
		}
	}
	l.work = work

	first := len(a.ranges)
	for word := low >> 6; word <= high>>6; word++ {
		for set := marked[word]; set != 0; set &= set - 1 {
			b := word<<6 + int32(bits.TrailingZeros64(set))
			r := liveRange{startOf(&blocks[b]), until[b]}
			if b == def.block {
				r.from = def.local.from
			}
			a.ranges = appendRange(a.ranges, first, r)
		}
		marked[word] = 0
	}
}

// estimate appends ranges that hold a register's true ones: from its definition to the last hot
// block that can reach a use, and the same among the cold blocks.
func (a *Allocator) estimate(def *definition) {
	blocks, l := a.f.Blocks, &a.liveness
	if len(l.lastHot) == 0 {
		l.firstCold = int32(sort.Search(len(blocks), func(b int) bool { return blocks[b].Cold }))
		l.lastHot, l.lastAny = a.lastReaching(l.lastHot, l.firstCold), a.lastReaching(l.lastAny, int32(len(blocks)))
	}
	hot, cold := def.block, def.block
	for n := def.lastFarUse; n != 0; n = l.farUses[n-1].previous {
		b := l.farUses[n-1].block
		hot, cold = max(hot, l.lastHot[b]-1), max(cold, l.lastAny[b]-1)
	}
	first, from := len(a.ranges), def.local.from
	if def.block < l.firstCold {
		a.ranges = append(a.ranges, liveRange{from, endOf(&blocks[hot])})
		from = endOf(&blocks[l.firstCold-1])
	}
	if cold >= l.firstCold {
		a.ranges = appendRange(a.ranges, first, liveRange{from, endOf(&blocks[cold])})
	}
}

// lastReaching returns, by block, one more than the last of the blocks before end that can reach it.
func (a *Allocator) lastReaching(last []int32, end int32) []int32 {
	f, work := a.f, a.liveness.work[:0]
	last = mach.Zeroed(last, len(f.Blocks))
	for source := end - 1; source >= 0; source-- {
		for work = append(work, source); len(work) > 0; {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; last[b] == 0 {
				last[b] = source + 1
				for _, e := range f.SuccsOf(&f.Blocks[b]) {
					work = append(work, e.To)
				}
			}
		}
	}
	return last
}

// appendRange adds r to the list that starts at first, joining it to the last if they touch.
func appendRange(ranges []liveRange, first int, r liveRange) []liveRange {
	if last := len(ranges) - 1; last >= first && ranges[last].to == r.from {
		ranges[last].to = r.to
		return ranges
	}
	return append(ranges, r)
}
