package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// maxLikely is the most implementations of a method that are worth testing for at a call.
const maxLikely = 4

// hierarchy indexes the classes that this module knows of.
type hierarchy struct {
	known    []*types.Class
	children map[*types.Class][]*types.Class
}

// candidates are the known implementations of a method, for one type of receiver.
type candidates struct {
	likely []ir.SymID
	// only is set if there can be no other.
	only *routine
}

func isDispatched(r *types.Routine) bool {
	_, ofInterface := r.Owner.(*types.Interface)
	return ofInterface || r.Is(types.Virtual|types.Override|types.Abstract)
}

// virtualOffset returns where a class table has a virtual method or a constructor.
func virtualOffset(r *types.Routine) int32 {
	r.Owner.(*types.Class).Table() // which numbers the slots
	return int32(tableVirtuals + r.Slot*types.PointerSize)
}

func (f *function) classOf(object ir.Value) ir.Value {
	return f.b.Flag(f.b.Load(ir.I64, ir.MemFull, object, 0, ir.Alias64.In(regionClass)), ir.NonNil)
}

func (f *function) tableEntry(table ir.Value, offset int32) ir.Value {
	return f.b.Load(ir.I64, ir.MemFull, table, offset, ir.AliasConstant)
}

// dispatch finds the code of a virtual or interface method for a receiver that is not nil, or else
// the only routine that it can be.
func (f *function) dispatch(r *routine, t types.Type, receiver value) (c callee, only *routine) {
	known := f.candidates(r, t)
	if known.only != nil {
		return callee{}, known.only
	}
	c.info = ir.CallInfo{Sig: r.sig, Likely: known.likely}
	if _, isInterface := t.(*types.Interface); isInterface {
		c.code = f.tableEntry(receiver.parts[1], int32(r.Slot*types.PointerSize))
	} else {
		c.code = f.tableEntry(f.classOf(receiver.scalar()), virtualOffset(r.Routine))
	}
	return c, nil
}

func (l *lowerer) candidates(r *routine, receiver types.Type) *candidates {
	if r.likely == nil {
		r.likely = map[types.Type]*candidates{}
	}
	known := r.likely[receiver]
	if known != nil {
		return known
	}
	known = &candidates{}
	r.likely[receiver] = known
	if !l.Inline {
		return known
	}
	methods, isClosed := l.implementations(r.Routine, receiver)
	if len(methods) == 1 && isClosed && !methods[0].Is(types.Abstract) {
		known.only = l.routine(methods[0])
		return known
	}
	methods = slices.DeleteFunc(methods, func(method *types.Routine) bool { return method.Is(types.Abstract) })
	if len(methods) <= maxLikely {
		for _, method := range methods {
			implementation := l.routine(method)
			l.wantBody(implementation)
			known.likely = append(known.likely, implementation.sym)
		}
	}
	return known
}

// implementations lists what the known classes have for a method, stopping once there are too many
// to matter. It reports whether no other unit can add to them.
func (l *lowerer) implementations(r *types.Routine, receiver types.Type) (methods []*types.Routine, isClosed bool) {
	add := func(method *types.Routine) bool {
		if !slices.Contains(methods, method) {
			methods = append(methods, method)
		}
		return len(methods) <= 2*maxLikely
	}
	h := l.knownHierarchy()
	if t, ok := receiver.(*types.Interface); ok {
		for _, c := range h.known {
			if all, implements := methodsFor(c, t); implements && !add(all[r.Slot]) {
				break
			}
		}
		return methods, false
	}
	root := receiver.(*types.Class)
	virtualOffset(r)
	for work := []*types.Class{root}; len(work) > 0 && add(work[0].Table().Virtuals[r.Slot]); {
		work = append(work[1:], h.children[work[0]]...)
	}
	return methods, root.Linkage == types.Local
}

func (l *lowerer) knownHierarchy() *hierarchy {
	h := &l.hierarchy
	if h.children == nil {
		h.known, h.children = slices.Clone(l.unit.KnownClasses()), map[*types.Class][]*types.Class{}
		for _, c := range h.known {
			h.children[c.Parent()] = append(h.children[c.Parent()], c)
		}
	}
	return h
}

// targetKey picks out the procedural values that one call could be given.
type targetKey struct {
	signature string
	isPlain   bool
}

func keyOf(sig *types.Signature, isPlain bool) targetKey {
	return targetKey{sig.ParamsKey() + types.Key(sig.Result), isPlain}
}

// noteTarget records code that a procedural value may hold.
func (l *lowerer) noteTarget(sig *types.Signature, code ir.SymID) {
	key := keyOf(sig, l.module.Symbols[code].Sig.C)
	if len(l.targets[key]) <= maxLikely && !slices.Contains(l.targets[key], code) {
		l.targets[key] = append(l.targets[key], code)
	}
}

// guessTargets gives each call through a procedural value its likely targets, if the module makes
// only a few of that signature. A generic routine that is handed a lambda then inlines it.
func (l *lowerer) guessTargets() {
	if !l.Inline || len(l.targets) == 0 {
		return
	}
	likely := map[*ir.Signature][]ir.SymID{}
	for sig, c := range l.conventions {
		for _, called := range [...]*ir.Signature{c.plain, c.bound} {
			if codes := l.targets[keyOf(sig, called.C)]; len(codes) <= maxLikely {
				likely[called] = codes
			}
		}
	}
	for _, sym := range l.module.Symbols {
		if sym.Func == nil {
			continue
		}
		for i, call := range sym.Func.Calls {
			if codes := likely[call.Sig]; codes != nil {
				sym.Func.Calls[i].Likely = codes
			}
		}
	}
}
