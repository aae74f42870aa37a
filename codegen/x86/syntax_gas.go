package x86

import (
	"fmt"
	"slices"
	"strings"

	"blaise/codegen/mach"
	"blaise/codegen/native"
)

var gas = syntax{native.Gas, gasInstruction}

// suffixes gives the letter for each size in AT&T syntax.
var suffixes = [...]string{1: "b", 2: "w", 4: "l", 8: "q"}

func gasInstruction(l *native.Listing, in *instruction) string {
	name, operands := in.name, []string{}
	if in.hasSuffix() && in.shape != shapeSet && in.shape != shapeTransfer && in.shape != shapeRegisterOnly {
		name += suffixes[in.size]
	}
	for n, o := range slices.Backward(in.operands) {
		text := gasOperand(l, o, in.sizeOf(n))
		if in.shape == shapeTransfer && (o.isReg() || o.isMemory()) {
			text = "*" + text
		}
		operands = append(operands, text)
	}
	return strings.TrimSpace(name + " " + strings.Join(operands, ", "))
}

func gasOperand(l *native.Listing, o operand, size uint8) string {
	switch {
	case o.isReg():
		return "%" + regName(o.reg(), size)
	case o.isImm():
		return fmt.Sprint("$", o.value)
	case callsC(l, o):
		return expression(l, o) + "@PLT"
	case !o.isMemory():
		return expression(l, o)
	case o.kind() != kindMemory:
		return expression(l, o) + "(%rip)"
	}
	var registers string
	if o.reg() != mach.NoReg {
		registers = "%" + regName(o.reg(), 8)
	}
	if o.index() != mach.NoReg {
		registers += fmt.Sprintf(",%%%s,%d", regName(o.index(), 8), 1<<o.scale())
	}
	switch {
	case registers == "":
		return fmt.Sprint(o.value)
	case o.value == 0:
		return "(" + registers + ")"
	}
	return fmt.Sprintf("%d(%s)", o.value, registers)
}
