package lower

import (
	"slices"
	"strings"

	"blaise/compiler/ir"
	"blaise/compiler/types"
	"blaise/gen/ast"
)

// maxClassified is the size past which no C convention looks at the fields of a struct.
const maxClassified = 64

// isStruct reports whether C sees a parameter as a struct passed by value. Other values of several
// parts go as several parameters, and a static array as its address.
func isStruct(p types.Param) bool {
	_, isRecord := p.Type.(*types.Record)
	return isRecord && p.Mode != types.ByVar && types.SizeOf(p.Type) > 0
}

func (s *shape) isAggregate() bool { return s.inMemory || len(s.parts) > 1 }

// cSignature returns the C convention for sig.
func (l *lowerer) cSignature(sig *types.Signature) *ir.Signature {
	c := &ir.Signature{C: true}
	for _, p := range sig.Params {
		if isStruct(p) {
			c.Params = append(c.Params, l.structSlot(p.Type))
		} else {
			c.Params = appendSlots(c.Params, l.passedShape(p))
		}
	}
	if result := l.shapes.of(sig.Result); result.isAggregate() {
		c.Results = []ir.Slotted{l.structSlot(sig.Result)}
	} else {
		c.Results = appendSlots(nil, result)
	}
	for _, slots := range [][]ir.Slotted{c.Params, c.Results} {
		for i := range slots {
			slots[i].Mem, slots[i].Reach = ir.MemFull, 0 // C promises nothing
		}
	}
	return c
}

func (l *lowerer) structSlot(t types.Type) ir.Slotted {
	s := l.shapes.of(t)
	aggregate := &ir.Aggregate{Size: s.size, Align: s.align}
	if s.size <= maxClassified {
		l.addScalars(aggregate, t, 0)
	}
	return ir.Slotted{Type: ir.I64, Aggregate: aggregate}
}

func (l *lowerer) addScalars(to *ir.Aggregate, t types.Type, offset int64) {
	add := func(p part) {
		to.Fields = append(to.Fields, ir.AggregateField{Offset: offset + int64(p.offset), Type: p.typ, Mem: p.mem})
	}
	switch t := t.(type) {
	case *types.Record:
		for _, field := range t.Layout().Fields {
			l.addScalars(to, field.Type, offset+field.Offset)
		}
	case *types.Array:
		for at := int64(0); at < types.SizeOf(t); at += types.SizeOf(t.Elem) {
			l.addScalars(to, t.Elem, offset+at)
		}
	default:
		s := l.shapes.of(t)
		for _, p := range s.parts {
			add(p)
		}
		for at := int32(0); s.inMemory && int64(at) < s.size; at += s.align {
			add(integerPart(at, memOf(int64(s.align), false)))
		}
	}
}

func hasAggregates(sig *ir.Signature) bool {
	isAggregate := func(s ir.Slotted) bool { return s.Aggregate != nil }
	return slices.ContainsFunc(sig.Params, isAggregate) || slices.ContainsFunc(sig.Results, isAggregate)
}

// invokeC calls with the C convention, and returns the result as a temporary.
func (f *function) invokeC(c callee, sig *types.Signature, args []value) value {
	result := f.shapes.of(sig.Result)
	var flattened []ir.Value
	if result.isAggregate() {
		flattened = append(flattened, f.tempSlot(result, 1))
	}
	for i := range args {
		if i < len(sig.Params) && isStruct(sig.Params[i]) {
			flattened = append(flattened, f.spill(args[i]))
		} else {
			flattened = append(flattened, args[i].registers()...)
		}
	}
	call := f.emitCall(c, flattened...)
	if result.isAggregate() {
		return f.adopt(f.load(rawMemory(result, flattened[0])))
	}
	return f.adopt(f.extended(valueOf(result, call)))
}

// extended clears the bits above each narrow integer, which C leaves undefined.
func (f *function) extended(v value) value {
	for i, p := range v.shape.parts {
		v.parts[i] = f.b.Extend(p.mem, v.parts[i])
	}
	return v
}

func (l *lowerer) declareExternal(r *routine) {
	r.sig = l.cSignature(r.Sig)
	if r.sym = l.module.Lookup(r.LinkName); r.sym == 0 {
		r.sym = l.module.Add(&ir.Symbol{Name: r.LinkName, Linkage: ir.OptionalForeign, Sig: r.sig, Traits: r.traits})
	}
	if sym := l.module.Symbols[r.sym]; !r.Is(types.Optional) && sym.Linkage == ir.OptionalForeign {
		sym.Linkage = ir.Foreign
	}
	if r.Library != "" {
		l.module.Symbols[r.sym].Library = r.Library
	}
}

