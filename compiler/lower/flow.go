package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (f *function) newBlock(cold bool) ir.BlockID {
	if cold {
		return f.b.NewColdBlock()
	}
	return f.b.NewBlock()
}

// fallInto ends the current block with a jump, and continues at its target.
func (f *function) fallInto(block ir.BlockID) {
	f.b.Jump(block)
	f.b.SetBlock(block)
}

// resumeAt continues in a block, and reports whether anything leads there.
func (f *function) resumeAt(block ir.BlockID) bool {
	f.b.SetBlock(block)
	return len(f.b.Blocks[block].Preds) > 0
}

// unless goes to a block if the condition is zero, and otherwise carries on.
func (f *function) unless(condition ir.Value, otherwise ir.BlockID) {
	if n, known := f.b.IntConst(condition); known && n != 0 {
		return
	}
	next := f.b.NewBlock()
	f.b.If(condition, next, otherwise)
	f.b.SetBlock(next)
}

// provided emits code that runs only if the condition is not zero.
func (f *function) provided(condition ir.Value, emit func()) {
	done := f.b.NewBlock()
	f.unless(condition, done)
	emit()
	f.fallInto(done)
}

// seldom is provided for a condition that hardly ever holds.
func (f *function) seldom(condition ir.Value, emit func()) {
	rare, done := f.b.NewColdBlock(), f.b.NewBlock()
	f.b.If(condition, rare, done)
	f.b.SetBlock(rare)
	emit()
	f.fallInto(done)
}

// orZero returns what compute gives if the condition is not zero, and otherwise zero.
func (f *function) orZero(condition ir.Value, compute func() ir.Value) ir.Value {
	result := f.b.NewVar(ir.I64)
	f.b.Set(result, f.b.Int(0))
	f.provided(condition, func() { f.b.Set(result, compute()) })
	return f.b.Get(result)
}

// repeatFor emits a loop over 0 to count - 1.
func (f *function) repeatFor(count ir.Value, body func(i ir.Value)) {
	counter, top, done := f.b.NewVar(ir.I64), f.b.NewBlock(), f.b.NewBlock()
	f.b.Set(counter, f.b.Int(0))
	f.b.If(f.b.Binary(ir.Lt, f.b.Int(0), count), top, done)
	f.b.SetBlock(top)
	i := f.b.Get(counter)
	body(i)
	next := f.b.Offset(i, 1)
	f.b.Set(counter, next)
	f.b.If(f.b.Binary(ir.Lt, next, count), top, done)
	f.b.SetBlock(done)
}

func (f *function) not(condition ir.Value) ir.Value { return f.b.Binary(ir.Eq, condition, f.b.Int(0)) }

func (f *function) isSet(x ir.Value) ir.Value { return f.b.Binary(ir.Ne, x, f.b.Int(0)) }

// branch goes to one of two blocks on a Boolean. The temporaries of each operand die before it does.
func (f *function) branch(node ast.Value, yes, no ir.BlockID) {
	switch n := node.(type) {
	case *ast.Unary:
		f.branch(n.Operand, no, yes)
		return
	case *ast.Binary:
		if n.Op == ast.OpAnd || n.Op == ast.OpOr {
			right := f.b.NewBlock()
			if n.Op == ast.OpAnd {
				f.branch(n.Left, right, no)
			} else {
				f.branch(n.Left, yes, right)
			}
			f.b.SetBlock(right)
			f.branch(n.Right, yes, no)
			return
		}
	case *ast.Membership:
		if n.Operand.Type() != types.String {
			f.choose(n.Operand, f.word(f.settled(n.Operand)), []choice{{n.Ranges, yes}}, no)
			return
		}
	}
	f.b.If(f.settled(node), yes, no)
}

// settled evaluates a scalar that counts nothing, and releases its temporaries.
func (f *function) settled(node ast.Value) ir.Value {
	scope := f.enter()
	x := f.scalar(node)
	f.leave(scope)
	return x
}

// truthOf returns 1 or 0, as decide goes to its first or second block.
func (f *function) truthOf(decide func(yes, no ir.BlockID)) ir.Value {
	result, yes, no, done := f.b.NewVar(ir.I64), f.b.NewBlock(), f.b.NewBlock(), f.b.NewBlock()
	decide(yes, no)
	for truth, block := range [...]ir.BlockID{no, yes} {
		f.b.SetBlock(block)
		f.b.Set(result, f.b.Int(int64(truth)))
		f.b.Jump(done)
	}
	f.b.SetBlock(done)
	return f.b.Get(result)
}
