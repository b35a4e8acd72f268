package pin

import (
	"context"
	"fmt"
	"slices"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
)

// Pin asks a config's servers, and writes those that pass to the lock beside it.
func Pin(ctx context.Context, config string, options Options) (*finding.Report, error) {
	j, err := open(config, options)
	if err != nil {
		return nil, err
	}
	servers := j.servers()
	parts, err := visit(ctx, servers, (*server).pin)
	if err != nil {
		return nil, err
	}
	if err := j.save(servers); err != nil {
		return nil, err
	}
	return j.report(ctx, parts, j.peers())
}

func (s *server) pin(ctx context.Context) {
	if s.isGone() {
		s.remark(&s.Accepted, "is no longer in the config, and its pin was removed.")
		return
	}
	if s.isSkipped() {
		return
	}
	switch err := s.approve(ctx); {
	case err == nil:
		s.remark(&s.Notes, "is pinned, with %s.", summary(s.approved))
	case s.pinned != nil:
		s.remark(&s.Unsettled, "keeps its older pin: %v.", err)
	default:
		s.remark(&s.Unsettled, "was not pinned: %v.", err)
	}
}

func (s *server) approve(ctx context.Context) error {
	launch, err := s.launch()
	if err != nil {
		return err
	}
	catalog, served, err := s.ask(ctx)
	if err != nil {
		return err
	}
	s.toJudge, served.ID, served.Launch = *catalog, s.id, launch
	// The report leaves out secrets. The decision reads every word.
	refusal := rulesOf(s.judge(catalog, nil), func(f finding.Finding) bool { return f.Severity >= finding.High || isUnread(f) })
	if refusal != "" {
		s.noteDrift(&s.Launches, &s.Definitions, served)
		return fmt.Errorf("what it serves was refused (%s)", refusal)
	}
	s.noteDrift(&s.Accepted, &s.Accepted, served)
	s.approved = served
	return nil
}

func (s *server) noteDrift(launches, definitions *[]fact.Remark, served *lockfile.Server) {
	if s.pinned == nil {
		return
	}
	if change := launchChange(s.pinned.Launch, served.Launch); change != "" {
		s.remark(launches, "has another launch. %s", change)
	}
	s.noteChanges(definitions, served)
}

// peers takes the tools from the lock, so that servers which were not asked count too.
func (j *job) peers() (peers []fact.PinnedServer) {
	for _, e := range j.entries {
		pinned := j.lock.Pin(j.idOf(e.Server))
		if pinned == nil || e.Disabled {
			continue
		}
		peer := fact.PinnedServer{Server: e.Server}
		for _, d := range slices.CompactFunc(slices.Clone(pinned.Tools), func(a, b lockfile.Definition) bool { return a.Name == b.Name }) {
			tool, hints := jsonrpc.Value(d.JSON), map[string]bool{}
			for hint, claim := range tool.Get("annotations").Members() {
				hints[hint] = string(claim) == "true"
			}
			peer.Tools = append(peer.Tools, fact.Definition{Name: d.Name, Description: fact.Snippet{Text: tool.Get("description").Text()}, Annotations: hints})
		}
		peers = append(peers, peer)
	}
	return peers
}
