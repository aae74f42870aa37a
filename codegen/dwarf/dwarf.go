// Package dwarf describes a program to debuggers, in DWARF 4.
package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
	"math"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// Unit is what is left of a unit after linking.
type Unit struct {
	Types    []ir.DebugType
	Routines []Routine
	Globals  []Global
}

// Routine is a routine that has source.
type Routine struct {
	Name   string
	Symbol ir.SymID
	Size   int64
	// Rows is in the order of offsets. The first is the heading, at offset 0.
	Rows      []Row
	Variables []obj.Variable
	IsMain    bool
}

// Row says that the code from Offset on comes from a line.
type Row struct {
	Offset uint32
	File   string
	Line   int32
	// EndsPrologue marks where a breakpoint on the routine belongs: the parameters are in their slots.
	EndsPrologue bool
}

// Global is a variable at a symbol or, if it has none, at an offset in the thread block.
type Global struct {
	obj.Variable
	Symbol       ir.SymID
	ThreadOffset int64
}

// The sections that Write makes.
const (
	Info = iota
	Abbreviations
	Lines
	Ranges
	SectionCount
)

// SectionNames has their names in ELF.
var SectionNames = [SectionCount]string{".debug_info", ".debug_abbrev", ".debug_line", ".debug_ranges"}

// Section is the contents of one.
type Section struct {
	Data   []byte
	Relocs []obj.Reloc
}

const (
	version     = 4
	addressSize = 8
	pascal      = 0x09
)

// The operations of location expressions.
const (
	opAddress       = 0x03
	opDeref         = 0x06
	opDup           = 0x12
	opMinus         = 0x1c
	opPlusConstant  = 0x23
	opBranch        = 0x28
	opSkip          = 0x2f
	opLiteral       = 0x30
	opRegisterBased = 0x70
	opFrameBased    = 0x91
	opObjectAddress = 0x97
	opFrameAddress  = 0x9c
)

// threadRegisters has the DWARF number of the register that points at the thread block.
var threadRegisters = [...]byte{obj.X86: 15, obj.ARM64: 28}

var le = binary.LittleEndian

type writer struct {
	entryWriter
	arch     obj.Arch
	symbols  [SectionCount]ir.SymID
	sections [SectionCount]Section

	// The rest is about the current unit.
	types      []ir.DebugType
	typeLabels []label
	// arrayLabels has the type of a whole variable that is a dynamic or open array.
	arrayLabels map[ir.DebugTypeID]label
	files       map[string]int64
}

// Write describes units. The sections refer to each other through symbols.
func Write(arch obj.Arch, units []Unit, symbols [SectionCount]ir.SymID) [SectionCount]Section {
	w := writer{arch: arch, symbols: symbols}
	for i := range units {
		w.unit(&units[i])
	}
	w.sections[Info], w.sections[Abbreviations].Data = w.info, append(w.abbreviations, 0)
	return w.sections
}

// address appends the address of a symbol, or with obj.Absolute32 its offset in its section.
func (s *Section) address(kind obj.RelocKind, symbol ir.SymID, addend int64) {
	s.Relocs = append(s.Relocs, obj.Reloc{Offset: uint32(len(s.Data)), Kind: kind, Target: symbol, Addend: addend})
	s.Data = append(s.Data, make([]byte, kind.Width())...)
}

// measured puts before whatever write appends its length.
func (s *Section) measured(write func()) {
	s.Data = append(s.Data, 0, 0, 0, 0)
	start := len(s.Data)
	write()
	le.PutUint32(s.Data[start-4:], uint32(len(s.Data)-start))
}

func (w *writer) unit(unit *Unit) {
	lines := len(w.sections[Lines].Data)
	w.lineProgram(unit.Routines)
	ranges := w.ranges(func(add func(ir.SymID, int64, int64)) {
		for _, routine := range unit.Routines {
			add(routine.Symbol, 0, routine.Size)
		}
	})

	w.beginUnit()
	w.info.measured(func() {
		w.info.Data = le.AppendUint16(w.info.Data, version)
		w.info.address(obj.Absolute32, w.symbols[Abbreviations], 0)
		w.info.Data = append(w.info.Data, addressSize)
		var file string
		if len(unit.Routines) > 0 {
			file = unit.Routines[len(unit.Routines)-1].Rows[0].File
		}
		w.parent(dwarf.TagCompileUnit, func() {
			w.describeTypes(unit.Types)
			for _, global := range unit.Globals {
				w.global(global)
			}
			for i := range unit.Routines {
				w.routine(&unit.Routines[i])
			}
		},
			name(file), text(dwarf.AttrProducer, "blaise"), number(dwarf.AttrLanguage, pascal), address(dwarf.AttrLowpc, 0),
			ranges, sectionOffset(dwarf.AttrStmtList, w.symbols[Lines], lines))
	})
	w.endUnit()
}

