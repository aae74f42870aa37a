package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// A class is silent if freeing one of its objects, and all that it holds, can run no destructor.
// That is known only of classes from which no other module can descend.

// mostSilentTypes bounds the types that are searched for one class.
const mostSilentTypes = 200

func (t *shapeTable) isObject(s *shape) bool { return s == t.object || s == t.silentObject }

// isSilent reports whether a block is an object of a silent class, or an array of them.
func (t *shapeTable) isSilent(block *blockKind) bool {
	if block.array != nil {
		return t.of(block.array.Elem()) == t.silentObject
	}
	return block == t.silentObject.refs[0].block
}

func (l *lowerer) isSilent(c *types.Class) bool {
	if !l.Inline || c.Linkage != types.Local {
		return false
	}
	silent, known := l.silent[c]
	if !known {
		silent = l.freesSilently(c)
		l.silent[c] = silent
	}
	return silent
}

func (l *lowerer) freesSilently(root *types.Class) bool {
	reached := []types.Type{root}
	reach := func(t types.Type) {
		if !slices.Contains(reached, t) {
			reached = append(reached, t)
		}
	}
	reachFields := func(fields []*types.Field) {
		for _, field := range fields {
			if field.Ownership == types.Strong {
				reach(field.Type)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		switch t := reached[i].(type) {
		case *types.Class:
			if l.silent[t] {
				continue
			}
			if t.Linkage != types.Local || destructorOf(t) != nil {
				return false
			}
			for c := t; c != nil; c = c.Parent() {
				reachFields(c.Layout().Fields)
			}
			for _, child := range l.knownHierarchy().children[t] {
				reach(child)
			}
		case *types.Record:
			reachFields(t.Layout().Fields)
		case *types.Variant:
			for _, alt := range t.Alternatives {
				reachFields(alt.Payload)
			}
		case *types.Array:
			reach(t.Elem)
		case *types.DynArray:
			reach(t.Elem())
		case *types.Interface:
			return false
		case *types.Proc:
			if t.Kind == types.Closure {
				return false
			}
		}
		if len(reached) > mostSilentTypes {
			return false
		}
	}
	return true
}

// confirmSilence takes back every Silent flag if a generic body, checked on demand, has since made
// a class that spoils one.
func (l *lowerer) confirmSilence() {
	if len(l.silent) == 0 || len(l.knownHierarchy().known) == len(l.unit.KnownClasses()) {
		return
	}
	supposed := l.silent
	l.silent, l.hierarchy = map[*types.Class]bool{}, hierarchy{}
	if !slices.ContainsFunc(l.knownHierarchy().known, func(c *types.Class) bool { return supposed[c] && !l.isSilent(c) }) {
		return
	}
	for _, sym := range l.module.Symbols {
		if sym.Func != nil {
			for i := range sym.Func.Insts {
				sym.Func.Insts[i].Flags &^= ir.Silent
			}
		}
	}
}
