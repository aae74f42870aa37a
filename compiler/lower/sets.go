package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

const wordBits = 64

func (f *function) setOperation(n *ast.Binary) value {
	a, b := f.value(n.Left), f.value(n.Right)
	if n.Op == ast.OpGreaterEqual {
		a, b = b, a
	}
	result, difference := value{shape: a.shape}, f.b.Int(0)
	for i := range a.shape.parts {
		switch x, y := a.parts[i], b.parts[i]; n.Op {
		case ast.OpAdd:
			result.parts[i] = f.b.Binary(ir.Or, x, y)
		case ast.OpMultiply:
			result.parts[i] = f.b.Binary(ir.And, x, y)
		case ast.OpSubtract:
			result.parts[i] = f.without(x, y)
		case ast.OpEqual, ast.OpNotEqual:
			difference = f.b.Binary(ir.Or, difference, f.b.Binary(ir.Xor, x, y))
		default:
			difference = f.b.Binary(ir.Or, difference, f.without(x, y))
		}
	}
	switch {
	case n.Op == ast.OpNotEqual:
		return f.typed(types.Boolean, f.isSet(difference))
	case isBoolean(n.Type()):
		return f.typed(types.Boolean, f.not(difference))
	}
	return result
}

func (f *function) without(x, y ir.Value) ir.Value {
	return f.b.Binary(ir.And, x, f.b.Unary(ir.Not, y))
}

// resizeSet converts a set, dropping the members that t has no bits for.
func (f *function) resizeSet(v value, t *types.Set) value {
	result := f.zero(f.shapes.of(t))
	for i := range min(len(result.shape.parts), len(v.shape.parts)) {
		result.parts[i] = f.b.Binary(ir.And, v.parts[i], f.without(f.b.Int(-1), f.bitsFrom(f.b.Int(t.High+1), i)))
	}
	return result
}

// bitsFrom returns word number word of the set of all ordinals from first on.
func (f *function) bitsFrom(first ir.Value, word int) ir.Value {
	start, all := int64(word)*wordBits, f.b.Int(-1)
	some := f.b.Select(f.b.Binary(ir.Lt, first, f.b.Int(start+wordBits)), f.b.Binary(ir.Shl, all, first), f.b.Int(0))
	return f.b.Select(f.b.Binary(ir.Lt, first, f.b.Int(start)), all, some)
}

// bitOf returns word number word of the set of type t that has only member, if it can.
func (f *function) bitOf(member ir.Value, word int, t *types.Set) ir.Value {
	start := int64(word) * wordBits
	isHere := f.b.Binary(ir.ULe, f.b.Offset(member, -start), f.b.Int(min(t.High-start, wordBits-1)))
	return f.b.Binary(ir.Shl, isHere, member)
}

func (f *function) VisitSetValue(n *ast.SetValue) value {
	t := n.Type().(*types.Set)
	set := f.zero(f.shapes.of(t))
	for _, r := range n.Ranges {
		low, high := f.scalar(r.Low), ir.None
		if r.High != nil {
			high = f.scalar(r.High)
			high = f.b.Select(f.b.Binary(ir.Lt, high, f.b.Int(t.High)), high, f.b.Int(t.High))
		}
		for i := range set.shape.parts {
			var members ir.Value
			if r.High == nil {
				members = f.bitOf(low, i, t)
			} else {
				members = f.without(f.bitsFrom(low, i), f.bitsFrom(f.b.Offset(high, 1), i))
			}
			set.parts[i] = f.b.Binary(ir.Or, set.parts[i], members)
		}
	}
	return set
}

func (f *function) inSet(member ir.Value, node ast.Value) ir.Value {
	t := node.Type().(*types.Set)
	var set place
	if c, ok := constantOf[types.SetConst](node); ok && t.High >= wordBits {
		set = memoryAt(f.shapes.of(wholeSet), f.b.Addr(f.table(wholeSet, c)), 0, lasting)
		set.readOnly = true
	} else {
		set = f.place(node, reading)
	}
	return f.hasMember(set, member)
}

// wholeSet is the type of the tables of constant sets, so that equal ones can share.
var wholeSet = &types.Set{Base: types.Byte, High: 255}

func (f *function) hasMember(set place, member ir.Value) ir.Value {
	words := len(set.shape.parts)
	inRange := f.b.Binary(ir.ULt, member, f.b.Int(int64(words)*wordBits))
	var word ir.Value
	if set.kind == inMemory && words > 1 {
		word = f.load(f.wordOf(set, f.b.Select(inRange, member, f.b.Int(0)))).scalar()
	} else {
		v := f.load(set)
		word = v.scalar()
		for i := 1; i < words; i++ {
			word = f.b.Select(f.b.Binary(ir.ULt, member, f.b.Int(int64(i)*wordBits)), word, v.parts[i])
		}
	}
	return f.b.Binary(ir.And, f.b.Binary(ir.Shr, word, member), inRange)
}

// wordOf returns the word of a set in memory that has the bit for a member in its range.
func (f *function) wordOf(set place, member ir.Value) place {
	word := f.indexed(set, f.shapes.word, f.b.Binary(ir.Shr, member, f.b.Int(6)))
	word.region = set.region
	return word
}

// changeMember is Include or Exclude.
func (f *function) changeMember(n *ast.Builtin) {
	t := n.Args[0].Type().(*types.Set)
	target, member := f.prepare(n.Args[0]), f.scalar(n.Args[1])
	f.update(target, func(p place) {
		set := f.load(p)
		for i := range set.shape.parts {
			if bit := f.bitOf(member, i, t); n.Kind == ast.BuiltinInclude {
				set.parts[i] = f.b.Binary(ir.Or, set.parts[i], bit)
			} else {
				set.parts[i] = f.without(set.parts[i], bit)
			}
		}
		f.store(p, set)
	})
}
