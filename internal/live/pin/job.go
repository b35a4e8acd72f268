// Package pin records what the servers of a config serve, and later compares
// them with that record. It starts the servers.
//
// It declares every client capability, so that tools which a server keeps for such clients are
// pinned too. One that is offered only to clients without them is not, and the guard hides it.
// An entry that the guard wraps is pinned by the launch inside it; the wrapper's --policy and
// --timeout are no part of a pin. A new word after -p is taken for a password, and is no drift,
// unless it is a port, a path, a package or a common setting.
package pin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/vetgate/vetgate/internal/client/serverlist"
	"github.com/vetgate/vetgate/internal/gate"
	"github.com/vetgate/vetgate/internal/live"
	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/sys/memory"
	"github.com/vetgate/vetgate/internal/vet"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/parallel"
)

// mostAtOnce bounds the servers that run side by side, each of which may send the longest message.
func mostAtOnce() int {
	const most, memoryEach = 16, 256 << 20
	return int(min(most, max(1, memory.Room()/memoryEach)))
}

// Options say how to ask and judge a config's servers.
type Options struct {
	Vetter vet.Vetter
	// Gate is asked before a launcher is started.
	Gate *gate.Gate
	// Live.Getenv also fills in the config's variables.
	Live live.Options
	// Only, if set, names the servers to work on.
	Only []string
}

// A job is one run over one config.
type job struct {
	Options
	config  *serverlist.Config
	entries []manifest.Entry
	lock    *lockfile.Lock
	// isFirst is set if there is no lockfile yet.
	isFirst bool
	// hasUnread is set if a part of the config is in no known shape.
	hasUnread bool
}

func open(path string, options Options) (j *job, err error) {
	j = &job{Options: options}
	if j.config, err = serverlist.Open(path); err != nil {
		return nil, err
	}
	if j.entries, err = j.config.Entries(); err != nil {
		return nil, err
	}
	j.hasUnread = j.config.HasUnread()
	j.lock, err = lockfile.Load(lockfile.Beside(path))
	if j.isFirst = errors.Is(err, fs.ErrNotExist); j.isFirst {
		j.lock = lockfile.Empty()
	} else if err != nil {
		return nil, err
	}
	servers := j.servers()
	for _, name := range j.Only {
		if !slices.ContainsFunc(servers, func(s *server) bool { return s.id.Name == name }) {
			return nil, fmt.Errorf("config %q has no server %q", path, name)
		}
	}
	if len(servers) == 0 {
		return nil, fmt.Errorf("config %q lists no MCP server", path)
	}
	return j, nil
}

// save writes only what this run settled, as other runs may have written the lock
// meanwhile. A run in which every server failed leaves no file behind.
func (j *job) save(servers []*server) (err error) {
	if !slices.ContainsFunc(servers, func(s *server) bool { return len(s.Unsettled) == 0 }) {
		return nil
	}
	var gone []lockfile.ID
	var approved []*lockfile.Server
	for _, s := range servers {
		if s.isGone() {
			gone = append(gone, s.id)
		} else if s.approved != nil {
			approved = append(approved, s.approved)
		}
	}
	j.lock, err = lockfile.Update(lockfile.Beside(j.config.Path), func(l *lockfile.Lock) {
		l.Remove(gone...)
		l.Put(approved...)
	})
	return err
}

func (j *job) idOf(s fact.Server) lockfile.ID {
	return lockfile.ID{Name: s.Name, Config: filepath.Base(j.config.Path), Project: s.Project}
}

// servers lists the config's entries, and then the pins that it has none for. A pin
// is left alone while its entry could be a part of the config that was not understood.
func (j *job) servers() (all []*server) {
	byID := map[lockfile.ID]*server{}
	for i, e := range j.entries {
		id := j.idOf(e.Server)
		switch earlier := byID[id]; {
		case earlier == nil:
			byID[id] = &server{job: j, id: id, entry: &j.entries[i]}
			all = append(all, byID[id])
		case earlier.entry.Disabled:
			earlier.entry = &j.entries[i]
		case !e.Disabled:
			earlier.isRepeated = true
		}
	}
	for _, pinned := range j.lock.Servers {
		if s := byID[pinned.ID]; s != nil {
			s.pinned = pinned
		} else if pinned.Config == filepath.Base(j.config.Path) && !j.hasUnread {
			all = append(all, &server{job: j, id: pinned.ID, pinned: pinned})
		}
	}
	return slices.DeleteFunc(all, func(s *server) bool { return len(j.Only) > 0 && !slices.Contains(j.Only, s.id.Name) })
}

// visit does the work for each server, side by side, and returns their reports in order.
func visit(ctx context.Context, servers []*server, work func(*server, context.Context)) ([]finding.Report, error) {
	parts := parallel.MapAtOnce(mostAtOnce(), servers, func(s *server) finding.Report {
		if ctx.Err() != nil {
			return finding.Report{}
		}
		work(s, ctx)
		return *s.report()
	})
	return parts, ctx.Err()
}
