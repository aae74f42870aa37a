package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"blaise/tools/nodegen/schema"
)

func nodes(f *jen.File, s *schema.Schema) {
	f.PackageComment("Package ast is the syntax tree, and the values that sema derives from it. See docs/nodes.md.")
	for _, e := range s.Externals {
		f.ImportName("blaise/compiler/"+e.Package, e.Package)
	}
	comment(f.Group, "Node is any node.")
	f.Type().Id("Node").Interface(
		jen.Id("Span").Params().Add(spanType()),
		jen.Id("SetSpan").Params(spanType()),
	)
	f.Type().Id("located").Struct(jen.Id("span").Add(spanType()))
	comment(f.Group, "Span is the source that the node stands for.")
	method(f, "n", "located", "Span").Params().Add(spanType()).Block(jen.Return(jen.Id("n").Dot("span")))
	comment(f.Group, "SetSpan moves the node.")
	method(f, "n", "located", "SetSpan").Params(jen.Id("span").Add(spanType())).Block(jen.Id("n").Dot("span").Op("=").Id("span"))
	for _, family := range s.Families {
		comment(f.Group, family.Name+": "+family.Doc)
		f.Type().Id(family.Name).InterfaceFunc(func(g *jen.Group) {
			g.Id("Node")
			for _, field := range family.Fields {
				comment(g, field.Name+": "+field.Doc)
				g.Id(field.Name).Params().Add(fieldType(field))
			}
			g.Id("is" + family.Name).Params()
		})
	}
	for _, n := range s.Nodes {
		nodeStruct(f, n)
	}
}

func nodeStruct(f *jen.File, n *schema.Node) {
	comment(f.Group, n.Name+": "+n.Doc)
	if n.Sample != "" {
		f.Comment("//")
		for line := range strings.SplitSeq(n.Sample, "\n") {
			f.Comment("//\t" + line)
		}
	}
	f.Type().Id(n.Name).StructFunc(func(g *jen.Group) {
		g.Id("located")
		for _, field := range inherited(n) {
			g.Id(local(field.Name)).Add(fieldType(field))
		}
		for _, field := range n.Fields {
			doc := field.Doc
			if field.Optional {
				doc += " May be nil."
			}
			if field.Derived && !n.Derived {
				doc += " Sema fills it in."
			}
			comment(g, doc)
			g.Id(field.Name).Add(fieldType(field))
		}
	})
	if n.Family != nil {
		f.Line()
		method(f, "n", n.Name, "is"+n.Family.Name).Params().Block()
	}
	for _, field := range inherited(n) {
		comment(f.Group, field.Name+": "+field.Doc)
		method(f, "n", n.Name, field.Name).Params().Add(fieldType(field)).Block(jen.Return(jen.Id("n").Dot(local(field.Name))))
	}
}

func inherited(n *schema.Node) []*schema.Field {
	if n.Family == nil {
		return nil
	}
	return n.Family.Fields
}

func enums(f *jen.File, s *schema.Schema) {
	for _, e := range s.Enums {
		comment(f.Group, e.Name+": "+e.Doc)
		f.Type().Id(e.Name).Uint8()
		comment(f.Group, "The values of "+e.Name+".")
		f.Const().DefsFunc(func(g *jen.Group) {
			g.Id(e.Prefix + e.Values[0]).Id(e.Name).Op("=").Iota()
			for _, value := range e.Values[1:] {
				g.Id(e.Prefix + value)
			}
		})
		names := local(e.Name) + "Names"
		f.Var().Id(names).Op("=").Index(jen.Op("...")).String().ValuesFunc(func(g *jen.Group) {
			for _, value := range e.Values {
				g.Lit(value)
			}
		})
		comment(f.Group, "String is the value's name in the schema.")
		f.Func().Params(jen.Id("v").Id(e.Name)).Id("String").Params().String().Block(jen.Return(jen.Id(names).Index(jen.Id("v"))))
	}
}

func arena(f *jen.File, s *schema.Schema) {
	comment(f.Group, "Arena allocates nodes in batches. The zero Arena is ready to use, by one goroutine at a time.")
	f.Type().Id("Arena").StructFunc(func(g *jen.Group) {
		for _, n := range s.Nodes {
			g.Id(local(n.Name)).Qual(slabPackage, "Slab").Types(jen.Id(n.Name))
		}
	})
	for _, n := range s.Nodes {
		constructor(f, n)
	}
}

func constructor(f *jen.File, n *schema.Node) {
	own := n.Stored()
	if n.Derived {
		own = n.Fields
	}
	params := []jen.Code{jen.Id("span").Add(spanType())}
	body := []jen.Code{allocate(n), jen.Id("n").Dot("span").Op("=").Id("span")}
	take := func(field *schema.Field, member string) {
		params = append(params, jen.Id(local(field.Name)).Add(fieldType(field)))
		body = append(body, jen.Id("n").Dot(member).Op("=").Id(local(field.Name)))
	}
	for _, field := range inherited(n) {
		take(field, local(field.Name))
	}
	for _, field := range own {
		take(field, field.Name)
	}
	comment(f.Group, fmt.Sprintf("New%s allocates one %s.", n.Name, n.Name))
	method(f, "a", "Arena", "New"+n.Name).Params(params...).Add(typeOf(n)).Block(append(body, jen.Return(jen.Id("n")))...)
}

func allocate(n *schema.Node) jen.Code {
	return jen.Id("n").Op(":=").Id("a").Dot(local(n.Name)).Dot("New").Call()
}

func visitors(f *jen.File, s *schema.Schema) {
	for _, family := range s.Families {
		visitor(f, family, "Visit", "Visitor", true)
		visitor(f, family, "Handle", "Handler", false)
	}
}

func visitor(f *jen.File, family *schema.Family, verb, noun string, hasResult bool) {
	name := family.Name + noun
	result, typeParams, typeArgs := jen.Null(), jen.Null(), jen.Null()
	if hasResult {
		result, typeParams, typeArgs = jen.Id("R"), jen.Types(jen.Id("R").Any()), jen.Types(jen.Id("R"))
	}
	comment(f.Group, fmt.Sprintf("%s has a method for each %s, so a new node must be handled before the build passes.", name, family.Name))
	f.Type().Id(name).Add(typeParams).InterfaceFunc(func(g *jen.Group) {
		for _, n := range family.Nodes {
			g.Id(verb + n.Name).Params(typeOf(n)).Add(result)
		}
	})
	comment(f.Group, fmt.Sprintf("%s%s calls the method for n, which must not be nil.", verb, family.Name))
	f.Func().Id(verb+family.Name).Add(typeParams).Params(jen.Id("v").Id(name).Add(typeArgs), jen.Id("n").Id(family.Name)).Add(result).Block(
		switchOn(family.Nodes, func(g *jen.Group, _ int, n *schema.Node) {
			call := jen.Id("v").Dot(verb + n.Name).Call(jen.Id("n"))
			if hasResult {
				g.Return(call)
			} else {
				g.Add(call)
				g.Return()
			}
		}),
		jen.Panic(jen.Lit("ast: nil "+family.Name)),
	)
}
