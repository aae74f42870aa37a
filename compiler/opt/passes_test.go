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

// A claim, such as "; fires: rotate, hoist" or "; spares: hoist", names passes that must change the next
// routine, or that must see it and leave it alone.
var claim = regexp.MustCompile(`^; (fires|spares): (.*)`)

// outcome is what one pass did to one routine.
type outcome struct{ routine, pass string }

func TestPasses(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ir")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := read(t, path)
			module, err := ir.Parse(source)
			if err != nil {
				t.Fatal(err)
			}
			changed := map[outcome]bool{}
			optimise(t, module, opt.Options{Native: strings.Contains(path, "vector"), Trace: noteChanges(module, changed)})
			name := ""
			for _, line := range slices.Backward(strings.Split(source, "\n")) {
				if heading, isFunc := strings.CutPrefix(line, "func @"); isFunc {
					name, _, _ = strings.Cut(heading, "(")
				} else if found := expectation.FindStringSubmatch(line); found != nil {
					expect(t, module, name, found[1], found[2], found[3])
				} else if found := claim.FindStringSubmatch(line); found != nil {
					for pass := range strings.SplitSeq(found[2], ", ") {
						if fired, ran := changed[outcome{name, pass}]; !ran || fired != (found[1] == "fires") {
							t.Errorf("%s %s %s: it ran is %v, and it changed the routine is %v", pass, found[1], name, ran, fired)
						}
					}
				}
			}
		})
	}
}

func TestEveryPassHasAHitAndANearMiss(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ir")
	claimed := map[string][]string{}
	for _, path := range paths {
		for line := range strings.Lines(read(t, path)) {
			if found := claim.FindStringSubmatch(line); found != nil {
				claimed[found[1]] = append(claimed[found[1]], strings.Split(found[2], ", ")...)
			}
		}
	}
	// These change no code, but decide which passes follow, or what callers know.
	analyses := []string{"recursion", "settle", "summarise", "summarise again"}
	for _, pass := range opt.PassNames() {
		for _, verb := range []string{"fires", "spares"} {
			if !slices.Contains(claimed[verb], pass) && !slices.Contains(analyses, pass) {
				t.Errorf("no routine in testdata has \"; %s: %s\"", verb, pass)
			}
		}
	}
}

func read(t *testing.T, path string) string {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

// noteChanges returns a trace that records, for each pass that runs, whether it ever changed the routine.
func noteChanges(module *ir.Module, changed map[outcome]bool) func(string, *ir.Func) {
	before := map[ir.SymID]string{}
	return func(pass string, f *ir.Func) {
		key, after := outcome{module.Symbols[f.Sym].Name, pass}, module.FuncString(f)
		changed[key], before[f.Sym] = changed[key] || after != before[f.Sym], after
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
