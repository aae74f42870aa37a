package x86

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

func (e *emitter) moveReg(dst, src operand) {
	switch {
	case dst == src:
	case dst.isVector():
		e.op2(opMOVAPS, 0, dst, src)
	default:
		e.op2(opMOV, 8, dst, src)
	}
}

// loadConstant sets an integer register. It may change the flags.
func (e *emitter) loadConstant(dst operand, n int64) {
	switch {
	case n == 0:
		e.op2(opXOR, 4, dst, dst)
	case n>>32 == 0:
		e.op2(opMOV, 4, dst, imm(n))
	default:
		e.op2(opMOV, 8, dst, imm(n))
	}
}

func (e *emitter) Move(dstLoc, srcLoc mach.Loc, t ir.Type) {
	dst := e.place(dstLoc)
	if srcLoc.IsRemat() {
		e.rematerialise(dst, srcLoc)
		return
	}
	switch src := e.place(srcLoc); {
	case dst.isReg() && src.isReg():
		e.moveReg(dst, src)
	case dst.isReg() || src.isReg():
		e.op2(moveOp(t), 8, dst, src)
	default:
		if t == ir.I64 {
			t = ir.F64
		}
		e.op2(moveOp(t), 0, reg(scratch), src)
		e.op2(moveOp(t), 0, dst, reg(scratch))
	}
}

func (e *emitter) rematerialise(dst operand, loc mach.Loc) {
	info := &e.routine.Func.VRegs[loc.VReg()]
	switch {
	case info.Remat != ir.Const && dst.isReg():
		e.loadAddress(dst, info)
	case info.Remat != ir.Const:
		e.op2(opMOVQ, 8, reg(scratch), reg(rax))
		e.loadAddress(reg(rax), info)
		e.op2(opMOV, 8, dst, reg(rax))
		e.op2(opMOVQ, 8, reg(rax), reg(scratch))
	case dst.isVector() && info.Value == 0:
		e.op2(opXORPS, 0, dst, dst)
	case dst.isVector():
		e.op2(moveOp(info.Type), 0, dst, e.place(loc))
	case dst.isReg():
		e.loadConstant(dst, info.Value)
	case fitsInt32(info.Value) && !info.Type.IsVector():
		e.op2(opMOV, 8, dst, imm(info.Value))
	default:
		op := moveOp(max(info.Type, ir.F64))
		e.op2(op, 0, reg(scratch), e.place(loc))
		e.op2(op, 0, dst, reg(scratch))
	}
}

func (e *emitter) loadAddress(dst operand, info *mach.VRegInfo) {
	switch sym := ir.SymID(info.Value); {
	case info.Remat == ir.SlotAddr:
		e.op2(opLEA, 8, dst, at(rsp, e.frame().SlotOffset(info)))
	case e.routine.Module.Symbols[sym].IsForeign():
		e.op2(opMOV, 8, dst, symbolic(kindGOT, sym, 0))
	default:
		e.op2(opLEA, 8, dst, symbolic(kindSymbol, sym, info.Offset))
	}
}

func (e *emitter) Swap(a, b mach.Reg) {
	if !a.IsFloat() {
		e.op2(opXCHG, 8, reg(a), reg(b))
		return
	}
	e.moveReg(reg(scratch), reg(a))
	e.moveReg(reg(a), reg(b))
	e.moveReg(reg(b), reg(scratch))
}
