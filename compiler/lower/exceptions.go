package lower

import (
	"blaise/compiler/ir"
	"blaise/gen/ast"
)

// tryBody lowers the body of a try, whose exits go to the given blocks.
func (f *function) tryBody(body *ast.BlockStmt, to routes) {
	scope := f.enter()
	f.intercept(to)
	f.HandleBlockStmt(body)
	f.leave(scope)
}

// HandleTryFinallyStmt emits the clean-up once. Each way in leaves a note of the way out.
func (f *function) HandleTryFinallyStmt(n *ast.TryFinallyStmt) {
	var entries routes
	for way := range exitCount {
		entries[way] = f.newBlock(way == byRaise)
	}
	f.tryBody(n.Body, entries)
	onward, pending, finally := f.b.NewVar(ir.I64), f.b.NewVar(ir.I64), f.b.NewBlock()
	arrive := func(way exit, exception ir.Value) {
		f.b.Set(onward, f.b.Int(int64(way)))
		f.b.Set(pending, exception)
		f.b.Jump(finally)
	}
	arrive(exitCount, f.b.Int(0))
	var taken []exit
	for way := range exitCount {
		if !f.resumeAt(entries[way]) {
			continue
		}
		if taken = append(taken, way); way == byRaise {
			arrive(way, f.b.Flag(f.hook(takeException), ir.NonNil))
		} else {
			arrive(way, f.b.Int(0))
		}
	}
	f.b.SetBlock(finally)
	exception, chosen := f.b.Get(pending), f.b.Get(onward)
	f.cleanups = append(f.cleanups, cleanup{kind: endFinally, place: f.placeOf(f.word(exception))})
	f.HandleBlockStmt(n.Finally)
	f.cleanups = f.cleanups[:len(f.cleanups)-1]
	for _, way := range taken {
		if way == byRaise {
			f.seldom(exception, func() { f.reraise(exception) })
		} else {
			f.unless(f.b.Binary(ir.Ne, chosen, f.b.Int(int64(way))), f.route(way))
		}
	}
}

// reraise makes an exception pending again, and gives up one count of it.
func (f *function) reraise(exception ir.Value) {
	f.hook(resume, exception)
	f.takeExit(byRaise)
}

func (f *function) HandleTryExceptStmt(n *ast.TryExceptStmt) {
	caught, done := f.b.NewColdBlock(), f.b.NewBlock()
	f.tryBody(n.Body, routes{byRaise: caught})
	f.b.Jump(done)
	if f.resumeAt(caught) {
		f.handlers(n, f.b.Flag(f.hook(takeException), ir.NonNil), done)
	}
	f.b.SetBlock(done)
}

func (f *function) handlers(n *ast.TryExceptStmt, exception ir.Value, done ir.BlockID) {
	object := value{shape: f.shapes.object, parts: [maxParts]ir.Value{exception}, nonNil: true}
	handle := func(body func()) {
		scope, outer := f.enter(), f.handling
		f.cleanups = append(f.cleanups, cleanup{kind: endHandling, place: f.placeOf(object)})
		f.handling = exception
		body()
		f.handling = outer
		f.leave(scope)
		f.b.Jump(done)
	}
	for _, h := range n.Handlers {
		next := f.b.NewColdBlock()
		f.unless(f.isInstance(exception, h.Class), next)
		handle(func() {
			if h.Var != nil {
				f.declareAlias(h.Var, object)
			}
			f.statement(h.Body)
		})
		f.b.SetBlock(next)
	}
	if n.Else != nil {
		handle(func() { f.HandleBlockStmt(n.Else) })
	} else {
		f.reraise(exception)
	}
}

func (f *function) HandleRaiseStmt(n *ast.RaiseStmt) {
	defer f.leave(f.enter())
	f.fallInto(f.b.NewColdBlock())
	if n.Object == nil {
		exception := f.handling
		if exception == ir.None {
			exception = f.hook(handledException)
			f.requireOr(exception, raiseNilError)
		}
		f.b.Retain(exception)
		f.reraise(exception)
		return
	}
	object := f.value(n.Object)
	f.at(n.Span())
	if !object.nonNil {
		f.requireOr(object.scalar(), raiseNilError)
	}
	f.take(object)
	f.hook(beginRaise, object.scalar())
	f.takeExit(byRaise)
}