func (f *function) callExternal(r *routine, args []value) value {
	c := f.direct(r)
	if r.Is(types.Varargs) {
		sig := *r.sig
		sig.Variadic, sig.Fixed, sig.Params = true, len(sig.Params), slices.Clone(sig.Params)
		for _, extra := range args[len(r.Sig.Params):] {
			sig.Params = appendSlots(sig.Params, extra.shape)
		}
		c.info.Sig = &sig
	}
	if !r.Is(types.Optional) {
		f.hook(flushForC)
	}
	return f.invokeC(c, r.Sig, args)
}

// callAssembler is the body of an asm routine as its callers see it. The text itself follows C's
// convention, which they need not know.
func (f *function) callAssembler(r *routine, text *ast.AsmText) {
	declared := r.Sig
	if f.body.Self != nil {
		declared = &types.Signature{Params: append([]types.Param{{Type: types.RawPointer}}, r.Sig.Params...), Result: r.Sig.Result}
	}
	sig, start := f.cSignature(declared), text.Span().Start
	sig.C = hasAggregates(sig)
	code := f.local(r.FullName, &ir.Symbol{Sig: sig, Traits: ir.NoRaise | ir.NoInline, Asm: &ir.Asm{
		Text: text.Text, File: start.File().Path(), Line: start.Line(), Column: start.Column(), Framed: !r.Is(types.NoStackFrame),
		Names: f.asmNames(),
	}})
	f.give(f.invokeC(callee{f.b.Addr(code), ir.CallInfo{Sig: sig}, ir.NoRaise}, declared, f.receiveAll(declared)))
}

func (f *function) asmNames() (names []ir.AsmName) {
	for _, name := range f.body.AsmNames {
		if name.Variable != nil {
			names = append(names, ir.AsmName{Word: name.Word, Symbol: f.global(name.Variable)})
		} else {
			names = append(names, ir.AsmName{Word: name.Word, Symbol: f.code(name.Routine).sym})
		}
	}
	return names
}

// entry returns r as a plain procedural value: an address that C can call.
func (l *lowerer) entry(r *routine) ir.SymID {
	if r.CName != "" || r.Is(types.Optional|types.Varargs) {
		return r.sym
	}
	if r.entry != 0 {
		return r.entry
	}
	sym := &ir.Symbol{Sig: l.cSignature(r.Sig), Traits: ir.NoInline | ir.StartsThreads}
	if !hasAggregates(sym.Sig) && !r.Is(types.External) {
		sym.StaticAlias = r.sym
	}
	// Units that take the address of one routine must get equal values.
	isNew := true
	if r.Linkage == types.Local || r.Outer != nil || r.Is(types.External) {
		r.entry = l.local(r.FullName+".entry", sym)
	} else {
		r.entry, isNew = l.define(r.LinkName+"$entry", types.Shared, sym)
	}
	if isNew {
		l.noteTarget(r.Sig, r.entry)
		l.queue = append(l.queue, job{r.entry, func(f *function) { f.lowerEntry(r) }})
	}
	return r.entry
}

func (f *function) lowerEntry(r *routine) {
	f.start()
	fromBlaise := f.hook(enterEntry, f.b.Addr(f.sym))
	args := make([]value, len(r.Sig.Params))
	for i, p := range r.Sig.Params {
		if isStruct(p) {
			args[i] = f.load(rawMemory(f.shapes.of(p.Type), f.param()))
		} else {
			args[i] = f.extended(f.receive(f.passedShape(p)))
		}
	}
	result := f.callRoutine(r, args)
	f.take(result)
	f.hook(leaveEntry, fromBlaise)
	if result.shape.isAggregate() {
		result = f.word(f.spill(result))
	}
	f.b.Return(result.registers()...)
	if f.resumeAt(f.ends[byRaise]) {
		f.hook(leaveEntry, fromBlaise)
		f.b.Unwind()
	}
	f.module.Symbols[f.sym].Func = f.b.Finish()
}

// exportToC names the entries of the interface's routines. Of several overloads, the first has the name.
func (l *lowerer) exportToC() {
	prefix := strings.ReplaceAll(l.module.Name, ".", "_") + "_"
	taken := map[string]bool{}
	for _, r := range l.unit.Public {
		if name := prefix + r.Name.String(); !r.Is(types.External) && r.CName == "" && !taken[name] {
			taken[name] = true
			l.module.Symbols[l.entry(l.routine(r))].CName = name
		}
	}
}
