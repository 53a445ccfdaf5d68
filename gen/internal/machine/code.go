package machine

import (
	"go/constant"
	"slices"
	"strings"
)

// Go is Go source that is split into parts. That lets the emitter choose how to spell each name that depends
// on the generated file, such as a package or a parameter.
type Go []Part

// A Part is plain text, unless one of its other fields is set.
type Part struct {
	Text    string
	Package string // Text is a name in the package at this path
	Given   Given  // Text is a name that the directive is given
	In      *State // Text is fsm.In of this state
	Not     bool   // with a ! before it
}

// A Given is the role of a name that a directive can use without declaring it.
type Given uint8

const (
	_ Given = iota
	Self
	ContextParam
	EventParam
	HookParam
	Elapsed
	Step // dt
	Suspended
	Resumed
	From
	To
	RuleText // rule
)

// Plain returns the text with its packages under the names that the user gives them.
func (m *Machine) Plain(text Go) string {
	var plain strings.Builder
	for _, part := range text {
		if part.Package != "" {
			plain.WriteString(m.Names.Imports[part.Package].Alias + ".")
		}
		plain.WriteString(part.Text)
	}
	return plain.String()
}

// Code is type-checked Go from a directive: an expression, or the statements of a hook.
type Code struct {
	Source []string // as written, one entry for each directive
	Go     Go
	Value  constant.Value // if it is a constant expression

	Reenters bool     // it may fire events at the machine, or move or overwrite it
	Acts     bool     // running it twice may differ from running it once
	Fires    bool     // it evidently fires at a machine of its type
	Forces   []*Force // of its own machine, in the order written

	Copies   bool // the names that it is given must be variables: it may keep them, point to them, or hide what they stand for
	Declares bool // it declares names, so it needs a block of its own
	Shadows  bool // some of those names are also parameters of the function around it
	Isolate  bool // it has labels or never ends, so it needs a function of its own
	Loose    bool // it needs parentheses beside &&
	Sum      bool // it needs parentheses after a minus sign
}

// A Force is a call of Force with a constant state, in a directive.
type Force struct {
	Target *State
	When   *Formula // under which the code comes to it
}

// Reads reports whether the code uses the name. Nil code uses none.
func (c *Code) Reads(name Given) bool {
	return c != nil && slices.ContainsFunc(c.Go, func(part Part) bool { return part.Given == name })
}

// Names holds what the emitter must know to choose names that clash with nothing.
type Names struct {
	Package *PackageNames
	Prefix  string            // for the machine's own helpers; no machine of any build has the same
	Used    map[string]bool   // by the machine's states, events, types and context
	InCode  map[string]bool   // by the Go in its directives, other than for packages and what that is given
	Methods map[string]bool   // that the user declares on the generated type
	Imports map[string]Import // by path
}

// PackageNames holds the names that a package's files use in any of its builds.
type PackageNames struct {
	Declares func(name string) bool // at the top level
	Imported map[string]bool
}

// An Import is a package that the user's code refers to.
type Import struct {
	Name  string // as the package declares it
	Alias string // as the user spells it
}
