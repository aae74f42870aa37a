package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

type rules struct{ *mach.Selector }

// choice is an instruction before allocation. A register that is 0 is zr.
type choice struct {
	op          opcode
	size        uint8
	mod, amount uint8
	d, n, m, a  mach.VReg
	imm         int64
}

// threadReg stands for the thread block's register, as the first operand of an addition.
const threadReg mach.VReg = -1

// start emits c as part of an operation. A result that is late is kept apart from the other operands.
func (s rules) start(do mach.Op, c choice, late mach.Mode) *mach.Inst {
	inst := s.Emit(do)
	inst.Code, inst.Size, inst.Form, inst.Scale, inst.Imm = uint16(c.op), c.size, c.mod, c.amount, c.imm
	if c.op == opSTR {
		s.add(roleD, c.d, 0)
	} else {
		s.add(roleD, c.d, mach.Def|late)
	}
	if c.n == threadReg {
		inst.Cond = baseThread
	} else {
		s.add(roleN, c.n, 0)
	}
	s.add(roleM, c.m, 0)
	s.add(roleA, c.a, 0)
	return inst
}

func (s rules) add(role uint8, v mach.VReg, mode mach.Mode) {
	if v != 0 {
		s.Add(role, v, mode)
	}
}

func (s rules) emit(c choice) { s.start(doPlain, c, 0) }

// temporary emits c, and returns a new register with its result.
func (s rules) temporary(t ir.Type, c choice) mach.VReg {
	c.d = s.NewReg(t)
	s.emit(c)
	return c.d
}

// regOrZero is RegFor for an operand that may be zr.
func (s rules) regOrZero(v ir.Value, size uint8) mach.VReg {
	if s.isZero(v) {
		return 0
	}
	return s.RegFor(v, size)
}

// isZero reports whether v is a constant of any type with no bit set.
func (s rules) isZero(v ir.Value) bool { return s.Inst(v).Op == ir.Const && s.Inst(v).Aux == 0 }

func (s rules) Select(v ir.Value, inst *ir.Inst) {
	a := inst.Args[0]
	switch inst.Op {
	case ir.Store:
		s.selectStore(inst)
	case ir.Move:
		size, _ := s.Const(inst.Args[2])
		s.fill(s.addressOfBlock(a, size), s.addressOfBlock(inst.Args[1], size), size)
	case ir.Zero:
		size, _ := s.Const(inst.Args[1])
		s.fill(s.addressOfBlock(a, size), address{}, size)
	case ir.Retain, ir.Release:
		s.selectCount(inst)
	case ir.AtomicLoad, ir.AtomicAdd, ir.AtomicSwap, ir.AtomicCompare:
		s.selectAtomic(s.LowReg(v), inst)
	case ir.Syscall:
		s.SelectSyscall(v, doSyscall, syscallRegs, x0, mach.SetOf(x0))
	case ir.SpawnThread:
		s.SelectSyscall(v, doSpawn, spawnRegs, x0, mach.SetOf(x0, x8))
	case ir.SetThreadBlock:
		s.start(doSetThread, choice{n: s.Reg(a)}, 0)
	case ir.If:
		t := s.testOf(a)
		s.start(doBranch, t.choice, 0).Cond = uint8(t.cc)
	case ir.Switch:
		s.selectSwitch(inst)
	default:
		s.selectValue(v, inst)
	}
}

func (s rules) selectValue(v ir.Value, inst *ir.Inst) {
	dst, a := s.LowReg(v), inst.Args[0]
	switch {
	case inst.Op == ir.Load:
		size := uint8(inst.Mem.Size(inst.Type))
		s.load(dst, size, inst.Mem.IsSigned(), s.addressOfAccess(inst, size))
	case inst.Op == ir.Select:
		s.selectSelect(dst, inst)
	case inst.Type.IsVector() || inst.Op == ir.Half:
		s.selectVector(dst, inst)
	case inst.Op == ir.MatchBytes:
		s.selectMatchBytes(dst, inst)
	case inst.Op.IsComparison():
		s.choose(choice{op: opCSINC, size: 4, d: dst}, s.comparison(inst).negated())
	case inst.Type != ir.I64 || inst.Op == ir.FloatToInt || inst.Op == ir.RoundToInt || inst.Op == ir.Bitcast:
		s.selectFloat(dst, inst)
	case inst.Op == ir.ThreadBlock || inst.Op == ir.Addr:
		s.access(doAddress, choice{size: 8, d: dst}, s.addressOfBase(v, 0, 1))
	case inst.Op == ir.Length && inst.Flags&ir.NonNil != 0:
		s.load(dst, 8, false, address{base: s.Reg(a), offset: ir.LengthOffset})
	case inst.Op == ir.Length:
		block := s.Reg(a)
		s.start(doLength, choice{d: dst}, 0)
		s.Add(roleN, block, mach.Tied)
	case inst.Op == ir.ReturnAddress:
		// Only a routine with calls keeps the address in its frame.
		s.Func.Frame.HasCalls = true
		s.start(doReturnAddress, choice{d: dst}, 0).Effect = mach.UsesFrame
	case inst.Op == ir.Extend:
		s.selectExtend(v, dst, inst.Mem, a)
	case !s.NeedsHigh(v) && s.HasLowForm(inst):
		s.selectInteger(dst, inst, 4)
	default:
		s.selectInteger(dst, inst, 8)
	}
}

// selectCount emits Retain or Release.
func (s rules) selectCount(inst *ir.Inst) {
	block, mode := s.Reg(inst.Args[0]), mach.Mode(0)
	count := s.Emit(doRetain)
	if inst.Op == ir.Release {
		count.Op, count.Effect, count.Sym = doRelease, mach.SavesLive, int32(inst.Aux)
		if s.IsCold() {
			count.Op, mode = doColdRelease, mach.Memory
		}
	}
	if inst.Flags&ir.NonNil != 0 {
		count.Cond = uint8(always)
	}
	if s.InLoop() {
		count.Form = inLoop
	}
	s.Add(roleN, block, mode)
}

func (s rules) selectAtomic(dst mach.VReg, inst *ir.Inst) {
	c := choice{op: opLDAR, size: mach.Width(inst.Mem), d: dst, n: s.Reg(inst.Args[0])}
	if c.size < 8 {
		c.d = s.NewReg(ir.I64)
	}
	if inst.Op == ir.AtomicLoad {
		s.emit(c)
	} else {
		if c.m = s.regOrZero(inst.Args[1], c.size); inst.Op == ir.AtomicCompare {
			c.a = s.regOrZero(inst.Args[2], c.size)
		}
		s.start(doAtomic, c, mach.Late).Sym = int32(inst.Op)
	}
	if c.size < 8 {
		s.emit(choice{op: opSBFX, size: 8, d: dst, n: c.d, imm: 32})
	}
}

func (s rules) selectSwitch(inst *ir.Inst) {
	index, low := s.Reg(inst.Args[0]), s.SwitchBase(inst)
	if low != 0 {
		index = s.temporary(ir.I64, s.plusConstant(index, -low, 8))
	}
	s.start(doSwitch, choice{n: index, imm: low}, 0).Sym = int32(inst.Aux)
}
