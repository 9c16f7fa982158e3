package launcher

import (
	"bytes"
	"math"
	"syscall"
)

// A zip file ends with this record and a comment of up to 65,535 bytes.
const (
	endSignature = "PK\x05\x06"
	endSize      = 22
)

// checkJar gives java's messages for a jar that is missing or is no zip file.
// The class library reads the manifest, and reports what is wrong with that.
func checkJar(path string) error {
	// os.Open would start Go's network poller.
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	if err != nil {
		return usageError("Unable to access jarfile %s", path)
	}
	defer func() { _ = syscall.Close(fd) }()
	var stat syscall.Stat_t
	if syscall.Fstat(fd, &stat) == nil {
		for _, length := range [...]int64{endSize, endSize + math.MaxUint16} {
			tail := make([]byte, min(length, stat.Size))
			if _, err := syscall.Pread(fd, tail, stat.Size-int64(len(tail))); err == nil && bytes.Contains(tail, []byte(endSignature)) {
				return nil
			}
		}
	}
	return usageError("Invalid or corrupt jarfile %s", path)
}
