package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// maxHeld is the most counted variables or temporaries that are looked after one by one. Each is
// live at every call that may raise, so that thousands would take quadratic time to compile.
const maxHeld = 32

func (f *function) goesInAnnex(v *types.Var) bool {
	isCrowded := f.annex != nil || len(f.locals)+len(f.cleanups) > maxHeld
	return isCrowded && !v.NonLocal && f.shapes.ofVar(v).isManaged()
}

func (f *function) annexPlace(v *types.Var) place {
	if f.annex == nil {
		f.annex, f.annexSlot = emptyBox(""), f.b.NewSlot(0, types.PointerSize)
	}
	p := memoryAt(f.shapes.ofVar(v), f.b.SlotAddr(f.annexSlot), f.shapes.region(&v.Object), lifeOf(v))
	p.offset = f.annex.add(p.shape)
	return p
}

// closeAnnex gives the annex its size, once all its variables are known.
func (f *function) closeAnnex() {
	if f.annex != nil {
		f.b.Slots[f.annexSlot].Size = f.annex.instance.size
		f.clearOnEntry(f.b.SlotAddr(f.annexSlot), f.annex.instance.size)
	}
}

func (f *function) clearOnEntry(address ir.Value, size int64) {
	zero := ir.Inst{Op: ir.Zero, Args: [3]ir.Value{address, f.b.Int(size)}}
	f.b.Insert(0, len(f.module.Symbols[f.sym].Sig.Params), f.b.New(zero))
}
