package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneGoCollector spares short runs any collection of Go's own heap, which holds
// only the VM's scratch data. GOGC overrides it.
func tuneGoCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	// Go first collects at 4 MB for each 100 percent. After that, the usual
	// pace keeps the heap within twice what is live.
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
