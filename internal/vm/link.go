package vm

import (
	"errors"
	"strings"

	"github.com/cortadovm/cortado/internal/abi"
	"github.com/cortadovm/cortado/internal/classfile"
	"github.com/cortadovm/cortado/internal/methodarea"
	"github.com/cortadovm/cortado/internal/verify"
)

// Link verifies a class and its supertypes (JVMS 5.4). Preparation came with loading, and
// resolution waits for each first use. Threads may race to link a class; all get one verdict.
func (t *Thread) Link(c *Class) error {
	if c.Stage() >= methodarea.Linked {
		return nil
	}
	if super := c.Super(); super != nil {
		if err := t.Link(super); err != nil {
			return err
		}
	}
	for super := range c.Interfaces() {
		if err := t.Link(super); err != nil {
			return err
		}
	}
	if !c.State().Verified {
		start := t.vm.observedStart()
		if err := t.verify(c); err != nil {
			return err
		}
		t.observe(ClassVerified, c, start)
	}
	if err := t.constrainOverrides(c); err != nil {
		return err
	}
	t.vm.linkage.mu.Lock()
	defer t.vm.linkage.mu.Unlock()
	if c.Stage() >= methodarea.Linked {
		return nil
	}
	if err := c.InlineSubroutines(t.vm.unitOf(c).arena); err != nil {
		return err
	}
	c.SetStage(methodarea.Linked)
	t.vm.Observe(Event{Kind: ClassLinked, Thread: t, Class: c})
	return nil
}

func (t *Thread) verify(c *Class) error {
	if t.vm.options.Hooks.Trusting == nil {
		load := func(name string) (*Class, error) { return t.LoadClass(t.vm.DefiningLoader(c), name) }
		if verified, err := t.vm.saved.ReplayVerification(c, load); verified || err != nil {
			return err
		}
	}
	classes := &hierarchy{t: t, self: c}
	file, err := classfile.Parse(c.File(), classfile.Options{Trusted: true, Preview: true})
	if err == nil {
		err = verify.Class(file, classes.forVerifier())
	}
	if err == nil {
		t.vm.saved.RecordVerification(c, classes.loaded)
	}
	if err != nil && !errors.Is(err, ErrThrown) {
		return t.raise(err)
	}
	return err
}

// hierarchy answers the verifier's questions about the classes that one class names.
type hierarchy struct {
	t      *Thread
	self   *Class
	loaded []abi.Offset
}

func (h *hierarchy) class(id verify.ClassID) *Class { return h.t.vm.area.Class(abi.Offset(id)) }

func (h *hierarchy) Self() verify.ClassID { return verify.ClassID(h.self.Self) }

func (h *hierarchy) Load(name string) (verify.ClassID, error) {
	c, err := h.t.LoadClass(h.t.vm.DefiningLoader(h.self), name)
	if err != nil {
		return 0, err
	}
	h.loaded = append(h.loaded, c.Self)
	return verify.ClassID(c.Self), nil
}

func (h *hierarchy) Name(id verify.ClassID) string { return h.class(id).Name() }

func (h *hierarchy) Super(id verify.ClassID) verify.ClassID {
	if super := h.class(id).Super(); super != nil {
		return verify.ClassID(super.Self)
	}
	return 0
}

func (h *hierarchy) IsInterface(id verify.ClassID) bool { return h.class(id).IsInterface() }

func (h *hierarchy) SamePackage(id verify.ClassID) bool { return h.self.SamePackage(h.class(id)) }

func (h *hierarchy) Declared(id verify.ClassID, name, descriptor string) (classfile.Access, bool) {
	c, signature := h.class(id), methodarea.Sign(name, descriptor)
	if strings.HasPrefix(descriptor, "(") {
		if m := c.DeclaredMethod(signature); m != nil {
			return m.Access, true
		}
	} else if f := c.DeclaredField(signature); f != nil {
		return f.Access, true
	}
	return 0, false
}
