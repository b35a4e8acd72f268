package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/cli"
	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/scan/finding"
)

// librariesIn returns the releases of a set of libraries.tsv.
func librariesIn(set string) (all []npmPackage) {
	for _, row := range rows(librariesTable) {
		if row[3] == set {
			all = append(all, npmPackage{name: row[0], version: row[1], integrity: row[2]})
		}
	}
	return all
}

// scoreLibraries counts the popular libraries whose install the gate interrupts.
func scoreLibraries(ctx context.Context, set string) error {
	libraries, verdicts := librariesIn(set), map[finding.Verdict]int{}
	for _, p := range libraries {
		tarball, err := p.tarball(ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		report, err := gateInstall(ctx, p, tarball)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		verdicts[report.Verdict()]++
		for _, f := range report.AllFindings() {
			if *list && f.Severity >= finding.Medium {
				fmt.Printf("%s: %s %s: %s%s\n", p.name, f.Severity, f.Rule, f.Message, placeOf(f))
			}
		}
	}
	fmt.Printf("%s: of %d, the gate asks about %d and blocks %d\n", set, len(libraries), verdicts[finding.Review], verdicts[finding.DoNotInstall])
	return nil
}

func placeOf(f finding.Finding) (places string) {
	for _, e := range f.Evidence {
		places += fmt.Sprintf(" %s:%d", e.Path, e.Line)
	}
	return places
}

// gateInstall runs the gate on "npm install NAME", with the default policy, against a registry on loopback.
// That has the one release, a year old, with no advisories, and its record names no dependencies.
func gateInstall(ctx context.Context, p npmPackage, tarball []byte) (*finding.Report, error) {
	release := registrytest.Release{Name: p.name, Version: p.version, Tarball: tarball, Date: time.Now().AddDate(-1, 0, 0), Tags: []string{"latest"}}
	manifest := (&registry.Release{Filename: p.stem() + ".tgz"}).Member(tarball, "*/package.json")
	if err := json.Unmarshal(manifest, &release.Record); err != nil {
		return nil, fmt.Errorf("package.json: %w", err)
	}
	for _, group := range []string{"dependencies", "optionalDependencies", "peerDependencies"} {
		delete(release.Record, group)
	}
	npm, mux := new(registrytest.NPM), http.NewServeMux()
	mux.Handle("GET /", npm)
	mux.HandleFunc("POST /", answerNoAdvisories)
	server := httptest.NewServer(mux)
	defer server.Close()
	npm.URL = server.URL
	npm.Add(release)

	project, err := os.MkdirTemp("", "vetgate-evaluate")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(project)
	env := map[string]string{"NPM_CONFIG_REGISTRY": server.URL, "VETGATE_OSV_URL": server.URL}
	var out, complaint strings.Builder
	cli.Run(ctx, []string{"gate", "--format", "json", "--dir", project, "npm install " + p.name}, func(name string) string { return env[name] }, cli.Streams{Out: &out, Err: &complaint})
	report := new(finding.Report)
	if err := json.Unmarshal([]byte(out.String()), report); err != nil {
		return nil, fmt.Errorf("the gate gave no report: %s", &complaint)
	}
	return report, nil
}

// answerNoAdvisories answers OSV's single and batched queries.
func answerNoAdvisories(w http.ResponseWriter, r *http.Request) {
	var batch struct{ Queries []struct{} }
	_ = json.NewDecoder(r.Body).Decode(&batch) // a single query has none
	registrytest.Reply(w, map[string][]struct{}{"results": batch.Queries})
}
