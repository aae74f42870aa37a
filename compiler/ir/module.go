package ir

// Module is one unit's code and data.
type Module struct {
	Name string
	// IsRuntime hides the module's routines from traces.
	IsRuntime bool
	// Symbols[0] is unused, so that SymID 0 means "none".
	Symbols []*Symbol
	Anchors []Anchor
	// Init and Final run the unit's initialisation and finalisation, if it has any. A program's
	// Init is its main block.
	Init, Final SymID
	// NoteFrame is the runtime routine that finishing calls, with the return address, at each Unwind.
	NoteFrame SymID
	// DebugTypes is filled only for -g.
	DebugTypes []DebugType

	byName map[string]SymID
}

// NewModule returns a module with no symbols.
func NewModule(name string) *Module { return &Module{Name: name, Symbols: []*Symbol{{}}} }

// Add appends a symbol. Unless it is Local, its name must be new.
func (m *Module) Add(sym *Symbol) SymID {
	if m.byName == nil {
		m.byName = map[string]SymID{}
	}
	id := SymID(len(m.Symbols))
	m.Symbols = append(m.Symbols, sym)
	m.byName[sym.Name] = id
	return id
}

// Lookup returns the symbol last added under a name, or 0.
func (m *Module) Lookup(name string) SymID { return m.byName[name] }

// Declare returns the symbol with a name, and whether it had to be added, as an Imported one.
func (m *Module) Declare(name string, kind SymKind) (id SymID, isNew bool) {
	if id := m.byName[name]; id != 0 {
		return id, false
	}
	return m.Add(&Symbol{Name: name, Kind: kind}), true
}

// AddAnchor appends an anchor.
func (m *Module) AddAnchor(anchor Anchor) AnchorID {
	m.Anchors = append(m.Anchors, anchor)
	return AnchorID(len(m.Anchors) - 1)
}

// SymID indexes Module.Symbols.
type SymID int32

// SymKind says what a symbol names.
type SymKind uint8

// The kinds of symbol.
const (
	Code SymKind = iota
	ReadOnly
	Writable
	ThreadLocal
)

// Linkage says who defines a symbol and who may refer to it.
type Linkage uint8

const (
	// Imported symbols are defined by another unit or by the linker. One may still have a Func,
	// which is there to be inlined and is never emitted.
	Imported Linkage = iota
	// Exported symbols are defined here for every unit.
	Exported
	// Local symbols are defined here, and dropped when nothing refers to them.
	Local
	// Shared symbols, such as generic instances, are defined by every unit that needs them. The
	// linker keeps the first.
	Shared
	// Foreign symbols come from a C library, and make the program dynamic.
	Foreign
	// OptionalForeign symbols come from the C library if the program is dynamic, and are otherwise nil.
	OptionalForeign
)

// Traits are facts about a routine, declared or inferred.
type Traits uint16

// The traits.
const (
	NoRaise  Traits = 1 << iota
	NoReturn        // it never returns normally, though it may raise
	NoInline
	Inline
	Cold
	// Allocates marks a routine that changes no memory its caller can see, but for fresh blocks.
	Allocates
	// StartsThreads makes counts atomic in any program that can reach the routine.
	StartsThreads
)

// Symbol is a routine or a piece of data. Names are unique in a program, but for Local ones, and
// may hold any printable ASCII.
type Symbol struct {
	Name    string
	Kind    SymKind
	Linkage Linkage
	// Library is the name in a Foreign symbol's external clause, if there is one.
	Library string
	// CName also publishes the symbol to a C linker, under this name.
	CName string

	Sig    *Signature
	Traits Traits
	Func   *Func
	Asm    *Asm
	// StaticAlias is the routine that stands in for this C entry in a program with no C in it.
	StaticAlias SymID

	// Data is the first bytes of the Size; the rest are zero.
	Data     []byte
	Size     int64
	Align    int32
	Pointers []Pointer
	// Debug describes a global variable, for -g.
	Debug *DebugVar
}

// IsForeign reports whether a C library defines s.
func (s *Symbol) IsForeign() bool { return s.Linkage == Foreign || s.Linkage == OptionalForeign }

// Pointer is a 64-bit address within a symbol's data.
type Pointer struct {
	Offset int64
	Target SymID
	Addend int64
}

// Asm is the body of an assembler routine, in AT&T syntax.
type Asm struct {
	Text string
	// File, Line and Column locate the text's first byte, for errors.
	File         string
	Line, Column int
	// Framed routines get a prologue and an epilogue.
	Framed bool
	// Names has the global variables and routines that words of the text stand for.
	Names []AsmName
}

// AsmName is a word of an Asm's text, and its meaning.
type AsmName struct {
	Word   string
	Symbol SymID
}

// Signature is a calling convention. With scalar parameters and at most one result, it is the
// platform's C convention, and the thread block rides in a register that C preserves.
type Signature struct {
	Params []Slotted
	// Results has at most MaxResults entries, and at most one if C is set.
	Results []Slotted
	// C marks a call or routine that C may be on the other side of. Such a routine preserves the
	// thread block's register, and only such a signature may have aggregates.
	C bool
	// Variadic marks a C call whose parameters from number Fixed on are the "...".
	Variadic bool
	Fixed    int
}

// MaxResults is the number of values that a routine can return in registers.
const MaxResults = 4

// Slotted is the type of a parameter or result. An aggregate's value is its address. For an
// aggregate result the caller passes the destination as an extra first argument, which is not in
// Params, and the routine passes the address of its value to Return.
type Slotted struct {
	Type      Type
	Aggregate *Aggregate
	// Mem, if narrow, promises the optimiser that the value arrives already extended from that
	// width. Back ends ignore it, and so does the optimiser when the signature is C.
	Mem Mem
	// Reach promises the optimiser that a parameter, unless nil, points to a variable or object of
	// at least this many bytes, which may be read at any time during the call.
	Reach int32
}

// Aggregate is a C struct passed by value, flattened to its scalars.
type Aggregate struct {
	Size   int64
	Align  int32
	Fields []AggregateField
}

// AggregateField is one scalar of an Aggregate.
type AggregateField struct {
	Offset int64
	Type   Type
	Mem    Mem
}

// AnchorID indexes Module.Anchors.
type AnchorID int32

// Anchor is a source routine that sites are relative to. File and Line are set only in the unit
// that holds its source; elsewhere the linker finds them by Key.
type Anchor struct {
	Key string
	// Name is how a trace shows the routine.
	Name string
	// File is absolute if a debugger should show it.
	File string
	Line int32
}
