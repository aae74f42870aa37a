package mach

import (
	"slices"

	"blaise/compiler/ir"
)

// Rules is a target's half of instruction selection. Each method emits through the Selector.
type Rules interface {
	// Select emits v, unless it is a phi, parameter, copy, call, result, jump or return.
	// It is also given thread variables and the thread block, each time that Reg needs one.
	Select(v ir.Value, inst *ir.Inst)
	// Plan says where the parameters and results of sig go.
	Plan(sig *ir.Signature, plan *CallPlan)
	// Call emits a call, and calls Selector.AddCallOperands for its arguments and results.
	Call(callee ir.Value, sig *ir.Signature, plan *CallPlan)
	// Extend extends the low half of a register, as a 32-bit mem says.
	Extend(dst, src VReg, mem ir.Mem)
	LoadSlot(dst VReg, slot SlotID, offset int32)
	StoreSlot(src VReg, slot SlotID, offset int32)
	// CopyBytes copies between the addresses in two registers.
	CopyBytes(dst, src VReg, size int64)
}

// Selector turns an ir.Func into a Func. It walks backwards, and selects a value with no effect only
// if a later instruction asked for its register. So a rule folds an operand just by not asking.
type Selector struct {
	Module *ir.Module
	Source *ir.Func
	Func   *Func
	// Plain keeps the IR's shape, for quick builds and for debuggers.
	Plain bool

	rules     Rules
	layout    layout
	narrowing narrowing
	values    []valueState
	block     *Block
	site      ir.SiteID
	epoch     int32
	// pending holds the instructions for the value in hand, in their true order.
	pending []Inst
	calls   callState
	// offsetRegs holds what OffsetReg has returned.
	offsetRegs map[VRegInfo]VReg
}

type valueState struct {
	vreg VReg
	uses int32
	// epoch is the same for two instructions of a block when nothing between them writes memory.
	epoch int32
	// needsHigh says that some user reads more than the low 32 bits.
	needsHigh bool
	feedsPhi  bool
	isNarrow  bool // see findNarrowPhis
	absorbed  bool
}

// Run fills f with the instructions for src.
func (s *Selector) Run(f *Func, rules Rules, module *ir.Module, src *ir.Func) {
	s.Module, s.Source, s.Func, s.rules = module, src, f, rules
	f.Insts, f.Operands, f.Copies = slices.Grow(f.Insts[:0], len(src.Insts)), f.Operands[:0], f.Copies[:0]
	f.VRegs = append(f.VRegs[:0], VRegInfo{})
	f.Frame = Frame{Slots: append(f.Frame.Slots[:0], src.Slots...), offsets: f.Frame.offsets}
	s.layout.copyReturns = !s.Plain
	s.layout.run(f, src)
	clear(s.offsetRegs)
	s.countUses()
	if !s.Plain && len(f.Loops) > 1 {
		s.findNarrowPhis()
	}
	s.beginRoutine()
	for i := len(f.Blocks) - 1; i >= 0; i-- {
		if b := &f.Blocks[i]; s.layout.isEarlyExit(int32(i)) {
			s.selectEarlyExit(b)
		} else {
			s.selectBlock(b)
		}
	}
	slices.Reverse(f.Insts)
	count := int32(len(f.Insts))
	for i := range f.Blocks {
		span := &f.Blocks[i].Insts
		span.First, span.End = count-span.End, count-span.First
	}
}

func (s *Selector) countUses() {
	src := s.Source
	s.values = Zeroed(s.values, len(src.Insts))
	values, epoch := s.values, int32(0)
	for i := range s.Func.Blocks {
		if epoch++; s.layout.isEarlyExit(int32(i)) {
			continue
		}
		for _, v := range src.Blocks[s.Func.Blocks[i].Source].Insts {
			values[v].epoch = epoch
			if hasEffect(&src.Insts[v]) {
				epoch++
			}
			for _, arg := range src.Args(v) {
				values[arg].uses++
				if src.Insts[v].Op == ir.Phi {
					values[arg].feedsPhi = true
				}
			}
		}
	}
}

func hasEffect(inst *ir.Inst) bool {
	switch inst.Op {
	case ir.Load:
		return inst.Flags&ir.Volatile != 0
	case ir.Phi, ir.Param, ir.Result, ir.Length, ir.MatchBytes, ir.ReturnAddress:
		return false
	}
	return !inst.Op.IsPure()
}

