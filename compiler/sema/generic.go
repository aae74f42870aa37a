package sema

import (
	"strconv"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

const (
	maxInstanceDepth = 200
	// maxInstanceName stops arguments that double at each level long before the depth limit would.
	maxInstanceName = 1 << 14
)

// instance is a generic type or routine with its arguments.
type instance struct {
	name string
	// template is the symbol of a generic type, and nil for a routine.
	template *symbol
	args     []genericArg
	// scope binds the parameters.
	scope *scope
	// site is where it was first asked for, which is inside requester if that is not nil.
	site      source.Span
	requester *instance
	depth     int
	// rejected says that an argument breaks its constraint.
	rejected bool

	typ     types.Type
	routine *routine
}

// genericArg is a type or, if value is set, a constant of that type.
type genericArg struct {
	typ   types.Type
	value types.Constant
}

func (a genericArg) spell(spellType func(types.Type) string) string {
	switch value := a.value.(type) {
	case types.IntConst:
		return strconv.FormatInt(int64(value), 10)
	case types.FloatConst:
		return strconv.FormatFloat(float64(value), 'g', -1, 64)
	case types.StringConst:
		return strconv.QuoteToASCII(string(value))
	}
	return spellType(a.typ)
}

func spellArgs(args []genericArg, spellType func(types.Type) string) string {
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = arg.spell(spellType)
	}
	return "<" + strings.Join(parts, ",") + ">"
}

func (a genericArg) symbol(name *ast.Ident) *symbol {
	sym := &symbol{kind: typeSymbol, state: resolved, name: name.Name, span: name.Span(), typ: a.typ}
	if a.value != nil {
		sym.kind, sym.constant = constSymbol, &types.Const{Object: objectFor(name, nil), Type: a.typ, Value: a.value}
	}
	return sym
}

// rename binds the instance's arguments in a scope, under the given names.
func (in *instance) rename(s *scope, params []*ast.TypeParam) {
	for i, param := range params[:min(len(params), len(in.args))] {
		if s.get(param.Name.Name) == nil {
			s.put(in.args[i].symbol(param.Name))
		}
	}
}

// templateName is a generic type that has yet to be given its arguments.
type templateName struct {
	at
	symbol *symbol
}

func (t *templateName) describe() string { return "the generic type " + t.usage() }

func (t *templateName) usage() string {
	var names []string
	for _, param := range t.symbol.typeParams() {
		names = append(names, param.Name.Name.String())
	}
	return t.symbol.name.String() + "<" + strings.Join(names, ", ") + ">"
}

func (sym *symbol) typeParams() []*ast.TypeParam { return sym.decl.(*ast.TypeDecl).TypeParams }

func (x *context) VisitGenericExpr(n *ast.GenericExpr) operand {
	base := x.callee(n.Base)
	written := make([]operand, len(n.Args))
	for i, arg := range n.Args {
		written[i] = x.typeExpr(arg)
	}
	switch e := base.entity.(type) {
	case *templateName:
		if len(n.Args) == 0 {
			return x.diamondType(n, e)
		}
		params := e.symbol.typeParams()
		if len(params) != len(written) {
			return x.failed(n.Span(), "%s takes %s, not %d", e.usage(), plural(len(params), "argument"), len(written))
		}
		args, ok := x.genericArgs(e.symbol.scope, params, written)
		if !ok && !x.indexing {
			return operand{value: x.invalid(n.Span())}
		}
		return x.typeOperand(n.Span(), x.instantiateType(n.Span(), e.symbol, args))
	case *routineName:
		named := *e
		named.span, named.typeArgs = n.Span(), written
		return operand{entity: &named}
	}
	if base.isInvalid() {
		return base
	}
	return x.failed(n.Span(), "%s is not generic, and takes no type arguments", base.describe())
}

// genericArgs checks written arguments against the kinds of the parameters, which are declared in home.
func (x *context) genericArgs(home *scope, params []*ast.TypeParam, written []operand) ([]genericArg, bool) {
	args := make([]genericArg, len(params))
	valid := true
	for i, param := range params {
		if param.IsConst {
			args[i] = x.constantArg(home, param, written[i])
		} else {
			args[i].typ = x.asType(written[i])
		}
		valid = valid && args[i].typ != types.Invalid
	}
	return args, valid
}

func (x *context) constantArg(home *scope, param *ast.TypeParam, written operand) genericArg {
	t := x.constParamType(home, param)
	given := x.constantOf(x.valueFor(written, t))
	value := x.constantOf(x.convert(given, t))
	if n, ok := given.Value.(types.IntConst); ok && isOrdinal(t) && !isInvalid(value) && value.Value != n {
		x.errorf(written.span(), "%d does not fit in %s, the type of '%s'", n, t, param.Name.Name)
		return genericArg{typ: types.Invalid}
	}
	return genericArg{value.Type(), value.Value}
}

func (c *checker) constParamType(home *scope, param *ast.TypeParam) types.Type {
	if param.Type == nil {
		return types.Int64
	}
	x := c.in(home)
	t := x.typeOf(param.Type)
	if !isOrdinal(t) && !isFloat(t) && t != types.String && t != types.Invalid {
		x.errorf(param.Type.Span(), "a constant parameter must be an ordinal, a float or a string, not %s", t)
		return types.Invalid
	}
	return t
}

