package heap

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
)

const (
	// copyStep is the bytes that small objects are copied by. Copying past the end of
	// one is cheaper than a mispredicted branch on its size.
	copyStep     = 32
	smallestBulk = 256 // objects from this size are left to memmove

	// rootCost is the bytes of a card that take as long to scan as a root takes to find.
	rootCost = 64

	// slotsAtOnce is the bytes of an array that are examined together.
	slotsAtOnce = 2 * abi.CardSize
)

// copier is one worker of a young collection. It goes depth first, which leaves an
// object beside the ones that it refers to.
type copier struct {
	worker
	memory
	starts      table[Ref]
	floor       Ref    // no object below it is young
	youngStart  uint64 // of the spaces whose objects move
	condemned   span
	tenuringAge uint64
	buffers     [2]copyBuffer
	collection  *youngCollection
	copied      ageTable
	scanned     uint64
}

func newCopier(y *youngCollection) *copier {
	c := &copier{
		memory:      y.memory,
		starts:      y.starts,
		floor:       abi.RefAt(y.largeArea.start),
		youngStart:  y.largeArea.end,
		condemned:   y.condemned,
		tenuringAge: y.policy.tenuringAge,
		collection:  y,
	}
	y.crew.enrol(&c.worker, c.run)
	return c
}

// A copied object's header has its new place in the high word.
func forwardee(header uint64) Ref { return Ref(header >> 32) }

func (c *copier) visitRoot(slot *Ref) {
	c.scanned += rootCost
	if ref := *slot; c.condemned.contains(ref.Distance()) {
		*slot = c.relocate(ref.Distance())
	} else if ref >= c.floor {
		c.reachUnmoving(ref)
	}
}

func (c *copier) run() {
	for len(c.stack) > 0 {
		t := c.stack[len(c.stack)-1]
		c.stack = c.stack[:len(c.stack)-1]
		if t.kind() != taskFields {
			c.expand(t)
		} else {
			// The last field goes first, so that it is traced last: it is most often a list's link.
			for at, mask := t.at(), uint32(t.payload()); mask != 0; {
				index := uint64(bits.Len32(mask)-1) & 31
				mask ^= 1 << index
				slot := at + index*abi.RefSize
				ref := *c.slot(slot)
				if ref < c.floor {
					continue
				}
				if c.condemned.contains(ref.Distance()) {
					ref = c.relocate(ref.Distance())
					*c.slot(slot) = ref
					if ref < c.floor {
						continue
					}
				} else if !c.reachUnmoving(ref) {
					continue
				}
				if slot < c.youngStart {
					*c.card(slot) = abi.CardDirty
				}
			}
		}
		if c.credit--; c.credit < 0 {
			c.check()
		}
	}
}

// relocate returns the new place of a condemned object, and copies it there if no one has.
func (c *copier) relocate(from uint64) Ref {
	m := c.memory
	header := atomic.LoadUint64(m.word(from))
	if header&abi.HeaderForwarded != 0 {
		return forwardee(header)
	}
	class := m.class(header)
	size := m.size(from, class)
	age := header >> abi.HeaderAgeShift & oldestAge
	buffer := &c.buffers[toSurvivor]
	if age >= c.tenuringAge {
		buffer = &c.buffers[toOld]
	}
	to := buffer.top
	if to+size > buffer.end || size >= smallestBulk {
		return c.relocateSlowly(from, header, size)
	}
	if !c.forward(from, header, to) {
		return forwardee(atomic.LoadUint64(m.word(from)))
	}
	buffer.top = to + size
	c.copied[age] += size
	// A wide load of the header, which has just been written, would stall.
	for done := uint64(abi.HeaderSize); ; {
		source, target := view[[2][16]byte](m, from+done), view[[2][16]byte](m, to+done)
		target[0], target[1] = source[0], source[1]
		if done += copyStep; done >= size {
			break
		}
	}
	c.settle(to, header, size)
	if !isPlain(class) || class.RefMask > payloadMask {
		if class.Shape != abi.ShapePrimitiveArray {
			c.pushContents(to, class)
		}
	} else if class.RefMask != 0 {
		c.push(newTask(taskFields, to+abi.HeaderSize, class.RefMask))
	}
	return abi.RefAt(to)
}

