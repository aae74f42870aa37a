package lower

import (
	"cmp"
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
)

// maxParts is the number of scalars that a value can have and still travel in registers.
const maxParts = ir.MaxResults

// shape is how the values of a type are held, and what they count.
type shape struct {
	size  int64
	align int32
	// parts lists the scalars of a value in offset order, unless it is inMemory.
	parts    []part
	inMemory bool
	refs     []reference

	// A weak or unretained place has a shape of its own, and holds values of the shape target.
	ownership types.Ownership
	target    *shape

	// retainRun and releaseRun are the routines that count a run of such values, once they are needed.
	retainRun, releaseRun ir.SymID
	quiet                 quietness
}

// part is one scalar of a shape. Its alias has a place only if the shape has it in a field.
type part struct {
	offset int32
	typ    ir.Type
	mem    ir.Mem
	alias  ir.Alias
}

// reference is something that a value counts: a pointer to a block, or a run of other values.
type reference struct {
	offset int32
	block  *blockKind
	run    *shape
	count  int64
	// guards lists the variant tags that must all match for the reference to be there.
	guards []guard
}

type guard struct {
	tag   part
	value int64
}

// blockKind says how a counted block is freed.
type blockKind struct {
	hook hook
	// array is set for a dynamic array, whose drop routine depends on its elements.
	array *types.DynArray
	drop  ir.SymID
}

type quietness uint8

const (
	quietUnknown quietness = iota
	quietNo
	quietYes
)

func (s *shape) isManaged() bool { return len(s.refs) > 0 }

func (p part) size() int32 { return int32(p.mem.Size(p.typ)) }

func (p part) sameBits(q part) bool { return p.offset == q.offset && p.typ == q.typ && p.mem == q.mem }

// The alias places that stand for no one field or variable.
const (
	regionElement = ir.PlaceElement
	regionClass   = regionElement + 1
	regionTemp    = regionElement + 2
	firstRegion   = regionElement + 3
)

// shapeTable finds the shape of each type, and numbers the alias places.
type shapeTable struct {
	void, word, single, double, text, object, iface, closure, pair *shape

	integers [ir.MemU32 + 1]*shape
	cell     *blockKind
	// strayObject is the shape of a temporary whose last release frees nothing.
	strayObject *shape
	// silentObject is the shape of the classes that pass isSilentClass.
	silentObject  *shape
	isSilentClass func(*types.Class) bool
	others        map[types.Type]*shape
	regions       map[*types.Object]uint32
}

func wordAt(offset int32, alias ir.Alias) part {
	return part{offset: offset, typ: ir.I64, alias: alias}
}

func flat(parts ...part) *shape {
	last := parts[len(parts)-1]
	return &shape{size: int64(last.offset + last.size()), align: last.size(), parts: parts}
}

// counted returns the shape of some words, of which one points to a block.
func counted(words, index int32, block *blockKind) *shape {
	s := flat([]part{wordAt(0, ir.Alias64), wordAt(8, ir.Alias64)}[:words]...)
	s.parts[index].alias = ir.AliasCounted
	s.refs = []reference{{offset: 8 * index, block: block}}
	return s
}

func integerPart(offset int32, mem ir.Mem) part {
	kinds := [...]ir.Alias{1: ir.Alias8, 2: ir.Alias16, 4: ir.Alias32, 8: ir.Alias64}
	return part{offset: offset, typ: ir.I64, mem: mem, alias: kinds[mem.Size(ir.I64)]}
}

func (t *shapeTable) init() {
	for mem := range t.integers {
		t.integers[mem] = flat(integerPart(0, ir.Mem(mem)))
	}
	objects := &blockKind{hook: dropObject}
	t.void, t.word = &shape{align: 1}, t.integers[ir.MemFull]
	t.single, t.double = flat(part{typ: ir.F32, alias: ir.AliasF32}), flat(part{typ: ir.F64, alias: ir.AliasF64})
	t.text, t.object = counted(1, 0, &blockKind{hook: dropString}), counted(1, 0, objects)
	t.strayObject = counted(1, 0, &blockKind{hook: spareObject})
	t.silentObject = counted(1, 0, &blockKind{hook: dropObject})
	t.iface, t.closure = counted(2, 0, objects), counted(2, 1, objects)
	t.pair = flat(wordAt(0, ir.Alias64), wordAt(8, ir.Alias64))
	t.cell = &blockKind{hook: dropWeakCell}
	t.others, t.regions = map[types.Type]*shape{}, map[*types.Object]uint32{}
}

