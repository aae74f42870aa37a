package opt

import (
	"math"
	"math/bits"

	"blaise/compiler/ir"
)

// expandDivisions turns division by a constant into multiplication, in the cheapest form that the
// dividend's range allows.
func (o *optimiser) expandDivisions() bool {
	o.analyse(blockOrder)
	for _, b := range o.cfg.Order {
		insts := o.Blocks[b].Insts
		for i, v := range insts {
			if o.isConstantDivision(v) && !o.Blocks[b].Cold {
				o.expandFrom(b, i)
				break
			}
		}
	}
	return false
}

// pairDivisions takes a remainder from the quotient of the same variables, so that one instruction divides.
func (o *optimiser) pairDivisions() (changed bool) {
	const reach = 4
	o.analyse(blockOrder)
	divisions := o.work[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if o.isDivision(v) && !o.isConstantDivision(v) {
				divisions = append(divisions, v)
			}
		}
	}
	o.work = divisions
	for i, later := range divisions {
		for _, earlier := range divisions[max(0, i-reach):i] {
			if o.isOtherHalf(earlier, later) {
				o.shareQuotient(earlier, later)
				changed = true
				break
			}
		}
	}
	return changed
}

var otherHalf = map[ir.Op]ir.Op{ir.Div: ir.Rem, ir.Rem: ir.Div, ir.UDiv: ir.URem, ir.URem: ir.UDiv}

func (o *optimiser) isOtherHalf(earlier, later ir.Value) bool {
	if o.op(earlier) != otherHalf[o.op(later)] || o.arg(earlier, 0) != o.arg(later, 0) || o.arg(earlier, 1) != o.arg(later, 1) {
		return false
	}
	o.analyse(dominators)
	return o.cfg.Dominates(o.Insts[earlier].Block, o.Insts[later].Block)
}

func (o *optimiser) shareQuotient(earlier, later ir.Value) {
	division, remainder := earlier, later
	if op := o.op(earlier); op == ir.Rem || op == ir.URem {
		division, remainder = later, earlier
	}
	b, x, y := o.Insts[remainder].Block, o.arg(earlier, 0), o.arg(earlier, 1)
	o.begin(b)
	o.site = o.Insts[remainder].Site
	for _, v := range o.Blocks[b].Insts {
		if o.keep(v); v != remainder {
			continue
		}
		if division == later {
			division = o.emit(o.Insts[later])
			o.Replace(later, division)
		}
		result := o.binary(ir.Sub, x, o.binary(ir.Mul, division, y))
		o.setFact(result, *o.fact(remainder))
		o.Replace(remainder, result)
	}
	o.commit()
}

func (o *optimiser) isDivision(v ir.Value) bool {
	return o.op(v) >= ir.Div && o.op(v) <= ir.URem && o.Insts[v].Type == ir.I64
}

func (o *optimiser) isConstantDivision(v ir.Value) bool {
	if !o.isDivision(v) {
		return false
	}
	d, known := o.IntConst(o.arg(v, 1))
	return known && (d > 1 || d < -1 && d > math.MinInt64 && o.op(v) <= ir.Rem)
}

func (o *optimiser) expandFrom(b ir.BlockID, first int) {
	o.begin(b)
	o.out = append(o.out, o.Blocks[b].Insts[:first]...)
	// The last quotient is kept, as div and mod often come together.
	var last struct {
		x, quotient ir.Value
		d           int64
		signed      bool
	}
	for _, v := range o.Blocks[b].Insts[first:] {
		if !o.isConstantDivision(v) {
			o.keep(v)
			continue
		}
		o.site = o.Insts[v].Site
		op, x, d := o.op(v), o.arg(v, 0), o.Insts[o.arg(v, 1)].Aux
		signed, size := op <= ir.Rem, max(d, -d)
		if last.x != x || last.d != size || last.signed != signed {
			last.x, last.d, last.signed = x, size, signed
			if last.quotient = o.unsignedQuotient(x, size, signed); last.quotient == ir.None {
				last.quotient = o.signedQuotient(x, size)
			}
		}
		result := last.quotient
		if op == ir.Rem || op == ir.URem {
			result = o.binary(ir.Sub, x, o.times(result, size))
		} else if d < 0 {
			result = o.binary(ir.Sub, o.Int(0), result)
		}
		o.setFact(result, *o.fact(v))
		o.Replace(v, result)
	}
	o.commit()
}

