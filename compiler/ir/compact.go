package ir

import "slices"

// renumbering maps the editor's numbers to those of a compact routine.
type renumbering struct {
	values []Value
	blocks []BlockID
	slots  []int32 // one more than the new index
	sites  []SiteID
	used   []Value // in their new order
}

// Compact returns a new Func with the given blocks in the given order, and only the values, slots,
// sites, calls and tables that they use. The blocks must be closed under Preds and Succs. Values
// are numbered in block order, with the floating ones last.
func (e *Editor) Compact(order []BlockID) *Func {
	r := &e.renumber
	r.values, r.blocks = Zeroed(r.values, len(e.Insts)), Zeroed(r.blocks, len(e.Blocks))
	r.slots, r.sites = Zeroed(r.slots, len(e.Slots)), Zeroed(r.sites, len(e.Sites))
	r.used = append(slices.Grow(r.used[:0], len(e.Insts)), None)
	f := &Func{Sym: e.Sym, Blocks: make([]Block, len(order)), Vars: slices.Clone(e.Vars)}
	edgeCount, poolSize, callCount := 0, 0, 0
	for i, b := range order {
		r.blocks[b] = BlockID(i)
		edgeCount += 2 * len(e.Blocks[b].Succs)
		for _, v := range e.Blocks[b].Insts {
			inst := &e.Insts[v]
			if inst.Op == Invalid || inst.Op == Copy {
				continue
			}
			if inst.Op.IsVariadic() {
				poolSize += int(inst.Args[1])
			}
			if inst.Op == Call {
				callCount++
			}
			r.values[v] = Value(len(r.used))
			r.used = append(r.used, v)
		}
	}
	placed := len(r.used)
	for _, v := range r.used[1:placed] {
		args := e.Args(v)
		for i := range args {
			arg := e.Resolve(args[i])
			if r.values[arg] == None {
				arg = e.numberFloating(arg)
			}
			args[i] = arg
		}
	}

	f.Insts = make([]Inst, len(r.used))
	f.Sites = make([]Site, 1, len(e.Sites))
	f.Calls = make([]CallInfo, 0, callCount)
	lists := make([]Value, placed+poolSize)
	f.Pool = lists[placed:placed]
	start := 1
	for v := 1; v < len(r.used); v++ {
		e.copyInst(f, &f.Insts[v], r.used[v])
		if v < placed {
			lists[v] = Value(v)
			if inst := &f.Insts[v]; inst.Op.IsTerminator() {
				f.Blocks[inst.Block].Insts, start = lists[start:v+1:v+1], v+1
			}
		}
	}
	edges := make([]BlockID, 0, edgeCount)
	carve := func(list []BlockID) []BlockID {
		for _, b := range list {
			edges = append(edges, r.blocks[b])
		}
		return edges[len(edges)-len(list) : len(edges) : len(edges)]
	}
	for i, b := range order {
		from, to := &e.Blocks[b], &f.Blocks[i]
		to.Preds, to.Succs, to.Cold = carve(from.Preds), carve(from.Succs), from.Cold
	}
	for i := range f.Vars {
		f.Vars[i].Slot = e.keepSlot(f, f.Vars[i].Slot)
	}
	return f
}

// numberFloating numbers an operand that is in no block. One from unreachable code reads as zero.
func (e *Editor) numberFloating(v Value) Value {
	r := &e.renumber
	if inst := &e.Insts[v]; !inst.Op.IsFloating() {
		v = e.ZeroOf(inst.Type)
		r.values = append(r.values, None)
	}
	if r.values[v] == None {
		r.values[v] = Value(len(r.used))
		r.used = append(r.used, v)
	}
	return v
}

func (e *Editor) copyInst(f *Func, inst *Inst, old Value) {
	r := &e.renumber
	*inst = e.Insts[old]
	inst.Block = r.blocks[inst.Block]
	if inst.Site != 0 {
		inst.Site = e.keepSite(f, inst.Site)
	}
	inst.Args = [3]Value{}
	if args := e.Args(old); inst.Op.IsVariadic() {
		inst.Args[0], inst.Args[1] = Value(len(f.Pool)), Value(len(args))
		for _, arg := range args {
			f.Pool = append(f.Pool, r.values[arg])
		}
	} else {
		for i, arg := range args {
			inst.Args[i] = r.values[arg]
		}
	}
	switch inst.Op {
	case SlotAddr:
		inst.Aux = int64(e.keepSlot(f, int32(inst.Aux)))
	case Call:
		f.Calls = append(f.Calls, e.Calls[inst.Aux])
		inst.Aux = int64(len(f.Calls) - 1)
	case Switch:
		f.Tables = append(f.Tables, e.Tables[inst.Aux])
		inst.Aux = int64(len(f.Tables) - 1)
	}
}

func (e *Editor) keepSlot(f *Func, slot int32) int32 {
	number := &e.renumber.slots[slot]
	if *number == 0 {
		f.Slots = append(f.Slots, e.Slots[slot])
		*number = int32(len(f.Slots))
	}
	return *number - 1
}

// keepSite puts a site after its callers.
func (e *Editor) keepSite(f *Func, id SiteID) SiteID {
	number := &e.renumber.sites[id]
	if *number == 0 {
		site := e.Sites[id]
		if site.Caller != 0 {
			site.Caller = e.keepSite(f, site.Caller)
		}
		*number = SiteID(len(f.Sites))
		f.Sites = append(f.Sites, site)
	}
	return *number
}

// Origins returns, for each value of the Func that Compact last made, its number in the editor.
func (e *Editor) Origins() []Value { return e.renumber.used }
