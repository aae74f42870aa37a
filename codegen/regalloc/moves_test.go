package regalloc

import (
	"math/rand/v2"
	"testing"

	"blaise/codegen/mach"
	"blaise/compiler/ir"
)

func TestMovesSeemSimultaneous(t *testing.T) {
	random, a := rand.New(rand.NewPCG(1, 2)), New(&mach.Registers{Ints: []mach.Reg{2}})
	for range 5000 {
		a.f, a.mover.temporary = &mach.Func{}, 0
		var places []mach.Loc
		for r := range mach.Reg(1 + random.IntN(5)) {
			places = append(places, mach.InReg(r))
		}
		if a.occupancy.reset(1); len(places) > 2 {
			a.occupancy.reserve(2, 0)
		}
		for range random.IntN(4) {
			places = append(places, a.newSlot(ir.I64))
		}
		holds, want := map[mach.Loc]mach.Loc{}, map[mach.Loc]mach.Loc{}
		for _, n := range random.Perm(len(places)) {
			dst, src := places[n], places[random.IntN(len(places))]
			holds[dst], want[dst] = dst, src
			a.mover.add(move{dst, src, ir.I64})
		}
		a.flushMoves(0, 0)
		for _, step := range a.f.Steps {
			if step.Inst == mach.SwapStep {
				holds[step.Dst], holds[step.Src] = holds[step.Src], holds[step.Dst]
			} else {
				holds[step.Dst] = holds[step.Src]
			}
		}
		for dst, src := range want {
			if holds[dst] != src {
				t.Fatalf("the steps %v do not give %v", a.f.Steps, want)
			}
		}
	}
}
