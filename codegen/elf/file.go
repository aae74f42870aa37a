// Package elf lays out and writes 64-bit little-endian ELF files. It knows the container, and
// nothing of what Blaise keeps in it.
package elf

import (
	"debug/elf"
	"encoding/binary"
)

// The sizes of ELF's records.
const (
	HeaderSize        = 64
	SectionHeaderSize = 64
	segmentHeaderSize = 56
	SymbolSize        = 24
	RelaSize          = 24
)

var le = binary.LittleEndian

// Section is one section of a File.
type Section struct {
	Name      string
	Type      elf.SectionType
	Flags     elf.SectionFlag
	Align     uint64
	Link      *Section
	Info      uint32
	EntrySize uint64
	// Data is the first bytes of the Size. After File.Bytes it is the section's part of the result,
	// for the caller to finish in place.
	Data []byte
	Size uint64
	// EndAlign has Layout add zeros, until the section ends at a multiple of it.
	EndAlign uint64

	// Index is set by File.Add, and the rest by File.Layout.
	Index           uint32
	Offset, Address uint64

	nameOffset uint32
}

// Reserve makes room at the end of the section and returns its offset.
func (s *Section) Reserve(size, align uint64) uint64 {
	s.Align = max(s.Align, align)
	offset := AlignUp(s.Size, align)
	s.Size = offset + size
	return offset
}

// Segment is a program header over the sections First to Last, or over nothing if they are nil.
type Segment struct {
	Type        elf.ProgType
	Flags       elf.ProgFlag
	First, Last *Section
}

// File is an ELF file in the making. Sections are placed in the order in which they were added.
type File struct {
	Type    elf.Type
	Machine elf.Machine
	Entry   uint64
	// Base is the address of the file's first byte, which the first PT_LOAD segment takes in.
	Base, PageSize uint64
	Segments       []Segment

	sections     []*Section
	names        *Section
	headerOffset uint64
}

// Add appends a section.
func (f *File) Add(s *Section) *Section {
	f.sections = append(f.sections, s)
	s.Index = uint32(len(f.sections))
	return s
}

// AlignUp rounds n up to a multiple of align, which is 0 or a power of two.
func AlignUp(n, align uint64) uint64 {
	align = max(align, 1)
	return (n + align - 1) &^ (align - 1)
}

// Layout gives each section its offset and address. No section may grow afterwards.
func (f *File) Layout() {
	var names Strings
	f.names = f.Add(&Section{Name: ".shstrtab", Type: elf.SHT_STRTAB})
	for _, s := range f.sections {
		s.nameOffset = names.Add(s.Name)
	}
	f.names.Data = names.Bytes()

	offset := uint64(HeaderSize + segmentHeaderSize*len(f.Segments))
	shift := f.Base
	for _, s := range f.sections {
		offset = AlignUp(offset, s.Align)
		s.Size = AlignUp(offset+max(s.Size, uint64(len(s.Data))), s.EndAlign) - offset
		// Stepping the address by a page, rather than padding the file to one, keeps small programs small.
		if f.startsPage(s) {
			shift += f.PageSize
		}
		s.Offset = offset
		if f.Type != elf.ET_REL && s.Flags&elf.SHF_ALLOC != 0 {
			s.Address = offset + shift
		}
		if s.Type != elf.SHT_NOBITS {
			offset += s.Size
		}
	}
	f.headerOffset = AlignUp(offset, 8)
}

// startsPage reports whether s begins a loaded segment other than the first.
func (f *File) startsPage(s *Section) bool {
	for _, segment := range f.Segments {
		if segment.Type == elf.PT_LOAD && segment.First == s {
			return s.Index > 1
		}
	}
	return false
}

// Bytes returns the laid-out file.
func (f *File) Bytes() []byte {
	out := make([]byte, f.headerOffset+uint64(SectionHeaderSize*(len(f.sections)+1)))
	f.putHeader(out)
	for i, segment := range f.Segments {
		f.putSegment(out[HeaderSize+i*segmentHeaderSize:], segment)
	}
	for _, s := range f.sections {
		s.putHeader(out[f.headerOffset+uint64(s.Index)*SectionHeaderSize:])
		if s.Type != elf.SHT_NOBITS {
			place := out[s.Offset : s.Offset+s.Size : s.Offset+s.Size]
			copy(place, s.Data)
			s.Data = place
		}
	}
	return out
}

// Ident is how every file that this package writes begins.
const Ident = elf.ELFMAG + "\x02\x01\x01"

func (f *File) putHeader(b []byte) {
	copy(b, Ident)
	le.PutUint16(b[16:], uint16(f.Type))
	le.PutUint16(b[18:], uint16(f.Machine))
	le.PutUint32(b[20:], uint32(elf.EV_CURRENT))
	le.PutUint64(b[24:], f.Entry)
	le.PutUint64(b[40:], f.headerOffset)
	le.PutUint16(b[52:], HeaderSize)
	if len(f.Segments) > 0 {
		le.PutUint64(b[32:], HeaderSize)
		le.PutUint16(b[54:], segmentHeaderSize)
		le.PutUint16(b[56:], uint16(len(f.Segments)))
	}
	le.PutUint16(b[58:], SectionHeaderSize)
	le.PutUint16(b[60:], uint16(len(f.sections)+1))
	le.PutUint16(b[62:], uint16(f.names.Index))
}

func (f *File) putSegment(b []byte, segment Segment) {
	var offset, address, fileSize, memorySize uint64
	align := uint64(8)
	switch first, last := segment.First, segment.Last; {
	case segment.Type == elf.PT_PHDR:
		offset, address = HeaderSize, f.Base+HeaderSize
		fileSize = uint64(segmentHeaderSize * len(f.Segments))
		memorySize = fileSize
	case first != nil:
		offset, address, align = first.Offset, first.Address, max(first.Align, 1)
		if segment.Type == elf.PT_LOAD {
			align = f.PageSize
			if first.Index == 1 {
				offset, address = 0, f.Base
			}
		}
		memorySize = last.Address + last.Size - address
		fileSize = memorySize
		if last.Type == elf.SHT_NOBITS {
			fileSize -= last.Size
		}
	}
	le.PutUint32(b, uint32(segment.Type))
	le.PutUint32(b[4:], uint32(segment.Flags))
	for i, field := range [...]uint64{offset, address, address, fileSize, memorySize, align} {
		le.PutUint64(b[8+8*i:], field)
	}
}

func (s *Section) putHeader(b []byte) {
	le.PutUint32(b, s.nameOffset)
	le.PutUint32(b[4:], uint32(s.Type))
	le.PutUint64(b[8:], uint64(s.Flags))
	le.PutUint64(b[16:], s.Address)
	le.PutUint64(b[24:], s.Offset)
	le.PutUint64(b[32:], s.Size)
	if s.Link != nil {
		le.PutUint32(b[40:], s.Link.Index)
	}
	le.PutUint32(b[44:], s.Info)
	le.PutUint64(b[48:], max(s.Align, 1))
	le.PutUint64(b[56:], s.EntrySize)
}
