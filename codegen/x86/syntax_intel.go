package x86

import (
	"cmp"
	"fmt"
	"strings"

	"blaise/codegen/mach"
	"blaise/codegen/native"
)

// intel is an assembler that writes instructions as Intel's manuals do. Its fields are formats.
type intel struct {
	// throughPLT takes the name of a C routine to call, and absolute an address that is just a number.
	throughPLT, absolute string
}

var sizeWords = [...]string{1: "byte ", 2: "word ", 4: "dword ", 8: "qword "}

func (d intel) instruction(l *native.Listing, in *instruction) string {
	name, operands := cmp.Or(in.intel, in.name), []string{}
	if in.shape == shapeString {
		name += sizeWords[in.size][:1]
	}
	for n, o := range in.operands {
		text := d.operand(l, o, in.sizeOf(n))
		if o.isMemory() && in.hasSuffix() {
			text = sizeWords[in.sizeOf(n)] + text
		}
		operands = append(operands, text)
	}
	return strings.TrimSpace(name + " " + strings.Join(operands, ", "))
}

func (d intel) operand(l *native.Listing, o operand, size uint8) string {
	switch {
	case o.isReg():
		return regName(o.reg(), size)
	case o.isImm():
		return fmt.Sprint(o.value)
	case callsC(l, o):
		return fmt.Sprintf(d.throughPLT, expression(l, o))
	case !o.isMemory():
		return expression(l, o)
	case o.kind() != kindMemory:
		return "[" + expression(l, o) + "]"
	}
	var terms []string
	if o.reg() != mach.NoReg {
		terms = append(terms, regName(o.reg(), 8))
	}
	if o.index() != mach.NoReg {
		terms = append(terms, strings.TrimSuffix(fmt.Sprint(regName(o.index(), 8), "*", 1<<o.scale()), "*1"))
	}
	if len(terms) == 0 {
		return fmt.Sprintf(d.absolute, o.value)
	}
	return "[" + native.Plus(strings.Join(terms, "+"), o.value) + "]"
}
