package opt

import (
	"iter"
	"slices"

	"blaise/compiler/ir"
)

// optimiser works on one routine at a time, and keeps its buffers for the next.
//
// Between passes, a block's list may hold Copy and Invalid instructions, and an operand may be a
// Copy. When optimising, no two edges join the same pair of blocks.
type optimiser struct {
	*session
	ir.Editor
	worker int
	pass   string

	cfg      ir.CFG
	analysed analysis

	// A pass that rewrites a block collects its new list in out.
	block ir.BlockID
	out   []ir.Value
	site  ir.SiteID

	passState
}

// analysis is how much of the CFG is up to date.
type analysis uint8

const (
	nothing analysis = iota
	blockOrder
	dominators
	loopNest
)

// analyse brings the CFG up to date, and drops unreachable blocks.
func (o *optimiser) analyse(level analysis) {
	for ; o.analysed < level; o.analysed++ {
		switch o.analysed {
		case nothing:
			o.cfg.Compute(&o.Func)
			o.DropUnreachable(&o.cfg)
		case blockOrder:
			o.cfg.Dominators()
		case dominators:
			o.cfg.FindLoops()
		}
	}
}

func (o *optimiser) symbol() *ir.Symbol { return o.module.Symbols[o.Sym] }

// arg returns operand number n of a non-variadic instruction, looking through copies.
func (o *optimiser) arg(v ir.Value, n int) ir.Value { return o.Resolve(o.Insts[v].Args[n]) }

func (o *optimiser) op(v ir.Value) ir.Op { return o.Insts[v].Op }

func (o *optimiser) last(b ir.BlockID) *ir.Inst { return &o.Insts[o.Terminator(b)] }

func (o *optimiser) isConst(v ir.Value, n int64) bool {
	value, known := o.IntConst(v)
	return known && value == n
}

func isGone(op ir.Op) bool { return op == ir.Invalid || op == ir.Copy }

func (o *optimiser) phis(b ir.BlockID) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for _, v := range o.Blocks[b].Insts {
			if op := o.op(v); op == ir.Phi && !yield(v) || op != ir.Phi && !isGone(op) {
				return
			}
		}
	}
}

func (o *optimiser) hasPhis(b ir.BlockID) bool {
	for range o.phis(b) {
		return true
	}
	return false
}

// begin starts a new list for b, which commit installs.
func (o *optimiser) begin(b ir.BlockID) { o.block, o.out = b, o.out[:0] }

func (o *optimiser) commit() {
	if list := &o.Blocks[o.block].Insts; len(o.out) <= cap(*list) {
		*list = append((*list)[:0], o.out...)
	} else {
		*list = o.ValueList(o.out)
	}
}

// reopen is begin with all but the terminator kept; the caller ends the block again.
func (o *optimiser) reopen(b ir.BlockID) (terminator ir.Value) {
	o.begin(b)
	insts := o.Blocks[b].Insts
	o.out, terminator = append(o.out, insts[:len(insts)-1]...), insts[len(insts)-1]
	o.site = o.Insts[terminator].Site
	return terminator
}

// reopenEdge reopens a block that runs just when an edge is taken.
func (o *optimiser) reopenEdge(from, to ir.BlockID) (jump ir.Value) {
	if len(o.Blocks[from].Succs) > 1 {
		from = o.splitEdge(from, to)
	}
	return o.reopen(from)
}

// onEntry returns what v stands for when b is entered by predecessor number at.
func (o *optimiser) onEntry(v ir.Value, b ir.BlockID, at int) ir.Value {
	if v = o.Resolve(v); o.op(v) == ir.Phi && o.Insts[v].Block == b {
		return o.Resolve(o.Args(v)[at])
	}
	return v
}

// keep puts an existing instruction in the list.
func (o *optimiser) keep(v ir.Value) ir.Value {
	o.Insts[v].Block = o.block
	o.out = append(o.out, v)
	return v
}

// emit puts a new instruction in the list.
func (o *optimiser) emit(inst ir.Inst) ir.Value {
	inst.Site = o.site
	return o.keep(o.New(inst))
}

func (o *optimiser) emitPure(inst ir.Inst) ir.Value {
	if v := o.Fold(&inst); v != ir.None {
		return v
	}
	return o.emit(inst)
}

