package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// access is what is about to be done to a place.
type access bool

const (
	reading access = false
	writing access = true
)

// designator is a place whose calls and indexes have been evaluated, in order, but whose address
// is still to be found. Whatever runs in between cannot leave that address dangling.
type designator struct {
	node ast.Value
	// first is where its evaluated operands start in function.operands.
	first int
}

// place finds the place that a node stands for. Any other value is given a place to be read from.
func (f *function) place(node ast.Value, how access) place {
	if n, ok := node.(*ast.Variable); ok {
		return f.variable(n.Var)
	}
	return f.locate(f.prepare(node), how)
}

func (f *function) prepare(node ast.Value) designator {
	d := designator{node, len(f.operands)}
	f.pushOperands(node)
	return d
}

// placeBase returns the operand that a place is a part or a view of, or nil for any other node.
func placeBase(node ast.Value) ast.Value {
	switch n := node.(type) {
	case *ast.FieldOf:
		return n.Base
	case *ast.Element:
		return n.Base
	case *ast.Deref:
		return n.Pointer
	case *ast.Convert:
		isCast := n.Kind == ast.ConvertRetype || n.Kind == ast.ConvertOrdinal
		if isCast && isPlace(n.Operand) && types.SizeOf(n.Type()) == types.SizeOf(n.Operand.Type()) {
			return n.Operand
		}
	}
	return nil
}

func isPlace(node ast.Value) bool {
	_, isVariable := node.(*ast.Variable)
	return isVariable || placeBase(node) != nil
}

func (f *function) pushOperands(node ast.Value) {
	if _, isVariable := node.(*ast.Variable); isVariable {
		return
	}
	operand := node
	if base := placeBase(node); base != nil {
		f.pushOperands(base)
		element, ok := node.(*ast.Element)
		if !ok {
			return
		}
		operand = element.Index
	}
	v := f.hold(f.value(operand), lent)
	f.operands = append(f.operands, v)
}

// locate finds a designator's address, with its checks. It must be the last one prepared.
func (f *function) locate(d designator, how access) place {
	next := d.first
	p := f.walk(d.node, how, &next)
	f.operands = f.operands[:d.first]
	return p
}

func (f *function) walk(node ast.Value, how access, next *int) place {
	switch n := node.(type) {
	case *ast.Variable:
		return f.variable(n.Var)
	case *ast.FieldOf:
		if _, isObject := n.Base.Type().(*types.Class); isObject {
			return f.field(f.behind(f.reference(n.Base, next), n), n.Field)
		}
		return f.field(f.walk(n.Base, how, next), n.Field)
	case *ast.Element:
		return f.element(n, how, next)
	case *ast.Deref:
		pointer := f.reference(n.Pointer, next)
		f.checkNil(pointer, n)
		return rawMemory(f.shapes.of(n.Type()), pointer.scalar())
	}
	if base := placeBase(node); base != nil {
		if how == writing {
			return f.recast(f.walk(base, how, next), f.shapes.of(node.Type()))
		}
		return f.placeOf(f.retype(f.load(f.walk(base, how, next)), f.shapes.of(node.Type())))
	}
	*next++
	p := f.placeOf(f.operands[*next-1])
	_, isConstant := node.(*ast.Constant)
	p.readOnly = isConstant && p.kind == inMemory && f.b.Insts[p.address].Op == ir.Addr
	return p
}

// reference reads the pointer that a designator goes through.
func (f *function) reference(node ast.Value, next *int) value {
	return f.load(f.walk(node, reading, next))
}

// behind returns the memory of an object.
func (f *function) behind(object value, at ast.Node) place {
	f.checkNil(object, at)
	return within(object)
}

func within(container value) place {
	return place{kind: inMemory, address: container.scalar(), life: shared, container: container}
}

func (f *function) element(n *ast.Element, how access, next *int) place {
	elem := f.shapes.of(n.Type())
	index := func() ir.Value {
		*next++
		return f.operands[*next-1].scalar()
	}
	switch t := n.Base.Type().(type) {
	case *types.Array:
		array, i := f.walk(n.Base, how, next), index()
		if low, high := f.bounds(n.Index); low < t.Low || high > t.High {
			f.checkIndex(i, t.Low, f.b.Int(t.Len()), n)
		}
		if _, known := f.b.IntConst(i); known || t.Low < -1<<20 || t.Low > 1<<20 {
			return f.indexed(array, elem, f.b.Binary(ir.Sub, i, f.b.Int(t.Low)))
		}
		return f.displaced(f.indexed(array, elem, i), -t.Low*elem.size)
	case *types.OpenArray:
		array, i := f.reference(n.Base, next), index()
		if f.checks(n) {
			f.checkIndex(i, 0, f.b.Offset(array.parts[1], 1), n)
		}
		return f.elementAt(elem, array.scalar(), i)
	case *types.Pointer:
		text := f.reference(n.Base, next)
		f.checkNil(text, n)
		return f.indexed(rawMemory(nil, text.scalar()), elem, index())
	}
	how = how && n.Base.Type() == types.String
	holder := f.walk(n.Base, how, next)
	block, i := f.load(holder), index()
	if f.checks(n) {
		f.checkIndex(i, 0, f.b.Length(block.scalar()), n)
	}
	if how == writing && holder.kind != inValues && !holder.readOnly {
		if ast.Value(n) == f.addressOnly {
			f.provided(block.scalar(), func() { f.unshare(holder, block) })
		} else {
			f.unshare(holder, block)
		}
		block = f.load(holder)
	}
	return f.indexed(within(block), elem, i)
}

// VisitVariable and the next three read places.
func (f *function) VisitVariable(n *ast.Variable) value { return f.load(f.variable(n.Var)) }

func (f *function) VisitFieldOf(n *ast.FieldOf) value { return f.load(f.place(n, reading)) }

func (f *function) VisitElement(n *ast.Element) value { return f.load(f.place(n, reading)) }

func (f *function) VisitDeref(n *ast.Deref) value { return f.load(f.place(n, reading)) }

func (f *function) VisitAddressOf(n *ast.AddressOf) value {
	d := f.prepare(n.Place)
	f.addressOnly = n.Place
	p := f.locate(d, writing)
	f.addressOnly = nil
	if p.kind != inMemory {
		return f.word(f.spill(f.loadStored(p)))
	}
	return f.word(f.b.Offset(p.address, int64(p.offset)))
}

func (f *function) VisitAssign(n *ast.Assign) value {
	if !f.appendInPlace(n) {
		target := f.prepare(n.Target)
		f.assignTo(target, f.value(n.Source))
	}
	return f.nothing()
}

func (f *function) assignTo(target designator, v value) {
	f.update(target, func(p place) { f.assign(p, v) })
}

// update locates a designator and lets change write to it.
func (f *function) update(target designator, change func(place)) {
	pending := len(f.writeBacks)
	change(f.locate(target, writing))
	f.commit(pending)
}
