package main

import (
	"fmt"
)

// family is a base class, its descendants, and an interface with their one virtual method.
type family struct {
	base    *typ
	classes []*class
	params  []parameter
	result  *typ
}

type class struct {
	name   string
	parent *class
	method *routine
}

func (c *class) descendsFrom(ancestor *class) bool {
	return c != nil && (c == ancestor || c.parent.descendsFrom(ancestor))
}

const baseClass = `class(%[1]s)
  %[2]s;
  constructor Create(%[3]s); begin %[4]s end;
  procedure %[7]s; var Blank: %[5]s; begin F0 := Blank end;
  procedure Put(X: %[5]s); begin Hash := Hash + 1; F0 := X end;
  property First: %[5]s read F0 write Put;
%[6]s
end`

func (g *generator) newFamily(t *typ) {
	family := &family{base: t, params: several(g, 0, 2, g.parameter), result: g.memberType()}
	t.kind, t.members, t.family = classKind, several(g, 1, 3, g.memberType), family
	facet := &typ{name: g.name("T"), kind: interfaceKind, family: family}
	var signature string
	methods := several(g, 1, 3, func() string {
		c := &class{name: t.name}
		directive := "virtual"
		if len(family.classes) > 0 {
			c.name, c.parent, directive = g.name("T"), pick(g, family.classes), "override"
		}
		var body string
		signature, body = g.method(family, c)
		family.classes = append(family.classes, c)
		return indented("function Act" + signature + "; " + directive + ";\n" + body + ";")
	})
	g.declareType(facet, "interface function Act%s; end", signature)
	// The optimiser takes more liberties with a class that has no destructor.
	clearer := pick(g, []string{"Destroy; override", "Clear"})
	g.declareType(t, baseClass, facet.name, declared("F", t.members), declared("P", t.members), copyText("", t.members), t.members[0].name, methods[0], clearer)
	for i, c := range family.classes[1:] {
		g.declare(c.name, fmt.Sprintf("type %s = class(%s)\n%s\nend;", c.name, c.parent.name, methods[i+1]), "")
	}
	g.declareSum(t, "if X = nil then Exit; Result := 1; "+mixText("X.F", t.members))
	if g.chance(60) {
		g.newGlobal(facet)
	}
}

func (g *generator) method(family *family, c *class) (signature, body string) {
	defer g.restore(g.scope)
	r := &routine{params: family.params}
	c.method = r
	signature = g.open(r, family.result)
	// Self has a nameless type that nothing wants, so that only its fields are used.
	r.self = g.newVariable("", &typ{kind: classKind, members: family.base.members})
	r.self.name = "Self"
	g.nesting++
	var first []stmt
	if c.parent != nil && g.chance(50) {
		first = append(first, g.cuttableStmt(func() stmt {
			args := g.arguments(r.params)
			return assign(r.result.place(), expr{text: "inherited Act(" + texts(args) + ")", eval: func(f *frame) value {
				return c.parent.method.call(f, *f.cell(r.self), pass(args, f))
			}})
		}))
	}
	return signature, g.complete(g.between(0, 1), first...)
}

func (g *generator) newObject(t *typ) expr {
	if g.isRash() {
		return null(t)
	}
	base, c := t.family.base, pick(g, t.family.classes)
	e := applied(c.name+".Create", base, func(v fields) value { return &object{c, v} }, g.assignables(base.members)...)
	if t != base && g.chance(40) {
		e = g.expr(base)
	}
	if t != base || c.parent != nil {
		e.text, e.t = "Same<"+t.name+">("+e.text+")", t
	}
	return e
}

func (g *generator) callMethod(receiver expr) expr {
	family := receiver.t.family
	args := g.arguments(family.params)
	return expr{text: receiver.text + ".Act(" + texts(args) + ")", t: family.result, eval: func(f *frame) value {
		self, cells := receiver.eval(f), pass(args, f)
		f.checkAssigned(self)
		return self.(*object).class.method.call(f, self, cells)
	}}
}

func (g *generator) setProperty(p place) stmt {
	e := g.assignable(p.t.members[0])
	return simple(func(f *frame) {
		self, v := p.load().eval(f), e.eval(f)
		f.checkAssigned(self)
		f.hash++
		store(&self.(*object).fields[0], v)
	}, "%s.First := %s", p.text, e.text)
}

func (g *generator) typeTest(t *typ) expr {
	e, c := g.expr(t), pick(g, t.family.classes)
	return expr{text: "(" + e.text + " is " + c.name + ")", t: boolType, eval: func(f *frame) value {
		o, assigned := e.eval(f).(*object)
		return truth(assigned && o.class.descendsFrom(c))
	}}
}
