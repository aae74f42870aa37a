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

// Source returns a file's text in the standard layout, or nil if it has errors, which go to diags.
// Its encoding and byte-order mark are kept, and all its lines end as most of them did.
func Source(path string, data []byte, options syntax.Options, diags *diag.List) []byte {
	text, err := source.Decode(data)
	crlf := 2*strings.Count(text, "\r\n") > strings.Count(text, "\n")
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
	if again, err := source.Encode([]byte(text), data); err != nil || !bytes.Equal(again, data) {
		diags.Errorf(source.Span{}, "%s is not valid UTF-16, so it is left as it is", path)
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
	formatted, _ = source.Encode(formatted, data) // it has the characters that were encoded above
	return formatted
}

func piecesOf(path string, data []byte, options syntax.Options) []lexer.Piece {
	l := lexer.Lexer{KeepPieces: true}
	l.Scan(path, data, options, &diag.List{})
	return l.Pieces
}
