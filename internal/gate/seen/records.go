package seen

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/scan/finding"
)

// version is that of the file's format.
const version = 1

type file struct {
	Version int     `json:"version"`
	Bundles records `json:"bundles"`
}

// records are by a bundle's path.
type records map[string]record

// A record is what a bundle was like when it was last vetted.
type record struct {
	Stamp   string          `json:"stamp"`
	Vetted  time.Time       `json:"vetted"`
	Name    string          `json:"name,omitempty"`
	Verdict finding.Verdict `json:"verdict"`
	// Rules are those of its serious findings.
	Rules []string `json:"rules,omitempty"`
	// Untold is set until the user has heard that it got worse. Was is then the verdict before, unless it is new.
	Untold bool            `json:"untold,omitempty"`
	Was    finding.Verdict `json:"was,omitempty"`
}

func recordOf(report *finding.Report, stamp string) record {
	return record{
		Stamp: stamp, Vetted: time.Now().UTC(), Name: report.Target.Name,
		Verdict: report.Verdict(), Rules: finding.RulesOf(report.AllFindings(), finding.Finding.IsSerious),
	}
}

// after notes whether r is worse than an earlier record. The same verdict for a new reason is.
func (r record) after(old record) record {
	hasNewRule := slices.ContainsFunc(r.Rules, func(rule string) bool { return !slices.Contains(old.Rules, rule) })
	switch {
	case r.Verdict == finding.Vetted:
	case old.Untold:
		r.Untold, r.Was = true, old.Was
	case r.Verdict.Rank() > old.Verdict.Rank(), r.Verdict == old.Verdict && hasNewRule:
		r.Untold, r.Was = true, old.Verdict
	}
	return r
}

// earlier returns a bundle's record. Clients put each version of a plugin beside the
// last, so where there is none, the latest of a namesake in the same folder serves.
func (all records) earlier(path, name string) (latest record) {
	if own, ok := all[path]; ok || name == "" {
		return own
	}
	for other, r := range all {
		if r.Name == name && r.Vetted.After(latest.Vetted) && filepath.Dir(other) == filepath.Dir(path) {
			latest = r
		}
	}
	return latest
}

// take adds fresh records, and drops those of bundles that are gone.
func (all records) take(fresh records) {
	maps.Copy(all, fresh)
	maps.DeleteFunc(all, func(path string, _ record) bool {
		_, err := os.Lstat(path)
		return errors.Is(err, fs.ErrNotExist)
	})
}

func (r *Register) path() string { return filepath.Join(r.folder, "seen.json") }

// load takes a file that is absent or damaged for an empty one, so that all is vetted again.
func (r *Register) load() (records, error) {
	content, _ := os.ReadFile(r.path())
	var f file
	switch err := json.Unmarshal(content, &f); {
	case f.Version > version:
		return nil, fmt.Errorf("%s is version %d, and this vetgate reads version %d; upgrade vetgate, or delete the file", r.path(), f.Version, version)
	case err != nil || f.Version != version || f.Bundles == nil:
		return records{}, nil //nolint:nilerr // see above
	}
	return f.Bundles, nil
}

func (r *Register) edit(change func(records)) error {
	return atomicfile.Update(r.path(), 0o600, func() ([]byte, error) {
		known, err := r.load()
		if err != nil {
			return nil, err
		}
		change(known)
		return json.Marshal(file{version, known})
	})
}
