package regalloc_test

import (
	"testing"

	"blaise/codegen/backendtest"
	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/codegen/obj"
	"blaise/codegen/regalloc"
	"blaise/codegen/x86"
)

// starved is x86-64 with barely the registers that one instruction can need.
type starved struct{ native.Target }

func (s starved) Registers() *mach.Registers {
	regs := *s.Target.Registers()
	regs.Ints = append(regs.Ints[:3:3], regs.Ints[len(regs.Ints)-2:]...)
	regs.Floats = regs.Floats[:4]
	return &regs
}

func TestProgramsSurviveHeavySplitting(t *testing.T) {
	backendtest.RandomRoutines(t, backendtest.Native(obj.X86, starved{x86.Target}, native.Options{}), 40)
}

func TestProgramsSurviveEstimatedLiveness(t *testing.T) {
	regalloc.SpendNoEffort(t)
	backendtest.RandomRoutines(t, backendtest.Native(obj.X86, x86.Target, native.Options{}), 30)
}
