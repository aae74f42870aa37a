package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// The Disp of a doAccess says whether it may move.
const (
	movable = iota
	paired
	volatile
)

// pairReach bounds how far an access moves, and so how much longer its value lives.
const pairReach = 12

// Schedule puts accesses to neighbouring addresses side by side, for the assembler to pair. A load
// moves up to its partner, and a store down.
func (s rules) Schedule() {
	for _, b := range s.Func.Blocks {
		insts := s.Func.Insts[b.Insts.First:b.Insts.End]
		for last := range insts {
			if inst := &insts[last]; inst.Op != doAccess || inst.Disp != movable || inst.Form != atOffset || inst.Size < 4 || b.Cold {
				continue
			}
			for first := last - 1; first >= max(0, last-pairReach); first-- {
				if s.isPair(&insts[first], &insts[last]) && s.join(insts[first:last+1]) {
					break
				}
			}
		}
	}
}

// operand returns the register that has a role in inst, or 0.
func (s rules) operand(inst *mach.Inst, role uint8) mach.VReg {
	for _, operand := range s.Func.OperandsOf(inst) {
		if operand.Role == role {
			return operand.V
		}
	}
	return 0
}

// haveOneBase reports whether two accesses differ only in their offsets.
func (s rules) haveOneBase(a, b *mach.Inst) bool {
	return a.Form == atOffset && b.Form == atOffset && a.Cond == b.Cond && a.Sym == b.Sym && s.operand(a, roleN) == s.operand(b, roleN)
}

func (s rules) isPair(a, b *mach.Inst) bool {
	if a.Op != doAccess || a.Code != b.Code || a.Size != b.Size || a.Disp != movable || max(a.Imm-b.Imm, b.Imm-a.Imm) != int64(a.Size) {
		return false
	}
	isInteger := func(inst *mach.Inst) bool { return s.Func.VRegs[s.operand(inst, roleD)].Type <= ir.I64 }
	return s.haveOneBase(a, b) && a.Cond != baseSymbol && isInteger(a) == isInteger(b)
}

// join brings the first and last of some instructions together, and reports whether it could.
func (s rules) join(insts []mach.Inst) bool {
	last := len(insts) - 1
	from, to, between := last, 1, insts[1:last]
	if insts[0].Code == uint16(opSTR) {
		from, to = 0, last-1
	}
	for i := range between {
		if !s.mayCross(&insts[from], &between[i]) {
			return false
		}
	}
	insts[0].Disp, insts[last].Disp = paired, paired
	moved := insts[from]
	if from == 0 {
		copy(insts, between)
	} else {
		copy(insts[2:], between)
	}
	insts[to] = moved
	return true
}

func (s rules) mayCross(access, other *mach.Inst) bool {
	switch other.Op {
	case doPlain:
		return other.Code != uint16(opLDAR)
	case doChoose, doAddress, mach.Copy:
		return true
	case doAccess:
		bothLoad := access.Code != uint16(opSTR) && other.Code != uint16(opSTR)
		apart := access.Imm >= other.Imm+int64(other.Size) || other.Imm >= access.Imm+int64(access.Size)
		return other.Disp != volatile && (bothLoad || apart && s.haveOneBase(access, other))
	}
	return false
}
