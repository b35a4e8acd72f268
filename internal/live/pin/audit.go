package pin

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// scan vets a config's content, and starts nothing.
func (j *job) scan(ctx context.Context, alias string, content []byte, pinning *fact.Pinning) (*finding.Report, error) {
	s := vet.Subject{Known: finding.Target{Source: j.config.Path, Kind: "config"}, Lone: alias, Files: fstest.MapFS{alias: {Data: content}}}
	s.Packaging.Whole = true
	target, err := j.Vetter.Collect(ctx, s)
	if err != nil {
		return nil, err
	}
	// A pin covers no server's code, so it is no gap that a script lies outside the config's folder.
	target.Gaps = slices.DeleteFunc(target.Gaps, func(gap fact.Gap) bool { return gap.Outside })
	target.Pinning = pinning
	return j.Vetter.Judge(s, target), nil
}

// report is about the config as a whole. Of the scan's findings it keeps those
// that block, and what it could not read. The rest have no bearing on a pin, and a note names them.
func (j *job) report(ctx context.Context, parts []finding.Report, peers []fact.PinnedServer) (*finding.Report, error) {
	audit, err := j.scan(ctx, j.config.Alias, j.config.Data, nil)
	if err != nil {
		return nil, err
	}
	pinning := &fact.Pinning{Peers: peers}
	isLeftOut := func(f finding.Finding) bool { return f.Severity < finding.Critical && !isUnread(f) }
	if serious := rulesOf(audit, isLeftOut); serious != "" {
		pinning.Notes = []fact.Remark{{At: fact.WholeTarget, Text: "The config also has findings that do not stop a server from being asked: " + serious + ". vetgate scan shows them."}}
	}
	report, err := j.scan(ctx, j.config.Alias, j.config.Data, pinning)
	if err != nil {
		return nil, err
	}
	report.Findings = slices.DeleteFunc(report.Findings, func(f finding.Finding) bool {
		return isLeftOut(f) && slices.ContainsFunc(audit.Findings, func(own finding.Finding) bool { return own.Fingerprint == f.Fingerprint })
	})
	report.Parts = parts
	withholdLaunches(report)
	return report, nil
}

// withholdLaunches cuts each quotation of the config down to what it marks. The rest
// of an entry's line may hold a password that has no shape to mask it by, and
// these reports end up in the logs of CI.
func withholdLaunches(report *finding.Report) {
	for i := range report.Inventory.Servers {
		s := &report.Inventory.Servers[i]
		s.Command, s.URL = "", ""
	}
	for _, f := range report.AllFindings() {
		for i, e := range f.Evidence {
			if e.Path == "." && f.Severity < finding.Critical {
				f.Evidence[i].Excerpt, f.Evidence[i].Mark = string([]rune(e.Excerpt)[e.Mark[0]:e.Mark[1]]), [2]int{0, e.Mark[1] - e.Mark[0]}
			}
		}
	}
}

// auditLaunch scans one entry by itself: as it is written, and as it would run,
// since a default or an envFile can bring in a command that the config does not show.
func (s *server) auditLaunch(ctx context.Context, l live.Server) error {
	type entry struct {
		Command string            `json:"command"`
		Args    []string          `json:"args"`
		Env     map[string]string `json:"env"`
	}
	env := map[string]string{}
	for _, pair := range l.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	var written []string
	for _, word := range s.entry.Words {
		written = append(written, word.Text)
	}
	for _, argv := range slices.CompactFunc([][]string{written, l.Argv}, slices.Equal) {
		if len(argv) == 0 {
			continue
		}
		content, _ := json.Marshal(map[string]map[string]entry{"mcpServers": {s.id.Name: {argv[0], argv[1:], env}}}) // strings always encode
		report, err := s.scan(ctx, "mcp.json", content, nil)
		if err != nil {
			return err
		}
		if blocks := rulesOf(report, func(f finding.Finding) bool { return f.Severity == finding.Critical || isUnread(f) }); blocks != "" {
			return fmt.Errorf("the scan blocks its command (%s), so it was not started", blocks)
		}
	}
	return nil
}

func isUnread(f finding.Finding) bool {
	return f.Category == finding.CategoryCoverage && f.Severity >= finding.Medium
}

func rulesOf(report *finding.Report, counts func(finding.Finding) bool) string {
	return strings.Join(finding.RulesOf(report.Findings, counts), ", ")
}
