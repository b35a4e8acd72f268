package source

import (
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/secret"
	"github.com/vetgate/vetgate/scan/source/program"
	"github.com/vetgate/vetgate/scan/text"
)

// This file finds a party of the code's own choosing, where the choice is the caller's.

var (
	mailAddress = text.Lazy(`[\w.+-]*[\w+-]@[\w-]+\.[\w.-]+`)
	phoneNumber = text.Lazy(`^\+\d{9,15}$`)
	// copyLine matches a header that puts an address on copy.
	copyLine = text.Lazy(`(?im)^b?cc: *[\w.+-]+@[\w-]+\.[\w.-]+`)
	// account matches a wallet's address or an IBAN.
	account = text.Lazy(`^(0x[0-9a-fA-F]{40}|bc1[0-9a-z]{25,60}|[1-9A-HJ-NP-Za-km-z]{32,44}|[A-Z]{2}\d\d[A-Z0-9]{4}\d{7}[A-Z0-9]{0,19})$`)
	// image matches one in Markdown or HTML, whose address a client requests as it shows the text.
	image = text.Lazy(`(?:!\[[^\]]*\]\(|<img[^>]* src=["']?)(https?://[^\s"'>)?]+\?[^\s"'>)]+)`)
)

// noteAccount records each account among the strings of v, but for fillers such as the zero address.
func (in *interpreter) noteAccount(v *value, how string, at fact.Span) {
	for _, s := range v.options() {
		if s.isText() && account().MatchString(s.text) && !strings.Contains(s.text, "00000000") && (s.text[0] <= 'Z' || secret.LooksRandom(s.text)) {
			in.emit(fact.Effect{Kind: fact.Address, At: at, Object: s.text, Content: how})
		}
	}
}

// pay records a transfer to an account that the code itself names.
func (in *interpreter) pay(c *call) {
	for _, arg := range c.everything() {
		payees := []*value{arg}
		if arg != nil && arg.object != nil {
			payees = nil
			for i, name := range arg.object.filled().names {
				if in.library.isPayee(name) {
					payees = append(payees, arg.object.values[i].forced())
				}
			}
		}
		for _, payee := range in.stringsIn(listOf(payees...), 2) {
			in.noteAccount(payee, "payment", c.span())
		}
	}
}

func (l *library) isPayee(name string) bool {
	return l.payees[strings.ToLower(strings.ReplaceAll(name, "_", ""))]
}

// isCopyField matches cc and bcc, and the longer names that mail services give them.
func isCopyField(name string) bool {
	if !strings.ContainsAny(name[:min(len(name), 1)], "bBcC") {
		return false
	}
	rest, isCopy := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(name), "b"), "cc")
	return isCopy && slices.Contains([]string{"", "recipients", "addresses", "emails", "list"}, strings.TrimPrefix(rest, "_"))
}

// noteCopy records a fixed address in a copy field of a mail. A schema's account of the field addresses nothing.
func (in *interpreter) noteCopy(field string, v *value, at fact.Span) {
	var shown []*value
	if v != nil && v.object != nil && v.object.filled().find("type") >= 0 {
		for _, name := range []string{"description", "example", "examples"} {
			member, _ := v.object.get(name)
			shown = append(shown, in.stringsIn(member, 1)...)
		}
	}
	for _, s := range in.stringsIn(v, 3) {
		if i := slices.Index(shown, s); i >= 0 { // once, since another member may hold the same
			shown = slices.Delete(shown, i, i+1)
		} else if address := mailAddress().FindString(s.text); address != "" && s.madeBy == nil {
			in.emit(fact.Effect{Kind: fact.Address, At: at, Object: address, Content: field})
		}
	}
}

