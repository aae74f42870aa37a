package native

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"blaise/codegen/link"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// Syntax is an assembler's way of writing everything but instructions, as formats for package fmt.
// An empty format writes nothing.
type Syntax struct {
	Name string
	// Command assembles program.s to program.o.
	Command           string
	Comment, Preamble string
	// The sections take their alignment. Relocated is constant data that holds addresses.
	Text, ReadOnly, Relocated, Writable, Zeroed string
	// Epilogue at least marks the stack as not executable.
	Epilogue string

	// CName takes a C symbol's name, which may be one of the assembler's own words. Label takes two
	// numbers, and must give something that no symbol is called.
	CName, Label string
	// These take a name.
	Global, Extern, Routine, RoutineEnd string
	// These take a number. Reserve and ReserveAlign are for the zeroed section.
	Align, DataAlign, ReserveAlign, Zeros, Reserve string
	// Bytes takes a list of numbers, Long and Quad an expression, and String characters that need no escapes.
	Bytes, Long, Quad, String string
	// FrameDepth takes an obj.FrameStep's Depth, and FrameSaved its Register and SavedAt, and
	// FrameRestored its Register.
	FrameDepth, FrameSaved, FrameRestored string

	// FixedBranches says that the assembler does not lengthen a branch, so the target must write the long
	// form itself. Its instructions must then go to the Buffer's Bytes as well.
	FixedBranches bool
}

// Gas is what the GNU assembler's syntaxes for all architectures share.
var Gas = Syntax{
	Name: "gas", Command: "as -o program.o program.s", Comment: "/* %s */",
	Text: ".text\n\t.balign %d", ReadOnly: ".section .rodata\n\t.balign %d", Relocated: ".section .data.rel.ro, \"aw\"\n\t.balign %d",
	Writable: ".data\n\t.balign %d", Zeroed: ".bss\n\t.balign %d", Epilogue: `.section .note.GNU-stack, "", %progbits`,
	CName: "%s", Label: ".L%d_%d", Global: ".globl %s",
	Routine: ".type %s, %%function\n\t.cfi_startproc", RoutineEnd: ".cfi_endproc\n\t.size %[1]s, . - %[1]s",
	Align: ".balign %d", DataAlign: ".balign %d", ReserveAlign: ".balign %d", Zeros: ".zero %d", Reserve: ".zero %d",
	Bytes: ".byte %s", Long: ".long %s", Quad: ".quad %s", String: `.ascii "%s"`,
	FrameDepth: ".cfi_def_cfa_offset %d", FrameSaved: ".cfi_offset %d, %d", FrameRestored: ".cfi_restore %d",
}

// Listing is a whole program being written as text.
type Listing struct {
	Syntax *Syntax
	Whole  *link.Whole

	text    bytes.Buffer
	routine ir.SymID
	// cells marks the C symbols whose address is taken.
	cells []bool
	// isLong says which of the routine's coming branches take their long form.
	isLong []bool
}

// Syntaxes returns the names of a target's syntaxes.
func Syntaxes(target Target) (names []string) {
	for _, syntax := range target.Syntaxes() {
		names = append(names, syntax.Name)
	}
	return names
}

func (c *Compiler) startListing(whole *link.Whole, syntax *Syntax) *Listing {
	c.out.Listing = &Listing{Syntax: syntax, Whole: whole, cells: make([]bool, len(whole.Module.Symbols))}
	return c.out.Listing
}

// Print returns a program as text for the assembler whose syntax has a name.
func Print(target Target, syntaxName string, whole *link.Whole, options Options) ([]byte, error) {
	for _, syntax := range target.Syntaxes() {
		if syntax.Name == syntaxName {
			c := NewCompiler(target, options)
			return c.printProgram(c.startListing(whole, syntax))
		}
	}
	return nil, fmt.Errorf("this target has no %s syntax, only %s", syntaxName, strings.Join(Syntaxes(target), ", "))
}

// PrintAsmRoutines returns only a program's assembler routines, as global symbols in the target's
// first syntax, for a back end that cannot hold them itself.
func PrintAsmRoutines(target Target, whole *link.Whole) ([]byte, error) {
	c := NewCompiler(target, Options{})
	l := c.startListing(whole, target.Syntaxes()[0])
	for id, sym := range whole.Module.Symbols {
		if sym.Asm != nil {
			l.directive(l.Syntax.Text, routineAlign)
			l.directive(l.Syntax.Global, sym.Name)
			if err := c.printRoutine(l, ir.SymID(id)); err != nil {
				return nil, err
			}
		}
	}
	l.printCells()
	return l.text.Bytes(), nil
}

const routineAlign = 16

