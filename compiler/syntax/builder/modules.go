package builder

import (
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// BeforeModule insists on a heading.
func (b *Builder) BeforeModule() {
	switch {
	case b.next == token.PROGRAM, b.next == token.UNIT:
	case b.spells(0, "library"):
		b.report(b.at, "Blaise has no 'library'; write a unit, and build it with --emit c-obj")
		b.rename(token.PROGRAM)
	default:
		b.report(b.at, "a file starts with 'program Name;' or 'unit Name;'")
		if b.next == token.IDENT && b.peek(1) == token.IDENT {
			b.skip(1)
		}
		b.imply(token.PROGRAM)
		for _, t := range b.tokens {
			if t.Kind == token.IMPLEMENTATION {
				b.imply(token.UNIT)
			}
		}
	}
}

// AfterModule refuses text after the final `end.`.
func (b *Builder) AfterModule() {
	if b.current().Kind != token.EOF {
		b.noteSkipped(len(b.tokens) - 1)
	}
	if !b.blocked() && b.next != token.EOF && b.lastError < 0 {
		b.report(b.at, "nothing may follow the final 'end.'")
	}
}

// BeforeUses recovers from an error in the heading.
func (b *Builder) BeforeUses() { b.seek(b.at) }

// AfterUsedUnit refuses a path.
func (b *Builder) AfterUsedUnit() {
	if b.next == token.IN && b.peek(1) == token.STRING {
		b.report(b.at, "Blaise has no 'uses ... in'; a unit is found by its name, beside the program or through --unit-path")
		b.skip(2)
	}
}

// BeforeInitialization refuses a unit's bare block.
func (b *Builder) BeforeInitialization() {
	if b.seek(b.at); b.next == token.BEGIN {
		b.report(b.at, "a unit's start-up code follows 'initialization', not 'begin'")
		b.rename(token.INITIALIZATION)
	}
}

// YieldDottedName joins the rule's names into one.
func (b *Builder) YieldDottedName() {
	if !b.Saw(token.DOT) {
		return
	}
	var names []string
	for _, part := range Many[*ast.Ident](b) {
		names = append(names, part.Name.String())
	}
	b.Yield(b.NewIdent(b.Span(), source.Intern(strings.Join(names, "."))))
}

// AllowReserved lets a reserved word be a later part of a unit's name, as in Collections.Set.
func (b *Builder) AllowReserved() {
	if lexer.IsReserved(b.next) && !b.onNewLine() {
		b.rename(token.IDENT)
	}
}