// binary emits an integer operation.
func (o *optimiser) binary(op ir.Op, a, b ir.Value) ir.Value {
	return o.emitPure(ir.Inst{Op: op, Type: ir.I64, Args: [3]ir.Value{a, b}})
}

func (o *optimiser) withConst(op ir.Op, a ir.Value, n int64) ir.Value {
	return o.binary(op, a, o.Int(n))
}

func (o *optimiser) newBlock(cold bool) ir.BlockID {
	b := o.NewBlock()
	o.Blocks[b].Cold, o.analysed = cold, nothing
	return b
}

// end commits the list with a new terminator. The caller supplies the successors' phi arguments.
func (o *optimiser) end(inst ir.Inst, succs ...ir.BlockID) {
	o.emit(inst)
	o.commit()
	for _, succ := range succs {
		o.AddEdge(o.block, succ)
	}
	o.analysed = nothing
}

func (o *optimiser) endJump(to ir.BlockID) { o.end(ir.Inst{Op: ir.Jump}, to) }

func (o *optimiser) endIf(condition ir.Value, then, otherwise ir.BlockID) {
	o.end(ir.Inst{Op: ir.If, Args: [3]ir.Value{condition}}, then, otherwise)
}

// predIndex returns the position of pred among the predecessors of b.
func (o *optimiser) predIndex(b, pred ir.BlockID) int { return slices.Index(o.Blocks[b].Preds, pred) }

// splitEdge puts a new block between two others.
func (o *optimiser) splitEdge(from, to ir.BlockID) ir.BlockID {
	o.analysed = nothing
	return o.SplitPred(to, o.predIndex(to, from))
}

// removePred forgets one edge into b.
func (o *optimiser) removePred(b, pred ir.BlockID) {
	at := o.predIndex(b, pred)
	o.DeletePreds(b, func(i int) bool { return i == at })
	o.analysed = nothing
}

// room marks a cell of the pool that the phi before it may grow into.
const room = -1

// addPhiArg gives a phi the argument for a new last predecessor. Argument lists move to the end of
// the pool with room to double, which a marker shows, so that adding many takes linear time.
func (o *optimiser) addPhiArg(phi, arg ir.Value) {
	inst := &o.Insts[phi]
	if end := int(inst.Args[0] + inst.Args[1]); inst.Args[1] == 0 || end == len(o.Pool) || o.Pool[end] != room {
		inst.Args = o.Pooled(o.Args(phi)...)
		for range inst.Args[1] + 1 {
			o.Pool = append(o.Pool, room)
		}
	}
	o.Pool[inst.Args[0]+inst.Args[1]] = arg
	inst.Args[1]++
}

// onlyGoTo makes b jump to its successor number succ. Its other successors still list it, until
// dropStalePreds, because finding it in a list of thousands each time would be quadratic.
func (o *optimiser) onlyGoTo(b ir.BlockID, succ int) {
	block, last := &o.Blocks[b], o.last(b)
	block.Succs[0] = block.Succs[succ]
	block.Succs = block.Succs[:1]
	last.Op, last.Args, last.Aux = ir.Jump, [3]ir.Value{}, 0
	o.analysed = nothing
}

func (o *optimiser) isStale(pred, b ir.BlockID) bool {
	succs := o.Blocks[pred].Succs
	return len(succs) == 0 || len(succs) == 1 && succs[0] != b
}

func (o *optimiser) dropStalePreds(b ir.BlockID) {
	preds := o.Blocks[b].Preds
	for _, pred := range preds {
		if o.isStale(pred, b) {
			o.DeletePreds(b, func(i int) bool { return o.isStale(preds[i], b) })
			return
		}
	}
}

func (o *optimiser) dropAllStalePreds() {
	for b := range o.Blocks {
		o.dropStalePreds(ir.BlockID(b))
	}
}

// splitParallelEdges establishes that no two edges join the same pair of blocks.
func (o *optimiser) splitParallelEdges() {
	o.blockMap = ir.Zeroed(o.blockMap, len(o.Blocks))
	for b := range ir.BlockID(len(o.Blocks)) {
		for _, succ := range o.Blocks[b].Succs {
			if o.blockMap[succ] == b+1 {
				o.splitEdge(b, succ)
			}
			o.blockMap[succ] = b + 1
		}
	}
}
