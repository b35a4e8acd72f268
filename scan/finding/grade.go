package finding

import (
	"fmt"
	"slices"
)

// Severity is the harm a finding stands for, if it is true.
type Severity uint8

// The grades, mildest first.
const (
	Info Severity = iota
	Low
	Medium
	High
	Critical
)

var severityNames = []string{"info", "low", "medium", "high", "critical"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, string(text))
	if i < 0 {
		return fmt.Errorf("severity %q is not one of %v", text, severityNames)
	}
	*s = Severity(i)
	return nil
}

// Confidence is how sure a rule is. It never changes a verdict.
type Confidence string

// The confidences.
const (
	Sure     Confidence = "high"
	Likely   Confidence = "medium"
	Possible Confidence = "low"
)

// Category groups rules by what they look at.
type Category string

// The categories.
const (
	CategoryInstruction   Category = "instruction"
	CategoryHiding        Category = "hiding"
	CategoryCode          Category = "code"
	CategoryCapability    Category = "capability"
	CategoryVulnerability Category = "vulnerability"
	CategoryConfig        Category = "config"
	CategoryManifest      Category = "manifest"
	CategorySupplyChain   Category = "supply-chain"
	CategoryDrift         Category = "drift"
	CategoryPolicy        Category = "policy"
	CategoryCoverage      Category = "coverage"
)

// IsAboutWords tells the findings about what a text says, all of which they mark, from those about what code does.
func (c Category) IsAboutWords() bool { return c == CategoryInstruction || c == CategoryHiding }
