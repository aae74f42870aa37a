package lower

import (
	"math"
	"slices"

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
		if n, isList := node.(*ast.ArrayValue); isList {
			return f.lineUp(t.Elem, n.Items, risk), f.b.Int(int64(len(n.Items)))
		}
		v := f.value(node)
		return v.scalar(), f.b.Offset(v.parts[1], 1)
	}
	block := f.hold(f.value(node), risk).scalar()
	return block, f.b.Length(block)
}

// lineUp evaluates values of one type, and returns the address of a list of them. It stays valid to
// the end of the scope, whatever happens to variables whose lifetime is at risk.
func (f *function) lineUp(t types.Type, nodes []ast.Value, risk lifetime) ir.Value {
	elem := f.shapes.of(t)
	listType := func() *types.Array { return &types.Array{Elem: t, High: int64(len(nodes) - 1)} }
	if table := constantItems(nodes); table != nil {
		return f.b.Addr(f.table(listType(), table))
	}
	if len(nodes) > maxHeld && elem.isManaged() {
		return f.filled(f.adopt(f.zero(f.shapes.of(listType()))), elem, nodes).scalar()
	}
	first, last := f.tempSlot(elem, len(nodes)), f.lastEffect(nodes)
	for i, node := range nodes {
		item := f.held(node, min(risk, riskIf(i < last)))
		f.store(f.elementAt(elem, first, f.b.Int(int64(i))), item)
	}
	return first
}

// held evaluates a node, and holds it if it is at risk. Open arrays and TVarRecs own nothing, so for
// them that means holding what they refer to.
func (f *function) held(node ast.Value, risk lifetime) value {
	if n, isBoxed := node.(*ast.Boxed); isBoxed {
		return f.boxedValue(n, risk)
	}
	if _, isOpen := node.Type().(*types.OpenArray); isOpen {
		switch n := node.(type) {
		case *ast.Convert:
			return f.openArray(n.Operand, risk)
		case *ast.ArrayValue:
			return f.openArray(n, risk)
		}
	}
	return f.hold(f.value(node), risk)
}

func (f *function) openArray(node ast.Value, risk lifetime) value {
	first, count := f.elements(node, risk)
	return valueOf(f.shapes.pair, first, f.b.Offset(count, -1))
}

// filled gives a new, zeroed array its elements.
func (f *function) filled(array value, elem *shape, nodes []ast.Value) value {
	for i, node := range nodes {
		scope := f.enter()
		f.initialise(f.elementAt(elem, array.scalar(), f.b.Int(int64(i))), f.value(node))
		f.leave(scope)
	}
	return array
}

// constantItems returns a list of several constants as one, and otherwise nil.
func constantItems(items []ast.Value) *types.AggregateConst {
	isVariable := func(item ast.Value) bool { _, ok := item.(*ast.Constant); return !ok }
	if len(items) < 2 || slices.ContainsFunc(items, isVariable) {
		return nil
	}
	table := &types.AggregateConst{}
	for _, item := range items {
		table.Items = append(table.Items, item.(*ast.Constant).Value)
	}
	return table
}

func (f *function) VisitArrayValue(n *ast.ArrayValue) value {
	s, elem, count := f.shapes.of(n.Type()), f.shapes.of(types.Elem(n.Type())), f.b.Int(int64(len(n.Items)))
	var array value
	switch n.Type().(type) {
	case *types.OpenArray:
		return f.openArray(n, lent)
	case *types.Array:
		array = f.adopt(f.zero(s))
	default:
		if len(n.Items) == 0 {
			return f.zero(s)
		}
		array = f.adopt(valueOf(s, f.hook(newArray, count, f.b.Int(elem.size))))
	}
	if !elem.isManaged() && constantItems(n.Items) != nil {
		f.b.Move(array.scalar(), f.lineUp(types.Elem(n.Type()), n.Items, lent), int64(len(n.Items))*elem.size, ir.AliasAny)
		return array
	}
	return f.filled(array, elem, n.Items)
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
		first, count = f.lineUp(types.Elem(n.Type()), n.Items, lent), f.b.Int(int64(len(n.Items)))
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

func (f *function) VisitBoxed(n *ast.Boxed) value { return f.boxedValue(n, lent) }

func (f *function) boxedValue(n *ast.Boxed, risk lifetime) value {
	v := f.hold(f.value(n.Operand), risk)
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
