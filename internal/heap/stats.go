package heap

import "time"

// Usage describes a space, in bytes, as java.lang.management.MemoryUsage does.
type Usage struct{ Used, Committed, Max uint64 }

// Pool describes a space now, at its fullest, and just after it was last collected.
type Pool struct {
	Usage
	Peak, AfterCollection Usage
}

// Collector counts the collections of one kind.
type Collector struct {
	Count uint64
	Time  time.Duration
	Last  time.Time // when the latest one ended
}

// record counts a collection that has just ended, and returns how long it took.
func (c *Collector) record(start time.Time) time.Duration {
	c.Count++
	c.Last = time.Now()
	c.Time += c.Last.Sub(start)
	return c.Last.Sub(start)
}

// Stats describes a heap. Old includes the large arrays, and nothing includes the snapshot.
type Stats struct {
	Usage
	Initial             uint64
	Eden, Survivor, Old Pool
	Young, Full         Collector
	Allocated           uint64 // bytes since the heap was made, counting whole buffers
}

type totals struct {
	young, full         Collector
	eden, survivor, old Pool
	pauses              uint64
	allocated           uint64 // not counting what is in eden now
}

func (t *totals) collections() uint64 { return t.young.Count + t.full.Count }

// Stats returns the heap's present figures. Any goroutine may call it, except from a
// [Client] method; it waits for a collection to end.
func (h *Heap) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.samplePools()
	t := &h.totals
	return Stats{
		Usage:   h.usage(),
		Initial: h.config.Initial,
		Eden:    t.eden, Survivor: t.survivor, Old: t.old,
		Young: t.young, Full: t.full,
		Allocated: t.allocated + t.eden.Used,
	}
}

// ResetPeaks makes the present usage of each chosen pool its peak.
func (h *Heap) ResetPeaks(eden, survivor, old bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for pool, chosen := range map[*Pool]bool{&h.totals.eden: eden, &h.totals.survivor: survivor, &h.totals.old: old} {
		if chosen {
			pool.Peak = Usage{}
		}
	}
}

// usage sums the pools as they were last sampled.
func (h *Heap) usage() Usage {
	t, limit := &h.totals, h.config.Max
	return Usage{
		Used:      min(t.eden.Used+t.survivor.Used+t.old.Used, limit),
		Committed: min(t.eden.Committed+t.survivor.Committed+t.old.Committed, limit),
		Max:       limit,
	}
}

func (h *Heap) sampleAfterCollection(full bool) {
	h.samplePools()
	t := &h.totals
	t.eden.AfterCollection, t.survivor.AfterCollection = t.eden.Usage, t.survivor.Usage
	if full {
		t.old.AfterCollection = t.old.Usage
	}
}

// samplePools brings the pools up to date. What a space may use before it is collected
// counts as committed.
func (h *Heap) samplePools() {
	sample := func(p *Pool, used, allowed uint64) {
		limit := h.config.Max
		p.Usage = Usage{Used: min(used, limit), Committed: min(max(used, allowed), limit), Max: limit}
		p.Peak = Usage{Used: max(p.Peak.Used, p.Used), Committed: max(p.Peak.Committed, p.Committed), Max: limit}
	}
	t := &h.totals
	sample(&t.eden, h.edenUsed().size(), h.edenLimit.Load()-h.edenBottom)
	sample(&t.survivor, h.survivors.size(), 0)
	sample(&t.old, h.oldUsed(), min(h.policy.oldLimit, h.config.Max-min(t.eden.Committed+t.survivor.Committed, h.config.Max)))
}
