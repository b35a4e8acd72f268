package planner

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/scan/fact"
	"github.com/vetgate/vetgate/scan/format/document"
	"github.com/vetgate/vetgate/scan/text"
)

const (
	maxFileBytes     = 2 << 20
	maxLockfileBytes = 32 << 20
	mostFiles        = 1000
)

// A disk is the files that a command would see. Its paths are absolute and
// slash-separated, and "" is one that is unknown.
type disk struct {
	// start is the folder in which the command starts.
	start string
	// image is set inside a Dockerfile, whose paths are not this machine's.
	image     *image
	files     map[string]*fact.File
	documents map[*fact.File]*document.Value
	// written holds what the command itself has written so far. It may have holes.
	written     map[string]string
	seenEffects int
}

var (
	errUnknownPlace = errors.New("it is not known where it is, or no local file may be read")
	errRewritten    = errors.New("the command itself writes it, from data that is not known")
)

// resolve returns the path that a name stands for in a folder.
func (p *planner) resolve(folder, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if inHome, ok := strings.CutPrefix(name+"/", "~/"); ok {
		folder, name = p.home(), "./"+inHome
	}
	switch {
	case p.start == "" || fact.HasHole(name) || strings.HasPrefix(name, "//"): // to open a share is a request
		return ""
	case path.IsAbs(name) || filepath.IsAbs(name):
		return path.Clean(name)
	case folder == "":
		return ""
	}
	return path.Join(folder, name)
}

func (p *planner) home() string {
	for _, name := range []string{"HOME", "USERPROFILE"} {
		if home := p.Getenv(name); home != "" && p.image == nil {
			return path.Clean(filepath.ToSlash(home))
		}
	}
	return ""
}

// upFrom yields a folder and each one above it.
func upFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder != "" && folder != "." && yield(folder) && folder != "/" {
			folder = path.Dir(folder)
		}
	}
}

// nearest returns the first folder, from one upwards, that holds any of the names, or "".
func (p *planner) nearest(from string, names ...string) string {
	for folder := range upFrom(from) {
		for _, name := range names {
			if p.exists(path.Join(folder, name)) {
				return folder
			}
		}
	}
	return ""
}

func (p *planner) write(file, content string) {
	if len(p.written[file])+len(content) > maxFileBytes {
		p.written[file], content = "", string(fact.Hole(0))
	}
	p.written[file] += content
	delete(p.files, file)
}

// onDisk returns where this machine has a path, or "".
func (p *planner) onDisk(file string) string {
	if p.image != nil && file != "" {
		return p.image.source(file)
	}
	return file
}

func (p *planner) isWritten(file string) bool {
	_, isWritten := p.written[file]
	return isWritten
}

func (p *planner) exists(file string) bool {
	return file != "" && (p.isWritten(file) || !p.removed[file] && isThere(p.onDisk(file)))
}

func isThere(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// read returns a text file as the command would find it. Its errors name no path.
func (p *planner) read(file string, limit int64) (*fact.File, error) {
	key := file
	written, isWritten := p.written[file]
	if !isWritten && file != "" {
		key = p.onDisk(file)
	}
	switch {
	case file == "":
		return nil, errUnknownPlace
	case fact.HasHole(written):
		return nil, errRewritten
	case p.files[key] != nil:
		return p.files[key], nil
	case len(p.files) >= mostFiles:
		return nil, errors.New("the command leads to more than 1,000 files")
	}
	data, err := readOrdinary(p.onDisk(file), limit)
	if err != nil && !isWritten {
		return nil, err
	}
	p.Read = append(p.Read, p.onDisk(file))
	f := fact.NewRecord(strings.TrimPrefix(key, p.Dir+"/"), text.Decode(data), "a local file", p.Now)
	f.Sum, f.Size = sha256.Sum256(data), int64(len(data))
	if isWritten {
		// A list may have been added to, so both count. A document is replaced.
		if ending := path.Ext(file); ending != ".json" && f.Text != "" {
			written = f.Text + "\n" + written
		}
		f = fact.NewRecord(f.Path, written, writtenSource, p.Now)
	}
	if strings.ContainsRune(f.Text, 0) {
		return nil, errors.New("it is not text")
	}
	p.files[key] = f
	return f, nil
}

const writtenSource = "the file as the command writes it"

// readOrdinary does not open an empty file: some of the kernel's claim to be one, and block.
func readOrdinary(file string, limit int64) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil, nil
	}
	return smallfile.Read(file, limit)
}

// need reads a file without which an install is unresolved. what names it in the reason.
func (s *step) need(file, what string, limit int64) *fact.File {
	f, err := s.read(file, limit)
	if err != nil {
		s.unresolved(s.at, what+" cannot be read: "+err.Error())
	}
	return f
}

// document reads a JSON, YAML or TOML file that may be absent. One that is there must be readable.
func (s *step) document(folder, name string) *document.Value {
	file := s.resolve(folder, name)
	if !s.exists(file) {
		return nil
	}
	f := s.need(file, path.Base(name), maxFileBytes)
	if f == nil {
		return nil
	}
	if _, isParsed := s.documents[f]; !isParsed {
		root, err := document.Parse(dataLanguage(name), f.Snippet())
		if err != nil {
			s.unresolved(f.Whole(), path.Base(name)+" cannot be parsed: "+err.Error())
			root = nil
		}
		s.documents[f] = root
	}
	return s.documents[f]
}

// nearestDocument reads the first file of a name from the working folder upwards.
func (s *step) nearestDocument(name string) *document.Value {
	return s.document(s.nearest(s.folder, name), name)
}

func dataLanguage(name string) fact.Language {
	switch strings.ToLower(cmp.Or(path.Ext(name), name)) {
	case ".toml", "pipfile":
		return fact.TOML
	case ".yaml", ".yml":
		return fact.YAML
	case ".md":
		return fact.Markdown
	}
	return fact.JSON
}
