package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// operand is what an expression turned out to be: a value, or an entity that is not one yet.
type operand struct {
	value  ast.Value
	entity entity
}

// entity is a type, a unit, a routine's name, a property, or something that needs a target.
type entity interface {
	Span() source.Span
	describe() string
}

// pending is an entity that becomes a value once it is known what type is wanted.
type pending interface {
	entity
	// fit says how well it would suit a type, and reports nothing.
	fit(x *context, t types.Type) fit
	// finish makes a value, of the given type if it can.
	finish(x *context, t types.Type) ast.Value
	// natural makes a value where no type is wanted.
	natural(x *context) ast.Value
}

// at gives an entity its span.
type at struct{ span source.Span }

func (a at) Span() source.Span { return a.span }

type typeName struct {
	at
	typ types.Type
}

func (t *typeName) describe() string { return "the type " + t.typ.String() }

func (x *context) typeOperand(span source.Span, t types.Type) operand {
	if t == types.Invalid {
		return operand{value: x.invalid(span)}
	}
	return operand{entity: &typeName{at{span}, t}}
}

func (o operand) span() source.Span {
	if o.entity != nil {
		return o.entity.Span()
	}
	return o.value.Span()
}

func (o operand) isInvalid() bool { return o.entity == nil && isInvalid(o.value) }

func (o operand) describe() string {
	if o.entity != nil {
		return o.entity.describe()
	}
	return o.value.Type().String()
}

func (x *context) failed(span source.Span, format string, args ...any) operand {
	return operand{value: x.fail(span, format, args...)}
}

func (x *context) expr(n ast.Expr) operand { return ast.VisitExpr[operand](x, n) }

func (x *context) operands(exprs []ast.Expr) []operand {
	operands := make([]operand, len(exprs))
	for i, n := range exprs {
		operands[i] = x.expr(n)
	}
	return operands
}

// value reads an operand, with no wish as to its type.
func (x *context) value(o operand) ast.Value {
	if o.entity != nil {
		return x.entityValue(o.entity)
	}
	switch v := o.value.(type) {
	case *ast.Element:
		if isText(v.Base.Type()) {
			return x.arena.NewConvert(v.Span(), types.Int32, ast.ConvertOrdinal, v)
		}
	case *ast.Call, *ast.Builtin, *ast.Assign:
		if v.Type() == types.Void {
			return x.fail(v.Span(), "this is a procedure, which gives no value")
		}
	}
	return o.value
}

func isText(t types.Type) bool { return t == types.String || t == types.PChar }

func (x *context) entityValue(e entity) ast.Value {
	switch e := e.(type) {
	case pending:
		return e.natural(x)
	case *propertyUse:
		return x.readProperty(e)
	case *typeName:
		if class, ok := e.typ.(*types.Class); ok {
			return x.classConstant(e.span, class)
		}
	case *routineName:
		if e.class != nil && e.id.Name.Key() == createName.Key() {
			return x.callRoutine(e.span, e, nil)
		}
		return x.missingParentheses(e)
	case *builtinName:
		if e.builtin.bare {
			return x.callBuiltin(e.span, e, nil)
		}
		return x.missingParentheses(e)
	}
	return x.fail(e.Span(), "expected a value, but this is %s", e.describe())
}

func (x *context) missingParentheses(e entity) ast.Value {
	name := ""
	switch e := e.(type) {
	case *routineName:
		name = e.id.Name.String()
	case *builtinName:
		name = e.name.String()
	}
	return x.fail(e.Span(), "a call needs parentheses: write %s()", name)
}

func (x *context) classConstant(span source.Span, class *types.Class) ast.Value {
	x.needTable(class)
	return x.constant(span, &types.Metaclass{Class: class}, types.ClassConst{Class: class})
}

// valueFor reads an operand, letting the wanted type complete it, but does not convert it.
func (x *context) valueFor(o operand, t types.Type) ast.Value {
	switch e := o.entity.(type) {
	case pending:
		return e.finish(x, t)
	case *routineName:
		if is[*types.Proc](t) && e.class == nil {
			return x.fail(e.span, "write @%s for the routine itself, or %s() to call it", e.id.Name, e.id.Name)
		}
	}
	return x.value(o)
}

// valueAs reads an operand as a value of a type.
func (x *context) valueAs(o operand, t types.Type) ast.Value { return x.convert(x.valueFor(o, t), t) }

// pair reads two operands, letting either complete the other.
func (x *context) pair(left, right operand) (ast.Value, ast.Value) {
	first, leftWaits := left.entity.(pending)
	if _, rightWaits := right.entity.(pending); leftWaits && (!rightWaits || isEmptyBrackets(first)) {
		r := x.value(right)
		return x.valueNear(left, r.Type()), r
	}
	l := x.value(left)
	return l, x.valueNear(right, l.Type())
}

// valueNear is valueFor where the type is only a hint.
func (x *context) valueNear(o operand, t types.Type) ast.Value {
	if p, ok := o.entity.(pending); ok && (t == types.Invalid || p.fit(x, t).ok()) {
		return p.finish(x, t)
	}
	return x.value(o)
}

// valueOf reads an operand whose type must pass a test.
func (x *context) valueOf(o operand, accepts func(types.Type) bool, wanted string) ast.Value {
	v := x.value(o)
	if !isInvalid(v) && !accepts(v.Type()) {
		return x.fail(v.Span(), "expected %s, but this is %s", wanted, v.Type())
	}
	return v
}

func (x *context) integer(o operand) ast.Value { return x.valueOf(o, isWhole, "an integer") }

func (x *context) condition(n ast.Expr) ast.Value {
	v := x.value(x.expr(n))
	if t := v.Type(); !isBoolean(t) && t != types.Invalid {
		hint := ""
		if isNumber(t) {
			hint = "; compare it, as in 'N <> 0'"
		} else if isNillable(t) && t != types.String {
			hint = "; write 'X <> nil' or 'Assigned(X)'"
		}
		return x.fail(n.Span(), "a condition must be Boolean, but this is %s%s", t, hint)
	}
	return v
}

// discard checks operands whose use has already failed.
func (x *context) discard(span source.Span, operands ...operand) ast.Value {
	for _, o := range operands {
		switch p := o.entity.(type) {
		case *lambda, *genericCall:
			p.(pending).finish(x, types.Invalid)
		case pending:
			p.finish(x.trial(), types.Invalid)
		}
	}
	return x.invalid(span)
}
