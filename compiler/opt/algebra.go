package opt

import (
	"math"
	"math/bits"

	"blaise/compiler/ir"
)

// reduce returns a simpler value that equals the pure instruction v. Or it returns None, and may
// have put v into a better form.
func (o *optimiser) reduce(v ir.Value) ir.Value {
	for {
		inst := o.Insts[v]
		if same := o.Fold(&inst); same != ir.None {
			return same
		}
		o.Insts[v] = inst
		r := rewriter{o, &inst, ir.None}
		if inst.Op == ir.Select {
			r.choice()
		} else if t := o.Insts[inst.Args[0]].Type; t == ir.I64 && inst.Type == ir.I64 {
			r.integer()
		} else if t.IsFloat() {
			r.float()
		}
		if r.same != ir.None || inst == o.Insts[v] {
			return r.same
		}
		o.Insts[v] = inst
		o.fact(v).exact = false
	}
}

// rewriter applies at most one rule to a copy of an instruction.
type rewriter struct {
	*optimiser
	inst *ir.Inst
	same ir.Value
}

func (r *rewriter) become(op ir.Op, a, b ir.Value) { r.inst.Op, r.inst.Args = op, [3]ir.Value{a, b} }

// split returns x and n if v is op applied to x and the constant n.
func (o *optimiser) split(v ir.Value, op ir.Op) (x ir.Value, n int64, ok bool) {
	if o.op(v) != op {
		return ir.None, 0, false
	}
	n, ok = o.IntConst(o.arg(v, 1))
	return o.arg(v, 0), n, ok
}

func isPowerOfTwo(n int64) bool { return n > 0 && n&(n-1) == 0 }

func log2(n int64) int64 { return int64(bits.TrailingZeros64(uint64(n))) }

func (r *rewriter) integer() {
	op, a, b := r.inst.Op, r.inst.Args[0], r.inst.Args[1]
	first := r.fact(a).interval
	switch n, isConst := r.IntConst(b); {
	case op.IsComparison():
		r.compare(op, a, b)
	case op == ir.Extend && first.within(intervalOf(r.inst.Mem)), op == ir.Abs && first.lo >= 0:
		r.same = a
	case op == ir.Extend && r.op(a) == ir.Extend && r.Insts[a].Mem.Size(ir.I64) >= r.inst.Mem.Size(ir.I64):
		r.inst.Args[0] = r.arg(a, 0)
	case (op == ir.Neg || op == ir.Not) && r.op(a) == op:
		r.same = r.arg(a, 0)
	case op == ir.Div && first.lo >= 0 && r.fact(b).lo >= 0:
		r.inst.Op = ir.UDiv
	case op == ir.Rem && first.lo >= 0 && r.fact(b).lo >= 0:
		r.inst.Op = ir.URem
	case op == ir.URem && first.lo >= 0 && r.provesLE(a, b, -1):
		r.same = a
	case op == ir.Sar && first.lo >= 0:
		r.inst.Op = ir.Shr
	case isConst:
		r.withConstant(op, a, n)
	case op == ir.Add && r.op(b) == ir.Neg:
		r.become(ir.Sub, a, r.arg(b, 0))
	case op == ir.Add && r.op(a) == ir.Sub && r.arg(a, 1) == b:
		r.same = r.arg(a, 0)
	case op == ir.Sub && r.isConst(a, 0):
		r.become(ir.Neg, b, ir.None)
	case op == ir.Sub && r.op(a) == ir.Add && r.arg(a, 0) == b:
		r.same = r.arg(a, 1)
	case op == ir.Sub && r.op(a) == ir.Add && r.arg(a, 1) == b:
		r.same = r.arg(a, 0)
	case op == ir.Shl || op == ir.Shr || op == ir.Sar:
		if count, mask, ok := r.split(b, ir.And); ok && mask&63 == 63 {
			r.inst.Args[1] = count
		}
	}
}

