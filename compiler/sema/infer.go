package sema

import (
	"slices"

	"blaise/compiler/diag"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// inference finds generic arguments by laying the types of a call's arguments over the syntax of
// the parameters' types.
type inference struct {
	*context
	// home is where the parameters are declared.
	home   *scope
	params []*ast.TypeParam
	args   []genericArg
	// firm marks arguments that another of a call's arguments may not widen.
	firm []bool
	// literals holds the untyped constants, which decide only if nothing else can hold them.
	literals [][]*ast.Constant
	// lambdaErrors has those of the lambdas whose parameters were known, which may be why it failed.
	lambdaErrors diag.List
}

func (x *context) newInference(home *scope, params []*ast.TypeParam) *inference {
	count := len(params)
	return &inference{x.trial(), home, params, make([]genericArg, count), make([]bool, count), make([][]*ast.Constant, count), diag.List{}}
}

func (in *inference) isComplete() bool {
	_, unknown := in.outcome()
	return unknown == nil
}

// outcome returns the arguments, or the first parameter that nothing decides.
func (in *inference) outcome() ([]genericArg, *ast.TypeParam) {
	if i := slices.IndexFunc(in.args, func(a genericArg) bool { return a.typ == nil }); i >= 0 {
		return nil, in.params[i]
	}
	return in.args, nil
}

// variantOfAll finds the generic variant whose arguments several constructors, such as Ok and Err,
// decide between them and the hint. It returns nil if they do not.
func (x *context) variantOfAll(operands []operand, hint types.Type) types.Type {
	var in *inference
	var template *symbol
	for _, o := range operands {
		if m, ok := o.entity.(*matchResult); ok {
			return x.variantOfAll(m.results, hint)
		}
		use, ok := o.entity.(*choiceUse)
		if !ok || len(use.choices) == 0 || use.choices[0].owner.kind != templateSymbol {
			continue
		}
		if in == nil {
			template = use.choices[0].owner
			in = x.newInference(template.scope, template.typeParams())
			if origin := x.origins[hint]; origin != nil && origin.template == template {
				for i, arg := range origin.args {
					in.bind(i, arg, true)
				}
			}
		}
		if use.choices[0].owner == template {
			in.fromCall(use.choices[0].payload(), use.args)
		}
	}
	if in != nil {
		if args, unknown := in.outcome(); unknown == nil {
			return x.instantiateType(operands[0].span(), template, args)
		}
	}
	return nil
}

func (in *inference) fromCall(groups []*ast.Param, args []operand) {
	var patterns []*ast.Param
	for _, group := range groups {
		for range group.Names {
			patterns = append(patterns, group)
		}
	}
	args = args[:min(len(args), len(patterns))]
	for i, arg := range args {
		in.fromOperand(patterns[i].Type, arg, paramModes[patterns[i].Mode] == types.ByVar)
	}
	in.settleLiterals()
	for i, arg := range args {
		if l, ok := arg.entity.(*lambda); ok && !in.isComplete() {
			in.fromLambda(patterns[i].Type, l)
		}
	}
}

func (in *inference) settleLiterals() {
	for i, literals := range in.literals {
		for _, literal := range literals {
			known := in.args[i].typ
			if known == nil || isWhole(known) && (!isWhole(literal.Type()) || !fitsType(literal, known)) {
				in.bind(i, genericArg{typ: literal.Type()}, false)
			}
		}
	}
}

func paramIndex(params []*ast.TypeParam, n ast.Node) int {
	if named, ok := n.(*ast.NamedType); ok {
		n = named.Name
	}
	id, ok := n.(*ast.Ident)
	if !ok {
		return -1
	}
	return slices.IndexFunc(params, func(p *ast.TypeParam) bool { return p.Name.Name.Key() == id.Name.Key() })
}

func (in *inference) fromOperand(pattern ast.TypeExpr, arg operand, firm bool) {
	switch e := arg.entity.(type) {
	case *lambda:
		if written := e.written(in.context); written != nil {
			in.fromType(pattern, types.ProcOf(types.Closure, written), true)
		}
		return
	case *brackets:
		if array, ok := pattern.(*ast.ArrayType); ok && array.Elem != nil {
			for _, item := range e.items {
				in.fromOperand(array.Elem, item.low, false)
			}
			return
		}
	}
	if call, ok := arg.entity.(*genericCall); ok {
		if call.usual != nil {
			in.fromType(pattern, call.usual.Sig.Result, firm)
		}
		return
	}
	// Completing the argument is a trial: the chosen parameter type will complete it again.
	v := in.value(arg)
	if v.Type() == types.Nil || isInvalid(v) {
		return
	}
	if i := paramIndex(in.params, pattern); i >= 0 && isLiteral(v) {
		in.literals[i] = append(in.literals[i], v.(*ast.Constant))
		return
	}
	in.fromType(pattern, v.Type(), firm)
}

func (in *inference) fromType(pattern ast.Node, t types.Type, firm bool) {
	if i := paramIndex(in.params, pattern); i >= 0 {
		in.bind(i, genericArg{typ: t}, firm)
		return
	}
	switch pattern := pattern.(type) {
	case *ast.NamedType:
		in.fromType(pattern.Name, t, firm)
	case *ast.GenericExpr:
		in.fromInstance(pattern, t)
	case *ast.ArrayType:
		if types.Elem(t) != nil && pattern.Elem != nil {
			in.fromElements(pattern, t)
		}
	case *ast.PointerType:
		if pointer, ok := t.(*types.Pointer); ok && pointer.Elem() != nil {
			in.fromType(pattern.Target, pointer.Elem(), true)
		}
	case *ast.SetType:
		if set, ok := t.(*types.Set); ok {
			in.fromType(pattern.Base, set.Base, true)
		}
	case *ast.ProcType:
		if proc, ok := t.(*types.Proc); ok {
			in.fromSignature(pattern.Signature, proc.Signature())
		}
	}
}

// fromElements lays a static array's bounds over a pattern such as array[0..N - 1] of T.
func (in *inference) fromElements(pattern *ast.ArrayType, t types.Type) {
	for _, index := range pattern.Indexes {
		array, ok := t.(*types.Array)
		if !ok {
			return
		}
		if bounds, ok := index.(*ast.SubrangeType); ok {
			in.fromBound(bounds.Low, array.Low)
			in.fromBound(bounds.High, array.High)
		} else {
			in.fromType(index, array.Index, true)
		}
		t = array.Elem
	}
	if len(pattern.Indexes) == 0 {
		t = types.Elem(t)
	}
	in.fromType(pattern.Elem, t, true)
}

// fromBound solves N, N + 1 or N - 1 for a constant parameter N.
func (in *inference) fromBound(pattern ast.Expr, value int64) {
	if sum, ok := pattern.(*ast.BinaryExpr); ok {
		switch step, isNumber := sum.Right.(*ast.IntLit); {
		case isNumber && sum.Op == ast.OpAdd:
			in.fromBound(sum.Left, value-int64(step.Value))
		case isNumber && sum.Op == ast.OpSubtract:
			in.fromBound(sum.Left, value+int64(step.Value))
		}
	} else if i := paramIndex(in.params, pattern); i >= 0 {
		in.bind(i, genericArg{types.Int64, types.IntConst(value)}, true)
	}
}

func (in *inference) bind(i int, arg genericArg, firm bool) {
	switch {
	case in.firm[i] || in.params[i].IsConst != (arg.value != nil) || is[*types.OpenArray](arg.typ) || is[*types.Special](arg.typ):
	case arg.value != nil:
		in.args[i], in.firm[i] = genericArg{in.constParamType(in.home, in.params[i]), arg.value}, true
	case firm:
		in.args[i], in.firm[i] = arg, true
	default:
		in.args[i].typ = in.wider(in.args[i].typ, arg.typ)
	}
}

// wider returns a type that narrows neither a nor b, or failing that a. Only a may be nil.
func (c *checker) wider(a, b types.Type) types.Type {
	switch {
	case a == nil || a == types.Nil || types.Identical(a, b):
		return b
	case isInteger(a) && isInteger(b):
		for _, t := range []types.Type{types.Underlying(a), types.Underlying(b), types.Int32, types.Int64} {
			if holds(t, a) && holds(t, b) {
				return t
			}
		}
	case isNumber(a) && isNumber(b) && (isFloat(a) || isFloat(b)):
		return types.Double
	}
	if class, ok := a.(*types.Class); ok {
		if other, ok := b.(*types.Class); ok {
			for class.Parent() != nil && !other.DescendsFrom(class) {
				class = class.Parent()
			}
			return class
		}
	}
	if c.satisfies(a, b) {
		return b
	}
	return a
}

func (in *inference) fromInstance(pattern *ast.GenericExpr, t types.Type) {
	name, ok := in.in(in.home).trial().typeExpr(pattern.Base).entity.(*templateName)
	if !ok || len(name.symbol.typeParams()) != len(pattern.Args) {
		return
	}
	var args []genericArg
	if origin := in.originAmongAncestors(name.symbol, t); origin != nil {
		args = origin.args
	} else if decl := name.symbol.decl.(*ast.TypeDecl); in.origins[t] == nil || is[*types.Proc](t) {
		// A structural template, such as a procedural type, is matched by what it stands for.
		if _, isAlias := decl.Type.(*ast.NamedType); !isAlias && !in.isRecursive(decl) {
			inner := in.newInference(name.symbol.scope, decl.TypeParams)
			inner.fromType(decl.Type, t, true)
			args = inner.args
		}
	}
	for i, arg := range args {
		if j := paramIndex(in.params, pattern.Args[i]); j >= 0 && arg.typ != nil {
			in.bind(j, arg, true)
		} else if arg.typ != nil && arg.value == nil {
			in.fromType(pattern.Args[i], arg.typ, true)
		} else if n, ok := arg.value.(types.IntConst); ok {
			in.fromBound(pattern.Args[i], int64(n))
		}
	}
}

// isRecursive reports whether the inference is already inside the template.
func (in *inference) isRecursive(decl *ast.TypeDecl) bool { return in.params[0] == decl.TypeParams[0] }

func (in *inference) originAmongAncestors(template *symbol, t types.Type) *instance {
	if origin := in.origins[t]; origin != nil && origin.template == template {
		return origin
	}
	s := in.structures[t]
	if s == nil {
		return nil
	}
	parent := in.parentOf(s)
	for _, implemented := range s.interfaces {
		if origin := in.originAmongAncestors(template, implemented); origin != nil {
			return origin
		}
	}
	if parent == nil {
		return nil
	}
	return in.originAmongAncestors(template, parent.typ)
}

func (in *inference) fromSignature(pattern *ast.Signature, sig *types.Signature) {
	i := 0
	for _, group := range pattern.Params {
		for range group.Names {
			if i < len(sig.Params) && group.Type != nil {
				in.fromType(group.Type, sig.Params[i].Type, true)
			}
			i++
		}
	}
	if pattern.Result != nil {
		in.fromType(pattern.Result, sig.Result, true)
	}
}

// fromLambda gives a lambda the parameter types that are known so far, and learns from its result.
func (in *inference) fromLambda(pattern ast.TypeExpr, l *lambda) {
	known := in.home.child()
	for i, param := range in.params {
		arg := in.args[i]
		if arg.typ == nil {
			// A stand-in for what the lambda is about to decide; bind ignores it.
			arg.typ = types.Nil
		}
		in.insert(known, arg.symbol(param.Name))
	}
	proc, ok := in.in(known).trial().paramType(pattern).(*types.Proc)
	if !ok || len(proc.Signature().Params) != countParams(l.node.Params) {
		return
	}
	for i, arg := range in.args {
		in.firm[i] = arg.typ != nil
	}
	quiet := in.trial()
	sig := l.trySignature(quiet, proc.Signature())
	if !slices.ContainsFunc(sig.Params, func(p types.Param) bool { return p.Type == types.Nil }) {
		in.lambdaErrors.Merge(quiet.report)
	}
	in.fromType(pattern, types.ProcOf(proc.Kind, sig), true)
}
