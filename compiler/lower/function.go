package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/sema"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// function makes one routine after another, in the same buffers.
type function struct {
	*lowerer
	b   ir.Builder
	sym ir.SymID

	// body is nil in a routine that has no source.
	body      *sema.Body
	anchor    ir.AnchorID
	position  source.Pos
	inRuntime bool

	nextParam int
	bindings  []binding
	// locals are released, in this order, when the routine ends.
	locals     []place
	annex      annex
	crowded    bool
	cleanups   []cleanup
	busySlots  []tempSlot
	spareSlots map[slotSize][]ir.Value

	// operands, args and writeBacks are stacks that nested expressions share.
	operands   []value
	args       []ir.Value
	writeBacks []writeBack

	// addressOnly is the operand of @, which may be just past the end of its array.
	addressOnly ast.Value
	// item is what a for..in has reached, and handling is the exception that a bare raise means.
	item     value
	handling ir.Value
	// result is where a function's value is kept, and resultAddress where a large one must go.
	result        place
	resultAddress ir.Value
	ends          routes
}

func (f *function) start() {
	f.b.Start(f.sym, f.module.Symbols[f.sym].Sig)
	f.body, f.inRuntime, f.nextParam, f.handling = nil, false, 0, ir.None
	f.bindings, f.locals, f.cleanups, f.busySlots = f.bindings[:0], f.locals[:0], f.cleanups[:0], f.busySlots[:0]
	if len(f.spareSlots) > 0 || f.spareSlots == nil {
		f.spareSlots = map[slotSize][]ir.Value{}
	}
	f.result, f.crowded = place{shape: f.shapes.void}, false
	f.ends = routes{byRaise: f.b.NewColdBlock(), byExit: f.b.NewBlock()}
	f.intercept(f.ends)
}

// finish adds the two ways out of a routine. Only now are all its locals known.
func (f *function) finish() {
	f.leave(scope{cleanups: 1})
	f.closeAnnex()
	if last := f.b.Current(); f.resumeAt(f.ends[byExit]) {
		f.b.SetBlock(last)
		f.fallInto(f.ends[byExit])
	} else {
		f.b.SetBlock(last)
	}
	if !f.b.Terminated() {
		f.returnResult()
	}
	if f.resumeAt(f.ends[byRaise]) {
		if f.body != nil && f.body.Result != nil && !f.body.Result.Captured {
			f.release(f.loadStored(f.result))
		}
		f.releaseLocals()
		f.b.Unwind()
	}
	f.module.Symbols[f.sym].Func = f.b.Finish()
}

func (f *function) returnResult() {
	if f.body != nil {
		f.at(source.Span{Start: f.body.Span.End, End: f.body.Span.End})
		f.saveGlobals()
	}
	result := f.loadStored(f.result)
	if f.body != nil && f.body.Result != nil && f.body.Result.Captured {
		f.retain(result)
	}
	if result.shape.inMemory {
		if result.scalar() != f.resultAddress {
			f.b.Move(f.resultAddress, result.scalar(), result.shape.size, ir.AliasAny)
		}
		result = f.nothing()
	}
	f.releaseLocals()
	f.b.Return(result.registers()...)
}

func (f *function) releaseLocals() {
	for _, p := range f.locals {
		f.release(f.loadStored(p))
	}
}

// give makes v the result of a routine that has no source. Its parameters must have been received.
func (f *function) give(v value) {
	f.take(v)
	f.result = f.placeOf(v)
	if v.shape.inMemory {
		f.resultAddress = f.param()
	}
}

func (f *function) param() ir.Value {
	f.nextParam++
	return f.b.Param(f.nextParam - 1)
}

// receive borrows the next parameter, which has a shape.
func (f *function) receive(s *shape) value {
	v := value{shape: s}
	for i := range v.registers() {
		v.parts[i] = f.param()
	}
	return v
}

// lowerBody makes the routine r from its source.
func (f *function) lowerBody(r *routine) {
	body := f.unit.Body(r.Routine)
	if body == nil || f.diags.ErrorCount() > 0 {
		return
	}
	f.start()
	f.body, f.anchor, f.inRuntime = body, f.addAnchor(body, r.FullName), isRuntime(body.Unit)
	f.at(body.Span)
	if body.Syntax.Asm != nil {
		f.callAssembler(r, body.Syntax.Asm)
	} else {
		f.prologue(r)
		f.HandleBlockStmt(body.Syntax.Block)
	}
	f.finish()
}

// prologue gives a place to each of the routine's variables, and to those that it reaches.
func (f *function) prologue(r *routine) {
	own := f.ownVariables()
	shared := f.newBox(r.FullName, own)
	f.makeFrames(own)
	f.crowded = f.isCrowded()
	if r.Kind == types.AnonymousMethod {
		f.openEnvironment(r, f.param())
	}
	received := own[:len(own)-len(f.body.Locals)]
	if f.body.Result != nil {
		received = received[:len(received)-1]
	}
	params := f.operands[:0]
	for _, v := range received {
		params = append(params, f.receiveVariable(v))
	}
	if r.Kind != types.AnonymousMethod {
		f.receiveCaptures(r)
	}
	if r.result.inMemory {
		f.resultAddress = f.b.Flag(f.param(), ir.NonNil)
	}
	if shared != nil {
		// Nothing is owned yet, so a failure here has nothing to release.
		f.unwindAtOnce(func() { f.allocateBox(shared) })
	}
	for i, v := range own {
		switch {
		case i < len(params):
			f.declareParam(v, params[i])
		case v == f.body.Result:
			f.declareResult(v)
		default:
			f.declareLocal(v)
		}
		if shared != nil && shared.first == v {
			f.releaseAtEnd(f.placeOf(valueOf(f.shapes.object, shared.address)))
		}
	}
	if r.Routine == f.unit.Init {
		f.promoteGlobals()
	}
}

// unwindAtOnce emits code whose exceptions leave the routine without releasing its locals.
func (f *function) unwindAtOnce(emit func()) {
	scope, unwind := f.enter(), f.b.NewColdBlock()
	f.intercept(routes{byRaise: unwind})
	emit()
	f.leave(scope)
	next := f.b.Current()
	f.b.SetBlock(unwind)
	f.b.Unwind()
	f.b.SetBlock(next)
}

// ownVariables lists Self, the parameters, Result and the locals.
func (f *function) ownVariables() []*types.Var {
	own := make([]*types.Var, 0, len(f.body.Params)+len(f.body.Locals)+2)
	if f.body.Self != nil {
		own = append(own, f.body.Self)
	}
	own = append(own, f.body.Params...)
	if f.body.Result != nil {
		own = append(own, f.body.Result)
	}
	return append(own, f.body.Locals...)
}
