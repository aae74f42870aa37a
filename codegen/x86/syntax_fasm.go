package x86

import "blaise/codegen/native"

var fasm = syntax{native.Syntax{
	Name: "fasm", Command: "fasm -m 1048576 program.s program.o",
	Comment: "; %s", Preamble: "format ELF64",
	Text:      "section '.text' executable align %d",
	ReadOnly:  "section '.rodata' align %d",
	Relocated: "section '.data.rel.ro' writeable align %d",
	Writable:  "section '.data' writeable align %d",
	Zeroed:    "section '.bss' writeable align %d",
	Epilogue:  "section '.note.GNU-stack'",
	CName:     "C@%s", Label: "L@%d_%d", Global: "public %s", Extern: "extrn '%[1]s' as C@%[1]s",
	Align: "align %d", DataAlign: "align %d", ReserveAlign: "align %d", Zeros: "db %d dup 0", Reserve: "rb %d",
	Bytes: "db %s", Long: "dd %s", Quad: "dq %s", String: `db "%s"`,
}, intel{throughPLT: "PLT %s", absolute: "[dword %d]"}.instruction}
