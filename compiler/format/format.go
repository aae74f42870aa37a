// Package format lays source text out in one style.
//
// It changes only white space. The tree says where lines must start and how far they are indented;
// within a statement the author's line breaks stay, since they often carry meaning.
package format

import (
	"bytes"
	"slices"
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/syntax"
	"blaise/compiler/syntax/lexer"
)

const byteOrderMark = "\uFEFF"

// Source returns a file's text in the standard layout, or nil if it has errors, which go to diags.
// Its line endings and its byte-order mark are kept, though UTF-16 becomes UTF-8.
func Source(path string, data []byte, options syntax.Options, diags *diag.List) []byte {
	text, err := source.Decode(data)
	crlf := strings.Contains(text, "\r\n")
	plain := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		plain = data // for the parser to report
	}
	var found diag.List
	tree := syntax.Parse(path, plain, options, &found)
	if found.ErrorCount() > 0 {
		diags.Merge(&found)
		return nil
	}
	pieces := piecesOf(path, plain, options)
	formatted := newLayout(pieces, tree).print(string(plain))
	if !slices.EqualFunc(pieces, piecesOf(path, formatted, options), func(a, b lexer.Piece) bool { return a.Text == b.Text }) {
		diags.Errorf(source.Span{}, "internal error: formatting %s would change its tokens, so it is left as it is", path)
		return nil
	}
	if crlf {
		formatted = bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	if text != string(data) {
		formatted = append([]byte(byteOrderMark), formatted...)
	}
	return formatted
}

func piecesOf(path string, data []byte, options syntax.Options) []lexer.Piece {
	l := lexer.Lexer{KeepPieces: true}
	l.Scan(path, data, options, &diag.List{})
	return l.Pieces
}
