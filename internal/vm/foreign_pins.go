package vm

import (
	"bytes"
	"slices"
	"time"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/region"
)

// C code uses a critical array in place, and collections go on meanwhile. The heap spares the
// memory. If it moves the array, C code is left with the old memory as a copy, and what it has
// changed there is written back when it lets go. Changes that other threads made are kept.

// pinnedPlaces returns the memory that C code is using. The world is stopped.
func (vm *VM) pinnedPlaces() (places []heap.Place) {
	vm.eachPin(func(_ *Thread, pin *abi.Pin) {
		places = append(places, heap.Place{Start: uint64(pin.Elements-vm.space.Base()) - abi.ArrayData, Size: vm.heap.SizeOf(pin.Array)})
	})
	return places
}

func (vm *VM) eachPin(visit func(*Thread, *abi.Pin)) {
	if vm.linker() == nil {
		return
	}
	for t := range vm.threads.All {
		if t.carrier != nil {
			pins := t.carrier.Pins()
			for i := range pins {
				visit(t, &pins[i])
			}
		}
	}
}

// contents views an array's elements as bytes, with their padding.
func (vm *VM) contents(array heap.Ref) []byte {
	return region.Slice[byte](vm.space, array.Distance()+abi.ArrayData, int(vm.heap.SizeOf(array)-abi.ArrayData))
}

// noteMovedPins keeps what each array that has just left C code behind had at that time.
func (vm *VM) noteMovedPins() {
	vm.eachPin(func(t *Thread, pin *abi.Pin) {
		if pin.Moved == 0 && pin.Elements != vm.space.Base()+uintptr(pin.Array.Distance())+abi.ArrayData {
			t.movedPins = append(t.movedPins, slices.Clone(vm.contents(pin.Array)))
			pin.Moved = uint32(len(t.movedPins))
		}
	})
}

// WriteBack gives an array what C code has changed since it was Moved, as its pin ends.
func (t *Thread) WriteBack(pin *abi.Pin) {
	before, array := t.movedPins[pin.Moved-1], t.vm.contents(pin.Array)
	after := region.AbsoluteSlice[byte](pin.Elements, len(before))
	width := 1 << t.ClassOf(pin.Array).ElementShift
	for at := 0; at < len(before); at += width {
		if element := after[at:][:width]; !bytes.Equal(element, before[at:][:width]) {
			copy(array[at:], element)
		}
	}
	t.movedPins[pin.Moved-1] = nil
	for len(t.movedPins) > 0 && t.movedPins[len(t.movedPins)-1] == nil {
		t.movedPins = t.movedPins[:len(t.movedPins)-1]
	}
}

// waitForPins gives C code time to let go of an array that kept a collection from making
// room. It reports whether a further attempt is worth making.
func (t *Thread) waitForPins(attempt int) bool {
	const attempts = 6 // in more than a second
	if attempt == attempts {
		return false
	}
	t.Blocking(func() { time.Sleep(time.Millisecond << (2 * attempt)) })
	return true
}
