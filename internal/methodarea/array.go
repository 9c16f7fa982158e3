package methodarea

import (
	"math/bits"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

const syntheticAccess = classfile.AccFinal | classfile.AccAbstract

// DefinePrimitive makes the structure of a primitive type or void.
func (n *Arena) DefinePrimitive(name string, kind classfile.Kind) (*Class, error) {
	c, table, err := n.defineFileless(name, 0, 0, 0)
	if err != nil {
		return nil, err
	}
	c.Kind, c.Access, c.Flags = kind, classfile.AccPublic|syntheticAccess, abi.ClassPrimitive
	c.placeInHierarchy(nil, false, table, nil)
	return c, nil
}

// ArrayDefinition is what an array class is made from (JVMS 5.3.3).
type ArrayDefinition struct {
	Component  *Class
	Object     *Class
	Interfaces []*Class // Cloneable and Serializable
	// Above has the array classes of the component's [Class.DirectSupertypes].
	Above []*Class
}

// DirectSupertypes returns the types directly above c, the one along the display first.
func (c *Class) DirectSupertypes() []*Class {
	var above []*Class
	if component := c.ComponentType(); component != nil {
		for _, super := range component.DirectSupertypes() {
			above = append(above, super.ArrayType())
		}
		if above != nil {
			return above
		}
	}
	if super := c.Super(); super != nil {
		above = append(above, super)
	}
	for i := range c.Interfaces() {
		above = append(above, i)
	}
	return above
}

// DefineArray makes the structure of an array class, which is dormant.
func (n *Arena) DefineArray(d ArrayDefinition) (*Class, error) {
	component, parents := d.Component, d.Above
	if len(parents) == 0 {
		parents = append([]*Class{d.Object}, d.Interfaces...)
	}
	secondaries := secondariesAbove(parents)
	c, table, err := n.defineFileless("["+component.Descriptor(), len(d.Object.VTable()), len(d.Interfaces), len(secondaries))
	if err != nil {
		return nil, err
	}
	c.Kind, c.Dimensions, c.Component, c.Superclass = 'L', component.Dimensions+1, component.Self, d.Object.Self
	c.Access = component.Access&classfile.AccPublic | syntheticAccess
	c.Flags = component.Flags&abi.ClassUnloadable | abi.ClassCloneable
	c.Shape, c.ElementShift = abi.ShapeRefArray, uint8(bits.TrailingZeros32(storageSize(component.Kind)))
	if component.IsPrimitive() {
		c.Shape = abi.ShapePrimitiveArray
	}
	copy(c.VTable(), d.Object.VTable())
	for i, super := range d.Interfaces {
		values[abi.Offset](c.base(), c.interfaces)[i] = super.Self
	}
	c.placeInHierarchy(parents[0], component.IsPrimitive() || component.IsPrimary(), table, secondaries)
	return c, nil
}

func (n *Arena) defineFileless(name string, slots, interfaceCount, secondaryCount int) (*Class, span, error) {
	p := plan{abi.ClassVTable + 4*uint32(slots)}
	table := p.add(int(secondarySlots(secondaryCount)), uint32(abi.SecondarySize))
	interfaces := p.add(interfaceCount, 4)
	room := p.add(len(name), 1)
	at, err := n.Allocate(Meta, p.size)
	if err != nil {
		return nil, span{}, err
	}
	c := n.area.Class(at)
	c.Self, c.vtableSize, c.interfaces = at, uint32(slots), interfaces.in(at)
	c.extent = region.Extent{Start: uint32(at), Size: p.size}
	c.setName(name, room.in(at))
	return c, table.in(at), c.placeCells(n)
}
