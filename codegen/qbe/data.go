package qbe

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

const pointerSize = 8

func (p *printer) data(sym *ir.Symbol) {
	if sym.Kind == ir.ReadOnly && len(sym.Pointers) == 0 && len(sym.Data) > 0 {
		p.WriteString(`section ".rodata" `)
	}
	p.printf("data $%s = align %d {", sym.Name, sym.Align)
	slices.SortFunc(sym.Pointers, func(a, b ir.Pointer) int { return cmp.Compare(a.Offset, b.Offset) })
	var offset int64
	for _, pointer := range sym.Pointers {
		p.bytes(sym.Data, offset, pointer.Offset)
		p.printf(" l $%s", p.symbols[pointer.Target].Name)
		if pointer.Addend != 0 {
			p.printf(" + %d", pointer.Addend)
		}
		p.WriteByte(',')
		offset = pointer.Offset + pointerSize
	}
	p.bytes(sym.Data, offset, max(sym.Size, 1))
	p.Truncate(p.Len() - len(","))
	p.WriteString(" }\n\n")
}

// bytes writes the items for data[from:to]; whatever lies past the end of data is zero.
func (p *printer) bytes(data []byte, from, to int64) {
	// Shorter runs of text or zeros are written as numbers.
	const shortestRun = 4
	rest := data[min(from, int64(len(data))):min(to, int64(len(data)))]
	zeros := to - from - int64(len(rest))
	for len(rest) > 0 && rest[len(rest)-1] == 0 {
		rest, zeros = rest[:len(rest)-1], zeros+1
	}
	inNumbers := false
	for len(rest) > 0 {
		if text := prefixLength(rest, isPlain); text >= shortestRun {
			p.printf(` b "%s",`, rest[:text])
			rest, inNumbers = rest[text:], false
		} else if blank := prefixLength(rest, func(c byte) bool { return c == 0 }); blank >= shortestRun {
			p.printf(" z %d,", blank)
			rest, inNumbers = rest[blank:], false
		} else {
			if inNumbers {
				p.Truncate(p.Len() - len(","))
			} else {
				p.WriteString(" b")
			}
			p.Write(append(strconv.AppendUint(append(p.AvailableBuffer(), ' '), uint64(rest[0]), 10), ','))
			rest, inNumbers = rest[1:], true
		}
	}
	if zeros > 0 {
		p.printf(" z %d,", zeros)
	}
}

func prefixLength(data []byte, belongs func(byte) bool) int {
	n := 0
	for n < len(data) && belongs(data[n]) {
		n++
	}
	return n
}

// class returns QBE's letter for a type.
func class(t ir.Type) string { return [...]string{ir.I64: "l", ir.F32: "s", ir.F64: "d"}[t] }

// storedClass returns QBE's letter for a value in memory.
func storedClass(t ir.Type, mem ir.Mem) string {
	if mem == ir.MemFull {
		return class(t)
	}
	return extension(mem)[1:]
}

// extension returns the suffix of a narrow load or an extension.
func extension(mem ir.Mem) string {
	return [...]string{ir.MemI8: "sb", ir.MemU8: "ub", ir.MemI16: "sh", ir.MemU16: "uh", ir.MemI32: "sw", ir.MemU32: "uw"}[mem]
}

// abiType returns the type of a parameter or result, and defines it if it is a new aggregate.
func (p *printer) abiType(slotted ir.Slotted) string {
	if slotted.Aggregate == nil {
		return class(slotted.Type)
	}
	layout := fmt.Sprintf("align %d { %s }", max(slotted.Aggregate.Align, 1), p.aggregateLayout(slotted.Aggregate))
	if p.types[layout] == "" {
		p.types[layout] = fmt.Sprintf(":record%d", len(p.types)+1)
		fmt.Fprintf(&p.typeDefinitions, "type %s = %s\n\n", p.types[layout], layout)
	}
	return p.types[layout]
}

// aggregateLayout lists the fields, which decide the registers that carry a small struct. One that
// travels in memory is opaque to QBE: a large one, and on x86-64 a misaligned one.
func (p *printer) aggregateLayout(aggregate *ir.Aggregate) string {
	const largestInRegisters = 32
	opaque := strconv.FormatInt(aggregate.Size, 10)
	if aggregate.Size > largestInRegisters {
		return opaque
	}
	var fields []string
	var end int64
	for _, field := range aggregate.Fields {
		size := field.Mem.Size(field.Type)
		if field.Offset%size != 0 || field.Offset < end {
			if p.Arch == obj.ARM64 {
				return "b " + opaque
			}
			return opaque
		}
		if field.Offset-end >= size {
			fields = append(fields, fmt.Sprintf("b %d", field.Offset-end))
		}
		fields, end = append(fields, storedClass(field.Type, field.Mem)), field.Offset+size
	}
	if aggregate.Size-end >= int64(max(aggregate.Align, 1)) {
		fields = append(fields, fmt.Sprintf("b %d", aggregate.Size-end))
	}
	return strings.Join(fields, ", ")
}
