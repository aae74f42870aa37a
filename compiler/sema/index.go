package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// Index is what an editor needs to know about the names in a module.
type Index struct {
	// References has the declarations too. A later entry for a span replaces an earlier one.
	References []Reference
}

// Reference is one written name.
type Reference struct {
	Span source.Span
	// Declaration is zero for a name that the compiler itself provides.
	Declaration source.Span
	// Detail spells the declaration.
	Detail string
}

func (c *checker) note(span, declaration source.Span, detail func() string) {
	if index := c.config.Index; index != nil && span.Start != 0 {
		index.References = append(index.References, Reference{span, declaration, detail()})
	}
}

func (c *checker) noteSymbol(id *ast.Ident, sym *symbol) { c.note(id.Span(), sym.span, sym.detail) }

func (c *checker) noteRoutine(id *ast.Ident, r *routine) { c.note(id.Span(), r.Span, r.describe) }

func (c *checker) noteObject(id *ast.Ident, object *types.Object, t types.Type) {
	c.note(id.Span(), object.Span, func() string { return object.Name.String() + ": " + t.String() })
}

func (c *checker) noteDeclaration(sym *symbol) {
	if sym.kind != routineSymbol {
		c.note(sym.span, sym.span, sym.detail)
	}
	for _, r := range sym.routines {
		c.note(r.Span, r.Span, r.describe)
	}
}

// detail spells a resolved symbol's declaration.
func (sym *symbol) detail() string {
	name := sym.name.String()
	switch sym.kind {
	case constSymbol:
		return "const " + name + ": " + sym.constant.Type.String()
	case typeSymbol:
		if sym.typ.String() != name {
			return "type " + name + " = " + sym.typ.String()
		}
		return "type " + name
	case templateSymbol:
		return "type " + (&templateName{symbol: sym}).usage()
	case varSymbol, fieldSymbol:
		return "var " + name + ": " + sym.storedType().String()
	case propertySymbol:
		return "property " + name + ": " + sym.property.typ.String()
	case routineSymbol:
		if len(sym.routines) > 0 {
			return sym.routines[0].describe()
		}
	}
	return name
}
