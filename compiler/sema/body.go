package sema

import (
	"blaise/compiler/diag"
	"blaise/compiler/source"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

var (
	selfName   = source.Intern("Self")
	resultName = source.Intern("Result")
)

// function is the state of checking one body.
type function struct {
	*routine
	outer *function
	// self is the Self in scope, which may be that of a method further out.
	self *types.Var
	// nest is shared by all the bodies inside one top-level routine.
	nest *nest

	loops []loop
	// handlers is the number of exception handlers around the statement being checked.
	handlers int
	// closures numbers the anonymous methods, for their link names.
	closures int
	// results, while a lambda is explored, takes whatever is assigned to its Result.
	results *[]operand
}

// need queues a body that no other unit is known to compile.
func (c *checker) need(r *routine) {
	if r.Linkage == types.Shared && !r.needed && r.Outer == nil {
		c.unchecked = append(c.unchecked, r)
	}
	r.needed = true
}

func (c *checker) bodyOf(target *types.Routine) *Body {
	r := c.routines[target]
	if !r.checked {
		c.checkBody(r)
		c.settle()
	}
	return r.body
}

func (c *checker) moduleBlock(n *ast.Body, name string) *types.Routine {
	if n == nil {
		return nil
	}
	r := &routine{scope: c.self.private, Routine: &types.Routine{
		Object: types.Object{Name: c.self.Name(), Span: n.Span()}, Kind: types.ModuleBlock, Slot: noSlot,
		Sig:      &types.Signature{Result: types.Void},
		FullName: c.self.Name().String() + "." + name, LinkName: c.self.private.prefix + name, Linkage: types.Exported,
	}}
	if c.self.syntax.IsProgram {
		r.FullName = c.self.Name().String()
	}
	id := c.arena.NewIdent(n.Span(), source.Intern(name))
	r.heading = c.arena.NewRoutineDecl(n.Span(), nil, ast.KindProcedure, false, nil, id, nil,
		c.arena.NewSignature(n.Span(), nil, nil), nil, nil, n)
	r.definition = r.heading
	c.routines[r.Routine] = r
	return r.Routine
}

// checkBody checks a routine that is not inside another.
func (c *checker) checkBody(r *routine) {
	if r.checked {
		return
	}
	r.checked = true
	defer diag.Blame(r.FullName)
	if !r.needsBody() || r.scope.instance.isRejected() {
		return
	}
	n := c.definitionOf(r)
	if n == nil {
		if r.Linkage == types.Shared {
			c.reportNoBody(r)
		}
		return
	}
	fn := &function{routine: r, nest: &nest{}}
	c.checkDefinition(fn, n)
	c.in(r.scope).finishNest(fn.nest)
}

func (c *checker) checkDefinition(fn *function, n *ast.RoutineDecl) {
	r := fn.routine
	x := c.in(r.definitionScope(n))
	sig := r.Sig
	if n != r.heading {
		// The body's own heading names the parameters, and says which are const.
		if sig = x.signature(n.Signature); !r.Sig.Matches(sig) {
			x.reportDisagreement(r, n)
			if len(sig.Params) < len(r.Sig.Params) {
				sig = r.Sig // the body may well use the names that it left out
			}
		}
		if n.Static && r.Kind != types.FreeRoutine {
			x.errorf(n.Name.Span(), "this body is static, but the declaration of '%s' is not", r.Name).Notef(r.Span, "it is declared here")
		}
		x.noteDefinition(r, n, sig)
	}
	syntax := n.Body
	if r.scope.instance != nil && fn.outer == nil {
		syntax = ast.Clone(&c.arena, syntax)
	}
	anchor := ""
	if fn.outer == nil {
		anchor = anchorKey(r.scope.module, r.scope.top, n)
	} else {
		anchor = innerAnchorKey(fn.outer.body.Anchor, fn.outer.body.Span, n.Span())
	}
	x.fn = fn
	x.checkFunction(sig, syntax, n.Span(), anchor)
}

// checkFunction declares the parameters and locals of x.fn, and checks all that is inside it.
func (x *context) checkFunction(sig *types.Signature, syntax *ast.Body, span source.Span, anchor string) {
	fn := x.fn
	body := &Body{Syntax: syntax, Span: span, Anchor: anchor, Unit: x.scope.module.LinkName()}
	fn.body = body
	if x.inOwnText() {
		x.anchors = append(x.anchors, Anchor{anchor, span})
	}
	if fn.outer != nil {
		fn.self = fn.outer.self
		if len(syntax.Unchecked) == 0 {
			syntax.Unchecked = fn.outer.body.Syntax.Unchecked
		}
	}
	x.scope = x.scope.child()
	x.scope.routine, x.scope.prefix = fn.routine, fn.LinkName+"."
	x.declareParams(body, sig)

	x.declareAll(x.scope, syntax.Decls)
	locals := x.scope.symbols
	x.resolveScope(x.scope)
	for _, sym := range locals {
		if sym.kind == varSymbol && sym.decl != nil {
			body.Locals = append(body.Locals, sym.variable)
		}
	}
	if syntax.Block != nil {
		x.stmt(syntax.Block)
	} else if syntax.Asm != nil {
		body.AsmNames = x.asmNames(syntax.Asm)
	}
	x.checkNested(locals)
	x.warnUnusedLocals(body)
}

func (x *context) declareParams(body *Body, sig *types.Signature) {
	fn := x.fn
	if fn.Kind == types.InstanceMethod || fn.Kind == types.Constructor {
		body.Self = x.declareVar(selfName, fn.Span, fn.Owner, types.SelfVar)
		if is[*types.Record](fn.Owner) {
			body.Self.Mode = types.ByVar
		}
		fn.self = body.Self
	}
	if sig.Result != types.Void {
		body.Result = x.declareVar(resultName, fn.Span, sig.Result, types.ResultVar)
	}
	body.Params = make([]*types.Var, len(sig.Params))
	for i, p := range sig.Params {
		body.Params[i] = x.declareVar(p.Name, p.Span, p.Type, types.ParamVar)
		body.Params[i].Mode = p.Mode
	}
}

func (x *context) declareVar(name source.Name, span source.Span, t types.Type, kind types.VarKind) *types.Var {
	v := &types.Var{Object: types.Object{Name: name, Span: span}, Type: t, Kind: kind}
	if x.fn != nil {
		v.Routine = x.fn.Routine
	}
	sym := &symbol{kind: varSymbol, state: resolved, name: name, span: span, variable: v}
	x.insert(x.scope, sym)
	if kind == types.BlockVar {
		x.noteDeclaration(sym)
	}
	return v
}

func (x *context) checkNested(locals []*symbol) {
	for _, sym := range locals {
		if sym.kind != routineSymbol {
			continue
		}
		for _, r := range sym.routines {
			r.checked = true
			if r.isTemplate() {
				x.errorf(r.Span, "a generic routine must be declared at the top level")
			} else if r.definition != nil {
				x.checkDefinition(&function{routine: r, outer: x.fn, nest: x.fn.nest}, r.definition)
			}
		}
	}
}
