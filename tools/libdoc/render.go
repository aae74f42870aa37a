package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

const banner = "<!-- Generated from lib/ by `go generate ./tools/libdoc`. DO NOT EDIT. -->\n"

func isGenerated(page []byte) bool { return bytes.HasPrefix(page, []byte(banner)) }

const introduction = `# The library

Every program sees the ` + "`System`" + ` units; the others need a ` + "`uses`" + ` clause. [Testing](../testing.md) explains
` + "`blaise test`" + `, and [examples](../../examples) has programs that do a real job.

| Unit | Purpose |
|---|---|
`

// isPublic takes the name of a unit's file.
func isPublic(file string) bool {
	return !strings.HasPrefix(file, "core.") && !strings.HasPrefix(file, "internal.")
}

var (
	firstSentence = regexp.MustCompile(`(?s)^.*?\.(\s|$)`)
	hiddenAlias   = regexp.MustCompile(`^\w+ = ((?:Core|Internal)\.[\w.]+)\.(\w+)$`)
)

// render returns the pages by their file names.
func render(library fs.FS) (map[string]string, error) {
	files, err := fs.Glob(library, "*.pas")
	if err != nil {
		return nil, err
	}
	units := map[string]unit{}
	for _, file := range files {
		source, err := fs.ReadFile(library, file)
		if err != nil {
			return nil, err
		}
		units[file] = readUnit(string(source))
	}
	pages := map[string]string{"README.md": banner + introduction}
	for _, file := range files {
		if u := units[file]; isPublic(file) {
			name := strings.TrimSuffix(file, ".pas") + ".md"
			pages[name] = page(withHiddenTypes(u, units))
			pages["README.md"] += fmt.Sprintf("| [%s](%s) | %s |\n", u.name, name, cell(firstSentence.FindString(u.comment)))
		}
	}
	return pages, nil
}

// withHiddenTypes replaces each alias of a type from a unit that has no page by the type. An alias of an
// enumeration's member is dropped, as the enumeration shows it.
func withHiddenTypes(u unit, units map[string]unit) unit {
	var others []entry
	for _, e := range u.others {
		if !hiddenAlias.MatchString(e.declarations[0]) {
			others = append(others, e)
		}
		for _, declaration := range e.declarations {
			if alias := hiddenAlias.FindStringSubmatch(declaration); alias != nil {
				home := units[strings.ToLower(alias[1])+".pas"]
				u.types = append(u.types, declaring(home.types, alias[2])...)
				others = append(others, declaring(home.others, alias[2])...)
			}
		}
	}
	u.others = others
	return u
}

func declaring(entries []entry, name string) []entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		return !strings.HasPrefix(e.declarations[0], name+" = ")
	})
}

func page(u unit) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s# %s\n\n%s\n", banner, u.name, prose(u.comment))
	table(&b, u.others)
	for _, t := range u.types {
		name, kind, _ := strings.Cut(t.declarations[0], " = ")
		fmt.Fprintf(&b, "\n## `%s`\n\n%s\n", name, strings.TrimSpace("`"+kind+"`. "+cell(strings.Join(t.comment, " "))))
		table(&b, t.members)
	}
	return b.String()
}

func table(b *strings.Builder, entries []entry) {
	if len(entries) > 0 {
		b.WriteString("\n| Declaration | Description |\n|---|---|\n")
	}
	for _, e := range entries {
		fmt.Fprintf(b, "| `%s` | %s |\n", strings.Join(e.declarations, "`<br>`"), cell(strings.Join(e.comment, " ")))
	}
}

var codeOrMarkup = regexp.MustCompile("`[^`]*`|[<*$]")

// prose keeps Markdown from reading plain text as markup.
func prose(text string) string {
	return codeOrMarkup.ReplaceAllStringFunc(text, func(found string) string {
		if len(found) > 1 {
			return found
		}
		return `\` + found
	})
}

func cell(text string) string {
	return strings.ReplaceAll(prose(strings.Join(strings.Fields(text), " ")), "|", `\|`)
}
