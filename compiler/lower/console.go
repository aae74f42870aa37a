package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

const (
	standardOutput = 1
	standardError  = 2
)

// write evaluates and prints one operand at a time.
func (f *function) write(n *ast.Builtin) {
	handle := f.b.Int(standardOutput)
	if n.Kind == ast.BuiltinWriteErr || n.Kind == ast.BuiltinWriteLnErr {
		handle = f.b.Int(standardError)
	}
	for _, arg := range n.Args {
		f.writeOperand(handle, arg)
	}
	if n.Kind == ast.BuiltinWriteLn || n.Kind == ast.BuiltinWriteLnErr {
		f.hook(writeLine, handle)
	}
}

func (f *function) writeOperand(handle ir.Value, node ast.Value) {
	var v value
	width, decimals := f.b.Int(0), f.b.Int(-1)
	if padded, ok := node.(*ast.Padded); ok {
		var w value
		v, w = f.pair(padded.Operand, padded.Width)
		if width = w.scalar(); padded.Decimals != nil {
			decimals = f.scalar(padded.Decimals)
		}
	} else {
		v = f.value(node)
	}
	h := writeInt
	switch t := types.Underlying(node.Type()); t {
	case types.Double:
		f.hook(writeDouble, handle, v.scalar(), width, decimals)
		return
	case types.Single:
		f.hook(writeSingle, handle, v.scalar(), width, decimals)
		return
	case types.String:
		h = writeString
	case types.PChar:
		h = writePChar
	case types.Boolean:
		h = writeBoolean
	case types.UInt64:
		h = writeUInt
	}
	f.hook(h, handle, v.scalar(), width)
}

func (f *function) VisitPadded(*ast.Padded) value { panic("a width outside Write was lowered") }

func (f *function) readLine(targets []ast.Value) {
	for _, node := range targets {
		target, t := f.prepare(node), node.Type()
		switch s := f.shapes.of(t); {
		case t == types.String:
			f.assignTo(target, f.newText(readString))
		case s.parts[0].typ.IsFloat():
			f.assignTo(target, valueOf(s, f.b.Convert(ir.FloatToFloat, s.parts[0].typ, f.hook(readDouble))))
		default:
			f.assignTo(target, valueOf(s, f.wrapped(f.hook(readInt), t)))
		}
	}
	f.hook(skipLine)
}
