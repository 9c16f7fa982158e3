package cache

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// wantSound fails if the cache has a file that a run would pass over.
func (u user) wantSound() {
	u.Helper()
	if list := u.run("cache", "list"); list.code != 0 || strings.Contains(list.stdout, "not used") {
		u.Errorf("the cache is not sound:\n%v", list)
	}
}

func TestTwentyConcurrentRuns(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	for range 2 { // on no cache, and on one that is still growing
		var runs sync.WaitGroup
		for range 20 {
			runs.Go(func() {
				if got, err := u.try("Hello"); err != nil || got != want {
					t.Errorf("%v%v", got, err)
				}
			})
		}
		runs.Wait()
		u.wantSound()
	}
	if !u.startsFromOwnEntry("Hello") {
		t.Error("the runs left no entry")
	}
}

// killAtWrite kills a run as soon as it has written to a file in the cache.
func (u user) killAtWrite(arguments ...string) {
	watcher, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	must(u.T, err)
	events := os.NewFile(uintptr(watcher), "inotify")
	_, err = unix.InotifyAddWatch(watcher, u.cache, unix.IN_MODIFY)
	must(u.T, err)
	command := u.prepare(u.Context(), arguments...)
	must(u.T, command.Start())
	var killer sync.WaitGroup
	killer.Go(func() {
		if _, err := events.Read(make([]byte, 4096)); err == nil {
			_ = command.Process.Kill() // it may have ended
		}
	})
	_ = command.Wait() // it was killed, or else the caller tries again
	must(u.T, events.Close())
	killer.Wait()
}

func TestAKilledWriterDoesNoHarm(t *testing.T) {
	t.Parallel()
	for name, earlierRuns := range map[string]int{"the first write": 0, "a later write": 1} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			want := u.uncached("Tour")
			for attempt := 0; !strings.Contains(u.run("cache", "list").stdout, "has not finished"); attempt++ {
				if attempt == 50 {
					t.Fatal("no run was caught writing")
				}
				u.shell(`rm -rf cache; mkdir -m 700 cache`)
				for range earlierRuns {
					u.expect(want, "Tour")
				}
				u.killAtWrite("Tour")
			}
			u.shell(`touch -d '1 hour ago' cache/*`)
			u.fill(want, "Tour")
			u.wantSound()
		})
	}
}

func TestATruncatedLayerIsRebuilt(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	for _, size := range []string{"0", "100", "8192", "-4096", "-1", "+4096"} {
		u.fill(want, "Hello")
		u.shell(`truncate -s "$1" cache/*`, size)
		u.wantText(u.explain("Hello"), "damaged", "starts from nothing")
		u.expect(want, "Hello")
		u.wantSound()
	}
}

func TestFlippedBitsChangeNothing(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Tour")
	u.warm(want, "Tour", "Tour")
	u.fill(want, "Tour")
	path := u.entry("Tour")
	intact := map[string][]byte{}
	for _, file := range u.files() {
		intact[file] = read(t, file)
	}
	// Damage counts only where a run reads, so each trial flips a bit in every kilobyte of one
	// stretch of a file. Together the stretches cover every section.
	for file, contents := range intact {
		trials := *flips
		if file != path {
			trials = max(*flips/4, 1)
		}
		for trial := range trials {
			t.Run(fmt.Sprint(filepath.Base(file)[:4], "-", trial), func(t *testing.T) {
				u := u.withCache(t.TempDir())
				u.T = t
				must(t, os.Chmod(u.cache, 0o700))
				random, damaged := rand.New(rand.NewPCG(1, uint64(trial))), bytes.Clone(contents)
				for at := len(damaged) * trial / trials; at < len(damaged)*(trial+1)/trials; at += 1 + random.IntN(2048) {
					damaged[at] ^= 1 << random.IntN(8)
				}
				must(t, os.WriteFile(filepath.Join(u.cache, filepath.Base(file)), damaged, 0o600))
				u.expect(want, "Tour")
			})
		}
	}
}

func TestADamagedLayerIsRebuilt(t *testing.T) {
	u := newUser(t)
	want := u.uncached("Hello")
	u.fill(want, "Hello")
	for _, path := range u.files() {
		contents := read(t, path)
		for at := len(contents) / 8; at < len(contents); at += 4096 {
			contents[at] ^= 4
		}
		overwrite(t, path, contents)
	}
	u.wantText(u.run("cache", "list").stdout, "damaged")
	u.expect(want, "Hello")
	u.fill(want, "Hello")
	u.wantSound()
}
