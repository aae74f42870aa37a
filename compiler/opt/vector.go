package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// The vectoriser takes a loop of one block that walks arrays of one element size. It puts a vector
// loop before it, and leaves it the last trips, at least one, so that the values after it need no care.
// Integers are computed modulo the lane's width; what needs more must be known to fit a lane.

const (
	vectorBytes = 16
	// vectorsPerTrip is how many times the body is repeated in the vector loop.
	vectorsPerTrip      = 2
	mostVectorisedInsts = 60
	mostOverlapTests    = 8
)

// reduction is a phi that gathers one value from each trip.
type reduction struct {
	phi, input ir.Value
	// op is Add, Xor, or Lt for a minimum or maximum.
	op      ir.Op
	maximum bool
	// condition, if set, says on which trips the input is taken.
	condition ir.Value
	truth     bool
	narrow    ir.Mem
	// wide sums are kept in 64-bit lanes.
	wide bool
}

type vectoriser struct {
	linearLoop
	counter    counter
	width      int64
	accesses   []ir.Value
	reductions []reduction
	overlaps   [][2]ir.Value
	fitting    map[ir.Value]bool
}

func (o *optimiser) vectoriseLoops() bool {
	if !o.Native {
		return false
	}
	o.findEscapes()
	changed := false
	for i := range o.loopsToCopy() {
		l := &o.loops[i]
		if s := (vectoriser{linearLoop: linearLoop{optimiser: o, l: l}}); len(l.blocks) == 1 && l.size <= mostVectorisedInsts && s.examine() {
			s.rewrite()
			changed = true
		}
	}
	return changed
}

func (s *vectoriser) examine() bool {
	var counted bool
	if s.counter, counted = s.findCounter(s.l); !counted || !s.isConst(s.counter.step, 1) || !s.findAccesses() {
		return false
	}
	s.findCounters()
	for phi := range s.phis(s.l.header) {
		if s.counterOf(phi) >= 0 {
			continue
		}
		r, found := s.findReduction(phi)
		if !found {
			return false
		}
		s.reductions = append(s.reductions, r)
	}
	if s.counter.narrow != ir.MemFull {
		return false
	}
	s.fitting = map[ir.Value]bool{}
	for _, v := range s.accesses {
		if stride, linear := s.stride(s.arg(v, 0)); !linear || stride != s.width || s.op(v) == ir.Store && !s.fitsLanes(s.arg(v, 1)) {
			return false
		}
	}
	for i := range s.reductions {
		if !s.canReduce(&s.reductions[i]) {
			return false
		}
	}
	return s.findOverlaps()
}

func (s *vectoriser) findAccesses() bool {
	for _, v := range s.Blocks[s.l.header].Insts {
		switch inst := &s.Insts[v]; {
		case inst.Op == ir.Load || inst.Op == ir.Store:
			size := s.target(v).size
			if inst.Flags&ir.Volatile != 0 || s.width != 0 && size != s.width || !fitsInt32(int64(inst.Offset())+vectorsPerTrip*vectorBytes) {
				return false
			}
			s.accesses, s.width = append(s.accesses, v), size
		case touchesMemory(inst.Op):
			return false
		}
	}
	return s.width != 0
}

var signedOfSize = [...]ir.Mem{1: ir.MemI8, 2: ir.MemI16, 4: ir.MemI32, 8: ir.MemFull}

// exactAs returns the type as which a lane holds all of v, if there is one.
func (s *vectoriser) exactAs(values ...ir.Value) (mem ir.Mem, exact bool) {
	for _, mem := range []ir.Mem{signedOfSize[s.width], unsignedOfSize[s.width]} {
		if !slices.ContainsFunc(values, func(v ir.Value) bool { return !s.fact(v).within(intervalOf(mem)) }) {
			return mem, true
		}
	}
	return 0, false
}

// fitsLanes reports whether the low bits of v can be computed in lanes.
func (s *vectoriser) fitsLanes(v ir.Value) bool {
	if !s.fitting[v] {
		s.fitting[v] = s.hasLaneForm(v)
	}
	return s.fitting[v]
}

