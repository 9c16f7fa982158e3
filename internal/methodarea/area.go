// Package methodarea holds the structures of classes, interfaces and arrays (JVMS 2.5.4).
//
// A [Class], [Method] or [Field] is a view of the VM's address space, outside Go's
// heap. Each knows its own offset, and so finds the base and everything it refers to.
// A class has three blocks: metadata, which is final once the class is linked; cells,
// which start as zeros; and roots, the cells that hold references.
//
// The package lays classes out and looks members up. Loading, access control and
// everything else that can run Java code is the VM's.
package methodarea

import (
	"errors"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/region"
)

// ErrFull reports that the method area has no room left.
var ErrFull = errors.New("the method area is full")

// Part is one of the three kinds of memory in the method area.
type Part int

// The parts.
const (
	Meta Part = iota
	Cells
	Roots
	partCount
)

var partBounds = [partCount]struct{ start, end, alignment uint32 }{
	Meta:  {abi.MetaStart, abi.MetaEnd, abi.ClassAlignment},
	Cells: {abi.FixedCellsEnd, abi.CellsEnd, 8},
	Roots: {abi.RootsStart, abi.RootsEnd, abi.RefSize},
}

// Area is the method area of one VM. It is safe for concurrent use.
type Area struct {
	region.Placement
	space *region.Region

	mu    sync.Mutex
	parts [partCount]region.Allocator
	used  atomic.Uint64
}

// Tops are the ends of the used memory in each part.
type Tops [partCount]uint32

// New makes a method area in a VM's address space. Memory below tops, which may be
// zero, belongs to dormant classes.
func New(space *region.Region, tops Tops) *Area {
	a := &Area{space: space}
	for part, bounds := range partBounds {
		a.parts[part] = region.NewAllocator(max(bounds.start, tops[part]), bounds.end)
	}
	// Small programs stay in small pages; larger ones save a fault for every class.
	start := region.AlignUp(uint64(a.parts[Meta].Top())+region.HugePageSize/2, region.HugePageSize)
	if start < abi.MetaEnd {
		space.PreferHugePages(start, abi.MetaEnd-start)
	}
	return a
}

// Tops returns how far each part is in use.
func (a *Area) Tops() (tops Tops) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for part := range tops {
		tops[part] = a.parts[part].Top()
	}
	return tops
}

// Used returns the bytes that loaded classes take.
func (a *Area) Used() uint64 { return a.used.Load() }

// Class views the class structure at an offset; zero gives nil.
func (a *Area) Class(at abi.Offset) *Class { return view[Class](a.base(), at) }

// Method views the method structure at an offset; zero gives nil.
func (a *Area) Method(at abi.Offset) *Method { return view[Method](a.base(), at) }

// Field views the field structure at an offset; zero gives nil.
func (a *Area) Field(at abi.Offset) *Field { return view[Field](a.base(), at) }

// MethodOfCells returns the method that owns the cells at an offset.
func (a *Area) MethodOfCells(cells abi.Offset) *Method {
	return a.Method(view[abi.MethodCells](a.base(), cells).Method)
}

func (a *Area) base() unsafe.Pointer { return unsafe.Pointer(region.At[byte](a.space, 0)) }

// Arena owns the memory of classes that die together: those of one loader, or one
// hidden class that its loader does not keep.
type Arena struct {
	area *Area
	// blocks are the arena's own. borrowed are those of saved classes, which stay where they are.
	blocks, borrowed [partCount][]region.Extent
	size             uint64
}

// NewArena returns an empty arena.
func (a *Area) NewArena() *Arena { return &Arena{area: a} }

// Size returns the bytes that the arena's classes take.
func (n *Arena) Size() uint64 { return n.size }

// Allocate returns size bytes of zeros in a part.
func (n *Arena) Allocate(part Part, size uint32) (abi.Offset, error) {
	size = region.AlignUp(size, partBounds[part].alignment)
	n.area.mu.Lock()
	defer n.area.mu.Unlock()
	start, ok := n.area.Allocate(&n.area.parts[part], size)
	if !ok {
		return 0, ErrFull
	}
	n.add(&n.blocks[part], region.Extent{Start: start, Size: size})
	return abi.Offset(start), nil
}

