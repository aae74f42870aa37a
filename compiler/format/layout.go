package format

import (
	"slices"
	"sort"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// compactWidth is how many bytes of tokens a block, type or routine may have and still keep to one line.
const compactWidth = 90

// layout is what the tree says about each token that the compiler reads.
type layout struct {
	pieces []lexer.Piece
	tokens []mark
	file   source.FileID
	// compact counts the constructs around this point that stay on one line.
	compact int
}

// mark is one token's place in the layout.
type mark struct {
	*lexer.Piece
	// level is the indentation, if the token starts a line. It is set once the token is claimed.
	level   int
	claimed bool
	// claims is the number of tokens, from this one on, that are known to be claimed.
	claims int
	// breaks says that it must start a line, and closes that comments before it belong to the lines above.
	breaks, closes bool
	// These override the usual spacing.
	infix, prefix, spaced, tight bool
	// width is the size of all tokens before this one.
	width int
}

func newLayout(pieces []lexer.Piece, tree *ast.Module) *layout {
	l := &layout{pieces: pieces}
	width := 0
	for i := range pieces {
		if p := &pieces[i]; p.Kind != token.None && p.Kind != token.COMMENT && p.Kind != token.DIRECTIVE && !p.Skipped {
			l.tokens = append(l.tokens, mark{Piece: p, width: width})
			width += len(p.Text)
		}
	}
	l.file = pieces[0].Span.Start.File()
	l.module(tree)
	return l
}

// index returns the first token at or after a position.
func (l *layout) index(at source.Pos) int {
	return sort.Search(len(l.tokens), func(i int) bool { return l.tokens[i].Span.Start >= at })
}

// extent returns a node's tokens. It is empty for one that lies in an included file.
func (l *layout) extent(n ast.Node) (first, end int) {
	span := n.Span()
	if span.Start.File() != l.file || span.End.File() != l.file {
		return 0, 0
	}
	if attributes := attributesOf(n); len(attributes) > 0 {
		span.Start = attributes[0].Span().Start
	}
	return l.index(span.Start), l.index(span.End)
}

func attributesOf(n ast.Node) []*ast.Attribute {
	switch n := n.(type) {
	case *ast.TypeDecl:
		return n.Attributes
	case *ast.VarDecl:
		return n.Attributes
	case *ast.RoutineDecl:
		return n.Attributes
	}
	return nil
}

func (l *layout) word(i int) string {
	if i < 0 || i >= len(l.tokens) {
		return ""
	}
	return strings.ToLower(l.tokens[i].Text)
}

func (l *layout) sameLine(a, b int) bool {
	return a >= 0 && b < len(l.tokens) && l.tokens[a].Span.Start.Line() == l.tokens[b].Span.End.Line()
}

func (l *layout) requireBreak(i int) {
	if l.compact == 0 && i < len(l.tokens) {
		l.tokens[i].breaks = true
	}
}

// frame lists the words of a construct that line up with its start, and whether each starts a line.
type frame map[string]bool

var (
	moduleFrame = frame{"uses": true, "interface": true, "implementation": true, "initialization": true, "finalization": true,
		"const": true, "type": true, "var": true, "threadvar": true, "begin": true, "end": true}
	routineFrame = frame{"const": true, "type": true, "var": true, "asm": true, "end": false,
		"static": false, "class": false, "procedure": false, "function": false, "constructor": false, "destructor": false}
	typeFrame      = frame{"strict": true, "private": true, "protected": true, "public": true, "published": true, "end": true}
	statementFrame = frame{"end": true, "until": true, "except": true, "finally": true, "else": true}
	ifFrame        = frame{"else": false}
	matchFrame     = frame{"end": false, "else": false}
)

// region lays out the tokens from first up to end. Its inner regions claim theirs first.
func (l *layout) region(first, end, level int, words frame, mayCompact bool, inner func()) {
	if first >= end {
		return
	}
	if mayCompact && l.sameLine(first, end-1) && l.tokens[end-1].width-l.tokens[first].width <= compactWidth {
		l.compact++
		defer func() { l.compact-- }()
	}
	inner()
	for i := first; i < end; i++ {
		t := &l.tokens[i]
		if t.claimed {
			i += t.claims - 1
			continue
		}
		t.claimed, t.claims, t.level = true, 1, level+1
		word := l.word(i)
		if breaks, frames := words[word]; i == first || l.word(i-1) == "]" && l.tokens[i-1].spaced {
			t.level = level
		} else if frames && l.word(i-1) != "." && l.word(i-1) != "strict" {
			t.level, t.closes = level, statementFrame[word]
			if breaks {
				l.requireBreak(i)
			}
		}
	}
	l.tokens[first].claims = end - first
}

func (l *layout) node(n ast.Node, level int, words frame, mayCompact bool, inner func()) {
	first, end := l.extent(n)
	l.region(first, end, level, words, mayCompact, inner)
}

// line is node for a construct that starts a line.
func (l *layout) line(n ast.Node, level int, words frame, mayCompact bool, inner func()) {
	if first, end := l.extent(n); first < end {
		l.requireBreak(first)
		l.region(first, end, level, words, mayCompact, inner)
	}
}

func (l *layout) module(m *ast.Module) {
	l.region(0, len(l.tokens), 0, moduleFrame, false, func() {
		for _, section := range []*ast.Section{m.Interface, m.Implementation} {
			if section != nil {
				l.decls(section.Decls, 0, 0)
			}
		}
		for _, body := range []*ast.Body{m.Initialization, m.Finalization} {
			if body != nil && body.Block != nil {
				l.statements(body.Block.Stmts, 1)
			}
		}
	})
}

// decls lays out the declarations under section words at a level, and routines at theirs.
func (l *layout) decls(decls []ast.Decl, level, routineLevel int) {
	for i, decl := range decls {
		first, end := l.extent(decl)
		if _, isRoutine := decl.(*ast.RoutineDecl); isRoutine {
			l.decl(decl, first, end, routineLevel, true)
			continue
		}
		// A section's only declaration may stay beside its word.
		alone := l.word(first-1) != ";"
		if alone && i+1 < len(decls) {
			next, _ := l.extent(decls[i+1])
			_, isRoutine := decls[i+1].(*ast.RoutineDecl)
			alone = isRoutine || l.word(next-1) != ";"
		}
		if alone && l.sameLine(first-1, first) && l.sameLine(first, end-1) && !opensBlock(decl) {
			l.decl(decl, first, end, level, false)
		} else {
			l.decl(decl, first, end, level+1, true)
		}
	}
}

// opensBlock reports whether a declaration has members, which may be put on lines of their own.
func opensBlock(decl ast.Decl) (opens bool) {
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.Member, *ast.AlternativeDecl:
			opens = true
		}
		return !opens
	})
	return opens
}

