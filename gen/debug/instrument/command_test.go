package instrument

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadCall(t *testing.T) {
	for line, want := range map[string]string{
		"go run .": "{d  [.] false}",
		"go run -tags a,b ./game -tags c level.go":   "{d a,b [./game] false}",
		"go -C sub run cmd/main.go":                  "{d/sub  [./cmd] false}",
		"go test -run X -v ./a -count 2 ./b -args c": "{d  [./a ./b] true}",
		"go test --tags=x":                           "{d x [] true}",
		"make test":                                  "{d  [./...] true}",
	} {
		call, err := readCall("d", strings.Fields(line))
		if err != nil || filepath.ToSlash(fmt.Sprint(call)) != want {
			t.Error(line, call, err)
		}
	}
}
