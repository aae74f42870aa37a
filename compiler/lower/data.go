package lower

import (
	"encoding/binary"
	"math"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

const (
	// literalHeader is the size of a string's length, count and shape.
	literalHeader = -ir.LengthOffset
	// literalCount is so large that a literal is never freed, and never taken to be unshared.
	literalCount = 1 << 30
)

// address is a place within a symbol. The zero address is nil.
type address struct {
	sym    ir.SymID
	offset int64
}

func (f *function) pointerTo(a address) ir.Value { return f.b.Offset(f.b.Addr(a.sym), a.offset) }

// literal returns a string constant. Even an empty one is not nil, so that C can read it.
func (l *lowerer) literal(text string) address {
	sym := l.literals[text]
	if sym == 0 {
		data := make([]byte, literalHeader, literalHeader+len(text))
		binary.LittleEndian.PutUint64(data, uint64(len(text)))
		binary.LittleEndian.PutUint32(data[literalHeader+ir.CountOffset:], literalCount)
		data = append(data, text...)
		sym = l.local("text", &ir.Symbol{Kind: ir.Writable, Data: data, Size: int64(len(data) + 1), Align: 8})
		l.literals[text] = sym
	}
	return address{sym, literalHeader}
}

func (l *lowerer) global(v *types.Var) ir.SymID {
	if id := l.globals[v]; id != 0 {
		return id
	}
	// An importer needs the alignment too, to address the variable in fewer instructions.
	sym := &ir.Symbol{Kind: ir.Writable, Align: int32(max(1, types.AlignOf(v.Type)))}
	if v.Kind == types.ThreadVar {
		sym.Kind = ir.ThreadLocal
	}
	id, isNew := l.define(v.LinkName, v.Linkage, sym)
	l.globals[v] = id
	if isNew && v.Linkage != types.Imported {
		l.fill(sym, v.Type, v.Init)
		if v.Linkage == types.Shared {
			l.sharedGlobals = append(l.sharedGlobals, v)
		}
		if l.Debug {
			sym.Debug = &ir.DebugVar{Name: v.Name.String(), Type: l.debugStored(v.Type, v.Ownership)}
		}
	}
	return id
}

// table returns the read-only copy of a constant.
func (l *lowerer) table(t types.Type, c types.Constant) ir.SymID {
	if id := l.tables[c]; id != 0 {
		return id
	}
	sym, isNew := &ir.Symbol{Kind: ir.ReadOnly}, true
	if aggregate, ok := c.(*types.AggregateConst); ok && aggregate.LinkName != "" {
		l.tables[c], isNew = l.define(aggregate.LinkName, types.Shared, sym)
	} else {
		l.tables[c] = l.local("table", sym)
	}
	if isNew {
		l.fill(sym, t, c)
	}
	return l.tables[c]
}

// fill makes a symbol a variable of a type, with a first value.
func (l *lowerer) fill(sym *ir.Symbol, t types.Type, c types.Constant) {
	s := l.shapes.of(t)
	sym.Size, sym.Align = max(1, s.size), s.align
	if s.size >= 16 {
		sym.Align = 16 // for vector instructions
	}
	l.put(sym, 0, t, c)
}

func (l *lowerer) put(sym *ir.Symbol, offset int64, t types.Type, c types.Constant) {
	switch c := c.(type) {
	case types.IntConst:
		putInt(sym, offset, types.SizeOf(t), uint64(c))
	case types.FloatConst:
		if t == types.Single {
			putInt(sym, offset, 4, uint64(math.Float32bits(float32(c))))
		} else {
			putInt(sym, offset, 8, math.Float64bits(float64(c)))
		}
	case types.SetConst:
		for i, p := range l.shapes.of(t).parts {
			putInt(sym, offset+int64(p.offset), int64(p.size()), c[i])
		}
	case types.StringConst, types.ClassConst, types.RoutineConst:
		putAddress(sym, offset, l.addressConstant(c))
	case *types.AggregateConst:
		if c.Bytes != "" {
			copy(room(sym, offset, int64(len(c.Bytes))), c.Bytes)
		}
		c.Parts(t, func(t types.Type, at int64, part types.Constant) { l.put(sym, offset+at, t, part) })
	}
}

func (l *lowerer) addressConstant(c types.Constant) address {
	switch c := c.(type) {
	case types.StringConst:
		return l.literal(string(c))
	case types.ClassConst:
		return l.class(c.Class).table
	}
	return address{sym: l.entry(l.routine(c.(types.RoutineConst).Routine))}
}

func room(sym *ir.Symbol, offset, size int64) []byte {
	if missing := offset + size - int64(len(sym.Data)); missing > 0 {
		sym.Data = append(sym.Data, make([]byte, missing)...)
	}
	return sym.Data[offset : offset+size]
}

func putInt(sym *ir.Symbol, offset, size int64, bits uint64) {
	if bits != 0 {
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], bits)
		copy(room(sym, offset, size), bytes[:])
	}
}

func putAddress(sym *ir.Symbol, offset int64, a address) {
	if a.sym != 0 {
		room(sym, offset, types.PointerSize)
		sym.Pointers = append(sym.Pointers, ir.Pointer{Offset: offset, Target: a.sym, Addend: a.offset})
	}
}

// addressList returns a read-only list of addresses that ends with nil. It is nil if there are none.
func (l *lowerer) addressList(name string, items []address) address {
	if len(items) == 0 {
		return address{}
	}
	sym := &ir.Symbol{Kind: ir.ReadOnly, Size: int64(len(items)+1) * types.PointerSize, Align: types.PointerSize}
	for i, item := range items {
		putAddress(sym, int64(i)*types.PointerSize, item)
	}
	return address{sym: l.local(name, sym)}
}

func (f *function) VisitConstant(n *ast.Constant) value { return f.constant(n.Type(), n.Value) }

func (f *function) constant(t types.Type, c types.Constant) value {
	s := f.shapes.of(t)
	switch c := c.(type) {
	case types.IntConst:
		return valueOf(s, f.b.Int(int64(c)))
	case types.FloatConst:
		return valueOf(s, f.b.Float(s.parts[0].typ, float64(c)))
	case types.SetConst:
		v := value{shape: s}
		for i := range s.parts {
			v.parts[i] = f.b.Int(int64(c[i]))
		}
		return v
	case types.StringConst, types.ClassConst, types.RoutineConst:
		return value{shape: s, parts: [maxParts]ir.Value{f.pointerTo(f.addressConstant(c))}, nonNil: true}
	case *types.AggregateConst:
		return f.aggregateConstant(t, c)
	}
	return f.zero(s)
}

func (f *function) aggregateConstant(t types.Type, c *types.AggregateConst) value {
	s := f.shapes.of(t)
	if s.inMemory {
		return valueOf(s, f.b.Addr(f.table(t, c)))
	}
	v := f.zero(s)
	c.Parts(t, func(t types.Type, at int64, part types.Constant) { f.setMember(&v, f.constant(t, part), at) })
	return v
}

// setMember puts m at an offset in v, which is in registers and still zero there.
func (f *function) setMember(v *value, m value, offset int64) {
	for i, p := range m.shape.parts {
		p.offset += int32(offset)
		f.setLeaf(v, p, m.parts[i])
	}
}
