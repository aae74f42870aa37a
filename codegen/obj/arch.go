package obj

import (
	"debug/elf"
	"runtime"
)

// Arch is a target architecture.
type Arch uint8

// The architectures.
const (
	X86 Arch = iota
	ARM64
)

var archTable = [...]struct {
	name, triple string
	machine      elf.Machine
	// relocs lists the ELF type of each kind that the architecture has.
	relocs map[RelocKind]uint32
}{
	X86: {"linux-x86_64", "x86_64-linux-gnu", elf.EM_X86_64, map[RelocKind]uint32{
		Absolute64:        uint32(elf.R_X86_64_64),
		Absolute32:        uint32(elf.R_X86_64_32),
		X86Relative32:     uint32(elf.R_X86_64_PC32),
		X86Call32:         uint32(elf.R_X86_64_PLT32),
		X86GOT32:          uint32(elf.R_X86_64_GOTPCREL),
		X86ThreadOffset32: uint32(elf.R_X86_64_TPOFF32),
		X86LockPrefix:     uint32(elf.R_X86_64_NONE),
	}},
	ARM64: {"linux-arm64", "aarch64-linux-gnu", elf.EM_AARCH64, map[RelocKind]uint32{
		Absolute64:              uint32(elf.R_AARCH64_ABS64),
		Absolute32:              uint32(elf.R_AARCH64_ABS32),
		Relative32:              uint32(elf.R_AARCH64_PREL32),
		ARM64Call26:             uint32(elf.R_AARCH64_CALL26),
		ARM64Page21:             uint32(elf.R_AARCH64_ADR_PREL_PG_HI21),
		ARM64Low12:              uint32(elf.R_AARCH64_ADD_ABS_LO12_NC),
		ARM64GOTPage21:          uint32(elf.R_AARCH64_ADR_GOT_PAGE),
		ARM64GOTLow12:           uint32(elf.R_AARCH64_LD64_GOT_LO12_NC),
		ARM64ThreadOffsetHigh16: uint32(elf.R_AARCH64_TLSLE_MOVW_TPREL_G1),
		ARM64ThreadOffsetLow16:  uint32(elf.R_AARCH64_TLSLE_MOVW_TPREL_G0_NC),
		ARM64ThreadedBranch:     uint32(elf.R_AARCH64_NONE),
	}},
}

// HostArch returns the architecture that the compiler runs on.
func HostArch() Arch {
	if runtime.GOARCH == "arm64" {
		return ARM64
	}
	return X86
}

func (a Arch) String() string { return archTable[a].name }

// Triple returns the name under which GNU tools and library folders know the architecture.
func (a Arch) Triple() string { return archTable[a].triple }

// Tool returns the name, on this host, of the architecture's as, ld or cc. Other names stay as they are.
func (a Arch) Tool(name string) string {
	switch {
	case a == HostArch():
	case name == "cc":
		return a.Triple() + "-gcc"
	case name == "as" || name == "ld":
		return a.Triple() + "-" + name
	}
	return name
}

// Machine returns the architecture's number in ELF.
func (a Arch) Machine() elf.Machine { return archTable[a].machine }

// RelocType returns the ELF type that stands for a kind.
func (a Arch) RelocType(kind RelocKind) uint32 { return relocCodecs[a].types[kind] }

// relocCodec is an architecture's relocs as arrays, because objects hold very many.
type relocCodec struct {
	types [relocKindCount]uint32
	// kinds is relocKindCount for a type that we never write.
	kinds [elf.R_AARCH64_TLSLE_MOVW_TPREL_G0_NC + 1]RelocKind
}

var relocCodecs = func() (codecs [len(archTable)]relocCodec) {
	for arch := range codecs {
		codec := &codecs[arch]
		for i := range codec.kinds {
			codec.kinds[i] = relocKindCount
		}
		for kind, elfType := range archTable[arch].relocs {
			codec.types[kind], codec.kinds[elfType] = elfType, kind
		}
	}
	return codecs
}()
