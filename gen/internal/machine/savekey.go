package machine

import (
	"hash/crc32"
	"regexp"
	"strconv"
)

var plainTime = regexp.MustCompile(`^[A-Za-z0-9.]{1,12}$`)

// SaveKey returns the key by which a save knows a timed rule, given the words of its time and the words of
// the rest of it. If one of those is edited, the other half of the key still finds the rule. Released saves
// depend on this function, so its results must never change.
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
