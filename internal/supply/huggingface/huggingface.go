// Package huggingface asks the Hugging Face Hub what a model's repository holds.
package huggingface

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/rawjson"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	urlVariable   = "HF_ENDPOINT"
	publicURL     = "https://huggingface.co"
	maxReplyBytes = 64 << 20
)

var (
	// ErrUnseen means that a model is missing or private. The Hub answers both alike.
	ErrUnseen = errors.New("missing or private")
	// ErrNoRevision means that the Hub shows the model, and has no such revision of it.
	ErrNoRevision = errors.New("no such revision")
)

var (
	modelName    = text.Lazy(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)
	revisionName = text.Lazy(`^(\w[\w./+-]{0,127})?$`)
	commit       = text.Lazy(`^[0-9a-f]{7,64}$`)
)

// A Model is one revision of a repository. The names of its files are untrusted.
type Model struct {
	Commit          string
	Gated, Disabled bool
	// Pickles are the weights that can run code when loaded, and Inert those that cannot.
	Pickles, Inert []string
	Retrieved      time.Time
}

// A Client asks the user's hub. It is safe for concurrent use.
type Client struct {
	web *remote.Client
	remote.Service
}

// New returns a Client.
func New(web *remote.Client) *Client {
	return &Client{web, web.Service(urlVariable, publicURL, func(e *remote.Endpoint) {
		inURL := e.Credential
		e.Credential = func(u *url.URL) string {
			if token := strings.TrimSpace(web.Getenv("HF_TOKEN")); token != "" {
				return "Bearer " + token
			}
			return inURL(u)
		}
		e.LoginHint = "check the name, and set HF_TOKEN if the model is private"
	})}
}

// Validate says what is malformed. It also keeps a name from steering the request to another path.
func Validate(name, revision string) error {
	if !modelName().MatchString(name) || !revisionName().MatchString(revision) {
		return fmt.Errorf("%q is not a model and a revision; write hf:OWNER/NAME, with an optional @REVISION", name+"@"+revision)
	}
	return nil
}

// Model describes a revision of a model, or its newest if revision is empty.
func (c *Client) Model(ctx context.Context, name, revision string) (*Model, error) {
	e, err := c.Endpoint()
	if err := cmp.Or(Validate(name, revision), err); err != nil {
		return nil, err
	}
	route := "api/models/" + name
	if revision != "" {
		route += "/revision/" + url.PathEscape(revision)
	}
	doc, err := c.web.Document(ctx, e, remote.Request{URL: e.At(route), Accept: "application/json", Limit: maxReplyBytes})
	switch {
	case errors.Is(err, remote.ErrNotFound) && remote.Header(err, "X-Error-Code") == "RevisionNotFound":
		return nil, remote.Fail(ErrNoRevision, "%s has no revision %q of %q", e, revision, name)
	case errors.Is(err, remote.ErrNotFound), errors.Is(err, remote.ErrDenied):
		return nil, remote.Fail(ErrUnseen, "%v", err)
	case err != nil:
		return nil, err
	}
	var root rawjson.Object
	_ = json.Unmarshal(doc.Body, &root) // what is not JSON has no commit
	m := &Model{Commit: root.Text("sha"), Gated: root.Notice("gated", "gated") != "", Disabled: rawjson.Field[bool](root, "disabled"), Retrieved: doc.Retrieved}
	files := rawjson.Field[[]rawjson.Object](root, "siblings")
	isNameless := func(file rawjson.Object) bool { return file.Text("rfilename") == "" }
	switch {
	case !commit().MatchString(m.Commit), len(files) == 0 && !m.Disabled, slices.ContainsFunc(files, isNameless):
		return nil, remote.Fail(remote.ErrUnreachable, "the reply from %s about %q gives no commit or no files; check %s", e, name, urlVariable)
	case len(revision) == len(m.Commit) && commit().MatchString(revision) && revision != m.Commit:
		return nil, remote.Fail(remote.ErrUnreachable, "the reply from %s about %q is for another commit; check %s", e, name, urlVariable)
	}
	for _, file := range files {
		m.addFile(file.Text("rfilename"))
	}
	return m, nil
}

// notPickles start the names of .bin files in formats of their own.
var notPickles = []string{"ggml", "openvino"}

func (m *Model) addFile(file string) {
	name := strings.ToLower(path.Base(file))
	for _, wrapping := range []string{".gz", ".bz2", ".xz", ".z", ".zip", ".tar"} {
		name = strings.TrimSuffix(name, wrapping)
	}
	switch path.Ext(name) {
	case ".safetensors", ".gguf", ".onnx":
		m.Inert = append(m.Inert, file)
	case ".bin", ".pt", ".pth", ".ckpt", ".pkl", ".pickle", ".joblib", ".dill", ".pk", ".sav", ".cloudpickle", ".pdparams", ".nemo", ".mar":
		if path.Ext(name) != ".bin" || !slices.ContainsFunc(notPickles, func(start string) bool { return strings.HasPrefix(name, start) }) {
			m.Pickles = append(m.Pickles, file)
		}
	}
}
