package code

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

func newRegion(t *testing.T, top abi.Offset) *Region {
	space, err := region.Reserve(abi.HeapStart)
	if err != nil {
		t.Fatal(err)
	}
	r, err := NewRegion(space, top)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(r.Close(), space.Close()); err != nil {
			t.Error(err)
		}
	})
	return r
}

func install(t *testing.T, r *Region, d Draft) *Blob {
	b, err := r.Install(&d)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLiveBlobsKeepTheirContentsAndAreFound(t *testing.T) {
	r, random := newRegion(t, 0), rand.New(rand.NewPCG(1, 2))
	contents := func(b *Blob) []byte { return bytes.Repeat([]byte{byte(b.Method)}, int(b.CodeSize)) }
	var live []*Blob
	for n := range abi.Offset(3000) {
		code := bytes.Repeat([]byte{byte(n)}, 1+random.IntN(1<<random.IntN(14)))
		live = append(live, install(t, r, Draft{Method: n, Code: code, Tables: [TableCount][]byte{2: TableBytes([]abi.Offset{n, n})}}))
		if random.IntN(3) == 0 {
			i := random.IntN(len(live))
			entry := live[i].Entry()
			if r.Free(live[i]); r.Find(entry) != nil {
				t.Fatal("a freed blob is found")
			}
			live = slices.Delete(live, i, i+1)
		}
	}
	used := uint64(StubsSize)
	for _, b := range live {
		if used += uint64(b.Size); !bytes.Equal(b.Code(), contents(b)) || !slices.Equal(Table[abi.Offset](b, 2), []abi.Offset{b.Method, b.Method}) {
			t.Fatalf("blob %d has changed", b.Method)
		}
		if r.Find(b.Entry()) != b || r.Find(b.Entry()+uintptr(b.CodeSize)-1) != b {
			t.Fatalf("blob %d is not found", b.Method)
		}
	}
	if r.Used() != used || r.Find(r.Address(r.Top())) != nil || r.Find(r.Address(abi.CodeStart)) != nil {
		t.Errorf("%d bytes are used, want %d; or there is a blob outside them", r.Used(), used)
	}
}

func TestAFullRegionRefusesUntilABlobIsFreed(t *testing.T) {
	r, draft := newRegion(t, StartsStart-2500&^(Alignment-1)), Draft{Code: make([]byte, 1000)}
	kept, freed := install(t, r, draft), install(t, r, draft)
	r.Keep(kept)
	r.Free(kept)
	if _, err := r.Install(&draft); !errors.Is(err, ErrFull) {
		t.Fatalf("got %v", err)
	}
	if r.Free(freed); install(t, r, draft) != freed {
		t.Error("the freed place was not used")
	}
}

func TestAStreamGivesBackWhatWasWritten(t *testing.T) {
	var w Writer
	w.Reset()
	outerAt, outer := w.Position(), Scope{Method: 1 << 29, BCI: 65535, Locals: 300}
	w.Scope(outer)
	innerAt, inner := w.Position(), Scope{Outer: outerAt, Method: 128, BCI: 127, Stack: 2, Locks: 1}
	w.Scope(inner)
	locations := []Location{{}, {Constant, Word64, 1<<64 - 1}, {InSlot, Reference, 128}}
	for _, l := range locations {
		w.Location(l)
	}
	draft := Draft{Kind: Optimised}
	draft.Tables[StreamTable] = w.Bytes
	var scopes []Scope
	for scope, r := range install(t, newRegion(t, 0), draft).Scopes(&Point{Scope: innerAt}) {
		if scopes = append(scopes, scope); scope == inner {
			if got := []Location{r.Location(), r.Location(), r.Location()}; !slices.Equal(got, locations) {
				t.Errorf("got %v, want %v", got, locations)
			}
		}
	}
	if !slices.Equal(scopes, []Scope{inner, outer}) {
		t.Errorf("got %v", scopes)
	}
}
