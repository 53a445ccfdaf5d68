package assist

import (
	"fmt"

	"github.com/fsmgen/fsmgen/gen/internal/machine"
	"github.com/fsmgen/fsmgen/gen/internal/parse"
)

// help holds, for each verb, its arguments and what it does, in Markdown.
var help = map[string]struct{ arguments, text string }{
	"machine": {"Name", "Names the type to generate. The constants of the type below are its states."},
	"events":  {"Type", "Names the type whose constants are the machine's events."},
	"context": {
		"name Type, …",
		"Declares parameters that the Go in directives can use. Every method that runs it takes them first.",
	},
	"clock": {
		"Type",
		"Sets the type of `dt` and `elapsed`: an integer or float type of 32 bits " +
			"or more. The default is `time.Duration`.",
	},
	"observe": {"STMTS", "Runs after each transition, and sees `from` and `to`."},
	"import":  {`[name] "path"`, "Lets directives use a package that the file does not import."},
	"queue":   {"N", "Sets how many events can wait during a step with no allocation. The default is 8."},
	"save":    {"", "Generates saving and loading."},
	"exact":   {"", "Timed rules run at the very moments at which they fall due, so waits add up at any frame rate."},
	"crowd":   {"Name []Type", "Generates a function that updates a whole slice of entities, sorted by state."},
	"hook": {
		"Name [PARAMS]",
		"Generates a method, such as `Draw`, that runs the `during` lines of the active states.",
	},
	"never": {
		"State, …",
		"Claims that these states are never all active at once. fsmgen proves it, or shows a path.",
	},
	"home": {
		"State",
		"Claims that the rules can always lead back to this state. fsmgen proves it, or shows a path.",
	},
	"diagram": {"PATH", "Keeps a diagram up to date, as .md, .mmd, .dot or .json."},

	"initial": {"", "Its parent starts in this state."},
	"in":      {"Parent", "Makes this state a child of another, whose rules apply in it too."},
	"final":   {"", "Entering this leaf finishes its parent, whose `done` rules then apply."},
	"external": {
		"",
		"The program enters or leaves this state with `Force`, so it is neither unreachable nor a dead end.",
	},
	"enter": {"STMTS", "Runs when the state is entered."},
	"exit":  {"STMTS", "Runs when the state is left."},

	"states":   {"State, …", "Lists this state's children, of which one is active at a time. The first is initial."},
	"regions":  {"State, …", "Lists this state's children, which are all active at once, in this order."},
	"parallel": {"", "All children are active at once, each as a region."},
	"partial":  {"", "Events may go undecided here."},
	"update":   {"STMTS", "Runs in each `Update` while the state is active, and sees `dt`."},
	"during":   {"Hook STMTS", "Runs when that hook is called while the state is active, and sees its parameters."},
	"on": {
		"Event, … [if COND] [-> TARGET] [do STMTS]",
		"Takes an event. Rules are tried as written, from the active leaf outward.",
	},
	"when": {"COND -> TARGET [do STMTS]", "Is tried in each `Update`, from the outside in."},
	"after": {
		"TIME [if COND] [-> TARGET] [do STMTS]",
		"Is taken once the state has been active that long, at most once for each entry.",
	},
	"every": {"TIME [if COND] do STMTS", "Runs once for each period, whatever the frame rate."},
	"done": {
		"[if COND] -> TARGET [do STMTS]",
		"Is taken once a final child is active, or all regions have finished.",
	},
	"ignore": {"Event, … | *", "Drops events, so that states further out do not see them."},
	"buffer": {"Event, … [for TIME]", "Keeps events until a rule takes them."},

	"was": {
		"OldName, … | OLD RULE",
		"Gives earlier names, or the earlier form of the timed rule below, so that old saves still load.",
	},
	"skip":   {"", "This constant is no state and no event."},
	"params": {"name Type, …", "Lists what the event carries, and gives it `Fire` and `Can` methods of its own."},
}

// explainVerb returns "" for a word that is no verb.
func explainVerb(verb string) string {
	d, example := parse.Verb(verb)
	if d == nil {
		return ""
	}
	text := fmt.Sprintf("%s%s It stands on %s.\n", fenced("text", parse.Prefix+verb+" "+help[verb].arguments),
		help[verb].text, d.Home())
	if help[verb].arguments != "" {
		text += "\nFor example:\n" + fenced("go", example)
	}
	return text
}

var givenHelp = map[machine.Given]string{
	machine.Self:         "The machine.",
	machine.ContextParam: "A context parameter.",
	machine.EventParam:   "A parameter of the event.",
	machine.HookParam:    "A parameter of the hook.",
	machine.Elapsed:      "The time since this state was entered.",
	machine.Step:         "This frame's time step.",
	machine.Suspended:    "True if `push` is leaving the state.",
	machine.Resumed:      "True if `pop` is entering the state.",
	machine.From:         "The first leaf that was left.",
	machine.RuleText:     "The rule that was taken, as written, or `Force`.",
	machine.To:           "The first leaf that was entered.",
}
