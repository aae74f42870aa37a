package build

import (
	"errors"
	"path/filepath"
	"slices"

	"blaise/codegen/native"
	"blaise/compiler/diag"
	"blaise/compiler/iface"
	"blaise/compiler/source"
)

// nowhere is the span of a diagnostic or note that has no position.
var nowhere source.Span

// guard runs a job, which keeps phase up to date, and turns its error or panic into a diagnostic.
func guard(diags *diag.List, subject string, job func(phase *string) error) {
	var phase string
	defer func() {
		if cause := recover(); cause != nil {
			crash := diag.CrashOf(cause, "")
			if crash.Routine != "" {
				subject = crash.Routine + " in " + subject
			}
			diags.Errorf(nowhere, "internal error while %s %s: %v", phase, subject, crash.Cause).
				Notef(nowhere, "this is a fault in the compiler; please report it, with what follows\n%s", crash.Stack)
		}
	}()
	addError(diags, job(&phase))
}

func addError(diags *diag.List, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range several.Unwrap() {
			addError(diags, one)
		}
	} else if placed, ok := errors.AsType[*native.Error](err); ok && placed.File != "" {
		at := source.MakePos(source.FileFor(placed.File), placed.Line, placed.Column)
		diags.Errorf(source.Span{Start: at, End: at}, "%s", placed.Message)
	} else if err != nil {
		diags.Errorf(nowhere, "%v", err)
	}
}

// keepDiagnostics adds what checking and lowering found to a unit's diagnostics, but for what may
// follow from an error that loading reported.
func (p *program) keepDiagnostics(u *unit, found *diag.List) {
	for _, d := range found.Sorted() {
		switch {
		case d.Severity == diag.Error:
			if !p.incomplete || !p.followsSyntaxError(d.Span) {
				u.diags.Add(d)
			}
		case !p.incomplete && u.origin != fromLibrary && u.holds(d.Span.Start):
			// A warning is replayed from the cache, by when the lines of another unit may have moved.
			d.Notes = slices.DeleteFunc(d.Notes, func(n diag.Note) bool { return !n.Span.IsZero() && !u.holds(n.Span.Start) })
			u.diags.Add(d)
		}
	}
}

func (p *program) followsSyntaxError(at source.Span) bool {
	return slices.ContainsFunc(p.order, func(u *unit) bool { return u.damage.Explains(at) })
}

// files lists the unit's own file and those that it includes.
func (u *unit) files() []string {
	paths := []string{u.path}
	for _, file := range u.includes {
		if file.sum != (include{}).sum {
			paths = append(paths, iface.Resolve(filepath.Dir(u.path), file.path))
		}
	}
	return paths
}

func (u *unit) holds(pos source.Pos) bool { return slices.Contains(u.files(), pos.File().Path()) }

func (p *program) report() *Result {
	r := &Result{Diagnostics: p.diags, Interfaces: map[string][]byte{}}
	for _, u := range p.units {
		r.Diagnostics.Merge(&u.diags)
		if u.origin == fromLibrary {
			continue
		}
		if p.dependsOn(u) {
			r.Inputs = append(r.Inputs, u.files()...)
		}
		if u.File != nil && !u.Heading.IsProgram {
			r.Interfaces[u.Name().Key().String()] = u.Data
		}
	}
	slices.Sort(r.Inputs)
	r.Inputs = slices.Compact(r.Inputs)
	if r.Failed() {
		p.showLibrary()
	}
	return r
}

// dependsOn reports whether the product could change with a unit.
func (p *program) dependsOn(u *unit) bool {
	if p.product != Object || u == p.main || p.main.object == nil {
		return true
	}
	return slices.ContainsFunc(p.main.uses, func(link use) bool { return link.unit == u }) ||
		slices.ContainsFunc(p.main.object.needs, func(need iface.Need) bool { return need.LinkName == u.LinkName })
}

// showLibrary lets diagnostics quote the library's units that came from the cache.
func (p *program) showLibrary() {
	for _, u := range p.units {
		if u.origin == fromLibrary && u.text == nil {
			text, _ := p.read(u, u.path)
			source.FileFor(u.path).SetText(string(text))
		}
	}
}
