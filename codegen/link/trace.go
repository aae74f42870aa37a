package link

import (
	"path/filepath"

	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// anchorFinder completes the anchors of code that was inlined or instantiated from another unit.
type anchorFinder struct {
	units []*obj.Unit
	homes map[string]anchorHome
}

type anchorHome struct{ unit, index int32 }

// find returns the place of an anchor in the unit that has its source, or else its own.
func (f *anchorFinder) find(unit int32, id ir.AnchorID) anchorHome {
	if anchor := &f.units[unit].Anchors[id]; anchor.File == "" {
		if f.homes == nil {
			f.index()
		}
		if home, found := f.homes[anchor.Key]; found {
			return home
		}
	}
	return anchorHome{unit, int32(id)}
}

func (f *anchorFinder) index() {
	count := 0
	for _, unit := range f.units {
		count += len(unit.Anchors)
	}
	f.homes = make(map[string]anchorHome, count)
	for u, unit := range f.units {
		for i := range unit.Anchors {
			if unit.Anchors[i].File != "" {
				f.homes[unit.Anchors[i].Key] = anchorHome{int32(u), int32(i)}
			}
		}
	}
}

// resolve returns an anchor with its file and line, and whether it is part of the runtime.
func (f *anchorFinder) resolve(unit int32, id ir.AnchorID) (anchor ir.Anchor, inRuntime bool) {
	home := f.find(unit, id)
	anchor = f.units[home.unit].Anchors[home.index]
	// An instance of a generic keeps its own name.
	if name := f.units[unit].Anchors[id].Name; name != "" {
		anchor.Name = name
	}
	return anchor, f.units[home.unit].IsRuntime
}

const traceRecordSize = 16

// traceWriter builds the table that turns return addresses into lines. docs/runtime.md gives its layout.
type traceWriter struct {
	anchors *anchorFinder
	table   []byte
	// written has the offset of each unit's anchors in the table, or 0.
	written [][]uint32
	files   map[string]uint32
}

// addTrace needs the routines placed, and in the order of their addresses.
func (l *layout) addTrace() trace {
	w := traceWriter{anchors: &l.anchors, written: make([][]uint32, len(l.units)), files: map[string]uint32{}}
	const typicalAnchorSize = 48
	size := 0
	for _, r := range l.routines {
		notes := l.nodes[r].Notes()
		size += traceRecordSize + len(notes.Anchors) + len(notes.Lines) + typicalAnchorSize
	}
	w.table = make([]byte, traceRecordSize*len(l.routines), size)

	var offsets []byte
	for i, r := range l.routines {
		n := &l.nodes[r]
		notes := n.Notes()
		offsets = offsets[:0]
		for index := range notes.AnchorCount() {
			offsets = le.AppendUint32(offsets, w.anchor(n.unit, notes.Anchor(index)))
		}
		anchors := w.appendAligned(offsets)
		lines := uint32(len(w.table))
		if w.table = append(w.table, notes.Lines...); len(notes.Lines) == 0 {
			w.table = append(w.table, 0)
		}
		putRecord(w.table[i*traceRecordSize:], uint32(n.offset), uint32(n.Size), anchors, lines)
	}
	table := l.add(obj.Symbol{Name: "blaise.trace", Kind: ir.ReadOnly, Align: 4, Data: w.table})
	return trace{text: l.routines[0], table: table, routineCount: len(l.routines)}
}

func putRecord(b []byte, fields ...uint32) {
	for i, field := range fields {
		le.PutUint32(b[4*i:], field)
	}
}

func (w *traceWriter) anchor(unit int32, id ir.AnchorID) uint32 {
	if w.written[unit] == nil {
		w.written[unit] = make([]uint32, len(w.anchors.units[unit].Anchors))
	}
	if w.written[unit][id] == 0 {
		anchor, inRuntime := w.anchors.resolve(unit, id)
		var hidden uint32
		if inRuntime {
			hidden = 1
		}
		var record [traceRecordSize]byte
		putRecord(record[:], w.appendText(anchor.Name), w.file(anchor.File), uint32(anchor.Line), hidden)
		w.written[unit][id] = w.appendAligned(record[:])
	}
	return w.written[unit][id]
}

func (w *traceWriter) file(path string) uint32 {
	if w.files[path] == 0 {
		_, name := filepath.Split(path)
		w.files[path] = w.appendText(name)
	}
	return w.files[path]
}

func (w *traceWriter) appendText(text string) uint32 {
	offset := len(w.table)
	w.table = append(append(w.table, text...), 0)
	return uint32(offset)
}

func (w *traceWriter) appendAligned(data []byte) uint32 {
	w.table = padTo(w.table, 4)
	offset := len(w.table)
	w.table = append(w.table, data...)
	return uint32(offset)
}

func padTo(b []byte, align int) []byte { return append(b, make([]byte, -len(b)&(align-1))...) }
