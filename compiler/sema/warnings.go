package sema

import (
	"slices"

	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (x *context) warnUnusedLocals(body *Body) {
	for _, v := range body.Locals {
		if !v.Read && v.Type != types.Invalid && body.Syntax.Asm == nil && x.diags.ErrorCount() == 0 {
			x.warnf(v.Span, "the variable '%s' is never used", v.Name)
		}
	}
}

// Programs use these units for names that other compilers do not have built in.
var customaryUnits = []string{"sysutils", "classicpascaltypes", "math"}

func (c *checker) warnUnusedUnits() {
	if c.diags.ErrorCount() > 0 {
		return
	}
	for _, section := range []*ast.Section{c.self.syntax.Interface, c.self.syntax.Implementation} {
		if section == nil {
			continue
		}
		units := c.config.Self.Uses(section == c.self.syntax.Implementation)
		for i, name := range section.Uses[:min(len(section.Uses), len(units))] {
			m := c.moduleOf(units[i])
			if m != nil && !m.used && !m.isCore() && !m.HasInitialization() &&
				!slices.Contains(customaryUnits, name.Name.Key().String()) && !c.templatesMayUse(m) {
				c.diags.Warningf(name.Span(), "nothing from unit %s is used", name.Name)
			}
		}
	}
}

// templatesMayUse reports whether a generic declaration, which may never be checked, has one of a unit's names.
func (c *checker) templatesMayUse(m *module) bool {
	uses := false
	for _, decl := range c.templates {
		ast.Inspect(decl, func(n ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && !uses {
				uses = !c.findIn(m.public, id.Name).isEmpty()
			}
			return !uses
		})
	}
	return uses
}

// oneBasedString returns the S of 'for I := 1 to Length(S)', or of the same counting down.
func oneBasedString(n *ast.ForStmt) *types.Var {
	low, high := n.First, n.Last
	if n.Down {
		low, high = high, low
	}
	if cast, ok := high.(*ast.Convert); ok {
		high = cast.Operand
	}
	one, isKnown := low.(*ast.Constant)
	length, isCall := high.(*ast.Builtin)
	if !isKnown || !isCall || ordinalOf(one) != 1 || length.Kind != ast.BuiltinLength {
		return nil
	}
	return wholeVar(length.Args[0])
}

func wholeVar(v ast.Value) *types.Var {
	if variable, ok := v.(*ast.Variable); ok {
		return variable.Var
	}
	return nil
}

func (x *context) warnOneBasedLoop(base, index ast.Value) {
	if x.fn == nil {
		return
	}
	for i := range x.fn.loops {
		if l := &x.fn.loops[i]; l.oneBased != nil && l.oneBased == wholeVar(base) && l.variable == wholeVar(index) {
			name := l.oneBased.Name
			x.warnf(l.span, "'%s' is indexed from 0, so this loop skips %s[0] and runs past the end; write '0 to Length(%s) - 1'", name, name, name)
			l.oneBased = nil
		}
	}
}
