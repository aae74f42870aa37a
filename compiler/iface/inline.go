package iface

import (
	"slices"

	"blaise/gen/ast"
)

// The most nodes of a body that is stored for inlining. Every caller of a stored body checks and
// lowers it again, and is rebuilt when it changes, so only one marked `inline` may be long.
const (
	smallBody  = 60
	inlineBody = 400
	// bytesPerNode weighs a literal, which each caller would copy.
	bytesPerNode = 32
)

// hint is what the headings of the routines with one name say about inlining.
type hint uint8

const (
	markedInline hint = 1 << iota
	markedNoInline
)

func hintOf(r *ast.RoutineDecl) (h hint) {
	for _, directive := range r.Directives {
		if directive.Name.Key().String() == "inline" {
			h |= markedInline
		}
	}
	for _, attribute := range r.Attributes {
		if attribute.Name.Name.Key().String() == "noinline" {
			h |= markedNoInline
		}
	}
	return h
}

func isGeneric(r *ast.RoutineDecl) bool {
	return len(r.TypeParams) > 0 || slices.ContainsFunc(r.Owners, func(q *ast.Qualifier) bool { return len(q.TypeParams) > 0 })
}

// isInlinable reports whether a body is short, and declares no routine or type that its copies
// would have to share.
func isInlinable(body *ast.Body, h hint) bool {
	if h&markedNoInline != 0 {
		return false
	}
	budget := smallBody
	if h&markedInline != 0 {
		budget = inlineBody
	}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.RoutineDecl, *ast.RoutineLit, *ast.LambdaExpr, *ast.AsmText,
			*ast.TypeDecl, *ast.RecordType, *ast.ClassType, *ast.InterfaceType, *ast.VariantType, *ast.EnumType:
			budget = -1
		case *ast.StringLit:
			budget -= 1 + len(n.Value)/bytesPerNode
		case *ast.BytesLit:
			budget -= 1 + len(n.Value)/bytesPerNode
		case *ast.Body, *ast.Region, *ast.BlockStmt, *ast.CallStmt, *ast.ParenExpr, *ast.MemberExpr:
			// These only hold others.
		default:
			budget--
		}
		return budget >= 0
	})
	return budget >= 0
}
