package regalloc

import (
	"slices"

	"blaise/codegen/mach"
)

// These bound the ranges of a merged variable, before and after the budget is spent. They keep
// merging linear in a routine that assigns one variable thousands of times.
const (
	maxMergedRanges = 512
	fewMergedRanges = 16
)

// merge joins the virtual registers between which a move would otherwise be needed. Copies on the
// back edges of loops go first, since an earlier merge can prevent a later one.
func (a *Allocator) merge() {
	f := a.f
	a.mergeBudget = a.budget() / 8
	const backEdge, hotEdge, coldEdge = 0, 1, 2
	mergePhis := func(wanted int) {
		for i := len(f.Edges) - 1; i >= 0; i-- {
			edge := &f.Edges[i]
			if edge.Copies.Len() == 0 {
				continue
			}
			kind := hotEdge
			if f.Blocks[edge.From].Cold || f.Blocks[edge.To].Cold {
				kind = coldEdge
			} else if edge.To <= edge.From {
				kind = backEdge
			}
			if kind == wanted {
				for _, phi := range f.CopiesOf(edge) {
					a.union(phi.Dst, phi.Src)
				}
			}
		}
	}
	mergePhis(backEdge)
	mergePhis(hotEdge)
	for i := range f.Insts {
		if operands := f.OperandsOf(&f.Insts[i]); len(operands) > 1 {
			a.mergeTied(operands[0].V, operands[1:])
		}
	}
	mergePhis(coldEdge)
	for v := range a.vars {
		a.vars[v].root = a.find(mach.VReg(v))
	}
}

func (a *Allocator) mergeTied(result mach.VReg, operands []mach.Operand) {
	for _, operand := range operands {
		if operand.Mode&mach.Tied != 0 && a.find(operand.V) == a.find(result) {
			return
		}
	}
	for _, operand := range operands {
		if operand.Mode&mach.Tied != 0 && a.union(result, operand.V) {
			return
		}
	}
}

func (a *Allocator) find(v mach.VReg) mach.VReg {
	for a.vars[v].root != v {
		a.vars[v].root = a.vars[a.vars[v].root].root
		v = a.vars[v].root
	}
	return v
}

// union makes one variable of x and y unless they are live at once, and reports whether they are one.
func (a *Allocator) union(x, y mach.VReg) bool {
	if x, y = a.find(x), a.find(y); x == y {
		return true
	}
	left, right := a.vars[x].ranges, a.vars[y].ranges
	count := int(left.Len() + right.Len())
	if a.isRemat(x) || a.isRemat(y) || !a.areAlike(x, y) || count > maxMergedRanges || count > max(a.mergeBudget, fewMergedRanges) {
		return false
	}
	a.mergeBudget -= count
	a.ranges = slices.Grow(a.ranges, count)
	ranges, first := a.ranges, len(a.ranges)
	for reached := int32(0); left.Len() > 0 || right.Len() > 0; {
		if left.Len() == 0 || right.Len() > 0 && ranges[right.First].from < ranges[left.First].from {
			left, right = right, left
		}
		r := ranges[left.First]
		if r.from < reached {
			return false
		}
		ranges, reached = appendRange(ranges, first, r), r.to
		left.First++
	}
	// A variable that grows by many merges in a row takes the place of its last version.
	for _, v := range [...]mach.VReg{x, y} {
		if old := a.vars[v].ranges; int(old.End) == first {
			ranges, first = append(ranges[:old.First], ranges[first:]...), int(old.First)
		}
	}
	a.ranges = ranges
	x, y = min(x, y), max(x, y)
	a.vars[x].ranges, a.vars[y].root = mach.Span{First: int32(first), End: int32(len(ranges))}, x
	return true
}

// areAlike reports whether two values move by the same instructions.
func (a *Allocator) areAlike(x, y mach.VReg) bool {
	return a.typeOf(x) == a.typeOf(y) || a.typeOf(x).IsVector() && a.typeOf(y).IsVector()
}

// collectUses lists the operands of each variable in order, and renames them to its root.
func (a *Allocator) collectUses() {
	f, vars := a.f, a.vars
	// A constant goes straight to a fixed register, and gains nothing from one of its own.
	counts := func(operand *mach.Operand) bool { return operand.Mode&mach.Fixed == 0 || !a.isRemat(operand.V) }
	for i := range f.Operands {
		operand := &f.Operands[i]
		if operand.V = vars[operand.V].root; counts(operand) {
			vars[operand.V].uses.End++
		}
	}
	var total int32
	for v := range vars {
		count := vars[v].uses.End
		vars[v].uses = mach.Span{First: total, End: total}
		total += count
	}
	a.uses = mach.Zeroed(a.uses, int(total))
	for i := range f.Insts {
		inst := &f.Insts[i]
		freq := f.Blocks[a.blockOf[i]].Freq
		for n := inst.First; n < inst.First+int32(inst.Count); n++ {
			if operand := &f.Operands[n]; counts(operand) {
				span := &vars[operand.V].uses
				a.uses[span.End] = use{int32(i), n, freq, operand.Mode}
				span.End++
			}
		}
	}
	for i := range f.Edges {
		edge := &f.Edges[i]
		copies := f.CopiesOf(edge)
		for n := range copies {
			phi := &copies[n]
			if phi.Dst, phi.Src = vars[phi.Dst].root, vars[phi.Src].root; phi.Dst != phi.Src {
				freq := min(f.Blocks[edge.From].Freq, f.Blocks[edge.To].Freq)
				vars[phi.Dst].copies += freq
				vars[phi.Src].copies += freq
			}
		}
	}
}
