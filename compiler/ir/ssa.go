package ir

// phiPlacer turns variables into SSA values, one variable at a time. It marks the iterated
// dominance frontier of the variable's writes, then climbs the dominator tree from each read, and
// makes a phi only at a marked block that a read arrives at. So no phi is dead on arrival.
type phiPlacer struct {
	vars     []variable
	blocks   []blockState
	links    []link
	work     []BlockID
	unfilled []Value
	// hasFrontiers is set once a variable has needed them.
	hasFrontiers bool
}

type variable struct {
	writes, reads int32   // lists of each block's last SetVar, and of GetVars that see another block's
	block         BlockID // one more than the block that value belongs to
	value         Value
}

// blockState is about the variable whose stamp each field's companion holds.
type blockState struct {
	frontier                   int32
	written, joins, knownEntry int32
	exit, entry                Value
}

// link is a cell in one of many lists that share a slice; 0 ends a list.
type link struct{ item, next int32 }

func (p *phiPlacer) push(list *int32, item int32) {
	p.links = append(WithRoom(p.links), link{item, *list})
	*list = int32(len(p.links) - 1)
}

// PlacePhis replaces every GetVar and SetVar, whose variables are numbered below count. A variable
// that was never set reads as zero. The cfg needs dominators, and every block must be reachable or empty.
func (e *Editor) PlacePhis(cfg *CFG, count int) {
	p := &e.ssa
	p.vars, p.links = Zeroed(p.vars, count), append(p.links[:0], link{})
	p.blocks, p.hasFrontiers = Zeroed(p.blocks, len(e.Blocks)), false
	for _, b := range cfg.Order {
		for _, v := range e.Blocks[b].Insts {
			if op := e.Insts[v].Op; op == GetVar || op == SetVar {
				e.noteAccess(b, v)
			}
		}
	}
	for i := range p.vars {
		if p.vars[i].reads != 0 {
			e.resolveReads(cfg, &p.vars[i], int32(i+1))
		}
	}
}

func (e *Editor) noteAccess(b BlockID, v Value) {
	p, inst := &e.ssa, &e.Insts[v]
	state := &p.vars[inst.Aux]
	switch {
	case inst.Op == SetVar:
		if last := &p.links[state.writes]; state.writes != 0 && e.Insts[last.item].Block == b {
			last.item = int32(v)
		} else {
			p.push(&state.writes, int32(v))
		}
		inst.Op, state.block, state.value = Invalid, b+1, inst.Args[0]
	case state.block == b+1:
		e.Replace(v, state.value)
	default:
		p.push(&state.reads, int32(v))
		state.block, state.value = b+1, v
	}
}

func (e *Editor) resolveReads(cfg *CFG, state *variable, stamp int32) {
	p := &e.ssa
	only, marked := p.links[state.writes], false
	for at := state.reads; at != 0; at = p.links[at].next {
		read := Value(p.links[at].item)
		b, write := e.Insts[read].Block, &e.Insts[only.item]
		if state.writes != 0 && only.next == 0 && write.Block != b && cfg.Dominates(write.Block, b) {
			e.Replace(read, write.Args[0])
			continue
		}
		if !marked {
			e.markJoins(cfg, state, stamp)
			marked = true
		}
		e.Replace(read, e.valueOnEntry(cfg, b, e.Insts[read].Type, stamp))
	}
	for len(p.unfilled) > 0 {
		phi := p.unfilled[len(p.unfilled)-1]
		p.unfilled = p.unfilled[:len(p.unfilled)-1]
		for i, pred := range e.Blocks[e.Insts[phi].Block].Preds {
			arg := p.blocks[pred].exit
			if p.blocks[pred].written != stamp {
				arg = e.valueOnEntry(cfg, pred, e.Insts[phi].Type, stamp)
			}
			e.Args(phi)[i] = arg
		}
	}
}

func (e *Editor) markJoins(cfg *CFG, state *variable, stamp int32) {
	p := &e.ssa
	if !p.hasFrontiers {
		e.findFrontiers(cfg)
	}
	work := p.work[:0]
	for at := state.writes; at != 0; at = p.links[at].next {
		write := &e.Insts[p.links[at].item]
		p.blocks[write.Block].written, p.blocks[write.Block].exit = stamp, write.Args[0]
		work = append(work, write.Block)
	}
	for i := 0; i < len(work); i++ {
		for at := p.blocks[work[i]].frontier; at != 0; at = p.links[at].next {
			if join := p.links[at].item; p.blocks[join].joins != stamp {
				p.blocks[join].joins = stamp
				work = append(work, BlockID(join))
			}
		}
	}
	p.work = work
}

func (e *Editor) findFrontiers(cfg *CFG) {
	p := &e.ssa
	p.hasFrontiers = true
	for _, join := range cfg.Order {
		for _, b := range e.Blocks[join].Preds {
			for ; b != cfg.Idom[join] && p.links[p.blocks[b].frontier].item != int32(join); b = cfg.Idom[b] {
				p.push(&p.blocks[b].frontier, int32(join))
			}
		}
	}
}

func (e *Editor) valueOnEntry(cfg *CFG, b BlockID, t Type, stamp int32) Value {
	p := &e.ssa
	value, top := None, b
	for value == None {
		state, above := &p.blocks[top], &p.blocks[cfg.Idom[top]]
		switch {
		case state.knownEntry == stamp:
			value = state.entry
		case state.joins == stamp:
			value = e.NewPhi(top, t)
			p.unfilled = append(p.unfilled, value)
		case top == 0:
			value = e.ZeroOf(t)
		case above.written == stamp:
			value = above.exit
		default:
			top = cfg.Idom[top]
		}
	}
	for ; ; b = cfg.Idom[b] {
		p.blocks[b].knownEntry, p.blocks[b].entry = stamp, value
		if b == top {
			return value
		}
	}
}
