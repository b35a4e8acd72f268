package shell

import (
	"path"
	"strings"

	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/text"
)

// decode follows base64 and its kin. Encoding passes its input through.
func (m *machine) decode(c *command) data {
	if c.hasArg("s_client") {
		return m.socket(c)
	}
	input := c.stdin
	a := c.parse()
	if file, ok := a.get("-in"); ok {
		input = m.readFile(file, c.at)
	} else if c.name != "openssl" && c.name != "tr" && len(a.operands) > 0 {
		input = m.readInput(c, a.operands[len(a.operands)-1])
	}
	encoding, decodes := c.codec(a)
	out := m.filtered(input, c.at, input.origins)
	// Downloads are compressed to be small, not to be hidden.
	isUnpacked := encoding == "compress" && (len(a.operands) > 0 || fact.Find(input.origins, fact.Download) != nil)
	if decodes && !isUnpacked {
		out = m.decoded(encoding, input, c.at)
	}
	if file, _ := a.get("-out", "-o", "--output"); file.text != "" {
		m.writeFile(file, out, c.at)
	} else if decodes && encoding == "compress" && len(a.operands) > 0 {
		packed := a.operands[0].text
		m.writeFile(data{text: strings.TrimSuffix(packed, path.Ext(packed))}, out, c.at)
	}
	return out
}

// codec names a command's encoding as [text.DecodePayload] does, and reports whether the command undoes it.
func (c *command) codec(a arguments) (encoding string, decodes bool) {
	decodes = a.has("-d", "-D", "--decode", "--decompress")
	switch c.name {
	case "xxd":
		return "hex", a.has("-r")
	case "openssl":
		return "base64", c.hasArg("-d")
	case "rev":
		return "reverse", true
	case "gpg", "age":
		return c.name, false // what the user's own key opens was not hidden from the user
	case "tr":
		return "rot13", c.hasArg("*n-za-m*")
	case "gzip", "xz":
		return "compress", decodes
	case "gunzip", "zcat", "bunzip", "uudecode":
		return "compress", true
	}
	return c.name, decodes
}

// decoded returns the plain form of input, marked as having been hidden.
func (m *machine) decoded(encoding string, input data, at fact.Span) data {
	plain, ok := text.DecodePayload(encoding, strings.TrimSuffix(input.text, "\n"))
	m.reuse(data{text: plain})
	if !ok || fact.HasHole(input.text) {
		plain = ""
	}
	origins := fact.Union([]*fact.Origin{{Kind: fact.Decoded, At: at, Detail: plain}}, input.origins)
	if plain == "" {
		return m.unknown(at, origins...)
	}
	return data{plain, origins}
}

// fewestHidden is how many letters must be written as numbers to count as hidden text.
const fewestHidden = 4
