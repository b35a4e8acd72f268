package gitrepo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/vetgate/vetgate/scan/text"
)

// fetch brings in one commit without its history, and returns its ID.
func fetch(ctx context.Context, g git, url string, want revision, maxBytes int64) (string, error) {
	format := "sha1"
	if len(want.id) == hex.EncodedLen(sha256.Size) {
		format = "sha256"
	}
	if _, err := g.run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return "", err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	enforceCap := func() {
		if diskUse(filepath.Join(g.dir, "objects")) > maxBytes {
			cancel(fmt.Errorf("the commit takes over %s (--max-total-size)", text.ByteSize(maxBytes)))
		}
	}
	go func() {
		for ticks := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-ticks {
			enforceCap()
		}
	}()
	// No FETCH_HEAD, which would record the URL.
	const local = "refs/fetched/target"
	_, err := g.run(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--", url, want.ref+":"+local)
	if err != nil {
		return "", err
	}
	enforceCap()
	return g.run(ctx, "rev-parse", "--verify", local+"^{commit}")
}

// diskUse ignores errors, since git renames its files meanwhile.
func diskUse(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, _ error) error {
		if info != nil && info.Mode().IsRegular() {
			total += info.Size()
		}
		return nil
	})
	return total
}
