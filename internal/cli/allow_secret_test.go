package cli_test

import (
	"strings"
	"testing"
)

func TestAllowShowsNoTokenOfAnAddress(t *testing.T) {
	enter(t, files{})
	_, stdout, stderr := run(t, "allow --policy policy.yaml https://w.invalid/s/Zq7vK2mXw9Lp4/mcp")
	if out := stdout + stderr; strings.Contains(out, "Zq7v") || !strings.Contains(out, "w.invalid/s/*****") {
		t.Errorf("got %s", out)
	}
}
