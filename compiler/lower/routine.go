package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// routine is what lowering knows of a source routine.
//
// Its parameters are Self or the environment, the declared ones, the variables that a nested
// routine reaches, and last the address for a result that is too large for registers.
type routine struct {
	*types.Routine
	sym    ir.SymID
	sig    *ir.Signature
	traits ir.Traits
	result *shape
	// harmless routines change nothing that their caller can see, so its borrowed values are safe.
	harmless bool
	queued   bool

	captures []capture
	// environment is the block that an anonymous method's captures are kept in, if it needs one.
	environment *box
	// entry is the address that C can call, and adapter the code of a closure that calls the routine.
	entry, adapter ir.SymID
	// likely lists what a virtual or interface method is known to be implemented by.
	likely map[types.Type]*candidates
}

var traitOfFlag = [...]struct {
	flag  types.RoutineFlags
	trait ir.Traits
}{
	{types.NoRaise | types.External, ir.NoRaise}, {types.NoReturn, ir.NoReturn}, {types.NoInline, ir.NoInline},
	{types.Inline, ir.Inline}, {types.Cold, ir.Cold}, {types.Allocates, ir.Allocates},
	{types.StartsThreads, ir.StartsThreads | ir.NoInline},
}

// routine returns r's description, and sees to it that r is defined if that is this module's job.
func (l *lowerer) routine(r *types.Routine) *routine {
	known := l.declareRoutine(r)
	if known.sym != 0 && l.module.Symbols[known.sym].Linkage != ir.Imported {
		l.enqueue(known)
	}
	return known
}

// maxImportDepth is how far calls are followed through imported bodies. With no limit, each unit
// of a chain would lower the small routines of all those before it.
const maxImportDepth = 6

// wantBody notes a direct call, which the optimiser could inline if it had the body. Under -g
// only the runtime is inlined, so that a breakpoint on any other routine is always hit.
func (l *lowerer) wantBody(r *routine) {
	if l.Inline && l.importDepth < maxImportDepth && r.traits&ir.NoInline == 0 && (!l.Debug || isRuntime(r.LinkName)) {
		l.enqueue(r)
	}
}

func (l *lowerer) enqueue(r *routine) {
	if !r.queued && !r.Is(types.External|types.Abstract) {
		r.queued = true
		depth := 0
		if r.Linkage == types.Imported {
			depth = l.importDepth + 1
		}
		l.queue = append(l.queue, job{r.sym, func(f *function) {
			l.importDepth = depth
			f.lowerBody(r)
			l.importDepth = 0
		}})
	}
}

func (l *lowerer) declareRoutine(source *types.Routine) *routine {
	if known := l.routines[source]; known != nil {
		return known
	}
	r := &routine{Routine: source, result: l.shapes.of(source.Sig.Result), harmless: l.isHarmless(source)}
	l.routines[source] = r
	for _, pair := range traitOfFlag {
		if r.Is(pair.flag) {
			r.traits |= pair.trait
		}
	}
	if r.Is(types.Intrinsic) {
		return r
	}
	if r.Is(types.External) {
		l.declareExternal(r)
		return r
	}
	r.captures = l.capturesOf(source)
	r.sig = l.routineSignature(r)
	sym := &ir.Symbol{Sig: r.sig, Traits: r.traits}
	switch _, ofInterface := r.Owner.(*types.Interface); {
	case ofInterface:
	case r.Is(types.Abstract):
		r.sym = l.hookRoutine(raiseAbstractError).sym
	case r.Outer != nil:
		r.sym = l.local(r.FullName, sym)
	default:
		var isNew bool
		r.sym, isNew = l.define(r.LinkName, r.Linkage, sym)
		r.queued = !isNew
		if r.CName != "" && r.Linkage != types.Imported {
			sym.CName = r.CName
		}
	}
	return r
}

