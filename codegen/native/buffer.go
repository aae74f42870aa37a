package native

import (
	"bytes"
	"slices"

	"blaise/codegen/mach"
	"blaise/codegen/obj"
	"blaise/compiler/ir"
)

// Label is a place in a routine.
type Label int32

// NoLabel is the label of nothing.
const NoLabel Label = -1

// Branch is an instruction with a short form and a long one, chosen once all the code is known.
type Branch struct {
	To Label
	// Code is the target's own description of the instruction.
	Code uint32
	// Reach is how far the short form goes, forwards or backwards from its end: at least -Reach and
	// less than Reach.
	Reach       int32
	Short, Long uint8
}

// BranchEncoder writes what depends on final addresses.
type BranchEncoder interface {
	// EncodeBranch fills code, which has the length of one of the branch's forms. The distance is from its start.
	EncodeBranch(code []byte, branch Branch, distance int32)
	// EncodeReference patches the bytes at the head of code. Kind is the one given to Buffer.Refer.
	EncodeReference(code []byte, kind uint8, distance int32)
	// Pad fills code with instructions that do nothing.
	Pad(code []byte)
}

// Buffer collects a routine's bytes. Branches and padding are left out of Bytes until their sizes are known.
type Buffer struct {
	Bytes []byte
	// Listing is set when text is wanted instead. A target must then write its instructions and
	// branches there; the other methods serve both ways.
	Listing *Listing
	// MaxLoopPadding is set by the target, to the most bytes that are worth running to align a loop.
	MaxLoopPadding int32

	gaps       []gap
	labels     []mark
	references []reference
	relocs     []obj.Reloc
	lines      []obj.Line
	frame      []obj.FrameStep
	// relocGaps, lineGaps and frameGaps count the gaps before each element of their lists.
	relocGaps, lineGaps, frameGaps []int32
	// labelRelocs indexes the relocs whose addend is still a Label.
	labelRelocs []int32
	// before sums the sizes of the gaps before each one.
	before []int32
	align  int32
	// loop is the gap before the loop in hand.
	loop int
}

// gap is a branch or, if it goes to NoLabel, padding: to a multiple of Reach, or if that is 0 for a loop.
type gap struct {
	Branch
	offset, size int32
	loopEnd      mark
}

// mark is a position: an offset in Bytes, and the number of gaps before it.
type mark struct {
	offset, gaps int32
	isSet        bool
}

type reference struct {
	at       mark
	to, from Label
	kind     uint8
}

func (b *Buffer) reset(labels int) {
	b.Bytes, b.gaps, b.references, b.align = b.Bytes[:0], b.gaps[:0], b.references[:0], 0
	b.relocs, b.lines, b.frame = b.relocs[:0], b.lines[:0], b.frame[:0]
	b.relocGaps, b.lineGaps, b.frameGaps = b.relocGaps[:0], b.lineGaps[:0], b.frameGaps[:0]
	b.labels, b.labelRelocs = mach.Zeroed(b.labels, labels), b.labelRelocs[:0]
}

func (b *Buffer) here() mark { return mark{int32(len(b.Bytes)), int32(len(b.gaps)), true} }

// NewLabel returns a label that is not bound yet.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, mark{})
	return Label(len(b.labels) - 1)
}

// Bind puts a label here.
func (b *Buffer) Bind(label Label) {
	if b.labels[label] = b.here(); b.Listing != nil {
		b.Listing.define(b.Listing.Label(label))
	}
}

// IsBound reports whether a label is behind us.
func (b *Buffer) IsBound(label Label) bool { return b.labels[label].isSet }

// Branch adds a branch.
func (b *Buffer) Branch(branch Branch) {
	b.gaps = append(b.gaps, gap{Branch: branch, offset: int32(len(b.Bytes)), size: int32(branch.Short)})
}

// MaxAlign is the most that code may be aligned to.
const MaxAlign = 64

