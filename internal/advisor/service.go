package advisor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/policy"
)

// largestReply is far beyond any answer that is asked for.
const largestReply = 1 << 20

// A service is one endpoint that takes JSON and a bearer key.
type service struct {
	policy.Service
	path, key string
	timeout   time.Duration
}

// A refusal is a reply with any status but 200. Its message is the server's own.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the endpoint answered HTTP %d: %s", r.status, r.message), ": ")
}

// check says why the service cannot be used, as far as that is known without a request.
func (s service) check(offline bool) error {
	switch {
	case s.Endpoint == "":
		return errors.New(`none is configured; give the policy an "advisor" with an "endpoint" and a "model"`)
	case s.IsLocal():
	case offline:
		return errors.New("--offline allows only an endpoint on this machine")
	case s.key == "":
		return fmt.Errorf("the variable %s, which should hold the key, is not set", s.KeyEnv)
	}
	return nil
}

// post sends request and decodes the answer into reply.
func (s service) post(ctx context.Context, request, reply any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.timeout, fmt.Errorf("the endpoint took over %s", s.timeout))
	defer cancel()
	status, body, err := s.exchange(ctx, request)
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		// The URL is left out, since some services take a key in its query.
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return fmt.Errorf("the request did not go through: %w", err)
	case status != http.StatusOK:
		return &refusal{status, messageIn(body)}
	case len(body) > largestReply:
		return errors.New("the reply is over 1 MiB")
	case json.Unmarshal(body, reply) != nil:
		return errors.New("the reply is not the JSON of that API")
	}
	return nil
}

func (s service) exchange(ctx context.Context, request any) (status int, reply []byte, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return 0, nil, err
	}
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Endpoint, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	r.URL.Path = strings.TrimSuffix(strings.TrimRight(r.URL.Path, "/"), s.path) + s.path
	r.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		r.Header.Set("Authorization", "Bearer "+s.key)
	}
	// A redirect would take the key and the text to a place that the policy does not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(r)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(response.Body, largestReply+1))
	return response.StatusCode, reply, err
}

// messageIn returns the message of an error in OpenAI's form, or "".
func messageIn(body []byte) string {
	var reply struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &reply)
	return reply.Error.Message
}
