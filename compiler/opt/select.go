package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// mostSpeculated bounds the instructions and selects that replace a branch.
const mostSpeculated = 6

// convertBranches turns a branch round a few cheap integer operations into selects.
func (o *optimiser) convertBranches() bool {
	o.analyse(blockOrder)
	changed := false
	for _, b := range slices.Backward(o.cfg.Order) {
		if block := &o.Blocks[b]; len(block.Succs) == 2 && !block.Cold && o.last(b).Op == ir.If && o.convertBranch(b) {
			changed = true
		}
	}
	return changed
}

// arm follows one way out of b to where it joins the other. It returns the block that enters the
// join, which is b itself if the arm is empty.
func (o *optimiser) arm(b ir.BlockID, succ int) (last, join ir.BlockID) {
	next := o.Blocks[b].Succs[succ]
	if block := &o.Blocks[next]; len(block.Preds) == 1 && len(block.Succs) == 1 {
		return next, block.Succs[0]
	}
	return b, next
}

func (o *optimiser) convertBranch(b ir.BlockID) bool {
	then, join := o.arm(b, 0)
	otherwise, otherJoin := o.arm(b, 1)
	if join != otherJoin || o.Blocks[then].Cold || o.Blocks[otherwise].Cold || len(o.Blocks[join].Preds) > mostGatheredEdges {
		return false
	}
	thenAt, otherwiseAt := o.predIndex(join, then), o.predIndex(join, otherwise)
	thenStore, otherwiseStore := o.matchingStores(then, otherwise, b)
	thenCost, thenIsPure := o.speculationCost(then, b, thenStore)
	otherwiseCost, otherwiseIsPure := o.speculationCost(otherwise, b, otherwiseStore)
	if !thenIsPure || !otherwiseIsPure {
		return false
	}
	cost := thenCost + otherwiseCost
	for phi := range o.phis(join) {
		if args := o.Args(phi); o.Resolve(args[thenAt]) != o.Resolve(args[otherwiseAt]) {
			if cost++; o.Insts[phi].Type != ir.I64 {
				return false
			}
		}
	}
	if cost > mostSpeculated {
		return false
	}
	condition := o.arg(o.reopen(b), 0)
	for _, arm := range []ir.BlockID{then, otherwise} {
		if insts := o.Blocks[arm].Insts; arm != b {
			for _, v := range insts[:len(insts)-1] {
				if v != thenStore && v != otherwiseStore {
					o.forgetContext(o.keep(v))
				}
			}
			o.Blocks[arm] = ir.Block{}
		}
	}
	if thenStore != ir.None {
		choice := o.choose(condition, o.arg(thenStore, 1), o.arg(otherwiseStore, 1))
		o.Insts[o.keep(thenStore)].Args[1], o.Insts[otherwiseStore].Op = choice, ir.Invalid
	}
	for phi := range o.phis(join) {
		choice := o.choose(condition, o.Resolve(o.Args(phi)[thenAt]), o.Resolve(o.Args(phi)[otherwiseAt]))
		o.Args(phi)[thenAt] = choice
	}
	o.emit(ir.Inst{Op: ir.Jump})
	o.commit()
	o.Blocks[join].Preds[thenAt], o.Blocks[b].Succs = b, append(o.Blocks[b].Succs[:0], join)
	o.swapRemovePred(join, otherwiseAt)
	if len(o.Blocks[join].Preds) == 1 {
		o.absorb(b, join)
	}
	return true
}

// absorb merges a short join into b at once, so that an enclosing branch can be converted too.
func (o *optimiser) absorb(b, join ir.BlockID) {
	if succs := o.Blocks[join].Succs; len(succs) == 1 && len(o.Blocks[succs[0]].Preds) <= mostGatheredEdges && len(o.Blocks[join].Insts) <= 2*mostSpeculated {
		o.Blocks[succs[0]].Preds[o.predIndex(succs[0], join)] = b
		o.mergeWithSuccessor(b)
	}
}

// matchingStores returns a store from each arm, if both put an integer in the same place.
func (o *optimiser) matchingStores(then, otherwise, b ir.BlockID) (x, y ir.Value) {
	firstStore := func(arm ir.BlockID) ir.Value {
		insts := o.Blocks[arm].Insts
		if at := slices.IndexFunc(insts, func(v ir.Value) bool { return o.op(v) == ir.Store }); arm != b && at >= 0 {
			return insts[at]
		}
		return ir.None
	}
	if x, y = firstStore(then), firstStore(otherwise); x == ir.None || y == ir.None {
		return ir.None, ir.None
	}
	p, q := &o.Insts[x], &o.Insts[y]
	if p.Aux != q.Aux || p.Mem != q.Mem || p.Flags|q.Flags != 0 || o.Insts[p.Args[1]].Type != ir.I64 || o.Insts[q.Args[1]].Type != ir.I64 ||
		!o.sameAddress(o.arg(x, 0), o.arg(y, 0), 4) {
		return ir.None, ir.None
	}
	return x, y
}

func (o *optimiser) sameAddress(x, y ir.Value, depth int) bool {
	op := o.op(x)
	return x == y || depth > 0 && op == o.op(y) && (op == ir.Add || op == ir.Mul || op == ir.Shl) &&
		o.sameAddress(o.arg(x, 0), o.arg(y, 0), depth-1) && o.sameAddress(o.arg(x, 1), o.arg(y, 1), depth-1)
}

func (o *optimiser) speculationCost(arm, b ir.BlockID, store ir.Value) (cost int, isPure bool) {
	if arm == b {
		return 0, true
	}
	insts := o.Blocks[arm].Insts
	for _, v := range insts[:len(insts)-1] {
		switch op := o.op(v); {
		case v == store:
			cost--
		case isGone(op) || op == ir.Extend:
		case !op.IsPure() || o.Insts[v].Type != ir.I64 || op >= ir.Div && op <= ir.UMulHigh || op >= ir.IntToFloat:
			return 0, false
		default:
			cost++
		}
	}
	return cost, true
}

// choose emits a Select, or arithmetic on the condition where that is shorter.
func (o *optimiser) choose(condition, then, otherwise ir.Value) ir.Value {
	if then == otherwise {
		return then
	}
	if o.op(condition).IsComparison() {
		switch {
		case o.isConst(then, 1) && o.isConst(otherwise, 0):
			return condition
		case o.isConst(then, 0) && o.isConst(otherwise, 1):
			if op, a, b := o.comparison(condition, false); op != ir.Invalid {
				return o.binary(op, a, b)
			}
		case o.stepOf(otherwise, then) == 1:
			return o.binary(ir.Add, otherwise, condition)
		case o.op(then) == ir.Extend && o.stepOf(otherwise, o.arg(then, 0)) == 1 && o.fact(otherwise).within(intervalOf(o.Insts[then].Mem)):
			return o.emit(ir.Inst{Op: ir.Extend, Type: ir.I64, Mem: o.Insts[then].Mem, Args: [3]ir.Value{o.binary(ir.Add, otherwise, condition)}})
		}
	}
	return o.emit(ir.Inst{Op: ir.Select, Type: ir.I64, Args: [3]ir.Value{condition, then, otherwise}})
}
