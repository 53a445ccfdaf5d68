package main

import (
	"bytes"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/fsmgen/fsmgen/cmd/internal/help"
	"github.com/fsmgen/fsmgen/gen"
	"github.com/fsmgen/fsmgen/gen/diag"
)

//go:embed doc.go
var manual string

func main() {
	// Memory that is never touched costs nothing, and spares a small run most garbage collection.
	ballast := make([]byte, 32<<20)
	status := run(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

type options struct {
	gen.Config
	check, fix, verbose, version bool
	diagram, machine             string
	patterns                     []string
}

func run(args []string) int {
	o, err := parseFlags(args)
	var problems diag.List
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(help.Text(manual))
		return 0
	case err != nil:
		err = fmt.Errorf("%w (fsmgen -h shows the usage)", err)
	case o.version:
		info, _ := debug.ReadBuildInfo()
		fmt.Println("fsmgen", info.Main.Version, runtime.Version())
	case o.diagram != "":
		problems, err = o.draw()
	default:
		problems, err = o.generate()
	}
	for _, problem := range problems {
		problem.Pos.Filename = relative(problem.Pos.Filename)
		fmt.Fprintln(os.Stderr, problem)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "fsmgen:", err)
		return 2
	}
	return min(len(problems), 1)
}

func parseFlags(args []string) (o options, err error) {
	flags := flag.NewFlagSet("fsmgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&o.check, "check", false, "")
	flags.BoolVar(&o.fix, "fix", false, "")
	flags.BoolVar(&o.verbose, "v", false, "")
	flags.BoolVar(&o.version, "version", false, "")
	flags.StringVar(&o.diagram, "diagram", "", "")
	flags.StringVar(&o.machine, "machine", "", "")
	flags.StringVar(&o.Tags, "tags", "", "")
	flags.StringVar(&o.Target, "target", "", "")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.patterns = flags.Args()
	i := slices.IndexFunc(o.patterns, func(p string) bool { return strings.HasPrefix(p, "-") })
	switch {
	case i >= 0:
		err = fmt.Errorf("%s must come before the packages", o.patterns[i])
	case o.check && o.diagram != "":
		err = errors.New("-check and -diagram cannot be combined")
	case o.fix && (o.check || o.diagram != ""):
		err = errors.New("-fix writes files, so it cannot be combined with -check or -diagram")
	case o.machine != "" && o.diagram == "":
		err = errors.New("-machine needs -diagram")
	}
	return o, err
}

func (o options) draw() (diag.List, error) {
	diagrams, problems, err := gen.Draw(o.Config, o.diagram, o.machine, o.patterns...)
	if err == nil {
		_, err = os.Stdout.Write(bytes.Join(diagrams, []byte("\n")))
	}
	return problems, err
}

func (o options) generate() (diag.List, error) {
	generate := gen.Generate
	if o.fix {
		generate = gen.Fix
	}
	result, err := generate(o.Config, o.patterns...)
	if err != nil {
		return nil, err
	}
	if o.check {
		for _, f := range result.Files {
			o.log("checked", f.Path)
		}
		stale, err := result.Stale()
		problems := append(result.Problems, stale...)
		problems.Sort()
		return problems, err
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM) // Writing takes only a moment, so let it finish.
	changed, err := result.Write()
	for i := 0; i < len(result.Changes) && err == nil; i++ {
		c := result.Changes[i]
		c.Pos.Filename = relative(c.Pos.Filename)
		fmt.Printf("%s: %s\n", c.Pos, c.Title)
	}
	for _, path := range changed {
		if slices.Contains(result.Orphans, path) {
			o.log("removed", path)
			explainRemoval(path)
		} else {
			o.log("wrote", path)
		}
	}
	return result.Problems, err
}

func (o options) log(verb, path string) {
	if o.verbose {
		fmt.Fprintln(os.Stderr, verb, relative(path))
	}
}

// underGoGenerate reports whether go generate has started this run, in the folder of the file that asks for it.
func underGoGenerate() bool { return os.Getenv("GOFILE") != "" && os.Getenv("GOPACKAGE") != "" }

// explainRemoval prints a notice if go generate may still try to open a file that was just removed. That can
// happen because it lists all files before it opens the first.
func explainRemoval(path string) {
	name := filepath.Base(path)
	asking := os.Getenv("GOFILE")
	dir, _ := os.Getwd() // Without a working directory, the notice is printed anyway.
	opened := filepath.Dir(path) == dir && name < asking && !strings.HasSuffix(name, "_test.go")
	if underGoGenerate() && filepath.Ext(name) == ".go" && !opened {
		fmt.Fprintf(os.Stderr,
			"fsmgen: removed %s, which no machine needs now; if go generate fails "+
				"to open it, a second run will pass\n", path)
	}
}

// relative returns a path as seen from the user's working directory. Under go generate that is unknown, so
// the path stays absolute.
func relative(path string) string {
	if underGoGenerate() {
		return path
	}
	dir, _ := os.Getwd() // without one, Rel fails too
	if short, err := filepath.Rel(dir, path); err == nil {
		return short
	}
	return path
}