// Align pads to a multiple of a power of two.
func (b *Buffer) Align(multiple int32) {
	if b.Listing != nil {
		b.Listing.directive(b.Listing.Syntax.Align, multiple)
	}
	b.align = max(b.align, multiple)
	b.gaps = append(b.gaps, gap{Branch: Branch{To: NoLabel, Reach: multiple}, offset: int32(len(b.Bytes)), size: multiple - 1})
}

// A processor fetches a line of code at a time, so each line that a loop spans can cost a cycle on
// every turn. Padding to save one is run whenever the loop is entered, so it is bounded.
const (
	fetchLine = 64
	// maxPaddedLoop is the size beyond which one more line does not matter.
	maxPaddedLoop = 4 * fetchLine
)

func (b *Buffer) beginLoop() {
	if b.Listing != nil {
		b.Align(routineAlign)
	}
	b.loop = len(b.gaps)
	b.gaps = append(b.gaps, gap{Branch: Branch{To: NoLabel}, offset: int32(len(b.Bytes))})
}

func (b *Buffer) endLoop() {
	if g := &b.gaps[b.loop]; int32(len(b.Bytes))-g.offset < maxPaddedLoop {
		b.align = fetchLine
		g.loopEnd, g.size = b.here(), min(b.MaxLoopPadding, int32(len(b.Bytes))-g.offset+6*int32(len(b.gaps)-b.loop))
	}
}

// padding returns the size of a gap that is no branch, once those before it and all branches have theirs.
func (b *Buffer) padding(index int) int32 {
	g := &b.gaps[index]
	at := g.offset + b.before[index]
	if g.Reach != 0 {
		return -at & (g.Reach - 1)
	}
	length, room := g.loopEnd.offset-g.offset, -at&(fetchLine-1)
	for i := index + 1; i < int(g.loopEnd.gaps); i++ {
		length += b.gaps[i].size
	}
	if room <= g.size && room <= (length-1)%fetchLine && (length <= fetchLine || room < fetchLine/2) {
		return room
	}
	return 0
}

// Refer has the next bytes patched with the distance to a label: from another, or if that is
// NoLabel from themselves.
func (b *Buffer) Refer(kind uint8, to, from Label) {
	b.references = append(b.references, reference{b.here(), to, from, kind})
}

// Reloc has the linker patch the next bytes.
func (b *Buffer) Reloc(kind obj.RelocKind, target ir.SymID, addend int64) {
	b.relocs = append(b.relocs, obj.Reloc{Offset: uint32(len(b.Bytes)), Kind: kind, Target: target, Addend: addend})
	b.relocGaps = append(b.relocGaps, int32(len(b.gaps)))
}

// RelocToLabel is Reloc for a kind with no target, whose addend is the distance to a label.
func (b *Buffer) RelocToLabel(kind obj.RelocKind, to Label) {
	b.labelRelocs = append(b.labelRelocs, int32(len(b.relocs)))
	b.Reloc(kind, 0, int64(to))
}

// Retract takes back the last instruction, which has a size. Nothing else may have been written since.
func (b *Buffer) Retract(size int) {
	if b.Bytes = b.Bytes[:len(b.Bytes)-size]; b.Listing != nil {
		text := &b.Listing.text
		text.Truncate(bytes.LastIndexByte(text.Bytes()[:text.Len()-1], '\n') + 1)
	}
}

// Line says that what follows comes from a site, unless that is 0.
func (b *Buffer) Line(site ir.SiteID) {
	if site != 0 && (len(b.lines) == 0 || b.lines[len(b.lines)-1].Site != site) {
		b.lines = append(b.lines, obj.Line{Offset: uint32(len(b.Bytes)), Site: site})
		b.lineGaps = append(b.lineGaps, int32(len(b.gaps)))
		if b.Listing != nil {
			b.Listing.line(site)
		}
	}
}

