package memory

import "testing"

func TestOnlyASmallHeapGrowsMoreThanUsual(t *testing.T) {
	for live, want := range map[uint64]int{0: 600, 1 << 20: 600, 40 << 20: 300, 80 << 20: 100, 1 << 30: 100} {
		if got := growth(live, live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}

func TestTextEarnsAHeapNoGrowth(t *testing.T) {
	for traced, want := range map[uint64]int{200 << 20: 50, 1 << 20: 25} {
		if got := growth(400<<20, traced); got != want {
			t.Errorf("a heap with %d bytes to trace may grow by %d%%, want %d%%", traced, got, want)
		}
	}
}
