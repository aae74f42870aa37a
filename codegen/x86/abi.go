package x86

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

var (
	argumentRegs = []mach.Reg{rdi, rsi, rdx, rcx, r8, r9}
	// resultRegs starts with the two of the C convention.
	resultRegs      = []mach.Reg{rax, rdx, rcx, rsi}
	syscallRegs     = []mach.Reg{rax, rdi, rsi, rdx, r10, r8, r9}
	syscallDestroys = mach.SetOf(rax, rcx, r11)
)

const floatArgumentRegs = 8

// regSupply hands out the registers for parameters or for results.
type regSupply struct {
	ints   []mach.Reg
	floats int
}

// place gives a value registers, if it may have them and enough are left.
func (s *regSupply) place(value ir.Slotted) (place mach.Place) {
	if value.Aggregate == nil {
		place = mach.Scalar(0, value.Type)
	} else {
		place = classify(value.Aggregate)
	}
	left := *s
	for i := range place.Count {
		switch part := &place.Parts[i]; {
		case part.Type == ir.I64 && len(left.ints) > 0:
			part.Reg, left.ints = left.ints[0], left.ints[1:]
		case part.Type != ir.I64 && left.floats < floatArgumentRegs:
			part.Reg = xmm0 + mach.Reg(left.floats)
			left.floats++
		default:
			return mach.Place{}
		}
	}
	*s = left
	return place
}

// classify cuts an aggregate into eightbytes, each an integer unless it holds only floats. A large
// or misaligned aggregate has none, and travels in memory.
func classify(aggregate *ir.Aggregate) (place mach.Place) {
	if aggregate.Size > 16 {
		return place
	}
	place.Count = uint8((aggregate.Size + 7) / 8)
	place.Parts[0], place.Parts[1] = mach.Part{Type: ir.F64}, mach.Part{Type: ir.F64, Offset: 8}
	for _, field := range aggregate.Fields {
		if field.Offset%field.Mem.Size(field.Type) != 0 {
			return mach.Place{}
		}
		if field.Type == ir.I64 {
			place.Parts[field.Offset/8].Type = ir.I64
		}
	}
	return place
}

func (rules) Plan(sig *ir.Signature, plan *mach.CallPlan) {
	results, params := regSupply{ints: resultRegs}, regSupply{ints: argumentRegs}
	for _, result := range sig.Results {
		place := results.place(result)
		if place.Count == 0 && result.Aggregate.Size > 0 {
			plan.ResultAddress, plan.ReturnedAddress, params.ints = rdi, rax, params.ints[1:]
		}
		plan.Results = append(plan.Results, place)
	}
	for _, param := range sig.Params {
		place := params.place(param)
		if place.Count == 0 {
			size, align := int32(8), int32(8)
			if aggregate := param.Aggregate; aggregate != nil {
				size, align = int32(mach.AlignUp(aggregate.Size, 8)), max(aggregate.Align, 8)
			}
			place.StackOffset = mach.AlignUp(plan.StackSize, align)
			plan.StackSize = place.StackOffset + size
		}
		plan.Params = append(plan.Params, place)
	}
	plan.FloatCount = params.floats
}

func (s rules) Call(callee ir.Value, sig *ir.Signature, plan *mach.CallPlan) {
	call, via := mach.Inst{Cond: uint8(rax)}, mach.VReg(0)
	if sig.Variadic {
		call.Cond = uint8(r11)
	}
	switch inst := s.Inst(callee); {
	case inst.Op == ir.Addr:
		call.Sym = int32(inst.Aux)
	case s.canLoad(callee, 8):
		via, call.Form, call.Disp = s.Reg(inst.Args[0]), bIsMemory, inst.Offset()
	default:
		via = s.Reg(callee)
	}
	inst := s.Emit(doCall)
	inst.Effect, inst.Sym, inst.Cond, inst.Form, inst.Disp = mach.Calls, call.Sym, call.Cond, call.Form, call.Disp
	s.AddCallOperands()
	if via != 0 {
		s.AddFixed(via, 0, mach.Reg(call.Cond))
	}
	if sig.Variadic {
		s.AddFixed(s.ConstReg(ir.I64, int64(plan.FloatCount)), 0, rax)
	}
}

// The new thread of a SpawnThread finds its routine and argument in registers that clone ignores.
const (
	cloneCall     = 56
	spawnRoutine  = r9
	spawnArgument = r8
)

var spawnRegs = []mach.Reg{rdi, rsi, rdx, r10, spawnRoutine, spawnArgument}
