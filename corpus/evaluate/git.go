package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"
)

// A clone is the path of a git folder with no work tree.
type clone string

func (c clone) git(ctx context.Context, input string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", string(c)}, args...)...)
	var complaint bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaint
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return output, nil
}

// fetch gets a commit of a repository on GitHub, unless the clone has it.
func (c clone) fetch(ctx context.Context, repo, commit string) error {
	if _, err := c.git(ctx, "", "cat-file", "-e", commit); err == nil {
		return nil
	}
	if _, err := c.git(ctx, "", "init", "--bare", string(c)); err != nil {
		return err
	}
	_, err := c.git(ctx, "", "fetch", "--depth=1", "https://github.com/"+repo, commit)
	return err
}

// readCommit returns the files at or under the paths, and logs any that the clone lacks.
func readCommit(ctx context.Context, repo, commit string, paths []string) (fstest.MapFS, error) {
	c := clone(filepath.Join(*clones, strings.Replace(repo, "/", "+", 1), "repo"))
	if err := c.fetch(ctx, repo, commit); err != nil {
		return nil, err
	}
	listing, err := c.git(ctx, "", append([]string{"ls-tree", "-r", "-z", commit, "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	var names, modes, ids []string
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.Contains(about, " blob ") {
			names, modes, ids = append(names, name), append(modes, about[:6]), append(ids, strings.Fields(about)[2])
		}
	}
	output, err := c.git(ctx, strings.Join(ids, "\n"), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	blobs, files := bytes.NewBuffer(output), fstest.MapFS{}
	for i, name := range names {
		heading, _ := blobs.ReadString('\n')
		size, err := strconv.Atoi(strings.TrimSpace(heading))
		if err != nil {
			log.Printf("the clone of %s lacks %q", repo, name)
			continue
		}
		files[name] = &fstest.MapFile{Data: blobs.Next(size + len("\n"))[:size:size]}
		if modes[i] == "120000" {
			files[name].Mode = fs.ModeSymlink
		}
	}
	return files, nil
}
