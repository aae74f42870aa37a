package ir_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/compiler/ir"
)

func TestTextRoundTrips(t *testing.T) {
	for seed := range uint64(3) {
		module, _, _ := backendtest.RandomProgram(seed)
		parsed, err := ir.Parse(module.String())
		if err == nil {
			err = parsed.Verify()
		}
		if err != nil {
			t.Fatal(err)
		}
		// The first parse may reorder predecessors.
		if again, _ := ir.Parse(parsed.String()); again.String() != parsed.String() || len(parsed.String()) != len(module.String()) {
			t.Errorf("seed %d changes when it is printed and parsed", seed)
		}
	}
}

func TestBadRoutinesAreRefused(t *testing.T) {
	for body, want := range map[string]string{
		"b0:\n%x = add %y, 1\n%y = add 1, 1\nreturn %x":                      "does not dominate",
		"b0:\nif 1 -> b1 b2\nb1:\n%x = neg 1\njump -> b2\nb2:\nreturn %x":    "does not dominate",
		"b0:\n%x = add 1, f64(1)\nreturn %x":                                 "wrong type",
		"b0:\nreturn":                                                        "wrong type or number",
		"b0:\n%x = neg 1":                                                    "terminator",
		"b0:\nif 1 -> b1\nb1:\nreturn 0":                                     "number of successors",
		"b0:\n%r = call @f\n%x = neg 1\nifraised %r -> b1 b1\nb1:\nreturn 0": "apart from its call",
		"b0:\nswitch 1 -> b1 b1 case 3 4: 1 case 4 5: 1\nb1:\nreturn 0":      "switch table",
		"b0:\njump -> b1\nb1:\n%x = neg 1\n%p = phi b0: 1\nreturn %p":        "out of place",
		"b0:\nreturn %missing":                                               "line 3: %missing is not defined",
		"b0:\n%x = add 1\nreturn %x":                                         "line 3: add takes 2 operands",
	} {
		module, err := ir.Parse("func @f()(i64) {\n" + body + "\n}")
		if err == nil {
			err = module.Verify()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q, for\n%s", err, want, body)
		}
	}
}

// reaches reports whether b can be reached from the entry without passing avoid.
func reaches(f *ir.Func, from, b, avoid ir.BlockID, seen map[ir.BlockID]bool) bool {
	if from == avoid || seen[from] {
		return false
	}
	seen[from] = true
	for _, succ := range f.Blocks[from].Succs {
		if reaches(f, succ, b, avoid, seen) {
			return true
		}
	}
	return from == b
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	var e ir.Editor
	var cfg ir.CFG
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		count := ir.BlockID(2 + random.IntN(14))
		e.Reset(0)
		for range count {
			e.NewBlock()
		}
		for b := range count {
			for range 1 + random.IntN(2) {
				e.AddEdge(b, 1+ir.BlockID(random.Int32N(int32(count)-1)))
			}
		}
		cfg.Compute(&e.Func)
		cfg.Dominators()
		for _, a := range cfg.Order {
			for _, b := range cfg.Order {
				if want := !reaches(&e.Func, 0, b, a, map[ir.BlockID]bool{}); cfg.Dominates(a, b) != want {
					t.Fatalf("seed %d: Dominates(%d, %d) is not %v", seed, a, b, want)
				}
			}
		}
	}
}

func TestBuilderPlacesOnlyLivePhis(t *testing.T) {
	module := ir.NewModule("")
	sig := &ir.Signature{Params: []ir.Slotted{{Type: ir.I64}}, Results: []ir.Slotted{{Type: ir.I64}}}
	var b ir.Builder
	b.Start(module.Add(&ir.Symbol{Name: "f", Sig: sig, Linkage: ir.Exported}), sig)
	sum, temporary, loop, exit := b.NewVar(ir.I64), b.NewVar(ir.I64), b.NewBlock(), b.NewBlock()
	b.If(b.Binary(ir.Lt, b.Int(1), b.Int(2)), loop, exit)
	b.Set(sum, b.Int(99)) // after a terminator
	b.SetBlock(loop)
	b.Set(temporary, b.Binary(ir.Mul, b.Param(0), b.Int(1)))
	b.Set(sum, b.Binary(ir.Add, b.Get(sum), b.Get(temporary)))
	b.If(b.Get(sum), loop, exit)
	b.SetBlock(exit)
	b.Return(b.Get(sum))
	const want = `
func @f(i64)(i64) exported {
b0:
  %1 = param number 0
  jump -> b1
b1:
  %3 = phi b0: 0, b1: %4
  %4 = add %3, %1
  if %4 -> b1 b2
b2:
  return %4
}

`
	if got := module.FuncString(b.Finish()); got != want {
		t.Errorf("got%s", got)
	}
}
