package opt

import (
	"slices"

	"blaise/compiler/ir"
)

type hoistState struct {
	// steps lists, in order, the instructions to move before a loop, and the checks to make there.
	steps []ir.Value
	// hoistable holds the stamp of the loop for which each value is in steps.
	hoistable []int32
	stamp     int32
	writers   []access
}

// access is an instruction of a loop that touches memory: at a location, if it is exact.
type access struct {
	inst    ir.Value
	at      location
	exact   bool
	effects effects
}

const (
	// In a loop larger than smallLoop, only what runs on every trip is worth a register.
	smallLoop        = 120
	mostExactWriters = 32
)

// isSpeculable reports whether v is pure, and safe wherever its operands are defined.
func (o *optimiser) isSpeculable(v ir.Value) bool {
	op := o.op(v)
	if op >= ir.Div && op <= ir.URem && o.Insts[v].Type == ir.I64 {
		n, known := o.IntConst(o.arg(v, 1))
		return known && n != 0 && n != -1
	}
	return op.IsPure()
}

// isAlwaysReadable reports whether a location is within a variable that lasts for the whole call.
func (o *optimiser) isAlwaysReadable(at location) bool {
	size := int64(0)
	switch base := &o.Insts[at.base]; base.Op {
	case ir.SlotAddr:
		size = o.Slots[base.Aux].Size
	case ir.Addr:
		sym := o.module.Symbols[base.Aux]
		if size = sym.Size; sym.Linkage == ir.Imported && at.alias != at.alias.Kind() {
			size = at.offset + at.size
		}
	case ir.Param:
		if o.fact(at.base).nonZero {
			size = int64(o.symbol().Sig.Params[base.Aux].Reach)
		}
	}
	return at.offset >= 0 && at.offset+at.size <= size
}

// isSafeAnywhere reports whether a Load or Length cannot fault, even where the program would not do it.
func (o *optimiser) isSafeAnywhere(v ir.Value) bool {
	if o.op(v) == ir.Load {
		return o.isAlwaysReadable(o.target(v))
	}
	// A counted variable that a loop leaves alone holds nil or a live block.
	holder := o.arg(v, 0)
	if o.op(holder) != ir.Load || o.Insts[holder].Alias().Kind() != ir.AliasCounted {
		return false
	}
	return o.isAlwaysReadable(o.target(holder)) && o.hoistable[holder] == o.stamp
}

func (o *optimiser) findWriters(l *loop) {
	o.writers = append(o.writers[:0], access{})
	for _, b := range l.blocks {
		for _, v := range o.Blocks[b].Insts {
			switch op := o.op(v); {
			case op >= ir.Store && op <= ir.Zero && len(o.writers) < mostExactWriters:
				o.writers = append(o.writers, access{inst: v, at: o.target(v), exact: true})
			case touchesMemory(op):
				o.writers[0].effects.include(o.writesOf(v))
			}
		}
	}
}

func (o *optimiser) conflicts(a *access, at location) bool {
	if a.exact {
		return o.mayOverlap(a.at, at)
	}
	return a.effects.overlaps(o.effectsOf(at))
}

func (o *optimiser) isWrittenInLoop(at location) bool {
	for i := range o.writers {
		if o.conflicts(&o.writers[i], at) {
			return true
		}
	}
	return false
}

// willBeInvariant reports whether v is outside the loop, or in steps.
func (o *optimiser) willBeInvariant(v ir.Value, l *loop) bool {
	return o.isInvariant(v, l) || o.hoistable[v] == o.stamp
}

// planHoisting fills steps. If guard is set, it is offered each check and each Extend.
func (o *optimiser) planHoisting(l *loop, guard *versioning) {
	o.steps, o.stamp, o.hoistable = o.steps[:0], o.stamp+1, grown(o.hoistable, len(o.Insts))
	o.findWriters(l)
	// While certain holds, whatever runs on every trip is sure to run on the first.
	certain := true
	for _, b := range l.blocks {
		block := &o.Blocks[b]
		everyTrip := o.cfg.Dominates(b, l.latch)
		if o.cfg.LoopOf[b] == l.id && !block.Cold && (everyTrip || l.size <= smallLoop || guard == nil) {
			for _, v := range block.Insts {
				certain = certain && o.op(v) != ir.Call && !isOpaque(o.op(v))
				if o.canHoist(v, l, certain && everyTrip, guard) && (everyTrip || l.size <= smallLoop || !o.op(v).IsPure()) {
					o.steps, o.hoistable[v] = append(o.steps, v), o.stamp
				} else if guard != nil && (o.op(v) == ir.If || o.op(v) == ir.Extend) && guard.canGuard(v, everyTrip) {
					o.steps = append(o.steps, v)
				}
			}
		} else if certain && o.makesHotCall(b) {
			certain = false
		}
		isGuarded := len(o.steps) > 0 && o.steps[len(o.steps)-1] == o.Terminator(b)
		if !isGuarded && slices.ContainsFunc(block.Succs, func(succ ir.BlockID) bool { return !o.inLoop(succ, l) }) {
			certain = false
		}
	}
}

func (o *optimiser) canHoist(v ir.Value, l *loop, certain bool, guard *versioning) bool {
	inst := &o.Insts[v]
	isRead := (inst.Op == ir.Load || inst.Op == ir.Length) && inst.Flags&ir.Volatile == 0
	if !isRead && (!inst.Op.IsPure() || inst.Op == ir.Copy || inst.Op.IsComparison() && guard == nil) {
		return false
	}
	for _, arg := range o.Args(v) {
		if !o.willBeInvariant(o.Resolve(arg), l) {
			return false
		}
	}
	if isRead {
		return !o.isWrittenInLoop(o.target(v)) && (certain || o.isSafeAnywhere(v) || guard != nil && guard.canSpeculate(v))
	}
	return certain || o.isSpeculable(v)
}

// dropMoved takes out of the loop's lists the instructions that now belong to other blocks.
func (o *optimiser) dropMoved(l *loop) {
	for _, b := range l.blocks {
		o.Blocks[b].Insts = slices.DeleteFunc(o.Blocks[b].Insts, func(v ir.Value) bool { return o.Insts[v].Block != b })
	}
}

// hoistInvariants moves what each loop computes the same on every trip to its preheader.
func (o *optimiser) hoistInvariants() bool {
	o.findEscapes()
	for i := range o.loops {
		l := &o.loops[i]
		if o.planHoisting(l, nil); len(o.steps) == 0 {
			continue
		}
		jump := o.reopen(l.preheader)
		for _, v := range o.steps {
			o.unsettled = o.unsettled || !o.op(v).IsPure()
			o.forgetContext(o.keep(v))
		}
		o.keep(jump)
		o.commit()
		o.dropMoved(l)
	}
	return false
}
