package classview

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/inspect/report"
	"github.com/cortadovm/cortado/internal/vm"
)

// Structure is what the VM makes of a class in its method area.
type Structure struct {
	Loader       report.Text   `json:"loader"`
	Module       report.Text   `json:"module,omitempty"`
	Superclasses []report.Text `json:"superclasses"`
	Interfaces   []report.Text `json:"interfaces"` // inherited ones too
	// Bytes is the size of its metadata, with the class file.
	Bytes        uint32           `json:"bytes"`
	InstanceSize uint32           `json:"instanceSize,omitempty"` // an interface has none
	Layout       []Part           `json:"layout,omitempty"`
	VTable       []report.Text    `json:"vtable,omitempty"`
	ITables      []InterfaceTable `json:"itables,omitempty"`
}

// Part is a stretch of an instance: a field, the header or padding.
type Part struct {
	Offset uint32      `json:"offset"`
	Size   uint32      `json:"size"`
	Name   report.Text `json:"name"`
	Type   report.Text `json:"type,omitempty"` // only fields have it and a holder
	Holder report.Text `json:"holder,omitempty"`
}

// InterfaceTable has the method that each of an interface's selects.
type InterfaceTable struct {
	Interface report.Text   `json:"interface"`
	Slots     []report.Text `json:"slots"`
}

// AddStructure completes a description from the loaded class.
func (c *Class) AddStructure(t *vm.Thread, class *vm.Class) {
	machine := t.VM()
	s := &Structure{
		Loader: report.Text(t.LoaderName(machine.DefiningLoader(class))), Module: report.Text(machine.ModuleOfClass(class).Name),
		Bytes: class.Extent().Size, Superclasses: []report.Text{}, Interfaces: []report.Text{},
	}
	for super := class.Super(); super != nil; super = super.Super() {
		s.Superclasses = append(s.Superclasses, report.Clone(super.ExternalName()))
	}
	slots := func(table []abi.Offset) (methods []report.Text) {
		for _, cells := range table {
			methods = append(methods, spellSlot(machine.Area().MethodOfCells(cells)))
		}
		return methods
	}
	for _, super := range slices.SortedFunc(class.AllInterfaces(), func(a, b *vm.Class) int { return cmp.Compare(a.Name(), b.Name()) }) {
		name := report.Clone(super.ExternalName())
		s.Interfaces = append(s.Interfaces, name)
		if table := class.InterfaceTable(super); table != nil {
			s.ITables = append(s.ITables, InterfaceTable{name, slots(table)})
		}
	}
	if !class.IsInterface() {
		s.InstanceSize, s.Layout, s.VTable = class.Size, layoutOf(class), slots(class.VTable())
	}
	for i := range class.Methods() {
		c.Methods[i].Dispatch = spellDispatch(&class.Methods()[i])
	}
	c.Structure = s
}

func spellSlot(m *vm.Method) report.Text {
	switch {
	case m == nil:
		return "(no method can be selected)"
	case m.IsAbstract():
		return clip("abstract " + classfile.JavaMethod(m.Class().Name(), m.Name(), m.Descriptor()))
	}
	return clip(classfile.JavaMethod(m.Class().Name(), m.Name(), m.Descriptor()))
}

func spellDispatch(m *vm.Method) string {
	const slotSize = 4
	switch m.Dispatch {
	case abi.DispatchVirtual:
		return fmt.Sprint("virtual slot ", (m.Slot-abi.ClassVTable)/slotSize)
	case abi.DispatchInterface:
		return fmt.Sprint("interface slot ", m.Slot/slotSize)
	default:
		return "direct"
	}
}

func layoutOf(class *vm.Class) []Part {
	parts := []Part{{Size: abi.HeaderSize, Name: "(header)"}}
	if class.Injected != 0 {
		parts = append(parts, Part{Offset: class.Injected, Size: uint32(classfile.Int.Size()), Name: "(added by the VM)"})
	}
	for holder := class; holder != nil; holder = holder.Super() {
		for i := range holder.Fields() {
			if f := &holder.Fields()[i]; !f.IsStatic() {
				parts = append(parts, Part{
					f.Offset, uint32(f.Kind.Size()), report.Clone(f.Name()),
					report.Clone(classfile.JavaType(f.Descriptor())), report.Clone(holder.ExternalName()),
				})
			}
		}
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.Offset, b.Offset) })
	var layout []Part
	end := uint32(0)
	for _, part := range append(parts, Part{Offset: class.Size}) {
		if part.Offset > end {
			layout = append(layout, Part{Offset: end, Size: part.Offset - end, Name: "(padding)"})
		}
		layout, end = append(layout, part), part.Offset+part.Size
	}
	return layout[:len(layout)-1]
}
