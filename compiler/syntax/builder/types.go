package builder

import (
	"blaise/gen/ast"
	"blaise/gen/token"
)

// BeforeType marks a subrange, and promotes the contextual words that start a type.
func (b *Builder) BeforeType() {
	b.Nest(Types)
	b.wants = "a type"
	b.repairType()
	switch after := b.peek(1); {
	case b.atWord(token.REFERENCE) && after == token.TO:
		b.rename(token.REFERENCE)
	case b.atWord(token.VARIANT) && after == token.IDENT && followsAlternative[b.peek(2)] && !b.spells(1, "cdecl"):
		b.rename(token.VARIANT)
	case b.next != token.CARET && inArithmetic[b.next] && b.tokens[b.endOfRun(b.at, &inArithmetic)].Kind == token.RANGE:
		b.imply(token.AT_SUBRANGE)
	}
}

var followsAlternative = kindsOf(token.LPAREN, token.SEMICOLON, token.END)

// BeforeConstraint marks a constraint that is a type.
func (b *Builder) BeforeConstraint() {
	if b.next != token.CLASS {
		b.Unless(token.RECORD, token.AT_TYPE)
	}
}

// BeforeCloser splits, with an error, the `>=` of `TBag<T>=class`.
func (b *Builder) BeforeCloser() {
	if b.next == token.AT_LEAST {
		b.report(b.at, "'>=' is one symbol; put a space between '>' and '='")
		b.rename(token.EQUAL)
		b.imply(token.GREATER)
	}
}

// YieldConstParams yields a generic parameter for each name in `const Rows, Cols: Integer`.
func (b *Builder) YieldConstParams() {
	names, typ := Many[*ast.Ident](b), One[ast.TypeExpr](b)
	b.dropParts()
	for _, name := range names {
		b.add(b.NewTypeParam(name.Span(), name, true, false, false, ast.Clone(b.Arena, typ)))
	}
}

// BeforeMembers marks the members of a class or an interface, unless its declaration ends here.
func (b *Builder) BeforeMembers() {
	if b.next == token.LBRACKET && b.peek(1) == token.STRING {
		b.report(b.at, "an interface has no GUID in Blaise; delete it, since 'is', 'as' and Supports work without one")
		b.seek(b.skipBrackets(b.at) + 1)
	}
	b.Unless(token.SEMICOLON, token.AT_MEMBERS)
}

// IsForward reports whether the rule has matched only `class` or `interface`.
func (b *Builder) IsForward() bool { return !b.Saw(token.LPAREN) && !b.Saw(token.AT_MEMBERS) }

// YieldProcType yields a procedural type.
func (b *Builder) YieldProcType() {
	kind := ast.ProcPlain
	switch {
	case b.Saw(token.REFERENCE) && b.Saw(token.OBJECT):
		b.report(b.at-1, "a procedural type is either 'reference to' or 'of object', not both")
	case b.Saw(token.REFERENCE):
		kind = ast.ProcClosure
	case b.Saw(token.OBJECT):
		kind = ast.ProcMethod
	}
	signature := One[*ast.Signature](b)
	b.checkResult(signature)
	b.Yield(b.NewProcType(b.Span(), kind, signature))
	if b.atConvention() {
		b.skip(1)
	}
}

// checkResult is for a signature whose node will not say whether it was a function's.
func (b *Builder) checkResult(signature *ast.Signature) {
	switch {
	case b.lastError >= b.rule.first:
	case b.Saw(token.FUNCTION) && signature.Result == nil:
		b.report(b.rule.first, "a function needs a result type, as in function(N: Integer): Integer")
	case b.Saw(token.PROCEDURE) && signature.Result != nil:
		b.report(b.rule.first, "a procedure has no result; write 'function'")
	}
}
