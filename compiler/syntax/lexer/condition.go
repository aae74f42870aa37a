package lexer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"blaise/gen/token"
)

// evaluator works out the condition of an {$IF}. Truth is 1 or 0, and the levels are, loosest
// first: or, and, not, comparison. What `and` or `or` does not need may name anything.
type evaluator struct {
	lexer   *Lexer
	rest    string
	word    string // the current word or symbol, as written
	depth   int
	unused  bool
	problem string
}

func (l *Lexer) evaluate(text string) (holds bool, problem string) {
	e := evaluator{lexer: l, rest: text}
	e.advance()
	value := e.or()
	if e.word != "" {
		e.malformed()
	}
	return value != 0 && e.problem == "", e.problem
}

func (e *evaluator) advance() {
	e.rest = strings.TrimSpace(e.rest)
	length := min(len(e.rest), 1)
	switch {
	case length == 0:
	case wordBytes[e.rest[0]], e.rest[0] == '$', e.rest[0] == '-':
		length += wordLength(e.rest[1:])
	case len(e.rest) > 1 && slices.Contains([]string{"<>", "<=", ">="}, e.rest[:2]):
		length++
	}
	e.word, e.rest = e.rest[:length], e.rest[length:]
}

func (e *evaluator) accept(word string) bool {
	found := strings.EqualFold(e.word, word)
	if found {
		e.advance()
	}
	return found
}

func (e *evaluator) expect(word string) {
	if !e.accept(word) {
		e.malformed()
	}
}

func (e *evaluator) malformed() {
	e.fail("a condition is made of defined(NAME), integers, comparisons, not, and, or and parentheses")
}

func (e *evaluator) fail(problem string) {
	e.problem, e.word, e.rest = cmp.Or(e.problem, problem), "", ""
}

func (e *evaluator) or() int64 { return e.chain("or", true, e.and) }

func (e *evaluator) and() int64 { return e.chain("and", false, e.not) }

// chain evaluates operands until one is as true as decisive.
func (e *evaluator) chain(operator string, decisive bool, operand func() int64) int64 {
	value, unused := operand(), e.unused
	for e.accept(operator) {
		decided := (value != 0) == decisive
		e.unused = unused || decided
		if next := operand(); !decided {
			value = next
		}
	}
	e.unused = unused
	return value
}

func (e *evaluator) not() int64 {
	const maxDepth = 2000
	if e.depth++; e.depth > maxDepth {
		e.fail(fmt.Sprintf("this condition is nested more than %d levels deep", maxDepth))
		return 0
	}
	defer func() { e.depth-- }()
	if e.accept("not") {
		return truth(e.not() == 0)
	}
	left, operator := e.operand(), e.word
	if !slices.Contains([]string{"=", "<>", "<", "<=", ">", ">="}, operator) {
		return left
	}
	e.advance()
	order := cmp.Compare(left, e.operand())
	return truth(strings.Contains(operator, [...]string{"<", "=", ">"}[order+1]))
}

func (e *evaluator) operand() int64 {
	switch {
	case e.accept("("):
		defer e.expect(")")
		return e.or()
	case e.accept("sizeof"):
		e.expect("(")
		e.expect("pointer")
		e.expect(")")
		return 8
	case e.accept("defined"):
		e.expect("(")
		_, defined := e.lexer.symbols()[strings.ToLower(e.word)]
		e.advance()
		e.expect(")")
		return truth(defined)
	}
	word := e.word
	e.advance()
	if value, ok := parseValue(word); ok {
		return value
	}
	if word == "" || !isLetter(word[0]) || e.word == "(" {
		e.malformed()
		return 0
	}
	key := strings.ToLower(word)
	value, ok := parseValue(e.lexer.symbols()[key])
	if !ok {
		value, ok = e.lexer.constant(key)
	}
	if !ok && !e.unused {
		e.fail(fmt.Sprintf("'%s' has no value here; test a symbol with defined(%[1]s), or use a constant that is declared once, above, as a literal", word))
	}
	return value
}

func parseValue(text string) (int64, bool) {
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return truth(strings.EqualFold(text, "true")), true
	}
	base := 10
	if hex, ok := strings.CutPrefix(text, "$"); ok {
		text, base = hex, 16
	}
	value, err := strconv.ParseInt(text, base, 64)
	return value, err == nil
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// constantTable holds the declarations `Name = Literal;` among the tokens so far. Scopes are not
// known yet, so a name that is declared twice has no value.
type constantTable struct {
	values  map[string]string
	scanned int
}

func (l *Lexer) constant(key string) (int64, bool) {
	table := &l.constants
	if table.values == nil {
		table.values = make(map[string]string)
	}
	for ; table.scanned+5 <= len(l.Tokens); table.scanned++ {
		t := l.Tokens[table.scanned:]
		if t[0].Kind != token.CONST && t[0].Kind != token.SEMICOLON || t[1].Kind != token.IDENT || t[2].Kind != token.EQUAL {
			continue
		}
		name, value := l.Name(&t[1]).Key().String(), ""
		if _, repeated := table.values[name]; !repeated && t[4].Kind == token.SEMICOLON {
			switch t[3].Kind {
			case token.INTEGER:
				value = strconv.FormatUint(l.Numbers[t[3].Value].Bits, 10)
			case token.IDENT:
				value = l.Name(&t[3]).String()
			}
		}
		table.values[name] = value
	}
	return parseValue(table.values[key])
}
