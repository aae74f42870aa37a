package ir

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// The words of the text form, indexed by value or by bit. docs/optimiser.md shows the syntax.
var (
	typeNames    = []string{"void", "i64", "f32", "f64", "i8x16", "i16x8", "i32x4", "i64x2", "f32x4", "f64x2"}
	memNames     = []string{"", "i8", "u8", "i16", "u16", "i32", "u32"}
	flagNames    = []string{"nonnil", "volatile", "quiet", "silent"}
	kindNames    = []string{"func", "readonly", "writable", "threadlocal"}
	linkageNames = []string{"imported", "exported", "local", "shared", "foreign", "optionalforeign"}
	traitNames   = []string{"noraise", "noreturn", "noinline", "inline", "cold", "allocates", "startsthreads"}
	aliasNames   = []string{"any", "constant", "length", "runtime", "i8", "i16", "i32", "i64", "f32", "f64", "counted", "data"}
)

func (t Type) String() string { return typeNames[t] }
func (m Mem) String() string  { return memNames[m] }

func (a Alias) String() string {
	if a == a.Kind() {
		return aliasNames[a]
	}
	return fmt.Sprintf("%s.%d", aliasNames[a.Kind()], a>>aliasKindBits)
}

var plainName = regexp.MustCompile(`^[\w.$<>#]+$`)

