package builder

import (
	"blaise/gen/ast"
	"blaise/gen/token"
)

// declarationList is the state of a list of declarations or of members.
type declarationList struct {
	isMembers bool
	section   token.Kind // the word of the current section, or None
	started   int        // where the last item started

	wrapped       int // the parts before this one are Members
	visibility    ast.Visibility
	staticSection bool // since `private static`
	staticRun     bool // since `static var` or `static const`
	staticNext    bool // since `static` before a method or property
}

func (b *Builder) list() *declarationList { return &b.lists[len(b.lists)-1] }

// OpenDeclarations starts a list of declarations.
func (b *Builder) OpenDeclarations() {
	b.lists = append(b.lists, declarationList{started: -1})
	b.NextDeclaration()
}

// OpenMembers starts the members of a class, record or interface.
func (b *Builder) OpenMembers() {
	b.lists = append(b.lists, declarationList{isMembers: true, section: token.VAR, started: -1, wrapped: len(b.parts)})
	b.dropHelper()
	b.NextMember()
}

// NextDeclaration says what the next declaration is, passing over what cannot be one.
func (b *Builder) NextDeclaration() { b.nextItem(b.startDeclaration) }

// NextMember wraps the last member, and says what the next is.
func (b *Builder) NextMember() {
	if list := b.list(); list.wrapped < len(b.parts) {
		decl := b.parts[list.wrapped].(ast.Decl)
		_, isType := decl.(*ast.TypeDecl)
		static := !isType && (list.staticSection || list.staticRun || list.staticNext)
		b.parts[list.wrapped] = b.NewMember(decl.Span(), list.visibility, static, decl)
		list.wrapped, list.staticNext = len(b.parts), false
	}
	b.nextItem(b.startMember)
}

// step is what is next in a list.
type step uint8

const (
	item step = iota
	endOfList
	again // some tokens were skipped
	unknown
)

func (b *Builder) nextItem(classify func(*declarationList) step) {
	list := b.list()
	if b.at == list.started {
		b.skip(1)
	}
	for b.seek(b.at); ; {
		switch classify(list) {
		case item:
			if list.started = b.at; len(b.lists) == 1 && b.depths == [nestings]int{} {
				b.log.Declarations = append(b.log.Declarations, Declaration{b.at, list.section})
			}
			return
		case endOfList:
			b.refuseAttributes()
			b.lists = b.lists[:len(b.lists)-1]
			b.imply(token.DONE) // which the rule takes
			return
		case unknown:
			b.skipDeclaration(list)
		}
	}
}

func (b *Builder) startDeclaration(list *declarationList) step {
	local := b.depths[Routines] > 0
	switch after := b.peek(1); {
	case endsSection[b.next], b.next == token.BEGIN, b.next == token.ASM, b.next == token.END && (local || after == token.DOT):
		return endOfList
	case local && b.atStatement() && !startsSection[b.peek(-1)]:
		return endOfList // `begin` is missing
	case startsRoutine[b.next] && local && after == token.IDENT && b.peek(2) == token.DOT:
		return endOfList // a method cannot be nested, so a body is missing
	case b.atWord(token.STATIC) && (startsRoutine[after] || after == token.CLASS), b.atClassMember():
		list.section = token.None
		if b.next == token.IDENT {
			b.rename(token.STATIC)
		}
		if startsRoutine[b.peek(1)] || b.peek(1) == token.CLASS {
			return item
		}
		b.skip(1)
		return again
	}
	return b.startItem(list)
}

func (b *Builder) startMember(list *declarationList) step {
	after, word := b.token(b.at+1), token.None
	if b.next == token.IDENT && !followsName[after.Kind] && after.Kind != token.LESS {
		word = b.current().Word
	}
	switch {
	case b.next == token.END && after.Kind != token.COLON && after.Kind != token.COMMA, endsSection[b.next], b.next == token.BEGIN, b.next == token.THREADVAR:
		return endOfList
	case startsRoutine[b.next] && after.Kind == token.IDENT && b.peek(2) == token.DOT:
		return endOfList // a method's body, so `end` is missing
	case b.next == token.CASE && !followsName[after.Kind]:
		b.dropVariantPart()
		return again
	case word == token.STATIC, b.atClassMember():
		isRun := after.Kind == token.VAR || after.Kind == token.CONST
		// A static method that merely comes first in its section does not make the rest static.
		isSection := !isRun && word == token.STATIC && startsVisibility[b.peek(-1)] && !b.onNewLine()
		list.staticRun, list.staticNext, list.staticSection = isRun, !isRun, list.staticSection || isSection
		b.skip(1)
		return again
	case startsMemberWords[word], startsRoutine[b.next], b.next == token.CLASS:
		list.section, list.staticRun = token.VAR, false
		if word != token.None {
			b.refuseAttributes()
			b.rename(word)
			return item
		}
	case b.next == token.IDENT && list.section != token.VAR && b.atField():
		list.section = token.VAR
	}
	return b.startItem(list)
}

