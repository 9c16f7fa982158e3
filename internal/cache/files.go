package cache

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cortadovm/cortado/internal/layer"
)

const (
	extension        = ".layer"
	partialExtension = ".partial"
	// abandonedAfter is the age from which a partial file's writer must have been killed.
	abandonedAfter = 10 * time.Minute
)

func layerName(title, identity uint64) string {
	return fmt.Sprintf("%016x-%016x%s", title, identity, extension)
}

// isOwn reports whether a name is that of a layer, or of one being written. The user may have
// chosen a folder that holds other files too.
func isOwn(name string) bool {
	pattern := strings.ReplaceAll(layerName(0, 0), "0", "[0-9a-f]")
	whole, _ := filepath.Match(pattern, name) // the pattern is well formed
	partial, _ := filepath.Match(pattern+".*"+partialExtension, name)
	return whole || partial
}

func isPartial(name string) bool { return strings.HasSuffix(name, partialExtension) }

var errTooLarge = errors.New("the layer is larger than the cache may be")

// boundedWriter refuses what would take it past a size.
type boundedWriter struct {
	io.Writer
	room int64
}

func (w *boundedWriter) Write(bytes []byte) (int, error) {
	if w.room -= int64(len(bytes)); w.room < 0 {
		return 0, errTooLarge
	}
	return w.Writer.Write(bytes)
}

// write replaces a file at once. It does not wait for the disk: after a crash, checksums
// find what was lost.
func write(path string, contents *layer.Contents, limit int64) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+partialExtension)
	if err != nil {
		return err
	}
	_, err = contents.WriteTo(&boundedWriter{file, limit})
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// Trim removes abandoned files, and the least recently used beyond a size.
func Trim(folder string, limit int64) error {
	files, err := List(folder)
	room := limit
	for _, file := range files {
		hopeless := file.Size > limit || isPartial(file.Name) && time.Since(file.LastUse) > abandonedAfter
		if !hopeless {
			room -= file.Size
		}
		if hopeless || room < 0 {
			err = errors.Join(err, Remove(folder, file.Name))
		}
	}
	return err
}

// Remove deletes one of the cache's files, unless another process has.
func Remove(folder, name string) error {
	if err := os.Remove(filepath.Join(folder, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
