package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/sema"
	"blaise/compiler/source"
)

// findAnchors notes where the module's own routines are. Other units' lines are the linker's
// business, so that an edit there does not change what is emitted here.
func (l *lowerer) findAnchors() {
	l.anchorHomes = make(map[string]ir.Anchor, len(l.unit.Anchors()))
	for _, a := range l.unit.Anchors() {
		l.anchorHomes[a.Key] = homeAnchor(a.Key, a.Span)
	}
}

func homeAnchor(key string, span source.Span) ir.Anchor {
	return ir.Anchor{Key: key, File: span.Start.File().Path(), Line: int32(span.Start.Line())}
}

// addAnchor adds the anchor that the sites of a body refer to.
func (l *lowerer) addAnchor(body *sema.Body, name string) ir.AnchorID {
	anchor, isHome := l.anchorHomes[body.Anchor]
	anchor.Key, anchor.Name = body.Anchor, name
	if isHome {
		l.anchorHomes[body.Anchor] = anchor
	}
	return l.module.AddAnchor(anchor)
}

// addUnusedAnchors lists the routines that have no code here, since other units may instantiate them.
func (l *lowerer) addUnusedAnchors() {
	for _, a := range l.unit.Anchors() {
		if l.anchorHomes[a.Key].Name == "" {
			l.module.AddAnchor(homeAnchor(a.Key, a.Span))
		}
	}
}

// at gives the following instructions a source position.
func (f *function) at(span source.Span) {
	if f.body == nil || span.IsZero() {
		return
	}
	f.position = span.Start
	if start := f.body.Span.Start; span.Start.File() == start.File() {
		f.b.At(f.anchor, int32(span.Start.Line()-start.Line()))
	}
}
