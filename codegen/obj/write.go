package obj

import (
	"cmp"
	stdelf "debug/elf"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"

	"blaise/codegen/elf"
	"blaise/compiler/ir"
)

// Contents is everything that goes into a unit's object.
type Contents struct {
	Arch Arch
	// Module needs only Sites and Vars in each Func.
	Module *ir.Module
	// Code is indexed by SymID. It is nil for data, and for a routine that was not emitted.
	Code []*Code
	// Debug keeps the variables, the types and the source files' whole paths.
	Debug    bool
	Sections []Section
}

// Section is a named part of an object that means nothing to the linker.
type Section struct {
	Name string
	Data []byte
}

const codeAlign = 16

type writer struct {
	Contents
	symbols []Symbol
	// order lists the symbols that are written, and number is its inverse.
	order, number []ir.SymID
	firstGlobal   int
	entries       []elf.Symbol

	file     elf.File
	sections []*elf.Section
}

// Write returns a unit's object.
func Write(contents Contents) ([]byte, error) {
	w := writer{Contents: contents, file: elf.File{Type: stdelf.ET_REL, Machine: contents.Arch.Machine()}}
	if err := w.describeSymbols(); err != nil {
		return nil, err
	}
	w.numberSymbols()
	w.addSections()
	w.placeSymbols()
	w.encodeAnchors()
	if err := w.encodeDebug(); err != nil {
		return nil, err
	}
	w.file.Layout()
	out := w.file.Bytes()
	w.fillSections()
	return out, seal(out)
}

func (w *writer) code(id ir.SymID) *Code {
	if int(id) < len(w.Code) {
		return w.Code[id]
	}
	return nil
}

func (w *writer) describeSymbols() error {
	w.symbols = make([]Symbol, max(len(w.Module.Symbols), 1))
	for id := 1; id < len(w.symbols); id++ {
		s := Describe(w.Module.Symbols[id])
		switch code := w.code(ir.SymID(id)); {
		case s.Size > MaxStaticData:
			return fmt.Errorf("%s takes %d bytes, and a program's static data is limited to 2 GiB", s.Name, s.Size)
		case s.Kind != ir.Code || !s.IsDefined():
		case code == nil:
			s = Symbol{Name: s.Name, Align: 1}
		default:
			s.Data, s.Size, s.Relocs = code.Bytes, int64(len(code.Bytes)), code.Relocs
			s.Align = max(s.Align, cmp.Or(code.Align, codeAlign))
		}
		w.symbols[id] = s
	}
	return nil
}

// numberSymbols puts local symbols first, as ELF requires, and leaves out imports that nothing uses.
func (w *writer) numberSymbols() {
	used := make([]bool, len(w.symbols))
	used[w.Module.Init], used[w.Module.Final] = true, true
	for i := range w.symbols {
		used[w.symbols[i].StaticAlias] = true
		for _, reloc := range w.symbols[i].Relocs {
			used[reloc.Target] = true
		}
	}
	w.order = make([]ir.SymID, 1, len(w.symbols))
	w.number = make([]ir.SymID, len(w.symbols))
	for _, local := range [...]bool{true, false} {
		w.firstGlobal = len(w.order)
		for id := 1; id < len(w.symbols); id++ {
			if s := &w.symbols[id]; (s.Linkage == ir.Local) == local && (used[id] || s.IsDefined()) {
				w.number[id] = ir.SymID(len(w.order))
				w.order = append(w.order, ir.SymID(id))
			}
		}
	}
}

func (w *writer) addSections() {
	w.sections = []*elf.Section{nil}
	add := func(s *elf.Section) { w.sections = append(w.sections, w.file.Add(s)) }
	opaque := func(name string, data []byte) { add(&elf.Section{Name: name, Type: stdelf.SHT_PROGBITS, Data: data}) }

	// The version, the fixed sections, the caller's and the section names.
	opaque(checksName, make([]byte, 4*(fixedSectionCount+len(w.Sections)+1)))
	for index := textSection; index <= threadZeroSection; index++ {
		section := &elf.Section{
			Name: contentSections[index].name, Type: stdelf.SHT_PROGBITS, Flags: stdelf.SHF_ALLOC | contentSections[index].flags,
		}
		if index >= zeroSection {
			section.Type = stdelf.SHT_NOBITS
		}
		add(section)
	}
	names := &elf.Section{Name: ".strtab", Type: stdelf.SHT_STRTAB}
	add(elf.NewSymbols(len(w.order), w.firstGlobal, names))
	add(names)
	opaque(".blaise.facts", nil)
	opaque(".blaise.anchors", nil)
	opaque(".blaise.debug", nil)
	for index := textSection; index < zeroSection; index++ {
		add(elf.NewRelas(w.sections[index], w.sections[symbolsSection]))
	}
	for _, section := range w.Sections {
		opaque(section.Name, section.Data)
	}
}

