package sema

import (
	"slices"
	"strings"

	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (r typeResolver) newVariant(n *ast.VariantType) *types.Variant {
	t := &types.Variant{Naming: r.nameOr(n)}
	x, span := r.frozen(), n.Span()
	if r.decl != nil {
		span = r.decl.Name.Span()
	}
	for i, declared := range n.Alternatives {
		if earlier := alternativeOf(t, declared.Name.Name); earlier != nil {
			x.redeclared(declared.Name.Name, declared.Name.Span(), earlier.Span)
		}
		t.Alternatives = append(t.Alternatives, &types.Alternative{Object: objectFor(declared.Name, t), Variant: t, Tag: int64(i)})
		x.noteObject(declared.Name, &t.Alternatives[i].Object, t)
	}
	if len(n.Alternatives) == 0 {
		x.errorf(span, "a variant needs at least one alternative")
	}
	layingOut := false
	t.ResolveLayout = func() *types.Layout {
		layout := &types.Layout{Size: t.TagType().Bytes, Align: t.TagType().Bytes}
		if layingOut {
			x.containsItself(span, t)
			return layout
		}
		layingOut = true
		defer push(&x.containing, t)()
		for i, alternative := range t.Alternatives {
			alternative.Payload = x.payload(t, n.Alternatives[i].Payload)
			layout.Place(alternative.Payload, t.TagType().Bytes, false)
		}
		x.checkSize(span, layout)
		return layout
	}
	r.validate(func() { t.Layout() })
	return t
}

func (x *context) payload(owner *types.Variant, groups []*ast.Param) []*types.Field {
	var fields []*types.Field
	for _, group := range groups {
		var t types.Type = types.Invalid
		if group.Type != nil {
			t = x.typeOf(group.Type)
		}
		if group.Mode != ast.ModeValue || group.Default != nil {
			x.errorf(group.Span(), "a payload is a list of fields, with no const, var or default")
		}
		for _, name := range group.Names {
			if i := slices.IndexFunc(fields, func(f *types.Field) bool { return f.Name.Key() == name.Name.Key() }); i >= 0 && name.Name != ignoredName {
				x.redeclared(name.Name, name.Span(), fields[i].Span)
			}
			fields = append(fields, &types.Field{Object: objectFor(name, owner), Type: t})
		}
	}
	return fields
}

func alternativeOf(t *types.Variant, name source.Name) *types.Alternative {
	for _, alternative := range t.Alternatives {
		if alternative.Name.Key() == name.Key() {
			return alternative
		}
	}
	return nil
}

func (c choice) isAlternative() bool {
	_, ok := c.node.(*ast.VariantType)
	return ok
}

func (c choice) payload() []*ast.Param {
	alternatives := c.node.(*ast.VariantType).Alternatives
	return alternatives[slices.IndexFunc(alternatives, func(a *ast.AlternativeDecl) bool { return a.Name == c.name })].Payload
}

// typeOfChoice resolves the enumeration or variant, which must not be generic, that has a choice.
func (c *checker) typeOfChoice(ch choice) types.Type {
	owner := ch.owner
	key := declaredKey{ch.node, owner.scope.instance}
	if c.declared[key] == nil {
		c.resolve(owner)
		c.resolveNested(owner, key)
	}
	if t := c.declared[key]; t != nil {
		return t
	}
	return c.in(owner.scope).typeOf(ch.node)
}

// resolveNested resolves the members of a type until the wanted declaration has been met.
func (c *checker) resolveNested(owner *symbol, wanted declaredKey) {
	s := c.structures[owner.typ]
	if s == nil || s.decl != owner.decl {
		return
	}
	for _, sym := range s.scope().symbols {
		if c.declared[wanted] == nil && sym.kind != routineSymbol && sym.decl.Span().Contains(wanted.node.Span().Start) {
			c.resolve(sym)
			c.resolveNested(sym, wanted)
		}
	}
}

// choiceUse is an enumeration's member or a variant's constructor, which the expected type may pick.
type choiceUse struct {
	at
	id      *ast.Ident
	choices []choice
	// known is the type, if the name was qualified by it.
	known  types.Type
	called bool
	args   []operand
}

func (x *context) choiceOperand(span source.Span, id *ast.Ident, choices []choice) operand {
	use := &choiceUse{at: at{span}, id: id, choices: choices}
	if len(choices) == 1 && !choices[0].isAlternative() {
		return operand{value: use.natural(x)}
	}
	return operand{entity: use}
}

func (x *context) calledChoice(span source.Span, name *choiceUse, args []operand) operand {
	use := *name
	use.span, use.called, use.args = span, true, args
	for i, arg := range args {
		args[i] = x.settled(arg)
	}
	return operand{entity: &use}
}

func (u *choiceUse) describe() string { return "'" + u.id.Name.String() + "'" }

// belongsTo reports whether the name can be one of t's.
func (u *choiceUse) belongsTo(x *context, t types.Type) bool {
	if u.known != nil {
		return u.known == t
	}
	switch t := t.(type) {
	case *types.Enum:
		return !u.called && x.enumIndex[t][u.id.Name.Key()] != nil
	case *types.Variant:
		return alternativeOf(t, u.id.Name) != nil
	}
	return false
}

func (u *choiceUse) fit(x *context, t types.Type) fit {
	if t = types.Underlying(t); !u.belongsTo(x, t) {
		if u.called || u.known != nil {
			return fit{}
		}
		v := u.natural(x.trial())
		f, _ := x.classify(v, t)
		return fitIf(f.ok() && !isInvalid(v))
	}
	total := exactFit
	if variant, ok := t.(*types.Variant); ok {
		variant.Layout()
		payload := alternativeOf(variant, u.id.Name).Payload
		for i, arg := range u.args[:min(len(u.args), len(payload))] {
			f := x.fitOf(arg, payload[i].Type)
			total = fit{min(total.score, f.score), total.cost + f.cost}
		}
	}
	return total
}

func (u *choiceUse) finish(x *context, t types.Type) ast.Value {
	switch t = types.Underlying(t); {
	case t == types.Invalid:
		return x.discard(u.span, u.args...)
	case u.belongsTo(x, t):
		return u.build(x, t)
	case is[*types.Variant](t) && u.known == nil:
		x.discard(u.span, u.args...)
		return x.fail(u.span, "%s is not an alternative of %s, which has %s", u.describe(), t, alternativeNames(t.(*types.Variant).Alternatives))
	}
	return u.natural(x)
}

func alternativeNames(alternatives []*types.Alternative) string {
	names := make([]string, len(alternatives))
	for i, alternative := range alternatives {
		names[i] = alternative.Name.String()
	}
	return strings.Join(names, ", ")
}

func (u *choiceUse) natural(x *context) ast.Value {
	if u.known != nil {
		return u.build(x, u.known)
	}
	choices := u.choices
	for _, unwanted := range []func(choice) bool{
		func(c choice) bool { return u.called && !c.isAlternative() },
		func(c choice) bool { return x.inPrelude(c.owner.scope) },
	} {
		if rest := slices.DeleteFunc(slices.Clone(choices), unwanted); len(rest) > 0 {
			choices = rest
		}
	}
	// A nested type's choices are entered in each scope around it.
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.node != choices[0].node }); i >= 0 {
		x.errorf(u.span, "%s belongs to more than one type, and nothing here says which; write TypeName.%s", u.describe(), u.id.Name).
			Notef(choices[0].name.Span(), "it is declared here").Notef(choices[i].name.Span(), "and here")
		return x.discard(u.span, u.args...)
	}
	if choices[0].owner.kind == templateSymbol {
		return u.inferred(x, choices[0])
	}
	return u.build(x, x.typeOfChoice(choices[0]))
}

