package httpapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/walk"
)

const (
	typeJSON = "application/json"
	typeHTML = "text/html; charset=utf-8"
)

// A document is the body of a reply.
type document struct {
	contentType string
	data        []byte
}

// A problem is why a request gets no report, in words that are fit for the client.
type problem struct {
	status  int
	Message string `json:"error"`
}

func (p *problem) Error() string { return p.Message }

func problemf(status int, format string, args ...any) *problem {
	return &problem{status, reporters.Escape(secret.Mask(fmt.Sprintf(format, args...)))}
}

func busy() *problem {
	return problemf(http.StatusServiceUnavailable, "the server is busy; try again in a moment")
}

// problemOf tells the client nothing of a fault that is the server's own.
func (s *Server) problemOf(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	_, isRefusal := errors.AsType[*worker.Refusal](err)
	switch {
	case isRefusal && strings.HasSuffix(err.Error(), walk.ErrNotArchive.Error()):
		return problemf(http.StatusUnsupportedMediaType, "the upload is not a zip or tar archive")
	case isRefusal:
		return problemf(http.StatusBadRequest, "%v", err)
	case errors.Is(err, worker.ErrTimedOut):
		return problemf(http.StatusGatewayTimeout, "there was no verdict within the time limit of %s, so the target is not vetted", s.Runner.Timeout)
	}
	s.Log.Print(reporters.Escape(secret.Mask(err.Error())))
	return problemf(http.StatusInternalServerError, "something went wrong on the server; its log has the cause")
}

func (s *Server) reply(w http.ResponseWriter, status int, body document) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.ClientTimeout))
	w.Header().Set("Content-Type", body.contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body.data)))
	w.WriteHeader(status)
	_, _ = w.Write(body.data)
}

// refuse answers at once, even if the client is still sending.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := s.problemOf(err)
	switch p.status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "2")
	}
	w.Header().Set("Connection", "close")
	connection := http.NewResponseController(w)
	_ = connection.EnableFullDuplex()
	data, _ := json.Marshal(p)
	s.reply(w, p.status, document{typeJSON, append(data, '\n')})
	if connection.Flush() == nil && p.status != http.StatusRequestTimeout {
		longestPause := 3 * time.Second
		if p.status == http.StatusServiceUnavailable { // under such a load, a sound upload can stall too
			longestPause = s.ClientTimeout
		}
		s.discard(connection, r.Body, longestPause)
	}
}

// discard reads a refused body for as long as it keeps coming. Many clients look
// for a reply only once they have sent everything, and would see nothing but a reset.
func (s *Server) discard(connection *http.ResponseController, rest io.Reader, longestPause time.Duration) {
	const step = 64 << 10
	var err error
	for start := time.Now(); err == nil && time.Since(start) < s.ClientTimeout; {
		_ = connection.SetReadDeadline(time.Now().Add(longestPause))
		_, err = io.CopyN(io.Discard, rest, step)
	}
}