// Borrow makes cells or roots that an earlier run allocated part of the arena.
func (n *Arena) Borrow(part Part, block region.Extent) {
	n.area.mu.Lock()
	defer n.area.mu.Unlock()
	n.add(&n.borrowed[part], block)
}

// Adopt makes a saved class part of the arena. file is its class file, which is copied if it
// was not saved.
func (n *Arena) Adopt(c *Class, file []byte) {
	n.area.mu.Lock()
	defer n.area.mu.Unlock()
	n.grow(c.extent.Size)
	n.add(&n.borrowed[Cells], c.CellsExtent())
	n.add(&n.borrowed[Roots], region.Extent{Start: uint32(c.Mirror), Size: c.rootsSize})
	if !c.HasSavedFile() {
		n.add(&n.borrowed[Cells], region.Extent{Start: uint32(c.file.start), Size: c.file.length})
		copy(c.File(), file)
	}
}

func (n *Arena) grow(size uint32) {
	n.size += uint64(size)
	n.area.used.Add(uint64(size))
}

func (n *Arena) add(blocks *[]region.Extent, block region.Extent) {
	n.grow(block.Size)
	if last := len(*blocks) - 1; last >= 0 && (*blocks)[last].End() == block.Start {
		(*blocks)[last].Size += block.Size
	} else if block.Size > 0 {
		*blocks = append(*blocks, block)
	}
}

func (n *Arena) each(part Part, visit func(block []byte)) {
	for _, blocks := range [][]region.Extent{n.blocks[part], n.borrowed[part]} {
		for _, block := range blocks {
			visit(region.Slice[byte](n.area.space, block.Start, int(block.Size)))
		}
	}
}

// EachRoot visits the arena's roots. The world must be stopped.
func (n *Arena) EachRoot(visit func(*abi.Ref)) {
	n.each(Roots, func(block []byte) {
		roots := region.Values[abi.Ref](block)
		for i := range roots {
			if roots[i] != 0 {
				visit(&roots[i])
			}
		}
	})
}

// Clear zeroes the arena's memory in a part. Without roots and cells, its classes are dormant.
func (n *Arena) Clear(part Part) { n.each(part, func(block []byte) { clear(block) }) }

// Abandon makes a dead arena's classes dormant, and leaves its memory allocated.
func (n *Arena) Abandon() {
	n.Clear(Cells)
	n.Clear(Roots)
	n.area.used.Add(-n.size)
}

// Free returns the memory of dead arenas. Views of their classes become invalid.
func (a *Area) Free(dead ...*Arena) {
	var blocks [partCount][]region.Extent
	for _, arena := range dead {
		arena.Abandon()
		arena.Clear(Meta)
		for part := range blocks {
			blocks[part] = append(blocks[part], arena.blocks[part]...)
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for part := range blocks {
		a.parts[part].Free(blocks[part]...)
	}
}

// extend allocates more metadata for a class.
func (c *Class) extend(arena *Arena, size uint32) (abi.Offset, error) {
	at, err := arena.Allocate(Meta, size)
	if err == nil {
		start, end := min(c.extent.Start, uint32(at)), max(c.extent.End(), uint32(at)+size)
		c.extent = region.Extent{Start: start, Size: end - start}
	}
	return at, err
}

// span locates a run of values.
type span struct {
	start  abi.Offset
	length uint32
}

func view[T any](base unsafe.Pointer, at abi.Offset) *T {
	if at == 0 {
		return nil
	}
	return (*T)(unsafe.Add(base, at))
}

func values[T any](base unsafe.Pointer, s span) []T {
	return unsafe.Slice((*T)(unsafe.Add(base, s.start)), s.length)
}

func text(base unsafe.Pointer, s span) string {
	return unsafe.String((*byte)(unsafe.Add(base, s.start)), s.length)
}
