package main

import "fmt"

func (g *generator) newCounter(t *typ) *variable {
	v := g.newVariable("I", t)
	v.readOnly, v.fleeting = true, true
	return v
}

func (g *generator) loopBody() stmt {
	g.canBreak = true
	return block(g.stmts(1, 3))
}

// trip runs a loop's body once, and reports whether the loop is over and how.
func trip(body stmt, f *frame) (flow, bool) {
	f.step()
	next := body.run(f)
	if next == exited {
		return exited, true
	}
	return onward, next == broke
}

func counted(v *variable, from, to expr, down bool, body stmt) stmt {
	direction, step := "to", int64(1)
	if down {
		from, to, direction, step = to, from, "downto", -1
	}
	from, to = narrowed(v.t, from), narrowed(v.t, to)
	return stmt{fmt.Sprintf("for var %s: %s := %s %s %s do %s", v.name, v.t.name, from.text, direction, to.text, body.text), func(f *frame) flow {
		i, last := from.int(f), to.int(f)
		for more := i == last || (i > last) == down; more; i += step {
			f.bind(v, i)
			if next, over := trip(body, f); over {
				return next
			}
			more = i != last
		}
		return onward
	}}
}

func (g *generator) counterType() *typ {
	return pick(g, []*typ{int32Type, int32Type, int64Type, pick(g, integerTypes[:7])})
}

// bounds gives the indices of an array, now and then with one too many or some left out.
func (g *generator) bounds(p place) (from, to expr) {
	from, to = literal(p.t.low), literal(p.t.low+int64(p.t.size)-1)
	if p.t.kind != staticKind {
		to = applied("High", int64Type, func(v fields) value { return int64(len(cellsOf(v[0])) - 1) }, p.load())
	}
	if g.chance(25) {
		from = arithmetic("+", from, g.masked(3)).opaque()
	}
	if g.isRash() || g.chance(20) {
		to = arithmetic("-", to, arithmetic("-", g.masked(3), literal(int64(min(g.rashness, 1))))).opaque()
	}
	return from, to
}

func (g *generator) counterOver(p place) *variable {
	v := g.newCounter(pick(g, []*typ{int32Type, int32Type, int64Type, int64Type, integerTypes[2]}))
	v.counts, v.over = true, p.t.name
	return v
}

func (g *generator) forLoop() stmt {
	down := g.chance(25)
	if p, found := g.place((*typ).isArray, false); found && p.t.size < 20 && g.chance(40) {
		from, to := g.bounds(p)
		v := g.counterOver(p)
		return counted(v, from, to, down, g.loopBody())
	}
	t := g.counterType()
	if g.chance(15) {
		// At the end of the type's range.
		from, to := literal(t.highest()-int64(g.between(0, 5))), literal(t.highest())
		if g.chance(50) {
			from = from.opaque()
		}
		v := g.newCounter(t)
		return counted(v, from, to, down, g.loopBody())
	}
	most := pick(g, []int64{1, 3, 3, 3, 7, 15, 31})
	from, to := literal(int64(g.between(0, 1))), literal(most)
	if g.chance(60) {
		to = g.masked(most)
	}
	v := g.newCounter(t)
	v.counts, v.most = true, most
	return counted(v, from, to, down, g.loopBody())
}

// whileLoop makes a while or a repeat loop, whose counter may wrap.
func (g *generator) whileLoop() stmt {
	t, step := g.counterType(), int64(pick(g, []int{1, 1, 2, 3, 17, -1, -2}))
	start := g.masked(7)
	limit := arithmetic("+", g.masked(7), literal(step*4))
	v := g.newCounter(t)
	v.counts, v.most = step > 0, 7+step*5
	if step < 0 && t.unsigned {
		limit = literal(1)
	}
	i := v.place()
	test := comparison(map[bool]string{true: g.oneOf("< <="), false: g.oneOf("> >=")}[step > 0], i.load(), limit)
	if g.chance(25) {
		first, second := test, g.expr(boolType)
		test = expr{text: first.text + " and " + second.text, t: boolType, eval: func(f *frame) value { return truth(first.holds(f) && second.holds(f)) }}
	}
	advance := assign(i, narrowed(t, arithmetic("+", i.load(), literal(step))))
	var body stmt
	if g.chance(50) {
		body = sequence(advance, g.loopBody())
	} else {
		// Continue would skip the step.
		g.canBreak = false
		body = sequence(g.stmts(1, 3), advance)
	}
	repeats := g.chance(30)
	text := fmt.Sprintf("while %s do %s", test.text, block(body).text)
	if repeats {
		text = fmt.Sprintf("repeat\n%s\nuntil not (%s)", indented(body.text), test.text)
	}
	loop := stmt{text, func(f *frame) flow {
		for first := repeats; first || test.holds(f); first = false {
			if next, over := trip(body, f); over {
				return next
			}
		}
		return onward
	}}
	return block(introduce(v, narrowed(t, start)), loop)
}

