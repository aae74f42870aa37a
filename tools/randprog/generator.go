package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// program is a generated program, and what the model says of it.
type program struct {
	main, unit string
	output     string
	// failsCheck says that an index or nil check fails, so that the program needs its checks.
	failsCheck bool
	// ends has, for each statement and expression in the order of their making, the number of the
	// first one that is not inside it.
	ends []int
}

// generator makes each construct twice over: as text, and as a Go function that models it.
type generator struct {
	random *rand.Rand
	// cuts has the numbers of the constructs to leave out. They change no random choice.
	cuts  map[int]bool
	ends  []int
	names int

	// rashness is the percentage of indices and references that are made with no care for their checks.
	rashness int
	// length is that of most dynamic arrays.
	length       int64
	integers     []*typ
	types        []*typ
	declarations []declaration
	inUnit       bool
	// echoing is the percentage of places, integers and conditions that repeat a recent one.
	echoing int
	places  []echo[place]
	exprs   []echo[expr]
	scope
}

// scope is what the construct being made may refer to.
type scope struct {
	routine   *routine
	variables []*variable
	routines  []*routine
	// pure forbids calls with side effects.
	pure              bool
	canBreak, canExit bool
	depth, nesting    int
}

type variable struct {
	name        string
	t           *typ
	level, slot int
	readOnly    bool
	// fleeting variables are hidden from closures.
	fleeting bool
	// A counter stays within 0..most, or within the array type that is named over.
	counts bool
	most   int64
	over   string
}

func (g *generator) chance(percent int) bool     { return g.random.IntN(100) < percent }
func (g *generator) between(least, most int) int { return least + g.random.IntN(most-least+1) }
func (g *generator) isRash() bool                { return g.chance(g.rashness) }
func pick[T any](g *generator, choices []T) T    { return choices[g.random.IntN(len(choices))] }
func (g *generator) oneOf(words string) string   { return pick(g, strings.Fields(words)) }
func (g *generator) restore(saved scope)         { g.scope = saved }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !keep(x) })
}

// cuttable numbers what build makes, and reports whether the reducer has cut it.
func cuttable[T any](g *generator, build func() T) (made T, isCut bool) {
	number := len(g.ends)
	g.ends = append(g.ends, 0)
	made = build()
	g.ends[number] = len(g.ends)
	return made, g.cuts[number]
}

func (g *generator) newVariable(prefix string, t *typ) *variable {
	v := &variable{name: g.name(prefix), t: t, level: g.routine.level, slot: len(g.routine.variables)}
	g.routine.variables = append(g.routine.variables, v)
	g.variables = append(slices.Clip(g.variables), v)
	return v
}

// generate returns the program for a seed, or nil if it would run for too long.
func generate(seed uint64, cuts map[int]bool) *program {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), cuts: cuts}
	g.routine = &routine{}
	g.rashness = pick(g, []int{0, 0, 4, 15})
	g.integers = several(g, 1, 4, func() *typ { return pick(g, integerTypes) })
	g.length = pick(g, []int64{usualLength, 5, 8, 9, 17, 33, 70})
	g.inUnit, g.echoing = g.chance(35), pick(g, []int{0, 20, 40, 60})
	g.newGlobal(g.integers[0])
	for range 2 {
		for range g.between(0, 2) {
			g.newGlobal(g.scalarType())
		}
		for range g.between(1, 2) {
			g.newType()
			for range g.between(1, 2) {
				g.newGlobal(g.types[len(g.types)-1])
			}
		}
		for range g.between(0, 2) {
			g.newRoutine()
		}
		g.inUnit = false
	}
	body := g.mainBlock()
	p := &program{ends: g.ends}
	p.main, p.unit = g.print(body.text)
	if !p.model(g.routine, body) {
		return nil
	}
	return p
}

func (g *generator) mainBlock() stmt {
	globals := g.variables
	all := []stmt{g.guarded(g.initialise(globals))}
	for _, r := range g.routines {
		all = append(all, g.guarded(g.cuttableStmt(func() stmt { return g.callStmt(r) })))
	}
	for range g.between(1, 3) {
		all = append(all, g.guarded(g.stmt()))
	}
	all = append(all, g.observeAll(globals), simple(func(f *frame) { f.writeLn(f.hash) }, "WriteLn(Hash)"))
	return block(all...)
}

func (p *program) model(main *routine, body stmt) (finished bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (tooLong{}) {
			panic(cause)
		}
	}()
	f := main.newFrame(new(machine), nil)
	body.run(f)
	p.output, p.failsCheck = f.output.String(), f.failedCheck
	return true
}

var topLevelName = regexp.MustCompile(`\b(Sum|Make)?[GRT]\d+`)

// print lays out the declarations that the main block needs.
func (g *generator) print(block string) (main, unit string) {
	needed := map[string]bool{}
	var need func(text string)
	need = func(text string) {
		for _, name := range topLevelName.FindAllString(text, -1) {
			if needed[name] {
				continue
			}
			needed[name] = true
			for _, d := range g.declarations {
				if d.name == name {
					need(d.head + d.body)
				}
			}
		}
	}
	need(block)
	var own, heads, bodies strings.Builder
	for _, d := range g.declarations {
		whole := strings.TrimSpace(d.head+"\n"+d.body) + "\n"
		switch {
		case !needed[d.name]:
		case !d.inUnit:
			own.WriteString(whole)
		default:
			heads.WriteString(d.head + "\n")
			if d.body != "" {
				bodies.WriteString(whole)
			}
		}
	}
	uses := "Support"
	if heads.Len() > 0 {
		uses += ", Parts"
		unit = fmt.Sprintf("unit Parts;\ninterface\nuses Support;\n%simplementation\n%send.\n", &heads, &bodies)
	}
	return fmt.Sprintf("program Main;\nuses %s;\n%s%s.\n", uses, &own, block), unit
}
