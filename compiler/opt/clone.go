package opt

import (
	"slices"

	"blaise/compiler/ir"
)

// Copying blocks gives a value several definitions. Each such family becomes a variable, and
// repairSSA, once for a whole pass, sends every use to the right definition.

type cloneState struct {
	// family is one more than the variable of each value that has been copied, or is a copy.
	family   []int32
	families int
	// copyOf maps the values and blocks of the last region to their copies.
	copyOf      []ir.Value
	blockCopyOf []ir.BlockID
	region      []ir.BlockID
	copied      []ir.Value
}

func (o *optimiser) beginCloning() {
	o.family, o.families = o.family[:0], 0
	o.copyOf, o.blockCopyOf, o.region, o.copied = o.copyOf[:0], o.blockCopyOf[:0], o.region[:0], o.copied[:0]
}

func grown[T any](list []T, n int) []T { return append(list, make([]T, max(0, n-len(list)))...) }

// copyValue returns the last region's copy of v, or v if it is not in that region.
func (o *optimiser) copyValue(v ir.Value) ir.Value {
	if v = o.Resolve(v); int(v) < len(o.copyOf) && o.copyOf[v] != ir.None {
		return o.copyOf[v]
	}
	return v
}

func (o *optimiser) copyBlock(b ir.BlockID) ir.BlockID {
	if int(b) < len(o.blockCopyOf) {
		return o.blockCopyOf[b]
	}
	return 0
}

// cloneRegion copies blocks that are entered only at the first, and moves the edge from pred to the
// copy, which it returns. Edges back to the first block go to its copy if asLoop is set.
func (o *optimiser) cloneRegion(blocks []ir.BlockID, pred ir.BlockID, asLoop bool) ir.BlockID {
	for _, b := range o.region {
		o.blockCopyOf[b] = 0
	}
	for _, v := range o.copied {
		o.copyOf[v] = ir.None
	}
	o.region, o.copied = append(o.region[:0], blocks...), o.copied[:0]
	o.copyOf, o.blockCopyOf = grown(o.copyOf, len(o.Insts)), grown(o.blockCopyOf, len(o.Blocks))
	head := blocks[0]
	entry := o.predIndex(head, pred)
	for _, b := range blocks {
		o.cloneBlock(b)
	}
	for _, b := range blocks {
		o.cloneOperands(b, b == head, entry, asLoop)
	}
	for _, b := range blocks {
		copied := o.copyBlock(b)
		for i, succ := range o.Blocks[b].Succs {
			if inside := o.copyBlock(succ); inside != 0 && (succ != head || asLoop) {
				o.Blocks[copied].Succs[i] = inside
				continue
			}
			at := o.predIndex(succ, b)
			o.AddPred(succ, copied)
			for phi := range o.phis(succ) {
				o.addPhiArg(phi, o.copyValue(o.Args(phi)[at]))
			}
		}
	}
	succs := o.Blocks[pred].Succs
	succs[slices.Index(succs, head)] = o.copyBlock(head)
	o.removePred(head, pred)
	return o.copyBlock(head)
}

func (o *optimiser) cloneBlock(b ir.BlockID) {
	copied := o.newBlock(o.Blocks[b].Cold)
	o.blockCopyOf[b], o.Blocks[copied].Succs = copied, o.BlockList(o.Blocks[b].Succs)
	for _, v := range o.Blocks[b].Insts {
		inst := o.Insts[v]
		if isGone(inst.Op) {
			continue
		}
		if inst.Op.IsVariadic() {
			inst.Args = o.Pooled(o.Args(v)...)
		}
		twin := o.Append(copied, o.New(inst))
		o.copyOf[v], o.copied = twin, append(o.copied, v)
		o.setFact(twin, *o.fact(v))
		if inst.Type != ir.Void {
			if o.family = grown(o.family, len(o.Insts)); o.family[v] == 0 {
				o.families++
				o.family[v] = int32(o.families)
			}
			o.family[twin] = o.family[v]
		}
	}
}

func (o *optimiser) cloneOperands(b ir.BlockID, isHead bool, entry int, asLoop bool) {
	copied := o.copyBlock(b)
	// keeps picks the edges into b that its copy has too.
	keeps := func(i int) bool { return !isHead || i == entry || asLoop && o.copyBlock(o.Blocks[b].Preds[i]) != 0 }
	for i, pred := range o.Blocks[b].Preds {
		if isHead && i == entry {
			o.AddPred(copied, pred)
		} else if keeps(i) {
			o.AddPred(copied, o.copyBlock(pred))
		}
	}
	for _, v := range o.Blocks[copied].Insts {
		args, count := o.Args(v), 0
		isPhi := o.op(v) == ir.Phi
		for i, arg := range args {
			if !isPhi || keeps(i) {
				if args[count], count = arg, count+1; !isPhi || !isHead || i != entry {
					args[count-1] = o.copyValue(arg)
				}
			}
		}
		if isPhi {
			o.Insts[v].Args[1] = ir.Value(count)
		}
	}
}

func (o *optimiser) familyOf(v ir.Value) int32 {
	if int(v) < len(o.family) {
		return o.family[v]
	}
	return 0
}

// repairSSA reads a family's variable wherever one of its values is used in another block.
func (o *optimiser) repairSSA() {
	if o.families == 0 {
		return
	}
	o.analyse(dominators)
	for _, b := range o.cfg.Order {
		o.repairBlock(b)
	}
	o.PlacePhis(&o.cfg, o.families)
	o.families = 0
}

func (o *optimiser) repairBlock(b ir.BlockID) {
	first := len(o.Insts)
	repair := func(use *ir.Value) {
		v := o.Resolve(*use)
		if family := o.familyOf(v); family != 0 && o.Insts[v].Block != b {
			*use = ir.Value(len(o.Insts))
			o.New(ir.Inst{Op: ir.GetVar, Type: o.Insts[v].Type, Aux: int64(family - 1)})
		}
	}
	insts, head, defines := o.Blocks[b].Insts, 0, false
	for i, v := range insts {
		defines = defines || o.familyOf(v) != 0
		if op := o.op(v); op == ir.Phi || op == ir.Param {
			head = i + 1
		} else if !isGone(op) {
			for n := range o.Args(v) {
				repair(&o.Args(v)[n])
			}
		}
	}
	for _, succ := range o.Blocks[b].Succs {
		at := -1
		for phi := range o.phis(succ) {
			if at < 0 {
				at = o.predIndex(succ, b)
			}
			repair(&o.Args(phi)[at])
		}
	}
	reads := len(o.Insts)
	if !defines && reads == first {
		return
	}
	o.begin(b)
	o.out = append(o.out, insts[:head]...)
	for v := first; v < reads; v++ {
		o.keep(ir.Value(v))
	}
	o.out = append(o.out, insts[head:len(insts)-1]...)
	for _, v := range insts {
		if family := o.familyOf(v); family != 0 && o.op(v) != ir.Invalid {
			o.emit(ir.Inst{Op: ir.SetVar, Args: [3]ir.Value{v}, Aux: int64(family - 1)})
		}
	}
	o.keep(insts[len(insts)-1])
	o.commit()
}
