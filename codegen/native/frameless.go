package native

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// maxPrologueRegs bounds the code in all the copies of the prologue, by the registers that they save.
const maxPrologueRegs = 24

// findFrameless marks the blocks that can run before the frame is made, if a return is among them.
// The prologue then goes on each edge that leaves them.
func (c *Compiler) findFrameless() {
	f, p := &c.f, &c.plan
	if f.Frame.Size == 0 && f.Frame.Saved == 0 && !f.Frame.HasCalls || f.Frame.Size > mach.PageSize ||
		f.Frame.Saved.Has(c.regs.Thread) || c.needsFrame(f.Blocks[0].Steps) {
		return
	}
	// First find what the entry reaches without a frame, then take back what framed code reaches too.
	p.blocks[0].frameless = true
	p.work = append(p.work[:0], 0)
	for i := 0; i < len(p.work); i++ {
		for _, e := range f.SuccsOf(&f.Blocks[p.work[i]]) {
			to := &f.Blocks[e.To]
			if !p.blocks[e.To].frameless && !c.needsFrame(to.Steps) && !c.instNeedsFrame(c.terminator(to)) {
				p.blocks[e.To].frameless = true
				p.work = append(p.work, e.To)
			}
		}
	}
	reached := len(p.work)
	for _, b := range p.work[:reached] {
		for e := f.Blocks[b].FirstPred; e != mach.NoEdge && p.blocks[b].frameless; e = f.Edges[e].NextPred {
			if !p.blocks[f.Edges[e].From].frameless || c.needsFrame(f.Edges[e].Steps) {
				p.blocks[b].frameless = false
				p.work = append(p.work, b)
			}
		}
	}
	for i := reached; i < len(p.work); i++ {
		for _, e := range f.SuccsOf(&f.Blocks[p.work[i]]) {
			if p.blocks[e.To].frameless {
				p.blocks[e.To].frameless = false
				p.work = append(p.work, e.To)
			}
		}
	}
	if c.instNeedsFrame(c.terminator(&f.Blocks[0])) || !c.isWorthwhile(p.work[:reached]) {
		for _, b := range p.work[:reached] {
			p.blocks[b].frameless = false
		}
	}
}

func (c *Compiler) isWorthwhile(candidates []int32) bool {
	returns, prologues := false, 0
	for _, index := range candidates {
		if b := &c.f.Blocks[index]; c.plan.blocks[index].frameless {
			returns = returns || c.terminator(b).Op == mach.Return && !b.Cold
			for e := b.Succs.First; e < b.Succs.End; e++ {
				if c.makesFrame(&c.f.Edges[e]) {
					prologues++
				}
			}
		}
	}
	return returns && prologues*c.f.Frame.Saved.Len() <= maxPrologueRegs
}

func (c *Compiler) needsFrame(steps mach.Span) bool {
	for _, step := range c.f.Steps[steps.First:steps.End] {
		if step.Inst >= 0 && c.instNeedsFrame(&c.f.Insts[step.Inst]) || c.isInFrame(step.Dst) || c.isInFrame(step.Src) {
			return true
		}
	}
	return false
}

func (c *Compiler) instNeedsFrame(inst *mach.Inst) bool {
	if inst.Effect == mach.Calls || inst.Effect == mach.UsesFrame {
		return true
	}
	for _, operand := range c.f.OperandsOf(inst) {
		if c.isInFrame(operand.Loc) {
			return true
		}
	}
	return false
}

func (c *Compiler) isInFrame(loc mach.Loc) bool {
	return loc.IsSlot() || loc.IsReg() && c.f.Frame.Saved.Has(loc.Reg()) ||
		loc.IsRemat() && c.f.VRegs[loc.VReg()].Remat == ir.SlotAddr
}
