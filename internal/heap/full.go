package heap

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// hugeTablesFrom is the heap size from which the side tables are worth huge pages.
const hugeTablesFrom = 96 * mb

// fullCollection marks every live object, then slides those that can move to the bottom
// of the old space. Afterwards nothing is young, and every card is clean.
type fullCollection struct {
	*Heap
	crew       crew
	leader     *marker
	references referenceProcessor
}

func (h *Heap) collectFull(clearSoft bool) {
	f := &fullCollection{Heap: h, references: h.newReferenceProcessor(clearSoft)}
	sources := []span{{h.old.start, h.oldTop}, h.survivors, h.edenUsed()}
	for _, s := range sources {
		if s.size() >= hugeTablesFrom {
			h.eachMarkTable(s, region.HugePageSize, h.tables.PreferHugePages)
		}
	}
	f.mark()
	h.sweepLarge(true)
	top := h.compact(sources)

	for _, s := range append(sources, span{h.largeArea.start, h.large.highWater}) {
		h.eachMarkTable(s, region.PageSize, h.tables.Release)
	}
	clear(h.cards(h.snapshot.objects))
	clear(h.cards(sources[0]))
	h.poison(span{min(top, h.oldTop), h.oldTop})
	h.resident.old = max(h.resident.old, h.oldTop)
	h.oldTop = top
	h.emptyYoung(span{h.survivors.start, h.survivors.start})
}

// eachMarkTable calls do with the whole pages of marks and of targets that cover s.
func (h *Heap) eachMarkTable(s span, page uint64, do func(at, size uint64)) {
	if s.size() == 0 {
		return
	}
	first, last := s.start>>abi.CardShift, (s.end-1)>>abi.CardShift
	for _, entries := range [...][2]uintptr{
		{region.AddressOf(h.marks.at(first)), region.AddressOf(h.marks.at(last))},
		{region.AddressOf(h.targets.at(first)), region.AddressOf(h.targets.at(last))},
	} {
		start := uint64(entries[0]-h.tables.Base()) &^ (page - 1)
		do(start, region.AlignUp(uint64(entries[1]-h.tables.Base())+1, page)-start)
	}
}

func (f *fullCollection) mark() {
	f.crew.checksAlone = f.checksAlone
	f.leader = newMarker(f)
	for range f.config.Workers - 1 {
		newMarker(f)
	}
	f.eachChangedSnapshotSlot(f.keep)
	f.visitStrongRoots(false, f.visitRoot)
	f.finish()
	f.references.process(&f.crew, f)
	f.client.MarkingDone(f.isLive)
}

func (f *fullCollection) visitRoot(slot *Ref) { f.leader.reach(*slot) }
func (f *fullCollection) keep(slot uint64)    { f.leader.reachSlot(slot) }

func (f *fullCollection) isLive(ref Ref) bool {
	return ref != 0 && (ref < f.leader.floor || isMarked(f.marks, ref))
}

// finish traces until the client finds no more loaders alive.
func (f *fullCollection) finish() {
	f.crew.trace()
	for f.client.MoreRoots(f.isLive, f.visitRoot) {
		f.crew.trace()
	}
}
