package main

import (
	"strings"
	"testing"
)

const door = `package game

//fsm:machine Door
type State uint8

const (
	//fsm:initial
	//fsm:after 1s -> Open
	Closed State = iota

	//fsm:final
	Open
)
`

// TestGenerateWithTheOutputOpen has an editor that never reloads a file, and holds the server to what is on disk.
func TestGenerateWithTheOutputOpen(t *testing.T) {
	c := newClient(t, map[string]string{"go.mod": "module game\n\ngo 1.22\n", "door.go": door})
	expect := func(told, onDisk string) {
		t.Helper()
		if got := c.generate("door.go"); !strings.Contains(got, told) {
			t.Errorf("the user is told %q, and not %q", got, told)
		}
		if !strings.Contains(c.read("door_fsm.go"), onDisk) {
			t.Errorf("the file on disk lacks %q", onDisk)
		}
	}
	expect("updated fsmgen_fsm.go, door_fsm.go", "after 1s")
	c.open("door_fsm.go", c.read("door_fsm.go"))
	c.write("door.go", strings.Replace(door, "1s", "2s", 1))
	expect("updated door_fsm.go", "after 2s")
	c.write("door.go", door)
	expect("updated door_fsm.go", "after 1s")
	expect("all is up to date", "after 1s")

	c.change("door_fsm.go", "package game", "package game // unsaved")
	c.write("door.go", strings.Replace(door, "1s", "3s", 1))
	c.refuses.Store(true)
	expect("nothing was generated: save or revert door_fsm.go first", "after 1s")
	c.refuses.Store(false)
	expect("save door_fsm.go to finish", "after 1s")
}

func TestAFolderThatIsNotThereYet(t *testing.T) {
	c := newClient(t, map[string]string{"go.mod": "module game\n\ngo 1.22\n"})
	c.open("new/doors/door.go", strings.Replace(door, "-> Open", "-> Opne", 1))
	problems := c.diagnostics("new/doors/door.go")
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "did you mean Open?") {
		t.Error(problems)
	}
}

func TestAWorkspaceThatChanges(t *testing.T) {
	source := strings.Replace(door, "//fsm:machine Door",
		"//fsm:machine Door\n//fsm:import \"keys\"\n//fsm:events keys.Key\n//fsm:partial", 1)
	c := newClient(t, map[string]string{
		"game/go.mod":  "module game\n\ngo 1.22\n",
		"keys/go.mod":  "module keys\n\ngo 1.22\n",
		"keys/keys.go": "package keys\n\ntype Key uint8\n\nconst Push Key = 0\n",
	})
	c.open("game/door.go", source)
	c.diagnostics("game/door.go")
	for _, step := range []struct {
		uses  string
		sound bool
	}{{"use ./game\nuse ./keys\n", true}, {"use ./game\n", false}} {
		c.write("go.work", "go 1.22\n"+step.uses)
		c.change("game/door.go", "\n", "\n")
		if problems := c.diagnostics("game/door.go"); (len(problems) == 0) != step.sound {
			t.Errorf("with %q the problems are %v", step.uses, problems)
		}
	}
}

// TestARenameIsFinishedInEveryPackage renames an event that machines in two packages use. Only one of them is open.
func TestARenameIsFinishedInEveryPackage(t *testing.T) {
	source := strings.NewReplacer("//fsm:machine Door",
		"//fsm:machine Door\n//fsm:import \"game/keys\"\n//fsm:events keys.Key",
		"after 1s", "on keys.Push").Replace(door)
	c := newClient(t, map[string]string{
		"go.mod":        "module game\n\ngo 1.22\n",
		"keys/keys.go":  "package keys\n\ntype Key uint8\n\nconst Push Key = 0\n",
		"front/door.go": source,
		"back/door.go":  source,
	})
	c.generate("front/door.go")
	c.generate("back/door.go")
	c.write("keys/keys.go", strings.Replace(c.read("keys/keys.go"), "Push", "Shove", 1))
	for _, name := range []string{
		"front/door_fsm.go", "front/fsmgen_fsm.go", "back/door_fsm.go", "back/fsmgen_fsm.go",
	} {
		var renamed strings.Builder
		for line := range strings.Lines(c.read(name)) {
			code, _, _ := strings.Cut(line, "//")
			renamed.WriteString(strings.ReplaceAll(code, "keys.Push", "keys.Shove") + line[len(code):])
		}
		c.write(name, renamed.String())
	}
	c.open("front/door.go", source)
	action := c.apply("front/door.go", c.at("front/door.go", "keys.Pu‸sh"),
		"finish the rename in all directives, and generate")
	edits := action.Edit.Changes[c.uri("back/door.go")]
	if len(edits) != 1 || !strings.Contains(edits[0].NewText, "keys.Shove") {
		t.Fatalf("%+v", action.Edit)
	}
	c.write("back/door.go", c.texts["front/door.go"])
	c.call("workspace/executeCommand", action.Command, nil)
	told := <-c.shown
	if !strings.Contains(c.read("back/door_fsm.go"), "// on keys.Shove") {
		t.Error(told)
	}
}

// TestAnUncheckedMendIsNotOffered has a slip whose evident fix would not compile.
func TestAnUncheckedMendIsNotOffered(t *testing.T) {
	c := newClient(t, map[string]string{"go.mod": "module game\n\ngo 1.22\n"})
	c.open("door.go", door+"\nvar hp, most int\n")
	var actions []codeAction
	c.call("textDocument/codeAction", c.change("door.go", "1s -> Open", "1s if hp =>‸ most do hp = most"), &actions)
	if len(c.diagnostics("door.go")) == 0 || len(actions) > 0 {
		t.Errorf("%+v", actions)
	}
}
