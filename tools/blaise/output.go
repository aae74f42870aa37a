package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"blaise/compiler/atomicfile"
	"blaise/compiler/build"
)

// outputFile is a file to write. With no path, or "-", it is standard output.
type outputFile struct {
	path string
	data []byte
	mode fs.FileMode
}

// save writes the product last, so that it exists only if all else does.
func (r *request) save(result *build.Result) error {
	files := []outputFile{{r.output, result.Output, 0o666}}
	if r.product == build.Executable {
		files[0].mode = 0o777
	}
	if r.depfile != "" {
		rule, err := makeRule(r.output, result.Inputs)
		if err != nil {
			return err
		}
		files = slices.Insert(files, 0, outputFile{r.depfile, rule, 0o666})
	}
	return writeFiles(files, result.Inputs)
}

func writeFiles(files []outputFile, inputs []string) error {
	for _, f := range files {
		if f.replacesSource(inputs) {
			return fmt.Errorf("the output would replace the source file %s; name another with -o", f.path)
		}
	}
	for _, f := range files {
		if err := f.write(); err != nil {
			name := f.path
			if name == "" {
				name = "standard output"
			}
			return fmt.Errorf("cannot write %s: %w", name, atomicfile.Cause(err))
		}
	}
	return nil
}

// replacesSource reports whether the path leads to an input of this build, or to any Pascal source.
func (f outputFile) replacesSource(inputs []string) bool {
	existing, err := os.Stat(f.path)
	if err != nil || !existing.Mode().IsRegular() {
		return false
	}
	for _, path := range []string{f.path, f.target()} {
		if slices.Contains([]string{".pas", ".pp", ".inc", ".dpr", ".lpr"}, strings.ToLower(filepath.Ext(path))) {
			return true
		}
	}
	return slices.ContainsFunc(inputs, func(path string) bool {
		input, err := os.Stat(path)
		return err == nil && os.SameFile(input, existing)
	})
}

// target follows any symbolic links.
func (f outputFile) target() string {
	if target, err := filepath.EvalSymlinks(f.path); err == nil {
		return target
	}
	return f.path
}

func (f outputFile) write() error {
	if f.path == "" || f.path == "-" {
		_, err := os.Stdout.Write(f.data)
		return err
	}
	// A device or a pipe must be written to, not replaced.
	if existing, err := os.Stat(f.path); err == nil && !existing.Mode().IsRegular() {
		return os.WriteFile(f.path, f.data, f.mode)
	}
	return atomicfile.Write(f.target(), f.data, f.mode)
}

// makeRule writes a dependency file that both Make and Ninja read as the same names.
func makeRule(target string, inputs []string) ([]byte, error) {
	// These mean something to one of the two, and have no escape that both know.
	unwritable := regexp.MustCompile("[\\x00-\\x1f\\\\;|=*?<>`^]|^~|[:)& ]$")
	escape := strings.NewReplacer(" ", `\ `, "#", `\#`, ":", `\:`, "$", "$$")
	var names []string
	for _, path := range slices.Concat([]string{target}, inputs) {
		bad := unwritable.FindString(path)
		if path == target && strings.Contains(path, "%") {
			bad = "%" // it would make the rule a pattern
		}
		if bad != "" {
			return nil, fmt.Errorf("a dependency file cannot name %q, because of its %q; rename it", path, bad)
		}
		names = append(names, escape.Replace(path))
	}
	rule := fmt.Appendf(nil, "%s: \\\n  %s\n", names[0], strings.Join(names[1:], " \\\n  "))
	// Without a rule of its own, an input that is later removed would stop Make.
	for _, name := range names[1:] {
		rule = fmt.Appendf(rule, "%s:\n", name)
	}
	return rule, nil
}
