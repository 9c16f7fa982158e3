package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
)

// ErrUnfinished reports the file of a run that is still writing it, or was killed while it did.
var ErrUnfinished = errors.New("its writing has not finished")

// File is what a survey finds of one of the cache's files.
type File struct {
	Name    string
	Size    int64
	LastUse time.Time
	// Title and Saves are known only if the header can be read.
	Title string
	Saves int
	// Unusable says why a run would pass over the file.
	Unusable error
}

// List returns a folder's files, unexamined, with the most recently used first.
func List(folder string) ([]File, error) { return list(folder, "") }

func list(folder, prefix string) (files []File, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !isOwn(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, File{Name: info.Name(), Size: info.Size(), LastUse: info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return b.LastUse.Compare(a.LastUse) })
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// Survey is [List], with every byte checked for a run of some identity. It changes nothing.
func Survey(folder string, run layer.Identity) ([]File, error) { return survey(folder, "", run) }

func survey(folder, prefix string, run layer.Identity) ([]File, error) {
	files, err := list(folder, prefix)
	for i := range files {
		files[i].Unusable = files[i].examine(folder, run)
	}
	return files, err
}

func (f *File) examine(folder string, run layer.Identity) error {
	if isPartial(f.Name) {
		return ErrUnfinished
	}
	l, _, err := openPrivate(filepath.Join(folder, f.Name))
	if err != nil {
		return err
	}
	defer func() { _ = l.Close() }() // it was only read
	f.Title, f.Saves = l.Title, int(l.Generation)+1
	if err = suits(l, run); err == nil && !l.WhollyIntact() {
		err = layer.ErrDamaged
	}
	return err
}

// Prospect is what a run would find in the cache.
type Prospect struct {
	// Own and Boot are the files with the application's title and with the boot layer's.
	Own, Boot []File
	// Related are the usable ones of the same program.
	Related []File
	// Unwritable says why the run could add nothing.
	Unwritable error
}

// Foresee returns what a run on a processor would find, or why it could not use the folder at all.
func (e *Entry) Foresee(cpu uint64) (p Prospect, err error) {
	if e.summary, err = Identify(e.JDKHome, cpu); err != nil {
		return p, err
	}
	if err := CheckFolder(e.Folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p, err
	}
	titled := func(title string) ([]File, error) {
		prefix, _, _ := strings.Cut(filepath.Base(e.path(title)), "-")
		return survey(e.Folder, prefix, e.summary.Identity)
	}
	if p.Own, err = titled(e.Application); err == nil {
		p.Boot, err = titled(BootTitle)
	}
	if err == nil {
		p.Related, err = survey(e.Folder, e.programPrefix(), e.summary.Identity)
		p.Related = slices.DeleteFunc(p.Related, func(f File) bool { return f.Unusable != nil })
	}
	p.Unwritable = checkWritable(e.Folder)
	return p, err
}

// checkWritable returns why a folder can be neither written nor made, or nil.
func checkWritable(folder string) error {
	for {
		err, parent := unix.Access(folder, unix.W_OK|unix.X_OK), filepath.Dir(folder)
		if !errors.Is(err, fs.ErrNotExist) || parent == folder {
			return err
		}
		folder = parent
	}
}
