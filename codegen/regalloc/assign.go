package regalloc

import (
	"math"
	"math/bits"

	"blaise/codegen/mach"
)

// Costs are in memory accesses for each call of the routine.
const (
	// negligibleCost is below that of anything on a hot path.
	negligibleCost = 1.0 / 100
	// lengthBias keeps the shortest pieces from outweighing everything.
	lengthBias = 8 * phases
	// longPiece is the logarithm of a length. Once the budget is spent, longer pieces are split unseen.
	longPiece = 10
	mustHave  = math.MaxFloat32
)

// pieceKind says how a piece's window was chosen.
type pieceKind uint8

const (
	wholePiece pieceKind = iota
	loopPiece
	// stretchPiece starts and ends at a use.
	stretchPiece
)

// piece is the part of a variable within a window of positions.
type piece struct {
	variable mach.VReg
	window   liveRange
	uses     mach.Span
	ranges   mach.Span // those of the variable that reach into the window
	loop     int32
	// fixed holds the registers that its uses ask for.
	fixed mach.RegSet
	// benefit is what having a register saves, and weight the same for each position.
	benefit, weight float32
	// saveCost is that of keeping the piece in a register that calls destroy.
	saveCost float32
	next     int32 // in the queue, from 1
	length   uint8 // its logarithm
	reg      mach.Reg
	kind     pieceKind
	// clean says that each write also goes to the variable's home, so that leaving costs nothing.
	clean bool
}

// queue holds the pieces that want a register, by the logarithm of their length.
type queue struct {
	first, last [32]int32
	filled      uint32
	// chunks are those of the piece in hand, and evicted those of one that it evicts.
	chunks, evicted []chunk
	victims         []int32
}

func (a *Allocator) enqueue(index int32) {
	q, p := &a.queue, &a.pieces[index]
	p.next = 0
	if q.filled>>p.length&1 == 0 {
		q.filled |= 1 << p.length
		q.first[p.length] = index + 1
	} else {
		a.pieces[q.last[p.length]].next = index + 1
	}
	q.last[p.length] = index
}

func (a *Allocator) dequeue() int32 {
	q := &a.queue
	length := bits.Len32(q.filled) - 1
	index := q.first[length] - 1
	if q.first[length] = a.pieces[index].next; q.first[length] == 0 {
		q.filled &^= 1 << length
	}
	return index
}

// clipped returns a range of p's variable without what lies outside its window.
func (p *piece) clipped(r liveRange) liveRange {
	return liveRange{max(r.from, p.window.from), min(r.to, p.window.to)}
}

// chunksOf fills buffer. Keeping every piece's would take memory in proportion to their total length.
func (a *Allocator) chunksOf(p *piece, buffer []chunk) []chunk {
	buffer = buffer[:0]
	for _, r := range a.ranges[p.ranges.First:p.ranges.End] {
		buffer = appendChunks(buffer, p.clipped(r))
	}
	return buffer
}

// weighPreserving estimates what the first use of a preserved register costs: a save and a restore,
// on the paths that make a frame. It leans low, as they are shorter than the moves that they replace.
func (a *Allocator) weighPreserving() {
	const saveAndRestore, least = 1.5, 0.25
	f, framed := a.f, float32(1)
	a.afterCall = mach.Zeroed(a.afterCall, len(f.Blocks))
	for i := 0; i < len(f.Blocks) && !f.Blocks[i].Cold; i++ {
		b := &f.Blocks[i]
		if a.afterCall[i] || a.callsBefore[b.Insts.End] > a.callsBefore[b.Insts.First] {
			for _, e := range f.SuccsOf(b) {
				a.afterCall[e.To] = true
			}
		} else if b.Succs.Len() == 0 {
			framed -= b.Freq
		}
	}
	a.preservingCost = saveAndRestore * max(framed, least)
}

