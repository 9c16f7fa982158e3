package channels

import (
	"sync"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm"
)

// Files, stream sockets and datagram sockets are read and written alike. Their dispatchers
// differ in the exceptions that they throw.

func throwStream(t *vm.Thread, err error) error {
	if err == unix.ECONNRESET {
		return t.Throw("sun/net/ConnectionResetException", "Connection reset")
	}
	return posix.ThrowIO(t, err)
}

const portUnreachable = "java/net/PortUnreachableException"

func throwDatagram(t *vm.Thread, err error) error {
	if err == unix.ECONNREFUSED {
		return t.Throw(portUnreachable, "")
	}
	return posix.ThrowIO(t, err)
}

// buffersAt views the buffers of an array of struct iovec.
func buffersAt(address int64, count int32) [][]byte {
	buffers := make([][]byte, count)
	for i, vector := range region.AbsoluteSlice[struct{ base, length int64 }](uintptr(address), int(count)) {
		buffers[i] = posix.Bytes(vector.base, vector.length)
	}
	return buffers
}

func read(t *vm.Thread, descriptor heap.Ref, address int64, length int32, throw func(*vm.Thread, error) error) (int32, error) {
	caller, n := posix.Interruptible(t), 0
	d, err := posix.Begin(t, posix.Number(t, descriptor))
	if err == nil {
		n, err = d.Read(caller, posix.Bytes(address, length))
		d.End()
	}
	return inputStatus[int32](t, n, err, throw)
}

func readVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32, throw func(*vm.Thread, error) error) (int64, error) {
	n, err := use(t, descriptor, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.ReadVector(c, buffersAt(address, count))
	})
	return inputStatus[int64](t, n, err, throw)
}

func write(t *vm.Thread, descriptor heap.Ref, address int64, length int32, throw func(*vm.Thread, error) error) (int32, error) {
	caller, n := posix.Interruptible(t), 0
	d, err := posix.Begin(t, posix.Number(t, descriptor))
	if err == nil {
		n, err = d.Write(caller, posix.Bytes(address, length))
		d.End()
	}
	return status[int32](t, n, err, throw)
}

func writeVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32, throw func(*vm.Thread, error) error) (int64, error) {
	n, err := use(t, descriptor, func(d *host.Descriptor, c host.Caller) (int, error) {
		return d.WriteVector(c, buffersAt(address, count))
	})
	return status[int64](t, n, err, throw)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.read0(Ljava/io/FileDescriptor;JI)I
func readFile(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (int32, error) {
	return read(t, descriptor, address, length, posix.ThrowIO)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.readv0(Ljava/io/FileDescriptor;JI)J
func readFileVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32) (int64, error) {
	return readVector(t, descriptor, address, count, posix.ThrowIO)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.write0(Ljava/io/FileDescriptor;JI)I
//java:static sun/nio/ch/SocketDispatcher.write0(Ljava/io/FileDescriptor;JI)I
func writeStream(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (int32, error) {
	return write(t, descriptor, address, length, posix.ThrowIO)
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.writev0(Ljava/io/FileDescriptor;JI)J
//java:static sun/nio/ch/SocketDispatcher.writev0(Ljava/io/FileDescriptor;JI)J
func writeStreamVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32) (int64, error) {
	return writeVector(t, descriptor, address, count, posix.ThrowIO)
}

//java:static sun/nio/ch/SocketDispatcher.read0(Ljava/io/FileDescriptor;JI)I
func readSocket(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (int32, error) {
	return read(t, descriptor, address, length, throwStream)
}

//java:static sun/nio/ch/SocketDispatcher.readv0(Ljava/io/FileDescriptor;JI)J
func readSocketVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32) (int64, error) {
	return readVector(t, descriptor, address, count, throwStream)
}

//java:static sun/nio/ch/DatagramDispatcher.read0(Ljava/io/FileDescriptor;JI)I
func readDatagram(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (int32, error) {
	return read(t, descriptor, address, length, throwDatagram)
}

//java:static sun/nio/ch/DatagramDispatcher.readv0(Ljava/io/FileDescriptor;JI)J
func readDatagramVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32) (int64, error) {
	return readVector(t, descriptor, address, count, throwDatagram)
}

//java:static sun/nio/ch/DatagramDispatcher.write0(Ljava/io/FileDescriptor;JI)I
func writeDatagram(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (int32, error) {
	return write(t, descriptor, address, length, throwDatagram)
}

//java:static sun/nio/ch/DatagramDispatcher.writev0(Ljava/io/FileDescriptor;JI)J
func writeDatagramVector(t *vm.Thread, descriptor heap.Ref, address int64, count int32) (int64, error) {
	return writeVector(t, descriptor, address, count, throwDatagram)
}

//java:static sun/nio/ch/DatagramDispatcher.dup0(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V
func replaceSocket(t *vm.Thread, from, to heap.Ref) error {
	return redirect(t, posix.Number(t, from), posix.Number(t, to))
}

//java:static sun/nio/ch/UnixDispatcher.close0(Ljava/io/FileDescriptor;)V
func closeDescriptor(t *vm.Thread, descriptor heap.Ref) error {
	return closeNumber(t, posix.Number(t, descriptor))
}

//java:static sun/nio/ch/UnixFileDispatcherImpl.closeIntFD(I)V
//java:static sun/nio/ch/InheritedChannel.close0(I)V
func closeNumber(t *vm.Thread, number int32) error {
	if number == -1 {
		return nil
	}
	return posix.ThrowIO(t, posix.Close(t, number))
}

// deadSocket is a socket whose peer has closed: reads from it end and writes to it fail.
type deadSocket struct {
	mu     sync.Mutex
	number int32
}

func (s *deadSocket) get(h *host.Host) (int32, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.number != 0 {
		return s.number, nil
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|socketFlags, 0)
	if err != nil {
		return 0, err
	}
	s.number = h.Adopt(pair[0], host.Blocking)
	return s.number, unix.Close(pair[1])
}

// prepareToClose makes the dead socket early, since a program closes sockets when it has run out of descriptors.
//
//java:static sun/nio/ch/UnixDispatcher.init()V
func prepareToClose(t *vm.Thread) {
	_, _ = vm.State[deadSocket](t.VM()).get(t.VM().Host()) // preClose tries again
}

// preClose closes a socket that other threads are using, but keeps its number taken. A thread
// that the following signal misses then finds a dead socket instead of waiting.
//
//java:static sun/nio/ch/UnixDispatcher.preClose0(Ljava/io/FileDescriptor;)V
func preClose(t *vm.Thread, descriptor heap.Ref) error {
	dead, err := vm.State[deadSocket](t.VM()).get(t.VM().Host())
	if err != nil {
		return posix.ThrowIO(t, err)
	}
	return redirect(t, dead, posix.Number(t, descriptor))
}

//java:static sun/nio/ch/NativeThread.current0()J
func currentThread(t *vm.Thread) int64 { return t.ID() }

//java:static sun/nio/ch/NativeThread.signal0(J)V
func signalThread(t *vm.Thread, id int64) { t.VM().Host().Signal(id) }
