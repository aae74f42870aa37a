package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// removeTailRecursion turns a routine's last call of itself into a jump. A routine that can raise
// keeps its calls, so that traces are whole; and one with no other way out still overflows the stack.
func (o *optimiser) removeTailRecursion() bool {
	if o.ownSummary.traits&ir.NoRaise == 0 || o.slotsGone < len(o.Slots) || len(o.symbol().Sig.Results) > 1 || o.symbol().Sig.C {
		return false
	}
	o.removeDeadCode()
	o.tidyFlow()
	o.analyse(blockOrder)
	var calls []ir.Value
	for _, b := range o.cfg.Order {
		if insts := o.Blocks[b].Insts; len(insts) > 1 && o.isTailCall(insts[len(insts)-2]) {
			calls = append(calls, insts[len(insts)-2])
		}
	}
	if len(calls) == 0 || !o.returnsWithout(calls) {
		return false
	}
	header := o.loopOverParams()
	for _, call := range calls {
		b := o.Insts[call].Block
		for _, succ := range o.Blocks[b].Succs {
			o.removePred(succ, b)
		}
		o.reopen(b)
		o.out, o.Blocks[b].Succs = o.out[:len(o.out)-1], nil
		o.endJump(header)
		for phi := range o.phis(header) {
			o.addPhiArg(phi, o.Args(call)[1+o.Insts[o.Args(phi)[0]].Aux])
		}
		o.Insts[call].Op = ir.Invalid
	}
	o.facts = o.facts[:0]
	return true
}

func (o *optimiser) isTailCall(call ir.Value) bool {
	if o.op(call) != ir.Call || o.callee(call) != o.Sym {
		return false
	}
	b := o.Insts[call].Block
	exit := b
	if o.last(b).Op == ir.Jump {
		exit = o.Blocks[b].Succs[0]
		if len(o.Phis(exit)) != len(o.Blocks[exit].Insts)-1 {
			return false
		}
	}
	if o.last(exit).Op != ir.Return {
		return false
	}
	for _, result := range o.Args(o.Terminator(exit)) {
		if result = o.Resolve(result); exit != b && o.op(result) == ir.Phi && o.Insts[result].Block == exit {
			result = o.Resolve(o.Args(result)[o.predIndex(exit, b)])
		}
		if result != call {
			return false
		}
	}
	return true
}

// returnsWithout reports whether some way of returning does not end with one of the calls.
func (o *optimiser) returnsWithout(calls []ir.Value) bool {
	isPlain := func(b ir.BlockID) bool {
		return !slices.ContainsFunc(calls, func(call ir.Value) bool { return o.Insts[call].Block == b })
	}
	return slices.ContainsFunc(o.cfg.Order, func(b ir.BlockID) bool {
		return o.last(b).Op == ir.Return && isPlain(b) && slices.ContainsFunc(o.Blocks[b].Preds, isPlain)
	})
}

// loopOverParams moves the entry's code to a new block, in which the parameters are phis.
func (o *optimiser) loopOverParams() ir.BlockID {
	header := o.newBlock(false)
	insts, succs := o.Blocks[0].Insts, o.Blocks[0].Succs
	o.Blocks[0], o.Blocks[header].Succs = ir.Block{}, succs
	for _, succ := range succs {
		o.Blocks[succ].Preds[o.predIndex(succ, 0)] = header
	}
	o.begin(0)
	for _, v := range insts {
		if inst := o.Insts[v]; inst.Op == ir.Param {
			param := o.emit(inst)
			o.Insts[v] = ir.Inst{Op: ir.Phi, Type: inst.Type, Args: o.Pooled(param)}
		}
		o.Append(header, v)
	}
	o.endJump(header)
	return header
}
