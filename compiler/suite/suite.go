// Package suite finds a project's tests, and writes the programs that run them.
package suite

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"blaise/compiler/source"
)

// StatusNoTests is the exit status of a runner whose arguments select no test.
const StatusNoTests = 3

// Suite is the test units of one folder, or a program that runs tests itself.
type Suite struct {
	// Path is the folder or the program.
	Path string
	// Units is empty for a program.
	Units []string
	// UnitPaths lists where to look for the units that the tests use, nearest first.
	UnitPaths []string
}

var (
	commentOrString = regexp.MustCompile(`(?s)//[^\n]*|\{.*?\}|\(\*.*?\*\)|'[^'\n]*'`)
	heading         = regexp.MustCompile(`(?i)^\s*(unit|program)\s+([\w.]+)\s*;`)
	framework       = regexp.MustCompile(`(?i)\bblaise\.testing\b`)
	registration    = regexp.MustCompile(`(?i)\bRegisterTest\s*\([^:)]*\)`)
)

// Find returns the suites in a file, or in a folder and those below it. A file is part of one if it
// calls RegisterTest. Hidden folders and those named testdata are passed over.
func Find(root string) ([]*Suite, error) {
	var suites []*Suite
	var folders []string
	err := filepath.WalkDir(followed(root), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != followed(root) && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".pas"):
			folders = append(folders, filepath.Dir(path))
			suites, err = add(suites, path)
		}
		return err
	})
	for _, s := range suites {
		s.UnitPaths = slices.Concat(s.nearby(), slices.Compact(folders), []string{".", "src"})
	}
	return suites, err
}

// followed makes a link to a folder count as the folder.
func followed(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Clean(path) + string(filepath.Separator)
	}
	return path
}

// nearby lists the suite's folder, and if that is below the working one, the usual places beside it.
func (s *Suite) nearby() []string {
	folder := s.Path
	if s.Units == nil {
		folder = filepath.Dir(folder)
	}
	if folder == "." {
		return []string{folder}
	}
	return []string{folder, filepath.Join(folder, ".."), filepath.Join(folder, "..", "src")}
}

// add does not parse the file, since one with a syntax error must still be found, so as to fail.
func add(suites []*Suite, path string) ([]*Suite, error) {
	text, err := source.ReadFile(path)
	if err != nil {
		return suites, err
	}
	code := commentOrString.ReplaceAll(text, []byte(" "))
	if !framework.Match(code) || !registration.Match(code) {
		return suites, nil
	}
	found := heading.FindSubmatch(code)
	if found == nil || strings.EqualFold(string(found[1]), "program") {
		return append(suites, &Suite{Path: path}), nil
	}
	folder, name := filepath.Dir(path), string(found[2])
	if !strings.EqualFold(filepath.Base(path), name+".pas") {
		return suites, fmt.Errorf("%s holds unit %s, so it must be named %s.pas", path, name, strings.ToLower(name))
	}
	if i := slices.IndexFunc(suites, func(s *Suite) bool { return s.Path == folder }); i >= 0 {
		suites[i].Units = append(suites[i].Units, name)
		return suites, nil
	}
	return append(suites, &Suite{Path: folder, Units: []string{name}}), nil
}

const runner = `program BlaiseTestRunner;

uses %s, blaise.testing, blaise.testing.runner.text;

var Results: TTestResult;

begin
  Results := RunSelectedTests();
  if Results.NumberOfTests = 0 then ExitCode := %d else PrintSummary(Results);
  if not Results.WasSuccessful() then ExitCode := 1;
end.
`

// Program returns the path of the program that runs the suite, which it may write in a scratch folder.
func (s *Suite) Program(scratch string) (string, error) {
	if s.Units == nil {
		return s.Path, nil
	}
	path := filepath.Join(scratch, "blaisetestrunner.pas")
	return path, os.WriteFile(path, fmt.Appendf(nil, runner, strings.Join(s.Units, ", "), StatusNoTests), 0o644)
}
