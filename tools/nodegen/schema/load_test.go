package schema_test

import (
	"strings"
	"testing"

	"blaise/tools/nodegen/emit"
	"blaise/tools/nodegen/schema"
)

const small = `families:
  - {name: Expr, doc: An expression.}
externals:
  - {name: Type, go: types.Type}
enums:
  - {name: Sign, prefix: Sign, doc: A sign., values: [Plus, Minus]}
nodes:
  - name: Number
    family: Expr
    doc: A number.
    sample: "1"
    fields:
      - {name: Value, type: uint64, doc: Its value.}
  - name: Sum
    family: Expr
    doc: A sum.
    sample: "1 + 2"
    fields:
      - {name: Sign, type: Sign, doc: The operator.}
      - {name: Left, type: Expr, doc: The first operand.}
      - {name: Rest, type: Expr, repeated: true, doc: The others.}
      - {name: Result, type: Type, derived: true, doc: Its type.}
`

func edited(t *testing.T, old, replacement string) []byte {
	t.Helper()
	if !strings.Contains(small, old) {
		t.Fatalf("the schema has no %q", old)
	}
	return []byte(strings.Replace(small, old, replacement, 1))
}

func TestMistakesGetALineAndASuggestion(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{"name: Sum", "name: Number", "14: Number is already declared on line 8; rename one of them"},
		{"name: Left", "name: Sign", "20: field Sign is already declared on line 19; rename one of them"},
		{"Plus, Minus", "Plus, Plus", "6: SignPlus is already declared on line 6; rename one of them"},
		{"name: Sum", "name: Arena", "14: the generated code needs the name Arena; choose another"},
		{"    doc: A sum.", "   doc: A sum.", "16: did not find expected '-' indicator; check the indentation, and put quotes round a text that has a colon"},
		{"name: Left", "name: Span", "20: every node has Span already; choose another name"},
		{"name: Left", "name: left", `20: "left" cannot be a Go name; start with a capital, and use only letters and digits`},
		{"Left, type: Expr", "Left, type: Exp", `20: unknown type "Exp"; did you mean "Expr"?`},
		{"family: Expr", "family: Exprs", `9: unknown family "Exprs"; did you mean "Expr"?`},
		{"    doc: A sum.\n", "", "14: Sum has no doc; add `doc: What it is.`"},
		{", doc: Its value.", "", "13: Value has no doc; add `doc: What it is.`"},
		{"    sample: \"1\"\n", "", "8: Number has no sample; add `sample: \"some source\"`"},
		{"repeated:", "repaeted:", `21: a field has no key "repaeted"; did you mean "repeated"?`},
		{"doc: A sum.", "docs: A sum.", `16: a node has no key "docs"; did you mean "doc"?`},
		{"Its value.", "Its value, or zero.", `13: a field has no key "or zero."; put quotes round a text that has a comma`},
		{"repeated: true", "repeated: often", `21: "repeated" takes true or false`},
		{"repeated: true", "repeated: true, optional: true", "21: a repeated field can already be empty; remove `optional` from Rest"},
		{"type: uint64", "type: uint64, optional: true", "13: a uint64 cannot be nil; remove `optional` from Value"},
		{"derived: true, ", "", "22: a Type cannot be stored; add `derived: true` to Result"},
		{"Left, type: Expr", "Left, type: Sum", "14: no tree of Sum ever ends; make one of its fields optional"},
	} {
		if _, err := schema.Load(edited(t, c.old, c.replacement)); err == nil || err.Error() != "nodes.yaml:"+c.want {
			t.Errorf("with %q:\n got %v\nwant nodes.yaml:%s", c.replacement, err, c.want)
		}
	}
}

func TestVersionFollowsTheStoredShape(t *testing.T) {
	version := func(text []byte) string {
		s, err := schema.Load(text)
		if err != nil {
			t.Fatal(err)
		}
		return s.Version()
	}
	original := version([]byte(small))
	for _, c := range []struct {
		old, replacement string
		changes          bool
	}{
		{"nodes:", "# A comment.\n\nnodes:", false},
		{"A sum.", "An addition.", false},
		{"1 + 2", "3 - 4", false},
		{"name: Result", "name: Checked", false},
		{"name: Left", "name: First", true},
		{"name: Sum", "name: Total", true},
		{"type: uint64", "type: float64", true},
		{"repeated: true", "optional: true", true},
		{"Left, type: Expr", "Left, type: Expr, optional: true", true},
		{"Left, type: Expr", "Left, type: Expr, derived: true", true},
		{"Plus, Minus", "Minus, Plus", true},
		{"    family: Expr\n    doc: A sum.", "    doc: A sum.", true},
		{"      - {name: Value", "      - {name: Wide, type: bool, doc: New.}\n      - {name: Value", true},
	} {
		if changed := version(edited(t, c.old, c.replacement)) != original; changed != c.changes {
			t.Errorf("with %q the version changed: %v, want %v", c.replacement, changed, c.changes)
		}
	}
}

// FuzzLoad wants an error, or else a schema that can be turned into well-formed Go.
func FuzzLoad(f *testing.F) {
	f.Add([]byte(small))
	f.Add([]byte("nodes: &a [*a]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if s, err := schema.Load(text); err == nil {
			if _, err := emit.Files(s); err != nil {
				t.Fatal(err)
			}
		}
	})
}
