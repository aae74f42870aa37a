package x86

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// written is an operand as the user wrote it.
type written struct {
	operand
	start token
	// size is that of an integer register.
	size uint8
	// indirect is set by a star, and bare if an address has no parentheses.
	indirect, bare bool
	segment        byte
}

var registersByName = sync.OnceValue(func() map[string]written {
	names := map[string]written{}
	add := func(r mach.Reg, size uint8) { names["%"+regName(r, size)] = written{operand: reg(r), size: size} }
	for r := range r15 + 1 {
		for _, size := range []uint8{1, 2, 4, 8} {
			add(r, size)
		}
		add(xmm0+r, 0)
		add(firstHighByte+r%4, 1)
	}
	return names
})

var segmentPrefixes = map[string]byte{"%fs": 0x64, "%gs": 0x65}

func (p *asmParser) register() written {
	o, ok := registersByName()[strings.ToLower(p.peek().text)]
	if !ok {
		p.fail(p.peek(), "%q is not an integer or SSE register", p.peek().text)
	}
	p.next()
	return o
}

func (p *asmParser) operand() (o written) {
	start := p.peek()
	indirect := p.accept("*")
	segment := segmentPrefixes[strings.ToLower(p.peek().text)]
	if segment != 0 {
		p.next()
		p.expect(":")
	}
	switch {
	case segment == 0 && p.accept("$"):
		o.operand = imm(p.constant())
	case segment == 0 && p.peek().text[0] == '%':
		o = p.register()
	default:
		o = p.memory()
	}
	o.start, o.indirect, o.segment = start, indirect, segment
	return o
}

func (p *asmParser) memory() written {
	start, value, viaGOT := p.peek(), imm(0), false
	if start.text != "(" || p.tokens[1].text[0] != '%' && p.tokens[1].text != "," {
		value = p.expression(0)
	}
	if p.accept("@") {
		if viaGOT = strings.EqualFold(p.peek().text, "GOTPCREL"); !viaGOT && !strings.EqualFold(p.peek().text, "PLT") {
			p.unexpected("PLT or GOTPCREL")
		}
		p.next()
	}
	if !fitsInt32(value.value) {
		p.fail(start, "a displacement must fit in 32 signed bits")
	}
	if !p.accept("(") {
		if value.isImm() {
			value = at(mach.NoReg, int32(value.value))
		}
		return written{operand: value, bare: true}
	}
	if strings.EqualFold(p.peek().text, "%rip") && !value.isImm() {
		p.next()
		p.expect(")")
		return written{operand: p.relativeTo(start, value, viaGOT)}
	}
	if !value.isImm() {
		p.needsRIP(start)
	}
	base, index, scale := mach.NoReg, mach.NoReg, int64(1)
	if p.peek().text != "," {
		base = p.addressRegister()
	}
	if p.accept(",") {
		if index = p.addressRegister(); p.accept(",") {
			scale = p.number(1, 8)
		}
	}
	if index == rsp || scale&(scale-1) != 0 {
		p.fail(start, "an index cannot be %%rsp, and its scale must be 1, 2, 4 or 8")
	}
	p.expect(")")
	return written{operand: indexed(base, index, uint8(bits.TrailingZeros64(uint64(scale))), int32(value.value))}
}

func (p *asmParser) needsRIP(name token) {
	p.fail(name, "code is position-independent, so a name's address must be written %s(%%rip)", name.text)
}

func (p *asmParser) relativeTo(start token, value operand, viaGOT bool) operand {
	switch {
	case value.kind() == kindLocal && !viaGOT:
		return symbolic(kindLabel, ir.SymID(value.ref), int32(value.value))
	case viaGOT && (value.kind() == kindLocal || value.value != 0):
		p.fail(start, "@GOTPCREL takes only the name of a routine or variable")
	case viaGOT:
		return symbolic(kindGOT, ir.SymID(value.ref), 0)
	case p.module.Symbols[value.ref].IsForeign():
		p.fail(start, "the address of a C symbol must be loaded from %s@GOTPCREL(%%rip)", start.text)
	}
	return symbolic(kindSymbol, ir.SymID(value.ref), int32(value.value))
}

