package main

import (
	"fmt"
	"slices"
	"strings"
)

type stmt struct {
	text string
	run  func(*frame) flow
}

// flow is how a statement ends, unless it raises.
type flow uint8

const (
	onward flow = iota
	broke
	continued
	exited
)

func simple(run func(*frame), format string, args ...any) stmt {
	return stmt{fmt.Sprintf(format, args...), func(f *frame) flow {
		f.step()
		run(f)
		return onward
	}}
}

func jump(text string, to flow) stmt { return stmt{text, func(*frame) flow { return to }} }

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }

func sequence(all ...stmt) stmt {
	all = filter(all, func(s stmt) bool { return s.text != "" })
	lines := make([]string, len(all))
	for i, s := range all {
		lines[i] = s.text
	}
	return stmt{strings.Join(lines, ";\n"), func(f *frame) flow {
		for _, s := range all {
			if next := s.run(f); next != onward {
				return next
			}
		}
		return onward
	}}
}

func block(all ...stmt) stmt {
	s := sequence(all...)
	s.text = "begin\n" + indented(s.text) + "\nend"
	return s
}

func (g *generator) cuttableStmt(build func() stmt) stmt {
	if s, isCut := cuttable(g, build); !isCut {
		return s
	}
	return sequence()
}

func (g *generator) stmts(least, most int) stmt { return sequence(several(g, least, most, g.stmt)...) }

func (g *generator) stmt() stmt {
	return g.cuttableStmt(func() stmt {
		defer g.restore(g.scope)
		g.nesting++
		if g.chance(75 - 22*g.nesting) {
			return pick(g, []func() stmt{
				g.ifStmt, g.ifStmt, g.caseStmt, g.whenStmt, g.matchStmt, g.tryExcept, g.tryFinally,
				g.forLoop, g.forLoop, g.whileLoop, g.forIn, g.kernel, g.kernel, g.kernel,
			})()
		}
		return pick(g, []func() stmt{
			g.assignment, g.assignment, g.assignment, g.update, g.update, g.update, g.observation, g.observation,
			g.anyCallStmt, g.anyCallStmt, g.leave, g.swap, g.twinArms,
		})()
	})
}

func assign(p place, e expr) stmt {
	return simple(func(f *frame) {
		at, v := p.prepare(f), e.eval(f)
		store(at(), v)
	}, "%s := %s", p.text, e.text)
}

// target finds something to assign to. There is always a global integer.
func (g *generator) target() place {
	p, _ := g.place(isStorable, true)
	return p
}

func (g *generator) assignment() stmt {
	p := g.target()
	return assign(p, g.assignable(p.t))
}

func (g *generator) initialise(variables []*variable) stmt {
	defer g.restore(g.scope)
	all := g.variables
	g.pure, g.depth, g.routines, g.types = true, 1, nil, nil
	var assignments []stmt
	for _, v := range variables {
		g.variables = all[:slices.Index(all, v)]
		assignments = append(assignments, g.cuttableStmt(func() stmt {
			if v.t.kind == integerKind && v.t != uint64Type {
				return assign(v.place(), narrowed(v.t, g.whole().opaque()))
			}
			return assign(v.place(), g.fresh(v.t, true))
		}))
	}
	return sequence(assignments...)
}

