package io

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/natives/posix"
	"github.com/cortadovm/cortado/internal/vm"
)

func pathOf(t *vm.Thread, file heap.Ref) (string, error) {
	if file.IsNull() {
		return "", t.Throw(vm.NullPointerException, "")
	}
	return posix.Encode(t, vm.Get[heap.Ref](t, file, "path"))
}

// inspect makes system calls on the path of a File. As everywhere in that class, their
// failure is a zero result rather than an exception.
func inspect[T any](t *vm.Thread, file heap.Ref, calls func(path string) (T, error)) (zero T, err error) {
	path, err := pathOf(t, file)
	if err != nil {
		return zero, err
	}
	if result, err := posix.Call(t, func() (T, error) { return calls(path) }); err == nil {
		return result, nil
	}
	return zero, nil
}

// attempt is [inspect] for calls whose only result is success.
func attempt(t *vm.Thread, file heap.Ref, calls func(path string) error) (bool, error) {
	return inspect(t, file, func(path string) (bool, error) { return true, calls(path) })
}

func stat(path string) (status unix.Stat_t, err error) {
	err = unix.Stat(path, &status)
	return status, err
}

func statFileSystem(path string) (status unix.Statfs_t, err error) {
	err = unix.Statfs(path, &status)
	return status, err
}

//java:native java/io/UnixFileSystem.canonicalize0(Ljava/lang/String;)Ljava/lang/String;
func canonicalize(t *vm.Thread, _, name heap.Ref) (heap.Ref, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return 0, err
	}
	canonical, err := posix.Call(t, func() (string, error) { return resolveExisting(path) })
	if err != nil {
		return 0, posix.ThrowIO(t, err)
	}
	return posix.Decode(t, canonical)
}

// resolveExisting follows the links in as much of a path as exists, and tidies the rest.
func resolveExisting(path string) (string, error) {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		resolved, err := posix.Realpath(path[:end])
		if err == nil {
			return filepath.Clean(resolved + path[end:]), nil
		}
		if errno := posix.Errno(err); end < len(path) && errno != unix.ENOENT && errno != unix.ENOTDIR && errno != unix.EACCES {
			return "", errno
		}
	}
	return filepath.Clean(path), nil
}

//java:native java/io/UnixFileSystem.getBooleanAttributes0(Ljava/io/File;)I
func booleanAttributes(t *vm.Thread, _, file heap.Ref) (int32, error) {
	const exists, regular, directory = 1, 2, 4
	switch status, err := inspect(t, file, stat); {
	case status.Mode == 0:
		return 0, err
	case status.Mode&unix.S_IFMT == unix.S_IFREG:
		return exists | regular, nil
	case status.Mode&unix.S_IFMT == unix.S_IFDIR:
		return exists | directory, nil
	}
	return exists, nil
}

// checkAccess relies on Java's access bits being those of access(2).
//
//java:native java/io/UnixFileSystem.checkAccess0(Ljava/io/File;I)Z
func checkAccess(t *vm.Thread, _, file heap.Ref, access int32) (bool, error) {
	return attempt(t, file, func(path string) error { return unix.Access(path, uint32(access)) })
}

//java:native java/io/UnixFileSystem.getLastModifiedTime0(Ljava/io/File;)J
func lastModified(t *vm.Thread, _, file heap.Ref) (int64, error) {
	status, err := inspect(t, file, stat)
	return time.Unix(status.Mtim.Unix()).UnixMilli(), err
}

//java:native java/io/UnixFileSystem.setLastModifiedTime0(Ljava/io/File;J)Z
func setLastModified(t *vm.Thread, _, file heap.Ref, millis int64) (bool, error) {
	times := []unix.Timespec{{Nsec: unix.UTIME_OMIT}, {Sec: millis / 1000, Nsec: millis % 1000 * 1e6}}
	return attempt(t, file, func(path string) error { return unix.UtimesNanoAt(unix.AT_FDCWD, path, times, 0) })
}

