package lower

import (
	"blaise/compiler/ir"
	"blaise/gen/ast"
)

// checks reports whether index and nil checks apply at a node.
func (f *function) checks(at ast.Node) bool {
	if f.NoChecks || f.inRuntime || f.body == nil {
		return false
	}
	position := at.Span().Start
	if position == 0 {
		position = f.position
	}
	for _, region := range f.body.Syntax.Unchecked {
		if region.Span().Contains(position) {
			return false
		}
	}
	return true
}

// require carries on if the condition is not zero, and otherwise runs fail, which must raise.
func (f *function) require(condition ir.Value, fail func()) {
	if n, known := f.b.IntConst(condition); known && n != 0 {
		return
	}
	failed := f.b.NewColdBlock()
	f.unless(condition, failed)
	passed := f.b.Current()
	f.b.SetBlock(failed)
	scope := f.enter()
	fail()
	f.leave(scope)
	f.b.SetBlock(passed)
}

// requireOr is require for a hook with no arguments.
func (f *function) requireOr(condition ir.Value, raise hook) {
	f.require(condition, func() { f.hook(raise) })
}

func (f *function) checkNil(v value, at ast.Node) {
	if !v.nonNil && f.checks(at) {
		f.at(at.Span())
		f.requireOr(v.scalar(), raiseNilError)
	}
}

// checkIndex checks an index against count elements from low on.
func (f *function) checkIndex(index ir.Value, low int64, count ir.Value, at ast.Node) {
	if f.checks(at) {
		f.at(at.Span())
		within := ir.ULt
		if at == ast.Node(f.addressOnly) {
			within = ir.ULe
		}
		f.require(f.b.Binary(within, f.b.Binary(ir.Sub, index, f.b.Int(low)), count), func() {
			f.hook(raiseIndexError, index, f.b.Int(low), f.b.Offset(count, low-1))
		})
	}
}
