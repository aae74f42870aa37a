package x86

import (
	"fmt"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// syntax is an assembler's way of writing a program.
type syntax struct {
	native.Syntax
	instruction func(l *native.Listing, in *instruction) string
}

var syntaxes = []*syntax{&gas, &nasm, &fasm}

func (target) Syntaxes() (list []*native.Syntax) {
	for _, s := range syntaxes {
		list = append(list, &s.Syntax)
	}
	return list
}

// instruction is a real instruction, on its way to a listing.
type instruction struct {
	*opcodeInfo
	size uint8
	// operands are in Intel's order, and hold no thread variable.
	operands []operand
}

var prefixNames = map[byte]string{prefixLock: "lock ", prefixIdle: "lock ", prefixRepeat: "rep ", prefixRepeatN: "repne "}

func (a *assembler) list(op opcode, size uint8, operands ...operand) {
	l, in := a.out.Listing, instruction{opcodeInfo: &opcodes[op], size: size}
	for _, o := range operands {
		if o.kind() == kindThreadVar {
			o = indexed(o.reg(), o.index(), o.scale(), int32(o.value+l.Whole.ThreadOffsets[ir.SymID(o.ref)]))
		}
		if o != none {
			in.operands = append(in.operands, o)
		}
	}
	for _, s := range syntaxes {
		if &s.Syntax == l.Syntax {
			l.Instruction(a.listedPrefix + s.instruction(l, &in))
		}
	}
	a.listedPrefix = ""
}

// sizeOf returns the size of operand number n, if it is an integer.
func (in *instruction) sizeOf(n int) uint8 {
	switch {
	case in.shape == shapeExtend && n == 1:
		return in.sourceSize
	case in.shape == shapeShift && n == 1, in.shape == shapeDoubleShift && n == 2:
		return 1
	case in.shape == shapeAddress && n == 1:
		return 0
	case in.shape == shapeChecksum && n == 0:
		return max(in.size, 4)
	}
	return in.size
}

// hasSuffix reports whether the instruction needs its size stated when an operand is in memory.
func (in *instruction) hasSuffix() bool {
	return in.shape > shapeReturn && in.shape != shapeMemoryOnly && in.shape < shapeVector || in.shape == shapeFromInteger
}

// The high bytes of the first four registers are encoded as the second four.
const firstHighByte mach.Reg = 16 + rsp

func regName(r mach.Reg, size uint8) string {
	const names = "axcxdxbxspbpsidi"
	switch name := names[r&7*2:][:2]; {
	case r.IsFloat():
		return fmt.Sprint("xmm", r-xmm0)
	case r >= firstHighByte:
		return "acdb"[r&3:][:1] + "h"
	case r >= r8:
		return fmt.Sprint("r", r, [...]string{1: "b", 2: "w", 4: "d", 8: ""}[size])
	case size == 1 && r < rsp:
		return name[:1] + "l"
	default:
		return [...]string{4: "e", 8: "r"}[size] + name + [...]string{1: "l", 8: ""}[size]
	}
}

// expression returns the name and offset of an operand that refers to a symbol or a label.
func expression(l *native.Listing, o operand) string {
	switch o.kind() {
	case kindLabel, kindLocal:
		return native.Plus(l.Label(native.Label(o.ref)), o.value)
	case kindGOT:
		return l.Cell(ir.SymID(o.ref))
	}
	return native.Plus(l.Symbol(ir.SymID(o.ref)), o.value)
}

func callsC(l *native.Listing, o operand) bool {
	return o.kind() == kindTarget && l.Whole.Module.Symbols[o.ref].IsForeign()
}
