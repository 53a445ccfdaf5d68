package machine

import (
	"hash/crc32"
	"regexp"
	"strconv"
)

var plainTime = regexp.MustCompile(`^[A-Za-z0-9.]{1,12}$`)

// SaveKey returns what a save calls a timed rule, given the words of its time and those of the rest of it.
// Either half of the key finds the rule after an edit of the other. Saves depend on this for ever.
func SaveKey(kind RuleKind, timeWords, otherWords string) string {
	time := timeWords
	if !plainTime.MatchString(time) {
		time = "_" + digest(time)
	}
	if kind == Every {
		time = "every:" + time
	}
	return time + "~" + digest(string(kind)+" "+otherWords)
}

// digest returns at most five letters and digits that stand for the text.
func digest(text string) string {
	const limit = 36 * 36 * 36 * 36 * 36
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text)))%limit, 36)
}
