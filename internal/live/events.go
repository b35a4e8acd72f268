package live

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"

	"golang.org/x/net/http/httpguts"
)

// shortestRetry keeps a server from making its client spin.
const shortestRetry = 50 * time.Millisecond

// An eventReader reads a stream of server-sent events.
type eventReader struct {
	lines *bufio.Scanner
	// afterCR is set when a line feed would only complete the last line's end.
	afterCR bool
	// searched is how much of a long line is known to hold no end.
	searched int
	*bookmark
}

// A bookmark is where to take up a stream that the server has closed, and how soon.
type bookmark struct {
	lastID string
	retry  time.Duration
}

type event struct {
	name string
	data []byte
}

func newBookmark() *bookmark { return &bookmark{retry: grace} }

// newEventReader keeps mark up to date.
func newEventReader(r io.Reader, mark *bookmark) *eventReader {
	e := &eventReader{lines: bufio.NewScanner(r), bookmark: mark}
	e.lines.Buffer(nil, longestMessage)
	e.lines.Split(e.splitLine)
	return e
}

// splitLine ends a line at CR, LF or both, and never waits to see which.
func (e *eventReader) splitLine(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if e.afterCR && bytes.HasPrefix(data, []byte("\n")) {
		start = 1
	}
	from := max(start, e.searched)
	i := bytes.IndexAny(data[from:], "\r\n")
	if i < 0 {
		e.searched = len(data)
		return 0, nil, nil
	}
	end := from + i
	e.afterCR, e.searched = data[end] == '\r', 0
	return end + 1, data[start:end], nil
}

// next returns the next event that has data, or io.EOF.
func (e *eventReader) next() (event, error) {
	current, id := event{name: "message"}, e.lastID
	for e.lines.Scan() {
		line := bytes.TrimPrefix(e.lines.Bytes(), []byte("\uFEFF"))
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case len(line) == 0:
			e.lastID = id // only now, so that an event which is cut short is sent again
			if current.data = bytes.TrimSpace(current.data); len(current.data) > 0 {
				return current, nil
			}
			current = event{name: "message"}
		case string(field) == "event" && len(value) > 0:
			current.name = string(value)
		case string(field) == "id" && httpguts.ValidHeaderFieldValue(string(value)):
			id = string(value)
		case string(field) == "retry":
			if milliseconds, err := strconv.ParseUint(string(value), 10, 32); err == nil {
				e.retry = max(time.Duration(milliseconds)*time.Millisecond, shortestRetry)
			}
		case string(field) != "data":
		case len(current.data)+len(value) >= longestMessage:
			return event{}, errLongMessage
		default:
			current.data = append(append(current.data, value...), '\n')
		}
	}
	switch err := e.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return event{}, errLongMessage
	case err != nil:
		return event{}, err
	}
	return event{}, io.EOF
}
