package ir

import "slices"

// CFG holds facts about a routine's flow graph, in buffers that are reused. Call Compute first,
// then Dominators, then FindLoops, as far as needed.
type CFG struct {
	// Order is the reachable blocks in reverse postorder. Successor 0 tends to come first.
	Order []BlockID
	// Index is each block's position in Order, or -1.
	Index []int32
	// Idom is each block's immediate dominator; the entry's is itself.
	Idom []BlockID
	// Loops has the natural loops, each inner one before its parent. Loops[0] stands for "no loop".
	Loops []Loop
	// LoopOf is the innermost loop of each block.
	LoopOf []LoopID

	f        *Func
	preorder []BlockID
	number   []int32 // one more than the position in preorder
	nodes    []domNode
	spans    []span
	stack    []frame
	work     []BlockID
	path     []int32
}

type frame struct {
	block BlockID
	left  int32
}

// domNode is indexed by, and refers to, positions in preorder.
type domNode struct{ parent, ancestor, semi, label int32 }

// span is the interval of a block's subtree in a preorder of the dominator tree.
type span struct{ first, size, next uint32 }

// Compute finds the reachable blocks and their order.
func (c *CFG) Compute(f *Func) {
	c.f = f
	c.number, c.Index = Zeroed(c.number, len(f.Blocks)), Zeroed(c.Index, len(f.Blocks))
	c.Order, c.preorder, c.nodes = c.Order[:0], append(c.preorder[:0], 0), append(c.nodes[:0], domNode{})
	c.Order, c.preorder, c.nodes = slices.Grow(c.Order, len(f.Blocks)), slices.Grow(c.preorder, len(f.Blocks)), slices.Grow(c.nodes, len(f.Blocks))
	c.number[0] = 1
	stack := append(c.stack[:0], frame{0, int32(len(f.Blocks[0].Succs))})
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			c.Order, stack = append(c.Order, top.block), stack[:len(stack)-1]
			continue
		}
		top.left--
		if next := f.Blocks[top.block].Succs[top.left]; c.number[next] == 0 {
			parent, self := c.number[top.block]-1, int32(len(c.preorder))
			c.preorder, c.nodes = append(c.preorder, next), append(c.nodes, domNode{parent, parent, self, self})
			c.number[next] = self + 1
			stack = append(stack, frame{next, int32(len(f.Blocks[next].Succs))})
		}
	}
	c.stack = stack
	slices.Reverse(c.Order)
	for b := range c.Index {
		c.Index[b] = -1
	}
	for i, b := range c.Order {
		c.Index[b] = int32(i)
	}
}

// Reaches reports whether b can be reached from the entry.
func (c *CFG) Reaches(b BlockID) bool { return c.Index[b] >= 0 }

// Dominators fills Idom by the semi-NCA algorithm, which stays fast when thousands of calls share
// one clean-up block.
func (c *CFG) Dominators() {
	nodes := c.nodes
	for w := int32(len(nodes) - 1); w > 0; w-- {
		semi := nodes[w].parent
		if preds := c.f.Blocks[c.preorder[w]].Preds; len(preds) > 1 {
			for _, pred := range preds {
				if v := c.number[pred] - 1; v > w {
					semi = min(semi, c.leastSemi(v, w))
				} else if v >= 0 {
					semi = min(semi, v)
				}
			}
		}
		nodes[w].semi, nodes[w].label = semi, semi
	}
	c.Idom, c.spans = Zeroed(c.Idom, len(c.number)), Zeroed(c.spans, len(c.number))
	for w := 1; w < len(nodes); w++ {
		idom := nodes[w].parent
		for idom > nodes[w].semi {
			idom = nodes[idom].parent
		}
		nodes[w].parent = idom
		c.Idom[c.preorder[w]] = c.preorder[idom]
	}
	for _, b := range slices.Backward(c.Order[1:]) {
		c.spans[c.Idom[b]].size += c.spans[b].size + 1
	}
	for _, b := range c.Order[1:] {
		self, parent := &c.spans[b], &c.spans[c.Idom[b]]
		self.first = parent.next + 1
		self.next, parent.next = self.first, self.first+self.size
	}
}

// leastSemi is the least semidominator on the path from v up to the first node not after w.
func (c *CFG) leastSemi(v, w int32) int32 {
	nodes, path := c.nodes, c.path[:0]
	for at := v; nodes[at].ancestor > w; at = nodes[at].ancestor {
		path = append(path, at)
	}
	for _, at := range slices.Backward(path) {
		above := nodes[nodes[at].ancestor]
		nodes[at].label, nodes[at].ancestor = min(nodes[at].label, above.label), above.ancestor
	}
	c.path = path
	return nodes[v].label
}

// Dominates reports whether every path to the reachable block b passes a, which may be b itself.
func (c *CFG) Dominates(a, b BlockID) bool {
	return c.spans[b].first-c.spans[a].first <= c.spans[a].size
}

