package memory

import "testing"

func TestOnlyASmallHeapGrowsMoreThanUsual(t *testing.T) {
	for live, want := range map[uint64]int{0: 600, 1 << 20: 600, 40 << 20: 300, 80 << 20: 100, 1 << 30: 100} {
		if got := growth(live); got != want {
			t.Errorf("a heap of %d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
