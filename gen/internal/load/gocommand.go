package load

import (
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// builtWith is the Go release whose syntax and types this program knows.
var builtWith = runtime.Version()

// isNewer reports whether a Go version has features that this program may not know.
func isNewer(v string) bool {
	ours, _, _ := strings.Cut(builtWith, " ") // The names of experiments may follow the version.
	return version.IsValid(ours) && version.Compare(version.Lang(v), version.Lang(ours)) > 0
}

func (c Config) environment() []string {
	// A run of go list is short, and would spend a tenth of its time collecting garbage. We also make sure
	// that the answers come from the go command, and not from another package driver.
	env := slices.Concat([]string{"GOGC=400"}, os.Environ(), []string{"GOPACKAGESDRIVER=off"})
	if system, arch, ok := strings.Cut(c.Target, "/"); ok {
		env = append(env, "GOOS="+system, "GOARCH="+arch)
	}
	return env
}

func (c Config) flags() []string {
	if c.Tags == "" {
		return nil
	}
	return []string{"-tags=" + c.Tags}
}

// existingDir returns the folder in which to run the go command. An editor can have a file whose own folder
// is not there yet.
func (c Config) existingDir() string {
	for dir := range Outward(c.Dir) {
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	return c.Dir
}

// Outward yields a folder and each folder above it.
func Outward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

func (c Config) runList(tests bool, patterns []string) ([]*packages.Package, error) {
	dir := c.existingDir()
	if dir != c.Dir {
		patterns = slices.Clone(patterns)
		for i, pattern := range patterns {
			if build.IsLocalImport(pattern) {
				patterns[i] = c.absolute(pattern)
			}
		}
	}
	listed, err := packages.Load(&packages.Config{
		Dir: dir, Env: c.environment(), BuildFlags: c.flags(), Tests: tests, Overlay: c.Overlay.bytes(),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule | packages.NeedForTest,
	}, patterns...)
	if err != nil {
		_, words, _ := strings.Cut(err.Error(), "stderr: ") // The go command's own message follows the exit status.
		return nil, goError(err, words)
	}
	return listed, nil
}

// askContext asks the go command which system and tags it builds for. Only it knows, since go env -w and
// GOFLAGS can change them.
func (c Config) askContext() (build.Context, error) {
	const format = `{{with context}}{{.GOROOT}}
{{.GOOS}}
{{.GOARCH}}
{{.Compiler}}
{{.CgoEnabled}}
{{join .BuildTags ","}}
{{join .ToolTags ","}}
{{join .ReleaseTags ","}}{{end}}`
	cmd := exec.Command("go", slices.Concat([]string{"list", "-find", "-f", format}, c.flags(), []string{"unsafe"})...)
	var complaint strings.Builder
	cmd.Dir = c.existingDir()
	cmd.Env = c.environment()
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return build.Context{}, goError(err, complaint.String())
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return build.Context{
		GOROOT: lines[0], GOOS: lines[1], GOARCH: lines[2], Compiler: lines[3], CgoEnabled: lines[4] == "true",
		BuildTags:   strings.Split(lines[5], ","),
		ToolTags:    strings.Split(lines[6], ","),
		ReleaseTags: strings.Split(lines[7], ","),
	}, nil
}

// goError returns the go command's own words for a failure, if it has any.
func goError(err error, words string) error {
	words = strings.TrimSpace(words)
	if words != "" {
		err = errors.New(words)
	}
	if strings.Contains(words, "requires go >=") || strings.Contains(words, "download go1") {
		return fmt.Errorf("%w\n\tthe module needs a newer Go, and fsmgen was built with %s: "+
			"install that Go, and then fsmgen again", err, builtWith)
	}
	return err
}

func (prog *Program) isStandard(path string) bool {
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
		return false
	}
	_, err := os.Stat(filepath.Join(prog.Context.GOROOT, "src", path))
	return err == nil
}

// findStandard adds a package of the standard library without running the go command.
// It returns nil if there is none at that path.
func (prog *Program) findStandard(path string) *Package {
	dir := filepath.Join(prog.Context.GOROOT, "src", path)
	listed, known := prog.config.Cache.listing(listKey{patterns: dir})
	if !known && !prog.isStandard(path) {
		return nil
	} else if !known {
		listed = []*packages.Package{{PkgPath: path, Name: guessName(path), Dir: dir}}
		for _, name := range prog.config.Overlay.GoFilesIn(dir) {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			if match, _ := prog.Context.MatchFile(dir, name); match {
				listed[0].GoFiles = append(listed[0].GoFiles, filepath.Join(dir, name))
			}
		}
		prog.config.Cache.remember(prog.config, listKey{patterns: dir}, listed)
	}
	if len(listed[0].GoFiles) == 0 {
		return nil
	}
	pkg := prog.add(listed[0])
	pkg.standard = true
	return pkg
}
