package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Commas and colons only help the reader.
var token = regexp.MustCompile(`@?"(?:[^"\\]|\\.)*"|;.*|[(){}]|[^\s(){},:;]+`)

type syntaxError string

type parser struct {
	Editor
	m     *Module
	lines [][]string
	line  int
	words []string

	named  map[string]Value
	labels map[string]BlockID
}

// Parse reads what Module.String writes. Values and blocks may have any names, symbols may be used
// before they are declared, a routine with a body is exported unless it says otherwise, and a
// semicolon starts a comment.
func Parse(text string) (m *Module, err error) {
	p := &parser{m: NewModule("")}
	for line := range strings.Lines(text) {
		isComment := func(word string) bool { return word[0] == ';' }
		p.lines = append(p.lines, slices.DeleteFunc(token.FindAllString(line, -1), isComment))
	}
	defer func() {
		if problem, ok := recover().(syntaxError); ok {
			err = fmt.Errorf("line %d: %s", p.line+1, problem)
		} else if m == nil {
			err = fmt.Errorf("line %d: malformed IR", p.line+1)
		}
	}()
	p.eachLine(0, len(p.lines), func() {
		if kind := slices.Index(kindNames, p.peek()); kind >= 0 {
			p.next()
			p.m.Add(&Symbol{Name: p.name(), Kind: SymKind(kind)})
		}
	})
	var bodies []func()
	p.eachLine(0, len(p.lines), func() {
		if id, hasBody := p.declaration(); hasBody {
			first := p.line + 1
			for p.line++; !slices.Equal(p.lines[p.line], []string{"}"}); p.line++ {
			}
			end := p.line
			bodies = append(bodies, func() { p.body(id, first, end) })
		}
	})
	for _, parseBody := range bodies {
		parseBody()
	}
	return p.m, nil
}

func (p *parser) eachLine(first, end int, parse func()) {
	for p.line = first; p.line < end; p.line++ {
		if p.words = p.lines[p.line]; len(p.words) > 0 {
			parse()
		}
	}
}

func (p *parser) check(ok bool, format string, args ...any) {
	if !ok {
		panic(syntaxError(fmt.Sprintf(format, args...)))
	}
}

func (p *parser) peek() string {
	if len(p.words) == 0 {
		return ""
	}
	return p.words[0]
}

func (p *parser) next() string {
	word := p.peek()
	p.check(word != "", "the line ends too soon")
	p.words = p.words[1:]
	return word
}

func (p *parser) accept(word string) bool {
	return p.peek() == word && p.next() != ""
}

func (p *parser) expect(word string) { p.check(p.accept(word), "expected %s", word) }

func (p *parser) index(names []string, word string) int {
	at := slices.Index(names, word)
	p.check(at >= 0, "unexpected %s", word)
	return at
}

func (p *parser) integer(word string) int64 {
	n, err := strconv.ParseInt(word, 0, 64)
	p.check(err == nil, "%s is not a number", word)
	return n
}

func (p *parser) number() int64 { return p.integer(p.next()) }

func unquote(word string) string {
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	return word
}

func (p *parser) name() string { return unquote(strings.TrimPrefix(p.next(), "@")) }

func (p *parser) symbol() SymID {
	name := p.name()
	p.check(p.m.Lookup(name) != 0, "@%s is not declared", name)
	return p.m.Lookup(name)
}

