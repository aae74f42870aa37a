package sema

import (
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// routine is a routine with the syntax behind it. A generic one has no signature, only instances.
type routine struct {
	*types.Routine
	visibility ast.Visibility
	// heading is the first declaration, and scope is where its signature is resolved.
	heading *ast.RoutineDecl
	scope   *scope
	// definition is the declaration with the body, once that has been looked for.
	definition *ast.RoutineDecl
	searched   bool
	// overloads is the routines that share the name in the scope, this one included.
	overloads []*routine

	template  *routine
	instances map[string]*instance

	needed, checked bool
	body            *Body
	attributes      []*ast.Construct
}

func (r *routine) isTemplate() bool { return r.Sig == nil }

func (r *routine) isOverloaded() bool { return r.Is(types.Overload) }

func (r *routine) isOperator() bool { return r.heading.Kind == ast.KindOperator }

func (r *routine) isDestructor() bool {
	return r.Kind == types.InstanceMethod && r.Name.Key() == destroyName && is[*types.Class](r.Owner) &&
		len(r.heading.Signature.Params) == 0
}

func (r *routine) sameParams(other *routine) bool {
	if r.isTemplate() || other.isTemplate() {
		return sameSpelling(r.heading, other.heading)
	}
	return r.Sig.SameParams(other.Sig)
}

func sameSpelling(a, b *ast.RoutineDecl) bool {
	return len(a.TypeParams) == len(b.TypeParams) && spellParams(a.Signature) == spellParams(b.Signature)
}

// describe spells the heading for a message.
func (r *routine) describe() string {
	if r.isTemplate() {
		return "the generic routine " + r.FullName
	}
	return r.Sig.Heading(r.FullName)
}

var directives = map[source.Name]types.RoutineFlags{
	source.Intern("virtual"):      types.Virtual,
	source.Intern("override"):     types.Override | types.Virtual,
	source.Intern("abstract"):     types.Abstract | types.Virtual,
	source.Intern("overload"):     types.Overload,
	source.Intern("inline"):       types.Inline,
	source.Intern("varargs"):      types.Varargs,
	source.Intern("nostackframe"): types.NoStackFrame,
}

// idleDirectives are accepted, and change nothing.
var idleDirectives = strings.Fields(`forward static assembler cdecl stdcall register pascal safecall reintroduce final
	deprecated platform experimental`)

func (x *context) checkDirectiveWords(n *ast.RoutineDecl) {
	for _, word := range n.Directives {
		key := word.Name.Key()
		if directives[key] == 0 && !slices.Contains(idleDirectives, key.String()) {
			x.errorf(word.Span(), "'%s' is not a directive%s", word.Name, x.suggestion(word.Name, func() []string {
				return append([]string{"virtual", "override", "abstract", "overload", "inline", "varargs"}, idleDirectives...)
			}))
		}
	}
	switch isFunction := n.Kind == ast.KindFunction || n.Kind == ast.KindOperator; {
	case isFunction && n.Signature.Result == nil:
		x.errorf(n.Name.Span(), "a function needs a result type: 'function %s(...): TypeName'", n.Name.Name)
	case !isFunction && n.Signature.Result != nil:
		x.errorf(n.Signature.Result.Span(), "only a function has a result type; write 'function %s'", n.Name.Name)
	}
}

func directiveFlags(n *ast.RoutineDecl) types.RoutineFlags {
	var flags types.RoutineFlags
	for _, word := range n.Directives {
		flags |= directives[word.Name.Key()]
	}
	return flags
}

// resolveRoutines makes a routine of each heading, and pairs later declarations with earlier ones.
func (x *context) resolveRoutines(sym *symbol) {
	var routines []*routine
	if x.scope == x.scope.module.private {
		if public := x.find(x.scope.module.public, sym.name); public != nil && public.kind == routineSymbol {
			x.resolve(public)
			routines = slices.Clone(public.routines)
		}
	}
	for _, h := range sym.headings {
		r := x.newRoutine(h)
		if earlier := x.earlierDeclaration(routines, r); earlier != nil {
			x.pairBody(earlier, r)
			continue
		}
		if len(routines) > 0 && !r.isOperator() && !r.Is(types.Overload|types.Override) && !routines[0].isOverloaded() {
			x.errorf(r.Span, "'%s' is already declared; to overload it, mark each declaration 'overload'", r.Name).
				Notef(routines[0].Span, "the earlier declaration is here")
		}
		routines = append(routines, r)
		x.routines[r.Routine] = r
	}
	for _, r := range routines {
		if r.scope == x.scope {
			r.overloads = routines
			x.nameRoutine(r)
		}
	}
	sym.routines = routines
}

// earlierDeclaration returns the routine that r declares again, if there is one.
func (x *context) earlierDeclaration(routines []*routine, r *routine) *routine {
	if x.scope.members != nil && x.scope.instance != nil {
		return nil // overloads that differ in the template may coincide in an instance
	}
	if i := slices.IndexFunc(routines, r.sameParams); i >= 0 {
		return routines[i]
	}
	// With no overloading, a body belongs to the one heading, even if it gets the parameters wrong.
	if len(routines) != 1 || x.scope.members != nil || routines[0].isOverloaded() || r.isOverloaded() {
		return nil
	}
	if routines[0].definition == nil && (r.definition != nil || x.scope.module != x.self) {
		return routines[0]
	}
	return nil
}

func (x *context) pairBody(earlier, r *routine) {
	if x.scope.module != x.self && x.scope.routine == nil {
		earlier.adoptBinding(r)
		return
	}
	if earlier.definition != nil || earlier.Is(types.External) || x.scope.members != nil || r.definition == nil && !r.Is(types.External) {
		x.redeclared(r.Name, r.Span, earlier.Span)
		return
	}
	if r.Is(types.External) && earlier.scope != r.scope {
		x.errorf(r.Span, "put the external clause on the declaration of '%s' in the interface", r.Name)
	}
	earlier.definition = r.definition
	earlier.adoptBinding(r)
	if len(earlier.heading.TypeParams) != len(r.heading.TypeParams) {
		x.reportDisagreement(earlier, r.heading)
		earlier.checked = true
	}
}

func (r *routine) adoptBinding(later *routine) {
	r.Flags |= later.Flags & (types.Inline | types.NoStackFrame | types.External | types.Varargs)
	if later.Is(types.External) {
		r.LinkName, r.Library = later.LinkName, later.Library
	}
}

func (x *context) reportDisagreement(r *routine, definition *ast.RoutineDecl) {
	x.errorf(definition.Name.Span(), "the heading of this body differs from the declaration of '%s'", r.Name).
		Notef(r.Span, "that is %s", r.describe())
}

func (x *context) newRoutine(h heading) *routine {
	n := h.decl
	r := &routine{
		Routine:    &types.Routine{Object: objectFor(n.Name, nil), Flags: directiveFlags(n), Slot: noSlot},
		visibility: h.visibility, heading: n, scope: x.scope,
	}
	if n.Body != nil {
		r.definition = n
	}
	if owner := x.scope.members; owner != nil {
		r.Owner = owner.typ
		switch {
		case n.Kind == ast.KindConstructor:
			r.Kind = types.Constructor
		case !h.static:
			r.Kind = types.InstanceMethod
		}
	} else if x.scope.routine != nil {
		r.Outer = x.scope.routine.Routine
	}
	if r.isDestructor() {
		r.Flags |= types.Virtual
	}
	if len(n.TypeParams) == 0 {
		r.Sig = x.signature(n.Signature)
		if n.Kind == ast.KindFunction && n.Signature.Result == nil {
			r.Sig.Result = types.Invalid
		}
	}
	if n.External != nil {
		r.Flags |= types.External
		r.Library, r.LinkName = n.External.Library, n.External.Symbol
		if r.LinkName == "" {
			r.LinkName = n.Name.Name.String()
		}
	}
	x.applyRoutineAttributes(r)
	if x.scope.module == x.self || x.scope.instance != nil {
		x.checkDirectives(r)
	}
	return r
}

func (x *context) nameRoutine(r *routine) {
	name := r.Name.String()
	r.FullName = name
	if r.Owner != nil {
		r.FullName = r.Owner.String() + "." + name
	}
	r.Linkage = x.linkage(r.scope, r.Name)
	if r.Is(types.External) {
		return
	}
	if r.isOperator() {
		name = "operator." + name
	}
	r.LinkName = r.scope.prefix + name
	switch {
	case r.isTemplate() || !r.hasNamesakes():
	case r.scope.instance != nil:
		r.LinkName += "(" + spellParams(r.heading.Signature) + ")"
	default:
		r.LinkName += r.Sig.ParamsKey()
	}
}

// hasNamesakes gives the same answer in an importer, which may not see the private overloads.
func (r *routine) hasNamesakes() bool { return r.isOverloaded() || len(r.overloads) > 1 }

func (x *context) checkDirectives(r *routine) {
	n := r.heading
	x.checkDirectiveWords(n)
	inClass := is[*types.Class](r.Owner)
	switch {
	case r.isOperator():
		x.checkOperator(r)
	case n.Kind == ast.KindConstructor && r.Owner != nil && !inClass:
		x.errorf(r.Span, "only a class has constructors; write 'static function %s(...): %s'", r.Name, r.Owner)
	case (n.Kind == ast.KindConstructor || n.Kind == ast.KindDestructor) && !inClass:
		x.errorf(r.Span, "a constructor or destructor must belong to a class")
	case r.Is(types.Virtual) && (!inClass || r.Kind == types.FreeRoutine):
		x.errorf(r.Span, "only a method of a class, and not a static one, can be virtual")
	case r.isTemplate() && (r.Is(types.Virtual|types.External) || r.Kind == types.Constructor || is[*types.Interface](r.Owner)):
		x.errorf(r.Span, "a generic routine cannot be virtual, external, a constructor or part of an interface")
	case r.Is(types.Varargs) && (!r.Is(types.External) || r.isOverloaded()):
		x.errorf(r.Span, "only an external routine that is not overloaded can be varargs")
	case r.Is(types.External) && r.Kind != types.FreeRoutine:
		x.errorf(r.Span, "a method cannot be external")
	case r.Is(types.Abstract) && n.Body != nil:
		x.errorf(r.Span, "an abstract method has no body")
	case r.isDestructor() && n.Signature.Result != nil:
		x.errorf(r.Span, "Destroy cannot return a value")
	}
}

var paramModes = [...]types.Mode{ast.ModeValue: types.ByValue, ast.ModeConst: types.ByConst, ast.ModeVar: types.ByVar, ast.ModeOut: types.ByVar}

func (x *context) signature(n *ast.Signature) *types.Signature {
	sig := &types.Signature{Params: x.params(n.Params), Result: types.Void}
	if n.Result != nil {
		sig.Result = x.typeOf(n.Result)
	}
	return sig
}

func (x *context) params(groups []*ast.Param) []types.Param {
	params := make([]types.Param, 0, countParams(groups))
	for _, group := range groups {
		p := types.Param{Mode: paramModes[group.Mode], Type: x.paramType(group.Type)}
		switch {
		case group.Default == nil:
			if len(params) > 0 && params[len(params)-1].Default != nil {
				x.errorf(group.Span(), "a parameter that follows one with a default needs a default too")
				p.Default = types.ZeroConst{}
			}
		case p.Mode == types.ByVar || is[*types.OpenArray](p.Type):
			x.errorf(group.Default.Span(), "a var, out or open array parameter cannot have a default")
			p.Default = types.ZeroConst{}
		default:
			p.Default = x.initialValue(group.Default, p.Type).Value
		}
		for _, name := range group.Names {
			p.Name, p.Span = name.Name, name.Span()
			params = append(params, p)
		}
	}
	return params
}

func (x *context) paramType(n ast.TypeExpr) types.Type {
	array, ok := n.(*ast.ArrayType)
	switch {
	case n == nil:
		return types.Invalid
	case !ok || len(array.Indexes) > 0:
		return x.typeOf(n)
	case array.Elem == nil:
		return &types.OpenArray{Elem: x.systemType("TVarRec")}
	}
	return &types.OpenArray{Elem: x.typeOf(array.Elem)}
}
