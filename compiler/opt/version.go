package opt

import (
	"math"
	"slices"

	"blaise/compiler/ir"
)

// Versioning proves before a loop that its checks will pass and its narrow counters will not wrap,
// and removes them. If the proof fails, a cold copy of the loop runs instead, and raises where it should.

const (
	mostVersionedInsts = 250
	// With at most mostTrips trips, a value that moves by at most steepestSlope cannot wrap unnoticed.
	mostTrips     = 1 << 31
	steepestSlope = 1 << 31
)

type versioning struct {
	*optimiser
	l       *loop
	counter counter
	counted bool
	gain    int
	slow    ir.BlockID
	// known holds the first and last values of what has been worked out before the loop.
	known []extremes
	// rows are loads that leave the loop only behind a test of their own.
	rows []ir.Value
}

type extremes struct{ value, first, last ir.Value }

func (o *optimiser) versionLoops() bool {
	o.findEscapes()
	o.beginCloning()
	changed := false
	for i := range o.loopsToCopy() {
		l := &o.loops[i]
		if !l.innermost || l.size > mostVersionedInsts || o.hasHotCall(l) {
			continue
		}
		s := versioning{optimiser: o, l: l}
		s.counter, s.counted = o.findCounter(l)
		if o.planHoisting(l, &s); s.gain > 0 {
			s.apply()
			changed = true
		}
	}
	if changed {
		o.dropAllStalePreds()
		o.repairSSA()
		o.removeDeadCode()
	}
	return changed
}

// check returns a block's condition, and the truth with which it avoids a cold successor.
func (o *optimiser) check(branch ir.Value) (condition ir.Value, passes, isCheck bool) {
	succs := o.Blocks[o.Insts[branch].Block].Succs
	passes = o.Blocks[succs[1]].Cold
	return o.arg(branch, 0), passes, passes != o.Blocks[succs[0]].Cold
}

// indexCheck recognises a check that index, as unsigned, is below an invariant.
func (s *versioning) indexCheck(condition ir.Value, passes bool) (op ir.Op, index, limit ir.Value, found bool) {
	op, index, limit = s.comparison(condition, passes)
	return op, index, limit, (op == ir.ULt || op == ir.ULe) && s.willBeInvariant(limit, s.l)
}

// canSpeculate reports whether a guard can make an invariant Load or Length safe before the loop.
func (s *versioning) canSpeculate(v ir.Value) bool {
	if s.op(v) == ir.Length {
		return slices.Contains(s.rows, s.arg(v, 0))
	}
	if _, found := s.rowOf(v); !found || s.isProtected(s.Insts[v].Block) {
		return false
	}
	s.rows = append(s.rows, v)
	return true
}

func (s *versioning) canGuard(v ir.Value, everyTrip bool) bool {
	if s.op(v) == ir.Extend {
		if s.counted && v == s.counter.next {
			s.gain++
		}
		// Bytes and words often wrap on purpose.
		return everyTrip && s.Insts[v].Mem == ir.MemI32 && v != s.counter.next && s.isStepOrIndex(v) && s.slope(v, 0) <= steepestSlope
	}
	condition, passes, isCheck := s.check(v)
	if _, exit, exits := s.exitOf(s.Insts[v].Block, s.l); !isCheck || exits && !s.Blocks[exit].Cold {
		return false
	}
	isProtected := !everyTrip && s.isProtected(s.Insts[v].Block)
	if !s.willBeInvariant(condition, s.l) {
		_, index, _, found := s.indexCheck(condition, passes)
		if !found || !s.counted || index != s.counter.phi && (isProtected || s.slope(index, 0) > steepestSlope) {
			return false
		}
	} else if isProtected && s.op(condition) == ir.ULt {
		return false
	}
	s.gain++
	return true
}

