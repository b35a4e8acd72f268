package vet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// kindsByRank says which of several bundles at the root gives the target its kind.
var kindsByRank = []fact.BundleKind{fact.ServerBundle, fact.PluginBundle, fact.SkillBundle}

// identify completes what is known of a target. A registry's word on a name
// and a version counts for more than the package's own.
func identify(known finding.Target, target *fact.Target) finding.Target {
	declared := declaredBy(target)
	known.Kind, known.Digest = cmp.Or(known.Kind, declared.Kind), digest(target.Files)
	known.Name, known.Version = cmp.Or(known.Name, declared.Name), cmp.Or(known.Version, declared.Version)
	if target.Registry != "" && known.Kind == "unknown" {
		known.Kind = "package"
	}
	return known
}

func declaredBy(target *fact.Target) finding.Target {
	t := finding.Target{Kind: "unknown"}
	for _, kind := range kindsByRank {
		for _, b := range target.Bundles {
			// A language's manifest has the name that the package is installed by.
			if b.Root == "." && b.Kind == kind && (t.Kind == "unknown" || t.Name == "") {
				t.Kind, t.Name, t.Version = string(kind), b.Name, b.Version
			}
		}
		if t.Kind != "unknown" {
			return t
		}
	}
	for _, b := range target.Bundles {
		if t.Kind != "unknown" && t.Kind != string(b.Kind) {
			t.Kind = "mixed"
			break
		}
		t.Kind = string(b.Kind)
	}
	if len(target.Bundles) == 1 {
		t.Name, t.Version = target.Bundles[0].Name, target.Bundles[0].Version
	}
	return t
}

// digest hashes what sha256sum would print for the files that were read from the disk, in the order of their paths.
func digest(files []*fact.File) string {
	h := sha256.New()
	for _, f := range files {
		if f.Kind != fact.Unread && !strings.Contains(f.Path, fact.ArchiveSeparator) {
			fmt.Fprintf(h, "%x  %s\n", f.Sum, f.Path)
		}
	}
	return fmt.Sprintf("sha256:%x", h.Sum(nil))
}

func coverageOf(target *fact.Target, limits walk.Limits) finding.Coverage {
	c := finding.Coverage{Caps: finding.Caps{Entries: limits.Entries, FileBytes: limits.FileBytes, TotalBytes: limits.TotalBytes, ArchiveDepth: limits.ArchiveDepth}}
	for _, f := range target.Files {
		if f.Kind != fact.Unread {
			c.FilesRead++
			c.BytesRead += f.Size
		}
	}
	for _, g := range target.Gaps {
		c.Skipped = append(c.Skipped, finding.Skipped{Path: g.At.File.Path, Reason: text.InUnits(g.Reason)})
	}
	slices.SortStableFunc(c.Skipped, func(a, b finding.Skipped) int { return strings.Compare(a.Path, b.Path) })
	c.Skipped = slices.Compact(c.Skipped)
	return c
}
