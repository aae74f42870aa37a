package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

type property struct {
	typ         types.Type
	indexes     []types.Param
	read, write *accessor
}

// accessor is a field, a static variable or a method. With none of them, its error has been reported.
type accessor struct {
	storage *symbol
	method  *routine
}

func (x *context) resolveProperty(sym *symbol, n *ast.PropertyDecl) *property {
	p := &property{typ: x.typeOf(n.Type), indexes: x.params(n.Indexes)}
	if n.Read != nil {
		p.read = x.accessor(sym, p, n.Read, &types.Signature{Params: p.indexes, Result: p.typ})
	}
	if n.Write != nil {
		value := types.Param{Name: source.Intern("Value"), Type: p.typ}
		p.write = x.accessor(sym, p, n.Write, &types.Signature{Params: append(slices.Clip(p.indexes), value), Result: types.Void})
	}
	if n.Read == nil && n.Write == nil {
		x.errorf(sym.span, "a property needs 'read', 'write' or both")
		p.typ = types.Invalid
	}
	if n.IsDefault && len(p.indexes) == 0 {
		x.errorf(sym.span, "only a property with an index can be the default")
	}
	return p
}

func (x *context) accessor(owner *symbol, p *property, id *ast.Ident, wanted *types.Signature) *accessor {
	s := x.scope.members
	sym := x.visibleMember(s, id.Name)
	if sym == nil {
		x.unknownMember(s, id)
		return &accessor{}
	}
	if sym.kind != fieldSymbol && sym.kind != varSymbol && sym.kind != routineSymbol {
		x.errorf(id.Span(), "a property is read and written by a field or a method, which '%s' is not", id.Name)
		return &accessor{}
	}
	x.resolve(sym)
	x.noteSymbol(id, sym)
	if sym.kind == routineSymbol {
		for _, r := range x.methodsNamed(sym) {
			if !r.isTemplate() && accessorFits(r.Sig, wanted) && (r.Kind == types.FreeRoutine || !owner.static) {
				x.noteRoutine(id, r)
				return &accessor{method: r}
			}
		}
		x.errorf(id.Span(), "'%s' does not suit this property, which needs %s", id.Name, wanted.Heading(id.Name.String()))
		return &accessor{}
	}
	switch stored := sym.storedType(); {
	case len(p.indexes) > 0:
		x.errorf(id.Span(), "a property with an index needs methods to read and write it")
	case owner.static && sym.kind == fieldSymbol:
		x.errorf(id.Span(), "a static property cannot use '%s', which belongs to an instance", id.Name)
	case !accessorTypeFits(stored, p.typ):
		x.errorf(id.Span(), "'%s' is %s, but the property is %s", id.Name, stored, p.typ)
	default:
		return &accessor{storage: sym}
	}
	return &accessor{}
}

func accessorFits(sig, wanted *types.Signature) bool {
	return (wanted.Result == types.Void || accessorTypeFits(sig.Result, wanted.Result)) &&
		slices.EqualFunc(sig.Params, wanted.Params, func(p, q types.Param) bool {
			return p.Mode != types.ByVar && accessorTypeFits(p.Type, q.Type)
		})
}

// accessorTypeFits lets integer types differ, since they convert freely.
func accessorTypeFits(a, b types.Type) bool {
	return types.Identical(a, b) || isInteger(a) && isInteger(b)
}

// propertyUse is a property that has yet to be read or written.
type propertyUse struct {
	at
	symbol *symbol
	// receiver is nil for a static property.
	receiver ast.Value
	direct   bool
	indexes  []ast.Value
}

func (p *propertyUse) describe() string { return "the property '" + p.symbol.name.String() + "'" }

func (p *propertyUse) needsIndexes() bool { return len(p.indexes) < len(p.symbol.property.indexes) }

// isPlainField reports whether the property is just another name for a variable.
func (p *propertyUse) isPlainField() bool {
	read, write := p.symbol.property.read, p.symbol.property.write
	return read != nil && write != nil && read.storage != nil && read.storage == write.storage
}

func (x *context) checkAccessor(p *propertyUse, a *accessor, lack string) bool {
	switch {
	case p.symbol.property.typ == types.Invalid:
	case a == nil:
		x.errorf(p.span, "%s is %s", p.describe(), lack).Notef(p.symbol.span, "it is declared here")
	case p.needsIndexes():
		x.errorf(p.span, "%s needs an index: %s[...]", p.describe(), p.symbol.name)
	default:
		return a.storage != nil || a.method != nil
	}
	return false
}

func (x *context) readProperty(p *propertyUse) ast.Value {
	a := p.symbol.property.read
	if !x.checkAccessor(p, a, "write-only") {
		return x.invalid(p.span)
	}
	if a.storage != nil {
		return x.convert(x.storageOf(p, a), p.symbol.property.typ)
	}
	return x.convert(x.callAccessor(p, a, p.indexes), p.symbol.property.typ)
}

func (x *context) writeProperty(span source.Span, p *propertyUse, source operand) ast.Value {
	a := p.symbol.property.write
	if !x.checkAccessor(p, a, "read-only") {
		return x.invalid(span)
	}
	value := x.valueAs(source, p.symbol.property.typ)
	if a.storage != nil {
		return x.assign(span, operand{value: x.storageOf(p, a)}, operand{value: value})
	}
	if p.receiver != nil && is[*types.Record](p.receiver.Type()) {
		x.place(operand{value: p.receiver})
	}
	return x.callAccessor(p, a, append(slices.Clip(p.indexes), value))
}

func (x *context) storageOf(p *propertyUse, a *accessor) ast.Value {
	if a.storage.kind == fieldSymbol {
		return x.fieldOf(p.span, p.receiver, a.storage.field)
	}
	return x.variable(p.span, a.storage.variable)
}

func (x *context) callAccessor(p *propertyUse, a *accessor, values []ast.Value) ast.Value {
	args := make([]ast.Value, len(values))
	for i, v := range values {
		args[i] = x.convert(v, a.method.Sig.Params[i].Type)
	}
	return x.callOf(p.span, a.method, p.receiver, p.direct, args)
}

func (c *checker) defaultProperty(s *structure) *symbol {
	for ; s != nil; s = c.parentOf(s) {
		if s.scope(); s.defaultProperty != nil {
			return s.defaultProperty
		}
	}
	return nil
}
