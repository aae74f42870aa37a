package syntax

import (
	"slices"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax/builder"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/token"
)

// Damage is where a tree may not be what its author meant, because of syntax errors.
type Damage struct {
	// Declarations says that the damage is not only to statements, so that it can mislead other units.
	Declarations bool
	// Total says that no part of the tree can be trusted.
	Total bool

	// An error is explained if it starts in one of spans, or is about just one of names.
	spans []source.Span
	names map[source.Span]bool
}

var total = Damage{Declarations: true, Total: true}

// Explains reports whether an error that checking finds may follow from a syntax error.
func (d *Damage) Explains(at source.Span) bool {
	return d.Total || d.names[at] || slices.ContainsFunc(d.spans, func(span source.Span) bool { return span.Contains(at.Start) })
}

// survey works out the damage.
type survey struct {
	*reading
	Damage
	// doubtful has names whose declaration may have been lost, and misdeclared those whose declaration has an error.
	doubtful, misdeclared map[source.Name]bool
}

// maxSurveyed bounds the work on a file that is mostly errors.
const maxSurveyed = 200

func (r *reading) damage(lexical *diag.List) Damage {
	faults := slices.Concat(r.mended, r.log.Faults)
	for _, d := range lexical.Sorted() {
		if d.Severity != diag.Error {
			continue
		}
		// A directive that fails has no token on its line, and may have been meant to bring in anything.
		i := slices.IndexFunc(r.tokens, func(t lexer.Token) bool { return t.Faulty && t.Span.End >= d.Span.Start })
		if i < 0 || r.tokens[i].Kind == token.EOF || r.line(i) != d.Span.Start.Line() && r.line(i-1) != d.Span.Start.Line() {
			return total
		}
		faults = append(faults, builder.Fault{First: i, Last: i})
	}
	if r.log.GaveUp || r.log.Unclosed || r.unbalanced || len(faults) > maxSurveyed {
		return total
	}
	s := survey{reading: r, doubtful: map[source.Name]bool{}, misdeclared: map[source.Name]bool{}}
	s.names = map[source.Span]bool{}
	for _, fault := range faults {
		s.add(fault)
	}
	// The blocks do not balance, or nothing says which name a declaration was to give.
	if s.Total || s.misdeclared[source.Name{}] || s.misdeclared[source.Intern(inventedName)] ||
		slices.ContainsFunc(faults, func(f builder.Fault) bool { return f.Last >= len(r.tokens)-2 && !f.Understood }) {
		return total
	}
	for i := range r.tokens {
		switch t := &r.tokens[i]; {
		case t.Scanned != token.IDENT:
		case s.misdeclared[r.lexer.Name(t).Key()]:
			s.spans = append(s.spans, wholeLines(t.Span))
		case s.doubtful[r.lexer.Name(t).Key()]:
			s.names[t.Span] = true
		}
	}
	return s.Damage
}

func wholeLines(span source.Span) source.Span {
	file := span.Start.File()
	return source.Span{Start: source.MakePos(file, span.Start.Line(), 0), End: source.MakePos(file, span.End.Line()+1, 0)}
}

