package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"blaise/compiler/diag"
)

// Mistake is a fault in the schema.
type Mistake struct {
	Line    int
	Message string
}

// Mistakes is the error that Load returns, in order of line.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	lines := make([]string, len(m))
	for i, mistake := range m {
		lines[i] = fmt.Sprintf("nodes.yaml:%d: %s", mistake.Line, mistake.Message)
	}
	return strings.Join(lines, "\n")
}

func (m *Mistakes) addf(line int, format string, args ...any) {
	*m = append(*m, Mistake{line, fmt.Sprintf(format, args...)})
}

// suggestion ends the message about a word that is not one of the candidates.
func suggestion(word string, candidates []string, otherwise string) string {
	if near := diag.Suggest(word, candidates); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return otherwise
}

// mapping is a YAML mapping whose keys have been checked.
type mapping struct {
	what     string
	line     int
	values   map[string]*yaml.Node
	mistakes *Mistakes
	// faulty says that a mistake has been reported, which probably explains any missing key.
	faulty bool
}

func newMapping(n *yaml.Node, what string, mistakes *Mistakes, keys ...string) mapping {
	m := mapping{what: what, line: n.Line, values: map[string]*yaml.Node{}, mistakes: mistakes}
	before := len(*mistakes)
	if n.Kind != yaml.MappingNode {
		mistakes.addf(n.Line, "%s is written as keys and values: %s", what, strings.Join(keys, ", "))
		m.faulty = true
		return m
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		switch {
		case !slices.Contains(keys, key.Value):
			hint := "its keys are " + strings.Join(keys, ", ")
			if n.Style == yaml.FlowStyle && pair[1].Value == "" {
				hint = "put quotes round a text that has a comma"
			}
			mistakes.addf(key.Line, "%s has no key %q; %s", what, key.Value, suggestion(key.Value, keys, hint))
		case m.values[key.Value] != nil:
			mistakes.addf(key.Line, "key %q is given twice; remove one", key.Value)
		default:
			m.values[key.Value] = pair[1]
		}
	}
	m.faulty = len(*mistakes) > before
	return m
}

func (m mapping) lineOf(key string) int {
	if n := m.values[key]; n != nil {
		return n.Line
	}
	return m.line
}

func (m mapping) text(key string) string {
	n := m.values[key]
	if n == nil || n.Tag == "!!null" {
		return ""
	}
	if n.Kind != yaml.ScalarNode {
		m.mistakes.addf(n.Line, "%q takes a text; put it in quotes", key)
		return "?"
	}
	return strings.TrimSpace(n.Value)
}

func (m mapping) required(key, hint string) string {
	text := m.text(key)
	if text == "" && !m.faulty {
		m.mistakes.addf(m.line, "%s has no %s; add `%s: %s`", m.subject(), key, key, hint)
	}
	return text
}

func (m mapping) subject() string {
	if n := m.values["name"]; n != nil && n.Value != "" {
		return n.Value
	}
	return m.what
}

var exportedName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

func (m mapping) checkName(line int, name string) {
	if !exportedName.MatchString(name) {
		m.mistakes.addf(line, "%q cannot be a Go name; start with a capital, and use only letters and digits", name)
	}
}

func (m mapping) name(key string) string {
	name := m.required(key, "SomeName")
	if name != "" {
		m.checkName(m.lineOf(key), name)
	}
	return name
}

func (m mapping) entry() Entry {
	return Entry{Name: m.name("name"), Doc: m.required("doc", "What it is."), Line: m.line}
}

func (m mapping) flag(key string) bool {
	var value bool
	if n := m.values[key]; n != nil && n.Decode(&value) != nil {
		m.mistakes.addf(n.Line, "%q takes true or false", key)
	}
	return value
}

func (m mapping) list(key string) []*yaml.Node {
	n := m.values[key]
	if n == nil {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		m.mistakes.addf(n.Line, "%q takes a list; start each item with `- `", key)
		return nil
	}
	return n.Content
}
