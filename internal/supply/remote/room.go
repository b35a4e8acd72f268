package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/vetgate/vetgate/internal/sys/memory"
	"github.com/vetgate/vetgate/scan/text"
)

// A room bounds the bytes of replies that are in memory at once, however many
// requests run side by side. Jobs share it. When it is full one of them may go
// on, up to what a job may hold, so that some job always ends and makes way.
type room struct {
	shared, perJob int64
	// utmost is what a job may hold if it is to download a file that the user has made room for.
	utmost int64

	mu        sync.Mutex
	used      int64
	overdrawn *job
	// vacated is closed, and replaced, whenever a job ends.
	vacated chan struct{}
}

// newRoom allows for the copies that parsing makes of a reply.
func newRoom(heap int64) *room {
	return &room{shared: min(256<<20, heap/16), perJob: min(384<<20, heap/6), utmost: heap / 6, vacated: make(chan struct{})}
}

// A job is the requests whose replies are kept together, such as those for one dependency tree.
type job struct {
	*room
	held, most int64
	ended      bool
}

type jobKey struct{}

func jobOf(ctx context.Context) *job {
	j, _ := ctx.Value(jobKey{}).(*job)
	return j
}

// Job counts every reply under the context as held until end is called, which ends the context. A job
// inside another is part of that one. A request outside any is a job of its own.
func Job(ctx context.Context) (_ context.Context, end func()) {
	if jobOf(ctx) != nil {
		return ctx, func() {}
	}
	return processRoom().admit(ctx)
}

var processRoom = sync.OnceValue(func() *room { return newRoom(memory.Room()) })

func (r *room) admit(ctx context.Context) (_ context.Context, end func()) {
	j := &job{room: r, most: r.perJob}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, jobKey{}, j))
	return ctx, func() {
		cancel()
		j.end()
	}
}

func (j *job) end() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.used -= j.held
	if j.held, j.ended = 0, true; j.overdrawn == j {
		j.overdrawn = nil
	}
	close(j.vacated)
	j.vacated = make(chan struct{})
}

// A crowded error means that other jobs have the room until vacated is closed.
type crowded struct {
	job     *job
	vacated <-chan struct{}
}

func (crowded) Error() string { return "other replies take up the memory" }

// take never waits, since a request that waited could hold up the job that it waits for.
func (j *job) take(size int64) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.ended:
		return errAbandoned
	case j.held+size > j.most:
		return Fail(ErrTooLarge, "the replies about one package and its dependencies are over the cap of %s", text.ByteSize(j.most))
	case j.used+size <= j.shared:
	case j.overdrawn != nil && j.overdrawn != j:
		return crowded{j, j.vacated}
	default:
		j.overdrawn = j
	}
	j.held, j.used = j.held+size, j.used+size
	return nil
}

// expect makes room for a file of up to size bytes, as far as memory allows.
func (j *job) expect(size int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.most = max(j.most, min(size, j.utmost/2)*2)
}

func (j *job) giveBack(size int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.ended {
		j.held, j.used = j.held-size, j.used-size
	}
}

// An intake reads the bodies of one request, from the cache and the network, into a job's room.
type intake struct {
	job   *job
	taken int64
	// refusal is why the job had no room for a body, whatever the reader made of that.
	refusal error
}

func (in *intake) close() { in.job.giveBack(in.taken) }

type chunk [32 << 10]byte

// chunks spare the collector the replies that are thrown away.
var chunks = sync.Pool{New: func() any { return new(chunk) }}

// readAll fails with ErrTooLarge if r has over limit bytes.
func (in *intake) readAll(r io.Reader, limit int64) (_ []byte, err error) {
	var parts [][]byte
	var size int64
	defer func() {
		for _, part := range parts {
			chunks.Put((*chunk)(part[:len(chunk{})]))
		}
		if in.taken += size; err != nil {
			in.taken -= size
			in.job.giveBack(size)
		}
	}()
	for {
		if len(parts) == 0 || len(parts[len(parts)-1]) == len(chunk{}) {
			parts = append(parts, chunks.Get().(*chunk)[:0])
		}
		last := &parts[len(parts)-1]
		n, err := r.Read((*last)[len(*last):cap(*last)])
		*last = (*last)[:len(*last)+n]
		if size+int64(n) > limit {
			return nil, tooLarge(limit)
		}
		if refusal := in.job.take(int64(n)); refusal != nil {
			in.refusal = refusal
			return nil, refusal
		}
		if size += int64(n); errors.Is(err, io.EOF) {
			return bytes.Join(parts, nil), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// mostMembers is ten times the longest list that a real registry gives.
const mostMembers = 500_000

// isTooWide reports whether a document has a list or an object, or else a page of
// links, so long that its parsed form would take many times its size.
func isTooWide(body []byte) bool {
	const deepest, tagsPerLink = 10_000, 3 // encoding/json goes no deeper
	if len(body) < mostMembers {
		return false
	}
	if !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		return bytes.Count(body, []byte("<")) > mostMembers*tagsPerLink
	}
	members, inString := []int{0}, false
	for i := 0; i < len(body); i++ {
		switch c, top := body[i], len(members)-1; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case top > deepest || members[top] > mostMembers:
			return true
		case c == '{' || c == '[':
			members = append(members, 0)
		case (c == '}' || c == ']') && top > 0:
			members = members[:top]
		case c == ',':
			members[top]++
		}
	}
	return false
}
