package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"blaise/gen/ast"
)

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	path := s.pathOf(params.TextDocument.URI)
	o := &outline{document: s.document(path), path: path, symbols: []protocol.DocumentSymbol{}}
	if tree := s.analyse(path).Tree; tree != nil {
		o.addAll(tree)
	}
	return protocol.DocumentSymbolSlice(o.symbols), nil
}

// outline lists the declarations at one level.
type outline struct {
	*document
	path    string
	inType  bool
	symbols []protocol.DocumentSymbol
}

func (o *outline) addAll(parent ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		switch n := n.(type) {
		case ast.Decl:
			if n == parent {
				return true
			}
			ast.HandleDecl(o, n)
		case *ast.EnumMember:
			o.add(n.Name, "", protocol.SymbolKindEnumMember, n)
		case *ast.AlternativeDecl:
			o.add(n.Name, "", protocol.SymbolKindEnumMember, n)
		case ast.Stmt:
		default:
			return true
		}
		return false
	})
}

func (o *outline) add(name *ast.Ident, prefix string, kind protocol.SymbolKind, n ast.Node) {
	if name.Name.IsZero() || fileOf(name.Span()) != o.path {
		return
	}
	symbol := protocol.DocumentSymbol{Name: prefix + name.Name.String(), Kind: kind, Range: o.rangeOf(n.Span()), SelectionRange: o.rangeOf(name.Span())}
	if decl, ok := n.(ast.Decl); ok {
		_, isRoutine := decl.(*ast.RoutineDecl)
		inner := &outline{document: o.document, path: o.path, inType: !isRoutine}
		inner.addAll(n)
		symbol.Children = inner.symbols
	}
	o.symbols = append(o.symbols, symbol)
}

func (o *outline) HandleConstDecl(n *ast.ConstDecl) {
	o.add(n.Name, "", protocol.SymbolKindConstant, n)
}

func (o *outline) HandlePropertyDecl(n *ast.PropertyDecl) {
	o.add(n.Name, "", protocol.SymbolKindProperty, n)
}

func (o *outline) HandleTypeDecl(n *ast.TypeDecl) {
	kind := protocol.SymbolKindStruct
	switch n.Type.(type) {
	case *ast.ClassType:
		kind = protocol.SymbolKindClass
	case *ast.InterfaceType:
		kind = protocol.SymbolKindInterface
	case *ast.EnumType, *ast.VariantType:
		kind = protocol.SymbolKindEnum
	}
	o.add(n.Name, "", kind, n)
}

func (o *outline) HandleVarDecl(n *ast.VarDecl) {
	kind := protocol.SymbolKindVariable
	if o.inType {
		kind = protocol.SymbolKindField
	}
	for _, name := range n.Names {
		o.add(name, "", kind, n)
	}
}

func (o *outline) HandleRoutineDecl(n *ast.RoutineDecl) {
	kind, prefix := protocol.SymbolKindFunction, ""
	for _, owner := range slices.Backward(n.Owners) {
		prefix = owner.Name.Name.String() + "." + prefix
	}
	if o.inType || prefix != "" {
		kind = protocol.SymbolKindMethod
	}
	o.add(n.Name, prefix, kind, n)
}
