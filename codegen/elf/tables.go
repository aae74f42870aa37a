package elf

import "debug/elf"

// Strings is a table of NUL-terminated strings.
type Strings struct{ data []byte }

// Add returns the offset of a new copy of s.
func (t *Strings) Add(s string) uint32 {
	if s == "" {
		return 0
	}
	offset := len(t.Bytes())
	t.data = append(append(t.data, s...), 0)
	return uint32(offset)
}

// Bytes returns the table.
func (t *Strings) Bytes() []byte {
	if t.data == nil {
		t.data = []byte{0}
	}
	return t.data
}

// Symbol is an entry of a symbol table.
type Symbol struct {
	Name    uint32
	Bind    elf.SymBind
	Type    elf.SymType
	Section uint16
	Value   uint64
	Size    uint64
}

// Put writes the entry as number index of a table.
func (s Symbol) Put(table []byte, index int) {
	b := table[index*SymbolSize:][:SymbolSize]
	le.PutUint32(b, s.Name)
	b[4] = elf.ST_INFO(s.Bind, s.Type)
	le.PutUint16(b[6:], s.Section)
	le.PutUint64(b[8:], s.Value)
	le.PutUint64(b[16:], s.Size)
}

// SymbolAt reads entry number index of a table.
func SymbolAt(table []byte, index int) Symbol {
	b := table[index*SymbolSize:][:SymbolSize]
	return Symbol{le.Uint32(b), elf.ST_BIND(b[4]), elf.ST_TYPE(b[4]), le.Uint16(b[6:]), le.Uint64(b[8:]), le.Uint64(b[16:])}
}

// Rela is a relocation.
type Rela struct {
	Offset       uint64
	Type, Symbol uint32
	Addend       int64
}

// Append adds the relocation to a table.
func (r Rela) Append(table []byte) []byte {
	table = le.AppendUint64(table, r.Offset)
	table = le.AppendUint64(table, elf.R_INFO(r.Symbol, r.Type))
	return le.AppendUint64(table, uint64(r.Addend))
}

// RelaAt reads entry number index of a table.
func RelaAt(table []byte, index int) Rela {
	b := table[index*RelaSize:][:RelaSize]
	return Rela{le.Uint64(b), le.Uint32(b[8:]), le.Uint32(b[12:]), int64(le.Uint64(b[16:]))}
}

// NewSymbols returns a section for a symbol table of count entries, the null one included, whose
// first global is number firstGlobal.
func NewSymbols(count, firstGlobal int, names *Section) *Section {
	return &Section{
		Name: ".symtab", Type: elf.SHT_SYMTAB, Align: 8, EntrySize: SymbolSize,
		Size: uint64(count * SymbolSize), Info: uint32(firstGlobal), Link: names,
	}
}

// NewRelas returns a section for the relocations of target, which must have been added to its file.
func NewRelas(target, symbols *Section) *Section {
	return &Section{
		Name: ".rela" + target.Name, Type: elf.SHT_RELA, Flags: elf.SHF_INFO_LINK, Align: 8,
		EntrySize: RelaSize, Info: target.Index, Link: symbols,
	}
}