// isProtected reports whether a test that is not about the data leads to b. Such a test often
// keeps an index in range, and a guard that ignored it would always fail.
func (s *versioning) isProtected(b ir.BlockID) bool {
	for !s.cfg.Dominates(b, s.l.latch) {
		b = s.cfg.Idom[b]
		if s.last(b).Op != ir.If {
			continue
		}
		condition, _, isCheck := s.check(s.Terminator(b))
		if op, x, y := s.test(condition, true); !isCheck && op != ir.Invalid && s.slope(x, 0) != notLinear && s.slope(y, 0) != notLinear {
			return true
		}
	}
	return false
}

// rowOf recognises a load of a row from a dynamic array of rows, and returns that array. The load, and
// the row's Length, are safe anywhere once the row is known to be within the array.
func (s *versioning) rowOf(load ir.Value) (array ir.Value, found bool) {
	if s.op(load) != ir.Load || s.Insts[load].Alias() != ir.AliasCounted.In(ir.PlaceElement) {
		return ir.None, false
	}
	if array = s.target(load).base; s.op(array) == ir.Add {
		if _, shift, ok := s.split(s.arg(array, 1), ir.Shl); !ok || shift != 3 {
			return ir.None, false
		}
		array = s.arg(array, 0)
	}
	// Only its Length, taken earlier, shows that array has a header.
	isLength := func(v ir.Value) bool { return s.op(v) == ir.Length && s.arg(v, 0) == array }
	if slices.ContainsFunc(s.steps, isLength) {
		return array, true
	}
	for b, budget := s.l.preheader, mostBlocksClimbed; budget > 0; b, budget = s.cfg.Idom[b], budget-1 {
		if found = slices.ContainsFunc(s.Blocks[b].Insts, isLength); found || b == 0 {
			break
		}
	}
	return array, found
}

func (s *versioning) guardRow(load ir.Value) {
	array, _ := s.rowOf(load)
	offset := s.withConst(ir.Add, s.binary(ir.Sub, s.arg(load, 0), array), int64(s.Insts[load].Offset()))
	length := s.emit(ir.Inst{Op: ir.Length, Type: ir.I64, Args: [3]ir.Value{array}})
	s.require(s.binary(ir.ULt, offset, s.withConst(ir.Shl, length, 3)), true)
}

// isStepOrIndex reports whether an Extend is of the kind that seldom wraps: a sum of a recurrence and
// something small, not a product as in a hash.
func (s *versioning) isStepOrIndex(extend ir.Value) bool {
	return s.op(s.arg(extend, 0)) == ir.Add || s.op(s.arg(extend, 0)) == ir.Sub
}

const notLinear = math.MaxUint64

// slope bounds how far v moves as the counter moves by one, if v is linear in it.
func (s *versioning) slope(v ir.Value, depth int) uint64 {
	switch {
	case s.willBeInvariant(v, s.l):
		return 0
	case !s.counted || s.op(s.counter.step) != ir.Const || depth > 5:
		return notLinear
	case v == s.counter.phi:
		return 1
	}
	if c, found := s.recurrence(v, s.l); found && (c.narrow == ir.MemFull || c.narrow == ir.MemI32) {
		return s.fact(c.step).magnitude()
	}
	op := s.op(v)
	if op != ir.Add && op != ir.Sub && op != ir.Mul && op != ir.Shl && (op != ir.Extend || s.Insts[v].Mem != ir.MemI32) {
		return notLinear
	}
	x, y := s.arg(v, 0), s.arg(v, 1)
	a := s.slope(x, depth+1)
	if op == ir.Extend || a > steepestSlope {
		return a
	}
	switch b := s.slope(y, depth+1); {
	case b > steepestSlope:
	case op == ir.Add || op == ir.Sub:
		return a + b
	case op == ir.Shl && s.fact(y).within(interval{hi: 31}) && b == 0:
		return a << s.fact(y).hi
	case op == ir.Mul && b == 0 && s.fact(y).magnitude() <= steepestSlope:
		return a * s.fact(y).magnitude()
	case op == ir.Mul && a == 0 && s.fact(x).magnitude() <= steepestSlope:
		return b * s.fact(x).magnitude()
	}
	return notLinear
}

