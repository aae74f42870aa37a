package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// callTargetOffset is where the thread block notes the plain procedural value being called, so that
// a C entry can tell whether Blaise code called it.
const callTargetOffset = 8

// callee is something that can be called.
type callee struct {
	code   ir.Value
	info   ir.CallInfo
	traits ir.Traits
}

func (f *function) direct(r *routine) callee {
	return callee{f.b.Addr(r.sym), ir.CallInfo{Sig: r.sig}, r.traits}
}

// emitCall makes a call, and sends any exception that it raises on its way.
func (f *function) emitCall(c callee, args ...ir.Value) ir.Value {
	call := f.b.Call(c.info, c.code, args...)
	switch {
	case c.traits&ir.NoRaise != 0:
	case c.traits&(ir.NoReturn|ir.NoInline) == ir.NoReturn|ir.NoInline:
		f.takeExit(byRaise)
	default:
		next := f.b.NewBlock()
		f.b.IfRaised(call, f.route(byRaise), next)
		f.b.SetBlock(next)
	}
	if c.traits&ir.NoReturn != 0 && !f.b.Terminated() {
		f.b.Unreachable()
	}
	return call
}

// invoke calls with the Blaise convention, and returns the result as a temporary.
func (f *function) invoke(c callee, args []value, result *shape) value {
	first := len(f.args)
	for i := range args {
		f.args = append(f.args, args[i].registers()...)
	}
	v := value{shape: result}
	if result.inMemory {
		v.parts[0] = f.tempSlot(result, 1)
		f.args = append(f.args, v.scalar())
	}
	call := f.emitCall(c, f.args[first:]...)
	f.args = f.args[:first]
	for i := range result.parts {
		v.parts[i] = f.b.Result(call, i)
	}
	return f.adopt(v)
}

// callRoutine calls r itself. The arguments start with Self, if it has one.
func (f *function) callRoutine(r *routine, args []value) value {
	switch {
	case r.Is(types.External):
		return f.callExternal(r, args)
	case r.Is(types.Abstract):
		f.hook(raiseAbstractError)
		return f.zero(r.result)
	}
	f.wantBody(r)
	for _, c := range r.captures {
		args = append(args, f.captured(c))
	}
	return f.invoke(f.direct(r), args, r.result)
}

// callValue calls a procedural value that is not nil.
func (f *function) callValue(t *types.Proc, target value, args []value) value {
	sig := t.Signature()
	c := callee{code: target.scalar()}
	if t.Kind == types.Plain {
		c.info.Sig = f.convention(sig).plain
		if !f.inRuntime {
			f.hook(flushIfC)
		}
		f.b.Store(ir.MemFull, f.b.ThreadBlock(), callTargetOffset, c.code, ir.AliasRuntime)
		return f.invokeC(c, sig, args)
	}
	c.info.Sig = f.convention(sig).bound
	return f.invoke(c, slices.Insert(args, 0, f.word(target.parts[1])), f.shapes.of(sig.Result))
}

func (f *function) VisitCall(n *ast.Call) value {
	first, pending := len(f.operands), len(f.writeBacks)
	var result value
	if !f.inRuntime && lendsRawMemory(n) {
		f.fence()
		defer f.fence()
	}
	switch {
	case n.Routine == nil:
		t := n.Callee.Type().(*types.Proc)
		risk := f.callRisk(t.Signature(), n.Args)
		target := f.hold(f.value(n.Callee), risk)
		f.pushArguments(t.Signature(), n.Args, risk)
		f.checkNil(target, n)
		f.at(n.Span())
		result = f.callValue(t, target, f.operands[first:])
	case n.Routine.Is(types.Intrinsic):
		result = f.intrinsic(n)
	default:
		result = f.callNamed(n, f.routine(n.Routine))
	}
	f.operands = f.operands[:first]
	f.commit(pending)
	return result
}

func (f *function) callNamed(n *ast.Call, r *routine) value {
	first, risk := len(f.operands), f.callRisk(r.Sig, n.Args)
	_, ofRecord := r.Owner.(*types.Record)
	switch {
	case r.harmless && risk != lent:
		risk = never
	case n.Receiver == nil:
	case ofRecord:
		risk = lent
		f.pushOperand(f.lend(n.Receiver, risk))
	default:
		f.pushOperand(f.hold(f.value(n.Receiver), risk))
	}
	f.pushArguments(r.Sig, n.Args, risk)
	args := f.operands[first:]
	if n.Receiver == nil || ofRecord {
		f.at(n.Span())
		return f.callRoutine(r, args)
	}
	receiver := args[0]
	f.checkNil(receiver, n)
	f.at(n.Span())
	args[0] = f.word(receiver.scalar())
	if n.Direct || !isDispatched(r.Routine) {
		return f.callRoutine(r, args)
	}
	c, only := f.dispatch(r, n.Receiver.Type(), receiver)
	if only != nil {
		return f.callRoutine(only, args)
	}
	return f.invoke(c, args, r.result)
}

func (f *function) pushOperand(v value) { f.operands = append(f.operands, v) }

// callRisk returns the lifetimes that a call, or one of its arguments, could cut short.
func (f *function) callRisk(sig *types.Signature, args []ast.Value) lifetime {
	if slices.ContainsFunc(sig.Params, func(p types.Param) bool { return p.Mode == types.ByVar }) || f.anyEffects(args) {
		return lent
	}
	return shared
}

// pushArguments evaluates arguments in order, so that each stays valid until the call returns.
func (f *function) pushArguments(sig *types.Signature, args []ast.Value, risk lifetime) {
	for i, arg := range args {
		var p types.Param
		if i < len(sig.Params) {
			p = sig.Params[i]
		}
		switch {
		case passesAddress(p.Mode, p.Type):
			f.pushOperand(f.lend(arg, risk))
		case sharesVariable(p.Mode, f.shapes.of(arg.Type())):
			source := f.place(arg, reading)
			f.keepAlive(source, risk)
			risk := never
			if _, isRecord := arg.Type().(*types.Record); isRecord && source.readOnly && source.shape.size <= maxSnapshot {
				risk = lasting // the callee may run a method that writes to it
			}
			f.pushOperand(f.hold(f.load(source), risk))
		default:
			f.pushOperand(f.held(arg, risk))
		}
	}
}

// maxSnapshot is the size of the largest const argument that is copied to keep what it counts alive.
const maxSnapshot = 512

// sharesVariable reports whether a const parameter is the caller's own variable, so that it changes
// if the callee writes to that.
func sharesVariable(mode types.Mode, s *shape) bool {
	return mode == types.ByConst && s.inMemory && (!s.isManaged() || s.size > maxSnapshot)
}

// lend returns the address of a var argument, or of the receiver of a record's method.
func (f *function) lend(node ast.Value, risk lifetime) value {
	p := f.place(node, writing)
	f.keepAlive(p, risk)
	if _, isCast := node.(*ast.Convert); p.readOnly {
		p = f.placeOf(f.hold(f.load(p), lasting))
	} else if isCast && p.raw && !p.shape.inMemory {
		p = f.standIn(p) // the callee's accesses would have the wrong alias for the variable itself
	}
	return f.word(f.addressOf(p))
}
