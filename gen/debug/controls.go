package debug

// Controls is what the page offers for playing a machine.
type Controls struct {
	Events   []EventControl    `json:"events,omitempty"`
	Hooks    []string          `json:"hooks,omitempty"` // those that can call Force, which is all that the simulator can show
	Settings map[int][]Setting `json:"settings"`        // by the rule's ID
	Timed    bool              `json:"timed"`
	Second   string            `json:"second"` // sixty frames
	Next     string            `json:"next"`   // how long until the next timer, or ""
	CanUndo  bool              `json:"canUndo"`
	Problems []ProblemControl  `json:"problems,omitempty"`
}

type EventControl struct {
	Name  string `json:"name"`
	Taken bool   `json:"taken"` // a rule would take it now
}

type ProblemControl struct {
	Text   string `json:"text"`
	Replay string `json:"replay,omitempty"` // the name by which to replay its path
}

// A Setting stands for a piece of Go that the simulator cannot run. Rules that have the same text share one.
type Setting struct {
	Kind    string   `json:"kind"` // condition, time or target
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	Negated bool     `json:"negated,omitempty"` // the rule has the opposite condition
	Choices []string `json:"choices,omitempty"`
}