func (s *vectoriser) hasLaneForm(v ir.Value) bool {
	inst := &s.Insts[v]
	if inst.Type.IsFloat() && ir.MemFull.Size(inst.Type) != s.width {
		return false
	}
	if s.isInvariant(v, s.l) || inst.Op == ir.Load || s.counterOf(v) >= 0 {
		return true
	}
	if inst.Op == ir.Phi {
		return false
	}
	a, b := s.arg(v, 0), s.arg(v, 1)
	if inst.Type.IsFloat() {
		return inst.Op == ir.Sqrt && s.fitsLanes(a) || inst.Op >= ir.Add && inst.Op <= ir.Div && s.fitsLanes(a) && s.fitsLanes(b)
	}
	switch inst.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
		return s.fitsLanes(a) && s.fitsLanes(b)
	case ir.Mul:
		return (s.width == 2 || s.width == 4) && s.fitsLanes(a) && s.fitsLanes(b)
	case ir.Neg, ir.Not:
		return s.fitsLanes(a)
	case ir.Extend:
		return (inst.Mem.Size(ir.I64) >= s.width || !inst.Mem.IsSigned() || s.width < 8) && s.fitsLanes(a)
	case ir.Shl, ir.Shr, ir.Sar:
		count, known := s.IntConst(b)
		holds := inst.Op == ir.Shl || inst.Op == ir.Shr && s.fact(a).within(intervalOf(unsignedOfSize[s.width])) ||
			inst.Op == ir.Sar && s.width < 8 && s.fact(a).within(intervalOf(signedOfSize[s.width]))
		return known && count > 0 && count < 8*s.width && s.width > 1 && holds && s.fitsLanes(a)
	case ir.Select:
		return s.hasMask(a) && s.fitsLanes(b) && s.fitsLanes(s.arg(v, 2))
	}
	return inst.Op.IsComparison() && s.hasMask(v)
}

// hasMask reports whether a condition can be computed as lanes of ones and zeros.
func (s *vectoriser) hasMask(condition ir.Value) bool {
	op, a, b := s.test(condition, true)
	if op == ir.Invalid || s.width == 8 {
		return false
	}
	mem, exact := s.exactAs(a, b)
	isUnsigned := op == ir.ULt || op == ir.ULe
	return exact && (!isUnsigned || !mem.IsSigned() || s.fact(a).lo >= 0 && s.fact(b).lo >= 0) && s.fitsLanes(a) && s.fitsLanes(b)
}

func (s *vectoriser) findReduction(phi ir.Value) (r reduction, found bool) {
	r.phi = phi
	next := s.Resolve(s.Args(phi)[s.l.back])
	if s.op(next) == ir.Select {
		r.condition, r.truth, r.input = s.arg(next, 0), true, s.arg(next, 1)
		if r.input == phi {
			r.truth, r.input = false, s.arg(next, 2)
		} else if s.arg(next, 2) != phi {
			return r, false
		}
		if op, a, b := s.comparison(r.condition, r.truth); (op == ir.Lt || op == ir.Le) && (a == phi && b == r.input || b == phi && a == r.input) {
			r.op, r.maximum, r.condition = ir.Lt, a == phi, ir.None
			return r, true
		}
		next = r.input
	}
	if s.op(next) == ir.Extend {
		r.narrow, next = s.Insts[next].Mem, s.arg(next, 0)
	}
	if r.op = s.op(next); r.op != ir.Add && r.op != ir.Xor || s.Insts[phi].Type != ir.I64 {
		return r, false
	}
	if r.input = s.arg(next, 1); r.input == phi {
		r.input = s.arg(next, 0)
	} else if s.arg(next, 0) != phi {
		return r, false
	}
	return r, s.fact(phi).within(intervalOf(r.narrow))
}

// canReduce relies on fitsLanes refusing every reduction's phi, so that nothing else depends on one.
func (s *vectoriser) canReduce(r *reduction) bool {
	if !s.fitsLanes(r.input) || r.condition != ir.None && !s.hasMask(r.condition) {
		return false
	}
	if r.op == ir.Lt {
		_, exact := s.exactAs(r.phi, r.input)
		return exact && s.width < 8
	}
	if r.narrow.Size(ir.I64) <= s.width {
		return true
	}
	_, exact := s.exactAs(r.input)
	r.wide = true
	return exact && r.op == ir.Add
}

// findOverlaps lists the pairs of accesses whose distance must be tested when the loop is entered.
func (s *vectoriser) findOverlaps() bool {
	for i, later := range s.accesses {
		for _, earlier := range s.accesses[:i] {
			a, b := s.target(earlier), s.target(later)
			switch {
			case s.op(earlier) == ir.Load && s.op(later) == ir.Load:
			case a.base == b.base:
				if distance := b.offset - a.offset; distance > 0 && distance < vectorBytes {
					return false
				}
			case s.mayOverlap(a, b):
				s.overlaps = append(s.overlaps, [2]ir.Value{earlier, later})
			}
		}
	}
	return len(s.overlaps) <= mostOverlapTests
}
