package main

import (
	"regexp"
	"strings"
)

// unit is what a reader of the reference needs from an interface section. The library is formatted, so
// its lines can be read one by one; the compiler's tree would not do, as it has no comments.
type unit struct {
	name, comment string
	// types has the types with members, and others has every other declaration.
	types, others []entry
}

// entry is a comment with the declarations that follow it.
type entry struct {
	comment      []string
	declarations []string
	members      []entry
}

var (
	opensType   = regexp.MustCompile(`= (class|record|interface|variant)(\(.*\))?$`)
	sectionWord = regexp.MustCompile(`^(interface|const|type|var|public|published|protected|(strict )?private)$`)
	// noise is the attributes and directives that only the compiler needs.
	noise = regexp.MustCompile(`^(\[\w+\] )+| (inline|overload|override);`)
	// accessors are private; "write" is kept to show that a property can be set.
	accessors = regexp.MustCompile(` (read|write) \w+`)
)

func readUnit(source string) unit {
	head, _, _ := strings.Cut(source, "\nimplementation\n")
	r := reader{lines: strings.Split(head, "\n")}
	var u unit
	for _, e := range r.entries("") {
		switch name, isHeading := strings.CutPrefix(e.declarations[0], "unit "); {
		case isHeading:
			u.name, u.comment = name, strings.Join(e.comment, "\n")
		case strings.HasPrefix(name, "uses "):
		case e.members != nil:
			u.types = append(u.types, e)
		default:
			u.others = append(u.others, e)
		}
	}
	return u
}

type reader struct{ lines []string }

func (r *reader) next() string {
	line := strings.TrimSpace(r.lines[0])
	r.lines = r.lines[1:]
	return line
}

// entries reads the visible declarations up to the line that ends a type, if there is one.
func (r *reader) entries(last string) []entry {
	all := []entry{}
	var current entry
	section := ""
	flush := func() {
		if len(current.declarations) > 0 {
			all = append(all, current)
		}
		current = entry{}
	}
	for len(r.lines) > 0 {
		line := r.next()
		comment, isComment := strings.CutPrefix(line, "//")
		switch {
		case last != "" && line == last:
			flush()
			return all
		case line == "" || strings.HasPrefix(line, "{$"):
			flush()
		case sectionWord.MatchString(line):
			flush()
			section = line
		case isComment:
			if len(current.declarations) > 0 {
				flush()
			}
			current.comment = append(current.comment, strings.TrimPrefix(comment, " "))
		case opensType.MatchString(line):
			current.declarations, current.members = []string{line}, r.entries("end;")
			flush()
		default:
			if text := r.declaration(line); isVisible(section, current) {
				current.declarations = append(current.declarations, text)
			}
		}
	}
	flush()
	return all
}

// isVisible hides private members, and the protected ones that nobody thought worth a comment.
func isVisible(section string, e entry) bool {
	return !strings.HasSuffix(section, "private") && (section != "protected" || e.comment != nil)
}

// declaration completes one that starts with a line.
func (r *reader) declaration(text string) string {
	for len(r.lines) > 0 && (!strings.HasSuffix(text, ";") || strings.Count(text, "(") > strings.Count(text, ")")) {
		text += " " + r.next()
	}
	if strings.HasPrefix(text, "property ") {
		text = accessors.ReplaceAllString(text, " $1")
	}
	return strings.TrimSuffix(noise.ReplaceAllString(text, ""), ";")
}
