package regalloc

import "blaise/codegen/mach"

// occupancy records which piece has each register at each position, 64 positions to a word.
type occupancy struct {
	rows    []row
	tenants []tenant
}

type row struct {
	busy [mach.RegCount]uint64
	// lastTenant starts a chain, and counts from 1. Busy positions with no tenant are reserved.
	lastTenant [mach.RegCount]int32
}

type tenant struct {
	positions uint64
	piece     int32
	previous  int32
}

// chunk is the part of a piece that lies in one word.
type chunk struct {
	positions uint64
	row       int32
}

func (o *occupancy) reset(positions int) {
	o.rows, o.tenants = mach.Zeroed(o.rows, positions/64+1), o.tenants[:0]
}

func (o *occupancy) reserve(r mach.Reg, at int32) { o.rows[at>>6].busy[r] |= 1 << (at & 63) }

func (o *occupancy) isBusy(r mach.Reg, at int32) bool { return o.rows[at>>6].busy[r]>>(at&63)&1 != 0 }

// tenantAt returns the piece that has r at a position, where r must be busy and not reserved.
func (o *occupancy) tenantAt(r mach.Reg, at int32) int32 {
	t := &o.tenants[o.rows[at>>6].lastTenant[r]-1]
	for t.positions>>(at&63)&1 == 0 {
		t = &o.tenants[t.previous-1]
	}
	return t.piece
}

func (o *occupancy) isFree(r mach.Reg, chunks []chunk) bool {
	for _, c := range chunks {
		if o.rows[c.row].busy[r%mach.RegCount]&c.positions != 0 {
			return false
		}
	}
	return true
}

func (o *occupancy) occupy(r mach.Reg, chunks []chunk, piece int32) {
	for _, c := range chunks {
		row := &o.rows[c.row]
		row.busy[r] |= c.positions
		o.tenants = append(o.tenants, tenant{c.positions, piece, row.lastTenant[r]})
		row.lastTenant[r] = int32(len(o.tenants))
	}
}

func (o *occupancy) vacate(r mach.Reg, chunks []chunk, piece int32) {
	for _, c := range chunks {
		row := &o.rows[c.row]
		row.busy[r] &^= c.positions
		link := &row.lastTenant[r]
		for o.tenants[*link-1].piece != piece {
			link = &o.tenants[*link-1].previous
		}
		*link = o.tenants[*link-1].previous
	}
}

// appendChunks adds r, which lies after everything in chunks.
func appendChunks(chunks []chunk, r liveRange) []chunk {
	for from := r.from; from < r.to; from = from | 63 + 1 {
		positions := ^uint64(0) << (from & 63)
		if r.to>>6 == from>>6 {
			positions &= 1<<(r.to&63) - 1
		}
		if last := len(chunks) - 1; last >= 0 && chunks[last].row == from>>6 {
			chunks[last].positions |= positions
		} else {
			chunks = append(chunks, chunk{positions, from >> 6})
		}
	}
	return chunks
}