// update changes a variable in a way that suits its type.
func (g *generator) update() stmt {
	defer g.restore(g.scope)
	g.pure = g.pure || g.chance(60)
	p := g.target()
	switch {
	case p.t.kind == integerKind && p.t != uint64Type && g.pure && g.chance(50):
		op := g.oneOf("+ -")
		return modify(p, map[string]string{"+": "Inc", "-": "Dec"}[op], g.whole(), func(v value, n int64) value {
			return p.t.wrap(compute(op, v.(int64), n))
		})
	case p.t.isNumber():
		return assign(p, narrowed(p.t, arithmetic(g.oneOf("+ - *"), p.load(), g.expr(p.t))))
	case p.t.kind == setKind && g.pure:
		name := g.oneOf("Include Exclude")
		return modify(p, name, g.masked(int64(p.t.size-1)), func(v value, n int64) value { return v.(bits).with(n, name == "Include") })
	case p.t.kind == dynamicKind && g.pure:
		return modify(p, "SetLength", g.arrayLength(), func(v value, n int64) value { return p.t.resized(v.(elements), int(n)) })
	case p.t == stringType && g.pure && g.chance(50):
		return g.storeByte(p)
	case p.t == stringType:
		return assign(p, concatenation(p.load(), g.expr(p.t)))
	case p.t.kind == classKind && g.isRash():
		return simple(func(f *frame) { *p.locate(f) = nil }, "%s.Free()", p.text)
	case p.t.kind == classKind && g.pure:
		return g.setProperty(p)
	}
	return assign(p, g.expr(p.t))
}

// modify calls a built-in procedure that takes a variable and an integer.
func modify(p place, name string, e expr, model func(value, int64) value) stmt {
	return simple(func(f *frame) {
		at, n := p.prepare(f), e.int(f)
		cell := at()
		*cell = model(*cell, n)
	}, "%s(%s, %s)", name, p.text, e.text)
}

func (g *generator) storeByte(p place) stmt {
	index, e := g.index(p), g.expr(byteType)
	return simple(func(f *frame) {
		at, i, b := p.prepare(f), index.int(f), e.int(f)
		s := []byte((*at()).(string))
		f.checkIndex(i, len(s))
		s[i] = byte(b)
		*at() = string(s)
	}, "%s[%s] := %s", p.text, index.text, e.text)
}

func (g *generator) swap() stmt {
	a := g.target()
	b, _ := g.place(is(a.t), true)
	return simple(func(f *frame) {
		x, y := a.locate(f), b.locate(f)
		kept := clone(*x)
		store(x, clone(*y))
		store(y, kept)
	}, "Swap(%s, %s)", a.text, b.text)
}

// observe makes a value count towards the output.
func (g *generator) observe(e expr, prints bool) stmt {
	if e.t != stringType || !prints {
		e = summed(e)
	}
	if prints {
		return simple(func(f *frame) { f.writeLn(e.eval(f)) }, "WriteLn(%s)", e.text)
	}
	return simple(func(f *frame) {
		before := f.hash
		f.hash = before*31 + e.int(f)
	}, "Hash := Hash * 31 + %s", e.text)
}

func (g *generator) observation() stmt { return g.observe(g.expr(g.anyType()), g.chance(25)) }

func (g *generator) observeAll(variables []*variable) stmt {
	var all []stmt
	for _, v := range variables {
		all = append(all, g.cuttableStmt(func() stmt { return g.observe(v.place().load(), v.level == 0) }))
	}
	return sequence(all...)
}

func conditional(condition expr, then, otherwise stmt) stmt {
	text := "if " + condition.text + " then " + block(then).text
	if otherwise.text != "" {
		text += " else " + block(otherwise).text
	}
	return stmt{text, func(f *frame) flow {
		if condition.holds(f) {
			return then.run(f)
		}
		return otherwise.run(f)
	}}
}

func (g *generator) ifStmt() stmt { return conditional(g.expr(boolType), g.stmts(1, 2), g.stmts(0, 2)) }

// leave jumps or raises, on a condition.
func (g *generator) leave() stmt {
	class := g.oneOf("EFirst ESecond")
	ways := []stmt{simple(func(*frame) { panic(exception(class)) }, "raise %s.Create('why')", class)}
	if g.canBreak {
		ways = append(ways, jump("Break", broke), jump("Break", broke), jump("Continue", continued), jump("Continue", continued))
	}
	if g.canExit {
		ways = append(ways, jump("Exit", exited), jump("Exit", exited))
	}
	return conditional(comparison("=", g.masked(3), literal(int64(g.between(0, 3)))), pick(g, ways), sequence())
}

