package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"

	"github.com/vetgate/vetgate/internal/supply/remote"
	"github.com/vetgate/vetgate/scan/text"
)

// A statusError is an HTTP status that came in place of an answer.
type statusError int

func (e statusError) Error() string {
	status := fmt.Sprintf("HTTP %d %s", int(e), http.StatusText(int(e)))
	if e.Is(ErrUnauthorized) {
		return fmt.Sprintf("%v (%s)", ErrUnauthorized, status)
	}
	return "the server answers " + status
}

func (e statusError) Is(target error) bool {
	return target == ErrUnauthorized && (e == http.StatusUnauthorized || e == http.StatusForbidden)
}

// ParseURL checks the address of a server. Its error never quotes it, as it may hold a secret.
func ParseURL(address string) (*url.URL, error) {
	u, ok := text.ParseHTTP(address)
	if !ok {
		return nil, errors.New("a server's URL must start with http:// or https:// and name a host")
	}
	return u, nil
}

func isSameOrigin(a, b *url.URL) bool { return remote.Origin(a) == remote.Origin(b) }

// checkRedirect keeps headers and messages with the origin that the user named.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const mostRedirects = 5
	switch {
	case !isSameOrigin(next.URL, via[0].URL):
		return fmt.Errorf("it redirects to another origin, %s://%.200s; name that URL if you trust it", next.URL.Scheme, next.URL.Host)
	case len(via) > mostRedirects || next.Method != via[0].Method:
		return http.ErrUseLastResponse
	}
	return nil
}

// do makes a request with the user's headers, and the protocol's over them.
func (c *httpConn) do(ctx context.Context, method string, u *url.URL, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", c.userAgent)
	for name, values := range c.server.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	maps.Copy(request.Header, header)
	switch method {
	case http.MethodGet:
		request.Header.Set("Accept", eventStream)
	case http.MethodPost:
		request.Header.Set("Accept", "application/json, "+eventStream)
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%w: %w", ErrUnreachable, withURL.Err) // the URL may hold a secret
	}
	return response, err
}

const eventStream = "text/event-stream"

func isEventStream(response *http.Response) bool {
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return response.StatusCode == http.StatusOK && mediaType == eventStream
}
