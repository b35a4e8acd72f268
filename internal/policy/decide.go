package policy

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// An Acceptance is a finding to waive, in the target that has it.
type Acceptance struct {
	// Source is a path, with isPath, or any other name that a report has.
	Source string
	IsPath bool
	Rule   string
	// Seal is a fingerprint for a finding that has none. File may be empty.
	Seal, File string
}

// Waive returns the text of the policy with a waiver for each finding, which holds for
// that finding alone: in that target, at any version, until its seal changes.
func (p *Policy) Waive(name string, findings []Acceptance, why finding.Waiver) ([]byte, error) {
	var items []item
	for _, f := range findings {
		items = append(items, item{{"rule", f.Rule}, {"target", f.targetGlob()}, {"path", literalGlob(f.File)}, {"fingerprint", f.Seal}, {"reason", why.Reason}, {"expires", why.Expires}})
	}
	return p.withItems(name, "waivers", items)
}

// targetGlob matches the source, and never a name that a target gives itself.
func (a Acceptance) targetGlob() string {
	if o := originOf(a.Source); o.home != "" && !a.IsPath {
		return origin{literalGlob(o.home), anyVersion, literalGlob(o.folder)}.String()
	}
	glob := literalGlob(a.Source)
	if a.IsPath {
		glob = literalGlob(path.Clean(filepath.ToSlash(a.Source)))
	}
	if !isSourcePattern(glob) {
		return "./" + glob
	}
	return glob
}

var globSigns = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

func literalGlob(s string) string { return globSigns.Replace(s) }

// Reject returns the text of the policy with a refusal of some [rules.Contents].
func (p *Policy) Reject(name string, t finding.Target, contents, reason string) ([]byte, error) {
	if contents == "" {
		return nil, fmt.Errorf("%q has no files to reject", t.Source)
	}
	return p.withItems(name, "rejections", []item{{{"target", t.Source}, {"contents", contents}, {"integrity", t.Integrity}, {"reason", reason}}})
}
