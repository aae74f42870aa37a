package backendtest

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"blaise/compiler/ir"
	"blaise/compiler/opt"
)

var seedFactor = flag.Int("seeds", 1, "how many times the usual number of random programs to try")

// RandomRoutines checks that seeded random programs leave memory as the interpreter does.
func RandomRoutines(t *testing.T, backend Backend, programs int) {
	for seed := range programs * *seedFactor {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			// Only the optimiser knows ranges, so it takes part in every other program. It is never given vectors.
			module, routine, output := randomProgram(uint64(seed), backend.HasVectors && seed%4 == 2)
			want := Interpret(module, routine, output)
			AddMain(module, backend.Arch, routine, output)
			got := backend.run(t, module, t.TempDir(), opt.Options{Optimise: seed%2 == 1})
			for at := 0; !bytes.Equal(got, want); at += 8 {
				if len(got) != len(want) || !bytes.Equal(got[at:at+8], want[at:at+8]) {
					t.Fatalf("%d bytes of output, which differ from offset %d; routine n reports at 8n", len(got), at)
				}
			}
		})
	}
}

// The parts of a program's output: a checksum for each routine, counted blocks, and memory to work in.
const (
	routineCount = 12
	blocksOffset = 128
	blockCount   = 4
	blockSize    = 32
	workOffset   = blocksOffset + blockCount*blockSize
	workSize     = 8192
)

// generator writes random routines. No address reaches a variable, and no NaN's bits are looked at.
type generator struct {
	ir.Builder
	random
	module             *ir.Module
	output, free       ir.SymID
	threadVar, scratch ir.SymID
	withVectors        bool
	callees            []ir.SymID

	vars  [ir.F64x2 + 1][]ir.Var
	slot  ir.Value
	exits []ir.BlockID
	// budget is the number of statements left, and calls that of calls.
	budget, calls int
}

// RandomProgram returns a module, a routine that runs the others, and the data that they change.
func RandomProgram(seed uint64) (module *ir.Module, routine, output ir.SymID) {
	return randomProgram(seed, false)
}

func randomProgram(seed uint64, withVectors bool) (module *ir.Module, routine, output ir.SymID) {
	g := &generator{random: rand.New(rand.NewPCG(seed, 0)), module: ir.NewModule("random"), withVectors: withVectors}
	data := make([]byte, workOffset+workSize)
	for i := workOffset; i < len(data); i++ {
		data[i] = byte(g.IntN(256))
	}
	for i := range blockCount {
		data[blocksOffset+i*blockSize], data[blocksOffset+i*blockSize+8] = byte(3+i), 1
	}
	g.output = g.module.Add(&ir.Symbol{Name: "output", Kind: ir.Writable, Linkage: ir.Local, Data: data, Size: int64(len(data)), Align: 16})
	g.threadVar = g.module.Add(&ir.Symbol{Name: "local", Kind: ir.ThreadLocal, Linkage: ir.Local, Size: 512, Align: 8})
	g.scratch = g.module.Add(&ir.Symbol{Name: "scratch", Kind: ir.Writable, Linkage: ir.Local, Size: 16, Align: 8})
	g.free = define(g.module, &g.Builder, "free", &ir.Signature{Params: []ir.Slotted{{Type: ir.I64}}}, g.freeBody)
	for n := range routineCount {
		sig := &ir.Signature{Params: g.scalars(g.IntN(1 + pick(g, 3, 20))), Results: g.scalars(g.IntN(ir.MaxResults + 1))}
		g.callees = append(g.callees, define(g.module, &g.Builder, fmt.Sprint("routine", n), sig, func() { g.body(n, sig) }))
	}
	return g.module, define(g.module, &g.Builder, "all", &ir.Signature{}, func() {
		g.declare(3, 2)
		for _, callee := range g.callees {
			g.call(callee)
			g.call(callee)
		}
		g.report(routineCount)
		g.Return()
	}), g.output
}

