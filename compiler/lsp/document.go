package lsp

import (
	"cmp"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"blaise/compiler/atomicfile"
	"blaise/compiler/build"
	"blaise/compiler/source"
	"blaise/lib"
)

// document converts between byte offsets, the compiler's byte columns and the protocol's UTF-16 ones.
type document struct {
	text       string
	lineStarts []int
}

func newDocument(text string) *document {
	d := &document{text, []int{0}}
	for i := range len(text) {
		if text[i] == '\n' {
			d.lineStarts = append(d.lineStarts, i+1)
		}
	}
	return d
}

func (d *document) offset(at protocol.Position) int {
	if int(at.Line) >= len(d.lineStarts) {
		return len(d.text)
	}
	start, units := d.lineStarts[at.Line], 0
	for i, r := range d.text[start:] {
		if units >= int(at.Character) || r == '\n' || r == '\r' {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return len(d.text)
}

func (d *document) lineOf(offset int) int { return sort.SearchInts(d.lineStarts, offset+1) - 1 }

func (d *document) position(offset int) protocol.Position {
	line, units := d.lineOf(offset), 0
	for _, r := range d.text[d.lineStarts[line]:offset] {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(line), Character: uint32(units)}
}

func (d *document) offsetOf(at source.Pos) int {
	if at.Line() < 1 || at.Line() > len(d.lineStarts) {
		return len(d.text)
	}
	return min(d.lineStarts[at.Line()-1]+at.Column()-1, len(d.text))
}

func (d *document) pos(path string, offset int) source.Pos {
	line := d.lineOf(offset)
	return source.MakePos(source.FileFor(path), line+1, offset-d.lineStarts[line]+1)
}

func (d *document) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: d.position(d.offsetOf(span.Start)), End: d.position(d.offsetOf(max(span.Start, span.End)))}
}

func (d *document) textOf(span source.Span) string {
	return d.text[d.offsetOf(span.Start):d.offsetOf(max(span.Start, span.End))]
}

// line returns a 1-based line, trimmed.
func (d *document) line(number int) string {
	text, _, _ := strings.Cut(d.text[d.offsetOf(source.MakePos(0, number, 1)):], "\n")
	return strings.TrimSpace(text)
}

func inLibrary(path string) bool { return filepath.Dir(path) == build.LibraryFolder }

// document returns a file's text, which is empty if it cannot be read.
func (s *server) document(path string) *document {
	data := s.session.Unsaved[path]
	if inLibrary(path) {
		data, _ = lib.Files.ReadFile(filepath.Base(path))
	} else if data == nil {
		data, _ = source.ReadFile(path)
	}
	text, _ := source.Decode(data)
	return newDocument(text)
}

func (s *server) libraryCopy() string {
	return filepath.Join(s.config.CopyFolder, "library-"+build.Version().Compiler[:8])
}

func (s *server) pathOf(address uri.URI) string {
	path := filepath.Clean(address.FsPath())
	if filepath.Dir(path) == s.libraryCopy() {
		return filepath.Join(build.LibraryFolder, filepath.Base(path))
	}
	s.addresses[path] = address
	return path
}

// uriOf first copies a file of the library out of the compiler. If that fails, the editor says that it is missing.
func (s *server) uriOf(path string) uri.URI {
	if !inLibrary(path) {
		return cmp.Or(s.addresses[path], uri.File(path))
	}
	copied := filepath.Join(s.libraryCopy(), filepath.Base(path))
	if _, err := os.Stat(copied); err != nil && os.MkdirAll(filepath.Dir(copied), 0o777) == nil {
		_ = atomicfile.Write(copied, []byte(s.document(path).text), 0o444)
	}
	return uri.File(copied)
}

// locator turns spans into locations, and reads each file once.
type locator struct {
	server    *server
	documents map[string]*document
}

func (s *server) newLocator() *locator { return &locator{s, map[string]*document{}} }

func (l *locator) document(span source.Span) *document {
	path := fileOf(span)
	if l.documents[path] == nil {
		l.documents[path] = l.server.document(path)
	}
	return l.documents[path]
}

func (l *locator) text(span source.Span) string { return l.document(span).textOf(span) }

func (l *locator) location(span source.Span) protocol.Location {
	return protocol.Location{URI: l.server.uriOf(fileOf(span)), Range: l.document(span).rangeOf(span)}
}
