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
}

type web struct {
	parent ir.Value
	// active webs have their Retains put off.
	active bool
	// mortal is false if every value is kept alive by the caller, or is a literal.
	mortal bool
	// hasObjects is set if a Release of the web is not Quiet, so that a Quiet one cannot free it.
	hasObjects bool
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
	o.analyse(loopNest)
	o.debtSlab, o.rewriting = o.debtSlab[:0], false
	o.debtsAt = ir.Zeroed(o.debtsAt, len(o.Blocks))
	for range mostCountRounds {
		if !o.flowDebts() {
			continue
		}
		settled, worthwhile := o.judgeWebs()
		if !worthwhile {
			return false
		}
		if settled {
			o.rewriteCounts()
			return true
		}
	}
	return false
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
			w.cancelled, w.hasObjects = 1, w.hasObjects || o.Insts[v].Flags&ir.Quiet == 0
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

func (o *optimiser) isMortal(v ir.Value) bool {
	op := o.op(v)
	return op != ir.Phi && op != ir.Select && op != ir.Param && o.op(o.fact(v).root) != ir.Addr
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
	v := d.value
	if o.op(v) == ir.Phi && o.Insts[v].Block == b {
		if v = o.Resolve(o.Args(v)[at]); o.isConst(v, 0) {
			return debt{}, true
		}
	}
	return take(&o.unclaimed, v)
}

// joinDebts sets debts to those that every way into b has.
func (o *optimiser) joinDebts(b ir.BlockID) {
	o.debts = o.debts[:0]
	for phi := range o.phis(b) {
		if o.webOf(phi).active && len(o.debts) < mostDebts {
			o.debts = append(o.debts, debt{phi, o.fact(phi).excludesZero()})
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
	for _, v := range o.Blocks[b].Insts {
		op := o.op(v)
		if (op == ir.Retain || op == ir.Release) && o.putOffOrCancel(v) {
			continue
		}
		if len(o.debts) > 0 && (touchesMemory(op) && op != ir.Result || op >= ir.Return) {
			o.site = o.Insts[v].Site
			o.payBefore(v)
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
		o.debts = append(o.debts, debt{x, inst.Flags&ir.NonNil != 0})
	default:
		return false
	}
	w.gain, w.growth = w.gain+o.frequency(o.block), w.growth-1
	return true
}

func (o *optimiser) payBefore(v ir.Value) {
	releases := o.mayRelease(v)
	kept := o.debts[:0]
	for _, d := range o.debts {
		if w := o.webOf(d.value); o.forcesPayment(v, w, releases) {
			w.gain, w.growth = w.gain-o.frequency(o.block), w.growth+1
			o.pay(d)
		} else {
			kept = append(kept, d)
		}
	}
	o.debts = kept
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
		return inWeb(inst.Args[0]) || w.mortal && (inst.Flags&ir.Quiet == 0 || !w.hasObjects)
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
			if len(o.Blocks[pred].Succs) > 1 {
				pred, o.analysed = o.SplitPred(b, at), nothing
			}
			jump := o.reopen(pred)
			for _, d := range o.unclaimed {
				o.pay(d)
			}
			o.keep(jump)
			o.commit()
		}
	}
}
