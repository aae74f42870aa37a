package x86

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// asmToken matches a comment of Pascal or of the GNU assembler, or one token.
var asmToken = regexp.MustCompile(`(?s)\{.*?\}|\(\*.*?\*\)|/\*.*?\*/|(?:#|//)[^\n]*|"(?:[^"\\\n]|\\.)*"|'[^\\\n]'?|%?[\w.]+|<<|>>|[^ \t\r\f]`)

type token struct {
	text   string
	offset int
}

// asmParser reads an assembler routine, and writes each statement as it goes.
type asmParser struct {
	*emitter
	module *ir.Module
	asm    *ir.Asm
	tokens []token
	// labels holds those that are named anywhere, and the next and last of each number, as "1f" and "1b".
	labels    map[string]native.Label
	bound     map[native.Label]bool
	firstUses []labelUse
	constants map[string]int64
	nesting   int
}

type labelUse struct {
	token
	label native.Label
}

func (e *emitter) Assemble(module *ir.Module, routine *ir.Symbol) (err error) {
	p := &asmParser{
		emitter: e, module: module, asm: routine.Asm,
		labels: map[string]native.Label{}, bound: map[native.Label]bool{}, constants: map[string]int64{},
	}
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case *native.Error:
			err = problem
		default:
			panic(problem)
		}
	}()
	e.Begin()
	if p.scan(); p.asm.Framed {
		e.pushPreserved(rbp)
		e.moveReg(reg(rbp), reg(rsp))
	}
	for len(p.tokens) > 0 {
		start := p.peek()
		if p.statement(); len(e.out.Bytes) > maxAsmBytes {
			p.fail(start, "an asm routine cannot be larger than %d MiB", maxAsmBytes>>20)
		}
	}
	for _, use := range p.firstUses {
		if !p.bound[use.label] {
			p.fail(use.token, "no label %s: follows", strings.TrimSuffix(use.text, "f"))
		}
	}
	if p.asm.Framed {
		e.op0(opLEAVE, 0)
		e.out.FrameStep(obj.FrameStep{Depth: returnAddressSize})
		e.op0(opRET, 0)
	} else {
		e.Trap()
	}
	return nil
}

// scan splits the text into tokens, with "\n" ending each statement, and declares the named labels.
func (p *asmParser) scan() {
	text := p.asm.Text
	for _, span := range asmToken.FindAllStringIndex(text, -1) {
		switch word := text[span[0]:span[1]]; {
		case word[0] == '#' || len(word) > 1 && (word[0] == '{' || word[0] == '(' || word[0] == '/'):
			if strings.Contains(word, "\n") {
				p.tokens = append(p.tokens, token{"\n", span[0]})
			}
		case word == ";":
			p.tokens = append(p.tokens, token{"\n", span[0]})
		default:
			p.tokens = append(p.tokens, token{word, span[0]})
		}
	}
	p.tokens = append(p.tokens, token{"\n", len(text)})
	for i, t := range p.tokens[:len(p.tokens)-1] {
		if isName(t.text) && p.tokens[i+1].text == ":" {
			p.labels[t.text] = p.out.NewLabel()
		}
	}
}

func isName(word string) bool {
	return word[0] == '.' || word[0] == '_' || unicode.IsLetter(rune(word[0]))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *asmParser) fail(at token, format string, args ...any) {
	before := p.asm.Text[:at.offset]
	line, column := p.asm.Line+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')
	if line == p.asm.Line {
		column += p.asm.Column - 1
	}
	panic(&native.Error{File: p.asm.File, Line: line, Column: column, Message: fmt.Sprintf(format, args...)})
}

func (p *asmParser) peek() token { return p.tokens[0] }

func (p *asmParser) atEnd() bool { return p.peek().text == "\n" }

// next returns the next token, but never passes the end of the statement.
func (p *asmParser) next() token {
	t := p.peek()
	if !p.atEnd() {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *asmParser) accept(text string) bool {
	return p.peek().text == text && p.next().text == text
}

func (p *asmParser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("'" + text + "'")
	}
}

func (p *asmParser) unexpected(wanted string) {
	if p.atEnd() {
		p.fail(p.peek(), "expected %s before the end of the line", wanted)
	}
	p.fail(p.peek(), "expected %s, not %q", wanted, p.peek().text)
}

func (p *asmParser) statement() {
	for !p.atEnd() && p.tokens[1].text == ":" {
		p.defineLabel(p.next())
		p.next()
	}
	switch word := p.peek(); {
	case p.atEnd():
	case word.text[0] == '.':
		p.directive(p.next())
	case isName(word.text):
		p.instruction()
	default:
		p.unexpected("an instruction")
	}
	if !p.atEnd() {
		p.unexpected("the end of the line")
	}
	p.tokens = p.tokens[1:]
}

