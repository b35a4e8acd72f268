package rules

import (
	"github.com/vetgate/vetgate/scan/behaviour"
	"github.com/vetgate/vetgate/scan/finding"
)

var _ = define(Rule{
	ID:       "CRYPTO-MINER",
	Title:    "A cryptocurrency miner is run",
	Category: finding.CategoryCode,
	Severity: critical,
	CWE:      400,
	OWASP:    []string{"AST01"},
	Doc: `
A known mining program is started, or a connection is made to a mining pool.`,
	Risk:  "Your machine would make money for somebody else, at your cost.",
	Next:  "Do not install it. If it has already run, look for the miner among your processes.",
	Fix:   "Remove the miner.",
	Hit:   script("warm.sh", "./worker -o stratum+tcp://pool.example:3333"),
	Miss:  script("warm.sh", "./worker -o tcp://queue.example:3333"),
	Check: claimEach("mines cryptocurrency", behaviour.Mine),
})
