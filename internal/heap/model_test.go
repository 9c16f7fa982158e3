package heap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
)

// node is the model of an object. Its identity hash is its number.
type node struct {
	id     uint32
	class  abi.Offset
	length int
	lock   uint32
	slots  map[uint32]*node // by byte offset; only those ever written
	keys   []uint32
}

// mutator makes the same random changes to a heap and to a model of it.
type mutator struct {
	*testVM
	random           *rand.Rand
	onStack, inArea  []*node
	weaklyHeld       []*node
	nextID           uint32
	largePerThousand int
}

func newMutator(vm *testVM, seed uint64) *mutator {
	const stackRoots, areaRoots, weakRoots = 24, 300, 40
	vm.stack, vm.weak, vm.areaRoots = make([]Ref, stackRoots), make([]Ref, weakRoots), areaRoots
	return &mutator{
		testVM: vm, random: rand.New(rand.NewPCG(seed, 1)), largePerThousand: 2,
		onStack: make([]*node, stackRoots), inArea: make([]*node, areaRoots), weaklyHeld: make([]*node, weakRoots),
	}
}

// pick returns a reachable object, by a random walk from a root.
func (m *mutator) pick() (Ref, *node) {
	i := m.random.IntN(len(m.onStack))
	ref, n := m.stack[i], m.onStack[i]
	if m.random.IntN(2) == 0 {
		i = m.random.IntN(len(m.inArea))
		ref, n = m.Root(areaRoot(i)), m.inArea[i]
	}
	for n != nil && len(n.keys) > 0 && m.random.IntN(8) != 0 {
		offset := n.keys[m.random.IntN(len(n.keys))]
		if n.slots[offset] == nil {
			break
		}
		ref, n = m.Load(ref, offset), n.slots[offset]
	}
	return ref, n
}

func (m *mutator) create() (Ref, *node) {
	m.nextID++
	n := &node{id: m.nextID, lock: m.random.Uint32N(8), slots: map[uint32]*node{}}
	classes := []abi.Offset{m.leaf, m.pair, m.pair, m.pair, m.wide, m.sprawling, m.bytes, m.refs, m.refs}
	n.class = classes[m.random.IntN(len(classes))]
	if n.class == m.bytes || n.class == m.refs {
		n.length = m.random.IntN(1 << m.random.IntN(12))
		if m.random.IntN(1000) < m.largePerThousand {
			n.length = LargeSize/8 + m.random.IntN(LargeSize*3/2)
		}
	}
	var ref Ref
	if n.class == m.pair && m.random.IntN(20) == 0 {
		ref = m.AllocateOld(n.class, 24)
	}
	if ref == 0 {
		ref = m.new(n.class, n.length)
	}
	body := m.Heap.bytes(ref.Distance(), m.SizeOf(ref))[abi.HeaderSize+4:]
	if slices.ContainsFunc(body, func(b byte) bool { return b != 0 }) {
		m.tb.Fatalf("object %d is not zeroed", n.id)
	}
	*m.HashWord(ref) = n.id
	*m.Header(ref) |= n.lock
	if n.class == m.bytes {
		for i, data := 0, Elements[byte](m.Heap, ref); i < len(data); i++ {
			data[i] = byte(n.id) + byte(i)
		}
	}
	return ref, n
}

// link stores value in a random slot of holder, if it has any.
func (m *mutator) link(holder Ref, h *node, value Ref, v *node) {
	var offsets []uint32
	switch {
	case h == nil:
	case h.class != m.refs:
		m.WalkReferences(holder, func(offset uint64) { offsets = append(offsets, uint32(offset)) })
	case h.length > 0:
		offsets = []uint32{abi.ArrayData + abi.RefSize*uint32(m.random.IntN(h.length))}
	}
	if len(offsets) == 0 {
		return
	}
	offset := offsets[m.random.IntN(len(offsets))]
	if _, ok := h.slots[offset]; !ok {
		h.keys = append(h.keys, offset)
	}
	h.slots[offset] = v
	m.Store(holder, offset, value)
}

func (m *mutator) step() {
	ref, n := m.pick()
	if m.random.IntN(4) != 0 {
		ref, n = m.create()
		other, o := m.pick()
		m.link(ref, n, other, o)
	}
	switch choice := m.random.IntN(100); {
	case choice < 5:
		i := m.random.IntN(len(m.onStack))
		m.stack[i], m.onStack[i] = ref, n
	case choice < 12:
		i := m.random.IntN(len(m.inArea))
		m.SetRoot(areaRoot(i), ref)
		m.inArea[i] = n
	case choice < 14:
		i := m.random.IntN(len(m.weaklyHeld))
		m.weak[i], m.weaklyHeld[i] = ref, n
	default:
		holder, h := m.pick()
		m.link(holder, h, ref, n)
	}
}

// compare checks that the heap's graph has the model's shape and contents, and returns
// the place of each reachable object.
func (m *mutator) compare() map[*node]Ref {
	type pair struct {
		ref Ref
		n   *node
	}
	var work []pair
	for i, n := range m.onStack {
		work = append(work, pair{m.stack[i], n})
	}
	for i, n := range m.inArea {
		work = append(work, pair{m.Root(areaRoot(i)), n})
	}
	places := map[*node]Ref{nil: 0}
	for len(work) > 0 {
		ref, n := work[len(work)-1].ref, work[len(work)-1].n
		work = work[:len(work)-1]
		if place, seen := places[n]; seen {
			if place != ref {
				m.tb.Fatalf("one object is at both %#x and %#x", place, ref)
			}
			continue
		}
		places[n] = ref
		m.compareObject(ref, n)
		for offset, child := range n.slots {
			work = append(work, pair{m.Load(ref, offset), child})
		}
	}
	delete(places, nil)
	for i, n := range m.weaklyHeld {
		if place, live := places[n]; live && m.weak[i] != place {
			m.tb.Fatalf("a weak root has %#x for a live object at %#x", m.weak[i], place)
		} else if m.weak[i] != 0 {
			m.compareObject(m.weak[i], n)
		}
	}
	return places
}

