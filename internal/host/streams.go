package host

import (
	"cmp"
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const standardStreams = 3

func isStandard(number int32) bool { return number >= 0 && number < standardStreams }

// inherit makes the descriptor for a number that the VM did not open: a standard stream, or
// one that the process was started with. Those alone lack close-on-exec.
func (h *Host) inherit(number int32) (*Descriptor, error) {
	var stream any
	switch number {
	case 0:
		stream = h.config.Stdin
	case 1:
		stream = h.config.Stdout
	case 2:
		stream = h.config.Stderr
	default:
		if flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 && !h.sharesWithC.Load() {
			return nil, unix.EBADF
		}
	}
	switch file, isFile := stream.(*os.File); {
	case stream == nil:
		return cmp.Or(h.reopenOutputPipe(number, int(number)), h.borrow(int(number))), nil
	case isFile:
		return h.inheritFile(number, file)
	case number == 0:
		return h.pipeFrom(h.config.Stdin)
	}
	d := h.borrow(-1)
	d.writer = stream.(io.Writer)
	return d, nil
}

func (h *Host) borrow(fd int) *Descriptor {
	d := h.newDescriptor(fd, Shared)
	d.borrowed = true
	return d
}

// reopenOutputPipe gives an embedded VM an open file of its own for a standard stream that is
// a pipe, so that a write to a full one does not hold up Close. Otherwise it returns nil.
func (h *Host) reopenOutputPipe(number int32, fd int) *Descriptor {
	var status unix.Stat_t
	if h.config.OwnsProcess || number != 1 && number != 2 || unix.Fstat(fd, &status) != nil || status.Mode&unix.S_IFMT != unix.S_IFIFO {
		return nil
	}
	own, err := unix.Open("/proc/self/fd/"+strconv.Itoa(fd), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return h.newDescriptor(own, Blocking)
}

// inheritFile duplicates a file's descriptor, because its owner may close it at any time.
func (h *Host) inheritFile(number int32, file *os.File) (*Descriptor, error) {
	raw, err := file.SyscallConn()
	if err != nil {
		return nil, unix.EBADF
	}
	var d *Descriptor
	if raw.Control(func(fd uintptr) {
		if d = h.reopenOutputPipe(number, int(fd)); d != nil {
			return
		}
		if d = h.borrow(int(fd)); fd >= standardStreams {
			d.fd, err = d.duplicate()
			d.borrowed = false
		}
	}) != nil {
		return nil, unix.EBADF
	}
	return d, err
}

// pipeFrom feeds a reader into a pipe, whose other end can be polled and inherited. The
// goroutine ends at the reader's end, or when a read returns after the pipe has been closed.
func (h *Host) pipeFrom(reader io.Reader) (*Descriptor, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK); err != nil {
		return nil, err
	}
	sink := os.NewFile(uintptr(ends[1]), "stdin")
	go func() {
		_, _ = io.Copy(sink, reader) // a pipe can only report the end of the input
		_ = sink.Close()
	}()
	return h.newDescriptor(ends[0], Blocking), nil
}

func (d *Descriptor) writeToStream(c Caller, data []byte) (n int, err error) {
	c.idle(func() {
		d.host.output.Lock()
		defer d.host.output.Unlock()
		n, err = d.writer.Write(data)
	})
	return n, err
}

// ForChild returns a kernel descriptor that a child process can use in place of d. The
// caller closes it.
func (d *Descriptor) ForChild() (int, error) {
	if d.writer != nil {
		return d.pipeToStream()
	}
	if d.Kind() == Blocking {
		// The mode belongs to the open file, and the child expects its calls to wait.
		d.kind.Store(uint32(Shared))
		if err := unix.SetNonblock(d.fd, false); err != nil {
			return -1, err
		}
	}
	return d.duplicate()
}

// pipeToStream returns the writing end of a pipe that drains into d's writer, until all its
// writers or the host have closed.
func (d *Descriptor) pipeToStream() (int, error) {
	h := d.host
	source, sink, err := h.Pipe(0)
	if err != nil {
		return -1, err
	}
	h.pumps.Go(func() {
		defer h.CloseDescriptor(source) //nolint:errcheck // it was only read
		pipe, err := h.Acquire(source)
		if err != nil {
			return
		}
		defer pipe.Release()
		buffer := make([]byte, 32<<10)
		for {
			n, err := pipe.Read(Caller{}, buffer)
			if n <= 0 || err != nil {
				return
			}
			if _, err := d.writeToStream(Caller{}, buffer[:n]); err != nil {
				return
			}
		}
	})
	return sink, nil
}

// Pipe makes a pipe between the VM and a child process. The VM keeps the reading end if
// kept is 0 and the writing end if it is 1. The caller closes the child's end.
func (h *Host) Pipe(kept int) (ours int32, childs int, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return -1, -1, err
	}
	kind := Blocking
	if unix.SetNonblock(ends[kept], true) != nil {
		kind = Shared
	}
	return h.Adopt(ends[kept], kind), ends[1-kept], nil
}
