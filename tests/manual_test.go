package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"blaise/codegen/obj"
	"blaise/compiler/build"
	"blaise/compiler/diag"
	"blaise/compiler/format"
	"blaise/compiler/syntax"
)

var (
	sampleBlock   = regexp.MustCompile("(?s)```pascal\n(.*?)```(?:\\s*```output\n(.*?)```)?")
	moduleHeading = regexp.MustCompile(`^(?:program|unit) ([\w.]+);`)
	localLink     = regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]+)?\)`)
)

// TestManual compiles every sample, runs those whose output is shown, and follows every link.
func TestManual(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range append(pages, "../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, link := range localLink.FindAllSubmatch(text, -1) {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), string(link[1]))); err != nil {
					t.Error(err)
				}
			}
			if filepath.Base(page) == "nodes.md" {
				return // its samples are fragments
			}
			folder := t.TempDir()
			for _, sample := range sampleBlock.FindAllSubmatch(text, -1) {
				checkSample(t, folder, sample[1], sample[2])
			}
		})
	}
}

func checkSample(t *testing.T, folder string, code, output []byte) {
	heading := moduleHeading.FindSubmatch(code)
	if heading == nil {
		t.Fatalf("a sample is not a whole program or unit:\n%s", code)
	}
	stem := filepath.Join(folder, strings.ToLower(string(heading[1])))
	for path, data := range map[string][]byte{stem + ".pas": code, stem + ".out": output} {
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if output == nil {
		optimised.compile(t, stem+".pas", build.Diagnostics, optimised.options())
		return
	}
	optimised.expect(t, testCase{path: stem + ".pas"}, optimised.compile(t, stem+".pas", build.Executable, optimised.options()).Output)
}

func TestLibraryAndExamplesAreFormatted(t *testing.T) {
	for _, c := range append(findSources(t, "../lib"), findSources(t, "../examples")...) {
		text := c.sidecar(".pas")
		if string(format.Source(c.path, text, syntax.Options{Defines: build.Predefined(obj.X86)}, &diag.List{})) != string(text) {
			t.Errorf("run 'blaise fmt' on %s", c.path)
		}
	}
}
