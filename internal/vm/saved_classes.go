package vm

import (
	"bytes"
	"crypto/sha256"
	"hash/crc32"
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/layer"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
	"github.com/cortadovm/cortado/internal/vm/modules"
)

// savedClass is the record of a class structure. With the class's supertypes, it is all
// that the structure, and so its baseline code, was made from.
type savedClass struct {
	Class abi.Offset
	classKey
	// SharedLoaders has a bit for each superclass with the same loader, the nearest lowest:
	// which methods override depends on that.
	SharedLoaders uint32
}

// classKey is what is known of a class before its supertypes are loaded.
type classKey struct {
	Digest [sha256.Size]byte // of a generated class's file, which is not saved
	// Host keeps equal hidden classes of different hosts apart, so that each has the same
	// structure in every run.
	Host                                                            abi.Offset
	FromImage, Generated, Hidden, Boot, Trusted, Mortal, Preview, _ bool
}

// keyOf returns a source's key, and the owner of its records.
func (vm *VM) keyOf(source *ClassSource) (key classKey, owner uint32) {
	key = classKey{
		FromImage: source.fromImage, Generated: source.isGenerated(), Hidden: source.Hidden,
		Boot: source.Loader.IsBoot(), Trusted: source.honoursAnnotations(), Mortal: source.isMortal(),
		Preview: vm.options.Preview && !source.fromImage,
	}
	if source.Hidden {
		key.Host = source.Lookup.Self
	}
	if key.Generated {
		key.Digest = sha256.Sum256(source.Data)
	}
	if key.FromImage {
		return key, methodarea.HashName(source.Name)
	}
	return key, crc32.ChecksumIEEE(source.Data) ^ uint32(key.Host)
}

// deepestSaved is how many superclasses a savedClass can describe.
const deepestSaved = 32

func sharedLoaders(l *Loader, super *Class) (bits uint32, ok bool) {
	for depth := 0; super != nil; depth, super = depth+1, super.Super() {
		if depth == deepestSaved {
			return 0, false
		}
		if super.State().Loader == l.id {
			bits |= 1 << depth
		}
	}
	return bits, true
}

// dormantClass returns a saved class structure, or nil if it is damaged.
func (vm *VM) dormantClass(at abi.Offset) *Class {
	l := vm.saved.layer
	if !l.Intact(layer.Meta, uint64(at), abi.ClassVTable) {
		return nil
	}
	c := vm.area.Class(at)
	if extent := c.Extent(); !l.Intact(layer.Meta, uint64(extent.Start), uint64(extent.Size)) {
		return nil
	}
	return c
}

func (vm *VM) recordClass(c *Class, source *ClassSource) {
	if !vm.saved.recording.Load() {
		return
	}
	const costPerByte = 4
	if shared, ok := sharedLoaders(source.Loader, c.Super()); ok {
		size := c.Extent().Size
		record(&vm.saved, recordClass, source.owner, size, costPerByte*int64(size), savedClass{c.Self, source.key, shared})
	}
}

// findSaved returns a dormant class that was made from the same file over the same
// supertypes, which it loads, and claims it. It returns nil if there is none.
func (t *Thread) findSaved(source *ClassSource) (*Class, error) {
	if t.vm.options.Cache == nil {
		return nil, nil
	}
	source.key, source.owner = t.vm.keyOf(source)
	var supertypes *methodarea.Definition
	var best *Class
	for data := range t.vm.saved.layer.Find(recordClass, source.owner) {
		saved := &region.Values[savedClass](data)[0]
		if saved.classKey != source.key {
			continue
		}
		c := t.vm.dormantClass(saved.Class)
		if c == nil || c.IsClaimed() || !t.vm.isMadeFrom(c, source) {
			continue
		}
		if supertypes == nil {
			names, ok := t.vm.savedSupertypes(c)
			if !ok {
				return nil, nil
			}
			if source.Name == "" {
				source.Name = c.DeclaredName()
			}
			d, err := t.resolveSupertypes(source, names)
			if err != nil {
				return nil, err
			}
			supertypes = &d
		}
		shared, _ := sharedLoaders(source.Loader, supertypes.Super)
		// Records come newest first. Taking the oldest gives equal classes the same order in every run.
		if c.Super() == supertypes.Super && shared == saved.SharedLoaders &&
			slices.Equal(slices.Collect(c.Interfaces()), supertypes.Interfaces) {
			best = c
		}
	}
	if best == nil || !best.Claim() {
		return nil, nil
	}
	t.vm.saved.used.Add(int64(best.Extent().Size))
	if source.Origin == "jrt:/"+modules.Base && source.fromImage {
		t.vm.saved.start.propose(best)
	}
	return best, nil
}

