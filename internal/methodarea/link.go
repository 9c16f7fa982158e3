package methodarea

import (
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// Link says where the run-time constant pool keeps what a constant resolves to.
type Link struct {
	// Cells is an abi.ClassLink, FieldLink or MethodLink, or a dynamic constant's ValueLink.
	Cells abi.Offset
	// Root holds the object of a String, Class, MethodType, MethodHandle or dynamic constant.
	Root abi.Offset
}

// A class's table of links has one offset for each constant: of its cells, or of its root. Those
// that have both are marked, and have pairedSize bytes of cells each, in the order of their roots.
// Where the two runs start is in the table's first place, which no constant has, and one more.
const (
	paired     = 1
	pairedSize = 16
)

var _ [pairedSize - max(unsafe.Sizeof(abi.ClassLink{}), unsafe.Sizeof(abi.ValueLink{}))]byte

func linkTableLength(pool classfile.Pool) int { return pool.Len() + 1 }

func (c *Class) linkTable() []abi.Offset {
	return values[abi.Offset](c.base(), span{c.links, c.poolOffsets.length + 1})
}

// Link returns the places of a constant.
func (c *Class) Link(i classfile.Index) Link {
	switch table := c.linkTable(); {
	case table[i] >= abi.RootsStart:
		return Link{Root: table[i]}
	case table[i]&paired == 0:
		return Link{Cells: table[i]}
	default:
		cells := table[i] &^ paired
		return Link{cells, table[len(table)-1] + (cells-table[0])/pairedSize*abi.RefSize}
	}
}

// ClassLink returns the cells of a Class constant.
func (c *Class) ClassLink(i classfile.Index) *abi.ClassLink {
	return view[abi.ClassLink](c.base(), c.Link(i).Cells)
}

// FieldLink returns the cells of a Fieldref.
func (c *Class) FieldLink(i classfile.Index) *abi.FieldLink {
	return view[abi.FieldLink](c.base(), c.Link(i).Cells)
}

// MethodLink returns the cells of a Methodref or an InterfaceMethodref.
func (c *Class) MethodLink(i classfile.Index) *abi.MethodLink {
	return view[abi.MethodLink](c.base(), c.Link(i).Cells)
}

// ValueLink returns the cells of a dynamic constant.
func (c *Class) ValueLink(i classfile.Index) *abi.ValueLink {
	return view[abi.ValueLink](c.base(), c.Link(i).Cells)
}
