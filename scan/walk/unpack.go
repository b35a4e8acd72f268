package walk

import (
	"fmt"

	"github.com/vetgate/vetgate/scan/archive"
	"github.com/vetgate/vetgate/scan/fact"
)

// longestPath is that of Linux. No unpacker could write a member with a longer one.
const longestPath = 4096

// unpack adds an archive's members as files, charged to the same budget.
func (w *walker) unpack(outer *fact.File, data []byte, depth int) {
	room, stream := w.roomFor(outer, len(data))
	start, full := w.bytes, false
	members := map[string]*fact.File{}
	var links []archive.Member
	for member, err := range archive.Members(outer.Path, data, stream) {
		w.inflated += member.Inflated
		if err != nil {
			w.gap(fact.NotRead, outer, "the archive cannot be read to its end: "+err.Error())
			break
		}
		if member.Name == "" && member.Content == nil && member.Escape == "" {
			continue
		}
		if len(outer.Path)+len(member.Name) > longestPath {
			w.gap(fact.NotRead, outer, fmt.Sprintf("a member's path is over %d bytes", longestPath))
			continue
		}
		if !w.count(1, outer.Path+member.Name) {
			w.gap(fact.NotRead, outer, fmt.Sprintf("the target has over %d entries (--max-entries)", w.limits.Entries))
			break
		}
		// A member that does not fit must not hide the smaller ones after it.
		if member.Size > room-(w.bytes-start) {
			if !full {
				w.gap(fact.NotRead, outer, fmt.Sprintf("the archive unpacks to over %d bytes", room))
			}
			full = true
			continue
		}
		f := memberFile(outer, member.Name)
		f.Size = member.Size
		if member.Escape != "" {
			w.oddity(fact.EscapingPath, f, member.Escape)
		}
		if member.Link != "" {
			links = append(links, member)
		}
		if member.Content == nil && !member.Encrypted {
			continue
		}
		if members[member.Name] != nil {
			w.oddity(fact.DuplicateEntry, f, member.Name)
		}
		members[member.Name] = f
		w.addMember(outer, f, member, depth)
	}
	if outer == w.packed {
		w.packedLinks = links
	}
	for _, link := range links {
		w.addLinkedMember(memberFile(outer, link.Name), members[link.Link])
	}
}

// roomFor returns how many bytes an archive's members may take in all, and its decompressed stream.
func (w *walker) roomFor(outer *fact.File, packedSize int) (members, stream int64) {
	// Text packs about five to one. A bomb packs a thousand to one.
	const mostRatio, allowance, mostUnpacked = 100, 16 << 20, 256 << 20
	members = min(int64(packedSize)*mostRatio+allowance, mostUnpacked)
	if outer == w.packed { // its stream is the whole target, and not one file of it
		return members, max(w.limits.FileBytes, members)
	}
	return members, w.limits.FileBytes
}

func memberFile(outer *fact.File, name string) *fact.File {
	return &fact.File{Path: outer.Path + fact.ArchiveSeparator + name}
}

// addMember reads a member's content into f, or records why it cannot.
func (w *walker) addMember(outer, f *fact.File, member archive.Member, depth int) {
	w.Files = append(w.Files, f)
	switch {
	case member.Encrypted:
		w.oddity(fact.EncryptedArchive, f, outer.Path)
		w.gap(fact.NotRead, f, "it is encrypted")
	case w.admit(f):
		packed, err := w.load(f, member.Content)
		w.hold(f)
		if err == nil && f.Kind == fact.Text && isOfficeText(member.Name) {
			err = readOfficeText(f)
		}
		w.account(f, packed, err, depth)
	}
}

// addLinkedMember reads a link in an archive under its own name, which may be
// the name that a client loads. destination is nil unless it is a file.
func (w *walker) addLinkedMember(link, destination *fact.File) {
	switch {
	case destination != nil && destination.Kind == fact.Text && destination.Size > w.textRoom():
		w.account(link, nil, errNoRoom, 0)
	case destination != nil && destination.Kind == fact.Text:
		link.Size = destination.Size
		w.Files = append(w.Files, link)
		if w.admit(link) {
			link.Kind, link.Text, link.Sum = fact.Text, destination.Text, destination.Sum
			link.Language = languageOf(link)
			w.hold(link)
		}
	case LanguageOfFile(link.Name()) != fact.PlainText:
		w.gap(fact.NotRead, link, "it is a link that does not lead directly to a text file in the archive")
	default:
		w.gap(fact.Harmless, link, "a link within the archive")
	}
}
