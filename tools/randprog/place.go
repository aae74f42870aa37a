package main

import (
	"fmt"
	"slices"
)

// place is a designator. Its indices are evaluated first, and it is located later, so that the
// value to be stored can come in between.
type place struct {
	text     string
	t        *typ
	readOnly bool
	// static places are parts of a global, and so outlive any pointer.
	static  bool
	prepare func(*frame) locator
}

type locator func() *value

func (p place) locate(f *frame) *value { return p.prepare(f)() }

func (p place) load() expr {
	return expr{text: p.text, t: p.t, eval: func(f *frame) value { return clone(*p.locate(f)) }}
}

func (v *variable) place() place {
	return place{v.name, v.t, v.readOnly, v.level == 0 && !v.fleeting, func(f *frame) locator {
		return func() *value { return f.cell(v) }
	}}
}

// parts are the types that one selector leads to.
func (t *typ) parts() []*typ {
	switch {
	case t.kind == recordKind || t.kind == classKind:
		return t.members
	case t.isArray() || t.kind == pointerKind:
		return []*typ{t.element}
	}
	return nil
}

func (t *typ) leadsTo(wanted func(*typ) bool) bool {
	return wanted(t) || slices.ContainsFunc(t.parts(), func(part *typ) bool { return part.leadsTo(wanted) })
}

func is(t *typ) func(*typ) bool     { return func(other *typ) bool { return other == t } }
func ofKind(k kind) func(*typ) bool { return func(t *typ) bool { return t.kind == k } }
func isStorable(t *typ) bool        { return t.kind != openKind && t.name != "" }

// place finds a designator of a wanted type. It favours the latest variables.
func (g *generator) place(wanted func(*typ) bool, writable bool) (place, bool) {
	if p, found := recall(g, g.places, func(p place) bool { return wanted(p.t) && (!writable || !p.readOnly) }); found {
		return p, true
	}
	roots := filter(g.variables, func(v *variable) bool { return v.t.leadsTo(wanted) && (!writable || !v.readOnly) })
	if len(roots) == 0 {
		return place{}, false
	}
	p := roots[max(g.random.IntN(len(roots)), g.random.IntN(len(roots)))].place()
	for {
		var onward []int
		for i, part := range p.t.parts() {
			if part.leadsTo(wanted) {
				onward = append(onward, i)
			}
		}
		switch {
		case len(onward) == 0 || wanted(p.t) && g.chance(35):
			return remember(g, &g.places, p), true
		case p.t.isArray():
			p = p.element(g.index(p))
		default:
			p = p.part(pick(g, onward))
		}
	}
}

// part selects a field, or follows a pointer.
func (p place) part(i int) place {
	selector := fmt.Sprint(".F", i)
	if p.t.kind == pointerKind {
		selector = "^"
	}
	return place{p.text + selector, p.t.parts()[i], p.readOnly, p.static && p.t.kind == recordKind, func(f *frame) locator {
		base := p.prepare(f)
		return func() *value {
			whole := *base()
			f.checkAssigned(whole)
			switch whole := whole.(type) {
			case *object:
				return &whole.fields[i]
			case fields:
				return &whole[i]
			}
			return whole.(*value)
		}
	}}
}

func (p place) element(index expr) place {
	return place{p.text + "[" + index.text + "]", p.t.element, p.readOnly, p.static && p.t.kind == staticKind, func(f *frame) locator {
		base, i := p.prepare(f), index.int(f)-p.t.low
		return func() *value {
			cells := cellsOf(*base())
			f.checkIndex(i, len(cells))
			return &cells[i]
		}
	}}
}

// usualLength is how many elements a dynamic array or a string is made with, at least.
const usualLength = 4

func (t *typ) sureLength() int64 {
	if t.kind == staticKind {
		return int64(t.size)
	}
	return usualLength
}

// index makes a subscript for an array or a string.
func (g *generator) index(p place) expr {
	defer g.restore(g.scope)
	g.depth++
	// Whether the array is located before or after a call in its subscript is not defined.
	g.pure = g.pure || !p.static || p.t.kind != staticKind
	length, rash := p.t.sureLength(), g.isRash()
	counters := filter(g.variables, func(v *variable) bool {
		return v.counts && (rash || v.over == p.t.name || v.over == "" && v.most < length && p.t.low == 0)
	})
	switch {
	case len(counters) > 0 && g.chance(80):
		counter := pick(g, counters).place().load()
		if rash && g.chance(50) {
			return arithmetic(g.oneOf("+ - *"), counter, literal(int64(g.between(1, 2))))
		}
		return counter
	case rash:
		return arithmetic("mod", g.whole(), literal(length+2)).opaque()
	case g.depth > 3 || g.chance(50):
		return literal(p.t.low + g.random.Int64N(length))
	}
	offset := g.masked(length - 1)
	if g.chance(50) {
		offset = arithmetic("mod", g.masked(255), literal(length))
	}
	if p.t.low == 0 {
		return offset
	}
	return arithmetic("+", offset, literal(p.t.low))
}
