package x86

import (
	"slices"

	"blaise/codegen/mach"
	"blaise/codegen/native"
	"blaise/compiler/ir"
)

// The Code of a doRelease says how much its speed matters.
const (
	// releaseSometimes frees in line if few registers are live. That is shorter, and often the path taken.
	releaseSometimes = iota
	// releaseOften always frees out of line.
	releaseOften
	// releaseRarely pushes the block and calls a helper, which saves what any of its callers needs.
	releaseRarely
)

const maxInlineSaves = 2

// release is code after the routine that frees a block: the rare path of one Release, which jumps
// back, or a helper, which returns.
type release struct {
	drop        ir.SymID
	site        ir.SiteID
	live        mach.RegSet
	block       operand
	start, back native.Label
	depth       int32
}

func (e *emitter) emitCount(inst *mach.Inst, block operand) {
	path := release{drop: ir.SymID(inst.Sym), site: inst.Site, live: inst.Regs, block: block, depth: e.depth}
	if inst.Op == doRelease && inst.Code == releaseRarely {
		e.callHelper(&path)
		return
	}
	if condition(inst.Cond) == ccE {
		path.back = e.skipIfNil(block)
	} else {
		path.back = e.out.NewLabel()
	}
	switch {
	case inst.Op == doRetain:
		e.count(opINC, block)
	case inst.Code == releaseSometimes && path.live.Len() <= maxInlineSaves:
		e.count(opDEC, block)
		e.jumpIf(ccNE, path.back)
		e.free(&path)
	default:
		path.start = e.out.NewLabel()
		e.releases = append(e.releases, path)
		e.count(opDEC, block)
		e.jumpIf(ccE, path.start)
	}
	e.out.Bind(path.back)
}

func (e *emitter) count(op opcode, block operand) {
	e.prefix(prefixIdle)
	e.op1(op, 4, at(block.reg(), ir.CountOffset))
}

// helperDepth is what the block and the return address add to the frame.
const helperDepth = 16

func (e *emitter) callHelper(path *release) {
	n := slices.IndexFunc(e.helpers, func(h release) bool { return h.drop == path.drop && h.depth == path.depth })
	if n < 0 {
		n, path.start = len(e.helpers), e.out.NewLabel()
		e.helpers = append(e.helpers, *path)
	}
	e.helpers[n].live |= path.live
	e.op1(opPUSH, 8, path.block)
	e.op1(opCALL, 8, symbolic(kindLocal, ir.SymID(e.helpers[n].start), 0))
}

// emitHelper writes code that counts as part of its caller's frame, and that pops the block.
func (e *emitter) emitHelper(helper *release) {
	e.out.Bind(helper.start)
	e.setDepth(helper.depth + helperDepth)
	e.op1(opPUSH, 8, reg(rdi))
	e.setDepth(e.depth + 8)
	helper.block, helper.live = reg(rdi), helper.live&^mach.SetOf(rdi)
	e.op2(opMOV, 8, helper.block, at(rsp, helperDepth))
	done := e.skipIfNil(helper.block)
	e.count(opDEC, helper.block)
	e.jumpIf(ccNE, done)
	e.free(helper)
	e.out.Bind(done)
	e.popAll(mach.SetOf(rdi))
	e.op1(opRET, 0, imm(8))
}

// free calls the routine that frees a block, and keeps the live registers.
func (e *emitter) free(path *release) {
	ints, vectors := path.live&mach.IntRegs, path.live&^mach.IntRegs
	if (e.depth+8*int32(ints.Len()))%mach.StackAlign != 0 {
		// Saving one more is the shortest way to align the stack.
		ints |= 1 << rbx
	}
	for r := range ints.All {
		e.op1(opPUSH, 8, reg(r))
		e.setDepth(e.depth + 8)
	}
	room := 16 * int32(vectors.Len())
	e.grow(room)
	eachVector := func(move func(r, saved operand)) {
		saved := at(rsp, 0)
		for r := range vectors.All {
			move(reg(r), saved)
			saved = saved.plus(16)
		}
	}
	eachVector(func(r, saved operand) { e.op2(opMOVAPS, 0, saved, r) })
	e.moveReg(reg(rdi), path.block)
	e.out.Line(path.site)
	e.op1(opCALL, 8, symbolic(kindTarget, path.drop, 0))
	eachVector(func(r, saved operand) { e.op2(opMOVAPS, 0, r, saved) })
	e.grow(-room)
	e.popAll(ints)
}

func (e *emitter) emitReleases() {
	for i := range e.releases {
		path := &e.releases[i]
		e.out.Bind(path.start)
		e.setDepth(path.depth)
		e.free(path)
		e.Jump(path.back)
	}
	for i := range e.helpers {
		e.emitHelper(&e.helpers[i])
	}
}
