package lower

import (
	"slices"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// box is a counted block of variables. The captured variables of one activation share a box, and a
// captured block variable has its own. A closure's environment is a box too, of captures, unless
// there is just one object among them, which then serves as it is.
//
// A box on the stack counts for nothing: it only lets nested routines reach many variables from one address.
type box struct {
	name     string
	onStack  bool
	instance shape
	table    ir.SymID
	// first is the variable in whose turn the box is released.
	first *types.Var
	// offsets has that of each capture in an environment.
	offsets []int32
	// address is the box within the routine that is being lowered.
	address ir.Value
}

type boxField struct {
	box    *box
	offset int32
}

// capture is one thing that a nested routine or a closure is given, so as to reach outer variables:
// a box, the value of a variable that never changes, or else the address of one.
type capture struct {
	box      *box
	variable *types.Var
	passed   *shape
}

func emptyBox(name string) *box {
	return &box{name: name, instance: shape{size: types.PointerSize, align: types.PointerSize, inMemory: true}}
}

func (b *box) add(s *shape) int32 {
	offset := int32((b.instance.size + 7) &^ 7)
	b.instance.add(s, offset, 0)
	b.instance.size, b.instance.parts = int64(offset)+(s.size+7)&^7, nil
	return offset
}

// newBox lays out a box for those of the variables that need one. It returns nil if none does.
func (l *lowerer) newBox(name string, vars []*types.Var) *box {
	var b *box
	for _, v := range vars {
		if v.Captured && !isFixed(v) && !isReference(v) {
			if b == nil {
				b = emptyBox(name)
				b.first = v
			}
			l.boxed[v] = boxField{b, b.add(l.shapes.ofVar(v))}
		}
	}
	return b
}

// minFrame is the fewest variables that are better reached together than each by its own address.
const minFrame = 3

// makeFrames gathers the variables that only nested routines reach. Large ones are kept apart, since
// indexing them would stop the optimiser from moving the others to registers.
func (f *function) makeFrames(vars []*types.Var) {
	var small, large []*types.Var
	for _, v := range vars {
		switch {
		case !v.NonLocal || v.Captured || isFixed(v) || isReference(v):
		case !f.shapes.ofVar(v).inMemory:
			small = append(small, v)
		case v.Kind == types.LocalVar:
			large = append(large, v)
		}
	}
	for _, group := range [...][]*types.Var{small, large} {
		if len(group) >= minFrame {
			frame := emptyBox("")
			for _, v := range group {
				f.boxed[v] = boxField{frame, frame.add(f.shapes.ofVar(v))}
			}
			frame.onStack, frame.address = true, f.newSlot(&frame.instance, 1)
		}
	}
}

func (f *function) allocateBox(b *box) {
	if b.table == 0 {
		sym := &ir.Symbol{Kind: ir.ReadOnly, Size: tableDepth, Align: types.PointerSize}
		putInt(sym, tableSize, 8, uint64(b.instance.size))
		putAddress(sym, tableReleaseFields, address{sym: f.fieldReleaser(b.name, &b.instance)})
		b.table = f.local(b.name+".box", sym)
	}
	b.address = f.allocateObject(address{sym: b.table}, b.instance.size)
}

func (f *function) boxPlace(v *types.Var) place {
	field := f.boxed[v]
	p := memoryAt(f.shapes.ofVar(v), field.box.address, f.shapes.region(&v.Object), shared)
	p.offset = field.offset
	return p
}

func (l *lowerer) capturesOf(r *types.Routine) []capture {
	var captures []capture
	for _, v := range r.Reaches {
		c := capture{box: l.boxed[v].box, variable: v, passed: l.shapes.word}
		switch {
		case c.box != nil && c.box.onStack:
			c.variable = nil
		case c.box != nil:
			c.variable, c.passed = nil, l.shapes.object
		case isFixed(v):
			c.passed = l.shapes.of(v.Type)
		}
		if !slices.Contains(captures, c) {
			captures = append(captures, c)
		}
	}
	return captures
}

// captured borrows what stands for a capture in the current routine.
func (f *function) captured(c capture) value {
	switch {
	case c.box != nil:
		return valueOf(c.passed, c.box.address)
	case isFixed(c.variable):
		return f.load(f.variable(c.variable))
	}
	p := f.variable(c.variable)
	return f.word(f.b.Offset(p.address, int64(p.offset)))
}

// bindCaptures gives a place to each variable that r reaches, from the values that next returns.
func (f *function) bindCaptures(r *routine, next func(i int) value) {
	for i, c := range r.captures {
		switch given, v := next(i), c.variable; {
		case c.box != nil:
			c.box.address = given.scalar()
		case isFixed(v):
			f.bind(v, f.fixedPlace(v, given))
		case isReference(v):
			f.bind(v, f.referencePlace(v, given.scalar()))
		default:
			f.bind(v, memoryAt(f.shapes.ofVar(v), given.scalar(), f.shapes.region(&v.Object), shared))
		}
	}
	for _, v := range r.Reaches {
		if !f.isBound(v) {
			f.bind(v, f.boxPlace(v))
		}
	}
}

func (f *function) receiveCaptures(r *routine) {
	f.bindCaptures(r, func(i int) value {
		given := f.receive(r.captures[i].passed)
		if v := r.captures[i].variable; v == nil || !isFixed(v) {
			f.b.Flag(given.scalar(), ir.NonNil)
		}
		return given
	})
}

// keptShape is how the environment of r holds a capture.
func (l *lowerer) keptShape(r *routine, c capture) *shape {
	if r.Is(types.WeakSelf) && c.variable != nil && c.variable.Kind == types.SelfVar && l.shapes.isObject(c.passed) {
		return l.shapes.stored(c.variable.Type, types.Weak)
	}
	return c.passed
}

// environmentOf returns the box for r's captures, or nil if it needs none.
func (l *lowerer) environmentOf(r *routine) *box {
	isOwnEnvironment := len(r.captures) == 1 && l.shapes.isObject(l.keptShape(r, r.captures[0]))
	if r.environment == nil && len(r.captures) > 0 && !isOwnEnvironment {
		r.environment = emptyBox(r.FullName)
		for _, c := range r.captures {
			r.environment.offsets = append(r.environment.offsets, r.environment.add(l.keptShape(r, c)))
		}
	}
	return r.environment
}

func (f *function) environmentField(r *routine, environment ir.Value, i int) place {
	p := memoryAt(f.keptShape(r, r.captures[i]), environment, regionTemp, lasting)
	p.offset = r.environment.offsets[i]
	return p
}

// openEnvironment is the start of an anonymous method. Its caller keeps the environment alive.
func (f *function) openEnvironment(r *routine, environment ir.Value) {
	f.bindCaptures(r, func(i int) value {
		if f.environmentOf(r) == nil {
			return valueOf(f.shapes.object, environment)
		}
		v := f.load(f.environmentField(r, environment, i))
		if v.owner != 0 {
			f.take(v)
			f.releaseAtEnd(f.placeOf(v))
		}
		return v
	})
}

func (f *function) closureOf(r *routine) value {
	closure := value{shape: f.shapes.closure, parts: [maxParts]ir.Value{f.b.Addr(r.sym), f.b.Int(0)}, nonNil: true}
	environment := f.environmentOf(r)
	if environment == nil {
		if len(r.captures) > 0 {
			closure.parts[1] = f.captured(r.captures[0]).scalar()
		}
		return closure
	}
	f.allocateBox(environment)
	closure.parts[1] = environment.address
	closure = f.adopt(closure)
	for i, c := range r.captures {
		f.initialise(f.environmentField(r, closure.parts[1], i), f.captured(c))
	}
	return closure
}

func (f *function) VisitRoutineValue(n *ast.RoutineValue) value {
	r, v := f.routine(n.Routine), value{shape: f.shapes.of(n.Type()), nonNil: true}
	switch {
	case r.Kind == types.AnonymousMethod:
		f.noteTarget(r.Sig, r.sym)
		return f.closureOf(r)
	case n.Receiver != nil:
		receiver := f.value(n.Receiver)
		v.parts[0], v.parts[1], v.life = f.methodCode(r, n, receiver), receiver.scalar(), receiver.life
	case v.shape == f.shapes.closure:
		v.parts[0], v.parts[1] = f.b.Addr(f.adapterOf(r)), f.b.Int(0)
	case r.Kind != types.FreeRoutine:
		v.parts[0], v.parts[1] = f.b.Addr(r.sym), f.b.Int(0)
	default:
		v.parts[0], v.nonNil = f.b.Addr(f.entry(r)), !r.Is(types.Optional)
	}
	return v
}

func (f *function) methodCode(r *routine, n *ast.RoutineValue, receiver value) ir.Value {
	f.checkNil(receiver, n)
	if isDispatched(r.Routine) && !n.Direct {
		c, only := f.dispatch(r, n.Receiver.Type(), receiver)
		if r = only; only == nil {
			return c.code
		}
	}
	f.noteTarget(r.Sig, r.sym)
	return f.b.Addr(r.sym)
}

// adapterOf returns the code of a closure that calls a free routine, and needs no environment.
func (l *lowerer) adapterOf(r *routine) ir.SymID {
	if r.adapter == 0 {
		r.adapter = l.helper(r.FullName+".closure", l.convention(r.Sig).bound, 0, func(f *function) {
			f.param()
			f.give(f.callRoutine(r, f.receiveAll(r.Sig)))
		})
		l.noteTarget(r.Sig, r.adapter)
	}
	return r.adapter
}

// toClosure converts a plain or method value.
func (f *function) toClosure(operand ast.Value) value {
	from := operand.Type().(*types.Proc)
	if n, ok := operand.(*ast.RoutineValue); ok && from.Kind == types.Plain {
		return valueOf(f.shapes.closure, f.b.Addr(f.adapterOf(f.routine(n.Routine))), f.b.Int(0))
	}
	v := f.value(operand)
	if from.Kind != types.Plain {
		v.shape, v.life = f.shapes.closure, shared
		return v
	}
	holder, c := emptyBox("routine"), f.convention(from.Signature())
	offset := holder.add(f.shapes.word)
	if c.adapter == 0 {
		c.adapter = f.helper("routine.closure", c.bound, 0, func(f *function) {
			target := f.word(f.b.Load(ir.I64, ir.MemFull, f.param(), offset, ir.AliasAny))
			f.give(f.callValue(from, target, f.receiveAll(from.Signature())))
		})
	}
	environment := f.orZero(v.scalar(), func() ir.Value {
		f.allocateBox(holder)
		f.b.Store(ir.MemFull, holder.address, offset, v.scalar(), ir.AliasAny)
		return holder.address
	})
	return f.adopt(valueOf(f.shapes.closure, f.b.Select(v.scalar(), f.b.Addr(c.adapter), f.b.Int(0)), environment))
}
