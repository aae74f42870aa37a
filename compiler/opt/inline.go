package opt

import "blaise/compiler/ir"

// considered marks a call that the inliner has already judged.
const considered ir.Flags = 1 << 7

// inlining is one body to put in place of a call. If guard is set, it runs only when the call's
// target is that routine, and the call remains for any other.
type inlining struct {
	call  ir.Value
	body  *inlineBody
	guard ir.SymID
}

type inlineState struct {
	plan        []inlining // in the order of the calls
	plannedSize int
	callsItself bool
	// tails holds the blocks that took over each block's normal and raised exits.
	tails    [][2]ir.BlockID
	valueMap []ir.Value
	original []ir.Value
	returned []ir.Value
}

func (o *optimiser) inlineCalls() bool {
	o.analyse(blockOrder)
	o.plan, o.plannedSize, o.exposedCall, o.callsItself = o.plan[:0], len(o.Insts), false, false
	calls := o.work[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if o.op(v) == ir.Call {
				calls, o.callsItself = append(calls, v), o.callsItself || o.callee(v) == o.Sym
			}
		}
	}
	o.work = calls
	for _, call := range calls {
		if o.Insts[call].Flags&considered == 0 {
			o.planCall(call)
		}
	}
	return o.carryOutPlan()
}

func (o *optimiser) inlineExposedCalls() bool { return o.exposedCall && o.inlineCalls() }

func (o *optimiser) planCall(call ir.Value) {
	add := func(body *inlineBody, guard ir.SymID) {
		o.plan, o.plannedSize = append(o.plan, inlining{call, body, guard}), o.plannedSize+len(body.Insts)
	}
	if id := o.callee(call); id != 0 {
		o.Insts[call].Flags |= considered
		if body := o.bodyFor(call, id); body != nil && o.isWorthInlining(call, id, body) {
			add(body, 0)
		}
		return
	}
	likely, b := o.Calls[o.Insts[call].Aux].Likely, o.Insts[call].Block
	if len(likely) == 0 || len(likely) > mostGuards || o.Blocks[b].Cold || o.plannedSize > largeRoutine || !o.isRepeated(b) {
		return
	}
	for _, id := range likely {
		if body := o.bodyFor(call, id); body == nil || body.cost > guardedCost {
			return
		}
	}
	for _, id := range likely {
		add(o.bodyFor(call, id), id)
	}
}

// inlineRecursion puts a small routine's body in place of its calls of itself, once.
func (o *optimiser) inlineRecursion() bool {
	if o.symbol().Traits&ir.NoInline != 0 || o.symbol().Sig.C || len(o.module.DebugTypes) > 0 || o.slotsGone < len(o.Slots) {
		return false
	}
	body := o.snapshot(recursionCost)
	if body == nil {
		return false
	}
	o.plan = o.plan[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if o.op(v) == ir.Call && o.callee(v) == o.Sym && !o.Blocks[b].Cold && (o.isTested(v) || o.ownSummary.traits&ir.NoRaise != 0) {
				o.plan = append(o.plan, inlining{call: v, body: body})
			}
		}
	}
	return len(o.plan) <= 4 && o.carryOutPlan()
}

func (o *optimiser) carryOutPlan() bool {
	count := len(o.Blocks)
	o.tails = ir.Zeroed(o.tails, count)
	for plan := o.plan; len(plan) > 0; {
		plan = o.inlineInBlock(o.Insts[plan[0].call].Block, plan)
	}
	for b := 0; b < count && len(o.Blocks) > count; b++ {
		preds := o.Blocks[b].Preds
		for i, pred := range preds {
			if normal, raised := o.tails[pred][0], o.tails[pred][1]; raised != 0 && o.Blocks[raised].Succs[0] == ir.BlockID(b) {
				preds[i] = raised
			} else if normal != 0 {
				preds[i] = normal
			}
		}
	}
	return len(o.plan) > 0
}

