package supplytest

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
	"github.com/vetgate/vetgate/scan/fact"
)

type query struct {
	Package struct{ Name string }
}

func advisoryOf(id string, e entry) object {
	record := object{}
	if json.Unmarshal([]byte(e.text), &record) == nil {
		return record
	}
	var affected []any
	for _, line := range e.values["affects"] {
		words := strings.Fields(line)
		ecosystem, name, _ := strings.Cut(words[0], ":")
		var versions, ranges []any
		for _, word := range words[1:] {
			switch from, to, isRange := strings.Cut(word, ".."); {
			case !isRange:
				versions = append(versions, word)
			case to == "":
				ranges = append(ranges, object{"type": "ECOSYSTEM", "events": []object{{"introduced": from}}})
			default:
				ranges = append(ranges, object{"type": "ECOSYSTEM", "events": []object{{"introduced": from}, {"fixed": to}}})
			}
		}
		named := object{"ecosystem": strings.Replace(ecosystem, "pypi", "PyPI", 1), "name": name}
		affected = append(affected, object{"package": named, "versions": versions, "ranges": ranges})
	}
	record = object{"id": id, "summary": e.get("summary"), "aliases": strings.Fields(e.get("aliases")), "affected": affected}
	if severity := e.get("severity"); strings.Contains(severity, "/") {
		record["severity"] = []object{{"type": "CVSS_V3", "score": severity}}
	} else {
		record["database_specific"] = object{"severity": severity}
	}
	if e.get("withdrawn") != "" {
		record["withdrawn"] = e.get("withdrawn")
	}
	return record
}

// advisories answers by name alone, as a careless mirror would: the client must match the rest.
func (w *World) advisories(q query) []object {
	loosely := func(name string) string { return registry.Spec{Ecosystem: fact.PyPI, Name: name}.Canonical() }
	var found []object
	for name, e := range w.entries {
		if id, ok := strings.CutPrefix(name, "osv:"); ok && strings.Contains(loosely(e.text), loosely(q.Package.Name)) {
			found = append(found, advisoryOf(id, e))
		}
	}
	return found
}

func (w *World) serveQuery(out http.ResponseWriter, r *http.Request) {
	var q query
	if err := json.NewDecoder(r.Body).Decode(&q); err != nil {
		out.WriteHeader(http.StatusBadRequest)
		return
	}
	registrytest.Reply(out, object{"vulns": w.advisories(q)})
}

func (w *World) serveBatch(out http.ResponseWriter, r *http.Request) {
	const mostQueries = 1000
	var batch struct{ Queries []query }
	if err := json.NewDecoder(r.Body).Decode(&batch); err != nil || len(batch.Queries) > mostQueries {
		out.WriteHeader(http.StatusBadRequest)
		return
	}
	var results []object
	for _, q := range batch.Queries {
		var ids []object
		for _, record := range w.advisories(q) {
			ids = append(ids, object{"id": record["id"]})
		}
		results = append(results, object{"vulns": ids})
	}
	registrytest.Reply(out, object{"results": results})
}

func (w *World) serveAdvisory(out http.ResponseWriter, r *http.Request) {
	if e, ok := w.entries["osv:"+r.PathValue("id")]; ok {
		registrytest.Reply(out, advisoryOf(r.PathValue("id"), e))
	} else {
		http.NotFound(out, r)
	}
}
