package supplytest

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry/registrytest"
)

// Commit is that of a model whose description gives none.
const Commit = "0123456789abcdef0123456789abcdef01234567"

func (w *World) serveModel(out http.ResponseWriter, r *http.Request) {
	name, revision, _ := strings.Cut(r.PathValue("name"), "/revision/")
	e, ok := w.entries["hf:"+name]
	commit := cmp.Or(e.get("commit"), Commit)
	switch token := e.get("token"); {
	case !ok || token != "" && r.Header.Get("Authorization") != "Bearer "+token:
		out.Header().Set("X-Error-Code", "RepoNotFound")
		out.WriteHeader(http.StatusUnauthorized)
	case revision != "" && revision != "main" && revision != commit:
		out.Header().Set("X-Error-Code", "RevisionNotFound")
		out.WriteHeader(http.StatusNotFound)
	default:
		files := []object{}
		for file := range strings.FieldsSeq(e.get("files")) {
			files = append(files, object{"rfilename": file})
		}
		model := object{"sha": commit, "siblings": files, "gated": false, "disabled": e.get("disabled") != ""}
		if e.get("gated") != "" {
			model["gated"] = e.get("gated")
		}
		registrytest.Reply(out, model)
	}
}
