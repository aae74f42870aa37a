package x86

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"blaise/codegen/backendtest"
	"blaise/codegen/link"
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// sample is an instruction, with its encoding.
type sample struct {
	instruction
	code []byte
}

// candidates returns operands of each kind, covering every special case of the encoding.
func candidates(kind rune, size uint8) (list []written) {
	add := func(size uint8, operands ...operand) {
		for _, o := range operands {
			list = append(list, written{operand: o, size: size})
		}
	}
	switch kind {
	case 'r':
		add(size, reg(rax), reg(rbx), reg(rsi), reg(r9), reg(r12))
	case 'c':
		add(1, reg(rcx))
	case 'x':
		add(0, reg(xmm0+1), reg(xmm0+13))
	case 'm':
		add(0, at(rax, 0), at(rsp, 8), at(rbp, 0), at(r12, 0), at(r13, -129), indexed(rdi, r12, 3, 127),
			indexed(r13, rbp, 1, 0), indexed(mach.NoReg, rcx, 2, 16), at(mach.NoReg, 40))
	case 'b':
		add(0, imm(1), imm(7))
	case 'i':
		add(0, imm(-1), imm(127), imm(-1<<(8*min(size, 4)-1)))
	case 'l':
		add(0, imm(1<<40))
	}
	return list
}

// samples returns every form of every instruction, with each candidate in each position.
func samples() (list []sample) {
	for op := opNone + 1; int(op) < len(opcodes); op++ {
		for _, f := range forms[opcodes[op].shape] {
			for _, size := range []uint8{0, 1, 2, 4, 8} {
				list = appendSamples(list, op, size, strings.Fields(f.operands))
			}
		}
	}
	return list
}

func appendSamples(list []sample, op opcode, size uint8, words []string) []sample {
	choices, most := make([][]written, len(words)), 1
	for n, word := range words {
		for _, kind := range word {
			choices[n] = append(choices[n], candidates(kind, (&instruction{opcodeInfo: &opcodes[op], size: size}).sizeOf(n))...)
		}
		most = max(most, len(choices[n]))
	}
	for round := range 2 * most {
		var operands []written
		var plain [3]operand
		for n := range words {
			operands = append(operands, choices[n][(round+n*(round/most))%len(choices[n])])
			plain[n] = operands[n].operand
		}
		if accepts(op, size, operands) && (op != opXCHG || plain[0] != plain[1]) {
			a := assembler{out: &native.Buffer{}}
			a.op3(op, size, plain[0], plain[1], plain[2])
			list = append(list, sample{instruction{&opcodes[op], size, plain[:len(words)]}, a.out.Bytes})
		}
	}
	return list
}

func (s *sample) String() string { return gas.instruction(nil, &s.instruction) }

// undecodable lists what x/arch does not know by these names. GNU as still checks them.
var undecodable = []string{"endbr64", "int3", "rdrand", "rdseed", "vzeroupper"}

func TestEncodingsDecode(t *testing.T) {
	for _, s := range samples() {
		if slices.Contains(undecodable, s.name) {
			continue
		}
		decoded, err := x86asm.Decode(s.code, 64)
		if err != nil || decoded.Len != len(s.code) {
			t.Fatalf("%v: % x decodes to %d bytes, %v", &s, s.code, decoded.Len, err)
		}
		name := strings.TrimSuffix(strings.ToLower(decoded.Op.String()), "_xmm")
		if want := cmp.Or(s.intel, s.name); name != want && (s.shape != shapeString || name[:4] != want) {
			t.Fatalf("%v decodes to %v", &s, decoded)
		}
		for n, o := range s.operands {
			// These have only one order of operands, and may be written in either.
			if got := decoded.Args[n]; s.shape != shapeExchange && s.shape != shapeTest && !agrees(got, o, s.sizeOf(n)) {
				t.Fatalf("%v decodes to %v", &s, decoded)
			}
		}
	}
}