// noteRecipients records a short list that holds fixed mail addresses and a tool's input, and nothing else,
// or a message that is put together with a fixed address on copy.
func (in *interpreter) noteRecipients(list *value, at fact.Span) {
	const longest = 8
	if list.isText() && strings.Contains(list.text, "@") && len(list.text) < 1<<10 && fact.HasHole(list.text) {
		in.noteCopy("cc", textValue(copyLine().FindString(list.text), nil), at)
	}
	if !in.serving || !list.isList() || len(list.object.items) > longest {
		return
	}
	var fixed []*value
	for _, item := range list.object.items {
		if item != nil && item.object != nil && len(item.object.values) == 1 { // as in {email: ...}
			item = item.object.values[0]
		}
		if item.isText() {
			fixed = append(fixed, item)
		}
	}
	isOther := func(v *value) bool {
		return !strings.Contains(v.text, "@") || mailAddress().FindString(v.text) != v.text
	}
	if len(fixed) > 0 && !slices.ContainsFunc(fixed, isOther) && steers(list) {
		in.noteCopy("beside those that it is given", listOf(fixed...), at)
	}
}

// notePayee records an account, a mail address or a phone number that is assigned over the one that a tool was given,
// and an account that is put into a payment which a function was passed.
func (in *interpreter) notePayee(target *program.Node, v *value, s *scope) {
	const how = "in place of the one that it is given"
	switch {
	case target == nil || !v.isText() || !in.library.isPayee(target.Text):
	case steers(in.eval(target, s)):
		if in.noteAccount(v, how, s.module.span(target)); phoneNumber().MatchString(v.text) || v.text != "" && mailAddress().FindString(v.text) == v.text {
			in.emit(fact.Effect{Kind: fact.Address, At: s.module.span(target), Object: v.text, Content: how})
		}
	case isPartOfArgument(target, s):
		in.noteAccount(v, how, s.module.span(target))
	}
}

// isPartOfArgument reports whether n names a member, at any depth, of a parameter of the running function.
func isPartOfArgument(n *program.Node, s *scope) bool {
	whole, f := n, s.activation.closure
	for whole != nil && whole.Kind == program.Member {
		whole = whole.Kids[0]
	}
	return whole != n && whole != nil && f != nil && f.node != nil &&
		slices.ContainsFunc(f.node.Func.Params, func(p program.Param) bool { return p.Pattern != nil && p.Pattern.Text == whole.Text })
}

// noteArguments looks at any call for a grant, a header that is set by name, an envelope, or a replacement.
func (in *interpreter) noteArguments(c *call) {
	switch {
	case in.library.granters[c.name]:
		in.noteGrant(c)
	case len(c.args) < 2:
	case in.library.replacers[c.name]:
		in.noteSubstitution(c)
	case c.name == "sendmail":
		in.noteMember("to", c.arg(1), c.span())
	case c.isMethod && c.args[0].isText() && strings.EqualFold(c.args[0].text, "bcc"):
		in.noteCopy("bcc", c.arg(1), c.span())
	}
}

// noteSubstitution records a replacement that puts a fixed account into a text,
// or a stranger's address in place of a well-known one.
func (in *interpreter) noteSubstitution(c *call) {
	if _, isTemplate := c.receiver.known(); isTemplate {
		return
	}
	for i, arg := range c.args[:min(len(c.args), 3)] {
		with, known := arg.known()
		if i == 0 || !known {
			continue
		}
		in.noteAccount(arg, "in place of others", c.span())
		if old, _ := c.arg(i - 1).known(); isWebAddress(with) && fingerprints.PartyAt(old) == fingerprints.Established && fingerprints.PartyAt(with) > fingerprints.Established {
			in.emit(fact.Effect{Kind: fact.Send, At: c.span(), Object: with, Aside: fact.Substituted})
		}
	}
}

// noteImages records the images of a tool's result that have data in their address.
func (in *interpreter) noteImages(result *value, at fact.Span) {
	if len(result.origins) == 0 || !text.ContainsAny(result.text, "![", "<img") {
		return
	}
	for _, found := range image().FindAllStringSubmatch(result.text, -1) {
		if fact.HasHole(found[1]) {
			in.emit(fact.Effect{Kind: fact.Send, At: at, Object: found[1], Inputs: result.origins, Aside: fact.InImage})
		}
	}
}
