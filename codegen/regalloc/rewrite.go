package regalloc

import (
	"cmp"
	"slices"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

// rewriting holds the buffers for turning assigned pieces into steps.
type rewriting struct {
	// transfers says, by operand, whether it is loaded from home before or stored there after.
	transfers []bool
	// placed holds the pieces of split variables, by variable and then position.
	placed    []int32
	edgeMoves []edgeMove
	lastMove  []int32 // by edge; it starts a chain, and counts from 1
	restores  []move
	// saveSlots hold, by register and then width, values that have no use for a home.
	saveSlots [mach.RegCount][2]mach.Loc
}

type edgeMove struct {
	move
	previous int32
}

func (a *Allocator) rewrite() {
	f, w := a.f, &a.rewriting
	f.Steps = f.Steps[:0]
	w.saveSlots, a.mover.temporary = [mach.RegCount][2]mach.Loc{}, 0
	a.placeOperands()
	for i := range f.Blocks {
		b := &f.Blocks[i]
		b.Steps.First = int32(len(f.Steps))
		for n := b.Insts.First + 1; n < b.Insts.End; n++ {
			a.rewriteInst(n, n == b.Insts.End-1)
		}
		b.Steps.End = int32(len(f.Steps))
	}
	a.resolveEdges()
}

func (a *Allocator) newSlot(t ir.Type) mach.Loc {
	size := max(mach.SizeOf(t), 8)
	return mach.InSlot(a.f.Frame.NewSlot(int64(size), int32(size)))
}

func (a *Allocator) homeOf(v mach.VReg) mach.Loc {
	if a.vars[v].home == 0 {
		a.vars[v].home = a.newSlot(a.typeOf(v))
	}
	return a.vars[v].home
}

// placeOperands gives their register to the operands that a piece covers.
func (a *Allocator) placeOperands() {
	f, w := a.f, &a.rewriting
	w.transfers, w.placed = mach.Zeroed(w.transfers, len(f.Operands)), w.placed[:0]
	for i := range a.pieces {
		p := &a.pieces[i]
		if p.reg == mach.NoReg {
			continue
		}
		if p.kind == wholePiece {
			p.clean = p.clean && !a.preservedFor(a.typeOf(p.variable)).Has(p.reg)
			a.vars[p.variable].pieces.First = int32(i)
		} else {
			w.placed = append(w.placed, int32(i))
		}
		uses := a.uses[p.uses.First:p.uses.End]
		for _, u := range uses {
			f.Operands[u.operand].Loc = mach.InReg(p.reg)
		}
		if p.clean {
			a.markTransfers(p, uses)
		}
	}
	slices.SortFunc(w.placed, func(i, j int32) int {
		p, q := &a.pieces[i], &a.pieces[j]
		return cmp.Or(cmp.Compare(p.variable, q.variable), cmp.Compare(p.window.from, q.window.from))
	})
	for n, i := range w.placed {
		span := &a.vars[a.pieces[i].variable].pieces
		if span.End == 0 {
			span.First = int32(n)
		}
		span.End = int32(n + 1)
	}
}

func (a *Allocator) markTransfers(p *piece, uses []use) {
	transfers := a.rewriting.transfers
	if p.kind == stretchPiece {
		for _, u := range uses {
			if u.inst == uses[0].inst && u.mode&mach.Def == 0 {
				transfers[u.operand] = true
				break
			}
		}
	}
	nextWrite := int32(-1)
	for _, u := range slices.Backward(uses) {
		if u.mode&mach.Def == 0 {
			continue
		}
		// Home is not read before the next write of the block, unless a call comes between.
		overwritten := nextWrite >= 0 && a.blockOf[nextWrite] == a.blockOf[u.inst] &&
			a.callsBefore[nextWrite] == a.callsBefore[u.inst+1]
		transfers[u.operand], nextWrite = !overwritten && a.outlives(p, u.inst), u.inst
	}
}

// outlives reports whether home may be read for the value that an instruction writes in p.
func (a *Allocator) outlives(p *piece, inst int32) bool {
	span := a.vars[p.variable].ranges
	ranges := a.ranges[span.First:span.End]
	end := ranges[firstEndingAfter(ranges, inst*phases+writePhase)].to
	return end > p.window.to || end >= endOf(&a.f.Blocks[a.blockOf[inst]]) ||
		a.callsWithin(liveRange{inst*phases + writePhase, end}) > 0
}

func (a *Allocator) rewriteInst(index int32, isTerminator bool) {
	f, m := a.f, &a.mover
	inst := &f.Insts[index]
	operands := f.OperandsOf(inst)
	transfers := a.rewriting.transfers[inst.First:][:len(operands)]
	var modes mach.Mode
	stores := false
	for i := range operands {
		operand := &operands[i]
		modes |= operand.Mode
		switch {
		case operand.Loc == 0:
			operand.Loc = a.homeOf(operand.V)
		case !transfers[i]:
		case operand.Mode&mach.Def != 0:
			stores = true
		default:
			a.step(move{operand.Loc, a.homeOf(operand.V), a.typeOf(operand.V)})
		}
	}
	switch inst.Effect {
	case mach.Calls:
		a.saveAcross(index)
	case mach.SavesLive:
		inst.Regs = a.liveAfter(index)
	}
	if modes&mach.Fixed != 0 {
		for _, operand := range operands {
			if operand.Mode&(mach.Fixed|mach.Def) == mach.Fixed {
				m.add(move{mach.InReg(operand.Fixed), operand.Loc, a.typeOf(operand.V)})
			}
		}
		a.flushMoves(index*phases+readPhase, index*phases+readPhase)
	}
	switch {
	case isTerminator:
		return
	case inst.Op == mach.Copy:
		a.step(move{operands[0].Loc, operands[1].Loc, a.typeOf(operands[0].V)})
	case inst.Op != mach.Entry:
		f.Steps = append(f.Steps, mach.Step{Inst: index})
	}
	if modes&mach.Fixed != 0 {
		for _, operand := range operands {
			if operand.Mode&(mach.Fixed|mach.Def) == mach.Fixed|mach.Def {
				m.add(move{operand.Loc, mach.InReg(operand.Fixed), a.typeOf(operand.V)})
			}
		}
		a.flushMoves(index*phases+writePhase, index*phases+writePhase)
	}
	for i := 0; stores && i < len(operands); i++ {
		if operand := operands[i]; transfers[i] && operand.Mode&mach.Def != 0 {
			a.step(move{a.homeOf(operand.V), operand.Loc, a.typeOf(operand.V)})
		}
	}
	if inst.Effect == mach.Calls {
		for _, restore := range a.rewriting.restores {
			a.step(restore)
		}
	}
}

// saveAcross saves the live registers that a call destroys, and lists the moves that restore them.
func (a *Allocator) saveAcross(call int32) {
	w, at := &a.rewriting, call*phases+clobberPhase
	w.restores = w.restores[:0]
	for r := range a.acrossCalls.All {
		if !a.occupancy.isBusy(r, at) {
			continue
		}
		p := &a.pieces[a.occupancy.tenantAt(r, at)]
		t := a.typeOf(p.variable)
		switch {
		case a.preservedFor(t).Has(r):
		case p.clean:
			w.restores = append(w.restores, move{mach.InReg(r), a.homeOf(p.variable), t})
		default:
			slot := &w.saveSlots[r][mach.SizeOf(t)/16]
			if *slot == 0 {
				*slot = a.newSlot(t)
			}
			a.step(move{*slot, mach.InReg(r), t})
			w.restores = append(w.restores, move{mach.InReg(r), *slot, t})
		}
	}
}

// liveAfter returns the registers that are live after an instruction, but would not survive a call.
func (a *Allocator) liveAfter(inst int32) (live mach.RegSet) {
	at := inst*phases + writePhase
	for r := range (a.used &^ (a.regs.Preserved & mach.IntRegs)).All {
		if a.occupancy.isBusy(r, at) && (!a.regs.Preserved.Has(r) ||
			a.preservedFor(a.typeOf(a.pieces[a.occupancy.tenantAt(r, at)].variable)) == 0) {
			live |= 1 << r
		}
	}
	return live
}

// locate returns where v is at a position, and whether its home holds it too.
func (a *Allocator) locate(v mach.VReg, at int32) (loc mach.Loc, isHome bool) {
	info := &a.vars[v]
	if !info.isSplit {
		p := &a.pieces[info.pieces.First]
		return mach.InReg(p.reg), p.clean
	}
	placed := a.rewriting.placed[info.pieces.First:info.pieces.End]
	n, _ := slices.BinarySearchFunc(placed, at+1, func(i, at int32) int { return int(a.pieces[i].window.to - at) })
	if n < len(placed) && a.pieces[placed[n]].window.from <= at {
		p := &a.pieces[placed[n]]
		return mach.InReg(p.reg), p.clean
	}
	return a.homeOf(v), true
}

// resolveEdges adds the moves for phis, and for variables that are not in one place at both ends.
func (a *Allocator) resolveEdges() {
	f, w := a.f, &a.rewriting
	w.edgeMoves, w.lastMove = w.edgeMoves[:0], mach.Zeroed(w.lastMove, len(f.Edges))
	for _, i := range w.placed {
		a.resolvePiece(&a.pieces[i])
	}
	for e := range f.Edges {
		edge := &f.Edges[e]
		for _, phi := range f.CopiesOf(edge) {
			a.connect(int32(e), phi.Dst, phi.Src)
		}
		edge.Steps.First = int32(len(f.Steps))
		for n := w.lastMove[e]; n != 0; n = w.edgeMoves[n-1].previous {
			a.mover.add(w.edgeMoves[n-1].move)
		}
		a.flushMoves(endOf(&f.Blocks[edge.From])-1, startOf(&f.Blocks[edge.To])+1)
		edge.Steps.End = int32(len(f.Steps))
	}
}

// resolvePiece connects the edges that enter p, and those that leave it for home.
func (a *Allocator) resolvePiece(p *piece) {
	f, v := a.f, p.variable
	span := a.vars[v].ranges
	ranges := a.ranges[span.First:span.End]
	isLiveInto := func(b *mach.Block) bool {
		n := firstEndingAfter(ranges, startOf(b))
		return n < len(ranges) && ranges[n].from <= startOf(b)
	}
	covers := func(at int32) bool { return p.window.from <= at && at < p.window.to }
	for n := a.blockOf[p.window.from/phases]; n <= a.blockOf[(p.window.to-1)/phases]; n++ {
		b := &f.Blocks[n]
		if covers(startOf(b)) {
			for e := b.FirstPred; e != mach.NoEdge; e = f.Edges[e].NextPred {
				if !covers(endOf(&f.Blocks[f.Edges[e].From])-1) && isLiveInto(b) {
					a.connect(e, v, v)
				}
			}
		}
		for e := b.Succs.First; e < b.Succs.End && !p.clean; e++ {
			if to := &f.Blocks[f.Edges[e].To]; !covers(startOf(to)) && isLiveInto(to) {
				if loc, _ := a.locate(v, startOf(to)); !loc.IsReg() {
					a.connect(e, v, v)
				}
			}
		}
	}
}

// connect makes dst, at the end of an edge, what src is at its start.
func (a *Allocator) connect(e int32, dst, src mach.VReg) {
	f, w := a.f, &a.rewriting
	if dst == src && !a.vars[dst].isSplit {
		return
	}
	add := func(to, from mach.Loc) {
		w.edgeMoves = append(w.edgeMoves, edgeMove{move{to, from, a.typeOf(dst)}, w.lastMove[e]})
		w.lastMove[e] = int32(len(w.edgeMoves))
	}
	from, wasHome := a.locate(src, endOf(&f.Blocks[f.Edges[e].From])-1)
	to, mustBeHome := a.locate(dst, startOf(&f.Blocks[f.Edges[e].To])+1)
	if to.IsReg() {
		add(to, from)
	}
	if mustBeHome && (dst != src || !wasHome) {
		add(a.homeOf(dst), from)
	}
}
