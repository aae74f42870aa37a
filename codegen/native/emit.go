package native

import (
	"slices"

	"blaise/codegen/mach"
)

// plan says what is written for a routine, and in which order. Block b has the label b, and an edge
// with code of its own has the label that edgeLabel gives.
type plan struct {
	blocks []blockPlan
	order  []Label
	// succs holds, by edge, the label that its branch goes to.
	succs []Label
	loans []borrowing
	work  []int32
}

type blockPlan struct {
	// target is where a jump to the block really goes: elsewhere, if the block is empty.
	target    Label
	frameless bool
	aligned   bool
}

func (c *Compiler) edgeLabel(e int32) Label { return Label(len(c.f.Blocks)) + Label(e) }

func (c *Compiler) terminator(b *mach.Block) *mach.Inst { return &c.f.Insts[b.Insts.End-1] }

// makesFrame reports whether the prologue is on an edge.
func (c *Compiler) makesFrame(e *mach.Edge) bool {
	return c.plan.blocks[e.From].frameless && !c.plan.blocks[e.To].frameless
}

func (c *Compiler) hasCode(e *mach.Edge) bool { return e.Steps.Len() > 0 || c.makesFrame(e) }

// codeAtTarget reports whether an edge's code goes at the head of its target, which nothing else reaches.
func (c *Compiler) codeAtTarget(e *mach.Edge) bool {
	return c.f.Edges[c.f.Blocks[e.To].FirstPred].NextPred == mach.NoEdge && c.terminator(&c.f.Blocks[e.From]).Op != mach.Jump
}

// entryEdge returns the edge whose code goes at the head of b, if there is one.
func (c *Compiler) entryEdge(b *mach.Block) *mach.Edge {
	if b.FirstPred != mach.NoEdge {
		if e := &c.f.Edges[b.FirstPred]; c.hasCode(e) && c.codeAtTarget(e) {
			return e
		}
	}
	return nil
}

// needsStub reports whether an edge has code that can go at neither of its ends.
func (c *Compiler) needsStub(e *mach.Edge) bool {
	return c.hasCode(e) && !c.codeAtTarget(e) && c.terminator(&c.f.Blocks[e.From]).Op != mach.Jump
}

// skipEmptyBlocks sets the target of every block, and the label of every edge.
func (c *Compiler) skipEmptyBlocks() {
	f, p := &c.f, &c.plan
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		b := &f.Blocks[i]
		p.blocks[i].target = Label(i)
		if i == 0 || b.Steps.Len() > 0 || c.terminator(b).Op != mach.Jump || c.entryEdge(b) != nil ||
			c.options.Debug && c.terminator(b).Site != 0 {
			continue
		}
		// An earlier block is only followed if it is sure to stay, so that no chain can be a cycle.
		switch e := &f.Edges[b.Succs.First]; {
		case c.hasCode(e):
		case e.To > int32(i):
			p.blocks[i].target = p.blocks[e.To].target
		case f.Blocks[e.To].Steps.Len() > 0 || c.terminator(&f.Blocks[e.To]).Op != mach.Jump:
			p.blocks[i].target = Label(e.To)
		}
	}
	p.succs = mach.Zeroed(p.succs, len(f.Edges))
	for i := range f.Edges {
		if e := &f.Edges[i]; c.needsStub(e) {
			p.succs[i] = c.edgeLabel(int32(i))
		} else {
			p.succs[i] = p.blocks[e.To].target
		}
	}
}

// chooseOrder keeps the blocks' order, but for rotating loops, and puts each edge's stub where it
// costs least.
func (c *Compiler) chooseOrder() {
	f, p := &c.f, &c.plan
	p.order, p.work = p.order[:0], p.work[:0]
	loopStarts := make([]int, 0, 16)
	for i := range f.Blocks {
		b := &f.Blocks[i]
		if b.Loop != 0 && f.Loops[b.Loop].Blocks.First == int32(i) {
			loopStarts = append(loopStarts, len(p.order))
		}
		if p.blocks[i].target == Label(i) {
			p.order = append(p.order, Label(i))
		}
		// A stub follows its branch if it leads on to the next block or round a loop.
		placed := false
		for e := b.Succs.End - 1; e >= b.Succs.First; e-- {
			if p.succs[e] != c.edgeLabel(e) {
				continue
			}
			to := f.Edges[e].To
			if !placed && (to == int32(i+1) && f.Blocks[to].Cold == b.Cold || to <= int32(i) && !b.Cold && c.endsLoop(int32(i))) {
				p.order, placed = append(p.order, c.edgeLabel(e)), true
			} else {
				p.work = append(p.work, e)
			}
		}
		for loop := b.Loop; loop != 0 && f.Loops[loop].Blocks.End == int32(i+1); loop = f.Loops[loop].Parent {
			start := loopStarts[len(loopStarts)-1]
			loopStarts = loopStarts[:len(loopStarts)-1]
			c.arrangeLoop(&f.Loops[loop], p.order[start:])
		}
		if i+1 == len(f.Blocks) || !b.Cold && f.Blocks[i+1].Cold {
			for _, e := range p.work {
				p.order = append(p.order, c.edgeLabel(e))
			}
			p.work = p.work[:0]
		}
	}
}

