package sema

import (
	"slices"
	"strings"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

// resolveScope resolves all that a scope declares, for the sake of its errors.
func (c *checker) resolveScope(s *scope) {
	for _, sym := range s.symbols {
		c.resolve(sym)
		c.noteDeclaration(sym)
		switch sym.kind {
		case varSymbol:
			if s.routine == nil {
				c.unit.Globals = append(c.unit.Globals, sym.variable)
			}
		case routineSymbol:
			c.requireBodies(sym)
		}
	}
}

// resolve works out what a symbol stands for, unless that has been done.
func (c *checker) resolve(sym *symbol) {
	switch sym.state {
	case resolved:
		return
	case inProgress:
		c.reportCycle(sym)
		return
	}
	sym.state = inProgress
	c.resolving = append(c.resolving, sym)
	ast.HandleDecl(resolver{c.in(sym.scope), sym}, sym.decl)
	c.resolving = c.resolving[:len(c.resolving)-1]
	sym.state = resolved
}

// reportCycle gives the symbol an invalid meaning, which ends the recursion.
func (c *checker) reportCycle(sym *symbol) {
	var names []string
	for _, waiting := range c.resolving[slices.Index(c.resolving, sym):] {
		names = append(names, waiting.name.String())
	}
	c.in(sym.scope).errorf(sym.span, "'%s' depends on itself: %s -> %s", sym.name, strings.Join(names, " -> "), sym.name)
	sym.state = resolved
	sym.typ = types.Invalid
	sym.constant = &types.Const{Type: types.Invalid, Value: types.ZeroConst{}}
	sym.variable = &types.Var{Type: types.Invalid}
	sym.field = &types.Field{Type: types.Invalid}
	sym.property = &property{typ: types.Invalid}
}

type resolver struct {
	*context
	sym *symbol
}

func (r resolver) object() types.Object {
	object := types.Object{Name: r.sym.name, Span: r.sym.span}
	if r.scope.members != nil {
		object.Owner = r.scope.members.typ
	}
	return object
}

func (r resolver) linkName() string { return r.scope.prefix + r.sym.name.String() }

func (r resolver) HandleConstDecl(n *ast.ConstDecl) {
	var value *ast.Constant
	if n.Type == nil {
		value = r.constantOf(r.value(r.expr(n.Value)))
	} else {
		value = r.initialValue(n.Value, r.constantType(n.Type, n.Value))
	}
	if aggregate, ok := value.Value.(*types.AggregateConst); ok && aggregate.LinkName == "" && r.scope.routine == nil {
		aggregate.LinkName = r.linkName()
	}
	r.sym.constant = &types.Const{Object: r.object(), Type: value.Type(), Value: value.Value, Untyped: value.Untyped}
}

func (r resolver) HandleTypeDecl(n *ast.TypeDecl) {
	if r.sym.kind == templateSymbol {
		return
	}
	name := r.sym.name.String()
	if owner := r.scope.members; owner != nil {
		name = owner.typ.String() + "." + name
	}
	r.sym.typ = r.declaredType(n, types.Naming{Name: name, LinkName: r.linkName()})
}

func (r resolver) HandleVarDecl(n *ast.VarDecl) {
	typ := r.sharedType(n)
	ownership := r.ownership(n, typ, r.sym.kind == fieldSymbol)
	if r.sym.kind == fieldSymbol {
		r.sym.field = &types.Field{Object: r.object(), Type: typ, Ownership: ownership}
		if n.Init != nil {
			r.errorf(n.Init.Span(), "a field cannot have an initial value; assign it in a constructor")
		}
		return
	}
	v := &types.Var{Object: r.object(), Type: typ, Ownership: ownership}
	r.sym.variable = v
	if r.scope.routine != nil {
		v.Kind, v.Routine = types.LocalVar, r.scope.routine.Routine
		if n.PerThread {
			r.errorf(r.sym.span, "a threadvar must be declared at the top level of a program or unit")
		}
	} else {
		v.LinkName, v.Linkage = r.linkName(), r.linkage(r.scope, r.sym.name)
		if n.PerThread {
			v.Kind = types.ThreadVar
		}
	}
	if n.Init != nil && v.Linkage != types.Imported {
		// The initial value may take the variable's own size.
		r.sym.state = resolved
		v.Init = r.initialValue(n.Init, typ).Value
	}
}

// sharedType resolves the type of a list of variables once, so that they all have the same one.
func (r resolver) sharedType(n *ast.VarDecl) types.Type {
	if first := r.scope.get(n.Names[0].Name); first != r.sym && first.decl == n {
		r.resolve(first)
		return first.storedType()
	}
	return r.typeOf(n.Type)
}

func (sym *symbol) storedType() types.Type {
	if sym.kind == fieldSymbol {
		return sym.field.Type
	}
	return sym.variable.Type
}

func (r resolver) HandleRoutineDecl(*ast.RoutineDecl) { r.resolveRoutines(r.sym) }

func (r resolver) HandlePropertyDecl(n *ast.PropertyDecl) {
	r.sym.property = r.resolveProperty(r.sym, n)
}
