package ir

import (
	"fmt"
	"slices"
)

// Verify checks every routine of the module.
func (m *Module) Verify() error {
	for _, sym := range m.Symbols[1:] {
		if sym.Func != nil {
			if err := m.VerifyFunc(sym.Func); err != nil {
				return err
			}
		}
	}
	return nil
}

type verifier struct {
	*Func
	m        *Module
	cfg      CFG
	position []int32 // in its block, from 1; 0 for a value in none
}

// VerifyFunc checks the structure, types and dominance of a routine. So that it can run between
// passes, it skips unreachable blocks and Invalid instructions, and looks through copies.
func (m *Module) VerifyFunc(f *Func) error {
	c := &verifier{Func: f, m: m, position: make([]int32, len(f.Insts))}
	c.cfg.Compute(f)
	for _, b := range c.cfg.Order {
		if problem := c.block(b); problem != "" {
			return fmt.Errorf("%s: b%d %s", m.Symbols[f.Sym].Name, b, problem)
		}
	}
	c.cfg.Dominators()
	for _, b := range c.cfg.Order {
		for _, v := range f.Blocks[b].Insts {
			if op := f.Insts[v].Op; op == Invalid || op == Copy {
				continue
			}
			problem := c.operands(v)
			if problem == "" && !c.isWellTyped(v) {
				problem = "has operands or a result of the wrong type or number"
			}
			if problem != "" {
				return fmt.Errorf("%s: %%%d (%s in b%d) %s", m.Symbols[f.Sym].Name, v, f.Insts[v].Op, b, problem)
			}
		}
	}
	return nil
}

func (c *verifier) block(b BlockID) string {
	block := &c.Blocks[b]
	previous := None
	for i, v := range block.Insts {
		inst, before := &c.Insts[v], &c.Insts[previous]
		switch {
		case inst.Op == Invalid || inst.Op == Copy:
			continue
		case inst.Block != b || c.position[v] != 0 || inst.Op.IsFloating():
			return fmt.Sprintf("holds %%%d, which does not belong there", v)
		case inst.Op.IsTerminator() != (i == len(block.Insts)-1):
			return "does not have exactly one terminator, at its end"
		case (inst.Op == Phi || inst.Op == Param) && previous != None && before.Op != inst.Op, inst.Op == Param && b != 0:
			return fmt.Sprintf("has the %s %%%d out of place", inst.Op, v)
		case (inst.Op == Result || inst.Op == IfRaised) && c.callOf(previous) != inst.Args[0]:
			return fmt.Sprintf("has the %s %%%d apart from its call", inst.Op, v)
		}
		c.position[v], previous = int32(i+1), v
	}
	if !c.Insts[previous].Op.IsTerminator() {
		return "has no terminator"
	}
	if b == 0 && len(block.Preds) > 0 {
		return "is the entry, and has predecessors"
	}
	return c.edges(b, &c.Insts[previous])
}

// callOf returns the call that v is, or is a result of; or None.
func (c *verifier) callOf(v Value) Value {
	switch inst := &c.Insts[v]; inst.Op {
	case Call:
		return v
	case Result:
		return inst.Args[0]
	}
	return None
}

func (c *verifier) edges(b BlockID, last *Inst) string {
	block := &c.Blocks[b]
	want := 0
	switch last.Op {
	case Jump:
		want = 1
	case If, IfRaised:
		want = 2
	case Switch:
		want = max(1, len(block.Succs))
		table := c.Tables[last.Aux]
		for i, entry := range table {
			if entry.Low > entry.High || int(entry.Succ) >= want || i > 0 && table[i-1].High >= entry.Low {
				return "has a malformed switch table"
			}
		}
	}
	if len(block.Succs) != want {
		return "has the wrong number of successors"
	}
	for _, other := range block.Succs {
		if count(block.Succs, other) != count(c.Blocks[other].Preds, b) {
			return fmt.Sprintf("is not listed rightly as a predecessor of b%d", other)
		}
	}
	for _, other := range block.Preds {
		if !slices.Contains(c.Blocks[other].Succs, b) {
			return fmt.Sprintf("lists b%d as a predecessor, wrongly", other)
		}
	}
	return ""
}