func (s *survey) add(fault builder.Fault) {
	first, last := min(fault.First, len(s.tokens)-1), min(fault.Last, len(s.tokens)-1)
	// What is missing at the end of a line is noticed at the start of the next.
	if first > 0 && (fault.Error != nil && fault.Error.Span.Start < s.tokens[first].Span.Start || fault.Error == nil && s.tokens[first-1].Faulty) {
		first, last = first-1, max(first-1, last-1)
	}
	at, before := s.tokens[first].Span.Start, s.tokens[max(first-1, 0)]
	for first > 0 && s.line(first-1) == at.Line() {
		first--
	}
	for last < len(s.tokens)-1 && s.line(last+1) == s.line(last) {
		last++
	}
	text := s.tokens[first : last+1]
	s.spans = append(s.spans, wholeLines(text[0].Span.To(text[len(text)-1].Span)))

	path := s.nodesAround(at)
	if slices.ContainsFunc(path, isA[*ast.BlockStmt]) {
		s.addStatement(path, text)
		if before.Scanned != token.SEMICOLON {
			s.addStatement(s.nodesAround(before.Span.Start), nil)
		}
		return
	}
	s.Declarations = true
	nameless := text[0].Scanned == token.COLON || text[0].Scanned == token.EQUAL
	s.Total = s.Total || nameless || fault.Last > fault.First && slices.ContainsFunc(s.tokens[min(fault.First, last):min(fault.Last, last)+1], opensType)
	if s.doubt(text); fault.Understood {
		return
	}
	s.addDeclaration(path)
	if text[0].Span.Start == at {
		s.addDeclaration(s.nodesAround(before.Span.Start))
	}
}

func opensType(t lexer.Token) bool {
	return t.Scanned == token.CLASS || t.Scanned == token.RECORD || t.Scanned == token.INTERFACE
}

func isA[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// nodesAround lists the nodes that hold a position, innermost first.
func (s *survey) nodesAround(at source.Pos) (path []ast.Node) {
	ast.Inspect(s.tree, func(n ast.Node) bool {
		if isA[*ast.Module](n) || isA[*ast.Section](n) {
			return true
		}
		holds := n.Span().Start <= at && at < n.Span().End
		if holds {
			path = append(path, n)
		}
		return holds
	})
	slices.Reverse(path)
	return path
}

func (s *survey) doubt(text []lexer.Token) {
	for i := range text {
		if text[i].Scanned == token.IDENT {
			s.doubtful[s.lexer.Name(&text[i]).Key()] = true
		}
	}
}

func (s *survey) addStatement(path []ast.Node, text []lexer.Token) {
	if i := slices.IndexFunc(path, isA[ast.Stmt]); i >= 0 && !isA[*ast.BlockStmt](path[i]) {
		s.spans = append(s.spans, path[i].Span())
	}
	for _, t := range text {
		switch t.Scanned {
		case token.VAR, token.ARROW, token.PROCEDURE, token.FUNCTION:
			s.doubt(text)
		}
	}
}

// addDeclaration keeps a declaration that has an error from saying anything about the rest.
func (s *survey) addDeclaration(path []ast.Node) {
	i := slices.IndexFunc(path, isA[ast.Decl])
	if i < 0 {
		return
	}
	s.spans = append(s.spans, path[i].Span())
	bad := new(ast.Arena).NewBadType(path[i].Span())
	var names []*ast.Ident
	switch n := path[i].(type) {
	case *ast.ConstDecl:
		names, n.Type = []*ast.Ident{n.Name}, bad
	case *ast.VarDecl:
		names, n.Type = n.Names, bad
	case *ast.TypeDecl:
		names = []*ast.Ident{n.Name}
		if !declaresNames(n.Type) {
			n.Type = bad
		}
	case *ast.RoutineDecl:
		names = []*ast.Ident{n.Name}
	case *ast.PropertyDecl:
		names, n.Type = []*ast.Ident{n.Name}, bad
	}
	for _, name := range names {
		s.misdeclared[name.Name.Key()] = true
	}
	for _, around := range path[i:] {
		owner, ok := around.(*ast.TypeDecl)
		if !ok {
			continue
		}
		s.spans = append(s.spans, owner.Name.Span())
		// An error on a class's first line may have lost an ancestor, and with it any member or interface.
		if class, ok := owner.Type.(*ast.ClassType); ok && (around == path[i] || path[i].Span().Start.Line() == class.Span().Start.Line()) {
			class.Ancestors = append(class.Ancestors, bad)
		}
	}
}

func declaresNames(t ast.TypeExpr) bool {
	switch t.(type) {
	case *ast.RecordType, *ast.ClassType, *ast.InterfaceType, *ast.VariantType, *ast.EnumType:
		return true
	}
	return false
}
