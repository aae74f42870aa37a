package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"blaise/compiler/build"
	"blaise/compiler/suite"
)

// program is the words that start an executable.
type program []string

// install builds a program into a temporary folder.
func install(t testing.TB, s setup, source string, options build.Options) program {
	t.Helper()
	executable := s.compile(t, source, build.Executable, options).Output
	return slices.Concat(s.emulator(), []string{writeExecutable(t, executable)})
}

func (p program) command(t testing.TB, args ...string) *exec.Cmd {
	return exec.CommandContext(t.Context(), p[0], slices.Concat(p[1:], args)...)
}

// output runs a command, which must succeed.
func output(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%.4000s\n%.4000s", err, text, stderr.String())
	}
	return string(text)
}

// TestLibrary does what `blaise test --debug tests/library` does, for each setup.
func TestLibrary(t *testing.T) {
	t.Parallel()
	suites, err := suite.Find("library")
	if err != nil || len(suites) != 1 {
		t.Fatalf("found %d suites: %v", len(suites), err)
	}
	source, unsaved := suites[0].Program()
	for _, s := range setups {
		t.Run(s.name, func(t *testing.T) {
			s.requireTools(t)
			options := s.options()
			options.UnitPaths, options.Unsaved = suites[0].UnitPaths, unsaved
			// The runner writes its count of tests to descriptor 3.
			tally, err := os.Create(filepath.Join(t.TempDir(), "tally"))
			if err != nil {
				t.Fatal(err)
			}
			defer tally.Close()
			command := install(t, s, source, options).command(t)
			command.ExtraFiles = []*os.File{tally}
			t.Log(output(t, command))
		})
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	for _, example := range []struct {
		name string
		args []string
		want string
	}{
		{"jsonfilter", []string{"orders.*.[status=open].customer.name", "testdata/orders.json"}, "\"North Mill\"\n\"Café Sud\"\n"},
		{"logsearch", []string{`"GET (\S+)[^"]*" 5\d\d`, "testdata/access.log"}, "      2  /search\n      1  /cart\n"},
		{"ledger", []string{"testdata/journal.txt", "2026-01-31"}, `bank                      1599.70 EUR
card                       -18000 JPY
food                         0.30 EUR
rent                       900.00 EUR
salary                   -2500.00 EUR
travel                      18000 JPY
`},
	} {
		t.Run(example.name, func(t *testing.T) {
			command := install(t, optimised, "../examples/"+example.name+".pas", optimised.options()).command(t, example.args...)
			command.Dir = "../examples"
			if diff := cmp.Diff(example.want, output(t, command)); diff != "" {
				t.Errorf("wrong output (-want +got):\n%s", diff)
			}
		})
	}
}
