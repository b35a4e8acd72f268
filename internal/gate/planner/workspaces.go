package planner

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

// workspaceOf returns the folder above that lists a project as a member, or "".
func (s *step) workspaceOf(project string) string {
	for folder := range upFrom(project) {
		if folder != project && slices.Contains(s.members(folder), project) {
			return folder
		}
	}
	return ""
}

// oddGlob matches a group, a negated class, an escape, and braces that nest, hold a range or are many. An exclusion adds no member.
var oddGlob = text.Lazy(`^(?:[^!].*)?(?:[(\\]|\[!|\{[^}]*(?:\{|\.\.)|(?:\{.*){3}|(?:,.*){20})`)

// members returns the folders of a root's workspaces.
func (s *step) members(root string) []string {
	listed := s.document(root, "package.json").Get("workspaces")
	var members []string
	for _, pattern := range slices.Concat(listed.Strings(), listed.Get("packages").Strings(), s.document(root, "pnpm-workspace.yaml").Get("packages").Strings()) {
		if oddGlob().MatchString(pattern) {
			s.unresolved(s.at, "a pattern of the project's workspaces is in a form that is not followed")
			continue
		}
		for _, plain := range table.ExpandBraces(pattern) {
			members = append(members, s.glob(root, plain, "package.json")...)
		}
	}
	slices.Sort(members)
	return slices.DeleteFunc(slices.Compact(members), func(folder string) bool { return folder == root })
}

// glob returns the folders under root that match a pattern and hold a manifest. "**" goes a few levels deep.
func (s *step) glob(root, pattern, manifest string) []string {
	const mostLevels, mostFolders = 4, 5000
	folders := []string{root}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		if part != "**" {
			folders = s.subfolders(folders, part)
			continue
		}
		for level, depth := folders, 0; depth < mostLevels && len(folders) <= mostFolders; depth++ {
			level = s.subfolders(level, "*")
			folders = append(folders, level...)
		}
		if len(folders) > mostFolders {
			s.unresolved(s.at, "the project's workspaces span more than 5,000 folders")
			return nil
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !s.exists(path.Join(folder, manifest)) })
}

func (s *step) subfolders(folders []string, pattern string) []string {
	var found []string
	for _, folder := range folders {
		if !strings.ContainsAny(pattern, "*?[") {
			found = append(found, path.Join(folder, pattern))
			continue
		}
		if info, err := os.Stat(s.onDisk(folder)); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := os.ReadDir(s.onDisk(folder))
		for _, entry := range entries {
			if ok, _ := path.Match(pattern, entry.Name()); ok && entry.IsDir() && entry.Name() != "node_modules" && entry.Name()[0] != '.' {
				found = append(found, path.Join(folder, entry.Name()))
			}
		}
	}
	return found
}
