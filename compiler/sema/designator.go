package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var (
	createName    = source.Intern("Create")
	createFmtName = source.Intern("createfmt")
)

func (x *context) VisitMemberExpr(n *ast.MemberExpr) operand {
	if x.diamond == nil && startsWithDiamond(n) {
		return operand{entity: &diamond{at{n.Span()}, n}}
	}
	return x.selectMember(n.Span(), x.expr(n.Base), n.Name)
}

func (x *context) selectMember(span source.Span, base operand, id *ast.Ident) operand {
	switch e := base.entity.(type) {
	case *unitName:
		return x.unitMember(span, e, id)
	case *typeName:
		return x.typeMember(span, e, id)
	case *templateName:
		if variant, ok := e.symbol.decl.(*ast.TypeDecl).Type.(*ast.VariantType); ok {
			for _, alternative := range variant.Alternatives {
				if alternative.Name.Name.Key() == id.Name.Key() {
					return x.choiceOperand(span, id, []choice{{alternative.Name, variant, e.symbol}})
				}
			}
		}
		return x.typeOperand(span, x.asType(base))
	}
	v := x.throughPointer(x.value(base))
	if isInvalid(v) {
		return operand{value: v}
	}
	if meta, ok := v.Type().(*types.Metaclass); ok {
		return x.classMember(span, x.structures[meta.Class], v, id)
	}
	s := x.structures[v.Type()]
	if s == nil {
		if b := classBuiltins[id.Name.Key()]; b != nil && v.Type() == types.RawPointer {
			return operand{entity: &builtinName{at{span}, id.Name, b, v}}
		}
		return x.noMembers(v, id)
	}
	if sym := x.visibleMember(s, id.Name); sym != nil {
		return x.memberOperand(span, id, sym, v)
	}
	if b := objectBuiltin(id.Name); b != nil && is[*types.Class](s.typ) {
		if _, isProperty := base.entity.(*propertyUse); isProperty && b == freeBuiltin {
			b = freeTemporaryBuiltin
		}
		return operand{entity: &builtinName{at{span}, id.Name, b, v}}
	}
	x.unknownMember(s, id)
	return operand{value: x.invalid(span)}
}

// throughPointer lets P.X and P[I] stand for P^.X and P^[I], as Delphi does.
func (x *context) throughPointer(v ast.Value) ast.Value {
	if p, ok := v.Type().(*types.Pointer); ok && (is[*types.Record](p.Elem()) || is[*types.Array](p.Elem()) || p.Elem() == types.Invalid) {
		return x.arena.NewDeref(v.Span(), p.Elem(), v)
	}
	return v
}

func (x *context) typeMember(span source.Span, name *typeName, id *ast.Ident) operand {
	switch t := types.Underlying(name.typ).(type) {
	case *types.Enum:
		if member := x.enumIndex[t][id.Name.Key()]; member != nil {
			x.noteObject(id, &member.Object, t)
			return operand{value: x.namedConstant(span, member)}
		}
	case *types.Variant:
		if alternative := alternativeOf(t, id.Name); alternative != nil {
			return operand{entity: &choiceUse{at: at{span}, id: id, known: t}}
		}
	default:
		if s := x.structures[t]; s != nil {
			return x.classMember(span, s, nil, id)
		}
	}
	x.complete(id, func() []Completion { return choicesOf(name.typ) })
	return x.failed(id.Span(), "%s has no member '%s'", name.typ, id.Name)
}

// classMember selects from a type or, if class is not nil, from a metaclass value.
func (x *context) classMember(span source.Span, s *structure, class ast.Value, id *ast.Ident) operand {
	classValue := func() ast.Value {
		if t, ok := s.typ.(*types.Class); ok && class == nil {
			return x.classConstant(span, t)
		}
		return class
	}
	sym, formats := x.visibleMember(s, id.Name), false
	if sym == nil {
		sym = x.visibleMember(s, operatorName(id.Name.String()))
	}
	if sym == nil && id.Name.Key() == createFmtName && is[*types.Class](s.typ) {
		sym, formats = x.visibleMember(s, createName), true
	}
	if sym == nil {
		if b := classBuiltins[id.Name.Key()]; b != nil && is[*types.Class](s.typ) {
			return operand{entity: &builtinName{at{span}, id.Name, b, classValue()}}
		}
		if choices := s.scope().choices[id.Name.Key()]; len(choices) > 0 && x.canSee(s, choices[0].owner.visibility) {
			return x.choiceOperand(span, id, choices)
		}
		x.unknownMember(s, id)
		return operand{value: x.invalid(span)}
	}
	if sym.scope.members != s && x.hasUnknownAncestor(s) {
		return operand{value: x.invalid(span)} // the missing ancestor may have one of its own
	}
	o := x.memberOperand(span, id, sym, nil)
	if name, ok := o.entity.(*routineName); ok && name.hasConstructor() {
		name.class, name.formats = classValue(), formats
	}
	return o
}

// memberOperand is the meaning of a member. The receiver is nil if it was selected from a type.
func (x *context) memberOperand(span source.Span, id *ast.Ident, sym *symbol, receiver ast.Value) operand {
	x.resolve(sym)
	x.noteSymbol(id, sym)
	switch sym.kind {
	case routineSymbol:
		methods := x.methodsNamed(sym)
		if len(methods) == 0 {
			return operand{value: x.invalid(span)}
		}
		return operand{entity: &routineName{at: at{span}, id: id, routines: methods, receiver: receiver}}
	case fieldSymbol, propertySymbol:
		if receiver == nil && sym.kind == fieldSymbol && x.fn == nil {
			// In a declaration a field can only be measured, as in High(FItems).
			return operand{value: x.arena.NewVariable(span, sym.field.Type, &types.Var{Type: sym.field.Type})}
		}
		if receiver == nil && !sym.static {
			return operand{value: x.needsInstance(span, sym.name, sym.scope.members.typ)}
		}
		if sym.kind == fieldSymbol {
			return operand{value: x.fieldOf(span, receiver, sym.field)}
		}
		return operand{entity: &propertyUse{at: at{span}, symbol: sym, receiver: receiver}}
	}
	return x.symbolOperand(span, id, sym, false)
}

