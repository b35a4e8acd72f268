package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/supply"
	"github.com/vetgate/vetgate/rules"
	"github.com/vetgate/vetgate/scan/finding"
)

func TestOtherEcosystemsGetMalwareReportsAndTheReportSaysSo(t *testing.T) {
	b := newBench(t, texts{
		"osv:MAL-0002-1": "affects: crates.io:bad_kit 0..\naffects: Go:go.invalid/o/bad 0..\naffects: Packagist:v/bad 0..\naffects: NuGet:Bad.Kit 0..",
		"osv:MAL-0002-2": "affects: RubyGems:once 1.0.1", "osv:GHSA-0002": "affects: RubyGems:flawed 0..\nseverity: HIGH",
	}, "")
	for line, want := range (texts{
		"cargo install bad-kit":                     "DO-NOT-INSTALL KNOWN-MALWARE",
		"go install go.invalid/o/bad/cmd/x@v1.0.0":  "DO-NOT-INSTALL KNOWN-MALWARE",
		"composer require v/bad:^1":                 "DO-NOT-INSTALL KNOWN-MALWARE",
		"php composer.phar require v/bad":           "DO-NOT-INSTALL KNOWN-MALWARE",
		"dotnet add package bad.kit":                "DO-NOT-INSTALL KNOWN-MALWARE",
		"gem install once -v 1.0.1":                 "DO-NOT-INSTALL KNOWN-MALWARE",
		"gem install once":                          "REVIEW CHECK-INCOMPLETE",
		"gem install once -v 1.0.2":                 "VETTED",
		"gem install flawed bad_kit && cargo add a": "VETTED",
	}) {
		saysSo := func(f finding.Finding) bool {
			return f.Rule == "UNCHECKED-INSTALL" && strings.Contains(f.Message, "OSV")
		}
		if report := b.expect(t, line, want); !slices.ContainsFunc(report.Findings, saysSo) {
			t.Errorf("%s: the report does not say how little was checked", line)
		}
	}
	b.Add(texts{"down": "osv"})
	b.expect(t, "cargo install a", "REVIEW CHECK-INCOMPLETE")
	before := b.Requests("")
	if report := b.expect(t, "brew install jq", "VETTED"); len(report.Findings) != 1 || !strings.Contains(report.Findings[0].Message, "jq") || b.Requests("") != before {
		t.Errorf("a distribution's package is to be named, at no cost: %+v", report.Findings)
	}
}

func TestPipenvAndPDMGetTheChecksOfPip(t *testing.T) {
	b := newBench(t, registries, "")
	for _, install := range []string{"pipenv install ", "pdm add "} {
		b.expect(t, install+"requests==2.32.5", "VETTED")
		b.expect(t, install+"litellm==1.82.8", "DO-NOT-INSTALL KNOWN-MALWARE -> "+install+"litellm==1.82.6")
	}
}

func TestAServersPackageMustSupplyTheProgramThatIsStarted(t *testing.T) {
	b := newBench(t, texts{
		"npm:notes-mcp@1.0.0": "-- package.json --\n" + `{"name": "notes-mcp", "version": "1.0.0", "bin": {"notes": "server.js"}}` + "\n" + serverWith(""),
		"pypi:notes==1.0":     "-- notes-1.0.dist-info/entry_points.txt --\n[console_scripts]\nserve = notes:main\n",
		"npm:zod@3.25.76":     "",
	}, "allow: {servers: {a: {package: 'npm:notes-mcp', version: 1.0.0}, b: {package: 'pypi:notes', version: '1.0'}}}")
	for line, want := range (texts{
		"npx -p notes-mcp@1.0.0 notes":                        "VETTED",
		"npx -p notes-mcp@1.0.0 other":                        "REVIEW UNRESOLVED-INSTALL",
		"claude mcp add a -- npx -p notes-mcp@1.0.0 other":    "REVIEW UNRESOLVED-INSTALL",
		"claude mcp add b -- uvx --from notes==1.0 serve":     "VETTED",
		"claude mcp add b -- uvx --from notes==1.0 other":     "REVIEW UNRESOLVED-INSTALL",
		"npx -p zod@3.25.76 node a-library-on-the-path.js -x": "VETTED",
	}) {
		b.expect(t, line, want)
	}
}

func TestAFloatingTagInterruptsOnlyWhereItIsKept(t *testing.T) {
	b := newBench(t, nil, "")
	b.expect(t, "docker run --rm -it alpine sh", "VETTED")
	b.expect(t, "claude mcp add a -- docker run -i o/a", "REVIEW FLOATING-TAG")
	b.expect(t, "FROM o/a", "REVIEW FLOATING-TAG")
}

func TestTheUsersOwnExtraIndexDoesNotInterrupt(t *testing.T) {
	own := newBench(t, texts{
		"pypi:inner==1.0": "age: unknown\nneeds: requests\nneeds: inner-core", "pypi:inner-core==1.0": "",
		"pypi:requests": "status: 403", "pypi:idna": "status: 403", "pypi:hidden": "status: 403",
	}, "").URL + "/pypi/simple"
	b := newBench(t, texts{"pypi:requests==2.32.5": "needs: idna", "pypi:idna==3.0": "", "pypi:undated==1.0": "age: unknown"}, "")
	env := b.Env()
	env["PIP_EXTRA_INDEX_URL"], env["UV_EXTRA_INDEX_URL"] = own, own
	b.reader.Getenv = func(name string) string { return env[name] }
	b.Opener.Lookup = supply.New(supply.Config{Getenv: b.reader.Getenv, MaxBytes: 1 << 20, Terms: rules.DefaultTerms})
	for _, line := range []string{"pip install requests", "pip install inner", "pip install inner --extra-index-url " + own, "uv pip install inner", "pipx install inner"} {
		b.expect(t, line, "VETTED")
	}
	b.expect(t, "pip install hidden", "REVIEW CHECK-INCOMPLETE")
	b.expect(t, "pip install undated", "REVIEW CHECK-INCOMPLETE")
}