// forward claims an object for copying. The winner of a race needs no more care, since
// no other worker reads the copy.
func (c *copier) forward(from, header, to uint64) bool {
	forwarded := to<<(32-abi.RefShift) | abi.HeaderForwarded
	if c.crew.pool != nil {
		return atomic.CompareAndSwapUint64(c.word(from), header, forwarded)
	}
	*c.word(from) = forwarded
	return true
}

// settle gives a copy its header and, if it is old, its entries in the table of starts.
func (c *copier) settle(to, header, size uint64) {
	if to >= c.youngStart {
		header += 1 << abi.HeaderAgeShift
	} else {
		recordStart(c.starts, to, size)
	}
	*(*uint64)(unsafe.Add(c.base, to)) = header
}

// relocateSlowly is for an object that is big, or that needs a new buffer.
func (c *copier) relocateSlowly(from, header, size uint64) Ref {
	age := header >> abi.HeaderAgeShift & oldestAge
	var to uint64
	if age < c.tenuringAge {
		if to = c.reserve(toSurvivor, size); to == 0 {
			c.tenuringAge = 0
		}
	}
	if to == 0 {
		to = c.reserve(toOld, size)
	}
	if !c.forward(from, header, to) {
		c.collection.unclaim(span{to, to + size})
		return forwardee(atomic.LoadUint64(c.word(from)))
	}
	c.copied[age] += size
	c.credit -= int(size / smallestBulk)
	copy(c.bytes(to, size), c.bytes(from, size))
	c.settle(to, header, size)
	c.pushContents(to, c.class(header))
	return abi.RefAt(to)
}

func (c *copier) reserve(destination int, size uint64) uint64 {
	y, buffer := c.collection, &c.buffers[destination]
	if buffer.top+size > buffer.end {
		if size > copyBufferSize/copyWasteRatio {
			return y.claim(destination, size)
		}
		y.retire(buffer)
		at := y.claim(destination, copyBufferSize)
		if at == 0 {
			return 0
		}
		*buffer = copyBuffer{at, at + copyBufferSize - copyStep}
	}
	buffer.top += size
	return buffer.top - size
}

// pushContents adds the tasks for a copy of any shape.
func (c *copier) pushContents(at uint64, class *abi.Class) {
	if class.Shape == abi.ShapeRefArray {
		if length := c.length(at); length > payloadBits {
			c.pushSpan(taskSlots, c.elementsOf(at))
		} else {
			c.push(newTask(taskFields, at+abi.ArrayData, 1<<length-1))
		}
		return
	}
	for slot, mask := at+abi.HeaderSize, class.RefMask; mask != 0; mask >>= payloadBits {
		c.push(newTask(taskFields, slot, mask&payloadMask))
		slot += payloadBits * abi.RefSize
	}
	if class.MoreRefs != 0 {
		c.eachDistantSlot(at, class, c.pushIfYoung)
	}
	if references := &c.collection.references; isReference(class) && references.discover(&c.worker, at, class.Shape, c.floor) {
		c.pushIfYoung(references.referentOf(at))
	}
}

// reachUnmoving notes a reference to an object at or above floor that is not condemned,
// and reports whether that object is young.
func (c *copier) reachUnmoving(ref Ref) bool {
	at := ref.Distance()
	if at >= c.youngStart {
		return true
	}
	state := c.collection.large.stateOf(ref)
	if state.Load() == largeYoung && state.CompareAndSwap(largeYoung, largeYoung|largeReached) &&
		c.class(*c.word(at)).Shape == abi.ShapeRefArray {
		c.pushSpan(taskDirtySlots, c.elementsOf(at))
	}
	return state.Load()&largeYoung != 0
}
