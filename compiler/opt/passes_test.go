package opt_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

// An expectation, such as "; loop 0: load", says how many lines of the next routine match a pattern:
// of all its lines, of its hot blocks', or of those in hot loops.
var expectation = regexp.MustCompile(`^; (all|hot|loop) (\d+): (.*)`)

func TestPasses(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ir")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			module, err := ir.Parse(string(source))
			if err != nil {
				t.Fatal(err)
			}
			optimise(t, module, opt.Options{Native: strings.Contains(path, "vector")})
			var pending [][]string
			for line := range strings.Lines(string(source)) {
				if found := expectation.FindStringSubmatch(line); found != nil {
					pending = append(pending, found)
				} else if name, isFunc := strings.CutPrefix(line, "func @"); isFunc {
					name, _, _ = strings.Cut(name, "(")
					for _, found := range pending {
						expect(t, module, name, found[1], found[2], found[3])
					}
					pending = nil
				}
			}
		})
	}
}

func expect(t *testing.T, module *ir.Module, name, scope, count, pattern string) {
	f := *module.Symbols[module.Lookup(name)].Func
	whole := module.FuncString(&f)
	var cfg ir.CFG
	cfg.Compute(&f)
	cfg.Dominators()
	cfg.FindLoops()
	f.Blocks = slices.Clone(f.Blocks)
	for b := range f.Blocks {
		if scope != "all" && f.Blocks[b].Cold || scope == "loop" && cfg.LoopOf[b] == 0 {
			f.Blocks[b].Insts = nil
		}
	}
	_, body, _ := strings.Cut(module.FuncString(&f), "{")
	if got := len(regexp.MustCompile(`(?m)^.*(?:`+pattern+`).*$`).FindAllString(body, -1)); strconv.Itoa(got) != count {
		t.Errorf("%d lines (%s) match %q, not %s, in%s", got, scope, pattern, count, whole)
	}
}

func TestUnusedSymbolsAreDropped(t *testing.T) {
	module, err := ir.Parse(`
		readonly @table local size 8 align 8 pointer 0 @kept 0
		readonly @unused local size 8 align 8 pointer 0 @dropped 0
		func @kept()() shared {
		b0:
			return
		}
		func @dropped()() shared {
		b0:
			return
		}
		func @root()(i64) {
		b0:
			return @table
		}`)
	if err != nil {
		t.Fatal(err)
	}
	var emitted []string
	done := func(_ int, id ir.SymID) error { emitted = append(emitted, module.Symbols[id].Name); return nil }
	if err := opt.Run(module, opt.Options{Done: done}); err != nil || !slices.Equal(emitted, []string{"kept", "root"}) {
		t.Errorf("emitted %v, with error %v", emitted, err)
	}
	if unused := module.Symbols[module.Lookup("unused")]; unused.Linkage != ir.Imported || unused.Pointers != nil {
		t.Errorf("unused data is left as %+v", unused)
	}
}

func TestAPanicNamesThePassAndRoutine(t *testing.T) {
	module, _ := ir.Parse("func @broken()() {\nb0:\nreturn\n}")
	module.Symbols[1].Func.Blocks[0].Succs = []ir.BlockID{7}
	err := opt.Run(module, opt.Options{Optimise: true, Workers: 2})
	if err == nil || !strings.HasPrefix(err.Error(), "internal error in lowering of broken") {
		t.Errorf("got %v", err)
	}
}
