// Package diag collects errors and warnings, and shows them to people and to tools.
package diag

import (
	"cmp"
	"fmt"
	"slices"

	"blaise/compiler/source"
)

// Severity says whether a diagnostic stops the build.
type Severity uint8

// The severities, worst first.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// Diagnostic is one error or warning. A zero span means that it has no position.
type Diagnostic struct {
	Severity Severity
	Span     source.Span
	Message  string
	Notes    []Note
}

// Note is advice, or a second place that explains a diagnostic.
type Note struct {
	Span    source.Span
	Message string
}

// Notef adds a note and returns d. A zero span makes a note with no position.
func (d *Diagnostic) Notef(span source.Span, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, Note{span, fmt.Sprintf(format, args...)})
	return d
}

// List is the diagnostics of one compilation. The zero List is empty. It is not safe for
// concurrent use: give each worker its own, and Merge them.
type List struct {
	items  []*Diagnostic
	errors int
}

// Errorf adds an error.
func (l *List) Errorf(span source.Span, format string, args ...any) *Diagnostic {
	return l.Add(&Diagnostic{Severity: Error, Span: span, Message: fmt.Sprintf(format, args...)})
}

// Warningf adds a warning.
func (l *List) Warningf(span source.Span, format string, args ...any) *Diagnostic {
	return l.Add(&Diagnostic{Severity: Warning, Span: span, Message: fmt.Sprintf(format, args...)})
}

// Add adds d and returns it.
func (l *List) Add(d *Diagnostic) *Diagnostic {
	l.items = append(l.items, d)
	if d.Severity == Error {
		l.errors++
	}
	return d
}

// Merge adds the diagnostics of other.
func (l *List) Merge(other *List) {
	l.items = append(l.items, other.items...)
	l.errors += other.errors
}

// Len returns how many diagnostics were added.
func (l *List) Len() int { return len(l.items) }

// ErrorCount returns how many errors were added.
func (l *List) ErrorCount() int { return l.errors }

// Sorted returns the diagnostics by path and position, whatever the order in which they were
// added. Of those that say the same thing in the same place, one is kept.
func (l *List) Sorted() []*Diagnostic {
	sorted := slices.Clone(l.items)
	slices.SortFunc(sorted, func(a, b *Diagnostic) int {
		if order := compareHeadlines(a, b); order != 0 {
			return order
		}
		return cmp.Or(comparePositions(a.Span.End, b.Span.End), slices.CompareFunc(a.Notes, b.Notes, compareNotes))
	})
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool { return compareHeadlines(a, b) == 0 })
}

func compareHeadlines(a, b *Diagnostic) int {
	return cmp.Or(comparePositions(a.Span.Start, b.Span.Start), cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
}

func compareNotes(a, b Note) int {
	return cmp.Or(comparePositions(a.Span.Start, b.Span.Start), cmp.Compare(a.Message, b.Message))
}

// File ids depend on scheduling, so files are ordered by path.
func comparePositions(a, b source.Pos) int {
	if a.File() != b.File() {
		return cmp.Compare(a.File().Path(), b.File().Path())
	}
	return cmp.Compare(a, b)
}
