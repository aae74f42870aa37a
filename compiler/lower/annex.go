package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// A counted variable in a register is live at every call that may raise, and costs each of them a
// move on the way to the clean-up. So a long routine with many keeps them in an annex instead: one
// slot, which a helper releases.
const (
	// maxHeld is the most counted variables or temporaries that are ever looked after one by one.
	maxHeld = 32
	// A routine is crowded if it has minAnnexed counted locals, and more than maxLineCost of them times lines.
	minAnnexed  = 5
	maxLineCost = 1000
)

// annex is the slot that a routine is still adding variables to.
type annex struct {
	*box
	slot int32
}

func (f *function) isCrowded() bool {
	counted := 0
	for _, v := range f.body.Locals {
		if f.shapes.ofVar(v).isManaged() {
			counted++
		}
	}
	return counted >= minAnnexed && counted*(f.body.Span.End.Line()-f.body.Span.Start.Line()) > maxLineCost
}

// goesInAnnex makes an exception of arrays, which are seldom assigned and often indexed.
func (f *function) goesInAnnex(v *types.Var) bool {
	if v.NonLocal || !f.shapes.ofVar(v).isManaged() {
		return false
	}
	_, isArray := v.Type.(*types.DynArray)
	return f.crowded && !isArray || len(f.locals)+len(f.cleanups) > maxHeld
}

func (f *function) annexPlace(v *types.Var) place {
	if f.annex.box == nil {
		f.annex = annex{emptyBox(""), f.b.NewSlot(0, types.PointerSize)}
		f.locals = append(f.locals, rawMemory(&f.annex.instance, f.b.SlotAddr(f.annex.slot)))
	}
	p := memoryAt(f.shapes.ofVar(v), f.b.SlotAddr(f.annex.slot), f.shapes.region(&v.Object), lifeOf(v))
	p.offset = f.annex.add(p.shape)
	return p
}

// closeAnnex gives the annex its size, once all its variables are known.
func (f *function) closeAnnex() {
	if f.annex.box != nil {
		f.b.Slots[f.annex.slot].Size = f.annex.instance.size
		f.clearOnEntry(f.b.SlotAddr(f.annex.slot), f.annex.instance.size)
		f.annex.box = nil
	}
}

// releaseAtEnd has a place released when the routine ends, after those declared before it.
func (f *function) releaseAtEnd(p place) {
	if !f.shapes.isQuiet(p.shape) {
		f.closeAnnex()
	}
	f.locals = append(f.locals, p)
}

func (f *function) clearOnEntry(address ir.Value, size int64) {
	zero := ir.Inst{Op: ir.Zero, Args: [3]ir.Value{address, f.b.Int(size)}}
	f.b.Insert(0, len(f.module.Symbols[f.sym].Sig.Params), f.b.New(zero))
}
