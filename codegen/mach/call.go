package mach

import "blaise/compiler/ir"

// CallPlan says where a signature's values travel.
type CallPlan struct {
	Params, Results []Place
	// ResultAddress is the register that brings the destination of an aggregate result which does
	// not fit in registers, and ReturnedAddress the one that takes it back. Each may be NoReg.
	ResultAddress, ReturnedAddress Reg
	// StackSize is the number of bytes of arguments on the stack.
	StackSize int32
	// FloatCount is the number of float registers that hold arguments.
	FloatCount int
}

// Place is where one parameter or result travels: in Count registers, or if none then on the stack.
type Place struct {
	Parts       [4]Part
	Count       uint8
	StackOffset int32
	// ByAddress passes the address of a copy of an aggregate, as if it were an integer.
	ByAddress bool
}

// Part is a register's share of a value. For an aggregate it holds a Type from Offset.
type Part struct {
	Reg    Reg
	Type   ir.Type
	Offset uint8
}

// Scalar returns the place of a value that is all in r.
func Scalar(r Reg, t ir.Type) Place { return Place{Parts: [4]Part{{Reg: r, Type: t}}, Count: 1} }

func (p *Place) parts() []Part { return p.Parts[:p.Count] }

type callState struct {
	own, callee   CallPlan
	sig           *ir.Signature
	resultAddress VReg
	// fixed collects the register operands of the call, entry or return in hand.
	fixed []Operand
}

func (s *Selector) plan(sig *ir.Signature, plan *CallPlan) {
	*plan = CallPlan{Params: plan.Params[:0], Results: plan.Results[:0], ResultAddress: NoReg, ReturnedAddress: NoReg}
	s.rules.Plan(sig, plan)
}

func (s *Selector) beginRoutine() {
	c := &s.calls
	c.sig = s.Module.Symbols[s.Source.Sym].Sig
	s.plan(c.sig, &c.own)
	if c.own.ResultAddress != NoReg {
		c.resultAddress = s.NewReg(ir.I64)
	}
}

func (s *Selector) fix(v VReg, mode Mode, r Reg) {
	s.calls.fixed = append(s.calls.fixed, Operand{V: v, Mode: mode, Fixed: r})
}

// AddCallOperands gives the last instruction the arguments and results of the call in hand.
func (s *Selector) AddCallOperands() {
	for _, operand := range s.calls.fixed {
		s.AddFixed(operand.V, operand.Mode, operand.Fixed)
	}
}

// aggregateSlot has room for whole registers, however odd the aggregate's size.
func (s *Selector) aggregateSlot(aggregate *ir.Aggregate) SlotID {
	return s.Func.Frame.NewSlot(AlignUp(aggregate.Size, 8), max(aggregate.Align, 8))
}

func (s *Selector) copyToSlot(address VReg, aggregate *ir.Aggregate) SlotID {
	slot := s.aggregateSlot(aggregate)
	s.rules.CopyBytes(s.SlotReg(slot), address, aggregate.Size)
	return slot
}

// loadParts puts the aggregate at address into the registers of place.
func (s *Selector) loadParts(address VReg, aggregate *ir.Aggregate, place *Place) {
	slot := s.copyToSlot(address, aggregate)
	for _, part := range place.parts() {
		v := s.NewReg(part.Type)
		s.rules.LoadSlot(v, slot, int32(part.Offset))
		s.fix(v, 0, part.Reg)
	}
}

// receiveParts defines consecutive registers for the parts of place, and returns the first.
func (s *Selector) receiveParts(place *Place) VReg {
	first := VReg(len(s.Func.VRegs))
	for _, part := range place.parts() {
		s.fix(s.NewReg(part.Type), Def, part.Reg)
	}
	return first
}

// storeParts gathers what receiveParts defined, and returns its address.
func (s *Selector) storeParts(first VReg, aggregate *ir.Aggregate, place *Place) VReg {
	slot := s.aggregateSlot(aggregate)
	for i, part := range place.parts() {
		s.rules.StoreSlot(first+VReg(i), slot, int32(part.Offset))
	}
	return s.SlotReg(slot)
}

// areaReg returns a register with an address inside an area of arguments.
func (s *Selector) areaReg(area SlotID, offset int32) VReg {
	return s.newReg(VRegInfo{ir.I64, ir.SlotAddr, offset, int64(area)})
}

// SlotOffset returns the distance from the stack pointer of a rematerialised ir.SlotAddr.
func (fr *Frame) SlotOffset(info *VRegInfo) int32 {
	return fr.Offset(SlotID(info.Value)) + info.Offset
}

func aggregateResult(sig *ir.Signature) *ir.Aggregate {
	if len(sig.Results) == 0 {
		return nil
	}
	return sig.Results[0].Aggregate
}