func pick[T any](g random, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) anyType() ir.Type { return pick(g, ir.I64, ir.I64, ir.I64, ir.I64, ir.F64, ir.F32) }

func (g *generator) anyMem() ir.Mem { return ir.Mem(g.IntN(int(ir.MemU32) + 1)) }

func (g *generator) scalars(count int) (list []ir.Slotted) {
	for range count {
		list = append(list, ir.Slotted{Type: g.anyType()})
	}
	return list
}

// freeBody revives its block, and keeps enough values alive to destroy every register that it may.
func (g *generator) freeBody() {
	g.Store(ir.MemI32, g.Param(0), ir.CountOffset, g.Int(1), ir.AliasAny)
	var values []ir.Value
	for i := range int32(64) {
		values = append(values, g.Flag(g.Load([]ir.Type{ir.I64, ir.F64}[i%2], 0, g.Addr(g.output), workOffset+8*i, ir.AliasAny), ir.Volatile))
	}
	for i, v := range values {
		g.Store(0, g.Addr(g.output), int32(workOffset+8*((i+2)%64)), v, ir.AliasAny)
	}
	g.Return()
}

func (g *generator) declare(ints, floats int) {
	g.vars, g.slot, g.exits = [ir.F64x2 + 1][]ir.Var{}, ir.None, nil
	counts := []int{ir.I64: ints, ir.F32: floats/3 + 1, ir.F64: floats}
	for g.withVectors && len(counts) < len(g.vars) {
		counts = append(counts, 1+floats/8)
	}
	for t, count := range counts {
		for range count {
			v := g.NewVar(ir.Type(t))
			g.set(v, g.constant(ir.Type(t)))
			g.vars[t] = append(g.vars[t], v)
		}
	}
}

func (g *generator) body(number int, sig *ir.Signature) {
	g.declare(1+g.IntN(pick(g, 4, 12, 40)), 1+g.IntN(pick(g, 2, 8, 40)))
	for i, param := range sig.Params {
		g.set(pick(g, g.vars[param.Type]...), g.Param(i))
	}
	// Ways out may share a block that only returns, which the layout copies.
	shared, results := g.NewBlock(), make([]ir.Var, len(sig.Results))
	for i, result := range sig.Results {
		results[i] = g.NewVar(result.Type)
	}
	setResults := func() {
		for i, result := range sig.Results {
			g.set(results[i], g.value(result.Type, 1))
		}
	}
	giveResults := func() {
		var values []ir.Value
		for _, result := range results {
			values = append(values, g.Get(result))
		}
		g.Return(values...)
	}
	leave := func() {
		g.report(number)
		setResults()
		pick(g, giveResults, func() { g.Jump(shared) })()
	}
	// Early exits may run without the frame.
	for g.calls = 0; g.IntN(2) == 0; {
		exit, next := pick(g, g.NewBlock(), shared), g.NewBlock()
		g.statement()
		setResults()
		if g.If(g.condition(1), exit, next); exit != shared {
			g.SetBlock(exit)
			leave()
		}
		g.SetBlock(next)
	}
	if g.IntN(4) == 0 {
		g.slot = g.SlotAddr(g.NewSlot(workSize, 8))
		g.Move(g.slot, g.Offset(g.Addr(g.output), workOffset), workSize, ir.AliasAny)
	}
	g.exits = []ir.BlockID{g.NewBlock(), g.NewColdBlock()}
	g.budget, g.calls = pick(g, 3, 15, 60), g.IntN(4)
	for g.budget > 0 {
		g.statements(3)
	}
	leave()
	for _, exit := range g.exits {
		g.SetBlock(exit)
		leave()
	}
	g.SetBlock(shared)
	giveResults()
}

