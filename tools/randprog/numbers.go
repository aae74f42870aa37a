package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

func literal(n int64) expr {
	text := strconv.FormatInt(n, 10)
	if n < 0 {
		text = "(" + text + ")"
	}
	return constant(text, int64Type, n)
}

// opaque hides a constant from the checker, which would refuse it as an index out of range.
func (e expr) opaque() expr {
	if e.constant {
		e.text, e.constant = "(Zero + "+e.text+")", false
	}
	return e
}

func (g *generator) number() int64 {
	switch g.random.IntN(8) {
	case 0:
		return int64(1)<<g.random.IntN(64) + int64(g.between(-1, 1))
	case 1:
		t := pick(g, integerTypes)
		return t.highest() ^ int64(g.between(-2, 1))
	case 2:
		return int64(g.random.Uint64()) >> g.random.IntN(64)
	case 3:
		return int64(g.between(-300, 300))
	}
	return int64(g.between(-2, 9))
}

// narrowed converts a number as a store into t does.
func narrowed(t *typ, e expr) expr {
	return derived(e.text, t, func(f *frame) value {
		switch v := e.eval(f).(type) {
		case float64:
			return t.round(v)
		case int64:
			switch {
			case t.kind == integerKind:
				return t.wrap(v)
			case e.t == uint64Type:
				return float64(uint64(v))
			}
			return float64(v)
		}
		panic("not a number")
	}, e)
}

func cast(t *typ, e expr) expr {
	if e.t == t && !e.constant {
		return e
	}
	e = narrowed(t, e)
	e.text = t.name + "(" + e.text + ")"
	return e
}

// whole makes an integer of any type that mixes with Int64.
func (g *generator) whole() expr {
	e, found := recall(g, g.exprs, func(e expr) bool { return e.t.kind == integerKind })
	if !found {
		if e = g.cuttableExpr(g.anyInteger); g.depth > 1 {
			remember(g, &g.exprs, e)
		}
	}
	if e.t == uint64Type {
		return cast(int64Type, e)
	}
	return e
}

func (g *generator) masked(mask int64) expr { return arithmetic("and", g.whole(), literal(mask)) }

func (g *generator) anyInteger() expr {
	defer g.restore(g.scope)
	g.depth++
	if g.isDeep() {
		if p, found := g.place(ofKind(integerKind), false); found && g.chance(75) {
			return p.load()
		}
		return literal(g.number())
	}
	switch g.random.IntN(21) {
	case 20:
		return g.quotientAndRemainder()
	case 0, 1:
		t := pick(g, integerTypes)
		return cast(t, g.whole())
	case 2, 3:
		return shift(g.oneOf("shl shr sar"), g.expr(pick(g, g.integers)), pick(g, []func() expr{g.whole, g.smallLiteral, g.smallLiteral})())
	case 4, 5:
		return arithmetic(g.oneOf("div mod %"), g.whole(), g.divisor())
	case 6:
		return arithmetic(g.oneOf("+ - * div mod xor"), g.expr(uint64Type), cast(uint64Type, g.divisor()))
	case 7:
		return g.integerFunction()
	case 8, 9:
		return g.measure()
	case 10, 11:
		return g.indirect(pick(g, g.integers))
	case 12, 13:
		return arithmetic(g.oneOf("+ - * and"), g.whole(), literal(g.number()))
	}
	return arithmetic(g.oneOf("+ + - - * and or xor"), g.whole(), g.whole())
}

func (g *generator) smallLiteral() expr {
	return literal(int64(g.between(0, pick(g, []int{7, 33, 65}))))
}

func (g *generator) divisor() expr {
	switch {
	case g.isRash():
		return g.whole().opaque()
	case g.chance(70):
		return literal(cmp.Or(g.number(), 10))
	}
	return arithmetic("or", g.whole(), literal(1))
}

func (g *generator) integerFunction() expr {
	t := pick(g, g.integers)
	e := g.expr(t)
	apply := func(format string, t *typ, model func(int64) int64) expr {
		return derived(fmt.Sprintf(format, e.text), t, func(f *frame) value { return t.wrap(model(e.int(f))) }, e)
	}
	switch choice := g.random.IntN(3); {
	case choice == 0 || t == uint64Type:
		return apply("(not %s)", t, func(n int64) int64 { return ^n })
	case choice == 1:
		return apply("(-%s)", int64Type, func(n int64) int64 { return -n })
	}
	return apply("Abs(Int64(%s))", int64Type, func(n int64) int64 { return max(n, -n) })
}

