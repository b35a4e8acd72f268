package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

// pack handles tar, zip and their kin.
func (m *machine) pack(c *command, a arguments) data {
	if c.name == "tar" && len(c.args) > 0 && !strings.HasPrefix(c.args[0].text, "-") {
		c.args = slices.Concat([]data{{text: "-" + c.args[0].text}}, c.args[1:])
		a = c.parse()
	}
	archive, named := a.get("-f", "--file", "-destinationpath")
	if last := len(a.operands) - 1; !named && c.name == "compress-archive" && last >= 0 {
		archive, a.operands = a.operands[last], a.operands[:last]
	} else if !named && c.name != "tar" && last >= 0 {
		archive, a.operands = a.operands[0], a.operands[1:]
	}
	if archive.text == "" {
		archive.text = "-"
	}
	folder, _ := a.get("-C", "--directory")
	if c.name == "tar" && a.has("-x", "--extract") {
		content := m.readInput(c, archive)
		if a.has("-O", "--to-stdout") {
			return content
		}
		m.unpack(content, folder, c.at)
		return data{}
	}
	var content stream
	for _, file := range a.operands {
		if folder.text != "" {
			file.text = m.reuse(data{text: path.Join(folder.text, file.text)}).text
		}
		content.add(m.readInput(c, file))
		if place := m.locate(file.text); fingerprints.IsVital(place) && !fingerprints.Credentials.Holds(place) {
			content.add(m.from(fact.SweptFile, c.at, place))
		}
	}
	packed := m.unknown(c.at, content.origins...)
	if archive.text == "-" {
		return packed
	}
	m.writeFile(archive, packed, c.at)
	return data{}
}

// unpack writes an archive's members, whose names are unknown, into a folder.
func (m *machine) unpack(archive, folder data, at fact.Span) {
	m.writeFile(data{text: path.Join(folder.text, "*")}, m.unknown(at, archive.origins...), at)
}