func (a *Allocator) assign() {
	a.weighPreserving()
	a.longBudget = a.budget() / 16
	a.pieces = a.pieces[:0]
	everywhere := liveRange{0, int32(len(a.f.Insts)) * phases}
	for i := len(a.vars) - 1; i > 0; i-- {
		v, info := mach.VReg(i), &a.vars[i]
		switch {
		case info.root != v || info.ranges.Len() == 0:
		case a.isRemat(v):
			info.home = mach.Rematerialised(v)
			a.splitByLoop(v, info.uses, 0)
		default:
			a.addPiece(piece{variable: v, window: everywhere, uses: info.uses})
		}
	}
	for a.queue.filled != 0 {
		index := a.dequeue()
		if r := a.choose(&a.pieces[index]); r != mach.NoReg {
			a.take(index, r)
		} else {
			a.split(a.pieces[index])
		}
	}
}

// addPiece measures p and queues it.
func (a *Allocator) addPiece(p piece) {
	info := &a.vars[p.variable]
	if p.ranges = info.ranges; p.kind != wholePiece {
		p.ranges.First += int32(firstEndingAfter(a.ranges[p.ranges.First:p.ranges.End], p.window.from))
	}
	var length int32
	var calls float64
	for i, r := range a.ranges[p.ranges.First:p.ranges.End] {
		if r.from >= p.window.to {
			p.ranges.End = p.ranges.First + int32(i)
			break
		}
		r = p.clipped(r)
		length += r.to - r.from
		calls += a.callsWithin(r)
	}

	var writes float32
	needsReg := false
	for _, u := range a.uses[p.uses.First:p.uses.End] {
		p.benefit += u.freq
		if u.mode&mach.Def != 0 {
			writes += u.freq
		}
		if u.mode&mach.Fixed != 0 {
			p.fixed |= 1 << a.f.Operands[u.operand].Fixed
		}
		needsReg = needsReg || u.mode&(mach.Memory|mach.Fixed) == 0
	}
	stores := float32(calls)
	switch p.kind {
	case wholePiece:
		p.benefit, writes = p.benefit+info.copies, writes+info.copies
		p.clean = writes < stores
	case loopPiece:
		p.clean = writes <= stores+a.f.Loops[p.loop].Entries
	default:
		p.clean = true
	}
	p.saveCost = float32(calls) + min(writes, stores)
	p.weight = p.benefit / float32(length+lengthBias)
	if a.isRemat(p.variable) {
		p.weight /= 2
	}
	if needsReg && length <= phases && a.uses[p.uses.First].inst == a.uses[p.uses.End-1].inst {
		p.weight = mustHave
	}
	p.length, p.reg = uint8(bits.Len32(uint32(length))), mach.NoReg
	a.pieces = append(a.pieces, p)
	a.enqueue(int32(len(a.pieces) - 1))
}