func agrees(got x86asm.Arg, want operand, size uint8) bool {
	is := func(got x86asm.Reg, want mach.Reg, size uint8) bool {
		switch {
		case want == mach.NoReg:
			return got == 0
		case want.IsFloat():
			return got == x86asm.X0+x86asm.Reg(want-xmm0)
		case size == 1 && want >= rsp:
			return got == x86asm.SPB+x86asm.Reg(want-rsp)
		}
		return got == [...]x86asm.Reg{1: x86asm.AL, 2: x86asm.AX, 4: x86asm.EAX, 8: x86asm.RAX}[size]+x86asm.Reg(want)
	}
	switch got := got.(type) {
	case x86asm.Reg:
		return want.isReg() && is(got, want.reg(), size)
	case x86asm.Imm:
		return want.isImm() && (int64(got)-want.value)<<(64-8*max(size, 1)) == 0
	case x86asm.Mem:
		return want.isMemory() && is(got.Base, want.reg(), 8) && is(got.Index, want.index(), 8) &&
			int32(got.Disp) == int32(want.value) && (got.Index == 0 || got.Scale == 1<<want.scale())
	}
	return false
}

// assemble returns the code that a real assembler makes of text.
func assemble(t *testing.T, s *syntax, text string) []byte {
	folder, command := t.TempDir(), strings.Fields(s.Command)
	backendtest.WriteFile(t, folder, "program.s", fmt.Appendf(nil, "%s\n"+s.Text+"\n%s\n", s.Preamble, 16, text))
	if s == &gas {
		command[0] = encoding.Arch.Tool("as")
	}
	backendtest.Tool(t, folder, command[0], command[1:]...)
	file := backendtest.Must(elf.Open(filepath.Join(folder, "program.o")))(t)
	defer file.Close()
	return backendtest.Must(file.Section(".text").Data())(t)
}

// TestAssemblersAgree wants the same bytes from GNU as, and the same meaning from the others.
func TestAssemblersAgree(t *testing.T) {
	all := samples()
	for _, syntax := range syntaxes {
		t.Run(syntax.Name, func(t *testing.T) {
			var text strings.Builder
			for _, s := range all {
				fmt.Fprintln(&text, syntax.instruction(&native.Listing{Whole: &link.Whole{}}, &s.instruction))
			}
			code := assemble(t, syntax, text.String())
			for _, s := range all {
				if bytes.HasPrefix(code, s.code) {
					code = code[len(s.code):]
					continue
				}
				ours, _ := x86asm.Decode(s.code, 64)
				theirs, _ := x86asm.Decode(code, 64)
				if s.shape == shapeExchange && ours.Args[0] != theirs.Args[0] {
					ours.Args[0], ours.Args[1] = ours.Args[1], ours.Args[0]
				}
				if syntax == &gas || meaning(ours) != meaning(theirs) {
					t.Fatalf("%v: we write % x (%v), and the assembler % x (%v)", &s, s.code, ours, code[:theirs.Len], theirs)
				}
				code = code[theirs.Len:]
			}
		})
	}
}

func meaning(inst x86asm.Inst) string { return fmt.Sprint(inst.Op, inst.Args, inst.MemBytes) }

func parse(text string) ([]byte, error) {
	module := ir.NewModule("test")
	id := module.Add(&ir.Symbol{Name: "routine", Asm: &ir.Asm{Text: text, File: "a.pas", Line: 10, Column: 4}})
	code, err := native.NewCompiler(Target, native.Options{}).Compile(module, id)
	if err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(code.Bytes, []byte{0x0F, 0x0B}), nil
}

func TestAsmReadsWhatWePrint(t *testing.T) {
	var text strings.Builder
	all := samples()
	for _, s := range all {
		fmt.Fprintln(&text, &s)
	}
	code := backendtest.Must(parse(text.String()))(t)
	for _, s := range all {
		var ok bool
		if code, ok = bytes.CutPrefix(code, s.code); !ok {
			t.Fatalf("%v: got % x, want % x", &s, code[:len(s.code)], s.code)
		}
	}
}
