package sema

import (
	"slices"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var formatName = source.Intern("format")

// routineName is a routine, or a set of overloads, that has yet to be called.
type routineName struct {
	at
	id       *ast.Ident
	routines []*routine
	// receiver is the instance of a method, and class is what a constructor makes.
	receiver, class ast.Value
	// direct binds statically, as after 'inherited'.
	direct bool
	// formats marks an undeclared CreateFmt, whose arguments go to Format first.
	formats  bool
	typeArgs []operand
}

func (r *routineName) describe() string { return "the routine '" + r.id.Name.String() + "'" }

func (r *routineName) hasConstructor() bool {
	return slices.ContainsFunc(r.routines, func(r *routine) bool { return r.Kind == types.Constructor })
}

func (x *context) VisitCallExpr(n *ast.CallExpr) operand {
	if startsWithDiamond(n.Callee) && x.diamond == nil {
		return operand{entity: &diamond{at{n.Span()}, n}}
	}
	callee := x.callee(n.Callee)
	if isTypeName(callee) {
		if len(n.Args) != 1 {
			return x.notACast(n, callee)
		}
		return operand{value: x.cast(n, x.asType(callee), x.expr(n.Args[0]))}
	}
	return x.call(n.Span(), callee, x.operands(n.Args))
}

func isTypeName(o operand) bool {
	_, ok := o.entity.(*typeName)
	return ok
}

func (x *context) notACast(n *ast.CallExpr, callee operand) operand {
	if t := x.asType(callee); is[*types.Class](t) {
		return x.failed(n.Span(), "a cast takes one operand; to make an object, write %s.Create(...)", t)
	}
	return x.failed(n.Span(), "a cast takes one operand")
}

func (x *context) call(span source.Span, callee operand, args []operand) operand {
	switch e := callee.entity.(type) {
	case *routineName:
		if r := e.routines[0]; len(e.routines) == 1 && r.isTemplate() && e.typeArgs == nil && r.heading.Signature.Result != nil {
			return x.callGeneric(&genericCall{at: at{span}, name: e, args: args})
		}
		return operand{value: x.callRoutine(span, e, args)}
	case *builtinName:
		return operand{value: x.callBuiltin(span, e, args)}
	case *choiceUse:
		if !e.called {
			return x.calledChoice(span, e, args)
		}
	}
	v := x.value(callee)
	proc, ok := v.Type().(*types.Proc)
	if !ok {
		if !isInvalid(v) {
			x.errorf(callee.span(), "this is %s, which cannot be called", v.Type())
		}
		return operand{value: x.discard(span, args...)}
	}
	values, ok := x.bind(span, "this "+proc.String(), source.Span{}, proc.Signature(), args)
	if !ok {
		return operand{value: x.invalid(span)}
	}
	return operand{value: x.arena.NewCall(span, proc.Signature().Result, nil, v, nil, false, values)}
}

func (x *context) callRoutine(span source.Span, name *routineName, args []operand) ast.Value {
	if name.formats {
		format := x.symbolOperand(span, x.arena.NewIdent(source.Span{}, formatName), x.lookupBuiltIn(formatName).symbol, false)
		args = []operand{x.call(span, format, args)}
	}
	if r := name.routines[0]; r.Name.Key() == formatName && x.inPrelude(r.scope) {
		args = x.packFormatArgs(span, args)
	}
	x.noteCall(name)
	r := x.choose(span, name, args)
	if r == nil {
		return x.discard(span, args...)
	}
	x.noteRoutine(name.id, r)
	var extra []operand
	if r.Is(types.Varargs) && len(args) > len(r.Sig.Params) {
		args, extra = args[:len(r.Sig.Params)], args[len(r.Sig.Params):]
	}
	values, ok := x.bind(span, r.FullName, r.Span, r.Sig, args)
	for _, arg := range extra {
		values = append(values, x.variadicArg(arg))
	}
	switch {
	case !ok:
		return x.invalid(span)
	case r.Kind == types.Constructor && name.class != nil:
		return x.construct(span, name.class, r, values)
	case r.Kind != types.FreeRoutine && name.receiver == nil:
		return x.needsInstance(name.span, r.Name, r.Owner)
	case r.Kind == types.Constructor && !x.mayChain(name):
		return x.fail(span, "a constructor is called on its class, not on an instance: write 'X := %s.%s(...)'", name.receiver.Type(), r.Name)
	case name.direct && r.Is(types.Abstract):
		return x.fail(span, "the inherited '%s' is abstract, and has no body to call", r.Name)
	}
	return x.callOf(span, r, name.receiver, name.direct || r.Kind == types.Constructor, values)
}

// mayChain reports whether a constructor is being run for the object that is under construction.
func (x *context) mayChain(name *routineName) bool {
	self, ok := name.receiver.(*ast.Variable)
	return name.direct || ok && self.Var.Kind == types.SelfVar && self.Var.Routine.Kind == types.Constructor
}

// packFormatArgs turns Format(S, A, B) into Format(S, [A, B]).
func (x *context) packFormatArgs(span source.Span, args []operand) []operand {
	if len(args) == 0 {
		return args
	}
	list := &brackets{at: at{span}}
	for _, arg := range args[1:] {
		arg = x.settled(arg)
		if len(args) == 2 && (isBracketed(arg) || arg.entity == nil && x.isVarRec(types.Elem(arg.value.Type()))) {
			return []operand{args[0], arg}
		}
		list.items = append(list.items, bracketItem{low: arg})
	}
	return []operand{args[0], {entity: list}}
}

func (x *context) callOf(span source.Span, r *routine, receiver ast.Value, direct bool, args []ast.Value) ast.Value {
	x.need(r)
	if r.Outer != nil && x.fn != nil {
		x.fn.nest.calls = append(x.fn.nest.calls, nestedUse{span, x.fn.Routine, r.Routine})
	}
	if r.Kind == types.FreeRoutine {
		receiver = nil
	}
	if receiver != nil && x.fn != nil {
		// Tables give methods their slots.
		switch owner := r.Owner.(type) {
		case *types.Record:
			lend(receiver, true)
		case *types.Interface:
			owner.Methods()
		case *types.Class:
			if r.Is(types.Virtual) {
				owner.Table()
			}
		}
	}
	return x.arena.NewCall(span, r.Sig.Result, r.Routine, nil, receiver, direct, args)
}

func (x *context) construct(span source.Span, class ast.Value, r *routine, args []ast.Value) ast.Value {
	t := class.Type().(*types.Metaclass).Class
	if x.fn != nil {
		t.Table()
		if isConstant(class) {
			x.checkConcrete(span, t)
		}
	}
	x.need(r)
	return x.arena.NewConstruct(span, t, class, r.Routine, args)
}

func requiredParams(sig *types.Signature) int {
	if i := slices.IndexFunc(sig.Params, func(p types.Param) bool { return p.Default != nil }); i >= 0 {
		return i
	}
	return len(sig.Params)
}

// bind checks the arguments of a call, and adds the defaults.
func (x *context) bind(span source.Span, name string, declared source.Span, sig *types.Signature, args []operand) ([]ast.Value, bool) {
	if required := requiredParams(sig); len(args) < required || len(args) > len(sig.Params) {
		x.wrongCount(span, name, required, len(sig.Params), len(args)).Notef(declared, "it is %s", sig.Heading(""))
		x.discard(span, args...)
		return nil, false
	}
	values := make([]ast.Value, len(sig.Params))
	for i, p := range sig.Params {
		switch {
		case i >= len(args):
			values[i] = x.namedConstant(span, &types.Const{Type: p.Type, Value: p.Default})
		case p.Mode == types.ByVar:
			values[i] = x.reference(args[i], p)
		default:
			values[i] = x.valueAs(args[i], p.Type)
		}
	}
	return values, true
}

// reference checks the argument of a var or out parameter.
func (x *context) reference(arg operand, p types.Param) ast.Value {
	if is[*types.OpenArray](p.Type) {
		return x.mutableArray(arg, p)
	}
	v := x.place(arg)
	if isInvalid(v) || p.Type == types.Invalid || !x.requireStrong(v) {
		return x.invalid(v.Span())
	}
	if !referenceFit(v.Type(), p.Type).ok() {
		return x.fail(v.Span(), "the var parameter '%s' needs a variable of exactly type %s, but this is %s", p.Name, p.Type, v.Type())
	}
	lend(v, true)
	return x.applyConversion(v, ast.ConvertRetype, p.Type)
}

func (x *context) mutableArray(arg operand, p types.Param) ast.Value {
	v := x.valueFor(arg, p.Type)
	switch variable, isVariable := v.(*ast.Variable); {
	case is[*types.DynArray](v.Type()):
	case isVariable && variable.Var.Mode == types.ByVar:
		lend(v, true)
	default:
		v = x.place(operand{value: v})
		lend(v, true)
	}
	return x.convert(v, p.Type)
}

// referenceFit lets a variable stand for a var parameter if any store through one is valid for the other.
func referenceFit(variable, param types.Type) fit {
	if types.Identical(variable, param) {
		return exactFit
	}
	return fitIf(isWhole(variable) && isWhole(param) && types.SizeOf(variable) == types.SizeOf(param) ||
		variable == types.RawPointer && isAddress(param) || param == types.RawPointer && isAddress(variable))
}

func (x *context) variadicArg(arg operand) ast.Value {
	v := x.value(arg)
	switch t := v.Type(); {
	case t == types.Nil:
		return x.convert(v, types.RawPointer)
	case t == types.String:
		return x.fail(v.Span(), "a C routine cannot take a string; pass PChar(S)")
	case t == types.Single:
		return x.fail(v.Span(), "C's variable arguments take a Double, not a Single; pass Double(X)")
	case !isInvalid(v) && !isOrdinal(t) && t != types.Double && !isAddress(t):
		return x.fail(v.Span(), "C's variable arguments take ordinals, Doubles and pointers, not %s", t)
	}
	return v
}
