package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// brackets is [...], which is a set or an array as its target decides.
type brackets struct {
	at
	items []bracketItem
}

type bracketItem struct {
	low, high operand
	isRange   bool
}

func (x *context) VisitBracketExpr(n *ast.BracketExpr) operand {
	b := &brackets{at{n.Span()}, make([]bracketItem, len(n.Items))}
	for i, item := range n.Items {
		b.items[i] = x.bracketItem(item)
	}
	return operand{entity: b}
}

func (x *context) bracketItem(n ast.Expr) bracketItem {
	if r, ok := n.(*ast.RangeExpr); ok {
		return bracketItem{x.settled(x.expr(r.Low)), x.settled(x.expr(r.High)), true}
	}
	return bracketItem{low: x.settled(x.expr(n))}
}

// settled reads an operand now unless it needs a target, so that it can be looked at many times.
func (x *context) settled(o operand) operand {
	if _, waits := o.entity.(pending); waits {
		return o
	}
	return operand{value: x.value(o)}
}

func (b *brackets) describe() string { return "a list in brackets" }

func isEmptyBrackets(p pending) bool {
	b, ok := p.(*brackets)
	return ok && len(b.items) == 0
}

func (b *brackets) hasRange() bool {
	return slices.ContainsFunc(b.items, func(item bracketItem) bool { return item.isRange })
}

func (x *context) isVarRec(t types.Type) bool {
	return is[*types.Record](t) && t == x.systemType("TVarRec")
}

func (b *brackets) fit(x *context, t types.Type) fit {
	if set, ok := t.(*types.Set); ok {
		return fitIf(!slices.ContainsFunc(b.items, func(item bracketItem) bool { return !x.suitsSet(item.low, set.Base) }))
	}
	elem := types.Elem(t)
	if array, ok := t.(*types.Array); elem == nil || b.hasRange() || ok && array.Len() != int64(len(b.items)) {
		return fit{}
	}
	if x.isVarRec(elem) {
		return fitAt(costToFloat * 2)
	}
	total := exactFit
	for _, item := range b.items {
		f := x.fitOf(item.low, elem)
		total = fit{min(total.score, f.score), max(total.cost, f.cost)}
	}
	if !is[*types.OpenArray](t) {
		total.cost++ // an open array needs no allocation
	}
	return total
}

func (x *context) suitsSet(o operand, base types.Type) bool {
	if o.entity != nil {
		return x.fitOf(o, base).ok()
	}
	t := x.byteOf(o.value).Type()
	return t == types.Invalid || isOrdinal(t) && sameFamily(t, base)
}

func (b *brackets) finish(x *context, t types.Type) ast.Value {
	if set, ok := t.(*types.Set); ok {
		return b.set(x, set)
	}
	elem := types.Elem(t)
	if elem == nil {
		if t != types.Invalid {
			x.errorf(b.span, "expected %s, but brackets make a set or an array", t)
		}
		return x.invalid(b.span)
	}
	if b.hasRange() {
		return x.fail(b.span, "a range can only stand in a set, but this must be %s", t)
	}
	if array, ok := t.(*types.Array); ok && !x.checkLength(b.span, len(b.items), array) {
		return x.invalid(b.span)
	}
	if len(b.items) == 0 && is[*types.DynArray](t) {
		return x.constant(b.span, t, types.ZeroConst{})
	}
	items, boxes := make([]ast.Value, len(b.items)), x.isVarRec(elem)
	for i, item := range b.items {
		if boxes {
			items[i] = x.box(x.value(item.low), elem)
		} else {
			items[i] = x.valueAs(item.low, elem)
		}
	}
	return x.arena.NewArrayValue(b.span, t, items)
}

func (x *context) box(v ast.Value, varRec types.Type) ast.Value {
	switch t := v.Type(); {
	case t == varRec || isInvalid(v):
		return v
	case isFloat(t):
		v = x.convert(v, types.Double)
	case isObject(t):
		v = x.objectOf(v)
	case isAddress(t) || t == types.Nil:
		v = x.convert(v, types.RawPointer)
	case !isOrdinal(t) && t != types.String:
		return x.fail(v.Span(), "an 'array of const' cannot hold %s", t)
	}
	return x.arena.NewBoxed(v.Span(), varRec, v, isInteger(v.Type()) && isNarrow(v))
}

// rangeOf checks one value or range that is compared with values of type t, and leaves it unconverted.
func (x *context) rangeOf(item bracketItem, t types.Type) *ast.ValueRange {
	bound := func(o operand) ast.Value {
		v := x.valueFor(o, t)
		if !isOrdinal(t) {
			return x.convert(v, t)
		}
		if v = x.byteOf(v); isWhole(v.Type()) && isWhole(t) && (isInteger(t) || isInteger(v.Type()) || sameFamily(t, v.Type())) {
			return v
		}
		if isWhole(v.Type()) && isWhole(t) {
			return x.fail(v.Span(), "expected %s, but this is %s", t, v.Type())
		}
		return x.convert(v, types.Underlying(t))
	}
	low := bound(item.low)
	if !item.isRange {
		return x.arena.NewValueRange(low.Span(), low, nil)
	}
	high := bound(item.high)
	span := source.Span{Start: low.Span().Start, End: high.Span().End}
	first, firstKnown := low.(*ast.Constant)
	last, lastKnown := high.(*ast.Constant)
	switch {
	case isInvalid(low) || isInvalid(high):
	case !isOrdinal(t):
		x.errorf(span, "a range needs ordinal bounds, not %s", t)
	case firstKnown && lastKnown && compareOrdinals(first, last) > 0:
		x.errorf(span, "this range is empty: its first bound is greater than its last")
	}
	return x.arena.NewValueRange(span, low, high)
}

