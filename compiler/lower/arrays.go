package lower

import (
	"math"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// elements returns the address and number of the elements of an array or string. They stay where
// they are to the end of the scope, whatever happens to variables whose lifetime is at risk.
func (f *function) elements(node ast.Value, risk lifetime) (first, count ir.Value) {
	switch t := node.Type().(type) {
	case *types.Array:
		p := f.place(node, writing)
		f.keepAlive(p, risk)
		return f.addressOf(p), f.b.Int(t.Len())
	case *types.OpenArray:
		v := f.value(node)
		return v.scalar(), f.b.Offset(v.parts[1], 1)
	}
	block := f.hold(f.value(node), risk).scalar()
	return block, f.b.Length(block)
}

// lineUp puts borrowed values next to each other, and returns the address of the first.
func (f *function) lineUp(elem *shape, items []value) ir.Value {
	first := f.tempSlot(elem, len(items))
	for i, item := range items {
		f.store(f.elementAt(elem, first, f.b.Int(int64(i))), item)
	}
	return first
}

// borrowedItems evaluates the items of an array, and returns the address of a list of them.
func (f *function) borrowedItems(n *ast.ArrayValue) ir.Value {
	elem := types.Elem(n.Type())
	if table := constantItems(n.Items); table != nil {
		return f.b.Addr(f.table(&types.Array{Elem: elem, High: int64(len(n.Items) - 1)}, table))
	}
	s := f.shapes.of(elem)
	first := f.tempSlot(s, len(n.Items))
	for i, item := range n.Items {
		f.store(f.elementAt(s, first, f.b.Int(int64(i))), f.hold(f.value(item), lent))
	}
	return first
}

// constantItems returns a list of several constants as one, and otherwise nil.
func constantItems(items []ast.Value) *types.AggregateConst {
	if len(items) < 2 {
		return nil
	}
	table := &types.AggregateConst{}
	for _, item := range items {
		n, ok := item.(*ast.Constant)
		if !ok {
			return nil
		}
		table.Items = append(table.Items, n.Value)
	}
	return table
}

func (f *function) VisitArrayValue(n *ast.ArrayValue) value {
	s, elem, count := f.shapes.of(n.Type()), f.shapes.of(types.Elem(n.Type())), f.b.Int(int64(len(n.Items)))
	var array value
	switch n.Type().(type) {
	case *types.OpenArray:
		return valueOf(s, f.borrowedItems(n), f.b.Offset(count, -1))
	case *types.Array:
		array = f.adopt(f.zero(s))
	default:
		if len(n.Items) == 0 {
			return f.zero(s)
		}
		array = f.adopt(valueOf(s, f.hook(newArray, count, f.b.Int(elem.size))))
	}
	if !elem.isManaged() && constantItems(n.Items) != nil {
		f.b.Move(array.scalar(), f.borrowedItems(n), int64(len(n.Items))*elem.size, ir.AliasAny)
		return array
	}
	for i, item := range n.Items {
		f.initialise(f.elementAt(elem, array.scalar(), f.b.Int(int64(i))), f.value(item))
	}
	return array
}

// elementHooks returns what the runtime needs to know of an array's elements.
func (f *function) elementHooks(t *types.DynArray) (size, retain, release ir.Value) {
	elem := f.shapes.of(t.Elem())
	return f.b.Int(elem.size), f.runCode(elem, retaining), f.runCode(elem, releasing)
}

func (f *function) joinArrays(n *ast.Binary, t *types.DynArray) value {
	a, b := f.pair(n.Left, n.Right)
	size, retain, _ := f.elementHooks(t)
	return f.adopt(valueOf(a.shape, f.hook(concatArrays, a.scalar(), b.scalar(), size, retain)))
}

// insertion evaluates elements that are to be inserted, and returns a way to insert them.
func (f *function) insertion(t *types.DynArray, source ast.Value) func(array, index ir.Value) {
	var first, count ir.Value
	if n, ok := source.(*ast.ArrayValue); ok {
		first, count = f.borrowedItems(n), f.b.Int(int64(len(n.Items)))
	} else {
		first, count = f.elements(source, lent)
	}
	return func(array, index ir.Value) {
		size, retain, release := f.elementHooks(t)
		f.hook(insertElements, first, count, array, index, size, retain, release)
	}
}

// arrayTail is textTail for a dynamic array.
func (f *function) arrayTail(t *types.DynArray, tail ast.Value) func(address ir.Value) {
	insert := f.insertion(t, tail)
	return func(address ir.Value) { insert(address, f.b.Int(math.MaxInt64)) }
}

// The values of TVarRec.VType.
const (
	vtInteger    = 0
	vtBoolean    = 1
	vtExtended   = 3
	vtPointer    = 5
	vtObject     = 7
	vtInt64      = 16
	vtAnsiString = 20
	vtEnum       = 24
)

func (f *function) VisitBoxed(n *ast.Boxed) value {
	v := f.hold(f.value(n.Operand), lent)
	payload, tag := v.scalar(), f.b.Int(vtPointer)
	switch t := types.Underlying(n.Operand.Type()).(type) {
	case *types.Integer:
		tag = f.b.Int(vtInt64)
		if t.Bytes < 8 || n.Narrows {
			tag = f.b.Select(f.b.Binary(ir.Eq, f.b.Extend(ir.MemI32, payload), payload), f.b.Int(vtInteger), tag)
		}
	case *types.BooleanType:
		tag = f.b.Int(vtBoolean)
	case *types.Enum:
		tag = f.b.Int(vtEnum)
	case *types.Float:
		tag, payload = f.b.Int(vtExtended), f.spill(valueOf(f.shapes.double, f.b.Convert(ir.FloatToFloat, ir.F64, payload)))
	case *types.StringType:
		tag = f.b.Int(vtAnsiString)
	case *types.Class, *types.Interface:
		tag = f.b.Int(vtObject)
	}
	return valueOf(f.shapes.of(n.Type()), tag, payload)
}
