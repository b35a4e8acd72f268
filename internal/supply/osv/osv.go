// Package osv asks an OSV database which advisories cover a package's version.
// A mirror may answer with more than was asked, so each record is matched again here.
package osv

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/packages"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

const (
	urlVariable   = "VETGATE_OSV_URL"
	publicURL     = "https://api.osv.dev"
	maxReplyBytes = 32 << 20
	maxBatch      = 1000
	maxPages      = 100
	sideBySide    = 16
	// maxRecords is how many are fetched one by one for an answer.
	maxRecords = 5000
)

// A Package is a name as its registry spells it, and an exact version. With no
// version, only a record that covers them all covers it.
type Package struct {
	Ecosystem     fact.Ecosystem
	Name, Version string
}

// A Client asks the user's database. It is safe for concurrent use.
type Client struct {
	web *remote.Client
	remote.Service
}

// New returns a Client.
func New(web *remote.Client) *Client {
	return &Client{web, web.Service(urlVariable, publicURL, func(e *remote.Endpoint) { e.LoginHint = "put USER:TOKEN@ in " + urlVariable })}
}

type query struct {
	Package struct {
		Name      string `json:"name"`
		Ecosystem string `json:"ecosystem"`
	} `json:"package"`
	Version   string `json:"version,omitempty"`
	PageToken string `json:"page_token,omitempty"`
}

var ecosystemNames = map[fact.Ecosystem]string{
	fact.NPM: "npm", fact.PyPI: "PyPI", packages.GoModule: "Go", packages.Crates: "crates.io",
	packages.RubyGems: "RubyGems", packages.Packagist: "Packagist", packages.NuGet: "NuGet",
}

func queryOf(p Package, pageToken string) query {
	q := query{Version: p.Version, PageToken: pageToken}
	q.Package.Name, q.Package.Ecosystem = p.Name, ecosystemNames[p.Ecosystem]
	return q
}

// Query returns the records that cover p. With an error, it still returns those that it has found.
func (c *Client) Query(ctx context.Context, p Package) ([]Match, error) {
	ctx, end := remote.Job(ctx)
	defer end()
	found, err := c.query(ctx, p)
	// A database that has found something does serve this way to ask.
	if isUnserved(err) && len(found) == 0 {
		if all, err := c.batch(ctx, []Package{p}); err == nil {
			return all[0], nil
		}
	}
	return found, err
}

// Batch returns, for each package, the wanted records that cover it. With an
// error, it still returns those that it has found.
func (c *Client) Batch(ctx context.Context, packages []Package, wanted func(*Record) bool) ([][]Match, error) {
	ctx, end := remote.Job(ctx)
	defer end()
	found, err := c.batch(ctx, packages)
	if isUnserved(err) {
		err = c.queryEach(ctx, packages, found)
	}
	for i := range found {
		found[i] = slices.DeleteFunc(found[i], func(m Match) bool { return !wanted(m.Record) })
	}
	return found, err
}

// queryEach asks about one package at a time, and keeps the fuller answer in found.
func (c *Client) queryEach(ctx context.Context, packages []Package, found [][]Match) error {
	asking, ctx := errgroup.WithContext(ctx)
	asking.SetLimit(sideBySide)
	for i, p := range packages {
		asking.Go(func() error {
			all, err := c.query(ctx, p)
			if len(all) > len(found[i]) {
				found[i] = all
			}
			return err
		})
	}
	return asking.Wait()
}

// isUnserved tells a mirror that offers only one of the two ways to ask from one that is down.
func isUnserved(err error) bool {
	return errors.Is(err, remote.ErrUnreachable) && !remote.IsTransient(err)
}

func (c *Client) query(ctx context.Context, p Package) ([]Match, error) {
	records := map[string]*Record{}
	found := func() []Match { return matches(p, slices.Collect(maps.Keys(records)), records) }
	var token string
	var stubs []string
	for range maxPages {
		page, doc, err := c.ask(ctx, "v1/query", queryOf(p, token))
		if err != nil {
			return found(), err
		}
		listed, ok := vulnsOf(page)
		if !ok {
			return found(), c.malformed()
		}
		for _, entry := range listed {
			r := newRecord(entry, c.Source(), doc.Retrieved)
			if records[r.ID] = r; isStub(entry) && !r.Malware {
				stubs = append(stubs, r.ID)
			}
		}
		if token = page.Text("next_page_token"); token == "" {
			whole, err := c.records(ctx, stubs)
			maps.Copy(records, whole)
			return found(), err
		}
	}
	return found(), c.malformed()
}

