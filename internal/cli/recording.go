package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/vetgate/vetgate/internal/policy"
	"github.com/vetgate/vetgate/internal/sys/atomicfile"
)

// A recording is what the commands that write in a policy share. The file need not exist yet.
type recording struct {
	*vetting
	// file is the policy's path, and isNamed is set if it is not the user's own.
	file    string
	isNamed bool
}

// A policyEdit returns a policy's new text, or nil to leave it alone. It is given nil if there is no file yet.
type policyEdit func(current *policy.Policy) ([]byte, error)

// setUp also finds the file.
func (r *recording) setUp(targets []string) error {
	if r.file, r.isNamed = policy.Path(r.policyFile, r.getenv); r.file == "" {
		return errors.New("there is no config folder to keep a policy in; name a file with --policy")
	}
	r.mayLackPolicy = true
	return r.vetting.setUp(targets)
}

// record edits the policy as it is at the moment of writing, since others may be adding to it.
func (r *recording) record(edit policyEdit) error {
	return atomicfile.Update(r.file, 0o644, func() ([]byte, error) { return r.try(edit) })
}

// try makes an edit, and writes nothing.
func (r *recording) try(edit policyEdit) ([]byte, error) {
	if _, err := os.Lstat(r.file); errors.Is(err, fs.ErrNotExist) {
		return edit(nil)
	}
	current, err := policy.Find(r.file, r.getenv)
	if err != nil {
		return nil, err
	}
	return edit(current)
}
