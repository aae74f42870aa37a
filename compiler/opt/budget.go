package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// What inlining may cost, in about the number of machine instructions.
const (
	tinyCost          = 8
	plainCost         = 24
	constantBonus     = 12
	withLoopCost      = 70
	withCallCost      = 60
	requestedOnceCost = 32
	loopCost          = 130
	requestedCost     = 300
	calledOnceCost    = 400
	recursionCost     = 50
	guardedCost       = 40

	mostGuards = 4
	// Past largeRoutine instructions, a routine takes only tiny bodies.
	largeRoutine    = 6000
	mostInlineFrame = 1024
)

// inlineBody is a routine after the early passes.
type inlineBody struct {
	*ir.Func
	facts []fact
	weight
}

// weight is what a body would add to a caller. Loops and calls count only on hot paths.
type weight struct {
	cost             int
	hasLoop, hasCall bool
}

// measure returns the routine's cost, and whether it may be inlined at all.
func (o *optimiser) measure(limit int) (w weight, movable bool) {
	o.analyse(blockOrder)
	quarters := 0
	for _, b := range o.cfg.Order {
		share := 4
		if o.Blocks[b].Cold {
			share = 1
		}
		for _, v := range o.Blocks[b].Insts {
			switch o.op(v) {
			case ir.ReturnAddress, ir.SetThreadBlock, ir.SpawnThread:
				return w, false
			case ir.Invalid, ir.Copy, ir.Param, ir.Phi, ir.Jump, ir.Return, ir.Unwind, ir.Result:
			case ir.Call:
				quarters += share * (1 + len(o.Args(v)))
				w.hasCall = w.hasCall || !o.Blocks[b].Cold
			case ir.Switch:
				quarters += share * len(o.Blocks[b].Succs)
			case ir.Retain, ir.Release:
				quarters += share * 2
			default:
				quarters += share
			}
		}
		if quarters > 4*limit {
			return w, false
		}
		w.hasLoop = w.hasLoop || !o.Blocks[b].Cold && o.isEnteredBackward(b)
	}
	w.cost = quarters / 4
	const promised = ir.Inline | ir.NoRaise
	return w, !o.leavesPending || o.symbol().Traits&promised == promised
}

func (o *optimiser) isCalledOnce(id ir.SymID) bool {
	return o.routines[id].callSites == 1 && o.module.Symbols[id].Linkage == ir.Local
}

func (o *optimiser) bodyToInline() *inlineBody {
	sym, limit := o.symbol(), loopCost
	if o.isCalledOnce(o.Sym) {
		limit = calledOnceCost
	} else if sym.Traits&ir.Inline != 0 {
		limit = requestedCost
	}
	// Under -g, a breakpoint in a routine of this unit must be hit.
	if sym.Traits&(ir.NoInline|ir.Cold|ir.StartsThreads) != 0 || sym.Sig.C || len(o.module.DebugTypes) > 0 && sym.Linkage != ir.Imported {
		return nil
	}
	if o.routines[o.Sym].callSites == 0 && sym.Linkage == ir.Exported {
		limit = tinyCost
	}
	return o.snapshot(limit)
}

func (o *optimiser) snapshot(limit int) *inlineBody {
	w, movable := o.measure(limit)
	if !movable {
		return nil
	}
	body := &inlineBody{Func: o.Compact(o.cfg.Order), weight: w}
	body.facts = make([]fact, len(body.Insts))
	for v, origin := range o.Origins() {
		body.facts[v] = *o.fact(origin)
		if body.facts[v].root = ir.None; body.Insts[v].Op == ir.Addr || body.Insts[v].Op == ir.SlotAddr {
			body.facts[v].root = ir.Value(v)
		}
	}
	return body
}

// bodyFor returns the body of a routine if it could stand in for the call.
func (o *optimiser) bodyFor(call ir.Value, id ir.SymID) *inlineBody {
	used := o.Calls[o.Insts[call].Aux].Sig
	if alias := o.module.Symbols[id].StaticAlias; alias != 0 {
		id, used = alias, o.module.Symbols[alias].Sig // compiled code needs no C entry
	}
	r := o.known(id)
	if r == nil || r.body == nil || r.summary.traits&ir.NoReturn != 0 || !o.isTested(call) && r.summary.traits&ir.NoRaise == 0 {
		return nil
	}
	sameType := func(a, b ir.Slotted) bool { return a.Type == b.Type && a.Mem == b.Mem }
	declared := o.module.Symbols[id].Sig
	if used != declared && (used.C || !slices.EqualFunc(used.Params, declared.Params, sameType) ||
		!slices.EqualFunc(used.Results, declared.Results, sameType)) {
		return nil
	}
	frame := int64(0)
	for _, slot := range r.body.Slots {
		frame += slot.Size
	}
	if frame > mostInlineFrame || frame > mostInlineFrame/8 && o.callsItself {
		return nil
	}
	return r.body
}

// isTested reports whether an IfRaised follows the call.
func (o *optimiser) isTested(call ir.Value) bool {
	last := o.last(o.Insts[call].Block)
	return last.Op == ir.IfRaised && last.Args[0] == call
}

func (o *optimiser) isRepeated(b ir.BlockID) bool {
	o.analyse(loopNest)
	return o.callsItself || o.cfg.LoopOf[b] != 0
}

func (o *optimiser) isWorthInlining(call ir.Value, id ir.SymID, body *inlineBody) bool {
	b, args := o.Insts[call].Block, o.Args(call)[1:]
	switch isCold := o.Blocks[b].Cold; {
	case body.cost <= len(args)+2, body.cost <= tinyCost+len(args) && !isCold:
		return true
	case isCold || o.plannedSize > largeRoutine:
		return false
	case o.module.Symbols[id].Traits&ir.Inline != 0:
		return body.cost <= requestedOnceCost || o.isRepeated(b) || !body.hasCall
	case body.hasLoop:
		return body.cost <= withLoopCost && o.isRepeated(b) || body.cost <= loopCost && o.passesRoutine(args)
	case o.isCalledOnce(id):
		return true
	}
	limit := plainCost
	if o.isRepeated(b) {
		if limit = withCallCost; !body.hasCall && o.cfg.LoopOf[b] != 0 {
			limit = loopCost
		}
	}
	if slices.ContainsFunc(args, func(arg ir.Value) bool { return o.op(o.Resolve(arg)).IsFloating() }) {
		limit += constantBonus
	}
	return body.cost <= limit
}

// passesRoutine reports whether inlining would make the callee's indirect calls direct.
func (o *optimiser) passesRoutine(args []ir.Value) bool {
	return slices.ContainsFunc(args, func(arg ir.Value) bool {
		inst := &o.Insts[o.Resolve(arg)]
		return inst.Op == ir.Addr && o.module.Symbols[inst.Aux].Kind == ir.Code
	})
}
