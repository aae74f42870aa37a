package native

import "blaise/codegen/mach"

// A jump within a loop is replaced by the code that it leads to, if that soon branches anyway. At the
// end of a loop this saves a taken jump, and it gives each case of an interpreter a dispatch of its
// own, which predicts better.
const (
	maxLatchSteps    = 3
	maxDispatchSteps = 16
	// maxRepeatedSteps bounds the growth of a routine.
	maxRepeatedSteps = 1024
)

// repeatable returns the blocks that may stand in for a jump from one block to a label.
func (c *Compiler) repeatable(from *mach.Block, to Label) (chain []Label) {
	f, p := &c.f, &c.plan
	if c.selector.Plain || from.Loop == 0 || p.repeated > maxRepeatedSteps {
		return nil
	}
	chain = p.chain[:0]
	for steps := int32(0); to != NoLabel && int(to) < len(f.Blocks); to = c.onlyHotSuccessor(&f.Blocks[to]) {
		b := &f.Blocks[to]
		if steps += b.Steps.Len() + 1; steps > maxDispatchSteps || b.Loop != from.Loop || c.entryEdge(b) != nil {
			break
		}
		chain = append(chain, to)
		p.chain = chain
		isLatch := b.Succs.Len() == 2 && f.Loops[b.Loop].Blocks.End == int32(to+1) && !f.Loops[b.Loop].HasInner
		if b.Succs.Len() > 2 || isLatch && steps <= maxLatchSteps {
			p.repeated += steps
			return chain
		}
	}
	return nil
}

// onlyHotSuccessor returns the label that b leads on to with no code between, or NoLabel.
func (c *Compiler) onlyHotSuccessor(b *mach.Block) Label {
	onward := NoLabel
	for e := b.Succs.First; e < b.Succs.End; e++ {
		if edge := &c.f.Edges[e]; c.f.Blocks[edge.To].Loop != b.Loop {
			continue
		} else if onward != NoLabel || c.hasCode(edge) {
			return NoLabel
		}
		onward = c.plan.succs[e]
	}
	return onward
}

// repeat writes a chain of blocks again, in place of a jump to the first.
func (c *Compiler) repeat(chain []Label, next Label) {
	for i, label := range chain {
		b, following := &c.f.Blocks[label], next
		if i+1 < len(chain) {
			following = chain[i+1]
		}
		if c.emitSteps(b.Steps); c.terminator(b).Op != mach.Jump {
			c.backend.Branch(c.terminator(b), c.plan.succs[b.Succs.First:b.Succs.End], following)
		}
	}
}
