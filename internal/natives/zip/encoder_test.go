package zip

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"testing"
)

func TestFlushesLevelsAndDictionariesKeepAStreamValid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() []byte {
		data, letters := make([]byte, random.IntN(1<<random.IntN(17))), 1+random.IntN(256)
		for i := range data {
			data[i] = byte(random.IntN(letters))
		}
		return data
	}
	e := &encoder{pool: new(writerPool)}
	for round := range 200 {
		e.reset()
		e.setLevel(flateLevel(random.Int32N(11)-1, random.Int32N(3)))
		var want, dictionary []byte
		if round%2 == 0 {
			dictionary = text()
			e.setDictionary(dictionary)
		}
		for range random.IntN(6) {
			data := append(text(), dictionary[:len(dictionary)/4]...)
			want = append(want, data...)
			e.write(data)
			if mode := random.Int32N(4); mode == 1 {
				e.setLevel(flateLevel(random.Int32N(11)-1, random.Int32N(3)))
			} else {
				e.flush(mode)
			}
		}
		e.flush(finish)
		reader, err := zlib.NewReaderDict(&e.output, dictionary)
		if err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("round %d: got %d of %d bytes, %v", round, len(got), len(want), err)
		}
	}
}

func TestShortStreamsInflateAndNeverGrowMuch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		text, letters := make([]byte, random.IntN(shortStream+1)), 1+random.IntN(1<<random.IntN(9))
		for i := range text {
			text[i] = byte(255 - random.IntN(letters))
		}
		dictionary := append(bytes.Clone(text[:random.IntN(len(text)+1)]), make([]byte, random.IntN(1<<random.IntN(16)))...)
		stream := appendShortStream(nil, dictionary, text)
		got, err := io.ReadAll(flate.NewReaderDict(bytes.NewReader(stream), dictionary))
		if err != nil || !bytes.Equal(got, text) || len(stream) > len(text)+5 {
			t.Fatalf("%x became %x, and then %x, %v", text, stream, got, err)
		}
	}
}

func TestRepeatedFlushAddsNothing(t *testing.T) {
	e := &encoder{pool: new(writerPool), level: 6}
	e.reset()
	e.write([]byte("some text"))
	e.flush(syncFlush)
	first := e.output.Len()
	if e.flush(syncFlush); first == 0 || e.output.Len() != first {
		t.Errorf("%d bytes became %d", first, e.output.Len())
	}
}

func TestCRCOfBytes(t *testing.T) {
	if got, want := uint32(crcOfByte(crcOfByte(0, 'a'), -1)), crc32.ChecksumIEEE([]byte("a\xff")); got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
