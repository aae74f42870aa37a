package opt_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"

	"blaise/compiler/ir"
)

// The generator writes IR shaped as lowering's is: checked arrays, narrow counters, records, counted
// variables and exceptions. Everything that a program can observe lies in one symbol.
const (
	checksumAt = 0
	nextFreeAt = 8
	globalsAt  = 16 // four integers
	heldAt     = 48 // two counted references
	arraysAt   = 64 // the addresses of two arrays of each kind
	storageAt  = 256
	arrayRoom  = 512
	blocksAt   = storageAt + 2*len(elementKinds)*arrayRoom
	blockSize  = 32
	worldSize  = blocksAt + 64*blockSize
)

type element struct {
	typ   ir.Type
	mem   ir.Mem
	alias ir.Alias
}

var elementKinds = [...]element{
	{ir.I64, ir.MemI32, ir.Alias32}, {ir.I64, ir.MemU8, ir.Alias8}, {ir.I64, ir.MemFull, ir.Alias64},
	{ir.F64, ir.MemFull, ir.AliasF64}, {ir.I64, ir.MemI16, ir.Alias16}, {ir.F32, ir.MemFull, ir.AliasF32},
}

var (
	integer = ir.Slotted{Type: ir.I64}
	// Routines take a depth, an Integer, the address of an Int64, and a borrowed reference.
	routineSig = &ir.Signature{
		Params:  []ir.Slotted{integer, {Type: ir.I64, Mem: ir.MemI32}, {Type: ir.I64, Reach: 8}, integer},
		Results: []ir.Slotted{integer},
	}
	edgeValues = []int64{0, 1, -1, 2, 3, 7, 10, 100, 255, math.MaxInt32, math.MaxInt32 - 2, math.MinInt32, math.MaxInt64, math.MinInt64, 1 << 40}
)

type variable struct {
	ir.Var
	mem ir.Mem
}

type generator struct {
	ir.Builder
	*rand.Rand
	module            *ir.Module
	world, free, fail ir.SymID
	routines          []ir.SymID

	numbers, counters []variable
	references        []ir.Var
	records           []ir.Value
	handler           ir.BlockID
	fuel, loops       int
}

func (g *generator) number(n int64) ir.Value { return g.Builder.Int(n) }

func pick[T any](g *generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *generator) define(name string, sig *ir.Signature, traits ir.Traits, body func(ir.SymID)) ir.SymID {
	sym := &ir.Symbol{Name: name, Sig: sig, Traits: traits, Linkage: pick(g, ir.Local, ir.Exported)}
	id := g.module.Add(sym)
	g.Start(id, sig)
	body(id)
	sym.Func = g.Finish()
	return id
}

func loweredProgram(seed uint64) (module *ir.Module, routine, output ir.SymID) {
	return generateProgram(seed, 2+seed%4, (*generator).routine)
}

func generateProgram(seed, routines uint64, write func(*generator, ir.SymID)) (module *ir.Module, routine, output ir.SymID) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), module: ir.NewModule("random")}
	data := make([]byte, worldSize)
	for at := storageAt; at < blocksAt; at += 4 {
		binary.LittleEndian.PutUint32(data[at:], math.Float32bits(float32(g.IntN(50))/7+0.1))
	}
	g.world = g.module.Add(&ir.Symbol{Name: "world", Kind: ir.Writable, Linkage: ir.Exported, Size: int64(worldSize), Data: data})
	g.free = g.define("free", &ir.Signature{Params: []ir.Slotted{integer}}, ir.NoRaise|ir.NoInline, func(ir.SymID) {
		g.observe(g.Load(ir.I64, ir.MemFull, g.Param(0), 0, ir.AliasAny))
		g.Store(ir.MemFull, g.Param(0), 0, g.number(-1), ir.AliasAny)
		g.Return()
	})
	g.fail = g.define("fail", &ir.Signature{Params: []ir.Slotted{integer}}, ir.NoReturn|ir.Cold|ir.NoInline, func(ir.SymID) {
		g.Flag(g.Store(ir.MemFull, g.ThreadBlock(), ir.PendingOffset, g.Binary(ir.Or, g.Param(0), g.number(1)), ir.AliasRuntime), ir.Volatile)
		g.Unwind()
	})
	for i := range routines {
		g.define(fmt.Sprint("routine", i), routineSig, 0, func(id ir.SymID) { write(g, id) })
	}
	return g.module, g.define("main", &ir.Signature{}, 0, g.main), g.world
}