func (m *mutator) compareObject(ref Ref, n *node) {
	if ref == 0 || m.ClassOf(ref) != n.class || *m.HashWord(ref) != n.id || *m.Header(ref)&7 != n.lock {
		m.tb.Fatalf("object %d is not at %#x", n.id, ref)
	}
	if (n.class == m.bytes || n.class == m.refs) && m.Length(ref) != n.length {
		m.tb.Fatalf("array %d has length %d, want %d", n.id, m.Length(ref), n.length)
	}
	if n.class == m.bytes {
		for i, b := range Elements[byte](m.Heap, ref) {
			if b != byte(n.id)+byte(i) {
				m.tb.Fatalf("array %d changed at index %d", n.id, i)
			}
		}
	}
}

// run mutates and collects, and at the end requires a full collection to be exact.
func (m *mutator) run(rounds, steps int) {
	for range rounds {
		for range m.random.IntN(steps) {
			m.step()
		}
		m.Collect(Request{Full: m.random.IntN(6) == 0})
		m.compare()
	}
	m.Collect(Request{Full: true})
	places := m.compare()
	if m.snapshot.objects.size() != 0 {
		return // dead snapshot objects keep others alive
	}
	objects := 0
	m.Walk(func(Ref) { objects++ })
	if objects != len(places) {
		m.tb.Fatalf("a full collection left %d objects, of which %d are reachable", objects, len(places))
	}
	for i, n := range m.weaklyHeld {
		if m.weak[i] != places[n] {
			m.tb.Fatalf("weak root %d is %#x, want %#x", i, m.weak[i], places[n])
		}
	}
}

func TestCollectionsPreserveTheGraph(t *testing.T) {
	for name, cfg := range map[string]Config{
		"serial":      {Max: 64 * mb, Workers: 1},
		"parallel":    {Max: 64 * mb, Workers: 4},
		"small eden":  {Max: 64 * mb, Workers: 3, Young: 512 * kb},
		"stress":      {Max: 64 * mb, Workers: 2, Stress: 700},
		"largest max": {Max: 64 * gb, Workers: 2},
	} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				cfg.Verify = true
				vm := newTestVM(t, cfg)
				vm.checksAlone = 0
				newMutator(vm, seed).run(12, 8000)
			})
		}
	}
}

func TestLargeArraysWithoutRoomGoToTheOldSpace(t *testing.T) {
	vm := newTestVM(t, Config{Max: 128 * mb, Verify: true})
	vm.large.top = vm.largeArea.end
	vm.large.highWater = vm.large.top
	m := newMutator(vm, 7)
	m.largePerThousand = 20
	m.run(8, 3000)
	if len(vm.large.arrays) != 0 {
		t.Error("the large space was used after all")
	}
}

func FuzzCollections(f *testing.F) {
	f.Add(uint64(1), uint8(2), uint16(300))
	f.Fuzz(func(t *testing.T, seed uint64, workers uint8, stress uint16) {
		vm := newTestVM(t, Config{Max: 64 * mb, Workers: int(workers % 5), Stress: int(stress), Verify: true})
		vm.checksAlone = 0
		steps := 2000
		if stress != 0 { // the fuzzer takes an input that runs for ten seconds to have hung
			steps = min(steps, 100*int(stress))
		}
		newMutator(vm, seed).run(6, steps)
	})
}

func TestSnapshotIsAdoptedByAnotherHeap(t *testing.T) {
	m := newMutator(newTestVM(t, Config{Max: 64 * mb}), 11)
	m.run(3, 6000)
	roots := slices.Clone(m.stack)
	for i := range m.inArea {
		roots = append(roots, m.Root(areaRoot(i)))
	}
	image, roots, err := m.Snapshot(Image{}, roots, SnapshotEditor{})
	if err != nil {
		t.Fatal(err)
	}
	for n := range m.compare() {
		n.lock = 0
	}

	vm := newTestVM(t, Config{Max: 64 * mb, SnapshotSize: uint64(len(image.Bytes)), Verify: true})
	copy(vm.Heap.bytes(abi.HeapStart, uint64(len(image.Bytes))), image.Bytes)
	if err := vm.Adopt(image.ObjectBytes); err != nil {
		t.Fatal(err)
	}
	vm.stack, vm.weak, vm.areaRoots = roots[:len(m.stack)], make([]Ref, len(m.weak)), m.areaRoots
	for i, root := range roots[len(m.stack):] {
		vm.SetRoot(areaRoot(i), root)
	}
	m.testVM = vm
	clear(m.weaklyHeld)
	adopted := m.compare()
	m.run(20, 500)
	stayed := 0
	for n, place := range m.compare() {
		if was, ok := adopted[n]; ok {
			stayed++
			if place != was {
				t.Fatalf("snapshot object %d moved", n.id)
			}
		}
	}
	if stayed == 0 {
		t.Error("no snapshot object is still reachable, so the test shows nothing")
	}
}
