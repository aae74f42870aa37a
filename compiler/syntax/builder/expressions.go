package builder

import (
	"math"
	"slices"

	"blaise/gen/ast"
	"blaise/gen/token"
)

// Precedence is how tightly an infix operator binds.
type Precedence uint8

// The precedences, loosest first.
const (
	Relation Precedence = iota
	Sum
	Product
)

type operator struct {
	op         ast.BinaryOp
	precedence Precedence
	token      int
}

// Infix notes the operator that was just matched.
func (b *Builder) Infix(op ast.BinaryOp, precedence Precedence) {
	b.operators = append(b.operators, operator{op, precedence, b.at - 1})
}

// YieldOperations joins the rule's operands by its operators.
func (b *Builder) YieldOperations() {
	if len(b.operators) > b.rule.operators {
		b.yieldOperations()
	}
}

func (b *Builder) yieldOperations() {
	operators, operands := b.operators[b.rule.operators:], b.parts[b.rule.base:]
	b.operators = b.operators[:b.rule.operators]
	next, comparisons := 0, 0
	var climb func(loosest Precedence) ast.Expr
	climb = func(loosest Precedence) ast.Expr {
		left := operands[next].(ast.Expr)
		for next < len(operators) && operators[next].precedence >= loosest {
			o := operators[next]
			next++
			right := climb(o.precedence + 1)
			span := join(left.Span().Start, right.Span().End)
			left = b.NewBinaryExpr(span, o.op, left, right)
			if o.precedence != Relation || o.op == ast.OpAs {
				continue
			}
			if comparisons++; comparisons == 2 {
				b.report(o.token, "put each comparison in parentheses, as in (A < B) and (B < C)")
			}
			if comparisons >= 2 {
				left = b.NewBadExpr(span)
			}
		}
		return left
	}
	b.Yield(climb(Relation))
}

// BeforeOperand marks a lambda or a match.
func (b *Builder) BeforeOperand() {
	b.Nest(Expressions)
	b.wants = "an expression"
	switch b.next {
	case token.IDENT:
		switch after := b.tokens[b.at+1].Kind; {
		case after == token.ARROW:
			b.imply(token.AT_LAMBDA)
		case b.current().Word == token.MATCH && b.startsConstruct(&endsSelector):
			b.rename(token.MATCH)
			b.imply(token.AT_MATCH)
		case after == token.IDENT:
			b.dropGenericWord("specialize")
		}
	case token.LPAREN:
		if closer := b.skipBrackets(b.at); closer > b.at && b.tokens[closer+1].Kind == token.ARROW {
			b.imply(token.AT_LAMBDA)
		}
	case token.PROCEDURE, token.FUNCTION:
		if b.peek(1) == token.IDENT {
			b.expected(b.wants)
		}
	}
}

var (
	endsSelector = kindsOf(token.OF)
	endsHead     = endsSelector.with(token.COLON, token.DO)
)

// startsConstruct reports whether the current word is a keyword, not a name: an expression
// follows it, and either that cannot continue the name or it ends in one of a set of tokens.
func (b *Builder) startsConstruct(ends *kinds) bool {
	after := b.token(b.at + 1)
	if startsOnlyOperand[after.Kind] && after.Span.Start.Line() == b.current().Span.Start.Line() || after.Kind == token.IDENT {
		return true
	}
	if !startsOperand[after.Kind] {
		return false
	}
	end := b.at + 1
	for steps := 0; steps < maxLookahead && inExpression[b.tokens[end].Kind]; steps++ {
		end = b.skipBrackets(end) + 1
	}
	return ends[b.tokens[end].Kind] && end != b.selectorOf
}

// BeforeSelector reserves the `of`, so that `case Match(S) of` calls a function.
func (b *Builder) BeforeSelector() {
	b.selectorOf = b.endOfRun(b.at, &inExpression)
}

