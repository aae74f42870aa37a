package obj

import (
	"debug/elf"
	"hash/crc32"

	"blaise/compiler/ir"
)

// An object is an ordinary ELF relocatable with its sections in this order. The caller's own
// sections follow, then the section names.
const (
	_ = iota
	// checksSection is formatVersion, then a checksum for each section by its index. In its own
	// place is that of the file's header and section headers.
	checksSection
	textSection
	readOnlySection
	dataSection
	threadDataSection
	zeroSection
	threadZeroSection
	symbolsSection
	namesSection
	// factsSection has what ELF's symbols cannot say, and each routine's Notes.
	factsSection
	// anchorsSection has the unit's name and its anchors.
	anchorsSection
	debugSection
	// firstRelaSection starts the relocations of textSection to threadDataSection. Each symbol's
	// are together, in the order of the symbols.
	firstRelaSection
	fixedSectionCount = firstRelaSection + zeroSection - textSection
)

const (
	checksName    = ".blaise.checks"
	formatVersion = 1
)

// checksum is IEEE's CRC, since Castagnoli's tables take a noticeable part of a small build to set up.
func checksum(data []byte) uint32 { return crc32.ChecksumIEEE(data) }

func headersChecksum(header, sectionHeaders []byte) uint32 {
	return crc32.Update(checksum(header), crc32.IEEETable, sectionHeaders)
}

var contentSections = [...]struct {
	name  string
	flags elf.SectionFlag
}{
	textSection:       {".text", elf.SHF_EXECINSTR},
	readOnlySection:   {".rodata", 0},
	dataSection:       {".data", elf.SHF_WRITE},
	threadDataSection: {".tdata", elf.SHF_WRITE | elf.SHF_TLS},
	zeroSection:       {".bss", elf.SHF_WRITE},
	threadZeroSection: {".tbss", elf.SHF_WRITE | elf.SHF_TLS},
}

// home returns the section that holds s.
func (s *Symbol) home() int {
	switch {
	case !s.IsDefined():
		return int(elf.SHN_UNDEF)
	case s.IsZero() && s.Kind == ir.ThreadLocal:
		return threadZeroSection
	case s.IsZero():
		return zeroSection
	}
	return [...]int{
		ir.Code: textSection, ir.ReadOnly: readOnlySection, ir.Writable: dataSection, ir.ThreadLocal: threadDataSection,
	}[s.Kind]
}

// ELFType returns the type that s has in a symbol table.
func (s *Symbol) ELFType() elf.SymType {
	switch s.Kind {
	case ir.Code:
		return elf.STT_FUNC
	case ir.ThreadLocal:
		return elf.STT_TLS
	}
	return elf.STT_OBJECT
}

func (s *Symbol) binding() elf.SymBind {
	switch s.Linkage {
	case ir.Local:
		return elf.STB_LOCAL
	case ir.Shared, ir.OptionalForeign:
		return elf.STB_WEAK
	}
	return elf.STB_GLOBAL
}
