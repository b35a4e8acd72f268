package pin_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/livetest"
	"github.com/vetgate/vetgate/internal/live/pin"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/walk"
)

// stage writes an example's config, with a mock for each "serve" in it.
func stage(t *testing.T, config string, example rules.Example, mocks map[string]*livetest.Mock) {
	t.Helper()
	content := example[".mcp.json"]
	for _, name := range []string{"notes", "mail"} {
		var script livetest.Script
		for line := range strings.Lines(example[name+".tools"]) {
			tool, description, _ := strings.Cut(strings.TrimSpace(line), ": ")
			script.Tools = append(script.Tools, livetest.Tool(tool, description))
		}
		if mocks[name] == nil {
			mocks[name] = livetest.Stdio(t, script)
		}
		mocks[name].Set(script)
		command, _ := json.Marshal(mocks[name].Argv)
		content = strings.Replace(content, `"serve"`, string(command), 1)
	}
	if err := os.WriteFile(config, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// findings pins an example. If the rule has an older version, that is pinned
// first, and the example is checked against it and then pinned.
func findings(t *testing.T, rule *rules.Rule, example rules.Example) (grades []finding.Severity) {
	t.Helper()
	config, mocks := filepath.Join(t.TempDir(), ".mcp.json"), map[string]*livetest.Mock{}
	options := pin.Options{Gate: new(gate.Gate), Live: live.Options{Getenv: func(string) string { return "" }}}
	options.Vetter.Options.Limits = walk.DefaultLimits
	note := func(report *finding.Report, err error) {
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.AllFindings() {
			if f.Rule == rule.ID {
				grades = append(grades, f.Severity)
			}
		}
	}
	if rule.Before != nil {
		stage(t, config, rule.Before, mocks)
		note(pin.Pin(t.Context(), config, options))
	}
	if stage(t, config, example, mocks); rule.Before != nil {
		note(pin.Check(t.Context(), config, options))
	}
	note(pin.Pin(t.Context(), config, options))
	return grades
}

func TestEachRuleReportsItsHitAndNotItsMiss(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Stage != rules.OnPin {
			continue
		}
		t.Run(rule.ID, func(t *testing.T) {
			if grades := findings(t, rule, rule.Hit); len(grades) != 1 || grades[0] != rule.Severity {
				t.Errorf("hit: got %v, want one %s", grades, rule.Severity)
			}
			if grades := findings(t, rule, rule.Miss); len(grades) > 0 {
				t.Errorf("miss: got %v", grades)
			}
		})
	}
}