func introduce(v *variable, e expr) stmt {
	return simple(func(f *frame) { f.bind(v, e.eval(f)) }, "var %s: %s := %s", v.name, v.t.name, e.text)
}

func (g *generator) forIn() stmt {
	p, found := g.place((*typ).isArray, false)
	if !found {
		return g.forLoop()
	}
	v := g.newCounter(p.t.element)
	body := g.loopBody()
	return stmt{fmt.Sprintf("for var %s in %s do %s", v.name, p.text, body.text), func(f *frame) flow {
		cells := cellsOf(*p.locate(f))
		for i := range cells {
			f.bind(v, clone(cells[i]))
			if next, over := trip(body, f); over {
				return next
			}
		}
		return onward
	}}
}

func isNumbers(t *typ) bool { return t.isArray() && t.element.isNumber() }

// kernel makes a tight loop over arrays of numbers, such as the vectoriser takes.
func (g *generator) kernel() stmt {
	g.pure, g.depth = true, 2
	array, found := g.place(isNumbers, false)
	if !found {
		return g.forLoop()
	}
	from, to := g.bounds(array)
	k := kernel{generator: g, array: array, t: array.t.element}
	if k.shifts = g.chance(30); k.shifts {
		from, to = arithmetic("+", from, literal(1)), arithmetic("-", to, literal(1))
	}
	sumType := pick(g, []*typ{k.t, k.t, int32Type, int64Type})
	if k.t.kind == floatKind || k.t == uint64Type {
		sumType = k.t
	}
	start, sum := g.expr(sumType), g.newVariable("S", sumType)
	sum.fleeting = true
	k.sum = sum.place()
	if p, found := g.place(is(sumType), true); found && g.chance(30) {
		k.sum = p
	}
	counter := g.counterOver(array)
	k.counter = counter.place().load()
	body := block(several(g, 1, 2, func() stmt { return g.cuttableStmt(k.step) })...)
	loop := counted(counter, from, to, g.chance(10), body)
	return block(introduce(sum, start), loop, g.observe(sum.place().load(), false))
}

type kernel struct {
	*generator
	array, sum place
	t          *typ
	counter    expr
	// shifts allows the neighbours of the current element.
	shifts bool
}

func (k *kernel) cell(writable bool) (place, bool) {
	array, found := k.place(is(k.array.t), writable)
	if k.shifts && k.chance(50) {
		return array.element(arithmetic(k.oneOf("+ -"), k.counter, literal(1))), found
	}
	return array.element(k.counter), found
}

func (k *kernel) lane(depth int) expr {
	return k.cuttableExpr(func() expr {
		switch choice := k.random.IntN(10); {
		case choice < 5 && depth > 0 && k.t.kind == floatKind:
			return arithmetic(k.oneOf("+ - * /"), k.lane(depth-1), k.lane(depth-1))
		case choice < 4 && depth > 0:
			return arithmetic(k.oneOf("+ + - * and or xor"), k.lane(depth-1), k.lane(depth-1))
		case choice < 5 && depth > 0:
			return shift(k.oneOf("shl shr sar"), cast(k.t, k.lane(depth-1)), k.smallLiteral())
		case choice == 6:
			return k.expr(k.t)
		case choice == 7 && k.t.kind == integerKind && k.chance(40):
			return cast(k.t, k.counter)
		}
		cell, _ := k.cell(false)
		return cell.load()
	})
}

func (k *kernel) step() stmt {
	sum, test := k.sum.load(), k.oneOf(comparisons)
	switch k.random.IntN(8) {
	case 0, 1:
		op := "+"
		if k.t.kind == integerKind {
			op = k.oneOf("+ + - xor")
		}
		return assign(k.sum, narrowed(sum.t, arithmetic(op, sum, k.lane(2))))
	case 2:
		lane := k.lane(k.between(0, 1))
		return conditional(comparison(test, lane, sum), assign(k.sum, narrowed(sum.t, lane)), sequence())
	case 3:
		amount := pick(k.generator, []expr{cast(sum.t, literal(1)), k.lane(0)})
		return conditional(comparison(test, k.lane(1), k.lane(0)), assign(k.sum, narrowed(sum.t, arithmetic("+", sum, amount))), sequence())
	}
	if !k.array.readOnly {
		cell, _ := k.cell(true)
		return assign(cell, narrowed(k.t, k.lane(2)))
	}
	return k.observe(k.lane(1), false)
}
