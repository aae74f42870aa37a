// Package wire has the primitives that stored trees are made of. It knows no node.
//
// A tree is written as a Chunk, whose three parts change for different reasons: its shape, its
// positions relative to its start, and where it starts. Each chunk has its own pool of names, so
// the same declaration gives the same bytes wherever it stands, and those bytes can be hashed.
package wire

import (
	"encoding/binary"
	"math"
	"slices"

	"blaise/compiler/source"
)

// Chunk is one stored tree.
type Chunk struct {
	// Shape has everything but the positions.
	Shape []byte
	// Positions has columns, and lines as steps from the last position in the same file.
	Positions []byte
	// Origins has the first position in each file that the tree lies in. Only included files make it
	// longer than one.
	Origins []Origin
}

// Origin is where a chunk's lines in one file are counted from.
type Origin struct {
	File source.FileID
	Line int
}

// Writer builds chunks, one after another. The zero Writer is ready to use.
type Writer struct {
	chunk Chunk
	// lines has the last line written for each origin, and current is the origin last used.
	lines   []int
	current int
	// names numbers the pooled names of all chunks; those from firstName on are in this chunk's pool.
	names               map[source.Name]int
	firstName, nextName int
}

// Finish returns what has been written since it was last called. The chunk is valid until the next write.
func (w *Writer) Finish() Chunk {
	done := w.chunk
	w.chunk = Chunk{done.Shape[:0], done.Positions[:0], done.Origins[:0]}
	w.lines, w.current, w.firstName = w.lines[:0], 0, w.nextName
	return done
}

// Uint writes an integer in as few bytes as it needs.
func (w *Writer) Uint(value uint64) { w.chunk.Shape = binary.AppendUvarint(w.chunk.Shape, value) }

// Count writes the length of a list, each of whose items takes at least a byte.
func (w *Writer) Count(count int) { w.Uint(uint64(count)) }

// Tag writes one of a few alternatives.
func (w *Writer) Tag(tag uint8) { w.chunk.Shape = append(w.chunk.Shape, tag) }

// Bool writes a flag.
func (w *Writer) Bool(value bool) {
	if value {
		w.Tag(1)
	} else {
		w.Tag(0)
	}
}

// Float writes every bit of a number.
func (w *Writer) Float(value float64) { w.Uint(math.Float64bits(value)) }

// Text writes a string.
func (w *Writer) Text(value string) {
	w.Count(len(value))
	w.chunk.Shape = append(w.chunk.Shape, value...)
}

// Bytes writes what Reader.Bytes reads without a copy.
func (w *Writer) Bytes(value []byte) {
	w.Count(len(value))
	w.chunk.Shape = append(w.chunk.Shape, value...)
}

// Name writes a name's text the first time, and after that its place in the pool.
func (w *Writer) Name(name source.Name) {
	if number, ok := w.names[name]; ok && number >= w.firstName {
		w.Uint(uint64(number - w.firstName + 1))
		return
	}
	if w.names == nil {
		w.names = map[source.Name]int{}
	}
	w.names[name] = w.nextName
	w.nextName++
	w.Uint(0)
	w.Text(name.String())
}

// Span starts a node.
func (w *Writer) Span(span source.Span) {
	w.pos(span.Start)
	w.pos(span.End)
}

// pos writes the column and whether the file changes, then the new origin if so, then the step in lines.
func (w *Writer) pos(pos source.Pos) {
	c := &w.chunk
	column := uint64(pos.Column()) << 1
	if len(c.Origins) > 0 && c.Origins[w.current].File == pos.File() {
		c.Positions = binary.AppendUvarint(c.Positions, column)
	} else {
		w.current = slices.IndexFunc(c.Origins, func(o Origin) bool { return o.File == pos.File() })
		if w.current < 0 {
			w.current = len(c.Origins)
			c.Origins = append(c.Origins, Origin{pos.File(), pos.Line()})
			w.lines = append(w.lines, pos.Line())
		}
		c.Positions = binary.AppendUvarint(c.Positions, column|1)
		c.Positions = binary.AppendUvarint(c.Positions, uint64(w.current))
	}
	c.Positions = binary.AppendVarint(c.Positions, int64(pos.Line()-w.lines[w.current]))
	w.lines[w.current] = pos.Line()
}
