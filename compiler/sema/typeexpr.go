package sema

import (
	"math"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// declaredKey identifies an enumeration or variant, which can be reached through its members too.
type declaredKey struct {
	node     ast.TypeExpr
	instance *instance
}

// typeResolver gives the type that it makes a name, if it has one to give.
type typeResolver struct {
	*context
	naming types.Naming
	decl   *ast.TypeDecl
}

func (x *context) typeOf(n ast.TypeExpr) types.Type {
	if named, ok := n.(*ast.NamedType); ok {
		return x.typeNamed(named.Name)
	}
	return ast.VisitTypeExpr[types.Type](typeResolver{context: x}, n)
}

func (x *context) declaredType(n *ast.TypeDecl, naming types.Naming) types.Type {
	return ast.VisitTypeExpr[types.Type](typeResolver{x, naming, n}, n.Type)
}

func (x *context) typeNamed(n ast.Expr) types.Type { return x.asType(x.typeExpr(n)) }

// typeExpr checks an expression that should name a type, so that variables do not hide types there.
func (x *context) typeExpr(n ast.Expr) operand {
	if id, ok := n.(*ast.Ident); ok {
		if sym := x.lookup(id.Name, isType).symbol; sym != nil {
			return x.symbolOperand(id.Span(), id, sym, true)
		}
	}
	return x.expr(n)
}

func (x *context) asType(o operand) types.Type {
	switch e := o.entity.(type) {
	case *typeName:
		return e.typ
	case *templateName:
		x.errorf(o.span(), "'%s' is generic, and needs type arguments: %s", e.symbol.name, e.usage())
	default:
		if variable, ok := o.value.(*ast.Variable); ok && !o.isInvalid() {
			x.errorf(o.span(), "expected a type, but '%s' is a variable", variable.Var.Name)
		} else if !o.isInvalid() {
			x.errorf(o.span(), "expected a type, but this is %s", o.describe())
		}
	}
	return types.Invalid
}

// lazily defers resolving a type that may refer to the one being made.
func (x *context) lazily(n ast.TypeExpr) func() types.Type {
	x = x.frozen()
	return unlessCircular(x, n.Span(), types.Type(types.Invalid), func() types.Type { return x.typeOf(n) })
}

// unlessCircular guards a deferred part of a type against needing itself, as in ^array[0..SizeOf(P^)] of Byte.
func unlessCircular[T any](x *context, span source.Span, fallback T, resolve func() T) func() T {
	started := false
	return func() T {
		if started {
			x.errorf(span, "this type depends on itself")
			return fallback
		}
		started = true
		return resolve()
	}
}

// validate runs a check later, unless the unit that owns the text has run it already.
func (x *context) validate(check func()) {
	if x.scope.module == x.self || x.scope.instance != nil {
		x.later(check)
	}
}

func (r typeResolver) VisitNamedType(n *ast.NamedType) types.Type { return r.typeNamed(n.Name) }

func (r typeResolver) VisitBadType(*ast.BadType) types.Type { return types.Invalid }

func (r typeResolver) VisitSubrangeType(n *ast.SubrangeType) types.Type {
	low, high := r.pair(r.expr(n.Low), r.expr(n.High))
	first, last := r.ordinalConstant(low), r.ordinalConstant(high)
	if isInvalid(first) || isInvalid(last) {
		return types.Invalid
	}
	t := &types.Subrange{Naming: r.naming, Base: types.Underlying(first.Type()), Low: ordinalOf(first), High: ordinalOf(last)}
	if isInteger(t.Base) && isInteger(last.Type()) {
		t.Base = smallestInteger(t.Low, t.High)
	} else if t.Base != types.Underlying(last.Type()) {
		r.errorf(n.Span(), "the bounds of a range must have one type, not %s and %s", first.Type(), last.Type())
		return types.Invalid
	}
	switch {
	case compareOrdinals(first, last) > 0:
		r.errorf(n.Span(), "this range is empty: its first bound is greater than its last")
		return types.Invalid
	case t.High < 0 && last.Type() == types.UInt64:
		t.Base = types.UInt64
	}
	return t
}

func smallestInteger(low, high int64) *types.Integer {
	candidates := []*types.Integer{types.Byte, types.UInt16, types.UInt32, types.UInt64}
	if low < 0 {
		candidates = []*types.Integer{types.Int16, types.Int32, types.Int64}
	}
	for _, t := range candidates {
		if t.Wrap(low) == low && t.Wrap(high) == high {
			return t
		}
	}
	return types.Int64
}

// nameOr returns the naming, with a link name made from a hint if the type is anonymous.
func (r typeResolver) nameOr(n ast.TypeExpr) types.Naming {
	if r.naming.LinkName != "" {
		return r.naming
	}
	return types.Naming{LinkName: r.scope.prefix + "(" + spell(n) + ")"}
}

func (r typeResolver) VisitEnumType(n *ast.EnumType) types.Type {
	key := declaredKey{n, r.scope.instance}
	if t := r.declared[key]; t != nil {
		return t
	}
	if len(n.Members) == 0 {
		return types.Invalid
	}
	t := &types.Enum{Naming: r.nameOr(n), Low: math.MaxInt64, High: math.MinInt64}
	index := make(map[source.Name]*types.Const, len(n.Members))
	r.declared[key], r.enumIndex[t] = t, index
	next := int64(0)
	for _, member := range n.Members {
		if member.Value != nil {
			next = ordinalOf(r.ordinalConstant(r.value(r.expr(member.Value))))
		}
		if types.Int32.Wrap(next) != next {
			r.errorf(member.Span(), "the ordinal %d does not fit in the 32 bits of an enumeration", next)
			next = 0
		}
		constant := &types.Const{Object: objectFor(member.Name, t), Type: t, Value: types.IntConst(next)}
		if earlier := index[constant.Name.Key()]; earlier != nil {
			r.redeclared(constant.Name, constant.Span, earlier.Span)
		}
		index[constant.Name.Key()] = constant
		r.noteObject(member.Name, &constant.Object, t)
		t.Members = append(t.Members, constant)
		t.Low, t.High = min(t.Low, next), max(t.High, next)
		next++
	}
	return t
}

func objectFor(name *ast.Ident, owner types.Type) types.Object {
	return types.Object{Name: name.Name, Span: name.Span(), Owner: owner}
}

func (r typeResolver) VisitArrayType(n *ast.ArrayType) types.Type {
	if n.Elem == nil {
		r.errorf(n.Span(), "only a parameter can be an 'array of const'")
		return types.Invalid
	}
	if len(n.Indexes) == 0 {
		t := &types.DynArray{Naming: r.naming, Resolve: r.lazily(n.Elem)}
		r.validate(func() { t.Elem() })
		return t
	}
	t := r.typeOf(n.Elem)
	for i := len(n.Indexes) - 1; i >= 0; i-- {
		t = r.arrayOf(n.Indexes[i], t)
	}
	if array, ok := t.(*types.Array); ok {
		array.Naming = r.naming
	}
	return t
}

func (x *context) arrayOf(indexType ast.TypeExpr, elem types.Type) types.Type {
	index := x.typeOf(indexType)
	if index == types.Invalid || elem == types.Invalid {
		return types.Invalid
	}
	if !isOrdinal(index) {
		x.errorf(indexType.Span(), "an array's index must be a range or an ordinal type, not %s", index)
		return types.Invalid
	}
	low, high := types.Bounds(index)
	if length := high - low + 1; length <= 0 || length > types.MaxSize {
		x.tooLarge(indexType.Span())
		return types.Invalid
	}
	t := &types.Array{Elem: elem, Low: low, High: high, Index: index}
	x = x.frozen()
	x.validate(func() {
		if size := types.SizeOf(elem); size <= types.MaxSize && size*t.Len() > types.MaxSize {
			x.tooLarge(indexType.Span())
		}
	})
	return t
}

func (x *context) tooLarge(span source.Span) {
	x.errorf(span, "this type is larger than the limit of 2 GiB; use a dynamic array")
}

func (r typeResolver) VisitSetType(n *ast.SetType) types.Type {
	t := r.setOf(n.Base.Span(), r.typeOf(n.Base))
	if set, ok := t.(*types.Set); ok {
		set.Naming = r.naming
	}
	return t
}

func (x *context) setOf(span source.Span, base types.Type) types.Type {
	if base == types.Invalid {
		return base
	}
	if !fitsSet(base) {
		x.errorf(span, "a set's members must be ordinals within 0..255, which %s is not", base)
		return types.Invalid
	}
	_, high := types.Bounds(base)
	return &types.Set{Base: base, High: high}
}

func fitsSet(base types.Type) bool {
	low, high := types.Bounds(base)
	return isOrdinal(base) && low >= 0 && high >= 0 && high <= math.MaxUint8
}

func (r typeResolver) VisitPointerType(n *ast.PointerType) types.Type {
	t := &types.Pointer{Naming: r.naming, Resolve: r.lazily(n.Target)}
	r.validate(func() { t.Elem() })
	return t
}

func (r typeResolver) VisitMetaclassType(n *ast.MetaclassType) types.Type {
	class := r.classNamed(n.Class)
	if class == nil {
		return types.Invalid
	}
	return &types.Metaclass{Naming: r.naming, Class: class}
}

// classNamed returns nil, having reported it, if the type is not a class.
func (x *context) classNamed(n ast.TypeExpr) *types.Class {
	t := x.typeOf(n)
	class, ok := t.(*types.Class)
	if !ok && t != types.Invalid {
		x.errorf(n.Span(), "expected a class, but %s is not one", t)
	}
	return class
}

var procKinds = [...]types.ProcKind{ast.ProcPlain: types.Plain, ast.ProcMethod: types.Method, ast.ProcClosure: types.Closure}

func (r typeResolver) VisitProcType(n *ast.ProcType) types.Type {
	x := r.frozen()
	t := &types.Proc{Naming: r.naming, Kind: procKinds[n.Kind]}
	t.Resolve = unlessCircular(x, n.Span(), &types.Signature{Result: types.Invalid}, func() *types.Signature { return x.signature(n.Signature) })
	r.validate(func() { t.Signature() })
	return t
}

func (r typeResolver) VisitRecordType(n *ast.RecordType) types.Type {
	t := &types.Record{Naming: r.nameOr(n), Packed: n.Packed}
	s := r.newStructure(t, n, n.Members)
	t.ResolveLayout = func() *types.Layout { return s.context.layOut(s, 0, n.Packed) }
	return t
}

func (r typeResolver) VisitClassType(n *ast.ClassType) types.Type {
	if !r.requireName(n, "a class") {
		return types.Invalid
	}
	return r.newClass(n)
}

func (r typeResolver) VisitInterfaceType(n *ast.InterfaceType) types.Type {
	if !r.requireName(n, "an interface") {
		return types.Invalid
	}
	return r.newInterface(n)
}

func (r typeResolver) requireName(n ast.TypeExpr, what string) bool {
	if r.decl == nil {
		r.errorf(n.Span(), "%s must be given a name in a type section", what)
	}
	return r.decl != nil
}

func (r typeResolver) VisitVariantType(n *ast.VariantType) types.Type {
	key := declaredKey{n, r.scope.instance}
	if r.declared[key] == nil {
		r.declared[key] = r.newVariant(n)
	}
	return r.declared[key]
}
