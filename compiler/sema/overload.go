package sema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/types"
)

// candidate is an overload that the arguments suit.
type candidate struct {
	*routine
	fit
	defaults int
}

// compare orders the better candidate first.
func (a candidate) compare(b candidate) int {
	generic := func(c candidate) int { return side(c.template != nil) }
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.defaults, b.defaults), cmp.Compare(a.cost, b.cost),
		cmp.Compare(generic(a), generic(b)))
}

// choose picks the routine that a call means. With one routine it leaves the arguments to bind,
// whose messages are more exact.
func (x *context) choose(span source.Span, name *routineName, args []operand) *routine {
	if len(name.routines) == 1 {
		return x.specialise(span, name, name.routines[0], args)
	}
	for i, arg := range args {
		if p, ok := arg.entity.(*propertyUse); arg.entity != nil && (!ok || !p.isPlainField()) {
			args[i] = x.settled(arg)
		}
	}
	var suited []candidate
	for _, r := range name.routines {
		if r.isTemplate() || name.typeArgs != nil {
			r = x.trial().specialise(span, name, r, args)
		}
		if r != nil {
			if f := x.argumentsFit(r, args); f.ok() {
				suited = append(suited, candidate{r, f, max(len(r.Sig.Params)-len(args), 0)})
			}
		}
	}
	slices.SortStableFunc(suited, candidate.compare)
	switch {
	case slices.ContainsFunc(args, operand.isInvalid):
	case len(suited) == 0:
		listCandidates(x.errorf(span, "no overload of '%s' takes (%s)", name.id.Name, describeArgs(args)), name.routines)
	case len(suited) > 1 && suited[0].compare(suited[1]) == 0 && suited[0].scope.module == suited[1].scope.module:
		listCandidates(x.errorf(span, "this call of '%s' with (%s) is ambiguous; cast an argument", name.id.Name, describeArgs(args)),
			[]*routine{suited[0].routine, suited[1].routine})
	default:
		if in := suited[0].scope.instance; suited[0].template != nil {
			here := x.frozen()
			x.later(func() { here.checkConstraints(in, suited[0].heading.TypeParams) })
		}
		return suited[0].routine
	}
	return nil
}

func listCandidates(d *diag.Diagnostic, routines []*routine) {
	for _, r := range routines {
		d.Notef(r.Span, "candidate: %s", r.describe())
	}
}

func describeArgs(args []operand) string {
	parts := make([]string, len(args))
	for i, arg := range args {
		parts[i] = arg.describe()
	}
	return strings.Join(parts, ", ")
}

func (x *context) argumentsFit(r *routine, args []operand) fit {
	if len(args) < requiredParams(r.Sig) || len(args) > len(r.Sig.Params) {
		return fit{}
	}
	total := fit{score: 1}
	for i, arg := range args {
		var f fit
		if p := r.Sig.Params[i]; p.Mode != types.ByVar || is[*types.OpenArray](p.Type) {
			f = x.fitOf(arg, p.Type)
		} else if _, waits := arg.entity.(pending); !waits {
			if v := x.stored(arg); isPlace(v) {
				f = referenceFit(v.Type(), p.Type)
			}
		}
		if !f.ok() {
			return fit{}
		}
		total = fit{total.score + f.score, total.cost + f.cost}
	}
	return total
}

// withTypeArgs applies the written generic arguments, if there are any. It returns nil if they do not suit.
func (x *context) withTypeArgs(name *routineName, r *routine) *routine {
	if name.typeArgs == nil {
		return r
	}
	params := r.heading.TypeParams
	if len(params) != len(name.typeArgs) || len(params) == 0 {
		x.errorf(name.span, "'%s' takes %s, not %d", r.Name, plural(len(params), "type argument"), len(name.typeArgs))
		return nil
	}
	args, ok := x.genericArgs(r.scope, params, name.typeArgs)
	if !ok {
		return nil
	}
	return x.instantiateRoutine(name.span, r, args)
}

// specialise makes a generic routine concrete, by the written arguments or by inference.
func (x *context) specialise(span source.Span, name *routineName, r *routine, args []operand) *routine {
	if r = x.withTypeArgs(name, r); r == nil || !r.isTemplate() {
		return r
	}
	in := x.newInference(r.scope, r.heading.TypeParams)
	in.fromCall(r.heading.Signature.Params, args)
	inferred, unknown := in.outcome()
	if unknown == nil {
		return x.instantiateRoutine(name.span, r, inferred)
	}
	if x.list().Merge(&in.lambdaErrors); in.lambdaErrors.ErrorCount() == 0 && !slices.ContainsFunc(args, operand.isInvalid) {
		x.errorf(span, "these arguments do not say what '%s' is; write %s<...>(...)", unknown.Name.Name, r.Name).
			Notef(r.Span, "it is declared here")
	}
	return nil
}

func (x *context) wrongCount(span source.Span, name string, least, most, given int) *diag.Diagnostic {
	wanted := plural(most, "argument")
	if least < most {
		wanted = fmt.Sprintf("%d to %d arguments", least, most)
	}
	if most == unlimited {
		wanted = "at least " + plural(least, "argument")
	}
	return x.errorf(span, "%s takes %s, not %d", name, wanted, given)
}
