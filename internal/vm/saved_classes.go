package vm

import (
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/modules"
	"github.com/cortadovm/cortado/internal/vm/saved"
)

// findSaved claims a dormant class that was made from the same file over the same supertypes,
// which it loads. It returns nil if there is none.
func (t *Thread) findSaved(source *ClassSource) (*Class, error) {
	if t.vm.options.Cache == nil {
		return nil, nil
	}
	source.id = saved.Identify(source.Name, source.Data, t.vm.circumstancesOf(source))
	c, err := t.vm.saved.ClaimClass(source.id, source.Name, source.Data, source.Loader.id, func(like *Class) (methodarea.Definition, error) {
		source.Name = like.DeclaredName()
		return t.resolveSupertypes(source, supertypeNamesOf(like))
	})
	if c != nil && source.fromImage && source.Origin == "jrt:/"+modules.Base {
		t.vm.saved.ProposeForStart(c)
	}
	return c, err
}

func (vm *VM) circumstancesOf(source *ClassSource) saved.Circumstances {
	c := saved.Circumstances{
		FromImage: source.fromImage, Generated: source.isGenerated(), Hidden: source.Hidden,
		Boot: source.Loader.IsBoot(), Trusted: source.honoursAnnotations(), Mortal: source.isMortal(),
		Preview: vm.options.Preview && !source.fromImage,
	}
	if source.Hidden {
		c.Host = source.Lookup.Self
	}
	return c
}

func supertypeNamesOf(c *Class) (names supertypeNames) {
	for super := range c.Interfaces() {
		names.interfaces = append(names.interfaces, super.Name())
	}
	if super := c.Super(); super != nil {
		names.super = super.Name()
	}
	return names
}

// primitiveStructure returns a dormant primitive type.
func (vm *VM) primitiveStructure(kind classfile.Kind) (*Class, error) {
	u := vm.loaders.boot.unit
	if c := vm.saved.ClaimPrimitive(kind); c != nil {
		return vm.adoptFileless(u, c), nil
	}
	c, err := u.arena.DefinePrimitive(kind.String(), kind)
	if err == nil {
		vm.saved.RecordPrimitive(c)
	}
	return c, err
}

// arrayStructure returns a dormant array class.
func (vm *VM) arrayStructure(d methodarea.ArrayDefinition) (*Class, error) {
	u := vm.unitOf(d.Component)
	if c := vm.saved.ClaimArray(d); c != nil {
		return vm.adoptFileless(u, c), nil
	}
	return u.arena.DefineArray(d)
}

func (vm *VM) adoptFileless(u *unit, c *Class) *Class {
	if u.arena.Adopt(c, nil); u == vm.loaders.boot.unit {
		vm.saved.ProposeForStart(c)
	}
	return c
}
