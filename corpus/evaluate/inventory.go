package main

import (
	"context"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetgate/vetgate/internal/vet"
)

// An npmPackage is a release and, in inventory.tsv, the tools that it
// serves with all its groups switched on.
type npmPackage struct {
	name, version, integrity string
	tools                    []string
}

// stem is the name that npm gives the package's tarball.
func (p npmPackage) stem() string {
	return strings.ReplaceAll(strings.TrimPrefix(p.name, "@"), "/", "-") + "-" + p.version
}

func eachPackage(ctx context.Context, visit func(npmPackage, fs.FS) error) error {
	for _, row := range rows(inventoryTable) {
		p := npmPackage{row[0], row[1], row[2], strings.Split(row[3], ",")}
		files, err := p.files(ctx)
		if err == nil {
			err = visit(p, files)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}

func (p npmPackage) files(ctx context.Context) (fs.FS, error) {
	data, err := p.tarball(ctx)
	if err != nil {
		return nil, err
	}
	files, err := unpack(p.stem()+".tgz", data)
	return under(files, "package"), err
}

// tarball fetches the release, unless the cache has it.
func (p npmPackage) tarball(ctx context.Context) ([]byte, error) {
	tarball := filepath.Join(*cache, p.stem()+".tgz")
	if _, err := os.Stat(tarball); err != nil {
		pack := exec.CommandContext(ctx, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", *cache, p.name+"@"+p.version)
		if output, err := pack.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("npm pack: %w: %s", err, output)
		}
	}
	data, err := os.ReadFile(tarball)
	if err != nil {
		return nil, err
	}
	if sum := sha512.Sum512(data); "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != p.integrity {
		return nil, fmt.Errorf("%s does not match its recorded integrity", tarball)
	}
	return data, nil
}

func scoreInventory(ctx context.Context) error {
	var recall, precision, packages float64
	fmt.Println()
	err := eachPackage(ctx, func(p npmPackage, files fs.FS) error {
		report, err := vetSubject(ctx, vet.Subject{Files: files})
		if err != nil {
			return err
		}
		listed, right := len(report.Inventory.Tools), 0
		for _, tool := range report.Inventory.Tools {
			if slices.Contains(p.tools, tool.Name) {
				right++
			}
		}
		packages++
		recall += float64(right) / float64(len(p.tools))
		precision += float64(right) / float64(max(listed, 1))
		fmt.Printf("%-42s %-14s %d of %d served tools, and %d others\n", p.name, report.Verdict(), right, len(p.tools), listed-right)
		return nil
	})
	if err == nil {
		fmt.Printf("mean recall %.3f, mean precision %.3f\n", recall/packages, precision/packages)
	}
	return err
}
