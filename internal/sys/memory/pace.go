package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace lets the heap grow sevenfold between collections, up to 160 MiB, and from
// there by as much as a collection has to trace, which a target's text is no part of. Left alone, the collector starts at 4 MiB and takes a
// sixth of a scan's time. GOGC overrides it.
func Pace() {
	if os.Getenv("GOGC") == "" {
		pace(0, 0)
	}
}

// pace sets the collector for a live heap of the given size, and again after each collection.
func pace(live, traced uint64) {
	debug.SetGCPercent(growth(live, traced))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64(), sample[1].Value.Uint64())
	}, struct{}{})
}

// growth is the percentage by which a heap may grow.
func growth(live, traced uint64) int {
	const ceiling, most, least = 160 << 20, 600, 25
	live = max(live, 1<<20)
	return min(max(int(ceiling*100/live)-100, int(min(traced, live)*100/live), least), most)
}
