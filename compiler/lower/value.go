package lower

import (
	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// lifetime says what could change a place, and so free or alter a value borrowed from it.
type lifetime uint8

const (
	// lasting things outlive the statement: constants, temporaries and parameters that are never written.
	lasting lifetime = iota
	// private variables change only by a statement of their own routine.
	private
	// lent variables may also change in a call that is given their address.
	lent
	// shared places may change in any call.
	shared
	// never is above every lifetime.
	never
)

// value is the result of an expression. It is borrowed from a place, or else owned by a clean-up
// that releases it at the end of the statement, unless it is moved into a place first.
type value struct {
	shape *shape
	// parts has a value for each part of the shape, or just the address if that is inMemory.
	parts [maxParts]ir.Value
	// owner is one more than the index of the clean-up that owns the value, or 0.
	owner  int32
	life   lifetime
	nonNil bool
}

func (v value) scalar() ir.Value { return v.parts[0] }

// registers returns what stands for the value in a call.
func (v *value) registers() []ir.Value {
	if v.shape.inMemory {
		return v.parts[:1]
	}
	return v.parts[:len(v.shape.parts)]
}

func valueOf(s *shape, parts ...ir.Value) value {
	v := value{shape: s}
	copy(v.parts[:], parts)
	return v
}

func (f *function) word(x ir.Value) value { return valueOf(f.shapes.word, x) }

func (f *function) typed(t types.Type, x ir.Value) value { return valueOf(f.shapes.of(t), x) }

func (f *function) nothing() value { return value{shape: f.shapes.void} }

// zero returns the value that every variable starts with.
func (f *function) zero(s *shape) value {
	if s.inMemory {
		address := f.tempSlot(s, 1)
		f.b.Zero(address, s.size, ir.AliasAny)
		return valueOf(s, address)
	}
	v := value{shape: s}
	for i, p := range s.parts {
		v.parts[i] = f.b.ZeroOf(p.typ)
	}
	return v
}

// adopt makes a temporary of a value whose counts the current routine has just been given.
func (f *function) adopt(v value) value {
	v.life, v.owner = lasting, 0
	if v.shape.isManaged() {
		f.releaseLater(f.placeOf(v))
		v.owner = int32(len(f.cleanups))
	}
	return v
}

// take gives the caller one count of each reference in v, which is in registers or in its final place.
func (f *function) take(v value) {
	if v.owner != 0 {
		f.dismiss(v.owner - 1)
	} else {
		f.retain(v)
	}
}

// hold returns v as a temporary if its lifetime is at risk, so that nothing can take it away.
func (f *function) hold(v value, risk lifetime) value {
	if v.life < risk || v.owner != 0 {
		return v
	}
	if v.shape.inMemory {
		address := f.tempSlot(v.shape, 1)
		f.b.Move(address, v.scalar(), v.shape.size, ir.AliasAny)
		v.parts[0] = address
	}
	f.retain(v)
	return f.adopt(v)
}

// leaf returns any scalar within v, even one that shares a register with others.
func (f *function) leaf(v value, want part) ir.Value {
	if v.shape.inMemory {
		return f.b.Load(want.typ, want.mem, v.scalar(), want.offset, ir.AliasAny)
	}
	i := v.shape.partAt(want.offset)
	have := v.shape.parts[i]
	if have.sameBits(want) {
		return v.parts[i]
	}
	bits := f.b.Binary(ir.Shr, v.parts[i], f.b.Int(8*int64(want.offset-have.offset)))
	return f.b.Convert(ir.Bitcast, want.typ, f.b.Extend(want.mem, bits))
}

// setLeaf is the reverse of leaf, for a scalar that is still zero in a value in registers.
func (f *function) setLeaf(v *value, want part, x ir.Value) {
	i := v.shape.partAt(want.offset)
	have := v.shape.parts[i]
	if !have.sameBits(want) {
		bits := f.b.Extend(memOf(int64(want.size()), false), f.b.Convert(ir.Bitcast, ir.I64, x))
		x = f.b.Binary(ir.Or, v.parts[i], f.b.Binary(ir.Shl, bits, f.b.Int(8*int64(want.offset-have.offset))))
	}
	v.parts[i] = x
}

// partAt returns the index of the part that covers an offset, or else of the next one.
func (s *shape) partAt(offset int32) int {
	for i, p := range s.parts {
		if offset < p.offset+p.size() {
			return i
		}
	}
	return len(s.parts)
}

// member borrows the value of a shape at an offset within v.
func (f *function) member(v value, s *shape, offset int64) value {
	m := value{shape: s, life: v.life}
	if s.inMemory {
		m.parts[0] = f.b.Offset(v.scalar(), offset)
	}
	for i, p := range s.parts {
		p.offset += int32(offset)
		m.parts[i] = f.leaf(v, p)
	}
	return m
}
