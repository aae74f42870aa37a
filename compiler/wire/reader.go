package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"blaise/compiler/source"
)

// ErrDamaged is the error for bytes that no Writer wrote.
var ErrDamaged = errors.New("the data is damaged")

// maxDepth keeps decoding well inside Go's stack. Only a chain of operators or of `else if` comes near it.
const maxDepth = 1 << 20

// Reader reads a chunk. After a fault it returns zeros, so a caller need only check Err at the end.
// What a caller allocates for the counts that it reads is in proportion to the chunk's size.
type Reader struct {
	shape, positions stream
	origins          []Origin
	current          int
	names            []source.Name
	// items is how many more items of lists there can be.
	items  uint64
	depth  int
	failed bool
}

type stream struct {
	data []byte
	at   int
}

// NewReader reads bytes that hold no nodes, and so have only a shape.
func NewReader(shape []byte) *Reader {
	r := new(Reader)
	r.Reset(Chunk{Shape: shape})
	return r
}

// Reset starts to read a chunk, whose bytes must not change while they are in use.
func (r *Reader) Reset(c Chunk) {
	*r = Reader{
		shape:     stream{data: c.Shape},
		positions: stream{data: c.Positions},
		origins:   append(r.origins[:0], c.Origins...),
		names:     r.names[:0],
		items:     uint64(len(c.Shape) + len(c.Positions)),
	}
}

// Err reports whether the chunk was sound and has been read to its end.
func (r *Reader) Err() error {
	if r.failed || r.shape.at < len(r.shape.data) || r.positions.at < len(r.positions.data) {
		return ErrDamaged
	}
	return nil
}

// Fail marks the chunk as damaged.
func (r *Reader) Fail() {
	r.failed = true
	r.shape, r.positions = stream{}, stream{}
}

func (r *Reader) uvarint(s *stream) uint64 {
	if s.at < len(s.data) && s.data[s.at] < 0x80 {
		s.at++
		return uint64(s.data[s.at-1])
	}
	value, size := binary.Uvarint(s.data[s.at:])
	if size <= 0 {
		r.Fail()
		return 0
	}
	s.at += size
	return value
}

// Uint reads an integer.
func (r *Reader) Uint() uint64 { return r.uvarint(&r.shape) }

// Count reads the length of a list.
func (r *Reader) Count() int {
	count := r.Uint()
	if count > r.items {
		r.Fail()
		return 0
	}
	r.items -= count
	return int(count)
}

// Tag reads a tag that must be less than limit.
func (r *Reader) Tag(limit int) uint8 {
	s := &r.shape
	if s.at == len(s.data) || int(s.data[s.at]) >= limit {
		r.Fail()
		return 0
	}
	s.at++
	return s.data[s.at-1]
}

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Tag(2) == 1 }

// Float reads a number.
func (r *Reader) Float() float64 { return math.Float64frombits(r.Uint()) }

// Bytes reads a part of the chunk without copying it.
func (r *Reader) Bytes() []byte {
	size := r.Uint()
	s := &r.shape
	if size > uint64(len(s.data)-s.at) {
		r.Fail()
		return nil
	}
	start := s.at
	s.at += int(size)
	return s.data[start:s.at:s.at]
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Name reads a name.
func (r *Reader) Name() source.Name {
	number := r.Uint()
	if number > uint64(len(r.names)) {
		r.Fail()
		return source.Name{}
	}
	if number > 0 {
		return r.names[number-1]
	}
	name := source.Intern(r.Text())
	r.names = append(r.names, name)
	return name
}

// Enter starts a node and reads its span.
func (r *Reader) Enter() source.Span {
	if r.depth++; r.depth > maxDepth {
		r.Fail()
	}
	return source.Span{Start: r.pos(), End: r.pos()}
}

// Leave ends a node.
func (r *Reader) Leave() { r.depth-- }

func (r *Reader) pos() source.Pos {
	column := r.uvarint(&r.positions)
	if column&1 != 0 {
		r.current = int(r.uvarint(&r.positions))
	}
	if uint(r.current) >= uint(len(r.origins)) {
		r.Fail()
		return 0
	}
	origin := &r.origins[r.current]
	step := r.uvarint(&r.positions)
	origin.Line += int(step>>1) ^ -int(step&1)
	if origin.Line < 0 || origin.Line > math.MaxInt32 || column > math.MaxUint32 {
		r.Fail()
		return 0
	}
	return source.MakePos(origin.File, origin.Line, int(column>>1))
}
