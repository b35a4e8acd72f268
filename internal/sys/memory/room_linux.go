package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

func room() int64 {
	// The runtime has one arena of heap by now, so that much is certain. It takes
	// more in whole arenas, and threads and parsers need some room besides.
	const arena, slack = 64 << 20, 96 << 20
	const step = 32 << 20 // so that runs agree, though their threads differ
	room := int64(math.MaxInt64)
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			room = min(room, max(int64(limit.Cur)-used(resource)-slack, arena)/step*step)
		}
	}
	return room
}

// used is 0 where /proc cannot be read.
func used(resource int) int64 {
	var all, data, other int64
	pages, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(pages), &all, &other, &other, &other, &other, &data)
	if resource == syscall.RLIMIT_DATA {
		return data * int64(os.Getpagesize())
	}
	return all * int64(os.Getpagesize())
}
