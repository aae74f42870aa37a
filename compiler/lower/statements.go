package lower

import (
	"blaise/compiler/ir"
	"blaise/gen/ast"
)

// statement lowers a statement, which may be nil, in a scope of its own.
func (f *function) statement(n ast.Stmt) {
	if n != nil {
		scope := f.enter()
		f.statementInScope(n)
		f.leave(scope)
	}
}

// statementInScope lowers a statement whose variable, if it declares one, outlives it.
func (f *function) statementInScope(n ast.Stmt) {
	f.at(n.Span())
	ast.HandleStmt(f, n)
}

// effect evaluates a node, and releases its result and temporaries.
func (f *function) effect(node ast.Value) {
	scope := f.enter()
	f.value(node)
	f.leave(scope)
}

func (f *function) HandleBlockStmt(n *ast.BlockStmt) {
	scope := f.enter()
	for _, stmt := range n.Stmts {
		f.statementInScope(stmt)
	}
	f.leave(scope)
}

func (f *function) HandleAssignStmt(n *ast.AssignStmt) { f.effect(n.Effect) }

func (f *function) HandleCallStmt(n *ast.CallStmt) { f.effect(n.Effect) }

func (f *function) HandleVarStmt(n *ast.VarStmt) { f.declareInBlock(n.Var, f.deferred(n.Initial)) }

// deferred returns a way to evaluate a node later, or nil if there is none.
func (f *function) deferred(node ast.Value) func() value {
	if node == nil {
		return nil
	}
	return func() value { return f.value(node) }
}

// guardedBy runs a statement if a condition holds, and then goes to done. Lowering carries on with
// what happens if it does not hold.
func (f *function) guardedBy(test ast.Value, body ast.Stmt, done ir.BlockID) {
	yes, no := f.b.NewBlock(), f.b.NewBlock()
	f.branch(test, yes, no)
	f.b.SetBlock(yes)
	f.statement(body)
	f.b.Jump(done)
	f.b.SetBlock(no)
}

func (f *function) HandleIfStmt(n *ast.IfStmt) {
	done := f.b.NewBlock()
	for n.Else != nil {
		f.guardedBy(n.Test, n.Then, done)
		next, isChain := n.Else.(*ast.IfStmt)
		if !isChain {
			f.statement(n.Else)
			f.fallInto(done)
			return
		}
		n = next
		f.at(n.Span())
	}
	yes := f.b.NewBlock()
	f.branch(n.Test, yes, done)
	f.b.SetBlock(yes)
	f.statement(n.Then)
	f.fallInto(done)
}

func (f *function) HandleWhenStmt(n *ast.WhenStmt) {
	done := f.b.NewBlock()
	for _, arm := range n.Arms {
		f.at(arm.Span())
		f.guardedBy(arm.Test, arm.Body, done)
	}
	if n.Else != nil {
		f.statement(n.Else)
	}
	f.fallInto(done)
}

func (f *function) HandleExitStmt(n *ast.ExitStmt) {
	if n.Effect != nil {
		f.effect(n.Effect)
	}
	f.takeExit(byExit)
}

func (f *function) HandleBreakStmt(*ast.BreakStmt) { f.takeExit(byBreak) }

func (f *function) HandleContinueStmt(*ast.ContinueStmt) { f.takeExit(byContinue) }

func (f *function) HandleBadStmt(*ast.BadStmt) { panic("a statement with a syntax error was lowered") }
