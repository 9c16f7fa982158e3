package methodarea

import (
	"fmt"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/region"
)

// HiddenSeparator stands between a hidden class's declared name and its unique suffix.
const HiddenSeparator = '+'

// Definition is what a class structure is made from. Its supertypes are loaded.
type Definition struct {
	File       *classfile.File
	Name       string // a hidden class may be named otherwise than its file says
	Super      *Class
	Interfaces []*Class
	Hidden     bool
	Unloadable bool
	Trusted    bool // honour the VM's annotations
	// Transient keeps the class file out of the metadata, and so out of the cache.
	Transient bool
	Inject    bool // add an int for the VM to each instance
}

// Activation is what a run gives a class when it loads it.
type Activation struct {
	Loader, Unit uint32
	Entry        uintptr // where calls of its methods go at first
}

// plan lays out the pieces of a block before the block is allocated.
type plan struct{ size uint32 }

func (p *plan) add(count int, size uint32) span {
	s := span{abi.Offset(region.AlignUp(p.size, 8)), uint32(count)}
	p.size = uint32(s.start) + s.length*size
	return s
}

func (s span) in(block abi.Offset) span { return span{block + s.start, s.length} }

// Define makes the structure of a class or interface, and prepares it (JVMS 5.4.2).
// The class is active but not yet part of the hierarchy.
func (n *Arena) Define(d Definition, a Activation) (*Class, error) {
	file, parents, slots := d.File, d.Interfaces, len(d.File.Methods)
	if d.Super != nil {
		parents = append(parents[:len(parents):len(parents)], d.Super)
		slots += len(d.Super.VTable())
	}
	secondaries := secondariesAbove(parents)
	p := plan{abi.ClassVTable + 4*uint32(slots)}
	var (
		table       = p.add(int(secondarySlots(len(secondaries))), uint32(abi.SecondarySize))
		name        = p.add(len(d.Name)+len("+0x0000000000000000"), 1)
		interfaces  = p.add(len(d.Interfaces), 4)
		methodIndex = p.add(int(indexSize(len(file.Methods))), 2)
		methods     = p.add(len(file.Methods), region.SizeOf[Method]())
		fieldIndex  = p.add(int(indexSize(len(file.Fields))), 2)
		fields      = p.add(len(file.Fields), region.SizeOf[Field]())
		poolOffsets = p.add(len(file.Pool.Offsets()), 4)
		links       = p.add(linkTableLength(file.Pool), 4)
		data        = span{length: uint32(len(file.Data))}
	)
	if !d.Transient {
		data = p.add(len(file.Data), 1)
	}
	at, err := n.Allocate(Meta, p.size)
	if data = data.in(at); err == nil && d.Transient {
		data.start, err = n.Allocate(Cells, data.length)
	}
	if err != nil {
		return nil, err
	}
	c := n.area.Class(at)
	*c = Class{
		Class:      abi.Class{Self: at},
		interfaces: interfaces.in(at), methodIndex: methodIndex.in(at), methods: methods.in(at),
		fieldIndex: fieldIndex.in(at), fields: fields.in(at), poolOffsets: poolOffsets.in(at),
		links: links.in(at).start, file: data, extent: region.Extent{Start: uint32(at), Size: p.size},
		Attributes: file.Attributes, Access: file.Access, Major: file.Major, Minor: file.Minor,
		This: file.This, Kind: 'L', Trusted: d.Trusted,
	}
	copy(c.File(), file.Data)
	copy(c.Pool().Offsets(), file.Pool.Offsets())
	c.describe(d, name.in(at))
	c.placeInHierarchy(d.Super, !c.IsInterface(), table.in(at), secondaries)
	c.declareMembers(file)
	c.layOutInstance(d.Inject, d.Trusted && c.annotatedWith(c.Attributes, "Ljdk/internal/vm/annotation/Contended;"))
	c.classify()
	if err := c.mapReferences(n); err != nil {
		return nil, err
	}
	if err := c.placeCells(n); err != nil {
		return nil, err
	}
	c.Activate(a)
	if err := c.checkFinalOverrides(); err != nil {
		return nil, err
	}
	if c.IsInterface() {
		c.numberInterfaceMethods()
		return c, nil
	}
	c.buildVTable()
	if d.Super == nil {
		return c, nil
	}
	return c, c.buildInterfaceTables(n)
}

func (c *Class) describe(d Definition, name span) {
	if d.Hidden {
		c.Flags |= abi.ClassHidden
		d.Name = fmt.Sprintf("%s%c0x%016x", d.Name, HiddenSeparator, c.Self)
	}
	c.setName(d.Name, name)
	if d.Unloadable {
		c.Flags |= abi.ClassUnloadable
	}
	if c.Access.Has(classfile.AccInterface) {
		c.Flags |= abi.ClassInterface
	}
	if d.Super != nil {
		c.Superclass = d.Super.Self
	}
	for i, super := range d.Interfaces {
		values[abi.Offset](c.base(), c.interfaces)[i] = super.Self
	}
}

