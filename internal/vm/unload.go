package vm

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/profile"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// unit is classes that are unloaded together (JLS 12.7): those of one loader, or one
// hidden class that its loader does not keep. A unit's roots are strong only while it is
// live: while its keeper, an instance or a frame of one of its classes is reachable.
// Its lists are guarded by the loader registry's lock.
type unit struct {
	id        uint32
	arena     *methodarea.Arena
	loader    *Loader
	keeper    abi.Offset // the root of the ClassLoader, or of the hidden class's mirror
	permanent bool
	recorded  bool // the cache may name its memory
	classes   []*Class
	histories map[*Class]*history
	blobs     []*code.Blob
	kept      map[*unit]bool // other units that this one's roots keep alive
	live      bool           // during a full collection
}

// newUnit registers a unit. The caller holds the registry's lock.
func (vm *VM) newUnit(loader *Loader, permanent bool) *unit {
	u := &unit{arena: vm.area.NewArena(), loader: loader, permanent: permanent, recorded: vm.saved.IsRecording()}
	u.id = vm.loaders.units.Add(u)
	vm.loaders.unitCount.Add(1)
	return u
}

func (vm *VM) unitOf(c *Class) *unit { return vm.loaders.units.At(c.State().Unit) }

// ownCode makes a blob last as long as a class.
func (vm *VM) ownCode(c *Class, blob *code.Blob) {
	if u := vm.unitOf(c); !u.permanent {
		vm.loaders.mu.Lock()
		defer vm.loaders.mu.Unlock()
		u.blobs = append(u.blobs, blob)
	}
}

// freeCode frees a blob of a class that no frame and no cell refers to.
func (vm *VM) freeCode(c *Class, blob *code.Blob) {
	vm.loaders.mu.Lock()
	defer vm.loaders.mu.Unlock()
	u := vm.unitOf(c)
	for i, owned := range slices.Backward(u.blobs) {
		if owned == blob {
			u.blobs = slices.Delete(u.blobs, i, i+1)
			break
		}
	}
	vm.code.Free(blob)
}

// newRoot returns a root that holds a reference for as long as the unit is live.
func (t *Thread) newRoot(u *unit, ref heap.Ref) (abi.Offset, error) {
	root, err := u.arena.Allocate(methodarea.Roots, abi.RefSize)
	if err == nil {
		t.heap.SetRoot(root, ref)
	}
	return root, err
}

// keepAlive makes a class last as long as a unit that refers to it by offset. The caller
// holds the registry's lock.
func (t *Thread) keepAlive(u *unit, c *Class) error {
	other := t.vm.unitOf(c)
	if other.permanent || other == u || u.kept[other] {
		return nil
	}
	if u.kept == nil {
		u.kept = map[*unit]bool{}
	}
	u.kept[other] = true
	_, err := t.newRoot(u, t.Mirror(c))
	return err
}

func (u *unit) reached() bool {
	return slices.ContainsFunc(u.classes, func(c *Class) bool { return c.State().Reached != 0 })
}

func (c *collectorClient) MoreRoots(isLive func(heap.Ref) bool, visit func(*heap.Ref)) (found bool) {
	if !c.loaders.boot.unit.live {
		(*VM)(c).markRunningClasses()
	}
	for u := range c.loaders.units.All {
		// A unit without a keeper is still being made.
		if !u.live && (u.permanent || u.keeper == 0 || isLive(c.heap.Root(u.keeper)) || u.reached()) {
			u.live, found = true, true
			u.arena.EachRoot(visit)
		}
	}
	return found
}

func (vm *VM) markRunningClasses() {
	if !vm.loaders.anyMortal {
		return
	}
	for t := range vm.threads.All {
		for f := range t.Frames {
			if c := f.Method.Class(); c.Flags&abi.ClassUnloadable != 0 {
				c.State().Reached = 1
			}
		}
	}
}

func (c *collectorClient) MarkingDone(func(heap.Ref) bool) {
	for u := range c.loaders.units.All {
		switch {
		case !u.live:
			u.arena.Clear(methodarea.Roots)
			c.loaders.dead = append(c.loaders.dead, u)
			c.loaders.units.Remove(u.id)
			c.loaders.unitCount.Add(-1)
		case !u.permanent:
			for _, class := range u.classes {
				class.State().Reached = 0
			}
		}
		u.live = false
	}
}

// freeDeadUnits unloads what a collection found dead, once it has no more use for their
// class structures. The world is stopped.
func (vm *VM) freeDeadUnits() {
	dead := vm.loaders.dead
	if len(dead) == 0 {
		return
	}
	var classes []*Class
	var blobs []*code.Blob
	for _, u := range dead {
		classes, blobs = append(classes, u.structures()...), append(blobs, u.blobs...)
		if u.loader.unit == u {
			vm.loaders.Remove(u.loader.id)
		}
	}
	for _, c := range classes {
		c.SetStage(methodarea.Dormant)
		for i := range c.Methods() {
			vm.collections.referenceMaps.Delete(c.Methods()[i].Self)
		}
		if !c.IsArray() && c == c.Original() {
			vm.loaders.counts.Unloaded++
			vm.Observe(Event{Kind: ClassUnloaded, Class: c})
			if vm.options.VerboseClass {
				vm.log("class,unload", "unloading class "+c.ExternalName())
			}
		}
	}
	methodarea.LeaveHierarchy(classes)
	vm.classesUnloading()
	vm.forgetInProfiles()
	vm.constraints.Forget(vm.loaders.isGone)
	vm.modules.Forget(vm.loaders.isGone)
	vm.linkage.forgetDead()
	for i := range vm.fieldCache {
		vm.fieldCache[i].Store(nil)
	}
	vm.code.Free(blobs...)
	var arenas []*methodarea.Arena
	for _, u := range dead {
		if u.recorded {
			vm.saved.KeepUnloaded(u.arena.Size())
			u.arena.Abandon()
		} else {
			arenas = append(arenas, u.arena)
		}
	}
	vm.area.Free(arenas...)
	vm.loaders.dead = nil
}

// forgetInProfiles empties the inline caches that name a dead class, whose offset may be reused.
func (vm *VM) forgetInProfiles() {
	isDead := func(class abi.Offset) bool { return vm.area.Class(class).Stage() == methodarea.Dormant }
	for u := range vm.loaders.units.All {
		for _, c := range u.structures() {
			pool := c.Pool()
			for i := range c.Methods() {
				if m := &c.Methods()[i]; m.HasCode() && m.State().Profile != 0 && m.State().Method == m.Self {
					profile.ForgetClasses(vm.space, m.State().Profile, &pool, m.Code().Bytecode, isDead)
				}
			}
		}
	}
}

// Classes yields every loaded class, arrays and hidden classes included. The world must be stopped.
func (vm *VM) Classes(yield func(*Class) bool) {
	for u := range vm.loaders.units.All {
		for _, c := range u.classes {
			if !yield(c) {
				return
			}
		}
	}
}
