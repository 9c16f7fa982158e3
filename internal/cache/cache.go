// Package cache keeps layers on disk, so that a run starts with what earlier ones did.
//
// A folder has a boot layer for each build of Cortado, JDK and processor, and a layer for
// each application, which starts as a copy of the boot layer or of one of the same
// program. Names only decide which layer is tried: the VM validates everything that it
// takes from one. No failure here fails a run.
package cache

import (
	"cmp"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cortadovm/cortado/internal/layer"
)

// DefaultLimit bounds the bytes in a cache folder.
const DefaultLimit = 1 << 30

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

// BootTitle is the title of each boot layer.
const BootTitle = "the class library"

// path starts a layer's name with its program, so that those of one program can be found.
func (e *Entry) path(title string) string {
	id := e.summary.Identity
	return filepath.Join(e.Folder, layerName(digest(programOf(title))<<32|digest(title)>>32, id.Build^id.Library*3^id.CPU*5))
}

// programPrefix returns how the names of the layers of the application's program start.
func (e *Entry) programPrefix() string { return filepath.Base(e.path(e.Application))[:8] }

// candidates yields the layers that a run may start from, the best first. After its own come
// those of the same program: build tools give a class path temporary names.
func (e *Entry) candidates(yield func(path string) bool) {
	own := e.path(e.Application)
	if !yield(own) {
		return
	}
	related, _ := list(e.Folder, e.programPrefix()) // without them there is still the boot layer
	_, identity, _ := strings.Cut(filepath.Base(own), "-")
	for _, file := range related {
		if strings.HasSuffix(file.Name, identity) && !yield(filepath.Join(e.Folder, file.Name)) {
			return
		}
	}
	yield(e.path(BootTitle))
}

// Open returns the first of the candidates that can be used, or nil.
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
	for path := range e.candidates {
		l, lastUse, err := openUsable(path, e.summary.Identity)
		if errors.Is(err, layer.ErrDamaged) {
			_ = os.Remove(path) // fails in a read-only cache
		}
		if e.barred = errors.Is(err, ErrNoExec); err != nil {
			continue
		}
		noteUse(path, lastUse)
		e.opened, l.Recheck, l.IsBoot = path, l.LibraryStamp != e.summary.LibraryStamp, l.Title == BootTitle
		if l.Recheck {
			e.summary.LibraryStamp = mixedStamp
		}
		return l
	}
	return nil
}

// mixedStamp marks a layer that may have classes of several module images, and so is always rechecked.
const mixedStamp = 0

// Discard removes the layer in use, which is damaged or mostly stale.
func (e *Entry) Discard() { _ = os.Remove(e.opened) }

// CanSave reports whether Save is likely to work, so that a run need not prepare for it in vain.
func (e *Entry) CanSave() bool {
	return !e.barred && checkWritable(e.Folder) == nil
}

// Save replaces the boot layer or the application's.
func (e *Entry) Save(contents *layer.Contents, boot bool) {
	if contents.Title = e.Application; boot {
		contents.Title = BootTitle
	}
	contents.Identity, contents.LibraryStamp = e.summary.Identity, e.summary.LibraryStamp
	limit := cmp.Or(e.Limit, DefaultLimit)
	if os.MkdirAll(e.Folder, 0o700) == nil && CheckFolder(e.Folder) == nil {
		// Room is made even if the write fails, as it does on a full disk. The next save tries both again.
		_ = write(e.path(contents.Title), contents, limit)
		_ = Trim(e.Folder, limit)
	}
}
