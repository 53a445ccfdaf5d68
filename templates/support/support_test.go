package support

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNames(t *testing.T) {
	equal(t, NameOf(int8(1), "State", "A", "B"), "B")
	equal(t, NameOf(int8(-1), "State", "A", "B"), "State(-1)")
	value, err := Parse[uint8]("B", "State", "A", "B")
	equal(t, value, 1)
	equal(t, err, nil)
	_, err = Parse[uint8]("C", "State", "A", "B")
	equal(t, err.Error(), `unknown State "C"`)
}

func TestQueueKeepsItsOrderAndLeavesNothing(t *testing.T) {
	var queue [3]int
	var queued uint8
	var spill *Spill[int]
	added := 0
	taken := 0
	for _, burst := range []struct{ add, take int }{{2, 1}, {40, 10}, {100, 131}} {
		for i := 0; i < burst.add; i++ {
			added++
			Enqueue(queue[:], &queued, &spill, added, "M")
		}
		for i := 0; i < burst.take; i++ {
			taken++
			equal(t, Dequeue(queue[:], &queued, &spill), taken)
		}
	}
	equal(t, queue, [3]int{})
	equal(t, queued, 0)
	equal(t, spill, nil)
}

func TestQueueHasALimit(t *testing.T) {
	var queue [8]int
	var queued uint8
	var spill *Spill[int]
	waiting := 0
	defer func() {
		message, _ := recover().(string)
		equal(t, waiting, MaxSteps)
		equal(t, strings.Contains(message, "without end") && strings.Contains(message, Moved), true)
	}()
	for ; waiting <= MaxSteps; waiting++ {
		Enqueue(queue[:], &queued, &spill, waiting, "M")
	}
}

func TestBuffer(t *testing.T) {
	var places [2]Waiting[string, int]
	buffer := places[:]
	offer := func(e string, status Status, taken bool, limits ...int) {
		Lift(buffer, e, status)
		for _, limit := range limits {
			Keep(buffer, e, limit, limit < 0)
		}
		EndOffer(buffer, taken)
	}
	offer("jump", Offered, false, 5, 9, 7)
	offer("duck", Offered, false, 3, -1)
	Expire(buffer, 4)
	equal(t, places[0], Waiting[string, int]{Left: 5, Event: "jump", Status: Resting})
	equal(t, places[1], Waiting[string, int]{Event: "duck", Status: Resting, Forever: true})

	offer("jump", Reoffered, false, 9)
	equal(t, places[0].Left, 5)
	offer("jump", Offered, false, 2)
	equal(t, places[0].Left, 2)
	Expire(buffer, 3)
	equal(t, places[0].Event, "duck")
	offer("duck", Reoffered, true, 1)
	equal(t, places, [2]Waiting[string, int]{})
}

func TestSumsStopAtTheEndsOfTheRange(t *testing.T) {
	equal(t, Add[int32](math.MaxInt32-1, 5), math.MaxInt32)
	equal(t, Add[int32](math.MinInt32+1, -5), math.MinInt32)
	equal(t, Add[uint32](math.MaxUint32-1, 5), math.MaxUint32)
	equal(t, Add[int32](3, -5), -2)
	equal(t, AddFloat(2, math.NaN()), 2)
	equal(t, AddFloat(math.Inf(1), math.Inf(-1)), math.Inf(1))
}

func TestShift(t *testing.T) {
	since := int32(10)
	a := int32(0)
	b := int32(25)
	offsets := []*int32{&a, &b}
	Shift(&since, offsets, 5, 100)
	equal(t, [3]int32{since, a, b}, [3]int32{15, 0, 25})
	Shift(&since, offsets, -20, 100)
	equal(t, [3]int32{since, a, b}, [3]int32{0, -5, 20})
	Shift(&since, offsets, 200, 100)
	equal(t, [3]int32{since, a, b}, [3]int32{0, 195, 220})
}

func TestAlarm(t *testing.T) {
	var none Alarm[int32]
	_, due := none.Due()
	equal(t, due, false)
	alarm := none.At(50, 10).At(30, 10).At(math.MaxInt32, -5)
	left, _ := alarm.Due()
	equal(t, left, 20)

	wake, polls := Wake[uint32](alarm, 7)
	equal(t, wake, 27)
	equal(t, polls, false)
	wake, _ = Wake[uint32](alarm.At(3, 10), 7)
	equal(t, wake, 0)
	wake, _ = Wake[uint32](none, 7)
	equal(t, wake, 1<<30)
	alarm.Polls = true
	_, polls = Wake[uint32](alarm, 7)
	equal(t, polls, true)
}