// FrameStep says that the frame changes here. It sets the step's offset.
func (b *Buffer) FrameStep(step obj.FrameStep) {
	if step.Offset = uint32(len(b.Bytes)); b.Listing != nil {
		b.Listing.frameStep(step)
	}
	b.frame, b.frameGaps = append(b.frame, step), append(b.frameGaps, int32(len(b.gaps)))
}

func (b *Buffer) address(m mark) int32 { return m.offset + b.before[m.gaps] }

// relaxRounds bounds the rounds of lengthening. Nearly every routine settles in two.
const relaxRounds = 6

// relax lengthens the branches that may not reach, taking all padding at its largest.
func (b *Buffer) relax() {
	b.before = mach.Zeroed(b.before, len(b.gaps)+1)
	for round, changed := 1, true; changed; round++ {
		changed = false
		for i := range b.gaps {
			b.before[i+1] = b.before[i] + b.gaps[i].size
			if g := &b.gaps[i]; round == relaxRounds && g.To != NoLabel {
				// Judging by every branch's long form ends the chain of one lengthening another.
				b.before[i+1] = b.before[i] + int32(g.Long)
			}
		}
		for i := range b.gaps {
			g := &b.gaps[i]
			if g.To == NoLabel || g.size == int32(g.Long) {
				continue
			}
			if distance := b.address(b.labels[g.To]) - (g.offset + b.before[i+1]); distance < -g.Reach || distance >= g.Reach {
				g.size, changed = int32(g.Long), round < relaxRounds
			}
		}
	}
	for i := range b.gaps {
		g := &b.gaps[i]
		if g.To == NoLabel {
			g.size = b.padding(i)
		}
		b.before[i+1] = b.before[i] + g.size
	}
}

// longBranches says of each branch whether it takes its long form. It returns nil if none does.
func (b *Buffer) longBranches() (isLong []bool) {
	b.relax()
	for i := range b.gaps {
		if g := &b.gaps[i]; g.To != NoLabel {
			isLong = append(isLong, g.size > int32(g.Short))
		}
	}
	if !slices.Contains(isLong, true) {
		return nil
	}
	return isLong
}

func (b *Buffer) finish(encoder BranchEncoder) *obj.Code {
	b.relax()
	code := &obj.Code{
		Bytes:  make([]byte, b.address(b.here())),
		Relocs: slices.Clone(b.relocs), Lines: slices.Clone(b.lines), Frame: slices.Clone(b.frame),
	}
	if b.align > mach.StackAlign {
		code.Align = b.align
	}
	var copied int32
	for i := range b.gaps {
		g := &b.gaps[i]
		copy(code.Bytes[copied+b.before[i]:], b.Bytes[copied:g.offset])
		copied = g.offset
		if at := g.offset + b.before[i]; g.To == NoLabel {
			encoder.Pad(code.Bytes[at : at+g.size])
		} else {
			encoder.EncodeBranch(code.Bytes[at:at+g.size], g.Branch, b.address(b.labels[g.To])-at)
		}
	}
	copy(code.Bytes[copied+b.before[len(b.gaps)]:], b.Bytes[copied:])
	for _, r := range b.references {
		from := r.at
		if r.from != NoLabel {
			from = b.labels[r.from]
		}
		encoder.EncodeReference(code.Bytes[b.address(r.at):], r.kind, b.address(b.labels[r.to])-b.address(from))
	}
	for i, gaps := range b.relocGaps {
		code.Relocs[i].Offset += uint32(b.before[gaps])
	}
	for _, i := range b.labelRelocs {
		reloc := &code.Relocs[i]
		reloc.Addend = int64(b.address(b.labels[reloc.Addend])) - int64(reloc.Offset)
	}
	for i, gaps := range b.lineGaps {
		code.Lines[i].Offset += uint32(b.before[gaps])
	}
	for i, gaps := range b.frameGaps {
		code.Frame[i].Offset += uint32(b.before[gaps])
	}
	return code
}