func (g *generator) main(ir.SymID) {
	for i := range int32(2 * len(elementKinds)) {
		array := g.Offset(g.Addr(g.world), int64(storageAt+i*arrayRoom+16))
		g.Store(ir.MemFull, array, ir.LengthOffset, g.number(pick[int64](g, 3, 20, 45, 60, 60, 60)), ir.AliasLength)
		g.Store(ir.MemFull, g.Addr(g.world), arraysAt+8*i, array, ir.AliasCounted.In(uint32(20+i)))
	}
	for _, routine := range g.routines {
		for range 3 {
			// The round trip through memory hides the arguments from the optimiser.
			hidden := g.Binary(ir.Add, g.Flag(g.Load(ir.I64, ir.MemFull, g.Addr(g.world), 248, ir.AliasAny), ir.Volatile), g.constant())
			g.handler = g.NewColdBlock()
			next := g.NewBlock()
			g.observe(g.call(routine, g.number(2), hidden, g.Offset(g.Addr(g.world), globalsAt), g.number(0)))
			g.Jump(next)
			g.catch(g.handler)
			g.Jump(next)
			g.SetBlock(next)
		}
	}
	g.Return()
}

func (g *generator) catch(handler ir.BlockID) {
	g.SetBlock(handler)
	g.observe(g.Flag(g.Load(ir.I64, ir.MemFull, g.ThreadBlock(), ir.PendingOffset, ir.AliasRuntime), ir.Volatile))
	g.Flag(g.Store(ir.MemFull, g.ThreadBlock(), ir.PendingOffset, g.number(0), ir.AliasRuntime), ir.Volatile)
}

func (g *generator) observe(v ir.Value) {
	tag := ir.Alias64.In(2)
	sum := g.Load(ir.I64, ir.MemFull, g.Addr(g.world), checksumAt, tag)
	g.Store(ir.MemFull, g.Addr(g.world), checksumAt, g.Binary(ir.Add, g.Binary(ir.Mul, sum, g.number(31)), v), tag)
}

func (g *generator) routine(id ir.SymID) {
	g.routines = append(g.routines, id)
	g.Flag(g.Param(2), ir.NonNil)
	g.numbers, g.counters, g.fuel = nil, nil, pick(g, 1, 3, 8, 25)
	g.references = []ir.Var{g.NewVar(ir.I64), g.NewVar(ir.I64)}
	g.records = []ir.Value{g.SlotAddr(g.NewSlot(16, 8)), g.SlotAddr(g.NewSlot(16, 8))}
	g.Zero(g.records[0], 16, ir.AliasAny)
	g.Move(g.records[1], g.records[0], 16, ir.AliasAny)
	for range 4 {
		v := variable{g.NewVar(ir.I64), pick(g, ir.MemI32, ir.MemI32, ir.MemFull, ir.MemU8, ir.MemU32)}
		g.Set(v.Var, g.Extend(v.mem, pick(g, g.Param(1), g.constant())))
		g.numbers = append(g.numbers, v)
	}
	unwind := g.NewColdBlock()
	g.handler = unwind
	for g.fuel > 0 {
		g.statement()
	}
	result := g.Binary(ir.Add, g.expression(2), g.Get(g.numbers[0].Var))
	for _, leave := range []func(){func() { g.Return(result) }, g.Unwind} {
		for _, reference := range g.references {
			g.Release(g.Get(reference), g.free, 0)
		}
		leave()
		g.SetBlock(unwind)
	}
}

func (g *generator) constant() ir.Value {
	if g.IntN(5) == 0 {
		return g.number(pick(g, edgeValues...))
	}
	return g.number(g.Int64N(24) - 2)
}

func (g *generator) check(condition, detail ir.Value) {
	failed, passed := g.NewColdBlock(), g.NewBlock()
	g.If(condition, passed, failed)
	g.SetBlock(failed)
	g.Call(ir.CallInfo{Sig: g.module.Symbols[g.fail].Sig}, g.Addr(g.fail), detail)
	g.Jump(g.handler)
	g.SetBlock(passed)
}

func (g *generator) array(kind int) ir.Value {
	i := 2*kind + g.IntN(2)
	return g.Load(ir.I64, ir.MemFull, g.Addr(g.world), int32(arraysAt+8*i), ir.AliasCounted.In(uint32(20+i)))
}

