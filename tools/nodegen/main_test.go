package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := outputs(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join(root, name)); !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run go generate ./...", name)
		}
		if filepath.Ext(name) != ".go" {
			continue
		}
		siblings, _ := os.ReadDir(filepath.Join(root, filepath.Dir(name)))
		for _, sibling := range siblings {
			if path := filepath.Join(filepath.Dir(name), sibling.Name()); files[path] == nil {
				t.Errorf("%s is not generated; remove it", path)
			}
		}
	}
}

func TestBackEndsDoNotDependOnTheTree(t *testing.T) {
	list := exec.Command("go", "list", "-deps", "./codegen/...")
	list.Dir = root
	packages, err := list.Output()
	if err != nil || !strings.Contains(string(packages), "blaise/compiler/ir\n") {
		t.Fatalf("go list: %v\n%s", err, packages)
	}
	if strings.Contains(string(packages), "blaise/gen/ast\n") {
		t.Error("a package under codegen/ depends on gen/ast")
	}
}
