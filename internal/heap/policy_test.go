package heap

import (
	"testing"
	"time"
)

// settledEden returns the size that eden mostly has, for a program that allocates a
// megabyte each millisecond and whose collections copy as fast.
func settledEden(survivors func(eden uint64) uint64) uint64 {
	now := time.Unix(0, 0)
	p := newPolicy(Config{Max: 4 * gb}, now)
	uses, usual := map[uint64]int{}, uint64(0)
	for range 200 {
		if uses[p.eden]++; uses[p.eden] > uses[usual] {
			usual = p.eden
		}
		copied := survivors(p.eden)
		start, pause := now.Add(time.Duration(p.eden)), time.Duration(copied)
		p.afterYoung(youngOutcome{start: start, pause: pause, allocated: p.eden, tenured: gb, copied: ageTable{copied}})
		now = start.Add(pause)
		p.resume(now, gb)
	}
	return usual
}

func TestEdenGrowsOnlyWhereThatSavesWork(t *testing.T) {
	for name, c := range map[string]struct {
		survivors func(eden uint64) uint64
		want      uint64
	}{
		"all dies":            {func(uint64) uint64 { return kb }, smallestEden},
		"all lives":           {func(eden uint64) uint64 { return eden }, cheapEden},
		"a tenth lives":       {func(eden uint64) uint64 { return eden / 10 }, cheapEden},
		"a fixed working set": {func(uint64) uint64 { return 6 * mb }, 256 * mb},
	} {
		if got := settledEden(c.survivors); got != c.want {
			t.Errorf("%s: eden is %d MB, want %d MB", name, got/mb, c.want/mb)
		}
	}
}

func TestThrashingEndsInFailure(t *testing.T) {
	for running, want := range map[time.Duration]bool{time.Millisecond: true, time.Second: false} {
		now := time.Unix(0, 0)
		p := newPolicy(Config{Max: 100 * mb}, now)
		for range thrashingFulls {
			p.afterFull(fullOutcome{start: now.Add(running), pause: time.Second / 10, tenured: 100 * mb, live: 99 * mb})
			now = p.lastFull
		}
		if p.isThrashing() != want {
			t.Errorf("with %v of work between collections, thrashing is %v", running, !want)
		}
	}
}
