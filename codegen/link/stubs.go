package link

import (
	"encoding/binary"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

var le = binary.LittleEndian

// template is a piece of machine code whose relocations all have one target.
type template struct {
	code   []byte
	relocs []obj.Reloc
}

// machine is what the linker knows of an architecture.
type machine struct {
	pageSize    uint64
	interpreter string
	// start passes the stack pointer and the loader's finaliser to its target.
	start template
	// stub jumps to a foreign symbol.
	stub template
	// relative is the ELF relocation that adds the load address.
	relative uint32
	// returnRegister and entryFrame describe a routine's frame at its first instruction, in DWARF.
	returnRegister byte
	entryFrame     []byte
}

func words(instructions ...uint32) []byte {
	var code []byte
	for _, instruction := range instructions {
		code = le.AppendUint32(code, instruction)
	}
	return code
}

var machines = [...]machine{
	obj.X86: {
		pageSize: 1 << 12, interpreter: "/lib64/ld-linux-x86-64.so.2",
		start: template{[]byte{
			0x31, 0xed, // xor %ebp, %ebp
			0x48, 0x89, 0xe7, // mov %rsp, %rdi
			0x48, 0x89, 0xd6, // mov %rdx, %rsi
			0x48, 0x83, 0xe4, 0xf0, // and $-16, %rsp
			0xe8, 0, 0, 0, 0, // call target
			0x0f, 0x0b, // ud2
		}, []obj.Reloc{{Offset: 13, Kind: obj.X86Call32, Addend: -4}}},
		stub: template{
			[]byte{0xff, 0x25, 0, 0, 0, 0}, // jmp *cell(%rip)
			[]obj.Reloc{{Offset: 2, Kind: obj.X86GOT32, Addend: -4}},
		},
		relative:       x86Relative,
		returnRegister: 16,
		entryFrame:     []byte{cfaDefine, 7, 8, cfaSaved | 16, 1},
	},
	obj.ARM64: {
		pageSize: 1 << 16, interpreter: "/lib/ld-linux-aarch64.so.1",
		start: template{words(
			0xd280001d, // mov x29, #0
			0xaa0003e1, // mov x1, x0
			0x910003e0, // mov x0, sp
			0x94000000, // bl target
			0xd4200000, // brk #0
		), []obj.Reloc{{Offset: 12, Kind: obj.ARM64Call26}}},
		stub: template{words(
			0x90000010, // adrp x16, cell
			0xf9400210, // ldr x16, [x16, :lo12:cell]
			0xd61f0200, // br x16
		), []obj.Reloc{{Offset: 0, Kind: obj.ARM64GOTPage21}, {Offset: 4, Kind: obj.ARM64GOTLow12}}},
		relative:       arm64Relative,
		returnRegister: 30,
		entryFrame:     []byte{cfaDefine, 31, 0},
	},
}

var arm64Veneer = template{words(
	0x90000010, // adrp x16, target
	0x91000210, // add x16, x16, :lo12:target
	0xd61f0200, // br x16
), []obj.Reloc{{Offset: 0, Kind: obj.ARM64Page21}, {Offset: 4, Kind: obj.ARM64Low12}}}

func (g *graph) machine() *machine { return &machines[g.Arch] }

func (g *graph) addCode(name string, t template, target ref, addend int64) ref {
	relocs := make([]obj.Reloc, len(t.relocs))
	for i, reloc := range t.relocs {
		relocs[i] = obj.Reloc{Offset: reloc.Offset, Kind: reloc.Kind, Target: target, Addend: reloc.Addend + addend}
	}
	return g.add(obj.Symbol{Name: name, Kind: ir.Code, Align: 8, Data: t.code, Relocs: relocs})
}

// stub returns code that jumps to a foreign symbol.
func (g *graph) stub(target ref) ref {
	if g.stubs[target] == 0 {
		g.stubs[target] = g.addCode(g.nodes[target].Name+"@plt", g.machine().stub, target, 0)
	}
	return g.stubs[target]
}

// cell returns data that holds a symbol's address.
func (g *graph) cell(target ref) ref {
	if g.cells[target] == 0 {
		g.cells[target] = g.addPointers(g.nodes[target].Name+"@got", target)
	}
	return g.cells[target]
}

// addPointers makes a read-only array of addresses, in which ref 0 is nil.
func (g *graph) addPointers(name string, targets ...ref) ref {
	s := obj.Symbol{Name: name, Kind: ir.ReadOnly, Align: 8}
	for _, target := range targets {
		appendPointer(&s, target)
	}
	return g.add(s)
}

func appendPointer(s *obj.Symbol, target ref) {
	if target != 0 {
		s.Relocs = append(s.Relocs, obj.Reloc{Offset: uint32(len(s.Data)), Kind: obj.Absolute64, Target: target})
	}
	appendInteger(s, 0)
}

func appendInteger(s *obj.Symbol, value uint64) {
	s.Data = le.AppendUint64(s.Data, value)
	s.Size = int64(len(s.Data))
}
