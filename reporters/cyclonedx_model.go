package reporters

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/vetgate/vetgate/scan/finding"
	"github.com/vetgate/vetgate/scan/format/digest"
	"github.com/vetgate/vetgate/scan/text"
)

// Everything here takes text from [safeCopy].

// bomVersionLength is below the schema's limit of 1,024.
const bomVersionLength = 1000

var bomAlgorithms = map[string]cdx.HashAlgorithm{"sha1": cdx.HashAlgoSHA1, "sha256": cdx.HashAlgoSHA256, "sha384": cdx.HashAlgoSHA384, "sha512": cdx.HashAlgoSHA512}

// bomProperties hold what CycloneDX has no field for.
type bomProperties []cdx.Property

// add writes one property for each value that is not empty.
func (p *bomProperties) add(name string, values ...string) {
	for _, value := range values {
		if value != "" {
			*p = append(*p, cdx.Property{Name: toolName + ":" + name, Value: value})
		}
	}
}

func (p *bomProperties) list() *[]cdx.Property { return (*[]cdx.Property)(p) }

func bomTarget(r *finding.Report, ref string) cdx.Component {
	t := r.Target
	var p bomProperties
	p.add("verdict", string(r.Verdict()))
	p.add("score", strconv.Itoa(r.Score()))
	p.add("kind", t.Kind)
	p.add("source", t.Source)
	p.add("digest", t.Digest)
	p.add("commit", t.Commit)
	if r.Baselined > 0 {
		p.add("baselined", strconv.Itoa(r.Baselined))
	}
	if r.Advice != nil {
		p.add("advisor-receipt", strings.Join(receiptFacts(r.Advice.Receipt, Escape), "; "))
	}
	if r.Diff != nil {
		p.add("upgrade-from", r.Diff.Old.Source)
	}
	p.addInventory(r.Inventory)
	return cdx.Component{
		BOMRef:     ref,
		Type:       cdx.ComponentTypeApplication,
		Name:       nameOf(t),
		Version:    text.Clip(t.Version, bomVersionLength),
		PackageURL: purlOfTarget(t),
		Hashes:     bomHashes(t.Integrity),
		Properties: p.list(),
	}
}

func (p *bomProperties) addInventory(inv finding.Inventory) {
	for _, tool := range toolRows(inv.Tools, len(inv.Tools)) {
		p.add("tool", tool.Name+": "+strings.Join(tool.Words(), ", "))
	}
	if inv.ToolsIncomplete {
		p.add("tools-incomplete", "true")
	}
	for _, unasked := range unaskedRows(inv) {
		p.add(strings.ReplaceAll(unasked.Name, " ", "-"), unasked.Words()...)
	}
	p.add("skill", mapped(inv.Skills, nameOfItem)...)
	p.add("resource", mapped(inv.Resources, nameOfItem)...)
	p.add("prompt", mapped(inv.Prompts, nameOfItem)...)
	p.add("server", mapped(inv.Servers, describeServer)...)
	p.add("host", inv.Hosts...)
	p.add("env", inv.Env...)
}

// bomHashes reads "sha512-BASE64" and "sha256:HEX". Target.Digest is no hash of
// any one file, so it is a property instead.
func bomHashes(integrity string) *[]cdx.Hash {
	var hashes []cdx.Hash
	for entry := range strings.FieldsSeq(integrity) {
		if d, ok := digest.Parse(entry); ok {
			hashes = append(hashes, cdx.Hash{Algorithm: bomAlgorithms[d.Algorithm], Value: hex.EncodeToString([]byte(d.Sum))})
		}
	}
	if len(hashes) == 0 {
		return nil
	}
	return &hashes
}

// bomDependency has no verdict, since its code was not read.
func bomDependency(d finding.Dependency, ref string) cdx.Component {
	var p bomProperties
	p.add("ecosystem", d.Ecosystem)
	p.add("requested", d.Version)
	p.add("declared", fmt.Sprintf("%s:%d", d.Path, d.Line))
	r := requirementOf(d)
	component := cdx.Component{
		BOMRef:     ref,
		Type:       cdx.ComponentTypeLibrary,
		Name:       d.Name,
		Version:    text.Clip(releaseOf(r), bomVersionLength),
		PackageURL: purlOf(r),
		Properties: p.list(),
	}
	switch {
	case d.Ecosystem == "image":
		component.Type = cdx.ComponentTypeContainer
	case d.Launched:
		component.Type = cdx.ComponentTypeApplication
	}
	return component
}

func bomFinding(f finding.Finding, doc finding.RuleDoc, affects, ref string) cdx.Vulnerability {
	lead := leadOf(f)
	var p bomProperties
	p.add("location", fmt.Sprintf("%s:%d:%d", lead.Path, lead.Line, lead.Column))
	p.add("confidence", string(f.Confidence))
	p.add("fingerprint", f.Fingerprint)
	vulnerability := cdx.Vulnerability{
		BOMRef:         ref,
		ID:             f.Rule,
		Source:         &cdx.Source{Name: toolName},
		Ratings:        &[]cdx.VulnerabilityRating{{Severity: cdx.Severity(f.Severity.String()), Method: cdx.ScoringMethodOther}},
		Description:    cmp.Or(f.Message, doc.Title),
		Recommendation: f.Fix,
		Affects:        &[]cdx.Affects{{Ref: affects}},
		Properties:     p.list(),
	}
	if doc.CWE != 0 {
		vulnerability.CWEs = &[]int{doc.CWE}
	}
	if isWaived(f) {
		vulnerability.Analysis = &cdx.VulnerabilityAnalysis{
			Response: &[]cdx.ImpactAnalysisResponse{cdx.IARWillNotFix},
			Detail:   "Waived " + waiverTerm(f.Waiver) + ": " + f.Waiver.Reason,
		}
	}
	return vulnerability
}