// report folds most of the variables into a routine's checksum.
func (g *generator) report(number int) {
	sum := g.Load(ir.I64, 0, g.Addr(g.output), int32(8*number), ir.AliasAny)
	for _, vars := range g.vars {
		for _, v := range vars {
			if g.IntN(4) > 0 {
				sum = g.Binary(ir.Add, g.Binary(ir.Mul, sum, g.Int(31)), g.Convert(ir.Bitcast, ir.I64, g.withoutNaN(g.scalarOf(g.Get(v)))))
			}
		}
	}
	g.Store(0, g.Addr(g.output), int32(8*number), sum, ir.AliasAny)
}

func (g *generator) withoutNaN(x ir.Value) ir.Value {
	if !g.TypeOf(x).IsFloat() {
		return x
	}
	return g.Select(g.Binary(ir.Eq, x, x), x, g.Float(g.TypeOf(x), 7))
}

// set keeps every other integer variable within 32 bits.
func (g *generator) set(variable ir.Var, v ir.Value) {
	if g.TypeOf(v) == ir.I64 {
		v = g.Extend([...]ir.Mem{ir.MemFull, ir.MemI32, ir.MemFull, ir.MemU32}[variable%4], v)
	}
	g.Set(variable, v)
}

func (g *generator) assign(v ir.Value) { g.set(pick(g, g.vars[g.TypeOf(v)]...), v) }

func (g *generator) statements(depth int) {
	for range 1 + g.IntN(4) {
		g.budget--
		if depth > 0 && g.budget > 0 && g.IntN(3) == 0 {
			g.control(depth - 1)
		} else {
			g.statement()
		}
	}
}

func (g *generator) statement() {
	t, kind := g.anyType(), g.IntN(16)
	if g.withVectors && kind >= 7 && g.IntN(2) == 0 {
		t = ir.I8x16 + ir.Type(g.IntN(int(ir.F64x2-ir.I8x16)+1))
	}
	switch kind {
	case 0, 1:
		base, offset := g.address()
		g.Store(g.memFor(t), base, offset, g.withoutNaN(g.value(t, 2)), ir.AliasAny)
	case 2:
		base, offset := g.address()
		mem, operand := g.anyMem(), g.value(ir.I64, 1)
		old := g.Load(ir.I64, mem, base, offset, ir.AliasAny)
		g.Store(mem, base, offset, g.Extend(g.anyMem(), g.Binary(pick(g, ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor), old, operand)), ir.AliasAny)
	case 3, 4:
		if g.calls > 0 && len(g.callees) > 0 {
			g.calls--
			g.call(pick(g, g.callees[:min(len(g.callees), 3)]...))
		}
	case 5:
		if block := g.block(); g.IntN(3) == 0 {
			g.Retain(block)
			g.Release(block, g.free, 0)
		} else {
			g.Release(block, g.free, 0)
		}
	case 6:
		g.bulk()
	case 8:
		base, offset := g.address()
		g.neighbours(min(t, ir.I64x2), base, offset, 2+g.IntN(6))
	case 7:
		// A rotation of variables makes cycles of moves.
		first := pick(g, g.vars[t]...)
		for range 1 + g.IntN(3) {
			other := pick(g, g.vars[t]...)
			x, y := g.Get(first), g.Get(other)
			g.set(first, y)
			g.set(other, x)
		}
	default:
		g.assign(g.value(t, g.IntN(4)))
	}
}

// neighbours reads and writes at and near one address, for a target that pairs or reorders accesses.
func (g *generator) neighbours(t ir.Type, base ir.Value, offset int32, count int) {
	mem := g.memFor(t)
	for range count {
		at := offset + g.Int32N(min(int32(count), 4))*int32(mem.Size(t)) + pick[int32](g, 0, 0, 0, 1)
		if g.IntN(2) == 0 {
			g.assign(g.Load(t, mem, base, at, ir.AliasAny))
		} else {
			g.Store(mem, base, at, g.withoutNaN(g.value(t, 0)), ir.AliasAny)
		}
	}
}

