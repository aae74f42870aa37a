package builder

import (
	"github.com/antlr4-go/antlr/v4"

	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

// input is the parser's place in the tokens.
type input struct {
	antlr.TokenStream // nil
	tokens            []lexer.Token
	at                int
	// next is what the parser sees: the current token's kind, an implied token, or None after an
	// error, which makes every rule finish without reading.
	next    token.Kind
	implied bool
}

// LA returns the kind of the next token.
func (in *input) LA(int) int { return int(in.next) }

func (in *input) current() *lexer.Token { return &in.tokens[in.at] }

func (in *input) token(index int) *lexer.Token {
	return &in.tokens[max(min(index, len(in.tokens)-1), 0)]
}

// peek returns the kind of a token near the current one.
func (in *input) peek(offset int) token.Kind { return in.token(in.at + offset).Kind }

func (in *input) seek(index int) {
	in.at = min(index, len(in.tokens)-1)
	in.next, in.implied = in.tokens[in.at].Kind, false
}

func (in *input) skip(count int) { in.seek(in.at + count) }

func (in *input) blocked() bool { return in.next == token.None }

// imply puts a token with no text in front of the input.
func (in *input) imply(kind token.Kind) { in.next, in.implied = kind, true }

// rename changes the kind of the current token.
func (in *input) rename(kind token.Kind) { in.current().Kind, in.next, in.implied = kind, kind, false }

func (in *input) atWord(word token.Kind) bool {
	return in.next == token.IDENT && in.current().Word == word
}

// Promote makes the next token a keyword if it spells a contextual word.
func (b *Builder) Promote(word token.Kind) {
	if b.atWord(word) {
		b.rename(word)
	}
}

// Unless implies a marker unless a kind of token is next. It gives a choice a default alternative.
func (b *Builder) Unless(kind, marker token.Kind) {
	if b.next != kind {
		b.resumeWith(marker)
	}
}

// spells reports whether the token at an offset is a name that is spelt as a lower-case word.
func (b *Builder) spells(offset int, word string) bool {
	t := b.token(b.at + offset)
	return t.Kind == token.IDENT && b.lexer.Name(t).Key().String() == word
}

// skipBrackets returns the index of the partner of an opening bracket, and any other index as it is.
func (in *input) skipBrackets(index int) int {
	switch t := &in.tokens[index]; t.Kind {
	case token.LPAREN, token.LBRACKET, token.LESS:
		return max(index, int(t.Value))
	}
	return index
}

// pairBrackets sets the Value of each `(` and `[` to the index of its partner. So too for a `<`
// after a name, if all up to a `>` could be type arguments. One pass keeps look-ahead linear.
// It also undoes the renaming of an earlier parse.
func pairBrackets(tokens []lexer.Token) {
	open := make([]uint32, 0, 32)
	top := func() token.Kind {
		if len(open) == 0 {
			return token.None
		}
		return tokens[open[len(open)-1]].Kind
	}
	pair := func(opener token.Kind, closer int) {
		if top() == opener {
			tokens[open[len(open)-1]].Value = uint32(closer)
			open = open[:len(open)-1]
		}
	}
	lastLiteral := 0 // only a bracket round an anonymous method can hold a statement
	for i := range tokens {
		tokens[i].Kind = tokens[i].Scanned
		switch kind := tokens[i].Kind; {
		case kind == token.LPAREN, kind == token.LBRACKET, kind == token.LESS && i > 0 && tokens[i-1].Kind == token.IDENT:
			tokens[i].Value = 0
			open = append(open, uint32(i))
		case kind == token.GREATER:
			pair(token.LESS, i)
		case !inTypeArguments[kind]:
			for top() == token.LESS {
				open = open[:len(open)-1]
			}
			switch kind {
			case token.RPAREN:
				pair(token.LPAREN, i)
			case token.RBRACKET:
				pair(token.LBRACKET, i)
			case token.PROCEDURE, token.FUNCTION, token.ARROW:
				lastLiteral = i
			case token.ASSIGN, token.BEGIN, token.THEN, token.DO:
				for len(open) > 0 && int(open[len(open)-1]) > lastLiteral {
					open = open[:len(open)-1]
				}
			}
		}
	}
}

// kinds is a set of kinds of token.
type kinds [256]bool

func kindsOf(list ...token.Kind) (set kinds) { return set.with(list...) }

func (set kinds) with(list ...token.Kind) kinds {
	for _, kind := range list {
		set[kind] = true
	}
	return set
}

var (
	// startsOnlyOperand cannot continue an expression.
	startsOnlyOperand = kindsOf(token.IDENT, token.INTEGER, token.FLOAT, token.STRING, token.BYTES, token.NIL,
		token.NOT, token.AT, token.INHERITED)
	startsOperand = startsOnlyOperand.with(token.LPAREN, token.LBRACKET, token.PLUS, token.MINUS, token.PROCEDURE, token.FUNCTION)
	inArithmetic  = startsOnlyOperand.with(token.LPAREN, token.LBRACKET, token.DOT, token.CARET, token.PLUS, token.MINUS,
		token.STAR, token.SLASH, token.PERCENT, token.DIV, token.MOD, token.AND, token.OR, token.XOR, token.SHL, token.SHR, token.SAR)
	inExpression = inArithmetic.with(token.EQUAL, token.UNEQUAL, token.LESS, token.AT_MOST, token.GREATER, token.AT_LEAST,
		token.IN, token.IS, token.AS)
	inTypeArguments = inArithmetic.with(token.COMMA, token.ARRAY, token.OF)

	startsOnlyStatement = kindsOf(token.BEGIN, token.IF, token.CASE, token.FOR, token.WHILE, token.REPEAT, token.TRY,
		token.RAISE, token.EXIT, token.BREAK, token.CONTINUE)
	startsRoutine     = kindsOf(token.PROCEDURE, token.FUNCTION, token.CONSTRUCTOR, token.DESTRUCTOR)
	startsSection     = kindsOf(token.CONST, token.TYPE, token.VAR, token.THREADVAR)
	endsSection       = kindsOf(token.IMPLEMENTATION, token.INITIALIZATION, token.FINALIZATION, token.EOF)
	followsName       = kindsOf(token.COLON, token.COMMA, token.EQUAL)
	startsVisibility  = kindsOf(token.PUBLIC, token.PUBLISHED, token.PROTECTED, token.PRIVATE, token.STRICT)
	startsMemberWords = startsVisibility.with(token.PROPERTY)
)

// endOfRun returns the index of the first token, from an index on and outside brackets, that is not in a set.
func (in *input) endOfRun(index int, set *kinds) int {
	for set[in.tokens[index].Kind] {
		index = in.skipBrackets(index) + 1
	}
	return index
}
