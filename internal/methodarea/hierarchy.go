package methodarea

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
)

// IsSubtypeOf applies the subtyping rules of JVMS 6.5, checkcast.
func (c *Class) IsSubtypeOf(super *Class) bool {
	if *view[abi.Offset](c.base(), c.Self+abi.Offset(super.CheckOffset)) == super.Self {
		return true
	}
	return !super.IsPrimary() && c.secondary(super) != nil
}

// IsPrimary reports whether subtypes have c in their displays.
func (c *Class) IsPrimary() bool { return c.CheckOffset != uint32(abi.ClassSelf) }

func (c *Class) secondaryTable() []abi.Secondary {
	return values[abi.Secondary](c.base(), span{c.Secondaries, c.SecondaryMask/uint32(abi.SecondarySize) + 1})
}

// slotFor returns the slot that holds super, or the empty one where it would go.
func (c *Class) slotFor(super *Class) *abi.Secondary {
	for at := super.Hash; ; at += uint32(abi.SecondarySize) {
		slot := view[abi.Secondary](c.base(), c.Secondaries+abi.Offset(at&c.SecondaryMask))
		if slot.Class == super.Self || slot.Class == 0 {
			return slot
		}
	}
}

func (c *Class) secondary(super *Class) *abi.Secondary {
	if slot := c.slotFor(super); slot.Class != 0 {
		return slot
	}
	return nil
}

// SecondarySupertypes yields the proper supertypes that are not primary, in an order
// that is the same in every run.
func (c *Class) SecondarySupertypes() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for _, slot := range c.secondaryTable() {
			if slot.Class != 0 && !yield(view[Class](c.base(), slot.Class)) {
				return
			}
		}
	}
}

// AllInterfaces yields every direct and indirect superinterface once.
func (c *Class) AllInterfaces() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for super := range c.SecondarySupertypes() {
			if super.IsInterface() && !yield(super) {
				return
			}
		}
	}
}

// secondariesAbove collects the secondary supertypes of a type with the given direct supertypes.
func secondariesAbove(parents []*Class) []*Class {
	var all []*Class
	for _, parent := range parents {
		if !parent.IsPrimary() {
			all = append(all, parent)
		}
		all = slices.AppendSeq(all, parent.SecondarySupertypes())
	}
	slices.SortFunc(all, func(a, b *Class) int { return int(a.Self) - int(b.Self) })
	return slices.Compact(all)
}

// secondarySlots keeps tables at most a quarter full, so that most probes end at once.
func secondarySlots(count int) uint32 {
	if count == 0 {
		return 1
	}
	return 1 << bits.Len(uint(4*count-1))
}

// placeInHierarchy fills in what subtype tests read. parent is the nearest supertype
// along the display, and primary says that c is eligible for one itself.
func (c *Class) placeInHierarchy(parent *Class, primary bool, table span, secondaries []*Class) {
	if parent != nil {
		c.Display, c.depth = parent.Display, min(parent.depth+1, abi.DisplayDepth)
	}
	if primary && c.depth < abi.DisplayDepth {
		c.Display[c.depth] = c.Self
		c.CheckOffset = uint32(abi.ClassDisplay) + 4*uint32(c.depth)
	}
	c.Hash = HashName(c.Name()) >> 1
	c.Secondaries, c.SecondaryMask = table.start, (table.length-1)*uint32(abi.SecondarySize)
	for _, super := range secondaries {
		c.slotFor(super).Class = super.Self
	}
}

// The functions below keep the hierarchy of loaded classes, as the optimiser sees it.
// Callers hold the VM's hierarchy lock.

// JoinHierarchy records a class as a subtype of its supertypes.
func (c *Class) JoinHierarchy() {
	super := c.Super()
	if super == nil || c.IsInterface() || c.IsArray() {
		return
	}
	c.State().nextSibling, super.State().firstSubclass = super.State().firstSubclass, c.Self
	for i := range c.AllInterfaces() {
		if state := i.State(); !super.IsSubtypeOf(i) {
			if state.implementor == 0 {
				state.implementor = c.Self
			} else {
				state.implementor = i.Self
			}
		}
	}
}

// LeaveHierarchy forgets classes that have become dormant again, because they are
// being unloaded.
func LeaveHierarchy(dead []*Class) {
	pruned := map[*Class]bool{}
	for _, c := range dead {
		for i := range c.AllInterfaces() {
			if i.State().implementor == c.Self {
				i.State().implementor = 0
			}
		}
		super := c.Super()
		if super == nil || pruned[super] {
			continue
		}
		pruned[super] = true
		for link := &super.State().firstSubclass; *link != 0; {
			if sub := view[Class](c.base(), *link); sub.Stage() == Dormant {
				*link = sub.State().nextSibling
			} else {
				link = &sub.State().nextSibling
			}
		}
	}
}

// Subclasses yields the loaded direct subclasses of a class.
func (c *Class) Subclasses() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for sub := view[Class](c.base(), c.State().firstSubclass); sub != nil; {
			if !yield(sub) {
				return
			}
			sub = view[Class](c.base(), sub.State().nextSibling)
		}
	}
}

// Implementor returns the one loaded class that implements an interface without
// inheriting it, or nil if there is none. several reports that there are more.
func (c *Class) Implementor() (only *Class, several bool) {
	if at := c.State().implementor; at != c.Self {
		return view[Class](c.base(), at), false
	}
	return nil, true
}