//java:native java/io/UnixFileSystem.getLength0(Ljava/io/File;)J
func fileLength(t *vm.Thread, _, file heap.Ref) (int64, error) {
	status, err := inspect(t, file, stat)
	return status.Size, err
}

//java:native java/io/UnixFileSystem.setPermission0(Ljava/io/File;IZZ)Z
func setPermission(t *vm.Thread, _, file heap.Ref, access int32, enable, ownerOnly bool) (bool, error) {
	mask := uint32(access) * 0o111
	if ownerOnly {
		mask &= 0o700
	}
	return attempt(t, file, func(path string) error {
		status, err := stat(path)
		if err != nil {
			return err
		}
		if enable {
			return unix.Chmod(path, status.Mode|mask)
		}
		return unix.Chmod(path, status.Mode&^mask)
	})
}

//java:native java/io/UnixFileSystem.setReadOnly0(Ljava/io/File;)Z
func setReadOnly(t *vm.Thread, this, file heap.Ref) (bool, error) {
	return setPermission(t, this, file, unix.W_OK, false, false)
}

//java:native java/io/UnixFileSystem.createFileExclusively0(Ljava/lang/String;)Z
func createFile(t *vm.Thread, _, name heap.Ref) (bool, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return false, err
	}
	number, _, err := posix.Open(t, unix.AT_FDCWD, path, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
	switch err {
	case nil:
		err = posix.Close(t, number)
	case unix.EEXIST:
		return false, nil
	}
	return true, posix.ThrowIO(t, err)
}

//java:native java/io/UnixFileSystem.delete0(Ljava/io/File;)Z
func deleteFile(t *vm.Thread, _, file heap.Ref) (bool, error) { return attempt(t, file, os.Remove) }

//java:native java/io/UnixFileSystem.list0(Ljava/io/File;)[Ljava/lang/String;
func list(t *vm.Thread, _, file heap.Ref) (heap.Ref, error) {
	names, err := inspect(t, file, func(path string) ([]string, error) {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return nil, err
		}
		defer unix.Close(fd) //nolint:errcheck // it is only read
		names := []string{}
		for known := -1; known < len(names) && err == nil; {
			known = len(names)
			names, err = posix.ReadNames(fd, names)
		}
		return names, err
	})
	if names == nil {
		return 0, err
	}
	return posix.DecodeAll(t, names)
}

//java:native java/io/UnixFileSystem.createDirectory0(Ljava/io/File;)Z
func createDirectory(t *vm.Thread, _, file heap.Ref) (bool, error) {
	return attempt(t, file, func(path string) error { return unix.Mkdir(path, 0o777) })
}

//java:native java/io/UnixFileSystem.rename0(Ljava/io/File;Ljava/io/File;)Z
func rename(t *vm.Thread, _, from, to heap.Ref) (bool, error) {
	source := t.Hold(from)
	target, err := pathOf(t, to)
	if err != nil {
		return false, err
	}
	return attempt(t, source.Ref(), func(path string) error { return unix.Rename(path, target) })
}

//java:native java/io/UnixFileSystem.getSpace0(Ljava/io/File;I)J
func space(t *vm.Thread, _, file heap.Ref, measure int32) (int64, error) {
	status, err := inspect(t, file, statFileSystem)
	blocks := [...]uint64{status.Blocks, status.Bfree, status.Bavail} // total, free, usable
	return int64(blocks[measure]) * status.Frsize, err
}

//java:native java/io/UnixFileSystem.getNameMax0(Ljava/lang/String;)J
func longestName(t *vm.Thread, _, directory heap.Ref) (int64, error) {
	if directory.IsNull() {
		return unix.NAME_MAX, nil
	}
	path, err := posix.Encode(t, directory)
	if err != nil {
		return 0, err
	}
	if status, err := posix.Call(t, func() (unix.Statfs_t, error) { return statFileSystem(path) }); err == nil {
		return status.Namelen, nil
	}
	return unix.NAME_MAX, nil
}
