package heap

import (
	"sync"

	"github.com/cortadovm/cortado/internal/abi"
)

// youngCollection copies the live objects of eden and one survivor space.
//
// The roots are the client's and the slots on dirty cards. Cards are cleaned as they are
// scanned, and dirtied again for each slot that is left holding a young reference.
type youngCollection struct {
	*Heap
	crew       crew
	copiers    []*copier
	references referenceProcessor

	condemned span   // eden and the survivor space beside it
	oldEnd    uint64 // the top of the old space before any promotion

	claims  sync.Mutex // guards toSpace.end and oldTop
	toSpace span
	toLimit uint64
}

// ageTable has the bytes that a collection copied, by the age that they had before it.
type ageTable [oldestAge + 1]uint64

const oldestAge = abi.HeaderAgeMask >> abi.HeaderAgeShift

// collectYoung returns what it copied, and the bytes of dirty cards and roots that it scanned.
func (h *Heap) collectYoung() (copied ageTable, scanned uint64) {
	y := &youngCollection{Heap: h, references: h.newReferenceProcessor(false), oldEnd: h.oldTop}
	from, to := h.survivor[0], h.survivor[1]
	if to.contains(h.survivors.start) {
		from, to = to, from
	}
	y.condemned = span{min(from.start, h.eden.start), max(from.end, h.eden.end)}
	to = h.pinned.roomIn(to, h.policy.survivorCapacity())
	y.toSpace = span{to.start, to.start}
	y.toLimit = min(to.end, to.start+h.policy.survivorCapacity())
	y.crew.checksAlone = h.checksAlone
	for range h.config.Workers {
		y.copiers = append(y.copiers, newCopier(y))
	}

	y.pushCards()
	h.visitStrongRoots(true, y.copiers[0].visitRoot)
	y.finish()
	y.references.process(&y.crew, y)
	h.client.SweepWeak(true, y.survivorOf)

	for _, c := range y.copiers {
		y.retire(&c.buffers[toSurvivor])
		y.retire(&c.buffers[toOld])
		scanned += c.scanned
		for age, bytes := range c.copied {
			copied[age] += bytes
		}
	}
	h.sweepLarge(false)
	h.emptyYoung(y.toSpace)
	return copied, scanned
}

// pushCards gives the leader a task for each area that may hold young references.
func (y *youngCollection) pushCards() {
	leader := y.copiers[0]
	for _, array := range y.large.arrays {
		if ref := abi.RefAt(array.start); array.references && !y.IsYoung(ref) {
			leader.pushSpan(taskDirtySlots, y.elementsOf(array.start))
		}
	}
	leader.pushSpan(taskDirtyObjects, span{y.old.start, y.oldEnd})
	leader.pushSpan(taskDirtyObjects, y.snapshot.objects)
	leader.pushSpan(taskDirtySlots, y.rootArea())
}

// survivorOf returns the place of an object after the collection, or null if it is dead.
func (y *youngCollection) survivorOf(ref Ref) Ref {
	switch at := ref.Distance(); {
	case y.condemned.contains(at):
		if header := *y.word(at); header&abi.HeaderForwarded != 0 {
			return forwardee(header)
		}
		return 0
	case y.largeArea.contains(at) && y.large.stateOf(ref).Load() == largeYoung:
		return 0
	}
	return ref
}

func (y *youngCollection) isLive(ref Ref) bool { return y.survivorOf(ref) != 0 }
func (y *youngCollection) keep(slot uint64)    { y.copiers[0].push(newTask(taskFields, slot, 1)) }
func (y *youngCollection) finish()             { y.crew.trace() }

// The places that objects are copied to.
const (
	toSurvivor = iota
	toOld
)

// copyBuffer is a copier's private part of a space. It has copyStep spare bytes past
// its end, since copying may overrun an object by that much.
type copyBuffer struct{ top, end uint64 }

// claim takes room from a space. It returns zero if the survivor space is full.
func (y *youngCollection) claim(destination int, size uint64) uint64 {
	y.claims.Lock()
	defer y.claims.Unlock()
	top, limit := &y.toSpace.end, y.toLimit
	if destination == toOld {
		top, limit = &y.oldTop, y.old.end
	}
	if *top+size <= limit {
		*top += size
		return *top - size
	}
	if destination == toOld {
		panic("heap: promotion overran the old space")
	}
	return 0
}

// retire gives back what is left of a buffer.
func (y *youngCollection) retire(b *copyBuffer) {
	if b.end != 0 {
		y.unclaim(span{b.top, b.end + copyStep})
		*b = copyBuffer{}
	}
}

// unclaim returns unused room to its space or, if more has been claimed since, fills it.
func (y *youngCollection) unclaim(s span) {
	y.claims.Lock()
	defer y.claims.Unlock()
	switch s.end {
	case y.oldTop:
		y.oldTop = s.start
	case y.toSpace.end:
		y.toSpace.end = s.start
	default:
		y.fill(s)
		if y.old.contains(s.start) {
			recordStart(y.starts, s.start, s.size())
		}
	}
}
