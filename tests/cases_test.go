// Package tests builds and runs whole programs.
//
// A case is NAME.pas with NAME.out, its standard output. NAME.rc has its exit status if that is not
// 0, and NAME.in its standard input. A source with lines that end in `// ERROR` must instead fail
// to compile, with an error on each such line and on no other. Any other .pas file is a unit.
package tests

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

var caseFolders = flag.String("cases", "cases:programs", "the `folders` to find cases in, separated by colons")

type testCase struct {
	// path is absolute, and name is short.
	name, path string
	errorLines []int
}

func (c testCase) sidecar(suffix string) []byte {
	data, _ := os.ReadFile(strings.TrimSuffix(c.path, ".pas") + suffix)
	return data
}

func (c testCase) status() int {
	status, _ := strconv.Atoi(strings.TrimSpace(string(c.sidecar(".rc"))))
	return status
}

// findCases returns the cases that run, and those that must not compile.
func findCases(t testing.TB, folders string) (running, failing []testCase) {
	for _, folder := range filepath.SplitList(folders) {
		for _, c := range findSources(t, folder) {
			switch {
			case c.errorLines != nil:
				failing = append(failing, c)
			case c.sidecar(".out") != nil:
				running = append(running, c)
			}
		}
	}
	return running, failing
}

// findSources returns every .pas file under a folder.
func findSources(t testing.TB, folder string) (sources []testCase) {
	root, err := filepath.Abs(folder)
	if err != nil {
		t.Fatal(err)
	}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".pas" {
			return err
		}
		text, err := os.ReadFile(path)
		name := strings.TrimSuffix(strings.TrimPrefix(path, root+"/"), ".pas")
		c := testCase{name: strings.ReplaceAll(name, "/", "."), path: path}
		for i, line := range strings.Split(string(text), "\n") {
			if strings.HasSuffix(strings.TrimSpace(line), "// ERROR") {
				c.errorLines = append(c.errorLines, i+1)
			}
		}
		sources = append(sources, c)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}
