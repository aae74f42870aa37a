package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// linearLoop knows the values of a loop that move by a constant on each trip.
type linearLoop struct {
	*optimiser
	l        *loop
	counters []counter
	// scalars maps linear values to what they are on some one trip.
	scalars map[ir.Value]ir.Value
}

func (s *linearLoop) findCounters() {
	for phi := range s.phis(s.l.header) {
		if c, found := s.recurrence(phi, s.l); found && c.narrow == ir.MemFull && s.op(c.step) == ir.Const {
			s.counters = append(s.counters, c)
		}
	}
}

func (s *linearLoop) counterOf(phi ir.Value) int {
	return slices.IndexFunc(s.counters, func(c counter) bool { return c.phi == phi })
}

// stride returns how much v grows on each trip, if that is a constant.
func (s *linearLoop) stride(v ir.Value) (n int64, linear bool) { return s.strideWithin(v, 6) }

func (s *linearLoop) strideWithin(v ir.Value, depth int) (n int64, linear bool) {
	if s.isInvariant(v, s.l) {
		return 0, true
	}
	if at := s.counterOf(v); at >= 0 {
		return s.IntConst(s.counters[at].step)
	}
	op := s.op(v)
	if depth == 0 || op != ir.Add && op != ir.Sub && op != ir.Mul && op != ir.Shl {
		return 0, false
	}
	a, linear := s.strideWithin(s.arg(v, 0), depth-1)
	b, known := s.IntConst(s.arg(v, 1))
	if op == ir.Add || op == ir.Sub {
		b, known = s.strideWithin(s.arg(v, 1), depth-1)
	}
	n, _ = ir.EvalInt(op, ir.MemFull, a, b)
	return n, linear && known && s.Insts[v].Type == ir.I64
}

func (s *linearLoop) atFirstTrip() {
	s.scalars = map[ir.Value]ir.Value{}
	for _, c := range s.counters {
		s.scalars[c.phi] = c.start
	}
}

// scalar computes a linear value again, from the counters in scalars.
func (s *linearLoop) scalar(v ir.Value) ir.Value {
	if s.isInvariant(v, s.l) {
		return v
	}
	if s.scalars[v] == ir.None {
		s.scalars[v] = s.binary(s.op(v), s.scalar(s.arg(v, 0)), s.scalar(s.arg(v, 1)))
	}
	return s.scalars[v]
}

// carryStores passes what one trip stores to the next in a register, as in A[I] := A[I - 1] + X.
// It takes loops of one block with one store.
func (o *optimiser) carryStores() bool {
	for i := range o.loops {
		s := linearLoop{optimiser: o, l: &o.loops[i]}
		store := s.onlyStore()
		if store == ir.None {
			continue
		}
		s.findCounters()
		stride, linear := s.stride(s.arg(store, 0))
		written := o.Insts[store]
		t := o.Insts[written.Args[1]].Type
		isNextRead := func(v ir.Value) bool {
			load := &o.Insts[v]
			return load.Op == ir.Load && load.Type == t && load.Mem.Size(t) == written.Mem.Size(t) &&
				o.arg(v, 0) == o.arg(store, 0) && int64(load.Offset())+stride == int64(written.Offset())
		}
		insts := o.Blocks[s.l.header].Insts
		if at := slices.IndexFunc(insts, isNextRead); at >= 0 && linear && max(stride, -stride) >= written.Mem.Size(t) {
			s.carry(store, insts[at])
		}
	}
	return false
}

func (s *linearLoop) onlyStore() (store ir.Value) {
	if len(s.l.blocks) != 1 {
		return ir.None
	}
	for _, v := range s.Blocks[s.l.header].Insts {
		switch op := s.op(v); {
		case !touchesMemory(op):
		case s.Insts[v].Flags&ir.Volatile != 0, op != ir.Load && op != ir.Length && (op != ir.Store || store != ir.None):
			return ir.None
		case op == ir.Store:
			store = v
		}
	}
	return store
}

func (s *linearLoop) carry(store, load ir.Value) {
	first := s.Insts[load]
	jump := s.reopen(s.l.preheader)
	s.atFirstTrip()
	first.Args[0] = s.scalar(s.arg(load, 0))
	start := s.emit(first)
	s.keep(jump)
	s.commit()

	branch, next := s.reopen(s.l.header), s.arg(store, 1)
	if !s.fact(next).within(intervalOf(first.Mem)) {
		next = s.convertBits(next, first.Type, first.Mem)
	}
	s.keep(branch)
	s.commit()
	phi := s.NewPhi(s.l.header, first.Type)
	s.Args(phi)[s.l.entry], s.Args(phi)[s.l.back] = start, next
	s.setFact(phi, *s.fact(load))
	s.Replace(load, phi)
}
