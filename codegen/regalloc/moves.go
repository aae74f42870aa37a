package regalloc

import (
	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

type move struct {
	dst, src mach.Loc
	t        ir.Type
}

// mover orders moves that must seem to happen at once.
type mover struct {
	moves []move
	// constants read nothing, so they go last, where edges can share them.
	constants []move
	// places is indexed by mach.Loc, and is all zero between sets of moves.
	places    []place
	temporary mach.Loc
}

type place struct {
	readers int32
	writer  int32 // the pending move to here, from 1
}

func (m *mover) add(mv move) {
	if mv.src.IsRemat() && mv.dst != mv.src {
		m.constants = append(m.constants, mv)
	} else if mv.dst != mv.src {
		m.moves = append(m.moves, mv)
	}
}

func (a *Allocator) step(mv move) {
	if mv.dst != mv.src {
		a.f.Steps = append(a.f.Steps, mach.Step{Inst: mach.MoveStep, Dst: mv.dst, Src: mv.src, Type: mv.t})
	}
}

// flushMoves emits the pending moves, each once nothing else needs to read its destination. They
// may overwrite a register that is free at two positions.
func (a *Allocator) flushMoves(from, to int32) {
	m := &a.mover
	a.order(m.moves, from, to)
	for _, mv := range m.constants {
		a.step(mv)
	}
	m.moves, m.constants = m.moves[:0], m.constants[:0]
}

func (a *Allocator) order(moves []move, from, to int32) {
	m := &a.mover
	if len(moves) < 2 {
		for _, mv := range moves {
			a.step(mv)
		}
		return
	}
	for i, mv := range moves {
		if size := int(max(mv.dst, mv.src)) + 1; size > len(m.places) {
			m.places = append(m.places, make([]place, size)...)
		}
		m.places[mv.src].readers++
		m.places[mv.dst].writer = int32(i + 1)
	}
	for _, mv := range moves {
		for at := &m.places[mv.dst]; at.writer != 0 && at.readers == 0; {
			ready := moves[at.writer-1]
			a.step(ready)
			at.writer = 0
			at = &m.places[ready.src]
			at.readers--
		}
	}
	for _, mv := range moves {
		if m.places[mv.dst].writer != 0 {
			a.rotate(moves, mv, from, to)
		}
	}
}

// rotate emits the cycle of moves that includes first.
func (a *Allocator) rotate(moves []move, first move, from, to int32) {
	m := &a.mover
	next := func(mv move) move { return moves[m.places[mv.src].writer-1] }
	last, inRegs := first, first.dst.IsReg()
	for ; last.src != first.dst; last = next(last) {
		inRegs = inRegs && last.src.IsReg()
	}
	// An exchange is slower than a move, which is often free.
	spare := a.idleRegister(moves, last.t, from, to)
	if spare == 0 && !inRegs {
		if m.temporary == 0 {
			m.temporary = a.newSlot(ir.I64x2)
		}
		spare = m.temporary
	}
	if spare != 0 {
		a.step(move{spare, first.dst, last.t})
	}
	for mv := first; mv != last; mv = next(mv) {
		if spare != 0 {
			a.step(mv)
		} else {
			a.f.Steps = append(a.f.Steps, mach.Step{Inst: mach.SwapStep, Dst: mv.dst, Src: mv.src, Type: mv.t})
		}
		m.places[mv.dst] = place{}
	}
	if spare != 0 {
		a.step(move{last.dst, spare, last.t})
	}
	m.places[last.dst] = place{}
}

// idleRegister returns a volatile register that the moves may use for a type, or 0.
func (a *Allocator) idleRegister(moves []move, t ir.Type, from, to int32) mach.Loc {
	idle := a.classOf(t).all &^ a.regs.Preserved
	for _, mv := range moves {
		for _, loc := range [...]mach.Loc{mv.dst, mv.src} {
			if loc.IsReg() {
				idle &^= 1 << loc.Reg()
			}
		}
	}
	for r := range idle.All {
		if !a.occupancy.isBusy(r, from) && !a.occupancy.isBusy(r, to) {
			return mach.InReg(r)
		}
	}
	return 0
}
