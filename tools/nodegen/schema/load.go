package schema

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"sort"

	"go.yaml.in/yaml/v3"
)

// maxTags is the most values of an enum, or nodes of a family: each is told apart by one byte.
const maxTags = 255

// reserved lists the names that gen/ast has whatever the schema says.
var reserved = []string{"Node", "Arena", "Inspect", "Clone", "Equal", "Dump"}

type loader struct {
	Schema
	mistakes Mistakes
	types    map[string]Type
	// goNames gives the line that each name of package ast comes from.
	goNames map[string]int
	// pending resolves the fields' types once all types are known.
	pending []func()
}

// Load reads a schema. An error is of type Mistakes.
func Load(text []byte) (*Schema, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, Mistakes{placeSyntaxError(text, err)}
	}
	if len(document.Content) == 0 {
		return nil, Mistakes{{1, "the schema is empty; start with `nodes:`"}}
	}
	l := &loader{types: map[string]Type{}, goNames: map[string]int{}}
	for _, p := range []Primitive{Name, String, Bool, Uint64, Float64} {
		l.types[string(p)] = p
	}
	top := newMapping(document.Content[0], "the schema", &l.mistakes, "families", "externals", "enums", "nodes")
	for _, n := range top.list("families") {
		l.family(n)
	}
	for _, n := range top.list("externals") {
		l.external(n)
	}
	for _, n := range top.list("enums") {
		l.enum(n)
	}
	for _, n := range top.list("nodes") {
		l.node(n)
	}
	for _, resolve := range l.pending {
		resolve()
	}
	if l.mistakes == nil {
		l.checkFamilies()
	}
	if l.mistakes == nil {
		l.measureHeights()
	}
	if l.mistakes != nil {
		slices.SortStableFunc(l.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
		return nil, l.mistakes
	}
	return &l.Schema, nil
}

var yamlPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// placeSyntaxError finds the first line with which the text has an error. The parser's own line, for
// wrong indentation, is that of the list which it was reading, far above.
func placeSyntaxError(text []byte, err error) Mistake {
	lines := bytes.SplitAfter(text, []byte("\n"))
	count := sort.Search(len(lines), func(count int) bool {
		earlier := yaml.Unmarshal(bytes.Join(lines[:count], nil), new(yaml.Node))
		return earlier != nil && earlier.Error() == err.Error()
	})
	return Mistake{count, yamlPrefix.ReplaceAllString(err.Error(), "") + "; check the indentation, and put quotes round a text that has a colon"}
}

// claim takes a name in package ast, and reports whether it was free.
func (l *loader) claim(name string, line int) bool {
	first, taken := l.goNames[name]
	switch {
	case name == "":
		return false
	case slices.Contains(reserved, name):
		l.mistakes.addf(line, "the generated code needs the name %s; choose another", name)
		return false
	case taken:
		l.mistakes.addf(line, "%s is already declared on line %d; rename one of them", name, first)
		return false
	}
	l.goNames[name] = line
	return true
}

func (l *loader) declare(e Entry, t Type) {
	if l.claim(e.Name, e.Line) {
		l.types[e.Name] = t
	}
}

func (l *loader) family(n *yaml.Node) {
	m := newMapping(n, "a family", &l.mistakes, "name", "doc", "derived", "fields")
	f := &Family{Entry: m.entry(), Derived: m.flag("derived")}
	l.declare(f.Entry, f)
	if l.types[f.Name] == f {
		for _, name := range []string{f.Name + "Visitor", "Visit" + f.Name, f.Name + "Handler", "Handle" + f.Name} {
			l.claim(name, f.Line)
		}
	}
	f.Fields = l.fields(m, f.Derived, nil)
	if !f.Derived && len(f.Fields) > 0 {
		l.mistakes.addf(m.lineOf("fields"), "only a derived family has fields; give them to each node of %s", f.Name)
	}
	l.Families = append(l.Families, f)
}

var goType = regexp.MustCompile(`^(\*?)([a-z]\w*)\.([A-Z]\w*)$`)

func (l *loader) external(n *yaml.Node) {
	m := newMapping(n, "an external", &l.mistakes, "name", "go")
	e := &External{Entry: Entry{Name: m.name("name"), Line: m.line}}
	spelling := m.required("go", "types.Type")
	if parts := goType.FindStringSubmatch(spelling); parts != nil {
		e.Pointer, e.Package, e.GoName = parts[1] != "", parts[2], parts[3]
	} else if spelling != "" {
		l.mistakes.addf(m.lineOf("go"), "%q is not a type under compiler/; write it like types.Type or \"*types.Var\"", spelling)
	}
	l.declare(e.Entry, e)
	l.Externals = append(l.Externals, e)
}

