package lockfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/text"
)

// maxBytes is far above the lock of a hundred real servers.
const maxBytes = 128 << 20

var errNewer = errors.New("is from a newer vetgate")

var mergeMarker = text.Lazy(`(?m)^(?:<{7}|={7}|>{7})`)

// Load reads a lock. The error is [fs.ErrNotExist] if there is none.
func Load(path string) (*Lock, error) {
	data, err := smallfile.Read(path, maxBytes)
	if err != nil {
		return nil, fmt.Errorf("reading lockfile %q: %w", path, err)
	}
	l, err := parse(data)
	switch {
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("lockfile %q %w; upgrade vetgate", path, err)
	case err != nil:
		return nil, fmt.Errorf("lockfile %q is damaged: %w; restore it, or delete it and run vetgate pin", path, err)
	}
	return l, nil
}

func parse(data []byte) (*Lock, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is over %d MiB", maxBytes>>20)
	}
	data = []byte(text.Decode(data))
	var head struct {
		Version int `json:"version"`
	}
	switch err := json.Unmarshal(data, &head); {
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("it is empty")
	case err != nil && mergeMarker().Match(data):
		return nil, errors.New("it holds the markers of a merge conflict")
	case err != nil:
		return nil, jsonError(data, err)
	case head.Version > version:
		return nil, fmt.Errorf("%w (version %d; this one reads version %d)", errNewer, head.Version, version)
	case head.Version < 1:
		return nil, errors.New("it has no version")
	}
	l := new(Lock)
	if err := json.Unmarshal(data, l); err != nil {
		return nil, jsonError(data, err)
	}
	if err := l.holdsAllOf(data); err != nil {
		return nil, err
	}
	if err := l.validate(); err != nil {
		return nil, err
	}
	l.migrate()
	return l, nil
}

func jsonError(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(misfit.Field, "a lock"), misfit.Value)
	}
	return err
}

// holdsAllOf makes sure that a reviewer and vetgate read the same lock, since
// encoding/json passes over unknown keys, and takes repeated ones in any case.
func (l *Lock) holdsAllOf(data []byte) error {
	written, err := fingerprints.Canonical(data)
	if err != nil {
		return err
	}
	understood, err := json.Marshal(l)
	if err == nil {
		understood, err = fingerprints.Canonical(understood)
	}
	if err == nil && !bytes.Equal(written, understood) {
		err = fmt.Errorf("it differs from version %d of the format at: %s", l.Version, text.WordDiff(secret.Mask(string(understood)), secret.Mask(string(written))))
	}
	return err
}

func (l *Lock) validate() error {
	seen := map[ID]bool{}
	for _, s := range l.Servers {
		if s == nil {
			return errors.New("a server is null")
		}
		if seen[s.ID] {
			return fmt.Errorf("server %q is pinned twice", s.Name)
		}
		if s.Version != 0 && (s.Version != version1 || l.Version == version1) {
			return fmt.Errorf("server %q cannot have version %d", s.Name, s.Version)
		}
		seen[s.ID] = true
		for _, definitions := range [][]Definition{s.Tools, s.Prompts} {
			for i, d := range definitions {
				actual, err := define(d.JSON)
				if err != nil || actual.Hash != d.Hash || actual.Name != d.Name {
					return fmt.Errorf("in server %q, the hash or the name of %q does not match its definition", s.Name, d.Name)
				}
				definitions[i] = actual
			}
			slices.SortFunc(definitions, byName)
		}
	}
	return nil
}

func byName(a, b Definition) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Hash, b.Hash))
}