// inlineInBlock carries out the front of the plan, and returns the rest. The successors of b go on
// listing it as their predecessor, until carryOutPlan corrects them all at once.
func (o *optimiser) inlineInBlock(b ir.BlockID, plan []inlining) []inlining {
	o.original = append(o.original[:0], o.Blocks[b].Insts...)
	succs := o.Blocks[b].Succs
	o.Blocks[b].Succs = nil
	o.begin(b)
	for i := 0; i < len(o.original); i++ {
		v := o.original[i]
		if len(plan) == 0 || plan[0].call != v {
			o.keep(v)
			continue
		}
		site := callSite{optimiser: o, call: v, cold: o.Blocks[b].Cold, results: [ir.MaxResults]ir.Value{v}}
		for ; o.op(o.original[i+1]) == ir.Result || isGone(o.op(o.original[i+1])); i++ {
			if result := o.original[i+1]; o.op(result) == ir.Result {
				site.results[o.Insts[result].Aux] = result
			}
		}
		if last := &o.Insts[o.original[i+1]]; last.Op == ir.IfRaised {
			last.Op, last.Args = ir.Jump, [3]ir.Value{}
			site.raised = o.newBlock(true)
			o.Append(site.raised, o.New(ir.Inst{Op: ir.Jump, Site: last.Site}))
			o.Blocks[site.raised].Succs, succs, o.tails[b][1] = succs[:1:1], succs[1:], site.raised
		}
		count := 1
		for count < len(plan) && plan[count].call == v {
			count++
		}
		site.expand(plan[:count])
		plan = plan[count:]
	}
	o.commit()
	if o.Blocks[o.block].Succs = succs; o.block != b {
		o.tails[b][0] = o.block
	}
	return plan
}

// callSite is a call that is being replaced.
type callSite struct {
	*optimiser
	call    ir.Value
	results [ir.MaxResults]ir.Value
	cold    bool
	// Bodies leave for done, or for raised if the call is tested.
	done, raised ir.BlockID
}

// expand leaves the list in hand open after the call.
func (s *callSite) expand(bodies []inlining) {
	s.site, s.returned = s.Insts[s.call].Site, s.returned[:0]
	results := s.Calls[s.Insts[s.call].Aux].Sig.Results
	first := bodies[0]
	if first.guard != 0 || len(first.body.Blocks) > 1 {
		s.done = s.newBlock(s.cold)
	}
	for _, choice := range bodies {
		if choice.guard == 0 {
			s.splice(choice.body)
			continue
		}
		match, other := s.newBlock(s.cold), s.newBlock(s.cold)
		s.endIf(s.binary(ir.Eq, s.Args(s.call)[0], s.Addr(choice.guard)), match, other)
		s.begin(match)
		s.splice(choice.body)
		s.begin(other)
	}
	if first.guard != 0 {
		s.callAnyway(results)
	}
	if s.done != 0 {
		s.begin(s.done)
	}
	for n, result := range results {
		var value ir.Value
		if len(s.returned) == len(results) {
			value = s.returned[n]
		} else {
			phi := ir.Inst{Op: ir.Phi, Type: result.Type, Args: s.Pooled()}
			for at := n; at < len(s.returned); at += len(results) {
				s.Pool, phi.Args[1] = append(s.Pool, s.returned[at]), phi.Args[1]+1
			}
			value = s.emit(phi)
		}
		if s.results[n] != ir.None {
			s.Replace(s.results[n], value)
		}
	}
	if len(results) == 0 {
		s.Insts[s.call].Op = ir.Invalid
	}
}

// callAnyway makes the call for the targets that no guard matched.
func (s *callSite) callAnyway(results []ir.Slotted) {
	s.Blocks[s.block].Cold = true
	inst := s.Insts[s.call]
	inst.Flags |= considered
	call := s.emit(inst)
	for n, result := range results {
		if n == 0 {
			s.returned = append(s.returned, call)
		} else {
			s.returned = append(s.returned, s.emit(ir.Inst{Op: ir.Result, Type: result.Type, Args: [3]ir.Value{call}, Aux: int64(n)}))
		}
	}
	if s.raised != 0 {
		s.end(ir.Inst{Op: ir.IfRaised, Args: [3]ir.Value{call}}, s.raised, s.done)
	} else {
		s.endJump(s.done)
	}
}

