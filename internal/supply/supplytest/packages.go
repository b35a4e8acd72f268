package supplytest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/scan/fact"
)

// publish packs the release that name stands for, if it is one.
func (w *World) publish(name string, e entry) {
	spec, _, _ := registry.ParseSpec(name)
	var date time.Time
	if days, err := strconv.Atoi(cmp.Or(e.get("age"), "400")); err == nil {
		date = time.Now().UTC().AddDate(0, 0, -days)
	}
	switch {
	case spec.Version == "":
	case spec.Ecosystem == fact.NPM:
		r := registrytest.Release{Name: spec.Name, Version: spec.Version, Record: npmRecord(spec, e), Date: date}
		r.Tarball = registrytest.Tarball(w.tb, e.files)
		if w.becomesLatest(spec) {
			w.latest[spec.Name], r.Tags = spec.Version, []string{"latest"}
		}
		w.npm.Add(r)
	default:
		w.pypi.Publish(registrytest.File{
			Project: spec.Canonical(), Version: spec.Version, Name: strings.ReplaceAll(spec.Canonical(), "-", "_") + "-" + spec.Version + "-py3-none-" + cmp.Or(e.get("platform"), "any") + ".whl",
			Summary: e.get("description"), Requires: e.values["needs"], Yanked: e.get("deprecated"), Uploaded: date,
		}.Packed(w.tb, e.files))
	}
}

// becomesLatest prefers the highest version that is no pre-release.
func (w *World) becomesLatest(spec registry.Spec) bool {
	latest := w.latest[spec.Name]
	order, _ := registry.Compare(fact.NPM, spec.Version, latest)
	return latest == "" || !strings.Contains(spec.Version, "-") && (order > 0 || strings.Contains(latest, "-"))
}

// npmRecord also gives the entry a package.json, if it has none.
func npmRecord(spec registry.Spec, e entry) object {
	record := object{"name": spec.Name, "version": spec.Version}
	for key, section := range map[string]string{"needs": "dependencies", "optional": "optionalDependencies", "peer": "peerDependencies"} {
		needs := map[string]string{}
		for _, need := range e.values[key] {
			name, within, _ := strings.Cut(need[1:], "@")
			needs[need[:1]+name], record[section] = cmp.Or(within, "*"), needs
		}
	}
	for _, key := range []string{"description", "mcpName"} {
		if e.get(key) != "" {
			record[key] = e.get(key)
		}
	}
	_ = json.Unmarshal([]byte(e.files["package.json"]), &record) // it need not have one
	manifest, _ := json.MarshalIndent(record, "", "  ")
	e.files["package.json"] = cmp.Or(e.files["package.json"], string(manifest))

	record["deprecated"] = e.get("deprecated")
	if publisher := e.get("publisher"); publisher == "trusted" {
		record["_npmUser"] = object{"name": "GitHub Actions", "trustedPublisher": object{"id": "github"}}
	} else if publisher != "" {
		record["_npmUser"] = object{"name": publisher}
	}
	return record
}

// withStatus answers for a registry where a project's status is a code, or "unpublished".
func (w *World) withStatus(ecosystem string, next http.Handler) http.Handler {
	return http.StripPrefix("/"+ecosystem, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		status := w.entries[ecosystem+":"+strings.Trim(strings.TrimPrefix(r.URL.Path, "/simple/"), "/")].get("status")
		switch code, err := strconv.Atoi(status); {
		case err == nil:
			out.WriteHeader(code)
		case status == "unpublished":
			registrytest.Reply(out, object{"time": object{"unpublished": object{}}})
		default:
			next.ServeHTTP(out, r)
		}
	}))
}