func relaSection(home int) int { return home - textSection + firstRelaSection }

// placeSymbols finds each symbol its place, and encodes its name and facts.
func (w *writer) placeSymbols() {
	var names elf.Strings
	notes := notesEncoder{numbers: make([]uint32, len(w.Module.Anchors))}
	facts := binary.AppendUvarint(nil, uint64(w.number[w.Module.Init]))
	facts = binary.AppendUvarint(facts, uint64(w.number[w.Module.Final]))
	w.entries = make([]elf.Symbol, len(w.order))
	for number := 1; number < len(w.order); number++ {
		id := w.order[number]
		s := &w.symbols[id]
		home := s.home()
		entry := elf.Symbol{Name: names.Add(s.Name), Bind: s.binding(), Type: s.ELFType(), Section: uint16(home), Size: uint64(s.Size)}
		if s.IsDefined() {
			entry.Value = w.sections[home].Reserve(uint64(s.Size), uint64(s.Align))
		}
		if len(s.Relocs) > 0 {
			w.sections[relaSection(home)].Size += uint64(len(s.Relocs)) * elf.RelaSize
		}
		w.entries[number] = entry

		facts = append(facts, byte(s.Kind), byte(s.Linkage), byte(s.Flags))
		for _, field := range [...]int{int(s.Align), int(w.number[s.StaticAlias]), len(s.Relocs)} {
			facts = binary.AppendUvarint(facts, uint64(field))
		}
		facts = appendBytes(facts, s.External)
		if home == textSection {
			facts = appendBytes(facts, notes.encode(w.code(id), w.Module.Symbols[id].Func))
		}
	}
	w.sections[namesSection].Data = names.Bytes()
	w.sections[factsSection].Data = facts
}

func (w *writer) encodeAnchors() {
	b := appendBytes(nil, w.Module.Name)
	b = appendFlag(b, w.Module.IsRuntime)
	b = binary.AppendUvarint(b, uint64(len(w.Module.Anchors)))
	for _, anchor := range w.Module.Anchors {
		if !w.Debug && anchor.File != "" {
			anchor.File = filepath.Base(anchor.File)
		}
		b = appendBytes(appendBytes(appendBytes(b, anchor.Key), anchor.Name), anchor.File)
		b = binary.AppendVarint(b, int64(anchor.Line))
	}
	w.sections[anchorsSection].Data = b
}

func (w *writer) encodeDebug() (err error) {
	if !w.Debug {
		return nil
	}
	debug := Debug{Types: w.Module.DebugTypes, Variables: map[ir.SymID][]Variable{}}
	for _, id := range w.order[1:] {
		if variables := variablesOf(w.Module.Symbols[id], w.code(id)); variables != nil && w.symbols[id].IsDefined() {
			debug.Variables[w.number[id]] = variables
		}
	}
	w.sections[debugSection].Data, err = json.Marshal(debug)
	return err
}

// fillSections writes the bulky parts straight into the file.
func (w *writer) fillSections() {
	var relas [zeroSection][]byte
	for home := textSection; home < zeroSection; home++ {
		relas[home] = w.sections[relaSection(home)].Data[:0]
	}
	for number := 1; number < len(w.order); number++ {
		s, entry := &w.symbols[w.order[number]], w.entries[number]
		entry.Put(w.sections[symbolsSection].Data, number)
		if len(s.Data) > 0 {
			copy(w.sections[entry.Section].Data[entry.Value:], s.Data)
		}
		for _, reloc := range s.Relocs {
			relas[entry.Section] = elf.Rela{
				Offset: entry.Value + uint64(reloc.Offset), Type: w.Arch.RelocType(reloc.Kind),
				Symbol: uint32(w.number[reloc.Target]), Addend: reloc.Addend,
			}.Append(relas[entry.Section])
		}
	}
}

// seal fills in an object's version and checksums.
func seal(data []byte) error {
	f, err := parseHeaders(data)
	if err != nil {
		return err
	}
	checks := f.contents(checksSection)
	le.PutUint32(checks, formatVersion)
	le.PutUint32(checks[4*checksSection:], f.headersChecksum())
	for index := checksSection + 1; index < f.sectionCount(); index++ {
		le.PutUint32(checks[4*index:], checksum(f.contents(index)))
	}
	return nil
}
