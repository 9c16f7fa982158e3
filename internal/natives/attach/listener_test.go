package attach

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadRequest(t *testing.T) {
	got, err := readRequest(iotest.OneByteReader(strings.NewReader("1\x00load\x00instrument\x00\x00a.jar=é\x00")))
	if want := (request{"load", [3]string{"instrument", "", "a.jar=é"}}); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := readRequest(strings.NewReader("2\x00")); !errors.Is(err, errVersion) {
		t.Errorf("version 2: got %v", err)
	}
	for _, text := range []string{"", "1\x00load\x00", "1\x00load\x00\x00\x00" + strings.Repeat("x", longestRequest) + "\x00"} {
		if _, err := readRequest(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "cut short or longer") {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
}
