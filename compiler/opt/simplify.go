package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// Simplification is one walk of the dominator tree that folds, numbers values, forwards loads,
// tracks ranges and removes the branches that those decide.

type simplifyState struct {
	treeOrder []ir.BlockID
	scopes    []scope
	numbered  []ir.Value // an open-addressed table of pure instructions
	visits    []visit
	// arriving is, for each phi, the union of its arguments on the edges taken so far.
	arriving []interval
	// exposedCall says that an indirect call became direct.
	exposedCall bool
}

// scope marks what to forget when the walk leaves a block's subtree.
type scope struct {
	block        ir.BlockID
	undo, events int
}

type visit struct {
	// writes is what the block may write; before is what may be written between its dominator and it.
	writes, before effects
	edgesGathered  int32
	live           bool
}

// mostGatheredEdges bounds the joins at which ranges are followed edge by edge.
const mostGatheredEdges = 8

func (o *optimiser) simplify() bool {
	o.analyse(loopNest)
	o.findEscapes()
	o.findLoopWrites()
	o.keepPolling()
	o.treeOrder = o.cfg.TreeOrder(o.treeOrder)
	o.visits = ir.Zeroed(o.visits, len(o.Blocks))
	o.arriving = append(o.arriving[:0], make([]interval, len(o.Insts))...)
	size := 64
	for size < len(o.Insts) {
		size *= 2
	}
	o.numbered = ir.Zeroed(o.numbered, size)
	o.scopes, o.events, o.relations = o.scopes[:0], o.events[:0], append(o.relations[:0], relation{})
	for _, b := range o.treeOrder {
		if o.enter(b) {
			o.simplifyBlock(b)
		}
	}
	o.restoreFacts(0)
	for _, loop := range o.cfg.Loops[1:] {
		o.dropStalePreds(loop.Header)
		if int(o.visits[loop.Header].edgesGathered) == len(o.Blocks[loop.Header].Preds) {
			for phi := range o.phis(loop.Header) {
				o.fact(phi).interval = o.fact(phi).intersect(o.arriving[phi])
			}
		}
		o.removeTrivialPhis(loop.Header)
	}
	if o.analysed == nothing {
		o.dropAllStalePreds()
	}
	return true
}

// enter opens the scope of b, and reports whether it is still reachable.
func (o *optimiser) enter(b ir.BlockID) bool {
	o.dropStalePreds(b)
	entries, entry := 0, 0
	for i, pred := range o.Blocks[b].Preds {
		if o.cfg.Index[pred] < o.cfg.Index[b] || !o.cfg.Dominates(b, pred) {
			entries, entry = entries+1, i
		}
	}
	idom := o.cfg.Idom[b]
	if b != 0 && (entries == 0 || !o.visits[idom].live) {
		o.Blocks[b].Succs, o.analysed = nil, nothing
		return false
	}
	for len(o.scopes) > 0 && o.scopes[len(o.scopes)-1].block != idom {
		left := o.scopes[len(o.scopes)-1]
		o.restoreFacts(left.undo)
		o.scopes, o.events = o.scopes[:len(o.scopes)-1], o.events[:left.events]
	}
	o.scopes = append(o.scopes, scope{b, len(o.undo), len(o.events)})
	o.visits[b].live = true
	if entries != 1 || !o.visits[o.Blocks[b].Preds[entry]].live {
		entry = -1
	} else {
		o.assumeEdge(o.Blocks[b].Preds[entry], b)
	}
	o.joinMemory(b)
	o.removeTrivialPhis(b)
	o.mergeEqualPhis(b)
	for phi := range o.phis(b) {
		if o.Insts[phi].Type == ir.I64 {
			o.boundPhi(phi, entry)
		}
	}
	return true
}

func (o *optimiser) assumeEdge(from, to ir.BlockID) {
	if branch := o.last(from); branch.Op == ir.If {
		o.assume(branch.Args[0], o.Blocks[from].Succs[0] == to)
	}
}

func (o *optimiser) removeTrivialPhis(b ir.BlockID) {
next:
	for phi := range o.phis(b) {
		only := ir.None
		for _, arg := range o.Args(phi) {
			if arg = o.Resolve(arg); arg != phi && arg != only {
				if only != ir.None {
					continue next
				}
				only = arg
			}
		}
		if def := &o.Insts[only]; only != ir.None && (def.Op.IsFloating() || o.cfg.Index[def.Block] < o.cfg.Index[b]) {
			o.Replace(phi, only)
		}
	}
}

func (o *optimiser) mergeEqualPhis(b ir.BlockID) {
	var recent [8]ir.Value
	count := 0
	for phi := range o.phis(b) {
		at := slices.IndexFunc(recent[:min(count, len(recent))], func(other ir.Value) bool {
			return slices.EqualFunc(o.Args(phi), o.Args(other), func(x, y ir.Value) bool { return o.Resolve(x) == o.Resolve(y) })
		})
		if at >= 0 {
			o.Replace(phi, recent[at])
		} else {
			recent[count%len(recent)] = phi
			count++
		}
	}
}

// boundPhi is told the position of the only edge that is not a loop's back edge, or -1.
func (o *optimiser) boundPhi(phi ir.Value, entry int) {
	b := o.Insts[phi].Block
	gathered := o.visits[b].edgesGathered > 0
	entering, isLoop := noInt, false
	if gathered {
		entering = o.arriving[phi]
	}
	for i, pred := range o.Blocks[b].Preds {
		isBackward := o.cfg.Index[pred] >= o.cfg.Index[b]
		if isBackward && o.cfg.Dominates(b, pred) {
			isLoop = true
		} else if isBackward || !gathered {
			entering = entering.union(o.fact(o.Resolve(o.Args(phi)[i])).interval)
		}
	}
	switch {
	case !isLoop:
		o.fact(phi).interval = o.fact(phi).intersect(entering)
	case entry >= 0:
		o.boundLoopPhi(phi, o.Resolve(o.Args(phi)[entry]), entering)
	}
}

