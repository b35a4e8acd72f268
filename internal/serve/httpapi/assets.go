package httpapi

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/reporters"
)

var (
	//go:embed page/index.html
	pageHTML []byte
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
	//go:embed openapi.yaml
	openAPI []byte

	openAPIAsJSON = sync.OnceValue(func() []byte {
		var description any
		_ = yaml.Unmarshal(openAPI, &description) // a test holds that it parses
		data, _ := json.Marshal(description)
		return data
	})
)

// asset returns what anyone may GET.
func (s *Server) asset(path string) (_ document, ok bool) {
	switch path {
	case "/":
		if s.Token == "" {
			return document{typeHTML, pageHTML}, true
		}
		return document{typeHTML, bytes.Replace(pageHTML, []byte(`id="access" hidden`), []byte(`id="access"`), 1)}, true
	case "/page.css":
		return document{"text/css; charset=utf-8", []byte(reporters.CardStyle() + pageStyle)}, true
	case "/page.js":
		return document{"text/javascript; charset=utf-8", []byte(reporters.CardScript() + pageScript)}, true
	case "/openapi.yaml":
		return document{"application/yaml", openAPI}, true
	case "/openapi.json":
		return document{typeJSON, openAPIAsJSON()}, true
	case "/healthz":
		return document{typeJSON, fmt.Appendf(nil, `{"status":"ok","version":%q}`+"\n", s.Version)}, true
	}
	return document{}, false
}
