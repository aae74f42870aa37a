package qbe

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"blaise/compiler/ir"
)

// plainOps have an instruction of the same shape in QBE.
var plainOps = map[ir.Op]string{
	ir.Copy: "copy", ir.Add: "add", ir.Sub: "sub", ir.Mul: "mul", ir.Div: "div", ir.Rem: "rem", ir.UDiv: "udiv", ir.URem: "urem",
	ir.And: "and", ir.Or: "or", ir.Xor: "xor", ir.Shl: "shl", ir.Shr: "shr", ir.Sar: "sar", ir.Neg: "neg", ir.IntToFloat: "sltof",
}

// comparisons has the name for integers, then for floats.
var comparisons = map[ir.Op][2]string{
	ir.Eq: {"ceq", "ceq"}, ir.Ne: {"cne", "cne"}, ir.Lt: {"cslt", "clt"}, ir.Le: {"csle", "cle"}, ir.ULt: {"cult"}, ir.ULe: {"cule"},
}

// helperOps are calls of a helper with the same operands.
var helperOps = map[ir.Op]string{
	ir.MulHigh: "mulhigh", ir.UMulHigh: "umulhigh", ir.MatchBytes: "matchbytes",
	ir.LeadingZeros: "leadingzeros", ir.TrailingZeros: "trailingzeros", ir.ByteSwap: "byteswap",
}

var atomicOps = map[ir.Op]string{
	ir.AtomicLoad: "atomicload", ir.AtomicAdd: "atomicadd", ir.AtomicSwap: "atomicswap", ir.AtomicCompare: "atomiccompare",
}

func (r *routine) instruction(v ir.Value) {
	inst := &r.f.Insts[v]
	switch inst.Op {
	case ir.Param:
		return
	case ir.Phi:
		r.phi(v)
		return
	}
	if _, line := r.position(inst.Site); r.hasLines && line > 0 && line != r.line {
		r.emit("dbgloc %d", line)
		r.line = line
	}
	switch inst.Op {
	case ir.Jump, ir.If, ir.Switch:
		r.branch(v)
	case ir.Return:
		r.leave(r.operands(v))
	case ir.Unreachable:
		r.emit("hlt")
	case ir.Call:
		r.call(v)
	case ir.Select:
		r.choose(v, r.condition(inst.Args[0]), func() string { return r.operand(inst.Args[1]) }, r.operand(inst.Args[2]))
	case ir.Result:
		r.define(v, "load%s %s", class(inst.Type), r.resultPlace(int(inst.Aux)))
	case ir.Load, ir.Store, ir.Move, ir.Zero:
		r.access(v, r.operands(v))
	case ir.Length:
		r.length(v, r.operand(inst.Args[0]))
	case ir.Retain, ir.Release:
		r.changeCount(inst, r.operand(inst.Args[0]))
	default:
		if inst.Op.IsPure() {
			r.arithmetic(v, r.operands(v))
		} else {
			r.intrinsic(v, r.operands(v))
		}
	}
}

func (r *routine) operands(v ir.Value) []string {
	var operands []string
	for _, arg := range r.f.Args(v) {
		operands = append(operands, r.operand(arg))
	}
	return operands
}

// define emits the instruction that gives v its value.
func (r *routine) define(v ir.Value, format string, args ...any) {
	r.printf("\t%s =%s ", valueName(v), class(r.f.Insts[v].Type))
	r.printf(format, args...)
	r.WriteByte('\n')
}

// integers returns the arguments of a call that takes only integers.
func integers(operands []string) string { return "l " + strings.Join(operands, ", l ") }

