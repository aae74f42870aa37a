package lower

import (
	"strings"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// describe tells a debugger where a variable is. One that has no slot is given one to be seen in.
func (f *function) describe(v *types.Var, p place) {
	if v.Name.IsZero() || strings.HasPrefix(v.Name.String(), "(") {
		return
	}
	described := ir.DebugVar{Name: v.Name.String(), Type: f.debugStored(v.Type, v.Ownership)}
	described.IsParam = v.Routine != nil && (v.Kind == types.ParamVar || v.Kind == types.SelfVar)
	if f.body != nil && !v.Span.IsZero() {
		described.Line = int32(v.Span.Start.Line() - f.body.Span.Start.Line())
	}
	slot := p.address
	if p.kind != inMemory || p.offset != 0 || f.b.Insts[slot].Op != ir.SlotAddr {
		shown := f.loadStored(p)
		if described.Indirect = p.kind == inMemory; described.Indirect {
			shown = f.word(f.b.Offset(p.address, int64(p.offset)))
		}
		slot = f.newSlot(shown.shape, 1)
		f.store(rawMemory(shown.shape, slot), shown)
	}
	described.Slot = int32(f.b.Insts[slot].Aux)
	f.b.Vars = append(f.b.Vars, described)
}

func (l *lowerer) addDebugType(described ir.DebugType) ir.DebugTypeID {
	l.module.DebugTypes = append(l.module.DebugTypes, described)
	return ir.DebugTypeID(len(l.module.DebugTypes) - 1)
}

func (l *lowerer) debugType(t types.Type) ir.DebugTypeID {
	if t == nil {
		return 0
	}
	id, known := l.debugTypes[t]
	if !known {
		// The number comes first, since a type may refer to itself.
		id = l.addDebugType(ir.DebugType{})
		l.debugTypes[t] = id
		described := l.describeType(t)
		described.Name, described.Size = t.String(), types.SizeOf(t)
		l.module.DebugTypes[id] = described
	}
	return id
}

func (l *lowerer) describeType(t types.Type) ir.DebugType {
	switch t := t.(type) {
	case *types.Integer:
		if t.Signed {
			return ir.DebugType{Kind: ir.DebugSigned}
		}
		return ir.DebugType{Kind: ir.DebugUnsigned}
	case *types.Subrange:
		return l.describeType(t.Base)
	case *types.BooleanType:
		return ir.DebugType{Kind: ir.DebugBoolean}
	case *types.Float:
		return ir.DebugType{Kind: ir.DebugFloat}
	case *types.StringType:
		return ir.DebugType{Kind: ir.DebugString}
	case *types.Enum:
		described := ir.DebugType{Kind: ir.DebugEnum, Low: t.Low, High: t.High}
		for _, m := range t.Members {
			described.Members = append(described.Members, ir.DebugMember{Name: m.Name.String(), Value: int64(m.Value.(types.IntConst))})
		}
		return described
	case *types.Pointer:
		if t == types.PChar {
			return ir.DebugType{Kind: ir.DebugString}
		}
		return ir.DebugType{Kind: ir.DebugPointer, Elem: l.debugType(t.Elem())}
	case *types.Array:
		return ir.DebugType{Kind: ir.DebugArray, Elem: l.debugType(t.Elem), Low: t.Low, High: t.High}
	case *types.DynArray:
		return ir.DebugType{Kind: ir.DebugDynamicArray, Elem: l.debugType(t.Elem())}
	case *types.Set:
		return ir.DebugType{Kind: ir.DebugSet, Elem: l.debugType(t.Base), High: t.High}
	case *types.Record:
		return ir.DebugType{Kind: ir.DebugRecord, Members: l.debugMembers("", t.Layout().Fields)}
	case *types.Variant:
		tag, members := ir.DebugType{Kind: ir.DebugEnum, Size: t.TagType().Bytes}, []ir.DebugMember{{Name: "Tag"}}
		for _, alt := range t.Alternatives {
			tag.Members = append(tag.Members, ir.DebugMember{Name: alt.Name.String(), Value: alt.Tag})
			members = append(members, l.debugMembers(alt.Name.String()+"_", alt.Payload)...)
		}
		members[0].Type = l.addDebugType(tag)
		return ir.DebugType{Kind: ir.DebugRecord, Members: members}
	case *types.Class:
		return ir.DebugType{Kind: ir.DebugClass, Elem: l.debugInstance(t)}
	case *types.Metaclass:
		return ir.DebugType{Kind: ir.DebugSymbol}
	case *types.Interface:
		return debugPair("Instance", l.debugType(l.unit.RuntimeType("System", "TObject")), "Methods", l.debugType(types.RawPointer))
	case *types.OpenArray:
		return ir.DebugType{Kind: ir.DebugOpenArray, Elem: l.debugType(t.Elem)}
	case *types.Proc:
		if t.Kind != types.Plain {
			return debugPair("Code", l.debugSymbol(), "Data", l.debugType(types.RawPointer))
		}
		return ir.DebugType{Kind: ir.DebugSymbol}
	}
	return ir.DebugType{Kind: ir.DebugPointer}
}

// instanceOf stands for the object that a class reference points to.
type instanceOf struct{ *types.Class }

func (l *lowerer) debugInstance(c *types.Class) ir.DebugTypeID {
	if c == nil {
		return 0
	}
	id, known := l.debugTypes[instanceOf{c}]
	if !known {
		id = l.addDebugType(ir.DebugType{})
		l.debugTypes[instanceOf{c}] = id
		described := ir.DebugType{
			Kind: ir.DebugRecord, Name: c.Name, Size: c.Layout().Size,
			Elem: l.debugInstance(c.Parent()), Members: l.debugMembers("", c.Layout().Fields),
		}
		if c.Parent() == nil {
			described.Members = append(described.Members, ir.DebugMember{Name: "ClassType", Type: l.debugSymbol()})
		}
		l.module.DebugTypes[id] = described
	}
	return id
}

func (l *lowerer) debugSymbol() ir.DebugTypeID {
	return l.addDebugType(ir.DebugType{Kind: ir.DebugSymbol, Size: types.PointerSize})
}

// debugStored is the type of what a place holds, which for a weak reference is the address of a cell.
func (l *lowerer) debugStored(t types.Type, ownership types.Ownership) ir.DebugTypeID {
	if ownership != types.Weak {
		return l.debugType(t)
	}
	if _, isClass := t.(*types.Class); !isClass {
		t = l.unit.RuntimeType("System", "TObject")
	}
	cell := ir.DebugType{Kind: ir.DebugRecord, Size: types.PointerSize, Members: []ir.DebugMember{{Name: "Target", Type: l.debugType(t)}}}
	return l.addDebugType(ir.DebugType{Kind: ir.DebugPointer, Size: types.PointerSize, Elem: l.addDebugType(cell)})
}

func (l *lowerer) debugMembers(prefix string, fields []*types.Field) []ir.DebugMember {
	members := make([]ir.DebugMember, len(fields))
	for i, field := range fields {
		members[i] = ir.DebugMember{Name: prefix + field.Name.String(), Type: l.debugStored(field.Type, field.Ownership), Value: field.Offset}
	}
	return members
}

func debugPair(first string, firstType ir.DebugTypeID, second string, secondType ir.DebugTypeID) ir.DebugType {
	return ir.DebugType{Kind: ir.DebugRecord, Members: []ir.DebugMember{
		{Name: first, Type: firstType}, {Name: second, Type: secondType, Value: types.PointerSize},
	}}
}
