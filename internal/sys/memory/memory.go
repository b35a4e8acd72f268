// Package memory keeps the process within the memory that it may use. Go cannot
// recover from running out, so the limits have to be known beforehand.
package memory

import (
	"os"
	"runtime/debug"
	"sync"
)

// Room is how much the heap can grow under the process's resource limits, such
// as "ulimit -v" sets. With none, it is more than any machine has.
var Room = sync.OnceValue(room)

// Confine has the collector work harder before garbage takes the process past
// 1 GB, or past its limits. GOMEMLIMIT overrides it.
func Confine() {
	const usual = 700 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(min(usual, Room()/3*2))
	}
}
