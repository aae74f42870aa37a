package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/token"
)

// Rename checks the project as it would be afterwards, and refuses if any name there has another meaning.
func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	target := s.target(params.TextDocumentPositionParams)
	switch {
	case target == nil:
		return nil, errors.New("there is no name here to rename")
	case !isName(params.NewName):
		return nil, fmt.Errorf("'%s' cannot be a name", params.NewName)
	case target.IsUnit:
		return nil, errors.New("a unit is named after its file; rename both by hand")
	case s.nameOf(target) == "":
		return nil, errors.New("this name is built in")
	case inLibrary(fileOf(target.Declaration)):
		return nil, errors.New("this name is declared in the library")
	}
	oldName, places := s.nameOf(target), s.newLocator()
	modules := s.modulesWith(target, oldName, true)
	before := s.survey(modules, oldName, params.NewName)
	changes := renaming{}
	edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for _, span := range before.usesOf(before.linkedTo(target.Declaration)) {
		text := params.NewName
		switch written := places.text(span); {
		case inLibrary(fileOf(span)):
			return nil, fmt.Errorf("the library relies on this name, at %s", brief(span))
		case !spells(written, oldName):
			return nil, fmt.Errorf("this name is at %s too, whose source is missing", brief(span))
		case len(written) < len(oldName):
			text = withoutSuffix(text)
		}
		changes[span.Start.File()] = append(changes[span.Start.File()], change{span, text})
		at := places.location(span)
		edit.Changes[at.URI] = append(edit.Changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: text})
	}

	var after *survey
	s.supposing(changes.texts(places), func() { after = s.survey(modules, oldName, params.NewName) })
	if err := changes.compare(modules, before, after, target.Declaration); err != nil {
		return nil, fmt.Errorf("'%s' cannot become '%s': %w", oldName, params.NewName, err)
	}
	if missed := s.unexplained(before, oldName); len(missed) > 0 {
		_ = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: fmt.Sprintf(
			"'%s' is left as it is where its meaning is not known: %s", oldName, strings.Join(missed[:min(len(missed), 10)], ", "))})
	}
	return edit, nil
}

func isName(text string) bool {
	var l lexer.Lexer
	l.Scan("<name>", []byte(text), lexer.Options{}, &diag.List{})
	return len(l.Tokens) == 2 && l.Tokens[0].Kind == token.IDENT && l.Name(&l.Tokens[0]).String() == text
}

func brief(span source.Span) string {
	return fmt.Sprintf("%s:%d", filepath.Base(fileOf(span)), span.Start.Line())
}

type change struct {
	span source.Span
	text string
}

// renaming has each file's changes, in order. None adds or removes a line.
type renaming map[source.FileID][]change

func (r renaming) texts(places *locator) map[string]string {
	changed := map[string]string{}
	for file, changes := range r {
		var text strings.Builder
		d, done := places.document(changes[0].span), 0
		for _, c := range changes {
			text.WriteString(d.text[done:d.offsetOf(c.span.Start)] + c.text)
			done = d.offsetOf(c.span.End)
		}
		changed[file.Path()] = text.String() + d.text[done:]
	}
	return changed
}

// move returns where a span will be.
func (r renaming) move(span source.Span) source.Span {
	move := func(at source.Pos) source.Pos {
		column := at.Column()
		for _, c := range r[at.File()] {
			if c.span.End.Line() == at.Line() && c.span.End <= at {
				column += len(c.text) - (c.span.End.Column() - c.span.Start.Column())
			}
		}
		return source.MakePos(at.File(), at.Line(), column)
	}
	return source.Span{Start: move(span.Start), End: move(span.End)}
}

// compare reports the first way in which the changes do more than respell a declaration's name.
func (r renaming) compare(modules []string, before, after *survey, declaration source.Span) error {
	for _, module := range modules {
		for _, d := range after.errors[module] {
			isSame := func(old *diag.Diagnostic) bool { return r.move(old.Span) == d.Span }
			if !slices.ContainsFunc(before.errors[module], isSame) {
				return fmt.Errorf("that makes an error at %s: %s", brief(d.Span), d.Message)
			}
		}
	}
	expected := map[sighting]source.Span{}
	for seen, meaning := range before.meanings {
		expected[sighting{seen.module, r.move(seen.span)}] = r.move(meaning)
	}
	differs := func(seen sighting) bool { return expected[seen] != after.meanings[seen] }
	for _, seen := range slices.Concat(after.sightings(), (&survey{meanings: expected}).sightings()) {
		if differs(seen) {
			return fmt.Errorf("the name at %s would mean something else", brief(seen.span))
		}
	}
	if len(after.linkedTo(r.move(declaration))) != len(before.linkedTo(declaration)) {
		return errors.New("that changes which methods it overrides or implements")
	}
	return nil
}

// unexplained lists the lines that have a name which no check gave a meaning: in text that a conditional
// skips, in assembler, after a syntax error, or reached through a type parameter with no instance.
func (s *server) unexplained(v *survey, name string) (lines []string) {
	known := map[source.Span]bool{}
	for seen := range v.meanings {
		known[seen.span] = true
	}
	word := regexp.MustCompile(`(?i)\b` + name + `\b`)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(v.files))) {
		text := s.document(path).text
		if !word.MatchString(text) {
			continue
		}
		for _, piece := range s.tokensOf(path, text) {
			if piece.Kind == token.IDENT && strings.EqualFold(piece.Text, name) && !known[piece.Span] &&
				!slices.ContainsFunc(v.units, func(unit source.Span) bool { return unit.Contains(piece.Span.Start) }) ||
				piece.Kind == token.ASM_TEXT && word.MatchString(piece.Text) {
				lines = append(lines, brief(piece.Span))
			}
		}
	}
	return slices.Compact(lines)
}
