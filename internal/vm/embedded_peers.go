package vm

import "github.com/cortadovm/cortado/internal/heap"

// Peer is a Go value that lasts as long as a Java object.
type Peer struct {
	Value  any
	object heap.Ref
	number uint32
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
