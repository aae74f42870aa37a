package lower

import "blaise/compiler/ir"

// exit is a way of leaving statements early.
type exit uint8

const (
	byRaise exit = iota
	byExit
	byBreak
	byContinue
	exitCount
)

type cleanupKind uint8

const (
	// noCleanup does nothing. It is a dismissed temporary, or a statement that catches some exits.
	noCleanup cleanupKind = iota
	releasePlace
	// endHandling finishes with the exception in the place, and endFinally does so if there is one.
	endHandling
	endFinally
)

// cleanup is something to do on leaving a scope, by any path. The clean-ups form a stack. Each has
// at most one block for each exit, built when first needed, that does its work and goes on to the
// block of the one below. So all the paths share code, and its size is linear.
type cleanup struct {
	kind   cleanupKind
	place  place
	routes routes
}

// routes has the block that each exit goes to, or 0.
type routes [exitCount]ir.BlockID

// scope marks the clean-ups and temporary slots that were there when it was entered.
type scope struct{ cleanups, slots int }

func (f *function) enter() scope { return scope{len(f.cleanups), len(f.busySlots)} }

// leave ends a scope on the normal path.
func (f *function) leave(s scope) {
	for len(f.cleanups) > s.cleanups {
		last := len(f.cleanups) - 1
		if !f.b.Terminated() {
			f.clean(&f.cleanups[last])
		}
		f.cleanups = f.cleanups[:last]
	}
	for _, slot := range f.busySlots[s.slots:] {
		f.spareSlots[slot.size] = append(f.spareSlots[slot.size], slot.address)
	}
	f.busySlots = f.busySlots[:s.slots]
}

func (f *function) clean(c *cleanup) {
	switch c.kind {
	case releasePlace:
		f.release(f.loadStored(c.place))
	case endHandling:
		f.hook(endHandler, c.place.values[0])
	case endFinally:
		exception := c.place.values[0]
		f.seldom(exception, func() { f.hook(endHandler, exception) })
	}
}

// releaseLater releases what p then holds when the current scope ends.
func (f *function) releaseLater(p place) {
	if p.shape.isManaged() {
		f.cleanups = append(f.cleanups, cleanup{kind: releasePlace, place: p})
	}
}

// intercept sends some exits from the current scope to blocks of the caller's own.
func (f *function) intercept(to routes) { f.cleanups = append(f.cleanups, cleanup{routes: to}) }

// dismiss cancels the clean-up of a temporary that has been moved.
func (f *function) dismiss(index int32) {
	f.cleanups[index].kind = noCleanup
	for i := int(index); i < len(f.cleanups); i++ {
		f.cleanups[i].routes = routes{}
	}
	if int(index) == len(f.cleanups)-1 {
		f.cleanups = f.cleanups[:index]
	}
}

// route returns the block that takes an exit from here, through each clean-up on the way.
func (f *function) route(way exit) ir.BlockID {
	known := len(f.cleanups) - 1
	for f.cleanups[known].routes[way] == 0 {
		known--
	}
	next, here := f.cleanups[known].routes[way], f.b.Current()
	for i := known + 1; i < len(f.cleanups); i++ {
		if c := &f.cleanups[i]; c.kind != noCleanup {
			block := f.newBlock(way == byRaise)
			f.b.SetBlock(block)
			f.clean(c)
			f.b.Jump(next)
			next = block
		}
		f.cleanups[i].routes[way] = next
	}
	f.b.SetBlock(here)
	return next
}

// takeExit ends the current block with an exit.
func (f *function) takeExit(way exit) {
	if !f.b.Terminated() {
		f.b.Jump(f.route(way))
	}
}

// slotSize says which temporaries may share a slot. Those of different shapes never do, since one
// whose address is taken would keep the others out of registers.
type slotSize struct {
	shape *shape
	count int
}

type tempSlot struct {
	size    slotSize
	address ir.Value
}

// tempSlot returns the address of room for count values, which lasts to the end of the scope.
func (f *function) tempSlot(s *shape, count int) ir.Value {
	slot := tempSlot{size: slotSize{s, count}}
	if spare := f.spareSlots[slot.size]; len(spare) > 0 {
		slot.address, f.spareSlots[slot.size] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		slot.address = f.newSlot(s, count)
	}
	f.busySlots = append(f.busySlots, slot)
	return slot.address
}

func (f *function) newSlot(s *shape, count int) ir.Value {
	return f.b.SlotAddr(f.b.NewSlot(max(1, s.size*int64(count)), s.align))
}
