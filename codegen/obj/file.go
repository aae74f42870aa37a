package obj

import (
	"bytes"
	stdelf "debug/elf"
	"errors"
	"fmt"

	"blaise/codegen/elf"
)

// The ways in which reading an object fails.
var (
	ErrNotObject = errors.New("not a Blaise object")
	ErrDamaged   = errors.New("the object is damaged")
	ErrNoSection = errors.New("the object has no such section")
)

// File is an object whose headers have been checked. A section is checked when it is read, so
// that an importer pays only for the interface. debug/elf would copy and decode far more.
type File struct {
	Arch          Arch
	data, headers []byte
}

// Open checks an object's headers. The File keeps data, which must not change.
func Open(data []byte) (*File, error) {
	f, err := parseHeaders(data)
	if err != nil {
		return nil, err
	}
	if version := le.Uint32(f.contents(checksSection)); version != formatVersion {
		return nil, fmt.Errorf("the object has format %d, and this compiler reads format %d", version, formatVersion)
	}
	if f.recordedChecksum(checksSection) != f.headersChecksum() {
		return nil, ErrDamaged
	}
	return f, nil
}

// parseHeaders makes sure that every section lies within data.
func parseHeaders(data []byte) (*File, error) {
	if len(data) < elf.HeaderSize || !bytes.HasPrefix(data, []byte(elf.Ident)) || stdelf.Type(le.Uint16(data[16:])) != stdelf.ET_REL {
		return nil, ErrNotObject
	}
	f := &File{data: data}
	switch stdelf.Machine(le.Uint16(data[18:])) {
	case X86.Machine():
	case ARM64.Machine():
		f.Arch = ARM64
	default:
		return nil, ErrNotObject
	}
	start, count := le.Uint64(data[40:]), uint64(le.Uint16(data[60:]))
	if !within(start, count*elf.SectionHeaderSize, data) {
		return nil, ErrDamaged
	}
	f.headers = data[start : start+count*elf.SectionHeaderSize]
	for index := range f.sectionCount() {
		if offset, size := f.extent(index); !within(offset, size, data[:start]) {
			return nil, ErrDamaged
		}
	}
	if count <= fixedSectionCount || !f.isNamed(checksSection, checksName) {
		return nil, ErrNotObject
	}
	if len(f.contents(checksSection)) != 4*f.sectionCount() {
		return nil, ErrDamaged
	}
	return f, nil
}

func within(offset, size uint64, data []byte) bool {
	return offset <= uint64(len(data)) && size <= uint64(len(data))-offset
}

func (f *File) sectionCount() int { return len(f.headers) / elf.SectionHeaderSize }

func (f *File) extent(index int) (offset, size uint64) {
	header := f.headers[index*elf.SectionHeaderSize:]
	if stdelf.SectionType(le.Uint32(header[4:])) == stdelf.SHT_NOBITS {
		return 0, 0
	}
	return le.Uint64(header[24:]), le.Uint64(header[32:])
}

func (f *File) contents(index int) []byte {
	offset, size := f.extent(index)
	return f.data[offset : offset+size : offset+size]
}

func (f *File) isNamed(index int, name string) bool {
	names := f.contents(f.sectionCount() - 1)
	offset := uint64(le.Uint32(f.headers[index*elf.SectionHeaderSize:]))
	size := uint64(len(name))
	return within(offset, size+1, names) && string(names[offset:offset+size]) == name && names[offset+size] == 0
}

func (f *File) headersChecksum() uint32 { return headersChecksum(f.data[:elf.HeaderSize], f.headers) }

func (f *File) recordedChecksum(index int) uint32 {
	return le.Uint32(f.contents(checksSection)[4*index:])
}

// verify checks the sections from first up to end.
func (f *File) verify(first, end int) error {
	for index := first; index < end; index++ {
		if checksum(f.contents(index)) != f.recordedChecksum(index) {
			return ErrDamaged
		}
	}
	return nil
}

// Verify checks every section.
func (f *File) Verify() error { return f.verify(checksSection+1, f.sectionCount()) }

// Section returns one of Contents.Sections, as a part of the object's own bytes.
func (f *File) Section(name string) ([]byte, error) {
	names := f.sectionCount() - 1
	if err := f.verify(names, names+1); err != nil {
		return nil, err
	}
	for index := fixedSectionCount; index < names; index++ {
		if f.isNamed(index, name) {
			if err := f.verify(index, index+1); err != nil {
				return nil, err
			}
			return f.contents(index), nil
		}
	}
	return nil, fmt.Errorf("%w: %s", ErrNoSection, name)
}
