package machine

import (
	"go/constant"
	"regexp"
	"slices"
)

// Code is type-checked Go from a directive: an expression, or the statements of a hook.
type Code struct {
	Source   []string       // as written, one entry for each directive
	Go       string         // ready to emit, with packages marked by Package
	Uses     []string       // which of elapsed, dt, the event's parameters and the like it reads
	Value    constant.Value // if it is a constant expression
	Reenters bool           // it may fire events at the machine, or overwrite it
	Fires    bool           // it evidently fires at a machine of its type
	Forces   []*Force       // of its own machine, in the order written
	Declares bool           // it declares names, so it needs a block of its own
	Shadows  bool           // some of those names are also parameters of the function around it
	Isolate  bool           // it has labels or never ends, so it needs a function of its own
	Loose    bool           // it needs parentheses beside &&
}

// A Force is a call of Force with a constant state, in a directive.
type Force struct {
	Target *State
	When   *Formula // under which the code comes to it
}

// Reads reports whether the code uses the name. Nil code uses none.
func (c *Code) Reads(name string) bool { return c != nil && slices.Contains(c.Uses, name) }

// Package stands for the name of an imported package in Go text, until the emitter has chosen that name.
func Package(path string) string { return "\x00" + path + "\x00" }

// Qualified matches a reference made with Package. Its groups are the path and the name selected.
var Qualified = regexp.MustCompile(`\x00([^\x00]+)\x00\.([\pL\p{Nd}_]+)`)

// Plain returns Go text with its packages under the names that the user gives them.
func (m *Machine) Plain(text string) string {
	return Qualified.ReplaceAllStringFunc(text, func(reference string) string {
		parts := Qualified.FindStringSubmatch(reference)
		return m.Names.Imports[parts[1]].Alias + "." + parts[2]
	})
}

// Names holds what the emitter must know to choose names that clash with nothing.
type Names struct {
	Declared map[string]bool   // at the top level of the package; its machines share this
	Imported map[string]bool   // by any of the package's files
	Used     map[string]bool   // by the machine's directives, other than for packages
	Imports  map[string]Import // by path
}

// An Import is a package that the user's code refers to.
type Import struct {
	Name  string // as the package declares it
	Alias string // as the user spells it
}
