package sema

import (
	"math"
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// operators gives each operator's spelling and, if it can be overloaded, its method's name.
var operators = [...]struct{ symbol, method string }{
	ast.OpAdd: {"+", "Add"}, ast.OpSubtract: {"-", "Subtract"}, ast.OpMultiply: {"*", "Multiply"}, ast.OpDivide: {"/", "Divide"},
	ast.OpDiv: {"div", ""}, ast.OpMod: {"mod", ""}, ast.OpAnd: {"and", ""}, ast.OpOr: {"or", ""}, ast.OpXor: {"xor", ""},
	ast.OpShl: {"shl", ""}, ast.OpShr: {"shr", ""}, ast.OpSar: {"sar", ""},
	ast.OpEqual: {"=", "Equal"}, ast.OpNotEqual: {"<>", "NotEqual"}, ast.OpLess: {"<", "LessThan"},
	ast.OpLessEqual: {"<=", "LessThanOrEqual"}, ast.OpGreater: {">", "GreaterThan"}, ast.OpGreaterEqual: {">=", "GreaterThanOrEqual"},
	ast.OpIn: {"in", ""}, ast.OpIs: {"is", ""}, ast.OpAs: {"as", ""},
}

const negativeMethod = "Negative"

func (x *context) checkOperator(r *routine) {
	name, names, operands := r.Name.String(), []string{}, 2
	for _, op := range operators {
		if op.method != "" {
			names = append(names, op.method)
		}
	}
	if names = append(names, negativeMethod); strings.EqualFold(name, negativeMethod) {
		operands = 1
	}
	switch {
	case r.Owner == nil || r.isTemplate():
		x.errorf(r.Span, "an operator must belong to a record or class, and cannot have generic parameters of its own")
	case !slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) }):
		x.errorf(r.Span, "'%s' is not an operator that can be declared; those are %s", name, strings.Join(names, ", "))
	case len(r.Sig.Params) != operands || r.Sig.Result == types.Void:
		x.errorf(r.Span, "the operator %s takes %s and gives a result", name, plural(operands, "parameter"))
	}
}

