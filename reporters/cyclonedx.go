package reporters

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/vetgate/vetgate/scan/finding"
)

// Findings and the graph come after the last component, and so must be held.
const (
	maxBOMFindings = 10_000
	maxBOMGraph    = 20_000
	maxBOMHeld     = 16 << 20
)

// cycloneDXReporter writes one bill of materials. It writes components as they
// come, which the library's encoder cannot, so that none is ever left out. There
// is no timestamp or serial number: the same reports give the same bytes.
type cycloneDXReporter struct {
	out  *bufio.Writer
	opts Options
	// err is the first error in encoding. Those of writing stay in out.
	err error

	targets         int
	comma           string // before the next component
	findings, graph shortlist[[]byte]
}

func newCycloneDXReporter(w io.Writer, opts Options) *cycloneDXReporter {
	c := &cycloneDXReporter{
		out:      bufio.NewWriter(w),
		opts:     opts,
		findings: shortlist[[]byte]{maxItems: maxBOMFindings, maxBytes: maxBOMHeld},
		graph:    shortlist[[]byte]{maxItems: maxBOMGraph, maxBytes: maxBOMHeld},
	}
	self := cdx.Component{Type: cdx.ComponentTypeApplication, Name: toolName, Version: escape(opts.Version)}
	metadata := cdx.Metadata{Tools: &cdx.ToolsChoice{Components: &[]cdx.Component{self}}}
	fmt.Fprintf(c.out, `{"$schema":"http://cyclonedx.org/schema/bom-1.6.schema.json","bomFormat":"CycloneDX","specVersion":"1.6","version":1,`+
		"\n\"metadata\":%s,\n\"components\":[", c.encode(metadata))
	return c
}

func (c *cycloneDXReporter) Add(report *finding.Report) error {
	c.targets++
	c.add(safeCopy(report), "target-"+strconv.Itoa(c.targets))
	return errors.Join(c.err, c.out.Flush())
}

// add writes a target, its parts and its dependencies. ref is made by us, since
// two targets may have the same name, source and bytes.
func (c *cycloneDXReporter) add(r *finding.Report, ref string) {
	c.component(bomTarget(r, ref))

	var dependsOn []string
	vetted := map[int]bool{}
	for i := range r.Parts {
		vetted[dependencyOf(r.Inventory.Dependencies, r.Parts[i].Target)] = true
		partRef := fmt.Sprintf("%s/part-%d", ref, i+1)
		c.add(&r.Parts[i], partRef)
		dependsOn = append(dependsOn, partRef)
	}
	for i, d := range r.Inventory.Dependencies {
		if !vetted[i] {
			dependencyRef := fmt.Sprintf("%s/dependency-%d", ref, i+1)
			c.component(bomDependency(d, dependencyRef))
			dependsOn = append(dependsOn, dependencyRef)
		}
	}
	// An empty entry would claim that there are no dependencies, which is not known.
	if len(dependsOn) > 0 {
		c.hold(&c.graph, r.Verdict().Rank(), func() any { return cdx.Dependency{Ref: ref, Dependencies: &dependsOn} })
	}
	for i, f := range r.Findings {
		if f.Severity == finding.Info && !c.opts.Verbose {
			continue
		}
		rank := int(f.Severity)
		if isWaived(f) {
			rank = 0
		}
		c.hold(&c.findings, rank, func() any {
			return bomFinding(f, docOf(c.opts.Rules, f.Rule), ref, fmt.Sprintf("%s/finding-%d", ref, i+1))
		})
	}
}

func (c *cycloneDXReporter) Close() error {
	fmt.Fprint(c.out, "\n]")
	c.array("dependencies", c.graph.asOffered())
	c.array("vulnerabilities", c.findings.highestFirst())
	var omitted bomProperties
	omitted.add("omitted:findings", strconv.Itoa(c.findings.omitted()))
	omitted.add("omitted:dependencies", strconv.Itoa(c.graph.omitted()))
	fmt.Fprintf(c.out, ",\n\"properties\":%s}\n", c.encode(omitted))
	return errors.Join(c.err, c.out.Flush())
}

// component writes one, on a line of its own.
func (c *cycloneDXReporter) component(component cdx.Component) {
	fmt.Fprintf(c.out, "%s\n%s", c.comma, c.encode(component))
	c.comma = ","
}

// array writes a member of the document, an element a line.
func (c *cycloneDXReporter) array(name string, elements [][]byte) {
	lines := mapped(elements, func(element []byte) string { return "\n" + string(element) })
	fmt.Fprintf(c.out, ",\n%q:[%s\n]", name, strings.Join(lines, ","))
}

func (c *cycloneDXReporter) hold(list *shortlist[[]byte], rank int, build func() any) {
	list.offer(rank, func() ([]byte, int) {
		text := c.encode(build())
		return text, len(text)
	})
}

func (c *cycloneDXReporter) encode(value any) []byte {
	text, err := json.Marshal(value)
	if c.err == nil {
		c.err = err
	}
	return text
}
