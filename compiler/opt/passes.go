package opt

import (
	"fmt"

	"blaise/compiler/ir"
)

// A pass reports whether it did anything that its follow-up passes should see.
type pass struct {
	name string
	run  func(*optimiser) bool
	then []pass
}

var (
	dead     = pass{name: "dead code", run: (*optimiser).removeDeadCode}
	tidy     = pass{name: "tidy", run: (*optimiser).tidyFlow}
	cold     = pass{name: "cold", run: (*optimiser).markCold}
	raises   = pass{name: "raises", run: (*optimiser).pruneRaises}
	scalars  = pass{name: "scalars", run: (*optimiser).replaceScalars}
	simplify = pass{"simplify", (*optimiser).simplify, []pass{dead, tidy}}
	thread   = pass{"thread", (*optimiser).threadJumps, []pass{simplify}}
	prepare  = pass{name: "prepare loops", run: (*optimiser).prepareLoops}
	hoist    = pass{name: "hoist", run: (*optimiser).hoistInvariants}
	promote  = pass{name: "promote", run: (*optimiser).promoteMemory}

	// earlyPasses leave a body that is fit to be inlined.
	earlyPasses = []pass{
		raises, cold,
		{name: "inline", run: (*optimiser).inlineCalls},
		scalars,
		{name: "fresh stores", run: (*optimiser).retagFreshStores},
		simplify,
		{"inline exposed calls", (*optimiser).inlineExposedCalls, []pass{scalars, simplify}},
		{"late scalars", (*optimiser).replaceScalars, []pass{simplify}},
		thread,
		{"summarise", (*optimiser).summarise, []pass{{"raises", (*optimiser).pruneRaises, []pass{dead, tidy}}}},
		{name: "pairs", run: (*optimiser).cancelPairs},
		{"counts", (*optimiser).cancelCounts, []pass{dead, tidy, thread, {name: "summarise again", run: (*optimiser).summarise}}},
		{"recursion", func(o *optimiser) bool { return o.isRecursive }, []pass{
			{name: "tail recursion", run: (*optimiser).removeTailRecursion},
			{name: "inline recursion", run: (*optimiser).inlineRecursion},
			simplify,
		}},
	}

	loopPasses = []pass{
		{"rotate", (*optimiser).rotateLoops, []pass{dead, tidy, prepare}},
		hoist, promote,
		{"settle", (*optimiser).loopsChanged, []pass{simplify, prepare}},
		{"counters", (*optimiser).mergeCounters, []pass{simplify, prepare}},
		{"unroll", (*optimiser).unrollLoops, []pass{simplify, {"scalars", (*optimiser).replaceScalars, []pass{simplify}}, prepare}},
		{"version", (*optimiser).versionLoops, []pass{tidy, prepare, hoist, promote, simplify, prepare}},
		{"peel", (*optimiser).peelShortLoops, []pass{simplify}},
		dead, tidy,
	}

	latePasses = []pass{
		{"loops", (*optimiser).prepareLoops, loopPasses},
		{"select", (*optimiser).convertBranches, []pass{dead, tidy}},
		{"last loops", (*optimiser).prepareLoopsAgain, []pass{
			{"dead loops", (*optimiser).removeDeadLoops, []pass{dead, tidy, prepare}},
			{name: "carry", run: (*optimiser).carryStores},
			{"vectorise", (*optimiser).vectoriseLoops, []pass{prepare}},
			{"strength", (*optimiser).reduceStrength, []pass{dead}},
			tidy,
		}},
		{name: "pair divisions", run: (*optimiser).pairDivisions},
		{name: "divide", run: (*optimiser).expandDivisions},
	}

	finishingPasses = []pass{
		cold,
		{name: "switches", run: (*optimiser).lowerSwitches},
		{name: "exceptions", run: (*optimiser).lowerExceptions},
	}
)

// passState holds what passes keep between routines, and hand to each other within one.
type passState struct {
	factState
	simplifyState
	scalarState
	cloneState
	inlineState
	countState
	pairState
	loopState

	events     []event
	loopWrites []effects
	slots      []slotUse
	uses       []int32

	ownSummary                 *summary
	isRecursive, leavesPending bool

	// Scratch, for use within a pass.
	work      []ir.Value
	blockWork []ir.BlockID
	blockMap  []ir.BlockID
	marks     []bool
}

func (o *optimiser) run(passes []pass) error {
	for _, p := range passes {
		o.pass = p.name
		changed := p.run(o)
		if err := o.inspect(); err != nil {
			return err
		}
		if changed {
			if err := o.run(p.then); err != nil {
				return err
			}
		}
	}
	return nil
}

// inspect traces and verifies the routine after a pass, if the options ask for that.
func (o *optimiser) inspect() error {
	if o.Trace != nil {
		o.Trace(o.pass, &o.Func)
	}
	if o.Verify {
		if err := o.module.VerifyFunc(&o.Func); err != nil {
			return fmt.Errorf("internal error after %s: %w\n%s", o.pass, err, o.module.FuncString(&o.Func))
		}
	}
	return nil
}

func (o *optimiser) open(f *ir.Func, facts []fact) error {
	o.pass = "lowering"
	o.Open(f)
	o.facts, o.replaced, o.slotsGone = append(o.facts[:0], facts...), o.replaced[:0], 0
	o.analysed, o.ownSummary = nothing, nil
	if err := o.inspect(); err != nil {
		return err
	}
	o.splitParallelEdges()
	return nil
}

// improve runs the early passes. The rest wait if the routine may be inlined, as it may then be dropped.
func (o *optimiser) improve(id ir.SymID) error {
	r, sym := &o.routines[id], o.module.Symbols[id]
	r.summary = r.declared
	isReady := false
	defer func() {
		if !isReady {
			r.ready.Done()
		}
	}()
	if err := o.open(sym.Func, nil); err != nil {
		return err
	}
	if err := o.run(earlyPasses); err != nil {
		return err
	}
	r.body, isReady = o.bodyToInline(), true
	r.ready.Done()
	if r.body != nil {
		sym.Func = r.body.Func
	} else if sym.Linkage != ir.Imported {
		return o.finish(sym)
	}
	return nil
}

func (o *optimiser) finish(sym *ir.Symbol) error {
	passes := []pass{raises}
	if o.Optimise {
		passes = latePasses
	}
	if err := o.run(passes); err != nil {
		return err
	}
	if err := o.run(finishingPasses); err != nil {
		return err
	}
	o.analyse(blockOrder)
	if o.Optimise {
		o.publishRanges()
	}
	sym.Func, o.routines[o.Sym].finished = o.Compact(o.cfg.Order), true
	return nil
}

// complete finishes a routine that is to be emitted, and hands it over.
func (o *optimiser) complete(id ir.SymID) error {
	if r, sym := &o.routines[id], o.module.Symbols[id]; !r.finished {
		var facts []fact
		if r.body != nil {
			facts = r.body.facts
		}
		if err := o.open(sym.Func, facts); err != nil {
			return err
		}
		if err := o.finish(sym); err != nil {
			return err
		}
	}
	if o.Done == nil {
		return nil
	}
	o.pass = "code generation"
	return o.Done(o.worker, id)
}
