// Package slab allocates many small values of one type in a few large steps.
package slab

// Batches start small, since most arenas hold only a few nodes of each kind, and double up to a
// size that bounds the waste.
const (
	firstBatch   = 4
	largestBatch = 512
)

// Slab hands out zeroed values. The zero Slab is ready to use.
type Slab[T any] struct {
	batch []T
	used  int
}

// New returns a zeroed value, which keeps its whole batch alive.
func (s *Slab[T]) New() *T {
	if s.used == len(s.batch) {
		s.batch, s.used = make([]T, min(2*s.used+firstBatch, largestBatch)), 0
	}
	s.used++
	return &s.batch[s.used-1]
}
