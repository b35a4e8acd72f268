package gitrepo

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/vetgate/vetgate/internal/sys/cachefile"
	"github.com/vetgate/vetgate/internal/sys/reach"
)

// Fetch brings the commit that a names into options.KeepIn, and returns the
// address that names it by its ID. Opening that needs no network.
func Fetch(ctx context.Context, a Address, options Options) (fixed Address, err error) {
	err = options.bound(ctx, a, func(ctx context.Context) error {
		got, _, err := keep(ctx, a, options)
		fixed = Address{URL: a.URL, Ref: got.id, Subfolder: got.subfolder}
		return err
	})
	return fixed, err
}

// keep returns the bare repository that holds a's commit alone. It is kept by URL
// too, since another repository's copy does not show that this one has the commit.
func keep(ctx context.Context, a Address, options Options) (want revision, dir string, err error) {
	origin := fmt.Append(nil, a.URL, options.Reach.Allows(a.Location())) // leave to reach a host ends with the run that gave it
	prefix, err := filepath.Abs(filepath.Join(options.KeepIn, fmt.Sprintf("%.16x-", sha256.Sum256(origin))))
	if err != nil {
		return want, "", err
	}
	want, isPinned := pinned(a)
	if isPinned && cachefile.Touch(prefix+want.id) {
		return want, prefix + want.id, nil
	}
	if options.Offline && a.scheme() != "file" {
		return want, "", errors.New("it needs the network; drop --offline or scan a clone")
	}
	g, a, err := connect(ctx, a, options)
	defer os.RemoveAll(g.dir)
	if err == nil && !isPinned {
		want, err = resolve(ctx, g, a)
	}
	if err != nil {
		return want, "", err
	}
	defer takeTurn(prefix + want.id)()
	if !cachefile.Touch(prefix + want.id) {
		if want.id, err = fetch(ctx, g, a.URL, want, options.maxBytes()); err != nil {
			return want, "", err
		}
		if err := os.Rename(g.dir, prefix+want.id); err != nil && !cachefile.Touch(prefix+want.id) { // another process may have been first
			return want, "", err
		}
	}
	return want, prefix + want.id, nil
}

// turns has a mutex for each commit that is being fetched, so that the entries of one repository share a fetch.
var turns sync.Map

func takeTurn(dir string) (end func()) {
	turn, _ := turns.LoadOrStore(dir, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	return func() {
		turns.Delete(dir)
		turn.(*sync.Mutex).Unlock()
	}
}

// connect prepares git, in a new folder, for an address within options.Reach. It returns the address to use.
func connect(ctx context.Context, a Address, options Options) (g git, _ Address, err error) {
	var confined []string
	if u := a.Location(); options.Reach != nil {
		isForge := reach.IsForge(u.Host)
		if isForge && u.Scheme == "ssh" && !options.Reach.Allows(u) { // what is public there needs no key of the user's
			u = &url.URL{Scheme: "https", Host: u.Host, Path: u.Path}
			a.URL = u.String()
		}
		checked, err := options.Reach.Check(ctx, u)
		if err != nil {
			return g, a, err
		}
		if !isForge { // which redirects only to a repository's new name
			confined = append(confined, "http.followRedirects=false")
		}
		if checked != nil {
			confined = append(confined, "http.curloptResolve="+reach.HostAndPort(u)+":"+forCurl(checked))
		}
	}
	dir, err := makeTempDir(options.KeepIn)
	g = newGit(dir, options.Environ, a.scheme(), options.maxBytes())
	g.settings = confined
	return g, a, err
}

// forCurl lists addresses as curl's --resolve takes them.
func forCurl(addresses []netip.Addr) string {
	var all []string
	for _, address := range addresses {
		if address = address.Unmap(); address.Is4() {
			all = append(all, address.String())
		} else {
			all = append(all, "["+address.String()+"]")
		}
	}
	return strings.Join(all, ",")
}
