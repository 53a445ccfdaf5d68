package everything

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"
	"time"
)

// moments leads through all that a save can hold. saves/ has what each format made of each moment.
var moments = []func(*Player){
	func(p *Player) {},
	func(p *Player) { p.Game.Start(p) },
	func(p *Player) {
		p.Game.Fire(p, Next)
		p.Game.Update(p, time.Second/60)
	},
	func(p *Player) {
		p.Game.Update(p, 2*time.Second)
		p.Game.Update(p, 60*time.Millisecond)
	},
	func(p *Player) {
		p.Game.FireHit(p, 2)
		p.Game.Fire(p, Jump)
		p.Game.Update(p, time.Microsecond)
	},
	func(p *Player) {
		p.Game.Fire(p, Back)
		p.Game.Fire(p, Jump)
	},
	func(p *Player) {
		p.Game.Fire(p, Quit)
		p.Game.Update(p, time.Hour)
	},
	func(p *Player) {
		p.Game.Fire(p, Back)
		p.Game.Fire(p, Back)
	},
	func(p *Player) { p.Game.Force(p, Cutscene) },
	// Since format 2:
	func(p *Player) {
		p.Game.Force(p, Shop)
		p.Game.Update(p, 2550*time.Millisecond)
	},
	func(p *Player) { p.Game.Fire(p, Next) },
}

var formats = []string{"1", "2"}

func savesOf(t testing.TB, format string) []string {
	text, err := os.ReadFile("saves/" + format + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// TestOldSaves guards a promise: never edit the files in saves, and add one for each new format.
func TestOldSaves(t *testing.T) {
	for _, format := range formats {
		p := new(Player)
		for i, save := range savesOf(t, format) {
			moments[i](p)
			var loaded Game
			err := loaded.UnmarshalText([]byte(save + "\r\n"))
			if err != nil || loaded != p.Game {
				t.Errorf("%s loads as %#v, with error %v", save, loaded, err)
			}
		}
	}
}

// TestNewestFormat fails when what is saved changes, which then needs a new format.
func TestNewestFormat(t *testing.T) {
	saves := savesOf(t, formats[len(formats)-1])
	p := new(Player)
	for i, moment := range moments {
		moment(p)
		if save, err := p.Game.MarshalText(); err != nil || string(save) != saves[i] {
			t.Errorf("moment %d is saved as\n%s\nwith error %v", i, save, err)
		}
	}
}

func seal(text string) string {
	return fmt.Sprintf("%s; crc %x", text, crc32.ChecksumIEEE([]byte(text)))
}

func TestBadSaves(t *testing.T) {
	good := savesOf(t, "1")[4]
	causes := map[string]string{
		"":                                                            "not a saved machine",
		`{"state": "Play"}`:                                           "not a saved machine",
		"fsmgen 3 Game; whatever":                                     "version 3, which is newer",
		strings.Replace(good, "=2.", "=3.", 1):                        "damaged",
		seal("fsmgen 1 Door; unstarted"):                              `another machine, "Door"`,
		seal("fsmgen 1 Game; active Flying"):                          `no state "Flying"`,
		seal("fsmgen 1 Game; active Idle Hiding"):                     "Idle cannot be active together with Hiding",
		seal("fsmgen 1 Game; active Burnt Title"):                     "Burnt cannot be active together with Title",
		seal("fsmgen 1 Game; active Title=soon"):                      `"soon" is no time`,
		seal("fsmgen 1 Game; active Title Walking#1=spent"):           "not active",
		seal("fsmgen 1 Game; active Stunned; stack Idle; stack Idle"): "too deep",
		seal("fsmgen 1 Game; active Stunned; stack Title"):            "cannot be on the stack",
		seal("fsmgen 1 Game; previous Title"):                         "unexpected",
	}
	for _, format := range formats {
		save := savesOf(t, format)[4]
		for n := range save {
			causes[save[:n]+" "] = "cannot load Game"
		}
	}
	for text, cause := range causes {
		var g Game
		if err := g.UnmarshalText([]byte(good)); err != nil {
			t.Fatal(err)
		}
		before := g
		err := g.UnmarshalText([]byte(text))
		if err == nil || !strings.Contains(err.Error(), cause) || g != before {
			t.Errorf("%q gives %v and leaves %v; want %q and no change", text, err, g, cause)
		}
	}
}

// TestEditedSaves loads what an earlier edition of the machine could have saved.
func TestEditedSaves(t *testing.T) {
	for saved, want := range map[string]string{
		"active Idle; stack Idle":           "active Idle",
		"active Hiding; buffer Next":        "active Hiding",
		"active Hiding; buffer Gone":        "active Hiding",
		"active Title; history Gone Flying": "active Title",
		"active Store":                      "active Browsing",
	} {
		var got, same Game
		err := errors.Join(got.UnmarshalText([]byte(seal("fsmgen 1 Game; "+saved))),
			same.UnmarshalText([]byte(seal("fsmgen 1 Game; "+want))))
		if err != nil || got != same {
			t.Errorf("%q loads as %#v, with error %v", saved, got, err)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	crowd := make([]Player, 300)
	allocations := testing.AllocsPerRun(10, func() {
		p := &crowd[0]
		for _, moment := range moments {
			moment(p)
			_ = p.Game.Can(p, Jump)
			_ = p.Game.CanHit(p, 2)
			_ = p.Game.Suspended(p.Game.Leaf(Body))
			UpdateAll(crowd, time.Millisecond)
		}
		p.Game.Stop(p)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// FuzzUnmarshalText tries each text as it is, and with a checksum that fits. What loads must run, and save as it is.
func FuzzUnmarshalText(f *testing.F) {
	for _, format := range formats {
		for _, save := range savesOf(f, format) {
			body, _, _ := strings.Cut(save, "; crc ")
			f.Add(body, []byte{4, 1, 3, 5, 0, 2, 1})
		}
	}
	f.Fuzz(func(t *testing.T, text string, calls []byte) {
		p := new(Player)
		if p.Game.UnmarshalText([]byte(text)) != nil && p.Game.UnmarshalText([]byte(seal(text))) != nil {
			return
		}
		for _, call := range append(calls, 0) {
			var loaded Game
			saved, _ := p.Game.MarshalText()
			if loaded.UnmarshalText(saved) != nil || loaded != p.Game {
				t.Fatalf("%s does not load as it was saved", saved)
			}
			e := Event(call % 8)
			switch {
			case e == Hit:
				p.Game.FireHit(p, 2)
			case e > Hit:
				p.Game.Update(p, time.Duration(call)*time.Millisecond)
			default:
				p.Game.Fire(p, e)
			}
		}
	})
}
