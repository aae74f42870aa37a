package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (f *function) VisitBuiltin(n *ast.Builtin) value {
	switch n.Kind {
	case ast.BuiltinChr:
		return f.newText(stringFromByte, f.scalar(n.Args[0]))
	case ast.BuiltinClassName:
		return f.newText(nameOfClass, f.checkedScalar(n))
	case ast.BuiltinCopy:
		return f.copyOf(n)
	}
	if n.Type() == types.Void {
		f.builtinProcedure(n)
		return f.nothing()
	}
	return f.typed(n.Type(), f.builtinFunction(n))
}

// checkedScalar evaluates a built-in's first operand, which must not be nil.
func (f *function) checkedScalar(n *ast.Builtin) ir.Value {
	v := f.value(n.Args[0])
	f.checkNil(v, n)
	return v.scalar()
}

func (f *function) builtinFunction(n *ast.Builtin) ir.Value {
	switch n.Kind {
	case ast.BuiltinLength:
		_, count := f.elements(n.Args[0], never)
		return count
	case ast.BuiltinClassType:
		return f.classOf(f.checkedScalar(n))
	case ast.BuiltinInheritsFrom:
		return f.hook(classInherits, f.scalar(n.Args[0]), f.scalar(n.Args[1]))
	case ast.BuiltinHash:
		return f.hashOf(n.Args[0].Type(), f.value(n.Args[0]))
	case ast.BuiltinEquals:
		a, b := f.pair(n.Args[0], n.Args[1])
		return f.sameKey(n.Args[0].Type(), a, b)
	case ast.BuiltinFirstByte:
		if code, isByte := f.oneByte(n.Args); isByte {
			return f.b.Extend(ir.MemU8, code)
		}
	}
	x := f.scalar(n.Args[0])
	switch n.Kind {
	case ast.BuiltinFirstByte:
		return f.orZero(x, func() ir.Value { return f.loadChunk(x, 1, 0) })
	case ast.BuiltinAssigned:
		return f.isSet(x)
	case ast.BuiltinAbs:
		if isUnsigned(n.Type()) {
			return x
		}
		return f.wrapped(f.b.Unary(ir.Abs, x), n.Type())
	case ast.BuiltinSqr:
		return f.wrapped(f.b.Binary(ir.Mul, x, x), n.Type())
	case ast.BuiltinSqrt:
		return f.b.Unary(ir.Sqrt, x)
	case ast.BuiltinRound, ast.BuiltinTrunc, ast.BuiltinFloor, ast.BuiltinCeil:
		f.at(n.Span())
		return f.toInteger(n.Kind, x)
	}
	panic("built-in function " + n.Kind.String() + " is not lowered")
}

func (f *function) builtinProcedure(n *ast.Builtin) {
	switch n.Kind {
	case ast.BuiltinWrite, ast.BuiltinWriteLn, ast.BuiltinWriteErr, ast.BuiltinWriteLnErr:
		f.write(n)
	case ast.BuiltinReadLn:
		f.readLine(n.Args)
	case ast.BuiltinInc:
		f.step(n, ir.Add)
	case ast.BuiltinDec:
		f.step(n, ir.Sub)
	case ast.BuiltinInclude, ast.BuiltinExclude:
		f.changeMember(n)
	case ast.BuiltinSetLength:
		f.resize(n, setStringLength, setArrayLength)
	case ast.BuiltinDelete:
		f.resize(n, deleteString, deleteElements)
	case ast.BuiltinInsert:
		f.insert(n.Args[0], n.Args[1], n.Args[2])
	case ast.BuiltinNew:
		size := types.SizeOf(n.Args[0].Type().(*types.Pointer).Elem())
		target := f.prepare(n.Args[0])
		f.assignTo(target, f.word(f.b.Flag(f.hook(allocateZeroed, f.b.Int(size)), ir.NonNil)))
	case ast.BuiltinDispose:
		f.dispose(n.Args[0])
	case ast.BuiltinAssert:
		f.require(f.settled(n.Args[0]), func() {
			message := f.b.Int(0)
			if len(n.Args) > 1 {
				message = f.scalar(n.Args[1])
			}
			f.hook(raiseAssertion, message)
		})
	case ast.BuiltinMove:
		f.move(n.Args[0], n.Args[1], n.Args[2])
	case ast.BuiltinFillByte:
		target, count, filler := f.prepare(n.Args[0]), f.scalar(n.Args[1]), f.scalar(n.Args[2])
		f.withBytes(count, func() {
			f.update(target, func(p place) { f.hook(fillBytes, f.addressOf(p), count, filler) })
		})
	case ast.BuiltinFree:
		f.free(n.Args[0])
	default:
		panic("built-in procedure " + n.Kind.String() + " is not lowered")
	}
}

