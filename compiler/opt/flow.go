package opt

import (
	"slices"

	"blaise/compiler/ir"
)

func hasEffect(inst *ir.Inst) bool {
	switch inst.Op {
	case ir.Load:
		return inst.Flags&ir.Volatile != 0
	case ir.Invalid, ir.Phi, ir.Length, ir.MatchBytes:
		return false
	}
	return !inst.Op.IsPure()
}

// removeDeadCode also resolves every operand, clears the blocks' lists of what is gone, and fills uses.
func (o *optimiser) removeDeadCode() bool {
	o.analyse(blockOrder)
	o.uses = ir.Zeroed(o.uses, len(o.Insts))
	work := o.work[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if hasEffect(&o.Insts[v]) {
				work = append(work, v)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		args := o.Args(work[i])
		for n := range args {
			arg := o.Resolve(args[n])
			args[n] = arg
			if o.uses[arg]++; o.uses[arg] == 1 && !hasEffect(&o.Insts[arg]) {
				work = append(work, arg)
			}
		}
	}
	o.work = work
	for _, b := range o.cfg.Order {
		kept := o.Blocks[b].Insts[:0]
		for _, v := range o.Blocks[b].Insts {
			if inst := &o.Insts[v]; o.uses[v] > 0 || hasEffect(inst) {
				kept = append(kept, v)
			} else if inst.Op != ir.Copy {
				inst.Op = ir.Invalid
			}
		}
		o.Blocks[b].Insts = kept
	}
	return false
}

// tidyFlow joins straight runs of blocks, and sends edges past blocks that only jump.
func (o *optimiser) tidyFlow() bool {
	o.analyse(blockOrder)
	for _, b := range slices.Backward(o.cfg.Order) {
		o.bypassEmptyPreds(b)
	}
	// blockMap holds one more than the block that each was merged into.
	o.blockMap = ir.Zeroed(o.blockMap, len(o.Blocks))
	merged := false
	for _, b := range o.cfg.Order {
		for len(o.Blocks[b].Succs) == 1 && o.last(b).Op == ir.Jump && len(o.Blocks[o.Blocks[b].Succs[0]].Preds) == 1 {
			o.blockMap[o.Blocks[b].Succs[0]] = b + 1
			o.mergeWithSuccessor(b)
			merged = true
		}
	}
	for i := 0; merged && i < len(o.cfg.Order); i++ {
		preds := o.Blocks[o.cfg.Order[i]].Preds
		for n, pred := range preds {
			if o.blockMap[pred] != 0 {
				preds[n] = o.blockMap[pred] - 1
			}
		}
	}
	return o.analysed == nothing
}

// mergeWithSuccessor leaves it to the caller to correct the predecessors of the blocks that follow.
func (o *optimiser) mergeWithSuccessor(b ir.BlockID) {
	block := &o.Blocks[b]
	next := &o.Blocks[block.Succs[0]]
	o.last(b).Op = ir.Invalid
	block.Insts = block.Insts[:len(block.Insts)-1]
	for _, v := range next.Insts {
		if o.op(v) == ir.Phi {
			o.Replace(v, o.Args(v)[0])
		} else if !isGone(o.op(v)) {
			o.Append(b, v)
		}
	}
	block.Succs, *next = next.Succs, ir.Block{}
	o.analysed = nothing
}

// widestBypassedBranch keeps a switch of thousands of arms from taking quadratic time.
const widestBypassedBranch = 64

func (o *optimiser) bypassEmptyPreds(b ir.BlockID) {
	for i := 0; i < len(o.Blocks[b].Preds); i++ {
		id := o.Blocks[b].Preds[i]
		empty := &o.Blocks[id]
		if len(empty.Insts) != 1 || len(empty.Succs) != 1 || id == b || id == 0 {
			continue
		}
		kept := empty.Preds[:0]
		for _, pred := range empty.Preds {
			if !o.bypass(pred, id, b, i) {
				kept = append(kept, pred)
			}
		}
		if empty.Preds = kept; len(kept) == 0 {
			*empty = ir.Block{}
			o.swapRemovePred(b, i)
			i--
		}
	}
}

// swapRemovePred removes a predecessor by putting the last in its place.
func (o *optimiser) swapRemovePred(b ir.BlockID, at int) {
	preds := o.Blocks[b].Preds
	last := len(preds) - 1
	for phi := range o.phis(b) {
		args := o.Args(phi)
		args[at], args[last] = args[last], room
		o.Insts[phi].Args[1]--
	}
	preds[at], o.Blocks[b].Preds, o.analysed = preds[last], preds[:last], nothing
}

// bypass tries to send pred's edge to empty straight to b, where empty is predecessor number at.
func (o *optimiser) bypass(pred, empty, b ir.BlockID, at int) bool {
	from := &o.Blocks[pred]
	if len(from.Succs) > widestBypassedBranch || pred == empty {
		return false
	}
	if slices.Contains(from.Succs, b) {
		if o.last(pred).Op == ir.Switch || !o.samePhiArgs(b, at, pred) {
			return false
		}
		o.onlyGoTo(pred, slices.Index(from.Succs, b))
		return true
	}
	if o.Blocks[empty].Cold && !from.Cold && !o.Blocks[b].Cold {
		return false
	}
	from.Succs[slices.Index(from.Succs, empty)], o.analysed = b, nothing
	o.addPredLike(b, pred, at)
	return true
}

// addPredLike adds a predecessor that gives b's phis what predecessor number like does.
func (o *optimiser) addPredLike(b, pred ir.BlockID, like int) {
	o.AddPred(b, pred)
	for phi := range o.phis(b) {
		o.addPhiArg(phi, o.Args(phi)[like])
	}
}

func (o *optimiser) samePhiArgs(b ir.BlockID, at int, pred ir.BlockID) bool {
	other := -1
	for phi := range o.phis(b) {
		if other < 0 {
			other = o.predIndex(b, pred)
		}
		if args := o.Args(phi); o.Resolve(args[at]) != o.Resolve(args[other]) {
			return false
		}
	}
	return true
}

// mostThreadedInsts is the size of a block worth copying to skip its branch.
const mostThreadedInsts = 10

// threadJumps sends an edge past a branch on a phi, when the edge's argument decides it. It needs uses.
func (o *optimiser) threadJumps() bool {
	o.analyse(blockOrder)
	o.beginCloning()
	changed := false
	for _, b := range o.cfg.Order {
		block := o.Blocks[b]
		if len(block.Preds) < 2 || len(block.Preds) > mostGatheredEdges || len(block.Insts) > mostThreadedInsts ||
			o.last(b).Op != ir.If || !o.hasPhis(b) || o.isEnteredBackward(b) {
			continue
		}
		for i := len(block.Preds) - 1; i >= 0; i-- {
			if succ, known := o.decideOnEntry(b, i); known {
				o.thread(b, o.Blocks[b].Preds[i], succ)
				changed = true
			}
		}
	}
	o.repairSSA()
	return changed
}

// isEnteredBackward reports whether b heads a loop, or has gained an edge since the order was found.
func (o *optimiser) isEnteredBackward(b ir.BlockID) bool {
	return slices.ContainsFunc(o.Blocks[b].Preds, func(pred ir.BlockID) bool {
		return int(pred) < len(o.cfg.Index) && o.cfg.Index[pred] >= o.cfg.Index[b]
	})
}

// decideOnEntry returns the successor that b takes when entered by predecessor number at.
func (o *optimiser) decideOnEntry(b ir.BlockID, at int) (succ int, known bool) {
	condition, truth := o.arg(o.Terminator(b), 0), false
	if value := o.onEntry(condition, b, at); value != condition {
		truth = o.fact(value).excludesZero()
		known = truth || o.isConst(value, 0)
	} else if op, x, y := o.comparison(condition, true); op != ir.Invalid && o.Insts[condition].Block == b {
		if p, q := o.onEntry(x, b, at), o.onEntry(y, b, at); p != x && p == y && o.op(y).IsFloating() {
			truth, known = op == ir.Eq, op == ir.Eq || op == ir.Ne
		} else if (p != x || q != y) && (o.op(p) == ir.Const || o.op(q) == ir.Const) {
			truth, known = o.decide(op, p, q)
		}
	}
	if truth {
		return 0, known
	}
	return 1, known
}

func (o *optimiser) thread(b, pred ir.BlockID, succ int) {
	target := o.Blocks[b].Succs[succ]
	if o.onlyBranches(b) && !slices.Contains(o.Blocks[pred].Succs, target) {
		succs := o.Blocks[pred].Succs
		succs[slices.Index(succs, b)] = target
		o.addPredLike(target, pred, o.predIndex(target, b))
		o.removePred(b, pred)
		return
	}
	copied := o.cloneRegion([]ir.BlockID{b}, pred, false)
	other := o.Blocks[copied].Succs[1-succ]
	o.onlyGoTo(copied, succ)
	o.removePred(other, copied)
}

// onlyBranches reports whether all that b computes is used by its own branch alone.
func (o *optimiser) onlyBranches(b ir.BlockID) bool {
	insts := o.Blocks[b].Insts
	for i, v := range insts[:len(insts)-1] {
		if int(v) >= len(o.uses) || o.uses[v] != 1 || hasEffect(&o.Insts[v]) || o.op(insts[i+1]) == ir.Phi || o.arg(insts[i+1], 0) != v {
			return false
		}
	}
	return true
}