func (x *context) needsInstance(span source.Span, name source.Name, owner types.Type) ast.Value {
	return x.fail(span, "'%s' belongs to an instance of %s, and there is none here; it is not static", name, owner)
}

func (x *context) fieldOf(span source.Span, base ast.Value, field *types.Field) ast.Value {
	if x.fn != nil {
		// The layout gives the field its offset.
		switch owner := field.Owner.(type) {
		case *types.Record:
			owner.Layout()
		case *types.Class:
			owner.Layout()
		}
	}
	return x.arena.NewFieldOf(span, field.Type, base, field)
}

func (x *context) VisitInheritedExpr(n *ast.InheritedExpr) operand {
	owner := x.scope.within
	if x.fn == nil || owner == nil || !is[*types.Class](owner.typ) || x.parentOf(owner) == nil {
		if owner != nil && x.hasUnknownAncestor(owner) {
			return operand{value: x.invalid(n.Span())}
		}
		return x.failed(n.Span(), "'inherited' can only be used in a method of a class")
	}
	sym := x.visibleMember(owner.parent, n.Name.Name)
	if sym == nil {
		if !x.hasUnknownAncestor(owner) {
			x.unknownMember(owner.parent, n.Name)
		}
		return operand{value: x.invalid(n.Span())}
	}
	o := x.memberOperand(n.Span(), n.Name, sym, x.selfFor(n.Span(), owner))
	switch e := o.entity.(type) {
	case *routineName:
		e.direct = true
	case *propertyUse:
		e.direct = true
	}
	return o
}

func (x *context) VisitDerefExpr(n *ast.DerefExpr) operand {
	v := x.value(x.expr(n.Base))
	p, ok := v.Type().(*types.Pointer)
	switch {
	case isInvalid(v):
		return operand{value: v}
	case !ok:
		return x.failed(n.Span(), "'^' needs a pointer, but this is %s", v.Type())
	case p.Elem() == nil:
		return x.failed(n.Span(), "an untyped Pointer has no target type; cast it first, as in PInteger(P)^")
	}
	return operand{value: x.arena.NewDeref(n.Span(), p.Elem(), v)}
}

func (x *context) VisitIndexExpr(n *ast.IndexExpr) operand {
	base, indexes := x.expr(n.Base), x.operands(n.Indexes)
	for len(indexes) > 0 {
		p, ok := base.entity.(*propertyUse)
		if !ok || !p.needsIndexes() {
			v := x.throughPointer(x.value(base))
			if p = x.defaultPropertyOf(v); p == nil {
				base, indexes = operand{value: x.element(n.Span(), v, indexes[0])}, indexes[1:]
				continue
			}
		}
		params := p.symbol.property.indexes
		if len(indexes) < len(params) {
			return x.failed(n.Span(), "%s takes %d indexes", p.describe(), len(params))
		}
		indexed := *p
		indexed.span, indexed.indexes = n.Span(), make([]ast.Value, len(params))
		for i, param := range params {
			indexed.indexes[i] = x.valueAs(indexes[i], param.Type)
		}
		base, indexes = operand{entity: &indexed}, indexes[len(params):]
	}
	return base
}

func (x *context) defaultPropertyOf(v ast.Value) *propertyUse {
	if t := v.Type(); !isObject(t) && !is[*types.Record](t) {
		return nil
	}
	sym := x.defaultProperty(x.structures[v.Type()])
	if sym == nil {
		return nil
	}
	if x.resolve(sym); len(sym.property.indexes) == 0 {
		return nil
	}
	return &propertyUse{at: at{v.Span()}, symbol: sym, receiver: v}
}

func (x *context) element(span source.Span, base ast.Value, subscript operand) ast.Value {
	elem := types.Elem(base.Type())
	if isText(base.Type()) {
		elem = types.Byte
	}
	if elem == nil {
		if !isInvalid(base) {
			x.notIndexable(span, base.Type())
		}
		return x.discard(span, subscript)
	}
	array, isStatic := base.Type().(*types.Array)
	if isStatic {
		subscript = operand{value: x.valueNear(subscript, array.Index)}
	}
	index := x.ordinal(subscript)
	if isInvalid(index) {
		return index
	}
	if constant, ok := index.(*ast.Constant); ok && isStatic {
		i := ordinalOf(constant)
		if i < array.Low || i > array.High {
			return x.fail(index.Span(), "the index %d is outside the array's bounds, %d..%d", i, array.Low, array.High)
		}
	}
	x.warnOneBasedLoop(base, index)
	return x.arena.NewElement(span, elem, base, index)
}

// ordinal reads an ordinal, or a one-byte literal as its number.
func (x *context) ordinal(o operand) ast.Value {
	return x.valueOf(operand{value: x.byteOf(x.value(o))}, isOrdinal, "an ordinal value")
}

// byteOf turns a one-byte string constant into its number, and leaves anything else alone.
func (x *context) byteOf(v ast.Value) ast.Value {
	if text, ok := constantText(v); ok && len(text) == 1 {
		return x.untypedInt(v.Span(), int64(text[0]))
	}
	return v
}
