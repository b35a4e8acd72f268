package osv

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

func recordOf(t *testing.T, members string) *Record {
	t.Helper()
	var entry rawjson.Object
	if err := json.Unmarshal([]byte(`{"id":"MAL-1",`+members+"}"), &entry); err != nil {
		t.Fatal(err)
	}
	return newRecord(entry, "test", time.Time{})
}

// ranged writes a range from words such as "introduced=1.0".
func ranged(kind, events string) string {
	var list []string
	for event := range strings.FieldsSeq(events) {
		key, version, _ := strings.Cut(event, "=")
		list = append(list, fmt.Sprintf("{%q:%q}", key, version))
	}
	return fmt.Sprintf(`"ranges":[{"type":%q,"events":[%s]}]`, kind, strings.Join(list, ","))
}

func TestWhatARecordCovers(t *testing.T) {
	const anyVersion = "-"
	for _, c := range []struct {
		ecosystem                  fact.Ecosystem
		affected                   string
		covered, spared, unordered string
	}{
		{fact.PyPI, `"versions":["1.82.7","2.0"]`, "1.82.7 2.0.0", "1.82.6 1.82.70 -", ""},
		{fact.NPM, ranged("SEMVER", "introduced=0"), "0.0.0-a 9.0.0 -", "", ""},
		{fact.NPM, ranged("SEMVER", "fixed=1.2.11 introduced=1.0.0"), "1.0.0 1.2.9 1.2.11-rc.1", "0.9.0 1.0.0-rc.1 1.2.11 2.0.0 -", ""},
		{fact.NPM, ranged("SEMVER", "last_affected=4.1.1 introduced=4.1.1"), "4.1.1", "4.1.0 4.1.2", ""},
		{fact.NPM, ranged("SEMVER", "introduced=2.0.0 introduced=1.0.0 fixed=2.0.0 fixed=3.0.0"), "1.0.0 2.0.0", "3.0.0", ""},
		{fact.NPM, ranged("SEMVER", "introduced=0 limit=2.0.0"), "1.9.0", "2.0.0", ""},
		{fact.PyPI, ranged("ECOSYSTEM", "introduced=1.9 fixed=1.10"), "1.9.post1 1.10rc1", "1.9.dev1 1.10.0", ""},
		{fact.PyPI, ranged("ECOSYSTEM", "introduced=0 fixed=soon"), "", "", "1.0"},
		{fact.NPM, `"versions":["1.0.0"],` + ranged("GIT", "introduced=0"), "1.0.0", "- 2.0.0", ""},
		{fact.NPM, ranged("GIT", "introduced=0"), "", "-", "2.0.0"},
		{fact.NPM, ranged("SEMVER", ""), "", "-", "2.0.0"},
		{fact.NPM, `"versions":"1.0.0"`, "1.0.0", "", "-"},
	} {
		written := map[fact.Ecosystem]string{fact.NPM: "my-kit", fact.PyPI: "My_Kit"}[c.ecosystem]
		r := recordOf(t, fmt.Sprintf(`"affected":[{"package":{"ecosystem":%q,"name":%q},%s}]`, ecosystemNames[c.ecosystem], written, c.affected))
		for want, versions := range map[[2]bool]string{{true, false}: c.covered, {false, false}: c.spared, {true, true}: c.unordered} {
			for version := range strings.FieldsSeq(versions) {
				version = strings.TrimPrefix(version, anyVersion)
				if m, ok := r.match(Package{c.ecosystem, "my-kit", version}); [2]bool{ok, m.Unordered} != want {
					t.Errorf("%s at %q: matches %v, unordered %v", c.affected, version, ok, m.Unordered)
				}
				if _, ok := r.match(Package{c.ecosystem, "other", version}); ok {
					t.Errorf("%s covers another package", c.affected)
				}
			}
		}
	}
}

func TestRatings(t *testing.T) {
	scored := func(vector string) string { return fmt.Sprintf(`"severity":[{"score":%q}]`, vector) }
	worst := scored("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H")
	for members, want := range map[string]string{
		`"database_specific":{"severity":"HIGH"}`:              "high",
		`"database_specific":{"severity":"MODERATE"},` + worst: "",
		worst:                          "critical",
		`"affected":[{` + worst + "}]": "critical",
		scored("CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H"):                    "high",
		scored("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:L/I:N/A:N"):                    "",
		scored("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:N/VA:N/SC:N/SI:N/SA:N"): "high",
		scored("AV:N/AC:L/Au:N/C:P/I:P/A:P"):                                      "high",
		scored("nonsense"):                                                        "",
	} {
		if got := recordOf(t, members).Rating; got != want {
			t.Errorf("%s is rated %q, want %q", members, got, want)
		}
	}
}

