package registry

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"

	"github.com/vetgate/vetgate/scan/text"
)

// A Platform is where Python packages are installed. The zero value is this machine, with glibc if it is Linux.
type Platform struct {
	// OS and Arch are as Go names them.
	OS, Arch string
	// MayBeMusl is set if the C library may be either.
	MayBeMusl bool
	// MayBeOld is set if nothing can be assumed of the system's version.
	MayBeOld bool
}

// A system is one kind of machine, by the words of its platform tags.
type system struct {
	families []string
	// machines are best first.
	machines []string
	// surely is the highest version of the system or its C library that every such machine has.
	surely int
}

func (p Platform) systems() []system {
	p.OS, p.Arch = cmp.Or(p.OS, runtime.GOOS), cmp.Or(p.Arch, runtime.GOARCH)
	machines := map[string][]string{
		"linux/amd64": {"x86_64"}, "linux/arm64": {"aarch64"}, "windows/amd64": {"amd64"}, "windows/arm64": {"arm64"},
		"darwin/amd64": {"x86_64", "intel", "fat64", "fat32", "universal2", "universal"}, "darwin/arm64": {"arm64", "universal2"},
	}[p.OS+"/"+p.Arch]
	all := []system{{[]string{"manylinux", "linux"}, machines, level(2, 28)}}
	switch {
	case p.OS == "darwin":
		all = []system{{[]string{"macosx"}, machines, level(13, 0)}}
	case p.OS == "windows":
		return []system{{[]string{"win"}, machines, 0}}
	case p.MayBeMusl:
		all = append(all, system{[]string{"musllinux", "linux"}, machines, level(1, 2)})
	}
	for i := range all {
		if p.MayBeOld {
			all[i].surely = 0
		}
	}
	return all
}

func level(major, minor int) int { return major*1000 + minor }

var (
	platformTag = text.Lazy(`^([a-z]+)(?:_([1-9]\d{0,2})_(0|[1-9]\d{0,2})|(1|2010|2014))?_([a-z]\w+)$`)
	pythonTag   = text.Lazy(`^(py|cp)3(0|[1-9]\d?)?$`)
	// legacyGlibc gives the version that an old manylinux tag stands for.
	legacyGlibc = map[string]int{"1": 5, "2010": 12, "2014": 17}
)

// rank says how well a platform tag suits the system; higher is better.
func (s system) rank(tag string) (rank int, fits likelihood) {
	m := platformTag().FindStringSubmatch(tag)
	if m == nil || !slices.Contains(s.families, m[1]) || !slices.Contains(s.machines, m[5]) {
		return 0, never
	}
	major, _ := strconv.Atoi(m[2])
	minor, _ := strconv.Atoi(m[3])
	needs, fits := level(major, minor), always
	place := 2 * (len(s.machines) - slices.Index(s.machines, m[5]))
	switch {
	case m[1] == "linux": // installers differ on whether it comes first or last
		return level(1000, 0) * 16, perhaps
	case m[1] == "manylinux" && m[4] != "":
		needs, place = level(2, legacyGlibc[m[4]]), place-1
	}
	// A version that never existed is on no installer's list.
	isReal := map[string]bool{
		"manylinux": needs >= level(2, 17) || needs >= level(2, 5) && m[5] == "x86_64",
		"musllinux": major == 1,
		"macosx":    major > 10 && minor == 0 || major == 10 && minor >= 4 && minor <= 16 && m[5] != "arm64",
		"win":       m[2]+m[4] == "",
	}[m[1]]
	if needs > s.surely || !isReal {
		fits = perhaps
	}
	return needs*16 + place, fits
}

// interpreterRank places a Python tag and an ABI tag in the order of CPython 3.minor. It is 0 if they do not suit it.
func interpreterRank(python, abi string, minor int, isPure bool) int {
	m := pythonTag().FindStringSubmatch(python)
	if m == nil {
		return 0
	}
	needs, _ := strconv.Atoi(m[2])
	isOwn, isCPython := m[2] != "" && needs == minor, m[1] == "cp"
	const step = 200
	switch {
	case needs > minor || isPure && abi != "none":
		return 0
	case isCPython && isOwn:
		return map[string]int{python: 6 * step, "abi3": 5 * step, "none": 4 * step}[abi]
	case isCPython && abi == "abi3" && needs >= 2:
		return 3*step + needs
	case isCPython || abi != "none":
		return 0
	case isOwn:
		return 2*step + 1
	case m[2] == "":
		return 2 * step
	}
	return step + needs
}

// A suit is one way in which a file suits a machine.
type suit struct {
	// rank is higher for what an installer prefers, and zero for a source archive.
	rank [3]int
	// doubt is the platform tag, if the machine may be too old for it.
	doubt string
}

// suits lists the ways in which a file suits CPython 3.minor on a system.
func (c *candidate) suits(minor int, on system) []suit {
	if !c.isWheel() {
		return []suit{{}}
	}
	var all []suit
	for _, tag := range c.platforms {
		way, fits := suit{rank: [3]int{1}}, always
		if tag != "any" {
			way.rank[0] = 2
			if way.rank[2], fits = on.rank(tag); fits == never {
				continue
			}
		}
		for _, python := range c.pythons {
			for _, abi := range c.abis {
				way.rank[1] = max(way.rank[1], interpreterRank(python, abi, minor, tag == "any"))
			}
		}
		if fits == perhaps {
			way.doubt = tag
		}
		if way.rank[1] > 0 {
			all = append(all, way)
		}
	}
	return all
}
