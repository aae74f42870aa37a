package syntax_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"blaise/compiler/diag"
	"blaise/compiler/syntax"
)

var expectation = regexp.MustCompile(`// (ERROR|WARNING) (.*)`)

// A line of a file in testdata/errors has a diagnostic if, and only if, a comment gives part of its message.
func TestErrors(t *testing.T) {
	paths, _ := filepath.Glob("testdata/errors/*.pas")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			wanted := map[int][]string{}
			for i, line := range strings.Split(string(data), "\n") {
				if match := expectation.FindStringSubmatch(line); match != nil {
					wanted[i+1] = match
				}
			}
			var diags diag.List
			checkTree(t, syntax.Parse(path, data, syntax.Options{}, &diags))
			for _, d := range diags.Sorted() {
				want := wanted[d.Span.Start.Line()]
				if want == nil || !strings.EqualFold(want[1], d.Severity.String()) || !strings.Contains(d.Message, want[2]) {
					t.Errorf("unexpected %v: %s", d.Span.Start, d.Message)
				}
				delete(wanted, d.Span.Start.Line())
			}
			for line, want := range wanted {
				t.Errorf("%s:%d: missing %s", path, line, want[0])
			}
		})
	}
}

func TestNestingLimit(t *testing.T) {
	for _, c := range []struct{ before, open, middle, close, after string }{
		{"begin X := ", "(", "1", ")", " end."},
		{"begin X := ", "not ", "A", "", " end."},
		{"begin X := ", "A -> ", "1", "", " end."},
		{"begin X := ", "T<", "A", ">", ".B end."},
		{"begin X := P", "^", "", "", " end."},
		{"begin ", "begin ", "", " end", " end."},
		{"begin ", "if A then begin ", "", " end", " end."},
		{"type T = ", "record F: ", "Byte", " end", "; begin end."},
		{"", "procedure P; ", "", "begin end; ", "begin end."},
	} {
		for depth, errors := range map[int]int{2000: 0, 2002: 1, 20000: 1} {
			_, diags := parse("program P; " + c.before + strings.Repeat(c.open, depth) + c.middle + strings.Repeat(c.close, depth) + c.after)
			if diags.Len() != errors || errors > 0 && !strings.Contains(diags.String(), "nested more than 2000") {
				t.Errorf("%d of %q: %s", depth, c.open, diags)
			}
		}
	}
}

func TestChainsAreNotNesting(t *testing.T) {
	for _, link := range []string{" + 1", " else if A then X := 1"} {
		if _, diags := parse("program P; begin if A then X := 1" + strings.Repeat(link, 50000) + " end."); diags.Len() > 0 {
			t.Error(diags)
		}
	}
}

func TestUnreadableFilesGetOneError(t *testing.T) {
	for text, want := range map[string]string{
		"\x7fELF\x00\x01 ? ?":              "binary file",
		"":                                 "a file starts with",
		"program P;\r// a\rbegin end.\r":   "CR alone",
		"program P;\nbegin // a\rA() end.": "CR alone",
		"program P; begin { open":          "never closed",
		"program P; {$IFDEF A} begin end.": "no {$ENDIF}",
		"program P; begin end. X":          "nothing may follow",
		"var X: Byte; begin end.":          "a file starts with",
	} {
		if _, diags := parse(text); diags.Len() != 1 || !strings.Contains(diags.String(), want) {
			t.Errorf("%q: %s", text, diags)
		}
	}
}
