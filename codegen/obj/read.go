package obj

import (
	"math/bits"
	"strings"

	"blaise/codegen/elf"
	"blaise/compiler/ir"
)

// Unit decodes the code and data. Every index and offset in the result is in range, so the linker
// checks none.
func (f *File) Unit() (*Unit, error) {
	if err := f.verify(textSection, fixedSectionCount); err != nil {
		return nil, err
	}
	d := unitDecoder{
		File:  f,
		unit:  &Unit{Arch: f.Arch, debug: f.contents(debugSection)},
		facts: reader{data: f.contents(factsSection)},
		names: string(f.contents(namesSection)),
	}
	if !d.decodeAnchors() || !d.decodeSymbols() {
		return nil, ErrDamaged
	}
	return d.unit, nil
}

type unitDecoder struct {
	*File
	unit  *Unit
	facts reader
	names string
	// relas holds what is still unread of each section's relocations, and room is where they go.
	relas [zeroSection][]byte
	room  []Reloc
	// used is the end of the last symbol in each section. Symbols may not overlap, or a small
	// object could describe a huge program.
	used [zeroSection]uint64
}

const smallestAnchor = 4

func (d *unitDecoder) decodeAnchors() bool {
	r := reader{data: d.contents(anchorsSection)}
	text := string(r.data)
	d.unit.Name, d.unit.IsRuntime = r.text(text), r.uint() != 0
	d.unit.Anchors = make([]ir.Anchor, r.below(len(r.data)/smallestAnchor+1))
	for i := range d.unit.Anchors {
		d.unit.Anchors[i] = ir.Anchor{Key: r.text(text), Name: r.text(text), File: r.text(text), Line: int32(r.int())}
	}
	return !r.failed
}

func (d *unitDecoder) decodeSymbols() bool {
	table := d.contents(symbolsSection)
	count := len(table) / elf.SymbolSize
	d.unit.Symbols = make([]Symbol, count)
	d.unit.Init, d.unit.Final = ir.SymID(d.facts.below(count)), ir.SymID(d.facts.below(count))
	relocCount := 0
	for home := textSection; home < zeroSection; home++ {
		d.relas[home] = d.contents(relaSection(home))
		relocCount += len(d.relas[home]) / elf.RelaSize
	}
	d.room = make([]Reloc, relocCount)
	for index := 1; index < count; index++ {
		if !d.decodeSymbol(&d.unit.Symbols[index], elf.SymbolAt(table, index)) {
			return false
		}
	}
	return !d.facts.failed
}

func (d *unitDecoder) decodeSymbol(s *Symbol, entry elf.Symbol) bool {
	if int(entry.Name) >= len(d.names) || entry.Size > MaxStaticData {
		return false
	}
	s.Name, _, _ = strings.Cut(d.names[entry.Name:], "\x00")
	s.Size = int64(entry.Size)

	r := &d.facts
	s.Kind = ir.SymKind(r.below(int(ir.ThreadLocal) + 1))
	s.Linkage = ir.Linkage(r.below(int(ir.OptionalForeign) + 1))
	s.Flags = Flags(r.uint())
	s.Align = int32(r.below(maxAlign + 1))
	s.StaticAlias = ir.SymID(r.below(len(d.unit.Symbols)))
	relocCount := r.below(len(d.room) + 1)
	s.External = string(r.bytes())
	if r.failed || bits.OnesCount32(uint32(s.Align)) != 1 {
		return false
	}

	home := int(entry.Section)
	if home < textSection || home >= zeroSection {
		return relocCount == 0 && home == s.home()
	}
	contents := d.contents(home)
	if entry.Value < d.used[home] || !within(entry.Value, entry.Size, contents) {
		return false
	}
	d.used[home] = entry.Value + entry.Size
	s.Data = contents[entry.Value:d.used[home]:d.used[home]]
	if !d.decodeRelocs(s, home, relocCount, entry.Value) || home != s.home() {
		return false
	}
	return home != textSection || d.decodeNotes(s)
}

func (d *unitDecoder) decodeRelocs(s *Symbol, home, count int, start uint64) bool {
	relas := d.relas[home]
	if count > len(relas)/elf.RelaSize {
		return false
	}
	s.Relocs, d.room = d.room[:count:count], d.room[count:]
	d.relas[home] = relas[count*elf.RelaSize:]
	kinds := &relocCodecs[d.Arch].kinds
	for i := range s.Relocs {
		rela := elf.RelaAt(relas, i)
		if int(rela.Type) >= len(kinds) || int(rela.Symbol) >= len(d.unit.Symbols) {
			return false
		}
		kind, offset := kinds[rela.Type], rela.Offset-start
		if kind == relocKindCount || kind.HasTarget() != (rela.Symbol != 0) || !within(offset, uint64(kind.Width()), s.Data) {
			return false
		}
		if home != textSection && kind != Absolute64 {
			return false
		}
		s.Relocs[i] = Reloc{uint32(offset), kind, ir.SymID(rela.Symbol), rela.Addend}
	}
	return true
}

func (d *unitDecoder) decodeNotes(s *Symbol) bool {
	s.notes = d.facts.bytes()
	notes := s.Notes()
	for i := range notes.AnchorCount() {
		if int(uint32(notes.Anchor(i))) >= len(d.unit.Anchors) {
			return false
		}
	}
	return true
}
