package httpapi

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

func TestABodyOverTheLimit(t *testing.T) {
	s := start(t, nil)
	large := strings.Repeat("x", 16<<20)
	s.send("POST /scan", "", asZip, "Content-Length: 9000000000", "Expect: 100-continue").expect(413, "limit of 1 MiB")
	s.send("POST /scan", large, asZip).expect(413)
	s.send("POST /scan", fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(large), large), asZip, "Transfer-Encoding: chunked").expect(413)
	s.send("POST /scan", strings.Replace(formOf("a.zip"), "bytes", large, 1), asForm).expect(413)
	s.send("POST /check", `{"command": "`+large[:largestJSON]+`"}`, asJSON).expect(413)
	s.send("POST /scan", large[:s.MaxUpload], asZip).expect(200)
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	s := start(t, nil)
	first, second := s.send("POST /scan", "hang", asZip), s.send("POST /scan", strings.Replace(formOf("a.zip"), "bytes", "hang", 1), asForm)
	s.await("a full queue", func() bool { return len(s.places) == 2 })
	if header := s.send("POST /scan", "the start", asZip, "Content-Length: 1000").expect(503); header.Get("Retry-After") == "" {
		t.Errorf("got %v", header)
	}
	s.send("GET /healthz", "").expect(200)
	first.Close()
	second.Close()
	s.await("the work of clients that left to end", func() bool { return s.held() == 0 })
	s.send("POST /scan", "bytes", asZip).expect(200)
}

func TestSlowClientsHoldOnlyWhatTheyHaveSent(t *testing.T) {
	s := start(t, nil)
	const stalled = 20
	for range stalled {
		s.send("POST /scan", "the start", asZip, "Content-Length: 1000")
	}
	s.await("the uploads to begin", func() bool { return s.held() == stalled })
	s.send("POST /scan", "bytes", asZip).expect(200)

	nearlyAll := strings.Repeat("x", int(s.MaxUpload)-100)
	for range uploadsHeld {
		s.send("POST /scan", nearlyAll, asZip, fmt.Sprint("Content-Length: ", s.MaxUpload))
	}
	s.await("the room to fill", func() bool { return s.room.used.Load() > int64(uploadsHeld*len(nearlyAll)) })
	s.send("POST /scan", nearlyAll, asZip).expect(503)
}

func TestAScanThatHangs(t *testing.T) {
	s := start(t, func(c *Config) { c.Runner.Timeout = 50 * time.Millisecond })
	s.send("POST /check", `{"command": "hang"}`, asJSON).expect(504, "50ms")
}

func TestABodyThatStalls(t *testing.T) {
	// On a slow machine a short limit can pass before the headers are read, and then nothing is sent.
	for limit, answered := 100*time.Millisecond, false; !answered; limit *= 2 {
		t.Run(limit.String(), func(t *testing.T) {
			s := start(t, func(c *Config) { c.ClientTimeout = limit })
			reply, _ := io.ReadAll(s.send("POST /scan", "the start", asZip, "Content-Length: 1000"))
			if answered = len(reply) > 0; answered && !strings.HasPrefix(string(reply), "HTTP/1.1 408") {
				t.Errorf("got %s", reply)
			}
		})
	}
}

func TestAStopFinishesWhatHasBegun(t *testing.T) {
	s := start(t, nil)
	begun, hung := s.send("POST /scan", "by", asZip, "Content-Length: 5"), s.send("POST /scan", "ha", asZip, "Content-Length: 4")
	s.await("the uploads to begin", func() bool { return s.held() == 2 })
	s.stop()
	s.await("the port to close", func() bool {
		conn, err := net.Dial("tcp", s.listener.Addr().String())
		return err != nil || conn.Close() != nil
	})
	_, _ = io.WriteString(begun, "tes")
	begun.expect(200, `"name":"bytes"`)

	_, _ = io.WriteString(hung, "ng")
	s.await("the scan to begin", func() bool { return len(s.places) == 1 })
	s.hurry()
	if err := s.wait(); err != nil || s.held() > 0 {
		t.Errorf("got %v, with %d uploads left", err, s.held())
	}
}
