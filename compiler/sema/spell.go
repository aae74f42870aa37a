package sema

import (
	"strconv"
	"strings"

	"blaise/gen/ast"
)

// spell lists the names and numbers in a piece of syntax. That tells apart the parameter lists of
// generic overloads, and anonymous types, without resolving them or relying on positions.
func spell(n ast.Node) string {
	var text strings.Builder
	spellInto(&text, n)
	return text.String()
}

func spellInto(text *strings.Builder, n ast.Node) {
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			text.WriteString(n.Name.Key().String())
			text.WriteByte(',')
		case *ast.IntLit:
			text.WriteString(strconv.FormatUint(n.Value, 10))
			text.WriteByte(',')
		case *ast.ArrayType:
			text.WriteString("[]")
		case *ast.PointerType:
			text.WriteByte('^')
		}
		return true
	})
}

// spellParams spells the type of each parameter.
func spellParams(sig *ast.Signature) string {
	var text strings.Builder
	for _, group := range sig.Params {
		for range group.Names {
			if group.Mode == ast.ModeVar || group.Mode == ast.ModeOut {
				text.WriteByte('&')
			}
			if group.Type != nil {
				spellInto(&text, group.Type)
			}
		}
	}
	return text.String()
}

func countParams(groups []*ast.Param) int {
	count := 0
	for _, group := range groups {
		count += len(group.Names)
	}
	return count
}

// plural gives "1 argument" or "2 arguments".
func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}
