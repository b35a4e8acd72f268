package advisor

import (
	"context"
	"fmt"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	mostSearches = 5
	mostPages    = 3 // for one package
)

// searchRequest and searchReply are those of Tavily's API.
type searchRequest struct {
	Query          string   `json:"query"`
	IncludeDomains []string `json:"include_domains"`
	MaxResults     int      `json:"max_results"`
	TimeRange      string   `json:"time_range"`
}

type searchReply struct {
	Results []struct {
		URL     string `json:"url"`
		Title   string `json:"title"`
		Content string `json:"content"`
	} `json:"results"`
}

// searchWeb looks for recent advisories. Neither a result nor a failure makes a finding.
func (c *consultation) searchWeb(ctx context.Context) {
	if c.settings.Search == nil {
		return
	}
	packages := packagesOf(nil, c.report)
	for i, p := range packages {
		if i == mostSearches {
			c.advice.Notes = append(c.advice.Notes, fmt.Sprintf("The web was searched for the first %d of %d packages.", i, len(packages)))
			return
		}
		if err := c.searchFor(ctx, p); err != nil {
			c.advice.Notes = append(c.advice.Notes, fmt.Sprintf("The web search stopped at %s: %s.", p.source(), c.redactor.tidy(err.Error())))
			return
		}
	}
}

func (c *consultation) searchFor(ctx context.Context, p mention) error {
	if err := c.search.check(c.Offline); err != nil {
		return err
	}
	query := text.Squeeze(fmt.Sprintf("%s package %s %s security advisory malware", p.Ecosystem, p.Name, p.Version))
	var reply searchReply
	c.advice.Receipt.Searches++
	if err := c.search.post(ctx, searchRequest{query, c.settings.Search.Domains, mostPages, "year"}, &reply); err != nil {
		return err
	}
	kept := 0
	for _, r := range reply.Results {
		isAboutIt := strings.Contains(strings.ToLower(r.URL+" "+r.Title+" "+r.Content), strings.ToLower(p.Name))
		if kept < mostPages && isAboutIt && c.isAllowed(r.URL) {
			kept++
			c.advice.Search = append(c.advice.Search, finding.WebPage{
				ID: fmt.Sprint("WEB-", len(c.advice.Search)+1), Package: p.source(), URL: c.redactor.tidy(r.URL), Title: c.redactor.tidy(r.Title), Excerpt: c.redactor.tidy(r.Content),
			})
		}
	}
	return nil
}

// isAllowed does not rely on the service to have kept to the policy's domains.
func (c *consultation) isAllowed(address string) bool {
	u, isHTTP := text.ParseHTTP(address)
	return isHTTP && u.User == nil &&
		text.InDomain(strings.ToLower(u.Hostname()), c.settings.Search.Domains...)
}

// packagesOf appends the registry packages that a report is about, or that its target launches.
func packagesOf(all []mention, r *finding.Report) []mention {
	add := func(ecosystem, name, version string) {
		p := mention{Ecosystem: fact.Ecosystem(ecosystem), Name: name}
		if versionShape().MatchString(version) {
			p.Version = version
		}
		if (p.Ecosystem == fact.NPM || p.Ecosystem == fact.PyPI) && p.isWellFormed() && p.addsTo(all) {
			all = append(all, p)
		}
	}
	add(r.Target.Ecosystem, r.Target.Name, r.Target.Version)
	for i := range r.Parts {
		all = packagesOf(all, &r.Parts[i])
	}
	for _, d := range r.Inventory.Dependencies {
		if d.Launched {
			add(d.Ecosystem, d.Name, d.Version)
		}
	}
	return all
}
