package x86

import (
	"slices"
	"strings"
	"sync"

	"blaise/codegen/native"
)

// form is a list of operands that an instruction accepts, in Intel's order, and its possible sizes
// added together. Each word has a letter for each kind of operand that may stand there:
//
//	r  an integer register    x  a vector register    m  memory    c  %cl    t  a label or a symbol
//	i  an immediate of the instruction's size, up to 32 bits       b  a byte       l  any immediate
type form struct {
	operands string
	sizes    uint8
}

const anySize, wideSizes = 1 + 2 + 4 + 8, 2 + 4 + 8

var forms = [...][]form{
	shapeBare:         {{"", 0}},
	shapeReturn:       {{"", 0}, {"b", 0}},
	shapeString:       {{"", anySize}},
	shapeArithmetic:   {{"rm ri", anySize}, {"r m", anySize}},
	shapeMove:         {{"rm ri", anySize}, {"r m", anySize}, {"r l", 8}},
	shapeTest:         {{"rm ri", anySize}, {"r m", anySize}},
	shapeExchange:     {{"rm r", anySize}, {"r m", anySize}},
	shapeAddress:      {{"r m", wideSizes}},
	shapeUnary:        {{"rm", anySize}},
	shapeMultiply:     {{"rm", anySize}, {"r rm", wideSizes}, {"r rm i", wideSizes}},
	shapeShift:        {{"rm cb", anySize}},
	shapeDoubleShift:  {{"rm r cb", wideSizes}},
	shapeExtend:       {{"r rm", wideSizes}},
	shapeToRegister:   {{"r rm", wideSizes}},
	shapeFromRegister: {{"rm r", anySize}},
	shapeBitTest:      {{"rm rb", wideSizes}},
	shapeByteSwap:     {{"r", 4 + 8}},
	shapeStack:        {{"rmi", 8}},
	shapeTransfer:     {{"rmt", 8}},
	shapeSet:          {{"rm", 1}},
	shapeMemoryOnly:   {{"m", 0}},
	shapeRegisterOnly: {{"r", wideSizes}},
	shapeChecksum:     {{"r rm", anySize}},
	shapeVector:       {{"x xm", 0}},
	shapeVectorMove:   {{"x xm", 0}, {"m x", 0}},
	shapeVectorHalf:   {{"x m", 0}, {"m x", 0}},
	shapeVectorPair:   {{"x x", 0}},
	shapeVectorImm:    {{"x xm b", 0}},
	shapeVectorShift:  {{"x xmb", 0}},
	shapeTransport:    {{"x xrm", 4 + 8}, {"rm x", 4 + 8}},
	shapeFromInteger:  {{"x rm", 4 + 8}},
	shapeToInteger:    {{"r xm", 4 + 8}},
	shapeMask:         {{"r x", 4}},
	shapeInsertWord:   {{"x rm b", 4}},
	shapeExtractWord:  {{"r x b", 4}},
}

// accepts reports whether an instruction has a form for a size and operands.
func accepts(op opcode, size uint8, operands []written) bool {
	in := instruction{opcodeInfo: &opcodes[op], size: size}
	matches := func(f form) bool {
		words := strings.Fields(f.operands)
		if len(words) != len(operands) || f.sizes&size == 0 && f.sizes != size {
			return false
		}
		for n, o := range operands {
			if !strings.ContainsFunc(words[n], func(kind rune) bool { return o.is(kind, in.sizeOf(n)) }) {
				return false
			}
		}
		return true
	}
	if !slices.ContainsFunc(forms[in.shape], matches) {
		return false
	}
	// These differ from the rest of their shape.
	switch {
	case op == opRET:
		return len(operands) == 0 || operands[0].value >= 0
	case op == opPOP:
		return !operands[0].isImm()
	case op == opMOVD:
		return size == 4 && operands[0].isVector() != operands[1].isVector()
	case op == opMOVQ:
		return size == 8
	case in.shape == shapeVectorShift:
		return in.code != 0 || operands[1].isImm()
	}
	return in.shape != shapeExtend || size > in.sourceSize
}

