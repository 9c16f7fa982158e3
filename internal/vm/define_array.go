package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// ArrayOf returns the class of arrays of a type (JVMS 5.3.3).
func (t *Thread) ArrayOf(component *Class) (*Class, error) {
	if array := component.ArrayType(); array != nil {
		return array, nil
	}
	if component.Dimensions == classfile.MaxDimensions {
		return nil, t.Throw(IllegalArgumentException, "")
	}
	known := &t.vm.known
	d := methodarea.ArrayDefinition{Component: component, Object: known.object, Interfaces: known.arrayInterfaces}
	for _, super := range component.DirectSupertypes() {
		above, err := t.ArrayOf(super)
		if err != nil {
			return nil, err
		}
		d.Above = append(d.Above, above)
	}
	u := t.vm.unitOf(component)
	array, err := t.vm.arrayStructure(d)
	if err != nil {
		return nil, err
	}
	if err := t.activateFileless(array, u, component.State().Module); err != nil {
		return nil, err
	}
	t.vm.loaders.mu.Lock()
	defer t.vm.loaders.mu.Unlock()
	if component.ArrayType() == nil {
		u.classes = append(u.classes, array)
		array.State().Published = true
		component.SetArrayType(array)
		t.vm.saved.RecordArray(array)
	}
	return component.ArrayType(), nil
}

func (t *Thread) activateFileless(c *Class, u *unit, module uint32) error {
	defer t.Release(t.Mark())
	c.Activate(methodarea.Activation{Loader: u.loader.id, Unit: u.id})
	c.State().Module, c.State().NestHost = module, c.Self
	c.SetStage(abi.ClassInitialised)
	return t.makeMirror(c, t.Hold(0), t.Hold(0))
}
