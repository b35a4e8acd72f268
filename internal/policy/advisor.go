package policy

import (
	"cmp"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

// Advisor holds the settings of --advise.
type Advisor struct {
	Service
	// Models has a model for every job.
	Models map[finding.Job]string
	// Prices are by model, and need not cover them all.
	Prices map[string]Price
	// Timeout is for one request.
	Timeout time.Duration
	// ReadingCalls is how many calls may go to reading one target's text, and
	// CallBytes how much of that text goes in one.
	ReadingCalls, CallBytes int
	// Search is nil unless the web is to be searched.
	Search *Search
}

// A Service is an API's base URL, and the name of the variable that holds its key.
type Service struct{ Endpoint, KeyEnv string }

// Search holds the settings of the search for advisories.
type Search struct {
	Service
	// Domains is never empty, and each takes in its subdomains.
	Domains []string
}

// A Price is for a million tokens, in the currency of the user's choice.
type Price struct{ Input, Output float64 }

// IsLocal reports whether the service is on this machine or its private network.
func (s Service) IsLocal() bool {
	u, err := url.Parse(s.Endpoint)
	return err == nil && (text.IsLocal(strings.ToLower(u.Hostname())) || !strings.ContainsAny(u.Hostname(), ".:"))
}

func (r *reader) advisor(n *yaml.Node) Advisor {
	const usualCalls, usualCallBytes, leastCallBytes = 8, 24_000, 1000
	if isNull(n) {
		return Advisor{}
	}
	fields := r.fields(n, "advisor", "endpoint", "key_env", "model", "models", "prices", "timeout", "budget", "search")
	r.require(n, "advisor", fields, "endpoint")
	budget := r.fields(fields["budget"], "budget", "calls", "bytes_per_call")
	a := Advisor{
		Service:      r.service(fields, Service{KeyEnv: "VETGATE_ADVISOR_KEY"}),
		Models:       r.models(n, fields),
		Prices:       r.prices(fields["prices"]),
		Timeout:      r.duration(fields["timeout"], "timeout", time.Minute),
		ReadingCalls: r.whole(budget["calls"], "calls", usualCalls),
		CallBytes:    r.whole(budget["bytes_per_call"], "bytes_per_call", usualCallBytes),
		Search:       r.webSearch(fields["search"]),
	}
	if a.ReadingCalls < 1 || a.CallBytes < leastCallBytes {
		r.failf(fields["budget"], "the budget needs at least 1 call, of at least %d bytes", leastCallBytes)
	}
	return a
}

var variableName = text.Lazy(`^[A-Z_][A-Z0-9_]*$`)

func (r *reader) service(fields map[string]*yaml.Node, usual Service) Service {
	s := Service{
		Endpoint: cmp.Or(r.address(fields["endpoint"], "endpoint"), usual.Endpoint),
		KeyEnv:   cmp.Or(r.text(fields["key_env"], "key_env"), usual.KeyEnv),
	}
	if strings.HasPrefix(strings.ToLower(s.Endpoint), "http:") && !s.IsLocal() {
		r.failf(fields["endpoint"], "endpoint must be https, unless it is on this machine or a private network")
	}
	// The value is not repeated, since it may be the key itself.
	if !variableName().MatchString(s.KeyEnv) {
		r.failf(fields["key_env"], "key_env takes the name of a variable in capitals, such as %s, and never the key", usual.KeyEnv)
	}
	return s
}

func (r *reader) models(n *yaml.Node, fields map[string]*yaml.Node) map[finding.Job]string {
	usual := r.text(fields["model"], "model")
	own := r.fields(fields["models"], "models", string(finding.Extract), string(finding.Explain), string(finding.Inspect))
	models := map[finding.Job]string{}
	for _, job := range finding.Jobs {
		if models[job] = cmp.Or(r.text(own[string(job)], string(job)), usual); models[job] == "" {
			r.failf(n, "advisor has no model to %s; set the key \"model\"", job)
		}
	}
	return models
}

func (r *reader) prices(n *yaml.Node) map[string]Price {
	prices := map[string]Price{}
	for _, p := range r.pairs(n, "prices") {
		fields := r.fields(p.value, "a price", "input", "output")
		r.require(p.value, "a price", fields, "input", "output")
		prices[r.text(p.key, "a model")] = Price{Input: r.amount(fields["input"], "input"), Output: r.amount(fields["output"], "output")}
	}
	return prices
}

func (r *reader) amount(n *yaml.Node, what string) float64 {
	const most = 1e9
	written := r.text(n, what)
	amount, err := strconv.ParseFloat(written, 64)
	if n != nil && (err != nil || math.IsNaN(amount) || amount < 0 || amount > most) {
		r.failf(n, "%s must be the price of a million tokens, such as 0.15, not %q", what, written)
	}
	return amount
}

func (r *reader) webSearch(n *yaml.Node) *Search {
	if n == nil {
		return nil
	}
	fields := r.fields(n, "search", "endpoint", "key_env", "domains")
	r.require(n, "search", fields, "domains")
	s := &Search{Service: r.service(fields, Service{Endpoint: "https://api.tavily.com", KeyEnv: "TAVILY_API_KEY"})}
	for _, item := range r.filledList(fields["domains"], "domains") {
		domain := strings.ToLower(r.text(item, "a domain"))
		if text.Host(domain) != domain {
			r.failf(item, "domain %q must be a bare name such as osv.dev, which takes in its subdomains", domain)
		}
		s.Domains = append(s.Domains, domain)
	}
	return s
}