// TreeOrder returns the reachable blocks in a preorder of the dominator tree, in which every block
// follows all its predecessors but for back edges. It uses buffer if there is room.
func (c *CFG) TreeOrder(buffer []BlockID) []BlockID {
	buffer = Zeroed(buffer, len(c.Order))
	for _, b := range c.Order {
		buffer[c.spans[b].first] = b
	}
	return buffer
}

// LoopID indexes CFG.Loops.
type LoopID int32

// Loop is a natural loop. A cycle with several entries is not one.
type Loop struct {
	Header BlockID
	Parent LoopID
	// Depth is 1 for an outermost loop.
	Depth int32
	// HasInner says that some loop has this one as its Parent.
	HasInner bool

	outermost LoopID // so far, while loops are being found
}

// FindLoops fills Loops and LoopOf.
func (c *CFG) FindLoops() {
	c.Loops, c.LoopOf = append(c.Loops[:0], Loop{}), Zeroed(c.LoopOf, len(c.number))
	for i, header := range slices.Backward(c.Order) {
		work := c.work[:0]
		for _, pred := range c.f.Blocks[header].Preds {
			if c.Index[pred] >= int32(i) && c.Dominates(header, pred) {
				work = append(work, pred)
			}
		}
		if len(work) == 0 {
			continue
		}
		id := LoopID(len(c.Loops))
		c.Loops, c.LoopOf[header] = append(c.Loops, Loop{Header: header, outermost: id}), id
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if !c.Reaches(b) {
				continue
			}
			if c.LoopOf[b] == 0 {
				c.LoopOf[b] = id
				work = append(work, c.f.Blocks[b].Preds...)
			} else if inner := c.outermost(c.LoopOf[b]); inner != id {
				c.Loops[inner].Parent, c.Loops[inner].outermost, c.Loops[id].HasInner = id, id, true
				work = append(work, c.f.Blocks[c.Loops[inner].Header].Preds...)
			}
		}
		c.work = work
	}
	for id := len(c.Loops) - 1; id > 0; id-- {
		c.Loops[id].Depth = c.Loops[c.Loops[id].Parent].Depth + 1
	}
}

func (c *CFG) outermost(id LoopID) LoopID {
	for c.Loops[id].outermost != id {
		loop := &c.Loops[id]
		loop.outermost = c.Loops[loop.outermost].outermost
		id = loop.outermost
	}
	return id
}

// Depth returns the number of loops around b.
func (c *CFG) Depth(b BlockID) int32 { return c.Loops[c.LoopOf[b]].Depth }

// InLoop reports whether b is in a loop, or in one nested in it.
func (c *CFG) InLoop(b BlockID, loop LoopID) bool {
	at := c.LoopOf[b]
	for at != 0 && at < loop {
		at = c.Loops[at].Parent
	}
	return at == loop
}

// PredIndex returns the position, among its target's predecessors, of the edge that leaves b by
// successor number succ. Parallel edges are in the same order at both ends.
func (f *Func) PredIndex(b BlockID, succ int) int {
	succs := f.Blocks[b].Succs
	earlier := 0
	for _, target := range succs[:succ] {
		if target == succs[succ] {
			earlier++
		}
	}
	for i, pred := range f.Blocks[succs[succ]].Preds {
		if pred == b {
			if earlier == 0 {
				return i
			}
			earlier--
		}
	}
	panic("ir: an edge is missing from its target's predecessors")
}

// SplitPred puts a new block on the edge that enters b as predecessor number at, and returns it.
// Parallel edges must be split in order.
func (f *Func) SplitPred(b BlockID, at int) BlockID {
	pred, middle := f.Blocks[b].Preds[at], BlockID(len(f.Blocks))
	f.Insts = append(f.Insts, Inst{Op: Jump, Block: middle, Site: f.Insts[f.Terminator(pred)].Site})
	ends := []BlockID{pred, b}
	f.Blocks = append(f.Blocks, Block{
		Insts: []Value{Value(len(f.Insts) - 1)}, Preds: ends[:1:1], Succs: ends[1:],
		Cold: f.Blocks[pred].Cold || f.Blocks[b].Cold,
	})
	succs := f.Blocks[pred].Succs
	succs[slices.Index(succs, b)], f.Blocks[b].Preds[at] = middle, middle
	return middle
}

// SplitCriticalEdges gives a block, added last, to each edge from a block with several successors
// to one with phis; or, if all is set, to one with several predecessors.
func (f *Func) SplitCriticalEdges(all bool) {
	for b := range BlockID(len(f.Blocks)) {
		block := f.Blocks[b]
		if f.Insts[block.Insts[0]].Op != Phi && (!all || len(block.Preds) < 2) {
			continue
		}
		for at, pred := range block.Preds {
			if len(f.Blocks[pred].Succs) > 1 {
				f.SplitPred(b, at)
			}
		}
	}
}
