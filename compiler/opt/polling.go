package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// deepestPolledTest bounds the operations between a loop's exit and the loads that decide it.
const deepestPolledTest = 6

// keepPolling makes Volatile the loads in "while not Done do", if the loop changes nothing that
// its test depends on. Only another thread can end such a loop, and programs rely on that.
func (o *optimiser) keepPolling() {
	for i := 0; i < len(o.cfg.Order) && len(o.cfg.Loops) > 1; i++ {
		b := o.cfg.Order[i]
		id := o.cfg.LoopOf[b]
		leaves := func(succ ir.BlockID) bool { return !o.Blocks[succ].Cold && !o.cfg.InLoop(succ, id) }
		if id == 0 || o.last(b).Op != ir.If || !slices.ContainsFunc(o.Blocks[b].Succs, leaves) {
			continue
		}
		if o.work = o.work[:0]; o.isSteady(o.arg(o.Terminator(b), 0), id, deepestPolledTest) {
			for _, load := range o.work {
				o.Insts[load].Flags |= ir.Volatile
			}
		}
	}
}

// isSteady reports whether a loop cannot itself change v. It adds to work the loads by which
// another thread could, but not those that only find their addresses.
func (o *optimiser) isSteady(v ir.Value, loop ir.LoopID, depth int) bool {
	op := o.op(v)
	if o.isOutside(v, loop) {
		return true
	}
	if depth == 0 || op != ir.Load && !op.IsPure() {
		return false
	}
	found := len(o.work)
	for _, arg := range o.Args(v) {
		if !o.isSteady(o.Resolve(arg), loop, depth-1) {
			return false
		}
	}
	if op != ir.Load {
		return true
	}
	at := o.target(v)
	if o.work = o.work[:found]; !at.private && at.alias != ir.AliasConstant {
		o.work = append(o.work, v)
	}
	return !o.loopWrites[loop].overlaps(o.effectsOf(at))
}
