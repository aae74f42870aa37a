// Package suite finds a project's tests, and writes the programs that run them.
package suite

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"blaise/compiler/atomicfile"
	"blaise/compiler/source"
)

// Suite is the test units of one folder, or a program that runs tests itself.
type Suite struct {
	// Path is the folder or the program.
	Path string
	// Units is empty for a program.
	Units []string
	// UnitPaths lists where else to look for the units that the tests use, nearest first.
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
	for path, err := range source.Walk(root, "testdata") {
		if err == nil {
			folders = append(folders, filepath.Dir(path))
			suites, err = add(suites, path)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot look for tests in %s: %w", path, atomicfile.Cause(err))
		}
	}
	for _, s := range suites {
		s.UnitPaths = slices.Concat(s.nearby(), slices.Compact(folders), []string{".", "src"})
	}
	return suites, nil
}

// ProjectFolders lists the folders under the working one that have sources, so that a part of a project's
// tests finds the units that all of them would.
func ProjectFolders(string) (folders []string) {
	for path, err := range source.Walk(".", "testdata") {
		if err == nil {
			folders = append(folders, filepath.Dir(path))
		}
	}
	return slices.Compact(folders)
}

// nearby lists the usual places for the units that a suite tests, unless it is in the working folder.
func (s *Suite) nearby() []string {
	folder := s.Path
	if s.Units == nil {
		folder = filepath.Dir(folder)
	}
	if folder == "." {
		return nil
	}
	return []string{filepath.Join(folder, ".."), filepath.Join(folder, "..", "src")}
}

// add does not parse the file, since one with a syntax error must still be found, so as to fail.
func add(suites []*Suite, path string) ([]*Suite, error) {
	text, err := source.ReadText(path)
	if err != nil {
		return suites, err
	}
	code := commentOrString.ReplaceAllString(text, " ")
	if !framework.MatchString(code) || !registration.MatchString(code) {
		return suites, nil
	}
	found := heading.FindStringSubmatch(code)
	if found == nil || strings.EqualFold(found[1], "program") {
		return append(suites, &Suite{Path: path}), nil
	}
	folder, name := filepath.Dir(path), found[2]
	if !strings.EqualFold(filepath.Base(path), name+".pas") {
		return suites, fmt.Errorf("it holds unit %s, so it must be named %s.pas", name, strings.ToLower(name))
	}
	if i := slices.IndexFunc(suites, func(s *Suite) bool { return s.Path == folder }); i >= 0 {
		suites[i].Units = append(suites[i].Units, name)
		return suites, nil
	}
	return append(suites, &Suite{Path: folder, Units: []string{name}}), nil
}

// runner ends by writing its count of tests to descriptor 3, as any exit status could be a Halt in a test.
const runner = `program BlaiseTestRunner;

uses %s, blaise.testing, blaise.testing.runner.text;

var Results: TTestResult;

begin
  Results := RunSelectedTests();
  if Results.NumberOfTests > 0 then PrintSummary(Results);
  if not Results.WasSuccessful() then ExitCode := 1;
  WriteFile('/proc/self/fd/3', IntToStr(Results.NumberOfTests));
end.
`

// Program returns the path of the program that runs the suite, and its text if there is no such file.
func (s *Suite) Program() (path string, unsaved map[string][]byte) {
	if s.Units == nil {
		return s.Path, nil
	}
	path = filepath.Join(s.Path, "<runner>")
	return path, map[string][]byte{path: fmt.Appendf(nil, runner, strings.Join(s.Units, ", "))}
}
