package x86

import (
	"fmt"
	"math"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

func byPrecision(t ir.Type, single, double opcode) opcode {
	if t == ir.F32 {
		return single
	}
	return double
}

// floatOps gives the instruction for an operation on each type that lives in a vector register.
var floatOps = [ir.Lt + 1][ir.F64x2 + 1]opcode{
	ir.Add: {
		ir.F32: opADDSS, ir.F64: opADDSD, ir.F32x4: opADDPS, ir.F64x2: opADDPD,
		ir.I8x16: opPADDB, ir.I16x8: opPADDW, ir.I32x4: opPADDD, ir.I64x2: opPADDQ,
	},
	ir.Sub: {
		ir.F32: opSUBSS, ir.F64: opSUBSD, ir.F32x4: opSUBPS, ir.F64x2: opSUBPD,
		ir.I8x16: opPSUBB, ir.I16x8: opPSUBW, ir.I32x4: opPSUBD, ir.I64x2: opPSUBQ,
	},
	ir.Mul:  {ir.F32: opMULSS, ir.F64: opMULSD, ir.F32x4: opMULPS, ir.F64x2: opMULPD, ir.I16x8: opPMULLW},
	ir.Div:  {ir.F32: opDIVSS, ir.F64: opDIVSD, ir.F32x4: opDIVPS, ir.F64x2: opDIVPD},
	ir.Sqrt: {ir.F32: opSQRTSS, ir.F64: opSQRTSD, ir.F32x4: opSQRTPS, ir.F64x2: opSQRTPD},
	ir.Shl:  {ir.I16x8: opPSLLW, ir.I32x4: opPSLLD, ir.I64x2: opPSLLQ},
	ir.Shr:  {ir.I16x8: opPSRLW, ir.I32x4: opPSRLD, ir.I64x2: opPSRLQ},
	ir.Sar:  {ir.I16x8: opPSRAW, ir.I32x4: opPSRAD},
	ir.Eq:   {ir.I8x16: opPCMPEQB, ir.I16x8: opPCMPEQW, ir.I32x4: opPCMPEQD},
	// These test for greater, so they take their operands the other way round.
	ir.Lt:  {ir.I8x16: opPCMPGTB, ir.I16x8: opPCMPGTW, ir.I32x4: opPCMPGTD},
	ir.And: {ir.I8x16: opPAND, ir.I16x8: opPAND, ir.I32x4: opPAND, ir.I64x2: opPAND},
	ir.Or:  {ir.I8x16: opPOR, ir.I16x8: opPOR, ir.I32x4: opPOR, ir.I64x2: opPOR},
	ir.Xor: {ir.I8x16: opPXOR, ir.I16x8: opPXOR, ir.I32x4: opPXOR, ir.I64x2: opPXOR},
}

// floatSource folds only scalar loads, since a vector in memory would have to be aligned.
func (s rules) floatSource(v ir.Value) source {
	if s.canLoad(v, 0) {
		return inMemory(s.addressOfAccess(s.Inst(v)))
	}
	return inReg(s.Reg(v))
}

func (s rules) selectFloat(dst mach.VReg, inst *ir.Inst) {
	t := inst.Type
	sign := int64(math.MinInt64)
	if t == ir.F32 {
		sign = 1 << 31
	}
	switch {
	case inst.Op == ir.Neg && t.IsFloat():
		s.binary(opXORPS, 0, dst, s.Reg(inst.Args[0]), inReg(s.ConstReg(t, sign)), true, 0)
	case inst.Op == ir.Abs && t.IsFloat():
		s.binary(opANDPS, 0, dst, s.Reg(inst.Args[0]), inReg(s.ConstReg(t, sign-1)), true, 0)
	case int(inst.Op) >= len(floatOps) || floatOps[inst.Op][t] == opNone:
		panic(fmt.Sprintf("x86: no rule for %v of type %v", inst.Op, t))
	case inst.Op == ir.Sqrt:
		s.unary(doConvert, floatOps[inst.Op][t], 0, dst, s.floatSource(inst.Args[0]))
	default:
		a, b := s.ordered(inst, 0)
		s.binary(floatOps[inst.Op][t], 0, dst, s.Reg(a), s.floatSource(b), inst.Op.IsCommutative(), mach.Memory)
	}
}

func (s rules) selectConversion(dst mach.VReg, inst *ir.Inst) {
	a := inst.Args[0]
	from := s.Inst(a).Type
	switch inst.Op {
	case ir.IntToFloat:
		size := uint8(8)
		if (s.IsFoldableLoad(a) || s.Sole(a, ir.Extend)) && s.Inst(a).Mem == ir.MemI32 {
			size = 4
		}
		s.unary(doConvert, byPrecision(inst.Type, opCVTSI2SS, opCVTSI2SD), size, dst, s.regOrMemory(a, size))
	case ir.FloatToInt:
		s.unary(doUnary, byPrecision(from, opCVTTSS2SI, opCVTTSD2SI), 8, dst, s.floatSource(a))
	case ir.RoundToInt:
		s.unary(doUnary, byPrecision(from, opCVTSS2SI, opCVTSD2SI), 8, dst, s.floatSource(a))
	case ir.FloatToFloat:
		s.unary(doConvert, byPrecision(from, opCVTSS2SD, opCVTSD2SS), 0, dst, s.floatSource(a))
	default:
		op, size, src := opMOVQ, uint8(8), s.Reg(a)
		if from == ir.F32 || inst.Type == ir.F32 {
			op, size = opMOVD, 4
		}
		s.transport(op, size, dst, src)
	}
}
