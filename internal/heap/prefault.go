package heap

import (
	"sync"
	"sync/atomic"

	"github.com/cortadovm/cortado/internal/region"
)

// prefaulter commits memory on a spare CPU before it is needed. Under a hypervisor, the
// kernel can take as long to provide a page as a collection takes to fill it.
type prefaulter struct {
	running sync.WaitGroup
	turn    atomic.Uint64 // each run ends when this changes
}

// prefault starts on the memory that a cycle like the last will be the first to touch.
func (h *Heap) prefault(promoted uint64) {
	r, to := &h.resident, 0
	if h.survivor[0].contains(h.survivors.start) {
		to = 1
	}
	var fresh []span
	expect := func(end *uint64, space, wanted span) {
		if s := (span{region.AlignUp(max(*end, wanted.start), region.PageSize), wanted.end}).within(space); s.size() >= region.HugePageSize {
			fresh = s.pieces(fresh, region.HugePageSize)
			*end = s.end
		}
	}
	expect(&r.eden, h.eden, span{h.edenBottom, h.edenLimit.Load()})
	expect(&r.old, h.old, span{h.oldTop, h.oldTop + min(promoted, h.free())})
	if start := h.survivor[to].start; h.policy.tenuringAge > 0 {
		expect(&r.survivor[to], h.survivor[to], span{start, start + h.survivors.size()})
	}
	if len(fresh) == 0 {
		return
	}
	p := &h.prefaulter
	turn := p.turn.Add(1)
	p.running.Go(func() {
		for _, s := range fresh {
			if p.turn.Load() == turn {
				h.space.Populate(s.start, s.size())
			}
		}
	})
}

// cancel ends any run soon, without waiting for it.
func (p *prefaulter) cancel() { p.turn.Add(1) }
