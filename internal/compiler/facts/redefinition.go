package facts

import "github.com/cortadovm/cortado/internal/methodarea"

// Current returns the method that a call of m runs, now that classes may have been redefined.
func (r *Recorder) Current(m *Method) *Method {
	if !r.world.Redefinable.Load() {
		return m
	}
	m = m.Current()
	r.record(Fact{Kind: Current, Subject: m.Self})
	return m
}

// IsObjectConstructorEmpty reports whether no agent has given the constructor of c's topmost superclass a body.
func (r *Recorder) IsObjectConstructorEmpty(c *Class) bool {
	if !r.world.Redefinable.Load() {
		return true
	}
	for c = c.Original(); c.Super() != nil; {
		c = c.Super()
	}
	constructor := c.DeclaredMethod(methodarea.Sign("<init>", "()V"))
	return r.Current(constructor) == constructor
}

// MayBeRedefined reports whether agents may change classes. All code is discarded when that becomes so.
func (r *Recorder) MayBeRedefined() bool { return r.world.Redefinable.Load() }
