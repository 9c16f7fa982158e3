package vm

import (
	"errors"
	"fmt"

	"github.com/cortadovm/cortado/internal/heap"
	"github.com/cortadovm/cortado/internal/methodarea"
)

// Initialise links and initialises a class (JVMS 5.5). It returns at once in the thread
// that is initialising it.
func (t *Thread) Initialise(c *Class) error {
	if c.Stage() == methodarea.Initialised {
		return nil
	}
	return t.initialise(c)
}

func (t *Thread) initialise(c *Class) error {
	if c.Stage() == methodarea.Initialising && c.State().Initialiser == t.id {
		return nil
	}
	if err := t.Link(c); err != nil {
		return err
	}
	var claimed bool
	if err := t.Await(Forever, func() (settled bool) {
		claimed, settled = t.claimInitialisation(c)
		return settled
	}); err != nil {
		return err
	}
	if !claimed {
		if c.Stage() == methodarea.Erroneous {
			return t.throwErroneous(c)
		}
		return nil
	}
	t.vm.Observe(Event{Kind: ClassInitialising, Thread: t, Class: c})
	start := t.vm.observedStart()
	t.prepareForShutdownHooks(c)
	err := t.runInitialisers(c)
	if err != nil {
		t.endInitialisation(c, t.stageAfterFailure())
		t.observe(ClassFailed, c, start)
		return err
	}
	t.endInitialisation(c, methodarea.Initialised)
	t.observe(ClassInitialised, c, start)
	t.vm.saved.ClassInitialised(c)
	return nil
}

// claimInitialisation is steps 1 to 6. If another thread is at work, it queues this one.
func (t *Thread) claimInitialisation(c *Class) (claimed, settled bool) {
	l := &t.vm.linkage
	l.mu.Lock()
	defer l.mu.Unlock()
	switch c.Stage() {
	case methodarea.Linked:
		c.State().Initialiser = t.id
		c.SetStage(methodarea.Initialising)
		return true, true
	case methodarea.Initialising:
		if c.State().Initialiser != t.id {
			if l.awaiting == nil {
				l.awaiting = map[*Class][]*Thread{}
			}
			l.awaiting[c] = append(l.awaiting[c], t)
			return false, false
		}
	default:
	}
	return false, true
}

func (t *Thread) endInitialisation(c *Class, stage methodarea.Stage) {
	l := &t.vm.linkage
	l.mu.Lock()
	defer l.mu.Unlock()
	c.SetStage(stage)
	for _, waiter := range l.awaiting[c] {
		waiter.Wake()
	}
	delete(l.awaiting, c)
}

// runInitialisers is steps 6 to 11.
func (t *Thread) runInitialisers(c *Class) error {
	err := t.setConstantFields(c)
	if super := c.Super(); err == nil && super != nil && !c.IsInterface() {
		if err = t.Initialise(super); err == nil {
			err = t.initialiseInterfaces(c)
		}
	}
	if err != nil {
		return t.recordInitialisationFailure(c, err)
	}
	initialiser := c.DeclaredMethod(methodarea.Sign("<clinit>", "()V"))
	if initialiser == nil || !initialiser.HasCode() {
		return nil
	}
	if c.Trusted {
		defer t.resumeHashing(t.hashApart(c.Name(), initialiserHashes))
	}
	_, err = t.Call(initialiser)
	t.vm.dropInitialiserCode(initialiser)
	if err == nil {
		return nil
	}
	if err = t.recordInitialisationFailure(c, err); !errors.Is(err, ErrThrown) || t.Threw(err, "java/lang/Error") {
		return err
	}
	wrapper, err := t.Construct("java/lang/ExceptionInInitializerError", "(Ljava/lang/Throwable;)V", Object(t.Catch()))
	if err != nil {
		return err
	}
	return t.ThrowObject(wrapper)
}

// initialiseInterfaces initialises, depth first, the superinterfaces that have default methods.
func (t *Thread) initialiseInterfaces(c *Class) error {
	for super := range c.Interfaces() {
		if err := t.initialiseInterfaces(super); err != nil {
			return err
		}
		if super.HasDefaults {
			if err := t.Initialise(super); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Thread) setConstantFields(c *Class) error {
	pool := c.Pool()
	for i := range c.Fields() {
		f := &c.Fields()[i]
		if !f.IsStatic() {
			continue
		}
		if index := pool.ConstantValue(f.Attributes); index != 0 {
			value, err := t.Constant(c, index)
			if err != nil {
				return err
			}
			t.Store(f.Kind, uint64(f.Offset), value)
		}
	}
	return nil
}

// recordInitialisationFailure keeps, as the cause of later NoClassDefFoundErrors, an error
// with the text and the stack trace of the one pending. The original might pin classes.
func (t *Thread) recordInitialisationFailure(c *Class, failure error) error {
	if failure = t.raise(failure); !errors.Is(failure, ErrThrown) {
		return failure
	}
	defer t.Release(t.Mark())
	original := t.Hold(t.Catch())
	if summary, err := t.summariseInitialisationFailure(original); err == nil {
		t.rememberFailure(c, failureKey{class: c, site: initialisationSite}, summary)
	}
	return t.ThrowObject(original.Ref())
}

func (t *Thread) summariseInitialisationFailure(original Handle) (heap.Ref, error) {
	trace, err := t.CallMethod(original.Ref(), "getStackTrace", "()[Ljava/lang/StackTraceElement;")
	if err != nil {
		return 0, err
	}
	elements := t.Hold(trace.Ref())
	text, err := t.NewString(fmt.Sprintf("Exception %s [in thread \"%s\"]", t.Summarise(original.Ref()), t.Name()))
	if err != nil {
		return 0, err
	}
	summary, err := t.Construct("java/lang/ExceptionInInitializerError", "(Ljava/lang/String;)V", Object(text))
	if err == nil {
		Set(t, summary, "stackTrace", elements.Ref())
		Set(t, summary, "backtrace", heap.Ref(0))
	}
	return summary, err
}

func (t *Thread) throwErroneous(c *Class) error {
	return t.ThrowCaused(NoClassDefFoundError, "Could not initialize class "+c.ExternalName(),
		t.rememberedFailure(failureKey{class: c, site: initialisationSite}))
}
