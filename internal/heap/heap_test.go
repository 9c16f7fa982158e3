package heap

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// fillHeap chains arrays until the heap is full, dropping some, and returns the bytes kept.
func (vm *testVM) fillHeap(length, dropped int) (kept uint64) {
	vm.stack = []Ref{0, 0}
	for i := 0; ; i++ {
		if vm.stack[1] = vm.tryNew(vm.bytes, length); vm.stack[1] == 0 {
			return kept
		}
		if i%(dropped+1) != 0 {
			continue
		}
		link := vm.tryNew(vm.pair, 0)
		if link == 0 {
			return kept
		}
		vm.Store(link, 12, vm.stack[1])
		vm.Store(link, 16, vm.stack[0])
		vm.stack[0] = link
		kept += vm.SizeOf(link) + vm.SizeOf(vm.stack[1])
	}
}

func TestNearlyAllOfMaxIsUsableRepeatedly(t *testing.T) {
	const limit = 32 * mb
	vm := newTestVM(t, Config{Max: limit})
	for _, length := range []int{40, 1000, 100_000, 300_000, 2_000_000, 100} {
		for _, dropped := range []int{0, 3} {
			before := vm.Stats().Full.Count
			if kept := vm.fillHeap(length, dropped); kept > limit || kept+2*uint64(length) < limit*9/10 {
				t.Errorf("arrays of %d filled %d bytes of %d", length, kept, limit)
			}
			if fulls := vm.Stats().Full.Count - before; fulls > 40 {
				t.Errorf("arrays of %d took %d full collections to fail", length, fulls)
			}
		}
	}
	vm.stack = nil
	if vm.tryNew(vm.bytes, limit-kb) == 0 || vm.tryNew(vm.bytes, limit+kb) != 0 {
		t.Error("the largest array is not about the size of the heap")
	}
}

func TestSmallestHeapWorks(t *testing.T) {
	vm := newTestVM(t, Config{Max: SmallestMax, Verify: true})
	if kept := vm.fillHeap(100, 5); kept < SmallestMax*9/10 {
		t.Errorf("kept only %d bytes", kept)
	}
}

func TestShortLivedLargeArraysNeedNoFullCollection(t *testing.T) {
	vm := newTestVM(t, Config{Max: 64 * mb, Verify: true})
	kept := vm.new(vm.refs, LargeSize)
	vm.hold(kept)
	for i := range 200 {
		vm.StoreElement(kept, i%2, vm.new(vm.bytes, mb))
	}
	if stats := vm.Stats(); stats.Full.Count != 0 || stats.Young.Count == 0 || vm.stack[0] != kept || !vm.IsPinned(kept) {
		t.Errorf("%d full and %d young collections; array moved from %#x to %#x", stats.Full.Count, stats.Young.Count, kept, vm.stack[0])
	}
}

func residentBytes(t *testing.T, r *region.Region, s span) (total uint64) {
	pages := make([]byte, s.size()/region.PageSize)
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, r.Base()+uintptr(s.start), uintptr(s.size()), region.AddressOf(&pages[0]))
	if errno != 0 {
		t.Fatal(errno)
	}
	for _, page := range pages {
		total += uint64(page&1) * region.PageSize
	}
	return total
}

func TestMemoryIsGivenBack(t *testing.T) {
	vm := newTestVM(t, Config{Max: 96 * mb, Young: 2 * mb})
	whole := span{abi.HeapStart, vm.end()}
	if resident := residentBytes(t, vm.space, whole); resident != 0 {
		t.Errorf("a new heap has %d resident bytes", resident)
	}
	for _, length := range []int{1000, 300_000} {
		vm.fillHeap(length, 0)
		vm.stack = nil
		vm.Collect(Request{Full: true})
		if resident := residentBytes(t, vm.space, whole); resident > 12*mb {
			t.Errorf("%d MB are resident after arrays of %d died", resident/mb, length)
		}
	}
}

func TestThreadsThatAllocateLittleWasteLittle(t *testing.T) {
	const threads, each = 4, 5000
	vm := newTestVM(t, Config{Max: 64 * mb})
	var group sync.WaitGroup
	for thread := range uint32(threads) {
		group.Go(func() {
			for range each {
				var buffer abi.AllocationBuffer
				if ref := vm.Allocate(&buffer, vm.leaf, 16); ref != 0 {
					*Field[uint32](vm.Heap, ref, idField) += thread + 1
				}
			}
		})
	}
	group.Wait()
	counts := map[uint32]int{}
	vm.Walk(func(ref Ref) { counts[vm.id(ref)]++ })
	for thread := range uint32(threads) {
		if counts[thread+1] != each {
			t.Errorf("thread %d has %d objects before any collection, want %d", thread, counts[thread+1], each)
		}
	}
}

