package tests

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"blaise/compiler/build"
	"blaise/compiler/cache"
)

// TestFixpoint builds each case of several units from source, from the cache, from objects and in
// another folder, and wants the same executable every time.
func TestFixpoint(t *testing.T) {
	cases, _ := findCases(t, *caseFolders)
	count := 0
	for _, c := range cases {
		parsed := build.Build(t.Context(), c.path, build.TreeText, build.Options{})
		if len(parsed.Interfaces) > 0 {
			count++
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				checkFixpoint(t, c, parsed)
			})
		}
	}
	if count == 0 {
		t.Error("no case has a unit of its own")
	}
}

func checkFixpoint(t *testing.T, c testCase, parsed *build.Result) {
	options := optimised.options()
	options.Verify, options.Workers, options.Cache = false, 1, cache.Open(t.TempDir(), cache.DefaultLimit)
	want := optimised.compile(t, c.path, build.Executable, options).Output
	same := func(how string, result *build.Result) {
		t.Helper()
		if result.Failed() || !bytes.Equal(result.Output, want) {
			t.Errorf("the build %s differs from the build from source\n%s", how, result.Diagnostics.String())
		}
	}

	cached := options
	cached.Compiling = func(p build.Progress) { t.Errorf("%s was compiled again", p.Unit) }
	same("from the cache", build.Build(t.Context(), c.path, build.Executable, cached))

	// From here on the library comes from another build, by another number of workers.
	options.Workers, options.Cache = 4, sharedCache
	moved := t.TempDir()
	for _, input := range parsed.Inputs {
		writeFile(t, filepath.Join(moved, strings.TrimPrefix(input, filepath.Dir(c.path))), readFile(t, input))
	}
	same("in another folder", build.Build(t.Context(), filepath.Join(moved, filepath.Base(c.path)), build.Executable, options))

	// Once the units' lines have moved, the cached program must link as a fresh one would.
	for _, input := range parsed.Inputs {
		if path := filepath.Join(moved, strings.TrimPrefix(input, filepath.Dir(c.path))); input != c.path && filepath.Ext(input) == ".pas" {
			writeFile(t, path, append([]byte("\n\n\n"), readFile(t, path)...))
		}
	}
	fresh, incremental := options, options
	fresh.Defines = []string{"FRESH"}
	incremental.Compiling = func(p build.Progress) {
		if parsed.Interfaces[strings.ToLower(p.Unit)] == nil {
			t.Errorf("%s was compiled again after other units moved", p.Unit)
		}
	}
	main := filepath.Join(moved, filepath.Base(c.path))
	if !bytes.Equal(optimised.compile(t, main, build.Executable, incremental).Output, optimised.compile(t, main, build.Executable, fresh).Output) {
		t.Error("after units moved, the incremental build differs from a fresh one")
	}

	// Each object is compiled afresh, as on a machine of its own.
	alone := options
	alone.Cache = nil
	folder := t.TempDir()
	var objects []string
	for _, input := range parsed.Inputs {
		name := strings.TrimSuffix(filepath.Base(input), ".pas")
		if input == c.path || parsed.Interfaces[strings.ToLower(name)] != nil {
			objects = append(objects, filepath.Join(folder, name+".o"))
			writeFile(t, objects[len(objects)-1], optimised.compile(t, input, build.Object, alone).Output)
		}
	}
	slices.Reverse(objects)
	same("from objects alone", build.Link(t.Context(), objects, options))

	if main := filepath.Join(t.TempDir(), filepath.Base(c.path)); len(parsed.Inputs) == len(objects) {
		options.UnitPaths, options.Cache = []string{folder}, cached.Cache
		// Another spelling of the text keeps the program out of the cache.
		writeFile(t, main, append(readFile(t, c.path), '\n'))
		same("against units with no source", build.Build(t.Context(), main, build.Executable, options))
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}