func (vm *VM) isMadeFrom(c *Class, source *ClassSource) bool {
	switch {
	case source.Name != "" && source.Name != c.DeclaredName():
		return false
	case source.key.Generated, source.fromImage && !vm.saved.layer.Recheck:
		return true
	}
	same := bytes.Equal(c.File(), source.Data)
	if !same && source.fromImage {
		vm.saved.layer.Condemn()
	}
	return same
}

func (vm *VM) savedSupertypes(c *Class) (names supertypeNames, intact bool) {
	for super := range c.Interfaces() {
		if vm.dormantClass(region.OffsetOf[abi.Offset](vm.space, super)) == nil {
			return names, false
		}
		names.interfaces = append(names.interfaces, super.Name())
	}
	if super := c.Super(); super != nil {
		if vm.dormantClass(region.OffsetOf[abi.Offset](vm.space, super)) == nil {
			return names, false
		}
		names.super = super.Name()
	}
	return names, true
}

// adoptFileless returns the saved array class or primitive type of a record that has the
// given supertypes, or nil.
func (vm *VM) adoptFileless(u *unit, kind layer.Kind, owner abi.Offset, above ...*Class) *Class {
	for at := range vm.saved.offsets(kind, owner) {
		c := vm.dormantClass(at)
		if c != nil && !slices.ContainsFunc(above, func(super *Class) bool { return !c.IsSubtypeOf(super) }) && c.Claim() {
			u.arena.Adopt(c, nil)
			if u == vm.loaders.boot.unit {
				vm.saved.start.propose(c)
			}
			return c
		}
	}
	return nil
}

func (vm *VM) primitiveStructure(kind classfile.Kind) (*Class, error) {
	u := vm.loaders.boot.unit
	if c := vm.adoptFileless(u, recordPrimitive, abi.Offset(kind)); c != nil {
		return c, nil
	}
	c, err := u.arena.DefinePrimitive(kind.String(), kind)
	if err == nil {
		record(&vm.saved, recordPrimitive, uint32(kind), 0, 0, c.Self)
	}
	return c, err
}

// arrayStructure returns a dormant array class.
func (vm *VM) arrayStructure(d methodarea.ArrayDefinition) (*Class, error) {
	u := vm.unitOf(d.Component)
	if c := vm.adoptFileless(u, recordArray, d.Component.Self, d.Above...); c != nil {
		return c, nil
	}
	return u.arena.DefineArray(d)
}

// isSaved reports whether a structure in the method area came with the layer.
func (vm *VM) isSaved(at abi.Offset) bool {
	return vm.saved.layer != nil && uint32(at) < vm.saved.layer.Tops[methodarea.Meta]
}

// replayVerification loads the classes that verifying c did in an earlier run, and reports
// whether they are the same: the verdict then is too.
func (t *Thread) replayVerification(c *Class) (bool, error) {
	for data := range t.vm.saved.layer.Find(recordVerified, uint32(c.Self)) {
		for _, at := range region.Values[abi.Offset](data) {
			saved := t.vm.dormantClass(at)
			if saved == nil {
				return false, nil
			}
			if loaded, err := t.LoadClass(t.vm.DefiningLoader(c), saved.Name()); loaded != saved {
				return false, err
			}
		}
		return true, nil // older records are of classes that have changed since
	}
	return false, nil
}

func (vm *VM) recordVerification(c *Class, loaded []abi.Offset) {
	const costPerByte = 8
	record(&vm.saved, recordVerified, uint32(c.Self), 0, costPerByte*int64(len(c.File())), loaded...)
}