func TestStatsAddUp(t *testing.T) {
	vm := newTestVM(t, Config{Max: 64 * mb})
	vm.hold(vm.new(vm.bytes, 100*kb))
	vm.new(vm.bytes, 200*kb)
	young := vm.Collect(Request{Cause: "test"})
	if s := vm.Stats(); s.Survivor.Used != 100*kb+16 || s.Eden.Used != 0 || s.Eden.Peak.Used < 300*kb || s.Allocated != young.Before {
		t.Errorf("after %v: %+v", young, s)
	}
	full := vm.Collect(Request{Full: true, Cause: "test"})
	if s := vm.Stats(); s.Old.AfterCollection.Used != full.After || s.Used != 100*kb+16 || s.Young.Count != 1 || s.Full.Count != 1 || s.Committed > s.Max {
		t.Errorf("after %v: %+v", full, s)
	}
	if !strings.HasPrefix(full.String(), "GC(1) Pause Full (test) 0M->0M(") {
		t.Error(full)
	}
}

func TestVerifierFindsFaults(t *testing.T) {
	for want, damage := range map[string]func(vm *testVM, old, stale Ref){
		"on a clean card":    func(vm *testVM, old, _ Ref) { *Field[Ref](vm.Heap, old, 12) = vm.numbered(1) },
		"which is no object": func(vm *testVM, old, stale Ref) { vm.Store(old, 12, stale) },
		"strong reference":   func(vm *testVM, old, _ Ref) { vm.hold(old + 1) },
		"bad header":         func(vm *testVM, old, _ Ref) { *vm.Header(old) += 64 * kb },
	} {
		vm := newTestVM(t, Config{Max: 16 * mb, Stress: 100})
		stale := vm.numbered(1)
		vm.hold(stale)
		vm.Collect(Request{Full: true})
		if *vm.Header(stale) != Poison {
			t.Error("freed memory is not poisoned")
		}
		damage(vm, vm.stack[0], stale)
		if err := vm.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSnapshotEditor(t *testing.T) {
	vm := newTestVM(t, Config{Max: 16 * mb})
	root := vm.numbered(1)
	vm.Store(root, 12, vm.numbered(2))
	vm.Store(root, 16, vm.numbered(3))
	refused := errors.New("refused")
	editor := SnapshotEditor{Object: func(original Ref, saved []byte) error {
		if saved[idField] += 10; vm.id(original) == 3 {
			return refused
		}
		return nil
	}}
	if _, _, err := vm.Snapshot(Image{}, []Ref{root}, editor); !errors.Is(err, refused) {
		t.Errorf("got %v", err)
	}
	editor.Field = func(_ Ref, offset uint64, value Ref) (Ref, error) {
		if offset == 16 {
			return 0, nil
		}
		return value, nil
	}
	image, _, err := vm.Snapshot(Image{}, []Ref{root}, editor)
	if err != nil || image.ObjectBytes != 48 || image.Bytes[idField] != 11 || image.Bytes[24+idField] != 12 || vm.id(root) != 1 {
		t.Errorf("got %v, %v", image, err)
	}
	if err := vm.Adopt(image.ObjectBytes); err == nil {
		t.Error("a heap with no snapshot area adopted an image")
	}
}

func TestConfigLimits(t *testing.T) {
	for _, cfg := range []Config{{Max: 1 << 50, Young: 1 << 40, SnapshotSize: LargestSnapshot}, {Max: 12 * gb}, {}} {
		if l := cfg.withDefaults().layout(); SpaceSize(cfg) > abi.SpaceEnd || l.largeArea.size() > abi.SpaceEnd {
			t.Errorf("%+v does not fit", cfg)
		}
	}
	if err := (Config{Max: mb}).check(); err == nil {
		t.Error("a tiny heap was accepted")
	}
}

func TestDefaultMaxFollowsTheMemory(t *testing.T) {
	for memory, want := range map[uint64]uint64{100 * mb: 50 * mb, 400 * mb: 128 * mb, 8 * gb: 2 * gb, 1024 * gb: LargestMax} {
		if got := shareOf(memory, 25); got != want {
			t.Errorf("%d MB of memory give %d MB, want %d", memory/mb, got/mb, want/mb)
		}
	}
}
