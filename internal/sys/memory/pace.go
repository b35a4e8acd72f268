package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace lets the heap grow sevenfold between collections, up to 160 MiB, and from
// there double as usual. Left alone, the collector starts at 4 MiB and takes a
// sixth of a scan's time. GOGC overrides it.
func Pace() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
}

// pace sets the collector for a live heap of the given size, and again after each collection.
func pace(live uint64) {
	debug.SetGCPercent(growth(live))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

// growth is the percentage by which a heap may grow.
func growth(live uint64) int {
	const ceiling, most, usual = 160 << 20, 600, 100
	return min(max(int(ceiling*100/max(live, 1<<20))-100, usual), most)
}
