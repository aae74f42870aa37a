package x86

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/native"
	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

func benchmark(b *testing.B, module *ir.Module) {
	if err := opt.Run(module, opt.Options{}); err != nil {
		b.Fatal(err)
	}
	compiler, insts := native.NewCompiler(Target, native.Options{}), 0
	for b.Loop() {
		for id, sym := range module.Symbols {
			if sym.Func != nil {
				if _, err := compiler.Compile(module, ir.SymID(id)); err != nil {
					b.Fatal(err)
				}
				insts += len(sym.Func.Insts)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(insts), "ns/inst")
}

func BenchmarkRandomRoutines(b *testing.B) {
	module, _, _ := backendtest.RandomProgram(1)
	benchmark(b, module)
}

// BenchmarkLongRoutine should take the same time for each instruction at both lengths.
func BenchmarkLongRoutine(b *testing.B) {
	for _, variables := range []int{10, 200} {
		for _, statements := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(statements, "x", variables), func(b *testing.B) { benchmark(b, longRoutine(statements, variables)) })
		}
	}
}

// longRoutine has assignments, conditional ones, loops, calls, and checks that share a cleanup.
func longRoutine(statements, variables int) *ir.Module {
	module, random := ir.NewModule("long"), rand.New(rand.NewPCG(1, 1))
	sym := &ir.Symbol{Name: "long", Linkage: ir.Exported, Sig: &ir.Signature{Params: []ir.Slotted{{Type: ir.I64}}}}
	var b ir.Builder
	b.Start(module.Add(sym), sym.Sig)
	vars := make([]ir.Var, variables)
	for i := range vars {
		vars[i] = b.NewVar(ir.I64)
		b.Set(vars[i], b.Load(ir.I64, 0, b.Param(0), int32(8*i), ir.AliasAny))
	}
	variable := func() ir.Var { return vars[random.IntN(variables)] }
	call := func() { b.Call(ir.CallInfo{Sig: sym.Sig}, b.Addr(b.Sym), b.Get(variable())) }
	cleanup := b.NewColdBlock()
	for n := range statements {
		assign := func() { b.Set(variable(), b.Binary(ir.Add, b.Get(variable()), b.Get(variable()))) }
		test := b.Binary(ir.Lt, b.Get(variable()), b.Int(int64(n)))
		switch inner, next := b.NewBlock(), b.NewBlock(); n % 8 {
		case 0:
			b.If(test, inner, next)
			b.SetBlock(inner)
			assign()
			b.Jump(next)
			b.SetBlock(next)
		case 2:
			b.Jump(inner)
			b.SetBlock(inner)
			assign()
			b.If(test, inner, next)
			b.SetBlock(next)
		case 4:
			b.If(test, inner, next)
			b.SetBlock(inner)
			b.Blocks[inner].Cold = true
			call()
			b.Jump(cleanup)
			b.SetBlock(next)
		case 6:
			call()
		default:
			assign()
		}
	}
	b.Jump(cleanup)
	b.SetBlock(cleanup)
	b.Release(b.Param(0), b.Sym, 0)
	b.Return()
	sym.Func = b.Finish()
	return module
}
