package obj

import (
	"encoding/binary"
	"iter"

	"blaise/compiler/ir"
)

// Notes is what an object records about a routine beside its code. Each part is already in the
// form that an executable holds, so linking only copies it.
type Notes struct {
	// Anchors holds, as 32-bit numbers, the indexes into Unit.Anchors that Lines refers to.
	Anchors []byte
	// Lines is a count of entries, each a step in the code offset, a count of frames and, innermost
	// first, each frame's index into Anchors and its line relative to that anchor. All are varints.
	Lines []byte
	// Frame is DWARF call frame instructions.
	Frame []byte
}

// FrameDataAlign is the factor of the saved registers' offsets in Notes.Frame.
const FrameDataAlign = -8

// Notes returns the notes of a routine.
func (s *Symbol) Notes() Notes {
	r := reader{data: s.notes}
	return Notes{r.bytes(), r.bytes(), r.bytes()}
}

// AnchorCount returns the number of anchors that the routine's lines refer to.
func (n Notes) AnchorCount() int { return len(n.Anchors) / 4 }

// Anchor returns one of them.
func (n Notes) Anchor(index int) ir.AnchorID { return ir.AnchorID(le.Uint32(n.Anchors[4*index:])) }

// Position is a line, relative to an anchor's.
type Position struct {
	Anchor ir.AnchorID
	Line   int32
}

// Positions yields each offset at which the source position changes, with the inlined calls that
// are under way there, innermost first. The slice is reused.
func (n Notes) Positions() iter.Seq2[uint32, []Position] {
	return func(yield func(uint32, []Position) bool) {
		r := reader{data: n.Lines}
		var offset uint32
		var frames []Position
		for range r.count() {
			offset += uint32(r.uint())
			frames = frames[:0]
			for range r.count() {
				index, line := r.below(n.AnchorCount()), r.int()
				if r.failed {
					return
				}
				frames = append(frames, Position{n.Anchor(index), int32(line)})
			}
			if r.failed || !yield(offset, frames) {
				return
			}
		}
	}
}

// notesEncoder keeps its buffers from one routine to the next.
type notesEncoder struct {
	// numbers holds, for each of the unit's anchors, its index in the current routine plus one.
	numbers                      []uint32
	anchors, entries, chain, out []byte
	previous, scratch            []byte
}

func (e *notesEncoder) encode(code *Code, f *ir.Func) []byte {
	e.anchors, e.entries, e.previous = e.anchors[:0], e.entries[:0], e.previous[:0]
	var count uint64
	var offset uint32
	for i, line := range code.Lines {
		if f == nil || len(e.numbers) == 0 || i+1 < len(code.Lines) && code.Lines[i+1].Offset == line.Offset {
			continue
		}
		e.encodeChain(f.Sites, line.Site)
		if string(e.chain) != string(e.previous) {
			e.entries = append(binary.AppendUvarint(e.entries, uint64(line.Offset-offset)), e.chain...)
			e.chain, e.previous = e.previous, e.chain
			offset = line.Offset
			count++
		}
	}
	for i := 0; i < len(e.anchors); i += 4 {
		e.numbers[le.Uint32(e.anchors[i:])] = 0
	}

	e.out = appendBytes(e.out[:0], e.anchors)
	e.scratch = append(binary.AppendUvarint(e.scratch[:0], count), e.entries...)
	e.out = appendBytes(e.out, e.scratch)
	e.scratch = appendFrame(e.scratch[:0], code.Frame)
	e.out = appendBytes(e.out, e.scratch)
	return e.out
}

func (e *notesEncoder) encodeChain(sites []ir.Site, innermost ir.SiteID) {
	var depth uint64
	for id := innermost; id != 0; id = sites[id].Caller {
		depth++
	}
	e.chain = binary.AppendUvarint(e.chain[:0], depth)
	for id := innermost; id != 0; id = sites[id].Caller {
		site := sites[id]
		if e.numbers[site.Anchor] == 0 {
			e.anchors = le.AppendUint32(e.anchors, uint32(site.Anchor))
			e.numbers[site.Anchor] = uint32(len(e.anchors) / 4)
		}
		e.chain = binary.AppendUvarint(e.chain, uint64(e.numbers[site.Anchor]-1))
		e.chain = binary.AppendVarint(e.chain, int64(site.Line))
	}
}

// The call frame instructions of DWARF 5, section 6.4.2, that frames need.
const (
	cfaAdvance    = 0x40
	cfaAdvance1   = 0x02
	cfaAdvance2   = 0x03
	cfaAdvance4   = 0x04
	cfaSaved      = 0x05
	cfaSavedLow   = 0x80
	cfaRestoreLow = 0xc0
	cfaDefOffset  = 0x0e
	cfaInlineMax  = 0x3f
)

func appendFrame(b []byte, steps []FrameStep) []byte {
	offset, depth := uint32(0), int32(-1)
	for _, step := range steps {
		switch delta := step.Offset - offset; {
		case delta == 0:
		case delta <= cfaInlineMax:
			b = append(b, cfaAdvance|byte(delta))
		case delta < 1<<8:
			b = append(b, cfaAdvance1, byte(delta))
		case delta < 1<<16:
			b = le.AppendUint16(append(b, cfaAdvance2), uint16(delta))
		default:
			b = le.AppendUint32(append(b, cfaAdvance4), delta)
		}
		if step.Depth != depth {
			b = binary.AppendUvarint(append(b, cfaDefOffset), uint64(step.Depth))
		}
		if step.SavedAt != 0 {
			if step.Register <= cfaInlineMax {
				b = append(b, cfaSavedLow|step.Register)
			} else {
				b = binary.AppendUvarint(append(b, cfaSaved), uint64(step.Register))
			}
			b = binary.AppendUvarint(b, uint64(step.SavedAt/FrameDataAlign))
		} else if step.Register != 0 {
			b = append(b, cfaRestoreLow|step.Register)
		}
		offset, depth = step.Offset, step.Depth
	}
	return b
}
