package worker

import (
	"net/url"
	"slices"
	"strings"
)

// A Job is one run of a command that reaches a verdict. What it is about may
// come from anyone, and is never taken for a flag.
type Job struct {
	// Source is what it is about, as its caller put it.
	Source string
	// Dir is the working folder, or empty for this process's own.
	Dir string

	command string
	args    []string
	stdin   string
}

// Scan is the job of vetting a target.
func Scan(target string, metadataOnly bool) Job {
	args := []string{"--", target}
	if metadataOnly {
		args = slices.Insert(args, 0, "--metadata-only")
	}
	return Job{Source: target, command: "scan", args: args}
}

// Within keeps a scan to some hosts, besides the registries.
func (j Job) Within(hosts []string) Job {
	if len(hosts) > 0 {
		j.args = slices.Insert(slices.Clone(j.args), 0, "--only-host="+strings.Join(hosts, ","))
	}
	return j
}

// Gate is the job of vetting what a shell command would install.
func Gate(line string, flags ...string) Job {
	return Job{Source: line, command: "gate", args: append(slices.Clip(flags), "-"), stdin: line}
}

// Probe is the job of running a server, and vetting what it serves.
func Probe(argv []string) Job {
	return Job{Source: strings.Join(argv, " "), command: "probe", args: append([]string{"--"}, argv...)}
}

// ProbeURL is [Probe] for a remote server. The address must be absolute: it cannot
// follow "--", where probe would take it for a program.
func ProbeURL(address *url.URL) Job {
	return Job{Source: address.Redacted(), command: "probe", args: []string{address.String()}}
}