func TestSlack(t *testing.T) {
	const frame = time.Second / 60
	equal(t, Ended(0, 100*time.Millisecond, 6*frame, Slack(frame)), true)
	equal(t, Ended(0, 100*time.Millisecond, 5*frame, Slack(frame)), false)
	equal(t, Ended(0, time.Microsecond, 0, Slack(time.Hour)), false)
	equal(t, Ended[int32](math.MaxInt32, 1, math.MaxInt32, 0), false)
	equal(t, Slack(time.Hour), time.Millisecond)
	equal(t, FloatSlack(3600), 0.001)
	equal(t, FloatSlack(0.5), 0.0005)
}

func TestPeriodsGoInTimeOrder(t *testing.T) {
	older := PeriodOf(1, 90, 100)
	younger := PeriodOf(2, 5, 20)
	equal(t, older.OrEarlier(younger).Rule, 2)
	equal(t, older.OrEarlier(PeriodOf(3, 10, 20)).Rule, 1)
	equal(t, older.UnlessAfter(190, 200).Found(), true)
	equal(t, older.UnlessAfter(189, 200).Found(), false)

	tenth := 0.1
	third := PeriodOf(1, tenth+tenth+tenth, 0.35)
	equal(t, third.OrEarlier(PeriodOf(2, 0.3, 0.35)).Rule, 1)
	equal(t, third.UnlessAfter(0.3, 0.35).Found(), true)

	start := 3
	length := -2
	equal(t, Postpone(&start, &length, 9), true)
	equal(t, [2]int{start, length}, [2]int{9, 0})
}

func TestTimesOfAnotherWidth(t *testing.T) {
	for text, want := range map[string]int32{
		"7":            7,
		"-7":           -7,
		"99999999999":  math.MaxInt32,
		"-99999999999": math.MinInt32,
		"":             0,
	} {
		got, err := ParseTime[int32](text, "integer")
		equal(t, got, want)
		equal(t, err, nil)
	}
	unsigned, _ := ParseTime[uint32]("-7", "integer")
	equal(t, unsigned, 0)
	_, err := ParseTime[int32]("1s", "integer")
	equal(t, err != nil, true)
	equal(t, string(AppendTime(nil, 1500*time.Millisecond, "duration")), "1.5s")
	equal(t, string(AppendTime(nil, 0.1, "float")), "0.1")
}

func TestMarksFollowTheirRules(t *testing.T) {
	spent := true
	drawn := true
	wait := 4
	start := 6
	saved := []Mark[int]{{Key: "1~a", Spent: &spent}, {Key: "every:_x~b", Drawn: &drawn, Wait: &wait, Start: &start}}
	text := string(AppendWord(nil, "S", 9, saved, "integer"))
	equal(t, text, "S=9#1~a=spent#every:_x~b=from:6,4")

	var added, renamed, known bool
	var length, began int
	words, _ := parseWords(text, 2)
	timer, err := LoadWord(words[0], []Mark[int]{
		{Key: "1~c", Spent: &added},
		{Key: "every:_y~b", Drawn: &known, Wait: &length, Start: &began},
		{Key: "2~d", Earlier: "3~e 1~a", Spent: &renamed},
	}, "integer")
	equal(t, err, nil)
	equal(t, [3]int{timer, began, length}, [3]int{9, 6, 4})
	equal(t, [3]bool{added, renamed, known}, [3]bool{false, true, true})
}

func TestLoad(t *testing.T) {
	load := func(text string) (active []string, err error) {
		err = Load(Seal([]byte(text)), func(saved Save) error {
			parse := func(name string) (string, error) { return name, nil }
			activate := func(s string) { active = append(active, s) }
			in := func(s string) bool { return slices.Contains(active, s) }
			return LoadStates(saved.Active, parse, nil, activate, in, nil)
		}, "integer", "M", "Old")
		return active, err
	}
	active, err := load("fsmgen 2 Old; clock integer; active A=1/B=1 C=2/D=0; previous B")
	equal(t, err, nil)
	equal(t, strings.Join(active, " "), "A C B D")

	for text, want := range map[string]string{
		"hello":                             "not a saved machine",
		"fsmgen 3 M; active A":              "newer than this program",
		"fsmgen 2 N; active A":              "put //fsm:was N",
		"fsmgen 2 M; clock float; active A": "of the kind float",
		"fsmgen 2 M; previous A":            `unexpected "previous A"`,
		"fsmgen 2 M; active A; active B":    `unexpected "active B"`,
		"fsmgen 1 M; active A B#1=spent":    "is not active",
	} {
		_, err := load(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	err = Load([]byte("fsmgen 2 M; active A; crc 0"), nil, "", "M")
	equal(t, strings.Contains(err.Error(), "checksum"), true)
}