func (o *optimiser) times(x ir.Value, n int64) ir.Value {
	if isPowerOfTwo(n) {
		return o.withConst(ir.Shl, x, log2(n))
	}
	return o.withConst(ir.Mul, x, n)
}

// reciprocal returns m = ceil(2^shift / d), and whether it fits 64 bits and x * m >> shift equals
// x / d for every x up to largest.
func reciprocal(d, largest uint64, shift int) (m uint64, exact bool) {
	high, low := uint64(0), uint64(1)<<shift
	if shift >= 64 {
		high = 1 << (shift - 64)
	}
	if high >= d {
		return 0, false
	}
	m, remainder := bits.Div64(high, low, d)
	errorHigh, errorLow := bits.Mul64(d-remainder, largest)
	return m + 1, m != math.MaxUint64 && (errorHigh < high || errorHigh == high && errorLow < low)
}

// narrowReciprocal finds a multiplier whose product with the dividend stays below limit.
func narrowReciprocal(d, largest, limit uint64) (m uint64, shift int, found bool) {
	for shift = bits.Len64(d); shift < 64; shift++ {
		if m, exact := reciprocal(d, largest, shift); exact {
			high, low := bits.Mul64(m, largest)
			return m, shift, high == 0 && low <= limit
		}
	}
	return 0, 0, false
}

// unsignedQuotient returns None for a signed dividend that may be negative.
func (o *optimiser) unsignedQuotient(x ir.Value, divisor int64, signed bool) ir.Value {
	known, d := o.fact(x).interval, uint64(divisor)
	largest := uint64(max(known.hi, 0))
	switch {
	case known.lo < 0 && signed:
		return ir.None
	case isPowerOfTwo(divisor):
		return o.withConst(ir.Shr, x, log2(divisor))
	case known.lo < 0:
		largest = math.MaxUint64
	}
	if m, shift, found := narrowReciprocal(d, largest, math.MaxUint64); found {
		return o.withConst(ir.Shr, o.withConst(ir.Mul, x, int64(m)), int64(shift))
	}
	width := bits.Len64(d)
	for shift := range width {
		if m, exact := reciprocal(d, largest, 64+shift); exact {
			return o.withConst(ir.Shr, o.withConst(ir.UMulHigh, x, int64(m)), int64(shift))
		}
	}
	// The multiplier needs 65 bits (Granlund and Montgomery, figure 4.1).
	m, _ := bits.Div64(1<<width-d, 0, d)
	high := o.withConst(ir.UMulHigh, x, int64(m+1))
	half := o.withConst(ir.Shr, o.binary(ir.Sub, x, high), 1)
	return o.withConst(ir.Shr, o.binary(ir.Add, half, high), int64(width-1))
}

func (o *optimiser) signedQuotient(x ir.Value, divisor int64) ir.Value {
	d, largest := uint64(divisor), o.fact(x).magnitude()
	if isPowerOfTwo(divisor) {
		sign := x
		if divisor > 2 {
			sign = o.withConst(ir.Sar, x, 63)
		}
		return o.withConst(ir.Sar, o.binary(ir.Add, x, o.withConst(ir.Shr, sign, 64-log2(divisor))), log2(divisor))
	}
	var floor ir.Value
	if m, shift, found := narrowReciprocal(d, largest, math.MaxInt64); found {
		floor = o.withConst(ir.Sar, o.withConst(ir.Mul, x, int64(m)), int64(shift))
	}
	for shift := 0; floor == ir.None; shift++ {
		if m, exact := reciprocal(d, largest, 64+shift); exact {
			high := o.withConst(ir.MulHigh, x, int64(m))
			if int64(m) < 0 {
				high = o.binary(ir.Add, high, x)
			}
			floor = o.withConst(ir.Sar, high, int64(shift))
		}
	}
	return o.binary(ir.Sub, floor, o.withConst(ir.Sar, x, 63))
}
