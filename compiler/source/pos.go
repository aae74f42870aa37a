package source

import "fmt"

// Pos is a file, a 1-based line and a 1-based byte column, packed so that < orders the positions
// in one file. Zero is no position.
type Pos uint64

const (
	fieldBits = 24
	fieldMax  = 1<<fieldBits - 1
)

// MakePos packs a position. A line or column past 16,777,215 stays at that number.
func MakePos(file FileID, line, column int) Pos {
	return Pos(file)<<(2*fieldBits) | Pos(min(uint(line), fieldMax))<<fieldBits | Pos(min(uint(column), fieldMax))
}

// File returns the position's file.
func (p Pos) File() FileID { return FileID(p >> (2 * fieldBits)) }

// Line returns the position's line.
func (p Pos) Line() int { return int(p >> fieldBits & fieldMax) }

// Column returns the position's column, in bytes.
func (p Pos) Column() int { return int(p & fieldMax) }

// String returns FILE:LINE:COLUMN.
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File().Path(), p.Line(), p.Column()) }

// Span is the text from Start up to, but not including, End.
type Span struct{ Start, End Pos }

// Contains reports whether p is in the span or just after it, as a cursor at the end of a word is.
func (s Span) Contains(p Pos) bool { return s.Start <= p && p <= s.End }

// IsZero reports whether s is no span.
func (s Span) IsZero() bool { return s.Start == 0 }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }
