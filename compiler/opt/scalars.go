package opt

import "blaise/compiler/ir"

// Scalar replacement cuts each small slot, whose address goes nowhere, at the ends of every access,
// and makes each piece an SSA variable.

const largestSplitSlot = 128

// cell describes one byte of a slot. All but cut is meaningful only where a piece starts.
type cell struct {
	cut      bool
	typ      ir.Type
	mem      ir.Mem
	size     uint8
	variable int32
}

type scalarState struct {
	cells []cell
	// firstCell is one more than the index of each slot's first cell, or 0 if the slot stays.
	firstCell []int32
	// slotsGone counts the slots that have been replaced.
	slotsGone int
	replaced  []bool
}

func (o *optimiser) cellsAt(at location) []cell {
	if !at.private || o.firstCell[o.Insts[at.root].Aux] == 0 {
		return nil
	}
	slot := o.Insts[at.root].Aux
	return o.cells[o.firstCell[slot]-1:][:o.Slots[slot].Size+1]
}

func (o *optimiser) replaceScalars() bool {
	if o.slotsGone == len(o.Slots) {
		return false
	}
	o.analyse(blockOrder)
	o.findEscapes()
	if !o.chooseSlots() {
		return false
	}
	accesses := o.work[:0]
	for _, b := range o.cfg.Order {
		for _, v := range o.Blocks[b].Insts {
			if op := o.op(v); op >= ir.Load && op <= ir.Zero && o.markCuts(v) {
				accesses = append(accesses, v)
			}
		}
	}
	o.work = accesses
	for range 2 {
		for _, v := range accesses {
			if o.op(v) == ir.Move {
				o.shareCuts(o.target(v), o.moveSource(v))
			}
		}
	}
	variables := o.makePieces()
	for i := 0; i < len(accesses); {
		b := o.Insts[accesses[i]].Block
		o.begin(b)
		for _, v := range o.Blocks[b].Insts {
			if i < len(accesses) && v == accesses[i] {
				o.replaceAccess(v)
				i++
			} else {
				o.keep(v)
			}
		}
		o.commit()
	}
	o.analyse(dominators)
	o.PlacePhis(&o.cfg, variables)
	return true
}

func (o *optimiser) chooseSlots() bool {
	o.firstCell = ir.Zeroed(o.firstCell, len(o.Slots))
	o.replaced = append(o.replaced, make([]bool, len(o.Slots)-len(o.replaced))...)
	total := 0
	for i, use := range o.slots {
		if size := o.Slots[i].Size; !use.escapes && !use.indexed && size <= largestSplitSlot && !o.replaced[i] {
			o.firstCell[i], total = int32(total+1), total+int(size)+1
		}
	}
	o.cells = ir.Zeroed(o.cells, total)
	return total > 0
}

// markCuts reports whether v touches a slot that is being split.
func (o *optimiser) markCuts(v ir.Value) bool {
	inst, at := &o.Insts[v], o.target(v)
	cells := o.cutAround(at)
	if inst.Op == ir.Move {
		return o.cutAround(o.moveSource(v)) != nil || cells != nil
	}
	if cells != nil && inst.Op != ir.Zero {
		c := &cells[at.offset]
		if c.size == 0 || at.size < int64(c.size) {
			c.typ, c.mem, c.size = inst.Type, inst.Mem, uint8(at.size)
			if inst.Op == ir.Store {
				c.typ = o.Insts[inst.Args[1]].Type
			}
		}
	}
	return cells != nil
}

// cutAround keeps the slot in memory if the access is outside it, as one in dead code may be.
func (o *optimiser) cutAround(at location) []cell {
	cells := o.cellsAt(at)
	if cells == nil {
		return nil
	}
	if at.offset < 0 || at.offset+at.size >= int64(len(cells)) {
		o.firstCell[o.Insts[at.root].Aux] = 0
		return nil
	}
	cells[at.offset].cut, cells[at.offset+at.size].cut = true, true
	return cells
}

func (o *optimiser) shareCuts(to, from location) {
	a, b := o.cellsAt(to), o.cellsAt(from)
	for i := int64(0); a != nil && b != nil && i < to.size; i++ {
		p, q := &a[to.offset+i], &b[from.offset+i]
		cut := p.cut || q.cut
		if p.size == 0 {
			*p = *q
		} else if q.size == 0 {
			*q = *p
		}
		p.cut, q.cut = cut, cut
	}
}

var unsignedOfSize = [...]ir.Mem{1: ir.MemU8, 2: ir.MemU16, 4: ir.MemU32, 8: ir.MemFull}

