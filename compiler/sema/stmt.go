package sema

import (
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (x *context) stmt(n ast.Stmt) { ast.HandleStmt(x, n) }

// enter opens a scope, and returns the one to go back to.
func (x *context) enter() *scope {
	outer := x.scope
	x.scope = outer.child()
	return outer
}

// branch checks a statement that may be empty, and whose variable nothing after it can see.
func (x *context) branch(n ast.Stmt) {
	if n != nil {
		outer := x.scope
		x.stmt(n)
		x.scope = outer
	}
}

func (x *context) optionalBlock(n *ast.BlockStmt) {
	if n != nil {
		x.HandleBlockStmt(n)
	}
}

func (x *context) HandleBlockStmt(n *ast.BlockStmt) {
	outer := x.scope
	x.statements(n.Stmts)
	x.scope = outer
}

// statements opens a scope only if the list declares a variable.
func (x *context) statements(list []ast.Stmt) {
	outer := x.scope
	for _, n := range list {
		if v, ok := n.(*ast.VarStmt); ok && x.scope != outer {
			x.declareBlockVar(v)
		} else {
			x.stmt(n)
		}
	}
}

func (x *context) HandleBadStmt(*ast.BadStmt) {}

func (x *context) HandleAssignStmt(n *ast.AssignStmt) {
	n.Effect = x.assign(n.Span(), x.expr(n.Target), x.expr(n.Source))
}

func (x *context) HandleCallStmt(n *ast.CallStmt) {
	o := x.expr(n.Call)
	call, isCall := n.Call.(*ast.CallExpr)
	switch o.entity.(type) {
	case *routineName, *builtinName:
		x.missingParentheses(o.entity)
		return
	case nil:
		n.Effect = o.value
	default:
		n.Effect = x.value(o)
	}
	switch {
	case isInvalid(n.Effect):
	case !isCall:
		x.notAStatement(n.Call, n.Effect)
	case x.storesInherited(call, n.Effect):
		result := x.variable(n.Span(), x.fn.body.Result)
		n.Effect = x.assign(n.Span(), operand{value: result}, operand{value: n.Effect})
	}
}

// storesInherited reports whether a statement calls an inherited function whose value suits Result.
func (x *context) storesInherited(call *ast.CallExpr, v ast.Value) bool {
	if _, inherits := call.Callee.(*ast.InheritedExpr); !inherits || x.fn.body.Result == nil || v.Type() == types.Void {
		return false
	}
	f, _ := x.classify(v, x.fn.body.Result.Type)
	return f.ok()
}

func (x *context) notAStatement(n ast.Expr, v ast.Value) {
	if comparison, ok := n.(*ast.BinaryExpr); ok && comparison.Op == ast.OpEqual {
		x.errorf(n.Span(), "'=' compares; to assign, write ':='")
	} else if is[*types.Proc](v.Type()) {
		x.errorf(n.Span(), "a call needs parentheses: add ()")
	} else {
		x.errorf(n.Span(), "this value is not used; a statement is an assignment or a call")
	}
}

func (x *context) HandleVarStmt(n *ast.VarStmt) {
	x.enter()
	x.declareBlockVar(n)
}

func (x *context) declareBlockVar(n *ast.VarStmt) {
	var t types.Type = types.Invalid
	switch {
	case n.Type != nil:
		if t = x.typeOf(n.Type); n.Init != nil {
			n.Initial = x.valueAs(x.expr(n.Init), t)
		}
	case n.Init != nil:
		n.Initial = x.collection(x.expr(n.Init))
		t = x.inferredType(n.Initial)
		n.Initial = x.convert(n.Initial, t)
	default:
		x.errorf(n.Span(), "a variable needs a type or a first value")
	}
	n.Var = x.blockVar(n.Name, t)
}

// inferredType is the type of a variable that starts with v.
func (x *context) inferredType(v ast.Value) types.Type {
	switch t := v.Type(); {
	case t == types.Nil:
		x.errorf(v.Span(), "nil does not say what type the variable has; write 'var Name: TypeName'")
	case is[*types.OpenArray](t):
		x.errorf(v.Span(), "a variable cannot hold an open array")
	default:
		return t
	}
	return types.Invalid
}

// blockVar declares a variable in a statement, where it may not hide one of its routine's.
func (x *context) blockVar(name *ast.Ident, t types.Type) *types.Var {
	for s := x.scope.parent; s.routine == x.fn.routine; s = s.parent {
		if hidden := s.get(name.Name); hidden != nil && hidden.kind == varSymbol {
			x.redeclared(name.Name, name.Span(), hidden.span)
			break
		}
	}
	return x.declareVar(name.Name, name.Span(), t, types.BlockVar)
}

func (x *context) HandleIfStmt(n *ast.IfStmt) {
	n.Test = x.condition(n.Cond)
	x.branch(n.Then)
	x.branch(n.Else)
}

func (x *context) HandleWhenStmt(n *ast.WhenStmt) {
	for _, arm := range n.Arms {
		arm.Test = x.condition(arm.Guard)
		x.branch(arm.Body)
	}
	x.optionalBlock(n.Else)
}

func (x *context) HandleTryFinallyStmt(n *ast.TryFinallyStmt) {
	x.HandleBlockStmt(n.Body)
	x.HandleBlockStmt(n.Finally)
}

func (x *context) HandleTryExceptStmt(n *ast.TryExceptStmt) {
	x.HandleBlockStmt(n.Body)
	x.fn.handlers++
	for _, handler := range n.Handlers {
		var t types.Type = types.Invalid
		if handler.Class = x.classNamed(handler.Type); handler.Class != nil {
			x.needTable(handler.Class)
			t = handler.Class
		}
		outer := x.enter()
		if handler.Name != nil {
			handler.Var = x.declareVar(handler.Name.Name, handler.Name.Span(), t, types.BlockVar)
		}
		x.branch(handler.Body)
		x.scope = outer
	}
	x.optionalBlock(n.Else)
	x.fn.handlers--
}

func (x *context) HandleRaiseStmt(n *ast.RaiseStmt) {
	if n.Exception != nil {
		n.Object = x.valueOf(x.expr(n.Exception), is[*types.Class], "an object to raise, as in Exception.Create('...')")
	} else if x.fn.handlers == 0 {
		x.errorf(n.Span(), "'raise' with no object can only stand inside an except block")
	}
}

func (x *context) HandleExitStmt(n *ast.ExitStmt) {
	if n.Result == nil {
		return
	}
	value := x.expr(n.Result)
	if x.fn.body.Result == nil {
		x.errorf(n.Result.Span(), "only a function can exit with a value")
		return
	}
	n.Effect = x.assign(n.Span(), operand{value: x.variable(n.Span(), x.fn.body.Result)}, value)
}