func (g *generator) index() ir.Value {
	if len(g.counters) == 0 || g.IntN(8) == 0 {
		return g.Binary(ir.And, g.expression(1), g.number(pick[int64](g, 1, 15)))
	}
	i := g.Get(g.counters[len(g.counters)-1].Var)
	switch g.IntN(10) {
	case 0:
		return g.Offset(i, g.Int64N(5)-2)
	case 1:
		return g.Extend(ir.MemI32, g.Binary(pick(g, ir.Add, ir.Sub, ir.Mul), g.atom(), i))
	case 2:
		return g.Get(pick(g, g.numbers...).Var)
	}
	return i
}

// place is somewhere in memory.
type place struct {
	address ir.Value
	offset  int32
	element
}

func (g *generator) element(kind int) place { return g.elementAt(kind, g.index()) }

func (g *generator) elementAt(kind int, index ir.Value) place {
	e, array := elementKinds[kind], g.array(kind)
	g.check(g.Binary(ir.ULt, index, g.Length(array)), index)
	e.alias = e.alias.In(ir.PlaceElement)
	return place{g.Binary(ir.Add, array, g.Binary(ir.Mul, index, g.number(e.mem.Size(e.typ)))), 0, e}
}

func (g *generator) place() place {
	switch n := g.Int32N(4); g.IntN(6) {
	case 0:
		return place{g.Addr(g.world), globalsAt + 8*n, element{ir.I64, ir.MemFull, ir.Alias64.In(uint32(3 + n))}}
	case 1:
		return place{g.Param(2), 0, element{ir.I64, ir.MemFull, ir.Alias64}}
	case 2:
		mem := pick(g, ir.MemI32, ir.MemI32, ir.MemFull, ir.MemU16)
		return place{pick(g, g.records...), int32(mem.Size(ir.I64)) * (n & 1), element{ir.I64, mem, ir.AliasAny}}
	}
	return g.element(pick(g, 0, 0, 1, 2, 4))
}

func (g *generator) load(p place) ir.Value {
	return g.Load(p.typ, p.mem, p.address, p.offset, p.alias)
}

func (g *generator) store(p place, v ir.Value) { g.Store(p.mem, p.address, p.offset, v, p.alias) }

func (g *generator) atom() ir.Value {
	if n := g.IntN(len(g.numbers) + len(g.counters) + 2); n < len(g.numbers) {
		return g.Get(g.numbers[n].Var)
	} else if n -= len(g.numbers); n < len(g.counters) {
		return g.Get(g.counters[n].Var)
	}
	return g.constant()
}

func (g *generator) expression(depth int) ir.Value {
	if depth == 0 {
		return g.atom()
	}
	switch a := g.expression(depth - 1); g.IntN(12) {
	case 0, 1:
		return g.Binary(ir.Add, a, g.load(g.place()))
	case 2:
		divisor := g.Binary(ir.Add, g.Binary(ir.And, g.atom(), g.number(math.MaxInt32)), g.number(1))
		return g.Binary(pick(g, ir.Div, ir.Rem, ir.UDiv, ir.URem), a, pick(g, divisor, g.number(g.Int64N(20)+1), g.number(-2-g.Int64N(9)), g.number(1+g.Int64N(1<<g.IntN(62)))))
	case 3:
		return g.Binary(pick(g, ir.Shl, ir.Shr, ir.Sar), a, g.atom())
	case 4:
		return g.Extend(pick(g, ir.MemI32, ir.MemU8, ir.MemI16, ir.MemU32), a)
	case 5:
		return g.Unary(pick(g, ir.Neg, ir.Not, ir.Abs), a)
	case 6:
		return g.comparison(a)
	default:
		return g.Binary(pick(g, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor), a, g.expression(g.IntN(depth)))
	}
}

func (g *generator) comparison(a ir.Value) ir.Value {
	b := g.atom()
	if g.IntN(2) == 0 {
		a, b = b, a
	}
	return g.Binary(pick(g, ir.Eq, ir.Ne, ir.Lt, ir.Lt, ir.Le, ir.Le, ir.ULt, ir.ULe), a, b)
}

