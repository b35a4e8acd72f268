package target

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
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
		return smallfile.ReadAll(response.Body, o.MaxBytes)
	case http.StatusNotFound:
		return nil, ErrNotFound
	}
	return nil, fmt.Errorf("the server answers with the status %d", response.StatusCode)
}

// OpenArchive opens a zip or tar archive that is at hand. source says where it comes from.
func OpenArchive(source string, data []byte) *Opened {
	s := vet.Subject{Known: finding.Target{Source: source, Integrity: fmt.Sprintf("sha256:%x", sha256.Sum256(data))}, Files: oneFile(archiveName, data)}
	s.Packaging.Archive, s.Packaging.Whole = archiveName, true
	return &Opened{Subject: s}
}
