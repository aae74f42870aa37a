package opt

import (
	"math"
	"slices"

	"blaise/compiler/ir"
)

// loop is a natural loop with one way in and one way back.
type loop struct {
	id                       ir.LoopID
	header, preheader, latch ir.BlockID
	// entry and back are the positions of the preheader and the latch among the header's predecessors.
	entry, back int
	// blocks is in reverse postorder, and includes those of inner loops.
	blocks    []ir.BlockID
	size      int
	innermost bool
}

type loopState struct {
	// loops has the hot loops, inner ones first. Only prepareLoops brings it up to date.
	loops      []loop
	loopBlocks [][]ir.BlockID
	// unsettled says that a loop pass has left work for simplification.
	unsettled bool
	// hasTightLoop says that some inner loop makes no hot call.
	hasTightLoop bool
	hoistState
	promoteState
}

// deepestOptimisedNest keeps the work for a deep nest from being quadratic: loops with more levels
// than this inside them are left alone.
const deepestOptimisedNest = 5

// prepareLoops gives each loop a preheader and one latch, fills loops, and reports whether there are any.
func (o *optimiser) prepareLoops() bool {
	o.analyse(blockOrder)
	if o.loops, o.hasTightLoop = o.loops[:0], false; !slices.ContainsFunc(o.cfg.Order, o.isEnteredBackward) {
		return false
	}
	o.analyse(loopNest)
	known := ir.BlockID(len(o.Blocks))
	for _, found := range o.cfg.Loops[1:] {
		if header := found.Header; !o.Blocks[header].Cold {
			isBack := func(pred ir.BlockID) bool { return pred < known && o.cfg.Dominates(header, pred) }
			o.funnel(header, isBack, false)
			latch := o.Blocks[header].Preds[slices.IndexFunc(o.Blocks[header].Preds, func(pred ir.BlockID) bool { return pred >= known || isBack(pred) })]
			o.funnel(header, func(pred ir.BlockID) bool { return pred != latch }, true)
		}
	}
	o.analyse(loopNest)
	o.listLoops()
	return len(o.loops) > 0
}

// prepareLoopsAgain is for the passes that take only small loops without calls.
func (o *optimiser) prepareLoopsAgain() bool { return o.hasTightLoop && o.prepareLoops() }

// funnel makes the edges into b that pick chooses come through one block; if mustJump is set, one
// that goes nowhere else.
func (o *optimiser) funnel(b ir.BlockID, pick func(ir.BlockID) bool, mustJump bool) {
	preds := o.blockWork[:0]
	for _, pred := range o.Blocks[b].Preds {
		if pick(pred) {
			preds = append(preds, pred)
		}
	}
	if o.blockWork = preds; len(preds) == 1 {
		if mustJump && len(o.Blocks[preds[0]].Succs) > 1 {
			o.splitEdge(preds[0], b)
		}
		return
	}
	middle := o.newBlock(false)
	o.Blocks[middle].Preds = o.BlockList(preds)
	o.begin(middle)
	o.site = o.last(preds[0]).Site
	for phi := range o.phis(b) {
		inst := ir.Inst{Op: ir.Phi, Type: o.Insts[phi].Type, Args: [3]ir.Value{ir.Value(len(o.Pool)), ir.Value(len(preds))}}
		for i, pred := range o.Blocks[b].Preds {
			if pick(pred) {
				o.Pool = append(o.Pool, o.Args(phi)[i])
			}
		}
		joined := o.emit(inst)
		if args := o.Args(joined); !slices.ContainsFunc(args, func(arg ir.Value) bool { return arg != args[0] }) {
			o.Replace(joined, args[0])
		}
	}
	for _, pred := range preds {
		o.Blocks[pred].Succs[slices.Index(o.Blocks[pred].Succs, b)] = middle
	}
	all := o.Blocks[b].Preds
	o.DeletePreds(b, func(i int) bool { return pick(all[i]) })
	o.endJump(b)
	next := 0
	for phi := range o.phis(b) {
		o.addPhiArg(phi, o.Blocks[middle].Insts[next])
		next++
	}
}

