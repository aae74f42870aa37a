package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// container returns the value that v is stored inside, or nil if v is a whole variable, lies behind
// a reference or is no place at all. A string counts as holding its bytes, as writing one may replace it.
func container(v ast.Value) ast.Value {
	switch v := v.(type) {
	case *ast.FieldOf:
		if is[*types.Record](v.Base.Type()) {
			return v.Base
		}
	case *ast.Element:
		if t := v.Base.Type(); t != types.PChar && !is[*types.DynArray](t) {
			return v.Base
		}
	case *ast.Convert:
		if isCastPlace(v) {
			return v.Operand
		}
	}
	return nil
}

func isCastPlace(v *ast.Convert) bool {
	return v.Kind == ast.ConvertRetype || v.Kind == ast.ConvertOrdinal && types.SizeOf(v.Type()) == types.SizeOf(v.Operand.Type())
}

// root returns the outermost value that holds v.
func root(v ast.Value) ast.Value {
	for outer := container(v); outer != nil; outer = container(v) {
		v = outer
	}
	return v
}

// rootVar returns the variable that holds v, or nil.
func rootVar(v ast.Value) *types.Var {
	if variable, ok := root(v).(*ast.Variable); ok {
		return variable.Var
	}
	return nil
}

// whyReadOnly explains why v cannot be assigned, or returns "".
func (x *context) whyReadOnly(v ast.Value) string {
	switch r := root(v).(type) {
	case *ast.Variable:
		name := "'" + r.Var.Name.String() + "'"
		switch {
		case r.Var.Mode == types.ByConst:
			return name + " is a const parameter, which cannot be changed"
		case r.Var.Mode != types.ByVar && is[*types.OpenArray](r.Type()):
			return "the elements of the open array " + name + " can be changed only if it is a var parameter"
		case r == v && is[*types.OpenArray](r.Type()):
			return "an open array cannot be replaced as a whole; assign its elements"
		case r.Var.Kind == types.SelfVar && r.Var.Mode != types.ByVar:
			return "Self cannot be changed"
		case x.controlsLoop(r.Var):
			return name + " is the variable of a for loop, which cannot be changed inside it; use a while loop"
		}
	case *ast.FieldOf, *ast.Element, *ast.Deref:
	case *ast.Constant:
		return "this is a constant, which cannot be changed"
	case *ast.Call:
		if r != v {
			return "this is part of a temporary copy; change a variable, then assign it whole"
		}
		return "the result of a call is not a variable"
	default:
		return "this is not a variable"
	}
	return ""
}

func (x *context) controlsLoop(v *types.Var) bool {
	for fn := x.fn; fn != nil; fn = fn.outer {
		if slices.ContainsFunc(fn.loops, func(l loop) bool { return l.variable == v }) {
			return true
		}
	}
	return false
}

// stored reads an operand as the place that it names, without checking that it can be written.
func (x *context) stored(o operand) ast.Value {
	if p, ok := o.entity.(*propertyUse); ok {
		if !p.isPlainField() {
			return x.fail(p.span, "%s is not a variable; read it into one, and assign it back", p.describe())
		}
		return x.storageOf(p, p.symbol.property.read)
	}
	if o.entity != nil {
		return x.value(o)
	}
	for v := o.value; v != nil; v = container(v) {
		if cast, ok := v.(*ast.Convert); ok && isCastPlace(cast) && isPlace(cast.Operand) {
			cast.Kind = ast.ConvertRetype
		}
	}
	return o.value
}

func isPlace(v ast.Value) bool {
	switch root(v).(type) {
	case *ast.Variable, *ast.FieldOf, *ast.Element, *ast.Deref:
		return true
	}
	return false
}

// place checks that an operand can be assigned, and notes that it is.
func (x *context) place(o operand) ast.Value {
	v := x.stored(o)
	if isInvalid(v) {
		return v
	}
	if why := x.whyReadOnly(v); why != "" {
		return x.fail(v.Span(), "%s", why)
	}
	if holder := rootVar(v); holder != nil {
		holder.Written = true
	}
	return v
}

// placeOf is place for a type that must pass a test.
func (x *context) placeOf(o operand, accepts func(types.Type) bool, wanted string) ast.Value {
	v := x.place(o)
	if !isInvalid(v) && !accepts(v.Type()) {
		return x.fail(v.Span(), "expected a variable that is %s, but this is %s", wanted, v.Type())
	}
	return v
}

// lend notes that the address of v is handed to a routine, which may write there if mutable is set.
func lend(v ast.Value, mutable bool) {
	if holder := rootVar(v); holder != nil {
		holder.ByReference = true
		holder.Written = holder.Written || mutable && holder.Mode != types.ByConst
	}
}

// addressable checks the operand of @.
func (x *context) addressable(o operand) ast.Value {
	v := x.stored(o)
	if constant, ok := root(v).(*ast.Constant); isInvalid(v) || ok && (constant != v || isAggregate(v.Type())) {
		return v
	}
	if !isPlace(v) {
		return x.fail(v.Span(), "only a variable has an address")
	}
	if !x.requireStrong(v) {
		return x.invalid(v.Span())
	}
	if holder := rootVar(v); holder != nil {
		holder.Escapes = true
		holder.Written = holder.Written || holder.Mode != types.ByConst
	}
	return v
}

func isAggregate(t types.Type) bool { return is[*types.Array](t) || is[*types.Record](t) }

// requireStrong refuses to expose a reference that a plain store would corrupt.
func (x *context) requireStrong(v ast.Value) bool {
	ownership := types.Strong
	switch v := v.(type) {
	case *ast.Variable:
		ownership = v.Var.Ownership
	case *ast.FieldOf:
		ownership = v.Field.Ownership
	}
	if ownership != types.Strong {
		x.errorf(v.Span(), "a [Weak] or [Unretained] reference cannot be passed by reference or have its address taken")
	}
	return ownership == types.Strong
}

func (x *context) assign(span source.Span, target, source operand) ast.Value {
	switch e := target.entity.(type) {
	case *propertyUse:
		return x.writeProperty(span, e, source)
	case *routineName:
		x.discard(span, source)
		if e.routines[0].heading.Signature.Result != nil {
			return x.fail(e.span, "a function's value is set through Result: write 'Result := ...'")
		}
		return x.fail(e.span, "%s is not a variable", e.describe())
	}
	if v, ok := target.value.(*ast.Variable); ok && x.fn != nil && x.fn.results != nil && v.Var == x.fn.body.Result {
		*x.fn.results = append(*x.fn.results, source)
		return x.invalid(span)
	}
	place := x.place(target)
	if isStringByte(place) {
		source = operand{value: x.textByte(x.value(source))}
	}
	if isInvalid(place) {
		return x.discard(span, source)
	}
	return x.arena.NewAssign(span, types.Void, place, x.valueAs(source, place.Type()))
}

// textByte accepts a one-byte literal or Chr(N) where a string's element is assigned.
func (x *context) textByte(v ast.Value) ast.Value {
	if call, ok := v.(*ast.Builtin); ok && call.Kind == ast.BuiltinChr {
		return call.Args[0]
	}
	return x.byteOf(v)
}
