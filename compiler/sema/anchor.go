package sema

import (
	"fmt"
	"slices"

	"blaise/compiler/source"
	"blaise/gen/ast"
)

// anchorKey names a routine's source by its syntax alone, so that it is the same in every unit.
func anchorKey(m *module, owner source.Name, n *ast.RoutineDecl) string {
	key := m.LinkName() + "."
	if !owner.IsZero() {
		key += owner.Key().String() + "."
	}
	if len(n.Owners) > 1 {
		key += n.Owners[len(n.Owners)-1].Name.Name.Key().String() + "."
	}
	key += memberName(n).Key().String()
	if len(n.Signature.Params) > 0 {
		key += "(" + spellParams(n.Signature) + ")"
	}
	return key
}

func innerAnchorKey(outerKey string, outer, inner source.Span) string {
	return fmt.Sprintf("%s@%d:%d", outerKey, inner.Start.Line()-outer.Start.Line(), inner.Start.Column())
}

// anchorTemplates lists the anchors of generic bodies, which this module may never check.
func (c *checker) anchorTemplates(m *ast.Module) {
	var decls []ast.Decl
	if m.Interface != nil {
		decls = m.Interface.Decls
	}
	for _, decl := range slices.Concat(decls, m.Implementation.Decls) {
		var owner source.Name
		generic := false
		switch n := decl.(type) {
		case *ast.TypeDecl:
			owner, generic = n.Name.Name, len(n.TypeParams) > 0
		case *ast.RoutineDecl:
			if len(n.Owners) > 0 {
				owner = n.Owners[0].Name.Name
				generic = slices.ContainsFunc(n.Owners, func(q *ast.Qualifier) bool { return len(q.TypeParams) > 0 })
			}
		default:
			continue
		}
		isTemplate := generic
		ast.Inspect(decl, func(n ast.Node) bool {
			r, ok := n.(*ast.RoutineDecl)
			if ok && (generic || len(r.TypeParams) > 0) {
				isTemplate = true
				if r.Body != nil {
					c.anchorTree(anchorKey(c.self, owner, r), r)
				}
			}
			return !ok
		})
		if isTemplate {
			c.templates = append(c.templates, decl)
		}
	}
}

func (c *checker) anchorTree(key string, root ast.Node) {
	c.anchors = append(c.anchors, Anchor{key, root.Span()})
	ast.Inspect(root, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.RoutineDecl, *ast.RoutineLit, *ast.LambdaExpr:
			if n != root {
				c.anchorTree(innerAnchorKey(key, root.Span(), n.Span()), n)
				return false
			}
		}
		return true
	})
}
