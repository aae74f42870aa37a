package mach

import (
	"slices"

	"blaise/compiler/ir"
)

// A 32-bit variable is extended each time it is assigned, which lengthens every loop that carries
// one. A web of phis is therefore made narrow, with junk in its high half, if extending it for the
// users that read that half is rarer. Those are only estimated here; Reg serves whichever ask.

// narrowing holds the estimates, by value.
type narrowing struct {
	values []demand
	phis   []ir.Value
}

type demand struct {
	// high sums the frequencies of the users that read the high half, and gain those of the
	// extensions that a narrow web would save. The web's root has the totals.
	high, gain float32
	web        ir.Value
}

func (n *narrowing) root(v ir.Value) ir.Value {
	for n.values[v].web != v {
		n.values[v].web = n.values[n.values[v].web].web
		v = n.values[v].web
	}
	return v
}

func (s *Selector) freqOf(b ir.BlockID) float32 { return s.Func.Blocks[s.layout.nodes[b].index].Freq }

func (s *Selector) isExtension32(v ir.Value) bool {
	return s.Inst(v).Op == ir.Extend && Width(s.Inst(v).Mem) == 4
}

func (s *Selector) mayBeNarrow(v ir.Value) bool {
	return s.Inst(v).Op == ir.Phi && s.Inst(v).Flags&(ir.FitsI32|ir.FitsU32) != 0
}

func (s *Selector) findNarrowPhis() {
	src, n, promising := s.Source, &s.narrowing, false
	n.phis = n.phis[:0]
	for i := range s.Func.Blocks {
		b := &s.Func.Blocks[i]
		for _, phi := range src.Phis(b.Source) {
			if s.mayBeNarrow(phi) && !s.layout.isEarlyExit(int32(i)) {
				n.phis = append(n.phis, phi)
				promising = promising || b.Loop != 0 && slices.ContainsFunc(src.Args(phi), s.isExtension32)
			}
		}
	}
	if !promising {
		return
	}
	n.values = Zeroed(n.values, len(src.Insts))
	for _, phi := range n.phis {
		n.values[phi].web = phi
	}
	for i := len(s.Func.Blocks) - 1; i >= 0; i-- {
		if b := &s.Func.Blocks[i]; !s.layout.isEarlyExit(int32(i)) {
			for _, v := range slices.Backward(src.Blocks[b.Source].Insts) {
				s.estimateDemand(v, b.Freq)
			}
		}
	}
	for _, phi := range n.phis {
		web := &n.values[n.root(phi)]
		if n.root(phi) != phi {
			web.high += n.values[phi].high
		}
		for _, arg := range src.Args(phi) {
			if d := &n.values[arg]; s.isExtension32(arg) && d.high == 0 && d.gain == 0 {
				d.gain = s.freqOf(s.Inst(arg).Block)
				web.gain += d.gain
			}
		}
	}
	for _, phi := range n.phis {
		web := &n.values[n.root(phi)]
		s.values[phi].isNarrow = web.high < web.gain
	}
}

// estimateDemand notes the operands whose high half v reads. All its users but phis have been seen.
func (s *Selector) estimateDemand(v ir.Value, freq float32) {
	n, inst, args := &s.narrowing, s.Inst(v), s.Source.Args(v)
	isLow := n.values[v].high == 0
	switch {
	case inst.Op == ir.Phi:
		for i, arg := range args {
			if !s.mayBeNarrow(v) {
				n.values[arg].high += s.freqOf(s.Source.Blocks[inst.Block].Preds[i])
			} else if s.mayBeNarrow(arg) {
				n.values[n.root(arg)].web = n.root(v)
			}
		}
		return
	case inst.Op == ir.Extend, isLow && inst.Type == ir.I64 && s.HasLowForm(inst),
		inst.Op.IsComparison() && s.Narrow32(args[0], args[1]) != ir.MemFull,
		inst.Op == ir.If && s.Narrow32(args[0], args[0]) != ir.MemFull,
		inst.Op == ir.Shr && s.Inst(args[1]).Op == ir.Const && s.IsZeroExtended(args[0]),
		inst.Op == ir.And && s.Inst(args[1]).Op == ir.Const && s.IsZeroExtended(args[1]):
		return
	case inst.Op == ir.Store && inst.Mem != ir.MemFull, inst.Op == ir.Select && isLow,
		inst.Op == ir.Shl, inst.Op == ir.Shr, inst.Op == ir.Sar:
		args = args[:1]
	}
	for _, arg := range args {
		n.values[arg].high += freq
	}
}

// Narrow32 returns a 32-bit type that holds both values, or ir.MemFull.
func (s *Selector) Narrow32(a, b ir.Value) ir.Mem {
	for _, mem := range [...]ir.Mem{ir.MemI32, ir.MemU32} {
		if s.Fits(a, mem) && s.Fits(b, mem) {
			return mem
		}
	}
	return ir.MemFull
}

// widened emits the extension of a narrow phi.
func (s *Selector) widened(phi ir.Value) VReg {
	wide := s.NewReg(ir.I64)
	s.rules.Extend(wide, s.LowReg(phi), s.Narrow32(phi, phi))
	return wide
}
