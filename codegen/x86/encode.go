package x86

import (
	"encoding/binary"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// shape is a family of instructions that take the same operands and are encoded alike.
type shape uint8

// Operands are in Intel's order, the destination first. r is an integer register, x a vector
// register, m memory and i an immediate.
const (
	shapeBare         shape = iota
	shapeReturn             // nothing, or i
	shapeString             // sized, with no operands
	shapeArithmetic         // r/m, r/i or r, m
	shapeMove               // the same, and r, 64-bit i
	shapeTest               // r/m, r/i
	shapeExchange           // r/m, r either way round
	shapeAddress            // r, m
	shapeUnary              // r/m
	shapeMultiply           // r/m or r, r/m or r, r/m, i
	shapeShift              // r/m, cl/i
	shapeDoubleShift        // r/m, r, cl/i
	shapeExtend             // r, narrower r/m
	shapeToRegister         // r, r/m
	shapeFromRegister       // r/m, r
	shapeBitTest            // r/m, r/i
	shapeByteSwap           // r
	shapeStack              // r/m, or i to push
	shapeTransfer           // a symbol, or r/m
	shapeSet                // byte r/m
	shapeMemoryOnly         // m
	shapeRegisterOnly       // r
	shapeChecksum           // r, r/m of any size
	shapeVector             // x, x/m
	shapeVectorMove         // x, x/m or m, x
	shapeVectorHalf         // x, m or m, x
	shapeVectorPair         // x, x
	shapeVectorImm          // x, x/m, i
	shapeVectorShift        // x, x/m/i
	shapeTransport          // x, r/m or r/m, x
	shapeFromInteger        // x, r/m
	shapeToInteger          // r, x/m
	shapeMask               // r, x
	shapeInsertWord         // x, r/m, i
	shapeExtractWord        // r, x, i
)

// Prefixes that are statements of their own.
const (
	prefixLock    = 0xF0
	prefixRepeat  = 0xF3
	prefixRepeatN = 0xF2
	// prefixIdle has no effect in 64-bit code. The linker makes it prefixLock where threads can run.
	prefixIdle = 0x3E
)

// assembler writes real instructions. Their size is that of the integer operand, or 0 if they have none.
type assembler struct {
	out *native.Buffer
	// listedPrefix waits for the rest of its line.
	listedPrefix string
	// flags says what the condition flags show. Every instruction clears it, so no label may follow
	// one that sets it again, but for a block's.
	flags flags
}

// flags is a test, or if op is opNone arithmetic that left its result in a.
type flags struct {
	op   opcode
	size uint8
	a, b operand
}

// The parts of a REX prefix. rexAny alone selects the low bytes of rsp, rbp, rsi and rdi.
const (
	rexAny = 0x40
	rexW   = 0x48
	rexR   = 0x44
	rexX   = 0x42
	rexB   = 0x41
)

func byteRex(o operand, size uint8) uint8 {
	if size == 1 && o.isReg() && o.reg() >= rsp && o.reg() <= r15 {
		return rexAny
	}
	return 0
}

// wide is the opcode bit that tells a byte instruction from the others.
func wide(size uint8) uint32 {
	if size == 1 {
		return 0
	}
	return 1
}

func (a *assembler) op0(op opcode, size uint8)              { a.op3(op, size, none, none, none) }
func (a *assembler) op1(op opcode, size uint8, dst operand) { a.op3(op, size, dst, none, none) }
func (a *assembler) op2(op opcode, size uint8, dst, src operand) {
	a.op3(op, size, dst, src, none)
}

func (a *assembler) op3(op opcode, size uint8, dst, src, last operand) {
	if a.flags = (flags{}); a.out.Listing != nil {
		a.list(op, size, dst, src, last)
		return
	}
	info := &opcodes[op]
	if info.shape >= shapeVector {
		a.encodeVector(op, size, dst, src, last)
		return
	}
	h := head{code: info.code, prefix: info.prefix, size: size, rex: byteRex(dst, size) | byteRex(src, size)}
	digit := mach.Reg(info.digit)
	switch info.shape {
	case shapeBare:
		a.head(h)
	case shapeReturn:
		if dst == none {
			a.head(h)
		} else {
			a.head(h.with(0xC2))
			a.immediate(2, dst.value)
		}
	case shapeString:
		a.head(h.with(info.code | wide(size)))
	case shapeArithmetic, shapeMove, shapeTest, shapeExchange, shapeFromRegister:
		switch h.code |= wide(size); {
		case src.isImm():
			a.encodeWithImm(info, h, dst, src.value)
		case op == opXCHG && size > 1 && src.isReg() && dst.isReg() && min(src.reg(), dst.reg()) == rax && src != dst:
			a.headWithReg(h.with(0x90), max(src.reg(), dst.reg()))
		case src.isReg():
			a.modRM(h, src.reg(), dst, 0)
		case info.shape <= shapeMove:
			a.modRM(h.with(h.code|2), dst.reg(), src, 0)
		default:
			a.modRM(h, dst.reg(), src, 0)
		}
	case shapeAddress, shapeToRegister:
		a.modRM(h, dst.reg(), src, 0)
	case shapeExtend:
		h.rex = byteRex(src, info.sourceSize)
		a.modRM(h, dst.reg(), src, 0)
	case shapeUnary:
		a.modRM(h.with(info.code|wide(size)), digit, dst, 0)
	case shapeMultiply:
		switch {
		case src == none:
			a.modRM(h.with(0xF6|wide(size)), 5, dst, 0)
		case last == none:
			a.modRM(h, dst.reg(), src, 0)
		case fitsInt8(last.value):
			a.modRMImm(h.with(0x6B), dst.reg(), src, 1, last.value)
		default:
			a.modRMImm(h.with(0x69), dst.reg(), src, min(size, 4), last.value)
		}
	case shapeShift:
		switch {
		case src.isReg():
			a.modRM(h.with(0xD2|wide(size)), digit, dst, 0)
		case src.value == 1:
			a.modRM(h.with(0xD0|wide(size)), digit, dst, 0)
		default:
			a.modRMImm(h.with(0xC0|wide(size)), digit, dst, 1, src.value)
		}
	case shapeDoubleShift:
		if last.isReg() {
			a.modRM(h.with(info.code+1), src.reg(), dst, 0)
		} else {
			a.modRMImm(h, src.reg(), dst, 1, last.value)
		}
	case shapeBitTest:
		if src.isReg() {
			a.modRM(h, src.reg(), dst, 0)
		} else {
			a.modRMImm(h.with(0x0FBA), digit, dst, 1, src.value)
		}
	case shapeByteSwap:
		a.headWithReg(h, dst.reg())
	case shapeStack:
		a.encodeStack(op, dst)
	case shapeTransfer:
		if h.size = 0; dst.isReg() || dst.isMemory() {
			a.modRM(h.with(0xFF), digit, dst, 0)
		} else {
			a.head(h)
			a.relative(dst, dst.value-4)
		}
	case shapeSet, shapeMemoryOnly, shapeRegisterOnly:
		a.modRM(h, digit, dst, 0)
	case shapeChecksum:
		h.rex = byteRex(src, size)
		a.modRM(h.with(info.code|wide(size)), dst.reg(), src, 0)
	}
}

func (a *assembler) encodeWithImm(info *opcodeInfo, h head, dst operand, value int64) {
	width, w := min(h.size, 4), wide(h.size)
	switch {
	case info.shape == shapeMove && dst.isReg() && (h.size < 8 || !fitsInt32(value)):
		a.headWithReg(h.with(0xB0|w<<3), dst.reg())
		a.immediate(h.size, value)
	case info.shape == shapeMove:
		a.modRMImm(h.with(0xC6|w), 0, dst, width, value)
	case info.shape == shapeTest && dst == reg(rax):
		a.head(h.with(0xA8 | w))
		a.immediate(width, value)
	case info.shape == shapeTest:
		a.modRMImm(h.with(0xF6|w), 0, dst, width, value)
	case h.size > 1 && fitsInt8(value):
		a.modRMImm(h.with(0x83), mach.Reg(info.digit), dst, 1, value)
	case dst == reg(rax):
		a.head(h.with(h.code | 4))
		a.immediate(width, value)
	default:
		a.modRMImm(h.with(0x80|w), mach.Reg(info.digit), dst, width, value)
	}
}

func (a *assembler) encodeStack(op opcode, o operand) {
	switch {
	case o.isReg():
		a.headWithReg(head{code: opcodes[op].code}, o.reg())
	case op == opPOP:
		a.modRM(head{code: 0x8F}, 0, o, 0)
	case o.isMemory():
		a.modRM(head{code: 0xFF}, 6, o, 0)
	case fitsInt8(o.value):
		a.head(head{code: 0x6A})
		a.immediate(1, o.value)
	default:
		a.head(head{code: 0x68})
		a.immediate(4, o.value)
	}
}

func (a *assembler) encodeVector(op opcode, size uint8, dst, src, last operand) {
	info := &opcodes[op]
	h := head{code: info.code, prefix: info.prefix}
	if size == 8 && info.shape >= shapeTransport && info.shape <= shapeToInteger {
		h.size = 8
	}
	switch {
	case op == opMOVQ && dst.isVector() && (src.isVector() || src.isMemory()):
		a.modRM(head{code: 0x0F7E, prefix: 0xF3}, dst.reg(), src, 0)
	case op == opMOVQ && dst.isMemory():
		a.modRM(head{code: 0x0FD6, prefix: 0x66}, src.reg(), dst, 0)
	case src.isImm():
		a.modRMImm(h.with(info.other), mach.Reg(info.digit), dst, 1, src.value)
	case dst.isMemory(), info.shape == shapeTransport && !dst.isVector():
		a.modRM(h.with(info.other), src.reg(), dst, 0)
	case last.isImm():
		a.modRMImm(h, dst.reg(), src, 1, last.value)
	default:
		a.modRM(h, dst.reg(), src, 0)
	}
}

// head is an instruction up to the end of its opcode.
type head struct {
	code              uint32
	prefix, size, rex uint8
}

func (h head) with(code uint32) head { h.code = code; return h }

func (a *assembler) head(h head) { a.out.Bytes = appendHead(a.out.Bytes, h) }

func appendHead(code []byte, h head) []byte {
	switch h.size {
	case 2:
		code = append(code, 0x66)
	case 8:
		h.rex |= rexW
	}
	if h.prefix != 0 {
		code = append(code, h.prefix)
	}
	if h.rex != 0 {
		code = append(code, h.rex)
	}
	if h.code > 0xFF {
		if h.code > 0xFFFF {
			code = append(code, byte(h.code>>16))
		}
		code = append(code, byte(h.code>>8))
	}
	return append(code, byte(h.code))
}

// rexFor returns bit if r is one of the upper eight registers of its kind.
func rexFor(r mach.Reg, bit uint8) uint8 {
	if r&8 != 0 && r != mach.NoReg {
		return bit
	}
	return 0
}

func (a *assembler) headWithReg(h head, r mach.Reg) {
	h.rex |= rexFor(r, rexB)
	a.head(h.with(h.code + uint32(r&7)))
}

func (a *assembler) modRMImm(h head, r mach.Reg, rm operand, width uint8, value int64) {
	a.modRM(h, r, rm, width)
	a.immediate(width, value)
}

// modRM writes an instruction as far as its immediate, which has immWidth bytes.
func (a *assembler) modRM(h head, r mach.Reg, rm operand, immWidth uint8) {
	const direct, withDisp8, withDisp32, hasSIB, noBase = 0xC0, 0x40, 0x80, 4, 5
	out, base, index, field := a.out, rm.reg(), rm.index(), byte(r&7)<<3
	h.rex |= rexFor(r, rexR) | rexFor(index, rexX) | rexFor(base, rexB)
	code := appendHead(out.Bytes, h)
	if rm.isReg() {
		out.Bytes = append(code, direct|field|byte(base&7))
		return
	}
	if rm.kind() >= kindSymbol {
		out.Bytes = append(code, field|noBase)
		a.relative(rm, rm.value-4-int64(immWidth))
		return
	}
	mode := byte(withDisp32)
	switch {
	case base == mach.NoReg:
		mode, base = 0, noBase
		field |= hasSIB
	case rm.kind() == kindThreadVar:
	case rm.value == 0 && base&7 != noBase:
		mode = 0
	case fitsInt8(rm.value):
		mode = withDisp8
	}
	if index != mach.NoReg {
		code = append(code, mode|field|hasSIB, rm.scale()<<6|byte(index&7)<<3|byte(base&7))
	} else if base&7 == hasSIB || field&hasSIB != 0 {
		code = append(code, mode|field|hasSIB, hasSIB<<3|byte(base&7))
	} else {
		code = append(code, mode|field|byte(base&7))
	}
	switch out.Bytes = code; {
	case rm.kind() == kindThreadVar:
		out.Reloc(obj.X86ThreadOffset32, ir.SymID(rm.ref), rm.value)
		a.immediate(4, 0)
	case mode == withDisp8:
		out.Bytes = append(code, byte(rm.value))
	case mode == withDisp32 || rm.reg() == mach.NoReg:
		a.immediate(4, rm.value)
	}
}

// relative writes a displacement from the instruction pointer.
func (a *assembler) relative(o operand, addend int64) {
	switch o.kind() {
	case kindLabel, kindLocal:
		a.out.Refer(native.Distance32, native.Label(o.ref), native.NoLabel)
		a.immediate(4, addend)
		return
	case kindTarget:
		a.out.Reloc(obj.X86Call32, ir.SymID(o.ref), addend)
	case kindGOT:
		a.out.Reloc(obj.X86GOT32, ir.SymID(o.ref), addend)
	default:
		a.out.Reloc(obj.X86Relative32, ir.SymID(o.ref), addend)
	}
	a.immediate(4, 0)
}

func (a *assembler) immediate(width uint8, value int64) {
	code := binary.LittleEndian.AppendUint64(a.out.Bytes, uint64(value))
	a.out.Bytes = code[:len(code)-8+int(width)]
}

func (a *assembler) prefix(prefix byte) {
	if l := a.out.Listing; l != nil {
		if prefix != prefixIdle || l.Whole.Threaded {
			a.listedPrefix = prefixNames[prefix]
		}
		return
	}
	if prefix == prefixIdle {
		a.out.Reloc(obj.X86LockPrefix, 0, 0)
	}
	a.out.Bytes = append(a.out.Bytes, prefix)
}

func (a *assembler) jumpIf(cc condition, to native.Label) {
	if l := a.out.Listing; l != nil {
		l.Instruction(jumpName(cc) + " " + l.Label(to))
		return
	}
	branch := native.Branch{To: to, Code: uint32(cc), Reach: 128, Short: 2, Long: 6}
	if cc == always {
		branch.Long = 5
	} else if cc > always {
		branch.Long = branch.Short
	}
	a.out.Branch(branch)
}

func (a *assembler) EncodeBranch(code []byte, branch native.Branch, distance int32) {
	distance -= int32(len(code))
	switch cc := condition(branch.Code); {
	case len(code) == 2 && cc >= always:
		code[0], code[1] = [...]byte{always: 0xEB, ccLoop: 0xE2, ccRCXZero: 0xE3}[cc], byte(distance)
	case len(code) == 2:
		code[0], code[1] = 0x70+byte(cc), byte(distance)
	case cc == always:
		binary.LittleEndian.AppendUint32(append(code[:0], 0xE9), uint32(distance))
	default:
		binary.LittleEndian.AppendUint32(append(code[:0], 0x0F, 0x80+byte(cc)), uint32(distance))
	}
}

func (a *assembler) EncodeReference(code []byte, _ uint8, distance int32) {
	binary.LittleEndian.PutUint32(code, binary.LittleEndian.Uint32(code)+uint32(distance))
}

// nops are the recommended idle instructions, by length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
	"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00", "\x66\x0F\x1F\x84\x00\x00\x00\x00\x00",
	"\x66\x2E\x0F\x1F\x84\x00\x00\x00\x00\x00", "\x66\x66\x2E\x0F\x1F\x84\x00\x00\x00\x00\x00",
}

func (a *assembler) Pad(code []byte) {
	const mostNops = 3
	if len(code) > mostNops*(len(nops)-1) {
		code[0], code[1] = 0xEB, byte(len(code)-2)
		code = code[2:]
	}
	for len(code) > 0 {
		code = code[copy(code, nops[min(len(code), len(nops)-1)]):]
	}
}
