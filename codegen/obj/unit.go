package obj

import "blaise/compiler/ir"

// Unit is what the linker needs of one unit. It shares memory with the object that it came from.
type Unit struct {
	Name      string
	Arch      Arch
	IsRuntime bool
	// Symbols[0] is unused. They are not numbered as in the ir.Module.
	Symbols     []Symbol
	Anchors     []ir.Anchor
	Init, Final ir.SymID

	debug []byte
}

// Symbol is a routine, a piece of data, or a name that another unit or a library defines.
type Symbol struct {
	Name string
	// External is the library of a foreign symbol, and the C name of any other.
	External string
	// Data is the first bytes of the Size; the rest are zero.
	Data   []byte
	Relocs []Reloc
	notes  []byte

	Size        int64
	Align       int32
	StaticAlias ir.SymID
	Kind        ir.SymKind
	Linkage     ir.Linkage
	Flags       Flags
}

// Flags are the facts about a routine that the linker acts on.
type Flags uint8

// The flags.
const (
	CEntry Flags = 1 << iota
	StartsThreads
	Cold
)

// MaxStaticData is the most memory that a program's code and variables can take together: the
// reach of a 32-bit displacement.
const MaxStaticData = 1<<31 - 1

const maxAlign = 4096

// IsForeign reports whether a C library defines s.
func (s *Symbol) IsForeign() bool { return s.Linkage == ir.Foreign || s.Linkage == ir.OptionalForeign }

// IsDefined reports whether s's own unit defines it.
func (s *Symbol) IsDefined() bool { return s.Linkage != ir.Imported && !s.IsForeign() }

// IsZero reports whether s is data that needs no room in a file.
func (s *Symbol) IsZero() bool { return s.Kind != ir.Code && len(s.Data) == 0 && len(s.Relocs) == 0 }

// Describe returns an IR symbol as the linker sees it, but for any machine code. Its references
// are numbered as in the module.
func Describe(sym *ir.Symbol) Symbol {
	s := Symbol{Name: sym.Name, Kind: sym.Kind, Linkage: sym.Linkage, Align: 1}
	if s.IsForeign() {
		s.External = sym.Library
	}
	if !s.IsDefined() {
		return s
	}
	s.External, s.StaticAlias, s.Align = sym.CName, sym.StaticAlias, max(sym.Align, 1)
	s.Data, s.Size = sym.Data, max(sym.Size, int64(len(sym.Data)))
	if sym.Sig != nil && sym.Sig.C {
		s.Flags |= CEntry
	}
	if sym.Traits&ir.StartsThreads != 0 {
		s.Flags |= StartsThreads
	}
	if sym.Traits&ir.Cold != 0 {
		s.Flags |= Cold
	}
	if len(sym.Pointers) > 0 {
		s.Relocs = make([]Reloc, len(sym.Pointers))
		for i, pointer := range sym.Pointers {
			s.Relocs[i] = Reloc{uint32(pointer.Offset), Absolute64, pointer.Target, pointer.Addend}
		}
	}
	return s
}
