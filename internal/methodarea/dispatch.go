package methodarea

import (
	"fmt"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
)

// FinalOverrideError reports a method that overrides a final one.
type FinalOverrideError struct {
	Class  string // the external name of the offending class
	Method *Method
}

func (e *FinalOverrideError) Error() string {
	return fmt.Sprintf("class %s overrides final method %s.%s%s",
		e.Class, e.Method.Class().ExternalName(), e.Method.Name(), e.Method.Descriptor())
}

// VTable returns the virtual table: the offsets of the cells of the selected methods.
func (c *Class) VTable() []abi.Offset {
	if c.IsInterface() {
		return nil
	}
	return values[abi.Offset](c.base(), span{c.Self + abi.ClassVTable, c.vtableSize})
}

// InterfaceTable returns c's table for a superinterface, in the form of VTable.
func (c *Class) InterfaceTable(super *Class) []abi.Offset {
	if slot := c.secondary(super); slot != nil && slot.Table != 0 {
		return values[abi.Offset](c.base(), span{slot.Table, super.vtableSize})
	}
	return nil
}

func (m *Method) isVirtual() bool {
	return m.Access&(classfile.AccStatic|classfile.AccPrivate) == 0 && m.Name()[0] != '<'
}

func (m *Method) isPackagePrivate() bool {
	return m.Access&(classfile.AccPublic|classfile.AccProtected|classfile.AccPrivate) == 0
}

// canOverride is the direct case of JVMS 5.4.5, for methods with one signature.
func (m *Method) canOverride(above *Method) bool {
	return !above.isPackagePrivate() || m.Class().SamePackage(above.Class())
}

// overridesSlot reports whether m overrides any method that has held a slot above it,
// which makes overriding transitive.
func (m *Method) overridesSlot(slot int) bool {
	for c := m.Class().Super(); c != nil && slot < len(c.VTable()); c = c.Super() {
		if m.canOverride(c.methodOfCells(c.VTable()[slot])) {
			return true
		}
	}
	return false
}

func (m *Method) takeSlot(dispatch abi.Dispatch, offset int) {
	m.Dispatch, m.Slot = dispatch, uint32(offset)
}

// checkFinalOverrides applies the rule of JVMS 5.3.5 on final methods.
func (c *Class) checkFinalOverrides() error {
	for i := range c.Methods() {
		m := &c.Methods()[i]
		if !m.isVirtual() {
			continue
		}
		signature := m.Signature()
		for super := c.Super(); super != nil; super = super.Super() {
			above := super.DeclaredMethod(signature)
			if above != nil && above.IsFinal() && above.isVirtual() && m.canOverride(above) {
				return &FinalOverrideError{Class: c.ExternalName(), Method: above}
			}
		}
	}
	return nil
}

// numberInterfaceMethods gives an interface's methods their slots.
func (c *Class) numberInterfaceMethods() {
	for i := range c.Methods() {
		m := &c.Methods()[i]
		if !m.IsStatic() && !m.IsAbstract() {
			c.HasDefaults = true
		}
		if m.isVirtual() {
			m.takeSlot(abi.DispatchInterface, 4*int(c.vtableSize))
			c.vtableSize++
		}
	}
}

// buildVTable fills the virtual table, which has room for a slot for every method.
func (c *Class) buildVTable() {
	var table []abi.Offset
	super := c.Super()
	if super != nil {
		table = super.VTable()
	}
	room := span{c.Self + abi.ClassVTable, uint32(len(table)) + c.methods.length}
	table = append(values[abi.Offset](c.base(), room)[:0], table...)
	overridable := func(m *Method) bool { return !m.IsFinal() && !c.Access.Has(classfile.AccFinal) }
	for slot, cells := range table {
		above := c.methodOfCells(cells)
		m := c.override(above)
		if m == nil || !m.overridesSlot(slot) {
			continue
		}
		table[slot] = m.Cells
		// A package-private method needs a slot that other packages cannot override.
		if overridable(m) && (!m.isPackagePrivate() || above.isPackagePrivate()) {
			m.takeSlot(abi.DispatchVirtual, abi.ClassVTable+4*slot)
		}
	}
	for i := range c.Methods() {
		if m := &c.Methods()[i]; m.Dispatch == abi.DispatchDirect && overridable(m) && m.isVirtual() {
			m.takeSlot(abi.DispatchVirtual, abi.ClassVTable+4*len(table))
			table = append(table, m.Cells)
		}
	}
	c.vtableSize = uint32(len(table))
}

// override returns the virtual method that c declares with another's signature, or nil.
func (c *Class) override(above *Method) *Method {
	if c.methods.length == 0 {
		return nil
	}
	index, mask := values[uint16](c.base(), c.methodIndex), c.methodIndex.length-1
	for i := above.hash; index[i&mask] != 0; i++ {
		// Comparing hashes first leaves the other class's constant pool untouched.
		if m := &c.Methods()[index[i&mask]-1]; m.hash == above.hash && m.matches(c, above.Signature()) && m.isVirtual() {
			return m
		}
	}
	return nil
}

// SelectForInterface returns the method of JVMS 5.4.6 for a call of an interface
// method on an instance of c, with whether several default methods conflict.
func (c *Class) SelectForInterface(resolved *Method) (selected *Method, conflict bool) {
	for holder := c; holder != nil; holder = holder.Super() {
		if m := holder.override(resolved); m != nil {
			return m, false
		}
	}
	return c.SelectDefault(resolved.Signature())
}

// buildInterfaceTables selects a method for each slot of each superinterface. Tables
// that equal the superclass's are shared with it.
func (c *Class) buildInterfaceTables(arena *Arena) error {
	type placed struct {
		slot  *abi.Secondary
		start int
	}
	var slots []abi.Offset
	var tables []placed
	super := c.Super()
	for i := range c.AllInterfaces() {
		inherited, start := super.InterfaceTable(i), len(slots)
		for k := range i.Methods() {
			if m := &i.Methods()[k]; m.Dispatch == abi.DispatchInterface {
				slots = append(slots, c.interfaceSlot(m, inherited))
			}
		}
		switch {
		case start == len(slots):
		case slices.Equal(slots[start:], inherited):
			c.secondary(i).Table, slots = super.secondary(i).Table, slots[:start]
		default:
			tables = append(tables, placed{c.secondary(i), start})
		}
	}
	if len(slots) == 0 {
		return nil
	}
	at, err := c.extend(arena, 4*uint32(len(slots)))
	if err != nil {
		return err
	}
	copy(values[abi.Offset](c.base(), span{at, uint32(len(slots))}), slots)
	for _, table := range tables {
		table.slot.Table = at + abi.Offset(4*table.start)
	}
	return nil
}

func (c *Class) interfaceSlot(resolved *Method, inherited []abi.Offset) abi.Offset {
	if inherited != nil && c.interfaces.length == 0 && c.override(resolved) == nil {
		return inherited[resolved.Slot/4]
	}
	if m, conflict := c.SelectForInterface(resolved); !conflict && m.IsPublic() {
		return m.Cells
	}
	return abi.SelectionFailed
}