func firstEndingAfter(ranges []liveRange, at int32) int {
	low, high := 0, len(ranges)
	for low < high {
		if middle := (low + high) / 2; ranges[middle].to <= at {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// choose returns a register that is now free for p, or NoReg if p should be split.
func (a *Allocator) choose(p *piece) mach.Reg {
	if p.length > longPiece {
		if a.longBudget -= 1 << (p.length - longPiece); a.longBudget < 0 {
			return mach.NoReg
		}
	}
	a.queue.chunks = a.chunksOf(p, a.queue.chunks)
	t := a.typeOf(p.variable)
	class := a.classOf(t)
	preserved := class.all & a.preservedFor(t)
	volatile := class.all &^ preserved
	paidFor := preserved & a.used
	if p.benefit >= a.preservingCost || p.weight == mustHave || p.saveCost == 0 && p.benefit > negligibleCost {
		paidFor = preserved
	}
	if p.saveCost <= negligibleCost*p.benefit || p.weight == mustHave {
		if r := a.findFree(p, class, volatile, paidFor&a.used, paidFor); r != mach.NoReg {
			return r
		}
		return a.evict(p, class, volatile|paidFor)
	}
	if p.saveCost >= p.benefit {
		volatile = 0
	}
	if p.saveCost < a.preservingCost && volatile != 0 {
		if r := a.findFree(p, class, paidFor&a.used, volatile, paidFor); r != mach.NoReg {
			return r
		}
		return a.evict(p, class, volatile|paidFor)
	}
	if r := a.findFree(p, class, paidFor&a.used, paidFor, 0); r != mach.NoReg {
		return r
	}
	if r := a.evict(p, class, paidFor); r != mach.NoReg {
		return r
	}
	if r := a.findFree(p, class, volatile, 0, 0); r != mach.NoReg {
		return r
	}
	return a.evict(p, class, volatile)
}

// findFree tries three sets in turn, and in each first the registers that would save a move.
func (a *Allocator) findFree(p *piece, class *class, best, good, fair mach.RegSet) mach.Reg {
	chunks := a.queue.chunks
	var tried mach.RegSet
	for _, set := range [...]mach.RegSet{best, good, fair} {
		if set &^= tried; set == 0 {
			continue
		}
		tried |= set
		if p.fixed&set != 0 {
			for _, u := range a.uses[p.uses.First:p.uses.End] {
				if r := a.f.Operands[u.operand].Fixed; u.mode&mach.Fixed != 0 && set.Has(r) {
					if set &^= 1 << r; a.occupancy.isFree(r, chunks) {
						return r
					}
				}
			}
		}
		if r := a.vars[p.variable].hint; set.Has(r) && a.occupancy.isFree(r, chunks) {
			return r
		}
		for _, r := range class.order {
			if set.Has(r) && a.occupancy.isFree(r, chunks) {
				return r
			}
		}
	}
	return mach.NoReg
}

// evict frees the register among allowed whose heaviest tenant is lightest, if that is lighter than p.
func (a *Allocator) evict(p *piece, class *class, allowed mach.RegSet) mach.Reg {
	best, limit := mach.NoReg, p.weight
	for _, r := range class.order {
		if allowed.Has(r) {
			if weight := a.heaviestTenant(p, r, limit); weight < limit {
				best, limit = r, weight
			}
		}
	}
	if best == mach.NoReg {
		if p.weight == mustHave {
			panic("regalloc: an instruction needs more registers than there are")
		}
		return best
	}
	a.heaviestTenant(p, best, mustHave)
	for _, index := range a.queue.victims {
		if victim := &a.pieces[index]; victim.reg != mach.NoReg {
			a.queue.evicted = a.chunksOf(victim, a.queue.evicted)
			a.occupancy.vacate(best, a.queue.evicted, index)
			victim.reg = mach.NoReg
			a.enqueue(index)
		}
	}
	return best
}

// heaviestTenant lists the pieces that keep p out of r, and gives up once one weighs limit.
func (a *Allocator) heaviestTenant(p *piece, r mach.Reg, limit float32) (heaviest float32) {
	o := &a.occupancy
	a.queue.victims = a.queue.victims[:0]
	for _, c := range a.queue.chunks {
		row := &o.rows[c.row]
		conflicts := row.busy[r] & c.positions
		for n := row.lastTenant[r]; conflicts != 0; n = o.tenants[n-1].previous {
			if n == 0 {
				return mustHave
			}
			if t := &o.tenants[n-1]; t.positions&conflicts != 0 {
				conflicts &^= t.positions
				if heaviest = max(heaviest, a.pieces[t.piece].weight); heaviest >= limit {
					return heaviest
				}
				a.queue.victims = append(a.queue.victims, t.piece)
			}
		}
	}
	return heaviest
}

func (a *Allocator) take(index int32, r mach.Reg) {
	p := &a.pieces[index]
	p.reg, a.vars[p.variable].hint = r, r
	a.used |= 1 << r
	if p.saveCost > 0 && !a.preservedFor(a.typeOf(p.variable)).Has(r) {
		a.acrossCalls |= 1 << r
	}
	a.occupancy.occupy(r, a.queue.chunks, index)
}
