// Package inflate decompresses DEFLATE (RFC 1951) and zlib (RFC 1950) streams that are
// pushed to it in pieces.
//
// java.util.zip.Inflater needs three things that Go's flate readers lack: stopping and
// resuming at any byte, an exact count of the input used, and a reset that costs nothing.
// Errors carry zlib's texts, which Java programs see.
package inflate

import "encoding/binary"

// Error says what is wrong with a stream.
type Error string

func (e Error) Error() string { return string(e) }

// Status says why [Decoder.Inflate] returned.
type Status uint8

// The statuses.
const (
	Unfinished      Status = iota // it needs more input or more room
	NeedsDictionary               // see [Decoder.SetDictionary]
	Finished
)

type phase uint8

const (
	streamHeader phase = iota
	dictionaryID
	awaitingDictionary
	blockHeader
	storedHeader
	storedData
	codeCounts
	lengthCodeLengths
	codeLengths
	symbols
	trailer
	finished
	failed
)

const (
	historySize  = 32 << 10
	longestMatch = 258
	// Output is decoded into the window and copied from there. Positions in it fit in 16
	// bits, which spares bounds checks, and its slack lets matches be copied in whole words.
	windowSize  = 1 << 16
	windowSlack = 32
	windowLimit = windowSize - longestMatch - 8 // no step of decoding starts beyond it
)

// Decoder is the state of one stream. The zero value is ready for a zlib stream after [Decoder.Reset].
type Decoder struct {
	// Input that has been taken but not used. Between calls there is less than a byte of
	// it, unless the next step needs it all; so none of it lies beyond the stream's end.
	bits  uint64
	count uint
	input []byte
	taken int

	phase     phase
	raw       bool
	lastBlock bool
	failure   Error
	checksum  uint32
	stored    int // bytes left in a stored block

	delivered, decoded int // positions in the window
	header             dynamicHeader
	hasFixedCodes      bool
	literals           literalTable
	distances          distanceTable
	window             [windowSize + windowSlack]byte
}

// Reset starts a new stream, which is raw DEFLATE or has zlib's header and checksum.
func (d *Decoder) Reset(raw bool) {
	d.bits, d.count, d.delivered, d.decoded = 0, 0, 0, 0
	d.raw, d.phase, d.checksum = raw, streamHeader, 1
	if raw {
		d.phase, d.checksum = blockHeader, 0
	}
}

// IsRaw returns what [Decoder.Reset] was given.
func (d *Decoder) IsRaw() bool { return d.raw }

// Checksum returns the Adler-32 of a zlib stream's output so far, or of the dictionary that
// it is waiting for.
func (d *Decoder) Checksum() uint32 { return d.checksum }

// SetDictionary adds text that later matches may refer to. It returns false if a zlib stream
// is not waiting for this very one.
func (d *Decoder) SetDictionary(dictionary []byte) bool {
	if !d.raw {
		if d.phase != awaitingDictionary || Adler32(1, dictionary) != d.checksum {
			return false
		}
		d.phase, d.checksum = blockHeader, 1
	}
	// It comes after what has been delivered, and before the rest of a match that has not.
	pending := append([]byte(nil), d.window[d.delivered:d.decoded]...)
	dictionary = dictionary[max(len(dictionary)-historySize, 0):]
	kept := copy(d.window[:], d.window[max(d.delivered+len(dictionary)-historySize, 0):d.delivered])
	d.delivered = kept + copy(d.window[kept:], dictionary)
	d.decoded = d.delivered + copy(d.window[d.delivered:], pending)
	return true
}

// Inflate decodes as much of input as fits in output. It touches no byte of output beyond
// those that it reports as written. After an error, it only repeats that error.
func (d *Decoder) Inflate(output, input []byte) (written, read int, status Status, err error) {
	d.input, d.taken = input, 0
	starved := false
	for progress := true; ; {
		n := copy(output[written:], d.window[d.delivered:d.decoded])
		if !d.raw && n > 0 {
			d.checksum = Adler32(d.checksum, output[written:written+n])
		}
		written, d.delivered = written+n, d.delivered+n
		if d.delivered < d.decoded || !progress {
			break
		}
		if d.decoded >= windowLimit {
			d.decoded = copy(d.window[:], d.window[d.decoded-historySize:d.decoded])
			d.delivered = d.decoded
		}
		outcome := d.step(min(d.decoded+len(output)-written, windowLimit))
		progress, starved = outcome == advanced, outcome == needsInput
	}
	if !starved {
		d.returnWholeBytes()
	}
	d.input = nil

	switch {
	case d.delivered < d.decoded:
	case d.phase == failed:
		err = d.failure
	case d.phase == finished:
		status = Finished
	case d.phase == awaitingDictionary:
		status = NeedsDictionary
	}
	return written, d.taken, status, err
}

// outcome is the result of a step.
type outcome uint8

const (
	advanced outcome = iota
	needsInput
	stopped
)

// step goes on with the current phase. It starts no symbol at or after limit in the window.
func (d *Decoder) step(limit int) outcome {
	switch d.phase {
	case streamHeader:
		return d.readStreamHeader()
	case dictionaryID, trailer:
		return d.readChecksum()
	case blockHeader:
		return d.readBlockHeader()
	case storedHeader:
		return d.readStoredHeader()
	case storedData:
		return d.copyStored(limit)
	case codeCounts:
		return d.readCodeCounts()
	case lengthCodeLengths:
		return d.readLengthCode()
	case codeLengths:
		return d.readCodeLengths()
	case symbols:
		return d.decodeSymbols(limit)
	}
	return stopped
}

func (d *Decoder) enter(next phase) outcome {
	d.phase = next
	return advanced
}

func (d *Decoder) fail(reason Error) outcome {
	d.phase, d.failure = failed, reason
	return stopped
}

// refill takes input until at least 56 bits are at hand, or there is no more.
func (d *Decoder) refill() {
	if d.taken+8 <= len(d.input) {
		n := (63 - d.count) >> 3
		d.bits |= binary.LittleEndian.Uint64(d.input[d.taken:]) & (1<<(8*n) - 1) << d.count
		d.count, d.taken = d.count+8*n, d.taken+int(n)
		return
	}
	for ; d.count < 56 && d.taken < len(d.input); d.taken++ {
		d.bits |= uint64(d.input[d.taken]) << d.count
		d.count += 8
	}
}

// has reports whether n bits are at hand, after a refill if that is needed.
func (d *Decoder) has(n uint) bool {
	if d.count < n {
		d.refill()
	}
	return d.count >= n
}

func (d *Decoder) take(n uint) uint32 {
	value := uint32(d.bits & (1<<n - 1))
	d.bits, d.count = d.bits>>n, d.count-n
	return value
}

func (d *Decoder) returnWholeBytes() {
	n := min(int(d.count>>3), d.taken)
	d.taken, d.count = d.taken-n, d.count-8*uint(n)
	d.bits &= 1<<d.count - 1
}
