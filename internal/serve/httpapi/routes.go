package httpapi

import (
	"context"
	"errors"
	"net/http"
	"strings"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.handling.RLock()
	defer s.handling.RUnlock()
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	if err := s.route(w, r); err != nil && !errors.Is(err, context.Canceled) {
		s.refuse(w, r, err)
	}
}

func (s *Server) route(w http.ResponseWriter, r *http.Request) error {
	if err := s.checkCaller(r); err != nil {
		return err
	}
	if read, ok := map[string]reader{"/check": readCheck, "/scan": s.readScan}[r.URL.Path]; ok {
		if r.Method != http.MethodPost {
			return wrongMethod(w, r, http.MethodPost)
		}
		return s.vet(w, r, read)
	}
	file, ok := s.asset(r.URL.Path)
	switch {
	case !ok:
		return problemf(http.StatusNotFound, "there is nothing at this path; /openapi.json lists what there is")
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		return wrongMethod(w, r, http.MethodGet, http.MethodHead)
	}
	s.reply(w, http.StatusOK, file)
	return nil
}

func wrongMethod(w http.ResponseWriter, r *http.Request, allowed ...string) error {
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return problemf(http.StatusMethodNotAllowed, "%s takes %s", r.URL.Path, allowed[0])
}
