package gen

import (
	"errors"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsmgen/fsmgen/gen/diag"
	"github.com/fsmgen/fsmgen/gen/internal/header"
)

// add adds an output, unless a file of the user's is in its place.
func (u *unit) add(directive token.Position, file File) {
	info, err := os.Lstat(file.Path)
	if errors.Is(err, fs.ErrNotExist) {
		u.files = append(u.files, file)
		return
	}
	var old []byte
	if err == nil && info.Mode().IsRegular() {
		old, err = os.ReadFile(file.Path)
	}
	switch {
	case err != nil:
		u.Err = err
	case info.Mode().IsRegular() && (header.Marks(file.Path, string(old)) || strings.TrimSpace(string(old)) == ""):
		u.files = append(u.files, file)
	default:
		u.Problems.Add(directive, diag.Name,
			"cannot generate %s: a file by that name exists, and fsmgen did not write it", filepath.Base(file.Path)).
			Detail("rename or remove it")
	}
}

// orphans returns the package's old generated files and diagrams that no longer belong to any machine.
func (u *unit) orphans(others keepers) []string {
	var orphans []string
	for _, path := range u.Package.Outputs {
		old, _ := os.ReadFile(path) // it was read a moment ago
		for _, recorded := range header.Diagrams(string(old)) {
			file, inside := u.resolve(recorded)
			if u.keeps(file) {
				continue
			}
			content, _ := os.ReadFile(file) // if it is gone, it is no orphan
			if !inside || filepath.Ext(file) == ".go" || !header.Marks(file, string(content)) {
				continue
			}
			if _, kept := others.other(u.module(), file, token.Position{}); !kept {
				orphans = append(orphans, file)
			}
		}
		isSameFile := func(f File) bool { return strings.EqualFold(f.Path, path) && sameFile(f.Path, path) }
		if !slices.ContainsFunc(u.files, isSameFile) {
			orphans = append(orphans, path)
		}
	}
	return orphans
}

// sameFile reports whether two paths lead to the same file. On some systems, paths that differ in case do.
func sameFile(a, b string) bool {
	infoA, _ := os.Stat(a) // a missing file is the same as none
	infoB, _ := os.Stat(b)
	return a == b || os.SameFile(infoA, infoB)
}
