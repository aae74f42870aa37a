package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"blaise/compiler/build"
	"blaise/compiler/diag"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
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
	return protocol.LocationSlice{s.newLocator().location(r.Declaration)}, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	r := s.target(params.TextDocumentPositionParams)
	if r == nil {
		return nil, nil
	}
	places := s.newLocator()
	text := "```pascal\n" + r.Detail + "\n```"
	if !r.Declaration.IsZero() {
		if comment := places.document(r.Declaration).commentAbove(r.Declaration.Start.Line()); comment != "" {
			text += "\n\n" + markdownEscapes.Replace(comment)
		}
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text},
		Range:    new(places.location(r.Span).Range),
	}, nil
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

// uses finds every place in the workspace that has the target's name. The second result has the
// declarations among them, which are several for a method with overrides.
func (s *server) uses(target *sema.Reference) (all, declarations []source.Span) {
	name := strings.ToLower(s.newLocator().document(target.Span).textOf(target.Span))
	meanings := map[source.Span]source.Span{}
	var links [][2]source.Span
	for _, path := range s.workspaceFiles(fileOf(target.Span), fileOf(target.Declaration)) {
		if strings.Contains(strings.ToLower(s.document(path).text), name) {
			index := s.analyse(path).Index
			links = append(links, index.Links...)
			for _, r := range index.References {
				meanings[r.Span] = r.Declaration
			}
		}
	}
	declarations = []source.Span{target.Declaration}
	for i := 0; i < len(declarations); i++ {
		for _, link := range links {
			if side := slices.Index(link[:], declarations[i]); side >= 0 && !slices.Contains(declarations, link[1-side]) {
				declarations = append(declarations, link[1-side])
			}
		}
	}
	for _, declaration := range declarations {
		meanings[declaration] = declaration
	}
	places := s.newLocator()
	for span, declaration := range meanings {
		// Self, Result and the hidden calls of a for..in have the spans of other text.
		if slices.Contains(declarations, declaration) && strings.EqualFold(places.document(span).textOf(span), name) {
			all = append(all, span)
		}
	}
	slices.SortFunc(all, func(a, b source.Span) int {
		return cmp.Or(strings.Compare(fileOf(a), fileOf(b)), cmp.Compare(a.Start, b.Start))
	})
	return all, declarations
}

// workspaceFiles lists the sources in the workspace, on the unit path and beside the given files.
func (s *server) workspaceFiles(near ...string) []string {
	files := map[string]bool{}
	search := func(root string, deep bool) {
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && path != root && (!deep || strings.HasPrefix(entry.Name(), ".")) {
				return filepath.SkipDir
			}
			if err == nil && strings.EqualFold(filepath.Ext(path), ".pas") {
				files[path] = true
			}
			return nil
		})
	}
	for _, root := range s.roots {
		search(root, true)
	}
	for _, folder := range s.config.Options.UnitPaths {
		search(folder, false)
	}
	for _, path := range near {
		files[path] = true
		search(filepath.Dir(path), false)
	}
	for path := range s.session.Unsaved {
		files[path] = true
	}
	return slices.Sorted(maps.Keys(files))
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	target := s.target(params.TextDocumentPositionParams)
	if target == nil || target.Declaration.IsZero() {
		return locations, nil
	}
	all, declarations := s.uses(target)
	places := s.newLocator()
	for _, span := range all {
		if params.Context.IncludeDeclaration || !slices.Contains(declarations, span) {
			locations = append(locations, places.location(span))
		}
	}
	return locations, nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	target := s.target(params.TextDocumentPositionParams)
	switch {
	case target == nil:
		return nil, errors.New("there is no name here to rename")
	case !isName(params.NewName):
		return nil, fmt.Errorf("'%s' cannot be a name", params.NewName)
	case strings.HasPrefix(target.Detail, "unit "):
		return nil, errors.New("a unit is named after its file; rename both by hand")
	case target.Declaration.IsZero():
		return nil, errors.New("this name is built in")
	}
	all, declarations := s.uses(target)
	if slices.ContainsFunc(declarations, func(span source.Span) bool { return inLibrary(fileOf(span)) }) {
		return nil, errors.New("this name is declared in the library")
	}
	if !slices.Contains(all, target.Declaration) {
		return nil, errors.New("this name is built in")
	}
	edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	places := s.newLocator()
	for _, span := range all {
		at := places.location(span)
		edit.Changes[at.URI] = append(edit.Changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: params.NewName})
	}
	return edit, nil
}

func isName(text string) bool {
	var l lexer.Lexer
	l.Scan("<name>", []byte(text), lexer.Options{}, &diag.List{})
	return len(l.Tokens) == 2 && l.Tokens[0].Kind == token.IDENT && l.Name(&l.Tokens[0]).String() == text
}