func (s *Selector) selectBlock(b *Block) {
	f, src := s.Func, s.Source
	s.block = b
	b.Insts.First = int32(len(f.Insts))
	s.addPhiCopies(b)
	insts := src.Blocks[b.Source].Insts
	for i := len(insts) - 1; i >= 0; i-- {
		v := insts[i]
		inst := &src.Insts[v]
		if vreg := s.values[v].vreg; vreg == 0 && (!hasEffect(inst) || s.values[v].absorbed) || f.VRegs[vreg].Remat != ir.Invalid {
			continue
		}
		s.site, s.epoch = inst.Site, s.values[v].epoch
		switch inst.Op {
		case ir.Phi, ir.Param, ir.Result:
		case ir.Copy:
			s.Copy(s.Reg(v), s.Reg(inst.Args[0]))
		case ir.Call:
			s.selectCall(v, insts[i+1:])
		case ir.Jump:
			s.selectJump()
		case ir.Return:
			s.selectReturn(src.Args(v))
		case ir.Unreachable:
			s.Emit(Trap)
		default:
			s.rules.Select(v, inst)
		}
		s.flush()
	}
	s.site = 0
	s.Emit(Label)
	if b.Source == 0 {
		s.selectEntry()
	}
	s.flush()
	b.Insts.End = int32(len(f.Insts))
}

// selectJump emits the return that the jump leads to, if layout took its edge away.
func (s *Selector) selectJump() {
	if s.block.Succs.Len() > 0 {
		s.Emit(Jump)
		return
	}
	s.returnVia(s.block.Source, s.Source.Blocks[s.block.Source].Succs[0])
}

// selectEarlyExit fills a block that stands for a shared return, on one edge.
func (s *Selector) selectEarlyExit(b *Block) {
	f := s.Func
	s.block, s.site, b.Insts.First = b, 0, int32(len(f.Insts))
	s.Emit(Label)
	s.returnVia(f.Blocks[f.Edges[b.FirstPred].From].Source, b.Source)
	s.flush()
	b.Insts.End = int32(len(f.Insts))
}

// returnVia emits the return that ends a block of phis, as it is when reached from another.
func (s *Selector) returnVia(from, to ir.BlockID) {
	src := s.Source
	results := append(make([]ir.Value, 0, ir.MaxResults), src.Args(src.Terminator(to))...)
	for i, v := range results {
		if inst := s.Inst(v); inst.Op == ir.Phi && inst.Block == to {
			results[i] = src.Args(v)[slices.Index(src.Blocks[to].Preds, from)]
		}
	}
	s.selectReturn(results)
}

func (s *Selector) flush() {
	for i := len(s.pending) - 1; i >= 0; i-- {
		s.Func.Insts = append(s.Func.Insts, s.pending[i])
	}
	s.pending = s.pending[:0]
}

// addPhiCopies leaves whatever it emits pending, to go before the terminator.
func (s *Selector) addPhiCopies(b *Block) {
	f, src := s.Func, s.Source
	for e := b.Succs.First; e < b.Succs.End; e++ {
		edge := &f.Edges[e]
		edge.Copies.First = int32(len(f.Copies))
		for _, phi := range src.Blocks[f.Blocks[edge.To].Source].Insts {
			if src.Insts[phi].Op != ir.Phi || s.layout.isEarlyExit(edge.To) {
				break
			}
			switch arg := src.Args(phi)[s.layout.predIndex[e]]; {
			case s.values[phi].uses == 0:
			case s.values[phi].isNarrow:
				f.Copies = append(f.Copies, PhiCopy{s.LowReg(phi), s.LowReg(arg)})
			default:
				f.Copies = append(f.Copies, PhiCopy{s.Reg(phi), s.Reg(arg)})
			}
		}
		edge.Copies.End = int32(len(f.Copies))
	}
}

// Reg returns the register of v, and so has v selected. It may emit, so it must not be called
// between an Emit and the last of that instruction's operands.
func (s *Selector) Reg(v ir.Value) VReg {
	if s.values[v].isNarrow {
		return s.widened(v)
	}
	s.values[v].needsHigh = true
	return s.LowReg(v)
}

// LowReg is Reg for a user that reads only the low 32 bits.
func (s *Selector) LowReg(v ir.Value) VReg {
	if vreg := s.values[v].vreg; vreg != 0 {
		return vreg
	}
	return s.firstReg(v)
}

