package support

import (
	"errors"
	"strconv"
)

// Enum is the type of some constants whose values count up from 0.
type Enum interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// NameOf returns the name of a constant, given all the names in the order of their values.
func NameOf[E Enum](value E, typeName string, names ...string) string {
	if uint64(value) < uint64(len(names)) {
		return names[value]
	}
	return typeName + "(" + strconv.FormatInt(int64(value), 10) + ")"
}

// Parse returns the constant that has a name, given all the names in the order of their values.
func Parse[E Enum](name, typeName string, names ...string) (E, error) {
	for value := range names {
		if names[value] == name {
			return E(value), nil
		}
	}
	return 0, errors.New("unknown " + typeName + " " + strconv.Quote(name))
}
