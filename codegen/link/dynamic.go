package link

import (
	stdelf "debug/elf"
	"slices"
	"strings"

	"blaise/codegen/elf"
	"blaise/codegen/obj"
)

const (
	x86Relative   = uint32(stdelf.R_X86_64_RELATIVE)
	arm64Relative = uint32(stdelf.R_AARCH64_RELATIVE)
)

// loaderTables is what the dynamic loader reads. Every address is bound at start, so there is no
// lazy binding, and the cells can then be made read-only.
type loaderTables struct {
	l *layout

	interpreter, hash, symbols, names, versions, needs, relas, dynamic *elf.Section

	strings elf.Strings
	// numbers has each foreign symbol's index in symbols.
	numbers   map[ref]uint32
	tags      []dynamicTag
	relaCount int
}

// dynamicTag has a value, or the address of a section.
type dynamicTag struct {
	tag     stdelf.DynTag
	value   uint64
	section *elf.Section
}

const (
	dynamicTagSize = 16
	smallestPage   = 4096
)

func newLoaderTables(l *layout) (*loaderTables, error) {
	needs, err := l.findLibraries()
	if err != nil {
		return nil, err
	}
	section := func(name string, kind stdelf.SectionType, align, entrySize uint64, link *elf.Section) *elf.Section {
		return &elf.Section{Name: name, Type: kind, Flags: stdelf.SHF_ALLOC, Align: align, EntrySize: entrySize, Link: link}
	}
	t := &loaderTables{l: l, numbers: map[ref]uint32{}}
	t.interpreter = section(".interp", stdelf.SHT_PROGBITS, 1, 0, nil)
	t.names = section(".dynstr", stdelf.SHT_STRTAB, 1, 0, nil)
	t.symbols = section(".dynsym", stdelf.SHT_DYNSYM, 8, elf.SymbolSize, t.names)
	t.hash = section(".hash", stdelf.SHT_HASH, 8, 4, t.symbols)
	t.versions = section(".gnu.version", stdelf.SHT_GNU_VERSYM, 2, 2, t.symbols)
	t.needs = section(".gnu.version_r", stdelf.SHT_GNU_VERNEED, 8, 0, t.names)
	t.relas = section(".rela.dyn", stdelf.SHT_RELA, 8, elf.RelaSize, t.symbols)
	t.dynamic = section(".dynamic", stdelf.SHT_DYNAMIC, dynamicTagSize, dynamicTagSize, t.names)
	t.dynamic.Flags |= stdelf.SHF_WRITE
	// This ends what the loader makes read-only, which it does only to whole pages.
	t.dynamic.EndAlign = smallestPage

	t.interpreter.Data = append([]byte(l.machine().interpreter), 0)
	for _, lib := range needs.libraries {
		t.tag(stdelf.DT_NEEDED, uint64(t.strings.Add(lib.soname)))
	}
	if len(needs.runPaths) > 0 {
		t.tag(stdelf.DT_RUNPATH, uint64(t.strings.Add(strings.Join(needs.runPaths, ":"))))
	}
	t.addSymbols(needs.imports)
	t.addVersions(needs)
	t.countRelas()
	t.names.Data = t.strings.Bytes()

	t.tags = append(t.tags,
		dynamicTag{tag: stdelf.DT_HASH, section: t.hash},
		dynamicTag{tag: stdelf.DT_SYMTAB, section: t.symbols},
		dynamicTag{tag: stdelf.DT_STRTAB, section: t.names},
		dynamicTag{tag: stdelf.DT_RELA, section: t.relas})
	t.tag(stdelf.DT_SYMENT, elf.SymbolSize)
	t.tag(stdelf.DT_STRSZ, uint64(len(t.names.Data)))
	t.tag(stdelf.DT_RELASZ, t.relas.Size)
	t.tag(stdelf.DT_RELAENT, elf.RelaSize)
	t.tag(stdelf.DT_DEBUG, 0)
	t.tag(stdelf.DT_FLAGS_1, uint64(stdelf.DF_1_NOW|stdelf.DF_1_PIE))
	t.tag(stdelf.DT_NULL, 0)
	t.dynamic.Size = uint64(len(t.tags) * dynamicTagSize)
	return t, nil
}

func (t *loaderTables) tag(tag stdelf.DynTag, value uint64) {
	t.tags = append(t.tags, dynamicTag{tag: tag, value: value})
}

