package remote

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/vetgate/vetgate/scan/format/digest"
)

// A tap answers every request with size bytes, and notes the most that a room has held.
type tap struct {
	*room
	size, peak int64
}

func (t *tap) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(io.LimitReader(t, t.size))}, nil
}

func (t *tap) Read(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.peak = max(t.peak, t.used)
	return len(p), nil
}

func TestRepliesAreBoundedTogether(t *testing.T) {
	const memory, jobs = 24 << 20, 16
	for _, c := range []struct {
		what           string
		size           int64
		requests, fail int
	}{
		{"endless replies", 1 << 60, 4, 4},
		{"large replies that take turns", 1 << 20, 3, 0},
		{"more than a job may keep", 1 << 20, 6, 2},
	} {
		client, e := New(Config{}), endpointAt(t, "https://registry.invalid")
		source := &tap{room: newRoom(memory), size: c.size}
		client.Transport = func() http.RoundTripper { return source }
		var running sync.WaitGroup
		for j := range jobs {
			running.Go(func() {
				ctx, end := source.admit(t.Context())
				defer end()
				failed := 0
				for i := range c.requests {
					// Jobs that fail nothing share their requests.
					name := fmt.Sprint(i, "-", j*min(c.fail, 1))
					if _, err := client.File(ctx, e, e.At(name), digest.Digest{}, 1<<30); errors.Is(err, ErrTooLarge) {
						failed++
					} else if err != nil {
						t.Errorf("%s: %v", c.what, err)
					}
				}
				if failed != c.fail {
					t.Errorf("%s: %d are too large, want %d", c.what, failed, c.fail)
				}
			})
		}
		if running.Wait(); source.peak > source.shared+source.perJob || source.used != 0 {
			t.Errorf("%s: %d bytes were held, and %d still are", c.what, source.peak, source.used)
		}
	}
}

func TestAReplyThatWouldSwellIsRefused(t *testing.T) {
	many := func(s string) string { return strings.Repeat(s, mostMembers+2) }
	for i, c := range []struct {
		body string
		want bool
	}{
		{`{"vulns":[` + many("{},") + "{}]}", true},
		{many("<a></a><br>"), true},
		{`{"readme":"\"` + many(",") + `"}`, false},
		{`{"a":[` + strings.Repeat("[1,2,3],", mostMembers/2) + "1]}", false},
	} {
		if isTooWide([]byte(c.body)) != c.want {
			t.Errorf("case %d: want %v", i, c.want)
		}
	}
}