func (p *parser) declaration() (id SymID, hasBody bool) {
	word := p.next()
	if word == "module" {
		p.m.Name = p.name()
		return 0, false
	}
	id = p.symbol()
	if role := slices.Index(moduleRoles, word); role >= 0 {
		*[]*SymID{&p.m.Init, &p.m.Final, &p.m.NoteFrame}[role] = id
		return 0, false
	}
	sym := p.m.Symbols[id]
	if p.peek() == "(" {
		sym.Sig = p.signature()
	}
	if hasBody = slices.Contains(p.words, "{"); hasBody {
		sym.Linkage = Exported
	}
	for len(p.words) > 0 && !p.accept("{") {
		switch word := p.next(); {
		case word == "size":
			sym.Size = p.number()
		case word == "align":
			sym.Align = int32(p.number())
		case word == "bytes":
			sym.Data = []byte(unquote(p.next()))
		case word == "pointer":
			sym.Pointers = append(sym.Pointers, Pointer{p.number(), p.symbol(), p.number()})
		case slices.Contains(linkageNames, word):
			sym.Linkage = Linkage(p.index(linkageNames, word))
		default:
			sym.Traits |= 1 << p.index(traitNames, word)
		}
	}
	return id, hasBody
}

func (p *parser) signature() *Signature {
	sig := &Signature{Params: p.slottedList(), Results: p.slottedList(), C: p.accept("c")}
	if sig.Variadic = p.accept("fixed"); sig.Variadic {
		sig.Fixed = int(p.number())
	}
	return sig
}

func (p *parser) slottedList() (list []Slotted) {
	for p.expect("("); !p.accept(")"); {
		if !p.accept("{") {
			item := Slotted{Type: I64}
			p.suffixes(strings.Split(p.next(), "."), &item.Type, &item.Mem)
			if p.accept("reach") {
				item.Reach = int32(p.number())
			}
			list = append(list, item)
			continue
		}
		aggregate := &Aggregate{Size: p.number(), Align: int32(p.number())}
		for !p.accept("}") {
			field := AggregateField{Offset: p.number()}
			p.suffixes(strings.Split(p.next(), "."), &field.Type, &field.Mem)
			aggregate.Fields = append(aggregate.Fields, field)
		}
		list = append(list, Slotted{Type: I64, Aggregate: aggregate})
	}
	return list
}

func (p *parser) suffixes(words []string, t *Type, mem *Mem) {
	for _, word := range words {
		if at := slices.Index(typeNames, word); at >= 0 {
			*t = Type(at)
		} else {
			*mem = Mem(p.index(memNames, word))
		}
	}
}

// body makes three passes: names, then edges, then instructions.
func (p *parser) body(id SymID, first, end int) {
	p.Reset(id)
	p.named, p.labels = map[string]Value{}, map[string]BlockID{}
	isLabel := func() bool { _, isOp := opByName(p.peek()); return !isOp && !strings.ContainsAny(p.peek(), "$%.") }
	p.eachLine(first, end, func() {
		switch word := p.peek(); {
		case isLabel():
			p.labels[word] = p.NewBlock()
			p.Blocks[p.labels[word]].Cold = slices.Contains(p.words[1:], "cold")
		case word[0] == '$':
			p.check(len(p.words) == 5, "expected a size and an alignment")
			p.named[word] = p.SlotAddr(p.NewSlot(p.integer(p.words[2]), int32(p.integer(p.words[4]))))
		case word[0] == '%':
			p.named[word] = p.New(Inst{})
		}
	})
	for _, parse := range []func(BlockID){p.successors, p.instruction} {
		var b BlockID
		p.eachLine(first, end, func() {
			if isLabel() {
				b = p.label()
			} else if p.peek()[0] != '$' {
				parse(b)
			}
		})
	}
	order := make([]BlockID, len(p.Blocks))
	for b := range order {
		order[b] = BlockID(b)
	}
	p.m.Symbols[id].Func = p.Compact(order)
}

func opByName(name string) (Op, bool) {
	for op := range opCount {
		if op.String() == name {
			return op, true
		}
	}
	return Invalid, false
}

func (p *parser) label() BlockID {
	b, found := p.labels[p.peek()]
	p.check(found, "there is no block %s", p.next())
	return b
}

func (p *parser) atLabel() bool { _, found := p.labels[p.peek()]; return found }

func (p *parser) successors(b BlockID) {
	if arrow := slices.Index(p.words, "->"); arrow >= 0 {
		for p.words = p.words[arrow+1:]; len(p.words) > 0 && p.peek() != "case"; {
			p.AddEdge(b, p.label())
		}
	}
}

