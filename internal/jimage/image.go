// Package jimage reads lib/modules, the image in which a JDK keeps the classes
// and resources of its modules.
//
// The file is an index followed by the resources' contents:
//
//	header     seven 32-bit words
//	redirects  a signed word per slot: the second step of a perfect hash
//	offsets    a word per slot: where its location record starts
//	locations  records of tagged numbers: parts of the name, position, sizes
//	strings    NUL-terminated modified UTF-8
//	contents
//
// Names are in modified UTF-8, as in class files. An [Image] is safe for
// concurrent use. A damaged image gives errors or missing resources.
package jimage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"
)

// ErrNotFound reports that the image has no such class.
var ErrNotFound = errors.New("not in the module image")

const (
	magic      = 0xCAFEDADA
	version    = 1 << 16 // 1.0
	headerSize = 7 * 4
)

// Image is an open module image.
type Image struct {
	file      []byte
	redirects []byte
	offsets   []byte
	locations []byte
	strings   []byte
	contents  []byte
	slots     uint32
}

// Open maps the image at path into memory. It keeps no descriptor.
func Open(path string) (*Image, error) {
	file, err := mapFile(path)
	if err != nil {
		return nil, &os.PathError{Op: "open module image", Path: path, Err: err}
	}
	image, err := parse(file)
	if err != nil {
		return nil, errors.Join(&os.PathError{Op: "open module image", Path: path, Err: err}, syscall.Munmap(file))
	}
	return image, nil
}

// mapFile avoids os.Open, which would start Go's network poller.
func mapFile(path string) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(fd) }()
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Size < headerSize {
		return nil, errTruncated
	}
	return syscall.Mmap(fd, 0, int(stat.Size), syscall.PROT_READ, syscall.MAP_SHARED)
}

var errTruncated = errors.New("the file is truncated")

func parse(file []byte) (*Image, error) {
	if len(file) < headerSize {
		return nil, errTruncated
	}
	if got := word(file, 0); got != magic {
		return nil, fmt.Errorf("not a little-endian jimage file (magic %#08x)", got)
	}
	if got := word(file, 1); got != version {
		return nil, fmt.Errorf("unsupported jimage version %d.%d", got>>16, got&0xFFFF)
	}
	image := &Image{file: file, slots: word(file, 4)}
	tableSize := 4 * int(image.slots)
	rest := file[headerSize:]
	for _, section := range []struct {
		into *[]byte
		size int
	}{
		{&image.redirects, tableSize},
		{&image.offsets, tableSize},
		{&image.locations, int(word(file, 5))},
		{&image.strings, int(word(file, 6))},
	} {
		if section.size > len(rest) {
			return nil, errTruncated
		}
		*section.into, rest = rest[:section.size], rest[section.size:]
	}
	image.contents = rest
	return image, nil
}

// Close unmaps the image. Slices that it handed out must no longer be used.
func (im *Image) Close() error {
	file := im.file
	if file == nil {
		return nil
	}
	*im = Image{}
	return syscall.Munmap(file)
}

// Bytes returns the whole file, as a read-only mapping.
func (im *Image) Bytes() []byte { return im.file }

// word returns the index'th 32-bit word of table.
func word(table []byte, index uint32) uint32 {
	return binary.LittleEndian.Uint32(table[4*int(index):])
}

// text returns the string at offset, which is empty if there is none.
func (im *Image) text(offset uint64) []byte {
	if offset >= uint64(len(im.strings)) {
		return nil
	}
	text, _, _ := bytes.Cut(im.strings[offset:], []byte{0})
	return text
}
