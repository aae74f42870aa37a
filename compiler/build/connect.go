package build

import (
	"slices"
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/iface"
)

// connect waits for the units to load, ties each to those that it uses, and puts them in order.
func (p *program) connect() {
	p.loading.Wait()
	slices.SortFunc(p.units, func(a, b *unit) int { return strings.Compare(a.path, b.path) })
	for _, u := range p.units {
		for i := range u.uses {
			p.checkUse(u, &u.uses[i])
		}
	}
	done := map[*unit]bool{}
	for _, u := range slices.Concat([]*unit{p.main}, p.units) {
		p.cutCycles(u, nil, done)
	}
	clear(done)
	for _, u := range slices.Concat(p.runtime, []*unit{p.main}) {
		p.addInOrder(u, done)
	}
	for _, u := range p.order {
		if other := p.byLinkName[u.LinkName]; other != nil {
			u.diags.Errorf(u.Heading.Name.Span(), "the program has the same name as the unit in %s; rename one of them", other.path)
		}
		p.byLinkName[u.LinkName] = u
	}
	if p.main.File != nil {
		p.checkKind()
	}
	p.incomplete = p.hasErrors()
}

// checkUse drops a use that cannot be had.
func (p *program) checkUse(u *unit, link *use) {
	switch used, span := link.unit, link.name.Span(); {
	case used == nil:
		if u.origin == fromObject && !p.links() {
			p.gaps = append(p.gaps, gap{link, u})
		} else {
			p.reportMissing(&u.diags, u, link)
		}
	case used.File == nil:
	case used.Heading.IsProgram:
		u.diags.Errorf(span, "%s is a program, and only a unit can be used", used.path)
	case used.Name().Key() != link.name.Name.Key():
		u.diags.Errorf(span, "%s holds unit '%s', not '%s'", used.path, used.Name(), link.name.Name).
			Notef(used.Heading.Name.Span(), "a unit's file must be named after it")
	case used == u:
		u.diags.Errorf(span, "unit '%s' cannot use itself", u.Name())
	default:
		return
	}
	link.unit = nil
}

func (p *program) reportMissing(diags *diag.List, u *unit, link *use) {
	name := link.name.Name.String()
	d := diags.Errorf(link.name.Span(), "cannot find unit '%s'", name)
	if u.origin == fromObject {
		d.Message += ", which " + u.path + " uses"
	}
	// Delphi puts its units in name spaces, as in System.SysUtils.
	_, unscoped, _ := strings.Cut(name, ".")
	if _, found := findInLibrary(strings.ToLower(unscoped)); found {
		d.Notef(nowhere, "did you mean '%s'?", unscoped)
	} else if near := diag.Suggest(name, p.finder.candidates()); near != "" {
		d.Notef(nowhere, "did you mean '%s'?", near)
	} else if len(p.finder.folders) == 0 {
		d.Notef(nowhere, "add its object to the command")
	} else {
		d.Notef(nowhere, "there is no %s%s beside the main file, on the --unit-path or in the library", link.name.Name.Key(), sourceSuffix)
	}
}

// cutCycles reports and drops each use that closes a cycle of interfaces.
func (p *program) cutCycles(u *unit, trail []*unit, done map[*unit]bool) {
	if done[u] {
		return
	}
	trail = append(trail, u)
	for i := range u.uses {
		link := &u.uses[i]
		if link.private || link.unit == nil {
			continue
		}
		start := slices.Index(trail, link.unit)
		if start < 0 {
			p.cutCycles(link.unit, trail, done)
			continue
		}
		var names []string
		for _, member := range slices.Concat(trail[start:], []*unit{link.unit}) {
			names = append(names, member.Name().String())
		}
		u.diags.Errorf(link.name.Span(), "the interfaces of units use each other in a cycle: %s", strings.Join(names, " -> ")).
			Notef(nowhere, "move one of these to the uses clause of an implementation")
		link.unit = nil
	}
	done[u] = true
}

// addInOrder appends a unit to the order after those that it uses, depth first.
func (p *program) addInOrder(u *unit, done map[*unit]bool) {
	if done[u] || u.File == nil {
		return
	}
	done[u] = true
	for _, link := range u.uses {
		var used *iface.Unit
		if link.unit != nil {
			p.addInOrder(link.unit, done)
			used = &link.unit.Unit
		}
		if link.private {
			u.Private = append(u.Private, used)
		} else {
			u.Public = append(u.Public, used)
		}
	}
	p.order = append(p.order, u)
}

func (p *program) checkKind() {
	name := p.main.Heading.Name
	switch {
	case p.product == CObject && p.main.Heading.IsProgram:
		p.diags.Errorf(name.Span(), "'%s' is a program, and --emit c-obj takes a unit", name.Name)
	case p.product != CObject && p.links() && !p.main.Heading.IsProgram:
		p.diags.Errorf(name.Span(), "'%s' is a unit, not a program", name.Name).
			Notef(nowhere, "build a program that uses it, or compile it alone with `blaise check` or --emit obj")
	}
}