func (c *Client) batch(ctx context.Context, packages []Package) ([][]Match, error) {
	ids := make([][]string, len(packages))
	var asking errgroup.Group
	asking.SetLimit(sideBySide)
	for start := 0; start < len(packages); start += maxBatch {
		end := min(start+maxBatch, len(packages))
		asking.Go(func() error { return c.listIDs(ctx, packages[start:end], ids[start:end]) })
	}
	listErr := asking.Wait()
	// Only a record itself tells whether it is about malware.
	records, err := c.records(ctx, slices.Concat(ids...))
	found := make([][]Match, len(packages))
	for i, p := range packages {
		found[i] = matches(p, ids[i], records)
	}
	return found, cmp.Or(listErr, err)
}

// listIDs fills in the IDs that the database gives each package.
func (c *Client) listIDs(ctx context.Context, packages []Package, ids [][]string) error {
	open, queries := make([]int, len(packages)), make([]query, len(packages))
	for i, p := range packages {
		open[i], queries[i] = i, queryOf(p, "")
	}
	for range maxPages {
		page, _, err := c.ask(ctx, "v1/querybatch", map[string][]query{"queries": queries})
		if err != nil {
			return err
		}
		results, asked := rawjson.Field[[]rawjson.Object](page, "results"), open
		if len(results) != len(asked) || isError(page) || page.Text("next_page_token") != "" {
			return c.malformed()
		}
		open, queries = nil, nil
		for n, i := range asked {
			listed, ok := vulnsOf(results[n])
			if !ok {
				return c.malformed()
			}
			for _, entry := range listed {
				ids[i] = append(ids[i], entry.Text("id"))
			}
			if token := results[n].Text("next_page_token"); token != "" {
				open, queries = append(open, i), append(queries, queryOf(packages[i], token))
			}
		}
		if open == nil {
			return nil
		}
	}
	return c.malformed()
}

// records fetches those that are surely about malware first, in case the rest are too many.
func (c *Client) records(ctx context.Context, ids []string) (map[string]*Record, error) {
	slices.SortFunc(ids, func(a, b string) int {
		return cmp.Or(fact.FalseFirst(isMalwareID(b), isMalwareID(a)), cmp.Compare(a, b))
	})
	var tooMany error
	if ids = slices.Compact(ids); len(ids) > maxRecords {
		ids, tooMany = ids[:maxRecords], remote.Fail(remote.ErrTooLarge, "%s lists over %d records", c.Source(), maxRecords)
	}
	records, mu := map[string]*Record{}, sync.Mutex{}
	var fetching errgroup.Group
	fetching.SetLimit(sideBySide)
	for _, id := range ids {
		fetching.Go(func() error {
			entry, doc, err := c.ask(ctx, "v1/vulns/"+url.PathEscape(id), nil)
			if err != nil {
				return err
			}
			if entry.Text("id") != id {
				return c.malformed()
			}
			mu.Lock()
			defer mu.Unlock()
			records[id] = newRecord(entry, c.Source(), doc.Retrieved)
			return nil
		})
	}
	return records, cmp.Or(fetching.Wait(), tooMany)
}

func isError(page rawjson.Object) bool {
	return page["error"] != nil || page["errors"] != nil || page["code"] != nil || page["message"] != nil
}

// vulnsOf refuses what is no page of results. A clean page is empty, so anything
// else that lists nothing, such as an error or another route's reply, is not one.
func vulnsOf(page rawjson.Object) (listed []rawjson.Object, ok bool) {
	token, isPaged := page["next_page_token"]
	switch {
	case page == nil, isError(page), isPaged && json.Unmarshal(token, new(string)) != nil:
		return nil, false
	case page["vulns"] == nil:
		return nil, len(page) == 0 || len(page) == 1 && isPaged
	}
	err := json.Unmarshal(page["vulns"], &listed)
	return listed, err == nil && !slices.ContainsFunc(listed, func(entry rawjson.Object) bool { return !wellFormedID().MatchString(entry.Text("id")) })
}

// ask posts question, or gets the path if there is none.
func (c *Client) ask(ctx context.Context, path string, question any) (answer rawjson.Object, doc remote.Document, err error) {
	e, err := c.Endpoint()
	if err != nil {
		return nil, doc, err
	}
	req := remote.Request{URL: e.At(path), Accept: "application/json", Limit: maxReplyBytes}
	if question != nil {
		req.JSON, _ = json.Marshal(question) // strings always encode
	}
	doc, err = c.web.Document(ctx, e, req)
	if errors.Is(err, remote.ErrNotFound) || err == nil && (json.Unmarshal(doc.Body, &answer) != nil || answer == nil) {
		err = c.malformed()
	}
	return answer, doc, err
}

func (c *Client) malformed() error {
	return remote.Fail(remote.ErrUnreachable, "%s does not answer as OSV does; check %s, which takes the address before /v1", c.Source(), urlVariable)
}
