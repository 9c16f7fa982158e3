package host

import (
	"io"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Kind says how calls on a descriptor wait.
type Kind uint32

// The kinds of descriptor.
const (
	// File never waits for another party: a regular file or a directory.
	File Kind = iota
	// Blocking is in non-blocking mode for the kernel, but Java expects its calls to wait.
	Blocking
	// NonBlocking is in non-blocking mode for both.
	NonBlocking
	// Shared may be in use by other processes, so its mode is not ours to choose. Reads
	// wait for input first; writes wait in the kernel.
	Shared
)

// Descriptor is an open file of the VM. Java knows it by the kernel's number, except that
// 0, 1 and 2 are always the VM's standard streams.
//
// Closing takes effect when the last user releases it, so that a call never lands on
// another file that has been given the same number.
type Descriptor struct {
	host      *Host
	fd        int       // -1 if writer is set
	writer    io.Writer // an output stream that is not a file
	borrowed  bool      // fd is not ours to close
	kind      atomic.Uint32
	users     atomic.Int32 // the table counts as one
	lingering lingering
}

func (h *Host) newDescriptor(fd int, kind Kind) *Descriptor {
	d := &Descriptor{host: h, fd: fd}
	d.kind.Store(uint32(kind))
	d.users.Store(1)
	return d
}

// Adopt gives the VM a descriptor, which must be close-on-exec, and returns its number.
func (h *Host) Adopt(fd int, kind Kind) int32 {
	_ = h.descriptors.replace(int32(fd), h.newDescriptor(fd, kind)) // a new number replaces nothing
	return int32(fd)
}

// Open is openat(2) for the VM, with directory as a kernel descriptor or AT_FDCWD. It also
// returns the file's type, as in S_IFMT.
func (h *Host) Open(directory int, path string, flags int, mode uint32) (number int32, fileType uint32, err error) {
	fd, err := Restart(func() (int, error) { return unix.Openat(directory, path, flags|unix.O_CLOEXEC, mode) })
	if err != nil {
		return -1, 0, err
	}
	var status unix.Stat_t
	if err := unix.Fstat(fd, &status); err != nil {
		_ = unix.Close(fd)
		return -1, 0, err
	}
	kind := File
	switch fileType = status.Mode & unix.S_IFMT; {
	case fileType == unix.S_IFIFO && unix.SetNonblock(fd, true) == nil:
		kind = Blocking
	case fileType == unix.S_IFIFO, fileType == unix.S_IFCHR:
		kind = Shared
	}
	return h.Adopt(fd, kind), fileType, nil
}

// Acquire returns the descriptor that Java knows by a number, or EBADF. The caller must
// call [Descriptor.Release].
func (h *Host) Acquire(number int32) (*Descriptor, error) {
	table := &h.descriptors
	if d := table.acquire(number); d != nil {
		return d, nil
	}
	table.mu.Lock()
	defer table.mu.Unlock()
	if table.closed {
		return nil, unix.EBADF
	}
	if d := table.acquire(number); d != nil {
		return d, nil
	}
	d, err := h.inherit(number)
	if err != nil {
		return nil, err
	}
	d.users.Add(1)
	table.swap(number, d)
	return d, nil
}

// CloseDescriptor closes a descriptor of the VM. A standard stream becomes /dev/null.
func (h *Host) CloseDescriptor(number int32) error {
	if isStandard(number) {
		null, _, err := h.Open(unix.AT_FDCWD, "/dev/null", unix.O_RDWR, 0)
		if err != nil {
			return err
		}
		defer h.descriptors.replace(null, nil) //nolint:errcheck // nothing was written to it
		return h.Redirect(null, number)
	}
	if h.sharesWithC.Load() {
		if d, err := h.Acquire(number); err == nil {
			d.borrowed = false
			d.Release()
		}
	}
	return h.descriptors.replace(number, nil)
}

// ShareWithC lets a VM that owns its process use and close descriptors that C code has opened.
// In any other they could be the host's.
func (h *Host) ShareWithC() { h.sharesWithC.Store(h.config.OwnsProcess) }

// Duplicate is dup(2).
func (h *Host) Duplicate(number int32) (int32, error) {
	d, err := h.Acquire(number)
	if err != nil {
		return -1, err
	}
	defer d.Release()
	fd, err := d.duplicate()
	if err != nil {
		return -1, err
	}
	return h.Adopt(fd, d.Kind()), nil
}

// Redirect is dup2(2): it makes the number to stand for the same file as the number from.
func (h *Host) Redirect(from, to int32) error {
	source, err := h.Acquire(from)
	if err != nil {
		return err
	}
	defer source.Release()
	target, err := h.Acquire(to)
	if err != nil {
		return err
	}
	defer target.Release()

	flags := unix.O_CLOEXEC
	switch {
	case !isStandard(to):
	case h.config.OwnsProcess && target.fd == int(to):
		flags = 0
	default:
		fd, err := source.duplicate()
		if err != nil {
			return err
		}
		return h.descriptors.replace(to, h.newDescriptor(fd, source.Kind()))
	}
	target.kind.Store(source.kind.Load())
	return unix.Dup3(source.fd, target.fd, flags)
}

// Release ends a use that [Host.Acquire] began.
func (d *Descriptor) Release() {
	_ = d.release() // whoever closed it has already returned
}

func (d *Descriptor) release() error {
	if d.users.Add(-1) > 0 || d.borrowed {
		return nil
	}
	// Linux frees the number even when close is interrupted.
	if err := unix.Close(d.fd); err != unix.EINTR {
		return err
	}
	return nil
}

func (d *Descriptor) duplicate() (int, error) {
	return unix.FcntlInt(uintptr(d.fd), unix.F_DUPFD_CLOEXEC, standardStreams)
}

// FD returns the kernel's number for the descriptor, or -1 for a stream that is not a file.
func (d *Descriptor) FD() int { return d.fd }

// Kind returns how calls on the descriptor wait.
func (d *Descriptor) Kind() Kind { return Kind(d.kind.Load()) }

// SetBlocking says whether calls on the descriptor wait.
func (d *Descriptor) SetBlocking(blocking bool) error {
	if kind := d.Kind(); kind == File || kind == Shared {
		if blocking {
			return nil
		}
		if err := unix.SetNonblock(d.fd, true); err != nil {
			return err
		}
	}
	if blocking {
		d.kind.Store(uint32(Blocking))
	} else {
		d.kind.Store(uint32(NonBlocking))
	}
	return nil
}
