// Package qbe writes a whole program as the intermediate language of QBE (https://c9x.me/compile/),
// and builds it with qbe and a C compiler.
//
// The thread block is found through a thread-local variable. Operations that QBE lacks are calls of
// the helpers in helpers/, so the IL needs only the C library, unless the program has asm routines.
package qbe

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"blaise/codegen/link"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/codegen/x86"
	"blaise/compiler/ir"
)

// Options say what to write.
type Options struct {
	link.Options
	// Debug adds source lines for a debugger.
	Debug bool
}

// Program is a program as text.
type Program struct {
	IL []byte
	// Assembly has the program's asm routines, for the GNU assembler. Usually there are none.
	Assembly []byte

	whole   *link.Whole
	options Options
}

// printer writes the definitions of one program.
type printer struct {
	bytes.Buffer
	Options
	whole   *link.Whole
	symbols []*ir.Symbol

	// types has the name of each aggregate's layout, and typeDefinitions their text.
	types           map[string]string
	typeDefinitions bytes.Buffer
	helpers         map[string]bool
	constants       map[int64]bool
	// cells marks the foreign symbols whose address is taken.
	cells []bool
}

// Translate uses up finished modules, which are in initialisation order with the program last.
func Translate(modules []*ir.Module, options Options) (*Program, error) {
	whole, err := link.MergeForC(modules, options.Options)
	if err != nil {
		return nil, err
	}
	p := &printer{
		Options: options, whole: whole, symbols: whole.Module.Symbols,
		types: map[string]string{}, helpers: map[string]bool{}, constants: map[int64]bool{},
		cells: make([]bool, len(whole.Module.Symbols)),
	}
	entry := p.symbols[whole.Entry]
	entry.Name = entry.CName

	for id, sym := range p.symbols {
		switch {
		case id == 0 || sym.IsForeign() || sym.Kind == ir.ThreadLocal:
		case sym.Asm != nil && options.Arch != obj.X86:
			return nil, fmt.Errorf("%s:%d:%d: asm is x86-64 code, and the target is %s", sym.Asm.File, sym.Asm.Line, sym.Asm.Column, options.Arch)
		case sym.Asm != nil:
		case sym.Kind == ir.Code:
			p.function(sym, sym == entry)
		default:
			p.data(sym)
		}
	}
	assembly, err := native.PrintAsmRoutines(x86.Target, whole)
	if err != nil {
		return nil, err
	}
	p.writeCells()
	p.writeHelpers()

	var il bytes.Buffer
	fmt.Fprintf(&il, "# %s, for qbe -t %s. Link it with the C library and -lm.\n\n", whole.Module.Name, qbeTargets[options.Arch])
	il.Write(p.typeDefinitions.Bytes())
	il.Write(p.Bytes())
	return &Program{IL: il.Bytes(), Assembly: assembly, whole: whole, options: options}, nil
}

// Text returns the IL, with any asm routines after it as comments that start with "#|".
func (p *Program) Text() []byte {
	if len(p.Assembly) == 0 {
		return p.IL
	}
	text := append(bytes.Clone(p.IL), "\n# The asm routines. Add them to qbe's output with: sed -n 's/^#|//p'\n"...)
	for line := range bytes.Lines(p.Assembly) {
		text = append(append(text, "#|"...), line...)
	}
	return text
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// writeCells defines the data from which code loads large constants and, being position-independent,
// the addresses of C routines.
func (p *printer) writeCells() {
	for _, n := range slices.Sorted(maps.Keys(p.constants)) {
		p.printf("data $qbe.constant.%x = { l %d }\n", uint64(n), n)
	}
	for id, used := range p.cells {
		if used {
			p.printf("data $qbe.address.%[1]s = { l $%[1]s }\n", p.symbols[id].Name)
		}
	}
}

// quote writes a string as the GNU assembler reads it. QBE passes strings on to it unchanged.
func quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range []byte(text) {
		if isPlain(c) {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, `\%03o`, c)
		}
	}
	b.WriteByte('"')
	return b.String()
}

func isPlain(c byte) bool { return c >= ' ' && c <= '~' && c != '"' && c != '\\' }
