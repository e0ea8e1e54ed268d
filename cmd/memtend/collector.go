package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is above what reading 10,000 notes takes, nearly all of which stays in use.
	firstCollection = 64 << 20
	// softMemoryLimit trades time for memory only at sizes near 100,000 entries.
	softMemoryLimit = 380 << 20
)

// paceCollector puts off the first garbage collection, so that a short command has none. See BenchmarkCollector.
func paceCollector() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The pointer is garbage at once, so the first collection runs its cleanup.
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetMemoryLimit(softMemoryLimit)
		debug.SetGCPercent(percent)
	}, percent)
}
