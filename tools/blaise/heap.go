package main

import "os"

// ballastSize lets the heap reach about that size before its first collection. A larger one only
// trades collections for page faults.
const ballastSize = 64 << 20

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte //nolint:unused // Being reachable is its use.

// tuneHeap spares a short-lived process the many collections of a small heap, unless GOGC is set.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastSize)
	}
}
