package sema

import (
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var (
	weakName       = source.Intern("weak")
	unretainedName = source.Intern("unretained")
	cNameName      = source.Intern("cname")

	routineAttributes = map[source.Name]types.RoutineFlags{
		source.Intern("intrinsic"):     types.Intrinsic,
		source.Intern("noraise"):       types.NoRaise,
		source.Intern("noinline"):      types.NoInline,
		source.Intern("noreturn"):      types.NoReturn,
		source.Intern("cold"):          types.Cold,
		source.Intern("allocates"):     types.Allocates,
		source.Intern("startsthreads"): types.StartsThreads,
		source.Intern("optional"):      types.Optional,
	}
)

func (x *context) ownership(n *ast.VarDecl, t types.Type, isField bool) types.Ownership {
	ownership := types.Strong
	for _, attribute := range n.Attributes {
		key := attribute.Name.Name.Key()
		switch {
		case key != weakName && key != unretainedName || t == types.Invalid:
		case ownership != types.Strong:
			x.errorf(attribute.Span(), "a reference is either [Weak] or [Unretained], not both")
		case !isObject(t):
			x.errorf(attribute.Span(), "[%s] is for a class or an interface, not %s", attribute.Name.Name, t)
		case key == weakName:
			ownership = types.Weak
		case isField:
			ownership = types.Unretained
		default:
			x.errorf(attribute.Span(), "[Unretained] is for fields only; use [Weak]")
		}
	}
	return ownership
}

// isBuiltInAttribute lets a program have an attribute class with the name of a built-in one.
func (x *context) isBuiltInAttribute(n *ast.Attribute) bool {
	key := n.Name.Name.Key()
	if routineAttributes[key] == 0 && key != cNameName {
		return false
	}
	return x.scope.module.isCore() || x.inPrelude(x.scope) || x.attributeSymbol(n) == nil
}

func (x *context) attributeSymbol(n *ast.Attribute) *symbol {
	if sym := x.lookup(source.Intern(n.Name.Name.String()+"Attribute"), isType).symbol; sym != nil {
		return sym
	}
	return x.lookup(n.Name.Name, isType).symbol
}

func (x *context) applyRoutineAttributes(r *routine) {
	for _, n := range r.heading.Attributes {
		if !x.isBuiltInAttribute(n) {
			continue
		}
		r.Flags |= routineAttributes[n.Name.Name.Key()]
		if n.Name.Name.Key() == cNameName && len(n.Args) == 1 {
			name, _ := x.initialValue(n.Args[0], types.String).Value.(types.StringConst)
			r.CName = string(name)
		}
	}
}

func (c *checker) classAttributes(class *types.Class) []*ast.Construct {
	s := c.structures[class]
	if s.attributes == nil {
		s.attributes = c.in(s.context.scope.parent).constructAttributes(s.decl.Attributes)
	}
	return s.attributes
}

func (c *checker) methodAttributes(method *types.Routine) []*ast.Construct {
	r := c.routines[method]
	if r.attributes == nil {
		r.attributes = c.in(r.scope).constructAttributes(r.heading.Attributes)
	}
	return r.attributes
}

func (x *context) constructAttributes(attributes []*ast.Attribute) []*ast.Construct {
	constructs := []*ast.Construct{}
	for _, n := range attributes {
		if x.isBuiltInAttribute(n) {
			continue
		}
		sym := x.attributeSymbol(n)
		if sym == nil {
			x.undeclared(n.Name)
			continue
		}
		name := x.symbolOperand(n.Name.Span(), n.Name, sym, true)
		t := x.asType(name)
		if !x.satisfies(t, x.systemType("TCustomAttribute")) {
			x.errorf(n.Name.Span(), "%s cannot be an attribute, because it does not descend from TCustomAttribute", t)
			continue
		}
		callee := x.selectMember(n.Span(), name, x.arena.NewIdent(source.Span{}, createName))
		if construct, ok := x.value(x.call(n.Span(), callee, x.operands(n.Args))).(*ast.Construct); ok {
			constructs = append(constructs, construct)
		}
	}
	return constructs
}
