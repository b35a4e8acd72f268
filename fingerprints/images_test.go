package fingerprints

import (
	"testing"
	"time"
)

func TestAPolicysFloorReplacesThatOfItsBranch(t *testing.T) {
	own := map[string][]string{"docker.io/library/php": {"8.3.10"}, "ghcr.io/acme/notes": {"2.1.5"}}
	for _, c := range []struct {
		image, tag, floor string
		isAbove           bool
	}{
		{"php", "8.3.30-cli", "8.3.10-cli", false},
		{"public.ecr.aws/docker/library/php", "8.4.1", "8.4.27", true},
		{"ghcr.io/acme/notes", "v2.1.4", "v2.1.5", true},
		{"ghcr.io/acme/notes", "2.0.0", "", false},
	} {
		if got, _ := FloorOf(c.image, c.tag, own); got.Tag != c.floor || got.IsAbove != c.isAbove {
			t.Errorf("%s:%s has the floor %+v", c.image, c.tag, got)
		}
	}
}

func TestABranchThatIsNotListedIsNotSupported(t *testing.T) {
	today, own := time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC), map[string][]string{"node": {"20.19.5"}, "acme/notes": {"2.1.5"}}
	for _, c := range []struct {
		image, tag        string
		ended, lacksFloor bool
		patched           string
	}{
		{"php", "8.2.35-cli", true, false, "8.3.36-cli"},
		{"docker.io/library/php", "7.4.33", true, true, "8.3.36"},
		{"php", "7", true, false, "8.3.36"},
		{"php", "8", false, false, ""},
		{"php", "8.4.1", false, false, "8.4.27"},
		{"php", "8.9.0", false, true, ""},
		{"python", "3.10.19-slim", true, false, ""},
		{"python", "3.13.1-slim", false, false, ""},
		{"node", "23.11.0", true, false, ""},
		{"node", "20.19.5", false, false, "20.19.5"},
		{"node", "28.0.0", false, false, ""},
		{"postgres", "9.6.24", true, false, ""},
		{"postgres", "16.4", false, false, ""},
		{"ubuntu", "20.04", true, false, ""},
		{"docker.io:443/library/debian", "buster-slim", true, false, ""},
		{"debian", "trixie", false, false, ""},
		{"centos", "7.9.2009", true, false, ""},
		{"acme/notes", "2.0.9", false, true, ""},
		{"acme/notes", "2.2.0", false, false, ""},
	} {
		ended, lacksFloor, patched := HasEnded(c.image, c.tag, own, today), LacksFloor(c.image, c.tag, own), PatchedTag(c.image, c.tag, own, today)
		if ended != c.ended || lacksFloor != c.lacksFloor || patched != c.patched {
			t.Errorf("%s:%s: ended %v, lacks a floor %v, patched by %q", c.image, c.tag, ended, lacksFloor, patched)
		}
	}
	if lastDay := time.Date(2026, 12, 31, 23, 0, 0, 0, time.UTC); HasEnded("php", "8.2.35", nil, lastDay) {
		t.Error("a branch ends before its last day is out")
	}
}
