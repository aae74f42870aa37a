package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"blaise/tools/nodegen/schema"
)

func inspect(f *jen.File, s *schema.Schema) {
	comment(f.Group, "Inspect calls f for n and, if f returns true, inspects the stored children of n in order. It skips nil nodes.")
	f.Func().Id("Inspect").Params(jen.Id("n").Id("Node"), jen.Id("f").Func().Params(jen.Id("Node")).Bool()).Block(
		switchOn(s.Nodes, func(g *jen.Group, _ int, n *schema.Node) {
			children := slices.DeleteFunc(n.Stored(), func(field *schema.Field) bool { return !field.IsChild() })
			present, visit := jen.Id("n").Op("!=").Nil(), jen.Id("f").Call(jen.Id("n"))
			if len(children) == 0 {
				g.If(present).Block(visit)
				return
			}
			g.If(present.Op("&&").Add(visit)).BlockFunc(func(g *jen.Group) {
				for _, field := range children {
					g.Add(each(field, func(child *jen.Statement) jen.Code { return jen.Id("Inspect").Call(child, jen.Id("f")) }))
				}
			})
		}),
	)
}

func clone(f *jen.File, s *schema.Schema) {
	comment(f.Group, "Clone copies a syntax tree, which may be nil, without its derived fields.")
	f.Func().Id("Clone").Types(jen.Id("N").Id("Node")).Params(jen.Id("a").Op("*").Id("Arena"), jen.Id("n").Id("N")).Id("N").Block(
		jen.List(jen.Id("copied"), jen.Id("_")).Op(":=").Id("a").Dot("cloneNode").Call(jen.Id("n")).Assert(jen.Id("N")),
		jen.Return(jen.Id("copied")),
	)
	dispatch := func(name string, nodes []*schema.Node) {
		f.Line()
		method(f, "a", "Arena", "clone"+name).Params(jen.Id("n").Id(name)).Id(name).Block(
			switchOn(nodes, func(g *jen.Group, _ int, n *schema.Node) {
				g.Return(jen.Id("a").Dot("clone" + n.Name).Call(jen.Id("n")))
			}),
			jen.Return(jen.Nil()),
		)
	}
	dispatch("Node", s.StoredNodes())
	for _, family := range s.StoredFamilies() {
		dispatch(family.Name, family.Nodes)
	}
	for _, n := range s.StoredNodes() {
		f.Line()
		method(f, "a", "Arena", "clone"+n.Name).Params(jen.Id("from").Add(typeOf(n))).Add(typeOf(n)).BlockFunc(func(g *jen.Group) {
			g.Add(ifNil("from", jen.Return(jen.Nil())))
			g.Add(allocate(n))
			g.Id("n").Dot("span").Op("=").Id("from").Dot("span")
			for _, field := range n.Stored() {
				value := jen.Id("from").Dot(field.Name)
				if field.Repeated {
					value.Index(jen.Id("i"))
				}
				if field.IsChild() {
					value = jen.Id("a").Dot("clone" + field.Type.TypeName()).Call(value)
				}
				g.Add(fill(field, jen.Len(jen.Id("from").Dot(field.Name)), value))
			}
			g.Return(jen.Id("n"))
		})
	}
}

func equal(f *jen.File, s *schema.Schema) {
	comment(f.Group, "Equal reports whether two syntax trees have the same spans and stored fields.")
	f.Func().Id("Equal").Params(jen.List(jen.Id("n"), jen.Id("other")).Id("Node")).Bool().Block(
		switchOn(s.StoredNodes(), func(g *jen.Group, _ int, n *schema.Node) {
			g.List(jen.Id("o"), jen.Id("ok")).Op(":=").Id("other").Assert(typeOf(n))
			g.If(jen.Op("!").Id("ok").Op("||").Id("n").Op("==").Nil().Op("||").Id("o").Op("==").Nil()).Block(
				jen.Return(jen.Id("ok").Op("&&").Id("n").Op("==").Id("o")),
			)
			same := jen.Id("n").Dot("span").Op("==").Id("o").Dot("span")
			for _, field := range n.Stored() {
				same.Op("&&").Line().Add(sameField(field))
			}
			g.Return(same)
		}),
		jen.Return(jen.Id("n").Op("==").Id("other")),
	)
}

func sameField(f *schema.Field) jen.Code {
	same := func(a, b *jen.Statement) jen.Code {
		switch {
		case f.IsChild():
			return jen.Id("Equal").Call(a, b)
		case f.Type == schema.Float64:
			return jen.Qual("math", "Float64bits").Call(a).Op("==").Qual("math", "Float64bits").Call(b)
		}
		return a.Op("==").Add(b)
	}
	a, b := jen.Id("n").Dot(f.Name), jen.Id("o").Dot(f.Name)
	if !f.Repeated {
		return same(a, b)
	}
	items := jen.Func().Params(jen.List(jen.Id("a"), jen.Id("b")).Add(typeOf(f.Type))).Bool().Block(jen.Return(same(jen.Id("a"), jen.Id("b"))))
	return jen.Qual("slices", "EqualFunc").Call(a, b, items)
}

func dump(f *jen.File, s *schema.Schema) {
	w := func(name string) *jen.Statement { return jen.Id("w").Dot(name) }
	comment(f.Group, "Dump writes a syntax tree as an outline, under a label that may be empty.")
	f.Func().Id("Dump").Params(jen.Id("w").Op("*").Qual(outlinePackage, "Writer"), jen.Id("label").String(), jen.Id("n").Id("Node")).Block(
		switchOn(s.StoredNodes(), func(g *jen.Group, _ int, n *schema.Node) {
			g.Add(ifNil("n", jen.Return()))
			g.Add(w("Open").Call(jen.Id("label"), jen.Lit(n.Name), jen.Id("n").Dot("span")))
			var children []jen.Code
			for _, field := range n.Stored() {
				if field.IsChild() {
					children = append(children, each(field, func(child *jen.Statement) jen.Code {
						return jen.Id("Dump").Call(jen.Id("w"), jen.Lit(field.Name), child)
					}))
					continue
				}
				kind := "Enum"
				if p, ok := field.Type.(schema.Primitive); ok {
					kind = primitives[p].method
				}
				g.Add(each(field, func(value *jen.Statement) jen.Code { return w(kind).Call(jen.Lit(field.Name), value) }))
			}
			for _, child := range children {
				g.Add(child)
			}
			g.Add(w("Close").Call())
		}),
	)
}
