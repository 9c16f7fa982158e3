package methodarea

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

const (
	maskedRefs       = 64  // words that abi.Class.RefMask covers
	contendedPadding = 120 // with the header, two cache lines
)

// layOutInstance places c's instance fields after those of its superclass. At each
// position it takes the widest field that is aligned there, so padding is rare.
func (c *Class) layOutInstance(injected, contended bool) {
	at := uint32(abi.HeaderSize)
	if super := c.Super(); super != nil {
		at, c.Injected = super.fieldsEnd, super.Injected
	}
	var byWidth [4][]*uint32
	if injected {
		byWidth[2] = append(byWidth[2], &c.Injected)
	}
	left := len(byWidth[2])
	for i := range c.Fields() {
		if f := &c.Fields()[i]; !f.IsStatic() {
			width := bits.TrailingZeros(uint(storageSize(f.Kind)))
			byWidth[width] = append(byWidth[width], &f.Offset)
			left++
		}
	}
	for left > 0 {
		width := min(bits.TrailingZeros32(at), 3)
		for width >= 0 && len(byWidth[width]) == 0 {
			width--
		}
		if width < 0 {
			at++
			continue
		}
		*byWidth[width][0], byWidth[width] = at, byWidth[width][1:]
		at += 1 << width
		left--
	}
	if contended {
		at += contendedPadding
	}
	c.fieldsEnd, c.Size = at, region.AlignUp(at, abi.ObjectAlignment)
}

func storageSize(kind classfile.Kind) uint32 {
	if kind == 'L' {
		return abi.RefSize
	}
	return uint32(kind.Size())
}

// mapReferences tells the collector where an instance's references are.
func (c *Class) mapReferences(arena *Arena) error {
	var more []uint32
	if super := c.Super(); super != nil {
		c.RefMask, c.MoreRefs = super.RefMask, super.MoreRefs
	}
	isReference := c.Trusted && c.Name() == "java/lang/ref/Reference"
	for i := range c.Fields() {
		f := &c.Fields()[i]
		if f.IsStatic() || f.Kind != 'L' || isReference && f.Name() == "referent" {
			continue
		}
		if word := (f.Offset - abi.HeaderSize) / abi.RefSize; word < maskedRefs {
			c.RefMask |= 1 << word
		} else {
			more = append(more, f.Offset)
		}
	}
	if more == nil {
		return nil
	}
	for at := c.MoreRefs; at != 0 && *view[uint32](c.base(), at) != 0; at += 4 {
		more = append(more, *view[uint32](c.base(), at))
	}
	list, err := c.extend(arena, 4*uint32(len(more)+1))
	if err != nil {
		return err
	}
	c.MoreRefs = list
	copy(values[uint32](c.base(), span{list, uint32(len(more))}), more)
	return nil
}

// classify sets the shape and the flags that follow from supertypes and methods.
func (c *Class) classify() {
	super := c.Super()
	if super == nil {
		return
	}
	c.Shape = super.Shape
	c.Flags |= super.Flags & (abi.ClassFinalizable | abi.ClassCloneable)
	for i := range c.Interfaces() {
		c.Flags |= i.Flags & abi.ClassCloneable
	}
	if m := c.DeclaredMethod(Sign("finalize", "()V")); m != nil && !m.IsStatic() && !c.IsInterface() {
		// JLS 12.6 lets a VM pass over a finalizer that only returns.
		c.Flags &^= abi.ClassFinalizable
		if !m.HasCode() || len(m.Code().Bytecode) > 1 {
			c.Flags |= abi.ClassFinalizable
		}
	}
	if !c.Trusted {
		return
	}
	switch c.Name() {
	case "java/lang/Class":
		c.Flags |= abi.ClassOfMirrors
	case "java/lang/Cloneable":
		c.Flags |= abi.ClassCloneable
	case "java/lang/ref/SoftReference":
		c.Shape = abi.ShapeSoftReference
	case "java/lang/ref/WeakReference":
		c.Shape = abi.ShapeWeakReference
	case "java/lang/ref/FinalReference":
		c.Shape = abi.ShapeFinalReference
	case "java/lang/ref/PhantomReference":
		c.Shape = abi.ShapePhantomReference
	}
}