func (p *asmParser) addressRegister() mach.Reg {
	start := p.peek()
	o := p.register()
	if o.size != 8 {
		p.fail(start, "an address needs a 64-bit register, not %s", start.text)
	}
	return o.reg()
}

func (p *asmParser) constant() int64 {
	start := p.peek()
	value := p.expression(0)
	if !value.isImm() {
		p.needsRIP(start)
	}
	return value.value
}

func (p *asmParser) number(low, high int64) int64 {
	start := p.peek()
	n := p.constant()
	if n < low || n > high {
		p.fail(start, "expected a number from %d to %d", low, high)
	}
	return n
}

// asmOperators are the GNU assembler's, from the loosest binding to the tightest.
var asmOperators = []map[string]ir.Op{
	{"+": ir.Add, "-": ir.Sub},
	{"|": ir.Or, "&": ir.And, "^": ir.Xor},
	{"*": ir.Mul, "/": ir.Div, "<<": ir.Shl, ">>": ir.Shr},
}

// expression returns an immediate, or a label or symbol with an offset.
func (p *asmParser) expression(level int) operand {
	if level == len(asmOperators) {
		return p.term()
	}
	left := p.expression(level + 1)
	for asmOperators[level][p.peek().text] != ir.Invalid {
		operator := p.next()
		op, right := asmOperators[level][operator.text], p.expression(level+1)
		if op == ir.Add && left.isImm() {
			left, right = right, left
		}
		value, defined := ir.EvalInt(op, 0, left.value, right.value)
		if !defined {
			p.fail(operator, "division by zero")
		} else if !right.isImm() || !left.isImm() && level > 0 {
			p.fail(operator, "only a number can be added to or taken from an address")
		}
		left.value = value
	}
	return left
}

// maxTermDepth bounds the nesting of an expression.
const maxTermDepth = 200

func (p *asmParser) term() operand {
	word := p.peek()
	if p.nesting++; p.nesting > maxTermDepth {
		p.fail(word, "the expression is nested too deeply")
	}
	defer func() { p.nesting-- }()
	switch text := word.text; {
	case p.accept("("):
		value := p.expression(0)
		p.expect(")")
		return value
	case p.accept("-"), p.accept("~"), p.accept("+"):
		value := p.term()
		if !value.isImm() {
			p.fail(word, "%s takes a number", text)
		}
		return imm(map[string]int64{"-": -value.value, "~": ^value.value, "+": value.value}[text])
	case text[0] == '\'' && len(text) > 1:
		return imm(int64(p.next().text[1]))
	case isDigit(text[0]):
		return p.numeral(p.next())
	case !isName(text):
		p.unexpected("an operand")
	}
	return p.named(p.next())
}

// numeral returns a number, or a numbered label.
func (p *asmParser) numeral(word token) operand {
	if n, err := strconv.ParseUint(word.text, 0, 64); err == nil {
		return imm(int64(n))
	}
	label, ok := p.labels[word.text]
	switch strings.TrimLeft(word.text, "0123456789") {
	case "f":
		label = p.forwardLabel(word)
	case "b":
		if !ok {
			p.fail(word, "no label %s: comes before this", strings.TrimSuffix(word.text, "b"))
		}
	default:
		p.fail(word, "%s is not a 64-bit number", word.text)
	}
	return symbolic(kindLocal, ir.SymID(label), 0)
}

func (p *asmParser) named(word token) operand {
	if n, ok := p.constants[word.text]; ok {
		return imm(n)
	}
	if label, ok := p.labels[word.text]; ok {
		return symbolic(kindLocal, ir.SymID(label), 0)
	}
	n := slices.IndexFunc(p.asm.Names, func(name ir.AsmName) bool { return name.Word == word.text })
	switch _, isRegister := registersByName()["%"+strings.ToLower(word.text)]; {
	case n >= 0 && p.module.Symbols[p.asm.Names[n].Symbol].Kind != ir.ThreadLocal:
		return symbolic(kindTarget, p.asm.Names[n].Symbol, 0)
	case isRegister:
		p.fail(word, "asm routines are written in AT&T syntax: registers start with %%, and the destination comes last")
	}
	p.fail(word, "%s is not a label, a global variable or a routine; parameters arrive in the registers of the System V ABI", word.text)
	return none
}
