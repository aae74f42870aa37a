package link

import (
	"cmp"
	stdelf "debug/elf"
	"errors"
	"slices"

	"blaise/codegen/dwarf"
	"blaise/codegen/elf"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// area is a section of the output that holds symbols.
type area uint8

const (
	nowhere area = iota
	readOnlyArea
	frameIndexArea
	framesArea
	textArea
	// relocatedArea is constants with addresses in them, which the loader writes and then protects.
	relocatedArea
	dataArea
	zeroArea
	initArrayArea
	finiArrayArea
	// debugArea is the first of DWARF's sections.
	debugArea
	areaCount = debugArea + dwarf.SectionCount
)

func newAreas() [areaCount]*elf.Section {
	section := func(name string, kind stdelf.SectionType, flags stdelf.SectionFlag) *elf.Section {
		return &elf.Section{Name: name, Type: kind, Flags: stdelf.SHF_ALLOC | flags}
	}
	areas := [areaCount]*elf.Section{
		nowhere:        {},
		readOnlyArea:   section(".rodata", stdelf.SHT_PROGBITS, 0),
		frameIndexArea: section(".eh_frame_hdr", stdelf.SHT_PROGBITS, 0),
		framesArea:     section(".eh_frame", stdelf.SHT_PROGBITS, 0),
		textArea:       section(".text", stdelf.SHT_PROGBITS, stdelf.SHF_EXECINSTR),
		relocatedArea:  section(".data.rel.ro", stdelf.SHT_PROGBITS, stdelf.SHF_WRITE),
		dataArea:       section(".data", stdelf.SHT_PROGBITS, stdelf.SHF_WRITE),
		zeroArea:       section(".bss", stdelf.SHT_NOBITS, stdelf.SHF_WRITE),
		initArrayArea:  section(".init_array", stdelf.SHT_INIT_ARRAY, stdelf.SHF_WRITE),
		finiArrayArea:  section(".fini_array", stdelf.SHT_FINI_ARRAY, stdelf.SHF_WRITE),
	}
	for i, name := range dwarf.SectionNames {
		areas[debugArea+area(i)] = &elf.Section{Name: name, Type: stdelf.SHT_PROGBITS}
	}
	return areas
}

// layout is a program whose live symbols have their places.
type layout struct {
	*graph
	areas [areaCount]*elf.Section
	// placed is every symbol that is in an area, and routines the code, in the order of addresses.
	placed, routines []ref
	start            ref
	veneers          map[veneerKey]ref
	anchors          anchorFinder
}

func layOut(g *graph) (*layout, error) {
	l := &layout{graph: g, areas: newAreas(), anchors: anchorFinder{units: g.units}}
	if l.product == cObject {
		l.place(l.addPointers("blaise.init", l.entry), initArrayArea)
		if l.exit != 0 {
			l.place(l.addPointers("blaise.fini", l.exit), finiArrayArea)
		}
	} else {
		l.start = l.addCode("_start", l.machine().start, l.entry, 0)
	}
	l.placeRoutines()
	if len(l.routines) == 0 {
		return nil, errors.New("the program has no code")
	}
	trace := l.addTrace()
	trace.frameIndex = l.addFrames()
	l.fillImage(trace)
	l.placeData()
	l.checkSize()
	l.addDebugInfo()
	return l, errors.Join(l.faults...)
}

func (l *layout) place(r ref, where area) {
	n := &l.nodes[r]
	// Even an empty symbol has an address of its own.
	n.area, n.offset = where, l.areas[where].Reserve(uint64(max(n.Size, 1)), uint64(n.Align))
	l.placed = append(l.placed, r)
}

// placeRoutines keeps the order of the source, but moves cold routines to the end.
func (l *layout) placeRoutines() {
	var cold []ref
	var size int64
	for r := range l.nodes {
		if n := &l.nodes[r]; n.live && n.Kind == ir.Code && n.IsDefined() {
			size += n.Size + int64(n.Align)
			if n.Flags&obj.Cold != 0 {
				cold = append(cold, ref(r))
			} else {
				l.routines = append(l.routines, ref(r))
			}
		}
	}
	l.routines = append(l.routines, cold...)
	if l.Arch == obj.ARM64 && size >= arm64CallReach {
		l.insertVeneers()
	}
	for _, r := range l.routines {
		l.place(r, textArea)
	}
}

// placeData puts large zeroed variables last, so that the small ones share pages.
func (l *layout) placeData() {
	const large = 1 << 12
	var deferred []ref
	for r := range l.nodes {
		n := &l.nodes[r]
		switch {
		case !n.live || n.area != nowhere || n.Kind == ir.ThreadLocal || !n.IsDefined():
		case n.IsZero() && n.Size >= large:
			deferred = append(deferred, ref(r))
		case n.IsZero():
			l.place(ref(r), zeroArea)
		case n.Kind == ir.Writable:
			l.place(ref(r), dataArea)
		case len(n.Relocs) > 0 && l.dynamic:
			l.place(ref(r), relocatedArea)
		default:
			l.place(ref(r), readOnlyArea)
		}
	}
	slices.SortStableFunc(deferred, func(a, b ref) int { return cmp.Compare(l.nodes[a].Size, l.nodes[b].Size) })
	for _, r := range deferred {
		l.place(r, zeroArea)
	}
}

func (l *layout) checkSize() {
	var total uint64
	for _, section := range l.areas {
		total += section.Size
	}
	if total > obj.MaxStaticData {
		largest := l.nodes[slices.MaxFunc(l.placed, func(a, b ref) int { return cmp.Compare(l.nodes[a].Size, l.nodes[b].Size) })]
		l.fault("the program's static data takes %d bytes, and the limit is 2 GiB; the largest part is %s, with %d bytes",
			total, largest.Name, largest.Size)
	}
}

func (l *layout) address(r ref) uint64 { return l.areas[l.nodes[r].area].Address + l.nodes[r].offset }

const arm64CallReach = 1 << 27

type veneerKey struct {
	island uint16
	target ref
	addend int64
}

// insertVeneers cuts the code into stretches, and follows each with a veneer for every routine
// that it calls in another. A veneer is at most four times as long as a call, so it stays in reach.
func (l *layout) insertVeneers() {
	const stretch = arm64CallReach / 8
	var offset int64
	for _, r := range l.routines {
		n := &l.nodes[r]
		n.island = uint16(offset / stretch)
		offset += n.Size + int64(n.Align)
	}
	l.veneers = map[veneerKey]ref{}
	var ordered, waiting []ref
	for i, r := range l.routines {
		n := l.nodes[r]
		for j := range n.Relocs {
			if reloc := &n.Relocs[j]; reloc.Kind == obj.ARM64Call26 {
				key := veneerKey{n.island, l.target(r, reloc), reloc.Addend}
				if target := l.nodes[key.target]; target.island != n.island && l.veneers[key] == 0 {
					l.veneers[key] = l.addCode(target.Name+"@veneer", arm64Veneer, key.target, key.addend)
					waiting = append(waiting, l.veneers[key])
				}
			}
		}
		// The last routine of a stretch may be of any length, so the veneers go before it.
		if i+1 == len(l.routines) || l.nodes[l.routines[i+1]].island != n.island {
			ordered, waiting = append(ordered, waiting...), waiting[:0]
		}
		ordered = append(ordered, r)
	}
	l.routines = ordered
}
