package opt

import (
	"math"
	"slices"

	"blaise/compiler/ir"
)

const (
	leastTableCases  = 5
	mostTableEntries = 1 << 14
	// entriesPerCase bounds how sparse a jump table may be.
	entriesPerCase = 8
)

// switchLowering turns one Switch into a search tree whose leaves are comparisons, bit tests and
// dense tables.
type switchLowering struct {
	*optimiser
	value   ir.Value
	targets []ir.BlockID
	cold    bool
}

func (o *optimiser) lowerSwitches() bool {
	if len(o.Tables) == 0 {
		return false
	}
	o.analyse(blockOrder)
	for _, b := range o.cfg.Order {
		if o.last(b).Op == ir.Switch {
			o.lowerSwitch(b)
		}
	}
	return true
}

func (o *optimiser) lowerSwitch(b ir.BlockID) {
	for _, succ := range o.Blocks[b].Succs {
		if o.hasPhis(succ) {
			o.splitEdge(b, succ)
		}
	}
	branch := o.reopen(b)
	s := switchLowering{o, o.arg(branch, 0), o.BlockList(o.Blocks[b].Succs), o.Blocks[b].Cold}
	for _, target := range s.targets {
		o.removePred(target, b)
	}
	o.Blocks[b].Succs = nil
	var cases ir.SwitchTable
	for _, c := range o.Tables[o.Insts[branch].Aux] {
		if last := len(cases) - 1; last >= 0 && cases[last].Succ == c.Succ && cases[last].High+1 == c.Low {
			cases[last].High = c.High
		} else if c.Succ != 0 {
			cases = append(cases, c)
		}
	}
	s.search(cases)
}

// width is one less than the number of values from the first case to the last.
func width(cases ir.SwitchTable) uint64 { return uint64(cases[len(cases)-1].High - cases[0].Low) }

func (s *switchLowering) search(cases ir.SwitchTable) {
	switch {
	case len(cases) == 0:
		s.endJump(s.targets[0])
	case len(cases) >= 3 && width(cases) < 64 && len(distinctSuccs(cases, 3)) <= min(2, len(cases)/2):
		s.testBits(cases)
	case len(cases) >= leastTableCases && width(cases) < min(mostTableEntries, entriesPerCase*uint64(len(cases))) &&
		cases[0].Low > math.MinInt32 && cases[len(cases)-1].High < math.MaxInt32:
		s.jumpThroughTable(cases)
	case len(cases) < leastTableCases:
		for i, c := range cases {
			s.test(s.within(c.Low, c.High), s.targets[c.Succ], i == len(cases)-1)
		}
	default:
		middle := splitPoint(cases)
		below, above := s.newBlock(s.cold), s.newBlock(s.cold)
		s.endIf(s.withConst(ir.Lt, s.value, cases[middle].Low), below, above)
		s.begin(below)
		s.search(cases[:middle])
		s.begin(above)
		s.search(cases[middle:])
	}
}

// splitPoint picks the widest gap that leaves an eighth of the cases on each side, so that dense
// runs stay together; or else the middle.
func splitPoint(cases ir.SwitchTable) int {
	gap := func(i int) uint64 { return uint64(cases[i].Low - cases[i-1].High) }
	best, margin := len(cases)/2, max(1, len(cases)/8)
	for i := margin; i <= len(cases)-margin; i++ {
		if gap(i)/entriesPerCase > gap(best) {
			best = i
		}
	}
	return best
}

func distinctSuccs(cases ir.SwitchTable, limit int) (succs []int32) {
	for _, c := range cases {
		if len(succs) < limit && !slices.Contains(succs, c.Succ) {
			succs = append(succs, c.Succ)
		}
	}
	return succs
}

func (s *switchLowering) within(low, high int64) ir.Value {
	if low == high {
		return s.withConst(ir.Eq, s.value, low)
	}
	return s.withConst(ir.ULe, s.withConst(ir.Add, s.value, -low), high-low)
}

// test goes to target if condition holds. Otherwise it goes on in a new block, or after the last
// test to the default.
func (s *switchLowering) test(condition ir.Value, target ir.BlockID, isLast bool) {
	if isLast {
		s.endIf(condition, target, s.targets[0])
		return
	}
	next := s.newBlock(s.cold)
	s.endIf(condition, target, next)
	s.begin(next)
}

func (s *switchLowering) testBits(cases ir.SwitchTable) {
	low, high := cases[0].Low, cases[len(cases)-1].High
	if low >= 0 && high < 64 {
		low = 0
	}
	index, inside := s.withConst(ir.Add, s.value, -low), s.newBlock(s.cold)
	s.endIf(s.withConst(ir.ULe, index, high-low), inside, s.targets[0])
	s.begin(inside)
	succs := distinctSuccs(cases, 2)
	for i, succ := range succs {
		var mask int64
		for _, c := range cases {
			if c.Succ == succ {
				mask |= (2<<(c.High-c.Low) - 1) << (c.Low - low)
			}
		}
		s.test(s.withConst(ir.And, s.binary(ir.Shr, s.Int(mask), index), 1), s.targets[succ], i == len(succs)-1)
	}
}

func (s *switchLowering) jumpThroughTable(cases ir.SwitchTable) {
	succs, table := []ir.BlockID{s.targets[0]}, slices.Clone(cases)
	numbers := make(map[int32]int32, len(cases))
	for i, c := range cases {
		if numbers[c.Succ] == 0 {
			numbers[c.Succ], succs = int32(len(succs)), append(succs, s.targets[c.Succ])
		}
		table[i].Succ = numbers[c.Succ]
	}
	s.Tables = append(s.Tables, table)
	s.end(ir.Inst{Op: ir.Switch, Args: [3]ir.Value{s.value}, Aux: int64(len(s.Tables) - 1)}, succs...)
}
