package build

import (
	"sync"

	"blaise/codegen/native"
)

// encoderPool lets routines share encoders' buffers. A sync.Pool would outlive the build by two
// collections, and keep all of it alive in a process that builds many times.
type encoderPool struct {
	sync.Mutex
	idle []*native.Compiler
}

// take returns nil if none is idle.
func (p *encoderPool) take() (encoder *native.Compiler) {
	p.Lock()
	defer p.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		encoder, p.idle = p.idle[last], p.idle[:last]
	}
	return encoder
}

func (p *encoderPool) put(encoder *native.Compiler) {
	p.Lock()
	defer p.Unlock()
	p.idle = append(p.idle, encoder)
}
