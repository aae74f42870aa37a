package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// ballastSize lets the heap reach about twice that before its first collection.
	ballastSize = 80 << 20
	// hugeHeapSize is how much of the heap is asked to be in huge pages.
	hugeHeapSize = 256 << 20
)

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte //nolint:unused // Being reachable is its use.

// tuneHeap suits Go's heap to a process that allocates quickly and exits soon, unless GOGC is set.
// By default a third of a build's time goes to page faults, and as much to collecting a small heap.
func tuneHeap() {
	if os.Getenv("GOGC") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	// Go has no setting for huge pages, but the advice on a block outlasts it, and what is
	// allocated next takes its place.
	adviseHugePages(make([]byte, hugeHeapSize))
	ballast = make([]byte, ballastSize)
	runtime.GC()
	debug.SetGCPercent(percent)
}
