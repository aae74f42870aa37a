// Package syntax turns source text into a tree. The lexer makes tokens, the parser generated from
// grammar/Blaise.g4 matches them, and its actions call the builder.
package syntax

import (
	"sync"

	"blaise/compiler/diag"
	"blaise/compiler/syntax/builder"
	"blaise/compiler/syntax/lexer"
	"blaise/gen/ast"
	"blaise/gen/parser"
)

// Options is what a file's directives can see.
type Options = lexer.Options

// lexers keeps token buffers and name tables from file to file.
var lexers = sync.Pool{New: func() any { return new(lexer.Lexer) }}

// Parse reads a program or a unit from a file's bytes. It is safe for concurrent use.
//
// There is a tree whatever the errors. A type, statement or expression that could not be read is
// a Bad node, and a missing name is an Ident with the zero Name.
func Parse(path string, data []byte, options Options, diags *diag.List) *ast.Module {
	l := lexers.Get().(*lexer.Lexer)
	l.Scan(path, data, options, diags)
	module := parser.Parse(builder.New(l, diags))
	lexers.Put(l)
	return module
}
