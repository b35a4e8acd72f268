package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/sys/reach"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/target/gitrepo"
	"github.com/vetgate/vetgate/scan/text"
	"github.com/vetgate/vetgate/scan/walk"
)

// ErrNotFound means that a server has nothing at an address.
var ErrNotFound = errors.New("it is not there")

// Download returns the file at a URL. Nothing is cached, and no credential is
// sent but one in the URL. Its errors name only the host.
func (o *Opener) Download(ctx context.Context, address string) ([]byte, error) {
	u, ok := text.ParseHTTP(address)
	if !ok {
		return nil, errors.New("only http and https addresses are downloaded")
	}
	data, err := o.get(ctx, u)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return nil, fmt.Errorf("downloading from %q: %w", u.Host, err)
	}
	return data, nil
}

func (o *Opener) get(ctx context.Context, u *url.URL) ([]byte, error) {
	if o.Git.Offline {
		return nil, errors.New("downloads are not cached; drop --offline")
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(o.Git.Timeout, 5*time.Minute))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: o.Git.Reach.Transport()}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		data, err := smallfile.ReadAll(response.Body, o.MaxBytes)
		if errors.Is(err, smallfile.ErrTooLarge) {
			return nil, o.tooLarge("the file")
		}
		return data, err
	case http.StatusNotFound:
		return nil, ErrNotFound
	}
	return nil, fmt.Errorf("the server answers with the status %d", response.StatusCode)
}

// isDownload tells the URL of an archive or a document from that of a repository, which on a forge may have any ending.
func isDownload(a gitrepo.Address) bool {
	u := a.Location()
	isRepository := a.Ref != "" || a.Subfolder != "" || reach.IsForge(u.Host) && strings.Count(strings.Trim(u.Path, "/"), "/") < 2
	return a.IsHTTP() && !isRepository && (walk.HasArchiveEnding(u.Path) || strings.EqualFold(path.Ext(u.Path), ".md"))
}

func (o *Opener) openDownload(ctx context.Context, address gitrepo.Address) (*Opened, error) {
	data, err := o.Download(ctx, address.URL)
	if err != nil {
		return nil, err
	}
	return o.OpenFile(address.String(), address.Location().Path, data)
}
