package main

import (
	"slices"
	"strconv"
	"strings"
)

type expr struct {
	text     string
	t        *typ
	constant bool
	eval     func(*frame) value
}

func (e expr) int(f *frame) int64  { return e.eval(f).(int64) }
func (e expr) holds(f *frame) bool { return e.int(f) != 0 }

func constant(text string, t *typ, v value) expr {
	return expr{text, t, true, func(*frame) value { return v }}
}

// derived is constant if its operands are.
func derived(text string, t *typ, eval func(*frame) value, operands ...expr) expr {
	return expr{text, t, !slices.ContainsFunc(operands, func(e expr) bool { return !e.constant }), eval}
}

func texts(all []expr) string {
	words := make([]string, len(all))
	for i, e := range all {
		words[i] = e.text
	}
	return strings.Join(words, ", ")
}

func evaluate(all []expr, f *frame) fields {
	values := make(fields, len(all))
	for i, e := range all {
		values[i] = e.eval(f)
	}
	return values
}

// applied calls a function that has no side effects.
func applied(name string, t *typ, model func(fields) value, args ...expr) expr {
	return derived(name+"("+texts(args)+")", t, func(f *frame) value { return model(evaluate(args, f)) }, args...)
}

func (g *generator) isDeep() bool { return g.chance(g.depth * 28) }

func (g *generator) cuttableExpr(build func() expr) expr {
	e, isCut := cuttable(g, build)
	switch {
	case isCut && e.t.isNumber():
		return cast(e.t, literal(1))
	case isCut && e.t == boolType:
		return constant("True", e.t, int64(1))
	case isCut && e.t == stringType:
		return constant("'abcd'", e.t, "abcd")
	}
	return e
}

// expr makes an expression of exactly the type t.
func (g *generator) expr(t *typ) expr {
	return g.cuttableExpr(func() expr {
		defer g.restore(g.scope)
		g.depth++
		deep := g.isDeep()
		if deep || g.chance(20) {
			if p, found := g.place(is(t), false); found && g.chance(85) {
				return p.load()
			}
		}
		if !deep && g.chance(30) {
			return g.indirect(t)
		}
		return g.fresh(t, deep)
	})
}

// assignable makes an expression that converts to t without a cast.
func (g *generator) assignable(t *typ) expr {
	if t.kind == integerKind && t != uint64Type {
		return narrowed(t, g.whole())
	}
	return g.expr(t)
}

func (g *generator) assignables(types []*typ) []expr {
	all := make([]expr, len(types))
	for i, t := range types {
		all[i] = g.assignable(t)
	}
	return all
}

// fresh makes a value with an operator or a constructor of its type.
func (g *generator) fresh(t *typ, simple bool) expr {
	switch t.kind {
	case integerKind:
		if simple {
			return cast(t, literal(g.number()))
		}
		return cast(t, g.whole())
	case booleanKind:
		if e, found := recall(g, g.exprs, func(e expr) bool { return e.t == t }); found {
			return e
		}
		return remember(g, &g.exprs, g.condition(simple))
	case floatKind:
		if simple {
			return g.floatLiteral(t)
		}
		return g.float(t)
	case stringKind:
		return g.text(simple)
	case setKind:
		return g.set(t, simple)
	case recordKind:
		return applied("Make"+t.name, t, func(v fields) value { return v }, g.assignables(t.members)...)
	case staticKind, dynamicKind:
		return g.array(t, simple)
	case variantKind:
		tag := g.random.IntN(len(t.alternatives))
		payload := g.assignables(t.alternatives[tag])
		e := applied(t.alternativeName(tag), t, func(v fields) value { return alternative{tag, v} }, payload...)
		e.text = strings.TrimSuffix(e.text, "()")
		return e
	case classKind, interfaceKind:
		return g.newObject(t)
	case closureKind:
		return g.closure(t)
	}
	return g.address(t)
}

func null(t *typ) expr { return constant("Same<"+t.name+">(nil)", t, t.zero()) }