// memOf returns how an integer of some bytes is kept in memory.
func memOf(bytes int64, signed bool) ir.Mem {
	mem := [...]ir.Mem{1: ir.MemU8, 2: ir.MemU16, 4: ir.MemU32, 8: ir.MemFull}[bytes]
	if signed && mem != ir.MemFull {
		mem--
	}
	return mem
}

// region returns the alias place of a field or variable.
func (t *shapeTable) region(o *types.Object) uint32 {
	region := t.regions[o]
	if region == 0 {
		region = firstRegion + uint32(len(t.regions))
		t.regions[o] = region
	}
	return region
}

func (t *shapeTable) of(typ types.Type) *shape {
	switch typ := typ.(type) {
	case *types.Integer:
		return t.integers[memOf(typ.Bytes, typ.Signed)]
	case *types.BooleanType, *types.Enum, *types.Subrange:
		return t.of(types.Storage(typ))
	case *types.Float:
		if typ == types.Single {
			return t.single
		}
		return t.double
	case *types.StringType:
		return t.text
	case *types.Class:
		if t.isSilentClass(typ) {
			return t.silentObject
		}
		return t.object
	case *types.Interface:
		return t.iface
	case *types.Pointer, *types.Metaclass:
		return t.word
	case *types.OpenArray:
		return t.pair
	case *types.Proc:
		return [...]*shape{types.Plain: t.word, types.Method: t.pair, types.Closure: t.closure}[typ.Kind]
	case *types.Special:
		if typ == types.Nil {
			return t.word
		}
		return t.void
	}
	s := t.others[typ]
	if s == nil {
		s = t.structured(typ)
		t.others[typ] = s
	}
	return s
}

func (t *shapeTable) ofVar(v *types.Var) *shape { return t.stored(v.Type, v.Ownership) }

func (t *shapeTable) ofField(field *types.Field) *shape { return t.stored(field.Type, field.Ownership) }

// stored returns the shape of a place that holds a type with an ownership.
func (t *shapeTable) stored(typ types.Type, ownership types.Ownership) *shape {
	target := t.of(typ)
	if ownership == types.Strong {
		return target
	}
	s := &shape{size: target.size, align: target.align, parts: target.parts, ownership: ownership, target: target}
	if ownership == types.Weak {
		s.refs = []reference{{block: t.cell}}
	}
	return s
}

func (t *shapeTable) structured(typ types.Type) *shape {
	s := &shape{size: types.SizeOf(typ), align: int32(max(1, types.AlignOf(typ)))}
	switch typ := typ.(type) {
	case *types.DynArray:
		return counted(1, 0, &blockKind{hook: dropArray, array: typ})
	case *types.Set:
		for offset := int64(0); offset < s.size; offset += 8 {
			s.parts = append(s.parts, integerPart(int32(offset), memOf(min(s.size, 8), false)))
		}
	case *types.Array:
		s.inMemory = true
		if elem := t.of(typ.Elem); elem.isManaged() {
			s.refs = []reference{{run: elem, count: typ.Len()}}
		}
	case *types.Record:
		t.addFields(s, typ.Layout().Fields)
	case *types.Variant:
		t.addAlternatives(s, typ)
	}
	if s.inMemory = s.inMemory || len(s.parts) > maxParts; s.inMemory {
		s.parts = nil
	}
	return s
}

func (t *shapeTable) addFields(s *shape, fields []*types.Field) {
	for _, field := range fields {
		s.add(t.ofField(field), int32(field.Offset), t.region(&field.Object))
	}
}

// add gives s the parts and references of a member at an offset.
func (s *shape) add(member *shape, offset int32, region uint32) {
	s.inMemory = s.inMemory || member.inMemory
	for _, p := range member.parts {
		p.offset += offset
		p.alias = inRegion(p.alias, region)
		s.parts = append(s.parts, p)
	}
	if len(member.refs) > maxParts && member.inMemory {
		s.refs = append(s.refs, reference{offset: offset, run: member, count: 1})
		return
	}
	for _, r := range member.refs {
		r.offset += offset
		r.guards = slices.Clone(r.guards)
		for i := range r.guards {
			r.guards[i].tag.offset += offset
		}
		s.refs = append(s.refs, r)
	}
}

