package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// binding is the place of a variable within the current routine. Var.Index leads to it.
type binding struct {
	variable *types.Var
	place    place
}

func (f *function) bind(v *types.Var, p place) {
	v.Index = int32(len(f.bindings))
	f.bindings = append(f.bindings, binding{v, p})
	if f.Debug && v.Routine != nil {
		f.describe(v, p)
	}
}

func (f *function) isBound(v *types.Var) bool {
	return int(v.Index) < len(f.bindings) && f.bindings[v.Index].variable == v
}

func (f *function) variable(v *types.Var) place {
	if !f.isBound(v) {
		if v.Kind != types.GlobalVar && v.Kind != types.ThreadVar {
			panic("variable " + v.Name.String() + " has no place")
		}
		f.bind(v, f.globalPlace(v))
	}
	return f.bindings[v.Index].place
}

func (f *function) globalPlace(v *types.Var) place {
	life := shared
	if f.unit.Module.IsProgram && v.Linkage == types.Local {
		life = lifeOf(v)
	}
	return memoryAt(f.shapes.ofVar(v), f.b.Addr(f.global(v)), f.shapes.region(&v.Object), life)
}

func lifeOf(v *types.Var) lifetime {
	switch {
	case v.Escapes || v.NonLocal || v.Captured:
		return shared
	case v.ByReference:
		return lent
	}
	return private
}

// isReference reports whether the variable is a parameter that is passed as an address.
func isReference(v *types.Var) bool { return passesAddress(v.Mode, v.Type) }

func passesAddress(mode types.Mode, t types.Type) bool {
	_, isOpen := t.(*types.OpenArray)
	return mode == types.ByVar && !isOpen
}

// isFixed reports whether a variable keeps the value that its routine was given.
func isFixed(v *types.Var) bool {
	if _, isOpen := v.Type.(*types.OpenArray); isOpen {
		return true
	}
	isParam := v.Kind == types.ParamVar || v.Kind == types.SelfVar
	// A record's method may change even a const parameter.
	_, isRecord := v.Type.(*types.Record)
	return isParam && v.Mode != types.ByVar && !v.Escapes && !v.Written && (!isRecord || !v.ByReference)
}

// allocate finds a variable a place. It is zero at first, unless it has a slot of its own.
func (f *function) allocate(v *types.Var) place {
	s, life := f.shapes.ofVar(v), lifeOf(v)
	switch {
	case v.NonLocal && f.boxed[v].box != nil:
		return f.boxPlace(v)
	case s.inMemory || life != private || f.Debug:
		return memoryAt(s, f.newSlot(s, 1), f.shapes.region(&v.Object), life)
	}
	return f.newVars(s)
}

// ownToEnd has a variable's place released when the routine ends.
func (f *function) ownToEnd(v *types.Var, p place) {
	if p.shape.isManaged() && !v.Captured {
		f.releaseAtEnd(p)
	}
}

func (f *function) receiveVariable(v *types.Var) value {
	if isReference(v) {
		return f.word(f.b.Flag(f.param(), ir.NonNil))
	}
	given := f.receive(f.shapes.of(v.Type))
	if given.shape.inMemory || v.Kind == types.SelfVar && !f.NoChecks {
		f.b.Flag(given.scalar(), ir.NonNil)
	}
	given.nonNil = v.Kind == types.SelfVar
	return given
}

// referencePlace is the variable behind a var parameter.
func (f *function) referencePlace(v *types.Var, address ir.Value) place {
	p := memoryAt(f.shapes.of(v.Type), address, 0, shared)
	// The runtime takes any kind of reference as a var Pointer.
	p.raw = f.inRuntime && v.Type == types.RawPointer
	return p
}

// fixedPlace is a fixed variable.
func (f *function) fixedPlace(v *types.Var, given value) place {
	p := f.placeOf(given)
	if sharesVariable(v.Mode, p.shape) {
		p.life = shared
	}
	return p
}

