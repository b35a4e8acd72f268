// Package pdf takes the words out of a PDF. pdfcpu reads the file's structure;
// this package follows its pages, under one budget of work.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/unicode/norm"
)

// MostBytes is the size of the largest file that is read.
const MostBytes = 32 << 20

const mostDepth = 32

// Why a PDF was not read in full.
var (
	ErrDamaged  = errors.New("it is a PDF that is damaged or locked")
	ErrTooLarge = errors.New("it is a PDF whose pages do not unpack within the limit")
	ErrActive   = errors.New("it is a PDF with a script, an attachment or an action that starts a program")
	ErrGlyphs   = errors.New("it is a PDF whose fonts do not say which letters they draw")
)

// What a viewer may run, unpack or send: a dictionary's keys, and kinds of action.
var (
	activeKeys    = []string{"JS", "EF", "XFA", "RichMediaContent"}
	activeActions = []string{"JavaScript", "Launch", "SubmitForm", "ImportData", "GoToE"}
)

// A budget is what is left of the work that one file may cost, in bytes and steps.
// It is also the library's context, which is asked at each step whether to go on.
type budget struct {
	context.Context
	left int
}

func (b *budget) spend(work int) bool {
	b.left -= work
	return b.left > 0
}

func (b *budget) Err() error {
	const step = 8
	if !b.spend(step) {
		return context.Canceled
	}
	return nil
}

type reader struct {
	budget
	file *model.Context
	// seen holds the numbers of the pages and forms that have been read, and fonts each font by its own.
	seen  map[int]bool
	fonts map[int]*font
	words strings.Builder
	err   error
}

// Text returns the words on the pages, and then those in notes, fields, links and comments.
// With an error, it returns as much as was read. The work is in proportion to the file's size.
func Text(data []byte) (words string, work int, err error) {
	const allowance, perByte, mostWork = 256 << 10, 100, 64 << 20
	allowed := min(allowance+perByte*len(data), mostWork)
	r := &reader{budget: budget{context.Background(), allowed}, seen: map[int]bool{}, fonts: map[int]*font{}}
	defer func() {
		if recover() != nil { // the library's way with some faults
			r.fail(ErrDamaged)
		}
		if words, work, err = norm.NFKC.String(r.words.String()), allowed-r.left+len(data), r.err; r.left <= 0 {
			err = ErrTooLarge
		}
	}()
	if r.open(data) {
		r.read(data)
	}
	return words, work, err
}

func (r *reader) read(data []byte) {
	catalog := r.dict(*r.file.Root)
	if catalog["Pages"] == nil {
		r.fail(ErrDamaged)
	}
	r.pages(catalog["Pages"], nil, 0)
	for _, number := range slices.Sorted(maps.Keys(r.file.Table)) {
		ref := *types.NewIndirectRef(number, 0)
		// What no page draws may be the appearance of a note or a field.
		if !r.seen[number] && r.name(r.dict(ref)["Subtype"]) == "Form" {
			r.words.WriteString("\n\n")
			r.form(ref, nil, 0)
		}
		r.inspect(r.resolve(ref))
	}
	for line := range bytes.Lines(data) {
		if line[0] == '%' {
			r.aside(string(line[1:]))
		}
	}
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *reader) open(data []byte) bool {
	const mostObjects, mostPerStream = 500_000, 10_000
	config := model.NewStatelessConfiguration()
	limits, room := &config.Limits, int64(r.left)
	limits.MaxObjectBytes, limits.MaxStreamBytes, limits.MaxDecodeBytes = room, room, room
	limits.MaxObjectCount, limits.MaxXRefEntries = mostObjects, mostObjects
	limits.MaxObjectStreamCount, limits.MaxObjectStreamFirst, limits.MaxRecursionDepth = mostPerStream, 20*mostPerStream, mostDepth
	var err error
	if r.file, err = pdfcpu.Read(&r.budget, bytes.NewReader(data), config); err != nil || r.file.Root == nil {
		r.fail(ErrDamaged)
		return false
	}
	// The library unpacks these when an object in one is first asked for, on a budget of its own.
	const weight = 4
	for _, number := range slices.Sorted(maps.Keys(r.file.Table)) {
		if packed, ok := r.file.Table[number].Object.(types.ObjectStreamDict); ok {
			r.spend(weight * len(r.content(packed.StreamDict)))
		}
	}
	return r.err == nil && r.left > 0
}

