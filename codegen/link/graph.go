package link

import (
	"fmt"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// ref numbers a symbol among all of the program's; 0 is none.
type ref = ir.SymID

// node is a symbol and what the link has found out about it.
type node struct {
	*obj.Symbol
	// base turns the symbol's own references into refs. It is 0 if the linker made the symbol.
	base ref
	unit int32
	// definition is where references to this symbol go, once one has been followed.
	definition ref
	live       bool
	area       area
	// island numbers the stretch of ARM64 code that shares one set of veneers.
	island uint16
	// offset is within the area, or for a thread variable within the thread block.
	offset uint64
}

// madeUnit is the unit of the symbols that the linker makes.
const madeUnit = -1

// graph is the symbols of a program, and which of them it can reach.
type graph struct {
	Options
	product           product
	dynamic, threaded bool

	units []*obj.Unit
	bases []ref
	nodes []node
	// globals and foreign are apart, because C has its own names.
	globals, foreign map[string]ref
	// foreignUses has every unit's own symbol for each C name that it uses.
	foreignUses  []ref
	cells, stubs map[ref]ref
	pending      []ref

	entry, exit, image ref
	published          []ref

	// needsC says why a program that was assumed to be static is not.
	needsC string
	faults []error
}

const maxFaults = 50

func newGraph(units []*obj.Unit, options Options, kind product, dynamic bool) *graph {
	g := &graph{
		Options: options, product: kind, dynamic: dynamic, threaded: kind == cObject, units: units,
		foreign: map[string]ref{}, cells: map[ref]ref{}, stubs: map[ref]ref{},
	}
	count, globalCount := 0, 0
	for _, unit := range units {
		count += len(unit.Symbols)
		for i := range unit.Symbols {
			if isGlobal(&unit.Symbols[i]) {
				globalCount++
			}
		}
	}
	const roomForMade = 64
	g.nodes = make([]node, 0, count+roomForMade)
	g.globals = make(map[string]ref, globalCount+1)
	for index, unit := range units {
		base := ref(len(g.nodes))
		g.bases = append(g.bases, base)
		for i := range unit.Symbols {
			g.nodes = append(g.nodes, node{Symbol: &unit.Symbols[i], base: base, unit: int32(index)})
			if isGlobal(&unit.Symbols[i]) {
				g.define(base + ref(i))
			}
		}
	}
	g.image = g.add(obj.Symbol{Name: imageName, Kind: ir.ReadOnly, Align: 8})
	g.globals[imageName] = g.image
	return g
}

func isGlobal(s *obj.Symbol) bool { return s.Linkage == ir.Exported || s.Linkage == ir.Shared }

func (g *graph) define(r ref) {
	n := &g.nodes[r]
	first, known := g.globals[n.Name]
	switch {
	case !known:
		g.globals[n.Name], first = r, r
	case n.Linkage == ir.Exported && g.nodes[first].Linkage == ir.Exported:
		g.fault("%s is defined in both unit %s and unit %s", n.Name, g.units[g.nodes[first].unit].Name, g.units[n.unit].Name)
	}
	if g.nodes[first].StaticAlias == 0 {
		n.definition = first
	}
}

func (g *graph) fault(format string, args ...any) {
	if len(g.faults) < maxFaults {
		g.faults = append(g.faults, fmt.Errorf(format, args...))
	}
}

// add makes a live symbol, whose relocations hold refs. It moves the nodes.
func (g *graph) add(s obj.Symbol) ref {
	r := ref(len(g.nodes))
	s.Linkage, s.Size = ir.Exported, max(s.Size, int64(len(s.Data)))
	g.nodes = append(g.nodes, node{Symbol: &s, unit: madeUnit, definition: r})
	g.mark(r)
	return r
}

func (g *graph) mark(r ref) {
	if n := &g.nodes[r]; !n.live {
		n.live = true
		g.pending = append(g.pending, r)
	}
}

// reach marks what the roots lead to. It stops early if a static program turns out to need C.
func (g *graph) reach() {
	g.markRoots()
	for len(g.pending) > 0 && g.needsC == "" {
		r := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		s := g.nodes[r].Symbol
		if s.Flags&obj.StartsThreads != 0 && (s.Flags&obj.CEntry == 0 || g.dynamic) && s.External != mainName {
			g.threaded = true
		}
		for i := range s.Relocs {
			if s.Relocs[i].Kind.HasTarget() {
				g.mark(g.target(r, &s.Relocs[i]))
			}
		}
	}
}

func (g *graph) markRoots() {
	switch g.product {
	case executable:
		g.entry = g.root(startName)
	case cProgram:
		g.entry = g.rootNamedInC(mainName)
	case cObject:
		g.entry = g.root(startLibraryName)
		if g.globals[stopLibraryName] != 0 {
			g.exit = g.root(stopLibraryName)
		}
		last := len(g.units) - 1
		for i := range g.units[last].Symbols {
			if s := &g.units[last].Symbols[i]; s.IsDefined() && s.External != "" {
				g.published = append(g.published, g.bases[last]+ref(i))
				g.mark(g.bases[last] + ref(i))
			}
		}
	}
	for _, r := range g.unitRoutines() {
		if r != 0 {
			g.mark(r)
		}
	}
}

func (g *graph) root(name string) ref {
	r := g.globals[name]
	if r == 0 {
		g.fault("the runtime is missing: no unit defines %s", name)
		return g.image
	}
	g.mark(r)
	return r
}

func (g *graph) rootNamedInC(name string) ref {
	for r := range g.nodes {
		if n := &g.nodes[r]; n.External == name && n.IsDefined() {
			g.mark(ref(r))
			return ref(r)
		}
	}
	return g.root(name)
}

// unitRoutines returns the Init and Final of each unit that has either; an absent one is 0.
func (g *graph) unitRoutines() []ref {
	var routines []ref
	for index, unit := range g.units {
		if unit.Init == 0 && unit.Final == 0 {
			continue
		}
		for _, id := range [...]ir.SymID{unit.Init, unit.Final} {
			if id != 0 {
				id = g.definitionOf(g.bases[index]+id, g.image)
			}
			routines = append(routines, id)
		}
	}
	return routines
}

// target returns the symbol whose address a relocation of symbol from takes.
func (g *graph) target(from ref, reloc *obj.Reloc) ref {
	r := g.definitionOf(g.nodes[from].base+reloc.Target, from)
	switch reloc.Kind {
	case obj.Absolute64:
		return r
	case obj.X86GOT32, obj.ARM64GOTPage21, obj.ARM64GOTLow12:
		return g.cell(r)
	}
	if g.nodes[r].IsForeign() {
		return g.stub(r)
	}
	return r
}

func (g *graph) definitionOf(r, user ref) ref {
	if definition := g.nodes[r].definition; definition != 0 {
		return definition
	}
	definition := g.lookUp(r, user)
	if n := &g.nodes[definition]; n.StaticAlias != 0 && !g.dynamic {
		definition = g.lookUp(n.base+n.StaticAlias, definition)
	}
	g.nodes[r].definition = definition
	return definition
}

func (g *graph) lookUp(r, user ref) ref {
	n := &g.nodes[r]
	switch {
	case n.Linkage == ir.Local:
		return r
	case n.IsForeign():
		if n.Linkage == ir.Foreign && !g.dynamic && g.needsC == "" {
			g.needsC = fmt.Sprintf("%s uses the C routine %s", g.nodes[user].Name, n.Name)
		}
		if standIn := g.globals[standIns[n.Name]]; standIn != 0 && g.dynamic && g.product != cObject {
			return standIn
		}
		g.foreignUses = append(g.foreignUses, r)
		if g.foreign[n.Name] == 0 {
			g.foreign[n.Name] = r
		}
		return g.foreign[n.Name]
	case g.globals[n.Name] == 0:
		g.fault("undefined symbol %s, which %s in unit %s uses: an object is missing or out of date",
			n.Name, g.nodes[user].Name, g.units[n.unit].Name)
		g.globals[n.Name] = g.image
	}
	return g.globals[n.Name]
}
