package gen

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write stores the files that differ and removes the orphans. It returns the paths of both.
// Each file is written beside its place and then renamed, so none is ever seen half written,
// and none is replaced until all have been written.
func (r *Result) Write() (changed []string, err error) {
	var drafts []string
	defer func() {
		for _, draft := range drafts {
			os.Remove(draft) // it is gone already unless something failed
		}
	}()
	for _, f := range r.Files {
		old, err := stored(f.Path)
		if err == nil && bytes.Equal(old, f.Content) {
			continue
		}
		// The go command ignores a name that starts with a dot.
		draft := filepath.Join(filepath.Dir(f.Path), ".fsmgen-"+rand.Text())
		drafts, changed = append(drafts, draft), append(changed, f.Path)
		if err := writeDraft(draft, f); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", f.Path, cause(err))
		}
	}
	for i, draft := range drafts {
		if err := os.Rename(draft, changed[i]); err != nil {
			return changed[:i], err
		}
	}
	for _, orphan := range r.Orphans {
		if err := os.Remove(orphan); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return changed, err
		}
		changed = append(changed, orphan)
	}
	return changed, nil
}

func writeDraft(draft string, f File) error {
	if err := os.MkdirAll(filepath.Dir(draft), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(draft, f.Content, 0o666); err != nil {
		return err
	}
	if old, err := os.Stat(f.Path); err == nil {
		return os.Chmod(draft, old.Mode().Perm())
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
