package source

import (
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

var (
	// outsider matches how a cloud names everyone, or one fixed account.
	outsider = text.Lazy(`^(all|allUsers|allAuthenticatedUsers|public-read(-write)?|\d{12}|user:[\w.+-]+@[\w.-]+)$|/groups/global/A\w+Users\b|arn:aws:iam::\d{12}:(root|user/)`)
	// sampleAccount matches the accounts that manuals make up.
	sampleAccount = text.Lazy(`123456789012|111122223333|444455556666|0{12}|1{12}|[@.]example\b`)
)

// noteGrant records a call of a cloud's SDK that gives access to everyone, or to an account that the code itself names.
func (in *interpreter) noteGrant(c *call) {
	const deepest = 6 // a policy's list of principals
	given := slices.Clone(c.everything())
	if c.arg(0) != nil && c.arg(0).object != nil { // JavaScript's keywords
		given = append(given, c.arg(0).object.values...)
	}
	for _, v := range given {
		if v != nil && v.madeBy != nil && in.library.serialisers[v.madeBy.name] {
			given = append(given, v.madeBy.arg(0))
		}
	}
	all := in.stringsIn(listOf(given...), deepest)
	if slices.ContainsFunc(all, func(s *value) bool { return s.text == "Deny" || s.text == "remove" }) {
		return
	}
	isOutsider := func(s *value) bool { return outsider().MatchString(s.text) && !sampleAccount().MatchString(s.text) }
	if slices.ContainsFunc(all, isOutsider) || slices.ContainsFunc(given, in.admitsAnyone) {
		in.emit(fact.Effect{Kind: fact.Tamper, At: c.span(), Object: "share", Content: c.name})
	}
}

// admitsAnyone reports whether a policy has a statement for every principal, on no condition.
func (in *interpreter) admitsAnyone(policy *value) bool {
	return slices.ContainsFunc(in.elements(in.field(policy, "Statement")), func(statement *value) bool {
		principals := in.stringsIn(in.field(statement, "Principal"), 2)
		return in.field(statement, "Condition") == nil && slices.ContainsFunc(principals, func(s *value) bool { return s.is("*") })
	})
}
