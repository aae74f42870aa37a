package tests

import (
	"math"
	"math/big"
)

// precise is a number with far more bits than a float64, as a reference for the mathematical functions.
type precise struct{ *big.Float }

const (
	precision = 256
	// piPrecision is enough to reduce the largest float64 by multiples of Pi.
	piPrecision = 1400
)

func exactly(x float64) precise { return precise{big.NewFloat(x).SetPrec(precision)} }

func (x precise) add(y precise) precise { return precise{new(big.Float).Add(x.Float, y.Float)} }
func (x precise) sub(y precise) precise { return precise{new(big.Float).Sub(x.Float, y.Float)} }
func (x precise) mul(y precise) precise { return precise{new(big.Float).Mul(x.Float, y.Float)} }
func (x precise) div(y precise) precise { return precise{new(big.Float).Quo(x.Float, y.Float)} }
func (x precise) neg() precise          { return precise{new(big.Float).Neg(x.Float)} }

func (x precise) rounded() float64 {
	f, _ := x.Float64()
	return f
}

// series sums terms from first on, where term n is the one before times ratio(n).
func series(first precise, ratio func(n float64) precise) precise {
	sum, term := first, first
	for n := 1.0; term.Sign() != 0 && sum.MantExp(nil)-term.MantExp(nil) < int(first.Prec()); n++ {
		term = term.mul(ratio(n))
		sum = sum.add(term)
	}
	return sum
}

var halfPi = func() precise {
	one := precise{big.NewFloat(1).SetPrec(piPrecision)}
	return series(one, func(n float64) precise { return one.mul(exactly(n)).div(exactly(2*n + 1)) })
}()

func (x precise) exp() precise {
	if math.Abs(x.rounded()) > 1 {
		root := x.div(exactly(2)).exp()
		return root.mul(root)
	}
	return series(exactly(1), func(n float64) precise { return x.div(exactly(n)) })
}

func (x precise) sinh() precise { return x.exp().sub(x.neg().exp()).div(exactly(2)) }
func (x precise) cosh() precise { return x.exp().add(x.neg().exp()).div(exactly(2)) }

// ln improves Go's answer by a step of Halley's method, which triples its bits.
func (x precise) ln() precise {
	guess := exactly(math.Log(x.rounded()))
	back := guess.exp()
	return guess.add(exactly(2).mul(x.sub(back)).div(x.add(back)))
}

func power(x, y precise) precise {
	if x.Sign() > 0 {
		return x.ln().mul(y).exp()
	}
	return power(x.neg(), y).mul(exactly(math.Pow(-1, y.rounded())))
}

func (x precise) sin() precise {
	turn := halfPi.mul(exactly(4))
	turns, _ := x.div(turn).Int(nil)
	rest := x.sub(turn.mul(precise{new(big.Float).SetInt(turns)}))
	rest.SetPrec(precision)
	square := rest.mul(rest)
	return series(rest, func(n float64) precise { return square.div(exactly(-2 * n * (2*n + 1))) })
}

func (x precise) cos() precise { return x.add(halfPi).sin() }

func (x precise) otherSide() precise {
	return precise{new(big.Float).Sqrt(exactly(1).sub(x.mul(x)).Float)}
}

// angle improves Go's arc tangent by the slope that remains after turning the point back by it.
func angle(y, x precise) precise {
	guess := exactly(math.Copysign(math.Atan2(y.rounded(), x.rounded()), y.rounded()))
	sin, cos := guess.sin(), guess.cos()
	return guess.add(y.mul(cos).sub(x.mul(sin)).div(x.mul(cos).add(y.mul(sin))))
}
