package registry

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	pep440 "github.com/aquasecurity/go-pep440-version"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var distribution = text.Lazy(`\.(whl|zip|tgz|tbz|txz|tlz|tar|tar\.(gz|bz2|xz|lz|lzma))$`)

// A pypiVersion is shared by the files that spell it alike.
type pypiVersion struct {
	pep440.Version
	// order is its place among the project's versions, lowest first.
	order        int
	isPrerelease bool
}

// A candidate is a file of the project, with what its name says.
type candidate struct {
	indexFile
	version *pypiVersion
	// A wheel has each kind of tag.
	pythons, abis, platforms []string
	// build is a wheel's build number plus one, or zero, and buildSuffix the rest of that tag.
	build       int
	buildSuffix string
	// described is the file's own metadata, once that has been read.
	described *pyproject
}

func (c *candidate) isWheel() bool { return c.platforms != nil }

// candidates drops the files whose names are not of this project and a valid version, as pip does.
func candidates(project string, files []indexFile) []*candidate {
	const longestFileName = 255
	var all []*candidate
	versions := map[string]*pypiVersion{}
	for _, file := range files {
		ext := distribution().FindString(file.name)
		if ext == "" || len(file.name) > longestFileName || strings.ContainsAny(file.name, `/\`) {
			continue
		}
		c := &candidate{indexFile: file}
		c.requiresPython = strings.Join(strings.Fields(c.requiresPython), "")
		c.isDoubtful = !slices.Contains([]string{".whl", ".tar.gz", ".zip"}, ext) // uv takes no other kind
		rest := afterProject(project, strings.TrimSuffix(file.name, ext))
		if ext == ".whl" {
			c.isDoubtful = strings.Count(file.name, "-") != strings.Count(rest, "-")+1
			rest = c.readWheelTags(rest)
		}
		if versions[rest] == nil {
			parsed, err := pep440.Parse(rest)
			if err != nil {
				continue
			}
			versions[rest] = &pypiVersion{Version: parsed, isPrerelease: parsed.IsPreRelease()}
		}
		c.version = versions[rest]
		all = append(all, c)
	}
	sorted := slices.SortedFunc(maps.Values(versions), func(a, b *pypiVersion) int { return a.Compare(b.Version) })
	for i := 1; i < len(sorted); i++ {
		sorted[i].order = sorted[i-1].order + sorted[i].Compare(sorted[i-1].Version)
	}
	return all
}

// afterProject returns what follows the project's name, which may itself hold hyphens.
func afterProject(project, stem string) string {
	for i, r := range stem {
		if r == '-' && fingerprints.NormalName(fact.PyPI, stem[:i]) == project {
			return stem[i+1:]
		}
	}
	return ""
}

// readWheelTags reads VERSION[-BUILD]-PYTHON-ABI-PLATFORM and returns the version.
func (c *candidate) readWheelTags(s string) string {
	parts := strings.Split(s, "-")
	if len(parts) != 4 && len(parts) != 5 {
		return ""
	}
	if len(parts) == 5 {
		c.buildSuffix = strings.TrimLeft(parts[1], "0123456789")
		number, err := strconv.ParseInt(strings.TrimSuffix(parts[1], c.buildSuffix), 10, 62)
		c.build, c.isDoubtful = int(number)+1, c.isDoubtful || err != nil
	}
	// pip reads tags in any letter case, and uv does not.
	written := strings.Join(parts[len(parts)-3:], "-")
	tags := strings.Split(strings.ToLower(written), "-")
	c.pythons, c.abis, c.platforms = strings.Split(tags[0], "."), strings.Split(tags[1], "."), strings.Split(tags[2], ".")
	c.isDoubtful = c.isDoubtful || written != strings.ToLower(written)
	return parts[0]
}

// compareBuilds matters because a publisher can add a higher build to an old release, and installers take it.
func compareBuilds(a, b *candidate) int {
	return cmp.Or(cmp.Compare(a.build, b.build), cmp.Compare(a.buildSuffix, b.buildSuffix))
}
