package region

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// goShare is the address space that is left to Go's runtime, which ends the process if its heap cannot grow.
const goShare = 256 << 20

// claiming makes looking for room and taking it one step. Like the limit, it is the whole process's.
var claiming sync.Mutex

// Limit returns the bytes of address space that `ulimit -v` allows, if it is set.
func Limit() (limit uint64, isSet bool) {
	addressSpace := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_ = unix.Getrlimit(unix.RLIMIT_AS, &addressSpace) // fails only for a bad pointer
	return addressSpace.Cur, addressSpace.Cur != unix.RLIM_INFINITY
}

// blameLimit adds the [Limit], if there is one, to the failure of a mapping.
func blameLimit(err error) error {
	if limit, isSet := Limit(); isSet {
		return fmt.Errorf("%w, since ulimit -v allows %d MB in all", err, limit>>20)
	}
	return err
}

// Room returns how many more bytes may be mapped under the [Limit].
func Room() uint64 {
	limit, isSet := Limit()
	if !isSet {
		return math.MaxUint64
	}
	return limit - min(limit, mapped()+goShare)
}

// mapped returns the size of the process, or zero if /proc cannot say.
func mapped() uint64 {
	fd, err := unix.Open("/proc/self/statm", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer unix.Close(fd) //nolint:errcheck // it was only read
	var text [32]byte
	_, _ = unix.Read(fd, text[:])
	first, _, _ := bytes.Cut(text[:], []byte(" "))
	pages, _ := strconv.ParseUint(string(first), 10, 64)
	return pages * PageSize
}

// Claim runs a call that maps size bytes if there is [Room] for them, and otherwise returns ENOMEM.
func Claim[T any](size uint64, mmap func() (T, error)) (mapping T, err error) {
	if _, isSet := Limit(); isSet {
		claiming.Lock()
		defer claiming.Unlock()
		if size > Room() {
			return mapping, unix.ENOMEM
		}
	}
	return mmap()
}

// GoHeapHasRoom reports whether a program may have Go keep more for it under the [Limit]. It may run Go's collector.
func GoHeapHasRoom() bool {
	hasIdleMemory := func() bool {
		idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		metrics.Read(idle)
		return idle[0].Value.Uint64()+idle[1].Value.Uint64() > goShare/2
	}
	if Room() > 0 || hasIdleMemory() {
		return true
	}
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its contents through one
	return hasIdleMemory()
}