// operand returns None if the next word is not one.
func (p *parser) operand() Value {
	switch word := p.peek(); {
	case word == "" || word == "->":
	case word[0] == '%' || word[0] == '$':
		p.check(p.named[word] != None, "%s is not defined", p.next())
		return p.named[word]
	case word[0] == '@':
		return p.Addr(p.symbol())
	case word[0] == '-' || word[0] >= '0' && word[0] <= '9':
		return p.Int(p.number())
	case p.accept(ThreadBlock.String()):
		return p.ThreadBlock()
	case slices.Contains(typeNames, word):
		t := Type(p.index(typeNames, p.next()))
		p.expect("(")
		defer p.expect(")")
		if t.IsVector() {
			return p.Floating(Const, t, p.number())
		}
		x, err := strconv.ParseFloat(p.next(), 64)
		p.check(err == nil, "expected a float")
		return p.Float(t, x)
	}
	return None
}

func (p *parser) instruction(b BlockID) {
	var inst Inst
	v, isNamed := p.named[p.peek()]
	if isNamed {
		p.next()
		p.expect("=")
		inst.Type = I64
	} else {
		v = p.New(inst)
	}
	parts := strings.Split(p.next(), ".")
	op, isOp := opByName(parts[0])
	p.check(isOp, "there is no instruction %s", parts[0])
	inst.Op = op
	p.suffixes(parts[1:], &inst.Type, &inst.Mem)
	args := p.operands(op, b)
	if op.IsVariadic() {
		inst.Args = p.Pooled(args...)
	} else {
		p.check(len(args) == int(opTable[op].args), "%s takes %d operands", op, opTable[op].args)
		copy(inst.Args[:], args)
	}
	p.attributes(&inst, args)
	p.Insts[v] = inst
	p.Append(b, v)
}

func (p *parser) operands(op Op, b BlockID) (args []Value) {
	if op != Phi {
		for arg := p.operand(); arg != None; arg = p.operand() {
			args = append(args, arg)
		}
		return args
	}
	preds := slices.Clone(p.Blocks[b].Preds)
	args = make([]Value, len(preds))
	for range preds {
		at := slices.Index(preds, p.label())
		p.check(at >= 0, "a phi names a block that is not a predecessor")
		args[at], preds[at] = p.operand(), -1
	}
	return args
}

func (p *parser) attributes(inst *Inst, args []Value) {
	var info CallInfo
	var table SwitchTable
	for len(p.words) > 0 {
		switch word := p.next(); word {
		case "->":
			for p.atLabel() {
				p.next()
			}
		case "number":
			inst.Aux = p.number()
		case "free":
			inst.Aux = int64(p.symbol())
		case "offset":
			inst.Aux |= Access(int32(p.number()), AliasAny)
		case "alias":
			kind, place, _ := strings.Cut(p.next()+".0", ".")
			inst.Aux |= Access(0, Alias(p.index(aliasNames, kind)).In(uint32(p.integer(strings.TrimSuffix(place, ".0")))))
		case "as":
			info.Sig = p.signature()
		case "likely":
			info.Likely = append(info.Likely, p.symbol())
		case "case":
			table = append(table, SwitchCase{p.number(), p.number(), int32(p.number())})
		default:
			inst.Flags |= 1 << p.index(flagNames, word)
		}
	}
	switch inst.Op {
	case Switch:
		inst.Aux, p.Tables = int64(len(p.Tables)), append(p.Tables, table)
	case Call:
		if callee := p.Insts[args[0]]; info.Sig == nil && callee.Op == Addr {
			info.Sig = p.m.Symbols[callee.Aux].Sig
		}
		p.check(info.Sig != nil, "the call needs a signature")
		if inst.Type = Void; len(info.Sig.Results) > 0 {
			inst.Type = info.Sig.Results[0].Type
		}
		inst.Aux, p.Calls = int64(len(p.Calls)), append(p.Calls, info)
	}
}
