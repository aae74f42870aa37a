package builder

import (
	"slices"

	"blaise/gen/ast"
	"blaise/gen/token"
)

// BeforeStatement promotes those of the contextual words that start a statement here.
func (b *Builder) BeforeStatement(words ...token.Kind) {
	// The block in `then begin` is the same level as its `if`.
	if before := b.peek(-1); b.next != token.BEGIN || before != token.THEN && before != token.DO && before != token.ELSE {
		b.Nest(Statements)
	}
	switch b.next {
	case token.IDENT:
		if word := b.current().Word; word != token.None && slices.Contains(words, word) && b.startsConstruct(&endsHead) {
			b.rename(word)
		}
	case token.PROCEDURE, token.FUNCTION:
		if b.peek(1) == token.IDENT { // the next routine, after a missing `end`
			b.imply(token.DONE)
		}
	}
}

// AfterStatement leaves a nil part for an empty statement.
func (b *Builder) AfterStatement() {
	if len(b.parts) == b.rule.base {
		b.Gap()
	}
}

// YieldSimpleStatement yields an assignment or an expression.
func (b *Builder) YieldSimpleStatement() {
	target := One[ast.Expr](b)
	_, isName := target.(*ast.Ident)
	switch {
	case b.Saw(token.ASSIGN):
		b.Yield(b.NewAssignStmt(b.Span(), target, One[ast.Expr](b)))
	case isName && !b.blocked() && !endsStatement[b.next]: // a word from another language, or a misspelt one
		b.Yield(b.NewBadStmt(b.Span()))
	default:
		b.Yield(b.NewCallStmt(b.Span(), target))
	}
}

var endsStatement = endsSection.with(token.SEMICOLON, token.END, token.ELSE, token.UNTIL, token.EXCEPT, token.FINALLY)

// Refuse reports the rule's statement as one that Blaise does not have.
func (b *Builder) Refuse(message string) {
	b.report(b.rule.first, "%s", message)
	b.Yield(b.NewBadStmt(b.Span()))
}

// AfterJump refuses empty parentheses after Exit, Break or Continue.
func (b *Builder) AfterJump() {
	if b.next == token.LPAREN && b.peek(1) == token.RPAREN {
		b.report(b.at, "%s is a statement, not a call; write it without ()", b.lexer.Name(b.token(b.at-1)))
		b.skip(2)
	}
}

// YieldBlock yields the rule's statements, without the empty ones.
func (b *Builder) YieldBlock() {
	stmts := slices.DeleteFunc(b.parts[b.rule.base:], func(part ast.Node) bool { return part == nil })
	b.parts = b.parts[:b.rule.base+len(stmts)]
	b.Yield(b.NewBlockStmt(b.Span(), Many[ast.Stmt](b)))
}

// BeforeElse lets a chain of `else if` be read by a loop.
func (b *Builder) BeforeElse() {
	if b.blocked() && b.current().Kind == token.ELSE {
		b.seek(b.at)
	}
	if b.next == token.ELSE && b.peek(1) == token.IF {
		b.rename(token.ELSE_BEFORE_IF)
	}
}

// YieldIf links an if statement to the chain that follows it.
func (b *Builder) YieldIf() {
	span := b.Span()
	first := b.NewIfStmt(span, One[ast.Expr](b), One[ast.Stmt](b), nil)
	last, links := first, len(b.parts)-b.rule.read
	if b.Saw(token.ELSE) {
		links--
	}
	for range links {
		link := One[*ast.IfStmt](b)
		link.SetSpan(join(link.Span().Start, span.End))
		last.Else, last = link, link
	}
	last.Else = One[ast.Stmt](b)
	b.Yield(first)
}

// AfterTry insists on one of the two second parts.
func (b *Builder) AfterTry() {
	if b.next != token.EXCEPT && b.next != token.FINALLY {
		b.expected("'except' or 'finally'")
		b.seek(b.at)
		b.imply(token.FINALLY)
	}
}

// BeforeHandler promotes the `on` of an exception handler.
func (b *Builder) BeforeHandler() {
	if b.peek(1) == token.IDENT {
		b.Promote(token.ON)
	}
}
