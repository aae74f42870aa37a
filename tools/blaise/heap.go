package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// Go first collects at 4 MB for each 100 percent, so a small build ends before any collection. A
// heap that grew faster afterwards would only trade collections for page faults.
const (
	firstGrowthPercent = 1600
	laterGrowthPercent = 200
)

// tuneHeap suits the collector to a short-lived process, unless GOGC is set.
func tuneHeap() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstGrowthPercent)
		// The first collection finds this garbage.
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, laterGrowthPercent)
	}
}
