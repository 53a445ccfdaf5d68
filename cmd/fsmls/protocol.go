package main

// These are the parts of the Language Server Protocol, version 3.17, that fsmls uses.

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"` // in UTF-16 units
}

type textRange struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

type location struct {
	URI   string    `json:"uri"`
	Range textRange `json:"range"`
}

type textEdit struct {
	Range   textRange `json:"range"`
	NewText string    `json:"newText"`
}

// A workspaceEdit has one of its two fields. With the second, the editor refuses an edit of a text that has
// changed since.
type workspaceEdit struct {
	Changes         map[string][]textEdit `json:"changes,omitempty"`
	DocumentChanges []documentEdit        `json:"documentChanges,omitempty"`
}

type documentEdit struct {
	TextDocument versionedDocument `json:"textDocument"`
	Edits        []textEdit        `json:"edits"`
}

type versionedDocument struct {
	URI     string `json:"uri"`
	Version *int   `json:"version"` // nil for a file that is not open
}

type editOutcome struct {
	Applied       bool   `json:"applied"`
	FailureReason string `json:"failureReason"`
}

type markup struct {
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// params is the parameters of every method that is about a document. Each method has some of them.
type params struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	Position       position  `json:"position"`
	Range          textRange `json:"range"`
	ContentChanges []struct {
		Range *textRange `json:"range"` // nil for the whole text
		Text  string     `json:"text"`
	} `json:"contentChanges"`
	Context struct {
		IncludeDeclaration bool     `json:"includeDeclaration"`
		Only               []string `json:"only"`
	} `json:"context"`
}

type diagnostic struct {
	Range    textRange `json:"range"`
	Severity int       `json:"severity"`
	Code     string    `json:"code,omitempty"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Related  []related `json:"relatedInformation,omitempty"`
}

type related struct {
	Location location `json:"location"`
	Message  string   `json:"message"`
}

type publication struct {
	URI         string       `json:"uri"`
	Version     *int         `json:"version,omitempty"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type completionList struct {
	IsIncomplete bool             `json:"isIncomplete"`
	Items        []completionItem `json:"items"`
}

type completionItem struct {
	Label         string   `json:"label"`
	Kind          int      `json:"kind"`
	Detail        string   `json:"detail,omitempty"`
	Documentation *markup  `json:"documentation,omitempty"`
	SortText      string   `json:"sortText"`
	TextEdit      textEdit `json:"textEdit"`
}

type hover struct {
	Contents markup    `json:"contents"`
	Range    textRange `json:"range"`
}

type semanticTokens struct {
	Data []int `json:"data"`
}

type codeAction struct {
	Title       string           `json:"title"`
	Kind        string           `json:"kind"`
	Diagnostics []diagnostic     `json:"diagnostics,omitempty"`
	IsPreferred bool             `json:"isPreferred,omitempty"`
	Edit        *workspaceEdit   `json:"edit,omitempty"`
	Command     *command[string] `json:"command,omitempty"`
}

// A command has arguments of one type, which depends on its name.
type command[Argument any] struct {
	Title     string     `json:"title"`
	Command   string     `json:"command"`
	Arguments []Argument `json:"arguments"`
}

type message struct {
	Type    int    `json:"type"`
	Message string `json:"message"`
}

// These are both the severities of diagnostics and the types of messages.
const (
	severityError = 1
	severityInfo  = 3
)

const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeFailed         = -32803
)
