package main

import (
	"fmt"
	"math"
	"strings"
)

type kind uint8

const (
	integerKind kind = iota
	booleanKind
	floatKind
	stringKind
	setKind
	recordKind
	staticKind
	dynamicKind
	openKind
	variantKind
	classKind
	interfaceKind
	closureKind
	pointerKind
)

type typ struct {
	name string
	kind kind
	// size is a number's bits, a set's members or a static array's length.
	size     int
	unsigned bool
	low      int64
	element  *typ
	// members are the fields of a record or class, or the parameters of a closure.
	members      []*typ
	alternatives [][]*typ
	family       *family
}

var (
	byteType   = &typ{name: "Byte", size: 8, unsigned: true}
	int32Type  = &typ{name: "Integer", size: 32}
	int64Type  = &typ{name: "Int64", size: 64}
	uint64Type = &typ{name: "UInt64", size: 64, unsigned: true}
	boolType   = &typ{name: "Boolean", kind: booleanKind}
	singleType = &typ{name: "Single", kind: floatKind, size: 32}
	doubleType = &typ{name: "Double", kind: floatKind, size: 64}
	stringType = &typ{name: "string", kind: stringKind}

	integerTypes = []*typ{
		{name: "Int8", size: 8}, byteType, {name: "SmallInt", size: 16}, {name: "Word", size: 16, unsigned: true},
		int32Type, int32Type, {name: "Cardinal", size: 32, unsigned: true}, int64Type, int64Type, uint64Type,
	}
)

func (t *typ) isNumber() bool { return t.kind == integerKind || t.kind == floatKind }
func (t *typ) isArray() bool  { return t.kind >= staticKind && t.kind <= openKind }

// isAggregate reports whether a const parameter may be either a copy of its argument or the argument itself.
func (t *typ) isAggregate() bool {
	return t.kind == recordKind || t.kind == staticKind || t.kind == variantKind || t.kind == setKind
}

func (t *typ) wrap(n int64) int64 {
	spare := 64 - t.size
	if t.unsigned {
		return int64(uint64(n) << spare >> spare)
	}
	return n << spare >> spare
}

func (t *typ) round(x float64) float64 {
	if t == singleType {
		return float64(float32(x))
	}
	return x
}

// highest is the largest value of an integer type.
func (t *typ) highest() int64 {
	if t.unsigned {
		return t.wrap(-1)
	}
	return math.MaxInt64 >> (64 - t.size)
}

func zeros(types []*typ) fields {
	all := make(fields, len(types))
	for i, t := range types {
		all[i] = t.zero()
	}
	return all
}

func (t *typ) zero() value {
	switch t.kind {
	case integerKind, booleanKind:
		return int64(0)
	case floatKind:
		return 0.0
	case stringKind:
		return ""
	case setKind:
		return bits{}
	case recordKind:
		return zeros(t.members)
	case staticKind:
		return fields(t.resized(nil, t.size))
	case dynamicKind:
		return elements(nil)
	case variantKind:
		return alternative{0, zeros(t.alternatives[0])}
	}
	return nil
}

func (t *typ) resized(old elements, length int) elements {
	all := make(elements, length)
	for i := range all {
		if i < len(old) {
			all[i] = clone(old[i])
		} else {
			all[i] = t.element.zero()
		}
	}
	return all
}

// cellsOf returns the elements of any array.
func cellsOf(v value) elements {
	if static, ok := v.(fields); ok {
		return elements(static)
	}
	return v.(elements)
}

func (b bits) has(n int64) bool { return n >= 0 && n < 256 && b[n/64]>>(n%64)&1 != 0 }

func (b bits) with(n int64, member bool) bits {
	if b.has(n) != member {
		b[n/64] ^= 1 << (n % 64)
	}
	return b
}

func mix(sum int64, types []*typ, values []value) int64 {
	for i, v := range values {
		sum = sum*31 + types[i%len(types)].sum(v)
	}
	return sum
}

// sum reduces a value to a number, as the text from sumText does.
func (t *typ) sum(v value) (sum int64) {
	switch v := v.(type) {
	case int64:
		return v
	case float64:
		if !math.IsNaN(v) {
			return int64(math.Float64bits(v))
		}
	case string:
		sum = int64(len(v))
		for _, b := range []byte(v) {
			sum = sum*31 + int64(b)
		}
	case bits:
		for n := range int64(t.size) {
			if v.has(n) {
				sum = sum*31 + n + 1
			}
		}
	case fields, elements:
		if t.kind == recordKind {
			return mix(0, t.members, cellsOf(v))
		}
		return mix(1, []*typ{t.element}, cellsOf(v))
	case alternative:
		return mix(int64(v.tag), t.alternatives[v.tag], v.payload)
	case *object:
		if t.kind == classKind {
			return mix(1, t.members, v.fields)
		}
		return 1
	case closure, *value:
		return 1
	}
	return sum
}

func (t *typ) sumText(of string) string {
	switch t.kind {
	case integerKind:
		return "Int64(" + of + ")"
	case booleanKind:
		return "Ord(" + of + ")"
	case floatKind:
		return "FloatSum(" + of + ")"
	case stringKind:
		return "StringSum(" + of + ")"
	case interfaceKind, closureKind, pointerKind:
		return "Ord(Assigned(" + of + "))"
	}
	return "Sum" + t.name + "(" + of + ")"
}

// list joins what format makes of each type and its number.
func list(types []*typ, separator string, format func(int, *typ) string) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = format(i, t)
	}
	return strings.Join(texts, separator)
}

func declared(prefix string, types []*typ) string {
	return list(types, "; ", func(i int, t *typ) string { return fmt.Sprintf("%s%d: %s", prefix, i, t.name) })
}

func mixText(prefix string, types []*typ) string {
	return list(types, "; ", func(i int, t *typ) string {
		return "Result := Result * 31 + " + t.sumText(fmt.Sprint(prefix, i))
	})
}

func copyText(to string, types []*typ) string {
	return list(types, "; ", func(i int, _ *typ) string { return fmt.Sprintf("%sF%d := P%[2]d", to, i) })
}

// parenthesised leaves nothing of an empty list.
func parenthesised(text string) string {
	if text == "" {
		return ""
	}
	return "(" + text + ")"
}

func (t *typ) alternativeName(tag int) string { return fmt.Sprintf("%s_%d", t.name, tag) }
