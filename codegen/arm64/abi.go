package arm64

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// argumentRegs is the number of registers of each kind that carry arguments.
const argumentRegs = 8

// regSupply counts the registers that parameters or results have used up.
type regSupply struct{ ints, floats uint8 }

// assign gives registers to every part of place. If too few are left it gives none, and no later
// value gets any of that kind.
func (s *regSupply) assign(place *mach.Place, align int32) {
	used, first := &s.ints, x0
	if place.Parts[0].Type != ir.I64 {
		used, first = &s.floats, v0
	} else if align > 8 {
		*used += *used & 1
	}
	if *used+place.Count > argumentRegs {
		*used, place.Count = argumentRegs, 0
	}
	for i := range place.Count {
		place.Parts[i].Reg = first + mach.Reg(*used)
		*used++
	}
}

// classify returns the parts of a value, and its size and alignment on the stack.
func classify(value ir.Slotted) (place mach.Place, size, align int32) {
	aggregate := value.Aggregate
	if aggregate == nil {
		return mach.Scalar(0, value.Type), 8, 8
	}
	t, width := homogeneousType(aggregate), int64(8)
	if t != ir.I64 {
		width = int64(mach.SizeOf(t))
	} else if aggregate.Size > 16 {
		place = mach.Scalar(0, ir.I64)
		place.ByAddress = true
		return place, 8, 8
	}
	for offset := int64(0); offset < aggregate.Size; offset += width {
		place.Parts[place.Count] = mach.Part{Type: t, Offset: uint8(offset)}
		place.Count++
	}
	return place, int32(mach.AlignUp(aggregate.Size, 8)), min(max(aggregate.Align, 8), mach.StackAlign)
}

// homogeneousType returns the type of an aggregate that is just one to four floats of one type,
// and otherwise I64.
func homogeneousType(aggregate *ir.Aggregate) ir.Type {
	if len(aggregate.Fields) == 0 {
		return ir.I64
	}
	t := aggregate.Fields[0].Type
	width, members := int64(mach.SizeOf(t)), 0
	for _, field := range aggregate.Fields {
		if field.Type != t || field.Offset%width != 0 || aggregate.Size > 4*width {
			return ir.I64
		}
		members |= 1 << (field.Offset / width)
	}
	if aggregate.Size%width != 0 || members != 1<<(aggregate.Size/width)-1 {
		return ir.I64
	}
	return t
}

// Plan treats variadic arguments like any others, as Linux does.
func (rules) Plan(sig *ir.Signature, plan *mach.CallPlan) {
	var results, params regSupply
	for _, result := range sig.Results {
		place, _, align := classify(result)
		if results.assign(&place, align); place.ByAddress {
			plan.ResultAddress = x8
		}
		plan.Results = append(plan.Results, place)
	}
	for _, param := range sig.Params {
		place, size, align := classify(param)
		if params.assign(&place, align); place.Count == 0 {
			place.StackOffset = mach.AlignUp(plan.StackSize, align)
			plan.StackSize = place.StackOffset + size
		}
		plan.Params = append(plan.Params, place)
	}
}

func (s rules) Call(callee ir.Value, _ *ir.Signature, _ *mach.CallPlan) {
	var sym int32
	var via mach.VReg
	if inst := s.Inst(callee); inst.Op == ir.Addr {
		sym = int32(inst.Aux)
	} else {
		via = s.Reg(callee)
	}
	call := s.Emit(doCall)
	call.Effect, call.Sym = mach.Calls, sym
	s.AddCallOperands()
	if via != 0 {
		s.AddFixed(via, 0, calleeReg)
	}
}

// The new thread of a SpawnThread finds its routine and argument in registers that clone ignores.
const (
	cloneCall              = 220
	spawnRoutine  mach.Reg = 5
	spawnArgument mach.Reg = 6
)

var (
	syscallRegs = []mach.Reg{x8, 0, 1, 2, 3, 4, 5}
	spawnRegs   = []mach.Reg{0, 1, 2, 4, spawnRoutine, spawnArgument}
)
