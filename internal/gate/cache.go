package gate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// A Cache keeps decisions for a short while. It is only an aid: a damaged entry
// is a miss, and a failed write is ignored. The zero value keeps none.
type Cache struct {
	Dir string
	For time.Duration
	// Scope is whatever else a decision depends on, such as vetgate's version.
	Scope string
}

// keyOf covers all that a decision was made from, but for the registries' answers.
func (g *Gate) keyOf(plan *planner.Plan) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %v %v %v %v %s\n", g.Cache.Scope, g.Vetter.Policy.Source(), g.Vetter.Options, g.Opener.MetadataOnly, g.Detached, g.ForAgent, g.Vetter.Today.Format(time.DateOnly))
	place := func(at fact.Span) { fmt.Fprintf(h, "%q %x %d %d\n", at.File.Source, at.File.Sum, at.Start, at.End) }
	place(plan.Input.Whole())
	for i := range plan.Effects {
		place(plan.Effects[i].At)
	}
	for _, remark := range plan.Unresolved {
		place(remark.At)
	}
	for _, named := range plan.Reported {
		place(named.At)
	}
	for _, lockfile := range plan.Lockfiles {
		place(lockfile.File.Whole())
		fmt.Fprintln(h, lockfile.MayBePartial, lockfile.Choice)
	}
	for _, index := range g.unlistedIn(plan) {
		fmt.Fprintf(h, "%q\n", index.Text)
	}
	for i, in := range plan.Installs {
		if i == 0 || in.Choice != plan.Installs[i-1].Choice {
			fmt.Fprintln(h, i, in.Choice, g.registryFor(in).ExtraIndexes(in.Ecosystem))
		}
		place(in.At)
		fmt.Fprintln(h, in.Bundle)
		fmt.Fprintf(h, "%q %q %v %v %v\n", []string{in.Name, in.Version, in.Runner, g.registryFor(in).Usual(in.Ecosystem, in.Name)}, in.Extras, in.Use, in.AsServer, in.RunsOtherProgram)
		for _, index := range in.Indexes {
			fmt.Fprintf(h, "%q %v\n", index.Text, in.KeepsUsualIndex)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil))
}

// Recall returns the report that Check would give from the cache, or nil.
func (g *Gate) Recall(plan *planner.Plan) *finding.Report { return g.Cache.load(g.keyOf(plan)) }

func (c Cache) isOff() bool { return c.Dir == "" || c.For <= 0 }

func (c Cache) isFresh(info os.FileInfo) bool {
	age := time.Since(info.ModTime())
	return age < c.For && age > -time.Minute
}

func (c Cache) load(key string) *finding.Report {
	path := filepath.Join(c.Dir, key)
	if info, err := os.Stat(path); c.isOff() || err != nil || !c.isFresh(info) {
		return nil
	}
	entry, _ := os.ReadFile(path)
	report := new(finding.Report)
	if json.Unmarshal(cachefile.Unseal(entry), report) != nil {
		return nil
	}
	return report
}

func (c Cache) store(key string, report *finding.Report) {
	encoded, err := json.Marshal(report)
	if c.isOff() || err != nil || os.MkdirAll(c.Dir, 0o700) != nil {
		return
	}
	c.sweep()
	_ = cachefile.WriteSealed(filepath.Join(c.Dir, key), encoded)
}

// sweep removes what is no longer fresh.
func (c Cache) sweep() {
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !c.isFresh(info) {
			_ = os.RemoveAll(filepath.Join(c.Dir, entry.Name()))
		}
	}
}