func (o *written) is(kind rune, size uint8) bool {
	switch kind {
	case 'r':
		return o.size == size && size != 0
	case 'x':
		return o.isVector()
	case 'm':
		return o.isMemory()
	case 'c':
		return o.operand == reg(rcx) && o.size == 1
	case 't':
		return o.kind() == kindLocal || o.kind() == kindTarget && o.value == 0
	case 'i':
		return o.isImm() && fitsWidth(o.value, size) && (size < 8 || fitsInt32(o.value))
	case 'b':
		return o.isImm() && fitsWidth(o.value, 1)
	}
	return o.isImm()
}

// spelling is what a mnemonic may mean.
type spelling struct {
	op   opcode
	size uint8 // from its suffix, or 0
	// predicate, from 1, is the immediate that a comparison's name stands for.
	predicate int64
}

var conditionAliases = map[string]condition{
	"c": ccB, "nae": ccB, "nb": ccAE, "nc": ccAE, "z": ccE, "nz": ccNE, "na": ccBE, "nbe": ccA,
	"pe": ccP, "po": ccNP, "nge": ccL, "nl": ccGE, "ng": ccLE, "nle": ccG,
}

var spellings = sync.OnceValue(func() map[string][]spelling {
	table := map[string][]spelling{}
	add := func(name string, op opcode) {
		table[name] = append(table[name], spelling{op: op})
		if in := (instruction{opcodeInfo: &opcodes[op]}); in.hasSuffix() || in.shape == shapeToInteger {
			for _, size := range []uint8{1, 2, 4, 8} {
				table[name+suffixes[size]] = append(table[name+suffixes[size]], spelling{op: op, size: size})
			}
		}
	}
	for op := opNone + 1; int(op) < len(opcodes); op++ {
		if add(opcodes[op].name, op); opcodes[op].intel != "" {
			add(opcodes[op].intel, op)
		}
	}
	for alias, cc := range conditionAliases {
		add("set"+alias, opSET+opcode(cc))
		add("cmov"+alias, opCMOV+opcode(cc))
	}
	for alias, name := range map[string]string{
		"sal": "shl", "movabs": "mov", "retq": "ret", "leaveq": "leave", "pushf": "pushfq", "popf": "popfq", "movsx": "movsl", "movd": "movq",
	} {
		add(alias, table[name][len(table[name])-1].op)
	}
	for _, format := range []string{"ps", "pd", "ss", "sd"} {
		for n, predicate := range []string{"eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord"} {
			table["cmp"+predicate+format] = []spelling{{op: table["cmp"+format][0].op, predicate: int64(n + 1)}}
		}
	}
	return table
})

var asmPrefixes = map[string]byte{
	"lock": prefixLock, "rep": prefixRepeat, "repe": prefixRepeat, "repz": prefixRepeat, "repne": prefixRepeatN, "repnz": prefixRepeatN,
}

func jumpCondition(name string) (condition, bool) {
	for cc := range ccRCXZero + 1 {
		if jumpName(cc) == name {
			return cc, true
		}
	}
	cc, ok := conditionAliases[name[1:]]
	return cc, ok && name[0] == 'j'
}

func (p *asmParser) instruction() {
	prefix, prefixWord := asmPrefixes[strings.ToLower(p.peek().text)], p.peek()
	if prefix != 0 {
		for p.next(); p.atEnd() && len(p.tokens) > 1; {
			p.tokens = p.tokens[1:]
		}
	}
	if !isName(p.peek().text) {
		p.unexpected("an instruction")
	}
	word := p.next()
	name := strings.ToLower(word.text)
	cc, isJump := jumpCondition(name)
	if !isJump && spellings()[name] == nil {
		p.fail(word, "unknown instruction %q; those of x87 and AVX can only be written with .byte", word.text)
	}
	var operands []written
	for more := !p.atEnd(); more; more = p.accept(",") {
		operands = slices.Insert(operands, 0, p.operand())
	}
	if isJump && prefix == 0 && len(operands) == 1 && operands[0].bare && !operands[0].indirect && operands[0].is('t', 0) {
		p.jump(cc, operands[0])
		return
	}
	op, size, operands := p.choose(word, operands)
	if prefix != 0 && !allowsPrefix(prefix, op, operands) {
		p.fail(prefixWord, "%s cannot go before this instruction", prefixWord.text)
	}
	p.write(prefix, op, size, operands)
}

