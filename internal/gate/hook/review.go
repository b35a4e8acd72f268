package hook

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vetgate/vetgate/internal/gate/planner"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/text"
)

// A review is what a call amounts to. Making one reads local files and nothing else.
type review struct {
	*Hook
	reader planner.Reader
	own    []asset
	known  []knownFile
	// configs is filled at its first use.
	configs []configPlace
	// drafts are the configs and settings that the call rewrites.
	drafts map[file]*draft
	// authored are the files of skills, subagents and hooks that it writes, by path.
	authored map[string]*draft

	// plans are for the gate. Concerns are for the user: each is a clause that says what the call does.
	plans    []*planner.Plan
	concerns []string
}

func (h *Hook) review(c call) *review {
	here, _ := os.Getwd()
	session := h.locate(here, c.cwd)
	dir := filepath.Clean(h.locate(session, c.folder))
	r := &review{Hook: h, reader: planner.Reader{Dir: dir, Getenv: h.Getenv, Now: time.Now()}.Prepared(), drafts: map[file]*draft{}, authored: map[string]*draft{}}
	r.reader.Protected = sync.OnceValue(r.defences)
	if c.command != "" {
		c.changes = r.readCommand(c.command, c.language)
	}
	if len(c.changes) > 0 {
		r.own, r.known = h.assets(), h.knownFiles(session)
	}
	for _, change := range c.changes {
		r.apply(change)
	}
	for _, f := range slices.SortedFunc(maps.Keys(r.drafts), func(a, b file) int { return cmp.Compare(a.path, b.path) }) {
		if f.matters() {
			r.judge(f, r.drafts[f])
		} else {
			r.judgeSubagent(f, r.drafts[f])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(r.authored)) {
		r.gate(r.reader.Writing(path, r.authored[path].before, r.authored[path].after))
	}
	return r
}

// defences lists vetgate's own files, and those of the clients that hold its hook, its guard, its pins or the user's trust.
func (r *review) defences() (paths []string) {
	for _, a := range r.assets() {
		paths = append(paths, a.written)
	}
	for _, f := range clientFiles(r.Getenv, r.reader.Dir) {
		content, _ := readFile(f.path)
		if f.isLock() || trustKeys()[f.name] != nil || strings.Contains(content, "vetgate") || f.holdsHooks() && len(r.entries(f, content)) > 0 {
			paths = append(paths, f.path)
		}
	}
	return paths
}

func (r *review) gate(plan *planner.Plan) {
	isSame := func(other *planner.Plan) bool {
		return other.Input.Path == plan.Input.Path && other.Input.Text == plan.Input.Text && len(other.Servers) == len(plan.Servers) && len(other.Effects) == len(plan.Effects)
	}
	if !plan.IsEmpty() && !slices.ContainsFunc(r.plans, isSame) {
		r.plans = append(r.plans, plan)
	}
}

func (r *review) object(format string, args ...any) {
	if concern := fmt.Sprintf(format, args...); !slices.Contains(r.concerns, concern) {
		r.concerns = append(r.concerns, concern)
	}
}

func (r *review) apply(c change) {
	at := placeOf(r.locate(r.reader.Dir, c.path))
	for _, a := range r.own {
		if a.holds(at) || a.isSameFile(at) || c.removes && at.holds(a.place) {
			r.object("changes vetgate's %s, %s", a.what, a.written)
		}
	}
	f := r.identify(at)
	if c.isAuthored && !c.removes && !f.holdsHooks() && r.reader.Loads(at.written) {
		r.author(at.written, c)
	}
	switch {
	case c.removes:
		r.remove(f)
		r.removeFolder(at)
	case f.isLock():
		r.remove(f)
	case f.matters():
		r.rewrite(f, c)
	case r.isSubagent(at.written):
		r.rewrite(file{at.real, at.written}, c)
	case listOf("profiles").has(strings.ToLower(filepath.Base(at.written))) && setsOwnVariable(c):
		r.object("sets one of vetgate's variables in %s", at.written)
	}
}

// setsOwnVariable is for a shell's profile, from which a client and its hooks take their environment.
func setsOwnVariable(c change) bool {
	if c.words == "" && c.rewrite != nil {
		c.words, _ = c.rewrite("")
	}
	return strings.Contains(c.words, "VETGATE_")
}

// identify finds the name under which a client or vetgate knows the file at a place.
func (r *review) identify(at place) file {
	if i := slices.IndexFunc(r.known, func(k knownFile) bool { return k.isSameFile(at) && k.matters() }); i >= 0 {
		return r.known[i].file
	}
	if f := (file{at.real, at.written}); f.matters() {
		return f
	}
	for _, row := range listOf("renamed").rows {
		if matchesPath(row[0], at.written) {
			return file{at.real, filepath.Join(filepath.Dir(at.written), row[1])}
		}
	}
	if alias := r.aliasOf(at.written); alias != "" {
		return file{at.real, filepath.Join(filepath.Dir(at.written), alias)}
	}
	return file{at.real, at.real}
}

func (r *review) remove(f file) {
	if f.isLock() {
		r.object("changes the lockfile %s", f.path)
	} else if f.holdsHooks() || trustKeys()[f.name] != nil {
		// What cannot be read may hold the hook.
		content, err := readFile(f.path)
		if f.holdsHooks() && (err != nil || len(r.entries(f, content)) > 0) {
			r.object("removes or disables %s, and any hook in it", f.path)
		} else if f.trust(content) != nil {
			r.object(changesTrust, f.path)
		}
	}
}

// removeFolder looks where such files are usually kept: a walk of the whole folder could take seconds.
func (r *review) removeFolder(at place) {
	if at.info == nil || !at.info.IsDir() {
		return
	}
	for _, k := range r.known {
		if k.info != nil && at.holds(k.place) {
			r.remove(k.file)
		}
	}
	parent := filepath.Dir(at.written)
	for _, f := range clientFiles(func(string) string { return "" }, at.written, parent, filepath.Dir(parent)) {
		if !at.holds(place{written: f.path}) {
			continue
		}
		if _, err := os.Stat(f.path); err == nil {
			r.remove(f)
		}
	}
}

const largestFile = 16 << 20

func readFile(path string) (string, error) {
	content, err := smallfile.Read(path, largestFile)
	if err != nil {
		return "", err
	}
	return text.Decode(content), nil
}
