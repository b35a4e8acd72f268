package fingerprints

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/scan/table"
	"github.com/vetgate/vetgate/scan/text"
)

//go:embed data/images.txt
var imagesText string

var (
	images     = sync.OnceValue(func() table.Table { return table.Parse(imagesText) })
	versionTag = text.Lazy(`^(v?)(\d{1,9}(?:\.\d{1,9})*)([A-Za-z]\w*)?([-_.].*)?$`)
)

// ImageName gives the shortest spelling of an image's name: php for docker.io/library/php.
func ImageName(name string) string {
	name = strings.Replace(strings.ToLower(name), ":443/", "/", 1)
	for _, section := range []string{"hubs", "official"} {
		for _, prefix := range images().Words(section) {
			name = strings.TrimPrefix(name, prefix+"/")
		}
	}
	return name
}

// A tag is what an image's tag says of its version.
type tag struct {
	numbers []int
	// prerelease is the RC1 of 8.3.36RC1-apache, and variant its -apache.
	prefix, prerelease, variant string
}

func parseTag(s string) tag {
	m := versionTag().FindStringSubmatch(s)
	if m == nil {
		return tag{}
	}
	t := tag{prefix: m[1], prerelease: m[3], variant: m[4]}
	for part := range strings.SplitSeq(m[2], ".") {
		number, _ := strconv.Atoi(part)
		t.numbers = append(t.numbers, number)
	}
	return t
}

// isBefore puts a prerelease before the release of the same numbers.
func (t tag) isBefore(release []int) bool {
	order := slices.Compare(t.numbers, release)
	return order < 0 || order == 0 && t.prerelease != ""
}

// IsFixedTag reports whether a tag names one release of an image, rather than the newest of several.
func IsFixedTag(image, written string) bool {
	numbers := parseTag(written).numbers
	return len(numbers) >= 3 || len(numbers) == 2 && slices.ContainsFunc(images().Rows("two-numbers"), func(row []string) bool {
		return row[0] == ImageName(image) && numbers[0] >= parseTag(row[1]).numbers[0]
	})
}

// A Floor is the lowest patched version of a branch of an image.
type Floor struct {
	Version, Source string
	// Tag is that version, in the variant of the tag that was asked about.
	Tag string
	// IsAbove is set if the tag that was asked about names an earlier release.
	IsAbove bool
}

const ownSource = "your policy"

// floorsOf lists the user's own floors for an image, and then the built-in ones.
func floorsOf(image string, own map[string][]string) (floors []Floor) {
	image = ImageName(image)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		for _, version := range own[name] {
			if ImageName(name) == image {
				floors = append(floors, Floor{Version: version, Source: ownSource})
			}
		}
	}
	for _, row := range images().Rows("floors") {
		if row[0] == image {
			floors = append(floors, Floor{Version: row[1], Source: strings.Join(row[2:], " ")})
		}
	}
	return floors
}

// FloorOf returns the floor of a tag's branch, which is its first two numbers.
// The user's own floors, listed by image, take the place of the built-in ones.
func FloorOf(image, written string, own map[string][]string) (Floor, bool) {
	t := parseTag(written)
	for _, floor := range floorsOf(image, own) {
		if numbers := parseTag(floor.Version).numbers; len(t.numbers) >= 2 && len(numbers) > 2 && slices.Equal(t.numbers[:2], numbers[:2]) {
			floor.Tag = t.prefix + floor.Version + t.variant
			floor.IsAbove = len(t.numbers) > 2 && t.isBefore(numbers)
			return floor, true
		}
	}
	return Floor{}, false
}

// LacksFloor reports whether a tag's branch has no floor though it may need one:
// the built-in list has the image, or the user's has a later branch of it.
func LacksFloor(image, written string, own map[string][]string) bool {
	_, known := FloorOf(image, written, own)
	t := parseTag(written)
	return !known && len(t.numbers) >= 2 && slices.ContainsFunc(floorsOf(image, own), func(floor Floor) bool {
		return floor.Source != ownSource || t.isBefore(parseTag(floor.Version).numbers)
	})
}

// LastDay is the day after which no more branches end. Tests set it, so that their images do not age.
var LastDay = "9999-12-31"

// HasEnded reports whether a tag's branch is past its end of life. A branch that is
// newer than the list has not ended, nor has one for which the user has set a floor.
func HasEnded(image, written string, own map[string][]string, today time.Time) bool {
	rows, numbers := images().Rows("branches"), parseTag(numbered(image, written)).numbers
	i := slices.IndexFunc(rows, func(row []string) bool { return row[0] == ImageName(image) })
	if floor, _ := FloorOf(image, written, own); i < 0 || numbers == nil || floor.Source == ownSource {
		return false
	}
	for n, entry := range rows[i][1:] {
		version, lastDay, _ := strings.Cut(entry, "=")
		branch := parseTag(version).numbers
		shared := min(len(branch), len(numbers))
		order := slices.Compare(numbers[:shared], branch[:shared])
		if order > 0 && n == 0 || order == 0 && (lastDay == "" || min(today.Format(time.DateOnly), LastDay) <= lastDay) {
			return false
		}
	}
	return true
}

// numbered gives the version that a tag such as bookworm-slim stands for, or else the tag.
func numbered(image, written string) string {
	codename, _, _ := strings.Cut(written, "-")
	for _, row := range images().Rows("codenames") {
		for _, entry := range row[1:] {
			if version, ok := strings.CutPrefix(entry, codename+"="); ok && row[0] == ImageName(image) {
				return version
			}
		}
	}
	return written
}

// PatchedTag returns the lowest patched release of a tag's branch or, if that has
// ended, of the next branch that has not. It is "" if none is known.
func PatchedTag(image, written string, own map[string][]string, today time.Time) (best string) {
	if !HasEnded(image, written, own, today) {
		floor, _ := FloorOf(image, written, own)
		return floor.Tag
	}
	t := parseTag(written)
	for _, listed := range floorsOf(image, own) {
		floor, _ := FloorOf(image, t.prefix+listed.Version+t.variant, own)
		numbers := parseTag(floor.Tag).numbers
		if t.isBefore(numbers) && !HasEnded(image, floor.Tag, own, today) && (best == "" || slices.Compare(numbers, parseTag(best).numbers) < 0) {
			best = floor.Tag
		}
	}
	return best
}
