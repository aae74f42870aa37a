package main

import (
	"fmt"
	"slices"
	"strings"
)

type routine struct {
	name   string
	level  int
	params []parameter
	// variables has the parameters, Self, Result and every local, by slot.
	variables []*variable
	self      *variable
	result    *variable
	body      stmt
}

type parameter struct {
	mode string
	t    *typ
}

func (r *routine) newFrame(m *machine, outer *frame) *frame {
	f := &frame{m, r.level, make([]*value, len(r.variables)), outer}
	for _, v := range r.variables {
		f.bind(v, v.t.zero())
	}
	return f
}

// call takes a cell for each parameter.
func (r *routine) call(outer *frame, self value, args []*value) value {
	f := r.newFrame(outer.machine, outer.at(r.level-1))
	copy(f.cells, args)
	if r.self != nil {
		f.bind(r.self, self)
	}
	f.step()
	f.depth++
	require(f.depth < mostDepth)
	r.body.run(f)
	f.depth--
	return *f.cell(r.result)
}

// open starts a routine, whose scope lasts until the caller restores its own. It returns the signature.
func (g *generator) open(r *routine, result *typ) string {
	r.level = g.routine.level + 1
	g.routine, g.pure, g.canBreak, g.canExit, g.depth = r, false, false, true, 0
	g.variables = filter(g.variables, func(v *variable) bool { return v.name != "Result" })
	var texts []string
	for _, p := range r.params {
		v := g.newVariable("P", p.t)
		v.readOnly, v.fleeting = p.mode == "const ", p.mode == "var " || p.t.kind == openKind
		texts = append(texts, p.mode+v.name+": "+p.t.name)
	}
	r.result = g.newVariable("", result)
	r.result.name, r.result.fleeting = "Result", true
	return "(" + strings.Join(texts, "; ") + "): " + result.name
}

// complete makes the locals, nested routines and statements of the open routine.
func (g *generator) complete(size int, first ...stmt) string {
	r, text := g.routine, ""
	locals := several(g, 0, size, func() *variable { return g.newVariable("L", g.anyType()) })
	for _, v := range locals {
		text += fmt.Sprintf("var %s: %s;\n", v.name, v.t.name)
	}
	start := sequence(g.initialise([]*variable{r.result}), g.initialise(locals))
	if size > 1 && g.chance(25) {
		nested, _ := cuttable(g, func() string {
			head, body := g.function(g.name("N"), size-1)
			return head + "\n" + body
		})
		text += indented(nested) + "\n"
		first = append(first, g.cuttableStmt(func() stmt { return g.callStmt(g.routines[len(g.routines)-1]) }))
	}
	r.body = block(start, sequence(first...), g.stmts(1, size+1), g.observeAll(locals), g.cuttableStmt(func() stmt {
		return assign(r.result.place(), g.assignable(r.result.t))
	}))
	return text + r.body.text
}

func (g *generator) parameter() parameter {
	p := parameter{pick(g, []string{"", "", "const ", "var "}), g.anyType()}
	if g.chance(40) {
		p.t = g.target().t
	}
	if p.t.isArray() && g.chance(40) {
		p.t = &typ{name: "array of " + p.t.element.name, kind: openKind, element: p.t.element}
		p.mode = g.oneOf("const var") + " "
	}
	// Every caller must be able to find a variable to pass.
	if (p.mode == "var " || p.t.kind == openKind) && !slices.ContainsFunc(g.variables, func(v *variable) bool {
		return v.place().static && v.t.kind != closureKind && v.t.leadsTo(p.accepts)
	}) {
		return parameter{"", g.anyType()}
	}
	return p
}

func (p parameter) accepts(t *typ) bool {
	return t == p.t || p.t.kind == openKind && t.isArray() && t.element == p.t.element
}

func (g *generator) function(name string, size int) (head, body string) {
	r, saved := &routine{name: name, params: several(g, 0, pick(g, []int{2, 3, 3, 9}), g.parameter)}, g.scope
	recurses := g.chance(15)
	if recurses {
		r.params = append([]parameter{{"const ", byteType}}, r.params...)
	}
	head = "function " + name + g.open(r, g.anyType()) + ";"
	var first []stmt
	if recurses {
		first = append(first, g.cuttableStmt(g.recursion))
	}
	body = g.complete(size, first...) + ";"
	g.restore(saved)
	g.routines = append(slices.Clip(g.routines), r)
	return head, body
}

