package main

import (
	"fmt"
	"os"
	"time"

	"blaise/compiler/build"
	"blaise/compiler/diag"
)

// A build that ends sooner than this shows no progress.
const quietTime = time.Second

const eraseLine = "\r\x1b[K"

// progress lists the units being compiled for -v, and otherwise keeps one line of a terminal current.
type progress struct {
	verbose, terminal, showing bool
	start                      time.Time
}

func newProgress(verbose bool) *progress {
	return &progress{verbose: verbose, terminal: diag.IsTerminal(os.Stderr), start: time.Now()}
}

func (p *progress) show(step build.Progress) {
	switch {
	case p.verbose:
		fmt.Fprintln(os.Stderr, "compile", step.Unit)
	case p.terminal && time.Since(p.start) > quietTime:
		fmt.Fprintf(os.Stderr, "%s[%d/%d] %.60s", eraseLine, step.Number, step.Total, step.Unit)
		p.showing = true
	}
}

func (p *progress) erase() {
	if p.showing {
		fmt.Fprint(os.Stderr, eraseLine)
	}
}
