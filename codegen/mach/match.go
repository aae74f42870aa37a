package mach

import (
	"math/bits"

	"blaise/compiler/ir"
)

// RegFor returns the register of v for an instruction that reads size bytes of it.
func (s *Selector) RegFor(v ir.Value, size uint8) VReg {
	if size < 8 {
		return s.LowReg(s.Low(v, size))
	}
	return s.Reg(v)
}

// OffsetReg returns a register that holds a fixed address plus an offset within MaxOffset.
func (s *Selector) OffsetReg(v ir.Value, offset int32) VReg {
	inst := s.Inst(v)
	info := VRegInfo{ir.I64, inst.Op, offset, inst.Aux}
	if s.offsetRegs[info] == 0 {
		if s.offsetRegs == nil {
			s.offsetRegs = map[VRegInfo]VReg{}
		}
		s.offsetRegs[info] = s.newReg(info)
	}
	return s.offsetRegs[info]
}

// InLoop reports whether the block in hand is in a loop.
func (s *Selector) InLoop() bool { return s.block.Loop != 0 }

// IsConst reports whether v is a particular integer.
func (s *Selector) IsConst(v ir.Value, want int64) bool {
	n, ok := s.Const(v)
	return ok && n == want
}

// IsFoldable reports whether the instruction in hand may compute v again at no loss.
func (s *Selector) IsFoldable(v ir.Value) bool { return s.IsNear(v) && !s.FeedsPhi(v) }

// IsFoldableSum reports whether v is a sum with few enough users to be repeated in each one's address.
func (s *Selector) IsFoldableSum(v ir.Value) bool {
	const mostUsers = 4
	return s.Inst(v).Op == ir.Add && s.IsFoldable(v) && s.Uses(v) <= mostUsers
}

// PlusConst recognises a v that is x + n, and whose constant an address may take over.
func (s *Selector) PlusConst(v ir.Value) (x ir.Value, n int64, ok bool) {
	inst := s.Inst(v)
	if inst.Op != ir.Add && inst.Op != ir.Sub {
		return v, 0, false
	}
	if n, ok = s.Const(inst.Args[1]); inst.Op == ir.Sub {
		n = -n
	}
	return inst.Args[0], n, ok && (s.IsFoldable(v) || s.Inst(inst.Args[0]).Op.IsFloating())
}

// HasLowForm reports whether a 32-bit instruction gives the low half of inst's value.
func (s *Selector) HasLowForm(inst *ir.Inst) bool {
	switch inst.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Xor, ir.Neg, ir.Not:
		return true
	case ir.Or:
		_, _, rotates := s.Rotation(inst, 64)
		return !rotates
	case ir.Shl:
		n, ok := s.Const(inst.Args[1])
		return ok && n&63 < 32
	}
	return false
}

// ShiftCount returns the count of a shift without a mask that the shift applies itself.
func (s *Selector) ShiftCount(v ir.Value) ir.Value {
	if masked := s.Inst(v); masked.Op == ir.And {
		if mask, ok := s.Const(masked.Args[1]); ok && mask&63 == 63 {
			return masked.Args[0]
		}
	}
	return v
}

// SwitchBase returns the value for the first entry of a Switch's jump table.
func (s *Selector) SwitchBase(inst *ir.Inst) int64 {
	// paddedEntries is how many unused entries are worth a subtraction.
	const paddedEntries = 4
	if table := s.Source.Tables[inst.Aux]; len(table) > 0 && uint64(table[0].Low) > paddedEntries {
		return table[0].Low
	}
	return 0
}

// SelectSyscall emits v as an op that has its arguments and its result in particular registers.
func (s *Selector) SelectSyscall(v ir.Value, op Op, regs []Reg, result Reg, destroyed RegSet) {
	var values [7]VReg
	args := s.Source.Args(v)
	for i, arg := range args {
		values[i] = s.Reg(arg)
	}
	s.Emit(op).Regs = destroyed
	for i := range args {
		s.AddFixed(values[i], 0, regs[i])
	}
	if s.IsWanted(v) {
		s.AddFixed(s.Reg(v), Def, result)
	}
}

// Pieces yields the offsets and widths of accesses that cover size bytes. The last may overlap another.
func Pieces(size int64) func(yield func(int64, uint8) bool) {
	return func(yield func(int64, uint8) bool) {
		for offset := int64(0); offset < size; {
			width := min(int64(16), 1<<bits.Len64(uint64(size-offset-1)))
			if width > size {
				width /= 2
			}
			if !yield(min(offset, size-width), uint8(width)) {
				return
			}
			offset += width
		}
	}
}

// Bound recognises the test that an index is below the length of a sequence that may be nil, when
// the branch in hand can read the length itself and nothing after it has asked for it.
func (s *Selector) Bound(condition ir.Value) (index, sequence ir.Value, ok bool) {
	test := s.Inst(condition)
	if test.Op != ir.ULt {
		return ir.None, ir.None, false
	}
	v := test.Args[1]
	length := s.Inst(v)
	return test.Args[0], length.Args[0], length.Op == ir.Length && length.Flags&ir.NonNil == 0 && s.IsUnchanged(v) && !s.IsWanted(v)
}

// reportsBound reports whether the block in hand has just failed a test of a length, and can read it
// again for its message. The test then needs no register for it.
func (s *Selector) reportsBound(length ir.Value) bool {
	src, edge := s.Source, &s.Func.Edges[s.block.FirstPred]
	branch := src.Terminator(s.Func.Blocks[edge.From].Source)
	if edge.NextPred != NoEdge || s.Inst(branch).Op != ir.If || s.Inst(length).Flags&ir.NonNil != 0 {
		return false
	}
	test := s.Inst(s.Inst(branch).Args[0])
	return test.Op == ir.ULt && test.Args[1] == length && s.values[length].epoch == s.values[branch].epoch &&
		s.IsUnchanged(src.Blocks[s.block.Source].Insts[0])
}
