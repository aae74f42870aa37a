package lower_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"blaise/codegen/link"
	"blaise/codegen/obj"
	"blaise/compiler/build"
	"blaise/compiler/cache"
)

var expectation = regexp.MustCompile(`(?m)^// (\S+) has (\d+): (.+)$`)

// TestIR lowers each unit in testdata, without optimising it. A comment `// Name has N: pattern`
// says how many times the pattern occurs in the IR of that routine.
func TestIR(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.pas")
	options := build.Options{
		Options: link.Options{Arch: obj.X86}, Flags: build.Flags{NoOptimise: true},
		Cache: cache.Open(t.TempDir(), cache.DefaultLimit), Verify: true,
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			result := build.Build(t.Context(), path, build.IRText, options)
			wanted := expectation.FindAllStringSubmatch(string(source), -1)
			if result.Failed() || wanted == nil {
				t.Fatalf("it must compile, and have expectations:\n%s", result.Diagnostics.String())
			}
			for _, want := range wanted {
				name, count, pattern := want[1], want[2], want[3]
				routine := regexp.MustCompile(`(?ms)^func @\w+\.` + regexp.QuoteMeta(name) + `\(.*?^}`).Find(result.Output)
				if got := len(regexp.MustCompile(pattern).FindAll(routine, -1)); routine == nil || strconv.Itoa(got) != count {
					t.Errorf("%s has %q %d times, want %s:\n%s", name, pattern, got, count, routine)
				}
			}
		})
	}
}