// ranges returns an attribute for the stretches of code that list adds.
func (w *writer) ranges(list func(add func(symbol ir.SymID, start, end int64))) attribute {
	s := &w.sections[Ranges]
	offset := len(s.Data)
	list(func(symbol ir.SymID, start, end int64) {
		s.address(obj.Absolute64, symbol, start)
		s.address(obj.Absolute64, symbol, end)
	})
	s.Data = append(s.Data, make([]byte, 2*addressSize)...)
	return sectionOffset(dwarf.AttrRanges, w.symbols[Ranges], offset)
}

func (w *writer) global(global Global) {
	location := attribute{name: dwarf.AttrLocation, form: formExpression, bytes: []byte{opAddress}, symbol: global.Symbol}
	if global.Symbol == 0 {
		location.bytes = appendSigned([]byte{opRegisterBased + threadRegisters[w.arch]}, global.ThreadOffset)
	}
	w.leaf(dwarf.TagVariable, name(global.Name), w.variableType(global.Type), flag(dwarf.AttrExternal, true), location)
}

func (w *writer) routine(routine *Routine) {
	heading := routine.Rows[0]
	w.parent(dwarf.TagSubprogram, func() {
		w.locals(routine)
	},
		name(routine.Name), flag(dwarf.AttrExternal, true), flag(dwarf.AttrMainSubprogram, routine.IsMain), w.resultType(routine),
		number(dwarf.AttrDeclFile, w.files[heading.File]), number(dwarf.AttrDeclLine, int64(heading.Line)),
		address(dwarf.AttrLowpc, routine.Symbol), number(dwarf.AttrHighpc, routine.Size), expression(dwarf.AttrFrameBase, opFrameAddress))
}

// locals gives variables that share a name a block each: the lines up to the next one's declaration.
func (w *writer) locals(routine *Routine) {
	declarations := map[string][]int32{}
	for _, variable := range routine.Variables {
		declarations[variable.Name] = append(declarations[variable.Name], variable.Line)
	}
	for _, variable := range routine.Variables {
		lines := declarations[variable.Name]
		if len(lines) == 1 {
			w.local(variable)
			continue
		}
		end := int32(math.MaxInt32)
		for _, line := range lines {
			if line > variable.Line {
				end = min(end, line)
			}
		}
		w.parent(dwarf.TagLexDwarfBlock, func() { w.local(variable) }, w.lineRanges(routine, variable.Line, end))
	}
}

func (w *writer) local(variable obj.Variable) {
	tag := dwarf.TagVariable
	if variable.IsParam {
		tag = dwarf.TagFormalParameter
	}
	location := appendSigned([]byte{opFrameBased}, int64(variable.FrameOffset))
	if variable.Indirect {
		location = append(location, opDeref)
	}
	w.leaf(tag, name(variable.Name), w.variableType(variable.Type), expression(dwarf.AttrLocation, location...))
}

// lineRanges lists the code of the lines from first up to end, which count from the routine's heading.
func (w *writer) lineRanges(routine *Routine, first, end int32) attribute {
	return w.ranges(func(add func(ir.SymID, int64, int64)) {
		for i, row := range routine.Rows {
			if line := row.Line - routine.Rows[0].Line; line >= first && line < end {
				next := routine.Size
				if i+1 < len(routine.Rows) {
					next = int64(routine.Rows[i+1].Offset)
				}
				add(routine.Symbol, int64(row.Offset), next)
			}
		}
	})
}

// resultType names only a result that is returned as C would return it, since a debugger assumes that.
func (w *writer) resultType(routine *Routine) attribute {
	for _, variable := range routine.Variables {
		if variable.Name != "Result" || variable.Indirect || !w.isType(variable.Type) {
			continue
		}
		if kind := w.types[variable.Type].Kind; kind != ir.DebugRecord && kind != ir.DebugArray && kind != ir.DebugSet {
			return w.typeOf(variable.Type)
		}
	}
	return attribute{}
}
