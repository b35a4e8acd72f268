package scan

import (
	"fmt"
	"sync/atomic"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
)

// mostFacts bounds the memory that a target's facts take, at some 250 bytes
// each. Every file may be within its own limits, and there may be many of them.
func mostFacts() int {
	const usual, roomForOne = 500_000, 2 << 10
	return int(min(usual, fact.Memory/roomForOne))
}

// A yield is what reading something gives.
type yield interface{ Count() int }

// readWithinBudget reads items side by side, and returns what they give, up to
// the one that takes the target past mostFacts. The rest are a gap.
func readWithinBudget[T any, R yield](c *collector, items []T, read func(T) R) []R {
	var total atomic.Int64
	total.Store(int64(c.yielded))
	outcomes := parallel.Map(items, func(item T) *R {
		if total.Load() > int64(mostFacts()) {
			return nil
		}
		result := read(item)
		total.Add(int64(result.Count()))
		return &result
	})
	// Where the cores stopped depends on their speed, so count again in order.
	results := make([]R, 0, len(items))
	for i, outcome := range outcomes {
		if c.yielded > mostFacts() {
			c.Gaps = append(c.Gaps, fact.Gap{Kind: fact.NotRead, At: fact.WholeTarget, Reason: fmt.Sprintf("it holds over %d commands, passages and other things to judge", mostFacts())})
			break
		}
		if outcome == nil {
			outcome = new(read(items[i]))
		}
		results, c.yielded = append(results, *outcome), c.yielded+(*outcome).Count()
	}
	return results
}
