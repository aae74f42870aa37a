package arm64

import (
	"encoding/binary"

	"blaise/codegen/native"
	"blaise/codegen/obj"
)

var le = binary.LittleEndian

const wordSize = 4

// assembler writes real instructions to a buffer, and to its listing if it has one.
type assembler struct {
	out *native.Buffer
	// last is the previous instruction, if canMerge says that the next may be merged with it.
	last     instruction
	canMerge bool
}

// put writes an instruction as it is.
func (a *assembler) put(in instruction) {
	if a.canMerge = false; in.sym != 0 {
		a.out.Reloc(in.reloc, in.sym, in.imm)
	}
	a.out.Bytes = le.AppendUint32(a.out.Bytes, in.encode())
	if l := a.out.Listing; l != nil {
		l.Instruction(in.text(l))
	}
}

// merge writes an instruction, or makes one of it and the last that merge wrote.
func (a *assembler) merge(in instruction) {
	if a.canMerge {
		if both, ok := merged(&a.last, &in); ok {
			a.out.Retract(wordSize)
			in = both
		}
	}
	a.put(in)
	a.last, a.canMerge = in, in.sym == 0
}

// merged returns the instruction that does the work of two: a pair, or an access that steps its base.
func merged(first, second *instruction) (both instruction, ok bool) {
	switch {
	case first.n != second.n || second.sym != 0:
	case first.isAtOffset() && second.isAtOffset():
		low, high := first, second
		if low.imm > high.imm {
			low, high = high, low
		}
		both = instruction{op: low.op + asPair, size: low.size, d: low.d, a: high.d, n: low.n, imm: low.imm}
		return both, first.op == second.op && first.op <= opLDRS && first.size == second.size && first.size >= 4 &&
			first.d.IsFloat() == second.d.IsFloat() && high.imm-low.imm == int64(low.size) && isPairOffset(low.imm, low.size) &&
			(first.op == opSTR || first.d != second.d && first.d != first.n)
	case first.isAtOffset():
		return first.stepping(second, postIndexed)
	case second.isAtOffset():
		return second.stepping(first, preIndexed)
	}
	return both, false
}

func (in *instruction) isAtOffset() bool {
	return in.op >= opSTR && in.op <= opLDPS && in.mod == atOffset
}

// stepping returns an access with the addition to its base that comes after or before it.
func (in *instruction) stepping(step *instruction, mod uint8) (both instruction, ok bool) {
	if step.op != opADDi && step.op != opSUBi || step.size != 8 || step.d != step.n || in.d == in.n {
		return both, false
	}
	both = *in
	if both.mod, both.imm = mod, step.imm; step.op == opSUBi {
		both.imm = -step.imm
	}
	if mod == postIndexed && in.imm == both.imm {
		both.mod = preIndexed
	} else if in.imm != 0 {
		return both, false
	}
	if in.op >= opSTP {
		return both, in.a != in.n && isPairOffset(both.imm, in.size)
	}
	return both, isShortOffset(both.imm)
}

func (a *assembler) bind(label native.Label) {
	a.canMerge = false
	a.out.Bind(label)
}

func (a *assembler) newLabelHere() native.Label {
	label := a.out.NewLabel()
	a.bind(label)
	return label
}

// unlessThreaded writes an instruction that becomes a jump in a program that can start a thread.
func (a *assembler) unlessThreaded(in instruction, to native.Label) {
	a.out.RelocToLabel(obj.ARM64ThreadedBranch, to)
	a.put(in)
	if l := a.out.Listing; l != nil && l.Whole.Threaded {
		a.out.Retract(0)
		l.Instruction(jump.text(l.Label(to)))
	}
}

func (*assembler) Pad(code []byte) {
	for at := 0; at < len(code); at += wordSize {
		le.PutUint32(code[at:], opcodes[opNOP].bits)
	}
}

func (*assembler) EncodeReference(code []byte, _ uint8, distance int32) {
	le.PutUint32(code, uint32(distance))
}
