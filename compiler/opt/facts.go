package opt

import (
	"math"
	"slices"

	"blaise/compiler/ir"
)

// fact is what is known of a value. Between passes it holds wherever the value is defined; during
// simplification it is narrowed by the branches above the block in hand.
type fact struct {
	interval
	// root is the SlotAddr or Addr that the value is an offset from, or None.
	root ir.Value
	// bounds starts the value's list in relations.
	bounds int32
	// exact says that an Add or Sub does not wrap.
	exact bool
}

// relation says that its value is at most other + slack, as true integers.
type relation struct {
	other ir.Value
	next  int32
	slack int64
}

type savedFact struct {
	value ir.Value
	fact  fact
}

type factState struct {
	facts     []fact
	relations []relation
	undo      []savedFact
}

// fact returns a pointer that is valid until an instruction is added.
func (o *optimiser) fact(v ir.Value) *fact {
	if int(v) >= len(o.facts) {
		o.extendFacts()
	}
	return &o.facts[v]
}

func (o *optimiser) setFact(v ir.Value, f fact) { *o.fact(v) = f }

// forgetContext drops what was known of v only because of the branches above it.
func (o *optimiser) forgetContext(v ir.Value) {
	o.Insts[v].Flags &^= ir.NonNil
	f := o.plainFact(v)
	f.root = o.fact(v).root
	o.setFact(v, f)
}

func (o *optimiser) extendFacts() {
	o.facts = slices.Grow(o.facts, cap(o.Insts)-len(o.facts))
	for v := len(o.facts); v < len(o.Insts); v++ {
		o.facts = append(o.facts, o.plainFact(ir.Value(v)))
	}
}

// publishRanges marks the values that a back end may treat as 32 bits wide.
func (o *optimiser) publishRanges() {
	for v := range min(len(o.facts), len(o.Insts)) {
		if inst, f := &o.Insts[v], &o.facts[v]; inst.Type == ir.I64 && !inst.Op.IsFloating() {
			if f.within(intervalOf(ir.MemU32)) {
				inst.Flags |= ir.FitsU32
			}
			if f.within(intervalOf(ir.MemI32)) {
				inst.Flags |= ir.FitsI32
			}
		}
	}
}

// plainFact is what an instruction shows by itself.
func (o *optimiser) plainFact(v ir.Value) fact {
	inst := &o.Insts[v]
	f := fact{interval: anyInt}
	if inst.Type != ir.I64 {
		return f
	}
	switch inst.Op {
	case ir.Const:
		f.interval = exactly(inst.Aux)
	case ir.SlotAddr:
		f.root, f.nonZero = v, true
	case ir.Addr:
		f.root, f.nonZero = v, o.module.Symbols[inst.Aux].Linkage != ir.OptionalForeign
	case ir.Length:
		return fact{interval: anyLength}
	case ir.Load, ir.Extend:
		f.interval = intervalOf(inst.Mem)
	case ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.ULt, ir.ULe:
		f.interval = boolean
	case ir.And:
		if mask, known := o.IntConst(inst.Args[1]); known && mask >= 0 {
			f.interval = interval{hi: mask}
		}
	case ir.Rem:
		if divisor, known := o.IntConst(inst.Args[1]); known {
			f.interval = combine(ir.Rem, anyInt, exactly(divisor))
		}
	case ir.LeadingZeros, ir.TrailingZeros:
		f.interval = interval{hi: 64}
	case ir.MatchBytes:
		f.interval = intervalOf(ir.MemU16)
	case ir.Param:
		if sig := o.symbol().Sig; !sig.C {
			f.interval = intervalOf(sig.Params[inst.Aux].Mem)
		}
	case ir.Call:
		if sig := o.Calls[inst.Aux].Sig; !sig.C {
			f.interval = intervalOf(sig.Results[0].Mem)
		}
	}
	f.nonZero = f.nonZero || inst.Flags&ir.NonNil != 0
	return f
}

// deduce narrows the fact of a pure integer instruction by those of its operands.
func (o *optimiser) deduce(v ir.Value) {
	o.extendFacts()
	f, inst := &o.facts[v], &o.Insts[v]
	a, b := &o.facts[inst.Args[0]], &o.facts[inst.Args[1]]
	result, exact := anyInt, false
	switch inst.Op {
	case ir.Add:
		result, exact = a.plus(b.interval)
		if f.root = a.root; a.root == ir.None {
			f.root = b.root
		}
		result.nonZero = a.root != ir.None && a.nonZero && b.within(anyLength) && b.lo == b.hi
	case ir.Sub:
		if result, exact = a.minus(b.interval); exact && result.lo < 0 && o.provesLE(inst.Args[1], inst.Args[0], 0) {
			result.lo = 0
		}
	case ir.Neg:
		result, _ = exactly(0).minus(a.interval)
	case ir.Not:
		result = interval{lo: ^a.hi, hi: ^a.lo}
	case ir.Abs:
		if a.lo > math.MinInt64 {
			result = interval{hi: int64(a.magnitude())}
		}
	case ir.Select:
		c := o.facts[inst.Args[2]].interval
		result = b.union(c)
		if lesser, greater := o.extreme(v); lesser {
			result.hi = min(b.hi, c.hi)
		} else if greater {
			result.lo = max(b.lo, c.lo)
		}
	case ir.Mul:
		if result = a.times(b.interval); inst.Args[0] == inst.Args[1] && result != anyInt {
			result.lo = max(result.lo, 0)
		}
	default:
		result = combine(inst.Op, a.interval, b.interval)
	}
	f.interval, f.exact = f.intersect(result), f.exact || exact
}

