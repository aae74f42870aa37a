package builder

import (
	"fmt"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

// After an error the input is blocked: rules run to their ends without reading, and build their
// nodes from Bad nodes and empty names. It is unblocked when a rule wants a token that is found a
// little way ahead, or when a list goes on to its next item.

type recovery struct {
	strategy  strategy
	wants     string // what the next choice is between, in words
	lastError int    // the token at which there was last an error, reported or not
	errors    int
	separated int // the token before which a separator was last implied

	stayBlocked bool // after the implied token
}

// maxLookahead bounds the searches that could otherwise take quadratic time.
const maxLookahead = 500

// Wants says, for the error message, what the next choice is between.
func (b *Builder) Wants(what string) { b.wants = what }

// report adds an error at a token, whose meaning is clear enough to go on.
func (b *Builder) report(index int, format string, args ...any) *diag.Diagnostic {
	d := b.reportAt(index, b.token(index).Span, format, args...)
	if faults := b.log.Faults; len(faults) > 0 && faults[len(faults)-1].Error == d {
		faults[len(faults)-1].Understood = true
	}
	return d
}

func (b *Builder) reportAt(index int, span source.Span, format string, args ...any) *diag.Diagnostic {
	d := &diag.Diagnostic{Span: span, Message: fmt.Sprintf(format, args...)}
	if b.errors >= lexer.MaxErrors || b.token(index).Faulty {
		b.noteFault(index, nil)
	} else {
		b.errors++
		b.noteFault(index, d)
	}
	return d
}

// giveUp leaves the rest of the file unread.
func (b *Builder) giveUp() {
	b.log.GaveUp = true
	b.seek(len(b.tokens))
}

// resumeWith implies a marker. A blocked input stays blocked after it.
func (b *Builder) resumeWith(marker token.Kind) {
	b.stayBlocked = b.blocked()
	b.imply(marker)
}

// followsError reports whether an error here may be the result of an earlier one.
func (b *Builder) followsError() bool {
	line := b.current().Span.Start.Line()
	for i := b.at; i >= max(b.at-maxLookahead, 0); i-- {
		t := &b.tokens[i]
		sameLine := t.Span.Start.Line() == line
		if sameLine && i == b.lastError || t.Faulty && (sameLine || i == b.at-1) {
			return true
		}
		if !sameLine {
			break
		}
	}
	atEnd := b.current().Kind == token.EOF || b.current().Kind == token.DOT && b.peek(1) == token.EOF
	return b.blocked() || atEnd && b.lastError >= 0
}

// expected reports that something is missing, and blocks the input.
func (b *Builder) expected(what string) *diag.Diagnostic {
	d := new(diag.Diagnostic)
	if b.log.GaveUp || b.followsError() {
		b.noteFault(b.at, nil)
	} else {
		span, message := b.current().Span, b.advice(what)
		switch {
		case message != "":
		case b.onNewLine() && (what == "';'" || what == "')'" || what == "']'" || what == "'then'" || what == "'do'" || !b.atLineOfItsOwn()):
			span, message = b.token(b.at-1).Span, "expected "+what+" after "+b.describe(b.at-1)
			span.Start = span.End
		default:
			message = "expected " + what + ", but found " + b.describe(b.at)
		}
		d = b.reportAt(b.at, span, "%s", message)
	}
	b.next, b.implied = token.None, false
	return d
}

// atLineOfItsOwn reports whether the line before this one is complete.
func (b *Builder) atLineOfItsOwn() bool {
	before := b.peek(-1)
	return before == token.SEMICOLON || before == token.END || before == token.BEGIN || !startsOperand[b.current().Kind] && !endsStatement[b.current().Kind]
}

func (b *Builder) onNewLine() bool {
	return b.at > 0 && b.token(b.at-1).Span.End.Line() != b.current().Span.Start.Line()
}

func (b *Builder) describe(index int) string {
	switch t := b.token(index); t.Kind {
	case token.IDENT:
		return "'" + b.lexer.Name(t).String() + "'"
	case token.INTEGER, token.FLOAT:
		return "a number"
	case token.EOF:
		return "the end of the file"
	default:
		return spell(t.Kind)
	}
}

func spell(kind token.Kind) string {
	switch kind {
	case token.IDENT:
		return "a name"
	case token.STRING:
		return "a string"
	case token.BYTES:
		return "an embedded file"
	case token.ASM_TEXT:
		return "assembler text"
	case token.OPEN_ARGUMENTS:
		kind = token.LESS
	case token.CLOSE_ARGUMENTS:
		kind = token.GREATER
	case token.ELSE_BEFORE_IF:
		kind = token.ELSE
	}
	return "'" + token.Text[kind] + "'"
}

// noAlternative leaves a Bad node for a type or an expression, and nothing for any other rule.
func (b *Builder) noAlternative() {
	b.expected(b.wants)
	switch b.rule.nesting {
	case Types:
		b.Yield(b.NewBadType(b.Span()))
	case Expressions:
		b.Yield(b.NewBadExpr(b.Span()))
	default:
		b.dropParts()
	}
}

func (b *Builder) missingChoice() { b.expected(b.wants) }

var followsDeclaredName = followsName.with(token.LPAREN, token.SEMICOLON, token.RPAREN, token.ASSIGN)

// mismatch recovers from the absence of a token.
func (b *Builder) mismatch(kind token.Kind) {
	blocked := b.blocked()
	switch kind {
	case token.IDENT:
		if !b.onNewLine() && b.renameReserved(&followsDeclaredName) {
			b.Consume()
			return
		}
		b.expected(spell(kind))
		end := b.token(b.at - 1).Span.End
		b.add(b.NewIdent(source.Span{Start: end, End: end}, source.Name{}))
		return
	case token.SEMICOLON:
		if b.next == token.END && len(b.lists) > 0 && b.list().isMembers {
			return // the last member needs none
		}
	case token.DOT:
		if b.next == token.EOF {
			b.report(b.at, "expected '.' after the final 'end'")
			return
		}
	case token.ASSIGN, token.EQUAL:
		if b.next == token.ASSIGN || b.next == token.EQUAL {
			b.expected(spell(kind))
			b.skip(1)
			return
		}
	}
	d := b.expected(spell(kind))
	if kind == token.END || kind == token.UNTIL {
		b.log.Unclosed = b.log.Unclosed || !blocked
		d.Notef(b.token(b.rule.first).Span, "it would close this %s", b.describe(b.rule.first))
	}
	if kind == token.SEMICOLON && !blocked && b.onNewLine() {
		b.seek(b.at)
		b.lastError = b.at - 1 // the fault was on the line before
		return
	}
	b.find(kind)
}

// find unblocks the input at a wanted token, or at what would follow it.
func (b *Builder) find(kind token.Kind) {
	if opened := b.rule.opened; (kind == token.RPAREN || kind == token.RBRACKET) && b.skipBrackets(opened) >= b.at && opened > 0 {
		b.resumeAt(b.skipBrackets(opened), kind)
		return
	}
	joinsStatement := kind == token.THEN || kind == token.DO
	searches := joinsStatement || kind == token.SEMICOLON || kind == token.OF || kind == token.COLON && b.depths[Statements] > 0
	for i, steps := b.at, 0; steps < maxLookahead; i, steps = b.skipBrackets(i)+1, steps+1 {
		switch found := b.tokens[i].Kind; {
		case found == kind:
			b.resumeAt(i, kind)
			return
		case !searches:
			return
		case endsStatement[found], startsOnlyStatement[found], startsRoutine[found], startsSection[found],
			found == token.USES, found == token.INTERFACE:
			if kind == token.SEMICOLON || joinsStatement && startsOnlyStatement[found] {
				b.resumeAt(i, token.None)
			} else if kind == token.OF && b.depths[Types] == 0 || joinsStatement && found == token.ELSE {
				b.at, b.lastError = i, i
			}
			return
		}
	}
}

func (b *Builder) resumeAt(index int, kind token.Kind) {
	b.noteSkipped(index - 1)
	b.seek(index)
	b.lastError = max(b.lastError, index)
	if b.next == kind {
		b.Consume()
	}
}

// SeparateStatements is called after each statement of a list.
func (b *Builder) SeparateStatements() {
	if b.next != token.SEMICOLON && b.next != token.END {
		b.separate(token.BEGIN)
	}
}

// Separate is called after each item of a list of arms, whose items have a kind of token in them.
func (b *Builder) Separate(mark token.Kind) {
	if b.next != token.SEMICOLON && b.next != token.END && (b.next != token.ELSE || mark == token.IDENT) {
		b.separate(mark)
	}
}

// separate moves to a semicolon or the end of the list, or implies a semicolon before the next item.
func (b *Builder) separate(mark token.Kind) {
	inStatements := mark == token.BEGIN
	if b.endsList(b.at) {
		b.seek(b.at)
		return
	}
	if !b.blocked() {
		kind, afterItem := b.next, b.peek(-1) != token.SEMICOLON && b.separated != b.at
		startsItem := startsOnlyOperand[kind] || inStatements && (startsOnlyStatement[kind] || kind == token.VAR)
		switch {
		case afterItem && startsItem:
			b.expected("';'")
		case afterItem || inStatements && kind == token.ELSE:
			b.expected("';' or 'end'")
		case inStatements:
			b.expected("a statement")
		case mark == token.ON:
			b.expected("'on', 'else' or 'end'")
		default:
			b.expected("another alternative or 'end'")
		}
		if afterItem && startsItem && b.onNewLine() {
			b.separateAt(b.at)
			b.lastError = b.at - 1 // the fault was on the line before
			return
		}
	}
	depth := 0
	for i := b.at; ; i = b.skipBrackets(i) + 1 {
		switch kind := b.tokens[i].Kind; {
		case depth > 0 && kind == token.END:
			depth--
		case depth == 0 && (kind == token.SEMICOLON || kind == token.ELSE && !inStatements && mark != token.IDENT || b.endsList(i)), kind == token.EOF:
			b.resumeAt(i, token.None)
			return
		case inStatements && kind == token.ELSE:
			b.separateAt(i + 1)
			return
		case inStatements && startsOnlyStatement[kind] && b.separated != i:
			b.separateAt(i)
			return
		case opensBlock[kind]:
			depth++
		}
	}
}

func (b *Builder) separateAt(index int) {
	b.resumeAt(index, token.None)
	b.separated = b.at
	b.imply(token.SEMICOLON)
}

// endsList reports whether an open construct waits for a token, or a declaration starts there.
func (b *Builder) endsList(index int) bool {
	opener := token.TRY
	switch kind := b.tokens[index].Kind; kind {
	case token.UNTIL:
		opener = token.REPEAT
	case token.EXCEPT, token.FINALLY:
	default:
		return kind == token.END || endsSection[kind] || startsRoutine[kind] && b.tokens[index+1].Kind == token.IDENT
	}
	for i := len(b.frames) - 1; i > 0; i-- {
		if f := &b.frames[i]; f.has(opener) && !f.has(token.EXCEPT) && !f.has(token.FINALLY) {
			return true
		}
	}
	return false
}

// skipDeclaration reports what cannot start a declaration, and goes on to something that can.
func (b *Builder) skipDeclaration(list *declarationList) {
	statements := b.atStatement() || b.next == token.END
	if list.isMembers {
		b.expected("a field, a method, a property or 'end'")
	} else {
		b.expected("a declaration or 'begin'")
	}
	i := b.skipBrackets(b.at) + 1
	for ; i < len(b.tokens)-1; i = b.skipBrackets(i) + 1 {
		kind, before := b.tokens[i].Kind, b.tokens[i-1].Kind
		if endsSection[kind] || startsRoutine[kind] && b.tokens[i+1].Kind == token.IDENT ||
			kind == token.END && (list.isMembers || b.tokens[i+1].Kind == token.DOT) {
			break
		}
		if before == token.SEMICOLON && (kind == token.BEGIN || !statements && (startsSection[kind] || list.section != token.None)) {
			break
		}
	}
	b.resumeAt(i, token.None)
}
