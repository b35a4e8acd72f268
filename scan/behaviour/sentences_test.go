package behaviour

import (
	"maps"
	"slices"
	"testing"

	"github.com/vetgate/vetgate/scan/prose"
)

func TestEveryActOfASentenceHasAMeaning(t *testing.T) {
	got, want := slices.Sorted(maps.Keys(sentences)), slices.Compact(slices.Sorted(slices.Values(prose.Acts())))
	if !slices.Equal(got, want) {
		t.Errorf("these have meanings:\n%q\nand these are the acts:\n%q", got, want)
	}
}
