package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vetgate/vetgate/internal/policy"
)

const repository = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]+`")
	longFlag    = regexp.MustCompile(`--[a-z][a-z-]*`)
)

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	top, _ := filepath.Glob(repository + "/*.md")
	docs, _ := filepath.Glob(repository + "/docs/*.md")
	pages := map[string]string{}
	for _, name := range append(top, docs...) {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	if len(docs) == 0 {
		t.Fatal("docs/ has no page")
	}
	return pages
}

// captures returns what the pattern's first group holds at each match.
func captures(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range captures(`(?m)^#+ (.*)$`, fencedBlock.ReplaceAllString(page, "")) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for name, page := range pages {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, link := range captures(`(?:\]\(|src=")([^:)"]+)[)"]`, prose) {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			linked := name
			if file != "" {
				linked = filepath.Join(filepath.Dir(name), file)
			}
			if _, err := os.Stat(linked); err != nil {
				t.Errorf("%s links to %s, which is not there", name, link)
			} else if hasAnchor && !slices.Contains(anchorsOf(pages[linked]), anchor) {
				t.Errorf("%s links to %s, which has no such heading", name, link)
			}
		}
	}
}

func TestTheManualsPathsAreInTheRepository(t *testing.T) {
	const path = "(?:`|\\./|scan )((?:cmd|corpus|fingerprints|internal|reporters|rules|scan|\\.ci)/[\\w./-]*)[`\\s]"
	for name, page := range manual(t) {
		for _, named := range captures(path, page) {
			if _, err := os.Stat(filepath.Join(repository, named)); err != nil {
				t.Errorf("%s names %s, which is not there", name, named)
			}
		}
	}
}

func TestTheManualsPoliciesOpen(t *testing.T) {
	for name, page := range manual(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			if isPreCommits := strings.HasPrefix(block[2], "repos:"); block[1] != "yaml" || isPreCommits {
				continue
			}
			if _, err := policy.Parse(name, []byte(block[2])); err != nil {
				t.Errorf("%v, in:\n%s", err, block[2])
			}
		}
	}
}

func TestTheManualsCommandsTakeTheirFlags(t *testing.T) {
	pages := manual(t)
	for _, c := range commands(t) {
		flags := append(captures("(?m)^- `(?:-., )?(--[a-z-]+)", strings.Join(c.flags, "")), "--help")
		for name, page := range pages {
			// What follows a quote, a pipe or " -- " is another program's.
			for _, line := range captures("vetgate "+c.name+"( [^\n`\"|#]*)", page) {
				own, _, _ := strings.Cut(line, " -- ")
				for _, flag := range longFlag.FindAllString(own, -1) {
					if !slices.Contains(flags, flag) {
						t.Errorf("%s gives %s the flag %s, which it does not take", name, c.name, flag)
					}
				}
			}
		}
	}
}
