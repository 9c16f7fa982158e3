package jimage

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

// Each jlink plugin that compressed a resource put a header before its output:
// magic, size after and before (64 bits each), plugin name, an unused word and
// a flag.
const (
	layerMagic      = 0xCAFEFAFA
	layerHeaderSize = 29
	maxLayers       = 8
)

// deflateMaxRatio is the most that deflate can expand (RFC 1951: 258 bytes for two bits).
const deflateMaxRatio = 1032

// decompress undoes each layer of compression, outermost first.
func (im *Image) decompress(data []byte, size uint64) ([]byte, error) {
	for layers := 0; len(data) >= layerHeaderSize && word(data, 0) == layerMagic; layers++ {
		if layers == maxLayers {
			return nil, errors.New("too many layers of compression")
		}
		expanded, payload := binary.LittleEndian.Uint64(data[12:]), data[layerHeaderSize:]
		var err error
		switch plugin := im.text(uint64(word(data, 5))); string(plugin) {
		case "zip":
			data, err = inflate(payload, expanded)
		case "compact-cp":
			data, err = im.restoreConstantPool(payload, expanded)
		default:
			err = fmt.Errorf("unknown compression %q", plugin)
		}
		if err != nil {
			return nil, err
		}
	}
	if uint64(len(data)) != size {
		return nil, fmt.Errorf("decompressed to %d bytes, expected %d", len(data), size)
	}
	return data, nil
}

func inflate(payload []byte, size uint64) ([]byte, error) {
	if size > deflateMaxRatio*uint64(len(payload)) {
		return nil, fmt.Errorf("%d deflated bytes cannot hold %d", len(payload), size)
	}
	reader, err := zlib.NewReader(bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(reader, data); err != nil {
		return nil, err
	}
	return data, nil
}
