package arm64

import (
	"math/bits"

	"blaise/codegen/mach"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// instruction is a real instruction. Its opcode's shape says which fields count.
type instruction struct {
	op          opcode
	size        uint8
	d, n, m, a  mach.Reg
	mod, amount uint8
	// With a sym, the linker supplies the immediate as reloc says, and imm is the addend.
	reloc obj.RelocKind
	sym   ir.SymID
	imm   int64
}

func log2(size uint8) uint32 { return uint32(bits.TrailingZeros8(size)) }

func number(r mach.Reg) uint32 { return uint32(r & 31) }

// isImmediate reports whether an addition can hold n.
func isImmediate(n int64) bool { return n&^0xFFF == 0 || n&^0xFFF000 == 0 }

// isScaledOffset reports whether an access of a size can hold n in its longer, unsigned form.
func isScaledOffset(n int64, size uint8) bool { return n&^(0xFFF<<log2(size)) == 0 }

func isShortOffset(n int64) bool { return n >= -256 && n < 256 }

func isOffset(n int64, size uint8) bool { return isScaledOffset(n, size) || isShortOffset(n) }

func isPairOffset(n int64, size uint8) bool { return (n+64*int64(size))&^(127<<log2(size)) == 0 }

// bitmask returns the fields for the immediate of a logical instruction, if it is a rotated run of
// ones, repeated.
func bitmask(n int64, size uint8) (fields uint32, ok bool) {
	mask := uint64(n)
	if size == 4 {
		mask = mask<<32 | mask&(1<<32-1)
	}
	rotation := bits.TrailingZeros64(mask & (mask + 1))
	upright := bits.RotateLeft64(mask, -rotation)
	ones := bits.TrailingZeros64(^upright)
	period := ones + bits.LeadingZeros64(upright)
	fields = uint32(period>>6<<22 | -rotation&(period-1)<<16 | (-2*period|(ones-1))&63<<10)
	return fields, mask != 0 && ^mask != 0 && bits.RotateLeft64(mask, period) == mask
}

func isBitmask(n int64, size uint8) bool {
	_, ok := bitmask(n, size)
	return ok
}

// shortFloat returns the eight bits that stand for a float, if it has three bits of exponent and four of fraction.
func shortFloat(value int64, size uint8) (short uint32, ok bool) {
	width, exponentBits := 32, 8
	if size == 8 {
		width, exponentBits = 64, 11
	}
	dropped, half := width-exponentBits-5, int64(1)<<(exponentBits-3)
	high := value >> (dropped + 6) & (2*half - 1)
	short = uint32(value>>(width-1)&1<<7 | value>>dropped&0x7F)
	return short, value&(1<<dropped-1) == 0 && (high == half || high == half-1)
}

func (in *instruction) encode() uint32 {
	info := &opcodes[in.op]
	word, imm, amount, mod := info.bits, uint32(in.imm), uint32(in.amount), uint32(in.mod)
	if in.sym != 0 {
		imm = 0
	}
	d, n, m, width := number(in.d), number(in.n)<<5, number(in.m)<<16, 8*uint32(in.size)
	// An integer instruction says that it has 64 bits in its top bit, and some again lower down.
	long := uint32(in.size >> 3)
	wide, double := long<<31, long<<22
	switch info.shape {
	case shapeBare, shapeCall:
		return word
	case shapeShifted:
		return word | wide | mod<<22 | m | amount<<10 | n | d
	case shapeExtended:
		return word | wide | m | mod<<13 | amount<<10 | n | d
	case shapeImmediate:
		if imm > 0xFFF {
			imm = imm>>12 | 1<<12
		}
		return word | wide | imm<<10 | n | d
	case shapeBitmask:
		fields, _ := bitmask(in.imm, in.size)
		return word | wide | fields | n | d
	case shapeWide:
		return word | wide | amount>>4<<21 | imm<<5 | d
	case shapeExtract:
		return word | wide | double | amount<<16 | (amount+imm-1)<<10 | n | d
	case shapeInsert:
		return word | wide | double | -amount&(width-1)<<16 | (imm-1)<<10 | n | d
	case shapeRotate:
		return word | wide | double | n<<11 | amount<<10 | n | d
	case shapeTwo:
		return word | wide | n | d
	case shapeThree:
		return word | wide | m | n | d
	case shapeFour:
		return word | wide | m | number(in.a)<<10 | n | d
	case shapeChoose:
		return word | wide | m | mod<<12 | n | d
	case shapeExclusive:
		return word | long<<30 | n | d
	case shapeTryStore:
		return word | long<<30 | m | n | d
	case shapeAccess:
		return word | in.accessFields(imm) | n | d
	case shapePair:
		return word | in.pairFields() | n | d
	case shapeJump:
		return word | n
	case shapePage:
		return word | d
	case shapeFloatTwo, shapeFloatLanesTwo:
		return word | double | n | d
	case shapeFloatThree, shapeFloatLanes:
		return word | double | m | n | d
	case shapeFloatChoose:
		return word | double | m | mod<<12 | n | d
	case shapeFloatCompare:
		if in.m == zr {
			m = 8
		}
		return word | double | m | n
	case shapeFloatConst:
		short, _ := shortFloat(in.imm, in.size)
		return word | double | short<<13 | d
	case shapeFloatResize:
		return word | (long^1)<<22 | long<<15 | n | d
	case shapeConvert:
		return word | amount>>3<<31 | double | n | d
	case shapeLanes:
		return word | log2(in.size)<<22 | m | n | d
	case shapeLanesLeft:
		return word | (width+amount)<<16 | n | d
	case shapeLanesRight:
		return word | (2*width-amount)<<16 | n | d
	case shapeWiden:
		return word | amount<<30 | width<<16 | n | d
	case shapeSplatByte:
		return word | imm>>5<<16 | imm&31<<5 | d
	case shapeFromLane:
		word |= long << 30
	}
	return word | (2*amount+1)*uint32(in.size)<<16 | n | d
}

const vectorAccess = 1 << 26

func (in *instruction) accessFields(offset uint32) uint32 {
	scale := log2(in.size)
	fields := scale<<30 | scale>>2<<23
	if in.d.IsFloat() {
		fields |= vectorAccess
	}
	switch {
	case in.mod == preIndexed:
		return fields | offset&0x1FF<<12 | 0xC00
	case in.mod == postIndexed:
		return fields | offset&0x1FF<<12 | 0x400
	case in.mod != atOffset:
		return fields | 1<<21 | number(in.m)<<16 | uint32(in.mod)<<13 | uint32(min(in.amount, 1))<<12 | 0x800
	case isScaledOffset(int64(offset), in.size):
		return fields | 1<<24 | offset>>scale<<10
	}
	return fields | offset&0x1FF<<12
}

func (in *instruction) pairFields() uint32 {
	scale := log2(in.size)
	fields := (scale - 2) << 31
	if in.d.IsFloat() {
		fields = (scale-2)<<30 | vectorAccess
	}
	indexing := [...]uint32{postIndexed: 1, atOffset: 2, preIndexed: 3}[in.mod]
	return fields | indexing<<23 | uint32(in.imm>>scale)&0x7F<<15 | number(in.a)<<10
}
