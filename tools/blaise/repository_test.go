package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"

	"blaise/gen/bif"
)

const repositoryRoot = "../.."

// setUpRepository tells a script about the repository.
func setUpRepository(env *testscript.Env) error {
	examples, err := filepath.Abs(filepath.Join(repositoryRoot, "examples"))
	env.Setenv("EXAMPLES", examples)
	env.Setenv("FORMAT", bif.Version)
	return err
}

// repository DIR copies all that the compiler is built from, and lets the script run Go there.
func repository(ts *testscript.TestScript, _ bool, args []string) {
	for _, folder := range []string{"codegen", "compiler", "gen", "lib", "tools"} {
		ts.Check(os.CopyFS(ts.MkAbs(filepath.Join(args[0], folder)), os.DirFS(filepath.Join(repositoryRoot, folder))))
	}
	for _, file := range []string{"go.mod", "go.sum", "nodes.yaml"} {
		data, err := os.ReadFile(filepath.Join(repositoryRoot, file))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(filepath.Join(args[0], file)), data, 0o666))
	}
	text, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOFLAGS", "GOTOOLCHAIN").Output()
	ts.Check(err)
	var settings map[string]string
	ts.Check(json.Unmarshal(text, &settings))
	for name, value := range settings {
		ts.Setenv(name, value)
	}
}

// addargument GLOB FUNCTION VALUE appends an argument to the calls of a function.
func addArgument(ts *testscript.TestScript, _ bool, args []string) {
	call := regexp.MustCompile(`(\.` + args[1] + `\((?:[^()]|\([^()]*\))*)\)`)
	paths, _ := filepath.Glob(ts.MkAbs(args[0]))
	for _, path := range paths {
		ts.Check(os.WriteFile(path, []byte(call.ReplaceAllString(ts.ReadFile(path), "$1, "+args[2]+")")), 0o666))
	}
}
