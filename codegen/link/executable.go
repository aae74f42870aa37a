package link

import (
	stdelf "debug/elf"

	"blaise/codegen/elf"
)

// staticBase is where a static executable is loaded. A fixed address spares it any relocation at start.
const staticBase = 0x400000

func writeExecutable(g *graph) ([]byte, error) {
	l, err := layOut(g)
	if err != nil {
		return nil, err
	}
	file := &elf.File{Type: stdelf.ET_EXEC, Machine: l.Arch.Machine(), Base: staticBase, PageSize: l.machine().pageSize}
	var loader *loaderTables
	var leave func(fixup) bool
	if l.dynamic {
		if loader, err = newLoaderTables(l); err != nil {
			return nil, err
		}
		file.Type, file.Base, leave = stdelf.ET_DYN, 0, loader.leave
	}
	l.addSegments(file, loader)
	for _, section := range l.areas[debugArea:] {
		if section.Size > 0 {
			file.Add(section)
		}
	}

	var table symbolTable
	table.addLocals(l)
	symbols := table.addSections(file, len(table.entries))

	file.Layout()
	file.Entry = l.address(l.start)
	out := file.Bytes()
	table.fill(l, symbols)
	if loader != nil {
		loader.fillDynamic()
	}
	return out, l.fill(leave)
}

// addSegments adds the sections that are loaded. No segment is both writable and executable.
func (l *layout) addSegments(file *elf.File, loader *loaderTables) {
	segment := func(kind stdelf.ProgType, flags stdelf.ProgFlag, first, last *elf.Section) {
		file.Segments = append(file.Segments, elf.Segment{Type: kind, Flags: stdelf.PF_R | flags, First: first, Last: last})
	}
	load := func(flags stdelf.ProgFlag, sections ...*elf.Section) {
		for _, section := range sections {
			file.Add(section)
		}
		segment(stdelf.PT_LOAD, flags, sections[0], sections[len(sections)-1])
	}

	var constants []*elf.Section
	if loader != nil {
		segment(stdelf.PT_PHDR, 0, nil, nil)
		segment(stdelf.PT_INTERP, 0, loader.interpreter, loader.interpreter)
		constants = loader.constants()
	}
	load(0, append(constants, l.areas[readOnlyArea], l.areas[frameIndexArea], l.areas[framesArea])...)
	load(stdelf.PF_X, l.areas[textArea])
	if loader != nil {
		load(stdelf.PF_W, l.areas[relocatedArea], loader.dynamic)
	}
	// Some loaders refuse an empty segment.
	l.areas[dataArea].Reserve(1, 1)
	load(stdelf.PF_W, l.areas[dataArea], l.areas[zeroArea])
	if loader != nil {
		segment(stdelf.PT_DYNAMIC, stdelf.PF_W, loader.dynamic, loader.dynamic)
		segment(stdelf.PT_GNU_RELRO, 0, l.areas[relocatedArea], loader.dynamic)
	}
	segment(stdelf.PT_GNU_EH_FRAME, 0, l.areas[frameIndexArea], l.areas[frameIndexArea])
	segment(stdelf.PT_GNU_STACK, stdelf.PF_W, nil, nil)
}
