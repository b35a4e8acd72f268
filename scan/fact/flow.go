package fact

import "slices"

// A Flow is data that reaches an effect. The zero value is no flow.
type Flow struct {
	From *Origin
	To   *Effect
}

// IsGuess reports whether any step of the flow was assumed: what unknown code
// does, which method a name stands for, or that one call is like another.
func (f Flow) IsGuess() bool {
	return f.To.Guessed || f.From.Guessed || slices.ContainsFunc(f.To.Path, func(c Call) bool { return c.Guessed && c.Carries.Has(f.From.Kind) })
}
