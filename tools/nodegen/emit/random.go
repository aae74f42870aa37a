package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"blaise/tools/nodegen/schema"
)

func random(f *jen.File, s *schema.Schema) {
	const randPackage = "math/rand/v2"
	f.ImportName(randPackage, "rand")
	f.PackageComment("Package randast makes random trees that fit the schema, though not the language, for tests.")
	comment(f.Group, "Generator makes trees. Each method takes a depth, below which it adds only what the schema requires.")
	f.Type().Id("Generator").Struct(
		jen.Id("Rand").Op("*").Qual(randPackage, "Rand"),
		jen.Comment("Files lists the files that positions lie in."),
		jen.Id("Files").Index().Qual(sourcePackage, "FileID"),
		jen.Id("arena").Qual(astPackage, "Arena"),
	)
	f.Line()
	method(f, "g", "Generator", "pos").Params().Qual(sourcePackage, "Pos").Block(
		jen.Return(jen.Qual(sourcePackage, "MakePos").Call(
			jen.Id("g").Dot("Files").Index(below(jen.Len(jen.Id("g").Dot("Files")))),
			jen.Lit(1).Op("+").Add(below(jen.Lit(5000))),
			jen.Lit(1).Op("+").Add(below(jen.Lit(300))),
		)),
	)
	f.Line()
	method(f, "g", "Generator", "count").Params(jen.Id("depth").Int()).Int().Block(
		jen.Return(below(jen.Min(jen.Max(jen.Id("depth"), jen.Lit(0)), jen.Lit(3)).Op("+").Lit(1))),
	)
	for _, family := range s.StoredFamilies() {
		randomFamily(f, family)
	}
	for _, n := range s.StoredNodes() {
		comment(f.Group, "New"+n.Name+" makes one "+n.Name+".")
		method(f, "g", "Generator", "New"+n.Name).Params(jen.Id("depth").Int()).Add(typeOf(n)).BlockFunc(func(g *jen.Group) {
			pos, count := jen.Id("g").Dot("pos").Call(), jen.Id("g").Dot("count").Call(jen.Id("depth"))
			span := spanType().Values(jen.Id("Start").Op(":").Add(pos), jen.Id("End").Op(":").Add(pos))
			g.Id("n").Op(":=").Add(blank(jen.Id("g").Dot("arena"), n, span))
			for _, field := range n.Stored() {
				set := fill(field, count, randomValue(field.Type))
				if field.Optional {
					set = jen.If(jen.Add(count).Op(">").Lit(0)).Block(set)
				}
				g.Add(set)
			}
			g.Return(jen.Id("n"))
		})
	}
}

func randomFamily(f *jen.File, family *schema.Family) {
	create := func(n *schema.Node) jen.Code {
		return jen.Return(jen.Id("g").Dot("New" + n.Name).Call(jen.Id("depth")))
	}
	smallest := slices.MinFunc(family.Nodes, func(a, b *schema.Node) int { return a.Height - b.Height })
	comment(f.Group, "New"+family.Name+" makes any "+family.Name+".")
	method(f, "g", "Generator", "New"+family.Name).Params(jen.Id("depth").Int()).Add(typeOf(family)).Block(
		jen.If(jen.Id("depth").Op(">").Lit(0)).Block(
			jen.Switch(below(jen.Lit(len(family.Nodes)))).BlockFunc(func(g *jen.Group) {
				for i, n := range family.Nodes {
					g.Case(jen.Lit(i)).Block(create(n))
				}
			}),
		),
		create(smallest),
	)
}

func below(limit jen.Code) jen.Code { return jen.Id("g").Dot("Rand").Dot("IntN").Call(limit) }

func randomValue(t schema.Type) jen.Code {
	bits := jen.Id("g").Dot("Rand").Dot("Uint64").Call()
	if e, ok := t.(*schema.Enum); ok {
		return typeOf(e).Call(below(jen.Lit(len(e.Values))))
	}
	switch t {
	case schema.Name:
		return jen.Qual(sourcePackage, "Intern").Call(jen.Lit("Name").Op("+").Qual("strconv", "Itoa").Call(below(jen.Lit(200))))
	case schema.String:
		text := jen.Qual("encoding/binary", "LittleEndian").Dot("AppendUint64").Call(jen.Nil(), bits)
		return jen.String().Call(text.Index(jen.Empty(), below(jen.Lit(9))))
	case schema.Bool:
		return jen.Add(below(jen.Lit(2))).Op("==").Lit(1)
	case schema.Uint64:
		return bits.Op(">>").Add(below(jen.Lit(64)))
	case schema.Float64:
		return jen.Qual("math", "Float64frombits").Call(bits)
	}
	return jen.Id("g").Dot("New" + t.TypeName()).Call(jen.Id("depth").Op("-").Lit(1))
}
