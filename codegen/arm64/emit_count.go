package arm64

import (
	"slices"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// count is a Retain, or with a drop a Release. Its atomic and freeing paths come after the routine.
type count struct {
	drop               ir.SymID
	site               ir.SiteID
	live               mach.RegSet
	block              mach.Reg
	depth, linkAt      int32
	atomic, free, done native.Label
	// often keeps the atomic path out of a helper.
	often bool
}

// helper is a piece of code after the routine that several counts call, with their operand in scratch.
type helper struct {
	kind  helperKind
	start native.Label
	// count is what a coldRelease does. It saves what any of its callers needs.
	count
}

type helperKind uint8

const (
	// These take a count's address, and leave its new value in scratch2.
	atomicRetain helperKind = iota
	atomicRelease
	// coldRelease takes a block or nil.
	coldRelease
)

func (e *emitter) emitCount(inst *mach.Inst, block mach.Reg) {
	c := count{drop: ir.SymID(inst.Sym), site: inst.Site, live: inst.Regs, block: block, often: inst.Form == inLoop, done: e.out.NewLabel()}
	if inst.Op == doColdRelease {
		e.Move(mach.InReg(scratch), e.routine.Func.OperandsOf(inst)[0].Loc, ir.I64)
		e.callHelper(helper{kind: coldRelease, count: c})
		return
	}
	if condition(inst.Cond) == ccEQ {
		e.refer(jumpIfZero(block, 8), c.done)
	}
	e.update(c)
}

func countStep(r mach.Reg, down bool) instruction {
	if down {
		return instruction{op: opSUBi, size: 4, d: r, n: r, imm: 1}
	}
	return instruction{op: opADDi, size: 4, d: r, n: r, imm: 1}
}

// update writes the plain path of a count.
func (e *emitter) update(c count) {
	c.depth, c.linkAt, c.atomic, c.free = e.depth, e.linkAt, e.out.NewLabel(), e.out.NewLabel()
	e.counts = append(e.counts, c)
	e.unlessThreaded(instruction{op: opLDR, size: 4, d: scratch, n: c.block, imm: ir.CountOffset}, c.atomic)
	e.put(countStep(scratch, c.drop != 0))
	e.put(instruction{op: opSTR, size: 4, d: scratch, n: c.block, imm: ir.CountOffset})
	if c.drop != 0 {
		e.refer(jumpIfZero(scratch, 4), c.free)
	}
	e.bind(c.done)
}

// saving returns the area for some integer registers, and for the link register unless it is saved already.
func (e *emitter) saving(ints mach.RegSet) area {
	if e.linkAt == 0 {
		ints |= 1 << linkReg
	}
	return areaOf(ints, 8)
}

func (e *emitter) callHelper(wanted helper) {
	n := slices.IndexFunc(e.helpers, func(h helper) bool { return h.kind == wanted.kind && h.drop == wanted.drop })
	if n < 0 {
		n, wanted.start = len(e.helpers), e.out.NewLabel()
		e.helpers = append(e.helpers, wanted)
	}
	e.helpers[n].live |= wanted.live
	link := e.saving(0)
	e.push(link)
	e.refer(localCall, e.helpers[n].start)
	e.pop(link)
}

func (e *emitter) emitCountPaths() {
	for i := range e.helpers {
		e.emitColdRelease(&e.helpers[i])
	}
	e.helpers = e.helpers[:0]
	for i := range e.counts {
		e.emitRarePaths(&e.counts[i])
	}
	for _, h := range e.helpers {
		e.bind(h.start)
		e.describe(0, 0)
		e.emitAtomicCount(h.kind)
		e.put(instruction{op: opRET})
	}
}

func (e *emitter) emitColdRelease(h *helper) {
	done := e.out.NewLabel()
	e.bind(h.start)
	e.describe(0, 0)
	e.refer(jumpIfZero(scratch, 8), done)
	saved := e.saving(1 << x0)
	e.push(saved)
	e.moveReg(x0, scratch)
	h.block, h.live = x0, h.live&^(1<<x0)
	e.update(h.count)
	e.pop(saved)
	e.bind(done)
	e.put(instruction{op: opRET})
}

func (e *emitter) emitRarePaths(c *count) {
	e.bind(c.atomic)
	e.describe(c.depth, c.linkAt)
	e.addConstant(scratch, c.block, ir.CountOffset)
	kind := atomicRelease
	if c.drop == 0 {
		kind = atomicRetain
	}
	if c.often {
		e.emitAtomicCount(kind)
	} else {
		e.callHelper(helper{kind: kind})
	}
	if c.drop == 0 {
		e.Jump(c.done)
		return
	}
	e.refer(jumpIfZero(scratch2, 4).negated(), c.done)
	e.bind(c.free)
	ints, vectors := e.saving(c.live&mach.IntRegs), areaOf(c.live&^mach.IntRegs, 16)
	e.push(ints)
	e.push(vectors)
	e.moveReg(x0, c.block)
	e.out.Line(c.site)
	e.call(c.drop)
	e.pop(vectors)
	e.pop(ints)
	e.Jump(c.done)
}

// emitAtomicCount writes an atomic update. Taking a count needs no order. Giving one up releases this
// thread's use of the block, and the thread that gives up the last acquires everyone's before it frees.
func (e *emitter) emitAtomicCount(kind helperKind) {
	releases := kind == atomicRelease
	store := instruction{op: opSTXR, size: 4, m: linkReg, d: scratch2, n: scratch}
	if releases {
		store.op = opSTLXR
	}
	link := e.saving(0)
	e.push(link)
	again := e.newLabelHere()
	e.put(instruction{op: opLDXR, size: 4, d: scratch2, n: scratch})
	e.put(countStep(scratch2, releases))
	e.put(store)
	e.refer(jumpIfZero(linkReg, 4).negated(), again)
	if releases {
		others := e.out.NewLabel()
		e.refer(jumpIfZero(scratch2, 4).negated(), others)
		e.put(instruction{op: opAcquireFence})
		e.bind(others)
	}
	e.pop(link)
}
