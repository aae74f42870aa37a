package native

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"blaise/compiler/ir"
)

// sectionOf returns the directive for the section of a symbol, or nothing if it is not data.
func (l *Listing) sectionOf(sym *ir.Symbol) string {
	switch {
	case sym.IsForeign() || sym.Kind == ir.Code || sym.Kind == ir.ThreadLocal:
		return ""
	case sym.Kind == ir.ReadOnly && len(sym.Pointers) > 0:
		return l.Syntax.Relocated
	case sym.Kind == ir.ReadOnly:
		return l.Syntax.ReadOnly
	case len(sym.Data) > 0 || len(sym.Pointers) > 0:
		return l.Syntax.Writable
	}
	return l.Syntax.Zeroed
}

func (l *Listing) printData() {
	syntax := l.Syntax
	for _, section := range []string{syntax.ReadOnly, syntax.Relocated, syntax.Writable, syntax.Zeroed} {
		symbols := slices.DeleteFunc(slices.Clone(l.Whole.Module.Symbols), func(sym *ir.Symbol) bool { return l.sectionOf(sym) != section })
		if len(symbols) == 0 {
			continue
		}
		l.text.WriteByte('\n')
		l.directive(section, max(1, slices.MaxFunc(symbols, func(a, b *ir.Symbol) int { return cmp.Compare(a.Align, b.Align) }).Align))
		align, zeros := syntax.DataAlign, syntax.Zeros
		if section == syntax.Zeroed {
			align, zeros = syntax.ReserveAlign, syntax.Reserve
		}
		for _, sym := range symbols {
			if sym.Align > 1 {
				l.directive(align, sym.Align)
			}
			l.define(sym.Name)
			l.printContents(sym, zeros)
		}
	}
}

func (l *Listing) printContents(sym *ir.Symbol, zeros string) {
	var done int64
	printUpTo := func(end int64) {
		if known := min(end, int64(len(sym.Data))); known > done {
			l.bytes(sym.Data[done:known])
			done = known
		}
		if end > done {
			l.directive(zeros, end-done)
		}
	}
	for _, pointer := range slices.SortedFunc(slices.Values(sym.Pointers), func(a, b ir.Pointer) int { return cmp.Compare(a.Offset, b.Offset) }) {
		printUpTo(pointer.Offset)
		l.directive(l.Syntax.Quad, Plus(l.Symbol(pointer.Target), pointer.Addend))
		done = pointer.Offset + 8
	}
	printUpTo(sym.Size)
}

func (l *Listing) printCells() {
	if slices.Contains(l.cells, true) {
		l.directive(l.Syntax.Relocated, 8)
	}
	for id, used := range l.cells {
		if used {
			l.define(l.Cell(ir.SymID(id)))
			l.directive(l.Syntax.Quad, l.Symbol(ir.SymID(id)))
		}
	}
}

// bytes writes runs of characters that no assembler gives a meaning as strings, and the rest as numbers.
func (l *Listing) bytes(data []byte) {
	const shortestString, longestString, numbersPerLine = 3, 100, 24
	var numbers []string
	flush := func() {
		if len(numbers) > 0 {
			l.directive(l.Syntax.Bytes, strings.Join(numbers, ", "))
			numbers = numbers[:0]
		}
	}
	for len(data) > 0 {
		run := 0
		for run < min(len(data), longestString) && data[run] >= ' ' && data[run] <= '~' && data[run] != '"' && data[run] != '\\' {
			run++
		}
		if run >= shortestString {
			flush()
			l.directive(l.Syntax.String, data[:run])
			data = data[run:]
			continue
		}
		numbers, data = append(numbers, strconv.Itoa(int(data[0]))), data[1:]
		if len(numbers) == numbersPerLine {
			flush()
		}
	}
	flush()
}
