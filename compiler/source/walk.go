package source

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Walk yields root if that is a file, and otherwise the .pas files under it, with an error for each
// place that cannot be read. It passes over what is hidden, and over folders with the skipped names.
func Walk(root string, skipped ...string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			yield(root, err)
			return
		}
		// The separator makes a link to a folder count as the folder.
		root := filepath.Clean(root) + string(filepath.Separator)
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && path != root && (strings.HasPrefix(entry.Name(), ".") || slices.Contains(skipped, entry.Name())):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case err != nil || isSource(entry):
				if !yield(path, err) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}

// Beside lists the .pas files in the folder of path.
func Beside(path string) (files []string) {
	entries, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if isSource(entry) {
			files = append(files, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return files
}

func isSource(entry fs.DirEntry) bool {
	return !entry.IsDir() && strings.EqualFold(filepath.Ext(entry.Name()), ".pas")
}
