package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// address is a memory operand before allocation: a base with an offset, or a register with an index.
type address struct {
	kind, mod, amount uint8
	isVolatile        bool
	base, index       mach.VReg
	sym               int32
	offset            int64
}

func (a address) plus(offset int64) address { a.offset += offset; return a }

// isSmallOffset bounds the offsets that go with a symbol or a slot.
func isSmallOffset(n int64) bool { return n > -mach.MaxOffset && n < mach.MaxOffset }

// access emits c with an address.
func (s rules) access(do mach.Op, c choice, a address) {
	c.n, c.m, c.mod, c.amount, c.imm = a.base, a.index, a.mod, a.amount, a.offset
	inst := s.start(do, c, 0)
	if a.isVolatile {
		inst.Disp = volatile
	}
	if inst.Cond, inst.Sym = a.kind, a.sym; a.kind == baseSlot {
		inst.Effect = mach.UsesFrame
	}
}

func (s rules) load(dst mach.VReg, size uint8, signed bool, from address) {
	c := choice{op: opLDR, size: size, d: dst}
	if signed {
		c.op = opLDRS
	}
	s.access(doAccess, c, from)
}

func (s rules) store(src mach.VReg, size uint8, to address) {
	s.access(doAccess, choice{op: opSTR, size: size, d: src}, to)
}

// withoutOffset moves the constants that are added to v into offset, while an access of a size can hold it.
func (s rules) withoutOffset(v ir.Value, offset int64, size uint8) (ir.Value, int64) {
	for range 3 {
		x, n, ok := s.PlusConst(v)
		if !ok || !isSmallOffset(n) || !isOffset(offset+n, size) && !s.Inst(x).Op.IsFloating() {
			break
		}
		v, offset = x, offset+n
	}
	return v, offset
}

func (s rules) addressOfAccess(inst *ir.Inst, size uint8) address {
	a := s.addressOf(inst.Args[0], int64(inst.Offset()), size)
	a.isVolatile = inst.Flags&ir.Volatile != 0
	return a
}

// addressOf returns v + offset, for an access of a size.
func (s rules) addressOf(v ir.Value, offset int64, size uint8) address {
	v, offset = s.withoutOffset(v, offset, size)
	if s.IsFoldableSum(v) {
		if a, ok := s.addressOfSum(s.Inst(v), offset, size); ok {
			return a
		}
	}
	a := s.addressOfBase(v, offset, size)
	if a.kind == baseReg && !isOffset(offset, size) && s.InLoop() {
		return address{base: a.base, index: s.ConstReg(ir.I64, offset), mod: uxtx}
	}
	return a
}

// addressOfSum makes one side of a sum the index, unless the sum would be needed anyway.
func (s rules) addressOfSum(sum *ir.Inst, offset int64, size uint8) (a address, ok bool) {
	base, index := sum.Args[0], sum.Args[1]
	if s.foldRank(base, 8) > s.foldRank(index, 8) || s.IsFixedAddress(index) {
		base, index = index, base
	}
	a.mod = uxtx
	if shift, ok := s.shiftOf(index, 8); ok {
		if shift.mod != lsl || uint32(shift.amount) != log2(size) {
			return a, false
		}
		index, a.amount = shift.x, shift.amount
	}
	switch {
	case offset == 0 && s.Inst(base).Op == ir.ThreadBlock:
		a.kind = baseThread
	case offset == 0:
		a.base = s.Reg(base)
	case s.IsFixedAddress(base) && isSmallOffset(offset) && s.InLoop():
		a.base = s.OffsetReg(base, int32(offset))
	default:
		return a, false
	}
	if extend := s.Inst(index); s.Sole(index, ir.Extend) && mach.Width(extend.Mem) == 4 {
		a.index, a.mod = s.RegFor(index, 4), extensionFor(extend.Mem)
	} else {
		a.index = s.Reg(index)
	}
	return a, true
}

