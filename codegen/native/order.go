package native

import (
	"slices"

	"blaise/codegen/mach"
)

// chooseOrder keeps the blocks' order, but for rotating loops, and puts each edge's stub where it
// costs least.
func (c *Compiler) chooseOrder() {
	f, p := &c.f, &c.plan
	p.order, p.work, p.loops = p.order[:0], p.work[:0], p.loops[:0]
	loopStarts := make([]int, 0, 16)
	for index := range int32(len(f.Blocks)) {
		b := &f.Blocks[index]
		if b.Loop != 0 && f.Loops[b.Loop].Blocks.First == index {
			loopStarts = append(loopStarts, len(p.order))
		}
		if p.blocks[index].target == Label(index) {
			p.order = append(p.order, Label(index))
		}
		// A stub follows its branch if it closes a loop or leads on to the next block.
		onward := NoLabel
		for e := b.Succs.First; e < b.Succs.End; e++ {
			switch to, loop := f.Edges[e].To, f.Loops[b.Loop].Blocks; {
			case p.succs[e] != c.edgeLabel(e):
			case b.Loop != 0 && to == loop.First && index+1 == loop.End:
				p.order = append(p.order, c.edgeLabel(e))
			case to == index+1 && f.Blocks[to].Cold == b.Cold && onward == NoLabel:
				onward = c.edgeLabel(e)
			default:
				p.work = append(p.work, e)
			}
		}
		for loop := b.Loop; loop != 0 && f.Loops[loop].Blocks.End == index+1; loop = f.Loops[loop].Parent {
			c.arrangeLoop(loop, loopStarts[len(loopStarts)-1])
			loopStarts = loopStarts[:len(loopStarts)-1]
		}
		if onward != NoLabel {
			p.order = append(p.order, onward)
		}
		if int(index+1) == len(f.Blocks) || !b.Cold && f.Blocks[index+1].Cold {
			for _, e := range p.work {
				p.order = append(p.order, c.edgeLabel(e))
			}
			p.work = p.work[:0]
		}
	}
}

// arrangeLoop takes the loop that ends the order so far. If that ends in a jump, it moves the busiest
// test for the exit to the bottom, which saves the jump on each turn.
func (c *Compiler) arrangeLoop(number int32, start int) {
	f, p := &c.f, &c.plan
	loop, order := &f.Loops[number], p.order[start:]
	if c.options.Fast || len(order) == 0 {
		return
	}
	if !loop.HasInner {
		p.loops = append(p.loops, mach.Span{First: int32(start), End: int32(len(p.order))})
	}
	if !c.jumpsTo(order[len(order)-1], order[0]) {
		return
	}
	leaves := func(e mach.Edge) bool { return e.To >= loop.Blocks.End && !f.Blocks[e.To].Cold }
	cut, busiest := 0, float32(0)
	for i, label := range order {
		if int(label) < len(f.Blocks) {
			if b := &f.Blocks[label]; b.Loop == number && b.Succs.Len() == 2 && b.Freq >= busiest && slices.ContainsFunc(f.SuccsOf(b), leaves) {
				cut, busiest = i+1, b.Freq
			}
		}
	}
	slices.Reverse(order[:cut])
	slices.Reverse(order[cut:])
	slices.Reverse(order)
	if loop.HasInner {
		c.shiftLoops(int32(start), int32(cut), int32(len(order)))
	}
}

// shiftLoops follows the inner loops of a part of the order whose first cut labels went to its end.
func (c *Compiler) shiftLoops(start, cut, length int32) {
	inner := c.plan.loops
	first := len(inner)
	for ; first > 0 && inner[first-1].First >= start; first-- {
		span := &inner[first-1]
		moved := start + (span.First-start-cut+length)%length
		*span = mach.Span{First: moved, End: moved + span.Len()}
	}
	slices.SortFunc(inner[first:], func(a, b mach.Span) int { return int(a.First - b.First) })
}

// jumpsTo reports whether the code with a label ends in a plain jump to target.
func (c *Compiler) jumpsTo(label, target Label) bool {
	if e := int(label) - len(c.f.Blocks); e >= 0 {
		return c.destination(int32(e)) == target
	}
	b := &c.f.Blocks[label]
	return c.terminator(b).Op == mach.Jump && c.plan.succs[b.Succs.First] == target
}
