package cache

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
)

// The reasons for passing over a layer, beside [layer.ErrDamaged] and the system's own errors.
var (
	ErrNotPrivate = errors.New("another user could have written it")
	ErrNoExec     = errors.New("its file system does not let code run (noexec)")
	ErrOtherBuild = errors.New("it is for another build of Cortado")
	ErrOtherJDK   = errors.New("it is for another JDK")
	ErrOtherCPU   = errors.New("it is for another kind of processor")
)

// checkPrivate trusts this user and root, who could change the program anyway.
func checkPrivate(status *unix.Stat_t) error {
	if status.Uid != 0 && int(status.Uid) != unix.Geteuid() || status.Mode&(unix.S_IWGRP|unix.S_IWOTH) != 0 {
		return ErrNotPrivate
	}
	return nil
}

// CheckFolder returns why a folder cannot be a cache, or nil.
func CheckFolder(folder string) error {
	var status unix.Stat_t
	if err := unix.Stat(folder, &status); err != nil {
		return err
	}
	if status.Mode&unix.S_IFMT != unix.S_IFDIR {
		return unix.ENOTDIR
	}
	return checkPrivate(&status)
}

// openPrivate opens a layer that only this user or root can have written. It tests the
// descriptor and not the name, which could be given to another file in between.
func openPrivate(path string) (l *layer.Layer, lastUse time.Time, err error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, lastUse, err
	}
	var status unix.Stat_t
	if err = unix.Fstat(fd, &status); err == nil {
		err = checkPrivate(&status)
	}
	if err != nil {
		_ = unix.Close(fd) // it was not even read
		return nil, lastUse, err
	}
	l, err = layer.Open(fd, status.Size)
	return l, time.Unix(status.Mtim.Unix()), err
}

// openUsable opens a layer that a run can start from.
func openUsable(path string, run layer.Identity) (*layer.Layer, time.Time, error) {
	l, lastUse, err := openPrivate(path)
	if err != nil {
		return nil, lastUse, err
	}
	if err := suits(l, run); err != nil {
		_ = l.Close() // it was only read
		return nil, lastUse, err
	}
	return l, lastUse, nil
}

func suits(l *layer.Layer, run layer.Identity) error {
	switch {
	case l.Build != run.Build:
		return ErrOtherBuild
	case l.Library != run.Library:
		return ErrOtherJDK
	case l.CPU != run.CPU:
		return ErrOtherCPU
	case !l.CanExecute():
		return ErrNoExec
	}
	return nil
}

// useResolution is how stale a file's time of last use may be. Setting it is a write.
const useResolution = 10 * time.Minute

func noteUse(path string, lastUse time.Time) {
	if time.Since(lastUse) > useResolution {
		_ = unix.Utimes(path, nil) // fails in a read-only cache, which nothing evicts from
	}
}
