package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/vetgate/vetgate/internal/live/drift"
	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/scan/fact"
)

// LegacyFirst returns the options for the conversation after one that took so
// long. It opens with initialize, since a server can show each era other tools.
// Only a modern server has reason to ignore that, and its pace is now known.
func (o Options) LegacyFirst(earlier *fact.Catalog, took time.Duration) Options {
	o.Legacy, o.patience = true, math.MaxInt64
	if IsModern(earlier.Protocol) {
		o.patience = took + usualPatience
	}
	return o
}

// everyCapability makes a server list what it keeps for such clients. It gets nothing by them: see [answer].
const everyCapability = `{"roots":{"listChanged":true},"sampling":{"context":{},"tools":{}},"elicitation":{"form":{},"url":{}},` +
	`"tasks":{"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}}}`

// ListForAnyClient is List for the clients of both eras, so a modern server is
// asked twice. An entry that differs between them is listed in both forms.
func ListForAnyClient(ctx context.Context, server Server, options Options) (*fact.Catalog, error) {
	options.capabilities = everyCapability
	began := time.Now()
	all, err := List(ctx, server, options)
	if err != nil || !IsModern(all.Protocol) {
		return all, err
	}
	legacy, err := List(ctx, server, options.LegacyFirst(all, time.Since(began)))
	switch {
	case IsModern(legacy.Protocol):
		return all, nil
	case err != nil && !isRefusal(err):
		return all, fmt.Errorf("for a client that opens with initialize, %w", err)
	case all.Instructions != "" && legacy.Instructions != "" && all.Instructions != legacy.Instructions:
		return all, errors.New("it gives old and new clients different instructions; vetgate probe shows how")
	}
	all.Instructions = cmp.Or(all.Instructions, legacy.Instructions)
	all.Entries = append(all.Entries, drift.Without(legacy.Entries, all.Entries)...)
	return all, nil
}

// isRefusal reports whether the server has said no, so that a client would get no more than was seen.
func isRefusal(err error) bool {
	_, isOwn := errors.AsType[*jsonrpc.Error](err)
	status, _ := errors.AsType[statusError](err)
	return isOwn || status == http.StatusBadRequest
}
