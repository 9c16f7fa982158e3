package vm

import (
	"sync"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// internTable is the weak set of interned strings, with open addressing.
type internTable struct {
	mu      sync.Mutex
	entries []internEntry
	used    int  // entries that are not empty
	young   bool // some string may be in the young generation
}

// An internEntry is empty if hash is zero, and else is a tombstone if ref is null.
type internEntry struct {
	hash uint32
	ref  heap.Ref
}

func (d stringData) hash() uint32 { return methodarea.HashName(region.BytesString(d.bytes)) | 1<<31 }

// intern returns the string with the given contents. If there is none, it adds
// candidate, unless that is null.
func (vm *VM) intern(d stringData, hash uint32, candidate heap.Ref) heap.Ref {
	table := &vm.interned
	table.mu.Lock()
	defer table.mu.Unlock()
	if 3*table.used >= 2*len(table.entries) {
		table.rebuild(4)
	}
	mask := uint32(len(table.entries) - 1)
	for i := hash; ; i++ {
		switch e := &table.entries[i&mask]; {
		case e.hash == 0:
			if candidate != 0 {
				*e = internEntry{hash, candidate}
				table.used++
				table.young = table.young || vm.heap.IsYoung(candidate)
			}
			return candidate
		case e.hash == hash && e.ref != 0:
			if vm.dataOf(e.ref).equals(d) {
				return e.ref
			}
		}
	}
}

// rebuild drops the tombstones, and leaves the table with so many entries for each string.
func (table *internTable) rebuild(room int) {
	old, size := table.entries, 1024
	table.used = 0
	for _, e := range old {
		if e.ref != 0 {
			table.used++
		}
	}
	for size < room*table.used {
		size *= 2
	}
	table.entries = make([]internEntry, size)
	for _, e := range old {
		if e.ref != 0 {
			i := e.hash
			for table.entries[i%uint32(size)].hash != 0 {
				i++
			}
			table.entries[i%uint32(size)] = e
		}
	}
}

func (table *internTable) sweep(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	if young && !table.young {
		return
	}
	table.young = false
	for i := range table.entries {
		if e := &table.entries[i]; e.ref != 0 && (!young || h.IsYoung(e.ref)) {
			e.ref = survivor(e.ref)
			table.young = table.young || h.IsYoung(e.ref)
		}
	}
}

// Intern is String.intern.
func (t *Thread) Intern(s heap.Ref) heap.Ref {
	d := t.vm.dataOf(s)
	return t.vm.intern(d, d.hash(), s)
}

// InternName returns the interned string for text in modified UTF-8.
func (t *Thread) InternName(text string) (heap.Ref, error) {
	return t.internData(dataOfModifiedUTF8(text), t.allocateOld)
}

func (t *Thread) internData(d stringData, allocate func(*Class, uint64) (heap.Ref, error)) (heap.Ref, error) {
	hash := d.hash()
	if s := t.vm.intern(d, hash, 0); s != 0 {
		return s, nil
	}
	s, err := t.newString(d, allocate)
	if err != nil {
		return 0, err
	}
	return t.vm.intern(d, hash, s), nil
}
