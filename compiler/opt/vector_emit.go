package opt

import "blaise/compiler/ir"

// vectorLoop writes the loop that a vectoriser has approved.
type vectorLoop struct {
	*vectoriser
	lanes int64
	ints  ir.Type
	// setup and body are written together, so the one that is not in hand waits in other.
	setup, body ir.BlockID
	other       []ir.Value
	// vectors maps the old loop's values, and splats maps invariants.
	vectors, splats map[ir.Value]ir.Value
	// part is the number of the repetition being written.
	part int64
}

var vectorOfSize = [...]ir.Type{1: ir.I8x16, 2: ir.I16x8, 4: ir.I32x4, 8: ir.I64x2}

func (s *vectoriser) rewrite() {
	w := vectorLoop{vectoriser: s, lanes: vectorBytes / s.width, ints: vectorOfSize[s.width], splats: map[ir.Value]ir.Value{}}
	l, skip := s.l, s.newBlock(false)
	w.setup, w.body = s.newBlock(false), s.newBlock(false)
	done := s.newBlock(false)

	s.reopen(l.preheader)
	s.Blocks[l.preheader].Succs = nil
	end := w.emitEntryTests(skip)
	s.endJump(w.setup)
	s.begin(skip)
	s.emit(ir.Inst{Op: ir.Jump})
	s.commit()
	s.Blocks[skip].Succs, s.Blocks[l.header].Preds[l.entry] = s.BlockList([]ir.BlockID{l.header}), skip

	s.begin(w.body)
	finals, accumulators := w.emitBody(end, done)
	s.begin(done)
	for i, r := range s.reductions {
		finals[r.phi] = w.gather(r, accumulators[i])
	}
	s.endJump(l.header)
	for phi := range s.phis(l.header) {
		s.addPhiArg(phi, finals[phi])
	}
}

// emitEntryTests goes to skip unless there are enough trips and no harmful overlap. It returns the
// counter's value when the vector loop is over.
func (w *vectorLoop) emitEntryTests(skip ir.BlockID) ir.Value {
	require := func(condition ir.Value) {
		if w.isConst(condition, 1) {
			return
		}
		next := w.newBlock(false)
		w.endIf(condition, next, skip)
		w.begin(next)
	}
	c, batch := w.counter, w.lanes*vectorsPerTrip
	if !c.unequal {
		require(w.binary(ir.Lt, c.start, c.limit))
	}
	distance := w.binary(ir.Sub, w.withConst(ir.Add, c.limit, c.slack), c.start)
	require(w.binary(ir.Le, w.Int(batch), distance))
	w.atFirstTrip()
	for _, pair := range w.overlaps {
		gap := w.binary(ir.Sub, w.scalar(w.arg(pair[1], 0)), w.scalar(w.arg(pair[0], 0)))
		gap = w.withConst(ir.Add, gap, int64(w.Insts[pair[1]].Offset())-int64(w.Insts[pair[0]].Offset())-1)
		require(w.binary(ir.ULe, w.Int(vectorBytes-1), gap))
	}
	return w.binary(ir.Add, c.start, w.withConst(ir.And, distance, -batch))
}

// inSetup runs emit with the block before the vector loop in hand.
func (w *vectorLoop) inSetup(emit func() ir.Value) ir.Value {
	w.block, w.out, w.other = w.setup, w.other, w.out
	v := emit()
	w.block, w.out, w.other = w.body, w.other, w.out
	return v
}

// phi adds a phi to the vector loop, whose second argument is set by close.
func (w *vectorLoop) phi(start ir.Value) ir.Value {
	phi := w.emit(ir.Inst{Op: ir.Phi, Type: w.Insts[start].Type, Args: w.Pooled(start, ir.None)})
	copy(w.out[1:], w.out)
	w.out[0] = phi
	return phi
}

func (w *vectorLoop) close(phi, next ir.Value) ir.Value {
	w.Args(phi)[1] = next
	return next
}

