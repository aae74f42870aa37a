package builder

import (
	"slices"
	"sort"

	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// BeforeRoutine takes the routine's attributes.
func (b *Builder) BeforeRoutine() {
	b.wants = "'procedure' or 'function'"
	b.TakeAttributes()
}

var followsDirective = kindsOf(token.SEMICOLON, token.END, token.STRING, token.EXTERNAL, token.VIRTUAL, token.OVERRIDE)

// NextDirective marks a directive. Any lone word is one, for sema to judge.
func (b *Builder) NextDirective() {
	switch {
	case b.next == token.VIRTUAL, b.next == token.OVERRIDE:
		b.rename(token.IDENT)
	case b.next != token.IDENT, startsVisibility[b.current().Word]:
		return
	case !followsDirective[b.peek(1)] && !b.atConvention():
		return
	}
	b.imply(token.AT_DIRECTIVE)
}

// AfterHeading marks a directive that no semicolon precedes.
func (b *Builder) AfterHeading() {
	if !b.blocked() && !b.onNewLine() {
		b.NextDirective()
	}
}

var conventions = []string{"cdecl", "stdcall", "register", "pascal", "safecall"}

func (b *Builder) atConvention() bool {
	return b.next == token.IDENT && !followsName[b.peek(1)] && slices.Contains(conventions, b.lexer.Name(b.current()).Key().String())
}

// SkipConventions passes over the calling conventions after a procedural type. There is only one.
func (b *Builder) SkipConventions() {
	for b.peek(1) == token.SEMICOLON && b.atConvention() {
		b.skip(2)
	}
}

// YieldExternal yields an external clause, both of whose strings are optional.
func (b *Builder) YieldExternal() {
	var library, symbol string
	texts := Many[*ast.StringLit](b)
	if last := len(texts) - 1; b.Saw(token.NAME) && last >= 0 {
		symbol, texts = texts[last].Value, texts[:last]
	}
	if len(texts) > 0 {
		library = texts[0].Value
	}
	b.Yield(b.NewExternal(b.Span(), library, symbol))
}

// BeforeBody marks a routine's body, if it has one.
func (b *Builder) BeforeBody() {
	atBlock := b.current().Kind == token.BEGIN || b.current().Kind == token.ASM
	switch {
	case slices.ContainsFunc(b.parts[b.rule.base:], forbidsBody):
		return
	case b.list().isMembers:
		if !atBlock && !b.atLocalDeclarations() {
			return
		}
	case b.inInterface():
		if !atBlock && !b.atLocalDeclarations() {
			return
		}
		b.report(b.at, "a unit's interface has only headings; move this body to its implementation")
	}
	b.resumeWith(token.AT_BODY)
}

func forbidsBody(part ast.Node) bool {
	switch part := part.(type) {
	case *ast.External:
		return true
	case *ast.Ident:
		return part.Name.Key().String() == "forward"
	}
	return false
}

func (b *Builder) inInterface() bool {
	module := &b.frames[1]
	return module.has(token.UNIT) && !module.has(token.IMPLEMENTATION) && b.depths[Routines] == 0
}

// atLocalDeclarations reports whether the sections after a heading lead to a block. If they lead
// to another heading, the block must follow that routine's own.
func (b *Builder) atLocalDeclarations() bool {
	if !startsSection[b.next] {
		return false
	}
	depth, headings := 0, 0
	for i := b.at; ; i = b.skipBrackets(i) + 1 {
		t := &b.tokens[i]
		switch {
		case endsSection[t.Kind], t.Kind == token.END && depth == 0:
			return false
		case t.Kind == token.END:
			depth--
		case t.Kind == token.RECORD, depth > 0 && opensBlock[t.Kind]:
			depth++
		case depth > 0:
		case opensBlock[t.Kind]:
			if headings--; headings < 0 {
				return true
			}
			depth++
		case startsRoutine[t.Kind] && b.tokens[i+1].Kind == token.IDENT:
			if headings++; headings > maxWaitingHeadings {
				return false
			}
		}
	}
}

// maxWaitingHeadings keeps a long list of headings from being scanned again for each.
const maxWaitingHeadings = 4

var opensBlock = kindsOf(token.BEGIN, token.ASM, token.CASE, token.TRY)

// YieldRoutine yields a routine, whose last name segment is its own.
func (b *Builder) YieldRoutine() {
	kind := ast.KindProcedure
	switch {
	case b.Saw(token.FUNCTION):
		kind = ast.KindFunction
	case b.Saw(token.CONSTRUCTOR):
		kind = ast.KindConstructor
	case b.Saw(token.DESTRUCTOR):
		kind = ast.KindDestructor
	case b.Saw(token.OPERATOR):
		kind = ast.KindOperator
	}
	attributes, segments := Many[*ast.Attribute](b), Many[*ast.Qualifier](b)
	own := segments[len(segments)-1]
	routine := b.NewRoutineDecl(b.Span(), attributes, kind, b.Saw(token.STATIC), segments[:len(segments)-1],
		own.Name, own.TypeParams, One[*ast.Signature](b), nil, nil, nil)
	for _, part := range b.parts[b.rule.read:] {
		switch part := part.(type) {
		case *ast.Ident:
			routine.Directives = append(routine.Directives, part)
		case *ast.External:
			routine.External = part
		case *ast.Body:
			routine.Body = part
		}
	}
	b.Yield(routine)
}

// BeforeParam repairs what a parameter cannot start with.
func (b *Builder) BeforeParam() {
	if b.peek(1) == token.IDENT && b.spells(0, "constref") {
		b.report(b.at, "%s", adviceForWord["constref"])
		b.rename(token.CONST)
	}
	b.renameReserved(&followsName)
}

// AfterParam goes on to the next parameter after a comma or an error.
func (b *Builder) AfterParam() {
	if b.next == token.COMMA {
		b.report(b.at, "parameters of different types are separated by ';'")
		b.rename(token.SEMICOLON)
	}
}

// ParamMode returns the mode that the rule has matched.
func (b *Builder) ParamMode() ast.ParamMode {
	switch {
	case b.Saw(token.CONST):
		return ast.ModeConst
	case b.Saw(token.VAR):
		return ast.ModeVar
	case b.Saw(token.OUT):
		return ast.ModeOut
	}
	return ast.ModeValue
}

// BeforeBlock insists on the start of a body.
func (b *Builder) BeforeBlock() {
	b.seek(b.at)
	if b.next != token.BEGIN && (b.next != token.ASM || b.depths[Routines] == 0) {
		b.expected("'begin'")
		b.seek(b.at)
		b.imply(token.BEGIN)
	}
}

// YieldBody yields a body with the parts of it that are under {$R-}.
func (b *Builder) YieldBody() {
	var regions []*ast.Region
	ranges, whole := b.lexer.Unchecked, lexer.Range{First: b.rule.first, End: b.at}
	for _, r := range ranges[sort.Search(len(ranges), func(i int) bool { return ranges[i].End > whole.First }):] {
		first, end := max(r.First, whole.First), min(r.End, whole.End)
		if first >= end {
			break
		}
		regions = append(regions, b.NewRegion(b.tokens[first].Span.To(b.tokens[end-1].Span)))
	}
	b.Yield(b.NewBody(b.Span(), Many[ast.Decl](b), One[*ast.BlockStmt](b), One[*ast.AsmText](b), regions))
}
