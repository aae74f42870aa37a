package x86

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

const idioms = `
	.set Step, 2 + 3 * 4 | 1
start:	endbr64; mov %esi, %eax   # two statements
	MOVQ $Step<<2, %RCX       /* any case */
	andl $0xffffffdf, %ecx; and $0xfffffffffffffff0, %rsp; movb $0xff, (%rdi); cmpb $'a', %al
	movabsq $0x1122334455667788, %rdx; mov $-(1+1), %r8w; mov $0b101, %dl; mov $017, %edx
	sal %rax; sarl %cl, %edx; shr $4, %bx; imul $3, %rax; imulq (%rsi)
	mov %ah, %bl; movzbl %ch, %edx; movzx %al, %ecx; movsx %ax, %rcx; movslq %eax, %rax; movsbq (%rax), %rax
	cdqe; cqo; cltd; setz %al; setnae 1(%rax); cmovnz %rax, %rbx; cmovll %eax, %ebx
	lock
	cmpxchgq %rdx, (%rdi)
	lock; xaddl %eax, (%rdi); xchg %rax, (%rdi); rep movsb; repne scasb; rep stosq; movsl
	movq %fs:0, %rax; mov (%rdi, %rdx), %rax; lea -8(,%rax,8), %rax; lea (1+2)*4(%rax), %eax
	movq %rax, %xmm0; movd %xmm3, %r8d; movq (%rax), %xmm1; movq %xmm1, %xmm2; cvtsi2sd %rdi, %xmm0
	cmpltsd %xmm1, %xmm0; pshufd $0xE4, %xmm3, %xmm3; cvttsd2siq %xmm0, %rax
1:	dec %ecx; jnz 1b; jc 1f; jmp .Lfar
1:	call start; call *%rax; callq *8(%rbx); jmp *(%rax); pushq $1; push %rbp; popq (%rax); retq
	cmpl $0, .Ldata+4(%rip); movdqa .Ldata(%rip), %xmm1
	.fill 200, 1, 0x90
.Lfar:	jle start
.Ldata:	.byte 1, -1; .word 2; .long 3; .quad -4; .ascii "a#;"; .asciz "b\n"; .zero 3; .double -1.5e-3; .float 2.5
`

func TestAsmIdiomsAgreeWithGas(t *testing.T) {
	got, want := backendtest.Must(parse(idioms))(t), assemble(t, &gas, idioms)
	if !bytes.Equal(got, want) {
		t.Errorf("got\n% x\nwant\n% x", got, want)
	}
}

func TestAsmErrors(t *testing.T) {
	for text, want := range map[string]string{
		" frob %rax":               `10:5: unknown instruction "frob"`,
		"\n  mov rax, 1":           "11:7: asm routines are written in AT&T syntax",
		"{ a\n b } mov A, %eax":    "11:10: A is not a label, a global variable or a routine",
		"\ninc (%rax)":             "11:1: the size of inc is not clear",
		"\nmovl %rax, %ebx":        "11:1: movl does not take these operands",
		"\naddq $0x80000000, %rax": "11:1: addq does not take these operands",
		"\nmov (%eax), %eax":       "11:6: an address needs a 64-bit register",
		"\nmov (%rax,%rsp), %eax":  "11:5: an index cannot be %rsp",
		"\nmov %ah, %sil":          "11:5: %ah cannot be encoded",
		"\nmov %ymm0, %eax":        `11:5: "%ymm0" is not an integer or SSE register`,
		"\nx: mov x, %eax":         "11:8: code is position-independent",
		"\nx: mov $x, %eax":        "11:9: code is position-independent",
		"\nx:\nx:":                 "12:1: label x is defined twice",
		"\njmp 1f":                 "11:5: no label 1: follows",
		"\njmp 1b":                 "11:5: no label 1: comes before",
		"\ncall %rax":              "11:6: a jump or call has a *",
		"\nlock mov %eax, (%rax)":  "11:1: lock cannot go before",
		"\nmov $1/0, %eax":         "11:7: division by zero",
		"\nmov $1,":                "11:8: expected an operand before the end of the line",
		"\n.section .data":         "11:1: an asm routine cannot change section",
		"\n.byte 256":              "11:7: 256 does not fit in 8 bits",
		"\n.zero 1<<40":            "11:7: expected a number from 0 to",
		strings.Repeat(".fill 65536, 8, 0\n", 40): "42:1: an asm routine cannot be larger",
		"\nlock":                           "11:5: expected an instruction",
		"mov $" + strings.Repeat("(", 500): "the expression is nested too deeply",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzAsm(f *testing.F) {
	for line := range strings.Lines(idioms) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !strings.HasPrefix(err.Error(), "a.pas:") {
			t.Errorf("an error with no position: %v", err)
		}
	})
}

// TestAsmRuns has one routine call another by name, and store the sum of 1 to 10 in a variable.
func TestAsmRuns(t *testing.T) {
	backends := []backendtest.Backend{encoding}
	for _, syntax := range native.Syntaxes(Target) {
		backends = append(backends, backendtest.Assembled(obj.X86, Target, syntax))
	}
	for n, backend := range backends {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			module := ir.NewModule("test")
			add := func(name string, asm *ir.Asm) ir.SymID {
				return module.Add(&ir.Symbol{Name: name, Linkage: ir.Local, Sig: &ir.Signature{}, Asm: asm})
			}
			total := module.Add(&ir.Symbol{Name: "total", Kind: ir.Writable, Linkage: ir.Local, Size: 8, Align: 8})
			sum := add("sum", &ir.Asm{Text: "xor %eax, %eax { clear }\n1: add %rcx, %rax; loop 1b; ret"})
			outer := add("outer", &ir.Asm{
				Text: "sub $16, %rsp; mov ten(%rip), %ecx; call Sum; mov %rax, Total(%rip); jmp 1f; .balign 8; ten: .long 10; 1:", Framed: true,
				Names: []ir.AsmName{{Word: "Sum", Symbol: sum}, {Word: "Total", Symbol: total}},
			})
			backendtest.AddMain(module, obj.X86, outer, total)
			if got := binary.LittleEndian.Uint64(backend.Run(t, module, t.TempDir())); got != 55 {
				t.Errorf("got %d, want 55", got)
			}
		})
	}
}