func (g *generator) call(routine ir.SymID, depth, n, address, reference ir.Value) ir.Value {
	info, callee := ir.CallInfo{Sig: routineSig}, g.Addr(routine)
	if g.IntN(4) == 0 {
		other := pick(g, g.routines...)
		callee = g.Select(g.Binary(ir.And, n, g.number(1)), callee, g.Addr(other))
		info.Likely = []ir.SymID{routine, other}[:1+g.IntN(2)]
	}
	call, next := g.Call(info, callee, depth, g.Extend(ir.MemI32, n), address, reference), g.NewBlock()
	g.IfRaised(call, g.handler, next)
	g.SetBlock(next)
	return call
}

func (g *generator) assign(v variable, value ir.Value) { g.Set(v.Var, g.Extend(v.mem, value)) }

func (g *generator) when(condition ir.Value, then, otherwise func()) {
	yes, no, join := g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.If(condition, yes, no)
	g.SetBlock(yes)
	then()
	g.Jump(join)
	g.SetBlock(no)
	otherwise()
	g.Jump(join)
	g.SetBlock(join)
}

func (g *generator) statements() {
	for range pick(g, 0, 1, 1, 1, 2, 3) {
		g.statement()
	}
}

func (g *generator) statement() {
	g.fuel--
	v := pick(g, g.numbers...)
	switch choice := g.IntN(24); {
	case choice < 3:
		g.assign(v, g.expression(g.IntN(3)))
	case choice < 5:
		g.assign(v, g.Binary(pick(g, ir.Add, ir.Add, ir.Sub, ir.Xor), g.Get(v.Var), pick(g, g.number(1), g.expression(1))))
	case choice < 8:
		value, to := g.expression(g.IntN(3)), g.place()
		g.store(to, pick(g, value, g.Binary(ir.Add, g.load(to), value)))
	case choice == 8:
		kind := pick(g, 3, 5)
		value := g.Binary(pick(g, ir.Add, ir.Sub, ir.Mul), g.load(g.element(kind)), g.Float(elementKinds[kind].typ, 0.75))
		g.store(g.element(kind), value)
	case choice == 9:
		g.Move(pick(g, g.records...), pick(g, g.records[1], g.Offset(g.Addr(g.world), globalsAt)), pick[int64](g, 16, 8, 6), ir.AliasAny)
	case choice == 10:
		g.observe(g.expression(1))
	case choice < 14:
		g.referenceStatement()
	case g.fuel <= 0 && g.loops > 0:
	default:
		g.compoundStatement(v)
	}
}

func (g *generator) compoundStatement(v variable) {
	switch choice := g.IntN(12); {
	case choice < 4:
		g.when(g.comparison(g.expression(g.IntN(2))), g.statements, g.statements)
	case choice < 8 && g.loops < 2:
		g.loop()
	case choice == 8:
		outer, next := g.handler, g.NewBlock()
		g.handler = g.NewColdBlock()
		g.statements()
		g.Jump(next)
		g.catch(g.handler)
		g.Jump(next)
		g.SetBlock(next)
		g.handler = outer
	case choice == 9:
		g.caseStatement()
	case g.loops < 2:
		g.when(g.Binary(ir.Lt, g.number(int64(g.loops)), g.Param(0)), func() {
			address := pick(g, g.Param(2), g.records[0], g.Offset(g.Addr(g.world), globalsAt+8))
			g.assign(v, g.call(pick(g, g.routines...), g.Offset(g.Param(0), int64(-1-g.loops)), g.atom(), address, g.Get(pick(g, g.references...))))
		}, func() {})
	}
}

func (g *generator) caseStatement() {
	var cases []ir.Case
	arms, join := []ir.BlockID{g.NewBlock(), g.NewBlock(), g.NewBlock(), g.NewBlock()}[:1+g.IntN(4)], g.NewBlock()
	for low, count := g.Int64N(6)-3, g.IntN(12); len(cases) < count; low += pick[int64](g, 1, 1, 1, 2, 5, 90) {
		cases = append(cases, ir.Case{Low: low, High: low + pick[int64](g, 0, 0, 2), Target: pick(g, arms...)})
		low = cases[len(cases)-1].High
	}
	g.Switch(g.atom(), join, cases)
	for _, arm := range arms {
		g.SetBlock(arm)
		g.statements()
		g.Jump(join)
	}
	g.SetBlock(join)
}

