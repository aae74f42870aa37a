package link

import (
	"path/filepath"

	"blaise/codegen/dwarf"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// addDebugInfo describes the units that were compiled with -g. Code whose source is in no file,
// as the library's, is left out, so that a debugger steps over it.
func (l *layout) addDebugInfo() {
	var units []dwarf.Unit
	for index, unit := range l.units {
		debug, err := unit.Debug()
		if err != nil {
			l.fault("unit %s: %w", unit.Name, err)
		} else if debug != nil && len(debug.Types) > 0 {
			units = append(units, l.describeUnit(index, debug))
		}
	}
	if len(units) == 0 {
		return
	}
	var symbols [dwarf.SectionCount]ref
	for i, name := range dwarf.SectionNames {
		symbols[i] = l.add(obj.Symbol{Name: name, Kind: ir.ReadOnly, Align: 1})
	}
	for i, section := range dwarf.Write(l.Arch, units, symbols) {
		s := l.nodes[symbols[i]].Symbol
		s.Data, s.Size, s.Relocs = section.Data, int64(len(section.Data)), section.Relocs
		l.place(symbols[i], debugArea+area(i))
	}
}

func (l *layout) describeUnit(index int, debug *obj.Debug) dwarf.Unit {
	described, unit := dwarf.Unit{Types: debug.Types}, l.units[index]
	for id := range ref(len(unit.Symbols)) {
		r, variables := l.bases[index]+id, debug.Variables[id]
		switch n := &l.nodes[r]; {
		case !n.live || !n.IsDefined():
		case n.Kind == ir.Code:
			if name, rows := l.sourceOf(n); len(rows) > 0 {
				isMain := l.product == executable && index == len(l.units)-1 && id == unit.Init
				described.Routines = append(described.Routines,
					dwarf.Routine{Name: name, Symbol: r, Size: n.Size, Rows: rows, Variables: variables, IsMain: isMain})
			}
		case len(variables) == 0:
		case n.Kind == ir.ThreadLocal:
			described.Globals = append(described.Globals, dwarf.Global{Variable: variables[0], ThreadOffset: int64(n.offset)})
		default:
			described.Globals = append(described.Globals, dwarf.Global{Variable: variables[0], Symbol: r})
		}
	}
	return described
}

// sourceOf returns a routine's name and lines. Inlined code belongs to the line of its call.
func (l *layout) sourceOf(n *node) (name string, rows []dwarf.Row) {
	inBody := false
	for offset, frames := range n.Notes().Positions() {
		if len(frames) == 0 || int64(offset) >= n.Size {
			continue
		}
		position := frames[len(frames)-1]
		anchor, _ := l.anchors.resolve(n.unit, position.Anchor)
		if !filepath.IsAbs(anchor.File) {
			continue
		}
		if len(rows) == 0 {
			name, rows = anchor.Name, []dwarf.Row{{File: anchor.File, Line: anchor.Line}}
		}
		row, last := dwarf.Row{Offset: offset, File: anchor.File, Line: anchor.Line + position.Line}, rows[len(rows)-1]
		if row.Line > 0 && (row.Line != last.Line || row.File != last.File) {
			row.EndsPrologue, inBody = !inBody, true
			rows = append(rows, row)
		}
	}
	return name, rows
}
