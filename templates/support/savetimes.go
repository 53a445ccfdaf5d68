package support

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// AppendTime writes a time. The kind of the clock is "duration", "float" or "integer".
func AppendTime[T Time](text []byte, value T, clock string) []byte {
	switch {
	case clock == "duration":
		return append(text, time.Duration(value).String()...)
	case clock == "float":
		return strconv.AppendFloat(text, float64(value), 'g', -1, 64)
	case value < 0:
		return strconv.AppendInt(text, int64(value), 10)
	}
	return strconv.AppendUint(text, uint64(value), 10)
}

// ParseTime reads a time. A save that was made before the machine used time has none, which counts as 0.
func ParseTime[T Time](text, clock string) (T, error) {
	switch {
	case text == "":
		return 0, nil
	case clock == "duration":
		if value, err := time.ParseDuration(text); err == nil {
			return T(value), nil
		}
	case clock == "float":
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return T(AddFloat(0, value)), nil
		}
	default:
		digits, negative := strings.CutPrefix(text, "-")
		if size, err := strconv.ParseUint(digits, 10, 64); err == nil {
			return nearest[T](size, negative), nil
		}
	}
	return 0, errors.New(strconv.Quote(text) + " is no time on this machine's clock")
}

// nearest returns the value of an integer type that is nearest to a number, which may come from a wider clock.
func nearest[T Time](size uint64, negative bool) T {
	fits := T(size) >= 0 && uint64(T(size)) == size
	if fits && !negative {
		return T(size)
	}
	most := largest[T]()
	isSigned := -most < 0
	switch {
	case !negative:
		return most
	case !isSigned:
		return 0
	case fits:
		return -T(size)
	}
	return -most - 1
}

// Mark points at the fields in which a machine remembers one timed rule. Those that the rule does not need are nil.
type Mark[T Time] struct {
	Key      string // what saves call the rule: its time, a ~ and a digest of the rest
	Earlier  string // the keys of the rule's earlier forms, with spaces between them
	Position string // what format 1 calls an after rule: its number among those of its state

	Spent, Drawn *bool
	Wait, Start  *T
}

// AppendWord writes a state with its timer. If any of the state's rules remembers something,
// it names them all, so that loading takes none for another.
func AppendWord[T Time](text []byte, name string, timer T, rules []Mark[T], clock string) []byte {
	text = append(text, name...)
	text = append(text, '=')
	text = AppendTime(text, timer, clock)
	withoutRules := len(text)
	remembers := false
	for i := 0; i < len(rules) && rules[i].Key != ""; i++ {
		text = append(text, '#')
		text = append(text, rules[i].Key...)
		withoutItems := len(text)
		text = rules[i].appendItems(text, clock)
		if len(text) > withoutItems {
			text[withoutItems] = '='
			remembers = true
		}
	}
	if !remembers {
		return text[:withoutRules]
	}
	return text
}

// appendItems writes each thing that the rule remembers, with a comma before it.
func (rule *Mark[T]) appendItems(text []byte, clock string) []byte {
	if rule.Start != nil {
		text = append(text, ",from:"...)
		text = AppendTime(text, *rule.Start, clock)
	}
	if rule.Drawn != nil && *rule.Drawn {
		text = append(text, ',')
		text = AppendTime(text, *rule.Wait, clock)
	}
	if rule.Spent != nil && *rule.Spent {
		text = append(text, ",spent"...)
	}
	return text
}

// LoadWord returns a state's timer, and restores what its rules remember. Each saved mark goes to a rule that is
// unchanged, or else to one with only a new time, or else to one with only the same time.
// An every rule that gets no mark is new, so its first period starts now.
func LoadWord[T Time](word Word, rules []Mark[T], clock string) (T, error) {
	timer, err := ParseTime[T](word.Timer, clock)
	for i := range rules {
		if rules[i].Start != nil && timer > 0 {
			*rules[i].Start = timer
		}
	}
	if word.marks == "" {
		return timer, err
	}
	marks := strings.Split(word.marks, "#")
	for _, same := range [...]struct{ when, rest bool }{{true, true}, {false, true}, {true, false}} {
		for m, mark := range marks {
			key, items, _ := strings.Cut(mark, "=")
			for i := 0; i < len(rules) && marks[m] != "" && err == nil; i++ {
				if rules[i].fits(key, same.when, same.rest) {
					rules[i].Key = "" // Neither the rule nor the mark is free any longer.
					marks[m] = ""
					err = rules[i].loadItems(items, clock)
				}
			}
		}
	}
	return timer, err
}

// fits reports whether the rule is still free, and agrees with a saved key in the halves that are asked for.
func (rule *Mark[T]) fits(saved string, sameTime, sameRest bool) bool {
	if rule.Key == "" || saved == "" {
		return false
	}
	savedTime, savedRest, isKey := strings.Cut(saved, "~")
	if !isKey {
		return saved == rule.Position
	}
	key := rule.Key
	earlier := rule.Earlier
	for key != "" {
		keyTime, keyRest, _ := strings.Cut(key, "~")
		if (!sameTime || keyTime == savedTime) && (!sameRest || keyRest == savedRest) {
			return true
		}
		key, earlier, _ = strings.Cut(earlier, " ")
	}
	return false
}

// loadItems restores the things that a save says the rule remembers, as far as the rule still has a use for them.
func (rule *Mark[T]) loadItems(items, clock string) error {
	var err error
	for items != "" && err == nil {
		var item string
		item, items, _ = strings.Cut(items, ",")
		start, isStart := strings.CutPrefix(item, "from:")
		switch {
		case item == "spent" && rule.Spent != nil:
			*rule.Spent = true
		case isStart && rule.Start != nil:
			*rule.Start, err = ParseTime[T](start, clock)
		case item != "spent" && !isStart && rule.Drawn != nil:
			*rule.Drawn = true
			*rule.Wait, err = ParseTime[T](item, clock)
		}
	}
	return err
}