func allowsPrefix(prefix byte, op opcode, operands []written) bool {
	info := &opcodes[op]
	if prefix != prefixLock {
		return info.shape == shapeString || prefix == prefixRepeat && (op == opRET || info.name == "nop")
	}
	const lockable = "add or adc sbb and sub xor inc dec not neg xchg xadd cmpxchg bts btr btc"
	return slices.Contains(strings.Fields(lockable), info.name) && operands[0].isMemory()
}

func (p *asmParser) jump(cc condition, to written) {
	isLocal := to.kind() == kindLocal
	switch {
	case isLocal && to.value != 0:
		p.fail(to.start, "a jump must go to a label itself")
	case isLocal && cc <= always:
		p.jumpIf(cc, native.Label(to.ref))
	case cc == always:
		p.op1(opJMP, 8, to.operand)
	default:
		// The condition cannot reach far, or cannot reach another routine, so it leads to a jump that can.
		taken, past := p.out.NewLabel(), p.out.NewLabel()
		p.jumpIf(cc, taken)
		p.Jump(past)
		p.out.Bind(taken)
		p.jump(always, to)
		p.out.Bind(past)
	}
}

// choose finds the one instruction and size that a mnemonic can mean with its operands.
func (p *asmParser) choose(word token, given []written) (op opcode, size uint8, operands []written) {
	found := 0
	for _, s := range spellings()[strings.ToLower(word.text)] {
		completed := complete(s, given)
		for _, trial := range []uint8{0, 1, 2, 4, 8} {
			if (s.size == 0 || s.size == trial) && accepts(s.op, trial, completed) && (found == 0 || opcodes[s.op].shape != shapeTransport) {
				op, size, operands = s.op, trial, completed
				found++
			}
		}
	}
	for _, o := range given {
		switch transfers := found > 0 && opcodes[op].shape == shapeTransfer; {
		case transfers && o.is('t', 0) == o.indirect:
			p.fail(o.start, "a jump or call has a * if it goes through a register or memory, as in *%%rax or *name(%%rip)")
		case !transfers && o.indirect:
			p.fail(o.start, "only a jump or a call takes a *")
		case !transfers && o.bare && !o.isMemory():
			p.needsRIP(o.start)
		}
	}
	if found == 0 {
		p.fail(word, "%s does not take these operands", word.text)
	} else if found > 1 {
		p.fail(word, "the size of %s is not clear from its operands: add the suffix b, w, l or q", word.text)
	}
	return op, size, operands
}

// complete adds the operands that may be left out.
func complete(s spelling, operands []written) []written {
	switch shape := opcodes[s.op].shape; {
	case s.predicate != 0:
		return append(slices.Clip(operands), written{operand: imm(s.predicate - 1)})
	case shape == shapeShift && len(operands) == 1:
		return []written{operands[0], {operand: imm(1)}}
	case shape == shapeMultiply && len(operands) == 2 && operands[1].isImm():
		return []written{operands[0], operands[0], operands[1]}
	}
	return operands
}

func (p *asmParser) write(prefix byte, op opcode, size uint8, operands []written) {
	var plain [3]operand
	needsREX, highByte := size == 8, -1
	for n, o := range operands {
		if plain[n] = o.operand; o.segment != 0 {
			p.out.Data([]byte{o.segment})
		}
		switch shift, shape := 64-8*size, opcodes[op].shape; {
		case o.isImm() && (shape == shapeReturn || shape == shapeShift || shape == shapeDoubleShift || shape == shapeBitTest || shape >= shapeVector):
			plain[n].value &= 0xFF
		case o.isImm():
			plain[n].value = o.value << shift >> shift
		case o.size == 1 && o.reg() >= firstHighByte:
			highByte = n
		default:
			needsREX = needsREX || rexFor(o.reg(), rexB)|rexFor(o.index(), rexX)|byteRex(o.operand, o.size) != 0
		}
	}
	if needsREX && highByte >= 0 {
		p.fail(operands[highByte].start, "%s cannot be encoded with these operands", operands[highByte].start.text)
	}
	if prefix != 0 {
		p.prefix(prefix)
	}
	p.op3(op, size, plain[0], plain[1], plain[2])
}