// BeforeTypeArguments decides whether a `<` opens type arguments.
func (b *Builder) BeforeTypeArguments(inType bool) {
	if b.next == token.LESS || b.next == token.UNEQUAL {
		b.openTypeArguments(inType)
	}
}

func (b *Builder) openTypeArguments(inType bool) {
	if b.next == token.UNEQUAL {
		if b.peek(1) == token.DOT { // TBag<>.Create()
			b.current().Kind = token.CLOSE_ARGUMENTS
			b.imply(token.OPEN_ARGUMENTS)
		}
		return
	}
	closer := b.skipBrackets(b.at)
	after := b.token(closer + 1).Kind
	if closer > b.at && (inType || after == token.LPAREN || !startsOperand[after]) {
		b.tokens[closer].Kind = token.CLOSE_ARGUMENTS
	} else if !inType {
		return
	}
	b.rename(token.OPEN_ARGUMENTS)
}

// YieldGeneric applies the first part to the others.
func (b *Builder) YieldGeneric() {
	b.Yield(b.NewGenericExpr(b.Span(), One[ast.Expr](b), Many[ast.Expr](b)))
}

// YieldMember selects the second part from the first.
func (b *Builder) YieldMember() {
	member := b.NewMemberExpr(b.Span(), One[ast.Expr](b), One[*ast.Ident](b))
	if b.next == token.LPAREN {
		b.Yield(member) // a method's call is one level
	} else {
		b.YieldSuffix(member)
	}
}

// YieldSuffix is Yield for a suffix, which makes the tree one level deeper.
func (b *Builder) YieldSuffix(node ast.Expr) {
	b.Yield(node)
	if b.rule.suffixes++; b.rule.suffixes > MaxNesting {
		b.tooDeep()
	}
}

// AddLiteral adds the token that was just matched as a part.
func (b *Builder) AddLiteral() {
	if b.blocked() {
		return
	}
	switch t := b.token(b.at - 1); t.Kind {
	case token.INTEGER:
		number := b.lexer.Numbers[t.Value]
		b.add(b.NewIntLit(t.Span, number.Bits, number.IsPattern))
	case token.FLOAT:
		b.add(b.NewFloatLit(t.Span, math.Float64frombits(b.lexer.Numbers[t.Value].Bits)))
	case token.STRING:
		b.add(b.NewStringLit(t.Span, b.lexer.Strings[t.Value]))
	case token.BYTES:
		b.add(b.NewBytesLit(t.Span, b.lexer.Strings[t.Value]))
	case token.ASM_TEXT:
		b.add(b.NewAsmText(t.Span, b.lexer.Strings[t.Value]))
	case token.NIL:
		b.add(b.NewNilLit(t.Span))
	}
}

// BeforeLabel marks a name that a colon follows.
func (b *Builder) BeforeLabel() {
	if b.next == token.IDENT && b.peek(1) == token.COLON {
		b.imply(token.AT_LABEL)
	}
}

// BeforeLiteralBody refuses the semicolon that a named routine would have.
func (b *Builder) BeforeLiteralBody() {
	b.checkResult(b.parts[len(b.parts)-1].(*ast.Signature))
	if b.next == token.SEMICOLON && (b.peek(1) == token.BEGIN || b.peek(1) == token.VAR) {
		b.report(b.at, "an anonymous method has no ';' after its heading")
		b.skip(1)
	}
}

// LambdaParams reads a lambda's parameters. In `(A, B: Integer)` the type belongs to both.
func (b *Builder) LambdaParams() []*ast.Param {
	var groups []*ast.Param
	for _, param := range slices.Backward(Many[*ast.Param](b)) {
		if last := len(groups) - 1; last >= 0 && param.Type == nil && groups[last].Type != nil && groups[last].Mode == ast.ModeValue {
			param.Names, param.Type = append(param.Names, groups[last].Names...), groups[last].Type
			param.SetSpan(join(param.Span().Start, groups[last].Span().End))
			groups = groups[:last]
		}
		groups = append(groups, param)
	}
	slices.Reverse(groups)
	return groups
}
