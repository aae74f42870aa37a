package tests

import (
	"slices"
	"strings"
	"testing"

	"blaise/compiler/build"
	"blaise/compiler/diag"
)

// TestPrograms runs every case in every setup, with the IR verified and leaks reported.
func TestPrograms(t *testing.T) {
	cases, _ := findCases(t, *caseFolders)
	runEverywhere(t, cases)
}

func runEverywhere(t *testing.T, cases []testCase) {
	for _, s := range setups {
		t.Run(s.name, func(t *testing.T) {
			s.requireTools(t)
			s.runAll(t, cases)
		})
	}
}

func TestBenchmarkOutputs(t *testing.T) {
	if testing.Short() {
		t.Skip("the benchmarks take seconds each")
	}
	cases, _ := findCases(t, "bench")
	optimised.runAll(t, cases)
	t.Run(cross.name, func(t *testing.T) {
		cross.requireTools(t)
		// An emulator is slow, so it gets only the main ten.
		cross.runAll(t, slices.DeleteFunc(cases, func(c testCase) bool { return strings.HasPrefix(c.name, "more.") }))
	})
}

func (s setup) runAll(t *testing.T, cases []testCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s.expect(t, c, s.compile(t, c.path, build.Executable, s.options()).Output)
		})
	}
}

// TestErrors also shows that checking finds all that building does.
func TestErrors(t *testing.T) {
	_, cases := findCases(t, *caseFolders)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for _, product := range []build.Product{build.Diagnostics, build.Executable} {
				result := build.Build(t.Context(), c.path, product, optimised.options())
				var lines []int
				for _, d := range result.Diagnostics.Sorted() {
					switch at := d.Span.Start; {
					case d.Severity != diag.Error:
					case at.File().Path() == c.path:
						lines = append(lines, at.Line())
					case at == 0:
						t.Errorf("an error has no position: %s", d.Message)
					}
				}
				if lines = slices.Compact(lines); !slices.Equal(lines, c.errorLines) || result.Output != nil {
					t.Fatalf("errors on lines %v, want %v:\n%s", lines, c.errorLines, result.Diagnostics.String())
				}
			}
		})
	}
}
