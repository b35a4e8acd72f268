package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
)

const mostPages, mostEntries = 2000, 20_000

const usualPatience = time.Second

// List holds one whole conversation, and returns all that the server offers.
// Each entry has a canonical form. With an error it returns what was seen until
// then, which is never nil.
func List(ctx context.Context, server Server, options Options) (*fact.Catalog, error) {
	timeout := cmp.Or(options.Timeout, DefaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	first, fallback := modernRevision, legacyRevision
	if options.Legacy {
		first, fallback = fallback, first
	}
	catalog, err := converse(limited, server, options, first, fallback)
	if again, ok := errors.AsType[restart](err); ok {
		catalog, err = converse(limited, server, options, again.revision, "")
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = fmt.Errorf("%w (%s)", ErrTimeout, timeout)
		if catalog.Banner != "" {
			err = fmt.Errorf("%w, and wrote something that is not an MCP message: %s", err, catalog.Banner)
		}
	}
	return catalog, err
}

func converse(ctx context.Context, server Server, options Options, first, fallback string) (*fact.Catalog, error) {
	conn, err := connect(ctx, server, options)
	if err != nil {
		return new(fact.Catalog), err
	}
	defer conn.Close()
	s := &session{conn: conn, server: server, client: implementation{"vetgate", options.Version}, patience: cmp.Or(options.patience, usualPatience)}
	s.capabilities = json.RawMessage(cmp.Or(options.capabilities, "{}"))
	g, err := s.greet(ctx, first, fallback)
	if err != nil {
		return &s.catalog, err
	}
	s.catalog.Protocol, s.catalog.Name, s.catalog.Version, s.catalog.Instructions = g.Protocol, g.Server.Name, g.Server.Version, g.Instructions
	return &s.catalog, s.listAll(ctx, g)
}

// A listing is a method that lists entries, and the key that its result has them under.
type listing struct {
	method, key string
	kind        fact.DefinitionKind
}

func (s *session) listAll(ctx context.Context, g *greeting) error {
	var listings []listing
	// Some servers advertise nothing and have tools all the same.
	if offers := g.Capabilities; offers.Tools != nil || offers.Prompts == nil && offers.Resources == nil {
		listings = append(listings, listing{"tools/list", "tools", fact.Tool})
	}
	if g.Capabilities.Prompts != nil {
		listings = append(listings, listing{"prompts/list", "prompts", fact.Prompt})
	}
	if g.Capabilities.Resources != nil {
		listings = append(listings, listing{"resources/list", "resources", fact.Resource}, listing{"resources/templates/list", "resourceTemplates", fact.Resource})
	}
	for _, l := range listings {
		err := s.list(ctx, l)
		if _, isOwn := errors.AsType[*jsonrpc.Error](err); isOwn && l.kind == fact.Resource {
			s.catalog.ResourceError = fmt.Sprintf("%s: %v", l.method, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", l.method, err)
		}
	}
	return nil
}

type pageParams struct {
	// Cursor is a pointer, since the empty string is a cursor too.
	Cursor *string      `json:"cursor,omitzero"`
	Meta   *requestMeta `json:"_meta,omitzero"`
}

func (s *session) list(ctx context.Context, l listing) error {
	params, seen := pageParams{Meta: s.meta}, map[string]bool{}
	for range mostPages {
		result, err := s.call(ctx, l.method, params)
		if params.Cursor == nil && isUnsupported(err) {
			return nil
		} else if err != nil {
			return err
		}
		switch params.Cursor, err = s.addPage(l, result); {
		case err != nil || params.Cursor == nil:
			return err
		case seen[*params.Cursor]:
			return fmt.Errorf("%w: its cursor goes round in a loop", ErrProtocol)
		}
		seen[*params.Cursor] = true
	}
	return fmt.Errorf("%w: over %d pages", ErrLimit, mostPages)
}

func isUnsupported(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		return status == http.StatusNotFound || status == http.StatusMethodNotAllowed
	}
	return jsonrpc.HasCode(err, jsonrpc.MethodNotFound)
}

func (s *session) addPage(l listing, result jsonrpc.Value) (next *string, err error) {
	var page struct {
		Next *string    `json:"nextCursor"`
		Meta resultMeta `json:"_meta"`
	}
	if err := result.Decode(&page); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProtocol, err)
	}
	items := result.Get(l.key)
	if !items.IsArray() && string(items) != "null" {
		return nil, fmt.Errorf("%w: the result has no list of %s", ErrProtocol, l.key)
	}
	for item := range items.Items() {
		name := item.Get("name")
		switch _, err := fingerprints.Canonical(item); {
		case len(s.catalog.Entries) == mostEntries:
			return nil, fmt.Errorf("%w: over %d entries", ErrLimit, mostEntries)
		case !item.IsObject() || name.IsGiven() && !name.IsString():
			return nil, fmt.Errorf("%w: a %s is not an object, or its name is not a string", ErrProtocol, l.kind)
		case err != nil:
			return nil, fmt.Errorf("%w: a %s cannot be hashed: %w", ErrProtocol, l.kind, err)
		}
		s.catalog.Entries = append(s.catalog.Entries, fact.Entry{Kind: l.kind, Name: name.Text(), JSON: []byte(item)})
	}
	if s.catalog.Name == "" {
		s.catalog.Name, s.catalog.Version = page.Meta.Server.Name, page.Meta.Server.Version
	}
	return page.Next, nil
}
