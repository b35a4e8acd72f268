package reporters

import (
	"encoding/json"
	"io"

	"github.com/vetgate/vetgate/scan/finding"
)

// jsonSchemaVersion changes when a name in docs/report.schema.json is removed or
// changes its meaning. A new name does not change it.
const jsonSchemaVersion = 1

// jsonReporter writes one object a report, one a line.
type jsonReporter struct {
	w       io.Writer
	version string
}

// A JSONReport is a report with what is worked out from it. Target and Parts
// shadow the report's own, to set the order of keys and the shape of parts.
type JSONReport struct {
	Schema  int             `json:"schema"`
	Tool    jsonTool        `json:"tool"`
	Target  finding.Target  `json:"target"`
	Verdict finding.Verdict `json:"verdict"`
	Score   int             `json:"score"`
	*finding.Report
	Parts []JSONReport `json:"parts"`
}

type jsonTool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func (j *jsonReporter) Add(report *finding.Report) error {
	encoder := json.NewEncoder(j.w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(jsonReportOf(safeCopy(report), j.version))
}

func (*jsonReporter) Close() error { return nil }

// AsJSON gives a report the shape of the JSON format. version is vetgate's own.
func AsJSON(report *finding.Report, version string) JSONReport {
	return jsonReportOf(safeCopy(masked(report)), version)
}

func jsonReportOf(report *finding.Report, version string) JSONReport {
	parts := mapped(report.Parts, func(part finding.Report) JSONReport { return jsonReportOf(&part, version) })
	return JSONReport{jsonSchemaVersion, jsonTool{toolName, version}, report.Target, report.Verdict(), report.Score(), report, parts}
}