func (c *Class) setName(name string, room span) {
	c.name = span{room.start, uint32(copy(values[byte](c.base(), room), name))}
}

func (c *Class) declareMembers(file *classfile.File) {
	pool := c.Pool()
	declare := func(m classfile.Member, number int, index span) member {
		hash := Sign(pool.UTF8(m.Name), pool.UTF8(m.Descriptor)).hash
		addToIndex(values[uint16](c.base(), index), hash, number)
		return member{hash, m.Attributes, m.Name, m.Descriptor, m.Access, c.traitsOf(m.Attributes)}
	}
	for i, f := range file.Fields {
		c.Fields()[i] = Field{
			Self: c.fields.start + abi.Offset(uint32(i)*region.SizeOf[Field]()), holder: c.Self,
			member: declare(f, i, c.fieldIndex), Index: uint16(i), Kind: classfile.KindOf(pool.UTF8(f.Descriptor)),
		}
	}
	polymorphic := c.Trusted && declaresPolymorphicMethods(c.Name())
	for i, declared := range file.Methods {
		m, descriptor := &c.Methods()[i], pool.UTF8(declared.Descriptor)
		*m = Method{
			Method: abi.Method{Self: c.methods.start + abi.Offset(uint32(i)*region.SizeOf[Method]()), Holder: c.Self},
			member: declare(declared, i, c.methodIndex), code: declared.Code, Index: uint16(i),
			ArgWords: uint8(classfile.ParamCount(descriptor)), Result: classfile.KindOf(classfile.Result(descriptor)),
		}
		if !m.IsStatic() {
			m.ArgWords++
		}
		if polymorphic && m.IsNative() && m.Access.Has(classfile.AccVarargs) {
			m.Traits |= SignaturePolymorphic
		}
		if c.IsHidden() {
			m.Traits |= Hidden
		}
	}
}

// placeCells gives methods, static fields and constants their cells and roots. It runs
// twice over the class: to measure, and then to record.
func (c *Class) placeCells(arena *Arena) error {
	cellsSize, rootsSize := c.assignCells(0, 0)
	cells, err := arena.Allocate(Cells, uint32(cellsSize))
	if err != nil {
		return err
	}
	roots, err := arena.Allocate(Roots, uint32(rootsSize))
	if err != nil {
		return err
	}
	c.cellsSize, c.rootsSize = uint32(cellsSize), uint32(rootsSize)
	c.assignCells(cells, roots)
	return nil
}

func (c *Class) assignCells(cells, roots abi.Offset) (cellsEnd, rootsEnd abi.Offset) {
	cell := func(size, alignment uint32) abi.Offset {
		at := region.AlignUp(cells, abi.Offset(alignment))
		cells = at + abi.Offset(size)
		return at
	}
	root := func() abi.Offset {
		roots += abi.RefSize
		return roots - abi.RefSize
	}
	c.Cells, c.Mirror = cell(region.SizeOf[ClassState](), 8), root()
	for i := range c.Methods() {
		c.Methods()[i].Cells = cell(region.SizeOf[abi.MethodCells](), 8)
	}
	for i := range c.Fields() {
		switch f := &c.Fields()[i]; {
		case !f.IsStatic():
		case f.Kind == 'L':
			f.Offset = uint32(root())
		default:
			// Unsafe updates a small variable through the int that contains it.
			size := max(storageSize(f.Kind), 4)
			f.Offset = uint32(cell(size, size))
		}
	}
	if c.links == 0 {
		return region.AlignUp(cells, 8), roots
	}
	pool, links := c.Pool(), c.linkTable()
	links[0], links[len(links)-1] = cell(0, 8), roots
	for i := range classfile.Index(pool.Len()) {
		if tag := pool.Tag(i); tag == classfile.TagClass || tag == classfile.TagDynamic {
			links[i] = cell(pairedSize, 8) | paired
			root()
		}
	}
	for i := range classfile.Index(pool.Len()) {
		switch pool.Tag(i) {
		case classfile.TagFieldref:
			links[i] = cell(region.SizeOf[abi.FieldLink](), 4)
		case classfile.TagMethodref, classfile.TagInterfaceMethodref:
			links[i] = cell(region.SizeOf[abi.MethodLink](), 4)
		case classfile.TagString, classfile.TagMethodType, classfile.TagMethodHandle:
			links[i] = root()
		default:
		}
	}
	return region.AlignUp(cells, 8), roots
}

// Activate gives a dormant class, whose cells are zero, its state for this run.
func (c *Class) Activate(a Activation) {
	state := c.State()
	state.Loader, state.Unit = a.Loader, a.Unit
	for i := range c.Methods() {
		m := &c.Methods()[i]
		*m.State() = abi.MethodCells{Entry: a.Entry, Method: m.Self}
	}
	c.SetStage(Loaded)
}
