// Libdoc writes docs/library, a reference page for each public unit, from the comments in its interface.
package main

//go:generate go run . ../../docs/library

import (
	"log"
	"os"
	"path/filepath"

	"blaise/lib"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: libdoc FOLDER")
	}
	if err := write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// write replaces the pages in a folder.
func write(folder string) error {
	pages, err := render(lib.Files)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	old, err := filepath.Glob(filepath.Join(folder, "*.md"))
	if err != nil {
		return err
	}
	for _, path := range old {
		if text, _ := os.ReadFile(path); isGenerated(text) {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	for name, text := range pages {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
