package native

import (
	"encoding/binary"

	"blaise/compiler/ir"
)

// Distance32 is the kind of reference in a jump table. It adds the distance to 32 bits.
const Distance32 = 0

// JumpTable adds a table with an entry for each value of a Switch, from low to its highest case.
func (p *Pool) JumpTable(out *Buffer, table ir.SwitchTable, low int64, succs []Label) (label Label, count int64) {
	// A repeated dispatch has the very same successors.
	if t, ok := p.tableOf[&succs[0]]; ok {
		return t.label, int64(t.end - t.first)
	} else if p.tableOf == nil {
		p.tableOf = map[*Label]jumpTable{}
	}
	entries, first, label := p.entries, len(p.entries), out.NewLabel()
	for _, c := range table {
		for int64(len(entries)-first) < c.Low-low {
			entries = append(entries, succs[0])
		}
		for range c.High - c.Low + 1 {
			entries = append(entries, succs[c.Succ])
		}
	}
	p.entries, p.tables = entries, append(p.tables, jumpTable{label, first, len(entries)})
	p.tableOf[&succs[0]] = p.tables[len(p.tables)-1]
	return label, int64(len(entries) - first)
}

type jumpTable struct {
	label      Label
	first, end int
}

func (b *Buffer) table(label Label, entries []Label) {
	b.Align(4)
	b.Bind(label)
	for _, entry := range entries {
		if l := b.Listing; l != nil {
			l.directive(l.Syntax.Long, l.Label(entry)+" - "+l.Label(label))
		}
		b.Refer(Distance32, entry, label)
		b.Bytes = append(b.Bytes, 0, 0, 0, 0)
	}
}

// Data writes bytes that are not instructions.
func (b *Buffer) Data(data []byte) {
	if b.Bytes = append(b.Bytes, data...); b.Listing != nil {
		b.Listing.bytes(data)
	}
}

// Pool collects the constants and jump tables that a routine reads from memory.
type Pool struct {
	labels    map[constant]Label
	constants []constant
	tables    []jumpTable
	tableOf   map[*Label]jumpTable
	entries   []Label
}

// constant is 64 bits, repeated if it is a vector.
type constant struct {
	bits     int64
	isVector bool
}

// Reset empties the pool.
func (p *Pool) Reset() {
	for _, c := range p.constants {
		delete(p.labels, c)
	}
	clear(p.tableOf)
	p.constants, p.tables, p.entries = p.constants[:0], p.tables[:0], p.entries[:0]
}

// Label returns the label of a constant. A vector has the bits in both halves.
func (p *Pool) Label(out *Buffer, bits int64, isVector bool) Label {
	c := constant{bits, isVector}
	label, ok := p.labels[c]
	if !ok {
		if p.labels == nil {
			p.labels = map[constant]Label{}
		}
		label = out.NewLabel()
		p.labels[c], p.constants = label, append(p.constants, c)
	}
	return label
}

// Write writes the constants, each aligned to its size, and then the tables.
func (p *Pool) Write(out *Buffer) {
	var data [16]byte
	for _, size := range [...]int32{16, 8} {
		aligned := false
		for _, c := range p.constants {
			if c.isVector != (size == 16) {
				continue
			}
			if !aligned {
				out.Align(size)
				aligned = true
			}
			out.Bind(p.labels[c])
			binary.LittleEndian.PutUint64(data[:], uint64(c.bits))
			copy(data[8:], data[:8])
			out.Data(data[:size])
		}
	}
	for _, table := range p.tables {
		out.table(table.label, p.entries[table.first:table.end])
	}
}
