package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// lendsRawMemory reports whether a call is given the address of what a pointer points to, or of a
// variable that is cast to a record or array. The callee will take that memory for the parameter's
// type, whatever its caller knows it as.
func lendsRawMemory(n *ast.Call) bool {
	if n.Receiver != nil && isAggregate(n.Receiver.Type()) && isReinterpreted(n.Receiver) {
		return true
	}
	params := signatureOf(n).Params
	for i, arg := range n.Args {
		if isReinterpreted(arg) && (isAggregate(arg.Type()) || i < len(params) && params[i].Mode == types.ByVar) {
			return true
		}
	}
	return false
}

func signatureOf(n *ast.Call) *types.Signature {
	if n.Routine != nil {
		return n.Routine.Sig
	}
	return n.Callee.Type().(*types.Proc).Signature()
}

func isAggregate(t types.Type) bool {
	switch t.(type) {
	case *types.Record, *types.Array, *types.OpenArray:
		return true
	}
	return false
}

// isReinterpreted reports whether a node is within a pointer's target, or a cast to or from a record or
// array. A link or a counted field is taken at its word unless its pointer is cast, so that trees stay fast.
func isReinterpreted(node ast.Value) bool {
	_, isLink := node.Type().(*types.Pointer)
	isTrusted := isLink || types.IsManaged(node.Type())
	for whole := true; ; {
		switch n := node.(type) {
		case *ast.Deref:
			_, isCast := n.Pointer.(*ast.Convert)
			return whole || isCast || !isTrusted
		case *ast.Convert:
			if node = n.Operand; n.Kind == ast.ConvertRetype && (isAggregate(n.Type()) || isAggregate(node.Type())) {
				return true
			}
		case *ast.FieldOf:
			node, whole = n.Base, false
		case *ast.Element:
			node, whole = n.Base, false
		default:
			return false
		}
	}
}

// fence makes the optimiser forget what it knows of memory, and finish what it has to write.
func (f *function) fence() { f.b.Intrinsic(ir.AtomicLoad, ir.MemFull, f.b.ThreadBlock()) }
