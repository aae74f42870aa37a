package x86

import (
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// operand is an operand of a real instruction. Its few fields let Go keep it in registers.
type operand struct {
	// shape packs the kind, register or base, index and the logarithm of the scale, a byte each.
	shape uint32
	// ref is the symbol or label that the kind calls for.
	ref int32
	// value is the immediate or displacement.
	value int64
}

type operandKind uint8

const (
	kindNone operandKind = iota
	kindReg
	kindImm
	kindTarget    // of a call or jump: symbol ref
	kindLocal     // the same: label ref + value
	kindMemory    // base + index*scale + value, where either register may be mach.NoReg
	kindThreadVar // the same, plus the offset of thread variable ref
	kindSymbol    // symbol ref + value, relative to the instruction pointer
	kindGOT       // the cell that holds the address of symbol ref
	kindLabel     // label ref + value, relative to the instruction pointer
)

var none operand

func (o operand) kind() operandKind { return operandKind(o.shape) }
func (o operand) reg() mach.Reg     { return mach.Reg(o.shape >> 8) }
func (o operand) index() mach.Reg   { return mach.Reg(o.shape >> 16) }
func (o operand) scale() uint8      { return uint8(o.shape >> 24) }
func (o operand) isReg() bool       { return o.kind() == kindReg }
func (o operand) isImm() bool       { return o.kind() == kindImm }
func (o operand) isMemory() bool    { return o.kind() >= kindMemory }
func (o operand) isVector() bool    { return o.isReg() && o.reg().IsFloat() }

// mentions reports whether o is r, or an address that depends on it.
func (o operand) mentions(r operand) bool {
	return o == r || o.isMemory() && (o.reg() == r.reg() || o.index() == r.reg())
}

func (o operand) plus(offset int64) operand { return operand{o.shape, o.ref, o.value + offset} }

func shapeOf(kind operandKind, base, index mach.Reg, scale uint8) uint32 {
	return uint32(kind) | uint32(base)<<8 | uint32(index)<<16 | uint32(scale)<<24
}

func reg(r mach.Reg) operand { return operand{shape: shapeOf(kindReg, r, 0, 0)} }

func imm(n int64) operand { return operand{shape: uint32(kindImm), value: n} }

func at(base mach.Reg, disp int32) operand { return indexed(base, mach.NoReg, 0, disp) }

func indexed(base, index mach.Reg, scale uint8, disp int32) operand {
	return operand{shape: shapeOf(kindMemory, base, index, scale), value: int64(disp)}
}

func symbolic(kind operandKind, sym ir.SymID, disp int32) operand {
	return operand{shapeOf(kind, mach.NoReg, mach.NoReg, 0), int32(sym), int64(disp)}
}

func atLabel(label native.Label) operand { return symbolic(kindLabel, ir.SymID(label), 0) }

func fitsInt8(n int64) bool { return n == int64(int8(n)) }

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// condition is a condition code, as instructions encode it. Flipping the low bit negates one.
type condition uint8

const (
	ccO condition = iota
	ccNO
	ccB
	ccAE
	ccE
	ccNE
	ccBE
	ccA
	ccS
	ccNS
	ccP
	ccNP
	ccL
	ccGE
	ccLE
	ccG
	// These two need the parity flag as well, so no one instruction tests them.
	ccFloatE
	ccFloatNE
	always
	// Only assembler routines have these two jumps, which test rcx.
	ccLoop
	ccRCXZero
)

var conditionNames = [...]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"}

func jumpName(cc condition) string {
	if int(cc) < len(conditionNames) {
		return "j" + conditionNames[cc]
	}
	return [...]string{always: "jmp", ccLoop: "loop", ccRCXZero: "jrcxz"}[cc]
}

func (c condition) negated() condition { return c ^ 1 }

// swapped returns the condition for the same comparison with its operands exchanged.
func (c condition) swapped() condition {
	switch c {
	case ccB, ccAE, ccBE, ccA:
		return ccB + ccA - c
	case ccL, ccGE, ccLE, ccG:
		return ccL + ccG - c
	}
	return c
}

func (c condition) unsigned() condition {
	switch c {
	case ccL, ccGE:
		return c - ccL + ccB
	case ccLE, ccG:
		return c - ccLE + ccBE
	}
	return c
}
