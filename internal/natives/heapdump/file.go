package heapdump

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/vm"
)

// WriteFile dumps the heap to a new file, and returns its size. A dump holds all of a program's
// secrets, so only its owner may read it. One that cannot be finished is removed.
func WriteFile(t *vm.Thread, path string, live bool) (int64, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	err = Write(t, file, live)
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr, file.Close()); err != nil {
		return 0, errors.Join(err, os.Remove(path))
	}
	return info.Size(), nil
}

// OnOutOfMemory is -XX:+HeapDumpOnOutOfMemoryError. It reports on standard output, in HotSpot's words.
func OnOutOfMemory(t *vm.Thread, message string) {
	machine, pid := t.VM(), strconv.Itoa(os.Getpid())
	path := strings.NewReplacer("%p", pid, "%%", "%").Replace(machine.Options().Reports.HeapDumpPath)
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		path = filepath.Join(path, fmt.Sprintf("java_pid%s.hprof", pid))
	}
	machine.Printf(1, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path)
	start := time.Now()
	if size, err := WriteFile(t, path, false); err != nil {
		machine.Printf(1, "Unable to create %s: %v\n", path, err)
	} else {
		machine.Printf(1, "Heap dump file created [%d bytes in %.3f secs]\n", size, time.Since(start).Seconds())
	}
}