// inRegion narrows an alias to a place, unless it is already in one.
func inRegion(alias ir.Alias, region uint32) ir.Alias {
	if alias != alias.Kind() {
		return alias
	}
	return alias.In(region)
}

// addAlternatives lays the payloads over each other. Whatever the current alternative does not use
// is zero, so a reference needs a guard only if some other payload shares its bytes.
func (t *shapeTable) addAlternatives(s *shape, v *types.Variant) {
	tag := t.of(v.TagType()).parts[0]
	payloads := make([]shape, len(v.Alternatives))
	all := []part{tag}
	for i, alt := range v.Alternatives {
		t.addFields(&payloads[i], alt.Payload)
		s.inMemory = s.inMemory || payloads[i].inMemory
		all = append(all, payloads[i].parts...)
	}
	for i, alt := range v.Alternatives {
		for _, r := range payloads[i].refs {
			switch {
			case s.inMemory || isContested(r, payloads):
				r.guards = append(r.guards, guard{tag, alt.Tag})
			case slices.ContainsFunc(s.refs, func(seen reference) bool { return seen.offset == r.offset }):
				continue
			}
			s.refs = append(s.refs, r)
		}
	}
	var fits bool
	s.parts, fits = overlay(all, s.align)
	s.inMemory = s.inMemory || !fits
	// The optimiser may look behind any word tagged as counted, before the variant's tag is tested.
	for _, r := range s.refs {
		if len(r.guards) > 0 && !s.inMemory {
			s.parts[s.partAt(r.offset)].alias = ir.Alias64
		}
	}
}

// isContested reports whether any payload has something other than r in r's bytes.
func isContested(r reference, payloads []shape) bool {
	if len(r.guards) > 0 {
		return true
	}
	same := func(other reference) bool {
		return other.offset == r.offset && other.block == r.block && len(other.guards) == 0
	}
	overlaps := func(p part) bool { return p.offset < r.offset+8 && r.offset < p.offset+p.size() }
	for i := range payloads {
		if slices.ContainsFunc(payloads[i].parts, overlaps) && !slices.ContainsFunc(payloads[i].refs, same) {
			return true
		}
	}
	return false
}

// overlay returns disjoint parts that cover all the given ones. Where they clash, one integer of
// the given size holds their bits. It reports false if a packed part lies across two of those.
func overlay(all []part, chunk int32) (parts []part, fits bool) {
	slices.SortFunc(all, func(p, q part) int {
		return cmp.Or(cmp.Compare(p.offset, q.offset), cmp.Compare(p.mem, q.mem), cmp.Compare(p.typ, q.typ))
	})
	for _, p := range slices.CompactFunc(all, part.sameBits) {
		start := p.offset / chunk * chunk
		if p.offset+p.size() > start+chunk {
			return nil, false
		}
		p.alias = p.alias.Kind()
		if last := len(parts) - 1; last >= 0 && parts[last].offset+parts[last].size() > p.offset {
			parts = slices.DeleteFunc(parts, func(q part) bool { return q.offset >= start })
			p = integerPart(start, memOf(int64(chunk), false))
		}
		parts = append(parts, p)
	}
	return parts, true
}

// isQuiet reports whether releasing a value can run no destructor.
func (t *shapeTable) isQuiet(s *shape) bool {
	if s.quiet == quietUnknown {
		s.quiet = quietNo // also the answer for a type that contains itself
		if !slices.ContainsFunc(s.refs, func(r reference) bool { return !t.isQuietReference(r) }) {
			s.quiet = quietYes
		}
	}
	return s.quiet == quietYes
}

func (t *shapeTable) isQuietReference(r reference) bool {
	switch {
	case r.run != nil:
		return t.isQuiet(r.run)
	case r.block.array != nil:
		return t.isQuiet(t.of(r.block.array.Elem()))
	}
	return r.block.hook != dropObject && r.block.hook != spareObject
}
