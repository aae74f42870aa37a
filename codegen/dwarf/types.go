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

// These compute an array's length.
var (
	// fromElements starts from the address of a dynamic array's elements, which may be nil.
	fromElements = []byte{opDup, opBranch, 3, 0, opSkip, 3, 0, opLiteral - ir.LengthOffset, opMinus, opDeref}

	elementsCount = append([]byte{opObjectAddress}, fromElements...)
	variableCount = map[ir.DebugKind][]byte{
		ir.DebugDynamicArray: append([]byte{opObjectAddress, opDeref}, fromElements...),
		ir.DebugOpenArray:    {opObjectAddress, opPlusConstant, addressSize, opDeref, opPlusConstant, 1},
	}
)

func (w *writer) isType(id ir.DebugTypeID) bool {
	return id > 0 && int(id) < len(w.types) && w.types[id].Kind != ir.DebugVoid
}

func (w *writer) typeOf(id ir.DebugTypeID) attribute {
	if !w.isType(id) {
		return attribute{}
	}
	return typeAt(w.typeLabels[id])
}

// variableType shows a dynamic array as its elements. Only a whole variable can be shown so: gdb
// gives all of an array's items the length of the first, and miscounts the size of a record.
func (w *writer) variableType(id ir.DebugTypeID) attribute {
	if elements, isArray := w.arrayLabels[id]; isArray {
		return typeAt(elements)
	}
	return w.typeOf(id)
}

func size(bytes int64) attribute { return number(dwarf.AttrByteSize, bytes) }

// basics are the types that a unit's own are built from.
type basics struct{ index, character, code label }

func (w *writer) describeTypes(types []ir.DebugType) {
	w.types, w.typeLabels, w.arrayLabels = types, w.typeLabels[:0], map[ir.DebugTypeID]label{}
	for range types {
		w.typeLabels = append(w.typeLabels, w.newLabel())
	}
	var basic basics
	basic.index = w.bind(w.newLabel())
	w.leaf(dwarf.TagBaseType, name("Int"), size(8), number(dwarf.AttrEncoding, encodingSigned))
	basic.character = w.bind(w.newLabel())
	w.leaf(dwarf.TagBaseType, name("char"), size(1), number(dwarf.AttrEncoding, encodingCharacter))
	basic.code = w.bind(w.newLabel())
	w.leaf(dwarf.TagSubroutineType)

	for id := range ir.DebugTypeID(len(types)) {
		if !w.isType(id) {
			continue
		}
		t := &types[id]
		w.bind(w.typeLabels[id])
		w.describeType(t, basic)
		if count := variableCount[t.Kind]; count != nil {
			w.arrayLabels[id] = w.bind(w.newLabel())
			w.array(t, basic, expression(dwarf.AttrCount, count...), expression(dwarf.AttrDataLocation, opObjectAddress, opDeref))
		}
	}
}

// array names the type, without which gdb 13 fails when it prints one whose length varies.
func (w *writer) array(t *ir.DebugType, basic basics, extent, location attribute) {
	w.parent(dwarf.TagArrayType, func() {
		w.leaf(dwarf.TagSubrangeType, typeAt(basic.index), number(dwarf.AttrLowerBound, t.Low), extent)
	}, name(t.Name), w.typeOf(t.Elem), location)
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
	case ir.DebugString:
		// Every string ends in NUL, so it needs no length, which would go wrong as that of an array does.
		w.leaf(dwarf.TagPointerType, name(t.Name), size(addressSize), typeAt(basic.character))
	case ir.DebugSymbol:
		// gdb names what an address points at only if that is code.
		w.leaf(dwarf.TagPointerType, size(addressSize), typeAt(basic.code))
	case ir.DebugClass:
		reference := w.newLabel()
		w.leaf(dwarf.TagTypedef, name(t.Name), typeAt(reference))
		w.bind(reference)
		w.leaf(dwarf.TagPointerType, size(addressSize), w.typeOf(t.Elem))
	case ir.DebugArray:
		w.array(t, basic, number(dwarf.AttrUpperBound, t.High), attribute{})
	case ir.DebugDynamicArray:
		elements := w.newLabel()
		w.leaf(dwarf.TagReferenceType, size(addressSize), typeAt(elements))
		w.bind(elements)
		w.array(t, basic, expression(dwarf.AttrCount, elementsCount...), attribute{})
	case ir.DebugSet:
		members := w.newLabel()
		w.leaf(dwarf.TagSetType, name(t.Name), size(t.Size), typeAt(members))
		w.bind(members)
		w.leaf(dwarf.TagSubrangeType, w.typeOf(t.Elem), number(dwarf.AttrLowerBound, 0), number(dwarf.AttrUpperBound, t.High))
	default:
		w.leaf(dwarf.TagPointerType, size(addressSize), w.typeOf(t.Elem))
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