func (r *routine) arithmetic(v ir.Value, operands []string) {
	inst := &r.f.Insts[v]
	x, from := operands[0], r.f.Insts[inst.Args[0]].Type
	// The C library names a routine for floats after that for doubles.
	cSuffix := map[bool]string{true: "f"}[from == ir.F32]
	switch op := inst.Op; {
	case op == ir.Neg && from.IsFloat():
		r.maskFloat(v, x, "xor", signBit(from))
	case op == ir.Abs && from.IsFloat():
		r.maskFloat(v, x, "and", ^signBit(from))
	case op == ir.Shl || op == ir.Shr || op == ir.Sar:
		r.define(v, "%s %s, %s", plainOps[op], x, r.shiftCount(inst.Args[1], operands[1]))
	case op == ir.Add || op == ir.Sub:
		r.define(v, "%s %s, %s", plainOps[op], r.term(inst.Args[0], x), r.term(inst.Args[1], operands[1]))
	case plainOps[op] != "":
		r.define(v, "%s %s", plainOps[op], strings.Join(operands, ", "))
	case helperOps[op] != "":
		r.define(v, "call %s(%s)", r.helper(helperOps[op]), integers(operands))
	case op.IsComparison() && from.IsFloat():
		r.define(v, "%s%s %s, %s", comparisons[op][1], class(from), x, operands[1])
	case op.IsComparison():
		r.define(v, "%sl %s, %s", comparisons[op][0], x, operands[1])
	case op == ir.Not:
		r.define(v, "xor %s, -1", x)
	case op == ir.Abs:
		sign := r.compute("l", "sar %s, 63", x)
		r.define(v, "sub %s, %s", r.compute("l", "xor %s, %s", x, sign), sign)
	case op == ir.Extend:
		r.define(v, "ext%s %s", extension(inst.Mem), x)
	case op == ir.Sqrt:
		r.define(v, "call $sqrt%s(%s %s)", cSuffix, class(from), x)
	case op == ir.RoundToInt:
		r.define(v, "call $llrint%s(%s %s)", cSuffix, class(from), x)
	case op == ir.FloatToInt:
		r.define(v, "%stosi %s", class(from), x)
	case op == ir.FloatToFloat && from == ir.F32:
		r.define(v, "exts %s", x)
	case op == ir.FloatToFloat:
		r.define(v, "truncd %s", x)
	case op == ir.Bitcast && from == ir.F32:
		r.define(v, "extuw %s", r.compute("w", "cast %s", x))
	case op == ir.Bitcast:
		r.define(v, "cast %s", x)
	default:
		panic("qbe: no translation of " + op.String())
	}
}

// term loads a large constant from memory. QBE would fold it into an address, where it does not fit.
func (r *routine) term(v ir.Value, operand string) string {
	const largest = 1 << 30
	n, known := r.f.IntConst(v)
	if !known || -largest < n && n < largest {
		return operand
	}
	r.constants[n] = true
	return r.compute("l", "loadl $qbe.constant.%x", uint64(n))
}

// shiftCount reduces a count modulo 64. QBE promises to, but hands a constant to the assembler as it is.
func (r *routine) shiftCount(v ir.Value, operand string) string {
	if count, known := r.f.IntConst(v); known {
		return strconv.FormatInt(count&63, 10)
	}
	return r.compute("w", "and %s, 63", operand)
}

func signBit(t ir.Type) int64 {
	if t == ir.F32 {
		return math.MinInt32
	}
	return math.MinInt64
}

func (r *routine) maskFloat(v ir.Value, x, op string, mask int64) {
	bits := "l"
	if r.f.Insts[v].Type == ir.F32 {
		bits = "w"
	}
	r.define(v, "cast %s", r.compute(bits, "%s %s, %d", op, r.compute(bits, "cast %s", x), mask))
}

// choose defines v as what then computes if a 32-bit condition holds, and as otherwise if not.
func (r *routine) choose(v ir.Value, condition string, then func() string, otherwise string) {
	label := r.newName("@" + r.f.Insts[v].Op.String())
	r.emit("jnz %s, %[2]s.yes, %[2]s.no", condition, label)
	r.label(label + ".yes")
	chosen := then()
	r.emit("jmp %s", label)
	r.label(label + ".no")
	r.label(label)
	r.define(v, "phi %[1]s.yes %s, %[1]s.no %[3]s", label, chosen, otherwise)
}

