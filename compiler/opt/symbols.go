package opt

import "blaise/compiler/ir"

// roots returns the symbols that must be kept whether or not the module refers to them.
func (s *session) roots() []ir.SymID {
	m := s.module
	var roots []ir.SymID
	for id, sym := range m.Symbols {
		id := ir.SymID(id)
		if isDefined(sym) && (sym.Linkage == ir.Exported || sym.CName != "" || sym.Debug != nil) || id == m.Init || id == m.Final {
			roots = append(roots, id)
		}
	}
	return append(roots, m.NoteFrame)
}

func isDefined(sym *ir.Symbol) bool {
	return sym.Linkage == ir.Exported || sym.Linkage == ir.Local || sym.Linkage == ir.Shared
}

// references visits the symbols that sym's code or data names.
func references(sym *ir.Symbol, visit func(ir.SymID)) {
	if sym.Func != nil {
		for i := range sym.Func.Insts {
			if inst := &sym.Func.Insts[i]; inst.Op == ir.Addr || inst.Op == ir.Release {
				visit(ir.SymID(inst.Aux))
			}
		}
	}
	if sym.Asm != nil {
		for _, name := range sym.Asm.Names {
			visit(name.Symbol)
		}
	}
	for _, pointer := range sym.Pointers {
		visit(pointer.Target)
	}
	if sym.StaticAlias != 0 {
		visit(sym.StaticAlias)
	}
}

// bottomUpOrder ranks the reachable routines, callees first, and counts their call sites. What data
// points to is taken later, as a class table would otherwise tie its methods into one cycle.
func (s *session) bottomUpOrder() (order []ir.SymID) {
	symbols, queue := s.module.Symbols, s.roots()
	seen := make([]bool, len(symbols))
	var visit func(ir.SymID)
	visit = func(id ir.SymID) {
		if seen[id] {
			return
		}
		seen[id] = true
		f := symbols[id].Func
		if f == nil {
			references(symbols[id], func(target ir.SymID) { queue = append(queue, target) })
			return
		}
		references(symbols[id], visit)
		for v := range f.Insts {
			if f.Insts[v].Op == ir.Call {
				s.routines[f.Callee(ir.Value(v))].callSites++
				for _, likely := range f.Calls[f.Insts[v].Aux].Likely {
					s.routines[likely].callSites += 2 // the routine stays, however many calls are inlined
					visit(likely)
				}
			}
		}
		order = append(order, id)
		s.routines[id].rank = int32(len(order))
		s.routines[id].ready.Add(1)
	}
	for i := 0; i < len(queue); i++ {
		visit(queue[i])
	}
	return order
}

// prune empties the symbols that are not to be emitted, and returns the routines that are.
func (s *session) prune() (routines []ir.SymID) {
	symbols, queue := s.module.Symbols, s.roots()
	live := make([]bool, len(symbols))
	for i := 0; i < len(queue); i++ {
		if id := queue[i]; !live[id] && isDefined(symbols[id]) {
			live[id] = true
			references(symbols[id], func(target ir.SymID) { queue = append(queue, target) })
		}
	}
	for id, sym := range symbols {
		switch {
		case live[id] && sym.Func != nil:
			routines = append(routines, ir.SymID(id))
		case !live[id] && (isDefined(sym) || sym.Linkage == ir.Imported):
			sym.Linkage, sym.Func, sym.Asm, sym.Data, sym.Pointers = ir.Imported, nil, nil, nil, nil
		}
	}
	return routines
}
