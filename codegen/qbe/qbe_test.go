package qbe

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"blaise/codegen/backendtest"
	"blaise/codegen/link"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func parsed(t *testing.T, text string) []*ir.Module {
	module := backendtest.Must(ir.Parse(text))(t)
	module.Symbols[module.Lookup("Main")].CName = "main"
	return []*ir.Module{module}
}

func needQBE(t *testing.T, arch obj.Arch) {
	for _, tool := range []string{"qbe", arch.Tool("cc")} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed, so the IL was not run", tool)
		}
	}
}

// Each testdata/NAME.ir is a program that exits with status 0, and NAME.ssa is its IL.
func TestGolden(t *testing.T) {
	for _, path := range backendtest.Must(filepath.Glob("testdata/*.ir"))(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, golden := string(backendtest.Must(os.ReadFile(path))(t)), strings.TrimSuffix(path, "ir")+"ssa"
			il := backendtest.Must(Translate(parsed(t, source), Options{}))(t).Text()
			if *update {
				if err := os.WriteFile(golden, il, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(backendtest.Must(os.ReadFile(golden))(t)), string(il)); diff != "" {
				t.Errorf("-want +got (-update rewrites the file):\n%s", diff)
			}
			t.Run("run", func(t *testing.T) { run(t, parsed(t, source)) })
		})
	}
}

func run(t *testing.T, modules []*ir.Module) {
	needQBE(t, obj.HostArch())
	program := backendtest.Must(Translate(modules, Options{Options: link.Options{Arch: obj.HostArch()}}))(t)
	folder := t.TempDir()
	backendtest.Tool(t, folder, backendtest.WriteFile(t, folder, "program", backendtest.Must(program.Build(t.Context()))(t)))
}

func TestAgainstInterpreterAndC(t *testing.T) {
	for _, arch := range []obj.Arch{obj.X86, obj.ARM64} {
		t.Run(arch.String(), func(t *testing.T) {
			needQBE(t, arch)
			backend := backendtest.Backend{Arch: arch, Build: func(t *testing.T, module *ir.Module, options link.Options) []byte {
				program := backendtest.Must(Translate([]*ir.Module{module}, Options{Options: options}))(t)
				return backendtest.Must(program.Build(t.Context()))(t)
			}}
			t.Run("routines", func(t *testing.T) { backendtest.RandomRoutines(t, backend, 5) })
			t.Run("signatures", func(t *testing.T) { backendtest.RandomSignatures(t, backend, 60) })
		})
	}
}

func TestJoinOfManyEdges(t *testing.T) {
	var targets, cases, arms, phi strings.Builder
	for n := range 100 {
		fmt.Fprintf(&targets, " arm%d", n)
		fmt.Fprintf(&cases, " case %[1]d %[1]d %[1]d", n)
		fmt.Fprintf(&arms, "arm%d:\njump -> join\n", n)
		fmt.Fprintf(&phi, " arm%d: %d", n, n-1)
	}
	// The program has one argument, its own name.
	run(t, parsed(t, fmt.Sprintf("func @Main(i64)(i64) c {\nb0:\n%%n = param number 0\n%%count = extend.i32 %%n\nswitch %%count ->%s%s\n%sjoin:\n%%r = phi%s\nreturn %%r\n}",
		&targets, &cases, &arms, &phi)))
}

func withAsm(t *testing.T) []*ir.Module {
	modules := parsed(t, "func @Zero()(i64) exported\nfunc @Main()(i64) c {\nb0:\n%r = call @Zero\nreturn %r\n}")
	modules[0].Symbols[modules[0].Lookup("Zero")].Asm = &ir.Asm{Text: "xor %eax, %eax", File: "zero.pas", Line: 7, Column: 3, Framed: true}
	return modules
}

func TestAsmGoesBesideTheIL(t *testing.T) {
	text := backendtest.Must(Translate(withAsm(t), Options{}))(t).Text()
	if !bytes.Contains(text, []byte("#|\txorl %eax, %eax\n#|\tleave\n")) {
		t.Errorf("the asm routine is not in:\n%s", text)
	}
	if _, err := Translate(withAsm(t), Options{Options: link.Options{Arch: obj.ARM64}}); err == nil || !strings.Contains(err.Error(), ".pas:7:3") {
		t.Errorf("for ARM64, got error %v", err)
	}
	if obj.HostArch() == obj.X86 {
		t.Run("run", func(t *testing.T) { run(t, withAsm(t)) })
	}
}

func TestMissingToolIsNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := backendtest.Must(Translate(withAsm(t), Options{}))(t).Build(t.Context())
	if err == nil || !strings.Contains(err.Error(), "needs 'qbe', which is not on the PATH") {
		t.Errorf("got error %v", err)
	}
}