// step is Inc or Dec.
func (f *function) step(n *ast.Builtin, op ir.Op) {
	t := n.Args[0].Type()
	target, amount := f.prepare(n.Args[0]), f.scalar(n.Args[1])
	f.update(target, func(p place) {
		x := f.b.Binary(op, f.load(p).scalar(), amount)
		if p.kind != inMemory {
			x = f.wrapped(x, t)
		}
		f.store(p, f.typed(t, x))
	})
}

// resize is SetLength or Delete, whose hooks take the string or array, and then the other operands.
func (f *function) resize(n *ast.Builtin, forText, forArray hook) {
	target, h, args := f.prepare(n.Args[0]), forText, []ir.Value{ir.None}
	for _, arg := range n.Args[1:] {
		args = append(args, f.scalar(arg))
	}
	if t, isArray := n.Args[0].Type().(*types.DynArray); isArray {
		size, retain, release := f.elementHooks(t)
		h, args = forArray, append(args, size, retain, release)
	}
	f.update(target, func(p place) {
		if !f.shapes.isQuiet(p.shape) {
			f.keepAlive(p, shared) // from the destructors of the elements that go
		}
		args[0] = f.addressOf(p)
		f.hook(h, args...)
	})
}

func (f *function) insert(source, into, index ast.Value) {
	var insert func(address, index ir.Value)
	if t, isArray := into.Type().(*types.DynArray); isArray {
		insert = f.insertion(t, source)
	} else {
		text := f.hold(f.value(source), riskIf(f.hasEffects(into) || f.hasEffects(index))).scalar()
		insert = func(address, index ir.Value) { f.hook(insertString, text, address, index) }
	}
	target, at := f.prepare(into), f.scalar(index)
	f.update(target, func(p place) { insert(f.addressOf(p), at) })
}

func (f *function) copyOf(n *ast.Builtin) value {
	first := f.pushAll(n.Args)
	source, index, count := f.operands[first], f.operands[first+1].scalar(), f.operands[first+2].scalar()
	f.operands = f.operands[:first]
	t, isArray := n.Type().(*types.DynArray)
	if !isArray {
		return f.newText(copyString, source.scalar(), index, count)
	}
	size, retain, _ := f.elementHooks(t)
	return f.adopt(valueOf(source.shape, f.hook(copyArray, source.scalar(), index, count, size, retain)))
}

func (f *function) dispose(node ast.Value) {
	pointer := f.scalar(node)
	if elem := node.Type().(*types.Pointer).Elem(); elem != nil && f.shapes.of(elem).isManaged() {
		f.provided(pointer, func() { f.release(f.loadStored(rawMemory(f.shapes.of(elem), pointer))) })
	}
	f.hook(freeRaw, pointer)
}

// withBytes emits code only for a positive count, so that Move(S[0], ..., 0) suits an empty S.
func (f *function) withBytes(count ir.Value, emit func()) {
	f.provided(f.b.Binary(ir.Lt, f.b.Int(0), count), func() {
		scope := f.enter()
		emit()
		f.leave(scope)
	})
}

func (f *function) move(from, to, size ast.Value) {
	source, target, count := f.prepare(from), f.prepare(to), f.scalar(size)
	f.withBytes(count, func() {
		// The target comes first, since unsharing it may move the source too.
		f.update(target, func(p place) {
			address, origin := f.addressOf(p), f.locate(source, reading)
			if origin.kind != inMemory {
				origin = rawMemory(origin.shape, f.spill(f.load(origin)))
			}
			f.hook(moveBytes, f.addressOf(origin), address, count)
		})
	})
}

// free drops the reference in a place. A pointer that was cast to a class has none to drop.
func (f *function) free(node ast.Value) {
	if node = uncast(node); isPlace(node) {
		f.update(f.prepare(node), func(p place) {
			if p.kind != inValues {
				f.reset(p)
			}
		})
	} else {
		f.value(node)
	}
}
