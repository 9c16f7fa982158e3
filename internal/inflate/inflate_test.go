package inflate

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"hash/adler32"
	"io"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/cortadovm/cortado/internal/jdk/jdktest"
)

// sample mixes noise, skewed bytes that get long codes, runs and matches at every distance.
func sample(random *rand.Rand, size int) []byte {
	data := make([]byte, 0, size)
	for len(data) < size {
		length := 1 + random.IntN(1<<random.IntN(10))
		switch mode := random.IntN(8); {
		case mode < 4 && len(data) > 0:
			distance := 1 + random.IntN(min(len(data), 1<<random.IntN(16)))
			for range length {
				data = append(data, data[len(data)-distance])
			}
		default:
			for range length {
				data = append(data, byte(random.ExpFloat64()*float64(mode*mode+1)/4))
			}
		}
	}
	return data[:size]
}

func compress(t testing.TB, data, dictionary []byte, level int, raw bool) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	if raw {
		w, err = flate.NewWriterDict(&out, level, dictionary)
	} else {
		w, err = zlib.NewWriterLevelDict(&out, level, dictionary)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// inflateInPieces stops at the end of the stream or of the input, or after limit bytes.
func inflateInPieces(t testing.TB, d *Decoder, random *rand.Rand, stream, dictionary []byte, limit int) (output []byte, used int, status Status, err error) {
	inputScale, outputScale := 2<<random.IntN(17), 2<<random.IntN(17)
	const untouched = 0xa5
	buffer := bytes.Repeat([]byte{untouched}, outputScale)
	for status != Finished && err == nil && len(output) < limit {
		input, room := stream[used:min(used+random.IntN(inputScale), len(stream))], random.IntN(outputScale)
		var written, read int
		written, read, status, err = d.Inflate(buffer[:room], input)
		output, used = append(output, buffer[:written]...), used+read
		if buffer[written] != untouched {
			t.Fatal("a byte beyond the output changed")
		}
		copy(buffer, bytes.Repeat([]byte{untouched}, written))
		switch {
		case status == NeedsDictionary:
			if !d.SetDictionary(dictionary) {
				return output, used, status, nil
			}
		case status == Unfinished && err == nil && written < room:
			if read < len(input) {
				t.Fatalf("it stopped with %d bytes of input and %d of room", len(input)-read, room-written)
			}
			if used == len(stream) {
				return output, used, status, nil
			}
		}
	}
	return output, used, status, err
}

func TestAnySplitGivesTheSameBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	d := new(Decoder)
	for round := range 300 {
		data := sample(random, random.IntN(1<<random.IntN(19)))
		var dictionary []byte
		if round%5 == 0 {
			dictionary = append(sample(random, random.IntN(50_000)), data[:len(data)/8]...)
		}
		raw, level := round%2 == 0, []int{flate.HuffmanOnly, 0, 1, 6, 9}[random.IntN(5)]
		stream := compress(t, data, dictionary, level, raw)
		if d.Reset(raw); raw && dictionary != nil {
			d.SetDictionary(dictionary)
		}
		got, used, status, err := inflateInPieces(t, d, random, append(stream, "what follows the stream"...), dictionary, 1<<30)
		if status != Finished || err != nil || used != len(stream) || !bytes.Equal(got, data) {
			t.Fatalf("round %d: status %d, %v; used %d of %d; made %d of %d", round, status, err, used, len(stream), len(got), len(data))
		}
	}
}

func TestErrors(t *testing.T) {
	for stream, want := range map[string]Error{
		"\x78\x9d":                         "incorrect header check",
		"\x79\x18":                         "unknown compression method",
		"\x88\x1c":                         "invalid window size",
		"\x78\x9c\x07":                     "invalid block type",
		"\x78\x9c\x01\x01\x00\x00\x00":     "invalid stored block lengths",
		"\x78\x9c\x03\x02":                 "invalid distance too far back",
		"\x78\x9c\xfd\x00\x00":             "too many length or distance symbols",
		"\x78\x9c\x03\x00\x00\x00\x00\x02": "incorrect data check",
	} {
		d := new(Decoder)
		d.Reset(false)
		if _, _, _, err := d.Inflate(make([]byte, 10), []byte(stream)); err != want {
			t.Errorf("%q: got %v, want %v", stream, err, want)
		}
	}
}

func agreesWithFlate(t *testing.T, d *Decoder, stream []byte, seed uint64) {
	const limit = 1 << 18
	want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(stream)), limit))
	d.Reset(true)
	got, _, status, err := inflateInPieces(t, d, rand.New(rand.NewPCG(seed, 0)), stream, nil, limit)
	if shared := min(len(got), len(want)); !bytes.Equal(got[:shared], want[:shared]) {
		t.Fatal("the outputs differ")
	}
	if len(want) < limit && (wantErr == nil) != (status == Finished) {
		t.Fatalf("status %d, %v; flate says %v", status, err, wantErr)
	}
}

func TestDamagedStreams(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	d := new(Decoder)
	for range 20 {
		whole := compress(t, sample(random, 4000), nil, 6, true)
		for range 100 {
			stream := bytes.Clone(whole)
			stream[random.IntN(min(len(stream), 1<<random.IntN(12)))] ^= 1 << random.IntN(8)
			agreesWithFlate(t, d, stream, random.Uint64())
		}
	}
}

func FuzzInflate(f *testing.F) {
	f.Add(compress(f, sample(rand.New(rand.NewPCG(7, 8)), 2000), nil, 6, true), uint64(0))
	f.Fuzz(func(t *testing.T, stream []byte, seed uint64) { agreesWithFlate(t, new(Decoder), stream, seed) })
}

func TestAdler32(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, data := range [][]byte{nil, sample(random, 7), sample(random, 9999), bytes.Repeat([]byte{255}, 3<<20)} {
		cut := len(data) / 3
		if got, want := Adler32(Adler32(1, data[:cut]), data[cut:]), adler32.Checksum(data); got != want {
			t.Errorf("%d bytes: got %#x, want %#x", len(data), got, want)
		}
	}
}

// BenchmarkJar inflates the classes of a jar that every JDK has, beside Go's own reader.
func BenchmarkJar(b *testing.B) {
	jar, err := zip.OpenReader(filepath.Join(jdktest.Find(b).Home, "lib", "jrt-fs.jar"))
	if err != nil {
		b.Fatal(err)
	}
	defer jar.Close() //nolint:errcheck // it is only read
	var streams [][]byte
	var total int64
	for _, file := range jar.File {
		if raw, err := file.OpenRaw(); err == nil && file.Method == zip.Deflate {
			stream, _ := io.ReadAll(raw)
			streams, total = append(streams, stream), total+int64(file.UncompressedSize64)
		}
	}
	output := make([]byte, 1<<20)
	b.Run("inflate", func(b *testing.B) {
		b.SetBytes(total)
		for d := new(Decoder); b.Loop(); {
			for _, stream := range streams {
				d.Reset(true)
				_, _, _, _ = d.Inflate(output, stream)
			}
		}
	})
	b.Run("flate", func(b *testing.B) {
		b.SetBytes(total)
		for r := flate.NewReader(nil); b.Loop(); {
			for _, stream := range streams {
				_ = r.(flate.Resetter).Reset(bytes.NewReader(stream), nil)
				_, _ = io.ReadFull(r, output)
			}
		}
	})
}

func BenchmarkAdler32(b *testing.B) {
	data := make([]byte, 64<<10)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		Adler32(1, data)
	}
}