// change returns the fact of v for narrowing, until the current scope ends.
func (o *optimiser) change(v ir.Value) *fact {
	o.undo = append(o.undo, savedFact{v, *o.fact(v)})
	return &o.facts[v]
}

func (o *optimiser) restoreFacts(mark int) {
	for i := len(o.undo) - 1; i >= mark; i-- {
		o.facts[o.undo[i].value] = o.undo[i].fact
	}
	o.undo = o.undo[:mark]
}

// narrow assumes that v lies in an interval.
func (o *optimiser) narrow(v ir.Value, to interval) {
	old := o.fact(v).interval
	now := old.intersect(to)
	if now == old {
		return
	}
	o.change(v).interval = now
	switch o.op(v) {
	case ir.Length:
		if now.lo > 0 {
			o.assumeNonZero(o.arg(v, 0))
		}
	case ir.Add:
		if n, known := o.IntConst(o.arg(v, 1)); known {
			if source, ok := now.minus(exactly(n)); ok {
				o.narrow(o.arg(v, 0), source)
			}
		}
	case ir.Extend:
		if x := o.arg(v, 0); o.Insts[v].Mem.IsSigned() && o.fact(x).lo >= intervalOf(o.Insts[v].Mem).lo {
			o.narrow(x, interval{lo: now.lo, hi: math.MaxInt64})
		}
	}
}

func (o *optimiser) assumeNonZero(v ir.Value) { o.narrow(v, interval{anyInt.lo, anyInt.hi, true}) }

// assume records that a condition is not zero, or is.
func (o *optimiser) assume(condition ir.Value, truth bool) {
	if truth {
		o.assumeNonZero(condition)
	} else {
		o.narrow(condition, exactly(0))
	}
	op, a, b := o.comparison(condition, truth)
	switch op {
	case ir.Eq:
		if o.isConst(b, 0) {
			o.assume(a, false)
		}
		o.assumeLE(a, b, 0)
		o.assumeLE(b, a, 0)
	case ir.Ne:
		switch {
		case o.isConst(b, 0):
			o.assume(a, true)
		case o.provesLE(a, b, 0):
			o.assumeLE(a, b, -1)
		case o.provesLE(b, a, 0):
			o.assumeLE(b, a, -1)
		}
	case ir.Lt, ir.Le:
		o.assumeLE(a, b, slackOf(op))
	case ir.ULt, ir.ULe:
		if o.fact(b).lo >= 0 {
			o.narrow(a, interval{hi: math.MaxInt64})
			o.assumeLE(a, b, slackOf(op))
		}
	default:
		if op := o.op(condition); op == ir.And && truth || op == ir.Or && !truth {
			for i := range 2 {
				if part := o.arg(condition, i); o.op(part).IsComparison() {
					o.assume(part, truth)
				}
			}
		}
	}
}

func slackOf(op ir.Op) int64 {
	if op == ir.Lt || op == ir.ULt {
		return -1
	}
	return 0
}

var opposite = [...]ir.Op{ir.Eq: ir.Ne, ir.Ne: ir.Eq, ir.Lt: ir.Le, ir.Le: ir.Lt, ir.ULt: ir.ULe, ir.ULe: ir.ULt}

// comparison returns the integer comparison that holds when condition has the given truth, or Invalid.
func (o *optimiser) comparison(condition ir.Value, truth bool) (op ir.Op, a, b ir.Value) {
	if op = o.op(condition); !op.IsComparison() {
		return ir.Invalid, ir.None, ir.None
	}
	switch a, b = o.arg(condition, 0), o.arg(condition, 1); {
	case o.Insts[a].Type != ir.I64:
		return ir.Invalid, ir.None, ir.None
	case truth:
		return op, a, b
	case op == ir.Eq || op == ir.Ne:
		return opposite[op], a, b
	}
	return opposite[op], b, a
}

// test is like comparison, but takes any other integer as compared with zero.
func (o *optimiser) test(condition ir.Value, truth bool) (op ir.Op, a, b ir.Value) {
	switch {
	case condition == ir.None || o.op(condition).IsComparison():
		return o.comparison(condition, truth)
	case truth:
		return ir.Ne, condition, o.Int(0)
	}
	return ir.Eq, condition, o.Int(0)
}

