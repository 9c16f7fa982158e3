package region

import (
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"
)

func reserve(t *testing.T, size uint64) *Region {
	r, err := Reserve(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

func faultsOnWrite(place *byte) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { faulted = recover() != nil }()
	*place = 1
	return false
}

func TestReleaseAndGuardTouchOnlyTheirPages(t *testing.T) {
	r := reserve(t, 3*PageSize)
	if r.Base()%HugePageSize != 0 {
		t.Errorf("the base %#x is not on a huge page boundary", r.Base())
	}
	bytes := Slice[byte](r, 0, 3*PageSize)
	copy(bytes, slices.Repeat([]byte{7}, len(bytes)))
	r.Release(PageSize, PageSize)
	if got := []byte{bytes[PageSize-1], bytes[PageSize], bytes[2*PageSize-1], bytes[2*PageSize]}; !slices.Equal(got, []byte{7, 0, 0, 7}) {
		t.Errorf("the edges of the released page are %v", got)
	}
	if err := r.Guard(PageSize, PageSize); err != nil {
		t.Fatal(err)
	}
	if !faultsOnWrite(&bytes[PageSize]) || faultsOnWrite(&bytes[2*PageSize]) {
		t.Error("the wrong page is guarded")
	}
}

func TestSharedCodeIsWritableThroughOneMappingOnly(t *testing.T) {
	writable, space := reserve(t, PageSize), reserve(t, 2*PageSize)
	if err := writable.ShareAsCode(space, PageSize); err != nil {
		t.Fatal(err)
	}
	*At[byte](writable, 5) = 42
	if code := At[byte](space, PageSize+5); *code != 42 || !faultsOnWrite(code) {
		t.Errorf("the other mapping holds %d, or can be written", *code)
	}
}

func TestReservingTooMuchIsAnError(t *testing.T) {
	if _, err := Reserve(1 << 62); err == nil {
		t.Error("no error")
	}
}

func TestContains(t *testing.T) {
	all := make([]byte, 10)
	whole := all[2:8]
	for start := range all {
		for end := start + 1; end <= len(all); end++ {
			if got := Contains(whole, all[start:end]); got != (start >= 2 && end <= 8) {
				t.Errorf("%d to %d: %t", start, end, got)
			}
		}
	}
}

func TestAllocatorAgreesWithAMapOfItsBytes(t *testing.T) {
	const start, limit = 10, 1000
	random, a := rand.New(rand.NewPCG(1, 2)), NewAllocator(start, limit)
	taken, live, used := make([]bool, limit), []Extent(nil), uint32(0)
	mark := func(e Extent, value bool) { copy(taken[e.Start:], slices.Repeat([]bool{value}, int(e.Size))) }
	for range 20_000 {
		size := 1 + random.Uint32N(40)
		at, ok := a.Allocate(size)
		if ok {
			if at < start || slices.Contains(taken[at:at+size], true) {
				t.Fatalf("%d bytes at %d are not free", size, at)
			}
			live, used = append(live, Extent{at, size}), used+size
			mark(Extent{at, size}, true)
			continue
		}
		for hole := uint32(start); hole+size <= a.Top(); hole++ {
			if !slices.Contains(taken[hole:hole+size], true) {
				t.Fatalf("%d bytes were refused, but fit at %d", size, hole)
			}
		}
		random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
		kept := random.IntN(len(live))
		for _, e := range live[kept:] {
			mark(e, false)
			used -= e.Size
		}
		a.Free(live[kept:]...)
		if live = live[:kept]; a.Top()-start-a.FreeBytes() != used {
			t.Fatalf("%d bytes are in use, but the top is %d and %d are free", used, a.Top(), a.FreeBytes())
		}
	}
}
