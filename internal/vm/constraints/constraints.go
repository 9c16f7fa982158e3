// Package constraints keeps the loading constraints of JVMS 5.3.4: the sets of loaders that must
// agree on what a name means. Loaders are known only by number.
package constraints

import (
	"iter"
	"slices"
	"strings"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Table starts without constraints. Its owner lets one thread use it at a time.
type Table struct{ sets map[member]*set }

type member struct {
	name   string
	loader uint32
}

// set is loaders that must agree on a name, and the class if one has loaded it.
type set struct {
	loaders []uint32
	class   *methodarea.Class
}

// Party is a loader, and the class that it has by some name, or nil.
type Party struct {
	Loader uint32
	Loaded *methodarea.Class
}

// Classes yields the classes in a descriptor that two loaders could disagree on: the name of
// each, and the type that has it, which may be an array.
func Classes(descriptor string) iter.Seq2[string, string] {
	return func(yield func(name, part string) bool) {
		for part := range classfile.Types(descriptor) {
			// Only the built-in loaders can define a class under java/, and they never disagree.
			element := part[classfile.Dimensions(part):]
			if element[0] == 'L' && !strings.HasPrefix(element, "Ljava/") && !yield(classfile.ClassNameOf(element), part) {
				return
			}
		}
	}
}

// Impose makes two loaders agree on a name, and reports whether they can.
func (t *Table) Impose(name string, a, b Party) bool {
	if a.Loaded != nil && b.Loaded != nil {
		return a.Loaded == b.Loaded
	}
	name = strings.Clone(name) // it may lie in a class that is unloaded first
	large, small := t.setOf(name, a), t.setOf(name, b)
	if len(large.loaders) < len(small.loaders) {
		large, small = small, large
	}
	switch {
	case large == small:
		return true
	case large.class == nil:
		large.class = small.class
	case small.class != nil && small.class != large.class:
		return false
	}
	for _, loader := range small.loaders {
		t.sets[member{name, loader}] = large
	}
	large.loaders = append(large.loaders, small.loaders...)
	return true
}

func (t *Table) setOf(name string, p Party) *set {
	s := t.sets[member{name, p.Loader}]
	if s == nil {
		if s = (&set{[]uint32{p.Loader}, p.Loaded}); t.sets == nil {
			t.sets = map[member]*set{}
		}
		t.sets[member{name, p.Loader}] = s
	}
	return s
}

// Admit records that a loader is loading c, or returns the different class that it must load.
func (t *Table) Admit(loader uint32, c *methodarea.Class) *methodarea.Class {
	switch s := t.sets[member{c.Name(), loader}]; {
	case s == nil:
	case s.class == nil:
		s.class = c
	case s.class != c:
		return s.class
	}
	return nil
}

// Forget drops dead loaders, and the classes that have become dormant with them.
func (t *Table) Forget(isDead func(loader uint32) bool) {
	pruned := map[*set]bool{}
	for key, s := range t.sets {
		if isDead(key.loader) {
			delete(t.sets, key)
		}
		if !pruned[s] {
			pruned[s] = true
			s.loaders = slices.DeleteFunc(s.loaders, isDead)
			if s.class != nil && s.class.Stage() == methodarea.Dormant {
				s.class = nil
			}
		}
	}
}