func (t *loaderTables) constants() []*elf.Section {
	sections := []*elf.Section{t.interpreter, t.hash, t.symbols, t.names, t.relas}
	if t.needs.Info > 0 {
		sections = append(sections, t.versions, t.needs)
	}
	return sections
}

func (t *loaderTables) addSymbols(imports []cImport) {
	count := len(imports) + 1
	t.symbols.Data, t.symbols.Info = make([]byte, count*elf.SymbolSize), 1
	for i, imported := range imports {
		entry := elf.Symbol{Name: t.strings.Add(imported.name), Bind: stdelf.STB_WEAK}
		if imported.required {
			entry.Bind = stdelf.STB_GLOBAL
		}
		entry.Put(t.symbols.Data, i+1)
		t.numbers[imported.ref] = uint32(i + 1)
	}
	// The program exports nothing: its hash table is one empty bucket and a chain that is never read.
	t.hash.Data = make([]byte, 4*(3+count))
	putRecord(t.hash.Data, 1, uint32(count))
}

// addVersions lists, for each library, the symbol versions that the program asks of it.
func (t *loaderTables) addVersions(needs cNeeds) {
	const recordSize, unversioned = 16, 1
	t.versions.Data = make([]byte, 2*(len(needs.imports)+1))
	for i := range needs.imports {
		le.PutUint16(t.versions.Data[2*(i+1):], unversioned)
	}
	var b []byte
	next, lastLibrary := uint32(unversioned+1), 0
	for _, lib := range needs.libraries {
		var versions []string
		for i, imported := range needs.imports {
			if imported.soname != lib.soname || imported.version == "" {
				continue
			}
			if !slices.Contains(versions, imported.version) {
				versions = append(versions, imported.version)
			}
			le.PutUint16(t.versions.Data[2*(i+1):], uint16(next)+uint16(slices.Index(versions, imported.version)))
		}
		if len(versions) == 0 {
			continue
		}
		t.needs.Info++
		lastLibrary = len(b)
		b = append(b, words(1|uint32(len(versions))<<16, t.strings.Add(lib.soname), recordSize, uint32(recordSize*(len(versions)+1)))...)
		for _, version := range versions {
			b = append(b, words(versionHash(version), next<<16, t.strings.Add(version), recordSize)...)
			next++
		}
		le.PutUint32(b[len(b)-4:], 0)
	}
	if t.needs.Info > 0 {
		le.PutUint32(b[lastLibrary+recordSize-4:], 0)
		t.needs.Data = b
		t.tags = append(t.tags, dynamicTag{tag: stdelf.DT_VERSYM, section: t.versions}, dynamicTag{tag: stdelf.DT_VERNEED, section: t.needs})
		t.tag(stdelf.DT_VERNEEDNUM, uint64(t.needs.Info))
	}
}

// versionHash is the System V ELF hash.
func versionHash(name string) (hash uint32) {
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
	}
	return hash
}

func (t *loaderTables) countRelas() {
	for _, r := range t.l.placed {
		if n := &t.l.nodes[r]; n.area == relocatedArea || n.area == dataArea {
			t.relas.Size += uint64(len(n.Relocs) * elf.RelaSize)
		}
	}
}

// leave has the loader fill in every whole address.
func (t *loaderTables) leave(f fixup) bool {
	if f.kind != obj.Absolute64 {
		return false
	}
	l := t.l
	from := &l.nodes[f.from]
	if from.area == textArea {
		l.fault("%s holds an absolute address, which a dynamic program cannot have in its code", from.Name)
	}
	if from.area != relocatedArea && from.area != dataArea {
		return false
	}
	rela := elf.Rela{Offset: l.areas[from.area].Address + f.offset, Type: l.machine().relative, Addend: int64(l.address(f.target)) + f.addend}
	if l.nodes[f.target].IsForeign() {
		rela.Type, rela.Symbol = l.Arch.RelocType(obj.Absolute64), t.numbers[f.target]
	}
	rela.Append(t.relas.Data[:t.relaCount*elf.RelaSize])
	t.relaCount++
	return true
}

func (t *loaderTables) fillDynamic() {
	b := t.dynamic.Data[:0]
	for _, tag := range t.tags {
		if tag.section != nil {
			tag.value = tag.section.Address
		}
		b = le.AppendUint64(le.AppendUint64(b, uint64(tag.tag)), tag.value)
	}
}