func (s *Selector) selectCall(call ir.Value, following []ir.Value) {
	sig, plan := s.Source.Calls[s.Inst(call).Aux].Sig, &s.calls.callee
	s.plan(sig, plan)
	frame := &s.Func.Frame
	frame.HasCalls, frame.OutgoingSize = true, max(frame.OutgoingSize, plan.StackSize)
	s.calls.fixed = s.calls.fixed[:0]

	args := s.Source.Args(call)
	callee, args := args[0], args[1:]
	var destination, firstPart VReg
	aggregate := aggregateResult(sig)
	if aggregate != nil {
		destination, args = s.Reg(args[0]), args[1:]
	}
	for i, arg := range args {
		s.passArgument(s.Reg(arg), sig.Params[i].Aggregate, &plan.Params[i])
	}
	var temporary VReg
	switch {
	case plan.ResultAddress != NoReg:
		// C may assume that nothing else names the destination.
		temporary = s.SlotReg(s.aggregateSlot(aggregate))
		s.fix(temporary, 0, plan.ResultAddress)
	case aggregate != nil:
		firstPart = s.receiveParts(&plan.Results[0])
	default:
		s.receiveResults(call, following, plan)
	}
	s.rules.Call(callee, sig, plan)
	if aggregate != nil {
		if temporary == 0 {
			temporary = s.storeParts(firstPart, aggregate, &plan.Results[0])
		}
		s.rules.CopyBytes(destination, temporary, aggregate.Size)
		if s.IsWanted(call) {
			s.Copy(s.Reg(call), destination)
		}
	}
}

func (s *Selector) passArgument(v VReg, aggregate *ir.Aggregate, place *Place) {
	if place.ByAddress {
		v, aggregate = s.SlotReg(s.copyToSlot(v, aggregate)), nil
	}
	switch {
	case aggregate == nil && place.Count > 0:
		s.fix(v, 0, place.Parts[0].Reg)
	case aggregate == nil:
		s.rules.StoreSlot(v, Outgoing, place.StackOffset)
	case place.Count > 0:
		s.loadParts(v, aggregate, place)
	default:
		s.rules.CopyBytes(s.areaReg(Outgoing, place.StackOffset), v, aggregate.Size)
	}
}

func (s *Selector) receiveResults(call ir.Value, following []ir.Value, plan *CallPlan) {
	if s.IsWanted(call) {
		s.fix(s.Reg(call), Def, plan.Results[0].Parts[0].Reg)
	}
	for _, v := range following {
		inst := s.Inst(v)
		if inst.Op != ir.Result {
			break
		}
		if s.IsWanted(v) {
			s.fix(s.Reg(v), Def, plan.Results[inst.Aux].Parts[0].Reg)
		}
	}
}

func (s *Selector) selectReturn(results []ir.Value) {
	c := &s.calls
	c.fixed = c.fixed[:0]
	aggregate := aggregateResult(c.sig)
	for i, arg := range results {
		switch {
		case c.own.ResultAddress != NoReg:
			s.rules.CopyBytes(c.resultAddress, s.Reg(arg), aggregate.Size)
			if c.own.ReturnedAddress != NoReg {
				s.fix(c.resultAddress, 0, c.own.ReturnedAddress)
			}
		case aggregate != nil:
			s.loadParts(s.Reg(arg), aggregate, &c.own.Results[0])
		default:
			s.fix(s.Reg(arg), 0, c.own.Results[i].Parts[0].Reg)
		}
	}
	s.Emit(Return)
	s.AddCallOperands()
}

func (s *Selector) selectEntry() {
	c := &s.calls
	c.fixed = c.fixed[:0]
	if c.own.ResultAddress != NoReg {
		s.fix(c.resultAddress, Def, c.own.ResultAddress)
	}
	// The registers are known only after what unpacks them is emitted, so Entry gets them last.
	entry := len(s.pending)
	s.Emit(Entry)
	for _, v := range s.Source.Blocks[0].Insts {
		if inst := s.Inst(v); inst.Op == ir.Param && s.IsWanted(v) {
			s.receiveParam(s.Reg(v), c.sig.Params[inst.Aux].Aggregate, &c.own.Params[inst.Aux])
		}
	}
	s.Emit(Entry)
	s.AddCallOperands()
	last := len(s.pending) - 1
	s.pending[entry], s.pending = s.pending[last], s.pending[:last]
}

func (s *Selector) receiveParam(v VReg, aggregate *ir.Aggregate, place *Place) {
	switch scalar := aggregate == nil || place.ByAddress; {
	case scalar && place.Count > 0:
		s.fix(v, Def, place.Parts[0].Reg)
	case scalar:
		s.rules.LoadSlot(v, Incoming, place.StackOffset)
	case place.Count > 0:
		s.Copy(v, s.storeParts(s.receiveParts(place), aggregate, place))
	default:
		s.Copy(v, s.areaReg(Incoming, place.StackOffset))
	}
}