func (o *optimiser) listLoops() {
	o.loopBlocks = grown(o.loopBlocks, len(o.cfg.Loops))
	for id := range o.cfg.Loops {
		o.loopBlocks[id] = o.loopBlocks[id][:0]
	}
	o.marks = ir.Zeroed(o.marks, len(o.cfg.Loops))
	for _, b := range o.cfg.Order {
		for id, level := o.cfg.LoopOf[b], 0; id != 0 && !o.marks[id]; id, level = o.cfg.Loops[id].Parent, level+1 {
			o.loopBlocks[id], o.marks[id] = append(o.loopBlocks[id], b), level == deepestOptimisedNest
		}
	}
	for id := ir.LoopID(1); int(id) < len(o.cfg.Loops); id++ {
		found := o.cfg.Loops[id]
		o.marks[found.Parent] = o.marks[found.Parent] || o.marks[id]
		preds := o.Blocks[found.Header].Preds
		if o.marks[id] || o.Blocks[found.Header].Cold || len(preds) != 2 {
			continue
		}
		l := loop{id: id, header: found.Header, blocks: o.loopBlocks[id], innermost: !found.HasInner, back: 1}
		if o.cfg.InLoop(preds[0], id) {
			l.entry, l.back = 1, 0
		}
		l.preheader, l.latch = preds[l.entry], preds[l.back]
		for _, b := range l.blocks {
			l.size += len(o.Blocks[b].Insts)
		}
		o.loops, o.hasTightLoop = append(o.loops, l), o.hasTightLoop || l.innermost && !o.hasHotCall(&l)
	}
}

// loopsToCopy returns how many loops a pass may copy. A routine with hundreds is generated code.
func (o *optimiser) loopsToCopy() int {
	const mostCopiedLoops = 256
	return min(len(o.loops), mostCopiedLoops)
}

// inLoop is false for blocks that are newer than the analysis.
func (o *optimiser) inLoop(b ir.BlockID, l *loop) bool {
	return int(b) < len(o.cfg.LoopOf) && o.cfg.InLoop(b, l.id)
}

func (o *optimiser) isInvariant(v ir.Value, l *loop) bool { return o.isOutside(v, l.id) }

// exitOf returns the successors of a block that ends in an If with one way out of the loop.
func (o *optimiser) exitOf(b ir.BlockID, l *loop) (inside, outside ir.BlockID, exits bool) {
	if o.last(b).Op != ir.If {
		return 0, 0, false
	}
	inside, outside = o.Blocks[b].Succs[0], o.Blocks[b].Succs[1]
	if !o.inLoop(inside, l) {
		inside, outside = outside, inside
	}
	return inside, outside, !o.inLoop(outside, l)
}

func (o *optimiser) loopsChanged() bool {
	changed := o.unsettled
	o.unsettled = false
	return changed
}

// mostRotatedInsts is the size of a loop's condition that is worth copying.
const mostRotatedInsts = 32

// rotateLoops makes each loop test its condition at the bottom, in its latch.
func (o *optimiser) rotateLoops() bool {
	o.beginCloning()
	changed := false
	o.unsettled = false
	for i := range o.loops {
		l := &o.loops[i]
		if _, exit, exits := o.exitOf(l.latch, l); exits && !o.Blocks[exit].Cold {
			continue
		}
		if o.tightenLatch(l) {
			changed = true
		} else if condition := o.conditionBlocks(l); condition != nil {
			o.cloneRegion(condition, l.preheader, false)
			changed, o.unsettled = true, true
		}
	}
	o.repairSSA()
	return changed
}

// conditionBlocks returns the header and the checks after it, up to the loop's first real exit.
func (o *optimiser) conditionBlocks(l *loop) (blocks []ir.BlockID) {
	size := 0
	for b := l.header; b != l.latch && (b == l.header || len(o.Blocks[b].Preds) == 1); {
		if size += len(o.Blocks[b].Insts) - len(o.Phis(b)); size > mostRotatedInsts || o.last(b).Op != ir.If {
			break
		}
		next, exit, exits := o.exitOf(b, l)
		if !exits || !o.inLoop(next, l) {
			break
		}
		if blocks = append(blocks, b); !o.Blocks[exit].Cold {
			return blocks
		}
		b = next
	}
	return nil
}

