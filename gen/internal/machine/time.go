package machine

import (
	"go/constant"
	"go/token"
	"time"
)

// AtOnce is the time of a state's entry.
var AtOnce = constant.MakeInt64(0)

// Before reports whether one constant time is less than another.
func Before(a, b constant.Value) bool { return constant.Compare(a, token.LSS, b) }

// Earlier returns the lesser of two times.
func Earlier(a, b constant.Value) constant.Value {
	if Before(b, a) {
		return b
	}
	return a
}

// Later returns the greater of two times.
func Later(a, b constant.Value) constant.Value {
	if Before(a, b) {
		return b
	}
	return a
}

// Spell returns a constant time as people write it.
func (c *Clock) Spell(value constant.Value) string {
	if n, exact := constant.Int64Val(constant.ToInt(value)); c.Duration && exact {
		return time.Duration(n).String()
	}
	return value.String()
}