func (g *generator) address(t *typ) expr {
	defer g.restore(g.scope)
	g.variables = filter(g.variables, func(v *variable) bool { return v.place().static })
	for !g.isRash() {
		if p, _ := g.place(is(t.element), true); p.static {
			return expr{text: t.name + "(@" + p.text + ")", t: t, eval: func(f *frame) value {
				at := p.prepare(f)
				f.addressing = true
				defer func() { f.addressing = false }()
				return at()
			}}
		}
	}
	return null(t)
}

// indirect gets a value from a call, a generic or a match.
func (g *generator) indirect(t *typ) expr {
	if !g.pure && g.chance(85) {
		if e, found := g.anyCall(is(t)); found {
			return e
		}
	}
	if variants := filter(g.types, ofKind(variantKind)); len(variants) > 0 && t.kind <= stringKind && g.chance(60) {
		return g.matchExpr(pick(g, variants), t)
	}
	if g.chance(50) {
		return g.fresh(t, false)
	}
	defer g.restore(g.scope)
	g.pure = g.pure || t.isAggregate()
	return applied("Pick<"+t.name+">", t, func(v fields) value { return v[2-v[0].(int64)] }, g.expr(boolType), g.expr(t), g.expr(t))
}

// arm declares the bindings of one alternative. It returns the pattern, and what binds them.
func (g *generator) arm(t *typ, tag int) (string, func(*frame, alternative)) {
	var bindings []*variable
	names := list(t.alternatives[tag], ", ", func(_ int, t *typ) string {
		v := g.newVariable("B", t)
		v.readOnly, v.fleeting = true, true
		bindings = append(bindings, v)
		return v.name
	})
	return t.alternativeName(tag) + parenthesised(names), func(f *frame, a alternative) {
		for i, v := range bindings {
			f.bind(v, clone(a.payload[i]))
		}
	}
}

// match makes the arms of a match with body, and returns the text and what chooses an arm.
func (g *generator) match(t *typ, body func() string) (string, func(*frame) int) {
	subject, saved := g.expr(t), g.scope
	text := "match " + subject.text + " of "
	var binders []func(*frame, alternative)
	for tag := range t.alternatives {
		pattern, bind := g.arm(t, tag)
		text += pattern + ": " + body() + "; "
		binders = append(binders, bind)
		g.restore(saved)
	}
	return text + "end", func(f *frame) int {
		a := subject.eval(f).(alternative)
		binders[a.tag](f, a)
		return a.tag
	}
}

func (g *generator) matchExpr(variant, t *typ) expr {
	var arms []expr
	text, choose := g.match(variant, func() string {
		arms = append(arms, g.expr(t))
		return arms[len(arms)-1].text
	})
	return expr{text: "(" + text + ")", t: t, eval: func(f *frame) value { return arms[choose(f)].eval(f) }}
}

func (g *generator) condition(simple bool) expr {
	op := g.oneOf(comparisons)
	if simple {
		return comparison(op, g.whole(), g.whole())
	}
	switch g.random.IntN(10) {
	case 0, 1:
		a, b, op := g.expr(boolType), g.expr(boolType), g.oneOf("and or")
		return derived("("+a.text+" "+op+" "+b.text+")", boolType, func(f *frame) value {
			if first := a.holds(f); first == (op == "or") {
				return truth(first)
			}
			return b.eval(f)
		}, a, b)
	case 2:
		return applied("not ", boolType, func(v fields) value { return 1 - v[0].(int64) }, g.expr(boolType))
	case 3, 4, 5:
		t := g.scalarType()
		return comparison(op, g.expr(t), g.expr(t))
	case 6, 7:
		if t := g.anyType(); t.kind == setKind {
			return infix("in", boolType, g.whole().opaque(), g.expr(t), func(n, set value) value { return truth(set.(bits).has(n.(int64))) })
		} else if t.family != nil {
			return g.typeTest(t)
		}
	}
	return comparison(op, g.whole(), literal(g.number()))
}