// splice continues the list in hand with the body's entry block, and adds its other blocks.
func (s *callSite) splice(body *inlineBody) {
	s.mapValues(body)
	entry, firstBlock := s.block, ir.BlockID(len(s.Blocks))-1
	mapBlocks := func(list []ir.BlockID) []ir.BlockID {
		list = s.BlockList(list)
		for i, b := range list {
			if list[i] = b + firstBlock; b == 0 {
				list[i] = entry
			}
		}
		return list
	}
	for _, block := range body.Blocks[1:] {
		s.Blocks[s.newBlock(s.cold || block.Cold)].Preds = mapBlocks(block.Preds)
	}
	for b, block := range body.Blocks {
		if b > 0 {
			s.begin(ir.BlockID(b) + firstBlock)
		}
		for _, v := range block.Insts {
			if op := body.Insts[v].Op; op != ir.Param && op != ir.Return && op != ir.Unwind {
				s.keep(s.valueMap[v])
			}
		}
		switch last := block.Insts[len(block.Insts)-1]; {
		case body.Insts[last].Op == ir.Unwind && s.raised != 0:
			s.endJump(s.raised)
		case body.Insts[last].Op == ir.Unwind:
			for _, result := range s.module.Symbols[body.Sym].Sig.Results {
				s.returned = append(s.returned, s.ZeroOf(result.Type))
			}
			s.endJump(s.done)
		case body.Insts[last].Op == ir.Return:
			for _, result := range body.Args(last) {
				s.returned = append(s.returned, s.valueMap[result])
			}
			if s.done != 0 {
				s.endJump(s.done)
			}
		default:
			s.commit()
			s.Blocks[s.block].Succs = mapBlocks(block.Succs)
		}
	}
}

// mapValues copies the body's instructions, in no block yet, and fills valueMap.
func (s *callSite) mapValues(body *inlineBody) {
	slots, calls, tables, sites := len(s.Slots), len(s.Calls), len(s.Tables), ir.SiteID(len(s.Sites)-1)
	s.Slots, s.Calls, s.Tables = append(s.Slots, body.Slots...), append(s.Calls, body.Calls...), append(s.Tables, body.Tables...)
	mapSite := func(site ir.SiteID) ir.SiteID {
		if site == 0 {
			return s.site
		}
		return site + sites
	}
	for _, site := range body.Sites[1:] {
		site.Caller = mapSite(site.Caller)
		s.Sites = append(s.Sites, site)
	}
	s.valueMap = ir.Zeroed(s.valueMap, len(body.Insts))
	for v := range body.Insts {
		switch inst := &body.Insts[v]; {
		case inst.Op == ir.Param:
			s.valueMap[v] = s.Resolve(s.Args(s.call)[1+inst.Aux])
		case inst.Op == ir.SlotAddr:
			s.valueMap[v] = s.SlotAddr(int32(inst.Aux) + int32(slots))
		case inst.Op.IsFloating():
			s.valueMap[v] = s.Floating(inst.Op, inst.Type, inst.Aux)
		}
	}
	s.extendFacts()
	first := len(s.Insts)
	for v := 1; v < len(body.Insts); v++ {
		if s.valueMap[v] == ir.None {
			s.valueMap[v], s.facts = s.New(body.Insts[v]), append(s.facts, body.facts[v])
		}
	}
	pool := ir.Value(len(s.Pool))
	s.Pool = append(s.Pool, body.Pool...)
	for v := ir.Value(first); int(v) < len(s.Insts); v++ {
		inst := &s.Insts[v]
		if inst.Site = mapSite(inst.Site); inst.Op.IsVariadic() {
			inst.Args[0] += pool
		}
		switch inst.Op {
		case ir.Call:
			inst.Aux += int64(calls)
		case ir.Switch:
			inst.Aux += int64(tables)
		}
		args := s.Args(v)
		for i, arg := range args {
			args[i] = s.valueMap[arg]
		}
	}
}