// addressOfBase returns v + offset, with no index, for an access of a size or with size 1 for its own sake.
func (s rules) addressOfBase(v ir.Value, offset int64, size uint8) address {
	inst := s.Inst(v)
	a := address{sym: int32(inst.Aux), offset: offset}
	switch {
	case inst.Op == ir.SlotAddr:
		a.kind = baseSlot
	case inst.Op == ir.ThreadBlock:
		a.kind, a.sym = baseThread, 0
	case inst.Op == ir.Addr && s.Module.Symbols[inst.Aux].Kind == ir.ThreadLocal && offset >= 0:
		a.kind = baseThread
	case s.IsFixedAddress(v) && s.canName(s.Module.Symbols[inst.Aux], offset, size):
		a.kind = baseSymbol
	default:
		return address{base: s.Reg(v), offset: offset}
	}
	return a
}

// canName reports whether an access should name a symbol itself. The linker can give it only an aligned
// offset, and in a loop a register that holds the address saves finding the page on each turn.
func (s rules) canName(sym *ir.Symbol, offset int64, size uint8) bool {
	return !s.InLoop() && isSmallOffset(offset) && max(sym.Align, 1) >= int32(size) && offset%int64(size) == 0
}

// addressOfBlock returns the address v, in a form that takes further offsets.
func (s rules) addressOfBlock(v ir.Value, size int64) address {
	var offset int64
	if size <= unrolledBytes {
		v, offset = s.withoutOffset(v, 0, 1)
	}
	if s.Inst(v).Op == ir.Addr {
		return address{base: s.Reg(v), offset: offset}
	}
	return s.addressOfBase(v, offset, 1)
}

func (s rules) LoadSlot(dst mach.VReg, slot mach.SlotID, offset int32) {
	s.load(dst, mach.SizeOf(s.Func.VRegs[dst].Type), false, address{kind: baseSlot, sym: int32(slot), offset: int64(offset)})
}

func (s rules) StoreSlot(src mach.VReg, slot mach.SlotID, offset int32) {
	s.store(src, mach.SizeOf(s.Func.VRegs[src].Type), address{kind: baseSlot, sym: int32(slot), offset: int64(offset)})
}

func (s rules) selectStore(inst *ir.Inst) {
	value := inst.Args[1]
	size := uint8(inst.Mem.Size(s.Inst(value).Type))
	var src mach.VReg
	if !s.isZero(value) || size > 8 {
		src = s.RegFor(value, size)
	}
	s.store(src, size, s.addressOfAccess(inst, size))
}

// unrolledBytes is the most that straight code moves.
const unrolledBytes = 256

func (s rules) CopyBytes(dst, src mach.VReg, size int64) {
	s.fill(address{base: dst}, address{base: src}, size)
}

// addressReg returns a register that holds a, which has no index.
func (s rules) addressReg(a address) mach.VReg {
	if a == (address{base: a.base}) {
		return a.base
	}
	v := s.NewReg(ir.I64)
	s.access(doAddress, choice{size: 8, d: v}, a)
	return v
}

// fill copies from src, or if that is the zero address clears.
func (s rules) fill(dst, src address, size int64) {
	if size > unrolledBytes {
		s.start(doFill, choice{n: s.addressReg(dst), m: s.addressReg(src), d: s.NewReg(ir.I64), imm: size}, 0)
		return
	}
	// Stores wait for a second load, so that both can be paired.
	type piece struct {
		offset int64
		width  uint8
		v      mach.VReg
	}
	waiting := make([]piece, 0, 2)
	flush := func() {
		for _, p := range waiting {
			s.store(p.v, p.width, dst.plus(p.offset))
		}
		waiting = waiting[:0]
	}
	var zeros mach.VReg
	for offset, width := range mach.Pieces(size) {
		t, p := ir.I64, piece{offset, width, 0}
		if width > 8 {
			t = ir.I8x16
		}
		switch {
		case src != address{}:
			p.v = s.NewReg(t)
			s.load(p.v, width, false, src.plus(offset))
		case width > 8 && size < 48:
			flush()
			s.store(0, 8, dst.plus(offset))
			p.offset, p.width = offset+8, 8
		case width > 8:
			if zeros == 0 {
				zeros = s.ConstReg(t, 0)
			}
			p.v = zeros
		}
		if waiting = append(waiting, p); len(waiting) == cap(waiting) {
			flush()
		}
	}
	flush()
}
