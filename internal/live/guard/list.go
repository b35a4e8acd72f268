package guard

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/vetgate/vetgate/internal/live/jsonrpc"
	"github.com/vetgate/vetgate/internal/vet/modelview"
	"github.com/vetgate/vetgate/scan/fact"
)

const mostPages, mostEntries = 1000, 10_000

// A digest stands for a text of the server's, which may be megabytes long.
type digest [sha256.Size]byte

func digestOf(s string) digest { return sha256.Sum256([]byte(s)) }

// A shelf is what the guard knows of the server's tools, or of its prompts.
type shelf struct {
	kind fact.DefinitionKind
	// key names the array in a list's result. The rest are methods.
	key, list, use, notice string

	// events counts the pages and the notices. Each may outdate what came before it.
	events int
	// current is the last whole list, or nil if that is out of date.
	current *walk
	// paging is the list that the client is part of the way through.
	paging *walk
	// held are the calls that wait for the guard's own list, which is under way if there are any.
	held      []call
	heldBytes int
}

func newShelves() []*shelf {
	return []*shelf{
		{kind: fact.Tool, key: "tools", list: "tools/list", use: "tools/call", notice: "notifications/tools/list_changed"},
		{kind: fact.Prompt, key: "prompts", list: "prompts/list", use: "prompts/get", notice: "notifications/prompts/list_changed"},
	}
}

// shelfFor returns the shelf that a method has to do with, or nil.
func (p *proxy) shelfFor(method string) *shelf {
	for _, s := range p.shelves {
		if method == s.list || method == s.use || method == s.notice {
			return s
		}
	}
	return nil
}

// A walk is one pass through the pages of a list.
type walk struct {
	isFromStart bool
	// through is how many of the shelf's events the walk takes account of. It stops
	// growing once a notice, or a page of another walk, comes between its own pages.
	through int
	cursors map[digest]bool
	// next is the cursor of the next page, or nil after the last.
	next    *digest
	entries int
	// objections has each name that was served, and why it is refused if it is.
	objections map[digest]objection
}

func newWalk(isFromStart bool) *walk {
	return &walk{isFromStart: isFromStart, cursors: map[digest]bool{}, objections: map[digest]objection{}}
}

func (w *walk) objectionTo(name string) objection {
	if o, isListed := w.objections[digestOf(name)]; isListed {
		return o
	}
	return "the server does not list it"
}

// walkFor returns the walk that a page belongs to.
func (s *shelf) walkFor(r *request) *walk {
	switch {
	case r.own != nil:
		return r.own.walk
	case r.cursor == nil || s.paging == nil || s.paging.next == nil || *s.paging.next != *r.cursor:
		s.paging = newWalk(r.cursor == nil)
	}
	return s.paging
}

// A page is the result of one request for a list.
type page struct {
	entries []jsonrpc.Value
	cursor  jsonrpc.Value
}

// readPage judges a page's entries, and adds them to the walk.
func (p *proxy) readPage(s *shelf, w *walk, result jsonrpc.Value) (page, error) {
	isFirst := len(w.cursors) == 0
	got, err := w.turn(result, s.key)
	if err != nil {
		return page{}, err
	}
	for _, entry := range got.entries {
		// Of two entries with one name, there is no telling which a call would reach.
		if name := digestOf(nameOf(entry)); w.objections[name] == "" {
			w.objections[name] = p.Standard.objectionTo(s.kind, entry)
		}
	}
	isWhole := w.isFromStart && w.next == nil
	if isWhole {
		p.Standard.settle(s.kind)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	s.events, s.current = s.events+1, nil
	if isFirst || w.through == s.events-1 {
		w.through = s.events
		if isWhole {
			s.current = w
		}
	}
	return got, nil
}

// turn moves the walk on by a page, within its limits.
func (w *walk) turn(result jsonrpc.Value, key string) (page, error) {
	o, err := result.Pick(key, "nextCursor")
	got, next := page{cursor: o["nextCursor"]}, digestOfCursor(o["nextCursor"])
	for entry := range o[key].Items() {
		w.entries++
		if w.entries > mostEntries {
			break
		}
		got.entries = append(got.entries, entry)
	}
	switch {
	case err != nil:
		return page{}, err
	case o[key].IsGiven() && !o[key].IsArray():
		return page{}, errors.New("it is not an array")
	case w.entries > mostEntries || len(w.cursors) >= mostPages:
		return page{}, fmt.Errorf("it has over %d entries or %d pages", mostEntries, mostPages)
	case next != nil && w.cursors[*next]:
		return page{}, errors.New("its pages go round in a loop")
	case next != nil:
		w.cursors[*next] = true
	}
	w.next = next
	return got, nil
}

// digestOfCursor is nil if there is no cursor. The empty string is one.
func digestOfCursor(cursor jsonrpc.Value) *digest {
	if !cursor.IsGiven() {
		return nil
	}
	return new(digestOf(cursor.Plain()))
}

// checkList returns a reply to the client's request for a list, without the entries that are refused.
func (p *proxy) checkList(s *shelf, r *request, m jsonrpc.Message) jsonrpc.Value {
	w := s.walkFor(r)
	got, err := p.readPage(s, w, m.Result)
	if err != nil {
		return p.refuse(r.id, jsonrpc.InternalError, fmt.Sprintf("refused the server's list of %s: %v", s.key, err))
	}
	var shown [][]byte
	for _, entry := range got.entries {
		if o := w.objectionTo(nameOf(entry)); o != "" {
			p.Log.Note(fmt.Sprintf("hid %s: %s", s.title(nameOf(entry)), o))
		} else {
			shown = append(shown, entry)
		}
	}
	if len(shown) == len(got.entries) {
		return m.Raw
	}
	return m.Raw.With("result", m.Result.With(s.key, jsonrpc.Array(shown)))
}

func nameOf(entry jsonrpc.Value) string { return entry.Get("name").Text() }

// title names an entry in words that are safe for a model to read.
func (s *shelf) title(name string) string { return fmt.Sprintf("%s %q", s.kind, modelview.Name(name)) }