func (g *generator) bulk() {
	work := g.Offset(g.Addr(g.output), workOffset)
	size, address := 1+g.Int64N(pick[int64](g, 20, 20, 100, 400, 3000)), g.Offset(work, 8*g.Int64N(64))
	switch mem := pick(g, ir.MemFull, ir.MemI32); g.IntN(6) {
	case 0:
		g.Move(address, g.Offset(work, workSize/2+g.Int64N(512)), size, ir.AliasAny)
	case 1:
		g.Zero(g.Offset(work, g.Int64N(workSize/2)), size, ir.AliasAny)
	case 2:
		g.assign(g.Intrinsic(ir.MatchBytes, 0, address, g.value(ir.I64, 0)))
	case 3:
		g.assign(g.Intrinsic(pick(g, ir.AtomicAdd, ir.AtomicSwap), mem, address, g.value(ir.I64, 1)))
	default:
		expected := pick(g, g.Intrinsic(ir.AtomicLoad, mem, address), g.value(ir.I64, 0))
		g.assign(g.Intrinsic(ir.AtomicCompare, mem, address, expected, g.value(ir.I64, 1)))
	}
}

func (g *generator) call(callee ir.SymID) {
	sig, target := g.module.Symbols[callee].Sig, g.Addr(callee)
	var args []ir.Value
	for _, param := range sig.Params {
		args = append(args, g.value(param.Type, g.IntN(2)))
	}
	if g.IntN(3) == 0 {
		cell := g.SlotAddr(g.NewSlot(8, 8))
		g.Store(0, cell, 0, target, ir.AliasAny)
		target = g.Flag(g.Load(ir.I64, 0, cell, 0, ir.AliasAny), pick(g, 0, ir.Volatile))
	}
	call := g.Call(ir.CallInfo{Sig: sig}, target, args...)
	for i := range sig.Results {
		g.assign(g.Result(call, i))
	}
}

func (g *generator) control(depth int) {
	done := g.NewBlock()
	arm := func(block ir.BlockID) {
		g.SetBlock(block)
		g.statements(depth)
		g.Jump(done)
	}
	switch g.IntN(8) {
	case 0, 1:
		then, otherwise := g.NewBlock(), g.NewBlock()
		g.If(g.condition(2), then, otherwise)
		arm(then)
		arm(otherwise)
	case 2, 3:
		then := pick(g, g.NewBlock, g.NewColdBlock)()
		if g.IntN(4) == 0 {
			g.checkBound(done, then)
		} else {
			g.If(g.condition(2), then, done)
		}
		arm(then)
	case 4:
		g.If(g.Binary(ir.And, g.condition(1), g.condition(1)), pick(g, g.exits...), done)
	case 5:
		var cases []ir.Case
		low, arms := pick[int64](g, 0, 2, -3, 100), []ir.BlockID{g.NewBlock(), g.NewBlock(), g.NewBlock(), g.NewBlock(), done}
		for n := range int64(10) {
			cases = append(cases, ir.Case{Low: low + n, High: low + n, Target: pick(g, arms...)})
		}
		g.Switch(g.Offset(g.Binary(ir.And, g.value(ir.I64, 1), g.Int(15)), low-2), done, cases)
		for _, block := range arms[:4] {
			arm(block)
		}
	default:
		g.loop(depth, done)
	}
	g.SetBlock(done)
}

// checkBound tests an index as lowering does, and uses the length where the test fails.
func (g *generator) checkBound(within, outside ir.BlockID) {
	index := pick(g, g.Int(g.Int64N(8)), g.Binary(ir.And, g.value(ir.I64, 0), g.Int(7)))
	length := g.Length(g.block())
	g.If(g.Binary(ir.ULt, index, length), within, outside)
	g.SetBlock(outside)
	g.assign(g.Binary(ir.Add, length, index))
}

