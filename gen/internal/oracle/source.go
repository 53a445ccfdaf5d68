package oracle

import (
	"fmt"
	"slices"
	"strings"
)

// Hooks have numbers, by which a World tells them apart.
func enterHook(s *State) int  { return 1000 + s.ID }
func exitHook(s *State) int   { return 2000 + s.ID }
func updateHook(s *State) int { return 3001 + s.ID }
func paintHook(s *State) int  { return 5001 + s.ID }

const observeHook = 4000

// Source returns the chart as a Go file of package game, and the line of each rule.
// With claims it is for the validator alone; without, it needs this package beside it.
func (c *Chart) Source(claims bool) (source string, lines map[int]*Rule) {
	var text []string
	line := func(format string, args ...any) { text = append(text, fmt.Sprintf(format, args...)) }
	lines = map[int]*Rule{}
	directives := func(s *State) {
		for _, directive := range c.structure(s) {
			line("//fsm:%s", directive)
		}
		if s.Was != "" {
			line("//fsm:was %s", s.Was)
		}
		if s.Enter {
			line("//fsm:enter n := %s; if resumed { n += 500 }; %s", c.elapsed(), c.hook(enterHook(s), "n"))
		}
		if s.Exit {
			line("//fsm:exit n := %s; if suspended { n += 500 }", c.elapsed())
			line("//fsm:exit %s", c.hook(exitHook(s), "n"))
		}
		if s.Update {
			line("//fsm:update %s", c.hook(updateHook(s), c.elapsed()+"+100*int(dt)"))
		}
		if c.paints(s) {
			line("//fsm:during Paint %s", c.hook(paintHook(s), c.elapsed()+"+100*dt"))
		}
		for _, r := range s.Rules {
			line("//fsm:%s", c.rule(r))
			lines[len(text)] = r
		}
	}

	line("package game")
	if !claims {
		line(`import "game/oracle"`)
	}
	line("//fsm:machine %s", c.Name)
	if c.Was != "" {
		line("//fsm:was %s", c.Was)
	}
	line("//fsm:events %sAlias", c.Prefix)
	line("//fsm:context %s *%sHost", c.Context, c.Prefix)
	line("//fsm:queue %d", QueueSize)
	line("//fsm:save")
	if c.Timed {
		line("//fsm:clock %s", c.Clock)
	}
	if c.Exact {
		line("//fsm:exact")
	}
	if c.Crowd {
		line("//fsm:crowd %[1]sCrowd []*%[1]sHost", c.Prefix)
	}
	if c.Paints {
		line("//fsm:hook Paint dt int, _ string")
	}
	if c.Observes {
		line("//fsm:observe %s", c.hook(observeHook, fmt.Sprintf("100*%[1]sIDs[from]+%[1]sIDs[to]", c.Prefix)))
	}
	if claims {
		line("//fsm:never %s, %s", c.Never[0].Name, c.Never[1].Name)
		line("//fsm:home %s", c.Home.Name)
	}
	directives(c.Root)
	line("type %sState %s", c.Prefix,
		map[string]string{"iota": "uint16", "sparse": "int16", "string": "string"}[c.Values])
	line("const (")
	var states, ids, events []string
	declared := slices.Clone(c.States)
	if c.Lists {
		slices.Reverse(declared)
	}
	for _, s := range declared {
		directives(s)
		line("%s %sState = %s", s.Name, c.Prefix, c.value(s.ID))
	}
	for _, s := range c.States {
		states = append(states, s.Name)
		ids = append(ids, fmt.Sprintf("%s: %d", s.Name, s.ID))
	}
	line(")")
	line("type %sEvent %s", c.Prefix, map[string]string{"iota": "uint8", "sparse": "int", "string": "string"}[c.Values])
	line("const (")
	for e := range c.Events {
		if c.Carries(e) {
			line("//fsm:params %s %sNumber, _ string, where [2]float32, who *World", c.Amount, c.Prefix)
		}
		line("%s %sEvent = %s", c.event(e), c.Prefix, c.value(e))
		events = append(events, c.event(e))
	}
	line(")")
	line("type %sHost struct { *World; m %s }", c.Prefix, c.Name)
	line("type (%[1]sAlias = %[1]sEvent; %[1]sNumber = int)", c.Prefix)
	line("var %[1]sIDs = map[%[1]sState]int{%s}", c.Prefix, strings.Join(ids, ", "))
	if !claims {
		text = append(text, c.registration(strings.Join(states, ", "), strings.Join(events, ", ")))
	}
	return strings.Join(text, "\n") + "\n", lines
}

