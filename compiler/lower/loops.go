package lower

import (
	"math"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// pass lowers one pass of a loop: begin, which may be nil, and then the body. Break goes to done,
// and lowering carries on where Continue goes.
func (f *function) pass(begin func(), body ast.Stmt, done ir.BlockID) {
	scope, next := f.enter(), f.b.NewBlock()
	f.intercept(routes{byBreak: done, byContinue: next})
	if begin != nil {
		begin()
	}
	f.statement(body)
	f.leave(scope)
	f.joinAt(next)
}

// joinAt carries on in a block that other paths may lead to. If none does, it saves the block.
func (f *function) joinAt(block ir.BlockID) {
	if len(f.b.Blocks[block].Preds) > 0 {
		f.fallInto(block)
	}
}

func (f *function) HandleWhileStmt(n *ast.WhileStmt) {
	top, body, done := f.b.NewBlock(), f.b.NewBlock(), f.b.NewBlock()
	f.fallInto(top)
	f.branch(n.Test, body, done)
	f.b.SetBlock(body)
	f.pass(nil, n.Body, done)
	f.b.Jump(top)
	f.b.SetBlock(done)
}

func (f *function) HandleRepeatStmt(n *ast.RepeatStmt) {
	top, test, done := f.b.NewBlock(), f.b.NewBlock(), f.b.NewBlock()
	f.fallInto(top)
	scope := f.enter()
	f.intercept(routes{byBreak: done})
	// The condition sees the body's variables, even one whose declaration a Continue has skipped.
	for _, stmt := range n.Body.Stmts {
		if declaration, ok := stmt.(*ast.VarStmt); ok {
			f.declareInBlock(declaration.Var, nil)
		}
	}
	f.intercept(routes{byContinue: test})
	hasCleanups := len(f.cleanups) > scope.cleanups+2
	f.HandleBlockStmt(n.Body)
	f.joinAt(test)
	f.at(n.Cond.Span())
	if hasCleanups {
		stop := f.settled(n.Test)
		f.leave(scope)
		f.b.If(stop, done, top)
	} else {
		f.leave(scope)
		f.branch(n.Test, done, top)
	}
	f.b.SetBlock(done)
}

// setLoopVariable gives a loop's variable the value for this pass.
func (f *function) setLoopVariable(v *ast.LoopVariable, item func() value) {
	if v.Declares {
		f.declareScoped(v.Var, item)
		return
	}
	scope := f.enter()
	f.assign(f.variable(v.Var), item())
	f.leave(scope)
}

// HandleForStmt counts in a hidden variable that cannot pass the limit, so it never needs cutting to
// the width of the visible one.
func (f *function) HandleForStmt(n *ast.ForStmt) {
	t, hidden := n.Variable.Var.Type, f.b.NewVar(ir.I64)
	show := func(x ir.Value) {
		if !n.Variable.Declares {
			f.store(f.variable(n.Variable.Var), f.typed(t, x))
		}
	}
	first := f.settled(n.First)
	show(first)
	top, again, ended, done := f.b.NewBlock(), f.b.NewBlock(), f.b.NewBlock(), f.b.NewBlock()
	last := f.loopLimit(n, done)
	step, within, before := int64(1), ast.OpLessEqual, ast.OpLess
	if n.Down {
		step, within, before = -1, ast.OpGreaterEqual, ast.OpGreater
	}
	f.b.Set(hidden, first)
	f.b.If(f.compare(within, first, last, isUnsigned(t)), top, done)
	f.b.SetBlock(top)
	i := f.b.Get(hidden)
	f.pass(func() { f.setLoopVariable(n.Variable, func() value { return f.typed(t, i) }) }, n.Body, done)
	f.at(n.Span())
	if n.Variable.Declares {
		ended = done
	}
	f.b.If(f.compare(before, i, last, isUnsigned(t)), again, ended)
	f.b.SetBlock(again)
	f.b.Set(hidden, f.b.Offset(i, step))
	f.b.Jump(top)
	f.b.SetBlock(ended)
	if ended != done {
		show(f.wrapped(f.b.Offset(last, step), t))
		f.fallInto(done)
	}
}

// loopLimit returns a loop's last value, brought within its counter's type. It goes to done if
// that cannot be, and so the loop does not run.
func (f *function) loopLimit(n *ast.ForStmt, done ir.BlockID) ir.Value {
	storage := types.Storage(n.Variable.Var.Type)
	least, most := types.Bounds(storage)
	low, high := f.bounds(n.Last)
	last := f.settled(n.Last)
	switch {
	case storage == types.UInt64 && !isUnsigned(n.Last.Type()) && low < 0:
		isNatural := f.b.Binary(ir.Le, f.b.Int(0), last)
		if n.Down {
			return f.b.Select(isNatural, last, f.b.Int(0))
		}
		f.unless(isNatural, done)
	case storage.Bytes == 8:
	case n.Down && low < least:
		last = f.b.Select(f.b.Binary(ir.Lt, last, f.b.Int(least)), f.b.Int(least), last)
	// A 32-bit counter runs to the end of an array however long that is, so that its checks can go.
	case !n.Down && high > most && (storage.Bytes < 4 || high < maxLength/2 || high == math.MaxInt64):
		last = f.b.Select(f.b.Binary(ir.Lt, f.b.Int(most), last), f.b.Int(most), last)
	}
	return last
}

func (f *function) VisitCurrentItem(*ast.CurrentItem) value { return f.item }

func (f *function) HandleForInStmt(n *ast.ForInStmt) {
	defer f.leave(f.enter())
	done := f.b.NewBlock()
	visit := func(item value) {
		f.item = item
		f.pass(func() { f.setLoopVariable(n.Variable, f.deferred(n.Item)) }, n.Body, done)
		f.at(n.Span())
	}
	switch t := n.Source.Type(); {
	case n.Enumerator != nil:
		f.declareInBlock(n.Enumerator, f.deferred(n.Source))
		top, body := f.b.NewBlock(), f.b.NewBlock()
		f.fallInto(top)
		f.branch(n.MoveNext, body, done)
		f.b.SetBlock(body)
		visit(f.nothing())
		f.b.Jump(top)
	case t == types.String && types.SizeOf(currentItem(n.Item).Type()) > 1:
		f.eachCodePoint(n.Source, visit, done)
	case t == types.String || types.Elem(t) != nil:
		elem := f.shapes.of(currentItem(n.Item).Type())
		first, count := f.elements(n.Source, private)
		f.repeatFor(count, func(i ir.Value) { visit(f.load(f.elementAt(elem, first, i))) })
	default:
		f.eachMember(n.Source, visit)
	}
	f.fallInto(done)
}

// currentItem finds the node that the conversions to a loop's variable start from.
func currentItem(item ast.Value) ast.Value {
	for {
		n, ok := item.(*ast.Convert)
		if !ok {
			return item
		}
		item = n.Operand
	}
}

func (f *function) eachCodePoint(source ast.Value, visit func(value), done ir.BlockID) {
	text, length := f.elements(source, private)
	offset, top := f.b.NewVar(ir.I64), f.b.NewBlock()
	f.b.Set(offset, f.b.Int(0))
	f.fallInto(top)
	at := f.b.Get(offset)
	f.unless(f.b.Binary(ir.Lt, at, length), done)
	decoded := f.hook(decodeCodePoint, text, at)
	f.b.Set(offset, f.b.Binary(ir.Add, at, f.b.Binary(ir.Shr, decoded, f.b.Int(32))))
	visit(f.typed(types.Int32, f.b.Extend(ir.MemI32, decoded)))
	f.b.Jump(top)
}

// eachMember takes the lowest bit off each word of a copy of a set, until none is left.
func (f *function) eachMember(source ast.Value, visit func(value)) {
	set := f.value(source)
	base, words := source.Type().(*types.Set).Base, len(set.shape.parts)
	eachBit := func(word, start ir.Value) {
		rest, top, done := f.b.NewVar(ir.I64), f.b.NewBlock(), f.b.NewBlock()
		f.b.Set(rest, word)
		f.fallInto(top)
		bits := f.b.Get(rest)
		f.unless(bits, done)
		f.b.Set(rest, f.b.Binary(ir.And, bits, f.b.Offset(bits, -1)))
		visit(f.typed(base, f.b.Binary(ir.Add, f.b.Unary(ir.TrailingZeros, bits), start)))
		f.b.Jump(top)
		f.b.SetBlock(done)
	}
	if words == 1 {
		eachBit(set.scalar(), f.b.Int(0))
		return
	}
	copied := rawMemory(set.shape, f.spill(set))
	f.repeatFor(f.b.Int(int64(words)), func(i ir.Value) {
		eachBit(f.load(f.indexed(copied, f.shapes.word, i)).scalar(), f.b.Binary(ir.Mul, i, f.b.Int(wordBits)))
	})
}