func infix(op string, t *typ, a, b expr, model func(x, y value) value) expr {
	return derived("("+a.text+" "+op+" "+b.text+")", t, func(f *frame) value {
		x := a.eval(f)
		return model(x, b.eval(f))
	}, a, b)
}

// arithmetic takes two integers, two UInt64s, or two floats.
func arithmetic(op string, a, b expr) expr {
	switch {
	case a.t.kind == floatKind:
		return floatArithmetic(op, a, b)
	case a.t == uint64Type:
		return infix(op, a.t, a, b, func(x, y value) value { return int64(compute(op, uint64(x.(int64)), uint64(y.(int64)))) })
	}
	return infix(op, int64Type, a, b, func(x, y value) value { return compute(op, x.(int64), y.(int64)) })
}

func compute[T int64 | uint64](op string, x, y T) T {
	switch op {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "and":
		return x & y
	case "or":
		return x | y
	case "xor":
		return x ^ y
	}
	if y == 0 {
		panic(exception("EDivByZero"))
	}
	if op == "div" {
		return x / y
	}
	return x % y
}

func shift(op string, a, count expr) expr {
	t := a.t
	if t.size < 32 {
		t = int32Type
	}
	return infix(op, t, a, count, func(x, y value) value {
		n, spare := y.(int64)&int64(t.size-1), 64-t.size
		switch op {
		case "shl":
			return t.wrap(x.(int64) << n)
		case "shr":
			return t.wrap(int64(uint64(x.(int64)) << spare >> spare >> n))
		}
		return t.wrap(x.(int64) << spare >> spare >> n)
	})
}

func floatArithmetic(op string, a, b expr) expr {
	t := doubleType
	if a.t == b.t {
		t = a.t
	}
	return infix(op, t, a, b, func(left, right value) value {
		x, y := left.(float64), right.(float64)
		switch op {
		case "+":
			return t.round(x + y)
		case "-":
			return t.round(x - y)
		case "*":
			return t.round(x * y)
		}
		return t.round(x / y)
	})
}

func (g *generator) floatLiteral(t *typ) expr {
	x := pick(g, []float64{0, 1, 2, 0.5, 0.1, 3, 1e10, 1e30, 1e-30, float64(g.between(1, 999)) / 8})
	return cast(t, constant(strconv.FormatFloat(x, 'e', -1, 64), doubleType, x))
}

func (g *generator) float(t *typ) expr {
	switch g.random.IntN(8) {
	case 0, 1:
		return cast(t, cast(doubleType, g.expr(pick(g, g.integers))))
	case 2:
		return cast(t, g.expr(pick(g, []*typ{singleType, doubleType})))
	case 3:
		e, name := g.expr(t), g.oneOf("- Abs Sqrt")
		model := map[string]func(float64) float64{"-": func(x float64) float64 { return -x }, "Abs": math.Abs, "Sqrt": math.Sqrt}[name]
		return cast(t, derived(fmt.Sprintf("(%s(%s))", name, e.text), t, func(f *frame) value { return t.round(model(e.eval(f).(float64))) }, e))
	}
	return cast(t, arithmetic(g.oneOf("+ - * /"), g.expr(t), g.expr(t)))
}

func (g *generator) rounding() expr {
	e, name := g.expr(pick(g, []*typ{singleType, doubleType})), g.oneOf("Trunc Round Floor Ceil")
	model := map[string]func(float64) float64{"Trunc": math.Trunc, "Round": math.RoundToEven, "Floor": math.Floor, "Ceil": math.Ceil}[name]
	return expr{text: name + "(Same(" + e.text + "))", t: int64Type, eval: func(f *frame) value {
		x := model(e.eval(f).(float64))
		if !(x >= -0x1p63 && x < 0x1p63) {
			panic(exception("ERangeError"))
		}
		return int64(x)
	}}
}

func comparison(op string, a, b expr) expr {
	return infix(op, boolType, a, b, func(x, y value) value {
		switch x := x.(type) {
		case float64:
			return compare(op, x, y.(float64))
		case string:
			return compare(op, x, y.(string))
		}
		if a.t == uint64Type {
			return compare(op, uint64(x.(int64)), uint64(y.(int64)))
		}
		return compare(op, x.(int64), y.(int64))
	})
}

func compare[T cmp.Ordered](op string, x, y T) value {
	if op == "<>" {
		return truth(x != y)
	}
	return truth(x < y && strings.Contains(op, "<") || x == y && strings.Contains(op, "=") || x > y && strings.Contains(op, ">"))
}

const comparisons = "= <> < <= > >="
