package opt_test

import (
	"bytes"
	"flag"
	"fmt"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

var (
	programs = flag.Int("programs", 150, "how many random programs of each kind to try")
	trace    = flag.String("passes", "", "print this routine after each pass")
)

func optimise(t *testing.T, module *ir.Module, options opt.Options) {
	t.Helper()
	options.Optimise, options.Verify = true, true
	inner := options.Trace
	options.Trace = func(pass string, f *ir.Func) {
		if inner != nil {
			inner(pass, f)
		}
		if module.Symbols[f.Sym].Name == *trace {
			fmt.Printf("\n; after %s%s", pass, module.FuncString(f))
		}
	}
	if err := opt.Run(module, options); err != nil {
		t.Fatal(err)
	}
}

type generate func(seed uint64) (module *ir.Module, routine, output ir.SymID)

func TestRandomProgramsKeepTheirMeaning(t *testing.T) {
	for name, program := range map[string]generate{"lowered": loweredProgram, "raw": backendtest.RandomProgram} {
		for seed := range uint64(*programs) {
			if name == "raw" && seed%8 != 0 {
				continue // these are larger, and less like real code
			}
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				module, routine, output := program(seed)
				module.Symbols[routine].Linkage, module.Symbols[output].Linkage = ir.Exported, ir.Exported
				want := backendtest.Interpret(module, routine, output)
				optimise(t, module, opt.Options{})
				compare(t, backendtest.Interpret(module, routine, output), want)
			})
		}
	}
}

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	for seed := range uint64(10) {
		alone, _, _ := loweredProgram(seed)
		shared, _, _ := loweredProgram(seed)
		optimise(t, alone, opt.Options{Native: true})
		optimise(t, shared, opt.Options{Native: true, Workers: 4})
		if alone.String() != shared.String() {
			t.Errorf("seed %d gives different code with four workers", seed)
		}
	}
}

func compare(t *testing.T, got, want []byte) {
	t.Helper()
	for at := 0; !bytes.Equal(got, want); at += 8 {
		if !bytes.Equal(got[at:at+8], want[at:at+8]) {
			t.Fatalf("at offset %d, got %x, want %x", at, got[at:at+8], want[at:at+8])
		}
	}
}
