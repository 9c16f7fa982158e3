package process

import (
	"testing"
	"time"
)

func TestParseStatus(t *testing.T) {
	const line = "42 (odd) name (x) S 7 42 42 0 -1 4194304 90 0 0 0 30 12 0 0 20 0 1 0 500 2400 200\n"
	if got, _ := parseStatus(line, 1000); got != (status{parent: 7, cpu: 420 * time.Millisecond, start: 6000}) {
		t.Errorf("got %+v", got)
	}
	if got, found := parseStatus("", 1000); found {
		t.Errorf("a missing process has %+v", got)
	}
}
