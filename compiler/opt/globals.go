package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// localiseGlobals turns into slots the small variables that only the unit's initialisation loads
// and stores, as a program's main block often does with its counters.
func (s *session) localiseGlobals() {
	m := s.module
	f := m.Symbols[m.Init].Func
	if f == nil {
		return
	}
	pinned := make([]bool, len(m.Symbols))
	for _, id := range s.roots() {
		pinned[id] = id != m.Init
	}
	for id, sym := range m.Symbols {
		if ir.SymID(id) != m.Init {
			references(sym, func(target ir.SymID) { pinned[target] = true })
		}
	}
	for v := range ir.Value(len(f.Insts)) {
		op := f.Insts[v].Op
		for i, arg := range f.Args(v) {
			if inst := &f.Insts[arg]; inst.Op == ir.Addr && (i > 0 || op != ir.Load && op != ir.Store) {
				pinned[inst.Aux] = true
			}
		}
	}
	if pinned[m.Init] {
		return
	}
	var e ir.Editor
	var clears []ir.Value
	for v, inst := range f.Insts {
		if inst.Op != ir.Addr || pinned[inst.Aux] {
			continue
		}
		sym := m.Symbols[inst.Aux]
		if sym.Kind != ir.Writable || sym.Linkage != ir.Local || sym.Size == 0 || sym.Size > largestSplitSlot ||
			len(sym.Pointers) > 0 || slices.ContainsFunc(sym.Data, func(b byte) bool { return b != 0 }) {
			continue
		}
		if clears == nil {
			e.Open(f)
		}
		slot := e.SlotAddr(e.NewSlot(sym.Size, max(sym.Align, 1)))
		e.Replace(ir.Value(v), slot)
		clears = append(clears, e.New(ir.Inst{Op: ir.Zero, Args: [3]ir.Value{slot, e.Int(sym.Size)}}))
	}
	if clears != nil {
		e.Blocks[0].Insts = slices.Insert(e.Blocks[0].Insts, len(m.Symbols[m.Init].Sig.Params), clears...)
		var cfg ir.CFG
		cfg.Compute(&e.Func)
		e.DropUnreachable(&cfg)
		m.Symbols[m.Init].Func = e.Compact(cfg.Order)
	}
}
