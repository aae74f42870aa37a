package format

import "blaise/gen/ast"

func (l *layout) statements(list []ast.Stmt, level int) {
	for _, n := range list {
		if first, end := l.extent(n); first < end {
			l.requireBreak(first)
			l.statement(n, level)
		}
	}
}

// statement needs no case for a new kind of statement: it indents whatever statements and arms are inside it.
func (l *layout) statement(n ast.Stmt, level int) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		l.node(n, level, statementFrame, true, func() { l.statements(n.Stmts, level+1) })
	case *ast.IfStmt:
		l.node(n, level, ifFrame, false, func() { l.ifParts(n, level) })
	default:
		if first, end := l.extent(n); first < end && (l.word(first) == "when" || l.word(first) == "match") && l.word(end-1) == "end" {
			l.spaceAfterWord(n)
		}
		l.node(n, level, statementFrame, true, func() { l.parts(n, level) })
	}
}

// parts lays out the children of a statement or an arm.
func (l *layout) parts(parent ast.Node, level int) {
	ast.Inspect(parent, func(n ast.Node) bool {
		switch n := n.(type) {
		case ast.Stmt:
			if _, inStatement := parent.(ast.Stmt); n != parent {
				l.body(n, level, !inStatement && l.word(l.index(n.Span().Start)-1) == ":")
			}
		case ast.Expr, ast.TypeExpr, *ast.LoopVariable:
			l.inside(n, level)
		default:
			if n != parent {
				l.line(n, level+1, nil, false, func() { l.parts(n, level+1) })
			}
		}
		return n == parent
	})
}

// body lays out a statement that belongs to another. A 'begin' lines up with its owner, unless that is an arm.
func (l *layout) body(n ast.Stmt, level int, inArm bool) {
	block, isBlock := n.(*ast.BlockStmt)
	first, end := l.extent(n)
	switch {
	case !isBlock:
		l.statement(n, level+1)
	case !l.hasBegin(block):
		if l.word(first-1) == "else" && len(block.Stmts) == 1 {
			l.body(block.Stmts[0], level, true)
		} else {
			l.statements(block.Stmts, level+1)
		}
	default:
		if inArm {
			level++
		}
		l.statement(n, level)
		if first < end && l.tokens[end-1].breaks {
			l.requireBreak(first)
		}
	}
}

// hasBegin tells 'begin ... end' from a bare list of statements, whose first may be a block.
func (l *layout) hasBegin(n *ast.BlockStmt) bool {
	first, end := l.extent(n)
	return first < end && l.word(first) == "begin" && (len(n.Stmts) == 0 || n.Stmts[0].Span().Start != n.Span().Start)
}

func (l *layout) ifParts(n *ast.IfStmt, level int) {
	l.inside(n.Cond, level)
	if n.Then != nil {
		l.body(n.Then, level, false)
	}
	if n.Else == nil {
		return
	}
	first, _ := l.extent(n.Else)
	if start, _ := l.extent(n); first >= 2 && (l.tokens[first-2].breaks || !l.sameLine(start, first-2)) {
		l.requireBreak(first - 1)
	}
	if chained, ok := n.Else.(*ast.IfStmt); ok && l.sameLine(first-1, first) {
		l.statement(chained, level)
	} else {
		l.body(n.Else, level, false)
	}
}
