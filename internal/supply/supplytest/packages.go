package supplytest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
)

type release struct {
	version   string
	published any // a time, or nil
	// record is npm's record of the version, or the index's record of its wheel.
	record object
}

// publish packs the release that name stands for, if it is one.
func (w *World) publish(name string, e entry) {
	spec, _, _ := registry.ParseSpec(name)
	if spec.Version == "" {
		return
	}
	r := &release{version: spec.Version}
	if days, err := strconv.Atoi(cmp.Or(e.get("age"), "400")); err == nil {
		r.published = time.Now().UTC().AddDate(0, 0, -days)
	}
	if spec.Ecosystem == fact.NPM {
		r.record = w.packNPM(spec, e)
	} else {
		r.record = w.packWheel(spec, e)
		r.record["upload-time"] = r.published
	}
	project := string(spec.Ecosystem) + ":" + spec.Canonical()
	all := append(slices.DeleteFunc(w.releases[project], func(old *release) bool { return old.version == r.version }), r)
	slices.SortFunc(all, func(a, b *release) int {
		order, _ := registry.Compare(spec.Ecosystem, a.version, b.version)
		return order
	})
	w.releases[project] = all
}

func (w *World) packNPM(spec registry.Spec, e entry) object {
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
	tarball := registrytest.Tarball(w.tb, e.files)
	record["dist"] = object{"tarball": w.URL + "/npm/-/" + w.store(tarball), "integrity": remote.DigestOf("sha512", tarball).SRI()}
	record["deprecated"] = e.get("deprecated")
	if publisher := e.get("publisher"); publisher == "trusted" {
		record["_npmUser"] = object{"name": "GitHub Actions", "trustedPublisher": object{"id": "github"}}
	} else if publisher != "" {
		record["_npmUser"] = object{"name": publisher}
	}
	return record
}

func (w *World) packWheel(spec registry.Spec, e entry) object {
	stem := strings.ReplaceAll(spec.Canonical(), "-", "_") + "-" + spec.Version
	metadata := fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\nSummary: %s\n", spec.Name, spec.Version, e.get("description"))
	for _, need := range e.values["needs"] {
		metadata = fmt.Appendf(metadata, "Requires-Dist: %s\n", need)
	}
	e.files[stem+".dist-info/METADATA"] = string(metadata)
	sum := w.store(registrytest.Wheel(w.tb, e.files))
	w.files[sum+".metadata"] = metadata
	record := object{"filename": stem + "-py3-none-any.whl", "url": "../../-/" + sum, "hashes": object{"sha256": sum}, "core-metadata": true, "yanked": false}
	if reason := e.get("deprecated"); reason != "" {
		record["yanked"] = reason
	}
	return record
}

func (w *World) store(data []byte) (sum string) {
	sum = fmt.Sprintf("%x", sha256.Sum256(data))
	w.files[sum] = data
	return sum
}

func (w *World) serveFile(out http.ResponseWriter, r *http.Request) {
	if data, ok := w.files[r.PathValue("sum")]; ok {
		_, _ = out.Write(data)
	} else {
		http.NotFound(out, r)
	}
}

// project answers with an HTTP status, and reports false, if there is nothing more to say.
func (w *World) project(out http.ResponseWriter, name string) (releases []*release, status string, ok bool) {
	releases, status = w.releases[name], w.entries[name].get("status")
	if code, err := strconv.Atoi(status); err == nil || releases == nil && status == "" {
		out.WriteHeader(cmp.Or(code, http.StatusNotFound))
		return nil, "", false
	}
	return releases, status, true
}

func (w *World) servePackument(out http.ResponseWriter, r *http.Request) {
	releases, status, ok := w.project(out, "npm:"+r.PathValue("name"))
	if !ok {
		return
	}
	versions, times, tags := object{}, object{}, object{}
	if status == "unpublished" {
		releases, times["unpublished"] = nil, object{}
	}
	for _, release := range releases {
		versions[release.version], times[release.version] = release.record, release.published
		if tags["latest"] == nil || !strings.Contains(release.version, "-") {
			tags["latest"] = release.version
		}
	}
	reply(out, object{"name": r.PathValue("name"), "dist-tags": tags, "versions": versions, "time": times})
}

func (w *World) serveProject(out http.ResponseWriter, r *http.Request) {
	releases, status, ok := w.project(out, "pypi:"+r.PathValue("name"))
	if !ok {
		return
	}
	files := []object{}
	for _, release := range releases {
		files = append(files, release.record)
	}
	reply(out, object{"name": r.PathValue("name"), "project-status": object{"status": cmp.Or(status, "active")}, "files": files})
}
