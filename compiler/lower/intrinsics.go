package lower

import (
	"strings"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// instructions lists the routines of Core.Intrinsics that are one instruction on their arguments.
var instructions = map[string]ir.Op{
	"Syscall": ir.Syscall, "SpawnThread": ir.SpawnThread, "SetThreadBlock": ir.SetThreadBlock,
	"ReturnAddress": ir.ReturnAddress, "MatchBytes": ir.MatchBytes,
	"AtomicLoad": ir.AtomicLoad, "AtomicAdd": ir.AtomicAdd, "AtomicSwap": ir.AtomicSwap, "AtomicCompare": ir.AtomicCompare,
	"UMulHigh": ir.UMulHigh, "LeadingZeros": ir.LeadingZeros, "TrailingZeros": ir.TrailingZeros, "ByteSwap": ir.ByteSwap,
	"DoubleToBits": ir.Bitcast, "BitsToDouble": ir.Bitcast, "FloatToInt": ir.FloatToInt, "RoundToInt": ir.RoundToInt,
}

func (f *function) intrinsic(n *ast.Call) value {
	name, result := n.Routine.Name.String(), f.shapes.of(n.Type())
	switch name {
	case "ThreadBlock":
		return f.word(f.b.ThreadBlock())
	case "Image":
		image, _ := f.module.Declare("blaise.image", ir.ReadOnly)
		f.module.Symbols[image].Align = types.PointerSize
		return f.word(f.b.Addr(image))
	case "CodeAddress":
		return f.word(f.b.Addr(f.namedRoutine(n.Args[0])))
	case "Retain":
		f.b.Emit(ir.Inst{Op: ir.Retain, Flags: ir.Volatile, Args: [3]ir.Value{f.scalar(n.Args[0])}})
		return f.nothing()
	case "Release":
		f.b.Release(f.scalar(n.Args[0]), f.namedRoutine(n.Args[1]), ir.Volatile)
		return f.nothing()
	}
	args := make([]ir.Value, len(n.Args))
	for i, arg := range n.Args {
		args[i] = f.scalar(arg)
	}
	if strings.HasPrefix(name, "CallCode") {
		sig := &ir.Signature{Results: []ir.Slotted{wordSlot}}
		for range args[1:] {
			sig.Params = append(sig.Params, wordSlot)
		}
		return f.word(f.b.Call(ir.CallInfo{Sig: sig}, args[0], args[1:]...))
	}
	name, isNarrow := strings.CutSuffix(name, "32")
	switch op := instructions[name]; {
	case op == ir.Invalid:
		f.diags.Errorf(n.Span(), "%s is not an intrinsic of this compiler", n.Routine.Name)
		return f.zero(result)
	case isNarrow:
		return valueOf(result, f.b.Intrinsic(op, ir.MemI32, args...))
	case !op.IsPure():
		return valueOf(result, f.b.Intrinsic(op, ir.MemFull, args...))
	case len(args) == 2:
		return valueOf(result, f.b.Binary(op, args[0], args[1]))
	case op >= ir.IntToFloat:
		return valueOf(result, f.b.Convert(op, result.parts[0].typ, args[0]))
	default:
		return valueOf(result, f.b.Unary(op, args[0]))
	}
}

// namedRoutine returns the routine in an argument that is written @Name.
func (f *function) namedRoutine(node ast.Value) ir.SymID {
	n, ok := uncast(node).(*ast.RoutineValue)
	if !ok {
		f.diags.Errorf(node.Span(), "this argument must be written @Name")
		return f.sym
	}
	return f.routine(n.Routine).sym
}