func count(list []BlockID, b BlockID) (n int) {
	for _, item := range list {
		if item == b {
			n++
		}
	}
	return n
}

func (c *verifier) operands(v Value) string {
	inst := &c.Insts[v]
	if inst.Op == Phi && len(c.Args(v)) != len(c.Blocks[inst.Block].Preds) {
		return "does not have one operand for each predecessor"
	}
	for i, arg := range c.Args(v) {
		for c.Insts[arg].Op == Copy {
			arg = c.Insts[arg].Args[0]
		}
		def, at, position := &c.Insts[arg], inst.Block, c.position[v]
		if inst.Op == Phi {
			at = c.Blocks[at].Preds[i]
			position = int32(len(c.Blocks[at].Insts) + 1)
		}
		switch {
		case def.Op.IsFloating() || !c.cfg.Reaches(at):
		case c.position[arg] == 0:
			return fmt.Sprintf("uses %%%d, which is in no block", arg)
		case !c.cfg.Dominates(def.Block, at) || def.Block == at && c.position[arg] >= position:
			return fmt.Sprintf("uses %%%d, which does not dominate it", arg)
		}
	}
	return ""
}

func (c *verifier) isWellTyped(v Value) bool {
	inst, args := &c.Insts[v], c.Args(v)
	t, first := inst.Type, Void
	if len(args) > 0 {
		first = c.Insts[args[0]].Type
	}
	all := func(values []Value, t Type) bool {
		return !slices.ContainsFunc(values, func(arg Value) bool { return c.Insts[arg].Type != t })
	}
	sig := c.m.Symbols[c.Sym].Sig
	switch inst.Op {
	case Param:
		return int(inst.Aux) < len(sig.Params) && t == sig.Params[inst.Aux].Type
	case Phi, Add, Sub, Mul, Div, Neg, Abs:
		return t != Void && all(args, t)
	case And, Or, Xor:
		return !t.IsFloat() && all(args, t)
	case Pack:
		return t.IsVector() && all(args, I64)
	case Half:
		return t == I64 && first.IsVector()
	case Widen:
		return first.IsVector() && t == first+1
	case Shl, Shr, Sar:
		return !t.IsFloat() && first == t && all(args[1:], I64)
	case Sqrt:
		return t != I64 && first == t
	case Eq, Ne, Lt, Le:
		return (t == I64 || t == first && t.IsVector()) && first != Void && all(args, first)
	case Select:
		return first == I64 && all(args[1:], t)
	case IntToFloat:
		return first == I64 && t.IsFloat()
	case FloatToInt, RoundToInt:
		return first.IsFloat() && t == I64
	case FloatToFloat:
		return first.IsFloat() && t.IsFloat() && t != first
	case Bitcast:
		return first == I64 && t.IsFloat() || first.IsFloat() && t == I64
	case Load:
		return first == I64 && t != Void && (t == I64 || inst.Mem == MemFull)
	case Store:
		stored := c.Insts[args[1]].Type
		return first == I64 && stored != Void && (stored == I64 || inst.Mem == MemFull)
	case Call:
		sig := c.Calls[inst.Aux].Sig
		if len(sig.Results) > 0 && sig.Results[0].Aggregate != nil {
			args = args[1:]
		}
		return first == I64 && c.match(args[1:], sig.Params)
	case Result:
		results := c.Calls[c.Insts[args[0]].Aux].Sig.Results
		return int(inst.Aux) < len(results) && results[inst.Aux].Type == t
	case IfRaised:
		return true
	case Return:
		return c.match(args, sig.Results)
	}
	return all(args, I64) && (t == I64 || t == Void)
}

func (c *verifier) match(args []Value, list []Slotted) bool {
	return slices.EqualFunc(args, list, func(arg Value, item Slotted) bool { return c.Insts[arg].Type == item.Type })
}
