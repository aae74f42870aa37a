// Package backendtest holds the tests that every back end must pass: random routines against an
// interpreter of the IR, and random signatures against a C compiler.
package backendtest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"blaise/codegen/link"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

// Backend is the back end under test.
type Backend struct {
	Arch       obj.Arch
	HasVectors bool
	// Build returns the executable for a finished module, which it may use up.
	Build func(t *testing.T, module *ir.Module, options link.Options) []byte
}

// Native returns the back end that encodes and links for a target.
func Native(arch obj.Arch, target native.Target, options native.Options) Backend {
	return Backend{arch, true, func(t *testing.T, module *ir.Module, linking link.Options) []byte {
		compiler, code := native.NewCompiler(target, options), make([]*obj.Code, len(module.Symbols))
		for id, sym := range module.Symbols {
			if sym.Func != nil || sym.Asm != nil {
				code[id] = Must(compiler.Compile(module, ir.SymID(id)))(t)
			}
		}
		object := Must(obj.Write(obj.Contents{Arch: arch, Module: module, Code: code}))(t)
		unit := Must(Must(obj.Open(object))(t).Unit())(t)
		return Must(link.Executable([]*obj.Unit{unit}, linking))(t)
	}}
}

// Assembled returns the back end that prints a program, and builds it by the commands in its first comment.
func Assembled(arch obj.Arch, target native.Target, syntax string) Backend {
	return Backend{arch, true, func(t *testing.T, module *ir.Module, linking link.Options) []byte {
		text := Must(native.Print(target, syntax, Must(link.Merge([]*ir.Module{module}, linking))(t), native.Options{}))(t)
		heading, _, _ := strings.Cut(string(text), "\n")
		_, commands, _ := strings.Cut(strings.TrimSuffix(heading, "*/"), "with: ")
		folder := t.TempDir()
		WriteFile(t, folder, "program.s", text)
		for command := range strings.SplitSeq(commands, "&&") {
			words := strings.Fields(command)
			Tool(t, folder, words[0], words[1:]...)
		}
		return Must(os.ReadFile(filepath.Join(folder, "program")))(t)
	}}
}

// Must returns a function that gives value, or ends the test if err is set.
func Must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Tool runs a program in a folder and returns its output. It skips the test if the program is not installed.
func Tool(t *testing.T, folder, name string, arguments ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skipf("%s is not installed", name)
	}
	var messages bytes.Buffer
	command := exec.CommandContext(t.Context(), name, arguments...)
	command.Dir, command.Stderr = folder, &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", name, err, messages.Bytes())
	}
	return output
}

// WriteFile makes a file, which may be run, and returns its path.
func WriteFile(t *testing.T, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, data, 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// Run finishes and builds a module, runs it in a folder that has its C libraries, and returns its output.
func (b Backend) Run(t *testing.T, module *ir.Module, folder string) []byte {
	t.Helper()
	return b.run(t, module, folder, opt.Options{})
}

func (b Backend) run(t *testing.T, module *ir.Module, folder string, options opt.Options) []byte {
	t.Helper()
	options.Verify = true
	if runtime.GOOS != "linux" {
		t.Skip("the programs need Linux")
	}
	if err := opt.Run(module, options); err != nil {
		t.Fatal(err)
	}
	path := WriteFile(t, folder, "program", b.Build(t, module, link.Options{Arch: b.Arch, LibPaths: []string{folder}, OutputDir: folder}))
	if b.Arch == obj.HostArch() {
		return Tool(t, folder, path)
	}
	return Tool(t, folder, systems[b.Arch].emulator, "-L", "/usr/"+b.Arch.Triple(), path)
}

var systems = [...]struct {
	emulator    string
	write, exit int64
}{obj.X86: {"qemu-x86_64", 1, 231}, obj.ARM64: {"qemu-aarch64", 64, 94}}

// AddMain adds the entry of a program that calls a routine with no parameters, writes the bytes of
// a symbol to standard output, and exits.
func AddMain(module *ir.Module, arch obj.Arch, routine, output ir.SymID) {
	const threadBlockSize = 2048
	block := module.Add(&ir.Symbol{Name: "thread", Kind: ir.Writable, Linkage: ir.Local, Size: threadBlockSize, Align: 64})
	sym := &ir.Symbol{Name: "Core.Start.Start", CName: "main", Linkage: ir.Exported, Sig: &ir.Signature{C: true}, Traits: ir.NoRaise}
	var b ir.Builder
	b.Start(module.Add(sym), sym.Sig)
	b.Intrinsic(ir.SetThreadBlock, 0, b.Addr(block))
	b.Call(ir.CallInfo{Sig: module.Symbols[routine].Sig}, b.Addr(routine))
	b.Intrinsic(ir.Syscall, 0, b.Int(systems[arch].write), b.Int(1), b.Addr(output), b.Int(module.Symbols[output].Size))
	b.Intrinsic(ir.Syscall, 0, b.Int(systems[arch].exit), b.Int(0))
	sym.Func = b.Finish()
}

// define adds a routine whose body is made by build.
func define(module *ir.Module, b *ir.Builder, name string, sig *ir.Signature, build func()) ir.SymID {
	sym := &ir.Symbol{Name: name, Linkage: ir.Exported, Sig: sig, Traits: ir.NoRaise}
	id := module.Add(sym)
	b.Start(id, sig)
	build()
	sym.Func = b.Finish()
	return id
}

// random is the part of rand.Rand that does not clash with ir.Builder.
type random interface {
	IntN(n int) int
	Int32N(n int32) int32
	Int64N(n int64) int64
	Int64() int64
	NormFloat64() float64
}
