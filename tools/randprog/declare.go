package main

import (
	"fmt"
	"strings"
)

// declaration is a top-level one. Only a routine has a body.
type declaration struct {
	name, head, body string
	inUnit           bool
}

func (g *generator) declare(name, head, body string) {
	g.declarations = append(g.declarations, declaration{name, head, body, g.inUnit})
}

func (g *generator) declareType(t *typ, format string, args ...any) {
	g.declare(t.name, "type "+t.name+" = "+fmt.Sprintf(format, args...)+";", "")
	g.types = append(g.types, t)
}

// declareSum and declareMaker give a type the functions that observe and build its values.
func (g *generator) declareSum(t *typ, body string) {
	g.declare("Sum"+t.name, fmt.Sprintf("function Sum%s(const X: %[1]s): Int64;", t.name), "begin "+body+" end;")
}

func (g *generator) declareMaker(t *typ, parameters, body string) {
	g.declare("Make"+t.name, fmt.Sprintf("function Make%s(%s): %[1]s;", t.name, parameters), "begin "+body+" end;")
}

func (g *generator) scalarType() *typ {
	if g.chance(65) {
		return pick(g, g.integers)
	}
	return pick(g, []*typ{boolType, singleType, doubleType, doubleType, stringType, stringType, stringType})
}

func (g *generator) anyType() *typ {
	if len(g.types) > 0 && g.chance(45) {
		return pick(g, g.types)
	}
	return g.scalarType()
}

// memberType is an earlier type, and no closure, so that no value can refer to itself.
func (g *generator) memberType() *typ {
	for {
		if t := g.anyType(); t.kind != closureKind && (t.kind != staticKind || t.element.kind != staticKind) {
			return t
		}
	}
}

func several[T any](g *generator, least, most int, one func() T) []T {
	all := make([]T, g.between(least, most))
	for i := range all {
		all[i] = one()
	}
	return all
}

func (g *generator) newType() {
	t := &typ{name: g.name("T")}
	pick(g, []func(*typ){
		g.newArray, g.newArray, g.newArray, g.newArray, g.newRecord, g.newRecord, g.newFamily, g.newFamily,
		g.newVariant, g.newSet, g.newClosureType, g.newPointer,
	})(t)
}

func (g *generator) newArray(t *typ) {
	t.element = g.memberType()
	if g.chance(50) {
		t.element = pick(g, append([]*typ{singleType, doubleType}, g.integers...))
	}
	resize := ""
	if g.chance(60) {
		t.kind, resize = dynamicKind, "SetLength(Result, N); "
		g.declareType(t, "array of %s", t.element.name)
	} else {
		t.kind, t.size, t.low = staticKind, pick(g, []int{2, 3, 4, 8, 9}), pick(g, []int64{0, 0, 0, 1, -3})
		if t.element.isNumber() {
			t.size = pick(g, []int{3, 4, 8, 16, 17, 40, 70})
		}
		g.declareType(t, "array[%d..%d] of %s", t.low, t.low+int64(t.size)-1, t.element.name)
	}
	vary := map[kind]string{integerKind: "; X := X * 5 + 3", floatKind: "; X := X + 0.75"}[t.element.kind]
	g.declareMaker(t, "N: Integer; X: "+t.element.name,
		resize+"for var I := Low(Result) to High(Result) do begin Result[I] := X"+vary+" end")
	g.declareSum(t, "Result := 1; for var E in X do Result := Result * 31 + "+t.element.sumText("E"))
}

func (t *typ) filled(length int, x value) value {
	if t.kind == staticKind {
		length = t.size
	}
	all := make(elements, length)
	for i := range all {
		all[i] = clone(x)
		switch t.element.kind {
		case integerKind:
			x = t.element.wrap(x.(int64)*5 + 3)
		case floatKind:
			x = t.element.round(x.(float64) + 0.75)
		}
	}
	if t.kind == staticKind {
		return fields(all)
	}
	return all
}

func (g *generator) newRecord(t *typ) {
	t.kind, t.members = recordKind, several(g, 1, 4, g.memberType)
	if len(t.members) == 2 && g.chance(60) {
		g.declareType(t, "TPair<%s, %s>", t.members[0].name, t.members[1].name)
	} else {
		g.declareType(t, "%srecord %s end", pick(g, []string{"", "", "packed "}), declared("F", t.members))
	}
	g.declareMaker(t, declared("P", t.members), copyText("Result.", t.members))
	g.declareSum(t, mixText("X.F", t.members))
}

func (g *generator) newVariant(t *typ) {
	t.kind, t.alternatives = variantKind, several(g, 2, 3, func() []*typ { return several(g, 0, 2, g.memberType) })
	var text, arms strings.Builder
	for tag, payload := range t.alternatives {
		fmt.Fprintf(&text, "%s%s; ", t.alternativeName(tag), parenthesised(declared("F", payload)))
		names := list(payload, ", ", func(i int, _ *typ) string { return fmt.Sprint("B", i) })
		fmt.Fprintf(&arms, "%s%s: begin Result := %d; %s end; ", t.alternativeName(tag), parenthesised(names), tag, mixText("B", payload))
	}
	g.declareType(t, "variant %send", &text)
	g.declareSum(t, "match X of "+arms.String()+"end")
}

func (g *generator) newSet(t *typ) {
	t.kind, t.size = setKind, pick(g, []int{8, 32, 64, 128, 256})
	g.declareType(t, "set of 0..%d", t.size-1)
	g.declareMaker(t, "A, B: Byte", "Result := [A, 3..4, B]")
	g.declareSum(t, "for var E in X do Result := Result * 31 + E + 1")
}

func (g *generator) newClosureType(t *typ) {
	t.kind, t.members, t.element = closureKind, several(g, 0, 2, g.memberType), g.memberType()
	g.declareType(t, "reference to function(%s): %s", declared("P", t.members), t.element.name)
}

func (g *generator) newPointer(t *typ) {
	t.kind, t.element = pointerKind, g.memberType()
	g.newGlobal(t.element)
	g.declareType(t, "^%s", t.element.name)
}

func (g *generator) newGlobal(t *typ) {
	v := g.newVariable("G", t)
	g.declare(v.name, fmt.Sprintf("var %s: %s;", v.name, t.name), "")
}