// emitBody returns the counters' last values, by their old phis, and the reductions' vectors.
func (w *vectorLoop) emitBody(end ir.Value, done ir.BlockID) (finals map[ir.Value]ir.Value, accumulators []ir.Value) {
	w.scalars, finals = map[ir.Value]ir.Value{}, map[ir.Value]ir.Value{}
	for _, c := range w.counters {
		w.scalars[c.phi] = w.phi(c.start)
	}
	var phis []ir.Value
	for _, r := range w.reductions {
		start := w.ZeroOf(w.ints)
		if r.op == ir.Lt {
			start = w.splat(w.Resolve(w.Args(r.phi)[w.l.entry]))
		} else if r.wide {
			start = w.ZeroOf(ir.I64x2)
		}
		phis = append(phis, w.phi(start))
	}
	accumulators = append(accumulators, phis...)
	for w.part = 0; w.part < vectorsPerTrip; w.part++ {
		w.vectors = map[ir.Value]ir.Value{}
		for _, v := range w.accesses {
			w.emitAccess(v)
		}
		for i, r := range w.reductions {
			accumulators[i] = w.accumulate(r, accumulators[i])
		}
	}
	for i, phi := range phis {
		w.close(phi, accumulators[i])
	}
	for _, c := range w.counters {
		phi := w.scalars[c.phi]
		finals[c.phi] = w.close(phi, w.withConst(ir.Add, phi, w.Insts[c.step].Aux*w.lanes*vectorsPerTrip))
	}
	w.inSetup(func() ir.Value { w.endJump(w.body); return ir.None })
	w.endIf(w.binary(ir.Ne, finals[w.counter.phi], end), w.body, done)
	return finals, accumulators
}

func (w *vectorLoop) typeOf(v ir.Value) ir.Type {
	switch w.Insts[v].Type {
	case ir.F32:
		return ir.F32x4
	case ir.F64:
		return ir.F64x2
	}
	return w.ints
}

func (w *vectorLoop) emitAccess(v ir.Value) {
	inst := w.Insts[v]
	inst.Mem, inst.Flags, inst.Args[0] = ir.MemFull, 0, w.scalar(w.arg(v, 0))
	inst.Aux = ir.Access(inst.Offset()+int32(w.part*vectorBytes), inst.Alias())
	if inst.Op == ir.Store {
		inst.Args[1] = w.vector(w.arg(v, 1))
	} else {
		inst.Type = w.typeOf(v)
	}
	w.vectors[v] = w.emit(inst)
}

// repeated returns the multiplier that copies a lane into each of 64 bits.
func (w *vectorLoop) repeated() int64 { return int64(^uint64(0) / (^uint64(0) >> (64 - 8*w.width))) }

func (w *vectorLoop) constant(n int64) ir.Value {
	return w.Floating(ir.Const, w.ints, unsignedOfSize[w.width].Extend(n)*w.repeated())
}

func (w *vectorLoop) pack(t ir.Type, low, high ir.Value) ir.Value {
	if bits, known := w.IntConst(low); known && low == high {
		return w.Floating(ir.Const, t, bits)
	}
	return w.emit(ir.Inst{Op: ir.Pack, Type: t, Args: [3]ir.Value{low, high}})
}

func (w *vectorLoop) splat(v ir.Value) ir.Value {
	if w.splats[v] == ir.None {
		w.splats[v] = w.inSetup(func() ir.Value {
			half := w.withConst(ir.Mul, w.convertBits(v, ir.I64, unsignedOfSize[w.width]), w.repeated())
			return w.pack(w.typeOf(v), half, half)
		})
	}
	return w.splats[v]
}

func (w *vectorLoop) lanewise(op ir.Op, a, b ir.Value) ir.Value {
	return w.emit(ir.Inst{Op: op, Type: w.Insts[a].Type, Args: [3]ir.Value{a, b}})
}

// counterLanes returns a counter's values for the lanes of the first part.
func (w *vectorLoop) counterLanes(c counter) ir.Value {
	if w.splats[c.phi] != ir.None {
		return w.splats[c.phi]
	}
	step, start := w.Insts[c.step].Aux, w.splat(c.start)
	var halves [2]int64
	for lane := range w.lanes {
		halves[lane*w.width/8] |= unsignedOfSize[w.width].Extend(lane*step) << (lane * w.width % 8 * 8)
	}
	phi := w.phi(w.inSetup(func() ir.Value { return w.lanewise(ir.Add, start, w.pack(w.ints, w.Int(halves[0]), w.Int(halves[1]))) }))
	w.close(phi, w.lanewise(ir.Add, phi, w.constant(step*w.lanes*vectorsPerTrip)))
	w.splats[c.phi] = phi
	return phi
}

func (w *vectorLoop) vector(v ir.Value) ir.Value {
	if w.isInvariant(v, w.l) {
		return w.splat(v)
	}
	if w.vectors[v] == ir.None {
		w.vectors[v] = w.translate(v)
	}
	return w.vectors[v]
}

