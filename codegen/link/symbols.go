package link

import (
	stdelf "debug/elf"
	"slices"
	"strings"

	"blaise/codegen/elf"
	"blaise/compiler/ir"
)

// symbolTable lists symbols for debuggers, profilers and C linkers.
type symbolTable struct {
	entries []tableEntry
	names   elf.Strings
}

type tableEntry struct {
	elf.Symbol
	// of is the symbol whose address the entry gets, once that is known.
	of ref
}

func (t *symbolTable) add(l *layout, r ref, name string, bind stdelf.SymBind) {
	n := &l.nodes[r]
	t.entries = append(t.entries, tableEntry{elf.Symbol{
		Name: t.names.Add(name), Bind: bind, Type: n.ELFType(), Section: uint16(l.areas[n.area].Index), Size: uint64(n.Size),
	}, r})
}

// addLocals names every routine, and all data but literals and the like.
func (t *symbolTable) addLocals(l *layout) {
	t.entries = slices.Grow(t.entries, len(l.placed))
	for _, r := range l.placed {
		n := &l.nodes[r]
		isNamed := n.Linkage == ir.Exported || strings.HasSuffix(n.Name, ir.ClassSuffix)
		if n.area == textArea || n.area == zeroArea || isNamed && n.area != framesArea && n.area < debugArea {
			t.add(l, r, n.Name, stdelf.STB_LOCAL)
		}
	}
}

// addSections adds the table to a file; firstGlobal does not count the null entry.
func (t *symbolTable) addSections(file *elf.File, firstGlobal int) *elf.Section {
	names := &elf.Section{Name: ".strtab", Type: stdelf.SHT_STRTAB, Data: t.names.Bytes()}
	symbols := file.Add(elf.NewSymbols(len(t.entries)+1, firstGlobal+1, names))
	file.Add(names)
	return symbols
}

func (t *symbolTable) fill(l *layout, section *elf.Section) {
	for i, entry := range t.entries {
		entry.Value = l.address(entry.of)
		entry.Put(section.Data, i+1)
	}
}
