// Nodegen turns nodes.yaml into the syntax tree, its codec and its reference page.
//
// Usage: nodegen ROOT, where ROOT is the folder that holds nodes.yaml.
package main

//go:generate go run . ../..

import (
	"fmt"
	"os"
	"path/filepath"

	"blaise/tools/nodegen/emit"
	"blaise/tools/nodegen/schema"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: nodegen ROOT")
		os.Exit(2)
	}
	if err := generate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(root string) error {
	files, err := outputs(root)
	if err != nil {
		return err
	}
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// outputs returns the text of each generated file, by its path under root.
func outputs(root string) (map[string][]byte, error) {
	text, err := os.ReadFile(filepath.Join(root, "nodes.yaml"))
	if err != nil {
		return nil, err
	}
	s, err := schema.Load(text)
	if err != nil {
		return nil, err
	}
	return emit.Files(s)
}
