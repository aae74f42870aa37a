package mach

import (
	"slices"

	"blaise/compiler/ir"
)

// The guesses behind Block.Freq.
const (
	loopTrips = 8
	coldFreq  = 1.0 / 4096
	leastFreq = 1.0 / 64
	mostFreq  = 1 << 24
)

// layout orders a routine's blocks: definitions before uses, each loop in one run, and last
// whatever can only be reached through a cold block.
type layout struct {
	nodes []layoutNode // by ir.BlockID
	order []ir.BlockID
	stack []visit
	work  []ir.BlockID
	// predIndex gives, for each edge, its place among the IR predecessors of its target.
	predIndex   []int32
	sameFrom    []int32
	copyReturns bool
	// earlyExits are the blocks that addEarlyExits made.
	earlyExits Span
}

// layoutNode holds what is known of an IR block. Block 0 is in no loop, so 0 also means "none".
type layoutNode struct {
	rank        int32      // in the reverse postorder of the hot blocks, from 1
	header      ir.BlockID // of the innermost loop around it, not counting its own
	first, next ir.BlockID // the members of its loop, and its next sibling
	index       int32      // in Func.Blocks
	edge        int32      // from 1: its next unmatched edge to the block in hand
	bypassed    int32      // the predecessors that return for themselves
	earlyExit   int32      // the block that takes the place of a successor with the same Source
	isHeader    bool
	visited     bool
}

type visit struct {
	block ir.BlockID
	left  int32
}

func (l *layout) run(f *Func, src *ir.Func) {
	l.nodes = Zeroed(l.nodes, len(src.Blocks))
	f.Blocks, f.Edges, f.Loops = f.Blocks[:0], f.Edges[:0], append(f.Loops[:0], Loop{Entries: 1})

	sawCold := l.postorder(src, false)
	for i, b := range l.order {
		l.nodes[b].rank = int32(len(l.order) - i)
	}
	l.findLoops(src)
	l.place(f, 0, 0)
	l.addEarlyExits(f, src)
	if sawCold {
		for _, b := range l.order {
			l.nodes[b].visited = false
		}
		l.postorder(src, true)
		for _, b := range slices.Backward(l.order) {
			if l.nodes[b].rank == 0 {
				l.nodes[b].index = int32(len(f.Blocks))
				f.Blocks = append(f.Blocks, Block{Source: b, FirstPred: NoEdge, Cold: true, Freq: coldFreq})
			}
		}
	}
	f.Loops[0].Blocks.End = int32(len(f.Blocks))
	l.connect(f, src)
	estimateFrequencies(f)
}

// postorder lists the reachable blocks, and reports whether it left out a cold one.
func (l *layout) postorder(src *ir.Func, withCold bool) (skipped bool) {
	l.order = l.order[:0]
	l.stack = append(l.stack[:0], visit{0, int32(len(src.Blocks[0].Succs))})
	for len(l.stack) > 0 {
		top := &l.stack[len(l.stack)-1]
		if top.left == 0 {
			l.order = append(l.order, top.block)
			l.stack = l.stack[:len(l.stack)-1]
			continue
		}
		// The successor visited last comes first in the reversed order.
		top.left--
		switch succ := src.Blocks[top.block].Succs[top.left]; {
		case l.nodes[succ].visited:
		case src.Blocks[succ].Cold && !withCold:
			skipped = true
		default:
			l.nodes[succ].visited = true
			l.stack = append(l.stack, visit{succ, int32(len(src.Blocks[succ].Succs))})
		}
	}
	return skipped
}

// findLoops nests the hot blocks, inner loops first. A loop with a second entry is merely a worse guess.
func (l *layout) findLoops(src *ir.Func) {
	nodes := l.nodes
	for _, header := range l.order {
		rank := nodes[header].rank
		l.work = l.work[:0]
		for _, pred := range src.Blocks[header].Preds {
			if nodes[pred].rank >= rank {
				nodes[header].isHeader = true
				l.work = append(l.work, pred)
			}
		}
		for len(l.work) > 0 {
			b := l.work[len(l.work)-1]
			l.work = l.work[:len(l.work)-1]
			for nodes[b].header != 0 {
				b = nodes[b].header
			}
			if nodes[b].rank > rank {
				nodes[b].header = header
				l.work = append(l.work, src.Blocks[b].Preds...)
			}
		}
	}
	for _, b := range l.order[:len(l.order)-1] {
		parent := &nodes[nodes[b].header]
		nodes[b].next, parent.first = parent.first, b
	}
}

// place appends b and the members of its loop.
func (l *layout) place(f *Func, b ir.BlockID, loop int32) {
	node := &l.nodes[b]
	node.index = int32(len(f.Blocks))
	if node.isHeader {
		f.Loops[loop].HasInner = true
		f.Loops = append(f.Loops, Loop{Blocks: Span{First: node.index}, Parent: loop})
		loop = int32(len(f.Loops) - 1)
	}
	f.Blocks = append(f.Blocks, Block{Source: b, FirstPred: NoEdge, Loop: loop})
	for member := node.first; member != 0; member = l.nodes[member].next {
		l.place(f, member, loop)
	}
	f.Loops[loop].Blocks.End = int32(len(f.Blocks))
}