// startItem knows what both kinds of list hold.
func (b *Builder) startItem(list *declarationList) step {
	after := b.peek(1)
	if list.section != token.None && b.renameReserved(&followsName) {
		return again
	}
	switch {
	case startsSection[b.next]:
		list.section = b.next
		return item
	case b.next == token.LBRACKET:
		return item
	case startsRoutine[b.next], b.next == token.CLASS && b.token(b.at+1).Word == token.OPERATOR:
		if b.next == token.CLASS {
			b.token(b.at + 1).Kind = token.OPERATOR
		}
		if !list.isMembers {
			list.section = token.None
		}
		return item
	case b.next != token.IDENT:
		return unknown
	case !followsName[after] && b.dropForeignDeclaration():
		return again
	case list.section == token.None, !followsName[after] && b.atStatement() && !startsSection[b.peek(-1)]:
		return unknown
	case list.section == token.CONST:
		b.refuseAttributes()
		b.imply(token.AT_CONSTANT)
	case list.section == token.TYPE:
		b.imply(token.AT_TYPE)
	default:
		b.imply(token.AT_VARIABLE)
	}
	return item
}

func (b *Builder) atStatement() bool {
	after := b.peek(1)
	if b.next == token.IDENT {
		return after == token.ASSIGN || after == token.LPAREN || after == token.DOT || after == token.LBRACKET
	}
	return startsOnlyStatement[b.next] && !followsName[after]
}

var inFieldType = inArithmetic.with(token.COLON, token.COMMA, token.LESS, token.ARRAY, token.SET, token.OF, token.RANGE)

// atField tells a field from a constant or a type, whose section it ends.
func (b *Builder) atField() bool {
	after := b.peek(1)
	return after == token.COMMA || after == token.COLON && b.tokens[b.endOfRun(b.at, &inFieldType)].Kind != token.EQUAL
}

// SetVisibility starts a section of members.
func (b *Builder) SetVisibility(visibility ast.Visibility) {
	list := b.list()
	list.visibility, list.staticSection, list.staticNext = visibility, false, false
}

// AfterStrict promotes the word that `strict` qualifies.
func (b *Builder) AfterStrict() {
	b.wants = "'private' or 'protected'"
	b.Promote(token.PRIVATE)
	b.Promote(token.PROTECTED)
}

// PerThread reports whether the current section is a threadvar one.
func (b *Builder) PerThread() bool { return b.list().section == token.THREADVAR }

// HoldAttribute keeps an attribute for the next declaration.
func (b *Builder) HoldAttribute(attribute *ast.Attribute) {
	b.attributes = append(b.attributes, attribute)
	b.dropParts()
}

// TakeAttributes makes the waiting attributes the rule's first parts.
func (b *Builder) TakeAttributes() {
	for _, attribute := range b.attributes {
		b.add(attribute)
	}
	b.attributes = b.attributes[:0]
}

func (b *Builder) refuseAttributes() {
	if len(b.attributes) > 0 && b.lastError < b.rule.first {
		b.reportAt(b.at-1, b.attributes[0].Span(), "an attribute goes before a type, a routine, a field or a variable")
	}
	b.attributes = b.attributes[:0]
}

// BeforeInitialValue accepts, with an error, the `:=` of a var statement.
func (b *Builder) BeforeInitialValue() {
	if b.next == token.ASSIGN {
		b.report(b.at, "in a declaration the first value follows '=', as in var N: Integer = 1")
		b.rename(token.EQUAL)
	}
}

// BeforeDefault marks the `default;` after a property.
func (b *Builder) BeforeDefault() {
	if b.atWord(token.DEFAULT) && (b.peek(1) == token.SEMICOLON || b.peek(1) == token.END) {
		b.rename(token.DEFAULT)
		b.imply(token.AT_DEFAULT)
	}
}
