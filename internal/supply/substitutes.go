package supply

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/supply/osv"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/fact"
)

const (
	mostSubstitutes = 3
	// mostNeighbours is how many versions are tried for a clean one.
	mostNeighbours = 500
)

// Substitutes lists what might be installed instead, best first, each pinned and
// of the same ecosystem. They have passed only the checks that need no download.
func (l *Client) Substitutes(ctx context.Context, s *fact.Reputation) []fact.Requirement {
	if s == nil || s.Name == "" {
		return nil
	}
	var found []fact.Requirement
	offer := func(name string, versions ...string) {
		for _, version := range versions {
			r := s.Asked
			r.Name, r.Version, r.Pinned = name, version, true
			found = append(found, r)
		}
	}
	switch {
	case s.Model != nil && !s.Model.Disabled && s.Version != s.Model.Commit:
		offer(s.Name, s.Model.Commit)
	case s.Image != nil:
		floor, _ := fingerprints.FloorOf(s.Name, s.Image.Tag, l.terms.ImageFloors)
		needsAnother := floor.IsAbove || s.Image.Digest == "" && !fingerprints.IsFixedTag(s.Name, s.Image.Tag) ||
			fingerprints.HasEnded(s.Name, s.Image.Tag, l.terms.ImageFloors, time.Now())
		if tag := fingerprints.PatchedTag(s.Name, s.Image.Tag, l.terms.ImageFloors, time.Now()); tag != "" && needsAnother {
			offer(s.Name, tag)
		}
	case s.Asked.InRegistry():
		others, isHopeless := l.replacements(s)
		for _, name := range others {
			clean := l.cleanVersions(ctx, &fact.Reputation{Asked: fact.Requirement{Ecosystem: s.Asked.Ecosystem}, Name: name, Index: s.Index})
			offer(name, clean[:min(len(clean), max(1, mostSubstitutes-len(others)))]...)
		}
		if !isHopeless && len(found) < mostSubstitutes {
			offer(s.Name, l.cleanVersions(ctx, s)...)
		}
	}
	return found[:min(len(found), mostSubstitutes)]
}

// replacements names the other packages to try. isHopeless is set if no version
// of this one would fare better.
func (l *Client) replacements(s *fact.Reputation) (names []string, isHopeless bool) {
	ecosystem := s.Asked.Ecosystem
	original, imitates := l.terms.Original(s, time.Now())
	if fingerprints.IsPopular(ecosystem, original) { // and not just a scope
		names = append(names, original)
	}
	archival, archived := fingerprints.Archived(ecosystem, s.Name)
	for _, successor := range archival.Successors {
		if successor.Ecosystem == ecosystem {
			names = append(names, successor.Name)
		}
	}
	if !imitates && !archived && s.Release != nil && s.Release.Successor != "" {
		names = append(names, s.Release.Successor)
	}
	return names, imitates || archived || s.Release == nil && s.Absence != fact.NoSuchVersion
}

// cleanVersions lists the versions of a package that are old enough, not
// withdrawn, and free of malware and of the advisories in s, nearest first.
func (l *Client) cleanVersions(ctx context.Context, s *fact.Reputation) []string {
	ecosystem := s.Asked.Ecosystem
	project, err := l.Registry.Via(s.Index).Project(ctx, registry.Spec{Ecosystem: ecosystem, Name: s.Name}, registry.Full)
	var latest *registry.Release
	if err == nil {
		latest, err = project.Pick("")
	}
	if err != nil {
		return nil
	}
	days := l.terms.ReleaseDays(ecosystem, s.Name)
	isRuledOut := specOf(s.Asked).Exact() != "" || len(s.Malware()) > 0
	var candidates []osv.Package
	for _, v := range nearestFirst(ecosystem, project.Versions(), cmp.Or(s.Version, latest.Version)) {
		isOldEnough := days == 0 || !v.Published.IsZero() && !rules.IsYounger(v.Published, days, time.Now())
		if isOldEnough && !v.Withdrawn && !v.Prerelease && (v.Number != s.Version || !isRuledOut) && len(candidates) < mostNeighbours {
			candidates = append(candidates, osv.Package{Ecosystem: ecosystem, Name: s.Name, Version: v.Number})
		}
	}
	found, err := l.osv.Batch(ctx, candidates, func(r *osv.Record) bool {
		return r.Malware || slices.ContainsFunc(s.Advisories, func(a fact.Advisory) bool { return a.ID == r.ID })
	})
	if err != nil {
		return nil
	}
	var clean []string
	for i, candidate := range candidates {
		if !slices.ContainsFunc(found[i], func(m osv.Match) bool { return m.Malware || !m.Unordered }) {
			clean = append(clean, candidate.Version)
		}
	}
	return clean
}

// nearestFirst reorders sorted versions by how many releases lie between each
// and anchor, which need not be one of them. The lower wins a tie.
func nearestFirst(ecosystem fact.Ecosystem, sorted []registry.Version, anchor string) []registry.Version {
	i, isListed := slices.BinarySearchFunc(sorted, anchor, func(v registry.Version, anchor string) int {
		order, _ := registry.Compare(ecosystem, v.Number, anchor)
		return order
	})
	lower, higher := sorted[:i], sorted[i:]
	var nearest []registry.Version
	if isListed {
		nearest, higher = append(nearest, higher[0]), higher[1:]
	}
	for step := range max(len(lower), len(higher)) {
		if step < len(lower) {
			nearest = append(nearest, lower[len(lower)-1-step])
		}
		if step < len(higher) {
			nearest = append(nearest, higher[step])
		}
	}
	return nearest
}
