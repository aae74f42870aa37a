package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// countedGlobals sorts the variables that must be released by when that happens.
type countedGlobals struct{ own, shared, perThread []*types.Var }

func (l *lowerer) findCountedGlobals() (found countedGlobals) {
	for _, list := range [][]*types.Var{l.unit.Globals, l.sharedGlobals} {
		for _, v := range list {
			switch {
			case l.globals[v] == 0 || !l.shapes.ofVar(v).isManaged():
			case v.Kind == types.ThreadVar:
				found.perThread = append(found.perThread, v)
			case v.Linkage == types.Shared:
				found.shared = append(found.shared, v)
			default:
				found.own = append(found.own, v)
			}
		}
	}
	return found
}

// defineInitAndFinal wraps the module's own blocks in the release of its variables.
func (l *lowerer) defineInitAndFinal() {
	vars := l.findCountedGlobals()
	l.module.Init, l.module.Final = l.blockSymbol(l.unit.Init), l.blockSymbol(l.unit.Final)
	if len(vars.shared)+len(vars.perThread) > 0 || l.module.Init == 0 && l.unit.Module.IsProgram {
		l.module.Init = l.helper("initialization", &ir.Signature{}, 0, func(f *function) {
			if len(vars.perThread) > 0 {
				clear := l.helper("threadvars", &ir.Signature{}, ir.NoRaise, func(f *function) { f.resetAll(vars.perThread) })
				f.hook(atThreadExit, f.b.Addr(clear))
			}
			for _, v := range vars.shared {
				f.addUsers(v, 1)
			}
			f.runBlock(l.unit.Init)
		})
	}
	if len(vars.own)+len(vars.shared)+len(vars.perThread) > 0 {
		l.module.Final = l.helper("finalization", &ir.Signature{}, 0, func(f *function) {
			f.runBlock(l.unit.Final)
			f.resetAll(vars.own)
			for _, v := range vars.shared {
				f.provided(f.not(f.addUsers(v, -1)), func() { f.reset(f.variable(v)) })
			}
			f.resetAll(vars.perThread)
		})
	}
}

// addUsers changes, and returns, the number of running units that use a static variable of a generic
// instance. None of them owns it, so the last one to finish releases it.
func (f *function) addUsers(v *types.Var, change int64) ir.Value {
	sym, _ := f.define(v.LinkName+"$users", types.Shared, &ir.Symbol{Kind: ir.Writable, Size: 8, Align: 8})
	counter := rawMemory(f.shapes.word, f.b.Addr(sym))
	users := f.b.Offset(f.load(counter).scalar(), change)
	f.store(counter, f.word(users))
	return users
}

func (l *lowerer) blockSymbol(r *types.Routine) ir.SymID {
	if r == nil {
		return 0
	}
	return l.routine(r).sym
}

func (f *function) runBlock(r *types.Routine) {
	if r != nil {
		f.callRoutine(f.routine(r), nil)
	}
}

func (f *function) resetAll(vars []*types.Var) {
	for _, v := range vars {
		f.reset(f.variable(v))
	}
}
