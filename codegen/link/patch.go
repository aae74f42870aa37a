package link

import (
	"errors"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// fixup is a relocation with its target found.
type fixup struct {
	kind obj.RelocKind
	// from is the symbol that is patched, and offset the place within its area.
	from, target ref
	offset       uint64
	addend       int64
	place        []byte
}

// fill copies the symbols into their areas and patches them. It offers each relocation that needs
// an address to leave, which reports whether it has left it to the loader or a later linker.
func (l *layout) fill(leave func(fixup) bool) error {
	for _, r := range l.placed {
		n := &l.nodes[r]
		if n.area == zeroArea {
			continue
		}
		contents := l.areas[n.area].Data[n.offset:]
		copy(contents, n.Data)
		for i := range n.Relocs {
			reloc := &n.Relocs[i]
			f := fixup{kind: reloc.Kind, from: r, offset: n.offset + uint64(reloc.Offset), addend: reloc.Addend, place: contents[reloc.Offset:]}
			if !f.kind.HasTarget() {
				l.patchForThreads(f)
				continue
			}
			f.target = l.target(r, reloc)
			if l.veneers != nil && f.kind == obj.ARM64Call26 {
				if veneer := l.veneers[veneerKey{n.island, f.target, f.addend}]; veneer != 0 {
					f.target, f.addend = veneer, 0
				}
			}
			if isThreadOffset(f.kind) != (l.nodes[f.target].Kind == ir.ThreadLocal) {
				l.fault("%s and its user %s disagree on whether it is a thread variable", l.nodes[f.target].Name, n.Name)
			} else if leave == nil || isThreadOffset(f.kind) || !leave(f) {
				l.patch(f)
			}
		}
	}
	return errors.Join(l.faults...)
}

func isThreadOffset(kind obj.RelocKind) bool {
	return kind == obj.X86ThreadOffset32 || kind == obj.ARM64ThreadOffsetHigh16 || kind == obj.ARM64ThreadOffsetLow16
}

const (
	x86Lock     = 0xf0
	arm64Branch = 0x14000000
)

func (l *layout) patchForThreads(f fixup) {
	switch {
	case !l.threaded:
	case f.kind == obj.X86LockPrefix:
		f.place[0] = x86Lock
	default:
		le.PutUint32(f.place, arm64Branch)
		setBits(f.place, 0, 26, f.addend>>2)
	}
}

func (l *layout) patch(f fixup) {
	value := int64(l.address(f.target)) + f.addend
	here := int64(l.areas[l.nodes[f.from].area].Address + f.offset)
	inReach := true
	switch f.kind {
	case obj.Absolute64:
		le.PutUint64(f.place, uint64(value))
	case obj.Absolute32, obj.X86ThreadOffset32:
		le.PutUint32(f.place, uint32(value))
	case obj.X86Relative32, obj.X86Call32, obj.X86GOT32:
		inReach = fits(value-here, 32)
		le.PutUint32(f.place, uint32(value-here))
	case obj.ARM64Call26:
		inReach = fits(value-here, 28)
		setBits(f.place, 0, 26, (value-here)>>2)
	case obj.ARM64Page21, obj.ARM64GOTPage21:
		pages := value>>12 - here>>12
		inReach = fits(pages, 21)
		setBits(f.place, 29, 2, pages)
		setBits(f.place, 5, 19, pages>>2)
	case obj.ARM64Low12, obj.ARM64GOTLow12:
		scale, _ := arm64Scale(f.place)
		if value&(1<<scale-1) != 0 {
			l.fault("%s is not aligned as %s expects", l.nodes[f.target].Name, l.nodes[f.from].Name)
		}
		setBits(f.place, 10, 12, value&0xfff>>scale)
	case obj.ARM64ThreadOffsetHigh16:
		setBits(f.place, 5, 16, value>>16)
	case obj.ARM64ThreadOffsetLow16:
		setBits(f.place, 5, 16, value)
	}
	if !inReach {
		l.fault("%s is too far from its user %s: code and static data are limited to 2 GiB", l.nodes[f.target].Name, l.nodes[f.from].Name)
	}
}

func fits(value int64, bits uint) bool { return value<<(64-bits)>>(64-bits) == value }

// setBits replaces a field of an ARM64 instruction.
func setBits(instruction []byte, shift, width uint, value int64) {
	mask := uint32(1<<width-1) << shift
	le.PutUint32(instruction, le.Uint32(instruction)&^mask|uint32(value)<<shift&mask)
}

// arm64Scale returns the power of two by which an instruction multiplies its 12-bit immediate, and
// whether it is a load or store rather than an ADD.
func arm64Scale(instruction []byte) (scale uint, isAccess bool) {
	const (
		accessMask, access = 0x3b000000, 0x39000000
		quadword           = 0x04800000
	)
	switch word := le.Uint32(instruction); {
	case word&accessMask != access:
		return 0, false
	case word&quadword == quadword:
		return 4, true
	default:
		return uint(word >> 30), true
	}
}
