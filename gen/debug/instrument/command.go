package instrument

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A goCall is what a command line says about the build.
type goCall struct {
	dir, tags string
	patterns  []string
	tests     bool
}

// valueFlags holds the flags of go build, run and test that take a value.
var valueFlags = strings.Fields(`
	C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode coverpkg
	coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags gcflags installsuffix
	ldflags list memprofile memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir
	overlay p parallel pgo pkgdir run shuffle skip tags timeout toolexec trace vet`)

var errOverlay = errors.New("fsmdebug needs -overlay for itself, and the go command takes only one")

// readCall reads a command line. If it is not go run, go test, go build or go install, we assume that it
// builds every package below the folder.
func readCall(dir string, command []string) (goCall, error) {
	call := goCall{dir: dir}
	verb := ""
	args := command[1:]
	if strings.TrimSuffix(filepath.Base(command[0]), ".exe") != "go" {
		args = nil
	}
	for ; len(args) > 0; args = args[1:] {
		isForProgram := args[0] == "-args" || args[0] == "--" || verb == "run" && call.patterns != nil
		if isForProgram {
			break
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
		switch {
		case !strings.HasPrefix(args[0], "-") && verb == "":
			verb = args[0]
			continue
		case !strings.HasPrefix(args[0], "-") && strings.HasSuffix(args[0], ".go"):
			call.patterns = append(call.patterns, "./"+filepath.ToSlash(filepath.Dir(args[0])))
			continue
		case !strings.HasPrefix(args[0], "-"):
			call.patterns = append(call.patterns, args[0])
			continue
		case !hasValue && len(args) > 1 && slices.Contains(valueFlags, name):
			args = args[1:]
			value = args[0]
		}
		switch name {
		case "C":
			call.dir = filepath.Join(dir, value)
			if filepath.IsAbs(value) {
				call.dir = value
			}
		case "tags":
			call.tags = value
		case "overlay":
			return call, errOverlay
		}
	}
	call.tests = verb != "run" && verb != "build" && verb != "install"
	if call.tests && verb != "test" {
		call.patterns = []string{"./..."}
	}
	return call, nil
}

// packages returns the import paths of the packages that the call names, and of all that it links. It leaves
// out libraries, whose source the user cannot edit.
func (c goCall) packages() (named, linked []string, err error) {
	const format = `{{with .Module}}{{if and $.Dir (or .Main (and .Replace (not .Replace.Version)))}}` +
		`{{$.DepOnly}} {{$.ImportPath}}{{end}}{{end}}`
	args := []string{"list", "-e", "-deps", "-f", format}
	if c.tests {
		args = append(args, "-test")
	}
	if c.tags != "" {
		args = append(args, "-tags", c.tags)
	}
	listed, err := goCommand(c.dir, append(args, c.patterns...)...)
	for line := range strings.Lines(listed) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		isMadeForTest := strings.HasSuffix(words[1], ".test") || len(words) > 2 && strings.HasSuffix(words[1], "_test")
		if !isMadeForTest && !slices.Contains(linked, words[1]) {
			linked = append(linked, words[1])
			if words[0] == "false" {
				named = append(named, words[1])
			}
		}
	}
	return named, linked, err
}

func goCommand(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(strings.TrimSpace(string(failure.Stderr)))
	}
	return string(out), err
}
