package opt_test

import (
	"fmt"
	"strings"
	"testing"

	"blaise/codegen/arm64"
	"blaise/codegen/backendtest"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/codegen/x86"
	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

var nativeBackends = []backendtest.Backend{
	backendtest.Native(obj.X86, x86.Target, native.Options{}),
	backendtest.Native(obj.ARM64, arm64.Target, native.Options{}),
}

// The interpreter has no vectors, so these programs run on the real back ends.
func TestVectorLoopsKeepTheirMeaning(t *testing.T) {
	for _, backend := range nativeBackends {
		vectorised := 0
		for seed := range uint64(*programs / 10) {
			t.Run(fmt.Sprint(backend.Arch, "-", seed), func(t *testing.T) {
				module, routine, output := generateProgram(seed, 40, (*generator).kernel)
				want := backendtest.Interpret(module, routine, output)
				backendtest.AddMain(module, backend.Arch, routine, output)
				optimise(t, module, opt.Options{Native: true})
				vectorised += strings.Count(module.String(), "load.i32x4")
				got := backend.Run(t, module, t.TempDir())
				clear(got[arraysAt:storageAt])
				clear(want[arraysAt:storageAt])
				compare(t, got, want)
			})
		}
		if vectorised == 0 {
			t.Error("no loop was vectorised")
		}
	}
}

// kernel writes a routine of one loop over arrays of one kind.
func (g *generator) kernel(id ir.SymID) {
	g.routines = append(g.routines, id)
	kind := g.IntN(len(elementKinds))
	e := elementKinds[kind]
	i, total := g.NewVar(ir.I64), variable{g.NewVar(ir.I64), pick(g, ir.MemI32, ir.MemFull, e.mem)}
	g.handler = g.NewColdBlock()
	body, again, exit := g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.assign(total, g.Param(1))
	g.Set(i, g.number(2))
	limit := g.Offset(g.Length(g.array(kind)), -g.Int64N(4)-2)
	g.If(g.Binary(ir.Le, g.Get(i), limit), body, exit)
	g.SetBlock(body)

	at := func() place { return g.elementAt(kind, g.Offset(g.Get(i), pick[int64](g, 0, 0, 0, 0, 0, 1, -1, -2))) }
	var value func(depth int) ir.Value
	value = func(depth int) ir.Value {
		switch {
		case depth == 0 && e.typ.IsFloat():
			return pick(g, g.load(at()), g.Float(e.typ, 0.75), g.Convert(ir.IntToFloat, e.typ, g.Param(0)))
		case depth == 0:
			return pick(g, g.load(at()), g.load(at()), g.constant(), g.Get(i), g.Extend(e.mem, g.Param(1)))
		case e.typ.IsFloat():
			return g.Binary(pick(g, ir.Add, ir.Sub, ir.Mul), value(depth-1), g.Binary(ir.Div, value(0), g.Float(e.typ, 3)))
		}
		a, b := value(depth-1), value(0)
		test := g.Binary(pick(g, ir.Eq, ir.Ne, ir.Lt, ir.Le, ir.ULt), a, b)
		return pick(g, g.Binary(pick(g, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor), a, b), test, g.Select(test, b, value(0)),
			g.Binary(pick(g, ir.Shl, ir.Shr, ir.Sar), a, g.number(1+g.Int64N(9))), g.Unary(pick(g, ir.Neg, ir.Not), a),
			g.Extend(pick(g, ir.MemI8, ir.MemU8, ir.MemU16, ir.MemI32), a))
	}
	for range 1 + g.IntN(2) {
		v, sum := value(g.IntN(3)), g.Get(total.Var)
		switch choice := g.IntN(6); {
		case choice < 3 || e.typ.IsFloat():
			g.store(at(), v)
		case choice == 3 && g.IntN(3) == 0:
			to := at()
			g.when(g.Binary(ir.Lt, value(0), value(0)), func() { g.store(to, v) }, func() { g.store(to, g.constant()) })
		case choice == 3:
			g.assign(total, g.Binary(pick(g, ir.Add, ir.Add, ir.Xor), sum, v))
		case choice == 4:
			g.when(g.Binary(pick(g, ir.Eq, ir.Lt), value(0), value(0)), func() { g.assign(total, g.Binary(ir.Add, sum, pick(g, v, g.number(1)))) }, func() {})
		default:
			g.when(pick(g, g.Binary(ir.Lt, sum, v), g.Binary(ir.Le, v, sum)), func() { g.assign(total, v) }, func() {})
		}
	}
	g.If(g.Binary(ir.Lt, g.Get(i), limit), again, exit)
	g.SetBlock(again)
	g.Set(i, g.Offset(g.Get(i), 1))
	g.Jump(body)
	g.SetBlock(exit)
	g.Return(g.Get(total.Var))
	g.SetBlock(g.handler)
	g.Unwind()
}