// withOwnFailures adds to the loop's blocks those that report an index beyond a length that varies.
// If the copies shared one, the hot loop would have to keep that length in a register for it.
func (s *versioning) withOwnFailures() []ir.BlockID {
	const mostInsts = 4
	blocks := slices.Clip(s.l.blocks)
	for _, b := range s.l.blocks {
		_, exit, exits := s.exitOf(b, s.l)
		if failure := &s.Blocks[exit]; !exits || !failure.Cold || len(failure.Preds) > 1 || len(failure.Insts) > mostInsts {
			continue
		}
		if test := s.arg(s.Terminator(b), 0); s.op(test) == ir.ULt && s.op(s.arg(test, 1)) == ir.Length && !s.willBeInvariant(s.arg(test, 1), s.l) {
			blocks = append(blocks, exit)
		}
	}
	return blocks
}

func (s *versioning) apply() {
	l := s.l
	s.slow = s.newBlock(true)
	s.begin(s.slow)
	s.site = s.last(l.preheader).Site
	s.endJump(l.header)
	for phi := range s.phis(l.header) {
		s.addPhiArg(phi, s.Args(phi)[l.entry])
	}
	s.cloneRegion(s.withOwnFailures(), s.slow, true)
	for _, b := range l.blocks {
		s.Blocks[s.copyBlock(b)].Cold = true
	}

	jump := s.reopen(l.preheader)
	s.Blocks[l.preheader].Succs = nil
	if s.counted && s.counter.narrow != ir.MemFull {
		s.ends(s.counter.phi)
	}
	for _, v := range s.steps {
		switch {
		case s.hoistable[v] == s.stamp:
			if slices.Contains(s.rows, v) {
				s.guardRow(v)
			}
			s.forgetContext(s.keep(v))
		case s.op(v) == ir.If:
			s.guardCheck(v)
		case s.op(v) == ir.Extend:
			s.ends(v)
		}
	}
	s.keep(jump)
	s.commit()
	s.Blocks[s.block].Succs, s.Blocks[l.header].Preds[l.entry] = s.BlockList([]ir.BlockID{l.header}), s.block
	s.dropMoved(l)
}

// require goes to the slow loop unless condition has the given truth.
func (s *versioning) require(condition ir.Value, truth bool) {
	if n, known := s.IntConst(condition); known && (n != 0) == truth {
		return
	}
	next := s.newBlock(false)
	if truth {
		s.endIf(condition, next, s.slow)
	} else {
		s.endIf(condition, s.slow, next)
	}
	s.begin(next)
}

func (s *versioning) requireWithin(v ir.Value, bounds interval) {
	switch known := s.fact(v).interval; {
	case known.within(bounds):
	case known.lo >= bounds.lo:
		s.require(s.withConst(ir.Le, v, bounds.hi), true)
	case known.hi <= bounds.hi:
		s.require(s.binary(ir.Le, s.Int(bounds.lo), v), true)
	case bounds == intervalOf(ir.MemI32):
		s.require(s.binary(ir.Eq, s.convertBits(v, ir.I64, ir.MemI32), v), true)
	default:
		s.require(s.withConst(ir.ULe, s.withConst(ir.Add, v, -bounds.lo), bounds.hi-bounds.lo), true)
	}
}

func (s *versioning) guardCheck(branch ir.Value) {
	condition, passes, _ := s.check(branch)
	if s.isInvariant(condition, s.l) {
		s.require(condition, passes)
	} else {
		op, index, limit := s.comparison(condition, passes)
		first, last := s.ends(index)
		s.requireWithin(limit, interval{hi: 1 << 61})
		s.require(s.binary(op, last, limit), true)
		s.require(s.binary(op, first, limit), true)
	}
	if passes {
		s.onlyGoTo(s.Insts[branch].Block, 0)
	} else {
		s.onlyGoTo(s.Insts[branch].Block, 1)
	}
}

