package reporters

import (
	"github.com/charmbracelet/lipgloss"

	"github.com/vetgate/vetgate/scan/finding"
)

func (p *page) inventory(inv finding.Inventory) {
	lists := nameLists(inv)
	if len(lists) == 0 && !hasCode(inv) {
		return
	}

	p.heading("Inventory")
	if hasCode(inv) {
		p.capabilities(inv)
		p.gap()
	}
	for _, list := range lists {
		shown := p.limit(len(list.Names), shownItems)
		if list.Title == serversTitle {
			p.servers(inv.Servers[:shown])
		} else {
			p.facts(p.term(list.Title), list.Names[:shown]...)
		}
		p.more(p.term(""), len(list.Names)-shown)
	}
}

// term is the left column of a list of definitions.
func (p *page) term(title string) string {
	return indent + pad(p.faint(title), len("Resources  "))
}

// servers gives each a line, with what it launches or connects to.
func (p *page) servers(servers []finding.Server) {
	room, nameWidth := p.room(p.term("")), 0
	for _, server := range servers {
		nameWidth = min(max(nameWidth, lipgloss.Width(server.Name)), room/2)
	}
	p.hang(p.term(serversTitle), mapped(servers, func(server finding.Server) string {
		return pad(clip(server.Name, nameWidth), nameWidth+2) + p.faint(clip(launchOf(server), room-nameWidth-2))
	}))
}
