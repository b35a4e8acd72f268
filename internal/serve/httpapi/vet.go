package httpapi

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"os"
	"strings"

	"github.com/vetgate/vetgate/internal/target"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
)

const largestJSON = 256 << 10

// An order is the work that a request asks for.
type order struct {
	// Job.Dir, if set, holds an upload, and is removed with it.
	worker.Job
	// name is what the report calls an upload.
	name string
}

// A reader takes in a request. Its order may hold an upload even when it fails.
type reader func(*body) (order, error)

func (s *Server) vet(w http.ResponseWriter, r *http.Request, read reader) error {
	if err := s.checkToken(r); err != nil {
		return err
	}
	report, err := s.work(r, read)
	if err != nil {
		return err
	}
	answer, err := s.render(report, r.Header.Get("Accept") == "text/html")
	if err != nil {
		return err
	}
	// A reply takes up room for as long as its client takes to read it.
	s.room.used.Add(int64(len(answer.data)))
	defer s.room.used.Add(-int64(len(answer.data)))
	s.reply(w, http.StatusOK, answer)
	return nil
}

// work has given back the request's place, and removed its upload, by the time that it returns.
func (s *Server) work(r *http.Request, read reader) (*finding.Report, error) {
	if len(s.places) == cap(s.places) { // spare the client its upload
		return nil, busy()
	}
	in := &body{request: r, room: &s.room, limit: largestJSON}
	defer in.release()
	order, err := read(in)
	defer os.RemoveAll(order.Dir)
	if err != nil {
		return nil, err
	}
	select {
	case s.places <- struct{}{}:
		defer func() { <-s.places }()
	default:
		return nil, busy()
	}
	report, err := s.Runner.Run(r.Context(), order.Job)
	if err == nil && order.name != "" {
		report.Target.Source = order.name
	}
	return report, err
}

func (s *Server) render(report *finding.Report, asHTML bool) (document, error) {
	var out bytes.Buffer
	if asHTML {
		err := reporters.WriteCards(&out, report)
		return document{typeHTML, out.Bytes()}, err
	}
	reporter, err := reporters.New(reporters.JSON, &out, reporters.Options{Version: s.Version})
	if err == nil {
		err = reporter.Add(report)
	}
	return document{typeJSON, out.Bytes()}, err
}

func readCheck(in *body) (order, error) {
	const shape = `{"command": "npm install left-pad"}`
	if mediaType := mediaTypeOf(in.request); mediaType != typeJSON && !isUnstated(mediaType) {
		return order{}, problemf(http.StatusUnsupportedMediaType, "/check takes application/json, as in %s", shape)
	}
	var request struct {
		Command string `json:"command"`
	}
	if err := decode(in, &request, shape); err != nil {
		return order{}, err
	}
	if strings.TrimSpace(request.Command) == "" {
		return order{}, problemf(http.StatusBadRequest, "the command is missing; send %s", shape)
	}
	return order{Job: worker.Gate(request.Command, "--detached")}, nil
}

func (s *Server) readTarget(in io.Reader) (order, error) {
	var request struct {
		Target       string `json:"target"`
		MetadataOnly bool   `json:"metadata_only"`
	}
	if err := decode(in, &request, `{"target": "npm:left-pad"}`); err != nil {
		return order{}, err
	}
	source, err := target.Remote(request.Target, s.Runner.GitHosts)
	if err != nil {
		return order{}, problemf(http.StatusBadRequest, "%v; anything else can be uploaded", err)
	}
	return order{Job: worker.Scan(source, request.MetadataOnly).Within(s.Runner.GitHosts)}, nil
}

func decode(in io.Reader, request any, shape string) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if !json.Valid(data) || decoder.Decode(request) != nil {
		return problemf(http.StatusBadRequest, "the body must be JSON in UTF-8, of the form %s and with no other field", shape)
	}
	return nil
}

func mediaTypeOf(r *http.Request) string {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return mediaType
}

// isUnstated counts the type that curl sends when it is given none.
func isUnstated(mediaType string) bool {
	return mediaType == "" || mediaType == "application/x-www-form-urlencoded"
}
