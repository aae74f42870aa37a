package main

import (
	"fmt"
	"strings"
)

// value is what the model computes with: an int64 (integers and Booleans), a float64, a string, a
// *value (pointers), or one of the types below.
type value any

type (
	// fields is a record or a static array, which assignment copies.
	fields []value
	// elements is a dynamic or an open array, which assignment shares.
	elements []value
	bits     [4]uint64
	object   struct {
		class  *class
		fields fields
	}
	closure struct {
		routine *routine
		outer   *frame
	}
	alternative struct {
		tag     int
		payload fields
	}
)

func clone(v value) value {
	from, copied := v.(fields)
	if !copied {
		return v
	}
	to := make(fields, len(from))
	for i := range from {
		to[i] = clone(from[i])
	}
	return to
}

// store keeps the cells of an aggregate, since pointers and var parameters may refer to them.
func store(cell *value, v value) {
	from, isAggregate := v.(fields)
	if !isAggregate {
		*cell = v
		return
	}
	for i := range from {
		store(&(*cell).(fields)[i], from[i])
	}
}

func truth(b bool) value {
	if b {
		return int64(1)
	}
	return int64(0)
}

// machine is the state of one run of the model.
type machine struct {
	output       strings.Builder
	steps, depth int
	hash         int64
	failedCheck  bool
	// addressing is set while @ finds its operand, which may lie just past the end of an array.
	addressing bool
}

const (
	mostSteps  = 20000
	mostDepth  = 40
	mostLength = 2000
)

// frame holds the variables of one call.
type frame struct {
	*machine
	level int
	cells []*value
	outer *frame
}

func (f *frame) at(level int) *frame {
	for f.level > level {
		f = f.outer
	}
	return f
}

func (f *frame) cell(v *variable) *value { return f.at(v.level).cells[v.slot] }

func (f *frame) bind(v *variable, to value) { f.cells[v.slot] = &to }

// The model panics with an exception's class, or with tooLong to give the program up.
type (
	exception string
	tooLong   struct{}
)

func require(affordable bool) {
	if !affordable {
		panic(tooLong{})
	}
}

func (m *machine) step() {
	m.steps++
	require(m.steps < mostSteps)
}

// check models one of the checks that --no-checks removes.
func (m *machine) check(passes bool, class exception) {
	if !passes {
		m.failedCheck = true
		panic(class)
	}
}

func (m *machine) checkIndex(i int64, length int) {
	require(!m.addressing || i != int64(length))
	m.check(i >= 0 && i < int64(length), "ERangeError")
}

func (m *machine) checkAssigned(v value) { m.check(v != nil, "EAccessViolation") }

func (m *machine) writeLn(v value) { fmt.Fprintln(&m.output, v) }

// attempt runs a statement, and returns the exception that left it, if any.
func attempt(s stmt, f *frame) (next flow, raised exception) {
	depth := f.depth
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exception:
			raised, f.depth = cause, depth
		default:
			panic(cause)
		}
	}()
	return s.run(f), ""
}
