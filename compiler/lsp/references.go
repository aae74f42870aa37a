package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"blaise/compiler/diag"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/gen/ast"
)

// sighting is a written name, as one module's check saw it. In a generic, its meaning may differ with the module.
type sighting struct {
	module string
	span   source.Span
}

// survey is what checking some modules says about their names.
type survey struct {
	meanings map[sighting]source.Span
	links    [][2]source.Span
	errors   map[string][]*diag.Diagnostic
	// files has the modules and what they include, and units the places that name a unit.
	files []string
	units []source.Span
}

// survey keeps only the names that could be written as one of the given ones.
func (s *server) survey(modules []string, names ...string) *survey {
	v := &survey{meanings: map[sighting]source.Span{}, errors: map[string][]*diag.Diagnostic{}}
	places := s.newLocator()
	for _, module := range modules {
		analysis := s.analyse(module)
		v.links, v.files = append(v.links, analysis.Index.Links...), append(v.files, analysis.Files...)
		v.errors[module] = slices.DeleteFunc(analysis.Diagnostics.Sorted(), func(d *diag.Diagnostic) bool { return d.Severity != diag.Error })
		for _, r := range analysis.Index.References {
			if r.IsUnit {
				v.units = append(v.units, r.Span)
			}
			if slices.ContainsFunc(names, func(name string) bool { return spells(places.text(r.Span), name) }) {
				v.meanings[sighting{module, r.Span}] = r.Declaration
			}
		}
	}
	return v
}

const attributeSuffix = "Attribute"

// spells reports whether some text can stand for a name, which as an attribute may lose its suffix.
func spells(text, name string) bool {
	return strings.EqualFold(text, name) || len(text)+len(attributeSuffix) == len(name) && strings.EqualFold(text+attributeSuffix, name)
}

func withoutSuffix(name string) string {
	if cut := len(name) - len(attributeSuffix); cut > 0 && strings.EqualFold(name[cut:], attributeSuffix) {
		return name[:cut]
	}
	return name
}

// linkedTo lists a declaration and those that must share its name, such as a method's overrides.
func (v *survey) linkedTo(declaration source.Span) []source.Span {
	declarations := []source.Span{declaration}
	for i := 0; i < len(declarations); i++ {
		for _, link := range v.links {
			if side := slices.Index(link[:], declarations[i]); side >= 0 && !slices.Contains(declarations, link[1-side]) {
				declarations = append(declarations, link[1-side])
			}
		}
	}
	return declarations
}

// usesOf lists some declarations and the places that mean them, in order.
func (v *survey) usesOf(declarations []source.Span) []source.Span {
	spans := slices.Clone(declarations)
	for seen, declaration := range v.meanings {
		if slices.Contains(declarations, declaration) {
			spans = append(spans, seen.span)
		}
	}
	slices.SortFunc(spans, compareSpans)
	return slices.Compact(spans)
}

func (v *survey) sightings() []sighting {
	return slices.SortedFunc(maps.Keys(v.meanings), func(a, b sighting) int { return compareSpans(a.span, b.span) })
}

func compareSpans(a, b source.Span) int {
	return cmp.Or(strings.Compare(fileOf(a), fileOf(b)), cmp.Compare(a.Start, b.Start))
}

// nameOf returns the name that a reference is declared with, or "" if the compiler provides it.
func (s *server) nameOf(r *sema.Reference) string {
	if places := s.newLocator(); !r.Declaration.IsZero() && spells(places.text(r.Span), places.text(r.Declaration)) {
		return places.text(r.Declaration)
	}
	return ""
}

// modulesWith lists the modules that may have a name in their text and, if asked, those that use
// them, since their instances decide what the name means inside a generic.
func (s *server) modulesWith(target *sema.Reference, name string, users bool) []string {
	home := s.moduleOf(fileOf(target.Declaration))
	if s.isLocal(home, target.Declaration) {
		return []string{home}
	}
	project := s.projectTexts(s.moduleOf(fileOf(target.Span)), home)
	modules := project.mentioning(withoutSuffix(name), "{$i ", "{$include")
	if users {
		return project.withUsers(modules)
	}
	return modules
}

func (s *server) isLocal(module string, declaration source.Span) (local bool) {
	if tree := s.analyse(module).Tree; tree != nil {
		ast.Inspect(tree, func(n ast.Node) bool {
			body, isBody := n.(*ast.Body)
			if isBody && body.Span().Start.File() == body.Span().End.File() && body.Span().Contains(declaration.Start) {
				local = true
			}
			return !isBody
		})
	}
	return local
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	target := s.target(params.TextDocumentPositionParams)
	if target == nil {
		return locations, nil
	}
	name := s.nameOf(target)
	if name == "" {
		return locations, nil
	}
	found := s.survey(s.modulesWith(target, name, false), name)
	declarations := found.linkedTo(target.Declaration)
	places := s.newLocator()
	for _, span := range found.usesOf(declarations) {
		if params.Context.IncludeDeclaration || !slices.Contains(declarations, span) {
			locations = append(locations, places.location(span))
		}
	}
	return locations, nil
}
