package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
	"strings"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// form is how an attribute's value is encoded.
type form byte

const (
	formAddress       form = 0x01
	formString        form = 0x08
	formSigned        form = 0x0d
	formUnsigned      form = 0x0f
	formReference     form = 0x13
	formSectionOffset form = 0x17
	formExpression    form = 0x18
	formPresent       form = 0x19
)

// attribute is a property of an entry. The zero value is left out.
type attribute struct {
	name  dwarf.Attr
	form  form
	value int64
	text  string
	bytes []byte
	// symbol is what an address or offset counts from. In an expression its address follows the bytes.
	symbol ir.SymID
}

func text(name dwarf.Attr, value string) attribute {
	if value == "" {
		return attribute{}
	}
	return attribute{name: name, form: formString, text: value}
}

func name(value string) attribute { return text(dwarf.AttrName, value) }

func number(name dwarf.Attr, value int64) attribute {
	if value < 0 {
		return attribute{name: name, form: formSigned, value: value}
	}
	return attribute{name: name, form: formUnsigned, value: value}
}

func flag(name dwarf.Attr, set bool) attribute {
	if !set {
		return attribute{}
	}
	return attribute{name: name, form: formPresent}
}

func address(name dwarf.Attr, symbol ir.SymID) attribute {
	return attribute{name: name, form: formAddress, symbol: symbol}
}

func sectionOffset(name dwarf.Attr, section ir.SymID, offset int) attribute {
	return attribute{name: name, form: formSectionOffset, symbol: section, value: int64(offset)}
}

func expression(name dwarf.Attr, operations ...byte) attribute {
	return attribute{name: name, form: formExpression, bytes: operations}
}

// label names an entry of the current unit, which may be referred to before it is written.
type label int

func typeAt(entry label) attribute {
	return attribute{name: dwarf.AttrType, form: formReference, value: int64(entry)}
}

// entryWriter writes .debug_info, and makes an abbreviation for each new shape of entry.
type entryWriter struct {
	info          Section
	abbreviations []byte
	codes         map[string]uint64
	shape         []byte

	unitStart int
	// offsets has each label's place in the unit, and references the places that hold a label for now.
	offsets    []uint32
	references []int
}

func (w *entryWriter) beginUnit() {
	w.unitStart, w.offsets, w.references = len(w.info.Data), w.offsets[:0], w.references[:0]
}

func (w *entryWriter) endUnit() {
	for _, at := range w.references {
		le.PutUint32(w.info.Data[at:], w.offsets[le.Uint32(w.info.Data[at:])])
	}
}

func (w *entryWriter) newLabel() label {
	w.offsets = append(w.offsets, 0)
	return label(len(w.offsets) - 1)
}

// bind gives a label to the next entry.
func (w *entryWriter) bind(l label) label {
	w.offsets[l] = uint32(len(w.info.Data) - w.unitStart)
	return l
}

func (w *entryWriter) leaf(tag dwarf.Tag, attributes ...attribute) { w.entry(tag, 0, attributes) }

func (w *entryWriter) parent(tag dwarf.Tag, children func(), attributes ...attribute) {
	w.entry(tag, 1, attributes)
	children()
	w.info.Data = append(w.info.Data, 0)
}

func (w *entryWriter) entry(tag dwarf.Tag, hasChildren byte, attributes []attribute) {
	w.shape = append(binary.AppendUvarint(w.shape[:0], uint64(tag)), hasChildren)
	for _, a := range attributes {
		if a.form != 0 {
			w.shape = append(binary.AppendUvarint(w.shape, uint64(a.name)), byte(a.form))
		}
	}
	code := w.codes[string(w.shape)]
	if code == 0 {
		if w.codes == nil {
			w.codes = map[string]uint64{}
		}
		code = uint64(len(w.codes) + 1)
		w.codes[string(w.shape)] = code
		w.abbreviations = append(append(binary.AppendUvarint(w.abbreviations, code), w.shape...), 0, 0)
	}
	w.info.Data = binary.AppendUvarint(w.info.Data, code)
	for i := range attributes {
		w.value(&attributes[i])
	}
}

func (w *entryWriter) value(a *attribute) {
	s := &w.info
	switch a.form {
	case formString:
		s.Data = appendString(s.Data, a.text)
	case formSigned:
		s.Data = appendSigned(s.Data, a.value)
	case formUnsigned:
		s.Data = binary.AppendUvarint(s.Data, uint64(a.value))
	case formReference:
		w.references = append(w.references, len(s.Data))
		s.Data = le.AppendUint32(s.Data, uint32(a.value))
	case formSectionOffset:
		s.address(obj.Absolute32, a.symbol, a.value)
	case formAddress:
		if a.symbol == 0 {
			s.Data = le.AppendUint64(s.Data, 0)
		} else {
			s.address(obj.Absolute64, a.symbol, 0)
		}
	case formExpression:
		if a.symbol == 0 {
			s.Data = append(binary.AppendUvarint(s.Data, uint64(len(a.bytes))), a.bytes...)
		} else {
			s.Data = append(binary.AppendUvarint(s.Data, uint64(len(a.bytes)+addressSize)), a.bytes...)
			s.address(obj.Absolute64, a.symbol, 0)
		}
	}
}

func appendString(b []byte, s string) []byte {
	s, _, _ = strings.Cut(s, "\x00")
	return append(append(b, s...), 0)
}

// appendSigned appends SLEB128, which is not encoding/binary's signed varint.
func appendSigned(b []byte, n int64) []byte {
	for n < -64 || n >= 64 {
		b, n = append(b, byte(n)|0x80), n>>7
	}
	return append(b, byte(n)&0x7f)
}
