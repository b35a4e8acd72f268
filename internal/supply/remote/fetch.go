package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/vetgate/vetgate/scan/format/digest"
)

// A Document is a reply that no digest vouches for.
type Document struct {
	URL         string    `json:"url"` // after redirects; relative links start here
	ContentType string    `json:"content_type"`
	ETag        string    `json:"etag"`
	Retrieved   time.Time `json:"retrieved"`
	// Body may be shared between callers.
	Body []byte `json:"-"`
}

// Document returns the reply to req. Callers that ask the same at the same time share one request.
func (c *Client) Document(ctx context.Context, reg *Endpoint, req Request) (Document, error) {
	name := key(req.URL.String() + "\n" + req.Accept + "\n" + string(req.JSON))
	return c.receive(ctx, reg, name, func(in *intake) (Document, error) {
		req.intake = in
		return c.document(ctx, reg, req, name)
	})
}

// document always asks when it is online, so a cached copy can never stand in
// for a registry that is down or has withdrawn a package.
func (c *Client) document(ctx context.Context, reg *Endpoint, req Request, name string) (Document, error) {
	cache := c.cache(reg, req.intake)
	cached, found := cache.document(name)
	if c.Offline {
		if !found {
			return Document{}, Fail(ErrOffline, "the cache has no record of this from %s; run once without --offline", reg)
		}
		return cached, nil
	}
	if req.JSON == nil {
		req.etag = cached.ETag
	}
	rep, err := c.get(ctx, reg, req)
	if errors.Is(err, ErrNotFound) || errors.Is(err, ErrTooLarge) {
		cache.dropDocument(name)
	}
	if err != nil {
		return Document{}, err
	}
	if rep.status == http.StatusNotModified {
		cached.Retrieved = time.Now()
		return cached, nil
	}
	if isTooWide(rep.body) {
		return Document{}, Fail(ErrTooLarge, "the reply from %s lists over %d things", reg, mostMembers)
	}
	doc := Document{URL: rep.url.String(), ContentType: rep.header.Get("Content-Type"), ETag: rep.header.Get("ETag"), Retrieved: time.Now(), Body: rep.body}
	cache.putDocument(name, doc)
	return doc, nil
}

// File returns the file at u if it has the wanted digest. With the zero Digest it is
// neither verified nor cached.
func (c *Client) File(ctx context.Context, reg *Endpoint, u *url.URL, want digest.Digest, limit int64) ([]byte, error) {
	ctx, end := Job(ctx)
	defer end()
	jobOf(ctx).expect(limit)
	doc, err := c.receive(ctx, reg, u.String()+" "+want.Hex(), func(in *intake) (Document, error) {
		body, err := c.file(ctx, reg, Request{URL: u, Limit: limit, intake: in}, want)
		return Document{Body: body}, err
	})
	return doc.Body, err
}

func (c *Client) file(ctx context.Context, reg *Endpoint, req Request, want digest.Digest) ([]byte, error) {
	// Checked before the cache, so that the answer does not depend on earlier runs.
	if err := reg.Check(req.URL); err != nil {
		return nil, err
	}
	var cache cache
	if want != (digest.Digest{}) {
		cache = c.cache(reg, req.intake)
	}
	if data, found := cache.blob(want); found {
		if int64(len(data)) > req.Limit {
			return nil, tooLarge(req.Limit)
		}
		return data, nil
	}
	name := path.Base(req.URL.Path)
	if c.Offline {
		return nil, Fail(ErrOffline, "the cache has no %q; run once without --offline", name)
	}
	rep, err := c.get(ctx, reg, req)
	if errors.Is(err, ErrNotFound) {
		// The package exists, so this must not read as a made-up name.
		return nil, Fail(ErrUnreachable, "%s lists %q but does not serve it; try again later, or ask its operator", reg, name)
	}
	if err != nil {
		return nil, err
	}
	if want == (digest.Digest{}) {
		return rep.body, nil
	}
	if got := digest.Of(want.Algorithm, rep.body); got != want {
		message := fmt.Sprintf("%q has the digest %s, but %s lists %s; do not install it, and tell the registry's operator", name, got.Hex(), reg, want.Hex())
		return nil, &failure{cause: ErrDigest, message: message, served: got}
	}
	cache.putBlob(want, rep.body)
	return rep.body, nil
}

// Link resolves a reference in the document, without its userinfo and fragment.
func (d Document) Link(ref string) (*url.URL, bool) {
	base, err := url.Parse(d.URL)
	if err != nil || ref == "" {
		return nil, false
	}
	u, err := base.Parse(ref)
	if err != nil {
		return nil, false
	}
	u.User, u.Fragment, u.RawFragment = nil, "", ""
	return u, true
}
