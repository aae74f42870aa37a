package opt

import (
	"math"
	"math/bits"

	"blaise/compiler/ir"
)

// interval bounds a signed 64-bit value.
type interval struct {
	lo, hi int64
	// nonZero may be set even though the bounds include zero, as for a pointer.
	nonZero bool
}

var (
	anyInt  = interval{lo: math.MinInt64, hi: math.MaxInt64}
	noInt   = interval{lo: math.MaxInt64, hi: math.MinInt64, nonZero: true}
	boolean = interval{lo: 0, hi: 1}
	// anyLength is bounded by the address space.
	anyLength    = interval{lo: 0, hi: 1 << 48}
	validAddress = interval{lo: 1, hi: 1 << 57}
)

func exactly(n int64) interval { return interval{lo: n, hi: n} }

func intervalOf(mem ir.Mem) interval {
	switch size := 8 * mem.Size(ir.I64); {
	case mem == ir.MemFull:
		return anyInt
	case mem.IsSigned():
		return interval{lo: -1 << (size - 1), hi: 1<<(size-1) - 1}
	default:
		return interval{lo: 0, hi: 1<<size - 1}
	}
}

func (a interval) excludesZero() bool     { return a.nonZero || a.lo > 0 || a.hi < 0 }
func (a interval) within(b interval) bool { return a.lo >= b.lo && a.hi <= b.hi }

func (a interval) union(b interval) interval {
	return interval{min(a.lo, b.lo), max(a.hi, b.hi), a.excludesZero() && b.excludesZero()}
}

// intersect keeps a if nothing would be left, which happens only in code that never runs.
func (a interval) intersect(b interval) interval {
	c := interval{max(a.lo, b.lo), min(a.hi, b.hi), a.nonZero || b.nonZero}
	if c.nonZero && c.lo == 0 {
		c.lo = 1
	} else if c.nonZero && c.hi == 0 {
		c.hi = -1
	}
	if c.lo > c.hi {
		return a
	}
	return c
}

func checkedAdd(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

func saturatingAdd(a, b int64) int64 {
	if sum, ok := checkedAdd(a, b); ok {
		return sum
	} else if b > 0 {
		return math.MaxInt64
	}
	return math.MinInt64
}

// plus also reports that no sum wraps.
func (a interval) plus(b interval) (interval, bool) {
	lo, loOK := checkedAdd(a.lo, b.lo)
	hi, hiOK := checkedAdd(a.hi, b.hi)
	if !loOK || !hiOK {
		return anyInt, false
	}
	return interval{lo: lo, hi: hi}, true
}

func (a interval) minus(b interval) (interval, bool) {
	if b.lo == math.MinInt64 {
		return anyInt, false
	}
	return a.plus(interval{lo: -b.hi, hi: -b.lo})
}

// magnitude is the greatest absolute value.
func (a interval) magnitude() uint64 { return max(uint64(max(a.hi, 0)), -uint64(min(a.lo, 0))) }

func (a interval) times(b interval) interval {
	if high, low := bits.Mul64(a.magnitude(), b.magnitude()); high != 0 || low > math.MaxInt64 {
		return anyInt
	}
	p, q, r, s := a.lo*b.lo, a.lo*b.hi, a.hi*b.lo, a.hi*b.hi
	return interval{lo: min(p, q, r, s), hi: max(p, q, r, s)}
}

// combine bounds the result of a binary op other than Add and Sub.
func combine(op ir.Op, a, b interval) interval {
	isShift := b.lo == b.hi && b.lo > 0 && b.lo < 64
	switch {
	case op == ir.Mul:
		return a.times(b)
	case op == ir.Shl && b.lo >= 0 && b.hi < 63:
		return a.times(interval{lo: 1 << b.lo, hi: 1 << b.hi})
	case op == ir.Sar && isShift, op == ir.Shr && isShift && a.lo >= 0:
		return interval{lo: a.lo >> b.lo, hi: a.hi >> b.lo}
	case op == ir.Shr && isShift:
		return interval{hi: math.MaxInt64 >> (b.lo - 1)}
	case op == ir.Sar, op == ir.Shr && a.lo >= 0:
		return interval{lo: min(a.lo, 0), hi: max(a.hi, 0)}
	case op == ir.And && a.lo >= 0 && b.lo >= 0:
		return interval{hi: min(a.hi, b.hi)}
	case op == ir.And && a.lo >= 0:
		return interval{hi: a.hi}
	case op == ir.And && b.lo >= 0:
		return interval{hi: b.hi}
	case op == ir.And, op == ir.Or, op == ir.Xor:
		ones := int64(1)<<bits.Len64(uint64(max(a.hi, ^a.lo, b.hi, ^b.lo))) - 1
		if a.lo >= 0 && b.lo >= 0 {
			return interval{hi: ones}
		}
		return interval{lo: ^ones, hi: ones}
	case (op == ir.Div || op == ir.UDiv && a.lo >= 0) && b.lo > 0:
		return interval{lo: min(a.lo/b.lo, a.lo/b.hi), hi: max(a.hi/b.lo, a.hi/b.hi)}
	case op == ir.UDiv && a.lo >= 0:
		return interval{hi: a.hi}
	case op == ir.Div && a.lo > math.MinInt64:
		return interval{lo: -int64(a.magnitude()), hi: int64(a.magnitude())}
	case op == ir.Rem, op == ir.URem && a.lo >= 0 && b.lo >= 0:
		limit := int64(max(b.magnitude(), 1) - 1)
		return interval{lo: max(min(a.lo, 0), -limit), hi: min(max(a.hi, 0), limit)}
	case op == ir.URem && b.lo >= 0:
		return interval{hi: max(b.hi, 1) - 1}
	}
	return anyInt
}