// makePieces covers each slot with pieces, and returns their number.
func (o *optimiser) makePieces() (count int) {
	for slot, first := range o.firstCell {
		if first == 0 {
			continue
		}
		o.replaced[slot], o.slotsGone = true, o.slotsGone+1
		cells := o.cells[first-1:][:o.Slots[slot].Size]
		for at := 0; at < len(cells); count++ {
			room := 1
			for room < 8 && at+room < len(cells) && !cells[at+room].cut {
				room++
			}
			c := &cells[at]
			if int(c.size) != room {
				for room&(room-1) != 0 {
					room--
				}
				*c = cell{typ: ir.I64, mem: unsignedOfSize[room], size: uint8(room)}
			}
			c.cut, c.variable = true, int32(count)
			at += room
		}
	}
	return count
}

func (o *optimiser) replaceAccess(v ir.Value) {
	inst, to := o.Insts[v], o.target(v)
	o.site = inst.Site
	cells := o.cellsAt(to)
	var from location
	var source []cell
	if inst.Op == ir.Move {
		from = o.moveSource(v)
		source = o.cellsAt(from)
	}
	switch {
	case cells == nil && source == nil:
		o.keep(v)
		return
	case inst.Op == ir.Load:
		o.Replace(v, o.readPieces(cells, to.offset, inst.Type, inst.Mem))
		return
	case cells == nil:
		for at := int64(0); at < to.size; at += int64(source[from.offset+at].size) {
			c := source[from.offset+at]
			o.emit(ir.Inst{Op: ir.Store, Mem: c.mem, Args: [3]ir.Value{inst.Args[0], o.getPiece(c)}, Aux: ir.Access(int32(at), inst.Alias())})
		}
	}
	for at := int64(0); cells != nil && at < to.size; at += int64(cells[to.offset+at].size) {
		var value ir.Value
		switch c := cells[to.offset+at]; {
		case inst.Op == ir.Zero:
			value = o.ZeroOf(c.typ)
		case inst.Op == ir.Store && at == 0:
			value = o.convertBits(inst.Args[1], c.typ, c.mem)
		case inst.Op == ir.Store:
			value = o.convertBits(o.withConst(ir.Shr, o.convertBits(inst.Args[1], ir.I64, ir.MemFull), 8*at), c.typ, c.mem)
		case source != nil:
			value = o.readPieces(source, from.offset+at, c.typ, c.mem)
		default:
			value = o.emit(ir.Inst{Op: ir.Load, Type: c.typ, Mem: c.mem, Args: [3]ir.Value{inst.Args[1]}, Aux: ir.Access(int32(at), ir.AliasAny)})
		}
		o.emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{value}, Aux: int64(cells[to.offset+at].variable)})
	}
	o.Insts[v].Op = ir.Invalid
}

func (o *optimiser) getPiece(c cell) ir.Value {
	return o.emit(ir.Inst{Op: ir.GetVar, Type: c.typ, Aux: int64(c.variable)})
}

// readPieces assembles a value from the pieces that overlap it.
func (o *optimiser) readPieces(cells []cell, offset int64, t ir.Type, mem ir.Mem) ir.Value {
	size := mem.Size(t)
	if c := cells[offset]; c.cut && int64(c.size) == size {
		if c.typ == t && c.mem == mem {
			return o.getPiece(c)
		}
		return o.convertBits(o.getPiece(c), t, mem)
	}
	at := offset
	for !cells[at].cut {
		at--
	}
	bits := o.Int(0)
	for ; at < offset+size; at += int64(cells[at].size) {
		part := o.convertBits(o.getPiece(cells[at]), ir.I64, unsignedOfSize[cells[at].size])
		if at < offset {
			part = o.withConst(ir.Shr, part, 8*(offset-at))
		} else {
			part = o.withConst(ir.Shl, part, 8*(at-offset))
		}
		bits = o.binary(ir.Or, bits, part)
	}
	return o.convertBits(bits, t, mem)
}

// convertBits gives the value that storing v and loading it as t and mem would.
func (o *optimiser) convertBits(v ir.Value, t ir.Type, mem ir.Mem) ir.Value {
	v = o.Resolve(v)
	if from := o.Insts[v].Type; from != t && from != ir.I64 {
		v = o.emitPure(ir.Inst{Op: ir.Bitcast, Type: ir.I64, Args: [3]ir.Value{v}})
	}
	if o.Insts[v].Type != t {
		return o.emitPure(ir.Inst{Op: ir.Bitcast, Type: t, Args: [3]ir.Value{v}})
	}
	if mem == ir.MemFull {
		return v
	}
	return o.emitPure(ir.Inst{Op: ir.Extend, Type: t, Mem: mem, Args: [3]ir.Value{v}})
}
