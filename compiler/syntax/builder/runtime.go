package builder

import (
	"github.com/antlr4-go/antlr/v4"

	"blaise/gen/token"
)

// This file replaces the methods of ANTLR's BaseParser that generated code calls. Those keep a
// parse tree, listeners and automaton states, none of which an LL(1) grammar with actions needs.

// EnterRule starts a frame.
func (b *Builder) EnterRule(_ any, _, _ int) {
	b.frames = append(b.frames, frame{first: b.at, base: len(b.parts), read: len(b.parts), operators: len(b.operators)})
	b.rule = &b.frames[len(b.frames)-1]
}

// ExitRule ends a frame. Its parts become the calling rule's.
func (b *Builder) ExitRule() {
	b.depths[b.rule.nesting]--
	b.frames = b.frames[:len(b.frames)-1]
	b.rule = &b.frames[len(b.frames)-1]
}

// Match takes a token of a kind, or recovers from its absence. A name becomes a part.
func (b *Builder) Match(kind int) antlr.Token {
	switch token.Kind(kind) {
	case b.next:
		b.Consume()
	case token.DONE:
	default:
		b.mismatch(token.Kind(kind))
	}
	return nil
}

// Consume takes the next token.
func (b *Builder) Consume() antlr.Token {
	kind := b.next
	b.rule.saw[kind/64] |= 1 << (kind % 64)
	if b.implied {
		if b.seek(b.at); b.stayBlocked {
			b.next, b.stayBlocked = token.None, false
		}
		return nil
	}
	switch kind {
	case token.IDENT:
		t := b.current()
		b.add(b.NewIdent(t.Span, b.lexer.Name(t)))
	case token.LPAREN, token.LBRACKET:
		b.rule.opened = b.at
	}
	b.at++
	b.next = b.tokens[b.at].Kind
	return nil
}

// SetError is called when no alternative of a rule fits, and the rule is about to return.
func (b *Builder) SetError(antlr.RecognitionException) { b.noAlternative() }

// HasError is false because a rule goes on after an error, to build what it can.
func (b *Builder) HasError() bool { return false }

// GetTokenStream returns the input, of which the parser calls only LA.
func (b *Builder) GetTokenStream() antlr.TokenStream { return &b.input }

// GetInputStream returns the input.
func (b *Builder) GetInputStream() antlr.IntStream { return &b.input }

// GetErrorHandler returns the error strategy.
func (b *Builder) GetErrorHandler() antlr.ErrorStrategy { return &b.strategy }

// GetCurrentToken returns nil: tokens are not objects.
func (b *Builder) GetCurrentToken() antlr.Token { return nil }

// GetParserRuleContext returns nil: frames stand for contexts.
func (b *Builder) GetParserRuleContext() antlr.ParserRuleContext { return nil }

// EnterOuterAlt does nothing.
func (b *Builder) EnterOuterAlt(any, int) {}

// SetState does nothing.
func (b *Builder) SetState(int) {}

// GetState returns no state.
func (b *Builder) GetState() int { return -1 }

// strategy leaves recovery to the Builder.
type strategy struct{ antlr.ErrorStrategy }

func (*strategy) Sync(antlr.Parser) {}

func (*strategy) ReportMatch(antlr.Parser) {}

// RecoverInline is called when the next token is none of a set.
func (*strategy) RecoverInline(p antlr.Parser) antlr.Token {
	p.(interface{ missingChoice() }).missingChoice()
	return nil
}