// assumeLE records that a <= b + slack.
func (o *optimiser) assumeLE(a, b ir.Value, slack int64) {
	o.narrow(a, interval{lo: math.MinInt64, hi: saturatingAdd(o.fact(b).hi, slack)})
	o.narrow(b, interval{lo: saturatingAdd(o.fact(a).lo, -slack), hi: math.MaxInt64})
	if o.op(a) == ir.Const || o.op(b) == ir.Const {
		return
	}
	a, offset := o.withoutOffset(a)
	f := o.change(a)
	o.relations = append(o.relations, relation{b, f.bounds, slack - offset})
	f.bounds = int32(len(o.relations) - 1)
}

// withoutOffset splits v into a value and a small constant, whose sum does not wrap.
func (o *optimiser) withoutOffset(v ir.Value) (ir.Value, int64) {
	if o.op(v) == ir.Add {
		if n, known := o.IntConst(o.arg(v, 1)); known && fitsInt32(n) {
			x := o.arg(v, 0)
			if _, exact := o.fact(x).plus(exactly(n)); exact || o.fact(v).exact {
				return x, n
			}
		}
	}
	return v, 0
}

func fitsInt32(n int64) bool { return n == int64(int32(n)) }

// provesLE reports whether a <= b + slack is known.
func (o *optimiser) provesLE(a, b ir.Value, slack int64) bool { return o.prove(a, b, slack, 3) }

func (o *optimiser) prove(a, b ir.Value, slack int64, depth int) bool {
	if limit, ok := checkedAdd(o.fact(b).lo, slack); ok && o.fact(a).hi <= limit {
		return true
	}
	if o.op(a) == ir.Const || o.op(b) == ir.Const {
		return false
	}
	a, aOffset := o.withoutOffset(a)
	b, bOffset := o.withoutOffset(b)
	if slack += bOffset - aOffset; a == b || depth == 0 {
		return a == b && slack >= 0
	}
	depth--
	for at, tries := o.fact(a).bounds, 4; at != 0 && tries > 0; at, tries = o.relations[at].next, tries-1 {
		if r := o.relations[at]; o.prove(r.other, b, slack-r.slack, depth) {
			return true
		}
	}
	if op := o.op(a); op >= ir.Add && op <= ir.Select {
		return o.proveByShape(a, b, slack, depth)
	}
	return false
}

// proveByShape uses that some results are no greater than an operand.
func (o *optimiser) proveByShape(a, b ir.Value, slack int64, depth int) bool {
	x, y := o.arg(a, 0), o.arg(a, 1)
	first, second := o.fact(x).interval, o.fact(y).interval
	switch o.op(a) {
	case ir.Extend:
		return first.lo >= intervalOf(o.Insts[a].Mem).lo && o.prove(x, b, slack, depth+1)
	case ir.Sub:
		return o.fact(a).exact && fitsInt32(second.lo) && second.lo >= 0 && o.prove(x, b, slack+second.lo, depth)
	case ir.And:
		return second.lo >= 0 && o.prove(y, b, slack, depth) || first.lo >= 0 && o.prove(x, b, slack, depth)
	case ir.Rem, ir.URem:
		return second.lo > 0 && o.prove(y, b, slack+1, depth)
	case ir.Select:
		lesser, _ := o.extreme(a)
		return lesser && (o.prove(y, b, slack, depth) || o.prove(o.arg(a, 2), b, slack, depth))
	case ir.Shr, ir.UDiv:
		return first.lo >= 0 && o.prove(x, b, slack, depth)
	}
	return false
}

// decide returns the result of an integer comparison, if it is known.
func (o *optimiser) decide(op ir.Op, a, b ir.Value) (truth, known bool) {
	switch op {
	case ir.Eq, ir.Ne:
		differ := o.isConst(b, 0) && o.fact(a).nonZero || o.provesLE(a, b, -1) || o.provesLE(b, a, -1)
		return op == ir.Ne, differ
	case ir.ULt, ir.ULe:
		if o.provesUnsigned(a, b, slackOf(op)) {
			return true, true
		}
		return false, o.provesUnsigned(b, a, -1-slackOf(op))
	}
	if o.provesLE(a, b, slackOf(op)) {
		return true, true
	}
	return false, o.provesLE(b, a, -1-slackOf(op))
}

// provesUnsigned is provesLE for unsigned operands. A negative b is above any a that is not, so it
// may be supposed that b is not negative.
func (o *optimiser) provesUnsigned(a, b ir.Value, slack int64) bool {
	if o.fact(a).lo < 0 {
		return false
	}
	defer o.restoreFacts(len(o.undo))
	o.narrow(b, interval{hi: math.MaxInt64})
	return o.fact(b).hi < 0 || o.provesLE(a, b, slack)
}

// extreme reports whether a Select takes the lesser or the greater of its two values.
func (o *optimiser) extreme(choice ir.Value) (lesser, greater bool) {
	op, a, b := o.comparison(o.arg(choice, 0), true)
	if op != ir.Lt && op != ir.Le {
		return false, false
	}
	then, otherwise := o.arg(choice, 1), o.arg(choice, 2)
	return a == then && b == otherwise, a == otherwise && b == then
}
