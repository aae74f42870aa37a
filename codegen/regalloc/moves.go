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
	// places is indexed by mach.Loc, and is all zero between sets of moves.
	places    []place
	temporary mach.Loc
}

type place struct {
	readers int32
	writer  int32 // the pending move to here, from 1
}

func (m *mover) add(mv move) {
	if mv.dst != mv.src {
		m.moves = append(m.moves, mv)
	}
}

func (a *Allocator) step(mv move) {
	if mv.dst != mv.src {
		a.f.Steps = append(a.f.Steps, mach.Step{Inst: mach.MoveStep, Dst: mv.dst, Src: mv.src, Type: mv.t})
	}
}

// flushMoves emits the pending moves, each once nothing else needs to read its destination.
func (a *Allocator) flushMoves() {
	m := &a.mover
	moves := m.moves
	m.moves = moves[:0]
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
			a.rotate(moves, mv)
		}
	}
}

// rotate emits the cycle of moves that includes first.
func (a *Allocator) rotate(moves []move, first move) {
	m := &a.mover
	next := func(mv move) move { return moves[m.places[mv.src].writer-1] }
	inRegs := first.dst.IsReg()
	for mv := first; mv.src != first.dst; mv = next(mv) {
		inRegs = inRegs && mv.src.IsReg()
	}
	last := first
	for last.src != first.dst {
		last = next(last)
	}
	if !inRegs {
		if m.temporary == 0 {
			m.temporary = a.newSlot(ir.I64x2)
		}
		a.step(move{m.temporary, first.dst, last.t})
	}
	for mv := first; mv != last; mv = next(mv) {
		if inRegs {
			a.f.Steps = append(a.f.Steps, mach.Step{Inst: mach.SwapStep, Dst: mv.dst, Src: mv.src, Type: mv.t})
		} else {
			a.step(mv)
		}
		m.places[mv.dst] = place{}
	}
	if !inRegs {
		a.step(move{last.dst, m.temporary, last.t})
	}
	m.places[last.dst] = place{}
}
