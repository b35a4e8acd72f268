package rules

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
)

// What the rules about pinned servers share.

// reportRemarks is the check of a rule that reports one of the lists of a [fact.Pinning].
func reportRemarks(list func(*fact.Pinning) []fact.Remark) func(*Pass) {
	return func(p *Pass) {
		if p.Pinning == nil {
			return
		}
		for _, remark := range list(p.Pinning) {
			// Claims at one place count as one, so each gets a copy of the file.
			remark.At.File = new(*remark.At.File)
			p.Report(p.rule.Severity, says("%s", remark.Text), at(remark.At, "in this config"))
		}
	}
}

// runTogether lists the sets of servers that a client runs at once: for each
// project its own, and those for all projects that it does not replace.
func runTogether(p *Pass) (sets [][]fact.PinnedServer) {
	if p.Pinning == nil {
		return nil
	}
	all, seen := p.Pinning.Peers, map[string]bool{}
	for _, peer := range all {
		if seen[peer.Project] {
			continue
		}
		seen[peer.Project] = true
		sets = append(sets, slices.DeleteFunc(slices.Clone(all), func(other fact.PinnedServer) bool {
			isReplaced := slices.ContainsFunc(all, func(own fact.PinnedServer) bool { return own.Project == peer.Project && own.Name == other.Name })
			return other.Project != peer.Project && (other.Project != "" || isReplaced)
		}))
	}
	return sets
}
