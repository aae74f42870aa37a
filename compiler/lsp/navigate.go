package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"blaise/compiler/build"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func referenceAt(analysis *build.Analysis, at source.Pos, wanted func(*sema.Reference) bool) *sema.Reference {
	references := analysis.Index.References
	for i := len(references) - 1; i >= 0; i-- {
		if r := &references[i]; r.Span.Start <= at && at <= r.Span.End && wanted(r) {
			return r
		}
	}
	return nil
}

// target returns the name under the cursor, or nil.
func (s *server) target(params protocol.TextDocumentPositionParams) *sema.Reference {
	path := s.pathOf(params.TextDocument.URI)
	d := s.document(path)
	return referenceAt(s.analyse(path), d.pos(path, d.offset(params.Position)), func(*sema.Reference) bool { return true })
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	r := s.target(params.TextDocumentPositionParams)
	if r == nil || r.Declaration.IsZero() {
		return protocol.LocationSlice{}, nil
	}
	goal := r.Declaration
	if r.Span == goal {
		goal = bodyOf(s.analyse(fileOf(goal)), goal)
	}
	return protocol.LocationSlice{s.newLocator().location(goal)}, nil
}

// bodyOf returns the name in the heading of a routine's body, or else the declaration that it was given.
func bodyOf(analysis *build.Analysis, declaration source.Span) source.Span {
	for _, decl := range analysis.Tree.Implementation.Decls {
		if routine, ok := decl.(*ast.RoutineDecl); ok && routine.Body != nil {
			name := routine.Name.Span()
			if referenceAt(analysis, name.Start, func(r *sema.Reference) bool { return r.Declaration == declaration }) != nil {
				return name
			}
		}
	}
	return declaration
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	r := s.target(params.TextDocumentPositionParams)
	if r == nil {
		return nil, nil
	}
	places := s.newLocator()
	detail, comment := r.Detail, ""
	if !r.Declaration.IsZero() {
		d, line := places.document(r.Declaration), r.Declaration.Start.Line()
		comment = d.commentAbove(line)
		if withUnknowns(detail) != detail && s.nameOf(r) != "" {
			detail = d.line(line)
		}
	}
	text := "```pascal\n" + withUnknowns(detail) + "\n```"
	if comment != "" {
		text += "\n\n" + markdownEscapes.Replace(comment)
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text},
		Range:    new(places.location(r.Span).Range),
	}, nil
}

// withUnknowns respells the types that are not known, as a type parameter's is not.
func withUnknowns(detail string) string {
	return strings.ReplaceAll(detail, types.Invalid.String(), "?")
}

// markdownEscapes keeps a comment's text from becoming markup.
var markdownEscapes = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`, "*", `\*`, "_", `\_`, "`", "\\`", "#", `\#`)

// commentAbove returns the text of the comment that ends on the line before a 1-based one.
func (d *document) commentAbove(line int) string {
	if line > len(d.lineStarts) {
		return ""
	}
	before := strings.TrimRight(strings.TrimSuffix(d.text[:d.lineStarts[line-1]], "\n"), " \t\r")
	for opener, closer := range map[string]string{"{": "}", "(*": "*)"} {
		body, closed := strings.CutSuffix(before, closer)
		if start := strings.LastIndex(body, opener); closed && start >= 0 && !strings.HasPrefix(body[start:], "{$") &&
			strings.TrimSpace(body[strings.LastIndexByte(body[:start], '\n')+1:start]) == "" {
			return strings.Join(strings.Fields(body[start+len(opener):]), " ")
		}
	}
	var lines []string
	for _, text := range slices.Backward(strings.Split(before, "\n")) {
		text, isComment := strings.CutPrefix(strings.TrimSpace(text), "//")
		if !isComment {
			break
		}
		lines = slices.Insert(lines, 0, strings.TrimSpace(text))
	}
	return strings.Join(lines, "\n")
}
