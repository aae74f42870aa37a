package backendtest

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"blaise/compiler/ir"
)

// RandomSignatures checks that routines with seeded random signatures call C, and are called by it,
// as gcc expects. Each side passes known numbers, and counts those that it gets wrong.
func RandomSignatures(t *testing.T, backend Backend, count int) {
	count *= *seedFactor
	w := &pairWriter{module: ir.NewModule("signatures")}
	w.output = w.module.Add(&ir.Symbol{Name: "faults", Kind: ir.Writable, Linkage: ir.Local, Size: int64(8 * count), Align: 8})
	w.c.WriteString("#include <stdarg.h>\n#include <stdint.h>\nstatic int64_t faults;\nint64_t take(void) { int64_t n = faults; faults = 0; return n; }\n")
	w.take = w.foreign("take", &ir.Signature{C: true, Results: []ir.Slotted{{Type: ir.I64}}})
	var tests []ir.SymID
	var prototypes []string
	for n := range count {
		start := w.c.Len()
		w.random, w.number = rand.New(rand.NewPCG(uint64(n), 1)), n
		tests, prototypes = append(tests, w.pair()), append(prototypes, w.c.String()[start:])
	}
	all := define(w.module, &w.Builder, "all", &ir.Signature{}, func() {
		for _, test := range tests {
			w.call(test)
		}
		w.Return()
	})
	AddMain(w.module, backend.Arch, all, w.output)

	folder := t.TempDir()
	source := WriteFile(t, folder, "peer.c", []byte(w.c.String()))
	Tool(t, folder, backend.Arch.Tool("cc"), "-shared", "-fPIC", "-o", "libpeer.so", source)
	faults := backend.Run(t, w.module, folder)
	if len(faults) != 8*count {
		t.Fatalf("%d bytes of output, want %d", len(faults), 8*count)
	}
	for n, prototype := range prototypes {
		if wrong := binary.LittleEndian.Uint64(faults[8*n:]); wrong != 0 {
			t.Errorf("%d values went astray in\n%s", wrong, prototype)
		}
	}
}

// pairWriter writes the two sides of each test.
type pairWriter struct {
	ir.Builder
	random
	module       *ir.Module
	c            strings.Builder
	output, take ir.SymID
	number       int
}

// sample is a parameter or result, with the number that each of its scalars holds.
type sample struct {
	ir.Slotted
	cType   string
	fields  []ir.AggregateField
	numbers []int64
}

var cIntegers = [...]string{"int64_t", "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t"}

func cScalar(field ir.AggregateField) string {
	return [...]string{ir.I64: cIntegers[field.Mem], ir.F32: "float", ir.F64: "double"}[field.Type]
}

func (w *pairWriter) printf(format string, args ...any) { fmt.Fprintf(&w.c, format, args...) }

func (w *pairWriter) foreign(name string, sig *ir.Signature) ir.SymID {
	return w.module.Add(&ir.Symbol{Name: name, Linkage: ir.Foreign, Library: "peer", Sig: sig, Traits: ir.NoRaise})
}

func (w *pairWriter) call(callee ir.SymID, args ...ir.Value) ir.Value {
	return w.Call(ir.CallInfo{Sig: w.module.Symbols[callee].Sig}, w.Addr(callee), args...)
}

func (s *sample) add(w *pairWriter, field ir.AggregateField) {
	number := field.Mem.Extend(w.Int64())
	if field.Type != ir.I64 {
		number = w.Int64N(1 << 20)
	}
	s.fields, s.numbers = append(s.fields, field), append(s.numbers, number)
}

// sample makes a scalar, which must be one that C does not promote if it is for a "...", or a struct.
func (w *pairWriter) sample(name string, variadic bool) (s sample) {
	scalar := func(t ir.Type) ir.AggregateField {
		if t == ir.I64 {
			return ir.AggregateField{Type: t, Mem: ir.Mem(w.IntN(len(cIntegers)))}
		}
		return ir.AggregateField{Type: t}
	}
	if w.IntN(3) > 0 {
		field := scalar(pick(w, ir.I64, ir.I64, ir.F32, ir.F64))
		if variadic {
			field = ir.AggregateField{Type: pick(w, ir.I64, ir.F64)}
		}
		s.add(w, field)
		s.Type, s.cType = field.Type, cScalar(field)
		return s
	}
	aggregate, types := &ir.Aggregate{Align: 1}, pick(w, []ir.Type{ir.I64}, []ir.Type{ir.F32}, []ir.Type{ir.F64}, []ir.Type{ir.I64, ir.F32, ir.F64})
	w.printf("struct %s {", name)
	for i := range 1 + w.IntN(pick(w, 2, 4, 9)) {
		field := scalar(pick(w, types...))
		size := field.Mem.Size(field.Type)
		field.Offset = (aggregate.Size + size - 1) / size * size
		aggregate.Size, aggregate.Align = field.Offset+size, max(aggregate.Align, int32(size))
		s.add(w, field)
		w.printf(" %s f%d;", cScalar(field), i)
	}
	w.printf(" };\n")
	align := int64(aggregate.Align)
	aggregate.Size, aggregate.Fields = (aggregate.Size+align-1)/align*align, s.fields
	s.Slotted, s.cType = ir.Slotted{Type: ir.I64, Aggregate: aggregate}, "struct "+name
	return s
}

