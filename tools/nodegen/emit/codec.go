package emit

import (
	"github.com/dave/jennifer/jen"

	"blaise/tools/nodegen/schema"
)

// A node is stored as its span, then its stored fields in order. A family's node follows its tag,
// which is its place in the family counted from 1, or 0 for nil. An optional node follows a flag,
// and the items of a list follow their count. codingOf is the one place that says so for both sides.

// coding is how one value of a field is written with w, and read with r into arena a.
type coding struct {
	write func(value *jen.Statement) jen.Code
	read  jen.Code
}

func codingOf(f *schema.Field) coding {
	w, r, a := jen.Id("w"), jen.Id("r"), jen.Id("a")
	name := f.Type.TypeName()
	write := func(value *jen.Statement) jen.Code { return jen.Id("Encode"+name).Call(w, value) }
	switch t := f.Type.(type) {
	case schema.Primitive:
		method := primitives[t].method
		return coding{
			func(value *jen.Statement) jen.Code { return jen.Id("w").Dot(method).Call(value) },
			jen.Id("r").Dot(method).Call(),
		}
	case *schema.Enum:
		return coding{
			func(value *jen.Statement) jen.Code { return jen.Id("w").Dot("Tag").Call(jen.Uint8().Call(value)) },
			typeOf(t).Call(jen.Id("r").Dot("Tag").Call(jen.Lit(len(t.Values)))),
		}
	case *schema.Family:
		return coding{write, jen.Id("Decode"+name).Call(r, a, jen.Lit(f.Optional))}
	}
	if !f.Optional {
		return coding{write, jen.Id("Decode"+name).Call(r, a)}
	}
	return coding{
		func(value *jen.Statement) jen.Code {
			return jen.Id("encodeOptional").Call(w, value, jen.Id("Encode"+name))
		},
		jen.Id("decodeOptional").Call(r, a, jen.Id("Decode"+name)),
	}
}

func encoder(f *jen.File, s *schema.Schema) {
	f.PackageComment("Package bif turns syntax trees into bytes and back. Package wire has the primitives.")
	comment(f.Group, "Version is a hash of the schema's stored shape. Bytes of another version cannot be decoded.")
	f.Const().Id("Version").Op("=").Lit(s.Version())
	writer := jen.Op("*").Qual(wirePackage, "Writer")
	w := jen.Id("w").Add(writer)
	f.Func().Id("encodeOptional").Types(jen.Id("N").Any()).Params(w, jen.Id("n").Op("*").Id("N"), jen.Id("encode").Func().Params(writer, jen.Op("*").Id("N"))).Block(
		jen.Id("w").Dot("Bool").Call(jen.Id("n").Op("!=").Nil()),
		jen.If(jen.Id("n").Op("!=").Nil()).Block(jen.Id("encode").Call(jen.Id("w"), jen.Id("n"))),
	)
	for _, family := range s.StoredFamilies() {
		comment(f.Group, "Encode"+family.Name+" writes any "+family.Name+", or nil.")
		f.Func().Id("Encode"+family.Name).Params(w, jen.Id("n").Add(typeOf(family))).Block(
			ifNil("n", jen.Id("w").Dot("Tag").Call(jen.Lit(0))),
			switchOn(family.Nodes, func(g *jen.Group, i int, n *schema.Node) {
				g.Id("w").Dot("Tag").Call(jen.Lit(i + 1))
				g.Id("Encode"+n.Name).Call(jen.Id("w"), jen.Id("n"))
			}),
		)
	}
	for _, n := range s.StoredNodes() {
		comment(f.Group, "Encode"+n.Name+" writes one "+n.Name+".")
		f.Func().Id("Encode"+n.Name).Params(w, jen.Id("n").Add(typeOf(n))).BlockFunc(func(g *jen.Group) {
			g.Id("w").Dot("Span").Call(jen.Id("n").Dot("Span").Call())
			for _, field := range n.Stored() {
				if field.Repeated {
					g.Id("w").Dot("Count").Call(jen.Len(jen.Id("n").Dot(field.Name)))
				}
				g.Add(each(field, codingOf(field).write))
			}
		})
	}
}

func decoder(f *jen.File, s *schema.Schema) {
	reader, arena := jen.Op("*").Qual(wirePackage, "Reader"), jen.Op("*").Qual(astPackage, "Arena")
	r, a := jen.Id("r").Add(reader), jen.Id("a").Add(arena)
	f.Func().Id("decodeOptional").Types(jen.Id("N").Any()).Params(r, a, jen.Id("decode").Func().Params(reader, arena).Op("*").Id("N")).Op("*").Id("N").Block(
		jen.If(jen.Id("r").Dot("Bool").Call()).Block(jen.Return(jen.Id("decode").Call(jen.Id("r"), jen.Id("a")))),
		jen.Return(jen.Nil()),
	)
	for _, family := range s.StoredFamilies() {
		comment(f.Group, "Decode"+family.Name+" reads any "+family.Name+". The result means nothing if the reader then has an error.")
		f.Func().Id("Decode"+family.Name).Params(r, a, jen.Id("optional").Bool()).Add(typeOf(family)).Block(
			jen.Switch(jen.Id("r").Dot("Tag").Call(jen.Lit(len(family.Nodes)+1))).BlockFunc(func(g *jen.Group) {
				for i, n := range family.Nodes {
					g.Case(jen.Lit(i + 1)).Block(jen.Return(jen.Id("Decode"+n.Name).Call(jen.Id("r"), jen.Id("a"))))
				}
			}),
			jen.If(jen.Op("!").Id("optional")).Block(jen.Id("r").Dot("Fail").Call()),
			jen.Return(jen.Nil()),
		)
	}
	for _, n := range s.StoredNodes() {
		comment(f.Group, "Decode"+n.Name+" reads one "+n.Name+". The result means nothing if the reader then has an error.")
		f.Func().Id("Decode"+n.Name).Params(r, a).Add(typeOf(n)).BlockFunc(func(g *jen.Group) {
			g.Id("n").Op(":=").Add(blank(jen.Id("a"), n, jen.Id("r").Dot("Enter").Call()))
			for _, field := range n.Stored() {
				g.Add(fill(field, jen.Id("r").Dot("Count").Call(), codingOf(field).read))
			}
			g.Id("r").Dot("Leave").Call()
			g.Return(jen.Id("n"))
		})
	}
}

// blank constructs a syntax node whose fields are all zero.
func blank(arena *jen.Statement, n *schema.Node, span jen.Code) jen.Code {
	args := []jen.Code{span}
	for _, field := range n.Stored() {
		switch {
		case field.Repeated || field.IsChild():
			args = append(args, jen.Nil())
		case field.Type == schema.Name:
			args = append(args, typeOf(schema.Name).Values())
		case field.Type == schema.String:
			args = append(args, jen.Lit(""))
		case field.Type == schema.Bool:
			args = append(args, jen.False())
		default:
			args = append(args, jen.Lit(0))
		}
	}
	return arena.Dot("New" + n.Name).Call(args...)
}