// maxReturns bounds the copies of one return.
const maxReturns = 8

// bypass reports whether a predecessor of a block may return for itself, the block being only a
// shared return. That saves a jump, and keeps early exits apart from code that needs the frame.
func (l *layout) bypass(src *ir.Func, to ir.BlockID) bool {
	block := &src.Blocks[to]
	if !l.copyReturns || len(block.Succs) > 0 || len(block.Preds) > maxReturns || int(l.nodes[to].bypassed) == len(block.Preds)-1 ||
		src.Insts[block.Insts[len(src.Phis(to))]].Op != ir.Return {
		return false
	}
	l.nodes[to].bypassed++
	return true
}

// addEarlyExits gives a return of its own to each branch that comes before any call or loop.
func (l *layout) addEarlyExits(f *Func, src *ir.Func) {
	l.earlyExits.First = int32(len(f.Blocks))
	isCall := func(v ir.Value) bool { return src.Insts[v].Op == ir.Call }
	for _, b := range f.Blocks[:min(len(f.Blocks), maxReturns)] {
		block := &src.Blocks[b.Source]
		if b.Loop != 0 || slices.ContainsFunc(block.Insts, isCall) {
			break
		}
		for _, succ := range block.Succs {
			if len(block.Succs) == 2 && block.Succs[0] != block.Succs[1] && l.nodes[succ].rank != 0 && l.bypass(src, succ) {
				l.nodes[b.Source].earlyExit = int32(len(f.Blocks))
				f.Blocks = append(f.Blocks, Block{Source: succ, FirstPred: NoEdge})
				break
			}
		}
	}
	l.earlyExits.End = int32(len(f.Blocks))
}

func (l *layout) isEarlyExit(b int32) bool { return l.earlyExits.First <= b && b < l.earlyExits.End }

func (l *layout) connect(f *Func, src *ir.Func) {
	for i := range f.Blocks {
		b := &f.Blocks[i]
		b.Succs.First = int32(len(f.Edges))
		for _, succ := range src.Blocks[b.Source].Succs {
			if src.Insts[src.Terminator(b.Source)].Op == ir.Jump && l.bypass(src, succ) {
				break
			}
			to := l.nodes[succ].index
			if exit := l.nodes[b.Source].earlyExit; exit != 0 && f.Blocks[exit].Source == succ {
				to = exit
			}
			f.Edges = append(f.Edges, Edge{From: int32(i), To: to, NextPred: f.Blocks[to].FirstPred})
			f.Blocks[to].FirstPred = int32(len(f.Edges) - 1)
		}
		b.Succs.End = int32(len(f.Edges))
	}
	// The nth edge between two blocks goes with the nth mention of the one among the other's predecessors.
	l.predIndex, l.sameFrom = Zeroed(l.predIndex, len(f.Edges)), Zeroed(l.sameFrom, len(f.Edges))
	for i := range f.Blocks {
		block := &src.Blocks[f.Blocks[i].Source]
		if len(block.Preds) < 2 {
			continue
		}
		for e := f.Blocks[i].FirstPred; e != NoEdge; e = f.Edges[e].NextPred {
			from := &l.nodes[f.Blocks[f.Edges[e].From].Source]
			l.sameFrom[e], from.edge = from.edge, e+1
		}
		for n, pred := range block.Preds {
			if e := l.nodes[pred].edge - 1; e != NoEdge {
				l.predIndex[e], l.nodes[pred].edge = int32(n), l.sameFrom[e]
			}
		}
	}
}

// estimateFrequencies shares each hot block's frequency among its successors.
func estimateFrequencies(f *Func) {
	f.Blocks[0].Freq = 1
	for i := range f.Blocks {
		b := &f.Blocks[i]
		if b.Cold {
			return
		}
		loop := &f.Loops[b.Loop]
		if b.Loop != 0 && loop.Blocks.First == int32(i) {
			outer := f.Blocks[f.Loops[loop.Parent].Blocks.First].Freq
			// A loop behind guards is still likely to be where the time goes.
			loop.Entries = min(max(b.Freq, outer/2), outer)
			b.Freq = min(loop.Entries*loopTrips, mostFreq)
		}
		ceiling := f.Blocks[loop.Blocks.First].Freq
		b.Freq = min(max(b.Freq, ceiling*leastFreq), ceiling)
		weight := func(to int32) float32 {
			switch {
			case f.Blocks[to].Cold:
				return 0
			case to < loop.Blocks.First || to >= loop.Blocks.End:
				return 1
			}
			return loopTrips - 1
		}
		var total float32
		for _, e := range f.SuccsOf(b) {
			total += weight(e.To)
		}
		for _, e := range f.SuccsOf(b) {
			if to := &f.Blocks[e.To]; e.To > int32(i) && !to.Cold {
				// The conversion forbids a fused multiply-add, which would make code depend on the host.
				to.Freq += float32(b.Freq * (weight(e.To) / total))
			}
		}
	}
}