func (s *sample) cValue() string {
	var numbers []string
	for _, number := range s.numbers {
		numbers = append(numbers, fmt.Sprint(number))
	}
	return fmt.Sprintf("(%s){%s}", s.cType, strings.Join(numbers, ", "))
}

func (w *pairWriter) checkInC(s *sample, name string) {
	for i, number := range s.numbers {
		if s.Aggregate == nil {
			w.printf("  faults += %s != %d;\n", name, number)
		} else {
			w.printf("  faults += %s.f%d != %d;\n", name, i, number)
		}
	}
}

func (w *pairWriter) constant(s *sample, i int) ir.Value {
	if t := s.fields[i].Type; t != ir.I64 {
		return w.Float(t, float64(s.numbers[i]))
	}
	return w.Int(s.numbers[i])
}

func (w *pairWriter) slotFor(s *sample) ir.Value {
	return w.SlotAddr(w.NewSlot(s.Aggregate.Size, s.Aggregate.Align))
}

func (w *pairWriter) value(s *sample) ir.Value {
	if s.Aggregate == nil {
		return w.constant(s, 0)
	}
	slot := w.slotFor(s)
	for i, field := range s.fields {
		w.Store(field.Mem, slot, int32(field.Offset), w.constant(s, i), ir.AliasAny)
	}
	return slot
}

func (w *pairWriter) count(faults ir.Value) {
	offset := int32(8 * w.number)
	w.Store(0, w.Addr(w.output), offset, w.Binary(ir.Add, w.Load(ir.I64, 0, w.Addr(w.output), offset, ir.AliasAny), faults), ir.AliasAny)
}

func (w *pairWriter) check(s *sample, v ir.Value) {
	for i, field := range s.fields {
		got := w.Extend(field.Mem, v)
		if s.Aggregate != nil {
			got = w.Load(field.Type, field.Mem, v, int32(field.Offset), ir.AliasAny)
		}
		w.count(w.Binary(ir.Ne, got, w.constant(s, i)))
	}
}

// pair writes one test, and returns the routine that runs it.
func (w *pairWriter) pair() ir.SymID {
	name := fmt.Sprint("peer", w.number)
	result, params := w.sample(name+"_result", false), make([]sample, 1+w.IntN(pick(w, 4, 24)))
	sig := &ir.Signature{C: true, Results: []ir.Slotted{result.Slotted}}
	fixed := len(params)
	if w.IntN(4) == 0 {
		fixed = 1 + w.IntN(len(params))
		sig.Variadic, sig.Fixed = true, fixed
	}
	var declarations, values []string
	for i := range params {
		// The last named parameter must not be promoted either.
		params[i] = w.sample(fmt.Sprint(name, "_", i), sig.Variadic && i >= fixed-1)
		sig.Params, values = append(sig.Params, params[i].Slotted), append(values, params[i].cValue())
		declarations = append(declarations, fmt.Sprint(params[i].cType, " p", i))
	}
	if sig.Variadic {
		w.printf("%s %s(%s, ...) {\n  va_list rest;\n  va_start(rest, p%d);\n", result.cType, name, strings.Join(declarations[:fixed], ", "), fixed-1)
	} else {
		w.printf("%s %s(%s) {\n", result.cType, name, strings.Join(declarations, ", "))
	}
	for i := range params {
		if i >= fixed {
			w.printf("  %s = va_arg(rest, %s);\n", declarations[i], params[i].cType)
		}
		w.checkInC(&params[i], fmt.Sprint("p", i))
	}
	w.printf("  return %s;\n}\n", result.cValue())
	w.printf("void %s_call(%s (*back)(%s)) {\n  %[2]s got = back(%[4]s);\n", name, result.cType, strings.Join(declarations, ", "), strings.Join(values, ", "))
	w.checkInC(&result, "got")
	w.printf("}\n")

	back := define(w.module, &w.Builder, name+".back", &ir.Signature{C: true, Params: sig.Params, Results: sig.Results}, func() {
		for i := range params {
			w.check(&params[i], w.Param(i))
		}
		w.Return(w.value(&result))
	})
	peer, caller := w.foreign(name, sig), w.foreign(name+"_call", &ir.Signature{C: true, Params: []ir.Slotted{{Type: ir.I64}}})
	return define(w.module, &w.Builder, name+".test", &ir.Signature{}, func() {
		var args []ir.Value
		if result.Aggregate != nil {
			args = append(args, w.slotFor(&result))
		}
		for i := range params {
			args = append(args, w.value(&params[i]))
		}
		got := w.call(peer, args...)
		if result.Aggregate != nil {
			got = args[0]
		}
		w.check(&result, got)
		w.call(caller, w.Addr(back))
		w.count(w.call(w.take))
		w.Return()
	})
}
