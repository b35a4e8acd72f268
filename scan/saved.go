package scan

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetgate/vetgate/fingerprints"
	"github.com/vetgate/vetgate/scan/fact"
)

var mostHops = fact.NewLimit(16, "its data passes through too many files to be followed")

// linkSavedFiles lets data pass through the disk. What is written to a path
// reaches whatever then runs, reads or sends that path, in any language.
func (c *collector) linkSavedFiles() {
	type key struct {
		entry *fact.File
		name  string
	}
	saved, unpacked := map[key][]*fact.Origin{}, map[*fact.File]*fact.Effect{}
	nameOf := func(e *fact.Effect, file string) key {
		name := path.Base(strings.ReplaceAll(file, `\`, "/"))
		// An unknown name means something only in the script that has it, and a nameless one in its command.
		if name == string(fact.Hole(0)) {
			name += strconv.Itoa(e.At.Start)
		}
		if fact.HasHole(name) || e.Trigger <= fact.Documented || e.Whose != fact.Own {
			return key{e.Entry, name}
		}
		return key{name: name}
	}
	// Over and over, since a function that saves may be read after one that runs.
	for round, grew := 1, true; grew && !c.Exceeds(mostHops, round, fact.WholeTarget); round++ {
		grew = false
		for i := range c.Effects {
			e := &c.Effects[i]
			for _, o := range e.Inputs {
				if o.Kind == fact.FileData && len(saved) > 0 {
					e.Inputs = fact.Union(e.Inputs, saved[nameOf(e, o.Detail)])
				}
				if archive := unpacked[e.Entry]; o.Kind == fact.FileData && archive != nil && c.takesMember(e, o.Detail, archive) {
					e.Inputs = fact.Union(e.Inputs, carried(archive))
					delete(unpacked, e.Entry) // later programs may have been built from it
				}
			}
			if e.Kind == fact.Write && path.Base(e.Object) == "*" && e.Input(fact.Download) != nil {
				unpacked[e.Entry], grew = e, grew || round == 1
			}
			if e.Kind == fact.Write && isLinkable(e.Object) {
				k := nameOf(e, e.Object)
				before := len(saved[k])
				saved[k] = fact.Union(saved[k], carried(e))
				grew = grew || len(saved[k]) > before
			}
		}
	}
}

// takesMember reports whether e runs or installs a file that can only have come
// out of an archive: it lies where that was just unpacked, and is not the target's.
func (c *collector) takesMember(e *fact.Effect, file string, archive *fact.Effect) bool {
	const near = 1000
	installs := e.Kind == fact.SetMode || e.Kind == fact.Write && strings.Contains(e.Object, "/bin")
	isDistant := (isDocument(e.At.File) || e.At.File.Language == fact.Dockerfile) && e.At.Start > archive.At.End+near // their parts are no one script
	if !e.Executes() && !installs || e.At.File != archive.At.File || e.At.Start < archive.At.Start || isDistant {
		return false
	}
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	folder := path.Dir(archive.Object)
	isInside := strings.HasPrefix(file, folder+"/") || folder == "." && !strings.ContainsAny(file[:1], "/~") && !strings.HasPrefix(file, "../") && !fact.StartsUnknown(file)
	return isInside && c.index.Resolve(e.At.File, file) == nil
}

func isLinkable(file string) bool {
	return file != "" && file != "." && !strings.HasSuffix(file, "*")
}

// mayHoldProgram reports whether unknown data makes up a file, or opens a line
// of it. As a value within a line, or a file within a folder, it is not what runs.
func mayHoldProgram(write *fact.Effect) bool {
	for line := range strings.Lines(write.Content) {
		if fact.StartsUnknown(strings.TrimSpace(line)) {
			return !strings.HasSuffix(write.Object, "/")
		}
	}
	return !fact.HasHole(write.Content)
}

// carried returns the data worth following that a write puts on the disk.
func carried(write *fact.Effect) []*fact.Origin {
	var origins []*fact.Origin
	holdsProgram := mayHoldProgram(write)
	for _, o := range write.Inputs {
		if o.Kind == fact.Download && !holdsProgram {
			continue
		}
		if slices.Contains([]fact.OriginKind{fact.Download, fact.Peer, fact.Decoded, fact.Credential, fact.Environment, fact.DotEnv, fact.Personal, fact.SweptFile, fact.Captured}, o.Kind) || isCollected(write, o) {
			saved := *o
			if saved.Via == nil {
				saved.Via = &write.At
			}
			origins = append(origins, &saved)
		}
	}
	return origins
}

// isCollected reports whether a script saves what a program printed of a vendor's token, or of the machine. Source code keeps
// such things among its settings, and takes them apart again.
func isCollected(write *fact.Effect, o *fact.Origin) bool {
	if !write.At.File.Language.IsCommands() || !mayHoldProgram(write) {
		return false
	}
	_, isKey := fingerprints.VendorOfKey(o.Detail)
	return o.Kind == fact.Machine || o.Kind == fact.Variable && isKey
}

// accountForGenerators leaves a gap where the output of one of the target's own programs is run. Any
// other program is the user's, and what it prints can do no more than running it could.
func (c *collector) accountForGenerators() {
	for _, program := range c.Generators {
		if c.index.Resolve(program.At.File, program.Text) != nil {
			c.Unread(program.At, "it runs text that another of its scripts prints")
		}
	}
}
