package lower

import (
	"math"
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

type placeKind uint8

const (
	// inValues is a place that is never written, so that it can be the SSA values themselves.
	inValues placeKind = iota
	// inVars has one builder variable for each part.
	inVars
	inMemory
)

// place is where a value is kept.
type place struct {
	shape *shape
	kind  placeKind
	life  lifetime
	// nonNil says that the place is never written, and does not hold nil.
	nonNil bool
	// raw memory is reached through a pointer or a cast, so it may overlap anything.
	raw bool
	// readOnly memory is a constant.
	readOnly bool

	values   [maxParts]ir.Value
	firstVar ir.Var
	address  ir.Value
	offset   int32
	// region is the alias place of the innermost field or variable; 0 is "any of them".
	region uint32
	// container is the object, array or string whose memory this is, if that is borrowed.
	container value
}

func (f *function) newVars(s *shape) place {
	p := place{shape: s, kind: inVars, life: private}
	for i, part := range s.parts {
		if v := f.b.NewVar(part.typ); i == 0 {
			p.firstVar = v
		}
	}
	return p
}

func memoryAt(s *shape, address ir.Value, region uint32, life lifetime) place {
	return place{shape: s, kind: inMemory, address: address, region: region, life: life}
}

func rawMemory(s *shape, address ir.Value) place {
	return place{shape: s, kind: inMemory, address: address, life: shared, raw: true}
}

// placeOf lets a value be read as a place is.
func (f *function) placeOf(v value) place {
	if v.shape.inMemory {
		return memoryAt(v.shape, v.scalar(), 0, v.life)
	}
	return place{shape: v.shape, values: v.parts, life: v.life, nonNil: v.nonNil}
}

// temporary returns undefined memory that lasts to the end of the current scope.
func (f *function) temporary(s *shape) place {
	return memoryAt(s, f.tempSlot(s, 1), regionTemp, lasting)
}

// elementAt returns number index, from 0, of the array elements at an address.
func (f *function) elementAt(elem *shape, first, index ir.Value) place {
	return f.indexed(memoryAt(nil, first, 0, shared), elem, index)
}

// indexed returns number index, from 0, of the elements that start at p.
func (f *function) indexed(p place, elem *shape, index ir.Value) place {
	p.shape, p.region = elem, regionElement
	if n, known := f.b.IntConst(index); known && n >= math.MinInt32 && n <= math.MaxInt32 {
		return f.displaced(p, n*elem.size)
	}
	p.address = f.b.Binary(ir.Add, p.address, f.b.Binary(ir.Mul, index, f.b.Int(elem.size)))
	return p
}

// displaced moves a place in memory by some bytes.
func (f *function) displaced(p place, bytes int64) place {
	const reach = 1 << 30
	if total := int64(p.offset) + bytes; total > -reach && total < reach {
		p.offset = int32(total)
	} else {
		p.address, p.offset = f.b.Offset(p.address, total), 0
	}
	return p
}

// field returns a field of the record or object in p.
func (f *function) field(p place, field *types.Field) place {
	s := f.shapes.ofField(field)
	if p.kind == inMemory {
		p.shape, p.region = s, f.shapes.region(&field.Object)
		return f.displaced(p, field.Offset)
	}
	first := p.shape.partAt(int32(field.Offset))
	copy(p.values[:], p.values[first:])
	p.shape, p.firstVar = s, p.firstVar+ir.Var(first)
	return p
}

func (p *place) alias(of part) ir.Alias {
	switch {
	case p.readOnly:
		return ir.AliasConstant
	case p.raw:
		return ir.AliasAny
	}
	return inRegion(of.alias, p.region)
}

// wholeAlias tags a write of all of a place that is too large for registers.
func (p *place) wholeAlias() ir.Alias {
	if p.raw || p.shape.isManaged() {
		return ir.AliasAny
	}
	return ir.AliasData
}

// loadStored borrows the bits in a place, which for a weak reference are those of its cell.
func (f *function) loadStored(p place) value {
	v := value{shape: p.shape, parts: p.values, life: p.life, nonNil: p.nonNil}
	switch {
	case p.shape.inMemory:
		v.parts[0] = f.b.Offset(p.address, int64(p.offset))
	case p.kind == inVars:
		for i := range p.shape.parts {
			v.parts[i] = f.b.Get(p.firstVar + ir.Var(i))
		}
	case p.kind == inMemory:
		for i, part := range p.shape.parts {
			v.parts[i] = f.b.Load(part.typ, part.mem, p.address, p.offset+part.offset, p.alias(part))
		}
	}
	return v
}

// store overwrites a place, and changes no count.
func (f *function) store(p place, v value) {
	switch {
	case p.shape.inMemory:
		f.b.Move(f.b.Offset(p.address, int64(p.offset)), v.scalar(), p.shape.size, p.wholeAlias())
	case p.kind == inVars:
		for i := range p.shape.parts {
			f.b.Set(p.firstVar+ir.Var(i), v.parts[i])
		}
	case p.kind == inMemory:
		for i, part := range p.shape.parts {
			f.b.Store(part.mem, p.address, p.offset+part.offset, v.parts[i], p.alias(part))
		}
	}
}

// load reads a place.
func (f *function) load(p place) value {
	v := f.loadStored(p)
	switch p.shape.ownership {
	case types.Weak:
		v.shape, v.parts[0] = p.shape.target, f.hook(weakTarget, v.scalar())
		return f.adopt(v)
	case types.Unretained:
		v.shape, v.life = p.shape.target, shared
	}
	return v
}

// storable returns what a place of a shape must hold in order to refer to v.
func (f *function) storable(s *shape, v value) value {
	switch s.ownership {
	case types.Weak:
		return f.adopt(valueOf(s, f.hook(weakCell, v.scalar()), v.parts[1]))
	case types.Unretained:
		return valueOf(s, v.parts[:]...)
	}
	return v
}

// initialise gives a value to a place that owns nothing.
func (f *function) initialise(p place, v value) {
	v = f.storable(p.shape, v)
	f.take(v)
	f.store(p, v)
}

// assign replaces the value in a place. The old one goes last, since it may be all that keeps the
// new one or the place itself alive, and since its destructor may look at the place.
func (f *function) assign(p place, v value) {
	if !p.shape.isManaged() {
		f.store(p, v)
		return
	}
	v = f.storable(p.shape, v)
	f.take(v)
	f.replace(p, func() { f.store(p, v) })
}

// maxSetAside is the size of the largest value that is copied to the stack to be released.
const maxSetAside = 64 << 10

// replace lets overwrite change a place, and releases what was there.
func (f *function) replace(p place, overwrite func()) {
	old := f.loadStored(p)
	switch {
	case p.shape.size > maxSetAside:
		f.release(old)
		old = f.nothing()
	case p.shape.inMemory:
		saved := f.temporary(p.shape)
		f.store(saved, old)
		old = f.loadStored(saved)
	}
	overwrite()
	f.release(old)
}

// clear zeroes a place that owns nothing.
func (f *function) clear(p place) {
	if p.shape.inMemory {
		f.b.Zero(f.b.Offset(p.address, int64(p.offset)), p.shape.size, p.wholeAlias())
	} else {
		f.store(p, f.zero(p.shape))
	}
}

// reset assigns zero to a place.
func (f *function) reset(p place) {
	if run := p.shape.refs; p.shape.inMemory && len(run) == 1 && run[0].count > 1 && run[0].run.size*run[0].count == p.shape.size {
		// One element at a time, so that no destructor can find a freed one.
		f.repeatFor(f.b.Int(run[0].count), func(i ir.Value) { f.reset(f.indexed(p, run[0].run, i)) })
		return
	}
	if !p.shape.isManaged() {
		f.clear(p)
		return
	}
	scope := f.enter()
	f.replace(p, func() { f.clear(p) })
	f.leave(scope)
}

// keepAlive makes the memory of a place last to the end of the scope, if its container is at risk.
func (f *function) keepAlive(p place, risk lifetime) {
	if p.container.shape != nil {
		f.hold(p.container, risk)
	}
}

// writeBack is a copy in memory that stands in for a place until the next commit.
type writeBack struct{ copy, original place }

// inAddressable returns p if it is in memory, and otherwise a copy that the next commit stores back.
func (f *function) inAddressable(p place) place {
	if p.kind == inMemory && p.shape.ownership == types.Strong {
		return p
	}
	return f.standIn(p)
}

func (f *function) standIn(p place) place {
	v := f.load(p)
	standIn := f.temporary(v.shape)
	if p.kind != inValues && p.shape.ownership == types.Strong {
		f.store(standIn, v)
	} else {
		f.initialise(standIn, v)
		f.releaseLater(standIn)
	}
	if p.kind != inValues {
		f.writeBacks = append(f.writeBacks, writeBack{standIn, p})
	}
	standIn.life = lent
	return standIn
}

// addressOf returns the address of a place. Whoever writes through it must then commit.
func (f *function) addressOf(p place) ir.Value {
	p = f.inAddressable(p)
	return f.b.Offset(p.address, int64(p.offset))
}

// commit stores back the stand-ins that were made since there were pending of them.
func (f *function) commit(pending int) {
	for _, w := range slices.Backward(f.writeBacks[pending:]) {
		if v := f.load(w.copy); w.original.shape.ownership == types.Strong {
			f.store(w.original, v)
		} else {
			f.assign(w.original, v)
		}
	}
	f.writeBacks = f.writeBacks[:pending]
}

// spill returns the address of v, or of a borrowed copy if it is in registers.
func (f *function) spill(v value) ir.Value {
	if v.shape.inMemory {
		return v.scalar()
	}
	p := f.temporary(v.shape)
	p.raw = true
	f.store(p, v)
	return p.address
}

// recast views a place as one of another shape and the same size.
func (f *function) recast(p place, s *shape) place {
	switch sameParts := slices.EqualFunc(p.shape.parts, s.parts, part.sameBits) && p.shape.inMemory == s.inMemory; {
	case p.shape == s || p.shape.ownership != types.Strong && p.shape.target == s:
		return p
	case p.kind == inMemory || !sameParts || p.shape.ownership != types.Strong:
		p = f.inAddressable(p)
		p.raw = p.raw || s.inMemory || !slices.Equal(p.shape.parts, s.parts)
	}
	if !p.shape.isManaged() && !s.inMemory {
		p.life = lasting // a pointer that is cast to a reference is not counted
	}
	p.shape = s
	return p
}