func (s *Selector) firstReg(v ir.Value) VReg {
	inst := &s.Source.Insts[v]
	vreg := s.NewReg(inst.Type)
	s.values[v].vreg = vreg
	switch {
	case inst.Op == ir.ThreadBlock, inst.Op == ir.Addr && s.Module.Symbols[inst.Aux].Kind == ir.ThreadLocal,
		inst.Op == ir.Length && s.block.Cold && s.reportsBound(v):
		// Each use makes its own: SetThreadBlock changes the first two, and the hot path need not keep the last.
		s.rules.Select(v, inst)
		s.values[v].vreg = 0
	case inst.Op.IsFloating():
		s.Func.VRegs[vreg] = VRegInfo{inst.Type, inst.Op, 0, inst.Aux}
	case inst.Op == ir.Add && s.IsFixedAddress(inst.Args[0]):
		if offset, ok := s.Const(inst.Args[1]); ok && offset > -MaxOffset && offset < MaxOffset {
			base := s.Inst(inst.Args[0])
			s.Func.VRegs[vreg] = VRegInfo{ir.I64, base.Op, int32(offset), base.Aux}
		}
	}
	return vreg
}

// MaxOffset bounds the offset of a rematerialised address, well within what relocations can add.
const MaxOffset = 1 << 15

// IsFixedAddress reports whether v is at a known distance from the code or the stack pointer.
func (s *Selector) IsFixedAddress(v ir.Value) bool {
	inst := s.Inst(v)
	return inst.Op == ir.SlotAddr ||
		inst.Op == ir.Addr && s.Module.Symbols[inst.Aux].Kind != ir.ThreadLocal && !s.Module.Symbols[inst.Aux].IsForeign()
}

// NewReg returns a fresh register.
func (s *Selector) NewReg(t ir.Type) VReg { return s.newReg(VRegInfo{Type: t}) }

// ConstReg returns a register that holds a constant, given as ir.Const gives it.
func (s *Selector) ConstReg(t ir.Type, bits int64) VReg {
	return s.newReg(VRegInfo{t, ir.Const, 0, bits})
}

// SlotReg returns a register that holds the address of a slot.
func (s *Selector) SlotReg(slot SlotID) VReg {
	return s.newReg(VRegInfo{ir.I64, ir.SlotAddr, 0, int64(slot)})
}

func (s *Selector) newReg(info VRegInfo) VReg {
	s.Func.VRegs = append(s.Func.VRegs, info)
	return VReg(len(s.Func.VRegs) - 1)
}

// Inst returns the instruction of v.
func (s *Selector) Inst(v ir.Value) *ir.Inst { return &s.Source.Insts[v] }

// Const returns the value of v if it is an integer constant.
func (s *Selector) Const(v ir.Value) (int64, bool) {
	return s.Source.IntConst(v)
}

// IsWanted reports whether a later instruction asked for the register of v.
func (s *Selector) IsWanted(v ir.Value) bool { return s.values[v].vreg != 0 }

// NeedsHigh reports whether the bits of v above the low 32 matter, when v is the value in hand.
func (s *Selector) NeedsHigh(v ir.Value) bool { return s.values[v].needsHigh }

// FeedsPhi reports whether v is a phi's operand. Folding such a value saves nothing, and keeps the
// last turn's value alive beside it.
func (s *Selector) FeedsPhi(v ir.Value) bool { return s.values[v].feedsPhi }

// Uses returns the number of times that v is an operand.
func (s *Selector) Uses(v ir.Value) int32 { return s.values[v].uses }

// IsNear reports whether computing v again here would not move it into a loop.
func (s *Selector) IsNear(v ir.Value) bool {
	b := s.Source.Insts[v].Block
	return b == s.block.Source || s.Func.Blocks[s.layout.nodes[b].index].Loop == s.block.Loop
}

// Sole reports whether v is an op that only the instruction in hand needs, so that folding saves it.
func (s *Selector) Sole(v ir.Value, op ir.Op) bool {
	return s.Source.Insts[v].Op == op && s.values[v].uses == 1 && s.IsNear(v)
}

// IsUnchanged reports whether memory is as it was when v read it.
func (s *Selector) IsUnchanged(v ir.Value) bool { return s.values[v].epoch == s.epoch }

// IsFoldableLoad reports whether v is a load that the instruction in hand may do itself.
func (s *Selector) IsFoldableLoad(v ir.Value) bool {
	return s.Source.Insts[v].Op == ir.Load && s.values[v].uses == 1 && s.IsUnchanged(v)
}

// AbsorbVolatile reports whether v is a volatile load that the instruction in hand may do itself, and
// if so binds the caller to do it exactly once.
func (s *Selector) AbsorbVolatile(v ir.Value) bool {
	inst, state := s.Inst(v), &s.values[v]
	state.absorbed = inst.Op == ir.Load && inst.Flags&ir.Volatile != 0 && state.uses == 1 && state.epoch+1 == s.epoch
	return state.absorbed
}