// choice makes a statement of arms, of which the first whose test passes runs.
func (g *generator) choice(head string, labels []string, choose func(*frame) int) stmt {
	var arms []stmt
	for _, label := range labels {
		arms = append(arms, block(g.stmt()))
		head += "\n" + indented(label+": "+arms[len(arms)-1].text+";")
	}
	otherwise := g.stmts(0, 1)
	if otherwise.text != "" {
		head += "\nelse\n" + indented(otherwise.text)
	}
	return stmt{head + "\nend", func(f *frame) flow {
		if arm := choose(f); arm >= 0 {
			return arms[arm].run(f)
		}
		return otherwise.run(f)
	}}
}

func (g *generator) caseStmt() stmt {
	selector, next := arithmetic("mod", g.whole(), literal(int64(g.between(3, 20)))).opaque(), int64(g.between(-3, 1))
	var ranges [][2]int64
	labels := several(g, 2, 5, func() string {
		low, high := next, next+pick(g, []int64{0, 0, 0, 2})
		ranges, next = append(ranges, [2]int64{low, high}), high+pick(g, []int64{1, 1, 1, 2, 5})
		if low == high {
			return fmt.Sprint(low)
		}
		return fmt.Sprintf("%d..%d", low, high)
	})
	return g.choice("case "+selector.text+" of", labels, func(f *frame) int {
		n := selector.int(f)
		return slices.IndexFunc(ranges, func(r [2]int64) bool { return r[0] <= n && n <= r[1] })
	})
}

func (g *generator) whenStmt() stmt {
	var guards []expr
	labels := several(g, 1, 3, func() string {
		guards = append(guards, g.expr(boolType))
		// A guard that starts with a bracket would make a call of the word when.
		return "True and " + guards[len(guards)-1].text
	})
	return g.choice("when", labels, func(f *frame) int {
		return slices.IndexFunc(guards, func(guard expr) bool { return guard.holds(f) })
	})
}

func (g *generator) matchStmt() stmt {
	variants := filter(g.types, ofKind(variantKind))
	if len(variants) == 0 {
		return g.ifStmt()
	}
	var arms []stmt
	text, choose := g.match(pick(g, variants), func() string {
		arms = append(arms, block(g.stmts(1, 2)))
		return arms[len(arms)-1].text
	})
	return stmt{text, func(f *frame) flow { return arms[choose(f)].run(f) }}
}

// handled catches a class of exception, and prints the name of what it caught.
func handled(body stmt, class exception, handler stmt, reraises bool) stmt {
	text := "Caught(E);\n" + handler.text
	if reraises {
		text += ";\nraise"
	}
	text = fmt.Sprintf("try\n%s\nexcept on E: %s do begin\n%s\nend end", indented(body.text), class, indented(text))
	return stmt{text, func(f *frame) flow {
		next, raised := attempt(body, f)
		switch {
		case raised == "":
			return next
		case class == "Exception", class == raised, class == "EFirst" && raised == "ESecond":
			f.writeLn(raised)
			if next = handler.run(f); !reraises || next != onward {
				return next
			}
		}
		panic(raised)
	}}
}

func (g *generator) guarded(body stmt) stmt {
	if body.text == "" {
		return body
	}
	return handled(body, "Exception", sequence(), false)
}

func (g *generator) tryExcept() stmt {
	class := exception(g.oneOf("Exception Exception Exception EFirst ESecond ERangeError EDivByZero"))
	return handled(g.stmts(1, 3), class, g.stmts(0, 1), g.chance(15))
}

func (g *generator) tryFinally() stmt {
	body, cleanup := g.stmts(1, 3), g.stmts(1, 1)
	return stmt{fmt.Sprintf("try\n%s\nfinally\n%s\nend", indented(body.text), indented(cleanup.text)), func(f *frame) flow {
		next, raised := attempt(body, f)
		if instead := cleanup.run(f); instead != onward {
			return instead
		}
		if raised != "" {
			panic(raised)
		}
		return next
	}}
}