func (c *Compiler) endsLoop(b int32) bool { return c.f.Loops[c.f.Blocks[b].Loop].Blocks.End == b+1 }

// arrangeLoop moves a header that tests for the exit to the bottom, which saves a jump on each turn.
func (c *Compiler) arrangeLoop(loop *mach.Loop, order []Label) {
	f := &c.f
	if c.options.Fast || len(order) == 0 {
		return
	}
	header, last := &f.Blocks[loop.Blocks.First], order[len(order)-1]
	exits := slices.ContainsFunc(f.SuccsOf(header), func(e mach.Edge) bool { return e.To >= loop.Blocks.End && !f.Blocks[e.To].Cold })
	if len(order) > 1 && order[0] == Label(loop.Blocks.First) && exits && header.Succs.Len() == 2 && c.jumpsTo(last, order[0]) {
		copy(order, order[1:])
		order[len(order)-1] = Label(loop.Blocks.First)
	}
	if first := order[0]; !loop.HasInner && int(first) < len(f.Blocks) {
		c.plan.blocks[first].aligned = true
	}
}

// jumpsTo reports whether the code with a label ends in a plain jump to target.
func (c *Compiler) jumpsTo(label, target Label) bool {
	if e := int(label) - len(c.f.Blocks); e >= 0 {
		return c.plan.blocks[c.f.Edges[e].To].target == target
	}
	b := &c.f.Blocks[label]
	return c.terminator(b).Op == mach.Jump && c.plan.succs[b.Succs.First] == target
}

func (c *Compiler) emitRoutine() {
	f, p := &c.f, &c.plan
	p.blocks, p.loans = mach.Zeroed(p.blocks, len(f.Blocks)), p.loans[:0]
	if !c.selector.Plain {
		c.findFrameless()
	}
	c.skipEmptyBlocks()
	c.chooseOrder()

	c.backend.Begin()
	if !p.blocks[0].frameless {
		c.backend.Prologue()
	}
	for i, label := range p.order {
		next := NoLabel
		if i+1 < len(p.order) {
			next = p.order[i+1]
		}
		if e := int(label) - len(f.Blocks); e >= 0 {
			edge := &f.Edges[e]
			c.out.Bind(label)
			c.backend.Resume(!p.blocks[edge.From].frameless)
			c.emitEdge(edge)
			c.jump(p.blocks[edge.To].target, next)
		} else {
			c.emitBlock(label, next)
		}
	}
	c.backend.End()
}

func (c *Compiler) emitBlock(label, next Label) {
	f, p := &c.f, &c.plan
	b := &f.Blocks[label]
	if p.blocks[label].aligned {
		c.out.AlignLoop()
	}
	c.out.Bind(label)
	if edge := c.entryEdge(b); edge != nil {
		c.backend.Resume(!p.blocks[edge.From].frameless)
		c.emitEdge(edge)
	} else {
		c.backend.Resume(!p.blocks[label].frameless)
	}
	c.emitSteps(b.Steps)
	last := c.terminator(b)
	if c.options.Debug {
		c.out.Line(last.Site)
	}
	switch last.Op {
	case mach.Jump:
		c.emitEdge(&f.Edges[b.Succs.First])
		c.jump(p.succs[b.Succs.First], next)
	case mach.Return:
		c.backend.Return()
	case mach.Trap:
		c.backend.Trap()
	default:
		c.backend.Branch(last, p.succs[b.Succs.First:b.Succs.End], next)
	}
}

func (c *Compiler) jump(to, next Label) {
	if to != next {
		c.backend.Jump(to)
	}
}

func (c *Compiler) emitEdge(e *mach.Edge) {
	if c.makesFrame(e) {
		c.backend.Prologue()
		for _, b := range c.plan.loans {
			c.backend.Move(b.home, b.loan, b.t)
		}
	}
	c.emitSteps(e.Steps)
}

func (c *Compiler) emitSteps(span mach.Span) {
	steps := c.f.Steps[span.First:span.End]
	for i, step := range steps {
		switch step.Inst {
		case mach.MoveStep:
			if c.options.Debug {
				c.lineOfMoves(steps, i)
			}
			if step.Dst != step.Src {
				c.backend.Move(step.Dst, step.Src, step.Type)
			}
		case mach.SwapStep:
			c.backend.Swap(step.Dst.Reg(), step.Src.Reg())
		default:
			inst := &c.f.Insts[step.Inst]
			if c.options.Debug || inst.Effect == mach.Calls {
				c.out.Line(inst.Site)
			}
			c.backend.Emit(inst)
		}
	}
}

// lineOfMoves gives a run of moves the line of the instruction that they prepare for.
func (c *Compiler) lineOfMoves(steps []mach.Step, first int) {
	if first > 0 && steps[first-1].Inst < 0 {
		return
	}
	if n := slices.IndexFunc(steps[first:], func(step mach.Step) bool { return step.Inst >= 0 }); n >= 0 {
		c.out.Line(c.f.Insts[steps[first+n].Inst].Site)
	}
}
