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
	// foundAtOnce is how many young references are gathered before they are followed,
	// while what they refer to is still in the cache.
	foundAtOnce = 128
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
	if rest := c.gatherCards(t.kind(), s, below+foundAtOnce); rest.start < rest.end {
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

// gatherCards cleans and scans the dirty cards of s, until the stack is that deep. It
// returns the part that it has not looked at.
func (c *copier) gatherCards(kind task, s span, depth int) span {
	cards, first := c.cards(s), s.start&^(abi.CardSize-1)
	c.credit -= cardCost
	for i := 0; i < len(cards); i++ {
		if cards[i] == 0 {
			clean := bytes.IndexByte(cards[i:], abi.CardDirty)
			if clean < 0 {
				break
			}
			i += clean
		}
		start := first + uint64(i)*abi.CardSize
		if len(c.stack) >= depth {
			return span{start, s.end}
		}
		c.credit -= cardCost
		card := span{start, start + abi.CardSize}
		// Another worker may be promoting into the rest of the old space's last card.
		if !card.contains(c.collection.oldEnd) {
			cards[i] = 0
		}
		if kind == taskDirtySlots {
			c.gatherSlots(card.within(s))
		} else {
			c.gatherObjects(card.within(s))
		}
	}
	return span{}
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
