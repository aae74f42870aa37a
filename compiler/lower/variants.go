package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

func (f *function) VisitVariantValue(n *ast.VariantValue) value {
	first := f.pushAll(n.Args)
	v := f.zero(f.shapes.of(n.Type()))
	put := func(member value, offset int64) {
		if f.take(member); v.shape.inMemory {
			f.store(f.displaced(rawMemory(member.shape, v.scalar()), offset), member)
		} else {
			f.setMember(&v, member, offset)
		}
	}
	put(f.typed(n.Alternative.Variant.TagType(), f.b.Int(n.Alternative.Tag)), 0)
	for i := len(n.Args) - 1; i >= 0; i-- {
		put(f.operands[first+i], n.Alternative.Payload[i].Offset)
	}
	f.operands = f.operands[:first]
	return f.adopt(v)
}

func (f *function) tagOf(v value, t *types.Variant) ir.Value {
	return f.member(v, f.shapes.of(t.TagType()), 0).scalar()
}

func (f *function) payload(v value, field *types.Field) value {
	return f.member(v, f.shapes.ofField(field), field.Offset)
}

// match runs one arm, with its bindings, or else otherwise. That is nil if the arms cover everything.
func (f *function) match(node ast.Value, arms []*ast.MatchArm, run func(*ast.MatchArm), otherwise func()) {
	subject, done := f.value(node), f.b.NewBlock()
	blocks, cases := make([]ir.BlockID, len(arms)+1), make([]ir.Case, len(arms))
	for i := range blocks {
		blocks[i] = f.b.NewBlock()
	}
	for i, arm := range arms {
		cases[i] = ir.Case{Low: arm.Alternative.Tag, High: arm.Alternative.Tag, Target: blocks[i]}
	}
	rest := len(arms)
	if otherwise == nil {
		rest--
	}
	f.switchOn(f.tagOf(subject, node.Type().(*types.Variant)), cases[:rest], blocks[rest])
	for i, arm := range arms {
		f.b.SetBlock(blocks[i])
		scope := f.enter()
		for at, v := range arm.Vars {
			if v != nil {
				f.declareAlias(v, f.payload(subject, arm.Alternative.Payload[at]))
			}
		}
		run(arm)
		f.leave(scope)
		f.b.Jump(done)
	}
	if otherwise != nil {
		f.b.SetBlock(blocks[rest])
		otherwise()
		f.b.Jump(done)
	}
	f.b.SetBlock(done)
}

func (f *function) HandleMatchStmt(n *ast.MatchStmt) {
	defer f.leave(f.enter())
	var otherwise func()
	if n.Else != nil {
		otherwise = func() { f.HandleBlockStmt(n.Else) }
	}
	f.match(n.Subject, n.Arms, func(arm *ast.MatchArm) { f.statement(arm.Body) }, otherwise)
}

func (f *function) VisitMatchValue(n *ast.MatchValue) value {
	result := f.newVars(f.shapes.of(n.Type()))
	if result.shape.inMemory {
		result = f.temporary(result.shape)
	}
	yield := func(node ast.Value) {
		scope := f.enter()
		f.initialise(result, f.value(node))
		f.leave(scope)
	}
	var otherwise func()
	if n.Else != nil {
		otherwise = func() { yield(n.Else) }
	}
	f.match(n.Subject, n.Arms, func(arm *ast.MatchArm) { yield(arm.Value) }, otherwise)
	return f.adopt(f.load(result))
}
