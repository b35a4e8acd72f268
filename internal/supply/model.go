package supply

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/supply/huggingface"
	"github.com/vetgate/vetgate/scan/fact"
)

// A modelRecord is what evidence shows of the hub's reply.
type modelRecord struct {
	Name     string `json:"name"`
	Status   string `json:"status,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Gated    bool   `json:"gated,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Pickles  string `json:"pickle_weights,omitempty"`
	Inert    string `json:"other_weights,omitempty"`
}

func (l *Client) lookUpModel(ctx context.Context, s *fact.Reputation) {
	if err := huggingface.Validate(s.Asked.Name, s.Asked.Version); err != nil {
		refuse(s, err)
		return
	}
	s.Name, s.Version = s.Asked.Name, s.Asked.Version
	m, err := l.hub.Model(ctx, s.Name, s.Version)
	switch {
	case err == nil:
		s.Model = &fact.ModelRepo{Commit: m.Commit, Gated: m.Gated, Disabled: m.Disabled, Pickles: len(m.Pickles), Inert: len(m.Inert)}
		record := modelRecord{s.Name, "", m.Commit, m.Gated, m.Disabled, strings.Join(m.Pickles, ", "), strings.Join(m.Inert, ", ")}
		s.Record = newRecord("hf/"+s.Name, record, l.hub.Source(), m.Retrieved)
		return
	case errors.Is(err, huggingface.ErrUnseen):
		s.Absence = fact.Unseen
	case errors.Is(err, huggingface.ErrNoRevision):
		s.Absence = fact.NoSuchVersion
	default:
		s.Unchecked = append(s.Unchecked, Unchecked(s.Label()+" on the hub", l.hub.Source(), err))
	}
	s.Record = newRecord("hf/"+s.Name, modelRecord{Name: s.Name, Status: err.Error()}, l.hub.Source(), time.Now())
}