// ends emits the values that v, which is linear, has on the first trip and on the last.
func (s *versioning) ends(v ir.Value) (first, last ir.Value) {
	if s.isInvariant(v, s.l) {
		return v, v
	}
	if at := slices.IndexFunc(s.known, func(e extremes) bool { return e.value == v }); at >= 0 {
		return s.known[at].first, s.known[at].last
	}
	switch inst := s.Insts[v]; {
	case v == s.counter.phi:
		first, last = s.counterEnds()
	case inst.Op == ir.Phi:
		first, last = s.recurrenceEnds(v)
	case inst.Op == ir.Extend:
		first, last = s.ends(s.arg(v, 0))
		s.requireWithin(first, intervalOf(inst.Mem))
		s.requireWithin(last, intervalOf(inst.Mem))
		s.dropExtend(v)
	default:
		aFirst, aLast := s.ends(s.arg(v, 0))
		bFirst, bLast := s.ends(s.arg(v, 1))
		first, last = s.binary(inst.Op, aFirst, bFirst), s.binary(inst.Op, aLast, bLast)
	}
	s.known = append(s.known, extremes{v, first, last})
	return first, last
}

// dropExtend makes v a sum with zero, not a Copy, because it must stay a member of its family.
func (s *versioning) dropExtend(v ir.Value) {
	zero := s.Int(0)
	if inst := &s.Insts[v]; inst.Op == ir.Extend {
		inst.Op, inst.Mem, inst.Args[1] = ir.Add, ir.MemFull, zero
	}
}

func (s *versioning) counterEnds() (first, last ir.Value) {
	c, safe := s.counter, interval{lo: -1 << 61, hi: 1 << 61}
	s.requireWithin(c.start, safe)
	s.requireWithin(c.limit, safe)
	step, isConst := s.IntConst(c.step)
	if !isConst {
		s.requireWithin(c.step, interval{hi: steepestSlope - 1})
	}
	var distance ir.Value
	if c.rises {
		last = s.withConst(ir.Add, c.limit, c.slack)
		distance = s.binary(ir.Sub, last, c.start)
	} else {
		last = s.withConst(ir.Add, c.limit, -c.slack)
		distance = s.binary(ir.Sub, c.start, last)
	}
	s.require(s.withConst(ir.ULe, distance, mostTrips-1), true)
	trips := distance
	if isConst && step != 1 && step != -1 {
		trips = s.withConst(ir.UDiv, distance, max(step, -step))
		last = s.binary(ir.Add, c.start, s.withConst(ir.Mul, trips, step))
	}
	s.known = append(s.known, extremes{ir.None, ir.None, trips})
	s.forbidWrap(c, last)
	return c.start, last
}

func (s *versioning) recurrenceEnds(phi ir.Value) (first, last ir.Value) {
	s.ends(s.counter.phi)
	trips := s.known[slices.IndexFunc(s.known, func(e extremes) bool { return e.value == ir.None })].last
	c, _ := s.recurrence(phi, s.l)
	last = s.binary(ir.Add, c.start, s.binary(ir.Mul, trips, c.step))
	s.forbidWrap(c, last)
	return c.start, last
}

func (s *versioning) forbidWrap(c counter, last ir.Value) {
	if c.narrow != ir.MemFull {
		s.requireWithin(c.start, intervalOf(c.narrow))
		bounds := intervalOf(c.narrow)
		if step := s.fact(c.step); step.lo >= 0 || c.phi == s.counter.phi && c.rises {
			bounds.lo = math.MinInt64
		} else if step.hi <= 0 {
			bounds.hi = math.MaxInt64
		}
		s.requireWithin(s.binary(ir.Add, last, c.step), bounds)
		s.dropExtend(c.next)
	}
}
