package opt

import (
	"math"

	"blaise/compiler/ir"
)

// No loop runs long enough to move a counter by more than counterDrift in steps of smallStep.
const (
	smallStep    = 16
	counterDrift = 1 << 61
)

// boundLoopPhi narrows the fact of an integer phi at a loop's header. The phi is start when it comes
// from outside, where it lies in entering.
func (o *optimiser) boundLoopPhi(phi, start ir.Value, entering interval) {
	header := o.Insts[phi].Block
	bounds, rises, falls := entering, true, true
	latch, latches := 0, 0
	for i, pred := range o.Blocks[header].Preds {
		if o.cfg.Index[pred] < o.cfg.Index[header] {
			continue
		}
		latch, latches = i, latches+1
		next := o.Resolve(o.Args(phi)[i])
		search := cycleSearch{optimiser: o, phi: phi, entering: entering}
		bounds = bounds.union(search.bound(next))
		rises = rises && search.moves(next, 1)
		falls = falls && search.moves(next, -1)
	}
	if rises {
		bounds.lo = entering.lo
	}
	if falls {
		bounds.hi = entering.hi
	}
	step := int64(0)
	if latches == 1 {
		step = o.stepOf(phi, o.Resolve(o.Args(phi)[latch]))
	}
	if step != 0 && step >= -smallStep && step <= smallStep && entering.magnitude() <= counterDrift {
		bounds = bounds.intersect(interval{lo: entering.lo - counterDrift, hi: entering.hi + counterDrift})
	}
	if latches == 1 && entering.lo >= 0 && bounds.lo < 0 && bounds != anyInt {
		// If a phi that is not negative gives a next value that is not, it never is.
		if guess := (interval{hi: bounds.hi}); o.estimate(o.Resolve(o.Args(phi)[latch]), phi, guess, 6).lo >= 0 {
			bounds = guess
		}
	}
	f := o.fact(phi)
	f.interval = f.intersect(bounds)
	if start != ir.None && latches == 1 {
		o.boundByExitTest(phi, start, latch, step)
	}
	if start != ir.None && rises {
		o.assumeLE(start, phi, 0)
	}
	if start != ir.None && falls {
		o.assumeLE(phi, start, 0)
	}
}

// estimate bounds v, supposing that a phi lies in guess.
func (o *optimiser) estimate(v, phi ir.Value, guess interval, depth int) interval {
	op, known := o.op(v), o.fact(v).interval
	if v == phi {
		return guess
	}
	if depth == 0 || known.lo >= 0 || op != ir.Extend && (op < ir.Add || op > ir.Sar) {
		return known
	}
	a := o.estimate(o.arg(v, 0), phi, guess, depth-1)
	switch {
	case op == ir.Extend && a.within(intervalOf(o.Insts[v].Mem)):
		return a
	case op == ir.Extend || op == ir.Sub || a.lo < 0:
		return known
	}
	b := o.estimate(o.arg(v, 1), phi, guess, depth-1)
	if op == ir.Add {
		sum, _ := a.plus(b)
		return known.intersect(sum)
	}
	return known.intersect(combine(op, a, b))
}

// stepOf returns n if next is phi + n for a small constant n, and otherwise 0.
func (o *optimiser) stepOf(phi, next ir.Value) int64 {
	if op := o.op(next); (op == ir.Add || op == ir.Sub) && o.arg(next, 0) == phi {
		if n, known := o.IntConst(o.arg(next, 1)); known && fitsInt32(n) {
			if op == ir.Sub {
				return -n
			}
			return n
		}
	}
	return 0
}

// cycleSearch follows a value back round a loop to its phi, through code that is not yet simplified.
type cycleSearch struct {
	*optimiser
	phi      ir.Value
	entering interval
	seen     [12]ir.Value
	count    int
}

// enter reports whether v is already being followed, or there is no room to follow it.
func (s *cycleSearch) enter(v ir.Value) (again, full bool) {
	for _, other := range s.seen[:s.count] {
		if other == v {
			return true, false
		}
	}
	if s.count == len(s.seen) || len(s.Args(v)) > len(s.seen) {
		return false, true
	}
	s.seen[s.count], s.count = v, s.count+1
	return false, false
}

// bound covers the values, other than the phi's own, that may flow into v.
func (s *cycleSearch) bound(v ir.Value) interval {
	s.count = 0
	return s.gather(v)
}

