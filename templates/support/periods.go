package support

// MaxPeriods is how many periods one Update runs. It leaves the rest to the next Update.
const MaxPeriods = 1_000_000

// Ended reports whether the period that began at start has ended. The slack does not apply
// to a state that has just been entered, because no rounded frame has been added to its timer.
func Ended[T Time](start, length, timer, slack T) bool {
	end := start + length
	if end < start {
		return false // It lies beyond the range of the clock.
	}
	return timer >= end || timer > 0 && end-timer <= slack
}

// Postpone reports whether the length of a new period is not positive. If so, it makes
// the period end at the present value of the timer, and the next Update is to run it.
func Postpone[T Time](start, length *T, timer T) bool {
	if *length > 0 {
		return false
	}
	*start = timer
	*length = 0
	return true
}

// Period is a period that has ended, and is still to be run. The zero value stands for none.
type Period[T Time] struct {
	Rule int // the number of its every rule, from 1 up
	end  T   // when it ended, on the timer of the rule's owner
	ago  T   // how far that timer has gone past the end
}

// PeriodOf returns the period of a rule that ends at the given value of the timer.
func PeriodOf[T Time](rule int, end, timer T) Period[T] {
	return Period[T]{Rule: rule, end: end, ago: timer - end}
}

// Found reports whether there is a period.
func (p Period[T]) Found() bool { return p.Rule != 0 }

// OrEarlier returns the period that ended first. If both ended at the same moment, that is p.
func (p Period[T]) OrEarlier(other Period[T]) Period[T] {
	if !p.Found() || other.Found() && other.ago > p.ago+Margin(p.end+other.end) {
		return other
	}
	return p
}

// UnlessAfter returns no period if p ended later than a deadline. The timer is that of the deadline's owner.
func (p Period[T]) UnlessAfter(deadline, timer T) Period[T] {
	if timer >= p.ago && timer-p.ago > deadline+Margin(timer-p.ago) {
		return Period[T]{}
	}
	return p
}

// Margin returns how far apart two moments near t can be, and still count as the same.
// Sums of floats are not exact: three periods of 0.1 end just after 0.3.
func Margin[T Time](t T) T {
	isInteger := T(1)/2 == 0
	if isInteger {
		return 0
	}
	if t > 1000 {
		return T(1) / 1000
	}
	return t / 1_000_000
}
