package hook

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/finding"
)

// remedies are what the agent or the user can do about a finding, by its rule. An agent does as it
// is told, so each is tested: the call that follows it passes. A rule with no such step has no entry.
var remedies = map[string]string{
	"CHECK-INCOMPLETE":    "Try again once the registry and the advisory database answer.",
	"DEPRECATED-PACKAGE":  "Take its successor, or a release that is not deprecated.",
	"FLOATING-TAG":        "Name the image's full version.",
	"INSTALL-SCRIPT":      "If the package works without its install script, give each npm, pnpm, yarn or bun command --ignore-scripts, before any package's name.",
	"KNOWN-VULNERABILITY": "Take a version in which it is fixed.",
	"NEW-RELEASE":         "Take an earlier release.",
	"NOT-ALLOWED":         "Use what is approved, or ask the user to approve this with vetgate allow.",
	"PICKLE-WEIGHTS":      "Take a model that has safetensors weights.",
	"UNKNOWN-PACKAGE":     "Take the name and the version from the project's own documentation. Do not guess another.",
	"UNLISTED-SOURCE":     "Install it from the usual registry.",
	"UNPATCHED-IMAGE":     "Move to the patched version that is named.",
	"UNPINNED-SERVER":     "Name the server's exact version. Ask the user to approve a remote one with vetgate allow.",
	"UNRESOLVED-INSTALL":  "Write each package's name and version out in the command.",
	"UNSEEN-MODEL":        "Take the model's name from its page on the hub.",
	"UNSUPPORTED-IMAGE":   "Name the latest full version of a supported branch.",
}

func remedyFor(f finding.Finding, target finding.Target) string {
	switch {
	case f.Rule == "INSTALL-SCRIPT" && (target.Ecosystem != "npm" || f.Severity > finding.Medium):
	case f.Rule == "UNRESOLVED-INSTALL" && target.Kind != "command": // it has a name, and cannot be read
	case f.Rule == "UNRESOLVED-INSTALL" && strings.Contains(f.Message, " cannot be parsed: "): // the model is not shown the message
		return "The file that is named cannot be parsed. Mend it, and save it as UTF-8."
	default:
		return remedies[f.Rule]
	}
	return ""
}

// adviceOn lists the steps after which the call would pass. There are none unless every serious finding has one.
func adviceOn(report *finding.Report) (steps []string) {
	for r := range report.WithParts() {
		for _, f := range r.Findings {
			switch step := remedyFor(f, r.Target); {
			case !f.IsSerious():
			case step == "":
				return nil
			case !slices.Contains(steps, step):
				steps = append(steps, step)
			}
		}
	}
	return steps
}
