package iface

import (
	"strings"

	"blaise/compiler/source"
	"blaise/gen/ast"
)

// ownNames finds the names that a declaration gives to itself.
type ownNames struct{}

func (ownNames) VisitConstDecl(d *ast.ConstDecl) []*ast.Ident       { return []*ast.Ident{d.Name} }
func (ownNames) VisitTypeDecl(d *ast.TypeDecl) []*ast.Ident         { return []*ast.Ident{d.Name} }
func (ownNames) VisitVarDecl(d *ast.VarDecl) []*ast.Ident           { return d.Names }
func (ownNames) VisitRoutineDecl(d *ast.RoutineDecl) []*ast.Ident   { return []*ast.Ident{d.Name} }
func (ownNames) VisitPropertyDecl(d *ast.PropertyDecl) []*ast.Ident { return []*ast.Ident{d.Name} }

// introduced returns a declaration's own names, and those of the enumerations' members and the
// alternatives inside it.
func introduced(decl ast.Decl) []source.Name {
	var names []source.Name
	for _, ident := range ast.VisitDecl(ownNames{}, decl) {
		names = append(names, ident.Name)
	}
	ast.Inspect(decl, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.EnumMember:
			names = append(names, n.Name.Name)
		case *ast.AlternativeDecl:
			names = append(names, n.Name.Name)
		case *ast.RoutineDecl, ast.Expr:
			return false
		}
		return true
	})
	return names
}

// localNames returns the parameters and local declarations that hide the unit's names in a routine's statements.
func localNames(r *ast.RoutineDecl) map[source.Name]bool {
	names := map[source.Name]bool{}
	for _, group := range r.Signature.Params {
		for _, ident := range group.Names {
			names[ident.Name.Key()] = true
		}
	}
	for _, decl := range r.Body.Decls {
		if v, ok := decl.(*ast.VarDecl); ok {
			for _, ident := range v.Names {
				names[ident.Name.Key()] = true
			}
		}
	}
	return names
}

// endsUnitName reports whether e could be the unit's name, or its last part.
func endsUnitName(e ast.Expr, unit source.Name) bool {
	if member, ok := e.(*ast.MemberExpr); ok {
		e = member.Name
	}
	ident, ok := e.(*ast.Ident)
	return ok && strings.HasSuffix(unit.Key().String(), ident.Name.Key().String())
}

func members(decl *ast.TypeDecl) []*ast.Member {
	switch t := decl.Type.(type) {
	case *ast.RecordType:
		return t.Members
	case *ast.ClassType:
		return t.Members
	case *ast.InterfaceType:
		return t.Members
	}
	return nil
}

// withoutBodies calls f while a routine, or each method of a type, is only a heading.
func withoutBodies(decl ast.Decl, f func()) {
	var routines []*ast.RoutineDecl
	var bodies []*ast.Body
	var detach func(ast.Decl)
	detach = func(decl ast.Decl) {
		switch decl := decl.(type) {
		case *ast.RoutineDecl:
			if decl.Body != nil {
				routines, bodies = append(routines, decl), append(bodies, decl.Body)
				decl.Body = nil
			}
		case *ast.TypeDecl:
			for _, member := range members(decl) {
				detach(member.Decl)
			}
		}
	}
	detach(decl)
	f()
	for i, r := range routines {
		r.Body = bodies[i]
	}
}
