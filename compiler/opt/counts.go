package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// A Retain is put off, as a debt, until a Release of the same value cancels it, or until something
// that could free the block forces it to be paid. Debts pass through phis, so a loop that walks a
// list does no counting. Values joined by phis form a web, which is changed only if that is a gain.

type debt struct {
	value  ir.Value
	nonNil bool
	// stored says that a store has taken the count. The debt is then cancelled within the block, or paid.
	stored bool
}

type web struct {
	parent ir.Value
	// active webs have their Retains put off.
	active bool
	// mortal is false if every value is a literal.
	mortal bool
	// hasQuiet is set if some Release of the web is Quiet. No Quiet one can free any other web.
	hasQuiet bool
	// gain is weighted by how often code runs; growth counts instructions.
	cancelled, gain, growth int32
}

type blockDebts struct {
	in, out []debt
	visited bool
}

type countState struct {
	webs      []web
	webRoots  []ir.Value
	debtsAt   []blockDebts
	debtSlab  []debt
	debts     []debt
	unclaimed []debt
	rewriting bool
	// stillReleases says that the last pass left something that may release.
	stillReleases bool
}

const (
	mostDebts       = 10
	mostCountRounds = 8
)

func (o *optimiser) webOf(v ir.Value) *web {
	for o.webs[v].parent != ir.None {
		if above := o.webs[o.webs[v].parent].parent; above != ir.None {
			o.webs[v].parent = above
		}
		v = o.webs[v].parent
	}
	return &o.webs[v]
}

func (o *optimiser) rootOfWeb(v ir.Value) ir.Value {
	for o.webOf(v); o.webs[v].parent != ir.None; {
		v = o.webs[v].parent
	}
	return v
}

func (o *optimiser) cancelCounts() bool {
	o.analyse(blockOrder)
	if !o.findWebs() {
		return false
	}
	if o.hoistReleases() {
		o.analyse(blockOrder)
		o.findWebs()
	}
	o.analyse(loopNest)
	if own := o.ownSummary; o.isRecursive && own.releases {
		// The routine releases nothing if, supposing that, every Release of it is cancelled.
		if own.releases = false; o.settleDebts() && !o.stillReleases {
			o.rewriteCounts()
			return true
		}
		own.releases = true
		o.findWebs()
	}
	if !o.settleDebts() {
		return false
	}
	o.rewriteCounts()
	return true
}

// settleDebts reports whether it found a consistent and worthwhile plan.
func (o *optimiser) settleDebts() bool {
	o.debtSlab, o.rewriting = o.debtSlab[:0], false
	o.debtsAt = ir.Zeroed(o.debtsAt, len(o.Blocks))
	for range mostCountRounds {
		if o.flowDebts() {
			if settled, worthwhile := o.judgeWebs(); settled || !worthwhile {
				return worthwhile
			}
		}
	}
	return false
}

// hoistReleases moves the Releases that start a join up into the ways in, where that separates a
// hot path from a cold one, or a value from nil.
func (o *optimiser) hoistReleases() (changed bool) {
	const mostPreds, mostReleases = 3, 4
	for _, b := range slices.Backward(o.cfg.Order) {
		block := &o.Blocks[b]
		if len(block.Preds) < 2 || len(block.Preds) > mostPreds || block.Cold {
			continue
		}
		first := len(o.Phis(b))
		end, gains := first, false
		for ; end < first+mostReleases && o.op(block.Insts[end]) == ir.Release; end++ {
			x := o.arg(block.Insts[end], 0)
			for at, pred := range block.Preds {
				gains = gains || o.webOf(x).active && (o.Blocks[pred].Cold || o.isConst(o.onEntry(x, b, at), 0))
			}
		}
		if !gains || o.isEnteredBackward(b) {
			continue
		}
		releases := block.Insts[first:end]
		for at := range block.Preds {
			jump := o.reopenEdge(o.Blocks[b].Preds[at], b)
			for _, v := range releases {
				if inst := o.Insts[v]; !o.isConst(o.onEntry(inst.Args[0], b, at), 0) {
					inst.Args[0] = o.onEntry(inst.Args[0], b, at)
					o.keep(o.New(inst))
				}
			}
			o.keep(jump)
			o.commit()
		}
		o.Blocks[b].Insts, changed = slices.Delete(o.Blocks[b].Insts, first, end), true
	}
	if changed {
		o.tidyFlow()
	}
	return changed
}

