package sema

import (
	"math"
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (x *context) VisitIdent(n *ast.Ident) operand { return x.name(n, x.lookup(n.Name, nil), false) }

// callee checks what stands before parentheses or generic arguments. There a variable that cannot
// be called does not hide a routine, so a field named Length leaves Length(S) alone.
func (x *context) callee(n ast.Expr) operand {
	id, ok := n.(*ast.Ident)
	if !ok {
		return x.expr(n)
	}
	result := x.lookup(id.Name, nil)
	if result.symbol != nil && !x.isCallable(result.symbol) {
		if outer := x.lookup(id.Name, x.isCallable); !outer.isEmpty() {
			result = outer
		}
	}
	return x.name(id, result, true)
}

func (c *checker) isCallable(sym *symbol) bool {
	var t types.Type
	switch sym.kind {
	case constSymbol, varSymbol, fieldSymbol, propertySymbol:
		if sym.state == inProgress {
			return false
		}
		c.resolve(sym)
	default:
		return true
	}
	switch sym.kind {
	case constSymbol:
		t = sym.constant.Type
	case propertySymbol:
		t = sym.property.typ
	default:
		t = sym.storedType()
	}
	return is[*types.Proc](t) || t == types.Invalid
}

func (x *context) name(id *ast.Ident, result found, called bool) operand {
	if result.isEmpty() {
		if b := objectBuiltin(id.Name); b != nil && x.fn != nil && x.fn.self != nil && is[*types.Class](x.fn.self.Type) {
			return operand{entity: &builtinName{at{id.Span()}, id.Name, b, x.variable(id.Span(), x.fn.self)}}
		}
		if x.startsUnitName(id.Name.String()) {
			return operand{entity: &unitName{at{id.Span()}, id.Name.String()}}
		}
		result = x.lookupIndirect(id)
	}
	choices := result.choices
	if called && result.builtIn {
		choices = slices.DeleteFunc(slices.Clone(choices), func(c choice) bool { return !c.isAlternative() })
	}
	switch {
	case result.symbol != nil && (!result.builtIn || len(choices) == 0):
		return x.symbolOperand(id.Span(), id, result.symbol, true)
	case len(choices) > 0:
		return x.choiceOperand(id.Span(), id, choices)
	}
	x.undeclared(id)
	return operand{value: x.invalid(id.Span())}
}

// symbolOperand is the meaning of a symbol that was found with no receiver. If it is unqualified,
// a member belongs to Self and overloads from farther scopes join in.
func (x *context) symbolOperand(span source.Span, id *ast.Ident, sym *symbol, unqualified bool) operand {
	x.resolve(sym)
	x.noteSymbol(id, sym)
	switch sym.kind {
	case constSymbol:
		v := x.namedConstant(span, sym.constant)
		if sym.name.Key() == stdErrName && x.inPrelude(sym.scope) {
			x.stdErrUses = append(x.stdErrUses, v)
		}
		return operand{value: v}
	case typeSymbol:
		return x.typeOperand(span, sym.typ)
	case templateSymbol:
		return operand{entity: &templateName{at{span}, sym}}
	case varSymbol:
		return operand{value: x.variable(span, sym.variable)}
	case builtinSymbol:
		return operand{entity: &builtinName{at: at{span}, name: sym.name, builtin: sym.builtin}}
	}
	if sym.scope.members == nil {
		routines := sym.routines
		if len(routines) == 0 {
			return operand{value: x.invalid(span)}
		}
		if unqualified {
			routines = x.outerOverloads(sym)
		}
		return operand{entity: &routineName{at: at{span}, id: id, routines: routines}}
	}
	var receiver ast.Value
	if unqualified && x.needsReceiver(sym) {
		receiver = x.selfFor(span, sym.scope.members)
	}
	o := x.memberOperand(span, id, sym, receiver)
	// In a static method, a constructor makes an object of the method's own class.
	if name, ok := o.entity.(*routineName); ok && unqualified && receiver == nil && name.hasConstructor() {
		if class, ok := x.scope.within.typ.(*types.Class); ok && x.satisfies(class, sym.scope.members.typ) {
			name.class = x.classConstant(span, class)
		}
	}
	return o
}

func (x *context) needsReceiver(sym *symbol) bool {
	if sym.kind == routineSymbol {
		return slices.ContainsFunc(x.methodsNamed(sym), func(r *routine) bool { return r.Kind != types.FreeRoutine })
	}
	return !sym.static
}

// selfFor returns Self if it has the members of owner, and otherwise nil.
func (x *context) selfFor(span source.Span, owner *structure) ast.Value {
	if x.fn == nil || x.fn.self == nil || !x.satisfies(x.fn.self.Type, owner.typ) {
		return nil
	}
	return x.variable(span, x.fn.self)
}

func (x *context) VisitIntLit(n *ast.IntLit) operand {
	v := x.untypedInt(n.Span(), int64(n.Value))
	if n.Value > math.MaxInt64 {
		// Of the numbers that only a UInt64 holds, just a bit pattern may become an Int64.
		v = x.arena.NewConstant(n.Span(), types.UInt64, types.IntConst(n.Value), n.IsPattern)
	}
	return operand{value: v}
}

func (x *context) VisitFloatLit(n *ast.FloatLit) operand {
	return operand{value: x.arena.NewConstant(n.Span(), types.Double, types.FloatConst(n.Value), true)}
}

func (x *context) VisitStringLit(n *ast.StringLit) operand {
	return operand{value: x.constant(n.Span(), types.String, types.StringConst(n.Value))}
}

func (x *context) VisitNilLit(n *ast.NilLit) operand {
	return operand{value: x.constant(n.Span(), types.Nil, types.ZeroConst{})}
}

func (x *context) VisitBadExpr(n *ast.BadExpr) operand { return operand{value: x.invalid(n.Span())} }

func (x *context) VisitParenExpr(n *ast.ParenExpr) operand {
	if len(n.Items) == 1 {
		return x.expr(n.Items[0])
	}
	return x.misplacedList(n)
}

func (x *context) VisitBytesLit(n *ast.BytesLit) operand { return x.misplacedList(n) }

func (x *context) VisitRecordLit(n *ast.RecordLit) operand { return x.misplacedList(n) }

func (x *context) misplacedList(n ast.Expr) operand {
	return x.failed(n.Span(), "a list in parentheses can only initialise a typed constant or variable; in a statement, use [...] for an array")
}

func (x *context) VisitRangeExpr(n *ast.RangeExpr) operand {
	return x.failed(n.Span(), "a range can only stand in brackets or in a case label")
}

// padded is an argument with a width, which only Write takes.
type padded struct {
	at
	node *ast.WidthExpr
}

func (*padded) describe() string { return "a value with a width, which only Write and WriteLn take" }

func (x *context) VisitWidthExpr(n *ast.WidthExpr) operand {
	return operand{entity: &padded{at{n.Span()}, n}}
}

func (x *context) VisitAddressExpr(n *ast.AddressExpr) operand {
	o := x.expr(n.Operand)
	if name, ok := o.entity.(*routineName); ok {
		return x.addressOfRoutine(n.Span(), name)
	}
	place := x.addressable(o)
	if isInvalid(place) {
		return operand{value: place}
	}
	if is[*types.OpenArray](place.Type()) {
		return x.failed(n.Span(), "an open array has no address of its own; take that of its first element")
	}
	return operand{value: x.arena.NewAddressOf(n.Span(), types.PointerTo(place.Type()), place)}
}
