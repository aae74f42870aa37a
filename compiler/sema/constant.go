package sema

import (
	"cmp"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (x *context) constant(span source.Span, t types.Type, value types.Constant) *ast.Constant {
	return x.arena.NewConstant(span, t, value, false)
}

func (x *context) untypedInt(span source.Span, n int64) *ast.Constant {
	return x.arena.NewConstant(span, types.Int64, types.IntConst(n), true)
}

func (x *context) boolean(span source.Span, truth bool) *ast.Constant {
	if truth {
		return x.constant(span, types.Boolean, types.IntConst(1))
	}
	return x.constant(span, types.Boolean, types.IntConst(0))
}

func (x *context) namedConstant(span source.Span, c *types.Const) ast.Value {
	if r, ok := c.Value.(types.RoutineConst); ok {
		return x.arena.NewRoutineValue(span, c.Type, r.Routine, nil, false)
	}
	return x.arena.NewConstant(span, c.Type, c.Value, c.Untyped)
}

func isConstant(v ast.Value) bool {
	_, ok := v.(*ast.Constant)
	return ok
}

func isLiteral(v ast.Value) bool {
	constant, ok := v.(*ast.Constant)
	return ok && constant.Untyped
}

func ordinalOf(c *ast.Constant) int64 {
	n, _ := c.Value.(types.IntConst)
	return int64(n)
}

// isHuge reports whether c is a UInt64 that no Int64 holds.
func isHuge(c *ast.Constant) bool { return ordinalOf(c) < 0 && types.Storage(c.Type()) == types.UInt64 }

func compareOrdinals(a, b *ast.Constant) int {
	switch {
	case isHuge(a) == isHuge(b):
		return cmp.Compare(ordinalOf(a), ordinalOf(b))
	case isHuge(a):
		return 1
	}
	return -1
}

// fitsType reports whether an ordinal constant is among the values of an ordinal type.
func fitsType(c *ast.Constant, t types.Type) bool {
	low, high := types.Bounds(t)
	n := ordinalOf(c)
	if types.Storage(t) == types.UInt64 {
		return (n >= 0 || isHuge(c)) && uint64(n) >= uint64(low) && uint64(n) <= uint64(high)
	}
	return !isHuge(c) && n >= low && n <= high
}

// constantOf requires that a value be known at compile time.
func (x *context) constantOf(v ast.Value) *ast.Constant {
	switch v := v.(type) {
	case *ast.Constant:
		return v
	case *ast.VariantValue:
		value := &types.AggregateConst{Alternative: v.Alternative}
		for _, arg := range v.Args {
			value.Items = append(value.Items, x.constantOf(arg).Value)
		}
		return x.constant(v.Span(), v.Type(), value)
	case *ast.RoutineValue:
		if v.Receiver == nil && v.Routine.Outer == nil && isAddress(v.Type()) {
			return x.constant(v.Span(), v.Type(), types.RoutineConst{Routine: v.Routine})
		}
	}
	if part := x.constantPart(v); part != nil {
		return part
	}
	x.errorf(v.Span(), "expected a constant, but this is only known when the program runs")
	return x.invalid(v.Span())
}

// constantPart evaluates an element or field of a constant, or returns nil.
func (x *context) constantPart(v ast.Value) *ast.Constant {
	switch v := v.(type) {
	case *ast.Constant:
		return v
	case *ast.Convert:
		if operand := x.constantPart(v.Operand); operand != nil {
			if _, isText := constantText(operand); isText && v.Type() == types.PChar {
				return x.constant(v.Span(), types.PChar, operand.Value)
			}
			result, _ := x.applyConversion(operand, v.Kind, v.Type()).(*ast.Constant)
			return result
		}
	case *ast.FieldOf:
		if record, ok := v.Base.Type().(*types.Record); ok {
			return x.itemOf(v, x.constantPart(v.Base), int64(slices.Index(record.Layout().Fields, v.Field)))
		}
	case *ast.Element:
		if index := x.constantPart(v.Index); index != nil {
			if array, ok := v.Base.Type().(*types.Array); ok {
				return x.itemOf(v, x.constantPart(v.Base), ordinalOf(index)-array.Low)
			}
			return x.itemOf(v, x.constantPart(v.Base), ordinalOf(index))
		}
	}
	return nil
}

func (x *context) itemOf(v ast.Value, whole *ast.Constant, i int64) *ast.Constant {
	if whole == nil || i < 0 {
		return nil
	}
	var bytes string
	switch value := whole.Value.(type) {
	case types.StringConst:
		bytes = string(value)
	case *types.AggregateConst:
		if bytes = value.Bytes; i < int64(len(value.Items)) {
			return x.constant(v.Span(), v.Type(), cmp.Or(value.Items[i], zeroOf(v.Type())))
		}
	}
	if i < int64(len(bytes)) {
		return x.constant(v.Span(), v.Type(), types.IntConst(bytes[i]))
	}
	return nil
}

func zeroOf(t types.Type) types.Constant {
	switch {
	case isOrdinal(t):
		return types.IntConst(0)
	case isFloat(t):
		return types.FloatConst(0)
	case t == types.String:
		return types.StringConst("")
	case is[*types.Set](t):
		return types.SetConst{}
	}
	return types.ZeroConst{}
}

func (x *context) ordinalConstant(v ast.Value) *ast.Constant {
	return x.constantOf(x.ordinal(operand{value: v}))
}

// constantType resolves the type of a typed constant, where 'array of T' is as long as its value.
func (x *context) constantType(n ast.TypeExpr, value ast.Expr) types.Type {
	array, ok := n.(*ast.ArrayType)
	if !ok || len(array.Indexes) > 0 || array.Elem == nil {
		return x.typeOf(n)
	}
	items, _ := listItems(value)
	length := len(items)
	if bytes, ok := value.(*ast.BytesLit); ok {
		length = len(bytes.Value)
	}
	elem := x.typeOf(array.Elem)
	if elem == types.Invalid {
		return elem
	}
	return &types.Array{Elem: elem, High: int64(length) - 1, Index: types.Int64}
}

func listItems(n ast.Expr) ([]ast.Expr, bool) {
	switch n := n.(type) {
	case *ast.ParenExpr:
		return n.Items, true
	case *ast.BracketExpr:
		return n.Items, true
	}
	return nil, false
}

// initialValue evaluates the value of a typed constant, a variable or a default.
func (x *context) initialValue(n ast.Expr, t types.Type) *ast.Constant {
	items, isList := listItems(n)
	switch t := t.(type) {
	case *types.Array:
		if bytes, ok := n.(*ast.BytesLit); ok {
			return x.embeddedArray(bytes, t)
		}
		if isList {
			return x.arrayConstant(n.Span(), items, t)
		}
	case *types.Record:
		if record, ok := n.(*ast.RecordLit); ok {
			return x.recordConstant(record, t)
		}
	case *types.DynArray:
		if isList && len(items) > 0 {
			x.errorf(n.Span(), "a dynamic array cannot start with elements; assign them in a statement, or write 'const Name: array of T = (...)'")
			return x.invalid(n.Span())
		}
	}
	if t == types.Invalid {
		return x.invalid(n.Span())
	}
	return x.constantOf(x.valueAs(x.expr(n), t))
}

func (x *context) checkLength(span source.Span, length int, t *types.Array) bool {
	if int64(length) != t.Len() {
		x.errorf(span, "this array has %s, but there are %d here", plural(int(t.Len()), "element"), length)
	}
	return int64(length) == t.Len()
}

func (x *context) arrayConstant(span source.Span, items []ast.Expr, t *types.Array) *ast.Constant {
	if !x.checkLength(span, len(items), t) {
		return x.constant(span, t, types.ZeroConst{})
	}
	value := &types.AggregateConst{Items: make([]types.Constant, len(items))}
	for i, item := range items {
		value.Items[i] = x.initialValue(item, t.Elem).Value
	}
	return x.constant(span, t, value)
}

func (x *context) embeddedArray(n *ast.BytesLit, t *types.Array) *ast.Constant {
	if !isInteger(t.Elem) {
		x.errorf(n.Span(), "an embedded file is a list of bytes, so it cannot fill an array of %s", t.Elem)
		return x.invalid(n.Span())
	}
	x.checkLength(n.Span(), len(n.Value), t)
	if types.SizeOf(t.Elem) == 1 {
		return x.constant(n.Span(), t, &types.AggregateConst{Bytes: n.Value})
	}
	items := make([]types.Constant, len(n.Value))
	for i := range items {
		items[i] = types.IntConst(n.Value[i])
	}
	return x.constant(n.Span(), t, &types.AggregateConst{Items: items})
}

func (x *context) recordConstant(n *ast.RecordLit, t *types.Record) *ast.Constant {
	fields := t.Layout().Fields
	value := &types.AggregateConst{Items: make([]types.Constant, len(fields))}
	for _, given := range n.Fields {
		i := slices.IndexFunc(fields, func(f *types.Field) bool { return f.Name.Key() == given.Name.Name.Key() })
		switch {
		case i < 0:
			x.errorf(given.Name.Span(), "%s has no field '%s'", t, given.Name.Name)
		case value.Items[i] != nil:
			x.errorf(given.Name.Span(), "'%s' is given twice", given.Name.Name)
		default:
			x.noteObject(given.Name, &fields[i].Object, fields[i].Type)
			value.Items[i] = x.initialValue(given.Value, fields[i].Type).Value
		}
	}
	return x.constant(n.Span(), t, value)
}
