package main

import "slices"

// Real code names the same places and values again and again, and most optimisations feed on that.
// Independent random choices would seldom repeat anything, so the generator echoes recent ones.

// echo is something made earlier, with the scope that it needs.
type echo[T any] struct {
	made  T
	scope scope
}

const mostEchoes = 12

func remember[T any](g *generator, echoes *[]echo[T], made T) T {
	*echoes = append((*echoes)[max(0, len(*echoes)-mostEchoes):], echo[T]{made, g.scope})
	return made
}

// recall now and then returns something remembered that suits, and is still in scope.
func recall[T any](g *generator, echoes []echo[T], suits func(T) bool) (made T, found bool) {
	usable := filter(echoes, func(e echo[T]) bool {
		earlier := e.scope.variables
		return e.scope.routine == g.routine && (e.scope.pure || !g.pure) && suits(e.made) &&
			slices.Equal(earlier, g.variables[:min(len(earlier), len(g.variables))])
	})
	if len(usable) == 0 || !g.chance(g.echoing) {
		return made, false
	}
	return pick(g, usable).made, true
}

// twinArms makes a short if statement whose arms both store to one place.
func (g *generator) twinArms() stmt {
	g.pure, g.depth, g.nesting = true, 2, 4
	p, _ := g.place(ofKind(integerKind), true)
	arm := func() stmt { return sequence(g.stmts(0, g.between(0, 1)), assign(p, g.assignable(p.t)), g.stmts(0, 1)) }
	return conditional(g.expr(boolType), arm(), arm())
}

// quotientAndRemainder uses both halves of one division.
func (g *generator) quotientAndRemainder() expr {
	g.pure = true
	x, y := g.whole(), g.divisor()
	halves := []expr{arithmetic("div", x, y), arithmetic("mod", x, y)}
	first := g.random.IntN(2)
	return arithmetic(g.oneOf("+ - xor"), halves[first], halves[1-first])
}