func (r *rewriter) withConstant(op ir.Op, a ir.Value, n int64) {
	x, m, repeats := r.split(a, op)
	switch {
	case op == ir.Sub:
		r.become(ir.Add, a, r.Int(-n))
	case repeats && op.IsCommutative() && op != ir.MulHigh && op != ir.UMulHigh:
		both, _ := ir.EvalInt(op, ir.MemFull, m, n)
		r.become(op, x, r.Int(both))
	case repeats && op >= ir.Shl && op <= ir.Sar && m&63+n&63 < 64:
		r.become(op, x, r.Int(m&63+n&63))
	case (op == ir.Mul || op == ir.Div) && n == -1:
		r.become(ir.Neg, a, ir.None)
	case op == ir.Mul && isPowerOfTwo(n):
		r.become(ir.Shl, a, r.Int(log2(n)))
	case op == ir.UDiv && isPowerOfTwo(n):
		r.become(ir.Shr, a, r.Int(log2(n)))
	case op == ir.URem && isPowerOfTwo(n):
		r.become(ir.And, a, r.Int(n-1))
	case op == ir.And && isPowerOfTwo(n+1) && r.fact(a).within(interval{hi: n}):
		r.same = a
	case op == ir.And && r.op(a) == ir.Extend && uint64(n)>>(8*r.Insts[a].Mem.Size(ir.I64)) == 0:
		r.inst.Args[0] = r.arg(a, 0)
	case op == ir.Xor && n == 1 && r.fact(a).within(boolean):
		r.become(ir.Eq, a, r.Int(0))
	}
}

func (r *rewriter) compare(op ir.Op, a, b ir.Value) {
	if truth, known := r.decide(op, a, b); known {
		r.same = r.Bool(truth)
		return
	}
	n, isConst := r.IntConst(b)
	if !isConst || op != ir.Eq && op != ir.Ne {
		return
	}
	if r.fact(a).within(boolean) && (n == 0 || n == 1) {
		if (op == ir.Eq) == (n == 1) {
			r.same = a
		} else if inverse, x, y := r.comparison(a, false); inverse != ir.Invalid {
			r.become(inverse, x, y)
		}
		return
	}
	if x, m, ok := r.split(a, ir.Rem); ok && n == 0 && isPowerOfTwo(m) {
		r.inst.Args[0] = r.derive(ir.And, x, r.Int(m-1))
	} else if source := r.op(a); n == 0 && (source == ir.Sub || source == ir.Xor) {
		r.become(op, r.arg(a, 0), r.arg(a, 1))
	}
}

func (r *rewriter) choice() {
	condition, then, otherwise := r.inst.Args[0], r.inst.Args[1], r.inst.Args[2]
	switch known := r.fact(condition).interval; {
	case known.excludesZero():
		r.same = then
	case known.within(boolean) && r.isConst(then, 1) && r.isConst(otherwise, 0):
		r.same = condition
	case r.isConst(then, 0) && r.isConst(otherwise, 1):
		r.become(ir.Eq, condition, r.Int(0))
	}
}

func (r *rewriter) float() {
	op, a, b := r.inst.Op, r.inst.Args[0], &r.Insts[r.inst.Args[1]]
	switch {
	case op == ir.Bitcast && r.op(a) == ir.Bitcast && r.Insts[a].Type == ir.F64,
		op == ir.FloatToFloat && r.op(a) == ir.FloatToFloat && r.inst.Type == ir.F32:
		r.same = r.arg(a, 0)
	case b.Op != ir.Const:
	case (op == ir.Mul || op == ir.Div) && b.FloatValue() == 1:
		r.same = a
	case op == ir.Div:
		// The reciprocal of a power of two is exact.
		if fraction, exponent := math.Frexp(b.FloatValue()); math.Abs(fraction) == 0.5 && exponent > -100 && exponent < 100 {
			r.become(ir.Mul, a, r.Float(b.Type, 1/b.FloatValue()))
		}
	}
}
