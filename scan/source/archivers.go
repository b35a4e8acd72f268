package source

import (
	"cmp"
	"slices"

	"github.com/vetgate/vetgate/scan/fact"
)

// Libraries that pack folders into archives, and unpack them.

// gather is an archiver's taking in of a folder or, with the detail "all", the making of an archive of several.
func (in *interpreter) gather(a *api, c *call) *value {
	contentOf := func(parts ...*value) *value {
		if folder := in.join(append(parts, textValue("*", nil)), "/"); slices.ContainsFunc(parts, (*value).mayBeText) {
			return in.read(folder, c.span())
		}
		return nil
	}
	if a.detail != "all" {
		in.feed(c.receiver, contentOf(c.arg(0)), c.span())
		return in.unknownCall(c, c.receiver)
	}
	var content *value
	for _, member := range in.elements(c.arg(1)) {
		if within := in.option(c, "cwd"); within != nil {
			member = in.join([]*value{within, member}, "/")
		}
		content = either(content, contentOf(member))
	}
	if file := in.option(c, "file"); file != nil {
		in.write(file, content, c.span())
	}
	return in.unknownCall(c, content)
}

// extract unpacks an archive that it is given or, where it is a stream, whatever is piped into it.
func (in *interpreter) extract(a *api, c *call) *value {
	folder := cmp.Or(in.option(c, "cwd"), in.option(c, "C"), in.option(c, "dir"), in.option(c, "path"), c.arg(position(a)))
	if folder == nil || folder.object != nil {
		folder = textValue(".", nil)
	}
	members := in.join([]*value{folder, textValue("*", nil)}, "/")
	archive := in.option(c, "file")
	if position(a) > 0 {
		archive = c.arg(0)
	} else if c.receiver != nil && c.receiver.madeBy != nil {
		archive = c.receiver.madeBy.arg(0)
	}
	if download := fact.Find(archive.taint(), fact.Download); download != nil && !archive.mayBeText() {
		in.write(members, dataFrom(download), c.span())
	} else if archive != nil {
		in.write(members, in.read(archive, c.span()), c.span())
	}
	return &value{handle: &handle{kind: fileHandle, target: members}}
}
