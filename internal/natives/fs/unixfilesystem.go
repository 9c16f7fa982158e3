package fs

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// isCancelled reads the word that the library sets when a copying thread is interrupted.
func isCancelled(t *vm.Thread, word int64) bool {
	select {
	case <-t.Done():
		return true
	default:
		return word != 0 && region.Absolute[atomic.Int32](uintptr(word)).Load() != 0
	}
}

//java:static sun/nio/fs/LinuxNativeDispatcher.posix_fadvise(IJJI)I
func fadvise(t *vm.Thread, number int32, offset, length int64, advice int32) int32 {
	return posix.Code(posix.Control(t, number, func(fd int) error { return unix.Fadvise(fd, offset, length, int(advice)) }))
}

// directCopy copies a file inside the kernel. If that cannot be done, the library goes on
// from the same positions with bufferedCopy, which also reports any real failure.
//
//java:static sun/nio/fs/LinuxNativeDispatcher.directCopy0(IIJ)I
func directCopy(t *vm.Thread, target, source int32, cancel int64) (int32, error) {
	const step = 16 << 20 // between checks for cancellation
	for first := true; !isCancelled(t, cancel); first = false {
		n, err := posix.Query(t, source, func(from int) (n int, err error) {
			err = within(t, target, func(to int) (err error) {
				if n, err = unix.CopyFileRange(from, nil, to, nil, step, 0); err == unix.EXDEV {
					n, err = unix.Sendfile(to, from, nil, step)
				}
				return err
			})
			return n, err
		})
		switch {
		case err != nil, n == 0 && first: // files such as those in /proc only seem empty
			return posix.UnsupportedCase, nil
		case n == 0:
			return 0, nil
		}
	}
	return 0, throw(t, unix.ECANCELED)
}

//java:static sun/nio/fs/UnixFileSystem.bufferedCopy0(IIJIJ)V
func bufferedCopy(t *vm.Thread, target, source int32, address int64, size int32, cancel int64) error {
	for !isCancelled(t, cancel) {
		filled, err := read(t, source, address, size)
		if filled == 0 || err != nil {
			return err
		}
		for done := int32(0); done < filled; {
			n, err := write(t, target, address+int64(done), filled-done)
			if err != nil {
				return err
			}
			done += n
		}
	}
	return throw(t, unix.ECANCELED)
}