// findWebs reports whether any web is both retained and released.
func (o *optimiser) findWebs() bool {
	counts, joins := o.work[:0], o.original[:0]
	retains := 0
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			switch inst := &o.Insts[v]; {
			case inst.Op == ir.Retain:
				counts, retains = append(counts, v), retains+1
			case inst.Op == ir.Release:
				counts = append(counts, v)
			case (inst.Op == ir.Phi || inst.Op == ir.Select) && inst.Type == ir.I64:
				joins = append(joins, v)
			}
		}
	}
	if o.work, o.original = counts, joins; retains == 0 || retains == len(counts) {
		return false
	}
	o.webs, o.webRoots = ir.Zeroed(o.webs, len(o.Insts)), o.webRoots[:0]
	for _, v := range joins {
		for _, arg := range o.Args(v) {
			if arg = o.Resolve(arg); o.op(arg) != ir.Const {
				if from, to := o.rootOfWeb(arg), o.rootOfWeb(v); from != to {
					o.webs[from].parent = to
					o.webs[to].mortal = o.webs[to].mortal || o.webs[from].mortal || o.isMortal(arg)
				}
			}
		}
	}
	for _, v := range counts {
		if w := o.webOf(o.arg(v, 0)); o.op(v) == ir.Release {
			w.cancelled, w.hasQuiet = 1, w.hasQuiet || o.Insts[v].Flags&ir.Quiet != 0
		}
	}
	for _, v := range counts {
		x := o.arg(v, 0)
		w := o.webOf(x)
		if w.mortal = w.mortal || o.isMortal(x); o.op(v) == ir.Retain && w.cancelled > 0 && !w.active {
			w.active, o.webRoots = true, append(o.webRoots, x)
		}
	}
	return len(o.webRoots) > 0
}

// isMortal holds for a parameter too: one that came from a Pointer or a method value has no owner in the caller.
func (o *optimiser) isMortal(v ir.Value) bool {
	op := o.op(v)
	return op != ir.Phi && op != ir.Select && o.op(o.fact(v).root) != ir.Addr
}

// frequency guesses how often a block runs.
func (o *optimiser) frequency(b ir.BlockID) int32 {
	if o.Blocks[b].Cold {
		return 0
	}
	return 1 << (3 * min(o.cfg.Depth(b), 4))
}

// flowDebts makes one pass over the routine, and reports whether every loop agreed with its guess.
func (o *optimiser) flowDebts() bool {
	o.stillReleases = false
	for _, root := range o.webRoots {
		w := o.webOf(root)
		w.cancelled, w.gain, w.growth = 0, 0, 0
	}
	for _, b := range o.cfg.Order {
		o.joinDebts(b)
		o.debtsAt[b].in = o.saveDebts()
		o.countBlock(b)
		o.debtsAt[b].out, o.debtsAt[b].visited = o.saveDebts(), true
	}
	agreed := true
	for _, b := range o.cfg.Order {
		for i, pred := range o.Blocks[b].Preds {
			agreed = o.claimDebts(b, i) && agreed
			for _, d := range o.unclaimed {
				w := o.webOf(d.value)
				w.gain, w.growth = w.gain-min(o.frequency(pred), o.frequency(b)), w.growth+1
			}
		}
	}
	return agreed
}

func (o *optimiser) saveDebts() []debt {
	o.debtSlab = append(o.debtSlab, o.debts...)
	return o.debtSlab[len(o.debtSlab)-len(o.debts):]
}

// take removes one debt of v from a list.
func take(list *[]debt, v ir.Value) (d debt, found bool) {
	at := slices.IndexFunc(*list, func(d debt) bool { return d.value == v })
	if at < 0 {
		return d, false
	}
	d = (*list)[at]
	*list = slices.Delete(*list, at, at+1)
	return d, true
}

