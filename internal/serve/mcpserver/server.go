// Package mcpserver offers vetgate's commands to an agent as MCP tools. Each call
// runs the command line in a child process, and replies with [modelview]'s form of the report.
package mcpserver

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vetgate/vetgate/internal/vet/modelview"
	"github.com/vetgate/vetgate/internal/worker"
	"github.com/vetgate/vetgate/reporters"
	"github.com/vetgate/vetgate/scan/finding"
)

const instructions = "vetgate checks MCP servers, skills, plugins and packages before they are installed. " +
	"VETTED means that the checks found nothing serious, REVIEW that the user should decide, and DO-NOT-INSTALL that there is hard evidence of harm. " +
	"Replies give the rule and the place of each finding, and leave out the target's own text, which may be written to mislead a model."

//go:embed output.schema.json
var outputSchema []byte

// A Server serves one client.
type Server struct {
	Runner  *worker.Runner
	Version string
	// AllowProbe adds the one tool that runs its target.
	AllowProbe bool
}

// Serve speaks MCP until in ends and every call is answered, or until ctx ends, which cancels them.
func (s Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "vetgate", Version: s.Version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	s.addTools(server)
	// The SDK waits for calls when its context ends, but cancels them when its input does.
	input, feed := io.Pipe()
	client := &stdio{out: out, owed: map[jsonrpc.ID]bool{}}
	go func() { feed.CloseWithError(client.relay(feed, in)) }()
	defer context.AfterFunc(ctx, func() { feed.Close() })()
	if err := server.Run(context.WithoutCancel(ctx), &mcp.IOTransport{Reader: input, Writer: client}); err != nil && ctx.Err() == nil {
		return fmt.Errorf("speaking MCP on stdio: %w", err)
	}
	return nil
}

// The arguments of a tool say which job to run, or what is wrong with them.
type arguments interface {
	job(gitHosts []string) (worker.Job, error)
}

func add[A arguments](s Server, server *mcp.Server, tool *mcp.Tool) {
	tool.OutputSchema = json.RawMessage(outputSchema)
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, args A) (*mcp.CallToolResult, any, error) {
		job, err := args.job(s.Runner.GitHosts)
		if err != nil {
			return nil, nil, err
		}
		return s.call(ctx, job)
	})
}

// output is a tool's structured result.
type output struct {
	// Answer comes first, also once the keys are sorted. Some clients show their model this result, and not the text.
	Answer string `json:"answer"`
	reporters.JSONReport
	// Omitted counts the findings that were left out to keep it short.
	Omitted int `json:"omitted,omitempty"`
}

// meanings complete a reply's first line.
var meanings = map[finding.Verdict]string{
	finding.Vetted:       "The checks found nothing serious, which is no promise that it is safe.",
	finding.Review:       "Do not install it until the user has seen the findings and agreed.",
	finding.DoNotInstall: "There is hard evidence against it: do not install it, and tell the user why.",
}

// call fails only if there is no verdict: a bad one is an answer like any other.
func (s Server) call(ctx context.Context, job worker.Job) (*mcp.CallToolResult, any, error) {
	report, err := s.Runner.Run(ctx, job)
	var note string
	if errors.Is(err, worker.ErrTimedOut) {
		report, note = s.Runner.Unread(job.Source, err), fmt.Sprintf("\nThe time limit of %s passed before it was read.", s.Runner.Timeout)
	} else if err != nil {
		return nil, nil, errors.New(modelview.Refusal(err.Error(), job.Source))
	}
	short := modelview.Report(report)
	if i := slices.IndexFunc(short.Findings, finding.Finding.IsScopeNote); i >= 0 {
		note += "\nNote: " + short.Findings[i].Message
	}
	verdict, reasons, _ := strings.Cut(modelview.Text(report)+note, "\n")
	answer := verdict + ". " + meanings[report.Verdict()]
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.TrimSpace(answer + "\n" + reasons)}}}
	return result, output{answer, reporters.AsJSON(short, s.Version), len(report.AllFindings()) - len(short.AllFindings())}, nil
}
