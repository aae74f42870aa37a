package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// loop is a loop around the statement being checked.
type loop struct {
	// variable is set for a for loop.
	variable *types.Var
	// oneBased is the S of 'for I := 1 to Length(S)', until that has been warned about.
	oneBased *types.Var
	span     source.Span
}

func (x *context) loopBody(l loop, body func()) {
	x.fn.loops = append(x.fn.loops, l)
	body()
	x.fn.loops = x.fn.loops[:len(x.fn.loops)-1]
}

func (x *context) HandleWhileStmt(n *ast.WhileStmt) {
	n.Test = x.condition(n.Cond)
	x.loopBody(loop{}, func() { x.branch(n.Body) })
}

func (x *context) HandleRepeatStmt(n *ast.RepeatStmt) {
	outer := x.scope
	x.loopBody(loop{}, func() { x.statements(n.Body.Stmts) })
	n.Test = x.condition(n.Cond)
	x.scope = outer
}

func (x *context) HandleBreakStmt(n *ast.BreakStmt) { x.requireLoop(n.Span(), "Break") }

func (x *context) HandleContinueStmt(n *ast.ContinueStmt) { x.requireLoop(n.Span(), "Continue") }

func (x *context) requireLoop(span source.Span, word string) {
	if len(x.fn.loops) == 0 {
		x.errorf(span, "%s can only stand inside a loop", word)
	}
}

// loopVariable finds or declares a for loop's variable; infer gives the type of one that has none.
func (x *context) loopVariable(n *ast.LoopVariable, infer func() types.Type) *types.Var {
	if n.Declares {
		var t types.Type
		if n.Type != nil {
			t = x.typeOf(n.Type)
		} else {
			t = infer()
		}
		x.enter()
		n.Var = x.blockVar(n.Name, t)
		n.Var.Written = true
		return n.Var
	}
	n.Var = &types.Var{Type: types.Invalid}
	switch v := x.place(x.expr(n.Name)).(type) {
	case *ast.Variable:
		n.Var = v.Var
	default:
		if !isInvalid(v) {
			x.errorf(n.Name.Span(), "a for loop needs a variable, not a field; write 'for var %s'", n.Name.Name)
		}
	}
	return n.Var
}

func (x *context) HandleForStmt(n *ast.ForStmt) {
	outer := x.scope
	from, to := x.settled(x.expr(n.From)), x.settled(x.expr(n.To))
	v := x.loopVariable(n.Variable, func() types.Type {
		first, last := x.pair(from, to)
		first, last = x.ordinal(operand{value: first}), x.ordinal(operand{value: last})
		from, to = operand{value: first}, operand{value: last}
		if isLiteral(first) && !isInteger(last.Type()) || types.Storage(last.Type()) == types.UInt64 {
			return types.Underlying(last.Type())
		}
		return types.Underlying(x.wider(first.Type(), last.Type()))
	})
	t := v.Type
	if !isOrdinal(t) && t != types.Invalid {
		x.errorf(n.Variable.Name.Span(), "a for loop counts with an ordinal, but '%s' is %s", v.Name, t)
		t = types.Invalid
	}
	// A bound outside a subrange may only mean that the loop is empty.
	bound := func(o operand) ast.Value { return x.rangeOf(bracketItem{low: o}, t).Low }
	n.First, n.Last = bound(from), bound(to)
	first, firstKnown := n.First.(*ast.Constant)
	if last, lastKnown := n.Last.(*ast.Constant); firstKnown && lastKnown && (compareOrdinals(first, last) > 0) == n.Down {
		x.convert(first, t) // which checks its range
		x.convert(last, t)
	}
	if !isInvalid(n.First) {
		n.First = x.applyConversion(n.First, ast.ConvertOrdinal, t)
	}
	x.loopBody(loop{v, oneBasedString(n), n.Span()}, func() { x.branch(n.Body) })
	x.scope = outer
}

func (x *context) HandleForInStmt(n *ast.ForInStmt) {
	outer := x.scope
	collection := x.collection(x.expr(n.Collection))
	n.Source = collection
	var item ast.Value
	span := n.Collection.Span()
	switch t := collection.Type().(type) {
	case *types.Array, *types.DynArray, *types.OpenArray:
		item = x.arena.NewCurrentItem(span, types.Elem(t))
	case *types.Set:
		item = x.arena.NewCurrentItem(span, t.Base)
	case *types.StringType:
		item = x.arena.NewCurrentItem(span, types.Byte)
	default:
		item = x.enumerate(n, collection)
	}
	v := x.loopVariable(n.Variable, item.Type)
	if collection.Type() == types.String && v.Type != types.Byte && v.Type != types.Invalid {
		item = x.arena.NewCurrentItem(span, types.Int32)
		if !isInteger(v.Type) || types.SizeOf(v.Type) < 4 {
			item = x.fail(n.Variable.Name.Span(), "a loop over a string needs a Byte variable for its bytes, or an Integer for its code points")
		}
	}
	n.Item = x.convert(item, v.Type)
	x.loopBody(loop{variable: v}, func() { x.branch(n.Body) })
	x.scope = outer
}

var (
	getEnumeratorName = source.Intern("GetEnumerator")
	moveNextName      = source.Intern("MoveNext")
	currentName       = source.Intern("Current")
)

// enumerate sets a loop up to use GetEnumerator, and returns the enumerator's Current.
func (x *context) enumerate(n *ast.ForInStmt, collection ast.Value) ast.Value {
	span := n.Collection.Span()
	if s := x.structures[collection.Type()]; s == nil || x.member(s, getEnumeratorName) == nil {
		if isInvalid(collection) {
			return collection
		}
		return x.fail(span, "for..in needs an array, a string, a set or a type with GetEnumerator(), but this is %s", collection.Type())
	}
	defer x.forget(span)()
	member := func(v ast.Value, name source.Name) operand {
		return x.selectMember(span, operand{value: v}, x.arena.NewIdent(span, name))
	}
	if n.Source = x.value(x.call(span, member(collection, getEnumeratorName), nil)); isInvalid(n.Source) {
		return n.Source
	}
	n.Enumerator = &types.Var{
		Object: types.Object{Name: source.Intern("(enumerator)"), Span: span},
		Type:   n.Source.Type(), Kind: types.BlockVar, Routine: x.fn.Routine, Written: true,
	}
	n.MoveNext = x.valueAs(x.call(span, member(x.variable(span, n.Enumerator), moveNextName), nil), types.Boolean)
	if isInvalid(n.MoveNext) {
		return n.MoveNext
	}
	return x.value(member(x.variable(span, n.Enumerator), currentName))
}
