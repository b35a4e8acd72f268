package policy

import "testing"

func TestAWaiverKnowsItsTargetByAnySpelling(t *testing.T) {
	for waived, sources := range map[string]map[string]bool{
		"https://github.com/acme/notes/tree/main/skills/x": {
			"https://github.com/acme/notes#main:skills/x": true, "https://github.com/Acme/Notes.git#:skills/x": true, "git@github.com:acme/notes.git#v2:skills/x": true,
			"https://github.com/acme/notes#main:skills/y": false, "https://github.com/acme/notes": false, "https://github.com/acme/notes#main:a/skills/x": false,
			"http://github.com/acme/notes#main:skills/x": false, "https://github.com@other.example/acme/notes#main:skills/x": false, "skills/x": false,
		},
		"https://gitlab.com/a/b/c/-/tree/next/1/x": {"https://gitlab.com/a/b/c#next/1:x": true, "https://gitlab.com/a/b#next/1:x": false},
		"https://git.example/a":                    {"https://git.example/a.git#release/1": true, "https://git.example/A": false, "https://git.example/a#:x": false},
		"npm:@a/b":                                 {"npm:@a/b@1.0.0": true, "npm:@a/b": true, "npm:@a/bc": false},
		"pypi:Notes_Kit==1.0":                      {"pypi:notes-kit": true, "pypi:notes-kit2": false},
	} {
		glob := originOf(Acceptance{Source: waived}.targetGlob())
		for source, want := range sources {
			if glob.covers(originOf(source)) != want {
				t.Errorf("%s for %s: want %v", glob, source, want)
			}
		}
	}
	if pinned := originOf("https://github.com/a/b#v1"); pinned.covers(originOf("https://github.com/a/b#v2")) || !pinned.covers(originOf("https://github.com/a/b/tree/v1")) {
		t.Error("a ref that the user wrote must hold, and alone")
	}
}