// recursion calls the open routine again, with a smaller first argument.
func (g *generator) recursion() stmt {
	r := g.routine
	fuel := r.variables[0].place().load()
	args := append([]argument{byValue(arithmetic("div", fuel, literal(4)))}, g.arguments(r.params[1:])...)
	again := assign(r.result.place(), direct(r, args))
	if g.chance(60) {
		again = sequence(again, jump("Exit", exited))
	}
	return conditional(comparison(">", fuel, literal(0)), again, sequence())
}

func (g *generator) newRoutine() {
	name := g.name("R")
	head, body := g.function(name, g.between(1, 3))
	g.declare(name, head, body)
}

// argument is an expression whose model gives a cell.
type argument = expr

func byValue(e expr) argument {
	return expr{text: e.text, eval: func(f *frame) value {
		v := e.eval(f)
		return &v
	}}
}

func (g *generator) argument(p parameter) argument {
	switch {
	case p.t.kind == openKind:
		array, _ := g.place(p.accepts, p.mode == "var ")
		return byValue(expr{text: array.text, eval: func(f *frame) value { return cellsOf(*array.locate(f)) }})
	case p.mode == "var ":
		variable, _ := g.place(p.accepts, true)
		return expr{text: variable.text, eval: func(f *frame) value { return variable.locate(f) }}
	case p.mode == "const " && p.t.isAggregate():
		return byValue(applied("Same", p.t, func(v fields) value { return v[0] }, g.expr(p.t)))
	}
	return byValue(g.assignable(p.t))
}

func (g *generator) arguments(params []parameter) []argument {
	defer g.restore(g.scope)
	g.depth++
	args := make([]argument, len(params))
	for i, p := range params {
		args[i] = g.argument(p)
	}
	return args
}

func pass(args []argument, f *frame) []*value {
	cells := make([]*value, len(args))
	for i, arg := range args {
		cells[i] = arg.eval(f).(*value)
	}
	return cells
}

func direct(r *routine, args []argument) expr {
	return expr{text: r.name + "(" + texts(args) + ")", t: r.result.t, eval: func(f *frame) value { return r.call(f, nil, pass(args, f)) }}
}

func (g *generator) callStmt(r *routine) stmt { return g.useResult(direct(r, g.arguments(r.params))) }

func (g *generator) useResult(call expr) stmt {
	if p, found := g.place(is(call.t), true); found && g.chance(40) {
		return assign(p, call)
	}
	if g.chance(25) {
		return simple(func(f *frame) { call.eval(f) }, "%s", call.text)
	}
	return g.observe(call, false)
}

func (g *generator) anyCallStmt() stmt {
	if call, found := g.anyCall(isStorable); found {
		return g.useResult(call)
	}
	return g.assignment()
}

// anyCall calls a routine, a method or a closure whose result is of a wanted type.
func (g *generator) anyCall(wanted func(*typ) bool) (expr, bool) {
	p, found := g.place(func(t *typ) bool {
		return t.kind == closureKind && wanted(t.element) || t.family != nil && wanted(t.family.result)
	}, false)
	routines := filter(g.routines, func(r *routine) bool { return wanted(r.result.t) })
	switch {
	case len(routines) > 0 && (!found || g.chance(50)):
		r := pick(g, routines)
		return direct(r, g.arguments(r.params)), true
	case !found:
		return expr{}, false
	case p.t.family != nil:
		return g.callMethod(p.load()), true
	}
	args := g.arguments(byValues(p.t.members))
	return expr{text: p.text + "(" + texts(args) + ")", t: p.t.element, eval: func(f *frame) value {
		callee := p.load().eval(f)
		cells := pass(args, f)
		f.checkAssigned(callee)
		return callee.(closure).routine.call(callee.(closure).outer, nil, cells)
	}}, true
}

func byValues(types []*typ) []parameter {
	params := make([]parameter, len(types))
	for i, t := range types {
		params[i].t = t
	}
	return params
}

// closure makes an anonymous function. It sees no other closure, which could make a cycle.
func (g *generator) closure(t *typ) expr {
	if g.isRash() || g.nesting > 4 {
		return null(t)
	}
	defer g.restore(g.scope)
	g.variables = filter(g.variables, func(v *variable) bool { return !v.fleeting && v.t.kind != closureKind })
	g.routines = filter(g.routines, func(r *routine) bool { return r.level == 1 })
	g.nesting += 2
	r := &routine{params: byValues(t.members)}
	text := "function" + g.open(r, t.element)
	text += " " + g.complete(0)
	return expr{text: "Same<" + t.name + ">(" + text + ")", t: t, eval: func(f *frame) value { return closure{r, f} }}
}
