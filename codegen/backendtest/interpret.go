package backendtest

import (
	"encoding/binary"
	"math"
	"slices"

	"blaise/compiler/ir"
)

// machine runs IR, as the oracle for back ends. A scalar is held as ir.Const holds it, and a vector as an index.
type machine struct {
	module    *ir.Module
	memory    []byte
	addresses []int64 // by symbol; a routine's is its number
	thread    int64
	vectors   [][16]byte
}

// Interpret calls a routine, and returns the bytes that a symbol is left with.
func Interpret(module *ir.Module, routine, output ir.SymID) []byte {
	m := &machine{module: module, memory: make([]byte, 64)}
	m.thread = m.allocate(2048)
	for id, sym := range module.Symbols {
		address := int64(id)
		if sym.Kind != ir.Code {
			address = m.allocate(sym.Size)
			copy(m.memory[address:], sym.Data)
		}
		m.addresses = append(m.addresses, address)
	}
	m.call(routine, nil)
	return m.memory[m.addresses[output]:][:module.Symbols[output].Size]
}

func (m *machine) allocate(size int64) int64 {
	m.memory = append(m.memory, make([]byte, size)...)
	return int64(len(m.memory)) - size
}

func (m *machine) load(address int64, t ir.Type, mem ir.Mem) int64 {
	return decode(m.memory[address:], t, mem)
}

func decode(bytes []byte, t ir.Type, mem ir.Mem) int64 {
	var data [8]byte
	copy(data[:mem.Size(t)], bytes)
	return mem.Extend(int64(binary.LittleEndian.Uint64(data[:])))
}

func (m *machine) store(address int64, t ir.Type, mem ir.Mem, value int64) {
	if t.IsVector() {
		copy(m.memory[address:], m.vectors[value][:])
		return
	}
	copy(m.memory[address:], binary.LittleEndian.AppendUint64(nil, uint64(value))[:mem.Size(t)])
}

