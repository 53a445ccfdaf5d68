package support

import (
	"math"
	"time"
)

// Time is the type of a timer.
type Time interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~uintptr | ~float64
}

// Alarm collects when the rules of the active states are next due.
// It has no more than four fields, so that the compiler keeps it in registers.
type Alarm[T Time] struct {
	left    T    // the time until the first rule is due
	set     bool // whether any rule will be due
	Overdue bool // whether something is due already, and must be tried in every frame
	Work
}

// Work says what the active states have to do in every frame.
type Work struct {
	Watches bool // They have when rules whose conditions call nothing.
	Polls   bool // They have update hooks, or other when rules.
}

// At returns the alarm with one more rule, which is due when the timer reaches end.
func (a Alarm[T]) At(end, timer T) Alarm[T] {
	left := end - timer
	if timer >= end {
		left = 0
	}
	// The difference is negative if it has overflowed, and such a rule is never due.
	if left >= 0 && (!a.set || left < a.left) {
		a.left = left
		a.set = true
	}
	return a
}

// Due returns the time until the first rule is due, or false if none will be.
func (a Alarm[T]) Due() (T, bool) { return a.left, a.set }

// Wake returns the running time before which no rule is due, and whether Update has work in every frame.
// The time is 0 if the next Update must look at the rules. That is also so while now is 0, which spares each
// transition the cost of asking the alarm.
func Wake[U ~uint | ~uint32 | ~uint64, T Time](a Alarm[T], now T) (U, bool) {
	limit := T(^U(0)>>2 + 1) // Below a quarter of the range, no sum of two times overflows.
	if now <= 0 || now >= limit || a.Polls || a.Overdue || a.set && a.left == 0 {
		return 0, a.Polls && now > 0
	}
	if a.set && a.left < limit-now {
		return U(now + a.left), false
	}
	return U(limit), false
}

// Add returns timer + dt for an integer clock. It stops at either end of the range.
func Add[T Time](timer, dt T) T {
	sum := timer + dt
	if (sum < timer) == (dt < 0) {
		return sum
	}
	most := largest[T]()
	if dt < 0 {
		return -most - 1
	}
	return most
}

// largest returns the largest value of an integer type.
func largest[T Time]() T {
	var most T
	for most*2+1 > most {
		most = most*2 + 1
	}
	return most
}

// Shift adds dt to timers that are kept as offsets from since. It leaves them in one standard form, so that == can
// compare machines: since is the youngest timer. If a timer is negative or past the limit, since is 0 instead,
// which sends each Update down the slow path.
func Shift[T Time](since *T, offsets []*T, dt, limit T) {
	var youngest, oldest T
	for i, offset := range offsets {
		timer := *since + *offset
		if dt != 0 {
			timer = Add(timer, dt)
		}
		*offset = timer
		if i == 0 || timer < youngest {
			youngest = timer
		}
		if timer > oldest {
			oldest = timer
		}
	}
	*since = 0
	if youngest > 0 && youngest < limit && oldest-youngest < limit {
		*since = youngest
		for _, offset := range offsets {
			*offset -= youngest
		}
	}
}

// Slack returns how early a timed rule is due. It forgives the rounding of a frame's time,
// so that six frames of time.Second/60 reach 100ms.
func Slack(dt time.Duration) time.Duration {
	if dt > time.Second {
		return time.Millisecond
	}
	return dt / 1000
}

// MaxFloatSlack is the most by which a timed rule can be early on a float clock.
const MaxFloatSlack = 0.001

// FloatSlack returns how early a timed rule is due on a float clock. It forgives the rounding of a frame's time.
func FloatSlack(dt float64) float64 {
	if dt > 1 {
		return MaxFloatSlack
	}
	return dt / 1000
}

// AddFloat returns timer + dt, or the timer as it is if the sum is NaN. The conversion keeps a product
// in dt from being fused with the sum, which some processors would do and others would not.
func AddFloat(timer, dt float64) float64 {
	sum := timer + float64(dt)
	if math.IsNaN(sum) {
		return timer
	}
	return sum
}