func (s *cycleSearch) gather(v ir.Value) interval {
	if v == s.phi {
		return noInt
	}
	if s.op(v) != ir.Phi || s.cfg.Index[s.Insts[v].Block] < s.cfg.Index[s.Insts[s.phi].Block] {
		return s.fact(v).interval
	}
	again, full := s.enter(v)
	if full {
		return s.fact(v).interval
	}
	all := noInt
	for i := 0; !again && i < len(s.Args(v)); i++ {
		all = all.union(s.gather(s.Resolve(s.Args(v)[i])))
	}
	return all
}

// moves reports whether v is never behind the phi, in the direction of sign.
func (s *cycleSearch) moves(v ir.Value, sign int64) bool {
	s.count = 0
	return s.follows(v, sign)
}

func (s *cycleSearch) follows(v ir.Value, sign int64) bool {
	op := s.op(v)
	if v == s.phi || op != ir.Phi && op != ir.Add && op != ir.Sub {
		return v == s.phi
	}
	if again, full := s.enter(v); again || full {
		return again
	}
	if op == ir.Phi {
		for _, arg := range s.Args(v) {
			if !s.follows(s.Resolve(arg), sign) {
				return false
			}
		}
		return true
	}
	step := s.fact(s.arg(v, 1)).interval
	if !s.fact(v).exact && (step.magnitude() > smallStep || s.entering.magnitude() > counterDrift) {
		return false
	}
	forward := step.lo >= 0
	if (op == ir.Sub) == (sign > 0) {
		forward = step.hi <= 0
	}
	return forward && s.follows(s.arg(v, 0), sign)
}

// edgeCondition returns the condition, and its truth, under which control goes from one block to
// another. It looks back through a block that only jumps.
func (o *optimiser) edgeCondition(from, to ir.BlockID) (condition ir.Value, truth bool) {
	if preds := o.Blocks[from].Preds; o.last(from).Op == ir.Jump && len(preds) == 1 {
		from, to = preds[0], from
	}
	if o.last(from).Op != ir.If {
		return ir.None, false
	}
	return o.arg(o.Terminator(from), 0), o.Blocks[from].Succs[0] == to
}

// exitTest is a loop's condition for going round again, as a bound on the next value of a phi:
// at most limit + slack if it rises, and otherwise at least limit - slack.
type exitTest struct {
	limit ir.Value
	slack int64
	rises bool
	// unequal says that the test is for equality, and so bounds only a phi that starts within bounds.
	unequal bool
}

func (o *optimiser) findExitTest(phi ir.Value, latch int, step int64) (test exitTest, found bool) {
	header := o.Insts[phi].Block
	next := o.Resolve(o.Args(phi)[latch])
	op, a, b := o.test(o.edgeCondition(o.Blocks[header].Preds[latch], header))
	if op == ir.Invalid || op == ir.Eq || op == ir.ULt || op == ir.ULe {
		return test, false
	}
	tested := a
	test = exitTest{limit: b, slack: slackOf(op), rises: true, unequal: op == ir.Ne}
	if a != phi && a != next {
		tested, test.limit, test.rises = b, a, false
	}
	if test.unequal {
		test.slack, test.rises = -1, step > 0
	}
	stride := max(step, -step)
	switch {
	case tested != phi && tested != next, !o.isOutside(test.limit, o.cfg.LoopOf[header]):
		return test, false
	case (test.unequal || tested == phi) && (stride != 1 || test.rises != (step > 0) || test.slack != -1):
		return test, false
	case tested == phi:
		test.slack = 0
	}
	return test, true
}

func (o *optimiser) isOutside(v ir.Value, loop ir.LoopID) bool {
	b := o.Insts[v].Block
	return o.op(v).IsFloating() || int(b) >= len(o.cfg.LoopOf) || !o.cfg.InLoop(b, loop)
}

// boundByExitTest carries the test at the bottom of a loop up to its header.
func (o *optimiser) boundByExitTest(phi, start ir.Value, latch int, step int64) {
	test, found := o.findExitTest(phi, latch, step)
	if !found {
		return
	}
	first, limit := o.fact(start).interval, o.fact(test.limit).interval
	switch {
	case test.rises && o.provesLE(start, test.limit, test.slack):
		o.assumeLE(phi, test.limit, test.slack)
	case !test.rises && o.provesLE(test.limit, start, test.slack):
		o.assumeLE(test.limit, phi, test.slack)
	case test.unequal:
		return
	case test.rises:
		o.narrow(phi, interval{lo: math.MinInt64, hi: max(first.hi, limit.hi)})
	default:
		o.narrow(phi, interval{lo: min(first.lo, limit.lo), hi: math.MaxInt64})
	}
}