// constantBounds returns the ends of a range, if both are constant.
func constantBounds(r *ast.ValueRange) (low, high *ast.Constant, ok bool) {
	low, ok = r.Low.(*ast.Constant)
	if !ok || r.High == nil {
		return low, low, ok && !isInvalid(low)
	}
	high, ok = r.High.(*ast.Constant)
	return low, high, ok && !isInvalid(low) && !isInvalid(high)
}

func (b *brackets) set(x *context, t *types.Set) ast.Value {
	ranges := make([]*ast.ValueRange, len(b.items))
	var members types.SetConst
	known := true
	for i, item := range b.items {
		ranges[i] = x.rangeOf(item, t.Base)
		low, high, ok := constantBounds(ranges[i])
		switch {
		case isInvalid(ranges[i].Low):
		case !ok:
			known = false
		case ordinalOf(low) < 0 || ordinalOf(high) < 0 || ordinalOf(high) > t.High:
			x.errorf(ranges[i].Span(), "this is outside %s, whose members go from 0 to %d", t, t.High)
		default:
			for n := ordinalOf(low); n <= ordinalOf(high); n++ {
				members[n/64] |= 1 << (n % 64)
			}
		}
	}
	if known {
		return x.constant(b.span, t, members)
	}
	return x.arena.NewSetValue(b.span, t, ranges)
}

// natural makes a set of small ordinals, as Delphi does, and a dynamic array of anything else.
func (b *brackets) natural(x *context) ast.Value { return b.untargeted(x, false) }

// collection reads what a loop goes through, or a variable starts with. There, brackets are an array
// and keep their order, unless they hold a range or members of an enumeration.
func (x *context) collection(o operand) ast.Value {
	if b, ok := o.entity.(*brackets); ok {
		return b.untargeted(x, true)
	}
	return x.value(o)
}

func (b *brackets) untargeted(x *context, prefersArray bool) ast.Value {
	var elem types.Type
	small := true
	for _, item := range b.items {
		v := x.trial().value(item.low)
		if isInvalid(v) {
			continue
		}
		constant, known := x.byteOf(v).(*ast.Constant)
		small = small && known && isInteger(constant.Type()) && fitsType(constant, types.Byte)
		elem = x.wider(elem, v.Type())
	}
	switch {
	case len(b.items) == 0:
		return b.set(x, &types.Set{Base: types.Byte, High: 255})
	case elem == nil:
		return x.value(b.items[0].low)
	case elem == types.Nil:
		return x.fail(b.span, "there is no target here to give these elements a type")
	case prefersArray && !b.hasRange() && !is[*types.Enum](types.Underlying(elem)):
	case !isInteger(elem) && fitsSet(types.Underlying(elem)):
		return b.finish(x, x.setOf(b.span, types.Underlying(elem)))
	case small && elem != types.String || b.hasRange():
		return b.finish(x, x.setOf(b.span, types.Byte))
	}
	return b.finish(x, types.DynArrayOf(elem))
}

// bracketOperation is [...] + [...] and the like, which waits for a target as its operands do.
type bracketOperation struct {
	at
	op          ast.BinaryOp
	left, right operand
}

func isBracketed(o operand) bool {
	switch o.entity.(type) {
	case *brackets, *bracketOperation:
		return true
	}
	return false
}

func (b *bracketOperation) describe() string { return "a list in brackets" }

func (b *bracketOperation) fit(x *context, t types.Type) fit {
	return fitIf(!is[*types.Array](t) && x.fitOf(b.left, t).ok() && x.fitOf(b.right, t).ok())
}

func (b *bracketOperation) finish(x *context, t types.Type) ast.Value {
	if open, ok := t.(*types.OpenArray); ok {
		t = types.DynArrayOf(open.Elem)
	}
	return x.binary(b.span, b.op, x.valueFor(b.left, t), x.valueFor(b.right, t))
}

func (b *bracketOperation) natural(x *context) ast.Value {
	l, r := x.pair(b.left, b.right)
	return x.binary(b.span, b.op, l, r)
}

func (x *context) membership(span source.Span, item, collection operand) ast.Value {
	list, ok := collection.entity.(*brackets)
	if !ok {
		set := x.valueOf(collection, is[*types.Set], "a set after 'in'")
		t, ok := set.Type().(*types.Set)
		if !ok {
			return x.discard(span, item)
		}
		member := x.rangeOf(bracketItem{low: item}, t.Base).Low
		if isInvalid(member) {
			return member
		}
		return x.operation(span, ast.OpIn, types.Boolean, member, set)
	}
	if len(list.items) > 0 && list.items[0].low.entity == nil {
		item = operand{value: x.valueNear(item, list.items[0].low.value.Type())}
	}
	v := x.value(item)
	if list.hasRange() {
		v = x.byteOf(v)
	}
	v = x.valueOf(operand{value: v}, isSelectable, "an ordinal or a string before 'in'")
	if isInvalid(v) {
		return v
	}
	subject, known := v.(*ast.Constant)
	ranges, isMember := make([]*ast.ValueRange, len(list.items)), false
	for i, item := range list.items {
		ranges[i] = x.rangeOf(item, v.Type())
		low, high, ok := constantBounds(ranges[i])
		known = known && ok && isOrdinal(v.Type())
		isMember = isMember || known && compareOrdinals(low, subject) <= 0 && compareOrdinals(subject, high) <= 0
	}
	if known {
		return x.boolean(span, isMember)
	}
	return x.arena.NewMembership(span, types.Boolean, v, ranges)
}

func isSelectable(t types.Type) bool { return isOrdinal(t) || t == types.String }
