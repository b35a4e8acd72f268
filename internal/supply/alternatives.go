package supply

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/supply/registry"
	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/parallel"
)

// alternatives looks at the picks after the first, which the installer takes on another Node or Python.
// They answer for malware and for their contents. That one is old or deprecated is
// no reason to stop an install that most likely takes another.
func (l *Client) alternatives(ctx context.Context, q Query, project *registry.Project, picks []*registry.Release, walks map[*registry.Release]bool) []Result {
	return parallel.MapAtOnce(sideBySide, picks, func(rel *registry.Release) Result {
		s := &fact.Reputation{Asked: q.Requirement, Index: q.Index, OnExtraIndex: l.Registry.IsExtra(q.Ecosystem, q.Index), AtGate: q.AtGate, AsServer: q.AsServer, Name: rel.Name, Version: rel.Version}
		result := l.lookUpRelease(ctx, q, s, found{project: project, rel: rel, skipsTree: !walks[rel]}, nil)
		s.Advisories = slices.DeleteFunc(s.Advisories, func(a fact.Advisory) bool { return !a.Malware })
		if s.Release != nil {
			s.Release.Deprecated, s.Release.NewPublisher = false, false
		}
		return result
	})
}

// distinctTrees holds the picks whose dependencies are not those of an earlier one.
func distinctTrees(picks []*registry.Release, extras []string) map[*registry.Release]bool {
	seen, trees := map[string]bool{}, map[*registry.Release]bool{}
	for _, rel := range picks {
		needs := fmt.Sprint(rel.Dependencies(extras))
		trees[rel], seen[needs] = !seen[needs] || rel.ManifestPartial || rel.HasShrinkwrap, true
	}
	return trees
}

// distinct drops each wheel that a scan would read as it does an earlier one of its release.
func distinct(first Result, others []Result) []Result {
	if len(others) == 0 {
		return nil
	}
	seen := map[string]bool{sourceOf(first): true}
	return slices.DeleteFunc(others, func(r Result) bool {
		source := sourceOf(r)
		isRepeat := source != "" && seen[source] && len(r.Reputation.Unchecked) == 0
		seen[source] = true
		return isRepeat
	})
}

// sourceOf identifies a wheel by all that it holds, but for what differs between builds of the
// same source: machine code, and the lists of its files and tags. It is "" for anything else.
func sourceOf(r Result) string {
	const maxUnpacked = 256 << 20
	if r.Release == nil || path.Ext(r.Release.Filename) != ".whl" || r.Archive == nil {
		return ""
	}
	var files []string
	left := int64(maxUnpacked)
	for member, err := range archive.Members(r.Release.Filename, r.Archive, maxUnpacked) {
		if err != nil || member.Escape+member.Link != "" || member.Encrypted {
			return ""
		}
		if member.Content == nil || path.Ext(path.Dir(member.Name)) == ".dist-info" && slices.Contains([]string{"RECORD", "WHEEL"}, path.Base(member.Name)) {
			continue
		}
		content, err := io.ReadAll(io.LimitReader(member.Content, left))
		if left -= int64(len(content)); err != nil || left <= 0 {
			return ""
		}
		if module, _, _ := strings.Cut(path.Base(member.Name), "."); isExtension(member.Name, content) {
			files = append(files, path.Join(path.Dir(member.Name), module))
		} else {
			files = append(files, fmt.Sprintf("%s %x", member.Name, sha256.Sum256(content)))
		}
	}
	slices.Sort(files)
	return fmt.Sprintf("%s %x", r.Release.Version, sha256.Sum256(fmt.Appendf(nil, "%q", files)))
}

// isExtension reports whether a file is a compiled module, by its name and by its first bytes.
func isExtension(name string, content []byte) bool {
	return slices.Contains([]string{".so", ".pyd"}, path.Ext(name)) &&
		slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ"}, func(magic string) bool { return bytes.HasPrefix(content, []byte(magic)) })
}
