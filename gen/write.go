package gen

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Write stores the fixed sources and the generated files that differ, and removes the orphans. It returns all
// their paths. Each file is first written as a draft beside its place, and then renamed. So no file is ever
// seen half written, and none is replaced until all drafts have been written.
func (r *Result) Write() (changed []string, err error) {
	r.sweep()
	type draft struct {
		File
		name string
	}
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			os.Remove(d.name) // it is gone already unless something failed
		}
	}()
	files, err := r.mended()
	if err != nil {
		return nil, err
	}
	for _, f := range r.Files {
		if old, err := stored(f.Path); err != nil || !bytes.Equal(old, f.Content) {
			files = append(files, f)
		}
	}
	for _, f := range files {
		// The go command ignores a name that starts with a dot.
		d := draft{f, filepath.Join(filepath.Dir(f.Path), ".fsmgen-"+rand.Text())}
		drafts = append(drafts, d)
		if err := writeDraft(d.name, f); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", f.Path, cause(err))
		}
	}
	for _, d := range drafts {
		err := os.Rename(d.name, d.Path)
		// Another run has removed the draft.
		for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < 100; tries++ {
			err = cmp.Or(writeDraft(d.name, d.File), os.Rename(d.name, d.Path))
		}
		if err != nil {
			return changed, err
		}
		changed = append(changed, d.Path)
	}
	for _, orphan := range r.Orphans {
		if err := os.Remove(orphan); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return changed, err
		}
		changed = append(changed, orphan)
	}
	return changed, nil
}

// mended returns the fixed sources to write. It fails if one has changed since it was read. It follows
// symbolic links, so that a link stays a link.
func (r *Result) mended() (files []File, err error) {
	for _, s := range r.Sources {
		path, err := filepath.EvalSymlinks(s.Path)
		if err != nil {
			return nil, err
		}
		if now, _ := os.ReadFile(path); string(now) != s.Before {
			return nil, fmt.Errorf("%s changed while it was being fixed, so nothing was written", s.Path)
		}
		files = append(files, File{path, []byte(s.After)})
	}
	return files, nil
}

var draftName = regexp.MustCompile(`^\.fsmgen-[A-Z2-7]{26}$`)

// sweep removes the drafts that a killed run has left. If it removes one of a run that is still alive, that
// run writes it again.
func (r *Result) sweep() {
	folders := slices.Clone(r.folders)
	for _, f := range r.Files {
		folders = append(folders, filepath.Dir(f.Path))
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // a missing folder has none
		for _, entry := range entries {
			if draftName.MatchString(entry.Name()) {
				os.Remove(filepath.Join(folder, entry.Name())) // if it cannot be removed, it does no harm
			}
		}
	}
}

func writeDraft(draft string, f File) error {
	if err := os.MkdirAll(filepath.Dir(draft), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(draft, f.Content, 0o666); err != nil {
		return err
	}
	if old, err := os.Stat(f.Path); err == nil {
		if err := os.Chmod(draft, old.Mode().Perm()); !errors.Is(err, fs.ErrNotExist) { // if it was swept, renaming it will tell
			return err
		}
	}
	return nil
}

// cause drops the draft's name from an error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// stored reads a file, undoing what a checkout or an editor on Windows does to it.
func stored(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	return bytes.ReplaceAll(bytes.TrimPrefix(content, []byte("\ufeff")), []byte("\r\n"), []byte("\n")), err
}