func (r *routine) offset(address string, offset int64) string {
	if offset == 0 {
		return address
	}
	return r.compute("l", "add %s, %d", address, offset)
}

func (r *routine) access(v ir.Value, operands []string) {
	inst := &r.f.Insts[v]
	if inst.Flags&ir.Volatile != 0 {
		r.emit("call %s()", r.helper("barrier"))
	}
	switch inst.Op {
	case ir.Load:
		r.load(v, r.offset(operands[0], int64(inst.Offset())))
	case ir.Store:
		r.store(inst, operands[1], r.offset(operands[0], int64(inst.Offset())))
	case ir.Move:
		r.move(operands[0], operands[1], r.f.Insts[inst.Args[2]].Aux)
	default:
		r.zero(operands[0], r.f.Insts[inst.Args[1]].Aux)
	}
}

// cleanMems gives the unsigned form of the widths that QBE can get wrong. When it forwards a value to a load
// that starts inside it, it lets through the bits above that value's width, so those must be zero.
var cleanMems = map[ir.Mem]ir.Mem{ir.MemI16: ir.MemU16, ir.MemU16: ir.MemU16, ir.MemI32: ir.MemU32, ir.MemU32: ir.MemU32}

func (r *routine) load(v ir.Value, address string) {
	inst := &r.f.Insts[v]
	switch clean, atRisk := cleanMems[inst.Mem]; {
	case inst.Mem == ir.MemFull:
		r.define(v, "load%s %s", class(inst.Type), address)
	case atRisk && clean != inst.Mem:
		r.define(v, "ext%s %s", extension(inst.Mem), r.compute("l", "load%s %s", extension(clean), address))
	default:
		r.define(v, "load%s %s", extension(inst.Mem), address)
	}
}

func (r *routine) store(inst *ir.Inst, value, address string) {
	if clean, atRisk := cleanMems[inst.Mem]; atRisk {
		if n, known := r.f.IntConst(inst.Args[1]); !known || clean.Extend(n) != n {
			value = r.compute("l", "ext%s %s", extension(clean), value)
		}
	}
	r.emit("store%s %s, %s", storedClass(r.f.Insts[inst.Args[1]].Type, inst.Mem), value, address)
}

// longestInline is the most bytes that are moved or cleared without a call.
const longestInline = 64

func (r *routine) move(to, from string, size int64) {
	if size > longestInline {
		r.emit("call $memmove(l %s, l %s, l %d)", to, from, size)
	} else {
		r.emit("blit %s, %s, %d", from, to, size)
	}
}

func (r *routine) zero(address string, size int64) {
	if size > longestInline {
		r.emit("call $memset(l %s, w 0, l %d)", address, size)
		return
	}
	var done int64
	for _, mem := range [...]ir.Mem{ir.MemFull, ir.MemU32, ir.MemU16, ir.MemU8} {
		for ; size-done >= mem.Size(ir.I64); done += mem.Size(ir.I64) {
			r.emit("store%s 0, %s", storedClass(ir.I64, mem), r.offset(address, done))
		}
	}
}

func (r *routine) length(v ir.Value, block string) {
	load := func() string { return r.compute("l", "loadl %s", r.offset(block, ir.LengthOffset)) }
	if r.f.Insts[v].Flags&ir.NonNil != 0 {
		r.define(v, "copy %s", load())
	} else {
		r.choose(v, r.compute("w", "cnel %s, 0", block), load, "0")
	}
}

