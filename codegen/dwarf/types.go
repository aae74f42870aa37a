package dwarf

import (
	"debug/dwarf"

	"blaise/compiler/ir"
)

// The encodings of base types.
const (
	encodingBoolean   = 0x02
	encodingFloat     = 0x04
	encodingSigned    = 0x05
	encodingUnsigned  = 0x07
	encodingCharacter = 0x08
)

var baseEncodings = map[ir.DebugKind]int64{
	ir.DebugBoolean: encodingBoolean, ir.DebugFloat: encodingFloat, ir.DebugSigned: encodingSigned, ir.DebugUnsigned: encodingUnsigned,
}

// elementCount computes a dynamic array's length from the address of its elements, which may be nil.
var elementCount = []byte{
	opObjectAddress, opDup, opBranch, 3, 0,
	opSkip, 3, 0,
	opLiteral - ir.LengthOffset, opMinus, opDeref,
}

func (w *writer) isType(id ir.DebugTypeID) bool {
	return id > 0 && int(id) < len(w.types) && w.types[id].Kind != ir.DebugVoid
}

func (w *writer) typeOf(id ir.DebugTypeID) attribute {
	if !w.isType(id) {
		return attribute{}
	}
	return typeAt(w.typeLabels[id])
}

func size(bytes int64) attribute { return number(dwarf.AttrByteSize, bytes) }

// basics are the types that a unit's own are built from.
type basics struct{ index, character label }

func (w *writer) describeTypes(types []ir.DebugType) {
	w.types, w.typeLabels = types, w.typeLabels[:0]
	for range types {
		w.typeLabels = append(w.typeLabels, w.newLabel())
	}
	var basic basics
	basic.index = w.bind(w.newLabel())
	w.leaf(dwarf.TagBaseType, name("Int"), size(8), number(dwarf.AttrEncoding, encodingSigned))
	basic.character = w.bind(w.newLabel())
	w.leaf(dwarf.TagBaseType, name("char"), size(1), number(dwarf.AttrEncoding, encodingCharacter))

	for id := range types {
		if w.isType(ir.DebugTypeID(id)) {
			w.bind(w.typeLabels[id])
			w.describeType(&types[id], basic)
		}
	}
}

func (w *writer) describeType(t *ir.DebugType, basic basics) {
	switch t.Kind {
	case ir.DebugSigned, ir.DebugUnsigned, ir.DebugBoolean, ir.DebugFloat:
		w.leaf(dwarf.TagBaseType, name(t.Name), size(t.Size), number(dwarf.AttrEncoding, baseEncodings[t.Kind]))
	case ir.DebugEnum:
		w.parent(dwarf.TagEnumerationType, func() {
			for _, member := range t.Members {
				w.leaf(dwarf.TagEnumerator, name(member.Name), number(dwarf.AttrConstValue, member.Value))
			}
		}, name(t.Name), size(t.Size))
	case ir.DebugRecord:
		w.parent(dwarf.TagStructType, func() { w.members(t) }, name(t.Name), size(t.Size))
	default:
		// A debugger shows the name of any other type only if it is an alias.
		if t.Name != "" {
			unnamed := w.newLabel()
			w.leaf(dwarf.TagTypedef, name(t.Name), typeAt(unnamed))
			w.bind(unnamed)
		}
		w.describeUnnamed(t, basic)
	}
}

// members lists a class's inherited fields as its own, which reads better than one record in another.
func (w *writer) members(t *ir.DebugType) {
	lineage := []*ir.DebugType{t}
	for ; w.isType(t.Elem) && len(lineage) < len(w.types); t = &w.types[t.Elem] {
		lineage = append(lineage, &w.types[t.Elem])
	}
	for i := range lineage {
		for _, member := range lineage[len(lineage)-1-i].Members {
			w.leaf(dwarf.TagMember, name(member.Name), w.typeOf(member.Type), number(dwarf.AttrDataMemberLoc, member.Value))
		}
	}
}

func (w *writer) describeUnnamed(t *ir.DebugType, basic basics) {
	array := func(bounds ...attribute) {
		w.parent(dwarf.TagArrayType, func() { w.leaf(dwarf.TagSubrangeType, append(bounds, typeAt(basic.index))...) }, w.typeOf(t.Elem))
	}
	switch t.Kind {
	case ir.DebugString:
		// A string always ends in NUL. gdb gets a length that depends on the value wrong inside arrays.
		w.leaf(dwarf.TagPointerType, size(addressSize), typeAt(basic.character))
	case ir.DebugArray:
		array(number(dwarf.AttrLowerBound, t.Low), number(dwarf.AttrUpperBound, t.High))
	case ir.DebugDynamicArray:
		// As a reference, it is printed and indexed without a ^.
		elements := w.newLabel()
		w.leaf(dwarf.TagReferenceType, size(addressSize), typeAt(elements))
		w.bind(elements)
		array(number(dwarf.AttrLowerBound, 0), expression(dwarf.AttrCount, elementCount...))
	case ir.DebugSet:
		members := w.newLabel()
		w.leaf(dwarf.TagSetType, size(t.Size), typeAt(members))
		w.bind(members)
		w.leaf(dwarf.TagSubrangeType, w.typeOf(t.Elem), number(dwarf.AttrLowerBound, 0), number(dwarf.AttrUpperBound, 8*t.Size-1))
	default:
		w.leaf(dwarf.TagPointerType, size(addressSize), w.typeOf(t.Elem))
	}
}
