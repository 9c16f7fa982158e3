// Package cache keeps layers on disk, so that a run starts with what earlier ones did.
//
// A folder has a boot layer for each build of Cortado, JDK and processor, and a layer for
// each application, which starts as a copy of the boot layer. Names only decide which
// layer is tried: the VM validates everything that it takes from one. No failure here
// fails a run.
package cache

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
)

// DefaultLimit bounds the bytes in a cache folder.
const DefaultLimit = 1 << 30

const extension = ".layer"

// Folder returns the cache folder that an environment asks for, or "" for none.
func Folder(getenv func(string) string) string {
	switch chosen, base := getenv("CORTADO_CACHE"), getenv("XDG_CACHE_HOME"); {
	case chosen == "off":
		return ""
	case chosen != "":
		return chosen
	case filepath.IsAbs(base):
		return filepath.Join(base, "cortado")
	case getenv("HOME") != "":
		return filepath.Join(getenv("HOME"), ".cache", "cortado")
	}
	return ""
}

// Entry is one application's place in a cache folder. It implements vm.Cache.
type Entry struct {
	Folder  string
	JDKHome string
	// Application describes what runs: its class path or module, and the options that
	// change what the VM makes of classes.
	Application string
	Limit       int64 // on the folder's size; zero means DefaultLimit

	summary layer.Summary
	opened  string // the file in use
	barred  bool   // saving would be useless or unsafe
}

func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write(append([]byte(part), 0)) // a hash never fails
	}
	return h.Sum64()
}

const bootTitle = "the class library"

func (e *Entry) path(title string) string {
	id := e.summary.Identity
	return filepath.Join(e.Folder, fmt.Sprintf("%016x-%016x%s", digest(title), id.Build^id.Library*3^id.CPU*5, extension))
}

// Open returns the application's layer, or else the boot layer, or nil.
func (e *Entry) Open(cpu uint64) *layer.Layer {
	var err error
	if e.summary, err = Identify(e.JDKHome, cpu); err != nil {
		e.barred = true
		return nil
	}
	if err := CheckFolder(e.Folder); err != nil {
		e.barred = !errors.Is(err, fs.ErrNotExist)
		return nil
	}
	for _, title := range []string{e.Application, bootTitle} {
		l, err := OpenFile(e.path(title))
		if err != nil {
			continue
		}
		if e.barred = !l.CanExecute(); !e.barred && l.Identity == e.summary.Identity {
			e.opened, l.Recheck, l.IsBoot = e.path(title), l.LibraryStamp != e.summary.LibraryStamp, title == bootTitle
			e.summary.LibraryStamp = l.LibraryStamp
			return l
		}
		_ = l.Close() // it was only read
	}
	return nil
}

// ErrNotPrivate reports a folder or a file that another user could have written.
var ErrNotPrivate = errors.New("another user could have written it")

// checkPrivate trusts this user and root, who could change the program anyway.
func checkPrivate(status *unix.Stat_t) error {
	if status.Uid != 0 && int(status.Uid) != os.Geteuid() || status.Mode&(unix.S_IWGRP|unix.S_IWOTH) != 0 {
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
	return checkPrivate(&status)
}

// useResolution is how stale a file's time of last use may be. Setting it is a write.
const useResolution = 10 * time.Minute

// OpenFile opens a layer that only this user or root can have written, and notes the use.
func OpenFile(path string) (*layer.Layer, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	var status unix.Stat_t
	if err = unix.Fstat(fd, &status); err == nil {
		err = checkPrivate(&status)
	}
	if err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	if time.Since(time.Unix(status.Mtim.Unix())) > useResolution {
		_ = unix.Futimes(fd, nil) // fails in a read-only cache, which nothing evicts from
	}
	return layer.Open(fd, status.Size)
}

// Discard removes the layer in use, which is damaged or mostly stale.
func (e *Entry) Discard() { _ = os.Remove(e.opened) }

// CanSave reports whether Save is likely to work, so that a run need not prepare for it in vain.
func (e *Entry) CanSave() bool {
	if e.barred {
		return false
	}
	err := unix.Access(e.Folder, unix.W_OK)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// Save replaces the boot layer or the application's.
func (e *Entry) Save(contents *layer.Contents, boot bool) {
	if contents.Title = e.Application; boot {
		contents.Title = bootTitle
	}
	contents.Identity, contents.LibraryStamp = e.summary.Identity, e.summary.LibraryStamp
	if os.MkdirAll(e.Folder, 0o700) == nil && CheckFolder(e.Folder) == nil && write(e.path(contents.Title), contents) == nil {
		limit := e.Limit
		if limit == 0 {
			limit = DefaultLimit
		}
		_ = Trim(e.Folder, limit) // the next save tries again
	}
}
