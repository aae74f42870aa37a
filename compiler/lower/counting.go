package lower

import "blaise/compiler/ir"

// counting is a direction in which counts change.
type counting bool

const (
	retaining counting = true
	releasing counting = false
)

var (
	wordSlot = ir.Slotted{Type: ir.I64}
	// objectSignature is that of a drop routine, and of the routine that releases an object's fields.
	objectSignature = &ir.Signature{Params: []ir.Slotted{wordSlot}}
	runSignature    = &ir.Signature{Params: []ir.Slotted{wordSlot, wordSlot}}
)

func (f *function) retain(v value) { f.count(v, retaining) }

func (f *function) release(v value) { f.count(v, releasing) }

func (f *function) count(v value, way counting) {
	if v.shape.inMemory && len(v.shape.refs) > maxParts {
		f.countRun(v.shape, way, v.scalar(), f.b.Int(1))
	} else {
		f.countEach(v, way)
	}
}

// countEach changes the count of each reference in v, in order. One that a variant does not have
// at present is replaced by nil, so that there are no branches.
func (f *function) countEach(v value, way counting) {
	for _, r := range v.shape.refs {
		if r.run != nil {
			f.countRun(r.run, way, f.b.Offset(v.scalar(), int64(r.offset)), f.guarded(v, r, f.b.Int(r.count)))
			continue
		}
		block := f.guarded(v, r, f.leaf(v, wordAt(r.offset, ir.AliasCounted)))
		if way == retaining {
			f.b.Retain(block)
			continue
		}
		var flags ir.Flags
		if f.shapes.isQuietReference(r) {
			flags = ir.Quiet
		} else if f.shapes.isSilent(r.block) {
			flags = ir.Silent
		}
		f.b.Release(block, f.dropRoutine(r.block), flags)
	}
}

func (f *function) guarded(v value, r reference, x ir.Value) ir.Value {
	for _, g := range r.guards {
		x = f.b.Select(f.b.Binary(ir.Eq, f.leaf(v, g.tag), f.b.Int(g.value)), x, f.b.Int(0))
	}
	return x
}

func (f *function) countRun(s *shape, way counting, first, count ir.Value) {
	f.b.Call(ir.CallInfo{Sig: runSignature}, f.runCode(s, way), first, count)
}

// runCode returns the routine that counts a run of values, or nil if they count nothing.
func (f *function) runCode(s *shape, way counting) ir.Value {
	if !s.isManaged() {
		return f.b.Int(0)
	}
	sym, name := &s.releaseRun, "release"
	if way == retaining {
		sym, name = &s.retainRun, "retain"
	}
	if *sym == 0 {
		*sym = f.helper(name, runSignature, ir.NoRaise, func(f *function) {
			f.repeatFor(f.b.Param(1), func(i ir.Value) {
				f.countEach(f.loadStored(f.elementAt(s, f.b.Param(0), i)), way)
			})
		})
	}
	return f.b.Addr(*sym)
}

// dropRoutine returns the routine that frees a block whose count has reached zero.
func (l *lowerer) dropRoutine(block *blockKind) ir.SymID {
	if block.drop != 0 {
		return block.drop
	}
	block.drop = l.hookRoutine(block.hook).sym
	if block.array == nil {
		return block.drop
	}
	if elem := l.shapes.of(block.array.Elem()); elem.isManaged() {
		block.drop = l.helper("drop", objectSignature, ir.NoRaise, func(f *function) {
			f.hook(dropElements, f.b.Param(0), f.runCode(elem, releasing))
		})
	}
	return block.drop
}

// fieldReleaser returns the routine that releases what an object of a shape counts, or 0.
func (l *lowerer) fieldReleaser(name string, instance *shape) ir.SymID {
	if !instance.isManaged() {
		return 0
	}
	return l.helper(name+".fields", objectSignature, ir.NoRaise, func(f *function) {
		f.countEach(valueOf(instance, f.b.Param(0)), releasing)
	})
}
