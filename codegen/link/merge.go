package link

import (
	"cmp"
	"errors"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// Whole is a linked program that is still IR, for the back ends that write text.
type Whole struct {
	// Module has only the symbols that the program reaches, the image among them, and no imports
	// but foreign ones. Every name is unique, and safe in any assembler. Its anchors are complete.
	Module *ir.Module
	Arch   obj.Arch
	// Entry is the routine that the start-up code calls.
	Entry             ir.SymID
	Threaded, Dynamic bool
	// ThreadOffsets places each thread variable in the thread block.
	ThreadOffsets map[ir.SymID]int64
	// Libraries has the names in the external clauses that the program reaches.
	Libraries []string

	graph *graph
}

// LinkerArguments returns the options that make a C compiler link the program's libraries. They
// are found, and the C routines checked, by the same rules as for an executable of our own.
func (w *Whole) LinkerArguments() ([]string, error) {
	needs, err := w.graph.findLibraries()
	var arguments []string
	for _, lib := range needs.libraries {
		if name := glibcName(lib.soname); name != "" {
			arguments = append(arguments, "-l"+name)
		} else {
			path := cmp.Or(lib.path, lib.soname)
			arguments = append(arguments, "-L"+filepath.Dir(path), "-l:"+filepath.Base(path))
		}
	}
	for _, path := range needs.runPaths {
		arguments = append(arguments, "-Xlinker", "-rpath="+path)
	}
	return arguments, err
}

// Merge links finished modules, which are in initialisation order with the program last, and
// which it uses up. The entry takes the stack pointer and the loader's finaliser.
func Merge(modules []*ir.Module, options Options) (*Whole, error) {
	return merge(modules, options, executable)
}

// MergeForC is Merge for a program that a C compiler will link. The entry is C's main.
func MergeForC(modules []*ir.Module, options Options) (*Whole, error) {
	return merge(modules, options, cProgram)
}

type merger struct {
	*graph
	modules []*ir.Module
	whole   *Whole
	// numbers has each live symbol's place in the new module.
	numbers []ir.SymID
	// anchorBases has the place of each unit's first anchor.
	anchorBases []ir.AnchorID
}

func merge(modules []*ir.Module, options Options, kind product) (*Whole, error) {
	units := make([]*obj.Unit, len(modules))
	for i, module := range modules {
		units[i] = outline(module, options.Arch)
	}
	g, err := resolve(units, options, kind)
	if err != nil {
		return nil, err
	}
	g.fillImage(trace{})
	m := merger{graph: g, modules: modules, numbers: make([]ir.SymID, len(g.nodes))}
	m.whole = &Whole{
		Module: ir.NewModule(units[len(units)-1].Name), Threaded: g.threaded, Dynamic: g.dynamic,
		Arch: g.Arch, ThreadOffsets: map[ir.SymID]int64{}, graph: g,
	}
	m.addAnchors()
	m.addSymbols()
	for r, number := range m.numbers {
		if number != 0 {
			m.renumber(ref(r), m.whole.Module.Symbols[number])
		}
	}
	m.whole.Entry = m.numbers[g.entry]
	return m.whole, errors.Join(g.faults...)
}

// outline describes a module as a unit that has references but no machine code.
func outline(module *ir.Module, arch obj.Arch) *obj.Unit {
	unit := &obj.Unit{
		Name: module.Name, Arch: arch, IsRuntime: module.IsRuntime, Anchors: module.Anchors, Init: module.Init, Final: module.Final,
		Symbols: make([]obj.Symbol, len(module.Symbols)),
	}
	for id := 1; id < len(module.Symbols); id++ {
		sym, s := module.Symbols[id], &unit.Symbols[id]
		switch *s = obj.Describe(sym); {
		case s.Kind != ir.Code || !s.IsDefined():
		case sym.Asm != nil:
			for _, name := range sym.Asm.Names {
				s.Relocs = append(s.Relocs, obj.Reloc{Kind: obj.Absolute64, Target: name.Symbol})
			}
		case sym.Func == nil:
			*s = obj.Symbol{Name: s.Name}
		default:
			s.Relocs = references(sym.Func)
		}
	}
	return unit
}

func references(f *ir.Func) (relocs []obj.Reloc) {
	note := func(id int64) { relocs = append(relocs, obj.Reloc{Kind: obj.Absolute64, Target: ir.SymID(id)}) }
	for _, block := range f.Blocks {
		for _, v := range block.Insts {
			if f.Insts[v].Op == ir.Release {
				note(f.Insts[v].Aux)
			}
			for _, arg := range f.Args(v) {
				if f.Insts[arg].Op == ir.Addr {
					note(f.Insts[arg].Aux)
				}
			}
		}
	}
	return relocs
}

func (m *merger) addAnchors() {
	finder := anchorFinder{units: m.units}
	for index, unit := range m.units {
		m.anchorBases = append(m.anchorBases, ir.AnchorID(len(m.whole.Module.Anchors)))
		for id := range unit.Anchors {
			anchor, _ := finder.resolve(int32(index), ir.AnchorID(id))
			m.whole.Module.AddAnchor(anchor)
		}
	}
}

func (m *merger) original(r ref) *ir.Symbol {
	n := &m.nodes[r]
	if n.unit == madeUnit {
		return &ir.Symbol{Name: n.Name, Kind: n.Kind, Linkage: n.Linkage, Data: n.Data, Size: n.Size, Align: n.Align}
	}
	return m.modules[n.unit].Symbols[r-n.base]
}

var cName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_.]*$`)

// addSymbols adds C's first, because their names cannot change.
func (m *merger) addSymbols() {
	module := m.whole.Module
	if m.dynamic {
		var imports []cImport
		imports, m.whole.Libraries = m.cImports()
		for _, imported := range imports {
			if !cName.MatchString(imported.name) {
				m.fault("%q is not a name that an assembler accepts for a C routine", imported.name)
			}
			// The optional ones are the C library's, which a linker may leave out if they are only weak.
			sym := m.original(imported.ref)
			sym.Linkage = ir.Foreign
			m.numbers[imported.ref] = module.Add(sym)
		}
	}
	repeats := map[string]int{}
	for r := range m.nodes {
		n := &m.nodes[r]
		if !n.live || !n.IsDefined() {
			continue
		}
		sym, name := m.original(ref(r)), safeName(n.Name)
		for sym.Name = name; module.Lookup(sym.Name) != 0; {
			repeats[name]++
			sym.Name = name + "." + strconv.Itoa(repeats[name])
		}
		sym.Size, sym.Align = n.Size, n.Align
		m.numbers[r] = module.Add(sym)
		if n.Kind == ir.ThreadLocal {
			m.whole.ThreadOffsets[m.numbers[r]] = int64(n.offset)
		}
	}
}

// safeName returns letters, digits, underscores and at least one dot, which no register or keyword has.
func safeName(name string) string {
	// QBE 1.2 takes 79 bytes, and a repeated name gets a number.
	const longest = 64
	isLetter := func(c rune) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
	name = strings.Map(func(c rune) rune {
		if isLetter(c) || '0' <= c && c <= '9' || c == '.' {
			return c
		}
		return '_'
	}, name)
	if !strings.Contains(name[:min(len(name), longest)], ".") || !isLetter(rune(name[0])) {
		name = "blaise." + name
	}
	return name[:min(len(name), longest)]
}

// renumber makes a symbol refer to the new module. An address that it lacks is nil.
func (m *merger) renumber(r ref, sym *ir.Symbol) {
	n := &m.nodes[r]
	number := func(id ir.SymID) ir.SymID { return m.numbers[m.nodes[n.base+id].definition] }
	sym.StaticAlias, sym.Pointers, sym.Debug = 0, nil, nil
	if !n.IsDefined() {
		return
	}
	if n.Kind != ir.Code {
		for _, reloc := range n.Relocs {
			if target := number(reloc.Target); target != 0 {
				sym.Pointers = append(sym.Pointers, ir.Pointer{Offset: int64(reloc.Offset), Target: target, Addend: reloc.Addend})
			}
		}
	}
	if sym.Asm != nil {
		for i, name := range sym.Asm.Names {
			sym.Asm.Names[i].Symbol = number(name.Symbol)
		}
	}
	f := sym.Func
	if f == nil {
		return
	}
	f.Sym, f.Vars = m.numbers[r], nil
	for i := range f.Insts {
		if inst := &f.Insts[i]; inst.Op == ir.Addr || inst.Op == ir.Release {
			if inst.Aux = int64(number(ir.SymID(inst.Aux))); inst.Aux == 0 && inst.Op == ir.Addr {
				inst.Op, inst.Flags = ir.Const, 0
			}
		}
	}
	for i := range f.Calls {
		f.Calls[i].Likely = nil
	}
	for i := range f.Sites {
		f.Sites[i].Anchor += m.anchorBases[n.unit]
	}
}