// claim finds in unclaimed what stands for a debt of b on the edge from predecessor number at.
func (o *optimiser) claim(d debt, b ir.BlockID, at int) (from debt, found bool) {
	v := o.onEntry(d.value, b, at)
	if o.isConst(v, 0) {
		return debt{}, true
	}
	return take(&o.unclaimed, v)
}

// joinDebts sets debts to those that every way into b has.
func (o *optimiser) joinDebts(b ir.BlockID) {
	o.debts = o.debts[:0]
	for phi := range o.phis(b) {
		if o.webOf(phi).active && len(o.debts) < mostDebts {
			o.debts = append(o.debts, debt{value: phi, nonNil: o.fact(phi).excludesZero()})
		}
	}
	preds := o.Blocks[b].Preds
	if at := slices.IndexFunc(preds, func(pred ir.BlockID) bool { return o.cfg.Index[pred] < o.cfg.Index[b] }); at >= 0 {
		o.debts = append(o.debts, o.debtsAt[preds[at]].out...)
	}
	for at := 0; at < len(preds) && len(o.debts) > 0; at++ {
		if !o.debtsAt[preds[at]].visited {
			continue
		}
		o.unclaimed = append(o.unclaimed[:0], o.debtsAt[preds[at]].out...)
		kept := o.debts[:0]
		for _, d := range o.debts {
			if from, found := o.claim(d, b, at); found && o.webOf(d.value).active {
				d.nonNil = d.nonNil && (from.nonNil || from.value != d.value)
				kept = append(kept, d)
			}
		}
		o.debts = kept
	}
}

// claimDebts leaves in unclaimed what must be paid on an edge, and reports whether it brings all of b's debts.
func (o *optimiser) claimDebts(b ir.BlockID, at int) bool {
	o.unclaimed = append(o.unclaimed[:0], o.debtsAt[o.Blocks[b].Preds[at]].out...)
	for _, d := range o.debtsAt[b].in {
		if from, found := o.claim(d, b, at); !found || d.nonNil && !from.nonNil && from.value == d.value {
			return false
		}
	}
	return true
}

func (o *optimiser) countBlock(b ir.BlockID) {
	o.begin(b)
	insts := o.Blocks[b].Insts
	for i, v := range insts {
		op := o.op(v)
		if (op == ir.Retain || op == ir.Release) && o.putOffOrCancel(v) {
			continue
		}
		if o.isRecursive && touchesMemory(op) && o.mayRelease(v) {
			o.stillReleases = true
		}
		if len(o.debts) > 0 && (touchesMemory(op) && op != ir.Result || op >= ir.Return) {
			o.site = o.Insts[v].Site
			o.payBefore(v, insts[i+1:])
		}
		if o.rewriting {
			o.keep(v)
		}
	}
	if o.rewriting {
		o.commit()
	}
}

func (o *optimiser) putOffOrCancel(v ir.Value) bool {
	inst, x := &o.Insts[v], o.arg(v, 0)
	w := o.webOf(x)
	switch {
	case !w.active || inst.Flags&ir.Volatile != 0:
		return false
	case inst.Op == ir.Release:
		if _, found := take(&o.debts, x); !found {
			return false
		}
		w.cancelled++
	case len(o.debts) < mostDebts:
		o.debts = append(o.debts, debt{value: x, nonNil: inst.Flags&ir.NonNil != 0})
	default:
		return false
	}
	w.gain, w.growth = w.gain+o.frequency(o.block), w.growth-1
	return true
}

func (o *optimiser) payBefore(v ir.Value, following []ir.Value) {
	releases := o.mayRelease(v)
	kept := o.unclaimed[:0]
	for _, d := range o.debts {
		w := o.webOf(d.value)
		isDue := o.forcesPayment(v, w, releases) || d.stored && releases
		if isDue && !releases && o.op(v) == ir.Store && o.isReleasedSoon(d.value, following) {
			isDue, d.stored = false, true
		}
		if isDue && o.op(v) == ir.Release && !d.stored && o.isReleasedNext(d.value, v, following) {
			isDue = false
		}
		if isDue {
			w.gain, w.growth = w.gain-o.frequency(o.block), w.growth+1
			o.pay(d)
		} else {
			kept = append(kept, d)
		}
	}
	o.debts, o.unclaimed = kept, o.debts
}

