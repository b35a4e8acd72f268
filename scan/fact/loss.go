package fact

import "slices"

// A Loss is something that a reader knew and had no room to keep. It travels on
// as an origin of the value that lacks it, and so is a gap exactly where that
// value is put to a use that the lost part could have made a threat of.
type Loss string

// The losses.
const (
	LostText     Loss = "text"     // a string, or its place among others
	LostAddress  Loss = "address"  // one of the URLs that a value may be; it now counts as unknown
	LostFunction Loss = "function" // one of the functions that a value may be
	LostSource   Loss = "source"   // one of the files or downloads that data comes from
	LostSecret   Loss = "secret"   // one of the secrets that data holds
)

// Origin returns an origin that stands for the loss.
func (l Loss) Origin() *Origin { return &Origin{Kind: Lost, Detail: string(l)} }

// In reports whether origins hold the loss.
func (l Loss) In(origins []*Origin) bool {
	return slices.ContainsFunc(origins, func(o *Origin) bool { return o.Kind == Lost && o.Detail == string(l) })
}

// IsIncomplete reports whether an effect may do harm by something that was lost on the way to it.
func (e *Effect) IsIncomplete() bool {
	if e.Kind == Send {
		return LostSecret.In(e.Inputs) || LostSecret.In(e.SignIn)
	}
	return e.Executes() && (LostText.In(e.Inputs) || LostSource.In(e.Inputs) && e.Input(Download) != nil)
}
