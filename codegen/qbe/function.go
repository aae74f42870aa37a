package qbe

import (
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"blaise/compiler/ir"
)

// routine writes one function. Value n is %vn, slot n is %slotn and block n is @bn, as in the IR's text.
type routine struct {
	*printer
	f   *ir.Func
	sig *ir.Signature
	// fresh numbers the temporaries and labels that have no counterpart in the IR.
	fresh int
	// incoming has the places in a block's phis of the edges from another block.
	incoming map[[2]ir.BlockID][]int
	hasLines bool
	line     int32
}

func (p *printer) function(sym *ir.Symbol, exported bool) {
	r := routine{printer: p, f: sym.Func, sig: sym.Sig, incoming: map[[2]ir.BlockID][]int{}}
	r.heading(sym, exported)
	r.allocateSlots()
	for b, block := range r.f.Blocks {
		if len(r.f.Phis(ir.BlockID(b))) > 0 {
			for index, pred := range block.Preds {
				edge := [2]ir.BlockID{pred, ir.BlockID(b)}
				r.incoming[edge] = append(r.incoming[edge], index)
			}
		}
	}
	for b, block := range r.f.Blocks {
		if len(block.Insts) == 0 {
			continue
		}
		r.label(blockLabel(ir.BlockID(b)))
		for _, v := range block.Insts {
			r.instruction(v)
		}
	}
	p.WriteString("}\n\n")
}

func (r *routine) heading(sym *ir.Symbol, exported bool) {
	if anchor, _ := r.position(ir.SiteID(min(len(r.f.Sites)-1, 1))); anchor.File != "" {
		if r.hasLines = r.Debug && filepath.IsAbs(anchor.File); r.hasLines {
			r.printf("dbgfile %s\n", quote(anchor.File))
		} else {
			r.printf("# %s, line %d\n", quote(filepath.Base(anchor.File)), anchor.Line)
		}
	}
	if exported {
		r.WriteString("export ")
	}
	r.WriteString("function ")
	if len(r.sig.Results) > 0 {
		r.printf("%s ", r.abiType(r.sig.Results[0]))
	}
	params := make([]string, len(r.sig.Params))
	for i, param := range r.sig.Params {
		params[i] = fmt.Sprintf("%s %%p%d", r.abiType(param), i)
	}
	r.printf("$%s(%s) {\n@start\n", sym.Name, strings.Join(params, ", "))
}

// position returns the line, in the routine's own source, of a site or of the call that it was inlined into.
func (r *routine) position(id ir.SiteID) (anchor ir.Anchor, line int32) {
	if id <= 0 || len(r.whole.Module.Anchors) == 0 {
		return anchor, 0
	}
	site := r.f.Sites[id]
	for site.Caller != 0 {
		site = r.f.Sites[site.Caller]
	}
	anchor = r.whole.Module.Anchors[site.Anchor]
	return anchor, anchor.Line + site.Line
}

// allocateSlots takes a large frame only after touching its pages, so that it cannot step over the
// stack's guard. QBE does not probe the frame that it sets up for the first block.
func (r *routine) allocateSlots() {
	const pageSize, slotAlign = 4096, 16
	var total int64
	for _, slot := range r.f.Slots {
		total += slot.Size + slotAlign
	}
	if total > pageSize {
		r.emit("call %s(l %d)", r.helper("probe"), total)
		r.label("@frame")
	}
	for n, slot := range r.f.Slots {
		r.emit("%%slot%d =l alloc%d %d", n, min(max(slot.Align, 8), slotAlign), max(slot.Size, 1))
	}
}

func (r *routine) emit(format string, args ...any) {
	r.WriteByte('\t')
	r.printf(format, args...)
	r.WriteByte('\n')
}

func (r *routine) label(name string) {
	r.WriteString(name)
	r.WriteByte('\n')
}

func (r *routine) newName(prefix string) string {
	r.fresh++
	return prefix + strconv.Itoa(r.fresh)
}

// compute emits an instruction whose result is a new temporary.
func (r *routine) compute(class, format string, args ...any) string {
	name := r.newName("%t")
	r.printf("\t%s =%s ", name, class)
	r.printf(format, args...)
	r.WriteByte('\n')
	return name
}

func blockLabel(b ir.BlockID) string { return "@b" + strconv.Itoa(int(b)) }

func valueName(v ir.Value) string { return "%v" + strconv.Itoa(int(v)) }

// direct returns a value's operand, unless instructions must compute it first.
func (r *routine) direct(v ir.Value) (operand string, ok bool) {
	switch inst := &r.f.Insts[v]; inst.Op {
	case ir.Const:
		return constant(inst), true
	case ir.Param:
		return "%p" + strconv.FormatInt(inst.Aux, 10), true
	case ir.SlotAddr:
		return "%slot" + strconv.FormatInt(inst.Aux, 10), true
	case ir.Addr:
		sym := r.symbols[inst.Aux]
		return "$" + sym.Name, sym.Kind != ir.ThreadLocal && !sym.IsForeign()
	default:
		return valueName(v), inst.Op != ir.ThreadBlock
	}
}

func (r *routine) operand(v ir.Value) string {
	if operand, ok := r.direct(v); ok {
		return operand
	}
	inst := &r.f.Insts[v]
	if inst.Op == ir.Addr && r.symbols[inst.Aux].IsForeign() {
		r.cells[inst.Aux] = true
		return r.compute("l", "loadl $qbe.address.%s", r.symbols[inst.Aux].Name)
	}
	// A callee may set the thread block, so it is loaded at each use.
	block := r.compute("l", "loadl thread %s", r.helper("threadblock"))
	if inst.Op == ir.ThreadBlock {
		return block
	}
	return r.compute("l", "add %s, %d # %s", block, r.whole.ThreadOffsets[ir.SymID(inst.Aux)], r.symbols[inst.Aux].Name)
}