// newInstance binds the parameters in a scope inside home. It returns nil past the limits.
func (x *context) newInstance(site source.Span, name string, home *scope, params []*ast.TypeParam, args []genericArg) *instance {
	if x.tooDeep {
		return nil
	}
	in := &instance{args: args, site: site, requester: x.scope.instance, depth: 1, scope: home.child()}
	in.name = name + spellArgs(args, types.Type.String)
	if in.requester != nil {
		in.depth = in.requester.depth + 1
	}
	here := x.frozen()
	if in.depth > maxInstanceDepth || len(in.name) > maxInstanceName {
		x.tooDeep = true
		here.errorf(site, "instantiating '%s' never ends, or nests deeper than the limit of %d", name, maxInstanceDepth)
		return nil
	}
	in.scope.instance = in
	for i, param := range params {
		x.insert(in.scope, args[i].symbol(param.Name))
	}
	if x.report == nil {
		x.later(func() { here.checkConstraints(in, params) })
	}
	return in
}

func (x *context) instantiateType(site source.Span, template *symbol, args []genericArg) types.Type {
	key := spellArgs(args, types.Key)
	if in := template.instances[key]; in != nil {
		if in.typ == nil {
			x.errorf(site, "%s depends on itself", in.name)
			return types.Invalid
		}
		return in.typ
	}
	n := template.decl.(*ast.TypeDecl)
	in := x.newInstance(site, template.name.String(), template.scope, n.TypeParams, args)
	if in == nil {
		return types.Invalid
	}
	if template.instances == nil {
		template.instances = map[string]*instance{}
	}
	template.instances[key] = in
	in.template = template
	linkName := template.scope.prefix + template.name.String() + key
	in.scope.prefix = linkName + "."
	in.typ = x.in(in.scope).declaredType(n, types.Naming{Name: in.name, LinkName: linkName})
	if _, isAlias := n.Type.(*ast.NamedType); !isAlias && in.typ != types.Invalid {
		x.origins[in.typ] = in
	}
	return in.typ
}

func (x *context) instantiateRoutine(site source.Span, template *routine, args []genericArg) *routine {
	key := spellArgs(args, types.Key)
	if in := template.instances[key]; in != nil {
		return in.routine
	}
	in := x.newInstance(site, template.Name.String(), template.scope, template.heading.TypeParams, args)
	if in == nil {
		return nil
	}
	copied := *template.Routine
	r := &routine{Routine: &copied, visibility: template.visibility, heading: template.heading, scope: in.scope, template: template}
	r.Sig = x.in(in.scope).signature(r.heading.Signature)
	r.Linkage = types.Shared
	r.FullName += spellArgs(args, types.Type.String)
	r.LinkName += key
	if template.hasNamesakes() {
		r.LinkName += "(" + spellParams(r.heading.Signature) + ")"
	}
	if template.instances == nil {
		template.instances = map[string]*instance{}
	}
	in.routine, template.instances[key], x.routines[r.Routine] = r, in, r
	return r
}

func (x *context) checkConstraints(in *instance, params []*ast.TypeParam) {
	if in.routine != nil && !in.routine.needed {
		return // it lost to another overload
	}
	for i, param := range params {
		t, needed := in.args[i].typ, ""
		switch {
		case param.IsConst:
		case param.NeedsClass && !is[*types.Class](t):
			needed = "be a class"
		case param.NeedsRecord && isObject(t):
			needed = "be a value type"
		case param.Type != nil:
			if bound := x.in(in.scope).typeOf(param.Type); !x.satisfies(t, bound) {
				needed = "be or descend from " + bound.String()
				if is[*types.Interface](bound) {
					needed = "implement " + bound.String()
				}
			}
		}
		if needed != "" {
			in.rejected = true
			x.errorf(in.site, "%s cannot stand for '%s', which must %s", t, param.Name.Name, needed).
				Notef(param.Span(), "the constraint is here")
		}
	}
}

// satisfies reports whether t is bound, descends from it or implements it.
func (c *checker) satisfies(t, bound types.Type) bool {
	switch t := t.(type) {
	case *types.Class:
		switch bound := bound.(type) {
		case *types.Class:
			return t.DescendsFrom(bound) || c.hasUnknownAncestor(c.structures[t])
		case *types.Interface:
			return c.implements(t, bound)
		}
	case *types.Interface:
		if bound, ok := bound.(*types.Interface); ok {
			return t.DescendsFrom(bound)
		}
	}
	return types.Identical(t, bound)
}

// isRejected reports whether a constraint has failed, which would only fail again in the bodies.
func (in *instance) isRejected() bool {
	for ; in != nil; in = in.scope.parent.instance {
		if in.rejected {
			return true
		}
	}
	return false
}

// diamond is an expression that starts with TName<>, and takes the arguments from its target.
type diamond struct {
	at
	node ast.Expr
}

func startsWithDiamond(n ast.Expr) bool {
	member, ok := n.(*ast.MemberExpr)
	if !ok {
		return false
	}
	generic, ok := member.Base.(*ast.GenericExpr)
	return ok && len(generic.Args) == 0
}

func (d *diamond) describe() string { return "a generic type with no arguments" }

func (d *diamond) fit(x *context, t types.Type) fit { return fitIf(x.origins[t] != nil) }

func (d *diamond) finish(x *context, t types.Type) ast.Value {
	inner := *x
	inner.diamond = t
	return inner.value(inner.expr(d.node))
}

func (d *diamond) natural(x *context) ast.Value { return d.finish(x, types.Void) }

func (x *context) diamondType(n *ast.GenericExpr, template *templateName) operand {
	target := x.diamond
	x.diamond = nil
	if target == types.Invalid {
		return operand{value: x.invalid(n.Span())}
	}
	origin := x.origins[target]
	if origin == nil || len(origin.args) != len(template.symbol.typeParams()) {
		return x.failed(n.Span(), "there is no generic target here to take the arguments from; write %s", template.usage())
	}
	return x.typeOperand(n.Span(), x.instantiateType(n.Span(), template.symbol, origin.args))
}