func (f *function) declareParam(v *types.Var, given value) {
	switch {
	case isReference(v):
		f.bind(v, f.referencePlace(v, given.scalar()))
	case isFixed(v) || sharesVariable(v.Mode, given.shape) && !v.Captured:
		f.bind(v, f.fixedPlace(v, given))
	default:
		p := f.allocate(v)
		f.initialise(p, given)
		f.ownToEnd(v, p)
		f.bind(v, p)
	}
}

func (f *function) declareResult(v *types.Var) {
	if s := f.shapes.of(v.Type); s.inMemory && !v.Captured {
		f.result = memoryAt(s, f.resultAddress, 0, lifeOf(v))
	} else {
		f.result = f.allocate(v)
	}
	f.clearNew(v, f.result)
	f.bind(v, f.result)
}

// clearNew zeroes a place that allocate has just given.
func (f *function) clearNew(v *types.Var, p place) {
	if p.kind == inMemory && !v.Captured {
		f.clear(p)
	}
}

// declareLocal begins a variable that lasts as long as the routine, wherever it is declared.
func (f *function) declareLocal(v *types.Var) {
	var p place
	if f.goesInAnnex(v) {
		p = f.annexPlace(v)
	} else {
		p = f.allocate(v)
		f.ownToEnd(v, p)
		if v.Kind == types.LocalVar {
			f.clearNew(v, p)
		} else if p.kind == inMemory {
			f.clearOnEntry(p.address, p.shape.size)
		}
	}
	if v.Init != nil {
		f.initialise(p, f.constant(v.Type, v.Init))
	}
	f.bind(v, p)
}

// declareScoped begins a variable that lasts to the end of the current scope. Its first value comes
// from initial, whose temporaries die at once, or is zero if that is nil.
func (f *function) declareScoped(v *types.Var, initial func() value) {
	if own := f.newBox(v.Name.String(), []*types.Var{v}); own != nil {
		f.allocateBox(own)
		f.adopt(valueOf(f.shapes.object, own.address))
	}
	p := f.allocate(v)
	f.bind(v, p)
	scope := f.enter()
	if initial != nil {
		f.initialise(p, initial())
	} else {
		f.clear(p)
	}
	f.leave(scope)
	if !v.Captured {
		f.releaseLater(p)
	}
}

// declareInBlock begins a variable that a statement declares. The language lets its objects live
// until the routine ends, or the statement runs again; nobody can tell when other things are freed.
func (f *function) declareInBlock(v *types.Var, initial func() value) {
	if !f.isBound(v) {
		if v.Captured || f.shapes.isQuiet(f.shapes.ofVar(v)) && !f.goesInAnnex(v) {
			f.declareScoped(v, initial)
			return
		}
		f.declareLocal(v)
	}
	if initial == nil {
		f.reset(f.variable(v))
		return
	}
	scope := f.enter()
	f.assign(f.variable(v), initial())
	f.leave(scope)
}

// declareAlias begins a scoped variable with a value that is already evaluated. If neither can
// change, the variable is simply a name for it.
func (f *function) declareAlias(v *types.Var, given value) {
	given.owner = 0
	isSteady := given.life == lasting || !given.shape.isManaged() && !given.shape.inMemory
	if isSteady && !v.Written && lifeOf(v) == private {
		f.bind(v, f.placeOf(given))
	} else {
		f.declareScoped(v, func() value { return given })
	}
}

// promoteGlobals keeps in registers the variables of a program that only its main block uses.
func (f *function) promoteGlobals() {
	if !f.unit.Module.IsProgram || f.Debug {
		return
	}
	for _, v := range f.unit.Globals {
		if s := f.shapes.ofVar(v); v.Linkage == types.Local && lifeOf(v) == private && !s.inMemory {
			p := f.newVars(s)
			if v.Init != nil {
				f.initialise(p, f.constant(v.Type, v.Init))
			}
			f.bind(v, p)
		}
	}
}

// saveGlobals puts promoted variables where finalisation, which comes after that of units, finds them.
func (f *function) saveGlobals() {
	for _, b := range f.bindings {
		if b.variable.Routine == nil && b.place.kind == inVars && b.place.shape.isManaged() && b.variable.Kind <= types.ThreadVar {
			f.store(f.globalPlace(b.variable), f.loadStored(b.place))
		}
	}
}
