package cli_test

import (
	"testing"

	"github.com/vetgate/vetgate/internal/supply/supplytest"
)

func TestAnUpgradeToKnownMalwareIsBlocked(t *testing.T) {
	e := env(supplytest.Start(t, files{
		"npm:left-kit@1.0.0": "", "npm:left-kit@1.0.1": "", "npm:left-kit@1.0.2": "age: 1", "osv:MAL-0001-1": "affects: npm:left-kit 1.0.1",
	}).Env())
	e.expect(t, "diff npm:left-kit@1.0.0 npm:left-kit@1.0.1", "npm:left-kit@1.0.1 DO-NOT-INSTALL KNOWN-MALWARE@osv/MAL-0001-1.json")
	e.expect(t, "diff npm:left-kit@1.0.1 npm:left-kit@1.0.2", "npm:left-kit@1.0.2 VETTED")
}
