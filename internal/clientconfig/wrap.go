package clientconfig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/atomicfile"
	"github.com/vetgate/vetgate/internal/lock"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/manifest"
	"github.com/vetgate/vetgate/scan/text"
)

// A Result says what became of a config's servers, by name.
type Result struct {
	// Changed were rewritten. Unchanged were as they should be.
	Changed, Unchanged []string
	Skipped            []Skip
}

// A Skip is a server that was left as it is.
type Skip struct{ Name, Reason string }

var errLayout = errors.New("its layout cannot be changed and then restored exactly")

// Wrap puts each server of a config behind "program guard", with the extra
// flags. An entry that is wrapped already is brought up to date, and keeps
// its policy and its variables.
func Wrap(path, program string, extra []string) (Result, error) {
	lockPath, err := filepath.Abs(lock.Beside(path))
	if err != nil {
		return Result{}, err
	}
	return rewrite(path, func(d draft, i int) (draft, error) {
		plain, err := d.unwrap(i)
		if err != nil {
			return d, err
		}
		e, words := d.entries[i], append([]string{program, "guard"}, extra...)
		if e.Guard != nil && e.Guard.Policy != "" && !slices.Contains(extra, "--policy") {
			words = append(words, "--policy", e.Guard.Policy)
		}
		words = append(words, "--lock", lockPath, "--name", e.Name)
		variables, err := d.Variables(e.Server, os.Getenv)
		if err := cmp.Or(obstacle(plain.entries[i]), err); err != nil {
			return d, err
		}
		named := map[string]bool{"*": true}
		for _, variable := range variables {
			if !named[variable.Name] {
				words, named[variable.Name] = append(words, "--env", variable.Name), true
			}
		}
		return plain.wrap(i, words)
	})
}

// Unwrap takes the guard out of each entry. If the file has not changed since
// Wrap, it gets its old bytes back.
func Unwrap(path string) (Result, error) { return rewrite(path, draft.unwrap) }

// obstacle says why an entry with no guard cannot be given one.
func obstacle(e manifest.Entry) error {
	switch {
	case e.Disabled:
		return errors.New("it is disabled")
	case len(e.Argv) == 0 && e.Address == nil:
		return errors.New("the client itself supplies it")
	case e.Command == nil && e.Address == nil:
		return errors.New("it has arguments and no command")
	case e.IsLine():
		return errors.New("its command is a whole line; move the arguments to args")
	case e.Command != nil && e.Address != nil:
		return errors.New("it has both a command and an address")
	case e.Address != nil:
		return remoteObstacle(e)
	}
	return nil
}

// rewrite changes the entries one by one, and saves the file once.
func rewrite(path string, change func(d draft, i int) (draft, error)) (result Result, err error) {
	err = atomicfile.Update(path, 0o600, func() (content []byte, err error) {
		content, result, err = rewritten(path, change)
		return content, err
	})
	return result, err
}

func rewritten(path string, change func(d draft, i int) (draft, error)) (_ []byte, result Result, err error) {
	c, err := Open(path)
	if err != nil {
		return nil, result, err
	}
	content := bytes.TrimPrefix(c.Data, []byte("\ufeff"))
	if text.HasBOM(content) {
		return nil, result, fmt.Errorf("config %q is in UTF-16; save it as UTF-8", path)
	}
	d, err := c.draft(string(content))
	if err != nil {
		return nil, result, err
	}
	if len(d.entries) == 0 {
		return nil, result, fmt.Errorf("config %q lists no MCP server", path)
	}
	result.Skipped = d.unread
	for i, e := range d.entries {
		switch changed, err := change(d, i); {
		case err != nil:
			result.Skipped = append(result.Skipped, Skip{e.Name, err.Error()})
		case changed.text == d.text:
			result.Unchanged = append(result.Unchanged, e.Name)
		default:
			d, result.Changed = changed, append(result.Changed, e.Name)
		}
	}
	if len(result.Changed) == 0 {
		return nil, result, nil
	}
	mark := c.Data[:len(c.Data)-len(content)]
	return slices.Concat(mark, []byte(d.text)), result, nil
}

// wrap puts words in front of an entry's launch, in the first way that unwrap undoes exactly.
func (d draft) wrap(i int, words []string) (draft, error) {
	e := d.entries[i]
	ways := d.wrapCommand
	if e.Address != nil {
		ways = d.wrapAddress
	}
	for _, edits := range ways(e, words) {
		exposed, ok := d.apply(edits, i)
		if !ok || exposed.entries[i].Guard == nil {
			continue
		}
		for _, edits := range exposed.stash(exposed.entries[i]) {
			if wrapped, ok := exposed.apply(edits, i); ok {
				if restored, err := wrapped.unwrap(i); err == nil && restored.text == d.text {
					return wrapped, nil
				}
			}
		}
	}
	return d, errLayout
}

func (d draft) unwrap(i int) (draft, error) {
	e := d.entries[i]
	if e.Guard == nil {
		return d, nil
	}
	if ways := d.unstash(e); ways != nil {
		for _, edits := range ways {
			if exposed, ok := d.apply(edits, i); ok && len(exposed.text) < len(d.text) {
				return exposed.unwrap(i)
			}
		}
		return d, errLayout
	}
	ways := d.unwrapCommand
	if len(e.Argv) == 0 {
		ways = d.unwrapAddress
	}
	for _, edits := range ways(e) {
		if restored, ok := d.apply(edits, i); ok && restored.entries[i].Guard == nil {
			return restored, nil
		}
	}
	return d, errLayout
}

// apply makes the edits and reads the result. It fails unless every entry still
// launches what it did, and none but the one at index changed has new words.
func (d draft) apply(edits []edit, changed int) (draft, bool) {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var b strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start {
			return d, false
		}
		b.WriteString(d.text[done:e.Start] + e.text)
		done = e.End
	}
	next, err := d.draft(b.String() + d.text[done:])
	if err != nil || len(next.entries) != len(d.entries) || len(next.unread) != len(d.unread) {
		return d, false
	}
	for i, e := range d.entries {
		if meaning(e.Server) != meaning(next.entries[i].Server) || i != changed && len(e.Words) != len(next.entries[i].Words) {
			return d, false
		}
	}
	return next, true
}

// meaning leaves out the variables that are only passed on, which a guard's flags can name too.
func meaning(s fact.Server) string {
	words := append([]string{s.Name, s.URL.Text, s.Dir}, s.Argv...)
	for _, a := range slices.Concat(s.Env, s.Headers) {
		if !a.PassedOn {
			words = append(words, a.Name, a.Value.Text)
		}
	}
	return fmt.Sprintf("%q", words)
}