func (m *machine) call(routine ir.SymID, params []int64) []int64 {
	f, top := m.module.Symbols[routine].Func, len(m.memory)
	defer func() { m.memory = m.memory[:top] }()
	values := make([]int64, len(f.Insts))
	for v, inst := range f.Insts {
		switch inst.Op {
		case ir.Const:
			if values[v] = inst.Aux; inst.Type.IsVector() {
				values[v] = m.pack(inst.Aux, inst.Aux)
			}
		case ir.Addr:
			values[v] = m.addresses[inst.Aux]
		case ir.SlotAddr:
			values[v] = m.allocate(f.Slots[inst.Aux].Size)
		case ir.ThreadBlock:
			values[v] = m.thread
		case ir.Param:
			values[v] = params[inst.Aux]
		}
	}
	var args, results []int64
	for block := ir.BlockID(0); ; {
		succ := int32(0)
		for _, v := range f.Blocks[block].Insts {
			args = args[:0]
			for _, arg := range f.Args(v) {
				args = append(args, values[arg])
			}
			switch inst := &f.Insts[v]; inst.Op {
			case ir.Param, ir.Phi, ir.Jump:
			case ir.If:
				succ = int32(truth(args[0] == 0))
			case ir.Switch:
				succ = f.Tables[inst.Aux].Lookup(args[0])
			case ir.IfRaised:
				succ = int32(truth(m.load(m.thread+ir.PendingOffset, ir.I64, ir.MemFull) == 0))
			case ir.Unwind:
				return make([]int64, ir.MaxResults)
			case ir.Return:
				return args
			case ir.Call:
				results = append(m.call(ir.SymID(args[0]), args[1:]), 0)
				values[v] = results[0]
			case ir.Result:
				values[v] = results[inst.Aux]
			default:
				values[v] = m.execute(f, inst, append(args, 0, 0))
			}
		}
		next := f.Blocks[block].Succs[succ]
		pred := slices.Index(f.Blocks[next].Preds, block)
		args = args[:0]
		for _, phi := range f.Phis(next) {
			args = append(args, values[f.Args(phi)[pred]])
		}
		for i, phi := range f.Phis(next) {
			values[phi] = args[i]
		}
		block = next
	}
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (m *machine) execute(f *ir.Func, inst *ir.Inst, args []int64) (result int64) {
	a, b := args[0], args[1]
	if inst.Type.IsVector() && inst.Op != ir.Select && inst.Op != ir.Copy {
		return m.executeVector(inst, a, b)
	}
	switch inst.Op {
	case ir.Half:
		return decode(m.vectors[a][8*inst.Aux:], ir.I64, ir.MemFull)
	case ir.Load:
		return m.load(a+int64(inst.Offset()), inst.Type, inst.Mem)
	case ir.Store:
		m.store(a+int64(inst.Offset()), f.Insts[inst.Args[1]].Type, inst.Mem, b)
	case ir.Move:
		copy(m.memory[a:], m.memory[b:b+args[2]])
	case ir.Zero:
		clear(m.memory[a : a+b])
	case ir.MatchBytes:
		for i, c := range m.memory[a : a+16] {
			result |= truth(c == byte(b)) << i
		}
	case ir.Length:
		if a != 0 {
			return m.load(a+ir.LengthOffset, ir.I64, ir.MemFull)
		}
	case ir.Retain, ir.Release:
		if a != 0 {
			count := m.load(a+ir.CountOffset, ir.I64, ir.MemI32) + 2*truth(inst.Op == ir.Retain) - 1
			if m.store(a+ir.CountOffset, ir.I64, ir.MemI32, count); count == 0 && inst.Op == ir.Release {
				m.call(ir.SymID(inst.Aux), []int64{a})
			}
		}
	case ir.AtomicLoad, ir.AtomicAdd, ir.AtomicSwap, ir.AtomicCompare:
		switch result = m.load(a, ir.I64, inst.Mem); {
		case inst.Op == ir.AtomicAdd:
			m.store(a, ir.I64, inst.Mem, result+b)
		case inst.Op == ir.AtomicSwap:
			m.store(a, ir.I64, inst.Mem, b)
		case inst.Op == ir.AtomicCompare && result == inst.Mem.Extend(b):
			m.store(a, ir.I64, inst.Mem, args[2])
		}
	case ir.Select:
		return args[1+truth(a == 0)]
	case ir.Copy:
		return a
	case ir.Bitcast:
		return int64(uint64(a) & (1<<(8*ir.MemFull.Size(inst.Type)) - 1))
	case ir.IntToFloat:
		if inst.Type == ir.F32 {
			return floatBits(ir.F32, float64(float32(a)))
		}
		return floatBits(ir.F64, float64(a))
	default:
		if t := f.Insts[inst.Args[0]].Type; t != ir.I64 {
			return executeFloat(inst, floatOf(t, a), floatOf(t, b))
		}
		result, _ = ir.EvalInt(inst.Op, inst.Mem, a, b)
	}
	return result
}

func floatOf(t ir.Type, bits int64) float64 { return (&ir.Inst{Type: t, Aux: bits}).FloatValue() }

func floatBits(t ir.Type, x float64) int64 {
	if t == ir.F32 {
		return int64(math.Float32bits(float32(x)))
	}
	return int64(math.Float64bits(x))
}

func executeFloat(inst *ir.Inst, x, y float64) int64 {
	switch inst.Op {
	case ir.Eq:
		return truth(x == y)
	case ir.Ne:
		return truth(x != y)
	case ir.Lt:
		return truth(x < y)
	case ir.Le:
		return truth(x <= y)
	case ir.FloatToInt:
		return int64(x)
	case ir.RoundToInt:
		return int64(math.RoundToEven(x))
	case ir.Add:
		x += y
	case ir.Sub:
		x -= y
	case ir.Mul:
		x *= y
	case ir.Div:
		x /= y
	case ir.Neg:
		x = -x
	case ir.Abs:
		x = math.Abs(x)
	case ir.Sqrt:
		x = math.Sqrt(x)
	}
	return floatBits(inst.Type, x)
}