func (g *generator) loop(depth int, done ir.BlockID) {
	counter, head, body := g.NewVar(ir.I64), g.NewBlock(), g.NewBlock()
	g.Set(counter, g.Int(2+g.Int64N(3)))
	cursor, step := g.NewVar(ir.I64), pick[int32](g, 1, 8, -8, 16, 256)
	g.Set(cursor, g.Offset(g.Addr(g.output), workOffset+128))
	// The second way in makes a loop that has no header.
	g.If(pick(g, g.Int(1), g.Int(1), g.Int(0), g.condition(0)), head, body)
	g.SetBlock(head)
	g.If(g.Binary(ir.Lt, g.Int(0), g.Get(counter)), body, done)
	g.SetBlock(body)
	g.Set(counter, g.Offset(g.Get(counter), -1))
	// A target may merge an access with the step of its address, before or after.
	for range g.IntN(3) {
		g.neighbours(g.anyType(), g.Get(cursor), pick(g, 0, step), g.IntN(3))
		g.Set(cursor, g.Offset(g.Get(cursor), int64(step)))
	}
	g.exits = append(g.exits, done)
	g.statements(depth)
	g.exits = g.exits[:len(g.exits)-1]
	g.Jump(head)
}

func (g *generator) memFor(t ir.Type) ir.Mem {
	if t == ir.I64 {
		return g.anyMem()
	}
	return ir.MemFull
}

func (g *generator) address() (base ir.Value, offset int32) {
	base, offset = g.Offset(g.Addr(g.output), workOffset), g.Int32N(pick[int32](g, 16, 600))
	switch g.IntN(6) {
	case 0:
		base, offset = pick(g, g.Addr(g.threadVar), g.Offset(g.ThreadBlock(), 64)), offset%64
	case 1, 2:
		if g.slot != ir.None {
			base = g.slot
		}
	}
	if g.IntN(2) == 0 {
		index := g.Offset(g.Binary(ir.And, g.value(ir.I64, 0), g.Int(7)), g.Int64N(3))
		if g.IntN(4) == 0 {
			index = g.Extend(pick(g, ir.MemI32, ir.MemU32), g.Binary(ir.And, g.value(ir.I64, 0), g.Int(-1<<32|7)))
		}
		index = g.Binary(pick(g, ir.Shl, ir.Mul), index, g.Int(g.Int64N(5)))
		base, offset = pick(g, g.Binary(ir.Add, base, index), g.Binary(ir.Add, index, base)), pick(g, 0, offset)
	}
	return base, offset
}

// block returns a counted block or nil.
func (g *generator) block() ir.Value {
	return g.Select(g.condition(0), g.Offset(g.Addr(g.output), blocksOffset+blockSize*g.Int64N(blockCount)+16), g.Int(0))
}

func (g *generator) constant(t ir.Type) ir.Value {
	if t.IsVector() {
		return g.Floating(ir.Const, t, pick(g, 0, -1, 0x300000003, g.Int64()))
	}
	if t != ir.I64 {
		return g.Float(t, pick(g, 0, 1, -2.5, math.Inf(1), g.NormFloat64()*100))
	}
	edge := pick[int64](g, 0, 1<<7, 1<<8, 1<<12, 1<<15, 1<<16, 1<<31, 1<<32, math.MinInt64) * pick[int64](g, 1, -1)
	return g.Int(pick(g, g.Int64N(10), edge-g.Int64N(2), (g.Int64()<<1)>>g.IntN(64)))
}

func (g *generator) condition(depth int) ir.Value {
	switch t := g.anyType(); g.IntN(8) {
	case 0:
		base, offset := g.address()
		return pick(g, g.value(ir.I64, depth), g.Flag(g.Load(ir.I64, g.anyMem(), base, offset, ir.AliasAny), ir.Volatile))
	case 1:
		bit := g.value(ir.I64, 0)
		return pick(g, g.Binary(ir.And, g.Binary(ir.Shr, g.value(ir.I64, 0), bit), g.Int(1)), g.Binary(ir.And, g.value(ir.I64, 0), g.Binary(ir.Shl, g.Int(1), bit)))
	case 2:
		return g.Binary(pick(g, ir.Xor, ir.Eq, ir.Ne), g.condition(depth), g.Int(g.Int64N(2)))
	case 3:
		mem := g.anyMem()
		return g.Binary(pick(g, ir.Eq, ir.Lt, ir.Le, ir.ULt, ir.ULe), g.Extend(mem, g.value(ir.I64, depth)), g.Extend(mem, g.value(ir.I64, 0)))
	default:
		return g.Binary(pick(g, ir.Eq, ir.Ne, ir.Lt, ir.Le), g.value(t, depth), g.value(t, 0))
	}
}

