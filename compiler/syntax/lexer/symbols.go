package lexer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"blaise/gen/token"
)

// symbol is a spelling and the token that it is read as.
type symbol struct {
	text  string
	kind  token.Kind
	error string // for the spellings of other languages
}

var foreignSymbols = []symbol{
	{"+=", token.ASSIGN, "Blaise has no '+='; write X := X + Y, or Inc(X, Y)"},
	{"-=", token.ASSIGN, "Blaise has no '-='; write X := X - Y, or Dec(X, Y)"},
	{"*=", token.ASSIGN, "Blaise has no '*='; write X := X * Y"},
	{"/=", token.ASSIGN, "Blaise has no '/='; write X := X / Y"},
	{"==", token.EQUAL, "Blaise has no '=='; compare with '='"},
	{"!=", token.UNEQUAL, "Blaise has no '!='; write '<>'"},
	{"&&", token.AND, "Blaise has no '&&'; write 'and', with parentheses round each comparison"},
	{"||", token.OR, "Blaise has no '||'; write 'or', with parentheses round each comparison"},
	{"<<", token.SHL, "Blaise has no '<<'; write 'shl'"},
	{"**", token.STAR, "Blaise has no '**'; write Power(X, Y)"},
	{"=>", token.ARROW, "Blaise has no '=>'; a lambda is written X -> X + 1, and 'at least' is '>='"},
	{"!", token.NOT, "Blaise has no '!'; write 'not'"},
	{"|", token.OR, "Blaise has no '|'; write 'or'"},
	{"&", token.None, "'&' only starts an octal number; write 'and' for the operator, and rename what has a reserved name"},
	{"}", token.None, "this '}' closes no comment; comments do not nest, and a block is written begin ... end"},
}

var (
	symbols     [utf8.RuneSelf][]symbol // by first byte, longest first
	loneSymbols [256]token.Kind         // the bytes that start only one thing
)

func init() {
	all := slices.Clone(foreignSymbols)
	for kind, text := range token.Text {
		if text != "" && !isLetter(text[0]) {
			all = append(all, symbol{text: text, kind: token.Kind(kind)})
		}
	}
	slices.SortStableFunc(all, func(a, b symbol) int { return len(b.text) - len(a.text) })
	for _, s := range all {
		symbols[s.text[0]] = append(symbols[s.text[0]], s)
	}
	for c, list := range symbols {
		const startsMore = "(/%" // comments and binary numbers
		if len(list) == 1 && len(list[0].text) == 1 && list[0].error == "" && !strings.Contains(startsMore, list[0].text) {
			loneSymbols[c] = list[0].kind
		}
	}
}

func (l *Lexer) scanSymbol() token.Kind {
	rest := l.text[l.offset:]
	if rest[0] < utf8.RuneSelf {
		for i := range symbols[rest[0]] {
			s := &symbols[rest[0]][i]
			if len(s.text) == 1 || strings.HasPrefix(rest, s.text) {
				if s.error != "" {
					l.errorf(l.here(len(s.text)), "%s", s.error)
				}
				l.offset += len(s.text)
				return s.kind
			}
		}
	}
	return l.scanStray()
}

// scanStray reports a character that starts no token, and takes with it what probably belongs to it.
func (l *Lexer) scanStray() token.Kind {
	start := l.offset
	c, size := utf8.DecodeRuneInString(l.text[start:])
	l.offset += size
	switch {
	case strings.ContainsRune("‘’“”`", c):
		if end := strings.IndexAny(l.text[l.offset:], "‘’“”`\n"); end >= 0 && l.peek(end) != '\n' {
			_, size = utf8.DecodeRuneInString(l.text[l.offset+end:])
			l.offset += end + size
		}
		l.errorf(l.spanFrom(start), "a string is written in plain single quotes, 'like this'")
	case unicode.IsLetter(c), c == utf8.RuneError:
		for l.peek(0) >= utf8.RuneSelf || wordBytes[l.peek(0)] {
			l.offset++
		}
		l.errorf(l.spanFrom(start), "a name can have only the letters A to Z, digits and '_'")
	case unicode.IsSpace(c), !unicode.IsGraphic(c):
		l.errorf(l.spanFrom(start), "unexpected invisible character %U; delete it, or type a plain space", c)
	default:
		l.errorf(l.spanFrom(start), "unexpected character '%c'", c)
	}
	return token.None
}
