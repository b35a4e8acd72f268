package vet

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// A reach is what some code can touch.
type reach struct{ capabilities, hosts, env places }

// places holds names, each with the first place that shows it.
type places map[string]fact.Span

func (p places) note(name string, at fact.Span) {
	if _, known := p[name]; !known && name != "" {
		p[name] = at
	}
}

func sorted(p places) []string { return slices.Sorted(maps.Keys(p)) }

func newReach() *reach { return &reach{places{}, places{}, places{}} }

// reaches are those of a whole target and of its parts.
type reaches struct {
	whole, atImport, atInstall *reach
	tools                      map[string]*reach
}

func reachesOf(target *fact.Target) reaches {
	r := reaches{newReach(), newReach(), newReach(), map[string]*reach{}}
	idle := idleSamples(target)
	for i := range target.Effects {
		e := &target.Effects[i]
		if !e.IsOwn() || e.Trigger == fact.InScript && idle[e.Entry] {
			continue
		}
		r.whole.add(e)
		switch {
		case e.Tool != "":
			r.tools[e.Tool] = cmp.Or(r.tools[e.Tool], newReach())
			r.tools[e.Tool].add(e)
		case e.Trigger == fact.AtImport:
			r.atImport.add(e)
		case e.Trigger == fact.AtInstall:
			r.atInstall.add(e)
		}
	}
	for _, s := range target.Servers {
		if s.Loaded {
			r.whole.hosts.note(text.Host(s.URL.Text), s.URL.At)
		}
	}
	return r
}

// idleSamples are the sample hooks of a clone that no other file runs or names. Git never runs them, so they
// are not in the inventory. The rules still judge them, or such a name would be a place to hide.
func idleSamples(target *fact.Target) map[*fact.File]bool {
	idle := map[*fact.File]bool{}
	for _, f := range target.Files {
		if strings.HasSuffix(f.Path, ".sample") && strings.HasSuffix("/"+f.Dir(), "/.git/hooks") {
			idle[f] = true
		}
	}
	if len(idle) == 0 {
		return nil
	}
	named := map[string]bool{}
	for _, r := range target.References {
		if !idle[r.From.File] {
			named[path.Base(r.Path)] = true
		}
	}
	maps.DeleteFunc(idle, func(f *fact.File, _ bool) bool { return named[path.Base(f.Path)] })
	return idle
}

var capabilityOf = map[fact.EffectKind]finding.Capability{
	fact.Read: finding.FSRead, fact.Write: finding.FSWrite, fact.Delete: finding.FSWrite, fact.SetMode: finding.FSWrite,
	fact.Send: finding.Network, fact.Run: finding.Exec, fact.RunShell: finding.Exec, fact.Evaluate: finding.Eval,
	fact.GetVariable: finding.Env, fact.Reply: finding.Env,
}

func (r *reach) add(e *fact.Effect) {
	r.can(capabilityOf[e.Kind], e.At)
	switch e.Kind {
	case fact.Read:
		if fingerprints.Credentials.Holds(e.Object) {
			r.can(finding.Credentials, e.At)
		}
	case fact.GetVariable:
		r.addVariable(e.Object, e.At)
	case fact.Send:
		r.hosts.note(text.Host(e.Object), e.At)
		// A key that was read at import time is still this code's to use.
		for _, o := range slices.Concat(e.Inputs, e.SignIn) {
			if o.Kind == fact.Variable && !strings.Contains(o.Detail, "*") {
				r.addVariable(o.Detail, e.At)
			}
		}
	}
}

func (r *reach) can(capability finding.Capability, at fact.Span) {
	r.capabilities.note(string(capability), at)
}

func (r *reach) addVariable(name string, at fact.Span) {
	r.can(finding.Env, at)
	r.env.note(name, at)
	if fingerprints.IsSecretName(name) {
		r.can(finding.Credentials, at)
	}
}

func (r *reach) listCapabilities() []finding.Capability {
	return slices.DeleteFunc(slices.Clone(finding.Capabilities), func(c finding.Capability) bool { return r.capabilities[string(c)].File == nil })
}