func (g *generator) value(t ir.Type, depth int) ir.Value {
	switch n := g.IntN(8); {
	case depth > 0 && n == 0:
		return g.Select(g.condition(depth-1), g.value(t, depth-1), g.value(t, 0))
	case depth > 0 && t == ir.I64:
		return g.integer(depth - 1)
	case depth > 0 && t.IsVector():
		return g.vector(t, depth-1)
	case depth > 0:
		return g.float(t, depth-1)
	case n < 2:
		return g.constant(t)
	case n < 4:
		base, offset := g.address()
		return g.Load(t, g.memFor(t), base, offset, ir.AliasAny)
	}
	return g.Get(pick(g, g.vars[t]...))
}

func (g *generator) integer(depth int) ir.Value {
	x, y := g.value(ir.I64, depth), g.value(ir.I64, g.IntN(depth+1))
	switch g.IntN(16) {
	case 0, 1, 2:
		return g.Extend(g.anyMem(), x)
	case 3:
		y = g.Binary(ir.Or, g.Binary(ir.And, y, g.Int(pick[int64](g, 0xFC, -4))), g.Int(1))
		return g.Binary(pick(g, ir.Div, ir.Rem, ir.UDiv, ir.URem), x, y)
	case 4:
		return g.Unary(pick(g, ir.Neg, ir.Not, ir.Abs, ir.ByteSwap), x)
	case 5:
		return g.Unary(pick(g, ir.LeadingZeros, ir.TrailingZeros), g.Binary(ir.Or, x, g.Int(1<<20)))
	case 6:
		mem := pick(g, ir.MemFull, ir.MemU32, ir.MemI32)
		bits, wrapped := 8*mem.Size(ir.I64), g.Extend(mem, x)
		count := 1 + g.Int64N(bits-1)
		return g.Extend(mem, g.Binary(ir.Or, g.Binary(ir.Shl, pick(g, x, wrapped), g.Int(count)), g.Binary(ir.Shr, wrapped, g.Int(bits-count))))
	case 7:
		return pick(g, g.condition(depth), g.Length(g.block()))
	case 8:
		t := pick(g, ir.F32, ir.F64)
		f := g.value(t, depth)
		return g.Convert(pick(g, ir.FloatToInt, ir.RoundToInt), ir.I64, g.Select(g.Binary(ir.Lt, g.Unary(ir.Abs, f), g.Float(t, 1e15)), f, g.Float(t, 2.5)))
	case 9, 10:
		return g.Binary(pick(g, ir.Shl, ir.Shr, ir.Sar, ir.MulHigh, ir.UMulHigh), x, y)
	}
	return g.Binary(pick(g, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor), x, y)
}

func (g *generator) float(t ir.Type, depth int) ir.Value {
	x, y := g.value(t, depth), g.value(t, g.IntN(depth+1))
	switch g.IntN(10) {
	case 0:
		return g.Unary(pick(g, ir.Neg, ir.Abs, ir.Sqrt), x)
	case 1, 2:
		return g.Convert(pick(g, ir.IntToFloat, ir.IntToFloat, ir.Bitcast), t, g.value(ir.I64, depth))
	case 3:
		return g.Convert(ir.FloatToFloat, t, g.value(ir.F32+ir.F64-t, depth))
	case 4:
		return g.Select(pick(g, g.Binary(ir.Lt, x, y), g.Binary(ir.Lt, y, x), g.Binary(ir.Le, x, y)), x, y)
	}
	return g.Binary(pick(g, ir.Add, ir.Sub, ir.Mul, ir.Div), x, y)
}
