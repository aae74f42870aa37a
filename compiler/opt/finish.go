package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// pruneRaises removes the test after a call that cannot raise, and the code after one that cannot return.
func (o *optimiser) pruneRaises() bool {
	changed := false
	for b := range ir.BlockID(len(o.Blocks)) {
		if len(o.Blocks[b].Insts) > 0 && o.last(b).Op == ir.IfRaised && o.foldIfRaised(b) {
			changed = true
		}
	}
	if changed {
		o.dropAllStalePreds()
	}
	return changed
}

func (o *optimiser) foldIfRaised(b ir.BlockID) bool {
	switch callee := o.summaryOf(o.last(b).Args[0]); {
	case callee.traits&ir.NoRaise != 0:
		o.onlyGoTo(b, 1)
	case callee.traits&ir.NoReturn != 0:
		o.onlyGoTo(b, 0)
		o.Blocks[b].Cold = b != 0
	default:
		return false
	}
	return true
}

// markCold spreads coldness from raising and from calls of cold routines: backwards to blocks that
// can lead nowhere else, and forwards to those reached in no other way.
func (o *optimiser) markCold() bool {
	o.analyse(blockOrder)
	o.spreadColdForward()
	for _, b := range slices.Backward(o.cfg.Order[1:]) {
		if block := &o.Blocks[b]; !block.Cold {
			block.Cold = o.leadsToCold(b)
		}
	}
	o.spreadColdForward()
	o.keepReturnWarm()
	return false
}

// keepReturnWarm handles a routine that can return only by way of a raise and its handler. What
// follows the handler may be where the time goes.
func (o *optimiser) keepReturnWarm() {
	work := o.blockWork[:0]
	for _, b := range slices.Backward(o.cfg.Order) {
		if o.last(b).Op == ir.Return {
			if work = append(work, b); !o.Blocks[b].Cold {
				return
			}
		}
	}
	o.marks = ir.Zeroed(o.marks, len(o.Blocks))
	for i := 0; i < len(work); i++ {
		o.Blocks[work[i]].Cold = work[i] != 0 && o.callsCold(work[i])
		for _, pred := range o.Blocks[work[i]].Preds {
			if !o.marks[pred] {
				o.marks[pred], work = true, append(work, pred)
			}
		}
	}
	o.blockWork = work
}

func (o *optimiser) callsCold(b ir.BlockID) bool {
	for _, v := range o.Blocks[b].Insts {
		if o.op(v) == ir.Call && o.routines[o.callee(v)].declared.traits&ir.Cold != 0 {
			return true
		}
	}
	return false
}

func (o *optimiser) leadsToCold(b ir.BlockID) bool {
	block := &o.Blocks[b]
	if o.callsCold(b) {
		return true
	}
	for _, succ := range block.Succs {
		if !o.Blocks[succ].Cold {
			return false
		}
	}
	return len(block.Succs) > 0 || o.last(b).Op == ir.Unwind
}

func (o *optimiser) spreadColdForward() {
	o.Blocks[0].Cold = false
next:
	for _, b := range o.cfg.Order[1:] {
		block := &o.Blocks[b]
		if block.Cold {
			continue
		}
		for _, pred := range block.Preds {
			from := &o.Blocks[pred]
			if !from.Cold && o.cfg.Index[pred] < o.cfg.Index[b] && (from.Succs[0] != b || o.last(pred).Op != ir.IfRaised) {
				continue next
			}
		}
		block.Cold = true
	}
}

// callee returns the routine that a call names, or 0.
func (o *optimiser) callee(call ir.Value) ir.SymID {
	target := &o.Pool[o.Insts[call].Args[0]]
	*target = o.Resolve(*target)
	return o.Callee(call)
}

var noteFrameSignature = &ir.Signature{Params: []ir.Slotted{{Type: ir.I64}}}

// lowerExceptions rewrites IfRaised, and sends every Unwind to one exit.
func (o *optimiser) lowerExceptions() bool {
	o.analyse(blockOrder)
	var exit ir.BlockID
	for _, b := range o.cfg.Order {
		switch o.last(b).Op {
		case ir.IfRaised:
			branch := o.reopen(b)
			pending := o.emit(ir.Inst{
				Op: ir.Load, Type: ir.I64, Flags: ir.Volatile, Args: [3]ir.Value{o.ThreadBlock()},
				Aux: ir.Access(ir.PendingOffset, ir.AliasRuntime),
			})
			o.Insts[branch].Op, o.Insts[branch].Args[0] = ir.If, pending
			o.keep(branch)
			o.commit()
		case ir.Unwind:
			o.reopen(b)
			if exit == 0 {
				exit = o.newBlock(true)
			}
			o.endJump(exit)
		}
	}
	if exit != 0 {
		o.emitUnwinding(exit)
	}
	return true
}

func (o *optimiser) emitUnwinding(b ir.BlockID) {
	o.begin(b)
	o.site = 0
	if note := o.module.NoteFrame; note != 0 && note != o.Sym {
		address := o.emit(ir.Inst{Op: ir.ReturnAddress, Type: ir.I64})
		o.Calls = append(o.Calls, ir.CallInfo{Sig: noteFrameSignature})
		o.emit(ir.Inst{Op: ir.Call, Args: o.Pooled(o.Addr(note), address), Aux: int64(len(o.Calls) - 1)})
	}
	results := make([]ir.Value, 0, ir.MaxResults)
	for _, result := range o.symbol().Sig.Results {
		value := o.ZeroOf(result.Type)
		if result.Aggregate != nil {
			value = o.SlotAddr(o.NewSlot(result.Aggregate.Size, result.Aggregate.Align))
		}
		results = append(results, value)
	}
	o.end(ir.Inst{Op: ir.Return, Args: o.Pooled(results...)})
}