type printer struct {
	strings.Builder
	m *Module
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

// String returns the module as text, which Parse reads. Sites become comments, and what only a
// debugger or an assembler needs is left out.
func (m *Module) String() string {
	p := &printer{m: m}
	p.printf("module %q\n", m.Name)
	for i, id := range []SymID{m.Init, m.Final, m.NoteFrame} {
		if id != 0 {
			p.printf("%s %s\n", moduleRoles[i], p.symbol(id))
		}
	}
	for id := 1; id < len(m.Symbols); id++ {
		p.declaration(SymID(id), m.Symbols[id].Func)
	}
	return p.String()
}

var moduleRoles = []string{"init", "final", "noteframe"}

// FuncString returns one routine as text.
func (m *Module) FuncString(f *Func) string {
	p := &printer{m: m}
	p.declaration(f.Sym, f)
	return p.String()
}

func (p *printer) symbol(id SymID) string {
	name := p.m.Symbols[id].Name
	if !plainName.MatchString(name) {
		name = strconv.Quote(name)
	}
	return "@" + name
}

func (p *printer) bits(set uint, names []string) {
	for bit, name := range names {
		if set>>bit&1 != 0 {
			p.printf(" %s", name)
		}
	}
}

func (p *printer) declaration(id SymID, body *Func) {
	sym := p.m.Symbols[id]
	if body != nil {
		p.printf("\n")
	}
	p.printf("%s %s", kindNames[sym.Kind], p.symbol(id))
	if sym.Sig != nil {
		p.signature(sym.Sig)
	}
	p.printf(" %s", linkageNames[sym.Linkage])
	p.bits(uint(sym.Traits), traitNames)
	if sym.Kind != Code && sym.Linkage != Imported {
		p.printf(" size %d align %d", sym.Size, sym.Align)
	}
	if len(sym.Data) > 0 {
		p.printf(" bytes %+q", sym.Data)
	}
	for _, pointer := range sym.Pointers {
		p.printf(" pointer %d %s %d", pointer.Offset, p.symbol(pointer.Target), pointer.Addend)
	}
	if body != nil {
		p.body(body)
	}
	p.printf("\n")
}

func (p *printer) signature(sig *Signature) {
	for _, list := range [][]Slotted{sig.Params, sig.Results} {
		names := make([]string, len(list))
		for i, item := range list {
			if names[i] = item.Type.String(); item.Aggregate != nil {
				names[i] = p.aggregate(item.Aggregate)
			} else if item.Mem != MemFull {
				names[i] = item.Mem.String()
			} else if item.Reach != 0 {
				names[i] += fmt.Sprintf(" reach %d", item.Reach)
			}
		}
		p.printf("(%s)", strings.Join(names, ", "))
	}
	if sig.C {
		p.printf(" c")
	}
	if sig.Variadic {
		p.printf(" fixed %d", sig.Fixed)
	}
}

func (p *printer) aggregate(aggregate *Aggregate) string {
	text := fmt.Sprintf("{%d %d", aggregate.Size, aggregate.Align)
	for _, field := range aggregate.Fields {
		text += fmt.Sprintf(", %d: %s", field.Offset, strings.TrimSuffix(field.Type.String()+"."+field.Mem.String(), "."))
	}
	return text + "}"
}

func (p *printer) body(f *Func) {
	p.printf(" {\n")
	for i, slot := range f.Slots {
		p.printf("  $%d size %d align %d\n", i, slot.Size, slot.Align)
	}
	for b, block := range f.Blocks {
		if len(block.Insts) == 0 {
			continue
		}
		p.printf("b%d:", b)
		if block.Cold {
			p.printf(" cold")
		}
		p.printf("\n")
		for _, v := range block.Insts {
			if f.Insts[v].Op != Invalid {
				p.instruction(f, v)
			}
		}
	}
	p.printf("}\n")
}

func (p *printer) operand(f *Func, v Value) string {
	switch inst := &f.Insts[v]; {
	case inst.Op == Const && inst.Type == I64:
		return strconv.FormatInt(inst.Aux, 10)
	case inst.Op == Const && inst.Type.IsFloat():
		return fmt.Sprintf("%s(%v)", inst.Type, inst.FloatValue())
	case inst.Op == Const:
		return fmt.Sprintf("%s(%d)", inst.Type, inst.Aux)
	case inst.Op == Addr:
		return p.symbol(SymID(inst.Aux))
	case inst.Op == SlotAddr:
		return fmt.Sprintf("$%d", inst.Aux)
	case inst.Op == ThreadBlock:
		return inst.Op.String()
	}
	return fmt.Sprintf("%%%d", v)
}

func (p *printer) instruction(f *Func, v Value) {
	inst := &f.Insts[v]
	block := &f.Blocks[inst.Block]
	p.printf("  ")
	if inst.Type != Void || inst.Op == Call {
		p.printf("%%%d = ", v)
	}
	p.printf("%s", inst.Op)
	if inst.Type != Void && inst.Type != I64 {
		p.printf(".%s", inst.Type)
	}
	if inst.Mem != MemFull {
		p.printf(".%s", inst.Mem)
	}
	for i, arg := range f.Args(v) {
		if i > 0 {
			p.printf(",")
		}
		if inst.Op == Phi && i < len(block.Preds) {
			p.printf(" b%d:", block.Preds[i])
		}
		p.printf(" %s", p.operand(f, arg))
	}
	if inst.Op.IsTerminator() && len(block.Succs) > 0 {
		p.printf(" ->")
		for _, succ := range block.Succs {
			p.printf(" b%d", succ)
		}
	}
	p.aux(f, v)
	p.bits(uint(inst.Flags), flagNames)
	for id, lead := inst.Site, "  ;"; id != 0 && int(f.Sites[id].Anchor) < len(p.m.Anchors); id, lead = f.Sites[id].Caller, " in" {
		p.printf("%s %s%+d", lead, p.m.Anchors[f.Sites[id].Anchor].Name, f.Sites[id].Line)
	}
	p.printf("\n")
}

func (p *printer) aux(f *Func, v Value) {
	switch inst := &f.Insts[v]; inst.Op {
	case Load, Store, Move, Zero:
		if inst.Offset() != 0 {
			p.printf(" offset %d", inst.Offset())
		}
		if inst.Alias() != AliasAny {
			p.printf(" alias %s", inst.Alias())
		}
	case Release:
		p.printf(" free %s", p.symbol(SymID(inst.Aux)))
	case Call:
		info := f.Calls[inst.Aux]
		if callee := f.Callee(v); callee == 0 || p.m.Symbols[callee].Sig == nil || info.Sig.Variadic {
			p.printf(" as ")
			p.signature(info.Sig)
		}
		for _, likely := range info.Likely {
			p.printf(" likely %s", p.symbol(likely))
		}
	case Switch:
		for _, c := range f.Tables[inst.Aux] {
			p.printf(" case %d %d: %d", c.Low, c.High, c.Succ)
		}
	default:
		if inst.Aux != 0 || inst.Op == Param {
			p.printf(" number %d", inst.Aux)
		}
	}
}