// isHarmless picks out the routines of the prelude that take only numbers, strings and lists of them.
func (l *lowerer) isHarmless(r *types.Routine) bool {
	if r.Kind != types.FreeRoutine || r.Is(types.External) || !isRuntime(r.LinkName) {
		return false
	}
	for _, p := range r.Sig.Params {
		if p.Mode == types.ByVar || !l.isData(p.Type) {
			return false
		}
	}
	return true
}

func (l *lowerer) isData(t types.Type) bool {
	switch t := t.(type) {
	case *types.Float, *types.StringType:
		return true
	case *types.OpenArray:
		return l.isData(t.Elem) || t.Elem == l.unit.RuntimeType("System", "TVarRec")
	}
	return types.Storage(t) != nil
}

func (l *lowerer) routineSignature(r *routine) *ir.Signature {
	var first, reached []ir.Slotted
	switch r.Kind {
	case types.InstanceMethod, types.Constructor:
		self := wordSlot
		if owner, ok := r.Owner.(interface{ Layout() *types.Layout }); ok {
			self.Reach = reachOf(owner.Layout().Size)
		}
		first = append(first, self)
	case types.AnonymousMethod:
		first = append(first, wordSlot)
	}
	if r.Kind != types.AnonymousMethod {
		for _, c := range r.captures {
			reached = appendSlots(reached, c.passed)
			if last := len(reached) - 1; c.box != nil {
				reached[last].Reach = reachOf(c.box.instance.size)
			} else if !isFixed(c.variable) {
				reached[last] = addressSlot(l.shapes.ofVar(c.variable))
			}
		}
	}
	sig := l.signature(first, r.Sig, reached)
	sig.C = r.CName != ""
	return sig
}

func reachOf(size int64) int32 { return int32(min(size, 1<<30)) }

// signature returns the Blaise convention for sig, with hidden parameters before and after.
func (l *lowerer) signature(before []ir.Slotted, sig *types.Signature, after []ir.Slotted) *ir.Signature {
	params := before
	for _, p := range sig.Params {
		if s := l.shapes.of(p.Type); passesAddress(p.Mode, p.Type) {
			params = append(params, addressSlot(s))
		} else {
			params = appendSlots(params, s)
		}
	}
	params = append(params, after...)
	result := l.shapes.of(sig.Result)
	if result.inMemory {
		return &ir.Signature{Params: appendSlots(params, result)}
	}
	return &ir.Signature{Params: params, Results: appendSlots(nil, result)}
}

func addressSlot(s *shape) ir.Slotted { return ir.Slotted{Type: ir.I64, Reach: reachOf(s.size)} }

func appendSlots(slots []ir.Slotted, s *shape) []ir.Slotted {
	if s.inMemory {
		return append(slots, addressSlot(s))
	}
	for _, p := range s.parts {
		slots = append(slots, ir.Slotted{Type: p.typ, Mem: p.mem})
	}
	return slots
}

// passedShape is the shape of what a call is given for a parameter.
func (l *lowerer) passedShape(p types.Param) *shape {
	if passesAddress(p.Mode, p.Type) {
		return l.shapes.word
	}
	return l.shapes.of(p.Type)
}

// receiveAll borrows the declared parameters of a routine that has no source.
func (f *function) receiveAll(sig *types.Signature) []value {
	args := make([]value, len(sig.Params))
	for i, p := range sig.Params {
		args[i] = f.receive(f.passedShape(p))
	}
	return args
}

// procConvention has the two ways of calling a procedural value.
type procConvention struct {
	// plain is C's convention, and bound is that of a method or closure.
	plain, bound *ir.Signature
	// adapter is the code of a closure made from a plain value.
	adapter ir.SymID
}

func (l *lowerer) convention(sig *types.Signature) *procConvention {
	c := l.conventions[sig]
	if c == nil {
		c = &procConvention{plain: l.cSignature(sig), bound: l.signature([]ir.Slotted{wordSlot}, sig, nil)}
		l.conventions[sig] = c
	}
	return c
}
