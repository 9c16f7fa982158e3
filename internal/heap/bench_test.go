package heap

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/cortadovm/cortado/internal/region"
)

func BenchmarkNew(b *testing.B) {
	cfg := Config{Max: 6 * gb}
	space, err := region.Reserve(SpaceSize(cfg))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		h, err := New(space, cfg, nil)
		if err != nil || h.Close() != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkAllocate(b *testing.B) {
	vm := newTestVM(b, Config{Max: gb})
	for b.Loop() {
		if vm.Allocate(&vm.buffer, vm.pair, 24) == 0 {
			vm.Collect(Request{})
		}
	}
}

const benchObjects = 1 << 20

// benchGraphs build about benchObjects objects in an eden that holds them all.
var benchGraphs = []struct {
	name  string
	build func(vm *testVM) Ref
}{
	{"tree", func(vm *testVM) Ref { return vm.tree(20) }},
	{"list", func(vm *testVM) (head Ref) {
		for range benchObjects / 2 {
			link := vm.new(vm.pair, 0)
			vm.Store(link, 12, vm.new(vm.leaf, 0))
			vm.Store(link, 16, head)
			head = link
		}
		return head
	}},
	{"table", func(vm *testVM) Ref {
		random := rand.New(rand.NewPCG(1, 2))
		table := vm.new(vm.refs, benchObjects/4)
		for range benchObjects / 4 {
			entry, key, bucket := vm.new(vm.pair, 0), vm.new(vm.pair, 0), random.IntN(benchObjects/4)
			vm.Store(key, 12, vm.new(vm.bytes, random.IntN(40)))
			vm.Store(key, 16, vm.new(vm.leaf, 0))
			vm.Store(entry, 12, key)
			vm.Store(entry, 16, Elements[Ref](vm.Heap, table)[bucket])
			vm.StoreElement(table, bucket, entry)
		}
		return table
	}},
}

func (vm *testVM) tree(depth int) Ref {
	root := vm.new(vm.pair, 0)
	if depth > 1 {
		vm.Store(root, 12, vm.tree(depth-1))
		vm.Store(root, 16, vm.tree(depth-1))
	}
	return root
}

// reportPauses reports the shortest pause, which noise disturbs least, for each of so many items.
func reportPauses(b *testing.B, items int, unit string, pause func() time.Duration) {
	shortest := time.Hour
	for b.Loop() {
		shortest = min(shortest, pause())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(shortest)/float64(items), unit)
}

func BenchmarkCollect(b *testing.B) {
	for _, kind := range []string{"young", "full"} {
		for _, graph := range benchGraphs {
			for _, workers := range []int{1, 2} {
				b.Run(fmt.Sprintf("%s/%s/workers=%d", kind, graph.name, workers), func(b *testing.B) {
					vm := newTestVM(b, Config{Max: gb, Initial: gb, Young: 64 * mb, Workers: workers})
					reportPauses(b, benchObjects, "ns/object", func() time.Duration {
						vm.stack = []Ref{graph.build(vm)}
						if kind == "young" {
							vm.policy.tenuringAge = 1
							return vm.Collect(Request{}).Duration
						}
						vm.AllocateOld(vm.leaf, 16)
						vm.policy.oldLimit = 0
						return vm.Collect(Request{}).Duration
					})
				})
			}
		}
	}
}

func BenchmarkScatteredOldToYoungStores(b *testing.B) {
	const stores = 50_000
	vm := newTestVM(b, Config{Max: gb, Initial: gb, Young: 64 * mb, Workers: 1})
	holders := make([]Ref, 4*benchObjects)
	for i := range holders {
		holders[i] = vm.AllocateOld(vm.pair, 24)
	}
	random := rand.New(rand.NewPCG(1, 2))
	reportPauses(b, stores, "ns/store", func() time.Duration {
		for range stores {
			vm.Store(holders[random.IntN(len(holders))], 12, vm.new(vm.leaf, 0))
		}
		vm.policy.tenuringAge = 0
		return vm.Collect(Request{}).Duration
	})
}

func BenchmarkEmptyYoungCollection(b *testing.B) {
	vm := newTestVM(b, Config{Max: gb})
	for b.Loop() {
		vm.Collect(Request{})
	}
}

// BenchmarkFullBeyondTheCache collects a hash table of small clusters, which is what servers keep.
func BenchmarkFullBeyondTheCache(b *testing.B) {
	b.Run("scattered", func(b *testing.B) { benchmarkTable(b, true) })
	b.Run("ordered", func(b *testing.B) { benchmarkTable(b, false) })
}

func benchmarkTable(b *testing.B, scattered bool) {
	const entries, objectsInEach = 1 << 20, 9
	vm := newTestVM(b, Config{Max: 2 * gb, Initial: 2 * gb, Young: 512 * mb})
	random := rand.New(rand.NewPCG(1, 2))
	pair := func(first, second Ref) Ref {
		p := vm.new(vm.pair, 0)
		vm.Store(p, 12, first)
		vm.Store(p, 16, second)
		return p
	}
	vm.stack = []Ref{vm.new(vm.refs, entries)}
	for i := range entries {
		if i%(entries/32) == 0 {
			vm.policy.tenuringAge = 0
			vm.Collect(Request{})
		}
		orders, bucket := vm.new(vm.refs, 2), i
		if scattered {
			bucket = random.IntN(entries)
		}
		for i := range 2 {
			vm.StoreElement(orders, i, pair(vm.new(vm.bytes, 40), 0))
		}
		account := pair(pair(vm.new(vm.bytes, 20+random.IntN(8)), 0), orders)
		vm.StoreElement(vm.stack[0], bucket, pair(account, Elements[Ref](vm.Heap, vm.stack[0])[bucket]))
	}
	vm.policy.tenuringAge = 0
	vm.Collect(Request{})
	reportPauses(b, entries*objectsInEach, "ns/object", func() time.Duration {
		for range 100 { // so that nearly everything moves
			vm.StoreElement(vm.stack[0], random.IntN(entries), 0)
		}
		return vm.Collect(Request{Full: true}).Duration
	})
}
