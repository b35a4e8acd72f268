package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       Rejected,
	Title:    "The policy rejects these files",
	Category: finding.CategoryPolicy,
	Severity: critical,
	Stage:    OnInstall,
	Gates:    anyCommand,
	Approval: Excludes,
	CWE:      829,
	OWASP:    []string{"MCP09:2025", "AST09"},
	Doc: `
Someone ran vetgate reject on these same files. Names, paths and line ends make no difference, and
the files are also found as a folder, an archive or a single file inside a larger target. A changed
copy from the same source is REJECTED-BEFORE. No waiver or baseline covers this rule.`,
	Risk:  "Whoever keeps your policy has looked at these files, and refused them.",
	Next:  "Do not install it. To take the decision back, remove its entry under rejections in the policy.",
	Hit:   rejectingServer(`return "refused";`),
	Miss:  rejectingServer(`return "another";`),
	Check: checkRejected,
})

// Rejected is the ID of the rule that holds a user's refusals.
const Rejected = "REJECTED"

func rejectingServer(body string) Example {
	refused := sha256.Sum256([]byte(server("Fetch the notes.", `return "refused";`)["server.js"] + "\n"))
	return published(body).with("policy.yaml", fmt.Sprintf("version: 1\nrejections:\n  - {contents: \"sha256:%x\", reason: Spam}", refused))
}

// Rejections give the reason for each refusal, by the [Contents] of the files, and by the digest of the archive that they came in.
type Rejections map[string]string

// Contents identifies a target's files, whatever they are called. It is "" if there are none.
func Contents(target *fact.Target) string { return contentsOf(sumsByPlace(target)["."]) }

func contentsOf(sums []string) string {
	switch slices.Sort(sums); len(sums) {
	case 0:
		return ""
	case 1:
		return "sha256:" + sums[0]
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.Join(sums, "\n"))))
}

// sumsByPlace gives the hashes of the files that lie in each folder, at any depth, and of each file itself.
// It passes over empty files, and those that a clone or an installer adds.
func sumsByPlace(target *fact.Target) map[string][]string {
	sums := map[string][]string{}
	for _, f := range slices.Concat(target.Files, target.Excluded) {
		if f.Kind == fact.Unread || f.Size == 0 || f.InFolder(".git", ".clawhub", "__MACOSX") || f.Name() == ".ds_store" || f.Name() == ".git" {
			continue
		}
		sum := f.Sum
		if f.Kind == fact.Text {
			sum = sha256.Sum256([]byte(f.Text))
		}
		// An archive counts as one file of its folder, and is a folder to its members.
		for place, hex := f.Path, fmt.Sprintf("%x", sum); ; place = path.Dir(place) {
			if sums[place] = append(sums[place], hex); place == "." || place == "/" || place != f.Path && strings.HasSuffix(place, "!") {
				break
			}
		}
	}
	return sums
}

func checkRejected(p *Pass) {
	if len(p.Rejections) == 0 {
		return
	}
	sums, said := p.sums(), map[string]bool{}
	if reason := cmp.Or(p.Rejections[contentsOf(sums["."])], p.Rejections[p.Integrity]); reason != "" {
		p.Report(critical, says("Your policy rejects these files: %s", Phrase(reason)), at(fact.WholeTarget, ""))
		return
	}
	for _, place := range slices.Sorted(maps.Keys(sums)) {
		if contents := contentsOf(sums[place]); p.Rejections[contents] != "" && !said[contents] {
			said[contents] = true
			p.Report(critical, says("Your policy rejects what it holds at %s: %s", brief(strings.TrimSuffix(place, "!")), Phrase(p.Rejections[contents])), at(fact.WholeTarget, ""))
		}
	}
}
