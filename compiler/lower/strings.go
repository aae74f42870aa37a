package lower

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// maxInlineText is the longest constant that a string is compared with word by word.
const maxInlineText = 32

var textBytes = ir.Alias8.In(regionElement)

// newText calls a hook that returns a string.
func (f *function) newText(h hook, args ...ir.Value) value {
	return f.adopt(valueOf(f.shapes.text, f.hook(h, args...)))
}

// addends returns the operands of a chain of +.
func addends(node ast.Value) []ast.Value {
	var list []ast.Value
	for {
		n, ok := node.(*ast.Binary)
		if !ok || n.Op != ast.OpAdd {
			list = append(list, node)
			slices.Reverse(list)
			return list
		}
		list, node = append(list, n.Right), n.Left
	}
}

func (f *function) concatenation(n *ast.Binary) value {
	if left, isSum := n.Left.(*ast.Binary); !isSum || left.Op != ast.OpAdd {
		a, b := f.pair(n.Left, n.Right)
		return f.newText(concat2, a.scalar(), b.scalar())
	}
	parts := addends(n)
	return f.newText(concat, f.lineUp(types.String, parts, never), f.b.Int(int64(len(parts)-1)))
}

// appendInPlace lowers X := X + ... for a string or dynamic array, and reports whether n is one.
func (f *function) appendInPlace(n *ast.Assign) bool {
	array, isArray := n.Target.Type().(*types.DynArray)
	if _, isSum := n.Source.(*ast.Binary); !isSum || !isArray && n.Target.Type() != types.String {
		return false
	}
	parts := addends(n.Source)
	if !samePlace(n.Target, parts[0]) || isArray && len(parts) > 2 {
		return false
	}
	target, tail := f.prepare(n.Target), parts[1:]
	// If the tail may change the target, the old value is set aside and then put back.
	var old value
	if f.anyEffects(tail) && !f.isPrivate(n.Target) {
		old = f.hold(f.value(parts[0]), lasting)
	}
	var appendTo func(address ir.Value)
	if isArray {
		appendTo = f.arrayTail(array, tail[0])
	} else {
		appendTo = f.textTail(tail, riskIf(old.shape != nil))
	}
	f.update(target, func(p place) {
		if old.shape != nil {
			f.assign(p, old)
		}
		appendTo(f.addressOf(p))
	})
	return true
}

// isPrivate reports whether a node is a variable that no call can change.
func (f *function) isPrivate(node ast.Value) bool {
	n, ok := node.(*ast.Variable)
	return ok && f.variable(n.Var).life <= private
}

// textTail evaluates what is to be appended to a string, and returns a way to append it.
func (f *function) textTail(tail []ast.Value, risk lifetime) func(address ir.Value) {
	if code, isByte := f.oneByte(tail); isByte {
		return func(address ir.Value) { f.hook(appendByte, address, code) }
	}
	if len(tail) == 1 {
		only := f.hold(f.value(tail[0]), risk).scalar()
		return func(address ir.Value) { f.hook(appendString, address, only) }
	}
	list, high := f.lineUp(types.String, tail, risk), f.b.Int(int64(len(tail)-1))
	return func(address ir.Value) { f.hook(appendAll, address, list, high) }
}

// oneByte evaluates parts that are known to make a single byte.
func (f *function) oneByte(parts []ast.Value) (ir.Value, bool) {
	if len(parts) > 1 {
		return ir.None, false
	}
	if text, ok := textOf(parts[0]); ok && len(text) == 1 {
		return f.b.Int(int64(text[0])), true
	}
	if n, ok := parts[0].(*ast.Builtin); ok && n.Kind == ast.BuiltinChr {
		return f.scalar(n.Args[0]), true
	}
	return ir.None, false
}

// unshare replaces text, the string in holder, by a copy if anything else refers to it. It is not nil.
func (f *function) unshare(holder place, text value) {
	count := f.b.Flag(f.b.Load(ir.I64, ir.MemI32, text.scalar(), ir.CountOffset, ir.AliasRuntime), ir.Volatile)
	f.seldom(f.b.Binary(ir.Ne, count, f.b.Int(1)), func() {
		pending := len(f.writeBacks)
		f.hook(unshare, f.addressOf(holder))
		f.commit(pending)
	})
}

func (f *function) compareText(n *ast.Binary) ir.Value {
	if n.Op != ast.OpEqual && n.Op != ast.OpNotEqual {
		a, b := f.pair(n.Left, n.Right)
		return f.compare(n.Op, f.hook(compareStrings, a.scalar(), b.scalar()), f.b.Int(0), false)
	}
	var equal ir.Value
	if text, ok := textOf(n.Right); ok {
		equal = f.equalsText(n.Left, text)
	} else if text, ok := textOf(n.Left); ok {
		equal = f.equalsText(n.Right, text)
	} else {
		a, b := f.pair(n.Left, n.Right)
		equal = f.hook(stringsEqual, a.scalar(), b.scalar())
	}
	if n.Op == ast.OpNotEqual {
		return f.not(equal)
	}
	return equal
}

func (f *function) equalsText(node ast.Value, text string) ir.Value {
	if len(text) == 1 {
		if code, isByte := f.oneByte([]ast.Value{node}); isByte {
			return f.b.Binary(ir.Eq, f.b.Extend(ir.MemU8, code), f.b.Int(int64(text[0])))
		}
	}
	s := f.scalar(node)
	sameLength := f.b.Binary(ir.Eq, f.b.Length(s), f.b.Int(int64(len(text))))
	if text == "" {
		return sameLength
	}
	return f.orZero(sameLength, func() ir.Value { return f.hasBytes(s, text, 0) })
}

// chunkSize is the widest load that fits in a text that is not empty.
func chunkSize(length int) int { return min(8, 1<<(bits.Len(uint(length))-1)) }

// chunkAt returns the bytes of text from an offset, as loadChunk would.
func chunkAt(text string, offset int) int64 {
	var bytes [8]byte
	copy(bytes[:chunkSize(len(text))], text[offset:])
	return int64(binary.LittleEndian.Uint64(bytes[:]))
}

func (f *function) loadChunk(s ir.Value, length, offset int) ir.Value {
	return f.b.Load(ir.I64, memOf(int64(chunkSize(length)), false), s, int32(offset), textBytes)
}

// hasBytes tests whether a string as long as text equals it from an offset on.
func (f *function) hasBytes(s ir.Value, text string, from int) ir.Value {
	if len(text) > maxInlineText {
		return f.hook(bytesEqual, s, f.pointerTo(f.literal(text)), f.b.Int(int64(len(text))))
	}
	size, difference := chunkSize(len(text)), f.b.Int(0)
	for offset := from; offset < len(text); offset += size {
		at := min(offset, len(text)-size)
		chunk, wanted := f.loadChunk(s, len(text), at), f.b.Int(chunkAt(text, at))
		if len(text)-from <= size {
			return f.b.Binary(ir.Eq, chunk, wanted)
		}
		difference = f.b.Binary(ir.Or, difference, f.b.Binary(ir.Xor, chunk, wanted))
	}
	return f.not(difference)
}