// loop writes a for or while loop, which its bounds or a count of trips keep short.
func (g *generator) loop() {
	i := variable{g.NewVar(ir.I64), pick(g, ir.MemI32, ir.MemI32, ir.MemFull)}
	low := g.Extend(i.mem, pick(g, g.number(0), g.number(0), g.number(1), g.atom()))
	high := g.Extend(i.mem, pick(g, g.Offset(low, g.Int64N(40)-1), g.Binary(ir.Add, low, g.Binary(ir.And, g.atom(), g.number(31)))))
	if g.IntN(3) == 0 {
		low, high = g.number(0), g.Extend(i.mem, g.Offset(g.Length(g.array(g.IntN(len(elementKinds)))), -1))
	}
	order, step := func(a, b ir.Value) (ir.Value, ir.Value) { return a, b }, int64(1)
	if g.IntN(4) == 0 {
		order, step = func(a, b ir.Value) (ir.Value, ir.Value) { return b, a }, -1
	}
	compare := func(op ir.Op, a, b ir.Value) ir.Value { a, b = order(a, b); return g.Binary(op, a, b) }
	start, limit := order(low, high)
	head, body, again, exit := g.NewBlock(), g.NewBlock(), g.NewBlock(), g.NewBlock()
	g.Set(i.Var, start)
	isFor := g.IntN(3) > 0
	stride := pick(g, g.number(step), g.number(3*step), g.Binary(ir.Mul, g.Offset(g.Binary(ir.And, g.atom(), g.number(3)), 1), g.number(step)))
	if isFor {
		g.If(compare(ir.Le, start, limit), body, exit)
	} else {
		// Near the ends of its type, the counter could wrap for ever.
		g.If(g.Binary(ir.ULt, g.Offset(limit, 1<<30), g.number(1<<31)), head, exit)
		g.SetBlock(head)
		g.If(compare(pick(g, ir.Lt, ir.Le), g.Get(i.Var), limit), body, exit)
	}
	g.SetBlock(body)
	g.counters, g.loops = append(g.counters, i), g.loops+1
	g.statement()
	if g.IntN(6) == 0 {
		g.when(g.comparison(g.expression(1)), func() { g.Jump(exit) }, func() {})
	}
	g.statements()
	g.counters, g.loops = g.counters[:len(g.counters)-1], g.loops-1
	if isFor {
		g.If(compare(pick(g, ir.Lt, ir.Lt, ir.Ne), g.Get(i.Var), limit), again, exit)
		g.SetBlock(again)
		g.Set(i.Var, g.Offset(g.Get(i.Var), step))
		g.Jump(body)
	} else {
		g.assign(i, g.Binary(ir.Add, g.Get(i.Var), stride))
		g.Jump(head)
	}
	g.SetBlock(exit)
	g.assign(pick(g, g.numbers...), pick(g, g.Get(i.Var), g.atom()))
}

func (g *generator) referenceStatement() {
	local := pick(g, g.references...)
	n := g.Int32N(2)
	held := place{g.Addr(g.world), heldAt + 8*n, element{ir.I64, ir.MemFull, ir.AliasCounted.In(uint32(10 + n))}}
	replace := func(owned ir.Value) {
		old := g.Get(local)
		g.Set(local, owned)
		g.Release(old, g.free, 0)
	}
	switch source := pick(g, g.Get(pick(g, g.references...)), g.load(held), g.Param(3), g.number(0)); g.IntN(6) {
	case 0:
		used := place{g.Addr(g.world), nextFreeAt, element{ir.I64, ir.MemFull, ir.Alias64.In(9)}}
		offset := g.load(used)
		g.when(g.Binary(ir.Lt, offset, g.number(int64(worldSize-blocksAt))), func() {
			g.store(used, g.Offset(offset, blockSize))
			block := g.Binary(ir.Add, g.Flag(g.Load(ir.I64, ir.MemFull, g.Addr(g.world), arraysAt, ir.AliasAny), ir.Volatile), g.Offset(offset, int64(blocksAt-storageAt)))
			g.Store(ir.MemI32, block, ir.CountOffset, g.number(1), ir.AliasAny)
			g.Store(ir.MemFull, block, 0, offset, ir.AliasAny)
			replace(block)
		}, func() {})
	case 1:
		g.Retain(source)
		old := g.load(held)
		g.store(held, source)
		g.Release(old, g.free, 0)
	case 2:
		g.when(g.Get(local), func() { g.observe(g.Load(ir.I64, ir.MemFull, g.Get(local), 0, ir.Alias64.In(8))) }, func() {})
	default:
		g.Retain(source)
		replace(source)
	}
}
