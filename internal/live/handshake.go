package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
)

// The newest revision of each era. Revisions are dates, and so sort as text.
const modernRevision, legacyRevision = "2026-07-28", "2025-11-25"

// IsModern reports whether a revision opens with server/discover rather than initialize.
func IsModern(revision string) bool { return revision >= modernRevision }

// A greeting is the result of initialize or of server/discover.
type greeting struct {
	Protocol     string `json:"protocolVersion"`
	Capabilities struct {
		Tools     *json.RawMessage `json:"tools"`
		Prompts   *json.RawMessage `json:"prompts"`
		Resources *json.RawMessage `json:"resources"`
	} `json:"capabilities"`
	Instructions string         `json:"instructions"`
	Server       implementation `json:"serverInfo"`
	Meta         resultMeta     `json:"_meta"`
}

type resultMeta struct {
	Server implementation `json:"io.modelcontextprotocol/serverInfo"`
}

// A restart asks for a new conversation that opens with one revision alone.
type restart struct{ revision string }

func (r restart) Error() string { return "the conversation must start again at " + r.revision }

// greet opens with the first revision, and with the fallback, if there is one,
// once the first is refused or met with silence.
func (s *session) greet(ctx context.Context, first, fallback string) (*greeting, error) {
	o := opening{session: s, fallback: fallback, asked: map[int]string{}}
	g, err := o.run(ctx, first)
	if fallback != "" && errors.Is(err, io.EOF) {
		return nil, restart{fallback} // some servers exit on a method that they do not know
	}
	return g, err
}

// An opening is a handshake under way.
type opening struct {
	*session
	// fallback is empty once it has been tried.
	fallback string
	// asked holds the revision of each request that awaits its reply.
	asked   map[int]string
	tried   []string
	refusal error
}

func (o *opening) run(ctx context.Context, first string) (*greeting, error) {
	err := o.ask(ctx, first)
	for err == nil && len(o.asked) > 0 {
		var r reply
		r, err = o.nextReply(ctx, o.fallback != "")
		revision, isAwaited := o.asked[r.id]
		delete(o.asked, r.id)
		switch {
		case errors.Is(err, errSilence):
			err = o.ask(ctx, o.fallback)
		case !isAwaited:
		case r.err != nil:
			err = o.refused(ctx, r.err)
		case IsModern(revision) && !isDiscovery(r.result):
			err = o.refused(ctx, fmt.Errorf("%w: its answer to server/discover names no version", ErrProtocol))
		case r.id != o.lastID && !o.isRefused(ctx, o.lastID):
			// It was only slow to start, and has now been opened in both ways.
			return nil, restart{revision}
		default:
			return o.accept(ctx, revision, r.result)
		}
	}
	return nil, cmp.Or(err, o.refusal)
}

// isRefused reports whether the server turns a request down, or has done so.
func (o *opening) isRefused(ctx context.Context, id int) bool {
	if _, isAwaited := o.asked[id]; !isAwaited {
		return true
	}
	r, err := o.nextReply(ctx, true)
	return err == nil && r.id == id && r.err != nil
}

func (o *opening) ask(ctx context.Context, revision string) error {
	method, params := "server/discover", any(pageParams{Meta: &requestMeta{Protocol: revision, Capabilities: o.capabilities, Client: o.client}})
	if !IsModern(revision) {
		method, params = "initialize", struct {
			Protocol     string          `json:"protocolVersion"`
			Capabilities json.RawMessage `json:"capabilities"`
			Client       implementation  `json:"clientInfo"`
		}{Protocol: revision, Capabilities: o.capabilities, Client: o.client}
	}
	if IsModern(revision) == IsModern(o.fallback) {
		o.fallback = ""
	}
	id, err := o.request(ctx, method, params)
	o.asked[id], o.tried = revision, append(o.tried, revision)
	return err
}

// refused tries the newest revision that the server names, or else the fallback.
func (o *opening) refused(ctx context.Context, refusal error) error {
	const mostTries = 4
	if errors.Is(refusal, ErrUnreachable) || errors.Is(refusal, ErrLimit) {
		return refusal
	}
	if !errors.Is(o.refusal, ErrUnauthorized) {
		o.refusal = fmt.Errorf("opening the conversation: %w", refusal)
	}
	var data struct {
		Supported []string `json:"supported"`
	}
	if e, ok := errors.AsType[*jsonrpc.Error](refusal); ok && e.Code == jsonrpc.UnsupportedVersion {
		_ = jsonrpc.Value(e.Data).Decode(&data) // without a list, it is a refusal like any other
	}
	untried := slices.DeleteFunc(data.Supported, func(revision string) bool { return slices.Contains(o.tried, revision) })
	switch {
	case len(untried) > 0 && len(o.tried) < mostTries:
		return o.ask(ctx, slices.Max(untried))
	case o.fallback != "":
		return o.ask(ctx, o.fallback)
	}
	return nil
}

// isDiscovery tells a modern server from an old one that has an empty result for any method.
func isDiscovery(result jsonrpc.Value) bool {
	var g struct {
		Supported    []string         `json:"supportedVersions"`
		Capabilities *json.RawMessage `json:"capabilities"`
	}
	return result.Decode(&g) == nil && (slices.ContainsFunc(g.Supported, IsModern) || g.Supported == nil && g.Capabilities != nil)
}

func (o *opening) accept(ctx context.Context, revision string, result jsonrpc.Value) (*greeting, error) {
	var g greeting
	if err := result.Decode(&g); err != nil {
		return nil, fmt.Errorf("%w: in its greeting, %w", ErrProtocol, err)
	}
	if IsModern(revision) {
		g.Protocol, g.Server = revision, cmp.Or(g.Meta.Server, g.Server)
		o.meta = &requestMeta{Protocol: revision, Capabilities: o.capabilities, Client: o.client}
		return &g, nil
	}
	if g.Protocol == "" {
		return nil, fmt.Errorf("%w: its answer to initialize names no version", ErrProtocol)
	}
	return &g, o.send(ctx, jsonrpc.Value(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
}