// overloadedOperator calls a declared operator, or returns nil if the operands' types have none.
func (x *context) overloadedOperator(span source.Span, method string, args ...operand) ast.Value {
	if method == "" {
		return nil
	}
	name := operatorName(method)
	var candidates []*routine
	for _, arg := range args {
		if arg.entity != nil {
			continue
		}
		for s := x.structures[arg.value.Type()]; s != nil; s = x.parentOf(s) {
			if sym := s.scope().get(name); sym != nil {
				x.resolve(sym)
				candidates = addUnhidden(candidates, sym.routines)
			}
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	return x.callRoutine(span, &routineName{at: at{span}, id: x.arena.NewIdent(source.Span{}, name), routines: candidates}, args)
}

func (x *context) VisitUnaryExpr(n *ast.UnaryExpr) operand {
	return operand{value: x.unary(n.Span(), n.Op, x.value(x.expr(n.Operand)))}
}

func (x *context) unary(span source.Span, op ast.UnaryOp, v ast.Value) ast.Value {
	t := v.Type()
	constant, _ := v.(*ast.Constant)
	switch {
	case isInvalid(v), op == ast.OpPlus && isNumber(t):
		return v
	case op == ast.OpNot && isOrdinal(t):
		if t = types.Underlying(t); isWhole(t) {
			t = types.Storage(t)
		}
		if constant != nil && isBoolean(t) {
			return x.boolean(span, ordinalOf(constant) == 0)
		}
		if constant != nil {
			return x.arena.NewConstant(span, t, types.IntConst(types.Storage(t).Wrap(^ordinalOf(constant))), constant.Untyped)
		}
		return x.arena.NewUnary(span, t, op, x.convert(v, t))
	case op == ast.OpNegate && isWhole(t):
		if constant != nil && isHuge(constant) && ordinalOf(constant) == math.MinInt64 {
			return x.untypedInt(span, math.MinInt64)
		}
		return x.binary(span, ast.OpSubtract, x.untypedInt(span, 0), v)
	case op == ast.OpNegate && isFloat(t):
		if constant != nil {
			return x.arena.NewConstant(span, t, -constant.Value.(types.FloatConst), constant.Untyped)
		}
		return x.arena.NewUnary(span, t, op, v)
	case op == ast.OpNegate:
		if call := x.overloadedOperator(span, negativeMethod, operand{value: v}); call != nil {
			return call
		}
	case op == ast.OpNot:
		return x.fail(span, "'not' needs a Boolean or an integer, but this is %s; it binds tightly, so write 'not (A = B)'", t)
	}
	return x.fail(span, "a sign needs a number, but this is %s", t)
}

func (x *context) VisitBinaryExpr(n *ast.BinaryExpr) operand {
	switch n.Op {
	case ast.OpIs, ast.OpAs:
		if negated, ok := n.Right.(*ast.UnaryExpr); ok && negated.Op == ast.OpNot {
			return x.failed(n.Span(), "Blaise has no 'is not'; write not (X is T)")
		}
		return operand{value: x.typeTest(n.Span(), x.expr(n.Left), x.typeExpr(n.Right), n.Op == ast.OpAs)}
	case ast.OpIn:
		return operand{value: x.membership(n.Span(), x.expr(n.Left), x.expr(n.Right))}
	case ast.OpAdd:
		return x.sum(n)
	}
	return x.infix(n.Span(), n.Op, x.expr(n.Left), x.expr(n.Right))
}

func (x *context) infix(span source.Span, op ast.BinaryOp, left, right operand) operand {
	if !isComparison(op) && isBracketed(left) && isBracketed(right) {
		return operand{entity: &bracketOperation{at{span}, op, left, right}}
	}
	// A declared operator's parameter is a target, as any other is.
	if needsTarget(left) != needsTarget(right) {
		left, right = x.settled(left), x.settled(right)
		if call := x.overloadedOperator(span, operators[op].method, left, right); call != nil {
			return operand{value: call}
		}
	}
	l, r := x.pair(left, right)
	return operand{value: x.binary(span, op, l, r)}
}

// needsTarget reports whether an operand is of a kind that no built-in operator joins to a record or an object.
func needsTarget(o operand) bool {
	switch o.entity.(type) {
	case *lambda, *brackets, *choiceUse, *routineAddress:
		return true
	}
	return false
}

// sum checks a chain of additions in a loop, and joins a leading run of string constants in
// linear time.
func (x *context) sum(n *ast.BinaryExpr) operand {
	links := make([]*ast.BinaryExpr, 0, 8)
	for link, ok := n, true; ok && link.Op == ast.OpAdd; link, ok = link.Left.(*ast.BinaryExpr) {
		links = append(links, link)
	}
	total := x.expr(links[len(links)-1].Left)
	var text strings.Builder
	for _, link := range slices.Backward(links) {
		next := x.expr(link.Right)
		head, headIsText := constantText(total.value)
		tail, tailIsText := constantText(next.value)
		if !headIsText || !tailIsText {
			total = x.infix(link.Span(), ast.OpAdd, total, next)
			continue
		}
		if text.Len() > 0 {
			head = ""
		}
		if x.joinedBytes += len(head) + len(tail); x.joinedBytes > source.MaxFileSize {
			total, x.joinedBytes = x.failed(link.Span(), "the string constants joined in this module pass the limit of 256 MiB"), 0
			continue
		}
		text.WriteString(head)
		text.WriteString(tail)
		total = operand{value: x.constant(link.Span(), types.String, types.StringConst(text.String()))}
	}
	return total
}

func constantText(v ast.Value) (string, bool) {
	constant, ok := v.(*ast.Constant)
	if !ok || v.Type() != types.String {
		return "", false
	}
	text, ok := constant.Value.(types.StringConst)
	return string(text), ok
}

func (x *context) binary(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	if isInvalid(l) || isInvalid(r) {
		return x.invalid(span)
	}
	var result ast.Value
	if isComparison(op) {
		result = x.comparison(span, op, l, r)
	} else {
		result = x.arithmetic(span, op, l, r)
	}
	if result == nil {
		result = x.overloadedOperator(span, operators[op].method, operand{value: l}, operand{value: r})
	}
	if result == nil {
		return x.fail(span, "'%s' cannot be applied to %s and %s%s", operators[op].symbol, l.Type(), r.Type(), operatorHint(op, l, r))
	}
	return result
}

// operation builds a Binary, or folds it.
func (x *context) operation(span source.Span, op ast.BinaryOp, t types.Type, l, r ast.Value) ast.Value {
	if a, ok := l.(*ast.Constant); ok {
		if b, ok := r.(*ast.Constant); ok {
			if value := foldBinary(op, t, a, b); value != nil {
				untyped := types.SizeOf(t) == 8 && isNumber(t) && isNarrow(a) && isNarrow(b)
				return x.arena.NewConstant(span, t, value, untyped)
			}
			if x.fn == nil && (op == ast.OpDiv || op == ast.OpMod) {
				return x.fail(span, "this constant divides by zero")
			}
		}
	}
	return x.arena.NewBinary(span, t, op, l, r)
}

func (x *context) arithmetic(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	a, b := l.Type(), r.Type()
	logical := op == ast.OpAnd || op == ast.OpOr || op == ast.OpXor
	ring := op == ast.OpAdd || op == ast.OpSubtract || op == ast.OpMultiply
	switch {
	case isWhole(a) && isWhole(b) && op != ast.OpDivide:
		return x.integerOperation(span, op, l, r)
	case isNumber(a) && isNumber(b) && (ring || op == ast.OpDivide):
		t := floatResult(a, b)
		return x.operation(span, op, t, x.asFloat(l, t), x.asFloat(r, t))
	case isBoolean(a) && isBoolean(b) && logical:
		return x.operation(span, op, types.Boolean, l, r)
	case op == ast.OpAdd && (a == types.String || is[*types.DynArray](a)) && types.Identical(a, b):
		return x.operation(span, op, a, l, r)
	case is[*types.Pointer](a) && isWhole(b) && (op == ast.OpAdd || op == ast.OpSubtract):
		return x.arena.NewBinary(span, a, op, l, r)
	case isWhole(a) && is[*types.Pointer](b) && op == ast.OpAdd:
		address := x.arena.NewBinary(span, types.Int64, op, l, x.castValue(r, types.Int64))
		return x.castValue(address, b)
	case ring:
		if t := commonSet(a, b); t != nil {
			return x.operation(span, op, t, x.convert(l, t), x.convert(r, t))
		}
	}
	return nil
}

func floatResult(a, b types.Type) types.Type {
	if a == types.Single && b == types.Single {
		return types.Single
	}
	return types.Double
}

// asFloat converts a number, and keeps a literal untyped.
func (x *context) asFloat(v ast.Value, t types.Type) ast.Value {
	converted := x.convert(v, t)
	if constant, ok := converted.(*ast.Constant); ok && isLiteral(v) {
		constant.Untyped = true
	}
	return converted
}

func commonSet(a, b types.Type) types.Type {
	first, ok := a.(*types.Set)
	second, bothSets := b.(*types.Set)
	if !ok || !bothSets || !sameFamily(first.Base, second.Base) {
		return nil
	}
	if second.High > first.High {
		return second
	}
	return first
}

func (x *context) integerOperation(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	if op == ast.OpShl || op == ast.OpShr || op == ast.OpSar {
		t := types.Storage(l.Type())
		if t.Bytes < 4 {
			t = types.Int32
		}
		return x.operation(span, op, t, l, r)
	}
	l, r, t := x.agreeOnSign(span, l, r)
	if t == types.Invalid {
		return x.invalid(span)
	}
	return x.operation(span, op, t, l, r)
}

// agreeOnSign returns the 64-bit type that two integers are computed in.
func (x *context) agreeOnSign(span source.Span, l, r ast.Value) (ast.Value, ast.Value, types.Type) {
	leftUnsigned, rightUnsigned := types.Storage(l.Type()) == types.UInt64, types.Storage(r.Type()) == types.UInt64
	if leftUnsigned == rightUnsigned {
		if leftUnsigned {
			return l, r, types.UInt64
		}
		return l, r, types.Int64
	}
	unsigned, other := &l, r
	if rightUnsigned {
		unsigned, other = &r, l
	}
	switch {
	case mixesWith64Bits(other):
		return l, r, types.UInt64
	case mixesWith64Bits(*unsigned):
		*unsigned = x.convert(*unsigned, types.Int64)
		return l, r, types.Int64
	}
	x.errorf(span, "an Int64 and a UInt64 cannot be mixed; cast one of them")
	return l, r, types.Invalid
}

func (x *context) comparison(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	if isWhole(l.Type()) || isWhole(r.Type()) {
		l, r = x.byteOf(l), x.byteOf(r)
	}
	a, b := l.Type(), r.Type()
	equality := op == ast.OpEqual || op == ast.OpNotEqual
	compare := func(t types.Type) ast.Value {
		return x.operation(span, op, types.Boolean, x.convert(l, t), x.convert(r, t))
	}
	switch {
	case isWhole(a) && isWhole(b):
		l, r, t := x.agreeOnSign(span, l, r)
		if t == types.Invalid {
			return x.invalid(span)
		}
		return x.operation(span, op, types.Boolean, l, r)
	case isNumber(a) && isNumber(b):
		return compare(floatResult(a, b))
	case isBoolean(a) && isBoolean(b):
		return compare(types.Boolean)
	case a == types.String && (b == a || b == types.Nil), a == types.Nil && b == types.String:
		return compare(types.String)
	case commonSet(a, b) != nil && op != ast.OpLess && op != ast.OpGreater:
		return compare(commonSet(a, b))
	case is[*types.Pointer](a) && is[*types.Pointer](b):
		return x.compareAddresses(span, op, l, r)
	case equality:
		return x.identity(span, op, l, r)
	}
	return nil
}

// identity compares references.
func (x *context) identity(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	if l.Type() == types.Nil {
		l, r = r, l
	}
	a, b := l.Type(), r.Type()
	switch {
	case a == types.Nil:
		return x.boolean(span, op == ast.OpEqual)
	case b == types.Nil && isNillable(a):
		var assigned ast.Value = x.arena.NewBuiltin(span, types.Boolean, ast.BuiltinAssigned, []ast.Value{l})
		if op == ast.OpEqual {
			assigned = x.unary(span, ast.OpNot, assigned)
		}
		return assigned
	case isObject(a) && isObject(b):
		return x.compareAddresses(span, op, x.objectOf(l), x.objectOf(r))
	case is[*types.Metaclass](a) && is[*types.Metaclass](b), (is[*types.DynArray](a) || isProc(a, types.Plain)) && types.Identical(a, b),
		a == types.RawPointer && takesRawPointer(b), b == types.RawPointer && takesRawPointer(a):
		return x.compareAddresses(span, op, l, r)
	case is[*types.Proc](a) && types.Identical(a, b):
		return x.arena.NewBinary(span, types.Boolean, op, l, r)
	}
	return nil
}

func (x *context) compareAddresses(span source.Span, op ast.BinaryOp, l, r ast.Value) ast.Value {
	if !isCountedAddress(l.Type()) || !isCountedAddress(r.Type()) {
		l, r = x.applyConversion(l, ast.ConvertRetype, types.RawPointer), x.applyConversion(r, ast.ConvertRetype, types.RawPointer)
	}
	return x.arena.NewBinary(span, types.Boolean, op, l, r)
}

func (x *context) typeTest(span source.Span, subject, target operand, casts bool) ast.Value {
	v := x.value(subject)
	if v.Type() == types.Nil || v.Type() == types.RawPointer {
		v = x.convert(v, x.systemType("TObject"))
	}
	v = x.valueOf(operand{value: v}, isObject, "an object or an interface")
	if target.entity == nil && is[*types.Metaclass](target.value.Type()) && !casts && !isInvalid(v) {
		return x.fail(target.span(), "'is' needs a class's name; for a metaclass value, write X.InheritsFrom(C)")
	}
	t := x.asType(target)
	switch class, isClass := t.(*types.Class); {
	case isInvalid(v) || t == types.Invalid:
		return x.invalid(span)
	case !isObject(t):
		return x.fail(target.span(), "expected a class or an interface, but %s is neither", t)
	case isClass:
		x.needTable(class)
	}
	if casts {
		return x.arena.NewTypeTest(span, t, v, t, true, nil)
	}
	return x.arena.NewTypeTest(span, types.Boolean, v, t, false, nil)
}
