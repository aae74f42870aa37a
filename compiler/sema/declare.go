package sema

import (
	"blaise/compiler/source"
	"blaise/gen/ast"
)

func (c *checker) declareAll(s *scope, decls []ast.Decl) {
	d := declarer{checker: c, scope: s}
	for _, decl := range decls {
		ast.HandleDecl(&d, decl)
	}
}

// declarer enters declarations in a scope, without resolving them.
type declarer struct {
	*checker
	scope      *scope
	visibility ast.Visibility
	static     bool
}

func (d *declarer) add(kind symbolKind, name *ast.Ident, decl ast.Decl) *symbol {
	sym := &symbol{kind: kind, name: name.Name, span: name.Span(), decl: decl, visibility: d.visibility, static: d.static}
	d.insert(d.scope, sym)
	return sym
}

func (d *declarer) HandleConstDecl(n *ast.ConstDecl) {
	d.addChoices(d.add(constSymbol, n.Name, n), n.Type)
}

func (d *declarer) HandleTypeDecl(n *ast.TypeDecl) {
	switch {
	case isForward(n.Type):
		d.checkCompleted(n.Name)
	case len(n.TypeParams) == 0:
		d.addChoices(d.add(typeSymbol, n.Name, n), n.Type)
	default:
		sym := d.add(templateSymbol, n.Name, n)
		if _, ok := n.Type.(*ast.VariantType); ok {
			d.addChoices(sym, n.Type)
		}
	}
}

func (d *declarer) checkCompleted(name *ast.Ident) {
	if d.scope.module != d.self {
		return
	}
	x := d.in(d.scope)
	d.later(func() {
		if sym := x.scope.get(name.Name); sym == nil || !isType(sym) {
			x.errorf(name.Span(), "'%s' is declared forward, but never completed", name.Name)
		}
	})
}

func (d *declarer) HandleVarDecl(n *ast.VarDecl) {
	kind := varSymbol
	if d.scope.members != nil && !d.static {
		kind = fieldSymbol
	}
	for i, name := range n.Names {
		if sym := d.add(kind, name, n); i == 0 {
			d.addChoices(sym, n.Type)
		}
	}
}

func (d *declarer) HandleRoutineDecl(n *ast.RoutineDecl) {
	if len(n.Owners) > 0 {
		if !d.scope.isModule() {
			d.in(d.scope).errorf(n.Name.Span(), "the body of a method must stand at the top level of its module")
			return
		}
		d.scope.module.addMethodBody(n)
		return
	}
	name := memberName(n)
	sym := d.scope.get(name)
	if sym == nil || sym.kind != routineSymbol {
		sym = &symbol{kind: routineSymbol, name: name, span: n.Name.Span(), decl: n, visibility: d.visibility}
		d.insert(d.scope, sym)
	}
	// The name is as visible as its most visible overload.
	sym.visibility = min(sym.visibility, d.visibility)
	for _, group := range n.Signature.Params {
		d.addChoices(sym, group.Type)
	}
	sym.headings = append(sym.headings, heading{n, d.visibility, d.static || n.Static || n.Kind == ast.KindOperator})
}

func (d *declarer) HandlePropertyDecl(n *ast.PropertyDecl) {
	sym := d.add(propertySymbol, n.Name, n)
	if n.IsDefault && d.scope.members != nil {
		d.scope.members.defaultProperty = sym
	}
}

// memberName keeps operators apart from methods, which may also be called Add.
func memberName(n *ast.RoutineDecl) source.Name {
	if n.Kind == ast.KindOperator {
		return operatorName(n.Name.Name.String())
	}
	return n.Name.Name
}

func operatorName(name string) source.Name { return source.Intern("operator " + name) }

// addChoices enters the members of the enumerations and variants anywhere inside a type.
func (d *declarer) addChoices(owner *symbol, t ast.TypeExpr) {
	if _, isName := t.(*ast.NamedType); t == nil || isName {
		return
	}
	add := func(name *ast.Ident, node ast.TypeExpr) {
		if d.scope.choices == nil {
			d.scope.choices = map[source.Name][]choice{}
		}
		key := name.Name.Key()
		d.scope.choices[key] = append(d.scope.choices[key], choice{name, node, owner})
	}
	ast.Inspect(t, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.EnumType:
			for _, member := range n.Members {
				add(member.Name, n)
			}
		case *ast.VariantType:
			for _, alternative := range n.Alternatives {
				add(alternative.Name, n)
			}
		case *ast.RoutineDecl, *ast.NamedType:
			return false
		}
		return true
	})
}

func isForward(t ast.TypeExpr) bool {
	switch t := t.(type) {
	case *ast.ClassType:
		return t.Forward
	case *ast.InterfaceType:
		return t.Forward
	}
	return false
}
