package qbe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"blaise/codegen/obj"
)

var qbeTargets = [...]string{obj.X86: "amd64_sysv", obj.ARM64: "arm64"}

// Build returns the executable that qbe and a C compiler from the PATH make of the program.
func (p *Program) Build(ctx context.Context) ([]byte, error) {
	arch := p.options.Arch
	qbe, err := findTool("qbe", "get it from https://c9x.me/compile/")
	if err != nil {
		return nil, err
	}
	compiler, err := findTool(arch.Tool("cc"), "install a C compiler for "+arch.String())
	if err != nil {
		return nil, err
	}
	libraries, err := p.whole.LinkerArguments()
	if err != nil {
		return nil, err
	}

	assembly, err := runTool(ctx, p.IL, qbe, "-t", qbeTargets[arch], "-")
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "blaise-qbe-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	output := filepath.Join(folder, "program")
	arguments := append([]string{"-o", output, "-pthread", "-x", "assembler", "-"}, libraries...)
	if p.options.Static {
		arguments = append(arguments, "-static")
	}
	// Without a file name the linker would record that of its temporary object, which changes.
	source := bytes.Join([][]byte{[]byte(`.file "program.s"`), assembly, p.Assembly}, []byte("\n"))
	if _, err := runTool(ctx, source, compiler, arguments...); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}

func findTool(name, advice string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("the QBE back end needs '%s', which is not on the PATH: %s, or leave out --backend qbe", name, advice)
	}
	return path, nil
}

func runTool(ctx context.Context, input []byte, tool string, arguments ...string) ([]byte, error) {
	var messages bytes.Buffer
	command := exec.CommandContext(ctx, tool, arguments...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &messages
	output, err := command.Output()
	if err != nil {
		// A diagnostic is one line.
		const mostLines = 10
		name := filepath.Base(tool)
		faults := []error{fmt.Errorf("%s failed: %w", name, err)}
		for line := range strings.Lines(messages.String()) {
			if len(faults) <= mostLines && !strings.Contains(line, "Warning:") {
				faults = append(faults, fmt.Errorf("%s: %s", name, strings.TrimSpace(line)))
			}
		}
		return nil, errors.Join(faults...)
	}
	return output, nil
}