func (w *vectorLoop) translate(v ir.Value) ir.Value {
	if at := w.counterOf(v); at >= 0 {
		lanes := w.counterLanes(w.counters[at])
		if w.part > 0 {
			lanes = w.lanewise(ir.Add, lanes, w.constant(w.Insts[w.counters[at].step].Aux*w.lanes*w.part))
		}
		return lanes
	}
	inst, a, b := w.Insts[v], w.arg(v, 0), w.arg(v, 1)
	switch spare := 8 * (w.width - inst.Mem.Size(ir.I64)); {
	case inst.Op.IsComparison():
		return w.masked(v, true, w.constant(1))
	case inst.Op == ir.Select:
		otherwise := w.vector(w.arg(v, 2))
		return w.lanewise(ir.Xor, w.masked(a, true, w.lanewise(ir.Xor, w.vector(b), otherwise)), otherwise)
	case inst.Op == ir.Neg:
		return w.lanewise(ir.Sub, w.constant(0), w.vector(a))
	case inst.Op == ir.Not:
		return w.lanewise(ir.Xor, w.vector(a), w.constant(-1))
	case inst.Op == ir.Sqrt:
		return w.lanewise(ir.Sqrt, w.vector(a), ir.None)
	case inst.Op >= ir.Shl && inst.Op <= ir.Sar:
		return w.lanewise(inst.Op, w.vector(a), b)
	case inst.Op != ir.Extend:
		return w.lanewise(inst.Op, w.vector(a), w.vector(b))
	case spare <= 0:
		return w.vector(a)
	case inst.Mem.IsSigned():
		return w.lanewise(ir.Sar, w.lanewise(ir.Shl, w.vector(a), w.Int(spare)), w.Int(spare))
	}
	return w.lanewise(ir.And, w.vector(a), w.constant(intervalOf(inst.Mem).hi))
}

// less compares lanes that hold values of type mem.
func (w *vectorLoop) less(a, b ir.Value, mem ir.Mem) ir.Value {
	if !mem.IsSigned() {
		sign := w.constant(1 << (8*w.width - 1))
		a, b = w.lanewise(ir.Xor, a, sign), w.lanewise(ir.Xor, b, sign)
	}
	return w.lanewise(ir.Lt, a, b)
}

// masked returns value in the lanes where condition has the given truth, and zero in the others.
func (w *vectorLoop) masked(condition ir.Value, truth bool, value ir.Value) ir.Value {
	op, a, b := w.test(condition, truth)
	mem, _ := w.exactAs(a, b)
	var mask ir.Value
	switch op {
	case ir.Eq, ir.Ne:
		mask = w.lanewise(ir.Eq, w.vector(a), w.vector(b))
	case ir.Lt, ir.ULt:
		mask = w.less(w.vector(a), w.vector(b), mem)
	default:
		mask = w.less(w.vector(b), w.vector(a), mem)
	}
	if op == ir.Ne || op == ir.Le || op == ir.ULe {
		mask = w.lanewise(ir.Xor, mask, w.constant(-1))
	}
	return w.lanewise(ir.And, mask, value)
}

func (w *vectorLoop) accumulate(r reduction, total ir.Value) ir.Value {
	input := w.vector(r.input)
	if r.op == ir.Lt {
		mem, _ := w.exactAs(r.phi, r.input)
		a, b := input, total
		if r.maximum {
			a, b = b, a
		}
		return w.lanewise(ir.Xor, w.lanewise(ir.And, w.less(a, b, mem), w.lanewise(ir.Xor, input, total)), total)
	}
	if r.condition != ir.None {
		input = w.masked(r.condition, r.truth, input)
	}
	for size := w.width; r.wide && size < 8; size *= 2 {
		widen := ir.Inst{Op: ir.Widen, Type: vectorOfSize[2*size], Mem: unsignedOfSize[size], Args: [3]ir.Value{input}}
		if w.fact(r.input).lo < 0 {
			widen.Mem = signedOfSize[size]
		}
		low := w.emit(widen)
		widen.Aux = 1
		input = w.lanewise(ir.Add, low, w.emit(widen))
	}
	return w.lanewise(r.op, total, input)
}

// gather folds the lanes of a reduction into its starting value.
func (w *vectorLoop) gather(r reduction, total ir.Value) ir.Value {
	result, size, mem := w.Resolve(w.Args(r.phi)[w.l.entry]), w.width, ir.MemFull
	if r.wide {
		size = 8
	} else if r.op == ir.Lt {
		mem, _ = w.exactAs(r.phi, r.input)
	}
	for side := range int64(2) {
		half := w.emit(ir.Inst{Op: ir.Half, Type: ir.I64, Args: [3]ir.Value{total}, Aux: side})
		for at := int64(0); at < 8; at += size {
			lane := w.convertBits(w.withConst(ir.Shr, half, 8*at), ir.I64, mem)
			switch {
			case r.op != ir.Lt:
				result = w.binary(r.op, result, lane)
			case r.maximum:
				result = w.choose(w.binary(ir.Lt, result, lane), lane, result)
			default:
				result = w.choose(w.binary(ir.Lt, lane, result), lane, result)
			}
		}
	}
	return w.convertBits(result, ir.I64, r.narrow)
}
