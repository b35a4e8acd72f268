package clients

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// A misspelt key or root would turn a check off in silence.
func TestTheRecordsAreWellFormed(t *testing.T) {
	keys := []string{"credentials", "dotenv", "personal", "startup", "client-configs"}
	for _, m := range regexp.MustCompile(`(?m)^#   ([a-z-]+) `).FindAllStringSubmatch(Text, -1) {
		keys = append(keys, m[1])
	}
	roots := []string{"@project", "@above"}
	for _, row := range append(All().Rows("root"), All().Rows("setting")...) {
		roots = append(roots, "@"+row[0])
	}
	for _, line := range All().lines {
		if key, _, _ := strings.Cut(line, " "); !slices.Contains(keys, key) {
			t.Errorf("the key is not documented: %s", line)
		}
		for _, root := range regexp.MustCompile(`@[a-z-]+`).FindAllString(line, -1) {
			if !slices.Contains(roots, root) {
				t.Errorf("there is no root %s: %s", root, line)
			}
		}
	}
	for _, glob := range slices.Concat(All().Words("configs"), All().Words("manifests"), All().Words("hooks"), All().Words("editor")) {
		if !doublestar.ValidatePattern(glob) || glob != strings.ToLower(glob) {
			t.Errorf("%s is no glob in lower case", glob)
		}
	}
}

func TestAClientWithAHookHasAllThatItNeeds(t *testing.T) {
	for _, r := range Each() {
		if r.Value("names")+r.Value("hook") == "" {
			continue
		}
		if len(r.Words("hook-file")) != 2 || slices.ContainsFunc([]string{"names", "title", "hooks", "tools", "payload"}, func(key string) bool { return r.Value(key) == "" }) ||
			(r.Value("hook") == "") != strings.HasSuffix(r.Value("hook-file"), ".js") {
			t.Errorf("%s lacks a key", r.Name)
		}
		for _, line := range r.Lines("hook") {
			if _, entry, _ := strings.Cut(line, " "); !json.Valid(regexp.MustCompile(`\$(posix|powershell|native|(milli)?seconds)\b`).ReplaceAll([]byte(entry), []byte("1"))) {
				t.Errorf("%s: %s is not JSON", r.Name, entry)
			}
		}
	}
}
