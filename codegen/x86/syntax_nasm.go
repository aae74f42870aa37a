package x86

import "blaise/codegen/native"

// With -O1 nasm does not search for the shortest branches, which takes it minutes in a large program.
var nasm = syntax{native.Syntax{
	Name: "nasm", Command: "nasm -O1 -f elf64 -o program.o program.s",
	Comment: "; %s", Preamble: "default rel\n\t%use smartalign\n\talignmode p6",
	Text:      "section .text progbits alloc exec nowrite align=%d",
	ReadOnly:  "section .rodata progbits alloc noexec nowrite align=%d",
	Relocated: "section .data.rel.ro progbits alloc noexec write align=%d",
	Writable:  "section .data progbits alloc noexec write align=%d",
	Zeroed:    "section .bss nobits alloc noexec write align=%d",
	Epilogue:  "section .note.GNU-stack noalloc noexec nowrite progbits",
	CName:     "$%s", Label: "..@%d_%d", Global: "global %s", Extern: "extern $%s",
	Align: "align %d", DataAlign: "align %d, db 0", ReserveAlign: "alignb %d", Zeros: "times %d db 0", Reserve: "resb %d",
	Bytes: "db %s", Long: "dd %s", Quad: "dq %s", String: `db "%s"`,
}, intel{throughPLT: "%s wrt ..plt", absolute: "[abs %d]"}.instruction}
