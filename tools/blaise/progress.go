package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"blaise/compiler/build"
)

// A build that ends sooner than this shows no progress.
const quietTime = time.Second

const eraseLine = "\r\x1b[K"

// progress keeps one line of a terminal current.
type progress struct {
	terminal io.Writer
	timer    *time.Timer

	lock           sync.Mutex
	line           string
	showing, ended bool
}

func newProgress(terminal io.Writer) *progress {
	p := &progress{terminal: terminal, line: "reading"}
	p.timer = time.AfterFunc(quietTime, func() { p.update(func() { p.showing = true }) })
	return p
}

func (p *progress) show(step build.Progress) {
	p.update(func() { p.line = fmt.Sprintf("[%d/%d] %.60s", step.Number, step.Total, step.Unit) })
}

func (p *progress) erase() {
	p.timer.Stop()
	p.update(func() { p.line, p.ended = "", true })
}

func (p *progress) update(change func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.ended {
		return
	}
	if change(); p.showing {
		fmt.Fprint(p.terminal, eraseLine, p.line)
	}
}
