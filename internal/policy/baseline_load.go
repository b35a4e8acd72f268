package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/vetgate/vetgate/scan/finding"
)

// reportSchema is the schema of the JSON reports that this release reads.
const reportSchema = 1

const howToWrite = `write one with "vetgate scan --format json"`

// savedReport is the part of a JSON report that a later run needs.
type savedReport struct {
	Target   *finding.Target    `json:"target"`
	Verdict  finding.Verdict    `json:"verdict"`
	Findings []finding.Finding  `json:"findings"`
	Unlisted []finding.Unlisted `json:"unlisted"`
	Coverage finding.Coverage   `json:"coverage"`
	Parts    []savedReport      `json:"parts"`
}

// LoadBaseline reads an earlier JSON report.
func LoadBaseline(path string) (*Baseline, error) {
	b, count := &Baseline{bySource: map[string][]*snapshot{}, former: Stored{}}, 0
	err := readReports("baseline", path, func(r *savedReport) {
		b.only = b.add(r)
		if count++; count > 1 {
			b.only = nil
		}
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

// readReports reads one or more objects, each on a line or indented. what is the file's name in errors.
func readReports(what, path string, take func(*savedReport)) error {
	file, err := os.Open(path)
	if err != nil {
		return readError(what, path, err)
	}
	defer file.Close()
	decoder := json.NewDecoder(withoutBOM(file))
	for count := 0; ; count++ {
		report, err := nextReport(decoder)
		_, isUnreadable := errors.AsType[*fs.PathError](err)
		switch {
		case errors.Is(err, io.EOF) && count == 0:
			return fmt.Errorf("%s %q is empty; %s", what, path, howToWrite)
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("%s %q is cut short in report %d; %s", what, path, count+1, howToWrite)
		case isUnreadable:
			return readError(what, path, err)
		case err != nil:
			return fmt.Errorf("%s %q, report %d: %w", what, path, count+1, err)
		}
		take(report)
	}
}

var errNotAReport = errors.New("this is not a vetgate JSON report; " + howToWrite)

func nextReport(decoder *json.Decoder) (*savedReport, error) {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil && !errors.As(err, new(*json.SyntaxError)) {
		return nil, err
	}
	// The schema is read alone, since another one may give the rest another shape.
	var head struct {
		Schema *int `json:"schema"`
	}
	if json.Unmarshal(raw, &head) != nil || head.Schema == nil {
		return nil, errNotAReport
	}
	if *head.Schema != reportSchema {
		return nil, fmt.Errorf("it has schema %d, and this vetgate reads schema %d; upgrade vetgate, or %s", *head.Schema, reportSchema, howToWrite)
	}
	var report savedReport
	if json.Unmarshal(raw, &report) != nil || report.isBroken() {
		return nil, errNotAReport
	}
	return &report, nil
}

func (r savedReport) isBroken() bool {
	return r.Target == nil || r.Findings == nil || slices.ContainsFunc(r.Parts, savedReport.isBroken) ||
		slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Rule == "" || f.Fingerprint == "" })
}

// add files a report and its parts, and returns the snapshot of the report itself.
func (b *Baseline) add(r *savedReport) *snapshot {
	s := &snapshot{target: *r.Target, byHash: map[string]*sighting{}, byLines: map[string][]*sighting{}}
	s.isFormer = !slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Seal != "" })
	for _, f := range r.Findings {
		if s.isFormer {
			f.Seal = FormerSeal(f.Fingerprint, f.Evidence)
			b.former.add(f.Rule, f.Seal)
		}
		was := &sighting{f.Severity, f.Outside, f.Waiver != nil, stretchOf(f)}
		s.byHash[f.Fingerprint], s.byHash[f.Seal], s.byLines[linesOf(f)] = was, was, append(s.byLines[linesOf(f)], was)
		if f.Severity > finding.Info && f.Waiver == nil && f.Seal != "" && len(f.Evidence) > 0 {
			s.listed = append(s.listed, listed{was, f.Rule, f.Evidence[0]})
		}
	}
	for _, u := range r.Unlisted {
		was := &sighting{severity: u.Severity, outside: u.Outside, waived: u.Waived}
		s.byHash[u.Fingerprint], s.byHash[u.Seal] = was, was
	}
	delete(s.byHash, "") // an overflow has no seal
	key := sourceKey(r.Target.Source)
	b.bySource[key] = append(b.bySource[key], s)
	for i := range r.Parts {
		b.add(&r.Parts[i])
	}
	return s
}
