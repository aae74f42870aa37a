package link

import (
	stdelf "debug/elf"

	"blaise/codegen/elf"
	"blaise/codegen/obj"
)

// cObjectWriter makes a relocatable whose only global symbols are the published routines and the C
// ones that it calls. Several can therefore share a C program, each with a runtime of its own.
type cObjectWriter struct {
	*layout
	table symbolTable
	// The numbers in table of each area's own symbol and of the foreign ones.
	areaNumbers    [areaCount]uint32
	foreignNumbers map[ref]uint32
	relas          [areaCount][]byte
}

func writeCObject(g *graph) ([]byte, error) {
	l, err := layOut(g)
	if err != nil {
		return nil, err
	}
	w := cObjectWriter{layout: l, foreignNumbers: map[ref]uint32{}}
	file := &elf.File{Type: stdelf.ET_REL, Machine: l.Arch.Machine()}
	for where, section := range l.areas {
		if section.Size > 0 {
			file.Add(section)
			w.table.entries = append(w.table.entries, tableEntry{Symbol: elf.Symbol{Type: stdelf.STT_SECTION, Section: uint16(section.Index)}})
			w.areaNumbers[where] = uint32(len(w.table.entries))
			if section.Type != stdelf.SHT_NOBITS {
				section.Data = make([]byte, section.Size)
			}
		}
	}
	file.Add(&elf.Section{Name: ".note.GNU-stack", Type: stdelf.SHT_PROGBITS})
	symbols := w.addSymbols(file)
	if err := l.fill(w.leave); err != nil {
		return nil, err
	}
	for where, relas := range w.relas {
		if len(relas) > 0 {
			file.Add(elf.NewRelas(l.areas[where], symbols)).Data = relas
		}
	}
	file.Layout()
	out := file.Bytes()
	w.table.fill(l, symbols)
	return out, nil
}

func (w *cObjectWriter) addSymbols(file *elf.File) *elf.Section {
	w.table.addLocals(w.layout)
	firstGlobal := len(w.table.entries)
	for _, r := range w.published {
		w.table.add(w.layout, r, w.nodes[r].External, stdelf.STB_GLOBAL)
	}
	imports, _ := w.cImports()
	for _, imported := range imports {
		w.table.entries = append(w.table.entries, tableEntry{Symbol: elf.Symbol{Name: w.table.names.Add(imported.name), Bind: stdelf.STB_GLOBAL}})
		w.foreignNumbers[imported.ref] = uint32(len(w.table.entries))
	}
	return w.table.addSections(file, firstGlobal)
}

var arm64AccessRelocs = [...]stdelf.R_AARCH64{
	stdelf.R_AARCH64_LDST8_ABS_LO12_NC, stdelf.R_AARCH64_LDST16_ABS_LO12_NC, stdelf.R_AARCH64_LDST32_ABS_LO12_NC,
	stdelf.R_AARCH64_LDST64_ABS_LO12_NC, stdelf.R_AARCH64_LDST128_ABS_LO12_NC,
}

// leave passes on to the C linker all but distances within one area.
func (w *cObjectWriter) leave(f fixup) bool {
	from, target := &w.nodes[f.from], &w.nodes[f.target]
	rela := elf.Rela{Offset: f.offset, Symbol: w.areaNumbers[target.area], Addend: int64(target.offset) + f.addend}
	if target.IsForeign() {
		rela.Symbol = w.foreignNumbers[f.target]
	}
	switch f.kind {
	case obj.X86Relative32, obj.X86Call32, obj.X86GOT32, obj.ARM64Call26:
		if from.area == target.area {
			return false
		}
		if f.kind != obj.ARM64Call26 {
			f.kind = obj.Relative32
		}
	case obj.ARM64GOTPage21:
		f.kind = obj.ARM64Page21
	}
	rela.Type = w.Arch.RelocType(f.kind)
	if f.kind == obj.ARM64Low12 || f.kind == obj.ARM64GOTLow12 {
		if scale, isAccess := arm64Scale(f.place); isAccess {
			rela.Type = uint32(arm64AccessRelocs[scale])
		}
	}
	w.relas[from.area] = rela.Append(w.relas[from.area])
	return true
}
