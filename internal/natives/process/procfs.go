package process

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/host/accounts"
	"github.com/cortadovm/cortado/internal/vm"
)

// tick is the unit of times in /proc, which Linux keeps the same on every machine.
const tick = 10 * time.Millisecond

// status is what /proc/PID/stat says. See proc_pid_stat(5).
type status struct {
	parent int64
	cpu    time.Duration
	start  int64 // milliseconds since 1970
}

// bootTime is read once, so that a start time stays the same when the clock is set.
type bootTime struct {
	once   sync.Once
	millis int64
}

func (b *bootTime) get() int64 {
	b.once.Do(func() {
		content, _ := os.ReadFile("/proc/stat")
		_, rest, _ := strings.Cut(string(content), "\nbtime ")
		number, _, _ := strings.Cut(rest, "\n")
		seconds, _ := strconv.ParseInt(number, 10, 64)
		b.millis = seconds * 1000
	})
	return b.millis
}

func directoryOf(pid int64) string { return "/proc/" + strconv.FormatInt(pid, 10) }

func statusOf(t *vm.Thread, pid int64) (s status, found bool) {
	boot := vm.State[bootTime](t.VM())
	t.Blocking(func() {
		content, _ := os.ReadFile(directoryOf(pid) + "/stat") // it fails if the process is gone
		s, found = parseStatus(string(content), boot.get())
	})
	return s, found
}

func parseStatus(line string, bootMillis int64) (status, bool) {
	// The second field is the program's name in brackets, which may hold anything.
	const firstAfterName, parent, userTime, systemTime, started = 3, 4, 14, 15, 22
	fields := strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	if len(fields) <= started-firstAfterName {
		return status{}, false
	}
	number := func(field int) int64 {
		n, _ := strconv.ParseInt(fields[field-firstAfterName], 10, 64)
		return n
	}
	return status{
		parent: number(parent),
		cpu:    time.Duration(number(userTime)+number(systemTime)) * tick,
		start:  bootMillis + number(started)*tick.Milliseconds(),
	}, true
}

// details are what a process lets us see of itself; the rest is empty.
type details struct {
	user, command string
	words         []string
}

func readDetails(pid int64) (d details) {
	directory := directoryOf(pid)
	var file unix.Stat_t
	if unix.Stat(directory, &file) == nil {
		owner, _ := accounts.Users.ByID(file.Uid)
		d.user = owner.Name
	}
	line, _ := os.ReadFile(directory + "/cmdline")
	d.words = strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
	executable, _ := os.Readlink(directory + "/exe")
	d.command = cmp.Or(executable, d.words[0])
	return d
}
