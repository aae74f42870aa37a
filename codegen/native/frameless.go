package native

import (
	"slices"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// maxPrologueCode bounds all the copies of the prologue together, by the registers that they save and move.
const maxPrologueCode = 24

// borrowing keeps a value that belongs in the frame, or in a saved register, in an idle volatile
// register until the prologue has run.
type borrowing struct {
	home, loan mach.Loc
	t          ir.Type
}

// findFrameless marks the blocks that lead from the entry to a return without needing the frame.
// The prologue then goes on each edge that leaves them.
func (c *Compiler) findFrameless() {
	f, p := &c.f, &c.plan
	if f.Frame.Size == 0 && f.Frame.Saved == 0 && !f.Frame.HasCalls || f.Frame.Size > mach.PageSize || f.Frame.Saved.Has(c.regs.Thread) {
		return
	}
	// Borrowing may fail for a large region and still serve the early exits before its first loop.
	for _, withLoops := range [...]bool{true, false} {
		region := c.findRegion(withLoops)
		if len(region) == 0 || c.borrow(region) {
			return
		}
		for _, b := range region {
			p.blocks[b].frameless = false
		}
	}
}

// findRegion marks and returns the blocks that use no more of the frame than spill slots and saved
// registers, that only others like them lead to, and that lead to a return among them.
func (c *Compiler) findRegion(withLoops bool) []int32 {
	f, p := &c.f, &c.plan
	mark := func(b int32, frameless bool) {
		if p.blocks[b].frameless != frameless {
			p.blocks[b].frameless, p.work = frameless, append(p.work, b)
		}
	}
	p.work = p.work[:0]
	if !c.needsFrame(&f.Blocks[0]) {
		mark(0, true)
	}
	for i := 0; i < len(p.work); i++ {
		for _, e := range f.SuccsOf(&f.Blocks[p.work[i]]) {
			if to := &f.Blocks[e.To]; !p.blocks[e.To].frameless && !to.Cold && (withLoops || to.Loop == 0) && !c.needsFrame(to) {
				mark(e.To, true)
			}
		}
	}
	reached := len(p.work)
	for _, b := range p.work[:reached] {
		for e := f.Blocks[b].FirstPred; e != mach.NoEdge; e = f.Edges[e].NextPred {
			if !p.blocks[f.Edges[e].From].frameless || c.stepsNeedFrame(f.Edges[e].Steps) {
				mark(b, false)
			}
		}
	}
	for i := reached; i < len(p.work); i++ {
		for _, e := range f.SuccsOf(&f.Blocks[p.work[i]]) {
			mark(e.To, false)
		}
	}
	// Whatever leads to a return that is still marked is marked too, so walk back from those.
	candidates := p.work[:reached]
	p.work = p.work[reached:reached]
	for _, b := range candidates {
		returns := p.blocks[b].frameless && c.terminator(&f.Blocks[b]).Op == mach.Return
		p.blocks[b].frameless = false
		mark(b, returns)
	}
	for i := 0; i < len(p.work); i++ {
		for e := f.Blocks[p.work[i]].FirstPred; e != mach.NoEdge; e = f.Edges[e].NextPred {
			mark(f.Edges[e].From, true)
		}
	}
	region := p.work
	p.work = candidates
	return region
}

func (c *Compiler) needsFrame(b *mach.Block) bool {
	return c.stepsNeedFrame(b.Steps) || c.instNeedsFrame(c.terminator(b))
}

func (c *Compiler) stepsNeedFrame(steps mach.Span) bool {
	for _, step := range c.f.Steps[steps.First:steps.End] {
		if step.Inst >= 0 && c.instNeedsFrame(&c.f.Insts[step.Inst]) ||
			step.Src.IsRemat() && c.f.VRegs[step.Src.VReg()].Remat == ir.SlotAddr {
			return true
		}
	}
	return false
}

func (c *Compiler) instNeedsFrame(inst *mach.Inst) bool {
	return inst.Effect == mach.Calls || inst.Effect == mach.UsesFrame
}

// visitRegion shows every location in a region to one function, and every instruction to another.
func (c *Compiler) visitRegion(region []int32, visitLoc func(*mach.Loc, ir.Type), visitInst func(*mach.Inst)) {
	f := &c.f
	operands := func(inst *mach.Inst) {
		visitInst(inst)
		for i := range f.OperandsOf(inst) {
			operand := &f.Operands[inst.First+int32(i)]
			if loc := mach.InReg(operand.Fixed); operand.Mode&mach.Fixed != 0 {
				visitLoc(&loc, f.VRegs[operand.V].Type)
			} else {
				visitLoc(&operand.Loc, f.VRegs[operand.V].Type)
			}
		}
	}
	steps := func(span mach.Span) {
		for i := span.First; i < span.End; i++ {
			if step := &f.Steps[i]; step.Inst >= 0 {
				operands(&f.Insts[step.Inst])
			} else {
				visitLoc(&step.Dst, step.Type)
				visitLoc(&step.Src, step.Type)
			}
		}
	}
	for _, index := range region {
		b := &f.Blocks[index]
		steps(b.Steps)
		operands(c.terminator(b))
		for _, e := range f.SuccsOf(b) {
			if c.plan.blocks[e.To].frameless {
				steps(e.Steps)
			}
		}
	}
}

// borrow moves the region's values out of the frame, if there are the registers and it is worthwhile.
func (c *Compiler) borrow(region []int32) bool {
	f, p := &c.f, &c.plan
	var mentions [mach.RegCount]int
	var busy mach.RegSet
	loans, fits := p.loans[:0], true
	loanFor := func(home mach.Loc) int {
		return slices.IndexFunc(loans, func(b borrowing) bool { return b.home == home })
	}
	c.visitRegion(region, func(loc *mach.Loc, t ir.Type) {
		switch {
		case loc.IsReg() && !f.Frame.Saved.Has(loc.Reg()):
			mentions[loc.Reg()]++
			busy |= 1 << loc.Reg()
		case loc.IsRemat() || !fits:
		case loanFor(*loc) < 0:
			loans = append(loans, borrowing{home: *loc, t: t})
			fits = len(loans) <= maxPrologueCode
		case loans[loanFor(*loc)].t != t:
			fits = false
		}
	}, func(inst *mach.Inst) {
		for r := range inst.Regs.All {
			mentions[r] += 2
		}
		busy |= inst.Regs
	})
	prologues := 0
	for _, b := range region {
		for _, e := range f.SuccsOf(&f.Blocks[b]) {
			if c.makesFrame(&e) {
				prologues++
			}
		}
	}
	if !fits || prologues*(f.Frame.Saved.Len()+len(loans)) > maxPrologueCode {
		return false
	}

	entry := &f.Insts[f.Blocks[0].Insts.First+1]
	for _, param := range f.OperandsOf(entry) {
		// A parameter that only moves to the frame can wait where it is.
		if n := loanFor(param.Loc); n >= 0 && mentions[param.Fixed] == 1 && !c.holdsParam(entry, param.Fixed) {
			loans[n].loan = mach.InReg(param.Fixed)
		}
		busy |= 1 << param.Fixed
	}
	for i := range loans {
		order := c.regs.Ints
		if loans[i].t != ir.I64 {
			order = c.regs.Floats
		}
		if loans[i].loan == 0 {
			n := slices.IndexFunc(order, func(r mach.Reg) bool { return !(busy | c.regs.Preserved).Has(r) })
			if n < 0 {
				return false
			}
			loans[i].loan, busy = mach.InReg(order[n]), busy|1<<order[n]
		}
	}

	c.visitRegion(region, func(loc *mach.Loc, _ ir.Type) {
		if n := loanFor(*loc); n >= 0 {
			*loc = loans[n].loan
		}
	}, func(inst *mach.Inst) {
		for i := 0; i < len(loans) && inst.Effect == mach.SavesLive; i++ {
			inst.Regs |= 1 << loans[i].loan.Reg()
		}
	})
	p.loans = loans
	return true
}

// holdsParam reports whether the allocator put a parameter in r.
func (c *Compiler) holdsParam(entry *mach.Inst, r mach.Reg) bool {
	return slices.ContainsFunc(c.f.OperandsOf(entry), func(param mach.Operand) bool { return param.Loc == mach.InReg(r) })
}
