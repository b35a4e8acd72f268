package hook

import (
	"slices"
	"strings"
)

// readPatch reads the text that apply_patch takes. Whatever stands around it, such as a shell's here-document, is passed over.
func readPatch(patch string) []change {
	var changes []change
	lines := strings.Split(strings.ReplaceAll(patch, "\r\n", "\n"), "\n")
	for i, line := range lines {
		action, path := patchHeader(line)
		if action == "" {
			continue
		}
		body := lines[i+1:]
		var destination string
		if len(body) > 0 && strings.HasPrefix(body[0], "*** Move to: ") {
			destination, body = strings.TrimSpace(strings.TrimPrefix(body[0], "*** Move to: ")), body[1:]
		}
		if end := slices.IndexFunc(body, endsSection); end >= 0 {
			body = body[:end]
		}
		for len(body) > 0 && body[len(body)-1] == "" {
			body = body[:len(body)-1]
		}
		update := func(before string) (string, bool) { return applyHunks(before, body) }
		switch {
		case action == "Add":
			changes = append(changes, change{path: path, rewrite: func(string) (string, bool) { return update("") }, words: newLines(body), isAuthored: true})
		case action == "Delete":
			changes = append(changes, change{path: path, removes: true})
		case destination != "":
			changes = append(changes, change{path: destination, from: path, rewrite: update, words: newLines(body), isAuthored: true}, change{path: path, removes: true})
		default:
			changes = append(changes, change{path: path, rewrite: update, words: newLines(body), isEdit: true, isAuthored: true})
		}
	}
	return changes
}

func patchHeader(line string) (action, path string) {
	rest, isMarker := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	action, path, _ = strings.Cut(rest, " File: ")
	if !isMarker || path == "" || action != "Add" && action != "Update" && action != "Delete" {
		return "", ""
	}
	return action, strings.TrimSpace(path)
}

func endsSection(line string) bool {
	action, _ := patchHeader(line)
	return action != "" || strings.HasPrefix(strings.TrimSpace(line), "*** End Patch")
}

// newLines gives the text that a section leaves behind.
func newLines(body []string) string {
	var lines []string
	hunks, _ := readHunks(body)
	for _, h := range hunks {
		lines = append(lines, h.new...)
	}
	return strings.Join(lines, "\n")
}

// A hunk replaces the first run of old lines after its anchor.
type hunk struct {
	anchor   string
	old, new []string
	atEnd    bool
}

func readHunks(body []string) (hunks []hunk, ok bool) {
	hunks = []hunk{{}}
	for _, line := range body {
		switch h := &hunks[len(hunks)-1]; {
		case strings.HasPrefix(line, "@@"):
			hunks = append(hunks, hunk{anchor: strings.TrimSpace(line[2:])})
		case strings.TrimSpace(line) == "*** End of File":
			h.atEnd = true
		case line == "" || line[0] == ' ':
			kept := strings.TrimPrefix(line, " ")
			h.old, h.new = append(h.old, kept), append(h.new, kept)
		case line[0] == '-':
			h.old = append(h.old, line[1:])
		case line[0] == '+':
			h.new = append(h.new, line[1:])
		default:
			return nil, false
		}
	}
	return hunks, true
}

// applyHunks does as Codex does: lines that have no context go at the end of the file.
func applyHunks(before string, body []string) (after string, ok bool) {
	hunks, ok := readHunks(body)
	var rest, done, added []string
	if before != "" {
		rest = strings.Split(strings.TrimSuffix(before, "\n"), "\n")
	}
	for _, h := range hunks {
		if h.anchor != "" {
			at := seek(rest, []string{h.anchor})
			if at < 0 {
				return "", false
			}
			done, rest = append(done, rest[:at+1]...), rest[at+1:]
		}
		if len(h.old) == 0 {
			added = append(added, h.new...)
			continue
		}
		skipped := 0
		if h.atEnd {
			skipped = max(0, len(rest)-len(h.old))
		}
		at := seek(rest[skipped:], h.old)
		if at < 0 {
			return "", false
		}
		done, rest = append(append(done, rest[:skipped+at]...), h.new...), rest[skipped+at+len(h.old):]
	}
	return strings.Join(slices.Concat(done, rest, added), "\n") + "\n", ok
}

// seek finds a run of lines as it is written, or else with other white space around them.
func seek(lines, run []string) int {
	for _, trim := range []func(string) string{
		func(s string) string { return s }, func(s string) string { return strings.TrimRight(s, " \t") }, strings.TrimSpace,
	} {
		for i := 0; i+len(run) <= len(lines); i++ {
			if slices.EqualFunc(lines[i:i+len(run)], run, func(a, b string) bool { return trim(a) == trim(b) }) {
				return i
			}
		}
	}
	return -1
}
