package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// Promotion keeps a location in a register round a loop. Stores still go to memory unless nothing
// in the loop can tell, so cold code may do what it likes: the register is loaded again after it.

type promoteState struct {
	accesses   []access
	candidates []ir.Value
	variables  int
}

const (
	mostPromoted         = 8
	mostPromotedAccesses = 400
	mostReloads          = 8
)

type edge struct{ from, to ir.BlockID }

// promotion is one location in one loop.
type promotion struct {
	*optimiser
	l    *loop
	load ir.Inst
	at   location
	// stale says that cold code may write the location, and observed that anything else may touch it.
	stale, observed bool
	isLoaded        bool
	store           ir.Value
}

func (o *optimiser) promoteMemory() bool {
	o.variables = 0
	for i := range slices.Backward(o.loops) {
		l := &o.loops[i]
		if !o.findAccesses(l) {
			continue
		}
		for _, v := range o.candidates {
			p := promotion{optimiser: o, l: l, load: o.Insts[v], at: o.target(v)}
			if p.load.Op == ir.Store {
				p.load.Op, p.load.Type, p.load.Args[1] = ir.Load, o.Insts[p.load.Args[1]].Type, ir.None
			}
			if p.examine() {
				p.apply()
			}
		}
	}
	if o.variables > 0 {
		o.analyse(dominators)
		o.PlacePhis(&o.cfg, o.variables)
		o.unsettled = true
	}
	return false
}

// findAccesses fills accesses, and candidates with one access of each location that may be promoted.
func (o *optimiser) findAccesses(l *loop) bool {
	o.accesses, o.candidates = o.accesses[:0], o.candidates[:0]
	certain := true
	for _, b := range l.blocks {
		for _, v := range o.Blocks[b].Insts {
			inst := &o.Insts[v]
			if !touchesMemory(inst.Op) {
				continue
			}
			a := access{inst: v, exact: inst.Op >= ir.Load && inst.Op <= ir.Zero}
			if a.exact {
				a.at = o.target(v)
			} else {
				a.effects = o.writesOf(v)
			}
			if o.accesses = append(o.accesses, a); a.effects.unplaced&visibleKinds == visibleKinds && !o.Blocks[b].Cold {
				return false
			}
			certain = certain && inst.Op != ir.Call
			same := slices.IndexFunc(o.candidates, func(other ir.Value) bool { return o.target(other).same(a.at) })
			if same >= 0 && inst.Op == ir.Load && o.op(o.candidates[same]) == ir.Store {
				o.candidates[same] = v
			}
			if same < 0 && len(o.candidates) < mostPromoted && o.isFixedAccess(a, l) &&
				(certain && o.cfg.Dominates(b, l.latch) || o.isAlwaysReadable(a.at)) {
				o.candidates = append(o.candidates, v)
			}
		}
		certain = certain && !slices.ContainsFunc(o.Blocks[b].Succs, func(succ ir.BlockID) bool { return !o.inLoop(succ, l) })
	}
	return len(o.candidates) > 0 && len(o.accesses) <= mostPromotedAccesses
}

// isFixedAccess reports whether a is a plain, hot load or store of the same place on every trip.
func (o *optimiser) isFixedAccess(a access, l *loop) bool {
	inst := &o.Insts[a.inst]
	return (inst.Op == ir.Load || inst.Op == ir.Store) && inst.Flags&ir.Volatile == 0 && !o.Blocks[inst.Block].Cold &&
		o.isInvariant(a.at.base, l) && fitsInt32(a.at.offset)
}

// isOwn reports whether an access is a hot load or store of just the location.
func (p *promotion) isOwn(a *access) bool {
	inst := &p.Insts[a.inst]
	if !a.at.same(p.at) || inst.Flags&ir.Volatile != 0 || p.Blocks[inst.Block].Cold {
		return false
	}
	return inst.Op == ir.Load && inst.Type == p.load.Type && inst.Mem == p.load.Mem ||
		inst.Op == ir.Store && p.Insts[inst.Args[1]].Type == p.load.Type
}

