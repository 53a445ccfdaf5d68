package diagram

import (
	"encoding/json"
	"strings"

	"github.com/fsmgen/fsmgen/gen/internal/header"
	"github.com/fsmgen/fsmgen/gen/internal/machine"
)

// These types are the JSON format, which docs/diagrams.md describes.

type jsonMachine struct {
	Generated string      `json:"generated"`
	Name      string      `json:"name"`
	Package   string      `json:"package"`
	StateType string      `json:"stateType"`
	EventType string      `json:"eventType,omitempty"`
	Context   []jsonParam `json:"context,omitempty"`
	Clock     string      `json:"clock,omitempty"`
	Queue     int         `json:"queue,omitempty"`
	Stack     int         `json:"stack,omitempty"`
	Save      bool        `json:"save,omitempty"`
	Exact     bool        `json:"exact,omitempty"`
	Observe   []string    `json:"observe,omitempty"`
	Hooks     []jsonEvent `json:"hooks,omitempty"`
	Crowds    []jsonParam `json:"crowds,omitempty"`
	Claims    []string    `json:"claims,omitempty"`
	Events    []jsonEvent `json:"events,omitempty"`
	jsonState
}

type jsonParam struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type jsonEvent struct {
	Name   string      `json:"name"`
	Params []jsonParam `json:"params,omitempty"`
	Was    []string    `json:"was,omitempty"`
}

type jsonState struct {
	Name        string              `json:"name"`
	Was         []string            `json:"was,omitempty"`
	Initial     string              `json:"initial,omitempty"`
	Parallel    bool                `json:"parallel,omitempty"`
	Final       bool                `json:"final,omitempty"`
	External    bool                `json:"external,omitempty"`
	Partial     bool                `json:"partial,omitempty"`
	Enter       []string            `json:"enter,omitempty"`
	Update      []string            `json:"update,omitempty"`
	Exit        []string            `json:"exit,omitempty"`
	During      map[string][]string `json:"during,omitempty"`
	Rules       []jsonRule          `json:"rules,omitempty"`
	Unreachable bool                `json:"unreachable,omitempty"`
	DeadEnd     bool                `json:"deadEnd,omitempty"`
	Missing     []string            `json:"missing,omitempty"`
	States      []jsonState         `json:"states,omitempty"`
}

type jsonRule struct {
	Kind    machine.RuleKind `json:"kind"`
	Events  []string         `json:"events,omitempty"`
	Time    string           `json:"time,omitempty"`
	If      string           `json:"if,omitempty"`
	Stack   machine.StackOp  `json:"stack,omitempty"`
	History string           `json:"history,omitempty"`
	Target  string           `json:"target,omitempty"`
	Pick    string           `json:"pick,omitempty"`
	Targets []string         `json:"targets,omitempty"`
	Do      string           `json:"do,omitempty"`
}

func toJSON(d Drawing) []byte {
	out := jsonMachine{
		Generated: header.Text,
		Name:      d.Name,
		Package:   d.Package,
		StateType: d.StateType.Name,
		Context:   d.params(d.Context),
		Stack:     d.StackSize, Save: d.Save, Exact: d.Exact, Observe: source(d.Observe), jsonState: d.state(d.Root),
	}
	if d.EventType != nil {
		out.EventType = d.Plain(d.EventType.Go)
	}
	if d.Clock != nil {
		out.Clock = d.Plain(d.Clock.Go)
	}
	if d.Queues {
		out.Queue = d.QueueSize
	}
	for _, hook := range d.Hooks {
		out.Hooks = append(out.Hooks, jsonEvent{Name: hook.Name, Params: d.params(hook.Params)})
	}
	for _, crowd := range d.Crowds {
		out.Crowds = append(out.Crowds, jsonParam{crowd.Name, d.Plain(crowd.Slice)})
	}
	for _, claim := range d.Claims {
		out.Claims = append(out.Claims, claim.Source)
	}
	for _, e := range d.Events {
		out.Events = append(out.Events, jsonEvent{e.Source, d.params(e.Params), e.Was})
	}
	text, _ := json.MarshalIndent(out, "", "  ") // these types always encode
	return append(text, '\n')
}

func (d Drawing) params(params []machine.Param) []jsonParam {
	var out []jsonParam
	for _, p := range params {
		out = append(out, jsonParam{p.Name, d.Plain(p.Type)})
	}
	return out
}

func (d Drawing) state(s *machine.State) jsonState {
	out := jsonState{
		Name: s.Name, Was: s.Was, Parallel: s.Parallel, Final: s.Final, External: s.External, Partial: s.Partial,
		Enter: source(s.Enter), Update: source(s.Update), Exit: source(s.Exit),
		Unreachable: d.Unreachable[s], DeadEnd: d.DeadEnd[s], Missing: machine.Spellings(d.Missing[s]),
	}
	if s.Initial != nil {
		out.Initial = s.Initial.Name
	}
	out.During = map[string][]string{}
	for _, during := range s.During {
		out.During[during.Hook.Name] = during.Code.Source
	}
	line := func(code *machine.Code) string { return strings.Join(source(code), "") }
	for _, r := range d.Of(s).All() {
		rule := jsonRule{
			Kind:    r.Kind,
			Events:  machine.Spellings(r.Events),
			Time:    line(r.Time),
			If:      line(r.Cond),
			Do:      line(r.Do),
			Stack:   r.Stack,
			History: map[machine.History]string{machine.Shallow: "shallow", machine.Deep: "deep"}[r.History],
		}
		if r.All {
			rule.Events = []string{"*"}
		}
		rule.Pick = line(r.Pick)
		if r.Pick != nil {
			rule.Targets = machine.NamesOf(r.Targets)
		} else if r.Targets != nil {
			rule.Target = r.Targets[0].Name
		}
		out.Rules = append(out.Rules, rule)
	}
	for _, child := range s.Children {
		out.States = append(out.States, d.state(child))
	}
	return out
}

func source(code *machine.Code) []string {
	if code == nil {
		return nil
	}
	return code.Source
}
