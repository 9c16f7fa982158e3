package heap

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
)

const (
	// cardsAtOnce is the bytes of heap whose cards one task covers.
	cardsAtOnce = 512 * kb
	// dirtyAtOnce is how many cards are scanned before their young references are followed.
	dirtyAtOnce = 16
	cacheLine   = 64
	// cardCost is the credit that scanning a dirty card takes.
	cardCost = 8
)

// expand turns the start of a task for a span into tasks for its young references.
func (c *copier) expand(t task) {
	if t.kind() == taskSlots {
		s := c.firstPiece(t, slotsAtOnce)
		below := len(c.stack)
		c.gatherSlots(s)
		c.prepare(c.stack[below:])
		return
	}
	s := c.firstPiece(t, cardsAtOnce)
	c.push(taskFields) // an empty task, which holds a place for what is left of s
	below := len(c.stack)
	if rest := c.gatherCards(t.kind(), s); rest.start < rest.end {
		c.stack[below-1] = newTask(t.kind(), rest.start, rest.size()/abi.RefSize)
	}
	c.prepare(c.stack[below:])
}

// prepare orders tasks of one slot each to run by address, and starts to fetch their objects.
func (c *copier) prepare(found []task) {
	slices.Reverse(found)
	m, sum := c.memory, uint64(0)
	for _, t := range found {
		sum += *m.word(m.slot(t.at()).Distance())
	}
	c.touched += sum
}

// gatherCards cleans and scans the first few dirty cards of s, and returns the part that
// it has not looked at.
func (c *copier) gatherCards(kind task, s span) (rest span) {
	var dirty [dirtyAtOnce]uint64
	n := 0
	cards, first := c.cards(s), s.start&^(abi.CardSize-1)
	for i := 0; i < len(cards); i++ {
		if cards[i] == 0 {
			clean := bytes.IndexByte(cards[i:], abi.CardDirty)
			if clean < 0 {
				break
			}
			i += clean
		}
		start := first + uint64(i)*abi.CardSize
		if n == len(dirty) {
			rest = span{start, s.end}
			break
		}
		dirty[n] = start
		n++
		// Another worker may be promoting into the rest of the old space's last card.
		if c.collection.oldEnd-start >= abi.CardSize {
			cards[i] = 0
		}
	}
	c.credit -= (n + 1) * cardCost
	c.scanned += uint64(n) * abi.CardSize
	c.fetchCards(dirty[:n])
	for _, start := range dirty[:n] {
		if card := (span{start, start + abi.CardSize}).within(s); kind == taskDirtySlots {
			c.gatherSlots(card)
		} else {
			c.gatherObjects(card)
		}
	}
	return rest
}

// fetchCards overlaps the cache misses that a walk from object to object would take in turn.
func (c *copier) fetchCards(starts []uint64) {
	m, sum := c.memory, uint64(0)
	for _, start := range starts {
		lines := view[[abi.CardSize / cacheLine][cacheLine / 8]uint64](m, start)
		sum += lines[0][0] + lines[1][0] + lines[2][0] + lines[3][0] + lines[4][0] + lines[5][0] + lines[6][0] + lines[7][0]
	}
	c.touched += sum
}

func (c *copier) pushIfYoung(slot uint64) {
	if *c.slot(slot) >= c.floor {
		c.push(newTask(taskFields, slot, 1))
	}
}

func (c *copier) gatherSlots(s span) {
	m, floor := c.memory, c.floor
	slot := s.start
	for ; slot+4*abi.RefSize <= s.end; slot += 4 * abi.RefSize {
		if four := view[[4]Ref](m, slot); max(four[0], four[1], four[2], four[3]) >= floor {
			for i, ref := range four {
				if ref >= floor {
					c.push(newTask(taskFields, slot+uint64(i)*abi.RefSize, 1))
				}
			}
		}
	}
	for ; slot < s.end; slot += abi.RefSize {
		c.pushIfYoung(slot)
	}
}

// gatherObjects scans the slots that lie in s, which starts a card. An old Reference
// holds its referent strongly until a full collection.
func (c *copier) gatherObjects(s span) {
	m := c.memory
	for at := c.collection.objectCovering(s.start); at < s.end; {
		header := *m.word(at)
		if isFiller(header) {
			at += fillerSize(header)
			continue
		}
		class := m.class(header)
		switch {
		case isPlain(class):
			for mask := class.RefMask; mask != 0; mask &= mask - 1 {
				if slot := at + abi.HeaderSize + uint64(bits.TrailingZeros64(mask))*abi.RefSize; s.contains(slot) {
					c.pushIfYoung(slot)
				}
			}
		case class.Shape == abi.ShapeRefArray:
			c.gatherSlots(m.elementsOf(at).within(s))
		case class.Shape != abi.ShapePrimitiveArray:
			c.collection.eachSlot(at, func(slot uint64) {
				if s.contains(slot) {
					c.pushIfYoung(slot)
				}
			})
		}
		at += m.size(at, class)
	}
}