// gatherPhiArgs notes the ranges with which b's values arrive at its successors' phis.
func (o *optimiser) gatherPhiArgs(b ir.BlockID) {
	for _, succ := range o.Blocks[b].Succs {
		state := &o.visits[succ]
		if len(o.Blocks[succ].Preds) > mostGatheredEdges || !o.hasPhis(succ) {
			continue
		}
		mark, at := len(o.undo), o.predIndex(succ, b)
		o.assumeEdge(b, succ)
		for phi := range o.phis(succ) {
			arg := o.Resolve(o.Args(phi)[at])
			known := o.fact(arg).interval
			if known.lo == known.hi && o.op(arg).IsComparison() {
				o.Args(phi)[at] = o.Int(known.lo)
			}
			if state.edgesGathered > 0 {
				known = known.union(o.arriving[phi])
			}
			o.arriving[phi] = known
		}
		o.restoreFacts(mark)
		state.edgesGathered++
	}
}

func (o *optimiser) simplifyBlock(b ir.BlockID) {
	o.begin(b)
	for _, v := range o.Blocks[b].Insts {
		if op := o.op(v); op == ir.Phi {
			o.keep(v)
		} else if !isGone(op) {
			o.site = o.Insts[v].Site
			o.simplifyInst(v)
		}
	}
	o.commit()
	switch last := o.last(b); last.Op {
	case ir.If:
		o.simplifyIf(b)
	case ir.Switch:
		if n, known := o.IntConst(last.Args[0]); known {
			o.onlyGoTo(b, int(o.Tables[last.Aux].Lookup(n)))
		}
	case ir.IfRaised:
		o.foldIfRaised(b)
	}
	o.gatherPhiArgs(b)
}

func (o *optimiser) simplifyIf(b ir.BlockID) {
	branch := o.last(b)
	if x, n, ok := o.split(branch.Args[0], ir.Ne); ok && n == 0 {
		branch.Args[0] = x
	}
	if known := o.fact(branch.Args[0]).interval; known.excludesZero() {
		o.onlyGoTo(b, 0)
	} else if known.lo == known.hi {
		o.onlyGoTo(b, 1)
	}
}

// simplifyInst adds v to the block unless it can be replaced or removed, and returns what stands for it.
func (o *optimiser) simplifyInst(v ir.Value) ir.Value {
	op := o.op(v)
	for i := range o.Args(v) {
		arg := o.Resolve(o.Args(v)[i])
		if known := o.fact(arg); known.lo == known.hi && o.op(arg) != ir.Const && op != ir.IfRaised && op != ir.Result {
			arg = o.Int(known.lo)
		}
		o.Args(v)[i] = arg
	}
	var same ir.Value
	if op.IsPure() {
		same = o.simplifyPure(v)
	} else {
		same = o.simplifyEffect(v)
	}
	if same != ir.None {
		o.Replace(v, same)
		return same
	}
	if o.op(v) != ir.Invalid {
		o.keep(v)
	}
	return v
}

func (o *optimiser) simplifyPure(v ir.Value) ir.Value {
	if same := o.reduce(v); same != ir.None {
		return same
	}
	if same := o.number(v); same != ir.None {
		return same
	}
	if inst := &o.Insts[v]; inst.Type == ir.I64 && o.Insts[inst.Args[0]].Type == ir.I64 {
		o.deduce(v)
		if known := o.fact(v); known.lo == known.hi {
			return o.Int(known.lo)
		}
	}
	return ir.None
}

// derive adds a new integer operation, simplified, before the instruction in hand.
func (o *optimiser) derive(op ir.Op, a, b ir.Value) ir.Value {
	return o.deriveInst(ir.Inst{Op: op, Type: ir.I64, Args: [3]ir.Value{a, b}})
}

func (o *optimiser) deriveInst(inst ir.Inst) ir.Value {
	inst.Block, inst.Site = o.block, o.site
	return o.simplifyInst(o.New(inst))
}

// number returns an earlier instruction that computes the same as v, or None.
func (o *optimiser) number(v ir.Value) ir.Value {
	inst := &o.Insts[v]
	a, b := inst.Args[0], inst.Args[1]
	swaps := inst.Op.IsCommutative() && inst.Type == ir.I64
	hash := (uint64(min(a, b))<<32 + uint64(max(a, b))<<8 + uint64(inst.Op)) * 0x9e3779b97f4a7c15 >> 36
	mask := uint64(len(o.numbered) - 1)
	cell := &o.numbered[hash&mask]
	for probe := range uint64(4) {
		at := &o.numbered[(hash+probe)&mask]
		if *at == ir.None {
			cell = at
			break
		}
		other := &o.Insts[*at]
		if other.Op != inst.Op || other.Type != inst.Type || other.Mem != inst.Mem || other.Aux != inst.Aux ||
			other.Args != inst.Args && (!swaps || other.Args != [3]ir.Value{b, a}) {
			continue
		}
		if other.Block == o.block || o.cfg.Dominates(other.Block, o.block) && !o.isFixedAddress(v) {
			return *at
		}
		cell = at
		break
	}
	*cell = v
	return ir.None
}

// isFixedAddress reports whether v is a symbol or slot plus a constant, which is cheaper to make
// again than to keep in a register.
func (o *optimiser) isFixedAddress(v ir.Value) bool {
	inst := &o.Insts[v]
	return inst.Op == ir.Add && o.op(inst.Args[0]).IsFloating() && o.op(inst.Args[1]).IsFloating()
}