func (r *routine) changeCount(inst *ir.Inst, block string) {
	change := func() {
		if inst.Op == ir.Retain {
			r.count(block, 1)
			return
		}
		r.when(r.compute("w", "ceqw %s, 1", r.count(block, -1)), "@drop", func() {
			r.emit("call $%s(l %s)", r.symbols[inst.Aux].Name, block)
		})
	}
	if inst.Flags&ir.NonNil != 0 {
		change()
	} else {
		r.when(r.compute("w", "cnel %s, 0", block), "@"+inst.Op.String(), change)
	}
}

// count changes a block's count, and returns the old one.
func (r *routine) count(block string, change int) string {
	place := r.offset(block, ir.CountOffset)
	if r.whole.Threaded {
		return r.compute("w", "call %s(l %s, l %d)", r.helper("atomicadd32"), place, change)
	}
	old := r.compute("w", "loadw %s", place)
	r.emit("storew %s, %s", r.compute("w", "add %s, %d", old, change), place)
	return old
}

func (r *routine) intrinsic(v ir.Value, operands []string) {
	const notImplemented, syscallOperands = -38, 7
	switch inst := &r.f.Insts[v]; {
	case atomicOps[inst.Op] != "" && inst.Mem == ir.MemFull:
		r.define(v, "call %s(%s)", r.helper(atomicOps[inst.Op]+"64"), integers(operands))
	case atomicOps[inst.Op] != "":
		r.define(v, "extsw %s", r.compute("w", "call %s(%s)", r.helper(atomicOps[inst.Op]+"32"), integers(operands)))
	case inst.Op == ir.MatchBytes:
		r.define(v, "call %s(%s)", r.helper(helperOps[inst.Op]), integers(operands))
	case inst.Op == ir.Syscall:
		operands = append(operands, slices.Repeat([]string{"0"}, syscallOperands-len(operands))...)
		r.define(v, "call %s(%s)", r.helper("syscall"), integers(operands))
	case inst.Op == ir.SpawnThread:
		r.define(v, "copy %d # ENOSYS: with the C library present, threads come from it", notImplemented)
	case inst.Op == ir.SetThreadBlock:
		r.emit("storel %s, thread %s", operands[0], r.helper("threadblock"))
	case inst.Op == ir.ReturnAddress:
		r.define(v, "copy 0 # QBE cannot tell the return address")
	default:
		panic("qbe: no translation of " + inst.Op.String())
	}
}

// resultPlace returns where result number n, from 1, passes from a routine to its caller.
func (r *routine) resultPlace(n int) string {
	return "thread " + r.helper(fmt.Sprintf("result%d", n))
}

func (r *routine) leave(results []string) {
	if len(results) == 0 {
		r.emit("ret")
		return
	}
	for n := 1; n < len(results); n++ {
		r.emit("store%s %s, %s", class(r.sig.Results[n].Type), results[n], r.resultPlace(n))
	}
	r.emit("ret %s", results[0])
}

func (r *routine) call(v ir.Value) {
	sig, args := r.f.Calls[r.f.Insts[v].Aux].Sig, r.f.Args(v)
	callee, _ := r.direct(args[0])
	if r.f.Callee(v) == 0 {
		callee = r.compute("l", "copy %s", r.operand(args[0]))
	}
	args = args[1:]
	var destination ir.Value
	if len(sig.Results) > 0 && sig.Results[0].Aggregate != nil {
		destination, args = args[0], args[1:]
	}
	var list []string
	for i, arg := range args {
		list = append(list, r.abiType(sig.Params[i])+" "+r.operand(arg))
	}
	if sig.Variadic {
		list = slices.Insert(list, sig.Fixed, "...")
	}
	call := fmt.Sprintf("call %s(%s)", callee, strings.Join(list, ", "))
	switch {
	case len(sig.Results) == 0:
		r.emit("%s", call)
	case destination != ir.None:
		result, place := r.compute(r.abiType(sig.Results[0]), "%s", call), r.operand(destination)
		r.move(place, result, sig.Results[0].Aggregate.Size)
		r.emit("%s =l copy %s", valueName(v), place)
	default:
		r.define(v, "%s", call)
	}
}
