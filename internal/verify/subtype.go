package verify

import (
	"slices"

	"github.com/cortadovm/cortado/internal/classfile"
)

// Which classes the verifier loads is visible to programs: one that is missing
// fails the whole class. So these functions load a class only when HotSpot does,
// and in the same order: the target of an assignment before its source.

// load returns the class behind a type, or 0 once verification has failed.
func (ts *types) load(t vtype) ClassID {
	if ts.err != nil {
		return 0
	}
	c := &ts.classes[t.payload()]
	if c.id == 0 {
		id, err := ts.env.Load(c.name)
		if err != nil {
			ts.err = err
			return 0
		}
		c.id = id
	}
	return c.id
}

func (ts *types) isInterface(t vtype) bool {
	id := ts.load(t)
	return id != 0 && ts.env.IsInterface(id)
}

func (ts *types) extends(sub, super ClassID) bool {
	for ; sub != 0; sub = ts.env.Super(sub) {
		if sub == super {
			return true
		}
	}
	return false
}

func (ts *types) isArrayInterface(t vtype) bool {
	return t.tag() == tagClass && !t.isArray() &&
		(ts.name(t) == "java/lang/Cloneable" || ts.name(t) == "java/io/Serializable")
}

// assignable reports whether a value of one type may be used as another. Any
// object may be used as an interface: calls check that at run time.
func (ts *types) assignable(from, to vtype) bool {
	switch {
	case from == to || to == top || ts == nil:
		return true
	case !from.isObject() || !to.isObject() || to == null:
		return false
	case from == null || to == object:
		return true
	case to.isArray():
		return from.holdsReferences() && to.holdsReferences() && ts.assignable(from-dimension, to-dimension)
	case !from.isArray():
		return ts.takesOnTrust(from, to) || from != object && ts.extends(ts.load(from), ts.load(to))
	case !ts.inferring:
		return ts.isInterface(to) && ts.isArrayInterface(to)
	}
	// Without stack maps, HotSpot takes an array of primitives for an Object.
	return ts.isArrayInterface(to) || !from.holdsReferences() && ts.isInterface(to)
}

func (ts *types) takesOnTrust(from, to vtype) bool {
	trusted := ts.isInterface(to)
	if trusted && ts.witness != nil && from != object {
		ts.witness(ts.name(from), ts.name(to))
	}
	return trusted
}

// covers is assignable where the code does not assign, so that there is nothing to witness.
func (ts *types) covers(to, from vtype) bool {
	if ts != nil && ts.witness != nil {
		defer func(witness func(from, to string)) { ts.witness = witness }(ts.witness)
		ts.witness = nil
	}
	return ts.assignable(from, to)
}

// join returns a type that covers both of two types, or top if there is none.
func (ts *types) join(old, added vtype) vtype {
	switch {
	case old == added:
		return old
	case !old.isObject() || !added.isObject():
		return top
	case old == null:
		return added
	case ts.covers(old, added):
		return old
	case old.holdsReferences() && added.holdsReferences():
		return ts.join(old-dimension, added-dimension) + dimension
	case old.isArray() && ts.isArrayInterface(added):
		return added
	case old.isArray() || added.isArray() || added == object:
		return object
	}
	return ts.commonSuperclass(ts.load(old), ts.load(added))
}

func (ts *types) commonSuperclass(a, b ClassID) vtype {
	for a != 0 && !ts.extends(b, a) {
		a = ts.env.Super(a)
	}
	if a == 0 || ts.env.Super(a) == 0 {
		return object
	}
	if i := slices.IndexFunc(ts.classes, func(c class) bool { return c.id == a }); i >= 0 {
		return tagged(tagClass, i)
	}
	// Not entered by name: this class's loader may mean another class by it.
	return ts.add(class{ts.env.Name(a), a})
}

// isSuperclassName reports whether a superclass of the class being verified has the type's name.
func (ts *types) isSuperclassName(t vtype) bool {
	if ts.superNames == nil {
		ts.superNames = make([]string, 0, 8)
		for c := ts.env.Super(ts.env.Self()); c != 0; c = ts.env.Super(c) {
			ts.superNames = append(ts.superNames, ts.env.Name(c))
		}
	}
	return !t.isArray() && t != ts.self && slices.Contains(ts.superNames, ts.name(t))
}

// isForeignProtected reports whether a reference names a protected member that
// a superclass in another run-time package declares (JVMS 4.10.1.8).
func (ts *types) isForeignProtected(ref classfile.Index) bool {
	index, nameAndType := ts.file.Pool.Operands(ref)
	owner := ts.classAt(index)
	if !ts.isSuperclassName(owner) {
		return false
	}
	c := ts.load(owner)
	if !ts.extends(ts.env.Self(), c) {
		return false
	}
	name, descriptor := ts.file.Pool.NameAndType(nameAndType)
	for ; c != 0; c = ts.env.Super(c) {
		if access, ok := ts.env.Declared(c, name, descriptor); ok {
			return access.Has(classfile.AccProtected) && !ts.env.SamePackage(c)
		}
	}
	return false
}

// mayUse reports whether the protected-access rule allows a member to be used on a receiver.
func (ts *types) mayUse(ref classfile.Index, receiver vtype) bool {
	if ts == nil || receiver == ts.self || !ts.isForeignProtected(ref) {
		return true
	}
	if _, name, _ := ts.file.Pool.MemberRef(ref); receiver.isArray() && name == "clone" {
		// Arrays make Object's clone public.
		owner, _ := ts.file.Pool.Operands(ref)
		return ts.classAt(owner) == object
	}
	// An interface must not reach Object's protected members through any object at all.
	return (receiver != object || ts.inferring) && ts.assignable(receiver, ts.self)
}
