package serverlist

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/live/pin/lockfile"
	"github.com/vetgate/vetgate/internal/sys/atomicfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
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

// Wrap puts each server of a config behind "program guard", with the extra
// flags. An entry that is wrapped already is brought up to date, and keeps
// its policy and its variables.
func Wrap(path, program string, extra []string) (Result, error) {
	lockPath, err := filepath.Abs(lockfile.Beside(path))
	if err != nil {
		return Result{}, err
	}
	return rewrite(path, func(d draft, errs []error) draft {
		return d.wrapAll(errs, append([]string{program, "guard"}, extra...), lockPath)
	})
}

// Unwrap takes the guard out of each entry. If the file has not changed since
// Wrap, it gets its old bytes back.
func Unwrap(path string) (Result, error) { return rewrite(path, draft.unwrapAll) }

func (d draft) unwrapAll(errs []error) draft {
	all := make(batch, len(d.entries))
	for i := range all {
		all[i] = i
	}
	return d.changeAll(d.where(all, isGuarded), errs, draft.unwrap)
}

func (d draft) wrapAll(errs []error, guard []string, lockPath string) draft {
	plain := d.unwrapAll(errs)
	words := make([][]string, len(d.entries))
	var byLayout [layouts]batch
	for i, e := range plain.entries {
		var err error
		words[i], err = d.guardWords(d.entries[i], guard, lockPath)
		if errs[i] = cmp.Or(errs[i], obstacle(e), err); errs[i] == nil && len(plain.waysToWrap(e, words[i])) == 0 {
			errs[i] = errLayout
		}
		if errs[i] == nil {
			byLayout[plain.layoutOf(e)] = append(byLayout[plain.layoutOf(e)], i)
		}
	}
	for _, alike := range byLayout {
		d = d.changeAll(alike, errs, func(d draft, b batch) (draft, bool) {
			plain, ok := d.unwrap(b)
			if !ok {
				return d, false
			}
			return plain.wrap(b, words)
		})
	}
	return d
}

// guardWords completes the guard's command line for an entry.
func (d draft) guardWords(e manifest.Entry, guard []string, lockPath string) ([]string, error) {
	words := slices.Clone(guard)
	if e.Guard != nil && e.Guard.Policy != "" && !slices.Contains(guard, "--policy") {
		words = append(words, "--policy", e.Guard.Policy)
	}
	words = append(words, "--lock", lockPath, "--name", e.Name)
	variables, err := d.Variables(e.Server, os.Getenv)
	named := map[string]bool{"*": true}
	for _, variable := range variables {
		if !named[variable.Name] {
			words, named[variable.Name] = append(words, "--env", variable.Name), true
		}
	}
	return words, err
}

const layouts = 4

// layoutOf tells whether an entry and its env are in braces, which in TOML and YAML decides the way to add to them.
func (d draft) layoutOf(e manifest.Entry) (layout int) {
	members := []*document.Value{cmp.Or(e.Command, e.Address)}
	if env := e.Launch.Get("env"); env.Is(document.Map) && len(env.Children) > 0 {
		members = append(members, env.Children[0])
	}
	for i, member := range members {
		if _, lead := d.lineBefore(member.KeyAt.Start); d.language() != fact.JSON && strings.Contains(lead, "{") {
			layout |= 1 << i
		}
	}
	return layout
}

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

// rewrite saves the config as change leaves it. change sets the error of each entry that it must leave alone.
func rewrite(path string, change func(draft, []error) draft) (result Result, err error) {
	err = atomicfile.Update(path, 0o600, func() (content []byte, err error) {
		content, result, err = rewritten(path, change)
		return content, err
	})
	return result, err
}

func rewritten(path string, change func(draft, []error) draft) (_ []byte, result Result, err error) {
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
	errs := make([]error, len(d.entries))
	changed := change(d, errs)
	for i, e := range d.entries {
		switch {
		case errs[i] != nil:
			result.Skipped = append(result.Skipped, Skip{e.Name, errs[i].Error()})
		case slices.EqualFunc(e.Words, changed.entries[i].Words, func(a, b *document.Value) bool { return a.Text == b.Text }):
			result.Unchanged = append(result.Unchanged, e.Name)
		default:
			result.Changed = append(result.Changed, e.Name)
		}
	}
	if len(result.Changed) == 0 {
		return nil, result, nil
	}
	mark := c.Data[:len(c.Data)-len(content)]
	return slices.Concat(mark, []byte(changed.text)), result, nil
}

func isGuarded(e manifest.Entry) bool { return e.Guard != nil }

func (d draft) waysToWrap(e manifest.Entry, words []string) [][]edit {
	if e.Address != nil {
		return d.wrapAddress(e, words)
	}
	return d.wrapCommand(e, words)
}

// wrap puts each entry's words in front of its launch, in the first way that unwrap undoes exactly.
func (d draft) wrap(b batch, words [][]string) (draft, bool) {
	for exposed := range d.try(b, func(i int) [][]edit { return d.waysToWrap(d.entries[i], words[i]) }) {
		if len(exposed.where(b, isGuarded)) < len(b) {
			continue
		}
		for wrapped := range exposed.try(b, func(i int) [][]edit { return exposed.stash(exposed.entries[i]) }) {
			if restored, ok := wrapped.unwrap(b); ok && restored.text == d.text {
				return wrapped, true
			}
		}
	}
	return d, false
}

// unwrap restores each entry in the first of its own ways that is sound, whatever batch it is in.
func (d draft) unwrap(b batch) (draft, bool) {
	if b = d.where(b, isGuarded); len(b) == 0 {
		return d, true
	}
	own := func(ways [][]edit) [][]edit {
		if len(b) > 1 {
			return ways[:min(len(ways), 1)]
		}
		return ways
	}
	if stashed := d.where(b, func(e manifest.Entry) bool { return d.unstash(e) != nil }); len(stashed) > 0 {
		for exposed := range d.try(stashed, func(i int) [][]edit { return own(d.unstash(d.entries[i])) }) {
			if len(exposed.text) < len(d.text) {
				return exposed.unwrap(b)
			}
		}
		return d, false
	}
	for restored := range d.try(b, func(i int) [][]edit { return own(d.waysToUnwrap(d.entries[i])) }) {
		if len(restored.where(b, isGuarded)) == 0 {
			return restored, true
		}
	}
	return d, false
}

func (d draft) waysToUnwrap(e manifest.Entry) [][]edit {
	if len(e.Argv) == 0 {
		return d.unwrapAddress(e)
	}
	return d.unwrapCommand(e)
}
