package arm64

import (
	"fmt"

	"blaise/codegen/mach"
	"blaise/codegen/native"
)

// relative is an instruction that names a label of its routine, with zeros for the distance. Each
// has a long form for the routines that are too large for it.
type relative uint32

const (
	jump       relative = 0x14000000
	localCall  relative = 0x94000000
	jumpOnCond relative = 0x54000000
	jumpOnZero relative = 0x34000000
	jumpOnBit  relative = 0x36000000
	// nonZero turns the last two into their opposites.
	nonZero relative = 1 << 24

	labelAddress relative = 0x10000000
	loadDouble   relative = 0x5C000000
	loadVector   relative = 0x9C000000
)

func jumpIf(cc condition) relative { return jumpOnCond | relative(cc) }

func jumpIfZero(r mach.Reg, size uint8) relative {
	return jumpOnZero | relative(size>>3)<<31 | relative(number(r))
}

func jumpIfClear(r mach.Reg, bit int) relative {
	return jumpOnBit | relative(bit>>5<<31|bit&31<<19) | relative(number(r))
}

// into completes labelAddress, loadDouble or loadVector.
func (r relative) into(dst mach.Reg) relative { return r | relative(number(dst)) }

// kind returns the constant that r was made from.
func (r relative) kind() relative {
	if kind := r & 0x7E000000; kind == jumpOnZero || kind == jumpOnBit {
		return kind
	}
	return r & 0xFF000000
}

func (r relative) isConditional() bool {
	return r.kind() == jumpOnCond || r.kind() == jumpOnZero || r.kind() == jumpOnBit
}

func (r relative) negated() relative {
	if r.kind() == jumpOnCond {
		return r ^ 1
	}
	return r ^ nonZero
}

// reach returns the bound on the distance in bytes, either way.
func (r relative) reach() int32 {
	switch r.kind() {
	case jump, localCall:
		return 1 << 27
	case jumpOnBit:
		return 1 << 15
	}
	return 1 << 20
}

// by encodes r with a distance, which like every label's is whole words.
func (r relative) by(distance int32) uint32 {
	field := uint32(distance&(2*r.reach()-1)) / wordSize
	if r == jump || r == localCall {
		return uint32(r) | field
	}
	return uint32(r) | field<<5
}

// at returns what r does to its label's address, when that is base plus index.
func (r relative) at(base, index mach.Reg) instruction {
	in := instruction{op: opLDR, size: 8, d: v0 + mach.Reg(r&31), n: base, m: index, mod: sxtw}
	switch r.kind() {
	case labelAddress:
		in.op, in.d = opADDx, mach.Reg(r&31)
	case loadVector:
		in.size = 16
	}
	return in
}

// refer writes r, for a label. The long form of a load or an address destroys both scratch registers.
func (a *assembler) refer(r relative, to native.Label) {
	branch := native.Branch{To: to, Code: uint32(r), Reach: r.reach() - wordSize, Short: wordSize, Long: 4 * wordSize}
	if r == jump || r == localCall {
		branch.Long = wordSize
	} else if r.isConditional() {
		branch.Long = 2 * wordSize
	}
	a.canMerge = false
	if l := a.out.Listing; l != nil {
		r.list(l, l.Label(to))
	}
	a.out.Branch(branch)
}

func (*assembler) EncodeBranch(code []byte, branch native.Branch, distance int32) {
	r := relative(branch.Code)
	if distance < wordSize-jump.reach() || distance >= jump.reach() {
		panic(fmt.Sprintf("arm64: a routine has more than %d MiB of code", jump.reach()>>20))
	}
	switch {
	case len(code) == wordSize:
		le.PutUint32(code, r.by(distance))
	case r.isConditional():
		le.PutUint32(code, r.negated().by(2*wordSize))
		le.PutUint32(code[wordSize:], jump.by(distance-wordSize))
	default:
		le.PutUint32(code, labelAddress.into(scratch).by(0))
		for i, in := range [...]instruction{
			{op: opMOVZ, size: 4, d: scratch2, imm: int64(uint16(distance))},
			{op: opMOVK, size: 4, d: scratch2, imm: int64(uint16(distance >> 16)), amount: 16},
			r.at(scratch, scratch2),
		} {
			le.PutUint32(code[(i+1)*wordSize:], in.encode())
		}
	}
}

// list writes r as text, in the form that encoding chose for it.
func (r relative) list(l *native.Listing, label string) {
	switch {
	case !l.NextBranchIsLong():
		l.Instruction(r.text(label))
	case r.isConditional():
		l.Instruction(r.negated().text(". + 8"))
		l.Instruction(jump.text(label))
	default:
		l.Instruction(fmt.Sprintf("adrp x%d, %s", scratch, label))
		l.Instruction(fmt.Sprintf("add x%d, x%[1]d, :lo12:%s", scratch, label))
		last := r.at(scratch, zr)
		l.Instruction(last.text(l))
	}
}

func (r relative) text(label string) string {
	size, not := uint8(4<<(r>>31)), ""
	if r&nonZero != 0 {
		not = "n"
	}
	switch reg := mach.Reg(r & 31); r.kind() {
	case jump:
		return "b " + label
	case localCall:
		return "bl " + label
	case jumpOnCond:
		return fmt.Sprintf("b.%s %s", conditionNames[reg], label)
	case jumpOnZero:
		return fmt.Sprintf("cb%sz %s, %s", not, regName(reg, size), label)
	case jumpOnBit:
		return fmt.Sprintf("tb%sz %s, #%d, %s", not, regName(reg, size), r>>31<<5|r>>19&31, label)
	case labelAddress:
		return fmt.Sprintf("adr %s, %s", regName(reg, 8), label)
	default:
		return fmt.Sprintf("ldr %s, %s", regName(v0+reg, r.at(zr, zr).size), label)
	}
}
