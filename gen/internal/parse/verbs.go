package parse

import (
	"maps"
	"slices"
)

// A Place is a set of the kinds of declaration that a directive may stand on.
type Place uint8

const (
	OnType Place = 1 << iota
	OnState
	OnEvent
)

type verb struct {
	place     Place
	once      bool
	arguments func(*line)
	example   string
}

const once, many = true, false

var verbs = map[string]verb{
	"machine": {OnType, once, (*line).name, "machine Hero"},
	"events":  {OnType, once, (*line).goType, "events Input"},
	"context": {OnType, once, (*line).parameters, "context p *Player"},
	"clock":   {OnType, once, (*line).goType, "clock int32"},
	"observe": {OnType, many, (*line).statements, "observe log.Println(from, to)"},
	"import":  {OnType, many, (*line).importSpec, `import "math/rand/v2"`},
	"queue":   {OnType, once, (*line).capacity, "queue 16"},
	"save":    {OnType, once, (*line).nothing, "save"},
	"exact":   {OnType, once, (*line).nothing, "exact"},
	"crowd":   {OnType, many, (*line).crowd, "crowd UpdateEnemies []Enemy"},
	"hook":    {OnType, many, (*line).hook, "hook Draw screen *ebiten.Image"},
	"never":   {OnType, many, (*line).names, "never Ducking, Slashing"},
	"home":    {OnType, many, (*line).name, "home Idle"},
	"diagram": {OnType, many, nil, "diagram docs/hero.md"},

	"initial":  {OnState, once, (*line).nothing, "initial"},
	"in":       {OnState, once, (*line).name, "in OnGround"},
	"final":    {OnState, once, (*line).nothing, "final"},
	"external": {OnState, once, (*line).nothing, "external"},
	"enter":    {OnState, many, (*line).statements, `enter p.play("jump")`},
	"exit":     {OnState, many, (*line).statements, "exit p.stop()"},

	"states":   {OnType | OnState, many, (*line).names, "states Windup, Strike, Recovery"},
	"regions":  {OnType | OnState, many, (*line).names, "regions Legs, Arms"},
	"parallel": {OnType | OnState, once, (*line).nothing, "parallel"},
	"partial":  {OnType | OnState, once, (*line).nothing, "partial"},
	"update":   {OnType | OnState, many, (*line).statements, "update p.fall(dt)"},
	"during":   {OnType | OnState, many, (*line).during, "during Draw p.drawIdle(screen)"},
	"on":       {OnType | OnState, many, (*line).on, "on Jump if p.stamina > 0 -> Jumping do p.stamina--"},
	"when":     {OnType | OnState, many, (*line).when, "when p.hp <= 0 -> Dead"},
	"after":    {OnType | OnState, many, (*line).after, "after 400ms -> Standing"},
	"every":    {OnType | OnState, many, (*line).every, "every 100ms do p.burn()"},
	"done":     {OnType | OnState, many, (*line).done, "done -> Idle"},
	"ignore":   {OnType | OnState, many, (*line).ignore, "ignore Jump, Land"},
	"buffer":   {OnType | OnState, many, (*line).buffer, "buffer Jump for 120ms"},

	"was":    {OnType | OnState | OnEvent, many, (*line).was, "was Crouching, Squatting"},
	"skip":   {OnState | OnEvent, once, (*line).nothing, "skip"},
	"params": {OnEvent, once, (*line).parameters, "params damage int"},
}

// otherWords maps what other state-machine tools call a verb to ours.
var otherWords = map[string]string{
	"entry": "enter", "onenter": "enter", "onentry": "enter", "onexit": "exit", "leave": "exit",
	"start": "initial", "init": "initial", "default": "initial", "end": "final", "terminal": "final",
	"parent": "in", "substate": "in", "transition": "on", "timeout": "after", "tick": "update",
	"defer": "buffer", "if": "when", "always": "when", "args": "params", "ctx": "context",
	"children": "states", "substates": "states",
	"ondone": "done", "repeat": "every", "interval": "every", "alias": "was", "renamed": "was",
}

// Verbs lists every verb in alphabetical order.
func Verbs() []string { return slices.Sorted(maps.Keys(verbs)) }

// Verb returns a directive that has only its verb, and an example of it. It is nil if there is no such verb.
func Verb(name string) (d *Directive, example string) {
	if v, known := verbs[name]; known {
		return &Directive{Verb: name}, Prefix + v.example
	}
	return nil, ""
}

// IsSingle reports whether a declaration can have only one directive with this verb.
func (d *Directive) IsSingle() bool { return verbs[d.Verb].once }

// Fits reports whether the directive may stand on the given kind of declaration.
func (d *Directive) Fits(place Place) bool { return verbs[d.Verb].place&place != 0 }

// SpellsTypes reports whether the directive's Go is types, on which the generated API depends.
func (d *Directive) SpellsTypes() bool {
	return slices.Contains([]string{"events", "context", "clock", "crowd", "params", "hook"}, d.Verb)
}

// IsRule reports whether the directive is a rule.
func (d *Directive) IsRule() bool {
	return slices.Contains([]string{"on", "when", "after", "every", "done", "ignore", "buffer"}, d.Verb)
}

// IsList reports whether the directive lists the children of a state.
func (d *Directive) IsList() bool { return d.Verb == "states" || d.Verb == "regions" }

// IsTimed reports whether the directive is an after or an every rule.
func (d *Directive) IsTimed() bool { return isTimed(d.Verb) }

func isTimed(verb string) bool { return verb == "after" || verb == "every" }

// Home describes where the directive belongs.
func (d *Directive) Home() string {
	return map[Place]string{
		OnType:                     "the state type",
		OnState:                    "a state constant",
		OnEvent:                    "an event constant",
		OnType | OnState:           "the state type or a state constant",
		OnState | OnEvent:          "a state or event constant",
		OnType | OnState | OnEvent: "the state type, a state or an event",
	}[verbs[d.Verb].place]
}
