package javastring

import (
	"slices"
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// Layout says where a String keeps its contents.
type Layout struct {
	Class        abi.Offset
	Value, Coder uint32
}

// Table is a heap's weak set of interned strings, with open addressing. Running threads may
// use it at once.
type Table struct {
	Heap *heap.Heap
	Layout

	mu      sync.Mutex
	entries []Entry
	used    int  // entries that are not empty
	young   bool // some string may be in the young generation
}

// An Entry is empty if its hash is zero, and else is a tombstone if its reference is null.
type Entry struct {
	hash uint32
	ref  heap.Ref
}

// NewEntry returns the entry for a string that is, or will be, at a place.
func NewEntry(c Contents, place heap.Ref) Entry {
	return Entry{methodarea.HashName(region.BytesString(c.Bytes)) | 1<<31, place}
}

// Contents views a string that is not null, interned or not, until objects next move.
func (t *Table) Contents(s heap.Ref) Contents {
	return Contents{heap.Elements[byte](t.Heap, t.Heap.Load(s, t.Value)), *heap.Field[byte](t.Heap, s, t.Coder)}
}

// Find returns the interned string with some contents, or null.
func (t *Table) Find(c Contents) heap.Ref { return t.findOrAdd(c, 0) }

// Intern is String.intern.
func (t *Table) Intern(s heap.Ref) heap.Ref { return t.findOrAdd(t.Contents(s), s) }

// Has reports whether an object is an interned string.
func (t *Table) Has(object heap.Ref) bool {
	return t.Heap.ClassOf(object) == t.Class && t.Find(t.Contents(object)) == object
}

func (t *Table) findOrAdd(c Contents, candidate heap.Ref) heap.Ref {
	wanted := NewEntry(c, candidate)
	t.mu.Lock()
	defer t.mu.Unlock()
	if 3*t.used >= 2*len(t.entries) {
		t.entries, t.used = spread(t.entries, 4)
	}
	mask := uint32(len(t.entries) - 1)
	for i := wanted.hash; ; i++ {
		switch e := &t.entries[i&mask]; {
		case e.hash == 0:
			if candidate != 0 {
				*e = wanted
				t.used++
				t.young = t.young || t.Heap.IsYoung(candidate)
			}
			return candidate
		case e.hash == wanted.hash && e.ref != 0 && t.Contents(e.ref).Equals(c):
			return e.ref
		}
	}
}

// spread lays out entries without the tombstones, with so many places for each string.
func spread(old []Entry, room int) (entries []Entry, used int) {
	for _, e := range old {
		if e.ref != 0 {
			used++
		}
	}
	size := 1024
	for size < room*used {
		size *= 2
	}
	entries = make([]Entry, size)
	for _, e := range old {
		if e.ref != 0 {
			i := e.hash
			for entries[i%uint32(size)].hash != 0 {
				i++
			}
			entries[i%uint32(size)] = e
		}
	}
	return entries, used
}

// Sweep follows the strings through a collection, as heap.Client's SweepWeak.
func (t *Table) Sweep(young bool, survivor func(heap.Ref) heap.Ref) {
	if young && !t.young {
		return
	}
	t.young = false
	for i := range t.entries {
		if e := &t.entries[i]; e.ref != 0 && (!young || t.Heap.IsYoung(e.ref)) {
			e.ref = survivor(e.ref)
			t.young = t.young || t.Heap.IsYoung(e.ref)
		}
	}
}

// Pack lays out entries for [Table.Adopt].
func Pack(entries []Entry) []Entry {
	packed, _ := spread(entries, 2)
	return packed
}

// Adopt starts an empty table as a copy of packed entries, whose strings never move.
func (t *Table) Adopt(packed []Entry) {
	t.entries = slices.Clone(packed)
	for _, e := range packed {
		if e.hash != 0 {
			t.used++
		}
	}
}
