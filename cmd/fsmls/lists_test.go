package main

import (
	"encoding/json"
	"strings"
	"testing"
)

const nested = `package game

//fsm:machine Boss
//fsm:partial
type State uint8

const (
	//fsm:after 1s -> Attack
	Resting State = iota
	//fsm:initial // It attacks at once.
	//fsm:after 9s -> Resting
	Attack
	//fsm:in Attack
	//fsm:after 1s -> Windup
	Strike
	//fsm:initial
	//fsm:after 1s -> Strike
	Windup //fsm:in Attack
)
`

const listed = `package game

//fsm:machine Boss
//fsm:partial
//fsm:states Attack, Resting
type State uint8

const (
	//fsm:after 1s -> Attack
	Resting State = iota
	// It attacks at once.
	//fsm:after 9s -> Resting
	//fsm:states Windup, Strike
	Attack
	//fsm:after 1s -> Windup
	Strike
	//fsm:after 1s -> Strike
	Windup
)
`

func openBoss(t *testing.T, text string) *client {
	t.Parallel()
	c := newClient(t, map[string]string{"go.mod": "module game\n\ngo 1.22\n", "boss.go": text})
	c.open("boss.go", text)
	if problems := c.diagnostics("boss.go"); len(problems) > 0 {
		t.Fatal(problems)
	}
	return c
}

func TestInLinesBecomeLists(t *testing.T) {
	for name, lineEnd := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			c := openBoss(t, strings.ReplaceAll(nested, "\n", lineEnd))
			c.apply("boss.go", c.at("boss.go", "in ‸Attack"), "write the states of Boss as lists")
			if got := c.texts["boss.go"]; got != strings.ReplaceAll(listed, "\n", lineEnd) {
				t.Error(got)
			}
		})
	}
}

// A list begins with the initial state. Moving that to the front would give this next another meaning.
func TestListsAreNotOfferedIfNextWouldChange(t *testing.T) {
	c := openBoss(t, strings.Replace(nested, "after 1s -> Windup", "after 1s -> next", 1))
	var actions json.RawMessage
	c.call("textDocument/codeAction", c.at("boss.go", "in ‸Attack"), &actions)
	if !strings.Contains(string(actions), "generate") || strings.Contains(string(actions), "as lists") {
		t.Error(string(actions))
	}
}

func TestAForgottenStateIsPutInAList(t *testing.T) {
	c := openBoss(t, listed)
	c.change("boss.go", "Windup, Strike", "Windup")
	problems := c.diagnostics("boss.go")
	if len(problems) != 1 || c.textIn("boss.go", problems[0].Range) != "Strike" {
		t.Fatal(problems)
	}
	c.apply("boss.go", c.place("boss.go", problems[0].Range.Start), "add Strike to the states of Attack")
	if got := c.texts["boss.go"]; got != listed {
		t.Error(got)
	}
}

func TestCompletionInLists(t *testing.T) {
	c := openBoss(t, listed)
	checkCompletions(c, []completionTest{
		{"Windup, Strike", "Windup, ‸", "Strike"},
		{"states Attack, Resting", "states Attack, ‸", "Resting"},
		{"1s -> Strike", "1s -> push ‸", "Resting Attack Strike Windup next history deep history"},
		{"1s -> Attack", "1s -> push ‸", "Resting Attack Strike Windup history deep history"},
	})
}

func TestNextLeadsToItsState(t *testing.T) {
	c := openBoss(t, strings.Replace(listed, "1s -> Strike", "1s -> next", 1))
	var hover json.RawMessage
	c.call("textDocument/hover", c.at("boss.go", "-> ne‸xt"), &hover)
	if !strings.Contains(string(hover), "Strike") || !strings.Contains(string(hover), "is a state of") {
		t.Error(string(hover))
	}
}

// A completionTest is an edit that leaves the cursor somewhere, and the labels that must be offered there.
type completionTest struct{ old, fresh, want string }

func checkCompletions(c *client, tests []completionTest) {
	c.Helper()
	sound := c.texts["boss.go"]
	for _, test := range tests {
		got := strings.Join(c.labels(c.change("boss.go", test.old, test.fresh)), " ")
		if got != test.want {
			c.Errorf("%s\n got: %s\nwant: %s", test.fresh, got, test.want)
		}
		c.change("boss.go", c.texts["boss.go"], sound)
	}
}
