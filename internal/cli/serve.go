package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/vetgate/vetgate/internal/serve/httpapi"
	"github.com/vetgate/vetgate/scan/text"
)

var serveCommand = command{
	name: "serve", usage: "serve", summary: "Offer vetgate to a team, as an HTTP API with a page",
	examples: `
Examples:
  vetgate serve
  vetgate serve --addr 0.0.0.0:8433 --token-file /etc/vetgate/token
  curl --json '{"command": "npx -y weather-mcp"}' http://127.0.0.1:8433/check
  curl -F archive=@pdf.skill http://127.0.0.1:8433/scan
`,
	stopsItself: true,
	prepare: func(in *invocation) action {
		s := &serveRun{config: httpapi.Config{Version: Version, Log: log.New(in.Err, "vetgate: ", 0)}}
		in.flags.StringVar(&s.config.Addr, "addr", "127.0.0.1:8433", "listen on `HOST:PORT`; any host but loopback needs a token, and port 0 picks a free one")
		in.flags.StringVar(&s.tokenFile, "token-file", "", "ask clients for the token in `FILE`, in place of $VETGATE_TOKEN")
		in.flags.StringSliceVar(&s.config.Hosts, "allow-host", nil, "on loopback, also answer to this `NAME`, as behind a proxy")
		in.defineSize(&s.config.MaxUpload, "max-upload", "the largest `SIZE` of an upload (default that of --max-file-size)")
		in.flags.IntVar(&s.config.Queue, "queue", 32, "the most requests that wait for a worker")
		in.flags.DurationVar(&s.config.ClientTimeout, "client-timeout", time.Minute, "how long a client has to send a request, or to take a reply")
		s.serving = newServing(in, 2*time.Minute)
		return s.run
	},
}

type serveRun struct {
	*serving
	config    httpapi.Config
	tokenFile string
}

func (s *serveRun) run(ctx context.Context, args []string) (code int, err error) {
	if s.config.Runner, err = s.runner(args); err != nil {
		return 0, err
	}
	if largest := s.vetter.Options.Limits.FileBytes; !s.flags.Changed("max-upload") {
		s.config.MaxUpload = largest
	} else if s.config.MaxUpload < 1 || s.config.MaxUpload > largest {
		return 0, fmt.Errorf("--max-upload cannot be over --max-file-size, which is %s", text.ByteSize(largest))
	}
	if s.config.Queue < 0 {
		return 0, errors.New("--queue takes a number from zero up")
	}
	if s.config.Token, err = s.token(); err != nil {
		return 0, err
	}
	server, err := httpapi.Listen(s.config)
	if err != nil {
		return 0, err
	}
	s.warn("listening on " + server.URL())
	return exitOK, server.Serve(ctx, untilSignal)
}

// token is empty only if none was asked for.
func (s *serveRun) token() (string, error) {
	token, from := s.getenv("VETGATE_TOKEN"), "VETGATE_TOKEN"
	if s.flags.Changed("token-file") {
		data, err := os.ReadFile(s.tokenFile)
		if err != nil {
			return "", fmt.Errorf("reading the token: %w", err)
		}
		token, from = string(data), fmt.Sprintf("%q", s.tokenFile)
	} else if token == "" {
		return "", nil
	}
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold one token in plain ASCII, with no spaces; make one with: openssl rand -hex 32", from)
	}
	return token, nil
}
