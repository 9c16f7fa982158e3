package vm

import (
	"errors"
	"maps"

	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/verify"
	"github.com/cortadovm/cortado/internal/vm/versions"
)

// Redefinition is a class, which the caller keeps loaded, and its new file.
type Redefinition struct {
	Class *Class
	Data  []byte // unused in a retransformation
}

// IsModifiable reports whether agents may redefine a class.
func IsModifiable(c *Class) bool {
	return c.HasFile() && !c.IsHidden() && (!c.Trusted || c.Name() != "jdk/internal/vm/Continuation")
}

// revision is a redefinition that has passed its checks.
type revision struct {
	class   *Class
	version *Class
	isNew   bool
	base    []byte
}

// Redefine gives classes new method bodies and attributes, all at once or not at all. Frames that
// are running go on with the old bodies. A retransformation starts from the files that the classes have.
func (t *Thread) Redefine(asked []Redefinition, retransformation bool) error {
	for _, r := range asked {
		if !IsModifiable(r.Class) {
			return t.Throw("java/lang/instrument/UnmodifiableClassException", "")
		}
	}
	release, err := t.claimForRedefinition(asked)
	if err != nil {
		return err
	}
	defer release()
	revisions := make([]revision, len(asked))
	for i, r := range asked {
		if revisions[i], err = t.revise(r, retransformation); err != nil {
			return err
		}
	}
	t.StopTheWorld(func() { t.commit(revisions) })
	return nil
}

// claim is one thread's right to redefine some classes.
type claim struct {
	owner    *Thread
	released chan struct{}
}

// claimForRedefinition waits until no other thread is redefining any of the classes, so that each
// ends up with what the transformers made of it last.
func (t *Thread) claimForRedefinition(asked []Redefinition) (release func(), err error) {
	state, own := &t.vm.agents, &claim{t, make(chan struct{})}
	for other := state.tryClaim(asked, own); other != nil; other = state.tryClaim(asked, own) {
		t.Blocking(func() {
			select {
			case <-other.released:
			case <-t.vm.done:
			}
		})
		if err := t.Poll(); err != nil {
			return nil, err
		}
	}
	return func() {
		state.mu.Lock()
		defer state.mu.Unlock()
		maps.DeleteFunc(state.redefining, func(_ *Class, c *claim) bool { return c == own })
		close(own.released)
	}, nil
}

// tryClaim takes all the classes, or returns a claim that is in the way.
func (a *agents) tryClaim(asked []Redefinition, own *claim) *claim {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range asked {
		if other := a.redefining[r.Class]; other != nil && other.owner != own.owner {
			return other
		}
	}
	if a.redefining == nil {
		a.redefining = map[*Class]*claim{}
	}
	for _, r := range asked {
		if a.redefining[r.Class] == nil {
			a.redefining[r.Class] = own
		}
	}
	return nil
}

func (t *Thread) revise(r Redefinition, retransformation bool) (revision, error) {
	defer t.Release(t.Mark())
	c := r.Class
	x := transformation{
		data: r.Data, name: c.Name(), loader: t.vm.DefiningLoader(c), redefined: c,
		domain: t.Hold(t.heap.Load(t.Mirror(c), t.vm.known.mirror.domain)),
	}
	if retransformation {
		x.data = t.vm.baseOf(c)
	}
	const invalid = "class redefinition failed: invalid class"
	if c.Stage() == methodarea.Erroneous {
		return revision{}, t.Throw(InternalError, invalid)
	} else if err := t.Link(c); err != nil {
		return revision{}, t.refuseRedefinition(err, InternalError, invalid)
	}
	err := t.openToAgents(t.vm.ModuleOfClass(c))
	if err == nil {
		err = t.transform(&x, retransformation)
	}
	if err != nil {
		return revision{}, err
	}
	var earlier *Class
	if t.vm.withHistory(c, func(h *history) { earlier = h.Earlier(c, x.data) }); earlier != nil {
		return revision{c, earlier, false, x.base}, nil
	}
	version, err := t.defineVersion(c, x.data)
	return revision{c, version, true, x.base}, err
}

// baseOf returns the file that the retransformation of a class starts from.
func (vm *VM) baseOf(c *Class) []byte {
	vm.loaders.mu.RLock()
	defer vm.loaders.mu.RUnlock()
	if h := vm.unitOf(c).histories[c]; h != nil && h.base != nil {
		return h.base
	}
	return c.Latest().File()
}

// defineVersion checks a file and makes a version of a class from it.
func (t *Thread) defineVersion(c *Class, data []byte) (*Class, error) {
	file, err := classfile.Parse(data, classfile.Options{Preview: t.vm.options.Preview || c.Minor == classfile.PreviewMinor, Name: c.Name()})
	if fault, ok := errors.AsType[*classfile.Error](err); ok && fault.Class == NoClassDefFoundError {
		return nil, t.refuseRedefinition(err, NoClassDefFoundError, "class names don't match")
	} else if ok {
		return nil, t.refuseRedefinition(err, fault.Class, "")
	} else if err != nil {
		return nil, err
	}
	if change := versions.ForbiddenChange(c, file); change != "" {
		return nil, t.Throw(UnsupportedOperationException, "class redefinition failed: attempted to "+change)
	}
	if t.vm.options.Verify != VerifyNone {
		if err := verify.Class(file, &hierarchy{t: t, self: c}); err != nil {
			return nil, t.refuseRedefinition(err, VerifyError, "")
		}
	}
	if err := t.makeRoomForClass(); err != nil {
		return nil, err
	}
	return t.vm.unitOf(c).arena.DefineVersion(c, file, t.vm.runtime.prepare)
}

// refuseRedefinition throws HotSpot's error, which says little, with the one that says why as its cause.
func (t *Thread) refuseRedefinition(why error, class, message string) error {
	if why = t.raise(why); !errors.Is(why, ErrThrown) || t.Threw(why, OutOfMemoryError) {
		return why
	}
	return t.ThrowCaused(class, message, t.Catch())
}
