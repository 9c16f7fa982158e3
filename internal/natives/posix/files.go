package posix

import (
	"errors"
	"math"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/host"
	"github.com/cortadovm/cortado/internal/vm"
)

// Open opens a file for the VM. See [host.Host.Open].
func Open(t *vm.Thread, directory int, path string, flags int, mode uint32) (number int32, fileType uint32, err error) {
	err = Do(t, func() (err error) {
		number, fileType, err = t.VM().Host().Open(directory, path, flags, mode)
		return err
	})
	return number, fileType, err
}

// Fstat is fstat(2).
func Fstat(fd int) (status unix.Stat_t, err error) {
	err = unix.Fstat(fd, &status)
	return status, err
}

// Size returns the length of a file or block device.
func Size(fd int) (int64, error) {
	status, err := Fstat(fd)
	if err == nil && status.Mode&unix.S_IFMT == unix.S_IFBLK {
		size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
		return int64(size), err
	}
	return status.Size, err
}

// Queued returns the number of bytes that a socket, pipe or terminal has received.
func Queued(fd int) (int32, error) {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ) // also known as FIONREAD
	return int32(n), err
}

// Available returns how many bytes a read can take without waiting.
func Available(fd int) (int32, error) {
	status, err := Fstat(fd)
	if err != nil {
		return 0, err
	}
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFCHR, unix.S_IFIFO, unix.S_IFSOCK:
		if n, err := Queued(fd); err == nil {
			return n, nil
		}
	}
	position, err := unix.Seek(fd, 0, unix.SEEK_CUR)
	if err != nil {
		return 0, err
	}
	size := status.Size
	if status.Mode&unix.S_IFMT == unix.S_IFBLK {
		size, err = Size(fd)
	}
	return int32(min(max(size-position, 0), math.MaxInt32)), err
}

// Realpath is realpath(3).
func Realpath(path string) (string, error) {
	if !strings.HasPrefix(path, "/") {
		// filepath.Abs would drop "link/.." without following the link.
		directory, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		path = directory + "/" + path
	}
	resolved, err := filepath.EvalSymlinks(path)
	if _, fromSystem := errors.AsType[unix.Errno](err); err != nil && !fromSystem {
		return "", unix.ELOOP // the one failure that Go finds for itself
	}
	return resolved, err
}

// ReadNames appends the next entries of a directory, other than "." and "..". It appends
// none only at the end.
func ReadNames(fd int, names []string) ([]string, error) {
	var buffer [8 << 10]byte
	for found := 0; found == 0; {
		n, err := host.Restart(func() (int, error) { return unix.Getdents(fd, buffer[:]) })
		if n == 0 || err == unix.ENOENT { // a removed directory is empty
			break
		}
		if err != nil {
			return names, err
		}
		_, found, names = unix.ParseDirent(buffer[:n], -1, names)
	}
	return names, nil
}
