// Package builder is the generated parser's base class. It feeds the parser tokens, keeps the
// parts of the nodes that its actions build, and recovers from errors.
package builder

import (
	"github.com/antlr4-go/antlr/v4"

	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// Builder is the state of one parse.
type Builder struct {
	*antlr.BaseParser // nil: runtime.go shadows every method that the parser calls
	*ast.Arena
	input
	recovery

	lexer      *lexer.Lexer
	log        *Log
	parts      []ast.Node
	frames     []frame
	rule       *frame // the last of the frames
	operators  []operator
	lists      []declarationList
	attributes []*ast.Attribute // those that wait for their declaration
	depths     [nestings]int
	selectorOf int // the index of the `of` that ends the selector being read
}

// frame is a rule that is being matched.
type frame struct {
	first     int // its first token
	base      int // its first part
	read      int // its first part that no action has read
	operators int // its first operator
	opened    int // the last bracket that it matched
	suffixes  int
	nesting   Nesting
	saw       [3]uint64 // the kinds of token that it matched itself
}

// New returns a Builder at the first of some tokens, which the lexer made. It renames some of them.
func New(l *lexer.Lexer, tokens []lexer.Token, arena *ast.Arena, log *Log) Builder {
	pairBrackets(tokens)
	b := Builder{
		Arena: arena, lexer: l, log: log,
		input:    input{tokens: tokens, next: tokens[0].Kind},
		recovery: recovery{lastError: -1},
		parts:    make([]ast.Node, 0, 64), frames: make([]frame, 1, 32),
	}
	b.rule = &b.frames[0]
	return b
}

// Saw reports whether the rule has matched a kind of token itself, not through another rule.
func (b *Builder) Saw(kind token.Kind) bool { return b.rule.has(kind) }

func (f *frame) has(kind token.Kind) bool { return f.saw[kind/64]>>(kind%64)&1 != 0 }

// Span returns the text that the rule has matched so far.
func (b *Builder) Span() source.Span {
	start := b.tokens[b.rule.first].Span.Start
	if b.at <= b.rule.first {
		return source.Span{Start: start, End: start}
	}
	return join(start, b.tokens[b.at-1].Span.End)
}

// join keeps a span in one file, though an included file may hold part of a construct.
func join(start, end source.Pos) source.Span {
	if end.File() != start.File() || end < start {
		end = start
	}
	return source.Span{Start: start, End: end}
}

func (b *Builder) add(part ast.Node) { b.parts = append(b.parts, part) }

// Gap adds a nil part, which ends a list of parts.
func (b *Builder) Gap() { b.add(nil) }

// Yield replaces the rule's parts with a node.
func (b *Builder) Yield(node ast.Node) {
	b.dropParts()
	b.add(node)
}

func (b *Builder) dropParts() { b.parts, b.rule.read = b.parts[:b.rule.base], b.rule.base }

// Extend makes the part before the rule its first part.
func (b *Builder) Extend() {
	rule := b.rule
	rule.base--
	rule.read--
	start := b.parts[rule.base].Span().Start
	for caller := b.frames[len(b.frames)-2].first; rule.first > caller && b.tokens[rule.first].Span.Start != start; {
		if b.tokens[caller].Span.Start == start {
			rule.first = caller
		} else {
			rule.first--
		}
	}
}

// One reads the rule's next part if it is a T or nil. Otherwise it returns nil.
func One[T ast.Node](b *Builder) (part T) {
	if rule := b.rule; rule.read < len(b.parts) {
		var ok bool
		if part, ok = b.parts[rule.read].(T); ok || b.parts[rule.read] == nil {
			rule.read++
		}
	}
	return part
}

// After is One if the rule has matched a kind of token, and nil otherwise.
func After[T ast.Node](b *Builder, kind token.Kind) (part T) {
	if b.Saw(kind) {
		return One[T](b)
	}
	return part
}

// Many reads parts for as long as they are Ts, and then a Gap if there is one.
func Many[T ast.Node](b *Builder) []T {
	rest, count := b.parts[b.rule.read:], 0
	for ; count < len(rest); count++ {
		if _, ok := rest[count].(T); !ok {
			break
		}
	}
	b.rule.read += count
	if count < len(rest) && rest[count] == nil {
		b.rule.read++
	}
	if count == 0 {
		return nil
	}
	list := make([]T, count)
	for i := range list {
		list[i] = rest[i].(T)
	}
	return list
}

// Nesting is a kind of construct that can contain itself.
type Nesting uint8

// Each kind may be nested MaxNesting deep.
const (
	notNested Nesting = iota
	Expressions
	Statements
	Types
	Routines
	nestings
)

// MaxNesting keeps every later walk of the tree within the stack.
const MaxNesting = 2000

// Nest counts the rule as one level.
func (b *Builder) Nest(kind Nesting) {
	b.rule.nesting = kind
	if b.depths[kind]++; b.depths[kind] > MaxNesting+1 {
		b.tooDeep()
	}
}

func (b *Builder) tooDeep() {
	if !b.log.GaveUp {
		b.report(b.at, "this is nested more than %d levels deep", MaxNesting)
		b.giveUp()
	}
}