// IsCold reports whether the block in hand is cold.
func (s *Selector) IsCold() bool { return s.block.Cold }

// InInnerLoop reports whether the block in hand is in a loop that has no other inside it.
func (s *Selector) InInnerLoop() bool {
	return s.block.Loop != 0 && !s.Func.Loops[s.block.Loop].HasInner
}

// Emit starts an instruction. The result is valid until the next Emit.
func (s *Selector) Emit(op Op) *Inst {
	s.pending = append(s.pending, Inst{Op: op, First: int32(len(s.Func.Operands)), Site: s.site})
	return &s.pending[len(s.pending)-1]
}

// Add gives the last instruction an operand.
func (s *Selector) Add(role uint8, v VReg, mode Mode) {
	if mode&Memory != 0 {
		if remat := s.Func.VRegs[v].Remat; remat != ir.Invalid && remat != ir.Const {
			mode &^= Memory
		}
	}
	s.Func.Operands = append(s.Func.Operands, Operand{V: v, Mode: mode, Role: role})
	s.pending[len(s.pending)-1].Count++
}

// AddFixed gives the last instruction an operand in a particular register.
func (s *Selector) AddFixed(v VReg, mode Mode, r Reg) {
	s.Func.Operands = append(s.Func.Operands, Operand{V: v, Mode: mode | Fixed, Fixed: r})
	s.pending[len(s.pending)-1].Count++
}

// Copy emits a move, which the allocator tries to make needless.
func (s *Selector) Copy(dst, src VReg) {
	s.Emit(Copy)
	s.Add(0, dst, Def)
	s.Add(0, src, Tied|Memory)
}

// Low returns the simplest value whose low bytes are those of v.
func (s *Selector) Low(v ir.Value, bytes uint8) ir.Value {
	for {
		// Looking through a shared extension would keep both it and its operand alive.
		inst := &s.Source.Insts[v]
		if inst.Op != ir.Extend || Width(inst.Mem) < bytes || !s.Sole(v, ir.Extend) {
			return v
		}
		v = inst.Args[0]
	}
}

// IsZeroExtended reports whether v is known to be within 32 unsigned bits.
func (s *Selector) IsZeroExtended(v ir.Value) bool { return s.Fits(v, ir.MemU32) }

// Fits reports whether v is known to be a value of a narrow type.
func (s *Selector) Fits(v ir.Value, mem ir.Mem) bool {
	inst := &s.Source.Insts[v]
	if mem == ir.MemU32 && inst.Flags&ir.FitsU32 != 0 || mem == ir.MemI32 && inst.Flags&ir.FitsI32 != 0 {
		return true
	}
	switch inst.Op {
	case ir.Extend, ir.Load:
		return inst.Mem == mem || Width(inst.Mem) < Width(mem) && (mem.IsSigned() || !inst.Mem.IsSigned())
	case ir.Const:
		return mem.Extend(inst.Aux) == inst.Aux
	case ir.And:
		mask, ok := s.Const(inst.Args[1])
		return ok && mask >= 0 && mem.Extend(mask) == mask
	}
	return false
}

// Rotation recognises the Or of two shifts that rotates the low bits (32 or 64) of x to the left.
func (s *Selector) Rotation(or *ir.Inst, bits int64) (x ir.Value, count int64, ok bool) {
	left, right := s.Inst(or.Args[0]), s.Inst(or.Args[1])
	for range 2 {
		if bits == 32 && left.Op == ir.Extend && Width(left.Mem) == 4 {
			left = s.Inst(left.Args[0])
		}
		if left.Op == ir.Shl && right.Op == ir.Shr {
			up, upOK := s.Const(left.Args[1])
			down, downOK := s.Const(right.Args[1])
			x = right.Args[0]
			same := x == left.Args[0]
			if bits == 32 {
				same = s.IsZeroExtended(x) && s.below32(x) == s.below32(left.Args[0])
			}
			return x, up, same && upOK && downOK && up > 0 && down > 0 && up+down == bits
		}
		left, right = right, left
	}
	return ir.None, 0, false
}

func (s *Selector) below32(v ir.Value) ir.Value {
	for inst := s.Inst(v); inst.Op == ir.Extend && Width(inst.Mem) == 4; inst = s.Inst(v) {
		v = inst.Args[0]
	}
	return v
}
