// Package unpack turns what a program carries inside it, a runtime or a class path, into files,
// which the class library expects. It also defines the formats of runtime zips and bundles.
//
// A folder is named by a digest of its contents and appears whole, by a rename. So it is written
// once, processes share it, and to the cache it is like any JDK or class path.
package unpack

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/cache"
	"github.com/cortadovm/cortado/internal/host"
)

// file is one to unpack. Its checksum must change with its contents.
type file struct {
	name     string
	size     int64
	checksum uint64
	copyTo   func(target *os.File) error
}

// streamed returns a file's copyTo for contents that are read from start to end.
func streamed(size int64, open func() (io.ReadCloser, error)) func(*os.File) error {
	return func(target *os.File) error {
		source, err := open()
		if err != nil {
			return err
		}
		defer source.Close() //nolint:errcheck // it was only read
		// Hiding the file's ReadFrom lets the buffer be used.
		_, err = io.CopyBuffer(struct{ io.Writer }{target}, source, make([]byte, min(size+1, 1<<20)))
		return err
	}
}

// Folder is an unpacked set of files.
type Folder struct {
	Path string
	// Lock is a descriptor that keeps the folder from being removed until it is closed.
	Lock int
}

const (
	storeName = "unpacked"
	nameBytes = 16 // of the digest that names a folder
)

// place finds or makes the folder for some files: in the cache or, if there is no cache to
// write to, in the temporary folder.
func place(cacheFolder string, files []file) (Folder, error) {
	digest := sha256.New()
	for _, f := range files {
		if !filepath.IsLocal(f.name) {
			return Folder{}, fmt.Errorf("the name %q leads out of its folder", f.name)
		}
		digest.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64([]byte(f.name+"\x00"), uint64(f.size)), f.checksum))
	}
	name := hex.EncodeToString(digest.Sum(nil)[:nameBytes])
	var failures []error
	for _, parent := range []string{cacheFolder, filepath.Join(os.TempDir(), "cortado-"+strconv.Itoa(os.Geteuid()))} {
		if parent == "" {
			continue
		}
		folder, err := placeIn(parent, name, files)
		if _, isDamaged := errors.AsType[*sourceError](err); err == nil || isDamaged {
			return folder, err
		}
		failures = append(failures, fmt.Errorf("unpack into %s: %w", parent, err))
	}
	return Folder{}, fmt.Errorf("%w\nSet CORTADO_CACHE to a folder that only this user can write to", errors.Join(failures...))
}

func placeIn(parent, name string, files []file) (Folder, error) {
	store, err := filepath.Abs(filepath.Join(parent, storeName))
	if err == nil {
		err = os.MkdirAll(store, 0o700)
	}
	if err == nil {
		err = errors.Join(cache.CheckFolder(parent), cache.CheckFolder(store))
	}
	if err != nil {
		return Folder{}, err
	}
	path := filepath.Join(store, name)
	if folder, ok := take(path, files); ok {
		return folder, nil
	}
	// One process writes at a time, so the others wait for its work and do not repeat it.
	guard, err := lock(store, unix.LOCK_EX)
	if err != nil {
		return Folder{}, err
	}
	defer unix.Close(guard) //nolint:errcheck // it was only locked
	if folder, ok := take(path, files); ok {
		return folder, nil
	}
	if err := trim(store, cache.DefaultLimit); err != nil {
		return Folder{}, err
	}
	if err := write(path, files); err != nil {
		return Folder{}, errors.Join(err, os.RemoveAll(path+partial))
	}
	fd, err := lock(path, unix.LOCK_SH)
	return Folder{path, fd}, err
}

func lock(folder string, how int) (int, error) {
	fd, err := unix.Open(folder, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	if _, err := host.Restart(func() (int, error) { return 0, unix.Flock(fd, how) }); err != nil {
		return -1, errors.Join(err, unix.Close(fd))
	}
	return fd, nil
}

// take locks a folder if it is complete. A crash or a cleaner of old files may have left it otherwise.
func take(path string, files []file) (Folder, bool) {
	fd, err := lock(path, unix.LOCK_SH)
	if err != nil {
		return Folder{}, false
	}
	var status unix.Stat_t
	for _, f := range files {
		if unix.Fstatat(fd, f.name, &status, 0) != nil || status.Size != f.size {
			_ = unix.Close(fd)
			return Folder{}, false
		}
	}
	const useResolution = time.Hour
	if unix.Fstat(fd, &status) == nil && time.Since(time.Unix(status.Mtim.Unix())) > useResolution {
		_ = unix.UtimesNano(path, nil) // fails in a read-only cache, which nothing is removed from
	}
	return Folder{path, fd}, true
}

const partial = ".partial"

// sourceError is a failure to read what is being unpacked, which another folder would not mend.
type sourceError struct{ error }

func write(path string, files []file) error {
	if err := os.MkdirAll(path+partial, 0o700); err != nil {
		return err
	}
	for _, f := range files {
		if err := f.writeTo(filepath.Join(path+partial, f.name)); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return os.Rename(path+partial, path)
}

func (f file) writeTo(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = f.copyTo(target)
	if failure, ok := errors.AsType[*fs.PathError](err); err != nil && (!ok || failure.Path != path) {
		err = &sourceError{fmt.Errorf("read %s: %w", f.name, err)}
	}
	return errors.Join(err, target.Close())
}

// Trim removes from a cache the least recently used folders beyond a size, unless they are in use.
func Trim(cacheFolder string, limit int64) error {
	store := filepath.Join(cacheFolder, storeName)
	guard, err := lock(store, unix.LOCK_EX)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(trim(store, limit), unix.Close(guard))
}

// trim needs the store's lock, so any partial folder has been abandoned.
func trim(store string, limit int64) error {
	entries, err := os.ReadDir(store)
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && isOwn(info.Name()) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, folder := range folders {
		path := filepath.Join(store, folder.Name())
		if limit -= sizeOf(path); limit >= 0 && !strings.HasSuffix(path, partial) {
			continue
		}
		if fd, inUse := lock(path, unix.LOCK_EX|unix.LOCK_NB); inUse == nil {
			err = errors.Join(err, os.RemoveAll(path), unix.Close(fd))
		}
	}
	return err
}

// isOwn reports whether place made a name. The user may have chosen a cache folder that holds other things.
func isOwn(name string) bool {
	digest, err := hex.DecodeString(strings.TrimSuffix(name, partial))
	return err == nil && len(digest) == nameBytes
}

// Size returns the bytes that are unpacked in a cache.
func Size(cacheFolder string) int64 { return sizeOf(filepath.Join(cacheFolder, storeName)) }

func sizeOf(folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // what cannot be seen is not counted
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