func (c *Chart) registration(states, events string) string {
	wiring := ""
	if !c.Plain {
		for _, verb := range []string{"Fire", "Can"} {
			wiring += fmt.Sprintf(
				"a.%sCarrier = func(x *%sHost, n int) bool { return "+
					"x.m.%[1]s%[3]s(x, n, \"\", [2]float32{1: 2}, w) }\n", verb, c.Prefix, c.event(c.Events-1))
		}
	}
	if c.Paints {
		wiring += "a.PaintHook = func(n int) { x.m.Paint(x, n, \"\") }\n"
	}
	if c.Timed {
		update := fmt.Sprintf("x.m.Update(x, clock%s(dt))", c.Prefix)
		if c.Crowd {
			update = fmt.Sprintf(`switch dt {
			case 0: %[2]sCrowd([]*%[2]sHost{x}, 0)
			case 1:
				absent := func() *%[2]sHost { return &%[2]sHost{World: &World{Absent: true}} }
				%[2]sCrowd(among(x, absent, func(h *%[2]sHost) { h.m.Update(h, 1) }), 1)
			default: %[1]s
			}`, update, c.Prefix)
		}
		wiring += fmt.Sprintf("a.Tick = func(dt int) { %s }\n", update)
		wiring += fmt.Sprintf("a.Timers = func(s %sState) (int, int) { return "+
			"int(x.m.Elapsed()), int(x.m.ElapsedIn(s)) }\n", c.Prefix)
		wiring += "a.Due = func() int { if left, ok := x.m.Due(); ok { return int(left) }; return -1 }\n"
	}
	return fmt.Sprintf(`type clock%[1]s = %[5]s
func init() {
	Subjects[%[1]q] = func(w *World) Subject {
		x := &%[1]sHost{World: w}
		a := oracle.Adapt(x, &x.m, []%[1]sState{%[2]s}, []%[1]sEvent{%[3]s})
		%[4]sreturn a
	}
}`, c.Prefix, states, events, wiring, strings.TrimPrefix(c.Clock, "time."))
}

func (c *Chart) value(i int) string {
	switch c.Values {
	case "sparse":
		return fmt.Sprint(6 - 3*i)
	case "string":
		return fmt.Sprintf("%q", text(i))
	}
	return fmt.Sprint(i)
}

// text returns the value of a string constant.
func text(i int) string { return strings.Repeat("x", i%5) + strings.Repeat("y", i/5) }

func (c *Chart) event(e int) string { return c.EventNames[e] }

func (c *Chart) elapsed() string {
	if c.Timed {
		return "int(elapsed)"
	}
	return "0"
}

func (c *Chart) hook(id int, value string) string {
	if c.Pure {
		return fmt.Sprintf("%s.Sum = (31*%[1]s.Sum + %d + %s) %% 65521", c.Context, id, value)
	}
	return fmt.Sprintf("%s.Hook(%d, %s)", c.Context, id, value)
}

// sees returns what a rule's code reads.
func (c *Chart) sees(r *Rule) string {
	if r.Verb == "on" && len(r.Events) == 1 && c.Carries(r.Events[0]) {
		return c.elapsed() + "+50*int(where[1])*" + c.Amount
	}
	return c.elapsed()
}

func (c *Chart) rule(r *Rule) string {
	opaque := fmt.Sprintf("%s.Cond(%d, %s)", c.Context, r.ID, c.sees(r))
	drawn := fmt.Sprintf("%s.Draw(%d)", c.Context, r.ID)
	if c.Pure {
		opaque = fmt.Sprintf("(%s.Sum+%d+%s)%%3 == 0", c.Context, r.ID, c.sees(r))
		drawn = fmt.Sprintf("((%s.Sum+%d)%%5+5)%%5", c.Context, r.ID)
	}
	if c.Exact {
		drawn += "+1"
	}
	unit := map[string]string{"time.Duration": "ns"}[c.Clock]
	cond := r.Cond
	if cond != "" {
		late := fmt.Sprint(r.Late, unit)
		cond = strings.NewReplacer("?", opaque, "in", "fsm.In("+r.Tested.Name+")", "done", "fsm.Done()",
			"late", "elapsed >= "+late, "early", "("+late+" > elapsed)").Replace(cond)
	}
	time := fmt.Sprint(r.Time, unit)
	if r.Time < 0 {
		time = c.Clock + "(" + drawn + ")"
	}
	events := []string{"*"}
	if r.Events != nil {
		events = nil
		for _, e := range r.Events {
			events = append(events, c.event(e))
		}
	}

	parts := []string{r.Verb, strings.Join(events, ", ")}
	switch {
	case r.Verb == "when":
		parts[1] = cond
	case r.isTimed():
		parts[1] = time
	case r.Verb == "done":
		parts = parts[:1]
	case r.Time != 0:
		parts = append(parts, "for", time)
	}
	if cond != "" && r.Verb != "when" {
		parts = append(parts, "if", cond)
	}
	if r.moves() {
		parts = append(parts, "->", r.Stack, r.History)
	}
	var targets []string
	for _, t := range r.Targets {
		targets = append(targets, t.Name)
	}
	index := fmt.Sprintf("%s.Pick(%d, %d)", c.Context, r.ID, len(targets))
	if r.Computed {
		if c.Pure {
			index = fmt.Sprintf("((%s.Sum+%d)%%%d+%[3]d)%%%[3]d", c.Context, r.ID, len(targets))
		}
		parts = append(parts, fmt.Sprintf("[]%sState{%s}[%s] of", c.Prefix, strings.Join(targets, ", "), index))
	}
	// An edit can change what comes next, which would give a timed rule another text in saves.
	if c.Lists && !r.Computed && !r.isTimed() && len(targets) == 1 && r.Targets[0] == r.Owner.next() {
		targets[0] = "next"
	}
	parts = append(parts, strings.Join(targets, ", "))
	if r.Do {
		parts = append(parts, "do", c.hook(r.ID, c.sees(r)+strings.Repeat("+0", r.Edits)))
	}
	return strings.Join(parts, " ")
}
