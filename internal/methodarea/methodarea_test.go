package methodarea_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/asm/host"
	"github.com/cortadovm/cortado/internal/compiler/machinetest"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/region"
)

// libraryClasses defines the classes of java.base whose names start with a prefix.
func libraryClasses(t *testing.T, m *machinetest.Machine, prefix string) (classes []*methodarea.Class) {
	for resource := range m.Image().Resources() {
		if name, isClass := strings.CutSuffix(resource.Name(), ".class"); isClass && resource.Module() == "java.base" && strings.HasPrefix(name, prefix) {
			classes = append(classes, m.Class(name))
		}
	}
	if len(classes) < 200 {
		t.Fatalf("only %d classes start with %s", len(classes), prefix)
	}
	return classes
}

func TestFieldsAreAlignedAndApartAndReferencesAreMapped(t *testing.T) {
	for _, c := range libraryClasses(t, machinetest.New(t, host.Detect()), "java/") {
		taken, references := make([]bool, c.Size), uint64(0)
		for owner := c; owner != nil; owner = owner.Super() {
			for i := range owner.Fields() {
				f := &owner.Fields()[i]
				if f.IsStatic() {
					continue
				}
				size := uint32(f.Kind.Size())
				if f.Kind == 'L' {
					if size = abi.RefSize; owner.Name() != "java/lang/ref/Reference" || f.Name() != "referent" {
						references |= 1 << ((f.Offset - abi.HeaderSize) / abi.RefSize)
					}
				}
				if f.Offset < abi.HeaderSize || f.Offset%size != 0 || slices.Contains(taken[f.Offset:][:size], true) {
					t.Fatalf("%s.%s is at %d", c.Name(), f.Name(), f.Offset)
				}
				copy(taken[f.Offset:], slices.Repeat([]bool{true}, int(size)))
			}
		}
		if c.RefMask != references {
			t.Errorf("%s has references at %b, but maps %b", c.Name(), references, c.RefMask)
		}
	}
}

// inherits is subtyping by a search of the declared supertypes.
func inherits(c, super *methodarea.Class) bool {
	switch {
	case c == super:
		return true
	case c.IsArray() && super.IsArray():
		return inherits(c.ComponentType(), super.ComponentType())
	case c.Super() != nil && inherits(c.Super(), super):
		return true
	}
	return slices.ContainsFunc(slices.Collect(c.Interfaces()), func(i *methodarea.Class) bool { return inherits(i, super) })
}

func TestSubtypeTablesAgreeWithASearch(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	classes := libraryClasses(t, m, "java/nio/")
	for _, name := range []string{"java/lang/Object", "java/io/Serializable", "java/lang/Comparable", "java/nio/DirectByteBufferR", "I"} {
		c := m.Class(name)
		classes = append(classes, c, m.Class("["+c.Descriptor()), m.Class("[[[[[[[[[["+c.Descriptor()))
	}
	for _, c := range classes {
		for _, super := range classes {
			if got := c.IsSubtypeOf(super); got != inherits(c, super) {
				t.Fatalf("%s is a subtype of %s: %t", c.Name(), super.Name(), got)
			}
		}
	}
}

func TestTheHierarchyFollowsLoadingAndUnloading(t *testing.T) {
	m := machinetest.New(t, host.Detect())
	join := func(name string) *methodarea.Class {
		m.Class(name).JoinHierarchy()
		return m.Class(name)
	}
	check := func(want *methodarea.Class, wantSeveral bool) {
		t.Helper()
		if only, several := m.Class("java/util/RandomAccess").Implementor(); only != want || several != wantSeveral {
			t.Fatalf("got %p and %t, want %p and %t", only, several, want, wantSeveral)
		}
	}
	list := join("java/util/ArrayList")
	check(list, false)
	list.SetStage(methodarea.Dormant)
	methodarea.LeaveHierarchy([]*methodarea.Class{list})
	check(nil, false)
	vector := join("java/util/Vector")
	join("java/util/Stack")
	check(vector, false)
	if got := slices.Collect(list.Super().Subclasses()); !slices.Equal(got, []*methodarea.Class{vector}) {
		t.Errorf("AbstractList has %d subclasses", len(got))
	}
	join("java/util/concurrent/CopyOnWriteArrayList")
	check(nil, true)
}

func TestAFullAreaRecoversWhenAnArenaIsFreed(t *testing.T) {
	space, err := region.Reserve(abi.HeapStart)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = space.Close() }()
	area := methodarea.New(space, methodarea.Tops{methodarea.Cells: abi.CellsEnd - 96})
	first, second := area.NewArena(), area.NewArena()
	cell, err := first.Allocate(methodarea.Cells, 64)
	if _, full := second.Allocate(methodarea.Cells, 64); err != nil || !errors.Is(full, methodarea.ErrFull) {
		t.Fatalf("got %v, then %v", err, full)
	}
	*region.At[byte](space, cell) = 1
	area.Free(first)
	if cell, err = second.Allocate(methodarea.Cells, 64); err != nil || *region.At[byte](space, cell) != 0 || area.Used() != 64 {
		t.Errorf("got %v, or a used cell; %d bytes are in use", err, area.Used())
	}
}
