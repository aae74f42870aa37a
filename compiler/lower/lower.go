// Package lower turns a checked module into IR. Counting, exceptions, closures and class tables
// all end here, so that nothing later knows the language.
//
// Three notions carry it. A shape is how a type is held and what it counts. A value is a shape's
// worth of SSA values, or the address of a large aggregate. A place is where a value is kept.
// Copying, retaining and releasing follow from the shape alone, so any construct combines with
// any other.
package lower

import (
	"strconv"

	"blaise/compiler/diag"
	"blaise/compiler/ir"
	"blaise/compiler/sema"
	"blaise/compiler/types"
)

// Options choose what is emitted beside the program's own work.
type Options struct {
	// NoChecks leaves out index and nil checks.
	NoChecks bool
	// Debug keeps variables in memory and describes them for a debugger.
	Debug bool
	// Inline also lowers the stored bodies of imported routines that are called.
	Inline bool
	// ExportToC publishes each routine of the interface as Unit_Name.
	ExportToC bool
}

// lowerer holds what the routines of one module share.
type lowerer struct {
	Options
	// importDepth counts the imported bodies whose calls led to the routine being lowered.
	importDepth int

	unit   *sema.Unit
	diags  *diag.List
	module *ir.Module
	queue  []job

	shapes   shapeTable
	routines map[*types.Routine]*routine
	hooks    [hookCount]*routine
	// conventions is for calls through procedural values.
	conventions map[*types.Signature]*procConvention
	globals     map[*types.Var]ir.SymID
	// sharedGlobals lists the static variables of generic instances that have been used.
	sharedGlobals []*types.Var
	boxed         map[*types.Var]boxField
	literals      map[string]ir.SymID
	tables        map[types.Constant]ir.SymID
	classes       map[*types.Class]*class
	// targets lists the code that procedural values are made from.
	targets     map[targetKey][]ir.SymID
	hierarchy   hierarchy
	silent      map[*types.Class]bool
	anchorHomes map[string]ir.Anchor
	debugTypes  map[types.Type]ir.DebugTypeID
}

// job is a routine that has a symbol, and whose body is still to be made.
type job struct {
	sym  ir.SymID
	emit func(*function)
}

// Module lowers a module that has no errors. Bodies that are checked on demand may add some.
func Module(u *sema.Unit, opts Options, diags *diag.List) *ir.Module {
	l := &lowerer{
		Options: opts, unit: u, diags: diags, module: ir.NewModule(u.Module.Name.Name.String()),
		routines: map[*types.Routine]*routine{}, conventions: map[*types.Signature]*procConvention{},
		globals: map[*types.Var]ir.SymID{}, boxed: map[*types.Var]boxField{},
		literals: map[string]ir.SymID{}, tables: map[types.Constant]ir.SymID{},
		classes: map[*types.Class]*class{}, targets: map[targetKey][]ir.SymID{}, debugTypes: map[types.Type]ir.DebugTypeID{},
	}
	if opts.Debug {
		l.addDebugType(ir.DebugType{})
	}
	l.silent, l.shapes.isSilentClass = map[*types.Class]bool{}, l.isSilent
	l.shapes.init()
	l.findAnchors()
	l.declareRoots()
	f := &function{lowerer: l}
	f.drain()
	l.defineInitAndFinal()
	f.drain()
	l.guessTargets()
	l.confirmSilence()
	l.addUnusedAnchors()
	l.module.NoteFrame = l.declareRoutine(l.runtimeRoutine(noteFrame)).sym
	return l.module
}

func (l *lowerer) declareRoots() {
	for _, r := range l.unit.Routines {
		l.routine(r)
	}
	for _, r := range []*types.Routine{l.unit.Init, l.unit.Final} {
		if r != nil {
			l.routine(r)
		}
	}
	for _, v := range l.unit.Globals {
		if v.Linkage == types.Exported {
			l.global(v)
		}
	}
	for _, c := range l.unit.Classes {
		if l.Debug {
			l.debugType(c) // for casts in the debugger
		}
		l.class(c)
	}
	if l.ExportToC {
		l.exportToC()
	}
}

// drain makes the queued routines, and those that they queue in turn.
func (f *function) drain() {
	for i := 0; i < len(f.queue); i++ {
		f.run(f.queue[i])
	}
	f.queue = f.queue[:0]
}

func (f *function) run(j job) {
	defer diag.Blame(f.module.Symbols[j.sym].Name)
	f.sym = j.sym
	j.emit(f)
}

// local adds a symbol that only this module can name.
func (l *lowerer) local(name string, sym *ir.Symbol) ir.SymID {
	sym.Name, sym.Linkage = name+"$"+strconv.Itoa(len(l.module.Symbols)), ir.Local
	return l.module.Add(sym)
}

// helper adds a routine that has no source. Its body is whatever emit makes.
func (l *lowerer) helper(name string, sig *ir.Signature, traits ir.Traits, emit func(*function)) ir.SymID {
	sym := l.local(name, &ir.Symbol{Sig: sig, Traits: traits})
	l.queue = append(l.queue, job{sym, func(f *function) {
		f.start()
		emit(f)
		f.finish()
	}})
	return sym
}

// define adds a symbol under the linkage that sema gave it. It reports false, and gives the
// earlier symbol, if the name is already known.
func (l *lowerer) define(name string, linkage types.Linkage, sym *ir.Symbol) (ir.SymID, bool) {
	if known := l.module.Lookup(name); known != 0 && linkage != types.Local {
		return known, false
	}
	sym.Name = name
	sym.Linkage = [...]ir.Linkage{
		types.Local: ir.Local, types.Exported: ir.Exported, types.Imported: ir.Imported, types.Shared: ir.Shared,
	}[linkage]
	return l.module.Add(sym), true
}
