package vm

import (
	"slices"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/code"
	"github.com/cortadovm/cortado/internal/compiler/baseline"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// contents is all that an optimised frame stands for, in a form that survives collections.
type contents struct {
	scopes  []takenScope // innermost first
	objects []takenObject
}

type takenScope struct {
	code.Scope
	values, locks []takenValue
}

// takenValue is some bits, or a reference. A virtual object's handle is null until it is made.
type takenValue struct {
	bits           uint64
	handle         Handle
	isRef, virtual bool
}

type takenObject struct {
	code.VirtualObject
	handle Handle
	fields []code.VirtualField
	values []takenValue
}

func (v takenValue) word() uint64 {
	if v.isRef {
		return uint64(v.handle.Ref())
	}
	return v.bits
}

// deoptimise serves ServiceDeoptimise and ServiceInvalidated, by putting baseline frames in place of the top one.
func (t *Thread) deoptimise(service abi.Service) error {
	f := t.topFrame()
	point, result := f.point(), takenValue{bits: t.block.Result}
	if service == abi.ServiceDeoptimise {
		t.vm.tier().Exited(f.blob, t.vm.area.Method(point.Method), int(point.BCI), point.Reason)
	} else if point.Flags&code.ReturnsRef != 0 {
		result = takenValue{handle: t.Hold(heap.Ref(result.bits)), isRef: true}
	}
	t.observeDeoptimisation(f, service)
	taken := t.takeContents(f)
	if t.vm.tier().ShouldSweep() {
		t.StopTheWorld(t.vm.sweepCode)
	}
	top, kind := taken.scopes[0], code.EntryBefore
	switch top.Resume {
	case abi.ResumeThrowing:
		if err := t.makeObjects(taken); err != nil {
			return t.abandonFrame(f, taken, err)
		}
		_, err := t.unwindScopes(f, taken, t.ThrowObject(top.values[top.Locals].handle.Ref()))
		return err
	case abi.ResumeAfterCall:
		kind = code.EntryAfterCall
	}
	if err := t.rebuild(f, taken, top.BCI, kind); err != nil {
		return err
	}
	t.block.Result = result.word()
	return nil
}

// takeContents reads a frame. It moves no objects.
func (t *Thread) takeContents(f machineFrame) *contents {
	point, taken := f.point(), new(contents)
	if point.Objects != 0 {
		r := f.blob.ReaderAt(point.Objects)
		taken.objects = make([]takenObject, r.Number())
		for i := range taken.objects {
			object := takenObject{VirtualObject: r.Object(), handle: t.Hold(0)}
			for range object.Fields {
				object.fields = append(object.fields, r.Field())
			}
			taken.objects[i] = object
		}
	}
	for i := range taken.objects {
		for _, field := range taken.objects[i].fields {
			taken.objects[i].values = append(taken.objects[i].values, t.takeValue(f, taken, field.Value))
		}
	}
	for scope, r := range f.blob.Scopes(point) {
		values := make([]takenValue, scope.Locals+scope.Stack+scope.Locks)
		for i := range values {
			values[i] = t.takeValue(f, taken, r.Location())
		}
		taken.scopes = append(taken.scopes, takenScope{scope, values[:scope.Locals+scope.Stack], values[scope.Locals+scope.Stack:]})
	}
	return taken
}

func (t *Thread) takeValue(f machineFrame, taken *contents, l code.Location) takenValue {
	bits := l.Index
	switch l.Place {
	case code.Virtual:
		i := slices.IndexFunc(taken.objects, func(o takenObject) bool { return o.Number == l.Index })
		return takenValue{handle: taken.objects[i].handle, isRef: true, virtual: true}
	case code.InRoot:
		bits = uint64(t.heap.Root(abi.Offset(l.Index)))
	case code.InRegister, code.InSlot:
		if bits = *region.Absolute[uint64](f.addressOf(l)); l.Content != code.Word64 {
			bits = uint64(uint32(bits))
		}
	}
	if l.Content == code.Reference {
		return takenValue{handle: t.Hold(heap.Ref(bits)), isRef: true}
	}
	return takenValue{bits: bits}
}

// makeObjects allocates the virtual objects, once.
func (t *Thread) makeObjects(taken *contents) error {
	objects := slices.DeleteFunc(taken.objects, func(o takenObject) bool { return t.findCachedBox(o) || o.standsForNull() })
	taken.objects = nil
	for _, object := range objects {
		var made heap.Ref
		var err error
		if c := t.vm.area.Class(object.Class); c.IsArray() {
			made, err = t.NewArrayOfClass(c, object.Length)
		} else {
			made, err = t.allocate(c, uint64(c.Size))
		}
		if err != nil {
			return err
		}
		object.handle.Set(made)
	}
	for _, object := range objects {
		for i, field := range object.fields {
			if value := object.values[i]; value.isRef {
				t.heap.Store(object.handle.Ref(), field.Offset, value.handle.Ref())
			} else if field.Offset != abi.VirtualPresence {
				size := 1 << field.Shift
				copy(region.Slice[byte](t.vm.space, object.handle.Ref().Distance()+uint64(field.Offset), size), region.Bytes([]uint64{value.bits}))
			}
		}
	}
	return nil
}

func (o takenObject) standsForNull() bool {
	i := slices.IndexFunc(o.fields, func(field code.VirtualField) bool { return field.Offset == abi.VirtualPresence })
	return o.Cache == 0 && i >= 0 && o.values[i].bits == 0
}

// findCachedBox gives a virtual box the object that valueOf has for it, if there is one.
func (t *Thread) findCachedBox(box takenObject) bool {
	if box.Cache == 0 {
		return false
	}
	cache, value := t.heap.Root(box.Cache), int64(box.values[0].bits)
	if box.fields[0].Value.Content == code.Word32 {
		value = int64(int32(value))
	}
	index := uint64(value - int64(box.Lowest))
	if index >= uint64(t.Length(cache)) {
		return false
	}
	box.handle.Set(t.Element(cache, int(index)))
	return true
}

// dropScopes leaves the innermost methods of a frame, as an exception does.
func (t *Thread) dropScopes(taken *contents, count int) {
	for _, scope := range taken.scopes[:count] {
		for _, lock := range slices.Backward(scope.locks) {
			if !lock.virtual {
				_ = t.MonitorExit(lock.handle.Ref()) // the code has entered it, so this cannot fail
			}
		}
	}
	taken.scopes = taken.scopes[count:]
}

// abandonFrame pops a frame that there is no memory to rebuild, without running its handlers.
func (t *Thread) abandonFrame(f machineFrame, taken *contents, err error) error {
	t.dropScopes(taken, len(taken.scopes))
	t.popOptimised(f)
	return err
}

// rebuild replaces the top frame with baseline ones, the innermost of which goes on at an entry
// point. If it fails, the frame is gone.
func (t *Thread) rebuild(f machineFrame, taken *contents, bci int, kind code.EntryKind) error {
	err := t.makeObjects(taken)
	blobs := make([]*code.Blob, len(taken.scopes))
	for i := 0; i < len(blobs) && err == nil; i++ {
		blobs[i], err = t.vm.resumableOf(t.vm.area.Method(taken.scopes[i].Method))
	}
	if err != nil {
		return t.abandonFrame(f, taken, err)
	}
	t.restoreLocks(taken)
	t.popOptimised(f)
	returnSlot := t.block.SP
	for i, scope := range slices.Backward(taken.scopes) {
		layout := layoutOf(t.vm.area.Method(scope.Method))
		sp := returnSlot - uintptr(layout.Size())
		for slot, value := range scope.values[:scope.Locals+scope.Stack] {
			*region.Absolute[uint64](sp + uintptr(layout.Slot(slot))) = value.word()
		}
		if layout.Synchronized {
			*region.Absolute[uint64](sp + code.LockedObject) = scope.locks[0].word()
		}
		if i == 0 {
			t.resumeAt(sp, blobs[i].EntryAt(bci, kind), 0)
			break
		}
		returnSlot = sp - wordSize
		*region.Absolute[uintptr](returnSlot) = blobs[i].EntryAt(scope.BCI, code.EntryAfterCall)
	}
	return nil
}

// restoreLocks enters the monitors of objects that were virtual, in their places on the lock stack.
func (t *Thread) restoreLocks(taken *contents) {
	var locks []takenValue
	entered := 0
	for _, scope := range slices.Backward(taken.scopes) {
		locks = append(locks, scope.locks...)
	}
	for _, lock := range locks {
		if !lock.virtual {
			entered++
		}
	}
	if entered == len(locks) {
		return
	}
	held := t.LockStack()
	own := slices.Clone(held[len(held)-entered:])
	t.setLockDepth(len(held) - entered)
	for _, lock := range locks {
		if lock.virtual {
			_ = t.MonitorEnter(lock.handle.Ref()) // no other thread has seen the object, so this does not wait
		} else {
			t.pushLock(own[0])
			own = own[1:]
		}
	}
}

// resumableOf returns the baseline code that a method's deoptimised frames run. It moves no objects.
func (vm *VM) resumableOf(m *Method) (*code.Blob, error) {
	t := &vm.tiers
	t.mu.Lock()
	blob := t.resumable[m.Self]
	t.mu.Unlock()
	if blob != nil {
		return blob, nil
	}
	blob, err := vm.compileBaseline(m, baseline.Resumable)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.resumable == nil {
		t.resumable = map[abi.Offset]*code.Blob{}
	}
	t.resumable[m.Self] = blob
	return blob, nil
}