func constant(inst *ir.Inst) string {
	x, bits := math.Float64frombits(uint64(inst.Aux)), 64
	if inst.Type == ir.F32 {
		x, bits = float64(math.Float32frombits(uint32(inst.Aux))), 32
	}
	// QBE takes any integer as a float's bits.
	if !inst.Type.IsFloat() || math.IsNaN(x) || math.IsInf(x, 0) {
		return strconv.FormatInt(inst.Aux, 10)
	}
	return class(inst.Type) + "_" + strconv.FormatFloat(x, 'g', -1, bits)
}

// Each edge into a block with phis passes through a label of its own, because one block of the IR
// may become several, and because some operands need instructions.
func edgeLabel(to ir.BlockID, index int) string { return fmt.Sprintf("@b%d.from%d", to, index) }

// isWide reports whether a phi has more arguments than QBE parses. Every edge then assigns one
// temporary, and QBE makes the phi itself.
func (r *routine) isWide(phi ir.Value) bool {
	const mostArguments = 63
	return len(r.f.Args(phi)) > mostArguments
}

// phiOperand returns what a phi takes from an edge, and whether the edge need not assign it.
func (r *routine) phiOperand(phi ir.Value, index int) (operand string, isDirect bool) {
	if r.isWide(phi) {
		return valueName(phi) + ".in", false
	}
	if operand, ok := r.direct(r.f.Args(phi)[index]); ok {
		return operand, true
	}
	return fmt.Sprintf("%s.from%d", valueName(phi), index), false
}

func (r *routine) phi(v ir.Value) {
	if r.isWide(v) {
		operand, _ := r.phiOperand(v, 0)
		r.define(v, "copy %s", operand)
		return
	}
	inst := &r.f.Insts[v]
	r.printf("\t%s =%s phi", valueName(v), class(inst.Type))
	separator := ""
	for index := range r.f.Args(v) {
		operand, _ := r.phiOperand(v, index)
		r.printf("%s %s %s", separator, edgeLabel(inst.Block, index), operand)
		separator = ","
	}
	r.WriteByte('\n')
}

type edge struct {
	to    ir.BlockID
	index int
}

// branch ends a block that has successors.
func (r *routine) branch(v ir.Value) {
	inst := &r.f.Insts[v]
	var labels []string
	var edges []edge
	for _, succ := range r.f.Blocks[inst.Block].Succs {
		key := [2]ir.BlockID{inst.Block, succ}
		if indexes := r.incoming[key]; len(indexes) > 0 {
			edges, r.incoming[key] = append(edges, edge{succ, indexes[0]}), indexes[1:]
			labels = append(labels, edgeLabel(succ, indexes[0]))
		} else {
			labels = append(labels, blockLabel(succ))
		}
	}
	switch {
	case inst.Op == ir.If:
		r.emit("jnz %s, %s, %s", r.condition(inst.Args[0]), labels[0], labels[1])
	case inst.Op == ir.Switch:
		r.search(r.operand(inst.Args[0]), r.f.Tables[inst.Aux], labels)
	case len(edges) == 0:
		r.emit("jmp %s", labels[0])
	}
	for _, e := range edges {
		r.label(edgeLabel(e.to, e.index))
		for _, phi := range r.f.Phis(e.to) {
			if name, isDirect := r.phiOperand(phi, e.index); !isDirect {
				r.emit("%s =%s copy %s", name, class(r.f.Insts[phi].Type), r.operand(r.f.Args(phi)[e.index]))
			}
		}
		r.emit("jmp %s", blockLabel(e.to))
	}
}

// condition returns an operand for jnz, which looks at only 32 bits.
func (r *routine) condition(v ir.Value) string {
	if r.f.Insts[v].Op.IsComparison() {
		return valueName(v)
	}
	return r.compute("w", "cnel %s, 0", r.operand(v))
}

// search is a switch as a binary search, since QBE has no indirect jump.
func (r *routine) search(x string, cases ir.SwitchTable, labels []string) {
	const longestChain = 3
	if len(cases) > longestChain {
		half := len(cases) / 2
		below, above := r.newName("@below"), r.newName("@above")
		r.emit("jnz %s, %s, %s", r.compute("w", "csltl %s, %d", x, cases[half].Low), below, above)
		r.label(below)
		r.search(x, cases[:half], labels)
		r.label(above)
		r.search(x, cases[half:], labels)
		return
	}
	for _, c := range cases {
		var matches string
		if c.Low == c.High {
			matches = r.compute("w", "ceql %s, %d", x, c.Low)
		} else {
			matches = r.compute("w", "culel %s, %d", r.compute("l", "sub %s, %d", x, c.Low), c.High-c.Low)
		}
		next := r.newName("@case")
		r.emit("jnz %s, %s, %s", matches, labels[c.Succ], next)
		r.label(next)
	}
	r.emit("jmp %s", labels[0])
}

// when emits body so that it runs only if a 32-bit condition holds.
func (r *routine) when(condition, name string, body func()) {
	label := r.newName(name)
	r.emit("jnz %s, %s, %s.done", condition, label, label)
	r.label(label)
	body()
	r.label(label + ".done")
}
