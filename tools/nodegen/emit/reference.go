package emit

import (
	"bytes"
	"fmt"
	"strings"

	"blaise/tools/nodegen/schema"
)

// reference writes docs/nodes.md.
func reference(s *schema.Schema) []byte {
	var page bytes.Buffer
	fmt.Fprintf(&page, "<!-- %s -->\n\n# Nodes\n\n", banner)
	fmt.Fprintf(&page, "Every node of the syntax tree, as [nodes.yaml](../nodes.yaml) declares it. Each also has a span. Sema fills in\n"+
		"what is *derived*; the rest is stored in a `.bif`, whose format version is `%s`.\n", s.Version())
	for _, family := range s.Families {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n", family.Name, family.Doc)
		fieldTable(&page, family.Fields, family.Derived)
		for _, n := range family.Nodes {
			nodeSection(&page, n)
		}
	}
	page.WriteString("\n## Nodes of no family\n")
	for _, n := range s.Nodes {
		if n.Family == nil {
			nodeSection(&page, n)
		}
	}
	page.WriteString("\n## Enumerations\n")
	for _, e := range s.Enums {
		fmt.Fprintf(&page, "\n### %s\n\n%s\n\n`%s`\n", e.Name, e.Doc, e.Prefix+strings.Join(e.Values, "`, `"+e.Prefix))
	}
	return page.Bytes()
}

func nodeSection(page *bytes.Buffer, n *schema.Node) {
	fmt.Fprintf(page, "\n### %s\n\n%s\n", n.Name, n.Doc)
	if n.Sample != "" {
		fmt.Fprintf(page, "\n    %s\n", strings.ReplaceAll(n.Sample, "\n", "\n    "))
	}
	fieldTable(page, n.Fields, n.Derived)
}

func fieldTable(page *bytes.Buffer, fields []*schema.Field, allDerived bool) {
	if len(fields) == 0 {
		return
	}
	page.WriteString("\n| Field | Type | Meaning |\n|---|---|---|\n")
	for _, f := range fields {
		kind := f.Type.TypeName()
		if _, isEnum := f.Type.(*schema.Enum); isEnum || f.IsChild() {
			kind = fmt.Sprintf("[%s](#%s)", kind, strings.ToLower(kind))
		}
		if f.Repeated {
			kind = "list of " + kind
		}
		if f.Optional {
			kind += ", optional"
		}
		if f.Derived && !allDerived {
			kind += ", *derived*"
		}
		fmt.Fprintf(page, "| %s | %s | %s |\n", f.Name, kind, strings.NewReplacer("|", `\|`, "\n", " ").Replace(f.Doc))
	}
}
