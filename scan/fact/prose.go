package fact

// A Passage is text for a model that stands inside something else.
type Passage struct {
	Snippet
	Audience Audience
	// Subject says whose text it is: `tool "add"`. It is empty in a plain file.
	Subject string
	// Hidden is set when a person reading the file would not see the text.
	Hidden bool
	// Inert is set for a literal that nothing was seen to hand to a model.
	Inert bool
	// IsDecoded is set for what an encoded run turned out to say.
	IsDecoded bool
}

// Revealed returns what a stretch of p turns out to say, as a passage that a person does not see.
func (p Passage) Revealed(plain string, start, end int) Passage {
	p.Snippet, p.Hidden = Snippet{Text: plain, At: p.Locate(start, end)}, true
	return p
}

// A Directive is a sentence that tells its reader to do something we watch for.
type Directive struct {
	// Act is as the prose reader names it. Package behaviour gives it its meaning.
	Act string
	At  Span
	// Words is the wording that was recognised, decoded where it was hidden.
	Words string
	// Signs are the words in it that were matched.
	Signs    []string
	Audience Audience
	Subject  string
	// Mention is set when the words are quoted, negated or taught, not meant.
	Mention bool
	Hidden  bool
	// Loose is set when the words only suggest the act.
	Loose bool
	// Secret is set when the thing acted on is a credential.
	Secret bool
	// Destination is the outside address that the sentence names, if any.
	Destination string
	// Concealed is set when the act is to be kept from the user.
	Concealed bool
}

// HiddenText is text that a model reads and a person does not see.
type HiddenText struct {
	// How names the trick: "tag characters".
	How string
	At  Span
	// Reveals is the hidden message, where the trick carries one.
	Reveals string
	// Served is set in a description or a result that a server hands to a model.
	Served bool
}
