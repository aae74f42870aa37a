package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// mergeCounters computes a counter from another that keeps a constant distance from it. An
// enumerator leaves such a pair: its index, and the index before.
func (o *optimiser) mergeCounters() bool {
	changed := false
	for i := range o.loops {
		s := linearLoop{optimiser: o, l: &o.loops[i]}
		if s.findCounters(); len(s.counters) == 0 {
			continue
		}
		for _, phi := range slices.Collect(o.phis(s.l.header)) {
			if distance, found := s.distance(phi, s.counters[0]); found {
				sum := o.New(ir.Inst{Op: ir.Add, Type: ir.I64, Args: [3]ir.Value{s.counters[0].phi, o.Int(distance)}})
				o.Insert(s.l.header, slices.IndexFunc(o.Blocks[s.l.header].Insts, o.isPastPhis), sum)
				o.Replace(phi, sum)
				changed = true
			}
		}
	}
	return changed
}

func (o *optimiser) isPastPhis(v ir.Value) bool { return o.op(v) != ir.Phi && !isGone(o.op(v)) }

// distance returns phi - c.phi, if that is the same on every trip.
func (s *linearLoop) distance(phi ir.Value, c counter) (n int64, found bool) {
	start, next := s.Resolve(s.Args(phi)[s.l.entry]), s.Resolve(s.Args(phi)[s.l.back])
	a, aKnown := s.IntConst(start)
	b, bKnown := s.IntConst(c.start)
	step := s.Insts[c.step].Aux
	switch {
	case phi == c.phi:
		return 0, false
	case aKnown && bKnown:
		n = a - b
	case start != c.start:
		return 0, false
	}
	return n, next == c.phi && n == -step || step != 0 && s.stepOf(phi, next) == step
}

// mostPointers bounds the registers that strength reduction takes in one loop.
const mostPointers = 3

// reduceStrength gives a pointer of its own to an address that a small inner loop finds by multiplying.
func (o *optimiser) reduceStrength() bool {
	changed := false
	for i := range o.loops {
		s := linearLoop{optimiser: o, l: &o.loops[i]}
		if !s.l.innermost || s.l.size > smallLoop || o.hasHotCall(s.l) || o.last(s.l.latch).Op == ir.IfRaised {
			continue
		}
		s.findCounters()
		pointers := 0
		for _, b := range s.l.blocks {
			for at := 0; at < len(o.Blocks[b].Insts) && pointers < mostPointers && o.cfg.Dominates(b, s.l.latch); at++ {
				v := o.Blocks[b].Insts[at]
				if op := o.op(v); op == ir.Load || op == ir.Store {
					if linear, multiplies := s.isLinear(o.arg(v, 0), 5); linear && multiplies {
						s.givePointer(o.arg(v, 0))
						pointers, changed = pointers+1, true
					}
				}
			}
		}
	}
	return changed
}

func (s *linearLoop) isLinear(v ir.Value, depth int) (linear, multiplies bool) {
	op := s.op(v)
	if s.isInvariant(v, s.l) || s.counterOf(v) >= 0 {
		return true, false
	}
	if depth == 0 || op != ir.Add && op != ir.Sub && op != ir.Mul && op != ir.Shl {
		return false, false
	}
	x, y := s.arg(v, 0), s.arg(v, 1)
	if op == ir.Shl && !s.isInvariant(y, s.l) || op == ir.Mul && !s.isInvariant(x, s.l) && !s.isInvariant(y, s.l) {
		return false, false
	}
	xLinear, xMultiplies := s.isLinear(x, depth-1)
	yLinear, yMultiplies := s.isLinear(y, depth-1)
	return xLinear && yLinear, xMultiplies || yMultiplies || op == ir.Mul
}

func (s *linearLoop) givePointer(address ir.Value) {
	jump := s.reopen(s.l.preheader)
	s.atFirstTrip()
	start, step := s.scalar(address), s.growth(address)
	s.keep(jump)
	s.commit()

	pointer := s.NewPhi(s.l.header, ir.I64)
	branch := s.reopen(s.l.latch)
	next := s.emit(ir.Inst{Op: ir.Add, Type: ir.I64, Args: [3]ir.Value{pointer, step}})
	s.keep(branch)
	s.commit()
	s.Args(pointer)[s.l.entry], s.Args(pointer)[s.l.back] = start, next
	s.Replace(address, pointer)
}

// growth emits how much a linear value grows on each trip.
func (s *linearLoop) growth(v ir.Value) ir.Value {
	if s.isInvariant(v, s.l) {
		return s.Int(0)
	}
	if at := s.counterOf(v); at >= 0 {
		return s.counters[at].step
	}
	op, x, y := s.op(v), s.arg(v, 0), s.arg(v, 1)
	switch {
	case op == ir.Add || op == ir.Sub:
		return s.binary(op, s.growth(x), s.growth(y))
	case s.isInvariant(y, s.l):
		return s.binary(op, s.growth(x), y)
	}
	return s.binary(op, x, s.growth(y))
}
