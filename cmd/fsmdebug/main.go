package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsmgen/fsmgen/cmd/internal/help"
	"github.com/fsmgen/fsmgen/gen/debug"
	"github.com/fsmgen/fsmgen/gen/debug/instrument"
	"github.com/fsmgen/fsmgen/gen/debug/simulate"
)

//go:embed doc.go
var manual string

type options struct {
	debug.Source
	output           string
	quiet, noBrowser bool
	least            float64
	port             int
	args             []string
}

// verbs holds what each verb does, and which flags it takes besides -machine.
var verbs = map[string]struct {
	run   func(options) (exit, error)
	flags string
}{
	"trace": {trace, "o q target"},
	"watch": {watch, "o port no-browser target"},
	"open":  {open, "port no-browser"},
	"sim":   {sim, "port no-browser tags target"},
	"cover": {cover, "min target"},
}

func main() {
	status, err := run(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(help.Text(manual))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "fsmdebug:", err)
		status.code = cmp.Or(status.code, 2)
	}
	status.repeat()
}

func run(args []string) (exit, error) {
	if len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		return exit{code: 2 * (1 - min(len(args), 1))}, flag.ErrHelp
	}
	verb, known := verbs[args[0]]
	if !known {
		return exit{}, fmt.Errorf("there is no verb %s: use trace, watch, open, sim or cover", args[0])
	}
	var o options
	flags := flag.NewFlagSet(args[0], flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Func("machine", "", func(names string) error {
		o.Only = append(o.Only, strings.Split(names, ",")...)
		return nil
	})
	flags.StringVar(&o.output, "o", "", "")
	flags.BoolVar(&o.quiet, "q", false, "")
	flags.Float64Var(&o.least, "min", 0, "")
	flags.IntVar(&o.port, "port", 0, "")
	flags.BoolVar(&o.noBrowser, "no-browser", false, "")
	flags.StringVar(&o.Tags, "tags", "", "")
	flags.StringVar(&o.Target, "target", "", "")
	err := flags.Parse(args[1:])
	flags.Visit(func(f *flag.Flag) {
		if f.Name != "machine" && !slices.Contains(strings.Fields(verb.flags), f.Name) {
			err = fmt.Errorf("%s does not take -%s", args[0], f.Name)
		}
	})
	o.args = flags.Args()
	switch {
	case err != nil:
	case !(o.least >= 0 && o.least <= 100):
		err = errors.New("-min is a percentage, from 0 to 100")
	case args[0] == "open" && len(o.args) != 1:
		err = errors.New("open takes one recording")
	case args[0] != "sim" && len(o.args) == 0:
		err = fmt.Errorf("%s needs a command, such as %q", args[0], "go run .")
	default:
		return verb.run(o)
	}
	return exit{}, fmt.Errorf("%w (fsmdebug -h shows the usage)", err)
}

func buildInstrumented(o options, mode instrument.Mode) (*instrument.Build, error) {
	build, err := instrument.Instrument(o.Source, o.args, mode)
	for i := 0; err == nil && i < len(build.Warnings); i++ {
		fmt.Fprintln(os.Stderr, build.Warnings[i])
	}
	return build, err
}

func trace(o options) (exit, error) {
	build, err := buildInstrumented(o, instrument.Mode{Tick: time.Second})
	if err != nil {
		return exit{}, err
	}
	defer build.Close()
	lines := bufio.NewWriterSize(os.Stderr, 4096) // A pipe does not mix a write of this size with others.
	defer lines.Flush()
	story := debug.NewStory(build.Machines, false, func(line string, urgent bool) {
		if o.quiet && !urgent {
			return
		}
		if len(line) >= lines.Available() {
			lines.Flush()
		}
		lines.WriteString(line + "\n") // if nobody reads the trace, the game goes on
	})
	defer story.End("")
	return execute(o, build, func(records []byte) error {
		defer lines.Flush()
		return story.Add(records)
	})
}

func watch(o options) (exit, error) {
	build, err := buildInstrumented(o, instrument.Mode{Tick: 80 * time.Millisecond})
	if err != nil {
		return exit{}, err
	}
	defer build.Close()
	story := debug.NewStory(build.Machines, true, nil)
	for _, warning := range build.Warnings {
		story.Note(warning)
	}
	page, err := serve(o, story)
	if err != nil {
		return exit{}, err
	}
	status, err := execute(o, build, story.Add)
	story.End("The game has ended, with " + status.String())
	if err == nil && !status.interrupted {
		page.linger()
	}
	return status, err
}

func open(o options) (exit, error) {
	story, err := debug.Open(o.Source, o.args[0])
	if err != nil {
		return exit{}, err
	}
	return show(o, story, func(context.Context) {})
}

func sim(o options) (exit, error) {
	simulator, err := simulate.NewSimulator(o.Source, o.args)
	if err != nil {
		return exit{}, err
	}
	return show(o, simulator, simulator.Follow)
}

// show serves a page until the user interrupts, and runs a function in the meantime.
func show(o options, subject viewer, meanwhile func(context.Context)) (exit, error) {
	ctx, stop := untilInterrupt()
	defer stop()
	if _, err := serve(o, subject); err != nil {
		return exit{}, err
	}
	go meanwhile(ctx)
	<-ctx.Done()
	return exit{}, nil
}

func untilInterrupt() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func cover(o options) (exit, error) {
	build, err := buildInstrumented(o, instrument.Mode{Cover: true})
	if err != nil {
		return exit{}, err
	}
	defer build.Close()
	if build.Faulty {
		return exit{code: 1}, nil
	}
	coverage := debug.NewCoverage(build.Machines)
	status, err := execute(o, build, coverage.Add)
	if err != nil {
		return status, err
	}
	if share := coverage.Report(os.Stdout); share < o.least {
		fmt.Fprintf(os.Stderr, "fsmdebug: the coverage is below %v%%\n", o.least)
		status.code = cmp.Or(status.code, 1)
	}
	return status, nil
}
