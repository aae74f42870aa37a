package build

import (
	"cmp"
	"errors"

	"blaise/codegen/link"
	"blaise/compiler/source"
	"blaise/gen/ast"
)

// placeLinkErrors reports each missing C library or routine at its external clause, and returns
// the other errors. Objects keep no such positions, so it parses the source again.
func (p *program) placeLinkErrors(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		var rest []error
		for _, one := range several.Unwrap() {
			rest = append(rest, p.placeLinkErrors(one))
		}
		return errors.Join(rest...)
	}
	if fault, ok := errors.AsType[*link.ExternalError](err); ok {
		if span := p.findExternal(fault); !span.IsZero() {
			p.diags.Errorf(span, "%v", fault)
			return nil
		}
	}
	return err
}

func (p *program) findExternal(fault *link.ExternalError) (span source.Span) {
	for _, u := range p.order {
		// A copy keeps the parser's warnings from being reported twice.
		again := unit{place: u.place, text: u.text}
		if u.origin != fromSource || p.parse(&again) != nil || again.tree == nil {
			continue
		}
		ast.Inspect(again.tree, func(n ast.Node) bool {
			if r, ok := n.(*ast.RoutineDecl); ok && r.External != nil && span.IsZero() {
				if fault.Library != "" && r.External.Library == fault.Library || cmp.Or(r.External.Symbol, r.Name.Name.String()) == fault.Routine {
					span = r.External.Span()
				}
			}
			return span.IsZero()
		})
	}
	return span
}
