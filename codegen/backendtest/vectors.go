package backendtest

import (
	"encoding/binary"

	"blaise/compiler/ir"
)

// lane is the type of one element of a vector.
type lane struct {
	t   ir.Type
	mem ir.Mem
}

var lanes = [...]lane{
	ir.I8x16: {ir.I64, ir.MemI8}, ir.I16x8: {ir.I64, ir.MemI16}, ir.I32x4: {ir.I64, ir.MemI32}, ir.I64x2: {t: ir.I64},
	ir.F32x4: {t: ir.F32}, ir.F64x2: {t: ir.F64},
}

func (l lane) size() int64 { return l.mem.Size(l.t) }

var laneOps = [...][]ir.Op{
	ir.I8x16: {ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Eq, ir.Lt},
	ir.I16x8: {ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Eq, ir.Lt, ir.Mul, ir.Shl, ir.Shr, ir.Sar, ir.Widen},
	ir.I32x4: {ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Eq, ir.Lt, ir.Mul, ir.Shl, ir.Shr, ir.Sar, ir.Widen},
	ir.I64x2: {ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr, ir.Widen},
	ir.F32x4: {ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Sqrt},
	ir.F64x2: {ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Sqrt},
}

func (g *generator) vector(t ir.Type, depth int) ir.Value {
	inst := ir.Inst{Op: pick(g, laneOps[t]...), Type: t}
	switch {
	case g.IntN(8) == 0:
		x := g.value(ir.I64, 0)
		inst.Op, inst.Args = ir.Pack, [3]ir.Value{x, pick(g, x, g.value(ir.I64, 0))}
	case inst.Op == ir.Widen:
		inst.Args[0], inst.Mem, inst.Aux = g.value(t-1, depth), lanes[t-1].mem+ir.Mem(g.IntN(2)), g.Int64N(2)
	case inst.Op == ir.Shl || inst.Op == ir.Shr || inst.Op == ir.Sar:
		inst.Args = [3]ir.Value{g.value(t, depth), g.Int(g.Int64N(8 * lanes[t].size()))}
	case inst.Op == ir.Sqrt:
		inst.Args[0] = g.value(t, depth)
	default:
		inst.Args = [3]ir.Value{g.value(t, depth), g.value(t, 0)}
	}
	return g.Emit(inst)
}

// scalarOf returns a part of a vector, or any other value itself.
func (g *generator) scalarOf(v ir.Value) ir.Value {
	t := g.TypeOf(v)
	if !t.IsVector() {
		return v
	}
	if lanes[t].t == ir.I64 {
		return g.Emit(ir.Inst{Op: ir.Half, Type: ir.I64, Args: [3]ir.Value{v}, Aux: g.Int64N(2)})
	}
	g.Store(0, g.Addr(g.scratch), 0, v, ir.AliasAny)
	return g.Load(lanes[t].t, 0, g.Addr(g.scratch), g.Int32N(16)&-int32(lanes[t].size()), ir.AliasAny)
}

// newVector returns the value that stands for a vector in the interpreter.
func (m *machine) newVector(bytes []byte) int64 {
	m.vectors = append(m.vectors, [16]byte(bytes))
	return int64(len(m.vectors) - 1)
}

func (m *machine) pack(low, high int64) int64 {
	return m.newVector(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(low)), uint64(high)))
}

// executeVector runs an instruction that gives a vector.
func (m *machine) executeVector(inst *ir.Inst, a, b int64) int64 {
	switch inst.Op {
	case ir.Load:
		return m.newVector(m.memory[a+int64(inst.Offset()):])
	case ir.Pack:
		return m.pack(a, b)
	}
	l := lanes[inst.Type]
	var result []byte
	for at := int64(0); at < 16; at += l.size() {
		read := func(vector int64) int64 { return decode(m.vectors[vector][at:], l.t, l.mem) }
		var x int64
		switch inst.Op {
		case ir.Widen:
			x = decode(m.vectors[a][8*inst.Aux+at/2:], ir.I64, inst.Mem)
		case ir.Shl, ir.Sar:
			x, _ = ir.EvalInt(inst.Op, 0, read(a), b)
		case ir.Shr:
			x = int64(uint64(read(a)) & (1<<(8*l.size()) - 1) >> b)
		case ir.Sqrt:
			x = evaluate(inst.Op, l.t, read(a), 0)
		case ir.Eq, ir.Lt:
			x = -evaluate(inst.Op, l.t, read(a), read(b))
		default:
			x = evaluate(inst.Op, l.t, read(a), read(b))
		}
		result = binary.LittleEndian.AppendUint64(result, uint64(x))[:at+l.size()]
	}
	return m.newVector(result)
}

func evaluate(op ir.Op, t ir.Type, a, b int64) (result int64) {
	if t != ir.I64 {
		return executeFloat(&ir.Inst{Op: op, Type: t}, floatOf(t, a), floatOf(t, b))
	}
	result, _ = ir.EvalInt(op, 0, a, b)
	return result
}
