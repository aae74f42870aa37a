package regalloc

import "blaise/codegen/mach"

// split replaces a piece that got no register by smaller ones.
func (a *Allocator) split(p piece) {
	if p.kind != stretchPiece {
		a.splitByLoop(p.variable, p.uses, p.loop)
		return
	}
	// Cutting at the widest gap near the middle takes few rounds, however many uses there are.
	uses, cut, widest := a.uses, int32(0), int32(0)
	for margin := p.uses.Len() / 4; cut == 0 && margin >= 0; margin = min(margin-1, 0) {
		for i := p.uses.First + 1 + margin; i < p.uses.End-margin; i++ {
			if gap := uses[i].inst - uses[i-1].inst; gap > widest {
				cut, widest = i, gap
			}
		}
	}
	if cut != 0 {
		a.addStretch(p.variable, mach.Span{First: p.uses.First, End: cut})
		a.addStretch(p.variable, mach.Span{First: cut, End: p.uses.End})
	}
}

// sparseUses is the number of instructions for each use beyond which a constant is not kept across a
// loop. Trying every constant of a huge loop over all its length would take quadratic time.
const sparseUses = 512

// splitByLoop makes pieces for the uses of v within a loop: one for each loop directly inside, and
// stretches for the rest.
func (a *Allocator) splitByLoop(v mach.VReg, uses mach.Span, outer int32) {
	f := a.f
	a.vars[v].isSplit = true
	for first := uses.First; first < uses.End; {
		end := first + 1
		if loop := f.Blocks[a.blockOf[a.uses[first].inst]].Loop; loop != outer {
			for f.Loops[loop].Parent != outer {
				loop = f.Loops[loop].Parent
			}
			blocks := f.Loops[loop].Blocks
			window := liveRange{startOf(&f.Blocks[blocks.First]), endOf(&f.Blocks[blocks.End-1])}
			for end < uses.End && a.uses[end].inst*phases < window.to {
				end++
			}
			if span := (mach.Span{First: first, End: end}); a.isRemat(v) && (window.to-window.from)/span.Len() > sparseUses*phases {
				a.splitByLoop(v, span, loop)
			} else {
				a.addPiece(piece{variable: v, kind: loopPiece, loop: loop, window: window, uses: span})
			}
		} else {
			for end < uses.End && a.continuesStretch(v, a.uses[end-1], a.uses[end]) {
				end++
			}
			a.addStretch(v, mach.Span{First: first, End: end})
		}
		first = end
	}
}

// nearBlocks bounds the blocks that a stretch crosses between two uses.
const nearBlocks = 8

func (a *Allocator) continuesStretch(v mach.VReg, previous, next use) bool {
	if previous.inst == next.inst {
		return true
	}
	if a.callsWithin(liveRange{extent(previous.inst, previous.mode).to, extent(next.inst, next.mode).from}) > 0 {
		return false
	}
	from, to := a.blockOf[previous.inst], a.blockOf[next.inst]
	if from != to && (a.isRemat(v) || to-from > nearBlocks) {
		return false
	}
	for b := from + 1; b <= to; b++ {
		if block := &a.f.Blocks[b]; block.Cold || block.Loop != a.f.Blocks[from].Loop {
			return false
		}
	}
	return true
}

// addStretch queues a piece from the first of uses to the last, unless one instruction has them
// all and can take them from home.
func (a *Allocator) addStretch(v mach.VReg, span mach.Span) {
	uses := a.uses[span.First:span.End]
	window, wanted := extent(uses[0].inst, uses[0].mode), false
	for _, u := range uses {
		r := extent(u.inst, u.mode)
		window = liveRange{min(window.from, r.from), max(window.to, r.to)}
		wanted = wanted || u.inst != uses[0].inst || u.mode&(mach.Memory|mach.Fixed) == 0
	}
	if wanted {
		a.addPiece(piece{variable: v, kind: stretchPiece, window: window, uses: span})
	}
}