func (p *promotion) examine() bool {
	for i := range p.accesses {
		a := &p.accesses[i]
		switch op, b := p.op(a.inst), p.Insts[a.inst].Block; {
		case p.isOwn(a):
			p.isLoaded = p.isLoaded || op == ir.Load
			if op == ir.Store && (p.store == ir.None || p.cfg.Dominates(b, p.l.latch)) {
				p.store = a.inst
			}
		case op == ir.GetVar || op == ir.Invalid:
		case op != ir.Load && p.conflicts(a, p.at):
			if !p.Blocks[b].Cold {
				return false
			}
			p.stale, p.observed = true, true
		case op == ir.Release || op == ir.Call && p.mayFree(a.inst):
			p.observed = p.observed || p.mayFree(a.inst)
		case op == ir.Load:
			p.observed = p.observed || p.conflicts(a, p.at)
		default:
			p.observed = p.observed || p.readsOf(a.inst).overlaps(p.effectsOf(p.at))
		}
	}
	return !p.stale || p.isAlwaysReadable(p.at) && len(p.edges(p.isWarming)) <= mostReloads
}

// mayFree reports whether a Release or a Call could free the block that holds the location. Even
// Self may go, if the routine was called through a method value.
func (p *promotion) mayFree(v ir.Value) bool {
	isQuiet := p.op(v) == ir.Release && p.Insts[v].Flags&ir.Quiet != 0
	return p.at.root == ir.None && p.mayRelease(v) && (!isQuiet || !p.isAlwaysReadable(p.at))
}

func (p *promotion) isWarming(e edge) bool {
	return p.Blocks[e.from].Cold && !p.Blocks[e.to].Cold && p.inLoop(p.pastSplit(e.to), p.l)
}

func (p *promotion) isExit(e edge) bool { return !p.inLoop(p.pastSplit(e.to), p.l) }

// pastSplit looks through a block that this pass has put on an edge.
func (p *promotion) pastSplit(b ir.BlockID) ir.BlockID {
	for int(b) >= len(p.cfg.LoopOf) {
		b = p.Blocks[b].Succs[0]
	}
	return b
}

func (p *promotion) edges(pick func(edge) bool) (edges []edge) {
	for _, b := range p.l.blocks {
		for _, succ := range p.Blocks[b].Succs {
			if pick(edge{b, p.pastSplit(succ)}) {
				edges = append(edges, edge{b, succ})
			}
		}
	}
	return edges
}

// canSink reports whether one store on each exit can stand for those in the loop.
func (p *promotion) canSink(exits []edge) bool {
	missesStore := func(e edge) bool { return !p.cfg.Dominates(p.Insts[p.store].Block, e.from) }
	if p.store == ir.None || p.observed || len(exits) == 0 || len(exits) > mostReloads || slices.ContainsFunc(exits, missesStore) {
		return false
	}
	// An outer loop may have put its reloads on these edges, in blocks that accesses does not cover.
	return !slices.ContainsFunc(p.edges(p.isWarming), func(e edge) bool { return p.pastSplit(e.to) != e.to })
}

func (p *promotion) apply() {
	exits := p.edges(p.isExit)
	isSunk := p.canSink(exits)
	if !isSunk && !p.isLoaded {
		return
	}
	variable := int64(p.variables)
	p.variables++
	set := func(v ir.Value) { p.emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{v}, Aux: variable}) }
	p.load.Args[0], p.load.Aux, p.load.Flags = p.at.base, ir.Access(int32(p.at.offset), p.at.alias), 0

	reloads := []edge{{p.l.preheader, p.l.header}}
	if p.stale {
		reloads = append(reloads, p.edges(p.isWarming)...)
	}
	for i := range p.accesses {
		a := &p.accesses[i]
		if !p.isOwn(a) {
			continue
		}
		inst := p.Insts[a.inst]
		if inst.Op == ir.Load {
			p.Insts[a.inst] = ir.Inst{Op: ir.GetVar, Type: inst.Type, Block: inst.Block, Aux: variable}
			continue
		}
		p.begin(inst.Block)
		p.site = inst.Site
		for _, v := range p.Blocks[inst.Block].Insts {
			if p.keep(v); v == a.inst {
				set(p.convertBits(inst.Args[1], p.load.Type, p.load.Mem))
			}
		}
		if p.commit(); isSunk {
			p.Insts[a.inst].Op = ir.Invalid
		}
	}
	for _, e := range reloads {
		jump := p.reopenEdge(e.from, e.to)
		set(p.emit(p.load))
		p.keep(jump)
		p.commit()
	}
	for i := 0; isSunk && i < len(exits); i++ {
		jump := p.reopenEdge(exits[i].from, exits[i].to)
		value := p.emit(ir.Inst{Op: ir.GetVar, Type: p.load.Type, Aux: variable})
		p.emit(ir.Inst{Op: ir.Store, Mem: p.load.Mem, Args: [3]ir.Value{p.at.base, value}, Aux: p.load.Aux})
		p.keep(jump)
		p.commit()
	}
}
