package vm

import (
	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/vm/saved"
)

// Cache keeps layers between runs.
type Cache = saved.Cache

// openCache finds the layer to start from.
func (vm *VM) openCache() saved.Extent {
	o := &vm.options
	extent := vm.saved.Open(o.Cache, uint64(vm.runtime.cpu), saved.Policy{
		Start: o.mayStartSaved(), Optimised: o.maySaveOptimised(), ModuleKey: o.moduleKey(),
	})
	if o.Heap.SnapshotSize = extent.SnapshotSize; vm.hasAgents() {
		vm.saved.Abandon()
	}
	return extent
}

func (vm *VM) mapCache() error {
	return vm.saved.Map(saved.Machine{
		Host: (*savedHost)(vm), Space: vm.space, Area: vm.area, Code: vm.code, Image: vm.image, Strings: &vm.strings,
	})
}

// savedHost is the VM, as its store of saved work sees it.
type savedHost VM

func (h *savedHost) Heap() *heap.Heap                   { return h.heap }
func (h *savedHost) ArenaOf(c *Class) *methodarea.Arena { return (*VM)(h).unitOf(c).arena }
func (h *savedHost) HasRoutine(m *Method) bool          { return (*VM)(h).hasRoutine(m) }
func (h *savedHost) CodeInstalled(blob *code.Blob)      { (*VM)(h).codeInstalled(blob) }

func (h *savedHost) Essentials() []*Class {
	return []*Class{h.known.class, h.known.string, h.known.byteArray}
}

func (h *savedHost) MirroredClass(object heap.Ref) *Class {
	if h.heap.ClassOf(object) != h.known.class.Self {
		return nil
	}
	return h.area.Class(*heap.Field[abi.Offset](h.heap, object, h.library.MirrorClass))
}

func (h *savedHost) IsInBase(c *Class) bool {
	return h.loaders.boot.classes[c.Name()] == c && (*VM)(h).ModuleOfClass(c) == h.modules.Base() && c.HasSavedFile()
}

func (h *savedHost) Activate(classes []saved.StartClass) {
	vm, boot := (*VM)(h), h.loaders.boot
	boot.classes, boot.unit.classes = make(map[string]*Class, len(classes)), make([]*Class, 0, len(classes))
	for _, each := range classes {
		c := vm.area.Class(each.Class)
		c.Claim()
		boot.unit.arena.Adopt(c, nil)
		c.Activate(methodarea.Activation{Loader: boot.id, Unit: boot.unit.id, Entry: vm.runtime.prepare})
		c.State().Module, c.State().Verified, c.State().Published = vm.modules.Base().ID, true, true
		c.SetStage(each.Stage)
		switch {
		case c.IsPrimitive():
			vm.known.primitives[c.Kind], c.State().NestHost = c, c.Self
			continue
		case c.IsArray():
			c.State().NestHost = c.Self
			c.ComponentType().SetArrayType(c)
		default:
			vm.loaders.counts.Loaded++
			boot.classes[c.Name()] = c
			c.JoinHierarchy()
			vm.noteLibraryClass(c)
		}
		boot.unit.classes = append(boot.unit.classes, c)
	}
	for _, c := range boot.unit.classes {
		if c.IsArray() {
			vm.heap.Store(vm.heap.Root(c.Mirror), vm.known.mirror.component, vm.heap.Root(c.ComponentType().Mirror))
		}
	}
}