// inferred completes the constructor of a generic variant from its arguments.
func (u *choiceUse) inferred(x *context, c choice) ast.Value {
	template := c.owner
	in := x.newInference(template.scope, template.typeParams())
	in.fromCall(c.payload(), u.args)
	args, unknown := in.outcome()
	if unknown == nil {
		return u.build(x, x.instantiateType(u.span, template, args))
	}
	if !slices.ContainsFunc(u.args, operand.isInvalid) {
		usage := (&templateName{symbol: template}).usage()
		x.errorf(u.span, "nothing here says which %s this %s is; give it a target, or write %s<...>.%s", usage, u.describe(), template.name, u.id.Name)
	}
	return x.invalid(u.span)
}

func (u *choiceUse) build(x *context, t types.Type) ast.Value {
	switch t := t.(type) {
	case *types.Enum:
		member := x.enumIndex[t][u.id.Name.Key()]
		if member == nil {
			return x.fail(u.span, "%s is used before its ordinal is known", u.describe())
		}
		if u.called {
			return x.fail(u.span, "%s is a member of an enumeration, which cannot be called", u.describe())
		}
		x.noteObject(u.id, &member.Object, t)
		return x.namedConstant(u.span, member)
	case *types.Variant:
		t.Layout()
		alternative := alternativeOf(t, u.id.Name)
		x.noteObject(u.id, &alternative.Object, t)
		sig := &types.Signature{Result: t}
		for _, field := range alternative.Payload {
			sig.Params = append(sig.Params, types.Param{Name: field.Name, Type: field.Type})
		}
		if args, ok := x.bind(u.span, alternative.Name.String(), alternative.Span, sig, u.args); ok {
			return x.arena.NewVariantValue(u.span, t, alternative, args)
		}
	}
	return x.invalid(u.span)
}
