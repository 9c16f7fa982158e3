package layer_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/region"
)

var mapped = []layer.Section{layer.Meta, layer.Code, layer.Heap}

func generate(seed uint64) (*layer.Contents, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 0))
	noise := func(size int) []byte {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		return data
	}
	c := &layer.Contents{Title: string(noise(random.IntN(3) * random.IntN(5000)))}
	c.Identity, c.Generation = layer.Identity{Build: random.Uint64(), Library: random.Uint64(), CPU: seed}, random.Uint32()
	for _, s := range mapped {
		c.Sections[s] = noise([]int{0, region.PageSize, 16 << 10, random.IntN(100_000)}[random.IntN(4)])
	}
	owners := 1 + random.Uint32N(1<<random.IntN(32))
	for range random.IntN(3) * random.IntN(1000) {
		c.Records = append(c.Records, layer.Record{Kind: layer.Kind(1 + random.IntN(3)), Owner: random.Uint32N(owners), Data: noise(random.IntN(40))})
	}
	return c, random
}

func encode(t testing.TB, c *layer.Contents) []byte {
	var file bytes.Buffer
	if n, err := c.WriteTo(&file); err != nil || n != int64(file.Len()) {
		t.Fatalf("wrote %d bytes of %d: %v", n, file.Len(), err)
	}
	return file.Bytes()
}

// inspect opens a file, and shows it to use unless it is refused as damaged.
func inspect(t *testing.T, file []byte, use func(*layer.Layer)) (opened bool) {
	fd, err := unix.MemfdCreate("layer", unix.MFD_CLOEXEC)
	if err == nil {
		_, err = unix.Write(fd, file)
	}
	if err != nil {
		t.Fatal(err)
	}
	l, err := layer.Open(fd, int64(len(file)))
	if errors.Is(err, layer.ErrDamaged) {
		return false
	}
	if err == nil {
		use(l)
		err = l.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return true
}

type subject struct {
	kind  layer.Kind
	owner uint32
}

func bySubject(records []layer.Record) map[subject][][]byte {
	all := map[subject][][]byte{}
	for _, r := range records {
		all[subject{r.Kind, r.Owner}] = append(all[subject{r.Kind, r.Owner}], r.Data)
	}
	return all
}

func wantRecords(t *testing.T, l *layer.Layer, records []layer.Record) {
	t.Helper()
	for s, want := range bySubject(records) {
		if got := slices.Collect(l.Find(s.kind, s.owner)); !slices.EqualFunc(got, want, bytes.Equal) || l.First(4, s.owner) != nil {
			t.Fatalf("%v has %x, want %x", s, got, want)
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c, _ := generate(seed)
			again := *c
			opened := inspect(t, encode(t, c), func(l *layer.Layer) {
				if l.Summary != c.Summary || l.Title != c.Title || !l.WhollyIntact() {
					t.Errorf("read %+v, wrote %+v", l.Summary, c.Summary)
				}
				for _, s := range mapped {
					if !bytes.Equal(l.Bytes(s), c.Sections[s]) {
						t.Errorf("section %d differs", s)
					}
				}
				wantRecords(t, l, c.Records)
				// The next layer is made from this one's records.
				again.Records = l.Records()
				inspect(t, encode(t, &again), func(next *layer.Layer) { wantRecords(t, next, c.Records) })
			})
			if !opened {
				t.Error("the file was refused")
			}
		})
	}
}

// wantOnlyTruth fails if a layer vouches for anything that was not written.
func wantOnlyTruth(t *testing.T, l *layer.Layer, c *layer.Contents) {
	if l.Summary != c.Summary || l.Title != c.Title {
		t.Fatal("a changed header was accepted")
	}
	for s, want := range bySubject(c.Records) {
		got := slices.Collect(l.Find(s.kind, s.owner))
		if len(got) > len(want) || !slices.EqualFunc(got, want[:len(got)], bytes.Equal) || len(got) < len(want) && !l.Damaged() {
			t.Fatalf("%v has %x, want %x", s, got, want)
		}
	}
	for _, s := range mapped {
		for at := uint64(0); at < l.Size(s); at += 1000 {
			size := min(1500, l.Size(s)-at)
			if l.Intact(s, s.Start()+at, size) && !bytes.Equal(l.Bytes(s)[at:][:size], c.Sections[s][at:][:size]) {
				t.Fatalf("changed bytes at %d of section %d passed", at, s)
			}
		}
	}
}

func TestAFlippedBitIsNeverHandedOut(t *testing.T) {
	refused, found := 0, 0
	for seed := range uint64(20) {
		c, random := generate(seed)
		file := encode(t, c)
		for trial := range 40 {
			at, bit := random.IntN([]int{len(file), 200}[trial%4/3]), byte(1)<<random.IntN(8)
			file[at] ^= bit
			if !inspect(t, file, func(l *layer.Layer) {
				if wantOnlyTruth(t, l, c); l.Damaged() {
					found++
				}
			}) {
				refused++
			}
			file[at] ^= bit
		}
	}
	if refused < 100 || found < 100 {
		t.Errorf("only %d flips were found in headers and %d in sections", refused, found)
	}
}

func TestAFileOfAnotherSizeIsRefused(t *testing.T) {
	c, _ := generate(1)
	file := encode(t, c)
	for _, size := range []int{0, 1, region.PageSize, len(file) - region.PageSize, len(file) - 1, len(file) + 1} {
		if inspect(t, append(file, 0)[:size], func(*layer.Layer) {}) {
			t.Errorf("%d bytes of %d were accepted", size, len(file))
		}
	}
}

func TestARangeOutsideItsSectionIsDamage(t *testing.T) {
	c := &layer.Contents{}
	c.Sections[layer.Meta] = make([]byte, 100)
	for _, r := range [][2]uint64{{layer.Meta.Start() - 1, 1}, {layer.Meta.Start() + 100, 1}, {layer.Meta.Start() + 1, 1<<64 - 1}} {
		inspect(t, encode(t, c), func(l *layer.Layer) {
			if l.Intact(layer.Meta, r[0], r[1]) || !l.Damaged() {
				t.Errorf("%d bytes at %#x passed", r[1], r[0])
			}
		})
	}
}

func FuzzDamage(f *testing.F) {
	f.Add(uint64(3), uint32(20), []byte{0xff, 0xff, 0xff, 0xff})
	f.Add(uint64(4), uint32(20_000), make([]byte, 600))
	f.Fuzz(func(t *testing.T, seed uint64, at uint32, damage []byte) {
		c, _ := generate(seed)
		file := encode(t, c)
		copy(file[int(at)%len(file):], damage)
		inspect(t, file, func(l *layer.Layer) { wantOnlyTruth(t, l, c) })
	})
}
