package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// PyPI's JSON API fills in what a simple index leaves out. An index need not offer it.

// jsonPage lists a project's files.
func (c *Client) jsonPage(ctx context.Context, p *Project) (projectPage, bool) {
	_, page, err := c.jsonAPI(ctx, p.reg, p.Name)
	return page, err == nil && len(page.files) > 0
}

// releaseJSON also dates a release that has no date yet.
func (c *Client) releaseJSON(ctx context.Context, rel *Release) (pyproject, error) {
	info, page, err := c.jsonAPI(ctx, rel.reg, rel.Name+"/"+url.PathEscape(rel.Version))
	for _, file := range page.files {
		if file.name == rel.Filename {
			rel.Published = cmp.Or(rel.Published, file.uploaded)
		}
	}
	return pyproject{Description: info.Text("summary"), Dependencies: rawjson.Field[[]string](info, "requires_dist"), requiresPython: info.Text("requires_python")}, err
}

// jsonAPI asks /pypi/SUBJECT/json, which lies beside an index at /simple/.
func (c *Client) jsonAPI(ctx context.Context, reg *remote.Endpoint, subject string) (info rawjson.Object, page projectPage, err error) {
	if !strings.HasSuffix(reg.Base.Path, "/simple/") {
		return nil, page, remote.ErrNotFound
	}
	doc, err := c.document(ctx, reg, reg.At("../pypi/"+subject+"/json"), "application/json")
	if err != nil {
		return nil, page, err
	}
	var root rawjson.Object
	if json.Unmarshal(doc.Body, &root) != nil || root["info"] == nil {
		return nil, page, malformed(reg, subject)
	}
	entries, releases := rawjson.Field[[]rawjson.Object](root, "urls"), root.Object("releases")
	for version := range releases {
		entries = append(entries, rawjson.Field[[]rawjson.Object](releases, version)...)
	}
	for _, entry := range entries {
		file := indexFile{name: entry.Text("filename"), hashes: hashList(entry.Object("digests")), uploaded: entry.Time("upload_time_iso_8601")}
		file.requiresPython = entry.Text("requires_python")
		if u, ok := doc.Link(entry.Text("url")); ok {
			file.url = *u
		}
		if rawjson.Field[bool](entry, "yanked") {
			file.yanked = cmp.Or(entry.Text("yanked_reason"), "yanked")
		}
		page.files = append(page.files, file)
	}
	page.retrieved = doc.Retrieved
	return root.Object("info"), page, nil
}
