package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"blaise/codegen/link"
	"blaise/codegen/obj"
	"blaise/compiler/build"
	"blaise/compiler/cache"
)

//go:embed support.pas
var support string

// setups are the ways to build a program. Each is compared with the model, and so with the others.
var setups = map[string]build.Options{
	"optimised": {Options: link.Options{Arch: obj.HostArch()}},
	"O0":        {Options: link.Options{Arch: obj.HostArch()}, Flags: build.Flags{NoOptimise: true}},
	"no-checks": {Options: link.Options{Arch: obj.HostArch()}, Flags: build.Flags{NoChecks: true}},
	"qbe":       {Options: link.Options{Arch: obj.HostArch()}, Backend: build.QBE},
	"cross":     {Options: link.Options{Arch: otherArch}},
}

var (
	otherArch = obj.X86 + obj.ARM64 - obj.HostArch()
	emulator  = map[obj.Arch]string{obj.X86: "qemu-x86_64", obj.ARM64: "qemu-aarch64"}[otherArch]
)

const (
	mostOutput = 16 << 20
	// mostTime is generous because the machine may be busy.
	mostTime = 30 * time.Second
)

// fault is a way in which a program's build or run differs from its model.
type fault struct {
	// kind stays the same while the program is reduced.
	kind, detail string
}

func (f *fault) Error() string { return f.kind + ": " + f.detail }

// checker builds and runs programs in a folder of its own.
type checker struct {
	folder string
	cache  *cache.Cache
	verify bool
}

func newChecker(folder string, verify bool) *checker {
	return &checker{folder, cache.Open(filepath.Join(folder, "cache"), 64<<20), verify}
}

func (p *program) write(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for name, text := range map[string]string{"main.pas": p.main, "parts.pas": p.unit, "support.pas": support, "main.out": p.output} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// check returns the first setup in which the program goes wrong, with a *fault.
func (c *checker) check(p *program, names ...string) (setup string, err error) {
	if err := p.write(c.folder); err != nil {
		return "", err
	}
	for _, name := range names {
		if options := setups[name]; !options.NoChecks || !p.failsCheck {
			if err := c.run(p, options); err != nil {
				return name, err
			}
		}
	}
	return "", nil
}

func (c *checker) run(p *program, options build.Options) error {
	options.Cache, options.Verify, options.LeakReport, options.Workers = c.cache, c.verify && !options.NoChecks, true, 1
	result := build.Build(context.Background(), filepath.Join(c.folder, "main.pas"), build.Executable, options)
	if result.Failed() {
		report := result.Diagnostics.String()
		_, message, _ := strings.Cut(report, "error: ")
		return &fault{fmt.Sprintf("refused (%.14s)", message), report}
	}
	words := []string{filepath.Join(c.folder, "main")}
	if err := os.WriteFile(words[0], result.Output, 0o777); err != nil {
		return err
	}
	if options.Arch != obj.HostArch() {
		words = []string{emulator, words[0]}
	}
	output, err := outputOf(words)
	switch {
	case err != nil:
		return &fault{err.Error(), output[max(0, len(output)-500):]}
	case output != p.output:
		return &fault{"wrong output", firstDifference(output, p.output)}
	}
	return nil
}

func outputOf(words []string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), mostTime)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	pipe, err := command.StdoutPipe()
	if err != nil {
		return "", err
	}
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		return "", err
	}
	output, _ := io.ReadAll(io.LimitReader(pipe, mostOutput))
	pipe.Close()
	return string(output), command.Wait()
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"\n(the end)", "\n"), strings.Split(want+"\n(the end)", "\n")
	line := 0
	for gotLines[line] == wantLines[line] {
		line++
	}
	return fmt.Sprintf("line %d is %.80q, but the model gives %.80q", line+1, gotLines[line], wantLines[line])
}
