package pack

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/unpack"
)

func runtimeWith(t *testing.T, add func(a archive) error) []byte {
	var data bytes.Buffer
	a := newArchive(&data)
	if err := cmp.Or(a.addBytes(unpack.FormatEntry, []byte("1")), add(a), a.Close()); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func unpackedImage(t *testing.T, runtime []byte) ([]byte, error) {
	folder, err := unpack.Runtime(filepath.Join(t.TempDir(), "cache"), runtime)
	if err != nil {
		return nil, err
	}
	defer unix.Close(folder.Lock) //nolint:errcheck // it was only locked
	return os.ReadFile(filepath.Join(folder.Path, unpack.ImageEntry))
}

func TestAnImageInPiecesIsWholeToEveryReader(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, unpack.PieceSize, 3*unpack.PieceSize + 77} {
		image := make([]byte, size)
		for i := range image {
			image[i] = byte(random.IntN(1 + i>>12%256))
		}
		write := func(w io.Writer) error {
			_, err := w.Write(image)
			return err
		}
		runtime := runtimeWith(t, func(a archive) error { return a.addImage(write) })
		plain, err := zip.NewReader(bytes.NewReader(runtime), int64(len(runtime)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := fs.ReadFile(plain, unpack.ImageEntry); err != nil || !bytes.Equal(got, image) {
			t.Errorf("%d bytes: archive/zip reads %d, %v", size, len(got), err)
		}
		if got, err := unpackedImage(t, runtime); err != nil || !bytes.Equal(got, image) {
			t.Errorf("%d bytes: %d are unpacked, %v", size, len(got), err)
		}

		index, _ := fs.ReadFile(plain, unpack.PiecesEntry)
		replaced := runtimeWith(t, func(a archive) error {
			return cmp.Or(a.add(unpack.ImageEntry, zip.Deflate, write), a.addBytes(unpack.PiecesEntry, index))
		})
		if got, err := unpackedImage(t, replaced); err != nil || !bytes.Equal(got, image) {
			t.Errorf("%d bytes, zipped again: %d are unpacked, %v", size, len(got), err)
		}

		if size >= unpack.PieceSize {
			runtime[len(runtime)/2] ^= 4
			if _, err := unpackedImage(t, runtime); err == nil || !strings.Contains(err.Error(), "read "+unpack.ImageEntry) {
				t.Errorf("%d bytes, damaged: got %v", size, err)
			}
		}
	}
}
