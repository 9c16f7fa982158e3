package vm

import "github.com/cortadovm/cortado/internal/heap"

// Peer is a Go value that lasts as long as a Java object.
type Peer struct {
	Value  any
	object heap.Ref
	number uint32
}

// MakeRoomForPeer collects once many peers have been added. Their objects are so small that the
// heap would let millions gather, with all that they hold of Go's. It may move objects.
func (t *Thread) MakeRoomForPeer() {
	const mostAdded = 1 << 13
	if t.vm.embedding.added.Add(1) == mostAdded {
		t.StopTheWorld(func() { t.vm.collect(heap.Request{Cause: "Go values"}) })
	}
}

// AddPeer keeps a value while an object lives, and returns the number that finds it.
func (t *Thread) AddPeer(object heap.Ref, value any) uint32 {
	e, p := &t.vm.embedding, &Peer{Value: value, object: object}
	e.mu.Lock()
	defer e.mu.Unlock()
	p.number, e.young = e.peers.Add(p), append(e.young, p)
	return p.number
}

// PeerOf returns the value that AddPeer gave a number, or nil if that was for another object.
func (t *Thread) PeerOf(object heap.Ref, number uint32) any {
	if p := t.vm.embedding.peers.Find(number); p != nil && p.object == object {
		return p.Value
	}
	return nil
}

func (e *embedding) sweep(h *heap.Heap, young bool, survivor func(heap.Ref) heap.Ref) {
	candidates := e.young
	e.young = nil
	e.added.Store(0)
	visit := func(p *Peer) {
		if !young || h.IsYoung(p.object) {
			p.object = survivor(p.object)
		}
		if p.object == 0 {
			e.peers.Remove(p.number)
		} else if h.IsYoung(p.object) {
			e.young = append(e.young, p)
		}
	}
	if young {
		for _, p := range candidates {
			visit(p)
		}
		return
	}
	for p := range e.peers.All {
		visit(p)
	}
}
