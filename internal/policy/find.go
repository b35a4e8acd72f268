package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/vetgate/vetgate/internal/sys/smallfile"
	"github.com/vetgate/vetgate/internal/sys/userdirs"
)

const largestPolicy = 16 << 20

// Find reads the policy at [Path]. Only the one in the user's config folder may
// be absent, and the policy is then nil.
func Find(flag string, getenv func(string) string) (*Policy, error) {
	path, isNamed := Path(flag, getenv)
	// Lstat, because a dangling link is a policy that went missing.
	if _, err := os.Lstat(path); !isNamed && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) {
		return nil, nil
	}
	return load(path)
}

// Path gives the file that flag names, else the one that VETGATE_POLICY names,
// else the one in the user's config folder. It is empty if there is no such folder.
func Path(flag string, getenv func(string) string) (path string, isNamed bool) {
	if named := cmp.Or(flag, getenv("VETGATE_POLICY")); named != "" {
		return named, true
	}
	if dir := userdirs.Config(getenv); dir != "" {
		return filepath.Join(dir, "policy.yaml"), false
	}
	return "", false
}

func load(path string) (*Policy, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, readError("policy", path, err)
	}
	defer file.Close()
	data, err := smallfile.ReadAll(file, largestPolicy)
	if err != nil {
		return nil, readError("policy", path, err)
	}
	return Parse(path, data)
}

// readError names the file once, though err may name it too.
func readError(what, path string, err error) error {
	return fmt.Errorf("reading %s %q: %w", what, path, smallfile.Cause(err))
}