// tightenLatch turns "if i < n then begin i := i + 1; go round end" into "i := i + 1; if i <= n then go round".
func (o *optimiser) tightenLatch(l *loop) bool {
	latch := o.Blocks[l.latch]
	if len(latch.Preds) != 1 || len(latch.Succs) != 1 || len(latch.Insts) > 4 || !o.inLoop(latch.Preds[0], l) {
		return false
	}
	test, steps := latch.Preds[0], latch.Insts[:len(latch.Insts)-1]
	_, exit, exits := o.exitOf(test, l)
	isDear := func(v ir.Value) bool { return !isGone(o.op(v)) && !o.isSpeculable(v) }
	if !exits || o.Blocks[exit].Cold || o.cfg.LoopOf[test] != l.id || slices.ContainsFunc(steps, isDear) {
		return false
	}
	branch := o.Terminator(test)
	op, a, b := o.test(o.arg(branch, 0), o.Blocks[test].Succs[0] == l.latch)
	aNext, aStep := o.nextValue(a, l)
	bNext, bStep := o.nextValue(b, l)
	if aStep == 0 && bStep == 0 {
		return false
	}
	o.reopen(test)
	for _, v := range steps {
		if !isGone(o.op(v)) {
			o.forgetContext(o.keep(v))
		}
	}
	condition := ir.None
	switch {
	case op == ir.Lt && aStep == 1 && o.fact(a).hi < math.MaxInt64:
		condition = o.binary(ir.Le, aNext, b)
	case op == ir.Lt && bStep == -1 && o.fact(b).lo > math.MinInt64:
		condition = o.binary(ir.Le, a, bNext)
	case op == ir.Ne && aStep != 0:
		condition = o.binary(ir.Ne, aNext, o.withConst(ir.Add, b, aStep))
	}
	if condition != ir.None {
		o.Insts[branch].Args[0] = condition
		o.Blocks[test].Succs[0], o.Blocks[test].Succs[1], o.analysed = l.latch, exit, nothing
	}
	o.keep(branch)
	o.commit()
	o.Blocks[l.latch].Insts = latch.Insts[len(steps):]
	return true
}

// nextValue returns what v is on the next trip and how much greater, if it is a phi with a constant step.
func (o *optimiser) nextValue(v ir.Value, l *loop) (next ir.Value, step int64) {
	if o.op(v) != ir.Phi || o.Insts[v].Block != l.header {
		return ir.None, 0
	}
	next = o.Resolve(o.Args(v)[l.back])
	return next, o.stepOf(v, next)
}

// counter is the phi that decides how often a loop runs.
type counter struct {
	phi, start, next ir.Value
	// step is invariant. If narrow is set, next is an Extend of the sum.
	step   ir.Value
	narrow ir.Mem
	exitTest
}

// recurrence recognises a phi that grows by an invariant amount.
func (o *optimiser) recurrence(phi ir.Value, l *loop) (c counter, found bool) {
	if o.op(phi) != ir.Phi || o.Insts[phi].Block != l.header || o.Insts[phi].Type != ir.I64 {
		return c, false
	}
	c = counter{phi: phi, start: o.Resolve(o.Args(phi)[l.entry]), next: o.Resolve(o.Args(phi)[l.back])}
	sum := c.next
	if o.op(sum) == ir.Extend {
		c.narrow, sum = o.Insts[sum].Mem, o.arg(sum, 0)
	}
	if o.op(sum) != ir.Add {
		return c, false
	}
	other := o.arg(sum, 0)
	if c.step = o.arg(sum, 1); c.step == phi {
		c.step, other = other, c.step
	}
	return c, other == phi && o.isInvariant(c.step, l)
}

// findCounter recognises a loop whose latch compares a recurrence's next value with an invariant.
func (o *optimiser) findCounter(l *loop) (c counter, found bool) {
	for phi := range o.phis(l.header) {
		if c, found = o.recurrence(phi, l); !found {
			continue
		}
		step, _ := o.IntConst(c.step)
		if o.op(c.step) != ir.Const || c.narrow != ir.MemFull || !fitsInt32(step) {
			step = 0
		}
		if c.exitTest, found = o.findExitTest(phi, l.back, step); found {
			if n, known := o.IntConst(c.step); known && fitsInt32(n) && n != 0 && c.rises == (n > 0) || !known && c.rises {
				return c, true
			}
		}
	}
	return c, false
}

func (o *optimiser) hasHotCall(l *loop) bool { return slices.ContainsFunc(l.blocks, o.makesHotCall) }

func (o *optimiser) makesHotCall(b ir.BlockID) bool {
	return !o.Blocks[b].Cold && slices.ContainsFunc(o.Blocks[b].Insts, func(v ir.Value) bool { return o.op(v) == ir.Call })
}

// removeDeadLoops ends after one trip each loop that only counts to a limit.
func (o *optimiser) removeDeadLoops() bool {
	o.removeDeadCode()
	changed := false
	for i := range o.loops {
		l := &o.loops[i]
		if len(l.blocks) != 1 || len(o.Blocks[l.header].Insts) != 4 {
			continue
		}
		c, found := o.findCounter(l)
		if !found || c.narrow != ir.MemFull || !o.isConst(c.step, 1) || !o.fact(c.next).exact {
			continue
		}
		if o.uses[c.phi] == 1 && o.uses[c.next] == 2 && o.uses[o.last(l.header).Args[0]] == 1 {
			o.onlyGoTo(l.header, 1-slices.Index(o.Blocks[l.header].Succs, l.header))
			o.removePred(l.header, l.header)
			changed = true
		}
	}
	return changed
}
