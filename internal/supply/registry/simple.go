package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

const (
	simpleJSON   = "application/vnd.pypi.simple.v1+json"
	simpleHTML   = "application/vnd.pypi.simple.v1+html"
	acceptSimple = simpleJSON + ", " + simpleHTML + ";q=0.1, text/html;q=0.01"
)

// A projectPage is an index's list of a project's files.
type projectPage struct {
	status    string // PEP 792
	files     []indexFile
	retrieved time.Time
}

type indexFile struct {
	name           string
	url            url.URL
	hashes         string // as digest.Parse reads them
	yanked         string // the reason; empty if not yanked
	uploaded       time.Time
	requiresPython string
	// isDoubtful is set if an installer may pass it over for a flaw in its name or its metadata.
	isDoubtful bool
	// hasMetadata is set if the file's core metadata is served beside it (PEP 658).
	hasMetadata    bool
	metadataHashes string
}

func (c *Client) simplePage(ctx context.Context, p *Project) (projectPage, error) {
	doc, err := c.document(ctx, p.reg, p.reg.At(p.Name+"/"), acceptSimple)
	if err != nil {
		return projectPage{}, err
	}
	parse := parseSimpleJSON
	if strings.Contains(doc.ContentType, "html") {
		parse = parseSimpleHTML
	}
	page, ok := parse(doc)
	if !ok {
		return projectPage{}, malformed(p.reg, p.Name)
	}
	page.retrieved = doc.Retrieved
	return page, nil
}

func parseSimpleJSON(doc remote.Document) (projectPage, bool) {
	var root rawjson.Object
	if json.Unmarshal(doc.Body, &root) != nil {
		return projectPage{}, false
	}
	page := projectPage{status: root.Object("project-status").Text("status")}
	entries := rawjson.Field[[]rawjson.Object](root, "files")
	for _, entry := range entries {
		u, ok := doc.Link(entry.Text("url"))
		if !ok {
			continue
		}
		file := indexFile{
			name:           entry.Text("filename"),
			url:            *u,
			hashes:         hashList(entry.Object("hashes")),
			yanked:         entry.Notice("yanked", "yanked"),
			uploaded:       entry.Time("upload-time"),
			requiresPython: entry.Text("requires-python"),
			metadataHashes: hashList(entry.Object("core-metadata")),
		}
		file.hasMetadata = file.metadataHashes != "" || rawjson.Field[bool](entry, "core-metadata")
		page.files = append(page.files, file)
	}
	return page, entries != nil || page.status == "quarantined"
}

func hashList(hashes rawjson.Object) string {
	var list []string
	for _, algorithm := range slices.Sorted(maps.Keys(hashes)) {
		list = append(list, algorithm+":"+hashes.Text(algorithm))
	}
	return strings.Join(list, " ")
}

// parseSimpleHTML refuses a page with no sign of being an index, so that a
// proxy's login page is not taken as proof that a release does not exist.
func parseSimpleHTML(doc remote.Document) (page projectPage, isIndex bool) {
	tokens := html.NewTokenizer(bytes.NewReader(doc.Body))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Type != html.StartTagToken && token.Type != html.SelfClosingTagToken {
			continue
		}
		attrs := map[string]string{}
		for _, attr := range token.Attr {
			attrs[attr.Key] = attr.Val
		}
		switch token.Data {
		case "base":
			if u, ok := doc.Link(attrs["href"]); ok {
				doc.URL = u.String()
			}
		case "meta":
			isIndex = isIndex || strings.HasPrefix(attrs["name"], "pypi:")
			if attrs["name"] == "pypi:project-status" {
				page.status = attrs["content"]
			}
		case "a":
			if file, ok := anchorFile(doc, attrs); ok {
				page.files = append(page.files, file)
			}
		}
	}
	return page, isIndex || len(page.files) > 0
}

func anchorFile(doc remote.Document, attrs map[string]string) (indexFile, bool) {
	u, ok := doc.Link(attrs["href"])
	if !ok || !distribution().MatchString(u.Path) {
		return indexFile{}, false
	}
	_, fragment, _ := strings.Cut(attrs["href"], "#")
	metadata := cmp.Or(attrs["data-core-metadata"], attrs["data-dist-info-metadata"])
	file := indexFile{
		name:           path.Base(u.Path),
		url:            *u,
		hashes:         strings.Replace(fragment, "=", ":", 1),
		requiresPython: attrs["data-requires-python"],
		hasMetadata:    metadata != "" && metadata != "false",
		metadataHashes: strings.Replace(metadata, "=", ":", 1),
	}
	if reason, ok := attrs["data-yanked"]; ok {
		file.yanked = cmp.Or(reason, "yanked")
	}
	return file, true
}
