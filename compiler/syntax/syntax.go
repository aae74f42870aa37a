// Package syntax turns source text into a tree. The lexer makes tokens, the parser generated from
// grammar/Blaise.g4 matches them, and its actions call the builder.
package syntax

import (
	"slices"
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
	module, _ := Recover(path, data, options, diags)
	return module
}

// Recover is Parse for a caller that will check the tree whatever its errors.
func Recover(path string, data []byte, options Options, diags *diag.List) (*ast.Module, Damage) {
	l := lexers.Get().(*lexer.Lexer)
	defer lexers.Put(l)
	var lexical diag.List
	l.Scan(path, data, options, &lexical)
	diags.Merge(&lexical)
	r := reading{lexer: l, tokens: l.Tokens}
	r.parse()
	if len(r.log.Faults) == 0 && lexical.ErrorCount() == 0 {
		return r.tree, Damage{}
	}
	r.repair()
	for _, fault := range slices.Concat(r.mended, r.log.Faults) {
		if fault.Error != nil {
			diags.Add(fault.Error)
		}
	}
	return r.tree, r.damage(&lexical)
}

// reading is a file's tokens, with any repairs, and what the parser last made of them.
type reading struct {
	lexer  *lexer.Lexer
	tokens []lexer.Token
	tree   *ast.Module
	log    builder.Log
	// mended has the faults that a repair has done away with.
	mended []builder.Fault
	// unbalanced says that a repair has added or removed a `begin` or an `end`, perhaps in the wrong place.
	unbalanced bool
	// spent counts the tokens that were parsed in search of repairs.
	spent int
}

func (r *reading) parse() {
	r.log = builder.Log{}
	r.tree = parser.Parse(builder.New(r.lexer, r.tokens, new(ast.Arena), &r.log))
}
