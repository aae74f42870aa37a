package native

import "blaise/codegen/mach"

// A routine's clean-up is reached from every call, mostly with the same moves. Edges into one block
// therefore share the moves that they end with: all but the first jump to the first's.
const (
	leastSharingEdges = 3
	// leastHotShare is the number of moves that is worth a jump on a hot edge.
	leastHotShare = 8
)

// tail is a step, and the step or block that follows it.
type tail struct {
	step mach.Step
	next int32
}

// shareTails shortens edges, and sets where they lead instead of to their block.
func (c *Compiler) shareTails() {
	f, p := &c.f, &c.plan
	p.detours, p.stepLabels = mach.Zeroed(p.detours, len(f.Edges)), p.stepLabels[:0]
	for i := range f.Blocks {
		p.work = p.work[:0]
		for e := f.Blocks[i].FirstPred; e != mach.NoEdge; e = f.Edges[e].NextPred {
			if edge := &f.Edges[e]; edge.Steps.Len() > 0 && !p.blocks[edge.From].frameless {
				p.work = append(p.work, e)
			}
		}
		if len(p.work) < leastSharingEdges {
			continue
		}
		if len(p.stepLabels) == 0 {
			p.stepLabels = mach.Zeroed(p.stepLabels, len(f.Steps))
		}
		// Clearing a map takes as long as it has ever been large.
		if p.tails == nil || len(p.tails) > 64 {
			p.tails = map[tail]int32{}
		}
		clear(p.tails)
		for n := len(p.work) - 1; n >= 0; n-- {
			c.shareTail(p.work[n])
		}
	}
}

func (c *Compiler) shareTail(e int32) {
	f, p := &c.f, &c.plan
	edge := &f.Edges[e]
	own, shared := edge.Steps.End, int32(-1)
	for ; own > edge.Steps.First; own-- {
		earlier, ok := p.tails[tail{f.Steps[own-1], shared}]
		if !ok {
			break
		}
		shared = earlier
	}
	for i, next := own-1, shared; i >= edge.Steps.First; i, next = i-1, i {
		p.tails[tail{f.Steps[i], next}] = i
	}
	isCold := f.Blocks[edge.From].Cold || f.Blocks[edge.To].Cold
	if count := edge.Steps.End - own; count >= leastHotShare || count > 0 && isCold {
		if p.stepLabels[shared] == 0 {
			p.stepLabels[shared] = c.out.NewLabel()
		}
		edge.Steps.End, p.detours[e] = own, p.stepLabels[shared]
	}
}