func TestWhatCountsAsMalware(t *testing.T) {
	for members, want := range map[string]bool{
		`"database_specific":{"cwe_ids":["CWE-79","CWE-506"]}`:              true,
		`"affected":[{"database_specific":{"cwes":[{"cweId":"CWE-511"}]}}]`: true,
		`"aliases":["MAL-2026-1"]`:                                          true,
		`"summary":"Malicious code in b (npm)"`:                             true,
		`"summary":"Malicious code in a template is run by b"`:              false,
		`"database_specific":{"cwe_ids":["CWE-502"],"severity":"CRITICAL"}`: false,
	} {
		record := `{"id":"GHSA-1",` + members + "}"
		c := answering(t, func(path, _ string) string {
			return map[string]string{"/v1/querybatch": `{"results":[{"vulns":[{"id":"GHSA-1"}]}]}`, "/v1/vulns/GHSA-1": record}[path]
		})
		if found, err := c.Batch(t.Context(), []Package{b}, IsMalware); err != nil || (len(found[0]) == 1) != want {
			t.Errorf("%s gives %v, %v", members, found, err)
		}
	}
}

// answering serves what answer makes of a request's path and body.
func answering(t *testing.T, answer func(path, body string) string) *Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, answer(r.URL.Path, string(body)))
	}))
	t.Cleanup(server.Close)
	return New(remote.New(remote.Config{Getenv: func(name string) string { return map[string]string{urlVariable: server.URL}[name] }}))
}

const report = `{"id":"MAL-1","affected":[{"package":{"ecosystem":"npm","name":"b"},"versions":["1.0.0"]}]}`

var a, b = Package{fact.NPM, "a", "1.0.0"}, Package{fact.NPM, "b", "1.0.0"}

func TestAPageMayHoldOnlyAToken(t *testing.T) {
	c := answering(t, func(path, body string) string {
		switch isNext := strings.Contains(body, `"page_token":"more"`); {
		case path == "/v1/vulns/MAL-1":
			return report
		case path == "/v1/query" && isNext:
			return `{"vulns":[` + report + "]}"
		case path == "/v1/query":
			return `{"next_page_token":"more"}`
		case isNext:
			return `{"results":[{"vulns":[{"id":"MAL-1"}]}]}`
		default:
			return `{"results":[{},{"next_page_token":"more"}]}`
		}
	})
	if found, err := c.Query(t.Context(), b); err != nil || len(found) != 1 {
		t.Errorf("a query gives %v, %v", found, err)
	}
	if found, err := c.Batch(t.Context(), []Package{a, b}, IsMalware); err != nil || len(found[0]) != 0 || len(found[1]) != 1 {
		t.Errorf("a batch gives %v, %v", found, err)
	}
}

func TestAnOddAnswerIsNotACleanOne(t *testing.T) {
	for _, body := range []string{
		"", "null", "<html>", `{"code":8,"message":"quota"}`, `{"vulns":"none"}`, `{"vulns":[{"id":"a b"}]}`, `{"next_page_token":"again"}`,
		`{"results":[]}`, `{"results":[null]}`, `{"results":[{},{}]}`, `{"results":[{"detail":"busy"}]}`, `{"status":"ok"}`, `{"next_page_token":7}`,
		`{"vulns":[],"error":"partial"}`, `{"vulns":[{"id":"GHSA-1"}]}`, `{"results":[{"vulns":[{"id":"GHSA-1"}]}]}`,
	} {
		c := answering(t, func(string, string) string { return body })
		_, queryErr := c.Query(t.Context(), a)
		_, batchErr := c.Batch(t.Context(), []Package{a}, IsMalware)
		if !errors.Is(queryErr, remote.ErrUnreachable) || !errors.Is(batchErr, remote.ErrUnreachable) {
			t.Errorf("%q gives %v and %v", body, queryErr, batchErr)
		}
	}
}

func TestAFailedPageKeepsWhatWasFound(t *testing.T) {
	c := answering(t, func(_, body string) string {
		if strings.Contains(body, "page_token") {
			return "<html>"
		}
		return `{"next_page_token":"more","vulns":[` + report + "]}"
	})
	if found, err := c.Query(t.Context(), b); err == nil || len(found) != 1 {
		t.Errorf("got %v, %v", found, err)
	}
}

func TestEitherWayToAskWillDo(t *testing.T) {
	for _, replies := range []map[string]string{
		{"/v1/query": `{"vulns":[` + report + "]}"},
		{"/v1/query": `{"vulns":[{"id":"MAL-1"}]}`},
		{"/v1/querybatch": `{"results":[{"vulns":[{"id":"MAL-1"}]}]}`, "/v1/vulns/MAL-1": report},
	} {
		c := answering(t, func(path, _ string) string { return replies[path] })
		one, queryErr := c.Query(t.Context(), b)
		all, batchErr := c.Batch(t.Context(), []Package{b}, IsMalware)
		if queryErr != nil || batchErr != nil || len(one) != 1 || len(all[0]) != 1 || one[0].Unordered {
			t.Errorf("%v gives %v, %v and %v, %v", replies, one, queryErr, all, batchErr)
		}
	}
}
