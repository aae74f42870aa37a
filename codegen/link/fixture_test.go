package link

import (
	"bytes"
	stdelf "debug/elf"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// step is a few instructions. Steps pass one value along, in the first argument's register.
type step struct {
	forms  [2]template
	target string
}

func x86(kind obj.RelocKind, offset uint32, code ...byte) template {
	return template{code, []obj.Reloc{{Offset: offset, Kind: kind, Addend: -4}}}
}

func arm64Pair(first, second obj.RelocKind, instructions ...uint32) template {
	return template{words(instructions...), []obj.Reloc{{Kind: first}, {Offset: 4, Kind: second}}}
}

func plain(x86 []byte, arm64 ...uint32) step {
	return step{forms: [2]template{{code: x86}, {code: words(arm64...)}}}
}

func number(n uint16) step {
	return plain([]byte{0xbf, byte(n), byte(n >> 8), 0, 0}, 0xd2800000|uint32(n)<<5)
}

func load(offset byte) step {
	return plain([]byte{0x48, 0x8b, 0x7f, offset}, 0xf9400000|uint32(offset/8)<<10)
}

func address(target string) step {
	return step{[2]template{
		x86(obj.X86Relative32, 3, 0x48, 0x8d, 0x3d, 0, 0, 0, 0), arm64Pair(obj.ARM64Page21, obj.ARM64Low12, 0x90000000, 0x91000000),
	}, target}
}

func addressFromCell(target string) step {
	return step{[2]template{
		x86(obj.X86GOT32, 3, 0x48, 0x8b, 0x3d, 0, 0, 0, 0), arm64Pair(obj.ARM64GOTPage21, obj.ARM64GOTLow12, 0x90000000, 0xf9400000),
	}, target}
}

func threadOffset(target string) step {
	return step{[2]template{
		{[]byte{0xbf, 0, 0, 0, 0}, []obj.Reloc{{Offset: 1, Kind: obj.X86ThreadOffset32}}},
		arm64Pair(obj.ARM64ThreadOffsetHigh16, obj.ARM64ThreadOffsetLow16, 0xd2a00000, 0xf2800000),
	}, target}
}

// call keeps the stack aligned and the return address safe, and passes the result on.
func call(target string) step {
	return step{[2]template{
		x86(obj.X86Call32, 2, 0x50, 0xe8, 0, 0, 0, 0, 0x5a, 0x48, 0x89, 0xc7),
		{words(0xf81f0ffe, 0x94000000, 0xf84107fe), []obj.Reloc{{Offset: 4, Kind: obj.ARM64Call26}}},
	}, target}
}

var (
	leave = plain([]byte{0x48, 0x89, 0xf8, 0xc3}, 0xd65f03c0)
	// exit ends the process with the value as its status.
	exit        = plain([]byte{0xb8, 231, 0, 0, 0, 0x0f, 0x05}, 0xd2800bc8, 0xd4000001)
	countUpdate = step{forms: [2]template{
		{[]byte{0x3e, 0xff, 0x07}, []obj.Reloc{{Kind: obj.X86LockPrefix}}},
		{words(0xd503201f), []obj.Reloc{{Kind: obj.ARM64ThreadedBranch, Addend: 8}}},
	}}
)

// testUnit is a module whose symbols are declared in the IR's text, and whose code is steps.
type testUnit struct {
	*ir.Module
	t    testing.TB
	arch obj.Arch
	code map[ir.SymID]*obj.Code
}

func newUnit(t testing.TB, arch obj.Arch, name string, declarations ...string) *testUnit {
	module, err := ir.Parse(strings.Join(declarations, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	module.Name = name
	return &testUnit{module, t, arch, map[ir.SymID]*obj.Code{}}
}

func (u *testUnit) symbol(name string) *ir.Symbol { return u.Symbols[u.Lookup(name)] }

// routine defines a routine, which is exported unless it was declared otherwise.
func (u *testUnit) routine(name string, steps ...step) *testUnit {
	id, _ := u.Declare(name, ir.Code)
	if u.Symbols[id].Linkage == ir.Imported {
		u.Symbols[id].Linkage = ir.Exported
	}
	code := &obj.Code{}
	for _, s := range steps {
		form := s.forms[u.arch]
		for _, reloc := range form.relocs {
			reloc.Offset += uint32(len(code.Bytes))
			if s.target != "" {
				reloc.Target, _ = u.Declare(s.target, ir.Code)
			}
			code.Relocs = append(code.Relocs, reloc)
		}
		code.Bytes = append(code.Bytes, form.code...)
	}
	u.code[id] = code
	return u
}

func (u *testUnit) start(steps ...step) *testUnit {
	return u.routine(startName, append(steps, exit)...)
}

func (u *testUnit) object() []byte {
	code := make([]*obj.Code, len(u.Symbols))
	for id, c := range u.code {
		code[id] = c
	}
	return must(obj.Write(obj.Contents{Arch: u.arch, Module: u.Module, Code: code, Debug: u.DebugTypes != nil}))(u.t)
}

// decoded takes units through their object files.
func decoded(units ...*testUnit) []*obj.Unit {
	var result []*obj.Unit
	for _, u := range units {
		result = append(result, must(must(obj.Open(u.object()))(u.t).Unit())(u.t))
	}
	return result
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func eachArch(t *testing.T, test func(t *testing.T, arch obj.Arch)) {
	for _, arch := range []obj.Arch{obj.X86, obj.ARM64} {
		t.Run(arch.String(), func(t *testing.T) { test(t, arch) })
	}
}

// program is a linked executable.
type program struct {
	*stdelf.File
	t    *testing.T
	arch obj.Arch
	data []byte
}

func linked(t *testing.T, options Options, units ...*testUnit) program {
	t.Helper()
	options.Arch = units[0].arch
	return opened(t, options.Arch, must(Executable(decoded(units...), options))(t))
}

func opened(t *testing.T, arch obj.Arch, data []byte) program {
	return program{must(stdelf.NewFile(bytes.NewReader(data)))(t), t, arch, data}
}

func expectRefusal(t *testing.T, want string, options Options, units ...*testUnit) {
	t.Helper()
	options.Arch = units[0].arch
	if _, err := Executable(decoded(units...), options); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func needTool(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("%s is not installed", name)
	}
	return path
}

func (p program) expectStatus(want int) {
	p.t.Helper()
	p.expectStatusIn(p.t.TempDir(), want)
}

func (p program) expectStatusIn(folder string, want int) {
	p.t.Helper()
	path := filepath.Join(folder, "program")
	if err := os.WriteFile(path, p.data, 0o700); err != nil {
		p.t.Fatal(err)
	}
	command := exec.Command(path)
	if p.arch != obj.HostArch() {
		if p.Type == stdelf.ET_DYN {
			needTool(p.t, p.arch.Triple()+"-gcc")
		}
		cpu, _, _ := strings.Cut(p.arch.Triple(), "-")
		command = exec.Command(needTool(p.t, "qemu-"+cpu), "-L", "/usr/"+p.arch.Triple(), path)
	}
	output, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		p.t.Fatal(err)
	}
	if status := command.ProcessState.ExitCode(); status != want || len(output) > 0 {
		p.t.Errorf("got %v and output %q, want status %d", command.ProcessState, output, want)
	}
}

// find returns a symbol's address, or 0 if the program lacks it.
func (p program) find(name string) uint64 {
	for _, symbol := range must(p.Symbols())(p.t) {
		if symbol.Name == name {
			return symbol.Value
		}
	}
	return 0
}

// at returns the program's bytes from an address on.
func (p program) at(address uint64) []byte {
	for _, segment := range p.Progs {
		if segment.Type == stdelf.PT_LOAD && address-segment.Vaddr < segment.Filesz {
			return p.data[segment.Off+address-segment.Vaddr:]
		}
	}
	p.t.Fatalf("nothing is loaded at %#x", address)
	return nil
}

// The fields of the image, in words.
const (
	flagsField = iota
	unitCountField
	unitsField
	threadSizeField
	threadImageSizeField
	threadImageField
	textField
	routineCountField
	traceField
)

func (p program) image(field int) uint64 { return le.Uint64(p.at(p.find(imageName))[8*field:]) }

// compileC runs the architecture's gcc on a source text, in a folder.
func compileC(t *testing.T, arch obj.Arch, folder, source string, arguments ...string) {
	t.Helper()
	command := exec.Command(needTool(t, arch.Triple()+"-gcc"), append([]string{"-x", "c", "-", "-x", "none"}, arguments...)...)
	command.Dir, command.Stdin = folder, strings.NewReader(source)
	if output, err := command.CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("gcc: %v\n%s", err, output)
	}
}