// isReleasedSoon lets a variable that is stored and then dies hand its count over.
func (o *optimiser) isReleasedSoon(x ir.Value, following []ir.Value) bool {
	const reach = 24
	for _, v := range following[:min(reach, len(following))] {
		if op := o.op(v); op == ir.Retain && o.arg(v, 0) == x || op == ir.Call {
			return false
		} else if op == ir.Release && o.arg(v, 0) == x {
			return o.Insts[v].Flags&ir.Volatile == 0 && o.debtsOf(x) == 1
		}
	}
	return false
}

// isReleasedNext reports whether only Releases, from first on, come before that of x, and no
// destructor could tell if they freed x. It then needs no protection.
func (o *optimiser) isReleasedNext(x, first ir.Value, following []ir.Value) bool {
	mayBeSeen := o.Insts[first].MayDestroy()
	for _, v := range following[:min(mostDebts, len(following))] {
		inst := &o.Insts[v]
		if inst.Op != ir.Release || inst.Flags&ir.Volatile != 0 {
			break
		} else if o.arg(v, 0) == x {
			return o.debtsOf(x) == 1 && (!mayBeSeen || inst.Flags&ir.Quiet != 0)
		}
		mayBeSeen = mayBeSeen || inst.MayDestroy()
	}
	return false
}

func (o *optimiser) debtsOf(x ir.Value) (count int) {
	for _, d := range o.debts {
		if d.value == x {
			count++
		}
	}
	return count
}

func (o *optimiser) pay(d debt) {
	if inst := (ir.Inst{Op: ir.Retain, Args: [3]ir.Value{d.value}}); o.rewriting {
		if d.nonNil {
			inst.Flags = ir.NonNil
		}
		o.emit(inst)
	}
}

func (o *optimiser) forcesPayment(v ir.Value, w *web, releases bool) bool {
	inWeb := func(arg ir.Value) bool { return o.webOf(o.Resolve(arg)) == w }
	switch inst := &o.Insts[v]; {
	case inst.Op >= ir.Return:
		return true
	case inst.Op == ir.Store:
		return releases || inWeb(inst.Args[1])
	case inst.Op == ir.Release:
		return inWeb(inst.Args[0]) || w.mortal && (inst.Flags&ir.Quiet == 0 || w.hasQuiet)
	case inst.Op == ir.Call:
		// Only the runtime's routines take over a count, and they do not raise.
		mayTakeOver := o.routines[o.callee(v)].declared.traits&ir.NoRaise != 0
		return releases && (w.mortal || mayTakeOver && slices.ContainsFunc(o.Args(v), inWeb))
	}
	return releases
}

// judgeWebs gives up on the webs that gain nothing. It reports whether the others are unaffected by that.
func (o *optimiser) judgeWebs() (settled, worthwhile bool) {
	settled = true
	for _, root := range o.webRoots {
		w := o.webOf(root)
		if !w.active {
			continue
		}
		if w.cancelled > 0 && w.gain >= 0 && w.growth <= min(2*w.gain, 40) {
			worthwhile = true
		} else {
			w.active, settled = false, false
		}
	}
	return settled, worthwhile
}

func (o *optimiser) rewriteCounts() {
	o.rewriting = true
	for _, b := range o.cfg.Order {
		o.debts = append(o.debts[:0], o.debtsAt[b].in...)
		o.countBlock(b)
	}
	for _, b := range o.cfg.Order {
		for at, pred := range o.Blocks[b].Preds {
			if o.claimDebts(b, at); len(o.unclaimed) == 0 {
				continue
			}
			jump := o.reopenEdge(pred, b)
			for _, d := range o.unclaimed {
				o.pay(d)
			}
			o.keep(jump)
			o.commit()
		}
	}
}