// measure gets an integer from a value of another kind.
func (g *generator) measure() expr {
	switch g.random.IntN(6) {
	case 0:
		return cast(int64Type, applied("Ord", int64Type, func(v fields) value { return v[0] }, g.expr(boolType)))
	case 1:
		if g.rashness > 0 {
			return g.rounding()
		}
	case 2:
		if p, found := g.place(is(stringType), false); found {
			index := g.index(p)
			return cast(int64Type, expr{text: p.text + "[" + index.text + "]", t: byteType, eval: func(f *frame) value {
				at, i := p.prepare(f), index.int(f)
				s := (*at()).(string)
				f.checkIndex(i, len(s))
				return int64(s[i])
			}})
		}
	case 3:
		if p, found := g.place(func(t *typ) bool { return t.kind == dynamicKind || t.kind == openKind }, false); found {
			return length(p.load())
		}
		return length(g.expr(stringType))
	}
	return summed(g.expr(g.anyType()))
}

func length(e expr) expr {
	return applied("Length", int64Type, func(v fields) value {
		if s, ok := v[0].(string); ok {
			return int64(len(s))
		}
		return int64(len(cellsOf(v[0])))
	}, e)
}

func summed(e expr) expr {
	return derived(e.t.sumText(e.text), int64Type, func(f *frame) value { return e.t.sum(e.eval(f)) }, e)
}

func concatenation(a, b expr) expr {
	return infix("+", a.t, a, b, func(x, y value) value {
		if a.t == stringType {
			require(len(x.(string)) < mostLength && len(y.(string)) < mostLength)
			return x.(string) + y.(string)
		}
		all := slices.Concat(x.(elements), y.(elements))
		require(len(all) < mostLength)
		return a.t.resized(all, len(all))
	})
}

func (g *generator) text(simple bool) expr {
	if simple {
		s := strings.Repeat(g.oneOf("abcd Hello wxyz0123 abce"), pick(g, []int{1, 1, 1, 2, 7}))
		if g.isRash() {
			s = s[:g.between(0, 1)]
		}
		return constant("'"+s+"'", stringType, s)
	}
	switch g.random.IntN(8) {
	case 0:
		return concatenation(g.expr(stringType), applied("IntToStr", stringType, func(v fields) value {
			return strconv.FormatInt(v[0].(int64), 10)
		}, cast(int64Type, g.whole())))
	case 1:
		return concatenation(g.expr(stringType), applied("Chr", stringType, func(v fields) value {
			return string([]byte{byte(v[0].(int64))})
		}, cast(byteType, g.whole())))
	case 2:
		return concatenation(applied("Copy", stringType, func(v fields) value {
			s := v[0].(string)
			s = s[min(int(v[1].(int64)), len(s)):]
			return s[:min(int(v[2].(int64)), len(s))]
		}, g.expr(stringType), g.masked(7), g.masked(31)), g.text(true))
	case 3, 4:
		return g.text(true)
	}
	return concatenation(g.expr(stringType), g.expr(stringType))
}

func (g *generator) set(t *typ, simple bool) expr {
	if simple || g.chance(30) {
		return applied("Make"+t.name, t, func(v fields) value {
			return bits{1<<3 | 1<<4}.with(v[0].(int64), true).with(v[1].(int64), true)
		}, g.masked(int64(t.size-1)), g.masked(int64(t.size-1)))
	}
	op := g.oneOf("+ + - *")
	return infix(op, t, g.expr(t), g.expr(t), func(x, y value) value {
		set := x.(bits)
		for i, word := range y.(bits) {
			set[i] = map[string]uint64{"+": set[i] | word, "-": set[i] &^ word, "*": set[i] & word}[op]
		}
		return set
	})
}

func (g *generator) arrayLength() expr {
	if g.isRash() {
		return g.masked(pick(g, []int64{3, 63}))
	}
	return literal(g.length)
}

func (g *generator) array(t *typ, simple bool) expr {
	if t.kind == dynamicKind && !simple && g.rashness > 0 && g.chance(20) {
		return concatenation(g.expr(t), g.expr(t))
	}
	return applied("Make"+t.name, t, func(v fields) value { return t.filled(int(v[0].(int64)), v[1]) },
		g.arrayLength(), g.assignable(t.element))
}