func (l *layout) decl(decl ast.Decl, first, end, level int, breaks bool) {
	if first >= end {
		return
	}
	if breaks {
		l.requireBreak(first)
	}
	routine, isRoutine := decl.(*ast.RoutineDecl)
	if !isRoutine {
		l.region(first, end, level, nil, false, func() { l.inside(decl, level) })
		return
	}
	l.region(first, end, level, routineFrame, true, func() {
		for _, attribute := range routine.Attributes {
			l.inside(attribute, level)
		}
		if count := len(routine.TypeParams); count > 0 {
			l.list(routine.Name, routine.TypeParams[count-1], level, func() {
				for _, param := range routine.TypeParams {
					l.inside(param, level)
				}
			})
		}
		l.routine(routine.Signature, routine.Body, level)
	})
}

// list claims parameters, so that their 'const' and 'var' are not taken for sections.
func (l *layout) list(from, to ast.Node, level int, inner func()) {
	first, _ := l.extent(from)
	if _, end := l.extent(to); first > 0 {
		l.region(first-1, end, level, nil, false, inner)
	}
}

func (l *layout) routine(signature *ast.Signature, body *ast.Body, level int) {
	if count := len(signature.Params); count > 0 {
		l.list(signature.Params[0], signature.Params[count-1], level, func() { l.inside(signature, level) })
	} else {
		l.inside(signature, level)
	}
	if body == nil {
		return
	}
	l.decls(body.Decls, level, level+1)
	if body.Block != nil {
		l.line(body.Block, level, statementFrame, false, func() { l.statements(body.Block.Stmts, level+1) })
	}
}

func (l *layout) members(n ast.Node, members []*ast.Member, level int) {
	l.node(n, level, typeFrame, true, func() {
		for _, member := range members {
			first, end := l.extent(member.Decl)
			for slices.Contains([]string{"static", "var", "const", "type"}, l.word(first-1)) && l.sameLine(first-1, first) {
				first--
			}
			// Only on one line do 'private static' and the like make a whole section static.
			_, afterVisibility := typeFrame[l.word(first-1)]
			l.decl(member.Decl, first, end, level+1, !afterVisibility || l.word(first) != "static")
		}
	})
}

// inside finds what needs laying out within a construct's own tokens: operators, and nested blocks.
func (l *layout) inside(root ast.Node, level int) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.RecordType:
			l.members(n, n.Members, level)
		case *ast.ClassType:
			l.members(n, n.Members, level)
		case *ast.InterfaceType:
			l.members(n, n.Members, level)
		case *ast.VariantType:
			l.node(n, level, typeFrame, true, func() {
				for _, alternative := range n.Alternatives {
					l.line(alternative, level+1, nil, false, func() { l.inside(alternative, level+1) })
				}
			})
		case *ast.RoutineLit:
			l.node(n, level+1, routineFrame, true, func() { l.routine(n.Signature, n.Body, level+1) })
		case *ast.BlockStmt:
			l.node(n, level+1, statementFrame, true, func() { l.statements(n.Stmts, level+2) })
		case *ast.MatchExpr:
			l.matchExpr(n, level)
		default:
			l.spacing(n)
			return true
		}
		return false
	})
}

func (l *layout) matchExpr(n *ast.MatchExpr, level int) {
	l.spaceAfterWord(n)
	l.node(n, level, matchFrame, false, func() {
		l.inside(n.Selector, level)
		for _, arm := range n.Arms {
			l.node(arm, level+1, nil, false, func() { l.inside(arm, level+1) })
		}
		if n.Else != nil {
			l.inside(n.Else, level)
		}
	})
}

// spaceAfterWord keeps a contextual word from looking like a call.
func (l *layout) spaceAfterWord(n ast.Node) {
	if first, end := l.extent(n); first < end {
		l.tokens[first].spaced = true
	}
}

// spacing marks the tokens whose spacing depends on their role.
func (l *layout) spacing(n ast.Node) {
	after := func(child ast.Node) *mark {
		if _, end := l.extent(child); end > 0 && end < len(l.tokens) {
			return &l.tokens[end]
		}
		return &mark{}
	}
	switch n := n.(type) {
	case *ast.BinaryExpr:
		after(n.Left).infix = true
	case *ast.WidthExpr:
		after(n.Value).tight, after(n.Width).tight = true, n.Decimals != nil
	case *ast.UnaryExpr, *ast.PointerType:
		if first, end := l.extent(n); first < end && l.word(first) != "not" {
			l.tokens[first].prefix = true
		}
	case *ast.Attribute:
		if first, end := l.extent(n); first < end {
			l.tokens[first].infix, l.tokens[first].prefix, l.tokens[end-1].spaced = true, true, true
		}
	}
}
