package zip

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/cortadovm/cortado/internal/inflate"
)

// The flush modes, as zlib numbers them.
const (
	noFlush   = 0
	syncFlush = 2
	fullFlush = 3
	finish    = 4
)

// writerPool keeps idle compressors for each level, since one takes about a megabyte.
type writerPool struct {
	levels [flate.BestCompression - flate.HuffmanOnly + 1]sync.Pool
}

func (p *writerPool) forLevel(level int) *sync.Pool { return &p.levels[level-flate.HuffmanOnly] }

// encoder makes a raw or zlib stream from input that is pushed to it. It compresses into
// memory, which cannot fail.
//
// The stream is a series of segments, each from a fresh compressor and ending on a byte
// boundary: a full flush, a change of level and a dictionary all start a new one.
type encoder struct {
	pool       *writerPool
	raw        bool
	level      int           // as flate numbers them
	segment    *flate.Writer // nil between segments
	dictionary []byte        // for the next segment
	held       []byte        // input for it, while that is short
	output     bytes.Buffer  // made but not yet taken
	checksum   uint32
	started    bool
	flushed    int32 // the strongest flush since the last input
}

func (e *encoder) reset() {
	e.dropSegment()
	e.output.Reset()
	e.held = e.held[:0]
	e.dictionary, e.checksum, e.started, e.flushed = nil, 1, false, noFlush
}

func (e *encoder) dropSegment() {
	if e.segment != nil {
		e.pool.forLevel(e.level).Put(e.segment)
		e.segment = nil
	}
}

func (e *encoder) endSegment() {
	if (e.segment != nil || len(e.held) > 0) && e.flushed == noFlush {
		_ = e.openSegment().Flush()
	}
	e.dropSegment()
}

func (e *encoder) setLevel(level int) {
	if level != e.level {
		e.endSegment()
		e.level = level
	}
}

// setDictionary returns false if a zlib stream has already begun.
func (e *encoder) setDictionary(dictionary []byte) bool {
	if !e.raw {
		if e.started {
			return false
		}
		e.checksum = inflate.Adler32(e.checksum, dictionary)
	}
	e.endSegment()
	e.dictionary = append(e.dictionary, dictionary[max(len(dictionary)-flate.MaxCustomWindowSize, 0):]...)
	return true
}

func (e *encoder) start() {
	if !e.started && !e.raw {
		e.writeHeader()
	}
	e.started = true
}

// fitsShortStream reports whether more input leaves the segment one for appendShortStream.
func (e *encoder) fitsShortStream(more int) bool {
	return e.segment == nil && e.level >= flate.BestSpeed && len(e.held)+more <= shortStream
}

func (e *encoder) openSegment() *flate.Writer {
	e.start()
	if e.segment == nil {
		if e.segment, _ = e.pool.forLevel(e.level).Get().(*flate.Writer); e.segment == nil {
			e.segment, _ = flate.NewWriter(nil, e.level) // the level is valid
		}
		e.segment.ResetDict(&e.output, e.dictionary)
		_, _ = e.segment.Write(e.held)
		e.dictionary, e.held = nil, e.held[:0]
	}
	return e.segment
}

// writeHeader follows RFC 1950 section 2.2.
func (e *encoder) writeHeader() {
	const deflateWithLargestWindow, hasDictionary = 0x7800, 0x20
	header := uint16(deflateWithLargestWindow)
	for _, threshold := range [...]int{2, 6, 7} {
		if e.level >= threshold {
			header += 1 << 6
		}
	}
	if len(e.dictionary) > 0 {
		header |= hasDictionary
	}
	encoded := binary.BigEndian.AppendUint16(e.output.AvailableBuffer(), header+31-header%31)
	if len(e.dictionary) > 0 {
		encoded = binary.BigEndian.AppendUint32(encoded, e.checksum)
	}
	e.output.Write(encoded)
	e.checksum = 1
}

func (e *encoder) write(data []byte) {
	if e.start(); e.fitsShortStream(len(data)) {
		e.held = append(e.held, data...)
	} else {
		_, _ = e.openSegment().Write(data)
	}
	if e.flushed = noFlush; !e.raw {
		e.checksum = inflate.Adler32(e.checksum, data)
	}
}

// flush does nothing if an equal or stronger one has just been done, since callers repeat it
// until they get no more output.
func (e *encoder) flush(mode int32) {
	if mode <= e.flushed {
		return
	}
	e.flushed = mode
	if mode == finish {
		if e.start(); e.fitsShortStream(0) {
			e.output.Write(appendShortStream(e.output.AvailableBuffer(), e.dictionary, e.held))
			e.held = e.held[:0]
		} else {
			_ = e.openSegment().Close()
		}
		if !e.raw {
			e.output.Write(binary.BigEndian.AppendUint32(e.output.AvailableBuffer(), e.checksum))
		}
	} else {
		_ = e.openSegment().Flush()
	}
	if mode != syncFlush {
		e.dropSegment()
	}
}

// isClosed reports whether the whole stream has been made, so that it takes no more input.
func (e *encoder) isClosed() bool { return e.flushed == finish }
