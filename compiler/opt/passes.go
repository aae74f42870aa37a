package opt

import "blaise/compiler/ir"

type passState struct{ blockMap []ir.BlockID }
type summary struct{ traits ir.Traits }
type inlineBody struct{}

func (o *optimiser) summaryOf(call ir.Value) summary {
	return summary{o.module.Symbols[o.callee(call)].Traits}
}

func (o *optimiser) improve(ir.SymID) error { return nil }

func (o *optimiser) complete(id ir.SymID) error {
	sym := o.module.Symbols[id]
	if o.pass = "the input"; o.Verify {
		if err := o.module.VerifyFunc(sym.Func); err != nil {
			return err
		}
	}
	o.pass = "finishing"
	o.Open(sym.Func)
	o.analysed = nothing
	o.splitParallelEdges()
	o.pruneRaises()
	o.markCold()
	o.lowerSwitches()
	o.lowerExceptions()
	o.analyse(blockOrder)
	sym.Func = o.Compact(o.cfg.Order)
	if o.Done == nil {
		return nil
	}
	o.pass = "code generation"
	return o.Done(o.worker, id)
}