func (l *loader) enum(n *yaml.Node) {
	m := newMapping(n, "an enum", &l.mistakes, "name", "prefix", "doc", "values")
	e := &Enum{Entry: m.entry(), Prefix: m.name("prefix")}
	l.declare(e.Entry, e)
	for _, value := range m.list("values") {
		m.checkName(value.Line, value.Value)
		l.claim(e.Prefix+value.Value, value.Line)
		e.Values = append(e.Values, value.Value)
	}
	if !m.faulty && (len(e.Values) == 0 || len(e.Values) > maxTags) {
		l.mistakes.addf(e.Line, "%s has %d values; list from 1 to %d under `values`", e.Name, len(e.Values), maxTags)
	}
	l.Enums = append(l.Enums, e)
}

func (l *loader) node(n *yaml.Node) {
	m := newMapping(n, "a node", &l.mistakes, "name", "family", "derived", "doc", "sample", "fields")
	node := &Node{Entry: m.entry(), Derived: m.flag("derived")}
	l.declare(node.Entry, node)
	var inherited []*Field
	if name := m.text("family"); name != "" {
		node.Family, _ = l.types[name].(*Family)
		if node.Family == nil {
			var names []string
			for _, f := range l.Families {
				names = append(names, f.Name)
			}
			l.mistakes.addf(m.lineOf("family"), "unknown family %q; %s", name, suggestion(name, names, "declare it under `families`"))
			return
		}
		if node.Derived && !node.Family.Derived {
			l.mistakes.addf(m.lineOf("derived"), "a node of the stored family %s cannot be derived; remove `derived`", name)
		}
		node.Derived, inherited = node.Family.Derived, node.Family.Fields
		node.Family.Nodes = append(node.Family.Nodes, node)
	}
	if !node.Derived {
		node.Sample = m.required("sample", `"some source"`)
	}
	node.Fields = l.fields(m, node.Derived, inherited)
	l.Nodes = append(l.Nodes, node)
}

func (l *loader) fields(owner mapping, derived bool, inherited []*Field) []*Field {
	all := slices.Clone(inherited)
	for _, n := range owner.list("fields") {
		m := newMapping(n, "a field", &l.mistakes, "name", "type", "optional", "repeated", "derived", "doc")
		f := &Field{Entry: m.entry(), Optional: m.flag("optional"), Repeated: m.flag("repeated"), Derived: m.flag("derived") || derived}
		if i := slices.IndexFunc(all, func(other *Field) bool { return other.Name == f.Name }); i >= 0 && f.Name != "" {
			l.mistakes.addf(f.Line, "field %s is already declared on line %d; rename one of them", f.Name, all[i].Line)
		}
		if f.Name == "Span" || f.Name == "SetSpan" {
			l.mistakes.addf(f.Line, "every node has %s already; choose another name", f.Name)
		}
		if name := m.required("type", "Expr"); name != "" {
			l.pending = append(l.pending, func() { l.resolve(f, name, m.lineOf("type")) })
		}
		all = append(all, f)
	}
	return all[len(inherited):]
}

func (l *loader) resolve(f *Field, name string, line int) {
	f.Type = l.types[name]
	derived, canBeNil := false, true
	switch t := f.Type.(type) {
	case nil:
		hint := "use a node, a family, an enum, or name, string, bool, uint64 or float64"
		l.mistakes.addf(line, "unknown type %q; %s", name, suggestion(name, slices.Sorted(maps.Keys(l.types)), hint))
	case *External:
		derived = true
	case *Node:
		derived = t.Derived
	case *Family:
		derived = t.Derived
	default:
		canBeNil = false
	}
	switch {
	case derived && !f.Derived:
		l.mistakes.addf(line, "a %s cannot be stored; add `derived: true` to %s", name, f.Name)
	case f.Optional && f.Repeated:
		l.mistakes.addf(line, "a repeated field can already be empty; remove `optional` from %s", f.Name)
	case f.Optional && !canBeNil:
		l.mistakes.addf(line, "a %s cannot be nil; remove `optional` from %s", name, f.Name)
	}
}

func (l *loader) checkFamilies() {
	for _, f := range l.Families {
		if len(f.Nodes) == 0 || len(f.Nodes) > maxTags {
			l.mistakes.addf(f.Line, "%s has %d nodes; give from 1 to %d nodes `family: %s`", f.Name, len(f.Nodes), maxTags, f.Name)
		}
	}
}

// measureHeights finds each stored node's smallest tree, lowest first, and reports those with none.
func (l *loader) measureHeights() {
	open := l.StoredNodes()
	for height := 1; len(open) > 0; height++ {
		lower := func(n *Node) bool { return n.Height > 0 && n.Height < height }
		unmet := func(f *Field) bool {
			if f.Optional || f.Repeated {
				return false
			}
			switch t := f.Type.(type) {
			case *Node:
				return !lower(t)
			case *Family:
				return !slices.ContainsFunc(t.Nodes, lower)
			}
			return false
		}
		var rest []*Node
		for _, n := range open {
			if slices.ContainsFunc(n.Stored(), unmet) {
				rest = append(rest, n)
			} else {
				n.Height = height
			}
		}
		if len(rest) == len(open) {
			for _, n := range rest {
				l.mistakes.addf(n.Line, "no tree of %s ever ends; make one of its fields optional", n.Name)
			}
			return
		}
		open = rest
	}
}