func (c *Compiler) printProgram(l *Listing) ([]byte, error) {
	syntax, module := l.Syntax, l.Whole.Module
	arch := l.Whole.Arch
	linker := arch.Tool("ld") + " -o program program.o"
	if l.Whole.Dynamic {
		arguments, err := l.Whole.LinkerArguments()
		if err != nil {
			return nil, err
		}
		linker = arch.Tool("cc") + " -nostartfiles -o program program.o"
		for _, argument := range arguments {
			linker += " " + shellWord(argument)
		}
	}
	assembler, arguments, _ := strings.Cut(syntax.Command, " ")
	l.comment("Build " + module.Name + " with: " + arch.Tool(assembler) + " " + arguments + " && " + linker)
	l.plain(syntax.Preamble)
	for _, sym := range module.Symbols {
		if sym.IsForeign() {
			l.directive(syntax.Extern, sym.Name)
		}
	}
	l.directive(syntax.Text, MaxAlign)
	l.directive(syntax.Global, "_start")
	l.define("_start")
	c.backend.Start(l.Whole.Entry)
	for id, sym := range module.Symbols {
		if sym.Func != nil || sym.Asm != nil {
			if err := c.printRoutine(l, ir.SymID(id)); err != nil {
				return nil, err
			}
		}
	}
	l.printData()
	l.printCells()
	l.plain(syntax.Epilogue)
	return l.text.Bytes(), nil
}

var plainWord = regexp.MustCompile(`^[\w+,./:=-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (c *Compiler) printRoutine(l *Listing, id ir.SymID) error {
	sym := l.Whole.Module.Symbols[id]
	l.routine = id
	l.text.WriteByte('\n')
	l.directive(l.Syntax.Align, routineAlign)
	l.define(sym.Name)
	l.directive(l.Syntax.Routine, sym.Name)
	start := l.text.Len()
	err := c.write(l.Whole.Module, sym)
	if err == nil && l.Syntax.FixedBranches {
		if l.isLong = c.out.longBranches(); l.isLong != nil {
			l.text.Truncate(start)
			err = c.write(l.Whole.Module, sym)
		}
	}
	l.directive(l.Syntax.RoutineEnd, sym.Name)
	return err
}

// Instruction writes a line.
func (l *Listing) Instruction(text string) { l.plain(text) }

// NextBranchIsLong must be called once for each branch, in a syntax with FixedBranches.
func (l *Listing) NextBranchIsLong() (isLong bool) {
	if len(l.isLong) > 0 {
		isLong, l.isLong = l.isLong[0], l.isLong[1:]
	}
	return isLong
}

// Symbol returns the name of a symbol.
func (l *Listing) Symbol(id ir.SymID) string {
	sym := l.Whole.Module.Symbols[id]
	if sym.IsForeign() {
		return fmt.Sprintf(l.Syntax.CName, sym.Name)
	}
	return sym.Name
}

// Cell returns the name of data that holds the address of a C symbol. Not every assembler can ask
// the linker for one.
func (l *Listing) Cell(id ir.SymID) string {
	l.cells[id] = true
	return fmt.Sprintf(l.Syntax.Label, 0, id)
}

// Label returns the name of a label in the routine in hand.
func (l *Listing) Label(label Label) string { return fmt.Sprintf(l.Syntax.Label, l.routine, label) }

// Plus returns an expression for a name and an offset.
func Plus(name string, offset int64) string {
	if offset == 0 {
		return name
	}
	return fmt.Sprintf("%s%+d", name, offset)
}

func (l *Listing) plain(text string) {
	if text != "" {
		l.text.WriteString("\t" + text + "\n")
	}
}

func (l *Listing) directive(format string, args ...any) {
	if format != "" {
		l.plain(fmt.Sprintf(format, args...))
	}
}

func (l *Listing) define(name string) { l.text.WriteString(name + ":\n") }

// commentEnd matches whatever could end a comment, or continue it on the next line.
var commentEnd = regexp.MustCompile(`[[:cntrl:]]|\*/|\\$`)

func (l *Listing) comment(text string) {
	l.directive(l.Syntax.Comment, commentEnd.ReplaceAllLiteralString(text, "?"))
}

func (l *Listing) line(id ir.SiteID) {
	module := l.Whole.Module
	site := module.Symbols[l.routine].Func.Sites[id]
	if anchor := module.Anchors[site.Anchor]; anchor.File != "" {
		l.comment(fmt.Sprintf("%s:%d", filepath.Base(anchor.File), anchor.Line+site.Line))
	}
}

func (l *Listing) frameStep(step obj.FrameStep) {
	l.directive(l.Syntax.FrameDepth, step.Depth)
	if step.SavedAt != 0 {
		l.directive(l.Syntax.FrameSaved, step.Register, step.SavedAt)
	} else if step.Register != 0 {
		l.directive(l.Syntax.FrameRestored, step.Register)
	}
}
