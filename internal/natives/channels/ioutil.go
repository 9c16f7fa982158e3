package channels

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

// makePipe returns the reading end in the high half and the writing end in the low one.
//
//java:static sun/nio/ch/IOUtil.makePipe(Z)J
func makePipe(t *vm.Thread, blocking bool) (int64, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK); err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	h, kind := t.VM().Host(), host.NonBlocking
	if blocking {
		kind = host.Blocking
	}
	return int64(h.Adopt(ends[0], kind))<<32 | int64(h.Adopt(ends[1], kind)), nil
}

// wake writes to a descriptor that a selector watches.
func wake(t *vm.Thread, number int32, data []byte) (int32, error) {
	caller := posix.Uninterruptible(t)
	n, err := posix.Use(t, number, func(d *host.Descriptor) (int, error) { return d.Write(caller, data) })
	return status[int32](t, n, err, posix.ThrowIO)
}

//java:static sun/nio/ch/IOUtil.write1(IB)I
func writeByte(t *vm.Thread, number int32, b int8) (int32, error) {
	return wake(t, number, []byte{byte(b)})
}

// discard reads what has arrived, up to limit bytes, and returns how many there were.
func discard(t *vm.Thread, number int32, limit int) (int32, error) {
	n, err := posix.Query(t, number, func(fd int) (total int, err error) {
		var buffer [64]byte
		for total < limit {
			n, err := unix.Read(fd, buffer[:min(len(buffer), limit-total)])
			if err != nil && err != unix.EAGAIN {
				return total, err
			}
			if total += max(n, 0); n < len(buffer) {
				break
			}
		}
		return total, nil
	})
	return status[int32](t, n, err, posix.ThrowIO)
}

//java:static sun/nio/ch/IOUtil.drain(I)Z
func drain(t *vm.Thread, number int32) (bool, error) {
	n, err := discard(t, number, math.MaxInt32)
	return n > 0, err
}

//java:static sun/nio/ch/IOUtil.drain1(I)I
func drainByte(t *vm.Thread, number int32) (int32, error) { return discard(t, number, 1) }

//java:static sun/nio/ch/IOUtil.configureBlocking(Ljava/io/FileDescriptor;Z)V
func configureBlocking(t *vm.Thread, descriptor heap.Ref, blocking bool) error {
	return posix.ThrowIO(t, posix.SetBlocking(t, posix.Number(t, descriptor), blocking))
}

//java:static sun/nio/ch/IOUtil.fdVal(Ljava/io/FileDescriptor;)I
func numberOf(t *vm.Thread, descriptor heap.Ref) int32 { return posix.Number(t, descriptor) }

//java:static sun/nio/ch/IOUtil.setfdVal(Ljava/io/FileDescriptor;I)V
func setNumber(t *vm.Thread, descriptor heap.Ref, number int32) {
	posix.SetNumber(t, descriptor, number)
}

//java:static sun/nio/ch/IOUtil.fdLimit()I
func descriptorLimit(t *vm.Thread) (int32, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return int32(min(limit.Max, math.MaxInt32)), posix.ThrowIO(t, err)
}

//java:static sun/nio/ch/IOUtil.iovMax()I
func mostVectors() int32 { return 1024 } // UIO_MAXIOV

//java:static sun/nio/ch/IOUtil.writevMax()J
func largestVectorWrite() int64 { return math.MaxInt32 }
