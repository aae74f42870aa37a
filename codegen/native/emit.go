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
	// loops holds the innermost loops, as parts of order.
	loops []mach.Span
	loans []borrowing
	// detours holds, by edge, the label among stepLabels that it leads to, or 0.
	detours, stepLabels []Label
	tails               map[tail]int32
	chain               []Label
	repeated            int32
	work                []int32
}

type blockPlan struct {
	// target is where a jump to the block really goes: elsewhere, if the block is empty.
	target    Label
	frameless bool
}

func (c *Compiler) edgeLabel(e int32) Label { return Label(len(c.f.Blocks)) + Label(e) }

// destination returns where control goes after an edge's own code.
func (c *Compiler) destination(e int32) Label {
	if detour := c.plan.detours[e]; detour != 0 {
		return detour
	}
	return c.plan.blocks[c.f.Edges[e].To].target
}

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
		case e.To > int32(i) || p.detours[b.Succs.First] != 0:
			p.blocks[i].target = c.destination(b.Succs.First)
		case f.Blocks[e.To].Steps.Len() > 0 || c.terminator(&f.Blocks[e.To]).Op != mach.Jump:
			p.blocks[i].target = Label(e.To)
		}
	}
	p.succs = mach.Zeroed(p.succs, len(f.Edges))
	for i := range f.Edges {
		if e := &f.Edges[i]; c.needsStub(e) {
			p.succs[i] = c.edgeLabel(int32(i))
		} else {
			p.succs[i] = c.destination(int32(i))
		}
	}
}

func (c *Compiler) emitRoutine() {
	f, p := &c.f, &c.plan
	p.blocks, p.loans = mach.Zeroed(p.blocks, len(f.Blocks)), p.loans[:0]
	if p.repeated = 0; !c.selector.Plain {
		c.findFrameless()
	}
	c.shareTails()
	c.skipEmptyBlocks()
	c.chooseOrder()

	c.backend.Begin()
	if !p.blocks[0].frameless {
		c.emitPrologue()
	}
	loops := p.loops
	for i, label := range p.order {
		next := NoLabel
		if i+1 < len(p.order) {
			next = p.order[i+1]
		}
		if len(loops) > 0 && loops[0].First == int32(i) {
			c.out.beginLoop()
		}
		if e := int(label) - len(f.Blocks); e >= 0 {
			edge := &f.Edges[e]
			c.out.Bind(label)
			c.backend.Resume(!p.blocks[edge.From].frameless)
			c.emitEdge(edge)
			c.jump(&f.Blocks[edge.From], c.destination(int32(e)), next)
		} else {
			c.emitBlock(label, next)
		}
		if len(loops) > 0 && loops[0].End == int32(i+1) {
			c.out.endLoop()
			loops = loops[1:]
		}
	}
	c.backend.End()
}

// emitPrologue gives the prologue a line, because that is where the stack overflows.
func (c *Compiler) emitPrologue() {
	if !c.options.Debug {
		c.out.Line(firstOwnSite(c.selector.Source))
	}
	c.backend.Prologue()
}

func (c *Compiler) emitBlock(label, next Label) {
	f, p := &c.f, &c.plan
	b := &f.Blocks[label]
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
		c.jump(b, p.succs[b.Succs.First], next)
	case mach.Return:
		c.backend.Return()
	case mach.Trap:
		c.backend.Trap()
	default:
		c.backend.Branch(last, p.succs[b.Succs.First:b.Succs.End], next)
	}
}

// OrderSuccessors says which of two successors a conditional branch should go to, and whether that negates it.
func (b *Buffer) OrderSuccessors(succs []Label, next Label) (taken, other Label, negate bool) {
	// If neither is next, the one branch that a loop takes on each turn should be its way back.
	if taken, other = succs[0], succs[1]; taken == next || other != next && !b.IsBound(taken) && (b.IsBound(other) || other < taken) {
		return other, taken, true
	}
	return taken, other, false
}

func (c *Compiler) jump(from *mach.Block, to, next Label) {
	if to == next {
		return
	}
	if chain := c.repeatable(from, to); chain != nil {
		c.repeat(chain, next)
	} else {
		c.backend.Jump(to)
	}
}

func (c *Compiler) emitEdge(e *mach.Edge) {
	if c.makesFrame(e) {
		c.emitPrologue()
		for _, b := range c.plan.loans {
			c.backend.Move(b.home, b.loan, b.t)
		}
	}
	c.emitSteps(e.Steps)
}

func (c *Compiler) emitSteps(span mach.Span) {
	steps := c.f.Steps[span.First:span.End]
	for i, step := range steps {
		if labels := c.plan.stepLabels; len(labels) > 0 && labels[int(span.First)+i] != 0 {
			c.out.Bind(labels[int(span.First)+i])
			c.backend.Resume(true)
		}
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
