// Package lockfile is vetgate.lock: how each approved server is launched, and what
// it served. It holds no secret, and the same pins always give the same bytes.
package lockfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/scan/format/rawjson"
)

// FileName is the name of the lock, which lies beside the configs that it is for.
const FileName = "vetgate.lock"

// version goes up with any change to the format, a new field included.
const (
	version  = 2
	version1 = 1
)

// A Lock is the pins of all the configs in one folder.
type Lock struct {
	Version int       `json:"version"`
	Servers []*Server `json:"servers"`
}

// An ID tells one pin from another. Config is the name of a file beside the
// lock, and Project is set where that file has a list for each project.
type ID struct {
	Name    string `json:"name"`
	Config  string `json:"config"`
	Project string `json:"project,omitempty"`
}

// Empty returns a lock with no pins.
func Empty() *Lock { return &Lock{Version: version, Servers: []*Server{}} }

// Beside returns the path of a config's lock.
func Beside(config string) string { return filepath.Join(filepath.Dir(config), FileName) }

// Pin returns the pin with an ID, or nil.
func (l *Lock) Pin(id ID) *Server {
	if i := slices.IndexFunc(l.Servers, func(s *Server) bool { return s.ID == id }); i >= 0 {
		return l.Servers[i]
	}
	return nil
}

// Put adds pins, in place of any with their IDs.
func (l *Lock) Put(pins ...*Server) {
	all := append(slices.Clone(pins), l.Servers...)
	slices.SortStableFunc(all, func(a, b *Server) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Config, b.Config), strings.Compare(a.Project, b.Project))
	})
	l.Servers = append(l.Servers[:0], slices.CompactFunc(all, func(a, b *Server) bool { return a.ID == b.ID })...)
}

// Remove drops pins.
func (l *Lock) Remove(ids ...ID) {
	isGone := map[ID]bool{}
	for _, id := range ids {
		isGone[id] = true
	}
	l.Servers = slices.DeleteFunc(l.Servers, func(s *Server) bool { return isGone[s.ID] })
}

// Update changes the lock as it is on disk now, or an empty one, and returns the result. It
// writes whole or not at all, and never what Load would refuse. change may be called more than once.
func Update(path string, change func(*Lock)) (l *Lock, err error) {
	err = atomicfile.Update(path, 0o644, func() (data []byte, err error) {
		if l, err = Load(path); errors.Is(err, fs.ErrNotExist) {
			l = Empty()
		} else if err != nil {
			return nil, err
		}
		change(l)
		if data, err = l.encode(); err == nil {
			_, err = parse(data)
		}
		if err != nil {
			return nil, fmt.Errorf("writing %q: %w", path, err)
		}
		return data, nil
	})
	return l, err
}

// encode writes as escapes the characters that a reviewer could not see.
func (l *Lock) encode() ([]byte, error) {
	plain, err := rawjson.Encode(l, "  ")
	if err != nil {
		return nil, err
	}
	var shown bytes.Buffer
	for _, r := range string(plain) {
		const brailleBlank = '\u2800'
		if r == '\n' || unicode.IsPrint(r) && r != brailleBlank && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.Bytes(), nil
}
