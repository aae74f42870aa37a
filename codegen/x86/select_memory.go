package x86

import (
	"math/bits"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// address is a memory operand before allocation.
type address struct {
	kind, scale uint8
	base, index mach.VReg
	sym, disp   int32
}

func (a address) plus(offset int64) address { a.disp += int32(offset); return a }

func inSlot(slot mach.SlotID, offset int32) address {
	return address{kind: baseSlot, sym: int32(slot), disp: offset}
}

// isSmallDisp leaves room in 32 bits for a slot's offset or a symbol's distance.
func isSmallDisp(n int64) bool { return n > -1<<28 && n < 1<<28 }

func (s rules) addAddress(inst *mach.Inst, role uint8, a *address, mode mach.Mode) {
	inst.Form |= a.kind | aIsMemory<<(role-roleA)
	inst.Scale, inst.Sym, inst.Disp = a.scale, a.sym, a.disp
	if a.kind == baseSlot {
		inst.Effect = mach.UsesFrame
	}
	if a.base != 0 {
		s.Add(roleBase, a.base, mode)
	}
	if a.index != 0 {
		s.Add(roleIndex, a.index, mode)
	}
}

func (s rules) addressOfAccess(inst *ir.Inst) address {
	if offset := int64(inst.Offset()); !isSmallDisp(offset) {
		return address{base: s.Reg(inst.Args[0]), disp: int32(offset)}
	}
	return s.addressOf(inst.Args[0], int64(inst.Offset()))
}

// withoutOffset moves the constants that are added to v into disp, multiplied by 1<<scale.
func (s rules) withoutOffset(v ir.Value, disp int64, scale uint8) (ir.Value, int64) {
	for range 3 {
		x, n, ok := s.PlusConst(v)
		if !ok || !isSmallDisp(n) || !isSmallDisp(disp+n<<scale) {
			break
		}
		v, disp = x, disp+n<<scale
	}
	return v, disp
}

func (s rules) addressOf(v ir.Value, disp int64) address {
	v, disp = s.withoutOffset(v, disp, 0)
	if inst := s.Inst(v); s.IsFoldableSum(v) {
		return s.addressOfSum(inst.Args[0], inst.Args[1], disp, 8)
	}
	return s.addressOfBase(v, disp, 0, 8)
}

// addressOfBase returns v + disp + index.
func (s rules) addressOfBase(v ir.Value, disp int64, index mach.VReg, size uint8) address {
	a := address{index: index, disp: int32(disp)}
	switch inst := s.Inst(v); {
	case inst.Op == ir.SlotAddr:
		a.kind, a.sym = baseSlot, int32(inst.Aux)
	case inst.Op == ir.ThreadBlock:
		a.kind = baseThread
	case inst.Op == ir.Addr && s.Module.Symbols[inst.Aux].Kind == ir.ThreadLocal:
		a.kind, a.sym = baseThread, int32(inst.Aux)
	case inst.Op == ir.Addr && index == 0 && !s.Module.Symbols[inst.Aux].IsForeign():
		a.kind, a.sym = baseSymbol, int32(inst.Aux)
	default:
		a.base = s.RegFor(v, size)
	}
	return a
}

// scaleOf returns x and n if v is x<<n, for an n that an address can hold, and otherwise v and 0.
func (s rules) scaleOf(v ir.Value) (ir.Value, uint8) {
	if inst := s.Inst(v); (inst.Op == ir.Shl || inst.Op == ir.Mul) && s.IsFoldable(v) {
		switch n, ok := s.Const(inst.Args[1]); {
		case ok && inst.Op == ir.Shl && n >= 1 && n <= 3:
			return inst.Args[0], uint8(n)
		case ok && inst.Op == ir.Mul && (n == 2 || n == 4 || n == 8):
			return inst.Args[0], uint8(bits.TrailingZeros64(uint64(n)))
		}
	}
	return v, 0
}

func (s rules) isScaled(v ir.Value) bool {
	_, scale := s.scaleOf(v)
	return scale > 0
}

// isSumPlusConst reports whether a + b is two registers and a constant, which one LEA adds.
func (s rules) isSumPlusConst(a, b ir.Value) bool {
	n, ok := s.Const(b)
	sum := s.Inst(a)
	return ok && isSmallDisp(n) && s.Sole(a, ir.Add) && !s.IsFoldableLoad(sum.Args[0]) && !s.IsFoldableLoad(sum.Args[1])
}

// addressOfSum returns x + y + disp, of which only size bytes matter.
func (s rules) addressOfSum(x, y ir.Value, disp int64, size uint8) address {
	if n, ok := s.Const(y); ok && isSmallDisp(n) && isSmallDisp(disp+n) {
		if index, scale := s.scaleOf(x); scale > 0 {
			return address{index: s.RegFor(index, size), scale: scale, disp: int32(disp + n)}
		}
		if sum := s.Inst(x); s.Sole(x, ir.Add) && s.Inst(sum.Args[1]).Op != ir.Const {
			return s.addressOfSum(sum.Args[0], sum.Args[1], disp+n, size)
		}
		return s.addressOfBase(x, disp+n, 0, size)
	}
	if s.isScaled(x) && !s.isScaled(y) || s.Inst(y).Op.IsFloating() {
		x, y = y, x
	}
	x, disp = s.withoutOffset(x, disp, 0)
	y, disp = s.withoutOffset(y, disp, 0)
	y, scale := s.scaleOf(y)
	y, disp = s.withoutOffset(y, disp, scale)
	a := s.addressOfBase(x, disp, s.RegFor(y, size), size)
	a.scale = scale
	return a
}

// moveOp returns the instruction that loads and stores a type.
func moveOp(t ir.Type) opcode {
	switch t {
	case ir.I64:
		return opMOV
	case ir.F32:
		return opMOVSS
	case ir.F64:
		return opMOVSD
	}
	return opMOVUPS
}

func (s rules) load(dst mach.VReg, t ir.Type, mem ir.Mem, from address) {
	if t == ir.I64 {
		s.extend(dst, mem, inMemory(from))
	} else {
		s.unary(doUnary, moveOp(t), 0, dst, inMemory(from))
	}
}

// update emits an instruction whose destination is memory.
func (s rules) update(op opcode, size uint8, target address, src source) {
	inst := s.start(doUpdate, op, size, 0)
	s.addAddress(inst, roleA, &target, 0)
	s.add(inst, roleB, &src, 0)
}

func (s rules) LoadSlot(dst mach.VReg, slot mach.SlotID, offset int32) {
	s.load(dst, s.Func.VRegs[dst].Type, ir.MemFull, inSlot(slot, offset))
}

func (s rules) StoreSlot(src mach.VReg, slot mach.SlotID, offset int32) {
	if info := s.Func.VRegs[src]; info.Remat == ir.Const && fitsInt32(info.Value) {
		s.update(opMOV, 8, inSlot(slot, offset), immediate(info.Value))
	} else {
		s.update(moveOp(info.Type), 8, inSlot(slot, offset), inReg(src))
	}
}

func (s rules) selectStore(inst *ir.Inst) {
	value := s.Inst(inst.Args[1])
	size := uint8(inst.Mem.Size(value.Type))
	switch {
	case value.Op == ir.Const && value.Type == ir.F32:
		s.update(opMOV, 4, s.addressOfAccess(inst), immediate(int64(int32(value.Aux))))
	case value.Op == ir.Const && value.Type == ir.F64 && value.Aux == 0:
		s.update(opMOV, 8, s.addressOfAccess(inst), immediate(0))
	case value.Type != ir.I64:
		s.update(moveOp(value.Type), 0, s.addressOfAccess(inst), inReg(s.Reg(inst.Args[1])))
	case !s.selectModify(inst, size):
		s.update(opMOV, size, s.addressOfAccess(inst), s.regOrImm(inst.Args[1], size))
	}
}

// selectModify emits a store of arithmetic on what it replaces, and reports whether it is one.
func (s rules) selectModify(store *ir.Inst, size uint8) bool {
	v := s.Low(store.Args[1], size)
	inst := s.Inst(v)
	switch inst.Op {
	case ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor:
	default:
		return false
	}
	isOld := func(v ir.Value) bool {
		load := s.Inst(v)
		return s.canLoad(v, size) && load.Args[0] == store.Args[0] && load.Offset() == store.Offset()
	}
	a, b := inst.Args[0], inst.Args[1]
	if inst.Op != ir.Sub && isOld(b) {
		a, b = b, a
	}
	if !isOld(a) || s.Uses(v) > 1 || store.Flags&ir.Volatile != 0 {
		return false
	}
	s.update(integerOps[inst.Op], size, s.addressOfAccess(store), s.regOrImm(b, size))
	return true
}

// Up to unrolledBytes are moved by straight code, and up to loopedBytes by a loop. String
// instructions start slowly, but are quickest beyond that.
const (
	unrolledBytes = 192
	loopedBytes   = 2048
	loopStride    = 32
)

var unsignedOfWidth = [...]ir.Mem{1: ir.MemU8, 2: ir.MemU16, 4: ir.MemU32, 8: ir.MemFull}

// addressReg returns a register that holds a.
func (s rules) addressReg(a address) mach.VReg {
	if a == (address{base: a.base}) {
		return a.base
	}
	v := s.NewReg(ir.I64)
	s.unary(doUnary, opLEA, 8, v, inMemory(a))
	return v
}

func (s rules) CopyBytes(dst, src mach.VReg, size int64) {
	s.copyBytes(address{base: dst}, address{base: src}, size)
}

func (s rules) copyBytes(dst, src address, size int64) {
	if size > unrolledBytes {
		s.fillLarge(s.addressReg(dst), s.addressReg(src), size)
		return
	}
	for offset, width := range mach.Pieces(size) {
		t, mem := ir.I8x16, ir.MemFull
		if width <= 8 {
			t, mem = ir.I64, unsignedOfWidth[width]
		}
		v := s.NewReg(t)
		s.load(v, t, mem, src.plus(offset))
		s.update(moveOp(t), width, dst.plus(offset), inReg(v))
	}
}

func (s rules) zeroBytes(dst address, size int64) {
	if size > unrolledBytes {
		s.fillLarge(s.addressReg(dst), 0, size)
		return
	}
	zero := s.ConstReg(ir.I8x16, 0)
	for offset, width := range mach.Pieces(size) {
		if width <= 8 {
			s.update(opMOV, width, dst.plus(offset), immediate(0))
		} else {
			s.update(opMOVUPS, 0, dst.plus(offset), inReg(zero))
		}
	}
}

// fillLarge copies from src, or if that is 0 clears.
func (s rules) fillLarge(dst, src mach.VReg, size int64) {
	if size <= loopedBytes {
		s.Emit(doFillLoop).Imm = size
		s.Add(roleTemp, s.NewReg(ir.I64), mach.Def|mach.Late)
		s.Add(roleA, dst, 0)
		if src != 0 {
			s.Add(roleB, src, 0)
		}
		return
	}
	if src != 0 {
		s.start(doRepeat, opMOVS, 1, 0)
		s.AddFixed(src, 0, rsi)
	} else {
		s.start(doRepeat, opSTOS, 1, 0)
		s.AddFixed(s.ConstReg(ir.I64, 0), 0, rax)
	}
	s.AddFixed(dst, 0, rdi)
	s.AddFixed(s.ConstReg(ir.I64, size), 0, rcx)
}