// resolve returns nil for what is missing, and for everything once the budget is spent.
func (r *reader) resolve(o types.Object) types.Object {
	ref, isRef := o.(types.IndirectRef)
	if !r.spend(1) {
		return nil
	} else if !isRef {
		return o
	}
	entry := r.file.Table[ref.ObjectNumber.Value()]
	if entry == nil || entry.Free {
		return nil
	}
	if packed, ok := entry.Object.(types.LazyObjectStreamObject); ok {
		var err error
		if entry.Object, err = packed.DecodedObject(&r.budget); err != nil {
			r.fail(ErrDamaged)
		}
	}
	return entry.Object
}

func (r *reader) dict(o types.Object) types.Dict {
	switch o := r.resolve(o).(type) {
	case types.Dict:
		return o
	case types.StreamDict:
		return o.Dict
	}
	return nil
}

func (r *reader) array(o types.Object) types.Array {
	items, _ := r.resolve(o).(types.Array)
	r.spend(len(items))
	return items
}

func (r *reader) name(o types.Object) string {
	name, _ := r.resolve(o).(types.Name)
	return string(name)
}

func (r *reader) number(o types.Object) float64 {
	switch n := r.resolve(o).(type) {
	case types.Integer:
		return float64(n)
	case types.Float:
		return float64(n)
	}
	return 0
}

// content unpacks a stream.
func (r *reader) content(o types.Object) string {
	stream, ok := r.resolve(o).(types.StreamDict)
	if !ok || len(stream.Raw) == 0 || r.left <= 0 {
		return ""
	}
	if err := stream.DecodeWithLimit(int64(r.left)); err != nil {
		r.left = 0 // it may have taken all of that to fail
	}
	r.spend(len(stream.Raw) + len(stream.Content))
	return string(stream.Content)
}

// isNew reports whether an object is met for the first time.
func (r *reader) isNew(o types.Object) bool {
	ref, isRef := o.(types.IndirectRef)
	if !isRef {
		return true
	}
	seen := r.seen[ref.ObjectNumber.Value()]
	r.seen[ref.ObjectNumber.Value()] = true
	return !seen
}

// pages reads a node of the page tree, which inherits resources from those above it.
func (r *reader) pages(o types.Object, resources types.Dict, depth int) {
	if depth > mostDepth || !r.isNew(o) {
		r.fail(ErrDamaged)
		return
	}
	node := r.dict(o)
	if own := r.dict(node["Resources"]); own != nil {
		resources = own
	}
	for _, kid := range r.array(node["Kids"]) {
		r.pages(kid, resources, depth+1)
	}
	parts := []string{r.content(node["Contents"])}
	for _, part := range r.array(node["Contents"]) {
		parts = append(parts, r.content(part))
	}
	r.draw(strings.Join(parts, "\n"), resources, 0)
	r.words.WriteString("\n\n")
}

// form reads a piece of a page that is kept by itself.
func (r *reader) form(o types.Object, resources types.Dict, depth int) {
	if r.isNew(o); depth > mostDepth {
		r.left = 0
		return
	}
	if own := r.dict(r.dict(o)["Resources"]); own != nil {
		resources = own
	}
	r.draw(r.content(o), resources, depth+1)
}

// inspect looks through one object for active content, and for words that are on no page.
func (r *reader) inspect(o types.Object) {
	switch o := o.(type) {
	case types.StreamDict:
		r.inspect(o.Dict)
	case types.Array:
		for _, item := range o {
			r.inspect(item)
		}
	case types.Dict:
		for _, key := range slices.Sorted(maps.Keys(o)) {
			if slices.Contains(activeKeys, key) || key == "S" && slices.Contains(activeActions, r.name(o[key])) {
				r.fail(ErrActive)
			}
			r.inspect(o[key])
		}
	case types.StringLiteral, types.HexLiteral:
		if s, err := types.StringOrHexLiteral(o); err == nil {
			r.aside(*s)
		}
	}
}

// aside adds a phrase or an address, and passes over names and binary data.
func (r *reader) aside(s string) {
	const charactersPerControl = 20
	controls := 0
	for _, c := range s {
		if c < '\t' || c > '\r' && c < ' ' || c == '\uFFFD' {
			controls++
		}
	}
	if (strings.Contains(strings.TrimSpace(s), " ") || strings.Contains(s, "://")) && controls*charactersPerControl <= len(s) {
		r.words.WriteString("\n\n" + s)
	}
}