func (p *asmParser) defineLabel(name token) {
	label, ok := p.labels[name.text]
	if _, err := strconv.ParseUint(name.text, 10, 32); err == nil {
		label = p.forwardLabel(token{name.text + "f", name.offset})
		p.labels[name.text+"b"] = label
		delete(p.labels, name.text+"f")
	} else if !ok {
		p.fail(name, "%q is not a name for a label", name.text)
	}
	if p.bound[label] {
		p.fail(name, "label %s is defined twice", name.text)
	}
	p.bound[label] = true
	p.out.Bind(label)
}

func (p *asmParser) forwardLabel(name token) native.Label {
	label, ok := p.labels[name.text]
	if !ok {
		label = p.out.NewLabel()
		p.labels[name.text], p.firstUses = label, append(p.firstUses, labelUse{name, label})
	}
	return label
}

var dataSizes = map[string]uint8{".byte": 1, ".word": 2, ".short": 2, ".value": 2, ".long": 4, ".int": 4, ".quad": 8}

// maxFill bounds the count that a directive may repeat, and maxAsmBytes a whole routine.
const maxFill, maxAsmBytes = 1 << 16, 16 << 20

func (p *asmParser) directive(word token) {
	switch name := strings.ToLower(word.text); name {
	case ".byte", ".word", ".short", ".value", ".long", ".int", ".quad":
		for more := true; more; more = p.accept(",") {
			p.data(1, dataSizes[name])
		}
	case ".float", ".single", ".double":
		for more := true; more; more = p.accept(",") {
			p.float(name == ".double")
		}
	case ".ascii", ".asciz", ".string":
		text, err := strconv.Unquote(p.peek().text)
		if err != nil {
			p.unexpected("a string")
		}
		if p.next(); name != ".ascii" {
			text += "\x00"
		}
		p.out.Data([]byte(text))
	case ".zero", ".space", ".skip":
		p.out.Data(make([]byte, p.number(0, maxFill)))
	case ".fill":
		count := p.number(0, maxFill)
		p.expect(",")
		size := p.number(1, 8)
		p.expect(",")
		p.data(int(count), uint8(size))
	case ".align", ".balign":
		start := p.peek()
		multiple := p.number(1, native.MaxAlign)
		if multiple&(multiple-1) != 0 {
			p.fail(start, "an alignment must be a power of two")
		}
		p.out.Align(int32(multiple))
	case ".p2align":
		p.out.Align(1 << p.number(0, int64(bits.TrailingZeros(native.MaxAlign))))
	case ".set", ".equ":
		if !isName(p.peek().text) {
			p.unexpected("a name")
		}
		constant := p.next().text
		p.expect(",")
		p.constants[constant] = p.constant()
	case ".text", ".att_syntax":
	case ".intel_syntax":
		p.fail(word, "asm routines are written in AT&T syntax")
	case ".section", ".data", ".bss", ".pushsection":
		p.fail(word, "an asm routine cannot change section: put constants after its ret, and declare variables in Pascal")
	default:
		if !strings.HasPrefix(name, ".cfi_") {
			p.fail(word, "the directive %s is not supported", word.text)
		}
		for !p.atEnd() {
			p.next()
		}
	}
}

// data writes copies of the integer that comes next.
func (p *asmParser) data(count int, size uint8) {
	start := p.peek()
	value := p.constant()
	if !fitsWidth(value, size) {
		p.fail(start, "%d does not fit in %d bits", value, 8*size)
	}
	p.out.Data([]byte(strings.Repeat(string(binary.LittleEndian.AppendUint64(nil, uint64(value))[:size]), count)))
}

// fitsWidth reports whether n is a signed or an unsigned integer of a size.
func fitsWidth(n int64, size uint8) bool { return size == 8 || n>>(8*size) == 0 || n>>(8*size-1) == -1 }

func (p *asmParser) float(isDouble bool) {
	start, text := p.peek(), ""
	for !p.atEnd() && p.peek().text != "," {
		text += p.next().text
	}
	x, err := strconv.ParseFloat(text, 64)
	data, _ := binary.Append(nil, binary.LittleEndian, x)
	if !isDouble {
		x, err = strconv.ParseFloat(text, 32)
		data, _ = binary.Append(nil, binary.LittleEndian, float32(x))
	}
	if err != nil {
		p.fail(start, "%q is not a floating-point number", text)
	}
	p.out.Data(data)
}
