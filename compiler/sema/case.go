package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (x *context) HandleCaseStmt(n *ast.CaseStmt) {
	n.Subject = x.valueOf(x.expr(n.Selector), isSelectable, "an ordinal or a string to select on")
	taken := labelSet{texts: map[types.StringConst]source.Span{}}
	for _, arm := range n.Arms {
		arm.Ranges = make([]*ast.ValueRange, len(arm.Labels))
		for i, written := range arm.Labels {
			arm.Ranges[i] = x.rangeOf(x.bracketItem(written), n.Subject.Type())
			if low, high, ok := constantBounds(arm.Ranges[i]); ok {
				if earlier := taken.add(label{low, high, written.Span()}); !earlier.IsZero() {
					x.errorf(written.Span(), "this label repeats a value of an earlier one").Notef(earlier, "the earlier one is here")
				}
			}
		}
		x.branch(arm.Body)
	}
	x.optionalBlock(n.Else)
}

type label struct {
	low, high *ast.Constant
	span      source.Span
}

// labelSet holds the constant labels of a case statement.
type labelSet struct {
	texts map[types.StringConst]source.Span
	// ordinals is in order, and none overlaps another.
	ordinals []label
}

// add returns where an earlier label has one of the same values, or the zero span.
func (s *labelSet) add(l label) source.Span {
	if text, ok := l.low.Value.(types.StringConst); ok {
		earlier := s.texts[text]
		s.texts[text] = l.span
		return earlier
	}
	i, _ := slices.BinarySearchFunc(s.ordinals, l.low, func(l label, low *ast.Constant) int { return compareOrdinals(l.high, low) })
	if i < len(s.ordinals) && compareOrdinals(s.ordinals[i].low, l.high) <= 0 {
		return s.ordinals[i].span
	}
	s.ordinals = slices.Insert(s.ordinals, i, l)
	return source.Span{}
}
