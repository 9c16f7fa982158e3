package heap

import "github.com/cortadovm/cortado/internal/abi"

// ReferenceLayout says where java.lang.ref keeps its state.
type ReferenceLayout struct {
	// Byte offsets of the fields of Reference. Next and Discovered are in the class's
	// reference map, and Referent is not.
	Referent, Next, Discovered uint32
	// Timestamp is the byte offset of that field of SoftReference, and Clock is the
	// static long that it is copied from. While Clock is zero, soft references are
	// cleared only to avoid running out of memory.
	Timestamp uint32
	Clock     abi.Offset
}

// SetReferenceLayout must be called before a collection meets a Reference. It may be
// called again once SoftReference is loaded.
func (h *Heap) SetReferenceLayout(l ReferenceLayout) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.references = l
}

// HasPending reports whether the pending list has any Reference. Even a thread that
// counts as stopped may call it.
func (h *Heap) HasPending() bool { return h.pending.Load() != 0 }

// TakePending empties the pending list and returns its head. The rest are linked through
// the discovered field, which is null in the last.
func (h *Heap) TakePending() Ref { return Ref(h.pending.Swap(0)) }
